/* The client's tick. Each character is first set back to the server's latest word on it, if there
 * is a new one. Then the ticks that any of them lacks are run in order, each against the bodies and
 * the other characters as they were in that tick. */
#include "net/client/bodies.h"
#include "net/client/presence.h"
#include "net/client/view.h"
#include "net/endpoint/pose_transfer.h"
#include "net/endpoint/state_transfer.h"
#include "net/endpoint/stats.h"

static bool has_state_to_take(const amble_net_client *client, const client_character *subject) {
    return subject->has_new_state && subject->new_state_tick < client->end.tick;
}

static bool has_pose_to_take(const amble_net_client *client, const client_character *subject) {
    return subject->has_new_pose && subject->new_pose_tick < client->end.tick;
}

static void record_command(const amble_net_client *client, client_character *subject) {
    uint32_t history = client->end.timing.history;
    if (subject->owned && !subject->steering) {
        memset(subject->past, 0, history * sizeof subject->past[0]);
    }
    subject->steering = subject->owned;
    if (subject->owned) {
        wire_command held = amble_command_held(&subject->past[client->ticked_to % history].command);
        for (uint32_t tick = first_skipped_tick(client); tick < client->end.tick; tick++) {
            subject->past[tick % history].command = held;
        }
        subject->next_command.effect_count = held.effect_count;
        subject->past[client->end.tick % history].command = subject->next_command;
    }
    subject->next_command = amble_command_held(&subject->next_command);
}

/* Counts it as simulated up to that tick, and as standing still in any that it has missed. */
static void set_latest_tick(const amble_net_client *client, client_character *subject,
                            uint32_t tick) {
    uint32_t history = client->end.timing.history;
    if (tick > subject->latest_tick) {
        pose_sample last = subject->samples[subject->latest_tick % history];
        for (uint32_t back = 0; back < tick - subject->latest_tick && back < history; back++) {
            subject->samples[(tick - back) % history] = last;
        }
    }
    subject->latest_tick = tick;
    if (tick < subject->first_sample_tick) {
        subject->first_sample_tick = tick;
    }
}

/* News from before the history is taken as being of its start. */
static uint32_t within_history(const amble_net_client *client, uint32_t tick) {
    return tick > oldest_tick(client) ? tick : oldest_tick(client) + 1;
}

static void plan_for_state(amble_net_client *client, client_character *subject) {
    subject->state_due = within_history(client, subject->new_state_tick);
    const owned_tick *then = &subject->past[subject->state_due % client->end.timing.history];
    subject->has_new_state = false;
    subject->mode = subject->new_state.mode;
    subject->sent_epoch = subject->new_state.epoch;
    for (uint32_t tick = oldest_tick(client); tick <= client->end.tick; tick++) {
        subject->past[tick % client->end.timing.history].command.effect_count = 0;
    }

    if (then->result_tick == subject->state_due) {
        subject->latest = then->result;
    }
    set_latest_tick(client, subject, subject->state_due);
    subject->base_tick = subject->state_due;
    if (is_driven(subject)) {
        client->stats.replayed_ticks += client->end.tick - 1 - subject->state_due;
    }
    amble_endpoint_report(&client->end, &client->stats, subject->member.id,
                          subject->new_state.reason, subject->new_state_tick);
}

/* A pose leaves out timers and the like, so they are worked out by running on from the last. */
static void plan_for_pose(const amble_net_client *client, client_character *subject) {
    uint32_t tick = within_history(client, subject->new_pose_tick);
    subject->has_new_pose = false;
    if (is_driven(subject) || tick < subject->state_due) {
        return;
    }
    subject->pose_due = tick;
    if (is_interpolated(subject)) {
        subject->blend_from = subject->latest_tick < tick ? subject->latest_tick : tick;
        set_latest_tick(client, subject, tick);
    } else if (subject->state_due == 0) {
        bool near = subject->base_tick > oldest_tick(client) && subject->base_tick <= tick &&
                    tick - subject->base_tick <= client->end.timing.max_extrapolation;
        subject->latest = subject->base;
        set_latest_tick(client, subject, near ? subject->base_tick : tick);
    }
    subject->base_tick = tick;
}

