#include "character/speed_loss.h"

#include "character/events.h"

/* The hit that did most to turn it `towards`, or null. Ramps and steps that it walks over are none.
 */
static const motor_hit *find_hardest_hit(const tick_context *tick, vec3 towards) {
    const motor_hit *hardest = NULL;
    for (uint32_t i = 0; i < tick->motor.hit_count; i++) {
        const motor_hit *hit = &tick->motor.hits[i];
        if ((hit->role != HIT_GROUND || tick->ground_before.state != AMBLE_GROUND_STABLE ||
             tick->motor.landed) &&
            (!hardest ||
             vec3_dot(hit->at.normal, towards) > vec3_dot(hardest->at.normal, towards))) {
            hardest = hit;
        }
    }
    return hardest;
}

/* What its mode put in during this same tick is pushing, and no impact. */
static double measure_loss(const tick_context *tick, vec3 change) {
    vec3 towards = vec3_normalize_or(change, VEC3_ZERO);
    double steered =
        vec3_dot(vec3_sub(tick->memo->unsteered_velocity, tick->arrival_velocity), towards);
    double fallen = -vec3_dot(tick->state->gravity, towards) * tick->dt * tick->memo->weight;
    return max_of(vec3_length(change) - max_of(steered - max_of(fallen, 0.0), 0.0), 0.0);
}

static void raise_impact(tick_context *tick, const motor_hit *hit) {
    const character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    contact below = {
        .point = ground->point, .normal = ground->normal, .material = ground->material};
    const contact *where = is_grounded(state) ? &below : NULL;
    amble_event *event = amble_raise_event(tick, AMBLE_EVENT_IMPACT,
                                           hit ? collider_identify(tick->world, hit->at.collider)
                                               : state->frame_body,
                                           hit ? &hit->at : where);
    if (event) {
        event->closing_speed = state->impact_speed;
    }
}

void amble_measure_speed_loss(tick_context *tick) {
    character_state *state = tick->state;
    vec3 change = vec3_sub(world_velocity(state), tick->arrival_velocity);
    const motor_hit *hit = find_hardest_hit(tick, change);
    double jolt = tick->memo->ground_jolt > LEAST_JOLT ? tick->memo->ground_jolt : 0.0;
    double loss = (hit || tick->motor.landed ? measure_loss(tick, change) : 0.0) + jolt;
    state->impact_speed =
        loss + ((state->flags & STATE_IMPACT_GOES_ON) ? state->impact_speed : 0.0);
    /* A crate gives way at first, and stops it only once the floor has stopped the crate. */
    uint32_t ground = state->stance.ground.collider;
    bool goes_on = collider_is_body(ground) &&
                   tick->world->bodies[ground].kind == AMBLE_BODY_DYNAMIC && loss > 0.0 &&
                   (tick->motor.landed || jolt > 0.0);
    set_flags(state, STATE_IMPACT_GOES_ON, goes_on);
    double threshold = tick->self->def.impact_threshold;
    if (!goes_on && threshold > 0.0 && state->impact_speed >= threshold) {
        raise_impact(tick, hit);
    }
}
