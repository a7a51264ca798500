/* The lowest level of use: a displacement goes in, and a safe position comes out. The game owns
 * velocity and gravity, as with PhysX's or Unity's controller. Create the character `manual`.
 *
 * On stable ground the level part of the displacement follows the ground and a downward part is
 * dropped; an upward part that leads off the ground takes off. If the game also steps the world,
 * the first move after each step rides the ground and gives way to moving bodies.
 *
 * A character that is also ticked keeps its velocity, so a move can nudge it. */
#ifndef AMBLE_MOVE_H
#define AMBLE_MOVE_H

#include "amble/base.h"
#include "amble/character.h"

enum {
    AMBLE_MOVE_DRY_RUN = 1, /* fills the report and changes nothing */
    AMBLE_MOVE_NO_STEP = 2,
    AMBLE_MOVE_NO_SNAP = 4
};

typedef struct amble_move_report {
    uint32_t struct_size;

    /* Set these three to get the hits. Default: none. */
    uint32_t hit_capacity;
    size_t hit_size; /* sizeof(amble_hit) */
    amble_hit *hits;

    /* Amble fills the rest. */
    amble_vec3 position;      /* m */
    amble_vec3 displacement;  /* m; what it really moved */
    amble_vec3 ground_point;  /* m; zero in the air */
    amble_vec3 ground_normal; /* unit; zero in the air */
    double step_rise;         /* m gained on steps, for a camera to smooth */
    amble_body_id ground_body;
    amble_ground_state ground, previous_ground;
    uint32_t touched;   /* AMBLE_TOUCHED_ flags */
    uint32_t hit_count; /* in all; may exceed hit_capacity */
    amble_bool landed, left_ground;
    amble_bool crushed;
    uint32_t ground_material;
} amble_move_report;

AMBLE_API void amble_move_report_init(amble_move_report *report, size_t size);

/* `displacement` is in metres; `report` may be null. Events are raised as in a tick, and no hook
 * is called. From a hook, only a dry run is allowed. */
AMBLE_API amble_result amble_character_move(amble_world *world, amble_character_id character,
                                            amble_vec3 displacement, uint32_t flags,
                                            amble_move_report *report);

#endif
