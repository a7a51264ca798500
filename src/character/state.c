#include "character/state.h"

/* Looser than the limits on input, since a character can fall or be flung past those. */
#define FURTHEST (1000.0 * AMBLE_MAX_COORDINATE)
#define FASTEST (1e7 * AMBLE_MAX_SPEED)
#define ANY STREAM_LARGEST_NUMBER

/* X(type, field, lowest, highest, since), in the order of the saved bytes. A new field goes last.
 */
/* clang-format off */
#define CHARACTER_FIELDS(X) \
    X(FIELD_U32, flags, 0, STATE_KNOWN_FLAGS, 1) \
    X(FIELD_U32, touched, 0, ANY, 1) \
    X(FIELD_U32, stance.ground.state, 0, AMBLE_GROUND_STABLE, 1) \
    X(FIELD_U32, stance.ground.collider, 0, ANY, 1) \
    X(FIELD_U32, stance.ground.piece, 0, ANY, 1) \
    X(FIELD_U32, stance.ground.material, 0, ANY, 1) \
    X(FIELD_U32, reported_ground, 0, AMBLE_GROUND_STABLE, 1) \
    X(FIELD_U32, previous_ground, 0, AMBLE_GROUND_STABLE, 1) \
    X(FIELD_U32, jumps_used, 0, ANY, 1) \
    X(FIELD_U32, command.use_root_motion, 0, ANY, 1) \
    X(FIELD_U32, command.jump, 0, ANY, 1) \
    X(FIELD_U32, command.release_jump, 0, ANY, 1) \
    X(FIELD_U32, contact_count, 0, MAX_TOUCHED_COLLIDERS, 1) \
    X(FIELD_U32, sensor_count, 0, MAX_TOUCHED_COLLIDERS, 1) \
    X(FIELD_VECTOR, stance.foot, -FURTHEST, FURTHEST, 1) \
    X(FIELD_DIRECTION, stance.up, -1, 1, 1) \
    X(FIELD_DIRECTION, facing, -1, 1, 1) \
    X(FIELD_VECTOR, velocity, -FASTEST, FASTEST, 1) \
    X(FIELD_VECTOR, frame_velocity, -FASTEST, FASTEST, 1) \
    X(FIELD_VECTOR, gravity, -FASTEST, FASTEST, 1) \
    X(FIELD_VECTOR, stance.ground.point, -ANY, ANY, 1) \
    X(FIELD_VECTOR, stance.ground.normal, -2, 2, 1) \
    X(FIELD_VECTOR, stance.ground.contact_normal, -ANY, ANY, 1) \
    X(FIELD_VECTOR, command.move, -AMBLE_MAX_SPEED, AMBLE_MAX_SPEED, 1) \
    X(FIELD_VECTOR, command.look, -MAX_LOOK, MAX_LOOK, 1) \
    X(FIELD_VECTOR, command.root_motion, -AMBLE_MAX_DISTANCE, AMBLE_MAX_DISTANCE, 1) \
    X(FIELD_VECTOR, previous_foot, -FURTHEST, FURTHEST, 1) \
    X(FIELD_DIRECTION, previous_up, -1, 1, 1) \
    X(FIELD_DIRECTION, previous_facing, -1, 1, 1) \
    X(FIELD_VECTOR, own_up, -ANY, ANY, 1) \
    X(FIELD_VECTOR, pending_impulse, -FASTEST, FASTEST, 1) \
    X(FIELD_VECTOR, pending_shove, -FASTEST, FASTEST, 1) \
    X(FIELD_VECTOR, pending_acceleration, -FASTEST, FASTEST, 1) \
    X(FIELD_NUMBER, stance.radius, 0.001, MAX_CAPSULE_SIZE, 1) \
    X(FIELD_NUMBER, stance.height, 0.002, MAX_CAPSULE_SIZE, 1) \
    X(FIELD_NUMBER, control, 0, 1, 1) \
    X(FIELD_NUMBER, air_time, 0, ANY, 1) \
    X(FIELD_NUMBER, slide_time, 0, ANY, 1) \
    X(FIELD_NUMBER, jump_age, 0, ANY, 1) \
    X(FIELD_NUMBER, push_debt, 0, ANY, 1) \
    X(FIELD_NUMBER, sink_speed, -FASTEST, FASTEST, 1) \
    X(FIELD_NUMBER, jam_time, 0, 1e9, 1) \
    X(FIELD_NUMBER, command.forward, -AMBLE_MAX_SPEED, AMBLE_MAX_SPEED, 1) \
    X(FIELD_NUMBER, command.height, 0, MAX_CAPSULE_SIZE, 1) \
    X(FIELD_NUMBER, step_offset, -ANY, ANY, 1) \
    X(FIELD_NUMBER, previous_step_offset, -ANY, ANY, 1) \
    X(FIELD_NUMBER, step_rise, 0, ANY, 1) \
    X(FIELD_U32, own_gravity.kind, 0, GRAVITY_FIELD, 1) \
    X(FIELD_VECTOR, own_gravity.vector, -AMBLE_MAX_COORDINATE, AMBLE_MAX_COORDINATE, 1) \
    X(FIELD_NUMBER, own_gravity.strength, -AMBLE_MAX_COORDINATE, AMBLE_MAX_COORDINATE, 1) \
    X(FIELD_U32, frame_body.collider, 0, ANY, 1) \
    X(FIELD_U32, frame_body.generation, 0, ANY, 1) \
    X##_LIST(contacts, contact_count, 1) \
    X##_LIST(sensors, sensor_count, 1) \
    X(FIELD_NUMBER, missed_time, 0, MAX_MISSED_TIME, 2) \
    X(FIELD_U32, mode, 0, ANY, 2) \
    X(FIELD_U32, wanted_mode, 0, ANY, 2) \
    X(FIELD_U32, move_count, 0, AMBLE_MAX_TIMED_MOVES, 2) \
    X(FIELD_NUMBER, mode_time, 0, ANY, 2) \
    X(FIELD_NUMBER, submersion, 0, 1, 2) \
    X(FIELD_NUMBER, impact_speed, 0, ANY, 2) \
    X(FIELD_VECTOR, wall_normal, -2, 2, 2) \
    X(FIELD_U32, stance.form, 0, STANCE_LYING, 2) \
    X(FIELD_NUMBER, stance.length, 0, MAX_CAPSULE_SIZE, 2) \
    X(FIELD_NUMBER, plane_offset, -ANY, ANY, 2) \
    X(FIELD_VECTOR, unheld, -FASTEST, FASTEST, 2) \
    X(FIELD_VECTOR, footing_debt, -FASTEST, FASTEST, 2) \
    X(FIELD_VECTOR, footing_kick, -FASTEST, FASTEST, 2)
