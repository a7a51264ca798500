/* The server's tick: every character gets exactly one, whatever its client has sent. */
#include "net/endpoint/field_transfer.h"
#include "net/server/authority.h"
#include "net/server/body_tracking.h"
#include "net/server/changes.h"
#include "net/server/happenings.h"
#include "net/server/input.h"
#include "net/server/prefetch.h"
#include "net/server/rewind.h"
#include "net/server/root_motion.h"
#include "net/server/tracking.h"
#include "net/server/validation.h"

#define EFFECT_PATIENCE 0.2    /* s to wait for a client to apply an effect, beyond its due */
#define LATENESS_PATIENCE 0.25 /* s of late commands after which their owner is corrected */

static const input_slot *input_for_tick(const amble_net_server *server,
                                        const server_character *subject) {
    if (subject->owner == 0) {
        return NULL;
    }
    const input_slot *input = &subject->inputs[server->end.tick % server->end.timing.input_slots];
    return input->tick == server->end.tick ? input : NULL;
}

/* The reports of late commands cannot be judged, so their owner is told where they led. One that
 * is joining is about to send a report that can. */
static void take_late_command(const endpoint *end, server_character *subject) {
    subject->command = subject->late_command;
    fields_copy(input_layout(subject), input_values(subject, VALUES_IN_FORCE),
                input_values(subject, VALUES_LATE));
    subject->steered_tick = end->tick;
    uint32_t agreed_tick =
        subject->command_tick > subject->state_tick ? subject->command_tick : subject->state_tick;
    if (subject->mode != AMBLE_NET_FOLLOW_SERVER && !is_joining(end, subject) &&
        end->tick - agreed_tick > ticks_in(&end->timing, LATENESS_PATIENCE)) {
        request_correction(subject, AMBLE_NET_REASON_LATE);
    }
}

static void hold_command(const endpoint *end, server_character *subject) {
    subject->command = amble_command_held(&subject->command);
    bool silent = end->tick - subject->steered_tick > ticks_in(&end->timing, COMMAND_HOLD_TIME);
    fields_reset(input_layout(subject), input_values(subject, VALUES_IN_FORCE),
                 silent ? 0 : AMBLE_FIELD_ONCE);
    if (silent) {
        subject->command.move = (int_vec3){0, 0, 0};
        subject->command.forward = 0;
    }
}

/* After a burst of loss, declared state has probably gone two ways. Waiting for a report to show
 * that would take the ticks by which commands arrive early. */
static void take_timely_command(const endpoint *end, server_character *subject,
                                const input_slot *input) {
    subject->command = amble_input_command(input);
    fields_copy(input_layout(subject), input_values(subject, VALUES_IN_FORCE),
                slot_values(end, subject, end->tick));
    if (subject->was_steered && subject->missed_run > end->timing.command_interval &&
        subject->declared.signature != 0 && subject->mode != AMBLE_NET_FOLLOW_SERVER) {
        request_correction(subject, AMBLE_NET_REASON_LATE);
    }
    subject->command_tick = subject->steered_tick = end->tick;
    subject->missed_run = 0;
    subject->was_steered = true;
}

static void choose_command(amble_net_server *server, server_character *subject,
                           const input_slot *input) {
    const endpoint *end = &server->end;
    if (subject->first_steered_tick == 0 && (input || subject->has_late_command)) {
        subject->first_steered_tick = end->tick;
    }
    if (input) {
        take_timely_command(end, subject, input);
    } else {
        subject->missed_run++;
        if (subject->has_late_command) {
            take_late_command(end, subject);
        } else {
            hold_command(end, subject);
        }
        owner_of(server, subject)->stats.missed_commands++;
        amble_server_note_missed_command(server, subject);
    }
    subject->has_late_command = false;
}

static void steer_character(amble_net_server *server, server_character *subject,
                            const input_slot *input) {
    endpoint *end = &server->end;
    choose_command(server, subject, input);
    amble_command command =
        amble_endpoint_limit_command(end, &subject->member, &subject->command, &subject->limits);
    if (amble_root_motion_limit(end, subject, &command)) {
        request_correction(subject, input ? AMBLE_NET_REASON_FLIGHT : AMBLE_NET_REASON_LATE);
    }
    amble_walker_set_command(end->world, member_character(&subject->member), &command,
                             sizeof command);
    amble_input_apply_values(end, subject);
    character_at(end->world, subject->member.index)->was_commanded = false;
}

