find_package(PkgConfig REQUIRED)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET GLOBAL assimp)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET GLOBAL cairo)
pkg_check_modules(DRACO IMPORTED_TARGET GLOBAL draco)
find_package(Iconv REQUIRED)
find_package(meshoptimizer REQUIRED)

# Level files and the roam workload, which the benchmark and the soak test share with the tool.
add_library(amble_levels STATIC
  levels/advice.c
  levels/assimp/completeness.c
  levels/assimp/fbx.c
  levels/assimp/isolation.c
  levels/assimp/read.c
  levels/checker.c
  levels/distance.c
  levels/figure.c
  levels/gltf/accessor.c
  levels/gltf/buffers.c
  levels/gltf/document.c
  levels/gltf/meshopt.c
  levels/gltf/nodes.c
  levels/gltf/primitive.c
  levels/gltf/skin.c
  levels/level.c
  levels/load.c
  levels/obj.c
  levels/placement.c
  levels/ply/body.c
  levels/ply/header.c
  levels/polygon.c
  levels/squeeze.c
  levels/starts.c
  levels/workload.c
  support/input_file.c
  support/json_text.c
  support/output_file.c
  support/problem.c)
amble_configure_target(amble_levels)
target_include_directories(amble_levels PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(amble_levels PUBLIC amble::amble PkgConfig::JANSSON
  PRIVATE PkgConfig::ASSIMP Iconv::Iconv meshoptimizer::meshoptimizer)
if(DRACO_FOUND)
  target_sources(amble_levels PRIVATE levels/gltf/draco.cpp)
  target_compile_definitions(amble_levels PUBLIC AMBLE_WITH_DRACO)
  target_link_libraries(amble_levels PRIVATE PkgConfig::DRACO)
endif()

# Scene files, and running them.
add_library(amble_scenes STATIC
  scene/field.c
  scene/read_body.c
  scene/read_character.c
  scene/read_common.c
  scene/read_inputs.c
  scene/read_scene.c
  scene/read_shape.c
  scene/schedule.c
  scene/stage.c
  scene/stage_create.c
  support/event_list.c
  support/suggest.c
  trace.c)
amble_configure_target(amble_scenes)
target_link_libraries(amble_scenes PUBLIC amble_levels)
include(engine.cmake)

add_executable(amble_tool
  info.c
  main.c
  net.c
  net/comparison.c
  net/peer.c
  net/replicas.c
  net/session.c
  options.c
  outputs.c
  picture/canvas.c
  picture/page.c
  picture/solids.c
  picture/surface.c
  roam/command.c
  roam/crowd.c
  roam/findings.c
  roam/map.c
  roam/report.c
  run/command.c
  run/diorama.c
  run/illustration.c
  run/recording.c
  run/timeline.c
  support/json_output.c)
amble_configure_target(amble_tool)
set_target_properties(amble_tool PROPERTIES OUTPUT_NAME amble)
target_link_libraries(amble_tool PRIVATE PkgConfig::CAIRO amble_scenes amble::pool)
