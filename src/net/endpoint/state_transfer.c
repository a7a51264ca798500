#include "net/endpoint/state_transfer.h"

#include "character/tick.h"
#include "net/endpoint/activity_transfer.h"
#include "net/endpoint/field_transfer.h"
#include "net/endpoint/hashing.h"
#include "net/endpoint/placement.h"

/* The state's flags that travel, from the lowest bit. */
static const uint32_t sent_flags[] = {
    STATE_JUMP_RISING,    STATE_JUMP_WAITING, STATE_LEAVING_GROUND, STATE_OWN_UP,
    STATE_PLACED,         STATE_UNSETTLED,    STATE_CRUSHED,        STATE_SQUEEZED,
    STATE_FORCES_PENDING, STATE_CLIP_PLAYS,   STATE_CLIP_HOLDS,     STATE_DROPS,
    STATE_IMPACT_GOES_ON, STATE_LEANING,      STATE_SURFACING,      STATE_OWES_FOOTING};
_Static_assert(COUNT_OF(sent_flags) == SENT_FLAG_COUNT, "the wire has a bit for each");

static int_vec3 quantise_in_frame(const net_frame *frame, vec3 v) {
    return quantise_vector(vec3_limit(quat_unrotate(frame->pose.rotation, v), MAX_WIRE_SPEED),
                           STATE_SPEED_STEPS);
}

static vec3 restore_in_frame(const net_frame *frame, int_vec3 v) {
    return quat_rotate(frame->pose.rotation, restore_vector(v, STATE_SPEED_STEPS));
}

/* Timers are sums of ticks, and are compared with settings that are often whole ticks. */
static uint32_t quantise_timer(const endpoint *end, double seconds) {
    return (uint32_t)quantise(min_of(seconds * end->timing.rate, MAX_TIMER_TICKS), 1.0);
}

static void quantise_rare_parts(const character_state *state, wire_state *wire) {
    const vec3 pending[] = {state->pending_impulse,      state->pending_shove,
                            state->pending_acceleration, state->unheld,
                            state->footing_debt,         state->footing_kick};
    for (int i = 0; i < PENDING_KINDS; i++) {
        wire->pending[i] = quantise_vector(pending[i], STATE_SPEED_STEPS);
    }
    wire->plane_offset = state->plane_offset;
    wire->gravity_kind = state->own_gravity.kind;
    if (wire->gravity_kind != GRAVITY_UNSET) {
        wire->gravity = quantise_vector(state->own_gravity.vector, GRAVITY_STEPS);
        wire->gravity_strength = quantise(state->own_gravity.strength, GRAVITY_STEPS);
    }
    if (state->flags & STATE_OWN_UP) {
        wire->own_up = quantise_direction(state->own_up, OWN_UP_STEPS);
    }
}

static uint32_t place_among_contacts(const wire_state *wire, uint32_t id) {
    uint32_t place = 0;
    while (place < wire->contact_count && wire->contacts[place] != id) {
        place++;
    }
    return place;
}

static void quantise_contacts(const endpoint *end, const character_state *state, wire_state *wire) {
    wire->push_debt = quantise(state->push_debt, STATE_SPEED_STEPS);
    wire->sink_speed = quantise(state->sink_speed, STATE_SPEED_STEPS);
    wire->impact_speed = quantise(state->impact_speed, STATE_SPEED_STEPS);
    wire->jam_ticks = quantise_timer(end, state->jam_time);
    for (uint32_t i = 0; i < state->contact_count && wire->contact_count < MAX_SENT_CONTACTS; i++) {
        uint32_t id = amble_endpoint_body_id(end, state->contacts[i]);
        if (id != 0 && place_among_contacts(wire, id) == wire->contact_count) {
            wire->contacts[wire->contact_count++] = id;
        }
    }
}