/* A client that the server follows says in which tick it applied each effect. */
static void apply_effects_with_client(amble_net_server *server, server_character *subject,
                                      const input_slot *input) {
    const net_timing *timing = &server->end.timing;
    if (input && input->epoch == subject->state.epoch) {
        uint8_t newly = (uint8_t)(input->command.effect_count - subject->effects_applied);
        amble_server_apply_effects(server, subject, newly <= subject->effect_count ? newly : 0);
    }
    /* Word that it has applied one buys a little more time, and no more: the word may be false. */
    double trip = min_of(owner_of(server, subject)->stats.round_trip, LONGEST_AWAITED_TRIP);
    double grace = subject->effects_heard == subject->effects_applied ? EFFECT_PATIENCE
                                                                      : 2.0 * EFFECT_PATIENCE;
    if (subject->effect_count > 0 && server->end.tick - subject->effects[0].issued_tick >
                                         timing->command_margin + ticks_in(timing, trip + grace)) {
        request_correction(subject, AMBLE_NET_REASON_LATE);
    }
}

static void begin_character(amble_net_server *server, server_character *subject) {
    endpoint *end = &server->end;
    const input_slot *input = input_for_tick(server, subject);
    bool client_moves_it = subject->owner != 0 && subject->mode != AMBLE_NET_FOLLOW_SERVER;
    if (client_moves_it && subject->mode == AMBLE_NET_FOLLOW_CLIENT) {
        apply_effects_with_client(server, subject, input);
    } else if (subject->effect_count > 0) {
        amble_server_apply_effects(server, subject, MAX_PENDING_EFFECTS);
        if (client_moves_it) {
            request_correction(subject, AMBLE_NET_REASON_TOUCHED);
        }
    }
    if (subject->owner != 0) {
        steer_character(server, subject, input);
    }
    amble_endpoint_choose(end, &subject->member, end->tick, 0);
    amble_happenings_see_input(end, subject);
}

static void notice_changes(amble_net_server *server, server_character *subject) {
    amble_changes_notice(&server->end, subject);
}

static void end_character(amble_net_server *server, server_character *subject) {
    amble_changes_notice_settings(&server->end, subject);
    if (subject->owner != 0) {
        amble_root_motion_account(&server->end, subject);
    }
    if (subject->owner != 0 && subject->mode != AMBLE_NET_FOLLOW_SERVER) {
        const input_slot *input = input_for_tick(server, subject);
        bool reported = input && input->has_report && input->report_epoch == subject->state.epoch &&
                        subject->state_tick != 0;
        subject->epoch_reached = subject->epoch_reached || reported;
        amble_server_check_tick(server, subject, reported ? &input->report : NULL);
    }
    amble_server_settle_authority(server, subject);
    amble_changes_remember(&server->end, subject);
    if (server->end.tick % server->end.timing.snapshot_interval == 0) {
        amble_server_track_pose(server, subject);
    }
}

static void for_each_character(amble_net_server *server,
                               void (*visit)(amble_net_server *, server_character *)) {
    for (uint32_t i = 0; i < server->end.characters.by_id.count; i++) {
        prefetch_for_tick(server, i);
        visit(server, server_character_at(server, i));
    }
}

amble_result amble_net_server_tick(amble_net_server *server) {
    if (!server) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_begin_tick(&server->end));
    for_each_character(server, notice_changes);
    for_each_character(server, begin_character);
    amble_endpoint_step(&server->end, &(step_observer){server, amble_happenings_see_event,
                                                       amble_server_see_impulse});
    for (uint32_t i = 0; i < server->end.bodies.by_id.count; i++) {
        amble_server_track_body(server, server_body_at(server, i));
    }
    for_each_character(server, end_character);
    amble_rewind_record(server);
    return amble_endpoint_finish_tick(&server->end);
}
