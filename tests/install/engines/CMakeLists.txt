# The adapters' examples, copied beside this folder and built against the installed package.
cmake_minimum_required(VERSION 3.21)
project(engines LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(amble 1.0 REQUIRED COMPONENTS ode bullet jolt)
foreach(source ode.c bullet.cpp jolt.cpp)
  get_filename_component(engine ${source} NAME_WE)
  add_executable(${engine} ../${source})
  target_link_libraries(${engine} PRIVATE amble::${engine})
endforeach()
target_compile_options(jolt PRIVATE -fno-rtti)