/* clang-format on */

#define DESCRIBE(type, name, low, high, since)                                                     \
    {type, offsetof(character_state, name), 0, since, low, high},
#define DESCRIBE_LIST(name, count, since)                                                          \
    {FIELD_U32_PAIRS,                                                                              \
     offsetof(character_state, name),                                                              \
     offsetof(character_state, count),                                                             \
     since,                                                                                        \
     0,                                                                                            \
     0},
static const state_field character_fields[] = {CHARACTER_FIELDS(DESCRIBE)};

/* NOLINTBEGIN(bugprone-macro-parentheses): these make a sum, and name fields. */
#define MEASURE(type, name, low, high, since) +sizeof(((character_state *)0)->name)
#define MEASURE_LIST(name, count, since) +sizeof(((character_state *)0)->name)
/* NOLINTEND(bugprone-macro-parentheses) */
_Static_assert(sizeof(character_state) - AMBLE_MAX_TIMED_MOVES * sizeof(timed_move) - sizeof(vec3) -
                       (0 CHARACTER_FIELDS(MEASURE)) <=
                   4 * sizeof(uint32_t),
               "all of character_state but its padding, its moves and its heading must be in "
               "CHARACTER_FIELDS");

#define MOVE_FIELD(type, name, low, high)                                                          \
    { type, offsetof(timed_move, name), 0, 2, low, high }
