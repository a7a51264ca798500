#include "net/client/bodies.h"

#include "collision/movers.h"
#include "net/client/body_view.h"

static body_travel *travel_at(const amble_net_client *client, const client_body *subject,
                              uint32_t tick) {
    return &subject->travels[tick % client->end.timing.history];
}

static const body_object *in_world(const amble_net_client *client, const client_body *subject) {
    return world_find_body(client->end.world, member_body(&subject->member));
}

/* Ticks that this client never ran count as standing still. */
static void fill_gap(const amble_net_client *client, client_body *subject, uint32_t first,
                     uint32_t end, body_travel travel) {
    travel.end = travel.start;
    for (uint32_t tick = first; tick < end; tick++) {
        *travel_at(client, subject, tick) = travel;
    }
}

void amble_client_start_body(const amble_net_client *client, client_body *subject) {
    body_travel travel = in_world(client, subject)->travel;
    travel.start = in_world(client, subject)->pose;
    fill_gap(client, subject, 0, client->end.timing.history, travel);
    subject->display.previous = subject->display.current = travel.start;
}

static void extrapolate(const amble_net_client *client, client_body *subject, uint32_t first) {
    double dt = client->end.timing.dt;
    net_frame frame = {.center_of_mass = in_world(client, subject)->center_of_mass};
    amble_motion_extrapolate(&subject->motion, first - 1.0 - subject->motion_tick, dt, &frame);
    for (uint32_t tick = first; tick <= client->end.tick; tick++) {
        amble_pose start = frame.pose;
        amble_motion_extrapolate(&subject->motion, (double)tick - subject->motion_tick, dt, &frame);
        *travel_at(client, subject, tick) =
            (body_travel){start, frame.pose, frame.linear, frame.angular};
    }
}

static void move_replicated_body(const amble_net_client *client, client_body *subject) {
    uint32_t tick = client->end.tick;
    uint32_t oldest = oldest_tick(client);
    uint32_t first = first_skipped_tick(client);
    amble_pose believed = travel_at(client, subject, client->ticked_to)->end;
    if (subject->has_new_motion && subject->motion_tick < first) {
        first = subject->motion_tick > oldest ? subject->motion_tick : oldest;
    }
    /* Before its first motion, where the game had put it means nothing. */
    extrapolate(client, subject, subject->has_motion ? first : oldest);
    const amble_pose *known = &travel_at(client, subject, tick)->start;
    if (!subject->has_motion || client->ticked_to + 1 != tick) {
        subject->display = (body_display){.current = *known};
    } else if (subject->has_new_motion) {
        amble_body_view_add_error(&client->end, &subject->display, &believed, known);
    }
    subject->has_motion = true;
    subject->has_new_motion = false;
}

void amble_client_record_bodies(amble_net_client *client) {
    uint32_t tick = client->end.tick;
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        client_body *subject = client_body_at(client, i);
        body_travel *travel = travel_at(client, subject, tick);
        if (subject->motion_tick != 0) {
            move_replicated_body(client, subject);
        } else {
            *travel = in_world(client, subject)->travel;
            fill_gap(client, subject, first_skipped_tick(client), tick, *travel);
            subject->display.current = travel->start; /* a teleport is not blended */
        }
        amble_body_view_update(&client->end, &subject->display, &travel->end);
    }
}

void amble_client_load_bodies(const amble_net_client *client, uint32_t tick) {
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        const client_body *subject = client_body_at(client, i);
        const body_travel *wanted = travel_at(client, subject, tick);
        const body_travel *loaded = &in_world(client, subject)->travel;
        if (!pose_equal(&wanted->start, &loaded->start) ||
            !pose_equal(&wanted->end, &loaded->end) ||
            !vec3_equal(wanted->linear_velocity, loaded->linear_velocity) ||
            !vec3_equal(wanted->angular_velocity, loaded->angular_velocity)) {
            amble_body_override_travel(client->end.world, subject->member.index, wanted);
        }
    }
}

net_frame amble_client_frame_at(const amble_net_client *client, uint32_t id, uint32_t tick) {
    net_frame frame = amble_endpoint_frame(&client->end, id);
    if (frame.id != 0) {
        const client_body *subject = (client_body *)amble_roster_find(&client->end.bodies, id);
        tick = tick > oldest_tick(client) ? tick : oldest_tick(client);
        const body_travel *travel = travel_at(client, subject, tick);
        frame.pose = travel->end;
        frame.linear = travel->linear_velocity;
        frame.angular = travel->angular_velocity;
    }
    return frame;
}
