/* Judges a client's reports. The server runs each tick itself, from the last report that it took
 * and with the client's command, so it knows what gravity, slopes, movers and knock-backs allow in
 * any level. What a report adds to that is paid from a budget that refills slowly. */
#include "net/server/validation.h"

#include "amble/query.h"
#include "character/contacts.h"
#include "net/endpoint/state_transfer.h"
#include "net/server/authority.h"
#include "net/server/touching.h"

/* m; a report this near is not taken, and so gains nothing. */
#define ROUNDING (1.5 / REPORT_STEPS)
#define TELEPORT_DISTANCE 1.0 /* m beyond the budget, in one report */
#define WALL_DEPTH 0.02       /* m that a report may lie inside a body */
#define EFFECT_MEMORY 1.0     /* s after an effect in which a bad report has ignored it */
#define EXCUSE_TIME 2.0       /* s of good reports after which an excuse lapses */

typedef struct report_check {
    amble_net_server *server;
    server_character *subject;
    amble_character_state expected;
    net_frame frame; /* that the server has it in */
    vec3 foot;       /* m; where the server has it */
} report_check;

static amble_capsule capsule_of(const character_state *state, vec3 shift, double shrink) {
    const stance *at = &state->stance;
    vec3 foot = vec3_add(at->foot, shift);
    return (amble_capsule){vec3_add_scaled(foot, at->up, at->radius),
                           vec3_add_scaled(foot, at->up, at->height - at->radius),
                           at->radius - shrink};
}

void amble_server_note_missed_command(amble_net_server *server, server_character *subject) {
    subject->account.late_tick = server->end.tick;
    subject->exact_reports = 0;
}

/* An excuse lasts for as long as the reports keep differing. */
static void renew_excuses(const report_check *check) {
    const endpoint *end = &check->server->end;
    report_account *account = &check->subject->account;
    if (is_recent(end, account->late_tick, EXCUSE_TIME)) {
        account->late_tick = end->tick;
    }
    if (is_recent(end, account->touched_tick, EXCUSE_TIME) ||
        is_recent(end, check->subject->ghost_tick, EXCUSE_TIME) || check->expected.crushed ||
        amble_touching_is_possible(check->server, check->subject)) {
        account->touched_tick = end->tick;
    }
}

/* What held it up may have been destroyed or teleported, which its client has yet to hear of. */
static void excuse_lost_obstacles(const report_check *check) {
    const endpoint *end = &check->server->end;
    const character_state *state = endpoint_state(end, &check->subject->member);
    report_account *account = &check->subject->account;
    for (uint32_t i = 0; i < account->obstacle_count; i++) {
        collider_id obstacle = account->obstacles[i];
        if (!collider_is_alive(end->world, obstacle) ||
            (!was_touching(state, obstacle.collider) &&
             obstacle.collider != state->frame_body.collider &&
             (collider_is_character(obstacle.collider) ||
              end->world->bodies[obstacle.collider].has_moved))) {
            account->touched_tick = end->tick;
        }
    }
    account->obstacle_count =
        state->contact_count < MOST_OBSTACLES ? state->contact_count : MOST_OBSTACLES;
    memcpy(account->obstacles, state->contacts, account->obstacle_count * sizeof *state->contacts);
}

static amble_net_reason unless_excused(const report_check *check, amble_net_reason reason) {
    const report_account *account = &check->subject->account;
    uint32_t tick = check->server->end.tick;
    return account->late_tick == tick      ? AMBLE_NET_REASON_LATE
           : account->touched_tick == tick ? AMBLE_NET_REASON_TOUCHED
                                           : reason;
}

static double depth_of(amble_world *world, const amble_capsule *capsule,
                       const amble_query_def *query) {
    amble_hit hit;
    amble_bool found = false;
    amble_world_find_penetration(world, capsule, query, &hit, sizeof hit, &found);
    return found ? hit.distance : 0.0;
}