/* Contacts that no packet can name, such as with a fixed wall, are left as they are. */
static void restore_contacts(const endpoint *end, character_state *state, const wire_state *wire) {
    state->push_debt = (double)wire->push_debt / STATE_SPEED_STEPS;
    state->sink_speed = (double)wire->sink_speed / STATE_SPEED_STEPS;
    state->impact_speed = (double)wire->impact_speed / STATE_SPEED_STEPS;
    state->jam_time = wire->jam_ticks * end->timing.dt;
    bool held[MAX_SENT_CONTACTS + 1] = {false};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->contact_count; i++) {
        uint32_t id = amble_endpoint_body_id(end, state->contacts[i]);
        uint32_t place = place_among_contacts(wire, id);
        held[place] = true;
        if (id == 0 || place < wire->contact_count || wire->contact_count == MAX_SENT_CONTACTS) {
            state->contacts[kept++] = state->contacts[i];
        }
    }
    for (uint32_t i = 0; i < wire->contact_count && kept < COUNT_OF(state->contacts); i++) {
        const net_member *other = amble_roster_find(&end->bodies, wire->contacts[i]);
        if (other && !held[place_among_contacts(wire, other->id)]) {
            held[i] = true;
            state->contacts[kept++] = (collider_id){other->index, other->generation};
        }
    }
    state->contact_count = kept;
}

wire_state amble_state_quantise(const endpoint *end, const net_member *member) {
    const character *self = endpoint_character(end, member);
    const character_state *state = &self->state;
    const stance *at = &state->stance;
    net_frame frame = amble_endpoint_frame_of(end, state);
    wire_state wire = {.frame = frame.id,
                       .foot = quantise_vector(pose_to_local(&frame.pose, keep_in_world(at->foot)),
                                               STATE_POSITION_STEPS),
                       .velocity = quantise_in_frame(&frame, state->velocity),
                       .up = quantise_direction(at->up, STATE_UP_STEPS),
                       .size = {quantise_size(at->radius, self->def.radius),
                                quantise_size(at->height, self->def.height)},
                       .grounded = is_grounded(state),
                       .release_waiting = state->command.release_jump != 0,
                       .jumps_used = state->jumps_used,
                       .lost_control =
                           (uint32_t)quantise(1.0 - state->control, STATE_CONTROL_STEPS),
                       .air_ticks = quantise_timer(end, state->air_time),
                       .slide_ticks = quantise_timer(end, state->slide_time),
                       .jump_ticks = quantise_timer(end, state->jump_age),
                       .step_offset = quantise(state->step_offset, SIZE_STEPS),
                       .activity = amble_activity_capture(end, state)};
    wire.facing = quantise_facing(&frame, restore_direction(wire.up, STATE_UP_STEPS), state->facing,
                                  STATE_FACING_BITS);
    if (!wire.grounded) {
        wire.drift = quantise_in_frame(
            &frame, vec3_sub(state->frame_velocity, frame_velocity_at(&frame, at->foot)));
    }
    for (unsigned i = 0; i < COUNT_OF(sent_flags); i++) {
        wire.flags |= (state->flags & sent_flags[i]) ? 1U << i : 0;
    }
    quantise_rare_parts(state, &wire);
    quantise_contacts(end, state, &wire);
    return wire;
}

static void restore_rare_parts(character_state *state, const wire_state *wire) {
    state->pending_impulse = restore_vector(wire->pending[0], STATE_SPEED_STEPS);
    state->pending_shove = restore_vector(wire->pending[1], STATE_SPEED_STEPS);
    state->pending_acceleration = restore_vector(wire->pending[2], STATE_SPEED_STEPS);
    state->unheld = restore_vector(wire->pending[3], STATE_SPEED_STEPS);
    state->footing_debt = restore_vector(wire->pending[4], STATE_SPEED_STEPS);
    state->footing_kick = restore_vector(wire->pending[5], STATE_SPEED_STEPS);
    state->plane_offset = wire->plane_offset;
    state->own_gravity =
        (gravity_source){restore_vector(wire->gravity, GRAVITY_STEPS),
                         (double)wire->gravity_strength / GRAVITY_STEPS, wire->gravity_kind};
    state->own_up =
        (state->flags & STATE_OWN_UP) ? restore_direction(wire->own_up, OWN_UP_STEPS) : VEC3_ZERO;
}

