#include "net/server/rewind.h"

#include <float.h>

#include "net/server/server.h"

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
        subject->past[place] = (past_capsule){pose_to_local(&frame.pose, lower_center(at)), at->up,
                                              (float)at->radius, (float)at->height, frame.id};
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
static bool find_capsule(const amble_net_server *server, const server_character *subject,
                         uint32_t tick, double frame_tick, past_capsule *found) {
    *found = subject->past[tick % server->end.timing.rewind_slots];
    amble_pose pose;
    bool exists = find_frame_pose(server, found->frame, frame_tick, &pose);
    found->center = pose_to_world(&pose, found->center);
    return exists;
}

static bool find_seen_capsule(const amble_net_server *server, const server_character *subject,
                              const amble_net_moment *moment, past_capsule *seen) {
    double tick = within_memory(
        server, subject->interpolate ? moment->interpolated_tick : moment->extrapolated_tick,
        subject->first_past_tick);
    past_capsule after;
    if (!find_capsule(server, subject, (uint32_t)floor(tick), moment->tick, seen) ||
        !find_capsule(server, subject, (uint32_t)ceil(tick), moment->tick, &after)) {
        return false;
    }
    /* A teleport is not blended. */
    if (vec3_length(vec3_sub(after.center, seen->center)) <= server->end.def.snap_distance) {
        seen->center = vec3_lerp(seen->center, after.center, tick - floor(tick));
    }
    return true;
}

/* How far along `way` a point at `offset` first comes within `radius` of the origin. */
static double distance_to_ball(vec3 offset, vec3 way, double radius) {
    double outside = vec3_length_squared(offset) - radius * radius;
    double closing = -vec3_dot(offset, way);
    double spread = closing * closing - vec3_length_squared(way) * outside;
    if (outside <= 0.0) {
        return 0.0;
    }
    return closing > 0.0 && spread >= 0.0 ? outside / (closing + sqrt(spread)) : DBL_MAX;
}

static void cast_at_capsule(const past_capsule *capsule, uint32_t id, vec3 origin, vec3 way,
                            amble_net_hit *nearest) {
    vec3 offset = vec3_sub(origin, capsule->center);
    double length = (double)capsule->height - 2.0 * capsule->radius;
    double distance = min_of(
        distance_to_ball(offset, way, capsule->radius),
        distance_to_ball(vec3_add_scaled(offset, capsule->up, -length), way, capsule->radius));
    double to_side = distance_to_ball(vec3_flatten(offset, capsule->up),
                                      vec3_flatten(way, capsule->up), capsule->radius);
    if (to_side < distance) {
        double height = vec3_dot(vec3_add_scaled(offset, way, to_side), capsule->up);
        distance = height >= 0.0 && height <= length ? to_side : distance;
    }
    if (distance < nearest->distance) {
        vec3 met = vec3_add_scaled(offset, way, distance);
        vec3 out =
            vec3_add_scaled(met, capsule->up, -clamp(vec3_dot(met, capsule->up), 0.0, length));
        *nearest = (amble_net_hit){vec3_add(met, capsule->center),
                                   vec3_normalize_or(out, vec3_scale(way, -1.0)), distance, id, 0};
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
        past_capsule seen;
        if (subject && find_seen_capsule(server, subject, moment, &seen)) {
            cast_at_capsule(&seen, subject->member.id, origin, way, &nearest);
        }
    }
    copy_struct(hit, size, &nearest, sizeof nearest);
    return AMBLE_OK;
}
