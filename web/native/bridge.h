/* What the WebAssembly package adds to the public API: ways into JavaScript, and memory. */
#ifndef AMBLE_WEB_BRIDGE_H
#define AMBLE_WEB_BRIDGE_H

#include "amble/amble.h"
#include "amble/net.h"

/* Function pointers that lead to the module's imports of the same names. */
typedef struct amble_web_callbacks {
    amble_hook_fn before_update;
    amble_hook_fn on_ground_hit;
    amble_hook_fn after_ground_update;
    amble_hook_fn update_rotation;
    amble_hook_fn update_velocity;
    amble_hook_fn on_collide;
    amble_hook_fn after_update;
    amble_hook_fn enter_mode;
    amble_hook_fn turn_in_mode;
    amble_hook_fn update_mode;
    amble_hook_fn leave_mode;
    amble_filter_fn filter;
    amble_take_impulse_fn take_impulse;
    amble_gravity_fn gravity;
    amble_source_fn emit;
    amble_draw_line_fn draw_line;
    amble_net_tick_fn before_tick;
    amble_net_correction_fn on_correction;
    amble_net_priority_fn priority;
    amble_net_step_bodies_fn step_bodies;
} amble_web_callbacks;

AMBLE_API const amble_web_callbacks *amble_web_get_callbacks(void);

AMBLE_API void *amble_web_allocate(size_t size);
AMBLE_API void amble_web_free(void *memory);

#endif
