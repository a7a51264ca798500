# Finds the physics engines. Each one found gets a target that carries its headers, definitions and
# libraries: PkgConfig::AMBLE_ODE, PkgConfig::AMBLE_BULLET or Jolt::Jolt. The installed package
# includes this file too.

set(AMBLE_BULLET_PACKAGE bullet CACHE STRING
  "The pkg-config name of the Bullet to use; bullet-float64 has double precision")

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(AMBLE_ODE QUIET IMPORTED_TARGET GLOBAL ode)
  if(CMAKE_CXX_COMPILER_LOADED)
    pkg_check_modules(AMBLE_BULLET QUIET IMPORTED_TARGET GLOBAL ${AMBLE_BULLET_PACKAGE})
  endif()
endif()

# Jolt's definitions change the layout of its classes. Its package chooses them by the user's build
# type, which is wrong when the library was built as another, so choose by the library's.
function(amble_match_jolt_definitions)
  get_target_property(built_as Jolt::Jolt IMPORTED_CONFIGURATIONS)
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(LENGTH built_as count)
  if(NOT built_as OR NOT count EQUAL 1)
    return()
  endif()
  string(REGEX MATCHALL "\\$<CONFIG:[^<>]*>" conditions "${definitions}")
  foreach(condition IN LISTS conditions)
    string(TOUPPER "${condition}" configurations)
    if(configurations MATCHES "[:,]${built_as}[,>]")
      string(REPLACE "${condition}" 1 definitions "${definitions}")
    else()
      string(REPLACE "${condition}" 0 definitions "${definitions}")
    endif()
  endforeach()
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
endfunction()

if(CMAKE_CXX_COMPILER_LOADED AND NOT TARGET Jolt::Jolt)
  find_package(Jolt QUIET CONFIG)
  if(TARGET Jolt::Jolt)
    set_target_properties(Jolt::Jolt PROPERTIES IMPORTED_GLOBAL TRUE)
  endif()
endif()
if(TARGET Jolt::Jolt)
  amble_match_jolt_definitions()
endif()
