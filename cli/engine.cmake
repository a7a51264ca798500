# amble_simulation runs rigid bodies in whichever engines have an adapter, for scenes and tests.

if(NOT TARGET amble::host)
  message(FATAL_ERROR "The amble tool needs AMBLE_BUILD_ADAPTERS=ON")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET GLOBAL qhull_r)

add_library(amble_simulation STATIC
  engines/hull.c engines/simulation.c engines/solid.c engines/solver.c)
amble_configure_target(amble_simulation)
target_link_libraries(amble_simulation PUBLIC amble::host amble_levels PRIVATE PkgConfig::QHULL)

# A library each, so that one engine's compiler flags reach no other code.
foreach(source ode.c bullet.cpp jolt.cpp)
  get_filename_component(engine ${source} NAME_WE)
  if(TARGET amble::${engine})
    add_library(amble_${engine}_solver STATIC engines/${source})
    amble_configure_target(amble_${engine}_solver)
    target_include_directories(amble_${engine}_solver PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
    target_link_libraries(amble_${engine}_solver PRIVATE amble::${engine} amble_levels)
    target_link_libraries(amble_simulation PRIVATE amble_${engine}_solver)
    string(TOUPPER ${engine} name)
    target_compile_definitions(amble_simulation PRIVATE HAVE_${name})
  endif()
endforeach()
if(TARGET amble_ode_solver)
  target_sources(amble_ode_solver PRIVATE engines/ode_contacts.c engines/polytope.c)
endif()
if(TARGET amble_jolt_solver)
  amble_use_jolt(amble_jolt_solver PRIVATE)
endif()

target_sources(amble_scenes PRIVATE engine.c)
target_link_libraries(amble_scenes PRIVATE amble_simulation)
