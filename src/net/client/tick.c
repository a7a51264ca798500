/* The client's tick. Each character is first set back to the server's latest word on it, if there
 * is a new one. Then the ticks that any of them lacks are run in order, each against the bodies and
 * the other characters as they were in that tick. */
#include "character/tick.h"
#include "base/assert.h"
#include "net/client/abilities.h"
#include "net/client/bodies.h"
#include "net/client/body_prediction.h"
#include "net/client/contact.h"
#include "net/client/happenings.h"
#include "net/client/presence.h"
#include "net/client/view.h"
#include "net/endpoint/pose_transfer.h"
#include "net/endpoint/state_transfer.h"
#include "net/endpoint/stats.h"

static bool has_state_to_take(const amble_net_client *client, const client_character *subject) {
    return subject->has_new_state && subject->new_state_tick < client->end.tick;
}

static owned_tick *past_tick(const amble_net_client *client, const client_character *subject,
                             uint32_t tick) {
    ASSERT(client->end.timing.history > 0);
    return &subject->past[tick % client->end.timing.history];
}

static bool has_pose_to_take(const amble_net_client *client, const client_character *subject) {
    return subject->has_new_pose && subject->new_pose_tick < client->end.tick;
}

static void clear_past(client_character *subject, uint32_t history) {
    memset(subject->past, 0, history * sizeof subject->past[0]);
    for (uint32_t i = 0; i < history; i++) {
        amble_abilities_hold_input(subject, &subject->past[i], NULL);
    }
}

static void record_command(const amble_net_client *client, client_character *subject) {
    uint32_t history = client->end.timing.history;
    if (subject->owned && !subject->steering) {
        clear_past(subject, history);
    }
    subject->steering = subject->owned;
    if (subject->owned) {
        const owned_tick *last = past_tick(client, subject, client->ticked_to);
        wire_command held = amble_command_held(&last->command);
        for (uint32_t tick = first_skipped_tick(client); tick < client->end.tick; tick++) {
            owned_tick *skipped = past_tick(client, subject, tick);
            skipped->command = held;
            amble_abilities_hold_input(subject, skipped, last);
        }
        owned_tick *now = past_tick(client, subject, client->end.tick);
        subject->next_command.effect_count = held.effect_count;
        now->command = subject->next_command;
        amble_abilities_record_input(subject, now);
    }
    subject->next_command = amble_command_held(&subject->next_command);
}