/* The sweep is thin, so that it passes the corners and steps that a real path would go round. */
static bool meets_wall(const report_check *check, vec3 gap) {
    const endpoint *end = &check->server->end;
    const character_state *state = endpoint_state(end, &check->subject->member);
    amble_character_def def;
    amble_character_get_def(end->world, member_character(&check->subject->member), &def,
                            sizeof def);
    amble_query_def query;
    amble_query_def_init(&query, sizeof query);
    query.mask = def.mask;

    amble_capsule expected = capsule_of(state, VEC3_ZERO, 0.0);
    amble_capsule reported = capsule_of(state, gap, 0.0);
    amble_capsule thin = capsule_of(state, VEC3_ZERO, 0.75 * state->stance.radius);
    amble_hit hit;
    amble_bool found = false;
    amble_world_cast_capsule(end->world, &thin, gap, &query, &hit, sizeof hit, &found);
    return (found && hit.distance > 0.0) ||
           depth_of(end->world, &reported, &query) >
               depth_of(end->world, &expected, &query) + WALL_DEPTH;
}

/* From the latest report to a place near the server's, over its ground. */
static double stride_to(const report_check *check, vec3 gap) {
    vec3 from = pose_to_world(&check->frame.pose, check->subject->account.position);
    return vec3_length(
        vec3_flatten(vec3_sub(vec3_add(check->foot, gap), from), check->expected.up));
}

/* On its feet, it may go anywhere that a command could have taken it, as a game's own movement on
 * the client might. Returns by how much it went further; the whole gap if it was not on its feet.
 */
static double level_excess(const report_check *check, vec3 gap) {
    const report_account *account = &check->subject->account;
    double level_gap = vec3_length(vec3_flatten(gap, check->expected.up));
    return account->has_walked ? clamp(stride_to(check, gap) - account->walk_credit, 0.0, level_gap)
                               : level_gap;
}

/* Credit is kept only over the reports that a lossy link may drop: silence earns none. */
static void add_walk_credit(const report_check *check) {
    const net_timing *timing = &check->server->end.timing;
    report_account *account = &check->subject->account;
    /* Abilities and the game's hooks may slow it or hold it, and the server can reproduce all that
     * they do. */
    const character *self = endpoint_character(&check->server->end, &check->subject->member);
    bool only_walks = check->subject->declared.signature == 0 && !self->was_commanded &&
                      !self->is_confined && check->expected.mode == AMBLE_MODE_WALK &&
                      check->expected.timed_move_count == 0;
    account->has_walked = account->has_walked && only_walks &&
                          check->expected.ground == AMBLE_GROUND_STABLE &&
                          check->expected.control >= 1.0 && account->frame == check->frame.id;
    double stride = check->subject->limits.max_move_speed * timing->dt;
    account->walk_credit = min_of(account->walk_credit + stride, stride * timing->command_window);

    /* A belt, or ground with no network id, moves within the frame. */
    vec3 center = vec3_add_scaled(check->foot, check->expected.up, check->expected.radius);
    vec3 slip = vec3_sub(check->expected.ground_velocity, frame_velocity_at(&check->frame, center));
    account->position = vec3_add_scaled(
        account->position, quat_unrotate(check->frame.pose.rotation, slip), timing->dt);
}

static amble_net_reason name_excess(const report_check *check, double level, double upright) {
    const endpoint *end = &check->server->end;
    if (is_recent(end, check->subject->account.effect_tick, EFFECT_MEMORY)) {
        return AMBLE_NET_REASON_IGNORED;
    }
    if (level + upright > end->def.report_budget + TELEPORT_DISTANCE) {
        return AMBLE_NET_REASON_TELEPORT;
    }
    return upright > level ? AMBLE_NET_REASON_FLIGHT : AMBLE_NET_REASON_SPEED;
}

/* Moves the character towards the report, or leaves it and corrects the client. Returns the walk
 * credit that is left for the rest of the way. */
static double weigh_report(const report_check *check, vec3 gap) {
    const endpoint *end = &check->server->end;
    server_character *subject = check->subject;
    vec3 up = check->expected.up;
    double level = level_excess(check, gap);
    double upright = fabs(vec3_dot(gap, up));
    double budget = end->def.report_budget - subject->account.spent;
    bool within_reach = level + upright <= end->def.report_budget + TELEPORT_DISTANCE;
    if (within_reach && meets_wall(check, gap)) {
        request_correction(subject, unless_excused(check, AMBLE_NET_REASON_WALL));
        return 0.0;
    }

    /* The motor makes the move, so no report ever leaves it inside the world. No tick sweeps this
     * move, so it is at most a radius: too short to pass over a pit or a sensor. A rise or drop
     * that the ground explains costs nothing. */
    character_state before = *endpoint_state(end, &subject->member);
    vec3 step = vec3_limit(gap, check->expected.radius);
    bool stable = check->expected.ground == AMBLE_GROUND_STABLE;
    if (within_reach && level + (stable ? 0.0 : upright) <= budget) {
        vec3 moved = amble_state_nudge(end, &subject->member, step);
        level = level_excess(check, step);
        upright = fabs(vec3_dot(stable ? vec3_sub(step, moved) : step, up));
        if (level + upright <= budget) {
            subject->account.spent += level + upright;
            return vec3_length(gap) > check->expected.radius
                       ? max_of(subject->account.walk_credit - stride_to(check, step), 0.0)
                       : 0.0;
        }
        endpoint_set_state(end, &subject->member, &before);
    }
    request_correction(subject, unless_excused(check, name_excess(check, level, upright)));
    return 0.0;
}