void amble_state_restore(const endpoint *end, const net_member *member, const wire_state *wire) {
    const character *self = endpoint_character(end, member);
    character_state state = self->state;
    stance *at = &state.stance;
    net_frame frame = amble_endpoint_frame(end, wire->frame);
    if (frame.id != wire->frame) {
        return;
    }
    at->foot = pose_to_world(&frame.pose, restore_vector(wire->foot, STATE_POSITION_STEPS));
    at->up = restore_direction(wire->up, STATE_UP_STEPS);
    amble_state_take_outline(at, &self->def, wire->size);
    state.facing = restore_facing(&frame, at->up, wire->facing, STATE_FACING_BITS);
    state.velocity = restore_in_frame(&frame, wire->velocity);
    state.frame_velocity =
        vec3_add(frame_velocity_at(&frame, at->foot), restore_in_frame(&frame, wire->drift));
    state.command.release_jump = wire->release_waiting;
    state.jumps_used = wire->jumps_used;
    state.control = 1.0 - wire->lost_control / STATE_CONTROL_STEPS;
    state.air_time = wire->air_ticks * end->timing.dt;
    state.slide_time = wire->slide_ticks * end->timing.dt;
    state.jump_age = wire->jump_ticks * end->timing.dt;
    state.step_offset = (double)wire->step_offset / SIZE_STEPS;
    state.flags &= STATE_TELEPORTED;
    for (unsigned i = 0; i < COUNT_OF(sent_flags); i++) {
        state.flags |= (wire->flags >> i & 1U) ? sent_flags[i] : 0;
    }
    restore_rare_parts(&state, wire);
    restore_contacts(end, &state, wire);
    amble_activity_restore(end, &state, &wire->activity);
    amble_state_assume_last_move(end, &state);
    amble_state_put_down(end, member, &state, &frame, wire->grounded);
}

uint32_t amble_state_fingerprint(const character_state *state) {
    uint64_t hash = mix_words(0, &state->stance.foot, sizeof state->stance.foot);
    return (uint32_t)(mix_word(hash, 0) >> (64U - FINGERPRINT_BITS));
}

/* The steps shift by half in every other tick, so that facings a hair apart never differ twice
 * running. */
static uint32_t rough_facing(const endpoint *end, const character_state *state, uint32_t tick) {
    enum { HALF_STEP_BITS = 9 };
    net_frame level = amble_endpoint_frame(end, 0);
    uint32_t halves = quantise_facing(&level, state->stance.up, state->facing, HALF_STEP_BITS);
    return (halves + tick % 2) % (1U << HALF_STEP_BITS) / 2;
}

uint32_t amble_abilities_digest(const endpoint *end, const ability_summary *of, uint32_t tick) {
    const character_state *state = of->state;
    bool turns = stance_turns(&state->stance);
    if (!turns && !of->values && of->settings == 0 && state->move_count == 0 &&
        (state->mode | state->wanted_mode) == AMBLE_MODE_WALK) {
        return 0;
    }
    /* With the tick in it, two states that happen to agree here do not go on agreeing. */
    const double parts[] = {tick, state->mode, state->wanted_mode, state->move_count};
    uint64_t hash = mix_words(0, parts, sizeof parts);
    if (turns) {
        hash = mix_word(hash, rough_facing(end, state, tick));
    }
    kept_bits room;
    bit_span packed = amble_fields_write(end, of->layout, FIELDS_ALL, of->values, &room);
    hash = mix_words(hash, packed.bytes, (packed.count + 7) / 8);
    packed = amble_settings_write(of->def, of->settings, &room);
    return fold_hash(mix_words(hash, packed.bytes, (packed.count + 7) / 8), DIGEST_BITS);
}
