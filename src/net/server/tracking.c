#include "net/server/tracking.h"

#include "net/endpoint/field_transfer.h"
#include "net/endpoint/pose_transfer.h"
#include "net/server/happenings.h"
#include "net/server/touching.h"

static uint16_t measure_pose(const server_character *subject, const pose_anchor *anchor) {
    uint8_t bytes[AMBLE_NET_MAX_PACKET];
    bit_stream stream = amble_bits_writer(bytes, sizeof bytes);
    amble_write_packed_pose(&stream, 1, anchor, &subject->packed_pose, &(uint32_t){0});
    return (uint16_t)stream.position;
}

static bool track_anchor(const endpoint *end, server_character *subject) {
    bool renew = subject->anchor_version == 0 || subject->traits_changed;
    if (renew) {
        subject->anchor.traits =
            (wire_traits){{subject->declared.shared_signature, amble_modes_signature(end->world)},
                          amble_settings_write(&subject->seen_def, subject->changed_settings,
                                               &subject->anchor_settings)};
        subject->traits_changed = false;
    }
    bool moved = amble_pose_place_anchor(end, &subject->member, renew, &subject->anchor);
    subject->anchor_version += moved;
    subject->anchor_frame = subject->anchor.frame;
    return moved;
}

static bit_span write_shared_fields(const endpoint *end, const server_character *subject,
                                    kept_bits *room) {
    bit_stream stream = kept_writer(room);
    for (amble_field_set set = 0; subject->declared.shared_signature != 0 && set < FIELD_SETS;
         set++) {
        unsigned char *values =
            declared_values(&subject->declared, endpoint_character(end, &subject->member), set);
        amble_fields_pack(&stream, end, values ? subject->declared.layouts[set] : NULL,
                          FIELDS_SHARED, values, NULL);
    }
    return amble_span_written(&stream);
}

void amble_server_track_pose(amble_net_server *server, server_character *subject) {
    const endpoint *end = &server->end;
    if (subject->pose_tick == end->tick) {
        return;
    }
    const character_state *state = endpoint_state(end, &subject->member);
    const stance *at = &state->stance;
    vec3 center = vec3_add_scaled(at->foot, at->up, at->height / 2.0);
    vec3 expected = vec3_add_scaled(subject->center, world_velocity(state),
                                    (end->tick - subject->pose_tick) * end->timing.dt);
    if (vec3_length_squared(vec3_sub(center, expected)) > LEAP_DISTANCE * LEAP_DISTANCE) {
        amble_touching_note_character_gone(server, subject);
    }
    subject->pose_tick = end->tick;
    subject->center = center;
    subject->height = at->height;
    bool anchor_moved = track_anchor(end, subject);
    wire_pose pose;
    kept_bits fields, presses, packed;
    amble_pose_quantise(end, &subject->member, &subject->anchor, &pose);
    amble_happenings_tell(end, subject, &pose, &presses);
    pose.fields = write_shared_fields(end, subject, &fields);
    bit_stream stream = kept_writer(&packed);
    amble_pose_pack(&stream, &pose);
    bit_span written = {packed.bytes, 0, (uint32_t)stream.position};
    if (anchor_moved || !amble_span_equals_kept(&subject->packed_pose, written)) {
        memcpy(subject->packed_pose.bytes, packed.bytes, (written.count + 7) / 8);
        subject->packed_pose.count = written.count;
        subject->pose_version++;
        subject->moved_tick = end->tick;
        subject->pose_bits = measure_pose(subject, NULL);
    }
    if (anchor_moved) {
        subject->anchor_bits =
            (uint16_t)(measure_pose(subject, &subject->anchor) - subject->pose_bits);
    }
}

/* It knows its own input, and needs all of its state to run on from the pose. */
void amble_server_pose_for_owner(const endpoint *end, const server_character *subject,
                                 wire_pose *pose, kept_bits *room) {
    const declarations *declared = &subject->declared;
    amble_pose_quantise(end, &subject->member, &subject->anchor, pose);
    amble_happenings_tell(end, subject, pose, NULL);
    pose->has_wish = pose->has_aim = false;
    pose->fields = amble_fields_write(
        end, declared->layouts[AMBLE_OWN_STATE], FIELDS_ALL,
        declared_values(declared, endpoint_character(end, &subject->member), AMBLE_OWN_STATE),
        room);
}
