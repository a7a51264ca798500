#include "net/client/bodies.h"

#include "collision/movers.h"
#include "net/client/body_view.h"

/* In ticks that this client leapt over, a body goes evenly to where the game now has it, so that
 * followers who are run through them keep their ground. */
static void fill_gap(const amble_net_client *client, client_body *subject, body_travel travel) {
    uint32_t first = first_skipped_tick(client), end = client->end.tick;
    amble_pose to = travel.start;
    amble_pose from = client->ticked_to + 1 == first && client->ticked_to != 0
                          ? travel_at(client, subject, client->ticked_to)->end
                          : to;
    travel.end = from;
    for (uint32_t tick = first; tick < end; tick++) {
        double share = (tick + 1.0 - first) / (end - first);
        travel.start = travel.end;
        travel.end = tick + 1 == end
                         ? to
                         : (amble_pose){vec3_lerp(from.position, to.position, share),
                                        blend_rotations(from.rotation, to.rotation, share)};
        *travel_at(client, subject, tick) = travel;
    }
}

void amble_client_start_body(const amble_net_client *client, client_body *subject) {
    body_travel travel = in_world(client, subject)->travel;
    travel.start = travel.end = in_world(client, subject)->pose;
    for (uint32_t tick = 0; tick < client->end.timing.history; tick++) {
        *travel_at(client, subject, tick) = travel;
    }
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

/* A prediction goes on from the latest packet, whose silence on a body also says where it is. */
static bool restarts_prediction(const amble_net_client *client, const client_body *subject) {
    uint32_t told_tick = client->snapshot_tick;
    return !subject->predicted || client->ticked_to + 1 != client->end.tick ||
           (told_tick < client->end.tick && told_tick > subject->base_tick);
}

static void move_replicated_body(const amble_net_client *client, client_body *subject) {
    uint32_t tick = client->end.tick;
    if (subject->pusher && !restarts_prediction(client, subject)) {
        *travel_at(client, subject, tick) = *travel_at(client, subject, tick - 1);
        return;
    }
    uint32_t first = first_skipped_tick(client);
    if (subject->has_new_motion && subject->motion_tick < first) {
        first = subject->motion_tick;
    }
    if (subject->pusher) {
        subject->base_tick = client->snapshot_tick < tick ? client->snapshot_tick : tick - 1;
    }
    if ((subject->pusher || subject->predicted) && subject->base_tick < first) {
        first = subject->base_tick;
    }
    subject->believed = travel_at(client, subject, client->ticked_to)->end;
    subject->has_news = subject->has_new_motion || subject->predicted || subject->pusher;
    /* Before its first motion, where the game had put it means nothing. */
    extrapolate(client, subject,
                subject->has_motion && first > oldest_tick(client) ? first : oldest_tick(client));
    if (!subject->has_motion || client->ticked_to + 1 != tick) {
        subject->display = (body_display){.current = travel_at(client, subject, tick)->start};
        subject->has_news = false;
    }
    subject->has_motion = true;
    subject->has_new_motion = false;
    subject->predicted = subject->pusher != NULL;
    subject->predicted_tick = subject->base_tick;
    subject->push = subject->motion_tick == subject->base_tick
                        ? (body_push){restore_vector(subject->motion.push, BODY_SPEED_STEPS),
                                      restore_vector(subject->motion.twist, BODY_SPIN_STEPS)}
                        : (body_push){0};
}

void amble_client_record_bodies(amble_net_client *client) {
    uint32_t tick = client->end.tick;
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        client_body *subject = client_body_at(client, i);
        body_travel *travel = travel_at(client, subject, tick);
        if (subject->motion_tick != 0) {
            move_replicated_body(client, subject);
        } else {
            fill_gap(client, subject, in_world(client, subject)->travel);
            *travel = in_world(client, subject)->travel;
            subject->display.current = travel->start; /* a teleport is not blended */
        }
    }
}

void amble_client_show_bodies(amble_net_client *client) {
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        client_body *subject = client_body_at(client, i);
        const body_travel *travel = travel_at(client, subject, client->end.tick);
        if (subject->has_news) {
            amble_body_view_add_error(&client->end, &subject->display, &subject->believed,
                                      &travel->start);
        }
        subject->has_news = false;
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
