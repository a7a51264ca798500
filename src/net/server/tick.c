/* The server's tick: every character gets exactly one, whatever its client has sent. */
#include "net/server/authority.h"
#include "net/server/tracking.h"
#include "net/server/validation.h"

#define COMMAND_HOLD_TIME 0.5 /* s for which a silent client's last command stays in force */
#define EFFECT_PATIENCE 0.2   /* s to wait for a client to apply an effect, beyond its due */

static const input_slot *input_for_tick(const amble_net_server *server,
                                        const server_character *subject) {
    if (subject->owner == 0) {
        return NULL;
    }
    const input_slot *input = &subject->inputs[server->end.tick % server->end.timing.history];
    return input->tick == server->end.tick ? input : NULL;
}

static void take_command(amble_net_server *server, server_character *subject,
                         const input_slot *input) {
    const endpoint *end = &server->end;
    if (input) {
        subject->command = input->command;
        subject->command_tick = end->tick;
    } else {
        subject->command = amble_command_held(&subject->command);
        if (end->tick - subject->command_tick > ticks_in(&end->timing, COMMAND_HOLD_TIME)) {
            subject->command.move = (int_vec3){0, 0, 0};
            subject->command.forward = 0;
        }
        owner_of(server, subject)->stats.missed_commands++;
        amble_server_note_missed_command(server, subject);
    }
    amble_endpoint_set_command(end, &subject->member, &subject->command, subject->max_move_speed);
}

/* A client that the server follows says in which tick it applied each effect. */
static void apply_effects_with_client(amble_net_server *server, server_character *subject,
                                      const input_slot *input) {
    const net_timing *timing = &server->end.timing;
    if (input && input->epoch == subject->state.epoch) {
        uint8_t newly = (uint8_t)(input->command.effect_count - subject->effects_applied);
        amble_server_apply_effects(server, subject, newly <= subject->effect_count ? newly : 0);
    }
    uint32_t patience =
        timing->command_margin +
        ticks_in(timing, owner_of(server, subject)->stats.round_trip + EFFECT_PATIENCE);
    if (subject->effect_count > 0 && subject->effects_heard == subject->effects_applied &&
        server->end.tick - subject->effects[0].issued_tick > patience) {
        amble_server_correct(subject, AMBLE_NET_REASON_LATE);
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
            amble_server_correct(subject, AMBLE_NET_REASON_TOUCHED);
        }
    }
    if (subject->owner != 0) {
        take_command(server, subject, input);
    }
    amble_endpoint_begin_character(end, &subject->member, end->tick, 0);
}

/* Whether the game pushed, moved or otherwise changed it through the core's calls. */
static void notice_changes(amble_net_server *server, server_character *subject) {
    if (subject->owner != 0 && subject->mode != AMBLE_NET_FOLLOW_SERVER &&
        subject->state_tick != 0 &&
        amble_state_was_changed(&subject->after_tick,
                                endpoint_state(&server->end, &subject->member))) {
        amble_server_correct(subject, AMBLE_NET_REASON_TOUCHED);
    }
}

static void end_character(amble_net_server *server, server_character *subject) {
    if (subject->owner != 0 && subject->mode != AMBLE_NET_FOLLOW_SERVER) {
        const input_slot *input = input_for_tick(server, subject);
        bool reported = input && input->has_report && input->report_epoch == subject->state.epoch &&
                        subject->state_tick != 0;
        subject->epoch_reached = subject->epoch_reached || reported;
        amble_server_check_tick(server, subject, reported ? &input->report : NULL);
    }
    amble_server_settle_authority(server, subject);
    subject->after_tick = *endpoint_state(&server->end, &subject->member);
    if (server->end.tick % server->end.timing.snapshot_interval == 0) {
        amble_server_track_pose(server, subject);
    }
}

static void finish_character(amble_net_server *server, server_character *subject) {
    amble_endpoint_finish_character(&server->end, &subject->member);
}

static void for_each_character(amble_net_server *server,
                               void (*visit)(amble_net_server *, server_character *)) {
    for (uint32_t i = 0; i < server->end.characters.by_id.count; i++) {
        visit(server, server_character_at(server, i));
    }
}

amble_result amble_net_server_tick(amble_net_server *server) {
    if (!server) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_begin_tick(&server->end));
    for (uint32_t i = 0; i < server->end.bodies.by_id.count; i++) {
        amble_server_track_body(server, server_body_at(server, i));
    }
    for_each_character(server, notice_changes);
    for_each_character(server, begin_character);
    for_each_character(server, finish_character);
    for_each_character(server, end_character);
    return amble_endpoint_finish_tick(&server->end);
}
