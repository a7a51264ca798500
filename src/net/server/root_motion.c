#include "net/server/root_motion.h"

#define LEVEL_SPEED                                                                                \
    1e-3 /* m/s; root motion that rises or sinks by less leaves falling to gravity */
#define NOTICEABLE_CUT 0.05 /* m/s */

static amble_character_state read_state(const endpoint *end, const server_character *subject) {
    amble_character_state state;
    amble_character_get_state(end->world, member_character(&subject->member), &state, sizeof state);
    return state;
}

static double upward_speed(const amble_character_state *state) {
    return vec3_dot(vec3_sub(state->velocity, state->ground_velocity), state->up);
}

/* A clip's speed outlasts it, and must not carry the character over the limit either. */
static double cut_coasting(const endpoint *end, const server_character *subject,
                           amble_character_state *state, double room) {
    double pull = max_of(-vec3_dot(state->gravity, state->up), 0.0);
    double excess = upward_speed(state) - sqrt(2.0 * pull * room);
    if (excess <= 0.0) {
        return 0.0;
    }
    state->velocity = vec3_add_scaled(state->velocity, state->up, -excess);
    amble_character_set_velocity(end->world, member_character(&subject->member), state->velocity);
    return excess;
}

bool amble_root_motion_limit(const endpoint *end, server_character *subject,
                             amble_command *command) {
    flight_budget *flight = &subject->flight;
    double dt = end->timing.dt;
    amble_character_state state = read_state(end, subject);
    flight->start = state.position;
    if (!command->use_root_motion && !flight->lifted) {
        return false;
    }
    bool has_time = flight->air_ticks * dt < flight->max_air_time;
    double room =
        has_time ? clamp(flight->max_rise - flight->rise, 0.0, AMBLE_MAX_COORDINATE) : 0.0;
    double wanted = vec3_dot(command->root_motion, state.up) / dt;
    double granted = has_time ? min_of(wanted, room / dt) : 0.0;
    bool stable = state.ground == AMBLE_GROUND_STABLE;
    bool lifts = fabs(granted) > LEVEL_SPEED;
    double cut =
        flight->lifted && !lifts && !stable ? cut_coasting(end, subject, &state, room) : 0.0;

    /* A steep face turns level motion upwards, so there it counts as lift. */
    bool scales = command->use_root_motion && state.ground == AMBLE_GROUND_SLIDING;
    flight->lifted = lifts || scales;
    if (scales && room == 0.0) {
        command->use_root_motion = false;
        command->root_motion = VEC3_ZERO;
    } else if (command->use_root_motion && (granted != wanted || !has_time)) {
        double rising = lifts || stable ? granted : upward_speed(&state);
        command->root_motion =
            vec3_add_scaled(command->root_motion, state.up, (rising - wanted) * dt);
    }
    return max_of(cut, fabs(wanted - granted)) > NOTICEABLE_CUT;
}

void amble_root_motion_account(const endpoint *end, server_character *subject) {
    flight_budget *flight = &subject->flight;
    amble_character_state state = read_state(end, subject);
    if (state.ground == AMBLE_GROUND_STABLE) {
        flight->rise = 0.0;
        flight->air_ticks = 0;
        return;
    }
    vec3 moved = vec3_add_scaled(vec3_sub(state.position, flight->start), state.ground_velocity,
                                 -end->timing.dt);
    flight->rise += vec3_dot(moved, state.up);
    flight->air_ticks++;
}
