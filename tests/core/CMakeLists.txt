# Each file NAME.c in a subfolder defines NAME_suite, which `test_core NAME` runs.
file(GLOB suite_sources CONFIGURE_DEPENDS */*.c)
set(suite_list "")
foreach(source IN LISTS suite_sources)
  get_filename_component(name ${source} NAME_WE)
  string(APPEND suite_list " X(${name})")
  add_test(NAME core_${name} COMMAND test_core ${name})
endforeach()
file(CONFIGURE OUTPUT suites.h CONTENT "#define SUITES(X)${suite_list}\n")

add_executable(test_core main.c ${suite_sources})
amble_configure_target(test_core)
target_include_directories(test_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_core PRIVATE amble_test_support amble::pool)
set_source_files_properties(robustness/kept_states.c PROPERTIES
  COMPILE_DEFINITIONS SAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/samples")
# The suites spend their time in the library, so optimising them only slows the build.
target_compile_options(test_core PRIVATE -O0)
