# The first sample of docs/modes.md is compiled as it stands there, and played.
set(page ${PROJECT_SOURCE_DIR}/docs/modes.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
set(sample "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT sprint_sample.h CONTENT "@sample@" @ONLY)

add_executable(test_manual_sprint test_sprint.c)
amble_configure_target(test_manual_sprint)
target_include_directories(test_manual_sprint SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(test_manual_sprint PRIVATE amble::amble PkgConfig::CMOCKA)
add_test(NAME manual_sprint COMMAND test_manual_sprint)
