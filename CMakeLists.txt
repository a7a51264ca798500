cmake_minimum_required(VERSION 3.21)
project(amble VERSION 1.0.0 LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(AMBLE_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Folder that holds levels/ and gltf/")

# Gives one of our own targets the project's warnings and floating-point rules.
function(amble_configure_target target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -ffp-contract=off)
endfunction()

enable_testing()
foreach(folder src pool adapters cli examples bench tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
