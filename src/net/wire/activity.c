#include "net/wire/activity.h"

/* Steps to the unit, in a pose. */
#define TIME_STEPS 960.0 /* the usual ticks are whole numbers of these */
#define MOVE_STEPS 256.0
#define NORMAL_STEPS 64.0

static vec3 pack_numbers(bit_stream *stream, vec3 v, double steps) {
    v.x = amble_bits_number(stream, v.x, steps);
    v.y = amble_bits_number(stream, v.y, steps);
    v.z = amble_bits_number(stream, v.z, steps);
    return v;
}

static uint32_t pack_name(bit_stream *stream, uint32_t name) {
    return amble_bits_flag(stream, name < 8) ? (uint32_t)amble_bits_fixed(stream, name, 3)
                                             : (uint32_t)amble_bits_fixed(stream, name, 32);
}

/* `rounding` is 1, or 0 for none. */
static void pack_move(bit_stream *stream, wire_move *move, double rounding) {
    move->vector = pack_numbers(stream, move->vector, rounding * MOVE_STEPS);
    move->delay = amble_bits_number(stream, move->delay, rounding * TIME_STEPS);
    move->left = amble_bits_number(stream, move->left, rounding * TIME_STEPS);
    move->end_speed = amble_bits_number(stream, move->end_speed, rounding * POSE_SPEED_STEPS);
    move->tag = pack_name(stream, move->tag);
    move->blend = (uint32_t)amble_bits_unsigned(stream, move->blend, 0, AMBLE_BLEND_ADD);
    move->has_goal = amble_bits_flag(stream, move->has_goal);
    if (move->has_goal) {
        move->first_speed =
            amble_bits_number(stream, move->first_speed, rounding * POSE_SPEED_STEPS);
        move->frame = (uint32_t)amble_bits_unsigned(stream, move->frame, 1, AMBLE_NET_MAX_ID);
    }
}

void amble_activity_pack(bit_stream *stream, wire_activity *activity, bool exact) {
    if (!amble_bits_flag(stream, !activity_is_plain(activity))) {
        return;
    }
    double rounding = exact ? 0.0 : 1.0;
    activity->mode = pack_name(stream, activity->mode);
    activity->wanted_mode = amble_bits_flag(stream, activity->wanted_mode != activity->mode)
                                ? pack_name(stream, activity->wanted_mode)
                                : activity->mode;
    activity->holds_on = amble_bits_flag(stream, activity->holds_on);
    activity->let_go = amble_bits_flag(stream, activity->let_go);
    activity->mode_time = amble_bits_number(stream, activity->mode_time, rounding * TIME_STEPS);
    activity->submersion = amble_bits_number(stream, activity->submersion, 0.0);
    activity->wall_normal = pack_numbers(stream, activity->wall_normal, rounding * NORMAL_STEPS);
    activity->move_count =
        (uint32_t)amble_bits_unsigned(stream, activity->move_count, 0, AMBLE_MAX_TIMED_MOVES);
    for (uint32_t i = 0; i < activity->move_count; i++) {
        pack_move(stream, &activity->moves[i], rounding);
    }
}

bool amble_activities_round_alike(wire_activity a, wire_activity b) {
    kept_bits first, second;
    bit_stream one = kept_writer(&first);
    bit_stream other = kept_writer(&second);
    amble_activity_pack(&one, &a, false);
    amble_activity_pack(&other, &b, false);
    first.count = amble_span_written(&one).count;
    return amble_span_equals_kept(&first, amble_span_written(&other));
}
