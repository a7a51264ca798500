/* From simulated ticks to the screen. Each character is shown a number of ticks behind the
 * client's. A switch of mode changes that number slowly, so the character keeps to its path and
 * never jumps. */
#include "net/client/view.h"

#include "net/client/bodies.h"
#include "net/client/body_view.h"
#include "net/client/fading.h"

#define MAX_TIME_BEND 0.5       /* share of a tick, in each tick */
#define MAX_BEND_DISTANCE 0.025 /* m by which that may move it, in each tick */
#define MAX_WAIT 0.15           /* s */
#define GLIDE_SPEED 4.0         /* m/s */
#define UNSEEN_DEPTH 0.01       /* m */

static pose_sample *sample_slot(const amble_net_client *client, const client_character *subject,
                                uint32_t tick) {
    return &subject->samples[tick % client->end.timing.history];
}

static void set_in_frame(pose_sample *sample, const net_frame *frame, vec3 position, vec3 facing,
                         vec3 velocity) {
    vec3 relative = vec3_sub(velocity, frame_velocity_at(frame, position));
    sample->frame = frame->id;
    sample->position = pose_to_local(&frame->pose, position);
    sample->facing = quat_unrotate(frame->pose.rotation, facing);
    sample->velocity = quat_unrotate(frame->pose.rotation, relative);
}

static vec3 sample_velocity(const pose_sample *sample, const net_frame *frame) {
    return vec3_add(quat_rotate(frame->pose.rotation, sample->velocity),
                    frame_velocity_at(frame, pose_to_world(&frame->pose, sample->position)));
}

void amble_client_record_sample(const amble_net_client *client, client_character *subject,
                                uint32_t tick) {
    const endpoint *end = &client->end;
    amble_character_id handle = member_character(&subject->member);
    amble_character_state state;
    amble_pose smoothed;
    amble_character_get_state(end->world, handle, &state, sizeof state);
    amble_character_get_draw_pose(end->world, handle, 1.0, &smoothed);
    const character_state *inner = endpoint_state(end, &subject->member);
    net_frame frame = amble_endpoint_frame_of(end, inner);
    vec3 center = lower_center(&inner->stance);

    pose_sample *sample = sample_slot(client, subject, tick);
    set_in_frame(sample, &frame, center, state.facing, state.velocity);
    sample->to_origin = vec3_sub(state.position, center);
    sample->up = state.up;
    sample->step_offset = vec3_sub(smoothed.position, state.position);
    sample->height = state.height;
    sample->ground = state.ground;
    sample->mode = state.mode;
    sample->aim = vec3_normalize_or(inner->command.look, VEC3_ZERO);
}

/* The same place in that tick, told in another frame. */
static pose_sample in_frame(const amble_net_client *client, pose_sample sample, uint32_t id,
                            uint32_t tick) {
    if (sample.frame != id) {
        net_frame from = amble_client_frame_at(client, sample.frame, tick);
        net_frame to = amble_client_frame_at(client, id, tick);
        set_in_frame(&sample, &to, pose_to_world(&from.pose, sample.position),
                     quat_rotate(from.pose.rotation, sample.facing),
                     sample_velocity(&sample, &from));
    }
    return sample;
}

/* Both are in one frame, `seconds` apart. A teleport is not blended. */
static pose_sample blend(const amble_net_client *client, const pose_sample *a, const pose_sample *b,
                         double share, double seconds) {
    double speed = max_of(vec3_length(a->velocity), vec3_length(b->velocity));
    if (vec3_length(vec3_sub(b->position, a->position)) >
        client->end.def.snap_distance + speed * seconds) {
        return *a;
    }
    pose_sample mixed = share < 0.5 ? *a : *b;
    mixed.position = vec3_lerp(a->position, b->position, share);
    mixed.velocity = vec3_lerp(a->velocity, b->velocity, share);
    mixed.to_origin = vec3_lerp(a->to_origin, b->to_origin, share);
    mixed.step_offset = vec3_lerp(a->step_offset, b->step_offset, share);
    mixed.facing = vec3_normalize_or(vec3_lerp(a->facing, b->facing, share), b->facing);
    mixed.up = vec3_normalize_or(vec3_lerp(a->up, b->up, share), b->up);
    if (!vec3_is_zero(a->aim) && !vec3_is_zero(b->aim)) {
        mixed.aim = vec3_normalize_or(vec3_lerp(a->aim, b->aim, share), b->aim);
    }
    mixed.height = a->height + (b->height - a->height) * share;
    return mixed;
}

