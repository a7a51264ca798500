#include "crowd/plan.h"

#include "base/trig.h"
#include "character/strength.h"

/* An overlap closes at this rate in 1/s, and no faster than this in m/s. */
#define PARTING_RATE 15.0
#define FASTEST_PARTING 2.0

/* s between a jostler's changes of direction. */
#define JOSTLE_PERIOD 0.15

/* Capsules that press for one opening lock into an arch, as grain does in a hopper, and shaking
 * frees both. */
vec3 amble_jostle(const amble_world *world, const character_state *state, vec3 wish) {
    const stance *at = &state->stance;
    /* Seeded by its place on its ground, so that neither the order of creation nor a drift shows.
     */
    vec3 place = collider_is_body(at->ground.collider)
                     ? pose_to_local(&world->bodies[at->ground.collider].pose, at->foot)
                     : at->ground.contact_normal;
    const double seeds[] = {place.x / at->radius, place.y / at->radius, place.z / at->radius,
                            state->jam_time / JOSTLE_PERIOD + 1e-6};
    uint64_t random = 0;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        random = (random + (uint64_t)(int64_t)clamp(seeds[i], -1e15, 1e15)) * 0x9e3779b97f4a7c15u;
        random ^= random >> 29;
    }
    /* A sidestep at first. Only backing off as often as not takes the pressure off an arch. */
    double angle =
        min_of(0.5 + state->jam_time, 1.0) * PI * ((double)(random >> 48) / 32768.0 - 1.0);
    return vec3_add_scaled(vec3_scale(wish, amble_cos(angle)), vec3_cross(at->ground.normal, wish),
                           amble_sin(angle));
}

void amble_plan_describe(crowd_plan *plan, const amble_world *world, const character *self,
                         const character_state *state, const tick_memo *memo) {
    outline_plan(plan, world, self, state, memo);
    bool standing = is_standing(state);
    plan->solved = plan->wish;
    plan->inverse_mass = memo ? (float)(1.0 / self->def.mass) : 0.0f;
    plan->pressed_count = 0;
    plan->shoved = false;
    plan->is_plain = state->stance.form == STANCE_CAPSULE;
    plan->hurled = !(standing || (state->flags & STATE_FLOATS)) || state->control < 1.0;
    plan->crushed = (state->flags & (STATE_CRUSHED | STATE_WAS_CRUSHED)) || (memo && memo->ejected);
    plan->behind = (state->flags & STATE_BEHIND) != 0;
    plan->waits = plan->behind && (!self->def.manual || self->chosen);
    plan->ground_normal = standing ? state->stance.ground.normal : VEC3_ZERO;
    plan->correction[0] = plan->correction[1] = plan->correction[2] = 0;
    plan->skin = (float)self->def.skin;
    plan->firmness = firmness_of(world, self);
    plan->strength = strength_of(world, self);
    plan->layers = self->def.layers;
    plan->mask = self->def.mask;
    plan->knockback_speed = (float)self->def.knockback_speed;
    plan->restitution = (float)self->def.restitution;
    plan->carrier = carrier_of(state);
}

double amble_plan_parting(double depth, double dt) {
    return min_of(depth * min_of(PARTING_RATE * dt, 1.0), FASTEST_PARTING * dt);
}
