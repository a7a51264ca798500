if(NOT TARGET amble_tool)
  return()
endif()

find_package(meshoptimizer REQUIRED)

add_library(cli_harness STATIC harness.c)
amble_configure_target(cli_harness)
target_link_libraries(cli_harness PUBLIC amble_scenes PkgConfig::CMOCKA)
target_compile_definitions(cli_harness
  PRIVATE TOOL_PATH="$<TARGET_FILE:amble_tool>"
  PUBLIC SCENES="${PROJECT_SOURCE_DIR}/scenes" TEST_DATA="${AMBLE_TEST_DATA}")
if(AMBLE_SANITIZE)
  target_compile_definitions(cli_harness PUBLIC SANITIZED)
endif()

foreach(subject assimp checker gltf gltf_compression limits modes obj outputs ply roam run scene
                shapes workload)
  add_executable(test_cli_${subject} test_${subject}.c)
  amble_configure_target(test_cli_${subject})
  target_link_libraries(test_cli_${subject} PRIVATE cli_harness)
  set_target_properties(test_cli_${subject} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(test_cli_${subject} amble_tool)
  add_test(NAME cli_${subject} COMMAND test_cli_${subject})
  set_tests_properties(cli_${subject} PROPERTIES ENVIRONMENT
    "LSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp':print_suppressions=0")
endforeach()
target_link_libraries(test_cli_assimp PRIVATE PkgConfig::ASSIMP)
target_link_libraries(test_cli_gltf_compression PRIVATE meshoptimizer::meshoptimizer)
target_link_libraries(test_cli_outputs PRIVATE PkgConfig::CAIRO)
