/* How a scene's bodies with a mass are handed to a rigid-body engine.
 *
 * The stage puts static and kinematic bodies into the Amble world itself. The engine holds every
 * body but the sensors, and shows Amble the dynamic ones through its adapter. */
#ifndef TOOL_ENGINE_H
#define TOOL_ENGINE_H

#include "scene/scene.h"

#define ENGINE_NAMES "ode|bullet|jolt"

typedef struct engine engine;

/* A null name means the default. For an engine that was not built, says how to get it. */
bool engine_check_name(const char *name, problem *error);

/* Call it before the characters are made, so that they start clear of the dynamic bodies. The
 * scene and the world must outlive the engine. A failure leaves nothing to destroy. */
bool engine_create(const char *name, const scene *script, amble_world *world, engine **result,
                   problem *error);
void engine_destroy(engine *physics);
const char *engine_get_name(const engine *physics);

bool engine_add_character(engine *physics, amble_character_id character, problem *error);

/* Before and after amble_world_step. The first runs one tick, counted from 0, in the engine. */
bool engine_step(engine *physics, uint32_t tick, problem *error);
bool engine_finish_step(engine *physics, problem *error);

/* `body` is the index of a dynamic one among the scene's bodies. */
amble_body_motion engine_get_motion(const engine *physics, uint32_t body);

/* Its latest mirror in the world, which may be null or stale. */
amble_body_id engine_get_handle(const engine *physics, uint32_t body);

/* The name of the dynamic body that an event's handle stands for, or null. */
const char *engine_name_body(const engine *physics, amble_body_id handle);

#endif