void amble_client_blend_samples(const amble_net_client *client, client_character *subject,
                                pose_sample earlier, uint32_t from, uint32_t to) {
    const net_timing *timing = &client->end.timing;
    const pose_sample *later = sample_slot(client, subject, to);

    /* Nothing is sent while a character rests, so it set off just before the later sample. */
    uint32_t start = from;
    if (vec3_length(earlier.velocity) < 1.0 / POSE_SPEED_STEPS &&
        to - from > timing->snapshot_interval) {
        start = to - timing->snapshot_interval;
    }
    pose_sample start_sample = in_frame(client, earlier, later->frame, start);
    for (uint32_t tick = from + 1 > oldest_tick(client) ? from + 1 : oldest_tick(client); tick < to;
         tick++) {
        *sample_slot(client, subject, tick) =
            tick <= start ? earlier
                          : blend(client, &start_sample, later,
                                  (double)(tick - start) / (to - start), (to - start) * timing->dt);
    }
}

pose_sample amble_client_sample_at(const amble_net_client *client, const client_character *subject,
                                   double tick) {
    uint32_t last = subject->latest_tick;
    double first = max_of(subject->first_sample_tick, last - (client->end.timing.history - 2.0));
    tick = min_of(max_of(tick, first), last);
    uint32_t before = (uint32_t)tick;
    if (tick == before) {
        return *sample_slot(client, subject, before);
    }
    const pose_sample *later = sample_slot(client, subject, before + 1);
    pose_sample earlier =
        in_frame(client, *sample_slot(client, subject, before), later->frame, before);
    return blend(client, &earlier, later, tick - before, client->end.timing.dt);
}

double amble_client_wanted_delay(const amble_net_client *client, const client_character *subject) {
    if (is_driven(subject)) {
        return 0.0;
    }
    return is_interpolated(subject) ? client->clock.interpolation_delay
                                    : client->clock.extrapolation_delay;
}

/* The furthest that it moves in one of the ticks about the moment shown. */
static double stride_near(const amble_net_client *client, const client_character *subject,
                          double tick) {
    double stride = 0.0;
    double first = max_of(floor(tick) - 2.0, 0.0);
    pose_sample before = amble_client_sample_at(client, subject, first);
    for (int step = 1; step <= 4; step++) {
        pose_sample after = amble_client_sample_at(client, subject, first + step);
        uint32_t before_tick = (uint32_t)min_of(first + step - 1.0, client->end.tick);
        before = in_frame(client, before, after.frame, before_tick);
        stride = max_of(stride, vec3_length(vec3_sub(after.position, before.position)));
        before = after;
    }
    return stride;
}

static void bend_time(const amble_net_client *client, client_character *subject) {
    character_display *display = &subject->display;
    double wanted = amble_client_wanted_delay(client, subject);
    if (display->delay != wanted) {
        double stride = stride_near(client, subject, client->end.tick - display->delay);
        double most =
            stride * MAX_TIME_BEND > MAX_BEND_DISTANCE ? MAX_BEND_DISTANCE / stride : MAX_TIME_BEND;
        display->delay = clamp(wanted, display->delay - most, display->delay + most);
    }

    /* When snapshots run out for a moment, time waits for them and catches up afterwards. */
    double shortfall = (double)client->end.tick - subject->latest_tick;
    bool moving = vec3_length(display->shown.velocity) >= 1.0 / POSE_SPEED_STEPS;
    if (moving && shortfall <= wanted + MAX_WAIT * client->end.timing.rate) {
        display->delay = max_of(display->delay, shortfall);
    }
}

static amble_net_view make_view(const amble_net_client *client, const client_character *subject) {
    const character_display *display = &subject->display;
    const pose_sample *shown = &display->shown;
    net_frame frame = amble_endpoint_frame(&client->end, shown->frame);
    frame.pose = amble_body_view_shown(client, &frame);
    vec3 position = vec3_add(pose_to_world(&frame.pose, shown->position),
                             vec3_add(shown->to_origin, display->error));
    vec3 facing = vec3_add(quat_rotate(frame.pose.rotation, shown->facing), display->facing_error);
    return (amble_net_view){
        .pose = {vec3_add(position, shown->step_offset),
                 amble_quat_from_frame(shown->up, vec3_level_direction(facing, shown->up))},
        .step_offset = shown->step_offset,
        .velocity = sample_velocity(shown, &frame),
        .height = shown->height,
        .tick = max_of(client->end.tick - display->delay, subject->first_sample_tick),
        .frame = frame.id,
        .ground = shown->ground,
        .mode = subject->owned ? subject->mode : AMBLE_NET_FOLLOW_SERVER,
        .owned = subject->owned,
        .aim = shown->aim,
        .movement_mode = shown->mode};
}

void amble_client_start_display(const amble_net_client *client, client_character *subject) {
    character_display *display = &subject->display;
    *display = (character_display){.delay = amble_client_wanted_delay(client, subject)};
    display->shown = amble_client_sample_at(client, subject, client->end.tick - display->delay);
    display->previous = display->current = make_view(client, subject);
}

/* The error is the difference between what was shown a tick ago and what is now known of that
 * moment, told in the frame that is about to be shown. */
