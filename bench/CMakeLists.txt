# Built on request only, by `make bench`. It shares the tool's levels and the adapters' engines.
if(NOT TARGET amble_levels OR NOT TARGET amble::pool OR NOT UNIX)
  return()
endif()

add_executable(amble_bench EXCLUDE_FROM_ALL
  chart.cpp levels.cpp main.cpp memory.cpp modes.cpp race.cpp runner.cpp scaling.cpp table.cpp
  controllers/amble_controller.cpp controllers/amble_world.cpp)
amble_configure_target(amble_bench)
target_include_directories(amble_bench PRIVATE .)
target_link_libraries(amble_bench PRIVATE amble::amble amble::pool amble_levels)

# A library of its own keeps an engine's flags, such as Jolt's AVX2, off the rest.
function(amble_add_contender name)
  add_library(bench_${name} STATIC EXCLUDE_FROM_ALL controllers/${name}_controller.cpp)
  amble_configure_target(bench_${name})
  target_include_directories(bench_${name} PRIVATE .)
  target_link_libraries(bench_${name} PRIVATE amble::amble amble_levels)
  target_link_libraries(amble_bench PRIVATE bench_${name})
  string(TOUPPER ${name} name)
  target_compile_definitions(amble_bench PRIVATE BENCH_HAS_${name})
endfunction()

if(TARGET Jolt::Jolt)
  amble_add_contender(jolt)
  amble_use_jolt(bench_jolt PRIVATE)
endif()

if(TARGET PkgConfig::AMBLE_BULLET)
  amble_add_contender(bullet)
  target_link_libraries(bench_bullet PRIVATE PkgConfig::AMBLE_BULLET)
endif()
