add_executable(scaling EXCLUDE_FROM_ALL scaling.c)
amble_configure_target(scaling)
target_link_libraries(scaling PRIVATE amble_test_support)

if(NOT TARGET amble_levels)
  return()
endif()

add_executable(soak soak.c)
amble_configure_target(soak)
target_link_libraries(soak PRIVATE amble_test_support amble_levels)
add_test(NAME soak_briefly COMMAND soak 150000)

file(GLOB levels ${AMBLE_TEST_DATA}/levels/*.obj)
add_custom_target(long_soak COMMAND soak 100000000 ${levels} USES_TERMINAL)
