# One suite, built once, and run on each engine that has an adapter.
if(NOT TARGET amble_simulation)
  return()
endif()

add_library(adapter_suite OBJECT
  characters.c grip.c levels.c main.c misuse.c modes.c objects.c on_demand.c outlines.c
  random_shapes.c rig.c rigid_bodies.c shapes.c solids.c)
amble_configure_target(adapter_suite)
target_link_libraries(adapter_suite PUBLIC amble_simulation amble::pool PkgConfig::CMOCKA)
target_compile_definitions(adapter_suite PRIVATE LEVELS="${AMBLE_TEST_DATA}/levels")

foreach(source ode.c bullet.cpp jolt.cpp)
  get_filename_component(engine ${source} NAME_WE)
  if(TARGET amble::${engine})
    add_executable(test_${engine} native_${source} only_${source} random_${source})
    amble_configure_target(test_${engine})
    target_include_directories(test_${engine} PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
    target_link_libraries(test_${engine} PRIVATE adapter_suite amble::${engine})
    add_test(NAME adapters.${engine} COMMAND test_${engine})
  endif()
endforeach()

if(TARGET test_ode)
  target_sources(test_ode PRIVATE ode_spaces.c)
endif()
if(TARGET test_jolt)
  amble_use_jolt(test_jolt PRIVATE)
endif()
