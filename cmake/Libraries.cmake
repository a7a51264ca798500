# amble::amble (static) and amble::shared, both from the objects of amble_core.

function(amble_finish_library target public_name)
  add_library(amble::${public_name} ALIAS ${target})
  amble_configure_target(${target})
  amble_use_public_headers(${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME amble EXPORT_NAME ${public_name} LINKER_LANGUAGE C)
  if(UNIX)
    target_link_libraries(${target} PUBLIC m)
  endif()
endfunction()

add_library(amble_static STATIC $<TARGET_OBJECTS:amble_core>)
amble_finish_library(amble_static amble)

if(NOT AMBLE_BUILD_SHARED)
  return()
endif()

if(WIN32)
  # A DLL's objects are marked for export, so they cannot be the static library's too.
  get_target_property(core_sources amble_core SOURCES)
  add_library(amble_shared SHARED)
  foreach(source IN LISTS core_sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
    target_sources(amble_shared PRIVATE ${source})
  endforeach()
  target_include_directories(amble_shared PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(amble_shared PRIVATE AMBLE_BUILD_SHARED)
  set_target_properties(amble_shared PROPERTIES ARCHIVE_OUTPUT_NAME amble_shared)
else()
  add_library(amble_shared SHARED $<TARGET_OBJECTS:amble_core>)
endif()
amble_finish_library(amble_shared shared)
set_target_properties(amble_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
