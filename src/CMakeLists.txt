# The core, compiled once for both the static and the shared library.
add_library(amble_core OBJECT
  base/memory.c
  base/names.c
  base/rotation.c
  base/trig.c
  character/events.c
  character/forces.c
  character/gravity.c
  character/grid.c
  character/impact.c
  character/queries.c
  character/riding.c
  character/settings.c
  character/standing.c
  character/state_fields.c
  character/tick.c
  character/touching.c
  character/weight.c
  collision/bodies.c
  collision/box_tree.c
  collision/contact.c
  collision/convex_shapes.c
  collision/free_space.c
  collision/local_cache.c
  collision/long_cast.c
  collision/movers.c
  collision/search.c
  collision/shapes.c
  collision/source.c
  collision/surface_shapes.c
  crowd/crowd.c
  crowd/member.c
  crowd/pair_grid.c
  crowd/pairs.c
  crowd/solver.c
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
  modes/walk.c
  motor/ground.c
  motor/planes.c
  motor/recover.c
  motor/slide.c
  motor/step.c
  world/debug_draw.c
  world/lifetime.c
  world/manual.c
  world/properties.c
  world/reading.c
  world/saving.c
  world/steering.c
  world/step.c
)
target_include_directories(amble_core PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set_target_properties(amble_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
amble_configure_target(amble_core)
# GCC pairs up the x and y of vectors that were just stored one at a time, which stalls each load.
target_compile_options(amble_core PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

add_subdirectory(net)
