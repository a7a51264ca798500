#include "character/limits.h"

/* `planes` has room for three more. */
static vec3 nearest_allowed(const tick_context *tick, plane *planes, uint32_t count, double rise,
                            vec3 wanted) {
    const character_state *state = tick->state;
    const stance *at = &state->stance;
    count = confine_to_plane(&tick->self->settings, planes, count);
    vec3 velocity;
    bool solved;
    if (at->ground.state == AMBLE_GROUND_STABLE) {
        solved = amble_planes_solve_along(planes, count, at->ground.normal, wanted, &velocity);
    } else {
        planes[count] = (plane){vec3_negate(at->up), -max_of(vec3_dot(wanted, at->up), rise)};
        solved = (!tick->self->settings.slide_uphill && !(state->flags & STATE_FLOATS) &&
                  amble_planes_solve(planes, count + 1, wanted, &velocity)) ||
                 amble_planes_solve(planes, count, wanted, &velocity);
    }
    /* A narrow wedge between movers would otherwise shoot it out like a pip. */
    double pushed = 0.0;
    for (uint32_t i = 0; i < count; i++) {
        pushed += max_of(planes[i].offset, 0.0);
    }
    double speed = vec3_length(wanted);
    double fastest = (state->flags & (STATE_CRUSHED | STATE_WAS_CRUSHED)) ? max_of(speed, pushed)
                                                                          : speed + 2.0 * pushed;
    return solved ? vec3_limit(velocity, fastest) : VEC3_ZERO;
}

/* Each character gives its push. After that it only stands in the way, and yields to bodies, so a
 * wedge of the two takes speed away and adds none. */
static void add_characters(tick_context *tick, velocity_limits *limits) {
    vec3 *velocity = &tick->state->velocity;
    const ground_contact *ground = &tick->state->stance.ground;
    vec3 backing = ground->state == AMBLE_GROUND_STABLE ? ground->normal : VEC3_ZERO;
    for (uint32_t i = 0; i < limits->character_count; i++) {
        plane other = limits->characters[i];
        double closing = other.offset - vec3_dot(other.normal, *velocity);
        if (other.offset > 0.0 && closing > 0.0) {
            *velocity = vec3_add_scaled(*velocity, vec3_flatten(other.normal, backing), closing);
        }
    }
    vec3 with_bodies =
        nearest_allowed(tick, limits->planes, limits->count, limits->rise, VEC3_ZERO);
    for (uint32_t i = 0; i < limits->character_count; i++) {
        plane other = limits->characters[i];
        limits->planes[limits->count++] =
            (plane){other.normal, min_of(other.offset, vec3_dot(other.normal, with_bodies))};
    }
}

void amble_limit_velocity(tick_context *tick, velocity_limits *limits) {
    if (limits->character_count > 0) {
        add_characters(tick, limits);
    }
    tick->state->velocity =
        nearest_allowed(tick, limits->planes, limits->count, limits->rise, tick->state->velocity);
}
