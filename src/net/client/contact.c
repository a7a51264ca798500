#include "net/client/contact.h"

#include "net/client/bodies.h"

/* m. How far either may have swerved since the server's last word. */
#define SWERVE 1.5

static bool is_at_rest(const wire_pose *pose) {
    return int_vec3_reach(pose->velocity) == 0 && !pose->has_wish &&
           pose->activity.move_count == 0 && !pose_has_happenings(pose) &&
           (pose->grounded || pose->activity.holds_on);
}

static vec3 foot_in_frame(const framed_state *saved) {
    return pose_to_local(&saved->frame_pose, saved->state.stance.foot);
}

/* Nothing is sent of one who rests, so each packet says that it is still there. That matters once a
 * prediction has pushed it away, or may. */
static void confirm_rest(const amble_net_client *client, client_character *subject) {
    if (subject->owned || subject->has_new_pose || subject->new_pose_tick == 0 ||
        client->snapshot_tick <= subject->new_pose_tick || client->awaits_server ||
        !is_at_rest(&subject->new_pose.pose)) {
        return;
    }
    vec3 moved = vec3_sub(foot_in_frame(&subject->latest), foot_in_frame(&subject->base));
    if (subject->in_contact || vec3_length(moved) > 2.0 / POSE_POSITION_STEPS) {
        subject->new_pose_tick = client->snapshot_tick;
        subject->has_new_pose = true;
    }
}

/* Where it would be at the end of the client's last tick. */
static vec3 center_now(const amble_net_client *client, const client_character *subject) {
    const framed_state *latest = &subject->latest;
    const stance *at = &latest->state.stance;
    vec3 center = vec3_add_scaled(at->foot, at->up, at->height / 2.0);
    amble_pose frame = amble_client_frame_at(client, latest->frame, client->ticked_to).pose;
    double ticks = min_of((double)client->ticked_to - subject->latest_tick,
                          2.0 * client->end.timing.max_extrapolation);
    return vec3_add_scaled(pose_to_world(&frame, pose_to_local(&latest->frame_pose, center)),
                           latest->frame ? latest->state.velocity : world_velocity(&latest->state),
                           ticks * client->end.timing.dt);
}

/* At any time in the last `seconds`, had both gone straight. */
static bool paths_come_near(const amble_net_client *client, const client_character *own,
                            const client_character *other, double seconds) {
    const character_state *a = &own->latest.state, *b = &other->latest.state;
    vec3 offset = vec3_sub(center_now(client, other), center_now(client, own));
    vec3 way = vec3_scale(vec3_sub(world_velocity(b), world_velocity(a)), seconds);
    double back = clamp(vec3_dot(offset, way) / max_of(vec3_length_squared(way), 1e-12), 0.0, 1.0);
    offset = vec3_add_scaled(offset, way, -back);
    return vec3_length(vec3_flatten(offset, a->stance.up)) <=
               a->stance.radius + b->stance.radius + SWERVE &&
           fabs(vec3_dot(offset, a->stance.up)) <=
               (a->stance.height + b->stance.height) / 2.0 + SWERVE;
}

static void choose_characters(const amble_net_client *client, client_character *own,
                              double seconds) {
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        client_character *other = client_character_at(client, i);
        if (!other->owned && other->new_pose_tick != 0 &&
            amble_endpoint_can_meet(&client->end, &own->member, &other->member) &&
            paths_come_near(client, own, other, seconds)) {
            own->in_contact = other->in_contact = true;
        }
    }
}

static void choose_bodies(const amble_net_client *client, client_character *own, double seconds) {
    const character_state *state = &own->latest.state;
    capsule_shape capsule = stance_capsule(&state->stance);
    bounds near = capsule_bounds(&capsule, SWERVE);
    near = bounds_sweep(near, vec3_scale(state->velocity, -seconds));
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        client_body *subject = client_body_at(client, i);
        const body_object *body = in_world(client, subject);
        if (subject->motion.takes_pushes && subject->has_motion &&
            body->kind == AMBLE_BODY_DYNAMIC && !body->sensor &&
            (body->layers & own->latest.def.mask) && subject->member.id != own->latest.frame &&
            bounds_overlap(&near, &body->box)) {
            subject->pusher = subject->pusher ? subject->pusher : &own->member;
            own->meets_body = true;
        }
    }
}

void amble_contact_choose(amble_net_client *client) {
    const endpoint *end = &client->end;
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        client_character_at(client, i)->in_contact = false;
        client_character_at(client, i)->meets_body = false;
    }
    for (uint32_t i = 0; i < end->bodies.by_id.count; i++) {
        client_body_at(client, i)->pusher = NULL;
    }
    /* Without news, guessing stops when a follower's does. */
    double ticks = max_of((double)end->tick - client->snapshot_tick, 0.0);
    bool has_news = client->snapshot_tick > oldest_tick(client) + 1 &&
                    ticks <= end->timing.max_extrapolation + client->clock.extrapolation_delay +
                                 end->timing.snapshot_interval;
    for (uint32_t i = 0; has_news && i < end->characters.by_id.count; i++) {
        client_character *own = client_character_at(client, i);
        if (is_driven(own)) {
            choose_characters(client, own, ticks * end->timing.dt);
        }
        if (is_driven(own) && own->mode == AMBLE_NET_PREDICT) {
            choose_bodies(client, own, ticks * end->timing.dt);
        }
    }
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        confirm_rest(client, client_character_at(client, i));
    }
}