/* A value on the edge of a step of its precision may round two ways in one tick. */
static void compare_abilities(const endpoint *end, server_character *subject, uint32_t digest) {
    const character *self = endpoint_character(end, &subject->member);
    ability_summary summary = {&self->state, subject->declared.layouts[AMBLE_OWN_STATE],
                               declared_values(&subject->declared, self, AMBLE_OWN_STATE),
                               &self->def, subject->changed_settings};
    bool agree = digest == amble_abilities_digest(end, &summary, end->tick);
    subject->differing_digests = agree ? 0 : subject->differing_digests + 1;
    bool late = is_recent(end, subject->account.late_tick, EXCUSE_TIME);
    if (subject->differing_digests > (late ? 0 : 1)) {
        request_correction(subject, late ? AMBLE_NET_REASON_LATE : AMBLE_NET_REASON_MISMATCH);
    }
}

static void judge(const report_check *check, const wire_report *report) {
    const endpoint *end = &check->server->end;
    server_character *subject = check->subject;
    bool exact =
        report->fingerprint == amble_state_fingerprint(endpoint_state(end, &subject->member));
    subject->exact_reports = exact ? subject->exact_reports + 1 : 0;
    /* The least difference grows in time, so the two ends set out from the same bits. A state
     * that was left unrounded has not made sure of that. */
    if (!exact && (subject->account.late_tick != 0 || subject->state.unrounded) &&
        is_joining(end, subject)) {
        request_correction(subject, AMBLE_NET_REASON_LATE);
    }
    net_frame told_in = amble_endpoint_frame(end, report->frame);
    if (told_in.id != report->frame) {
        request_correction(subject, AMBLE_NET_REASON_MISMATCH);
        return;
    }
    vec3 reported = pose_to_world(&told_in.pose, restore_vector(report->position, REPORT_STEPS));
    vec3 gap = vec3_sub(reported, check->foot);
    if (subject->mode == AMBLE_NET_PREDICT) {
        if (vec3_length(gap) <= end->def.prediction_tolerance) {
            subject->astray_tick = 0;
        } else if (!amble_touching_may_mend(check->server, subject, vec3_length(gap))) {
            bool late = is_recent(end, subject->account.late_tick, EXCUSE_TIME);
            request_correction(subject, late ? AMBLE_NET_REASON_LATE : AMBLE_NET_REASON_MISMATCH);
        }
        return;
    }
    double credit = 0.0;
    if (vec3_length(gap) > ROUNDING) {
        renew_excuses(check);
        credit = weigh_report(check, gap);
    }

    const stance *taken = &endpoint_state(end, &subject->member)->stance;
    subject->account.walk_credit = credit;
    subject->account.frame = check->frame.id;
    subject->account.position = pose_to_local(&check->frame.pose, taken->foot);
    subject->account.has_walked = taken->ground.state == AMBLE_GROUND_STABLE;
}

void amble_server_check_tick(amble_net_server *server, server_character *subject,
                             const wire_report *report) {
    const endpoint *end = &server->end;
    const character_state *state = endpoint_state(end, &subject->member);
    report_check check = {.server = server,
                          .subject = subject,
                          .frame = amble_endpoint_frame_of(end, state),
                          .foot = state->stance.foot};
    amble_character_get_state(end->world, member_character(&subject->member), &check.expected,
                              sizeof check.expected);
    report_account *account = &subject->account;
    account->spent = max_of(account->spent - end->def.report_leak * end->timing.dt, 0.0);
    add_walk_credit(&check);
    excuse_lost_obstacles(&check);

    amble_touching_follow_up(server, subject);
    if (report && !subject->correction_due) {
        judge(&check, report);
        compare_abilities(end, subject, report->digest);
    }
}
