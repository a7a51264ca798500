# One build compared with itself. The script `matrix` compares builds with one another.
add_executable(test_determinism abilities.c bodies.c characters.c main.c observe.c)
amble_configure_target(test_determinism)
target_link_libraries(test_determinism PRIVATE amble::amble amble::pool)
add_test(NAME determinism COMMAND test_determinism)
