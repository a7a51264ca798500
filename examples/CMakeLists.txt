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
# It walks 1.695 m and climbs the rest of 3.7 m.
amble_add_example(ladder "x = 1.7, y = 2.0, in mode climb" "x = 1.7, y = 2.0, in mode climb"
                  "x = 1.7, y = 1.0, in mode climb" "y = 4.0, on the ground"
                  "x = 1.7, y = 0.0, on the ground")
# It floats with three quarters of its 1.8 m under water.
amble_add_example(swimming "x = 8.7, y = -1.[34], in mode swim" "y = -4.0, in mode swim"
                  "y = -1.[34], in mode swim" "at 0.50 m/s" "y = 0.4, on the ground")
amble_add_example(dash "x = 2.0, y = 0.0, off the ground" "x = 4.0, y = 0.0, on the ground"
                  "x = 4.0, y = 0.0, on the ground" "x = 4.0, y = 0.0, on the ground"
                  "x = 6.7, y = 0.0, on the ground")
# At 8 m/s and a fifth of gravity it sinks 0.98 m in 1 s. Its jump at 5 m/s then rises 1.27 m, and
# takes it 4 m/s from the wall.
amble_add_example(wall_run "8.00 m along, 0.98 m down" "1.27 m up, 2.00 m out"
                  "y = 0.0, on the ground")
# A pendulum of 10 m that starts at 60 degrees: sqrt(2 g 5 m) = 9.9 m/s, and back to its height.
amble_add_example(grapple "x = 0.0, y = 5.0, in mode swing" "9.9 m/s"
                  "x = 17.3, y = 5.0, in mode swing" "x = 8.7, y = 9.0, off the ground")
# Each tick of strafing adds (0.75 m/s)^2 to the square of its speed: sqrt(64 + 50 * 0.5625). On a
# slope of angle a, a fall at v gives v sin a cos a = 3.18 m/s, and each hop at u = 5 m/s takes the
# level speed from w to w (1 + sin^2 a) + u sin a cos a: 5.16 and 7.37 m/s. The tick in which it
# lands can add up to g dt sin a cos a = 0.05 m/s.
amble_add_example(air_strafing "8.00 m/s" "9.60 m/s" "hop 1: 3.2 m/s" "hop 2: 5.[23] m/s"
                  "hop 3: 7.[45] m/s")
amble_add_example(voxel_world "y = 3.0, on the ground" "y = 3.0, on the ground"
                  "x = 4800012.5, y = 1.0, on the ground" "y = 0.0, on the ground"
                  "y = -1.0, on the ground" "x = 4800012.7, y = -1.0, on the ground")
