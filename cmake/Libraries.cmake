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

function(amble_get_core_sources result)
  get_target_property(sources amble_core SOURCES)
  set(paths "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src)
    list(APPEND paths ${source})
  endforeach()
  set(${result} ${paths} PARENT_SCOPE)
endfunction()

add_library(amble_static STATIC $<TARGET_OBJECTS:amble_core>)
amble_finish_library(amble_static amble)

if(NOT AMBLE_BUILD_SHARED)
  return()
endif()

if(WIN32)
  # A DLL's objects are marked for export, so they cannot be the static library's too.
  amble_get_core_sources(core_sources)
  add_library(amble_shared SHARED ${core_sources})
  target_include_directories(amble_shared PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(amble_shared PRIVATE AMBLE_BUILD_SHARED)
  set_target_properties(amble_shared PROPERTIES ARCHIVE_OUTPUT_NAME amble_shared)
else()
  add_library(amble_shared SHARED $<TARGET_OBJECTS:amble_core>)
endif()
amble_finish_library(amble_shared shared)
set_target_properties(amble_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