static const state_field move_fields[] = {
    MOVE_FIELD(FIELD_VECTOR, vector, -FURTHEST, FURTHEST),
    MOVE_FIELD(FIELD_NUMBER, delay, 0, ENDLESS),
    MOVE_FIELD(FIELD_NUMBER, left, TIME_SLACK, ENDLESS),
    MOVE_FIELD(FIELD_NUMBER, end_speed, 0, AMBLE_MAX_SPEED),
    MOVE_FIELD(FIELD_NUMBER, first_speed, -1, AMBLE_MAX_SPEED),
    MOVE_FIELD(FIELD_U32, body.collider, 0, ANY),
    MOVE_FIELD(FIELD_U32, body.generation, 0, ANY),
    MOVE_FIELD(FIELD_U32, tag, 0, ANY),
    MOVE_FIELD(FIELD_U32, blend, 0, AMBLE_BLEND_ADD),
    MOVE_FIELD(FIELD_U32, has_goal, 0, 1)};

static const state_field gravity_fields[] = {
    {FIELD_U32, offsetof(gravity_source, kind), 0, 1, 0, GRAVITY_FIELD},
    {FIELD_VECTOR, offsetof(gravity_source, vector), 0, 1, -AMBLE_MAX_COORDINATE,
     AMBLE_MAX_COORDINATE},
    {FIELD_NUMBER, offsetof(gravity_source, strength), 0, 1, -AMBLE_MAX_COORDINATE,
     AMBLE_MAX_COORDINATE}};

static bool ground_is_sound(const character_state *state) {
    const ground_contact *ground = &state->stance.ground;
    if (ground->state == AMBLE_GROUND_AIR) {
        return ground->collider == NO_COLLIDER && vec3_is_zero(ground->normal);
    }
    return ground->collider != NO_COLLIDER && ground->collider == state->frame_body.collider &&
           is_unit_vector(ground->normal) && is_unit_vector(ground->contact_normal) &&
           vec3_largest(vec3_sub(ground->point, state->stance.foot)) <= 10.0 * AMBLE_MAX_DISTANCE &&
           (ground->state != AMBLE_GROUND_STABLE ||
            vec3_dot(ground->normal, state->stance.up) > 0.01);
}

/* What must hold between fields. */
static bool fields_agree(const character_state *state) {
    const stance *at = &state->stance;
    return fabs(vec3_dot(at->up, state->facing)) < 1e-3 &&
           fabs(vec3_dot(state->previous_up, state->previous_facing)) < 1e-3 &&
           at->height >= 2.0 * at->radius &&
           (at->form != STANCE_LYING ||
            (at->height == 2.0 * at->radius && at->length >= at->height)) &&
           ground_is_sound(state) &&
           (!(state->flags & STATE_OWN_UP) || is_unit_vector(state->own_up));
}

bool amble_character_state_is_sound(const character_state *state) {
    bool sound = amble_fields_are_sound(TABLE_OF(character_fields), state) && fields_agree(state);
    for (uint32_t i = 0; sound && i < state->move_count; i++) {
        sound = amble_fields_are_sound(TABLE_OF(move_fields), &state->moves[i]);
    }
    return sound;
}

void amble_stream_character(byte_stream *stream, character_state *state) {
    amble_fields_stream(stream, TABLE_OF(character_fields), state);
    for (uint32_t i = 0; !stream->failed && i < state->move_count; i++) {
        amble_fields_stream(stream, TABLE_OF(move_fields), &state->moves[i]);
    }
    stream->failed |= stream->input && !fields_agree(state);
}

void amble_stream_gravity(byte_stream *stream, gravity_source *source) {
    amble_fields_stream(stream, TABLE_OF(gravity_fields), source);
}