static void add_error(const amble_net_client *client, client_character *subject, double was_showing,
                      uint32_t next_frame) {
    character_display *display = &subject->display;
    uint32_t tick = client->end.tick - 1;
    pose_sample known = amble_client_sample_at(client, subject, was_showing);
    uint32_t known_tick = (uint32_t)clamp(ceil(was_showing), 0.0, tick);
    if (known.frame != next_frame && known_tick != was_showing) {
        /* Between two ticks, a change of frame is itself between those of the two. */
        pose_sample early = in_frame(client, known, next_frame, known_tick - (known_tick > 0));
        known = in_frame(client, known, next_frame, known_tick);
        known.position =
            vec3_lerp(known.position, early.position, clamp(known_tick - was_showing, 0.0, 1.0));
    }
    known = in_frame(client, known, next_frame, known_tick);
    net_frame old_frame = amble_client_frame_at(client, display->shown.frame, tick);
    net_frame new_frame = amble_client_frame_at(client, next_frame, tick);
    amble_pose old_pose = amble_body_view_shown(client, &old_frame);
    amble_pose new_pose = amble_body_view_shown(client, &new_frame);
    display->error =
        vec3_add(display->error, vec3_sub(pose_to_world(&old_pose, display->shown.position),
                                          pose_to_world(&new_pose, known.position)));
    display->facing_error = vec3_add(display->facing_error,
                                     vec3_sub(quat_rotate(old_pose.rotation, display->shown.facing),
                                              quat_rotate(new_pose.rotation, known.facing)));
}

/* Nobody can foresee another player's swerve, so such errors are common, and a player's own view
 * glides out of them. Beside a predicted body it must fade with that, or be drawn inside it. */
static double share_of_error_kept(const endpoint *end, client_character *subject) {
    character_display *display = &subject->display;
    double size = vec3_length(display->error);
    double kept = fade_factor(end);
    double stride = GLIDE_SPEED * end->timing.dt;
    display->glides = (display->glides || subject->in_contact) && is_driven(subject) &&
                      !subject->meets_body && kept > 0.0 && size * (1.0 - kept) > stride;
    return display->glides ? 1.0 - stride / size : kept;
}

/* Errors fade in straight lines, which may lead through the corner of a body that turns. */
static void keep_out_of_bodies(const amble_net_client *client, client_character *subject) {
    character_display *display = &subject->display;
    stance drawn = endpoint_state(&client->end, &subject->member)->stance;
    drawn.foot = vec3_add(drawn.foot, display->error);
    vec3 way = vec3_flatten(
        amble_body_view_way_out(client, &subject->member, stance_capsule(&drawn)), drawn.up);
    if (vec3_length(way) > UNSEEN_DEPTH) {
        display->error = vec3_add(display->error, way);
    }
}

void amble_client_update_display(const amble_net_client *client, client_character *subject) {
    const endpoint *end = &client->end;
    character_display *display = &subject->display;
    double was_showing = end->tick - 1.0 - display->delay;
    bool reappears = display->snap_due && subject->pose_due != 0;
    if (reappears) {
        subject->first_sample_tick = subject->pose_due;
        display->delay = amble_client_wanted_delay(client, subject);
        display->snap_due = false;
    }
    bend_time(client, subject);
    pose_sample next = amble_client_sample_at(client, subject, end->tick - display->delay);
    add_error(client, subject, was_showing, next.frame);

    bool snaps = reappears || vec3_length(display->error) > end->def.snap_distance;
    double kept = snaps ? 0.0 : fade_factor(end);
    display->error = fade(display->error, snaps ? 0.0 : share_of_error_kept(end, subject));
    display->facing_error = fade(display->facing_error, kept);
    if (subject->meets_body && display->delay == 0.0) {
        keep_out_of_bodies(client, subject);
    }
    display->shown = next;
    display->settled = display->settled || subject->pose_due != 0 || is_driven(subject);
    display->previous = display->current;
    display->current = make_view(client, subject);

    vec3 moved = vec3_sub(display->current.pose.position, display->previous.pose.position);
    double reach = end->def.snap_distance + vec3_length(display->current.velocity) * end->timing.dt;
    if (snaps || vec3_length(moved) > reach) {
        display->previous.pose = display->current.pose;
    }
}

amble_result amble_net_client_get_view(const amble_net_client *client, uint32_t id, double alpha,
                                       amble_net_view *view, size_t size) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(check_struct(view, size, SIZE_THROUGH(amble_net_view, owned)));
    RETURN_IF_FAILED(check_range(alpha, 0.0, 1.0));
    const client_character *subject =
        (client_character *)amble_roster_find(&client->end.characters, id);
    if (!subject) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    const amble_net_view *previous = &subject->display.previous;
    amble_net_view result = subject->display.current;
    double back = 1.0 - alpha;
    result.pose.position = vec3_lerp(result.pose.position, previous->pose.position, back);
    result.pose.rotation = blend_rotations(previous->pose.rotation, result.pose.rotation, alpha);
    result.step_offset = vec3_lerp(result.step_offset, previous->step_offset, back);
    result.height += (previous->height - result.height) * back;
    result.tick += (previous->tick - result.tick) * back;
    copy_struct(view, size, &result, sizeof result);
    return AMBLE_OK;
}
