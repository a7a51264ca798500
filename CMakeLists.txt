cmake_minimum_required(VERSION 3.21)
project(amble VERSION 1.0.0 DESCRIPTION "A physical character controller for 3D games" LANGUAGES C)

# A game that adds Amble as a subproject gets the core alone, unless it turns more on.
option(AMBLE_BUILD_SHARED "Build amble::shared beside the static library" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_BUILD_POOL "Build the thread pool, amble::pool" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_BUILD_ADAPTERS "Build an adapter for each engine found" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_BUILD_CLI "Build the amble tool" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_BUILD_BENCH "Offer the amble_bench target" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})

if(AMBLE_INSTALL)
  include(GNUInstallDirs)
endif()
include(cmake/Compiler.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/TopLevel.cmake)
endif()

add_subdirectory(src)
include(cmake/Libraries.cmake)

foreach(folder pool adapters cli examples bench tests)
  string(TOUPPER ${folder} part)
  if(AMBLE_BUILD_${part})
    add_subdirectory(${folder})
  endif()
endforeach()

if(AMBLE_INSTALL)
  include(cmake/Install.cmake)
endif()
