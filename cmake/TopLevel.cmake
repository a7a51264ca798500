# Settings for a build of Amble itself, which a parent project must not inherit.

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(AMBLE_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Folder that holds levels/ and gltf/")

# Where scripts/install-jolt puts Jolt.
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  list(APPEND CMAKE_PREFIX_PATH $ENV{XDG_CACHE_HOME}/amble/jolt)
else()
  list(APPEND CMAKE_PREFIX_PATH $ENV{HOME}/.cache/amble/jolt)
endif()
# An installed tool must still find a library that lies outside the system's folders, as Jolt may.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The core is C alone; only Bullet, Jolt and some tests need C++. The adapters look for it themselves.
if(AMBLE_BUILD_CLI OR AMBLE_BUILD_BENCH OR AMBLE_BUILD_TESTS)
  enable_language(CXX)
endif()

enable_testing()
