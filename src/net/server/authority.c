#include "net/server/authority.h"

#include "net/endpoint/field_transfer.h"
#include "net/endpoint/state_transfer.h"
#include "net/endpoint/stats.h"
#include "net/server/changes.h"
#include "net/server/input.h"
#include "net/server/ownership.h"

/* A full state goes out in this many ticks running, which is quicker than waiting for word of a
 * loss. One that follows closely on another goes out once less. */
enum { STATE_COPIES = 3 };
enum { EXACT_REPORTS_TO_AGREE = 4 };
enum { LARGEST_STATE_RECORD = AMBLE_NET_MAX_PACKET - 32 }; /* bytes; the rest is for a header */
#define FOLLOW_UP_TIME 0.1 /* s; the least between two corrections */

static void send_urgently(amble_net_server *server, const server_character *subject,
                          uint32_t until) {
    server_peer *peer = owner_of(server, subject);
    peer->urgent_until = until > peer->urgent_until ? until : peer->urgent_until;
}

static bool waits_for_client(const server_character *subject) {
    return subject->owner != 0 && subject->mode == AMBLE_NET_FOLLOW_CLIENT;
}

void amble_server_apply_effects(amble_net_server *server, server_character *subject,
                                uint32_t count) {
    count = count < subject->effect_count ? count : subject->effect_count;
    for (uint32_t i = 0; i < count; i++) {
        amble_endpoint_apply_effect(&server->end, &subject->member, &subject->effects[i].record);
        subject->account.effect_tick = server->end.tick;
        subject->exact_reports = 0;
        subject->account.has_walked = false;
    }
    subject->effect_count -= count;
    subject->effects_applied = (uint8_t)(subject->effects_applied + count);
    memmove(subject->effects, subject->effects + count,
            subject->effect_count * sizeof subject->effects[0]);
}

void amble_server_add_effect(amble_net_server *server, server_character *subject, effect record) {
    if (subject->effect_count == MAX_PENDING_EFFECTS) {
        /* Too many to wait for: they act here, and a full state tells the client. */
        amble_server_apply_effects(server, subject, MAX_PENDING_EFFECTS);
        if (subject->mode != AMBLE_NET_FOLLOW_SERVER) {
            request_correction(subject, AMBLE_NET_REASON_TOUCHED);
        }
    }
    record.epoch = subject->state.epoch;
    record.number = (uint8_t)(subject->effects_applied + subject->effect_count);
    subject->effects[subject->effect_count++] =
        (pending_effect){.record = record, .issued_tick = server->end.tick};
    if (waits_for_client(subject)) {
        send_urgently(server, subject, server->end.tick + STATE_COPIES);
    }
}

void amble_server_release(amble_net_server *server, server_character *subject) {
    memset(subject->inputs, 0, server->end.timing.input_slots * sizeof subject->inputs[0]);
    amble_ownership_transfer(server, subject, 0);
    subject->correction_due = false;
    subject->command = (wire_command){0};
    subject->has_late_command = subject->was_steered = false;
    subject->first_steered_tick = 0;
    fields_reset(input_layout(subject), input_values(subject, VALUES_IN_FORCE), 0);
    amble_input_apply_values(&server->end, subject);
    amble_command still = {0};
    amble_walker_set_command(server->end.world, member_character(&subject->member), &still,
                             sizeof still);
}

/* The server goes on from the rounded state, so that the client's replay matches it exactly. But
 * rounding can tip a character off an edge, so a switch leaves alone two ends that already agree.
 * Declared state is never rounded, or a client could gain by asking for corrections. */
static void start_epoch(amble_net_server *server, server_character *subject,
                        amble_net_reason reason, uint32_t copies) {
    endpoint *end = &server->end;
    bool agreed = reason == AMBLE_NET_REASON_SWITCH && subject->effect_count == 0 &&
                  subject->exact_reports >= EXACT_REPORTS_TO_AGREE;
    amble_server_apply_effects(server, subject, MAX_PENDING_EFFECTS);
    /* Epoch 0 is left for a client that has not been told of any. */
    subject->state =
        (state_record){.epoch = (uint8_t)(subject->state.epoch % UINT8_MAX + 1),
                       .mode = subject->mode,
                       .reason = reason,
                       .unrounded = agreed,
                       .state = amble_state_quantise(end, &subject->member),
                       .belongings = amble_changes_belongings(
                           end, subject, &subject->state_settings, &subject->state_fields)};
    snapshot_record record = {.kind = RECORD_STATE, .id = 1, .as.state = subject->state};
    if (amble_record_bits(&record) > 8 * LARGEST_STATE_RECORD) {
        endpoint_note_result(end, world_blame(end->world, AMBLE_ERROR_LIMIT, "state fields"));
    }
    if (!agreed) {
        amble_state_restore(end, &subject->member, &subject->state.state);
        /* Both ends now hold the rounded state, until a report shows otherwise. */
        subject->exact_reports = EXACT_REPORTS_TO_AGREE;
    }

    subject->state_tick = end->tick;
    subject->state_until = end->tick + copies - 1;
    subject->epoch_heard = subject->epoch_reached = subject->correction_due = false;
    subject->effects_applied = subject->effects_heard = 0;
    subject->differing_digests = subject->astray_tick = 0;
    subject->account.has_walked = false;
    subject->account.late_tick = subject->account.touched_tick = 0;
    send_urgently(server, subject, subject->state_until);
}

static void carry_out_switch(amble_net_server *server, server_character *subject) {
    if (subject->owner != subject->next_owner) {
        if (subject->owner != 0) {
            amble_server_release(server, subject);
        }
        subject->account = (report_account){0};
        subject->exact_reports = 0;
        amble_ownership_transfer(server, subject, subject->next_owner);
    }
    subject->mode = subject->next_mode;
    subject->switch_due = false;
}

/* The state that makes up for an owner's first, late commands completes the switch to it. */
static amble_net_reason reason_for_state(const endpoint *end, const server_character *subject) {
    bool completes_switch =
        subject->correction_reason == AMBLE_NET_REASON_LATE && is_joining(end, subject);
    return subject->correction_due && !completes_switch ? subject->correction_reason
                                                        : AMBLE_NET_REASON_SWITCH;
}

void amble_server_settle_authority(amble_net_server *server, server_character *subject) {
    endpoint *end = &server->end;
    bool switching = subject->switch_due;
    if (switching) {
        carry_out_switch(server, subject);
    }
    if (subject->owner == 0 || (!switching && !subject->correction_due)) {
        return;
    }
    bool follow_up = !subject->epoch_heard && subject->state.reason != AMBLE_NET_REASON_SWITCH;
    if (!switching && follow_up &&
        end->tick - subject->state_tick < ticks_in(&end->timing, FOLLOW_UP_TIME)) {
        return;
    }
    amble_net_reason reason = reason_for_state(end, subject);
    start_epoch(server, subject, reason, follow_up && !switching ? STATE_COPIES - 1 : STATE_COPIES);
    amble_endpoint_report(end, &owner_of(server, subject)->stats, subject->member.id, reason,
                          end->tick);
}
