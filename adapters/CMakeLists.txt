# amble::host, and amble::ode, amble::bullet and amble::jolt for the engines that are found.

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER AND NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()
include(engines.cmake)

function(amble_add_adapter_library name)
  add_library(amble_${name} STATIC ${ARGN})
  add_library(amble::${name} ALIAS amble_${name})
  amble_configure_target(amble_${name})
  amble_use_public_headers(amble_${name})
  target_include_directories(amble_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE . ${PROJECT_SOURCE_DIR})
  set_target_properties(amble_${name} PROPERTIES
    EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Jolt is usually built without type information, which a class derived from one of its would need.
function(amble_use_jolt target visibility)
  target_link_libraries(${target} ${visibility} Jolt::Jolt)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${MSVC}>,/GR-,-fno-rtti>>)
endfunction()

amble_add_adapter_library(host
  host/builder.c host/characters.c host/containers.c host/convex.c host/fetch.c host/guest.c
  host/guest_grid.c host/half_space.c host/host.c host/mirror.c host/objects.c host/pacing.c
  host/region.c host/restore.c host/search.c host/shape_store.c host/state.c host/survey.c)
target_link_libraries(amble_host PUBLIC amble::amble)
amble_add_shared_twin(host PUBLIC amble::shared)

set(built "")
if(TARGET PkgConfig::AMBLE_ODE)
  amble_add_adapter_library(ode ode/adapter.c ode/index.c ode/shapes.c ode/sources.c)
  target_link_libraries(amble_ode PUBLIC amble_host PkgConfig::AMBLE_ODE)
  list(APPEND built ode)
endif()

if(TARGET PkgConfig::AMBLE_BULLET)
  amble_add_adapter_library(bullet
    bullet/adapter.cpp bullet/multibody.cpp bullet/rigid_body.cpp bullet/search.cpp
    bullet/shapes.cpp)
  target_link_libraries(amble_bullet PUBLIC amble_host PkgConfig::AMBLE_BULLET)
  list(APPEND built bullet)
endif()

if(TARGET Jolt::Jolt)
  amble_add_adapter_library(jolt jolt/adapter.cpp jolt/search.cpp jolt/shapes.cpp)
  target_link_libraries(amble_jolt PUBLIC amble_host)
  amble_use_jolt(amble_jolt PUBLIC)
  list(APPEND built jolt)
endif()

list(JOIN built ", " built)
message(STATUS "Amble's adapters: ${built}")
