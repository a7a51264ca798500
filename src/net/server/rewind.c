#include "net/server/rewind.h"

#include "net/endpoint/pose_transfer.h"

/* What a pose lets a client go on from. Whatever is faster than a run, such as a dash or a fall,
 * runs its course there as it does here. */
static void record_tendency(const server_character *subject, const character_state *state,
                            const net_frame *frame, past_capsule *past) {
    vec3 drift =
        vec3_sub(state->frame_velocity, frame_velocity_at(frame, lower_center(&state->stance)));
    vec3 velocity = vec3_limit(state->velocity, subject->limits.max_move_speed);
    vec3_to_floats(quat_unrotate(frame->pose.rotation, vec3_add(velocity, drift)), past->velocity);
    vec3_to_floats(quat_unrotate(frame->pose.rotation, vec3_add(wish_of(state), drift)),
                   past->wish);
}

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
        if (end->timing.rewind_slots > 1) {
            record_tendency(subject, state, &frame, &subject->past[place]);
        }
        subject->first_past_tick = subject->first_past_tick ? subject->first_past_tick : end->tick;
    }
    server->latest_past_tick = end->tick;
}

double amble_rewind_within_memory(const amble_net_server *server, double tick,
                                  uint32_t first_tick) {
    double latest = server->latest_past_tick;
    return clamp(tick,
                 max_of(latest - server->end.def.max_rewind * server->end.timing.rate, first_tick),
                 latest);
}

/* A client is ahead of the server, so it may have seen a body where that has yet to be. */
bool amble_rewind_find_frame(const amble_net_server *server, uint32_t id, double tick,
                             amble_pose *pose) {
    const endpoint *end = &server->end;
    const server_body *subject = (const server_body *)amble_roster_find(&end->bodies, id);
    if (!subject || subject->first_past_tick == 0) {
        *pose = WORLD_FRAME.pose;
        return id == 0;
    }
    double known = amble_rewind_within_memory(server, tick, subject->first_past_tick);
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

static bool find_stance(const amble_net_server *server, const server_character *subject,
                        uint32_t tick, double frame_tick, stance *found) {
    const past_capsule *past = past_capsule_at(server, subject, tick);
    amble_pose pose;
    bool exists = amble_rewind_find_frame(server, past->frame, frame_tick, &pose);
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

bool amble_rewind_find_stance(const amble_net_server *server, const server_character *subject,
                              double tick, double frame_tick, stance *found) {
    stance after;
    if (!find_stance(server, subject, (uint32_t)floor(tick), frame_tick, found) ||
        !find_stance(server, subject, (uint32_t)ceil(tick), frame_tick, &after)) {
        return false;
    }
    /* A teleport is not blended. */
    if (vec3_length(vec3_sub(after.foot, found->foot)) <= server->end.def.snap_distance) {
        found->foot = vec3_lerp(found->foot, after.foot, tick - floor(tick));
        found->heading = vec3_lerp(found->heading, after.heading, tick - floor(tick));
    }
    found->heading = vec3_level_direction(found->heading, found->up);
    return true;
}
