# The core, compiled once for both the static and the shared library.
add_library(amble_core OBJECT
  base/memory.c
  base/names.c
  base/rotation.c
  base/trig.c
  character/census.c
  character/crowd.c
  character/crowd_member.c
  character/crowd_pairs.c
  character/crowd_solver.c
  character/debug_draw.c
  character/events.c
  character/forces.c
  character/gravity.c
  character/grid.c
  character/impact.c
  character/lifetime.c
  character/manual.c
  character/queries.c
  character/reading.c
  character/riding.c
  character/saving.c
  character/settings.c
  character/standing.c
  character/state_fields.c
  character/steering.c
  character/tick.c
  character/touching.c
  character/walker.c
  character/weight.c
  character/world_step.c
  geometry/block.c
  geometry/height_field.c
  geometry/hull.c
  geometry/kernels.c
  geometry/kernels_avx2.c
  geometry/kernels_neon.c
  geometry/kernels_scalar.c
  geometry/kernels_sse2.c
  geometry/kernels_wasm.c
  geometry/mesh.c
  geometry/solid.c
  motor/ground.c
  motor/planes.c
  motor/recover.c
  motor/slide.c
  motor/step.c
  world/bodies.c
  world/box_tree.c
  world/clearing.c
  world/contact.c
  world/convex_shapes.c
  world/long_cast.c
  world/movers.c
  world/properties.c
  world/search.c
  world/shapes.c
  world/source.c
  world/surface_shapes.c
  world/surroundings.c
)
target_include_directories(amble_core PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set_target_properties(amble_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
amble_configure_target(amble_core)
# GCC pairs up the x and y of vectors that were just stored one at a time, which stalls each load.
target_compile_options(amble_core PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

add_subdirectory(net)
