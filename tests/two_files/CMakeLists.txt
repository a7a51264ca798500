# The generator on small projects. tests/determinism/matrix runs what it makes of the core.
if(AMBLE_PYTHON)
  add_test(NAME two_files COMMAND ${AMBLE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_write.py)
  set_tests_properties(two_files PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER}")
endif()
