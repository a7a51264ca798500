# The core, compiled once for both the static and the shared library.
add_library(amble_core OBJECT
  base/axis_angle.c
  base/fields.c
  base/memory.c
  base/names.c
  base/rotation.c
  base/trig.c
  character/character.c
  character/contacts.c
  character/events.c
  character/forces.c
  character/frame.c
  character/gravity.c
  character/hands.c
  character/impact.c
  character/output.c
  character/place.c
  character/population.c
  character/report.c
  character/ride.c
  character/sensors.c
  character/state.c
  character/tick.c
  character/travel.c
  character/weight.c
  collision/bodies.c
  collision/box_tree.c
  collision/changes.c
  collision/contact.c
  collision/convex_shapes.c
  collision/free_space.c
  collision/gather.c
  collision/local_cache.c
  collision/long_cast.c
  collision/movers.c
  collision/pair_grid.c
  collision/passage.c
  collision/pieces.c
  collision/queries.c
  collision/scenery.c
  collision/scope.c
  collision/search.c
  collision/shapes.c
  collision/source.c
  collision/surface_shapes.c
  crowd/crowd.c
  crowd/forced.c
  crowd/member.c
  crowd/pairs.c
  crowd/plan.c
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
  modes/command.c
  modes/direct.c
  modes/mode.c
  modes/walk.c
  motor/ground.c
  motor/neighbors.c
  motor/planes.c
  motor/push.c
  motor/recover.c
  motor/slide.c
  motor/step.c
  world/batches.c
  world/bulk.c
  world/debug_draw.c
  world/gravity_settings.c
  world/lifetime.c
  world/outlook.c
  world/outputs.c
  world/properties.c
  world/reading.c
  world/rest.c
  world/saving.c
  world/settings.c
  world/single_tick.c
  world/steering.c
  world/step.c
  world/world_step.c
)
target_include_directories(amble_core PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set_target_properties(amble_core PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
amble_configure_target(amble_core)
# GCC pairs up the x and y of vectors that were just stored one at a time, which stalls each load.
target_compile_options(amble_core PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)

if(PROJECT_IS_TOP_LEVEL)
  if(AMBLE_SANITIZE)
    target_compile_definitions(amble_core PRIVATE AMBLE_ASSERTIONS)
  else()
    target_compile_definitions(amble_core PRIVATE $<$<CONFIG:Debug>:AMBLE_ASSERTIONS>)
  endif()
endif()

add_subdirectory(net)
