#include "net/endpoint/activity_transfer.h"

#include "modes/table.h"

/* A goal on a body that has no network id is given in the world. */
static wire_move capture_move(const endpoint *end, const timed_move *move) {
    wire_move wire = {move->vector,    move->delay,       move->left,
                      move->end_speed, move->first_speed, 0,
                      move->tag,       move->blend,       move->has_goal != 0};
    if (collider_is_body(move->body.collider) && collider_is_alive(end->world, move->body)) {
        wire.frame = amble_endpoint_body_id(end, move->body);
        if (wire.frame == 0) {
            wire.vector =
                pose_to_world(&end->world->bodies[move->body.collider].pose, move->vector);
        }
    }
    return wire;
}

wire_activity amble_activity_capture(const endpoint *end, const character_state *state) {
    bool walks = (state->mode | state->wanted_mode) == AMBLE_MODE_WALK;
    wire_activity wire = {.mode = state->mode,
                          .wanted_mode = state->wanted_mode,
                          .holds_on = (state->flags & STATE_HOLDS_ON) != 0,
                          .let_go = (state->flags & STATE_LET_GO) != 0,
                          .mode_time = state->mode_time,
                          .submersion = state->submersion,
                          .wall_normal = walks ? VEC3_ZERO : state->wall_normal,
                          .move_count = state->move_count};
    for (uint32_t i = 0; i < state->move_count; i++) {
        wire.moves[i] = capture_move(end, &state->moves[i]);
    }
    return wire;
}

static timed_move restore_move(const endpoint *end, const wire_move *wire) {
    return (timed_move){.vector = wire->vector,
                        .delay = wire->delay,
                        .left = max_of(wire->left, 2.0 * TIME_SLACK),
                        .end_speed = wire->end_speed,
                        .first_speed = wire->has_goal ? wire->first_speed : -1.0,
                        .body = endpoint_find_body(end, wire->frame),
                        .tag = wire->tag,
                        .blend = wire->blend,
                        .has_goal = wire->has_goal};
}

static amble_mode known_mode(const endpoint *end, amble_mode mode) {
    return amble_mode_find(end->world, mode) ? mode : AMBLE_MODE_WALK;
}

void amble_activity_restore(const endpoint *end, character_state *state,
                            const wire_activity *wire) {
    state->mode = known_mode(end, wire->mode);
    state->wanted_mode = known_mode(end, wire->wanted_mode);
    state->mode_time = wire->mode_time;
    state->submersion = wire->submersion;
    state->wall_normal = wire->wall_normal;
    set_flags(state, STATE_FLOATS,
              amble_mode_find(end->world, state->mode)->motion != AMBLE_MOTION_ON_GROUND);
    set_flags(state, STATE_HOLDS_ON, wire->holds_on);
    set_flags(state, STATE_LET_GO, wire->let_go);
    state->move_count = 0;
    for (uint32_t i = 0; i < wire->move_count; i++) {
        timed_move move = restore_move(end, &wire->moves[i]);
        if (wire->moves[i].frame == 0 || move.body.collider != NO_COLLIDER) {
            state->moves[state->move_count++] = move;
        }
    }
}
