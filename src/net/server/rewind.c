#include "net/server/rewind.h"

#include <float.h>

#include "geometry/segment.h"
#include "net/server/server.h"

#define HIT_TOLERANCE 1e-7 /* m */

void amble_rewind_record(amble_net_server *server) {
    const endpoint *end = &server->end;
    uint32_t place = end->tick % end->timing.rewind_slots;
    for (uint32_t i = 0; i < end->bodies.by_id.count; i++) {
        server_body *subject = server_body_at(server, i);
        subject->past[place] = amble_endpoint_frame(end, subject->member.id).pose;
        subject->first_past_tick = subject->first_past_tick ? subject->first_past_tick : end->tick;
    }
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        server_character *subject = server_character_at(server, i);
        const character_state *state = endpoint_state(end, &subject->member);
        const stance *at = &state->stance;
        net_frame frame = amble_endpoint_frame_of(end, state);
        subject->past[place] =
            (past_capsule){.center = pose_to_local(&frame.pose, lower_center(at)),
                           .up = at->up,
                           .radius = (float)at->radius,
                           .height = (float)at->height,
                           .length = (float)at->length,
                           .frame = frame.id,
                           .form = at->form};
        vec3_to_floats(quat_unrotate(frame.pose.rotation, at->heading),
                       subject->past[place].heading);
        subject->first_past_tick = subject->first_past_tick ? subject->first_past_tick : end->tick;
    }
    server->latest_past_tick = end->tick;
}

static double within_memory(const amble_net_server *server, double tick, uint32_t first_tick) {
    double latest = server->latest_past_tick;
    return clamp(tick,
                 max_of(latest - server->end.def.max_rewind * server->end.timing.rate, first_tick),
                 latest);
}

/* A client is ahead of the server, so it may have seen a body where that has yet to be. Returns
 * false for a body that has gone. */
static bool find_frame_pose(const amble_net_server *server, uint32_t id, double tick,
                            amble_pose *pose) {
    const endpoint *end = &server->end;
    const server_body *subject = (const server_body *)amble_roster_find(&end->bodies, id);
    if (!subject || subject->first_past_tick == 0) {
        *pose = WORLD_FRAME.pose;
        return id == 0;
    }
    double known = within_memory(server, tick, subject->first_past_tick);
    const amble_pose *before = &subject->past[(uint32_t)floor(known) % end->timing.rewind_slots];
    const amble_pose *after = &subject->past[(uint32_t)ceil(known) % end->timing.rewind_slots];
    double share = known - floor(known);
    *pose = (amble_pose){vec3_lerp(before->position, after->position, share),
                         blend_rotations(before->rotation, after->rotation, share)};
    if (tick > server->latest_past_tick) {
        net_frame frame = amble_endpoint_frame(end, id);
        frame.pose = *pose;
        wire_motion motion = amble_motion_quantise(&frame, false);
        amble_motion_extrapolate(&motion, min_of(tick - known, end->timing.rewind_slots - 1.0),
                                 end->timing.dt, &frame);
        *pose = frame.pose;
    }
    return true;
}

/* On its ground as that was at `frame_tick`. */
static bool find_stance(const amble_net_server *server, const server_character *subject,
                        uint32_t tick, double frame_tick, stance *found) {
    const past_capsule *past = &subject->past[tick % server->end.timing.rewind_slots];
    amble_pose pose;
    bool exists = find_frame_pose(server, past->frame, frame_tick, &pose);
    *found = (stance){
        .foot = vec3_add_scaled(pose_to_world(&pose, past->center), past->up, -past->radius),
        .up = past->up,
        .radius = past->radius,
        .height = past->height,
        .form = past->form,
        .length = past->length,
        .heading = quat_rotate(pose.rotation, vec3_from_floats(past->heading))};
    return exists;
}

static bool find_seen_shape(const amble_net_server *server, const server_character *subject,
                            const amble_net_moment *moment, capsule_shape *outline) {
    double tick = within_memory(
        server, subject->interpolate ? moment->interpolated_tick : moment->extrapolated_tick,
        subject->first_past_tick);
    stance seen, after;
    if (!find_stance(server, subject, (uint32_t)floor(tick), moment->tick, &seen) ||
        !find_stance(server, subject, (uint32_t)ceil(tick), moment->tick, &after)) {
        return false;
    }
    /* A teleport is not blended. */
    if (vec3_length(vec3_sub(after.foot, seen.foot)) <= server->end.def.snap_distance) {
        seen.foot = vec3_lerp(seen.foot, after.foot, tick - floor(tick));
        seen.heading = vec3_lerp(seen.heading, after.heading, tick - floor(tick));
    }
    seen.heading = vec3_level_direction(seen.heading, seen.up);
    *outline = stance_capsule(&seen);
    return true;
}

static void cast_at_shape(const capsule_shape *outline, uint32_t id, vec3 origin, vec3 way,
                          amble_net_hit *nearest) {
    capsule_shape tip = round_capsule(origin, outline->axis, 0.0, 0.0);
    capsule_contact met = capsule_touch(&tip, outline);
    if (met.gap <= 0.0 ? nearest->distance > 0.0
                       : capsule_sweep(&tip, outline, vec3_scale(way, nearest->distance), 0.0,
                                       HIT_TOLERANCE, &met)) {
        double distance = met.time * nearest->distance;
        *nearest =
            (amble_net_hit){vec3_add_scaled(origin, way, distance),
                            vec3_normalize_or(met.normal, vec3_negate(way)), distance, id, 0};
    }
}

/* Its interests may be older than the latest removal. */
static const server_character *find_target(const amble_net_server *server, uint32_t client,
                                           const interest *entry, uint64_t mask) {
    const endpoint *end = &server->end;
    const server_character *subject =
        (const server_character *)amble_roster_find(&end->characters, entry->key);
    if (!subject || !entry->member || subject->added_at != entry->added_at ||
        subject->owner == client || subject->first_past_tick == 0) {
        return NULL;
    }
    const character *self = world_find_character(end->world, member_character(&subject->member));
    return self && (self->def.layers & mask) != 0 ? subject : NULL;
}

amble_result amble_net_server_cast_ray(const amble_net_server *server, uint32_t client,
                                       const amble_net_moment *moment, amble_vec3 origin,
                                       amble_vec3 displacement, uint64_t mask, amble_net_hit *hit,
                                       size_t size) {
    if (!server || !moment) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_world *world = server->end.world;
    CHECK_ARGUMENT(world, amble_server_check_client(server, client), "client");
    CHECK_ARGUMENT(
        world,
        check_vector((vec3){moment->tick, moment->extrapolated_tick, moment->interpolated_tick},
                     DBL_MAX),
        "moment");
    CHECK_ARGUMENT(world, check_vector(origin, AMBLE_MAX_COORDINATE), "origin");
    CHECK_ARGUMENT(world, check_vector(displacement, AMBLE_MAX_DISTANCE), "displacement");
    CHECK_ARGUMENT(world, check_struct(hit, size, SIZE_THROUGH(amble_net_hit, reserved)), "hit");
    const server_peer *peer = &server->peers[client - 1];
    vec3 way = vec3_normalize_or(displacement, VEC3_ZERO);
    amble_net_hit nearest = {.distance = vec3_length(displacement)};
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        const server_character *subject =
            find_target(server, client, &peer->interests.items[i], mask);
        capsule_shape seen;
        if (subject && find_seen_shape(server, subject, moment, &seen)) {
            cast_at_shape(&seen, subject->member.id, origin, way, &nearest);
        }
    }
    copy_struct(hit, size, &nearest, sizeof nearest);
    return AMBLE_OK;
}