static uint32_t follower_goal(const amble_net_client *client, const client_character *subject) {
    /* Just after a switch it is still shown further ahead than a follower should be. */
    double delay = subject->display.delay;
    double handover = max_of(amble_client_wanted_delay(client, subject) - delay, 0.0);
    double limit =
        (double)subject->base_tick + client->end.timing.max_extrapolation + ceil(handover);
    double goal = min_of(ceil(client->end.tick - delay + 1.0), min_of(limit, client->end.tick));
    return (uint32_t)max_of(goal, subject->base_tick);
}

/* The game may have acted on a character that this client moves. */
static void read_back(const amble_net_client *client, client_character *subject) {
    framed_state now = amble_state_capture(&client->end, &subject->member);
    if (now.frame == subject->latest.frame) {
        now.frame_pose = subject->latest.frame_pose;
    } else {
        now.frame_pose = amble_client_frame_at(client, now.frame, client->end.tick - 1).pose;
    }
    subject->latest = subject->base = now;
    subject->base_tick = subject->latest_tick;
}

static void plan(amble_net_client *client, client_character *subject) {
    subject->state_due = subject->pose_due = 0;
    if (subject->steering && subject->mode != AMBLE_NET_FOLLOW_SERVER) {
        read_back(client, subject);
    }
    if (!subject->owned) {
        subject->mode = AMBLE_NET_FOLLOW_SERVER;
    }
    record_command(client, subject);
    if (has_state_to_take(client, subject)) {
        plan_for_state(client, subject);
    } else if (is_driven(subject)) {
        set_latest_tick(client, subject, client->end.tick - 1);
    }
    if (has_pose_to_take(client, subject)) {
        plan_for_pose(client, subject);
    }
    if (!subject->display.settled) {
        subject->display.delay = amble_client_wanted_delay(client, subject);
    }
    subject->goal_tick = is_driven(subject)         ? client->end.tick
                         : is_interpolated(subject) ? 0
                                                    : follower_goal(client, subject);
    if (subject->latest_tick < subject->goal_tick && subject->latest_tick < oldest_tick(client)) {
        set_latest_tick(client, subject, oldest_tick(client));
    }
}

static bool steps_in(const client_character *subject, uint32_t tick) {
    return subject->latest_tick + 1 == tick && tick <= subject->goal_tick;
}

/* Puts its latest state into the world, on its ground as that was at the end of `tick`. */
static void load_latest(const amble_net_client *client, const client_character *subject,
                        uint32_t tick, const vec3 *center) {
    amble_pose frame_pose = amble_client_frame_at(client, subject->latest.frame, tick).pose;
    amble_state_load(&client->end, &subject->member, &subject->latest, &frame_pose, center);
}

static void load_character(const amble_net_client *client, client_character *subject,
                           uint32_t tick) {
    subject->stepping = steps_in(subject, tick);
    if (subject->stepping) {
        load_latest(client, subject, tick - 1, NULL);
        return;
    }
    pose_sample sample = amble_client_sample_at(client, subject, tick);
    amble_pose frame_pose = amble_client_frame_at(client, sample.frame, tick).pose;
    vec3 center = pose_to_world(&frame_pose, sample.position);
    load_latest(client, subject, tick, &center);
}

static void begin_character(amble_net_client *client, client_character *subject, uint32_t tick) {
    endpoint *end = &client->end;
    bool first_time = is_driven(subject) && tick == end->tick;
    if (subject->owned) {
        wire_command *command = &subject->past[tick % end->timing.history].command;
        if (first_time && !subject->has_new_state) {
            for (uint32_t i = 0; i < subject->effect_count; i++) {
                amble_endpoint_apply_effect(end, &subject->member, &subject->effects[i]);
            }
            subject->effects_applied = (uint8_t)(subject->effects_applied + subject->effect_count);
            subject->effect_count = 0;
            command->effect_count = subject->effects_applied;
        }
        amble_command limited =
            amble_endpoint_limit_command(end, &subject->member, command, &subject->limits);
        amble_walker_set_command(end->world, member_character(&subject->member), &limited,
                                 sizeof limited);
    }
    amble_endpoint_choose(end, &subject->member, tick, first_time ? 0 : AMBLE_TICK_REPLAY);
}

