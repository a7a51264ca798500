add_library(amble_test_support STATIC abilities.c actors.c busy_scene.c counting_allocator.c expect.c
                                      pieced_box.c reference.c runner.c scene.c scenery.c)
amble_configure_target(amble_test_support)
target_include_directories(amble_test_support PUBLIC .. ${PROJECT_SOURCE_DIR})
target_link_libraries(amble_test_support PUBLIC amble::amble PkgConfig::CMOCKA m)
