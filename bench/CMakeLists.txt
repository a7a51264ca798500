# Built on request only, by `make bench`. It shares the tool's levels and the adapters' engines.
if(NOT TARGET amble_levels OR NOT TARGET amble::pool OR NOT TARGET amble::host OR NOT UNIX)
  return()
endif()

add_executable(amble_bench EXCLUDE_FROM_ALL
  chart.cpp cliffs.cpp levels.cpp main.cpp memory.cpp modes.cpp players.cpp race.cpp runner.cpp
  scaling.cpp shape_race.cpp table.cpp world_race.cpp worlds.cpp
  controllers/amble_controller.cpp controllers/amble_world.cpp)
amble_configure_target(amble_bench)
target_include_directories(amble_bench PRIVATE . ${PROJECT_SOURCE_DIR})
target_link_libraries(amble_bench PRIVATE amble::host amble::pool amble_levels)

# A library of its own keeps an engine's flags, such as Jolt's AVX2, off the rest.
function(amble_add_contender name)
  add_library(bench_${name} STATIC EXCLUDE_FROM_ALL
    controllers/${name}_controller.cpp controllers/${name}_stage.cpp)
  amble_configure_target(bench_${name})
  target_include_directories(bench_${name}
    PRIVATE . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/adapters)
  target_link_libraries(bench_${name} PRIVATE amble::${name} amble_levels)
  target_link_libraries(amble_bench PRIVATE bench_${name})
  string(TOUPPER ${name} name)
  target_compile_definitions(amble_bench PRIVATE BENCH_HAS_${name})
endfunction()

if(TARGET amble::jolt)
  amble_add_contender(jolt)
  amble_use_jolt(bench_jolt PRIVATE)
endif()

if(TARGET amble::bullet)
  amble_add_contender(bullet)
endif()
