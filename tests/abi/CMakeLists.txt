# Each public header compiles on its own as C99 and as C++11, and no struct has hidden padding.
set(folders ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/adapters/include)
list(TRANSFORM folders APPEND /amble/*.h OUTPUT_VARIABLE patterns)
file(GLOB headers CONFIGURE_DEPENDS ${patterns})
list(TRANSFORM headers REPLACE ".*/" "amble/")

add_library(header_check OBJECT)
foreach(header IN LISTS headers)
  foreach(suffix c cpp)
    file(CONFIGURE OUTPUT ${header}.${suffix} CONTENT "#include <${header}>\n#include <${header}>\n")
    target_sources(header_check PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.${suffix})
  endforeach()
endforeach()

target_include_directories(header_check PRIVATE ${folders})
amble_set_warnings(header_check)
set_target_properties(header_check PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11 CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS OFF)
if(NOT MSVC)
  target_compile_options(header_check PRIVATE -Werror -pedantic -Wconversion -Wundef
    $<$<EQUAL:${CMAKE_SIZEOF_VOID_P},8>:-Wpadded>)
endif()
