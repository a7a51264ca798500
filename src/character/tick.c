#include "character/tick.h"

void amble_run_hook(const tick_context *tick, amble_hook_fn hook, void *context,
                    const amble_hit *hit) {
    const amble_tick call = {tick->dt, world_character_id(tick->world, tick->index), tick->world,
                             hit,      (tick->memo->flags & AMBLE_TICK_REPLAY) != 0, 0};
    hook(context, &call);
    /* It may have changed what its filter looks at. */
    tick->self->cache.asked = false;
}
