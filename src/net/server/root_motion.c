#include "net/server/root_motion.h"

#define NOTICEABLE_CUT 0.05 /* m/s */

static amble_character_state read_state(const endpoint *end, const server_character *subject) {
    amble_character_state state;
    amble_character_get_state(end->world, member_character(&subject->member), &state, sizeof state);
    return state;
}

bool amble_root_motion_limit(const endpoint *end, server_character *subject,
                             amble_command *command) {
    flight_budget *flight = &subject->flight;
    double dt = end->timing.dt;
    amble_character_state state = read_state(end, subject);
    flight->start = state.position;
    if (!command->use_root_motion) {
        return false;
    }
    bool has_time = flight->air_ticks * dt < flight->max_air_time;
    double room =
        has_time ? clamp(flight->max_rise - flight->rise, 0.0, AMBLE_MAX_COORDINATE) : 0.0;
    double wanted = vec3_dot(command->root_motion, state.up) / dt;
    double granted = has_time ? min_of(wanted, room / dt) : 0.0;
    command->root_motion = vec3_add_scaled(command->root_motion, state.up, (granted - wanted) * dt);

    /* A steep face turns level motion upwards, so there it counts as lift. */
    if (state.ground == AMBLE_GROUND_SLIDING && room == 0.0) {
        command->use_root_motion = false;
        command->root_motion = VEC3_ZERO;
    }
    character_state *own = &character_at(end->world, subject->member.index)->state;
    bool drops = !has_time && (own->flags & STATE_CLIP_HOLDS);
    if (drops) {
        /* From now on a level clip leaves it to fall. */
        own->velocity = vec3_flatten(own->velocity, state.up);
        set_flags(own, STATE_CLIP_HOLDS, false);
    }
    return drops || fabs(wanted - granted) > NOTICEABLE_CUT;
}

void amble_root_motion_account(const endpoint *end, server_character *subject) {
    flight_budget *flight = &subject->flight;
    amble_character_state state = read_state(end, subject);
    bool is_borne = state.mode == AMBLE_MODE_SWIM || state.mode == AMBLE_MODE_CLIMB ||
                    state.mode == AMBLE_MODE_FLY;
    if (state.ground == AMBLE_GROUND_STABLE || is_borne) {
        flight->rise = 0.0;
        flight->air_ticks = 0;
        return;
    }
    vec3 moved = vec3_add_scaled(vec3_sub(state.position, flight->start), state.ground_velocity,
                                 -end->timing.dt);
    flight->rise += vec3_dot(moved, state.up);
    flight->air_ticks++;
}