/* Counts it as simulated up to that tick, and as standing still in any that it has missed. */
static void set_latest_tick(const amble_net_client *client, client_character *subject,
                            uint32_t tick) {
    uint32_t history = client->end.timing.history;
    if (tick > subject->latest_tick) {
        subject->latest.is_stale = true;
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
    const owned_tick *then = past_tick(client, subject, subject->state_due);
    subject->has_new_state = false;
    subject->mode = subject->new_state.mode;
    subject->sent_epoch = subject->new_state.epoch;
    for (uint32_t tick = oldest_tick(client); tick <= client->end.tick; tick++) {
        past_tick(client, subject, tick)->command.effect_count = 0;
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

static void go_back_to_base(client_character *subject) {
    if (subject->latest_tick > subject->base_tick) {
        subject->latest = subject->base;
        subject->latest_tick = subject->base_tick;
    }
}

/* A pose leaves out timers and the like, so they are worked out by running on from the last. */
static void plan_for_pose(const amble_net_client *client, client_character *subject) {
    uint32_t tick = within_history(client, subject->new_pose_tick);
    subject->has_new_pose = false;
    if (is_driven(subject) || tick < subject->state_due) {
        return;
    }
    subject->pose_due = tick;
    amble_happenings_take(subject);
    if (is_interpolated(subject)) {
        go_back_to_base(subject);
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
    framed_state *latest = &subject->latest;
    uint32_t frame = latest->frame;
    amble_pose frame_pose = latest->frame_pose;
    amble_state_capture(&client->end, &subject->member, latest);
    latest->frame_pose =
        latest->frame == frame
            ? frame_pose
            : amble_client_frame_at(client, latest->frame, client->end.tick - 1).pose;
    subject->base = *latest;
    subject->base_tick = subject->latest_tick;
}

static void plan(amble_net_client *client, client_character *subject) {
    subject->state_due = subject->pose_due = subject->guess_due = 0;
    amble_abilities_read_game(&client->end, subject);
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
    subject->goal_tick = is_driven(subject) || subject->in_contact ? client->end.tick
                         : is_interpolated(subject)                ? 0
                                                                   : follower_goal(client, subject);
    if (subject->latest_tick < subject->goal_tick && subject->latest_tick < oldest_tick(client)) {
        set_latest_tick(client, subject, oldest_tick(client));
    }
}

/* The tick of the oldest news of anything that a character of this client may meet; or the latest
 * tick, if there is none. */
static uint32_t oldest_contact_news(const amble_net_client *client) {
    uint32_t oldest = client->end.tick - 1;
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        const client_character *other = client_character_at(client, i);
        if (other->in_contact && other->pose_due != 0 && other->pose_due < oldest) {
            oldest = other->pose_due;
        }
    }
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        const client_body *body = client_body_at(client, i);
        oldest = body->predicted && body->predicted_tick < oldest ? body->predicted_tick : oldest;
    }
    return oldest;
}

/* It never goes back past the server's latest word on it. */
static void replay_from(amble_net_client *client, client_character *own, uint32_t tick) {
    tick = tick > own->new_state_tick ? tick : own->new_state_tick;
    const owned_tick *then = past_tick(client, own, tick);
    if (tick < own->latest_tick && then->result_tick == tick && !own->has_new_state) {
        client->stats.replayed_ticks += own->latest_tick - tick;
        own->latest = then->result;
        own->latest_tick = tick;
    }
}

/* The copy of a correction that arrives may come with poses of a tick or two later. What the other
 * did in between is nearer to those than to its pose before. */
static void plan_guess(const amble_net_client *client, client_character *other, uint32_t tick) {
    if (tick < other->pose_due && other->pose_due - tick <= client->end.timing.snapshot_interval &&
        tick >= other->first_sample_tick) {
        other->guess_due = tick;
        other->latest_tick = other->latest_tick < tick ? other->latest_tick : tick;
    }
}

/* Those that may meet run their ticks again together, since each changes where the other goes. */
static void plan_contact(amble_net_client *client) {
    uint32_t news_tick = oldest_contact_news(client);
    uint32_t first_tick = client->end.tick - 1;
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        client_character *own = client_character_at(client, i);
        if (is_driven(own) && (own->in_contact || own->meets_body)) {
            if (own->mode == AMBLE_NET_PREDICT) {
                replay_from(client, own, news_tick);
            }
            first_tick = own->latest_tick < first_tick ? own->latest_tick : first_tick;
        }
    }
    bool replays = first_tick + 1 < client->end.tick;
    for (uint32_t i = 0; replays && i < client->end.characters.by_id.count; i++) {
        client_character *other = client_character_at(client, i);
        if (!other->in_contact || other->owned) {
            continue;
        }
        if (other->pose_due != 0) {
            plan_guess(client, other, first_tick);
        } else if (other->base_tick > oldest_tick(client)) {
            go_back_to_base(other);
        }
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
        wire_command *command = &past_tick(client, subject, tick)->command;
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
        amble_abilities_apply_input(end, subject, past_tick(client, subject, tick));
    }
    /* Another player's abilities are in its pose already, and its own input is not known here. */
    bool is_steered = !subject->owned && subject->declared.signature != 0;
    amble_endpoint_choose(end, &subject->member, tick,
                          (first_time ? 0 : AMBLE_TICK_REPLAY) |
                              (is_steered ? TICK_IS_STEERED : 0));
}

static void end_character(const amble_net_client *client, client_character *subject,
                          uint32_t tick) {
    const endpoint *end = &client->end;
    bool has_update = subject->state_due == tick || subject->pose_due == tick;
    if (!subject->stepping && !has_update && subject->guess_due != tick) {
        return;
    }
    if (!subject->stepping) {
        load_latest(client, subject, tick, NULL);
    }
    if (subject->state_due == tick) {
        const state_record *told = &subject->new_state;
        amble_abilities_take_state(end, subject);
        if (!told->unrounded ||
            !amble_state_equal(told->state, amble_state_quantise(end, &subject->member))) {
            amble_state_restore(end, &subject->member, &told->state);
        }
    } else if (subject->pose_due == tick || subject->guess_due == tick) {
        wire_pose pose = subject->new_pose.pose;
        amble_pose_trace_back(&pose, (subject->pose_due - tick) * end->timing.dt);
        amble_abilities_take_pose(end, subject);
        amble_pose_restore(end, &subject->member, &subject->new_pose.anchor, &pose, subject->owned);
    }
    amble_state_capture(end, &subject->member, &subject->latest);
    subject->latest_tick = tick;
    if (subject->owned) {
        past_tick(client, subject, tick)->result = subject->latest;
        past_tick(client, subject, tick)->result_tick = tick;
    }
    if (has_update) {
        subject->base = subject->latest;
    }
    pose_sample earlier = subject->samples[tick % end->timing.history];
    amble_client_record_sample(client, subject, tick);
    if (is_interpolated(subject) && subject->pose_due == tick) {
        amble_client_blend_samples(client, subject, earlier, subject->blend_from, tick);
    }
}

static void run_tick(amble_net_client *client, uint32_t tick) {
    uint32_t count = client->end.characters.by_id.count;
    amble_client_step_bodies(client, tick);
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
        amble_endpoint_step(&client->end, &(step_observer){client, NULL, amble_client_see_impulse});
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
        next = sooner(next, subject->guess_due, after);
        if (subject->latest_tick < subject->goal_tick) {
            next = sooner(next, subject->latest_tick + 1, after);
        }
    }
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        const client_body *body = client_body_at(client, i);
        next = body->predicted ? sooner(next, body->predicted_tick + 1, after) : next;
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
    amble_contact_choose(client);
    amble_client_record_bodies(client);
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        plan(client, client_character_at(client, i));
    }
    plan_contact(client);
    for (uint32_t tick = 0; tick != end->tick;) {
        tick = next_tick_after(client, tick);
        run_tick(client, tick);
    }
    amble_client_show_bodies(client);
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        client_character *subject = client_character_at(client, i);
        amble_client_update_display(client, subject);
        amble_abilities_return_to_game(end, subject);
        amble_happenings_show(end, subject);
    }
    if (client->snapshot_tick < end->tick && !client->limit_is_new && !client->awaits_server) {
        client->acknowledged_tick = client->snapshot_tick;
    }
    client->ticked_to = end->tick;
    return amble_endpoint_finish_tick(end);
}
