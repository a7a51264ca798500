#include "modes/fly.h"

#include "modes/legs.h"

void amble_fly_update(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    follow_wanted_height(tick);
    ease_velocity(tick->state, wish_of(tick->state),
                  amble_ease_for(tick, tick->self->def.ground_response));
}
