# The target amble_two_files writes the core as two-files/amble.c and two-files/amble.h.

find_program(AMBLE_PYTHON NAMES python3 python DOC "Python 3.9 or later, for amble_two_files alone")
amble_get_core_sources(core_sources)
if(AMBLE_PYTHON)
  add_custom_target(amble_two_files
    COMMAND ${AMBLE_PYTHON} -B ${PROJECT_SOURCE_DIR}/scripts/two_files/write.py
      --output ${PROJECT_BINARY_DIR}/two-files
      --title "Amble ${PROJECT_VERSION}"
      --license ${PROJECT_SOURCE_DIR}/LICENSE
      --header ${PROJECT_SOURCE_DIR}/include/amble/amble.h
      --include $<TARGET_PROPERTY:amble_core,INCLUDE_DIRECTORIES>
      --sources ${core_sources}
    COMMENT "Writing ${PROJECT_BINARY_DIR}/two-files/amble.c and amble.h"
    COMMAND_EXPAND_LISTS VERBATIM)
else()
  add_custom_target(amble_two_files
    COMMAND ${CMAKE_COMMAND} -E echo "Install Python 3.9 or later, and configure again."
    COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
endif()
