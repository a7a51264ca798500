/* A scene made live in an Amble world. */
#ifndef TOOL_STAGE_H
#define TOOL_STAGE_H

#include "amble/world.h"
#include "engine.h"
#include "scene/scene.h"
#include "support/event_list.h"

/* All zeros is the default. */
typedef struct stage_options {
    amble_simd simd;
    const char *engine;     /* null: the default, and only if the scene has dynamic bodies */
    bool manual_characters; /* the caller ticks them */
    bool without_dynamic_bodies;
} stage_options;

typedef struct stage {
    const scene *script;
    amble_world *world;
    amble_body_id *bodies;          /* in the scene's order; null handles for dynamic ones */
    amble_character_id *characters; /* in the scene's order; user_data is the index plus one */
    uint32_t *movers;               /* indices of the kinematic and dynamic bodies */
    uint32_t mover_count;
    uint32_t tick;     /* ticks run so far */
    event_list events; /* of the latest tick */

    engine *engine;          /* null without dynamic bodies */
    const char **body_names; /* by handle index */
    uint32_t body_name_count;
} stage;

/* The scene must outlive the stage. A failure leaves nothing to destroy. */
bool stage_create(const scene *script, const stage_options *options, stage *live, problem *error);
void stage_destroy(stage *live);

bool stage_create_shape(amble_world *world, const scene_shape *shape, amble_shape_id *handle,
                        problem *error);

/* One whole tick: the scene's inputs, stage_move_bodies, a world step, stage_finish_tick. */
bool stage_step(stage *live, problem *error);

bool stage_apply_input(stage *live, uint32_t character, const scene_input *input, problem *error);

/* Readies kinematic bodies and runs the engine, for the world step that comes next. */
bool stage_move_bodies(stage *live, problem *error);

/* Hands impulses to the engine, reads the events and counts the tick. */
bool stage_finish_tick(stage *live, problem *error);

amble_character_state stage_character_state(const stage *live, uint32_t character);
amble_body_motion stage_body_motion(const stage *live, uint32_t body);

/* Null for a null handle. */
const char *stage_name_body(const stage *live, amble_body_id body);

/* The name of an event's other party or new mode, or null. The context is the stage. */
const char *stage_name_other(const void *context, const amble_event *event);

#endif
