# amble::amble (static) and amble::shared, both from the objects of amble_core; and the shared
# builds of the pool and the host.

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

# amble::NAME_shared, from the sources of the static amble_NAME. Its file is libamble-NAME, so that
# -lamble_NAME still finds the static one.
function(amble_add_shared_twin name)
  if(NOT AMBLE_BUILD_SHARED)
    return()
  endif()
  set(target amble_${name}_shared)
  get_target_property(sources amble_${name} SOURCES)
  get_target_property(folders amble_${name} INCLUDE_DIRECTORIES)
  get_target_property(public_folders amble_${name} INTERFACE_INCLUDE_DIRECTORIES)
  add_library(${target} SHARED ${sources})
  add_library(amble::${name}_shared ALIAS ${target})
  amble_configure_target(${target})
  target_include_directories(${target} PUBLIC ${public_folders} PRIVATE ${folders})
  target_compile_definitions(${target} PRIVATE AMBLE_BUILD_SHARED)
  target_link_libraries(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME amble-${name} EXPORT_NAME ${name}_shared C_VISIBILITY_PRESET hidden
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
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
