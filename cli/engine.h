/* How a scene's bodies with a mass are handed to a rigid-body engine.
 *
 * The stage puts static and kinematic bodies into the Amble world itself. The engine holds every
 * body but the sensors, and shows Amble the dynamic ones through its adapter. */
#ifndef TOOL_ENGINE_H
#define TOOL_ENGINE_H

#include "scene/scene.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ENGINE_NAMES "ode|bullet|jolt"

/* `body` is an index into the scene's bodies. */
typedef struct engine_type {
    const char *name;

    /* Called before the characters are made, so the dynamic bodies must be in `world` on return.
     * The scene and the world outlive the engine. A failure leaves nothing to destroy. */
    bool (*create)(const scene *script, amble_world *world, void **engine, problem *error);
    void (*destroy)(void *engine);

    /* Before amble_world_step: runs one tick, counted from 0, and tells Amble where the dynamic
     * bodies went. Kinematic ones follow scene_body_motion_at. */
    bool (*step)(void *engine, uint32_t tick, problem *error);

    /* After amble_world_step, to take the characters' impulses. May be null. */
    bool (*finish_step)(void *engine, problem *error);

    /* For dynamic bodies: the motion now, and the handle by which Amble's events name it. */
    amble_body_motion (*get_motion)(void *engine, uint32_t body);
    amble_body_id (*get_handle)(void *engine, uint32_t body);
} engine_type;

/* A null name means the default. For an engine that was not built, says how to get it. */
bool engine_find(const char *name, const engine_type **type, problem *error);

#ifdef __cplusplus
}
#endif

#endif
