# Examples that need more than the core each have a subfolder.
file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group IN LISTS groups)
  get_filename_component(folder ${group} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# Builds example_NAME from NAME.c, and tests that it prints a line like each pattern, in order.
function(amble_add_example name)
  add_executable(example_${name} ${name}.c)
  amble_configure_target(example_${name})
  target_link_libraries(example_${name} PRIVATE amble::amble)
  list(JOIN ARGN "\n[^\n]*" lines)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${lines}\n" FAIL_REGULAR_EXPRESSION "Sanitizer;runtime error")
endfunction()

# The values follow from each scene. A character stops 0.305 m short of a wall.
amble_add_example(hello "y = 0.0, standing" "y = 0.3, standing" "y = 0.3, standing"
                  "x = 6.7, y = 0.3, standing")
amble_add_example(ladder "x = 1.7, y = 2.0, off the ground" "x = 1.7, y = 2.0, off the ground"
                  "x = 1.7, y = 1.0, off the ground" "y = 4.0, on the ground")
amble_add_example(swimming "x = 8.7, y = -1.3, off the ground" "y = -4.0, o[nf]+ the ground"
                  "y = -1.3, off the ground")
amble_add_example(dash "x = 2.0, y = 0.0, off the ground" "x = 4.0, y = 0.0, on the ground"
                  "x = 4.0, y = 0.0, on the ground" "x = 4.0, y = 0.0, on the ground"
                  "x = 6.7, y = 0.0, on the ground")
amble_add_example(voxel_world "y = 3.0, on the ground" "y = 3.0, on the ground"
                  "x = 4800012.5, y = 1.0, on the ground" "y = 0.0, on the ground"
                  "y = -1.0, on the ground" "x = 4800012.7, y = -1.0, on the ground")