static void end_character(const amble_net_client *client, client_character *subject,
                          uint32_t tick) {
    const endpoint *end = &client->end;
    bool has_update = subject->state_due == tick || subject->pose_due == tick;
    if (!subject->stepping && !has_update) {
        return;
    }
    if (!subject->stepping) {
        load_latest(client, subject, tick, NULL);
    }
    if (subject->state_due == tick) {
        const state_record *told = &subject->new_state;
        if (!told->unrounded ||
            !amble_state_equal(told->state, amble_state_quantise(end, &subject->member))) {
            amble_state_restore(end, &subject->member, &told->state);
        }
    } else if (subject->pose_due == tick) {
        amble_pose_restore(end, &subject->member, &subject->anchor, &subject->new_pose);
    }
    subject->latest = amble_state_capture(end, &subject->member);
    subject->latest_tick = tick;
    if (subject->owned) {
        subject->past[tick % end->timing.history].result = subject->latest;
        subject->past[tick % end->timing.history].result_tick = tick;
    }
    if (has_update) {
        subject->base = subject->latest;
    }
    pose_sample earlier = subject->samples[tick % end->timing.history];
    amble_client_record_sample(client, subject, tick);
    if (is_interpolated(subject)) {
        amble_client_blend_samples(client, subject, earlier, subject->blend_from, tick);
    }
}

static void run_tick(amble_net_client *client, uint32_t tick) {
    uint32_t count = client->end.characters.by_id.count;
    amble_client_load_bodies(client, tick);
    for (uint32_t i = 0; i < count; i++) {
        load_character(client, client_character_at(client, i), tick);
    }
    bool any_step = false;
    for (uint32_t i = 0; i < count; i++) {
        if (client_character_at(client, i)->stepping) {
            begin_character(client, client_character_at(client, i), tick);
            any_step = true;
        }
    }
    if (any_step) {
        amble_endpoint_step(&client->end, &(step_observer){0});
    }
    for (uint32_t i = 0; i < count; i++) {
        end_character(client, client_character_at(client, i), tick);
    }
}

static uint32_t sooner(uint32_t soonest, uint32_t candidate, uint32_t after) {
    return candidate > after && candidate < soonest ? candidate : soonest;
}

/* The next tick with work in it. The client's own always runs, and leaves the world as it is now.
 */
static uint32_t next_tick_after(const amble_net_client *client, uint32_t after) {
    uint32_t next = client->end.tick;
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        const client_character *subject = client_character_at(client, i);
        next = sooner(sooner(next, subject->state_due, after), subject->pose_due, after);
        if (subject->latest_tick < subject->goal_tick) {
            next = sooner(next, subject->latest_tick + 1, after);
        }
    }
    return next;
}

amble_result amble_net_client_tick(amble_net_client *client) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    endpoint *end = &client->end;
    RETURN_IF_FAILED(amble_endpoint_begin_tick(end));
    amble_presence_apply(client);
    amble_client_record_bodies(client);
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        plan(client, client_character_at(client, i));
    }
    for (uint32_t tick = 0; tick != end->tick;) {
        tick = next_tick_after(client, tick);
        run_tick(client, tick);
    }
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        amble_client_update_display(client, client_character_at(client, i));
    }
    if (client->snapshot_tick < end->tick && !client->limit_is_new && !client->awaits_server) {
        client->acknowledged_tick = client->snapshot_tick;
    }
    client->ticked_to = end->tick;
    return amble_endpoint_finish_tick(end);
}
