#include "net/server/touching.h"

#include "geometry/segment.h"
#include "net/server/correction.h"

/* A client has other characters and replicated bodies only roughly where the server has them. */
#define UNSETTLED_TIME 1.0  /* s after its last move for which one may be far off */
#define UNSETTLED_REACH 5.0 /* m */
#define SETTLED_REACH 0.2   /* m */
#define CONTACT_REACH 0.25  /* m */
#define MENDABLE_ERROR 0.05 /* m */

/* A negative reach leaves those things out. */
typedef struct neighbor_search {
    const endpoint *end;
    const server_character *subject;
    double settled_reach, unsettled_reach;
    bool found;
} neighbor_search;

static void consider_neighbor(void *context, uint32_t index) {
    neighbor_search *search = context;
    const endpoint *end = search->end;
    const net_member *own = &search->subject->member;
    const server_character *other = (const server_character *)amble_roster_find_handle(
        &end->characters, index, world_character_id(end->world, index).generation);
    if (!other || other == search->subject || search->found) {
        return;
    }
    double reach = is_recent(end, other->moved_tick, UNSETTLED_TIME) ? search->unsettled_reach
                                                                     : search->settled_reach;
    capsule_shape mine = stance_capsule(&endpoint_state(end, own)->stance);
    capsule_shape theirs = stance_capsule(&endpoint_state(end, &other->member)->stance);
    search->found = reach >= 0.0 && amble_endpoint_can_meet(end, own, &other->member) &&
                    capsule_touch(&mine, &theirs).gap <= reach;
}

static bool is_near_character(const amble_net_server *server, const server_character *subject,
                              double settled_reach, double unsettled_reach) {
    const endpoint *end = &server->end;
    neighbor_search search = {end, subject, settled_reach, unsettled_reach, false};
    capsule_shape capsule = stance_capsule(&endpoint_state(end, &subject->member)->stance);
    bounds box = capsule_bounds(&capsule, unsettled_reach);
    amble_grid_visit(&end->world->grid, &box, consider_neighbor, &search);
    return search.found;
}

static bool is_near_replicated_body(const amble_net_server *server, const server_character *subject,
                                    double settled_reach, double unsettled_reach, uint32_t except) {
    const endpoint *end = &server->end;
    capsule_shape own = stance_capsule(&endpoint_state(end, &subject->member)->stance);
    const amble_world *world = end->world;
    bounds box = capsule_bounds(&own, unsettled_reach);
    box_walk walk;
    box_walk_start(&walk, world->mover_root, world->fixed_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &box)) != NO_INDEX;) {
        const server_body *other = (const server_body *)amble_roster_find_handle(
            &end->bodies, index, world_body_id(world, index).generation);
        if (!other) {
            continue;
        }
        const body_object *body = &world->bodies[index];
        bool unsettled =
            is_recent(end, other->motion_tick, UNSETTLED_TIME) ||
            int_vec3_reach(other->motion.linear) + int_vec3_reach(other->motion.angular) > 0;
        double reach = unsettled ? unsettled_reach : settled_reach;
        bounds around = capsule_bounds(&own, reach);
        if (other->mode == AMBLE_NET_BODY_REPLICATED && other->member.id != except &&
            (!body->sensor || body->volume != AMBLE_VOLUME_NONE) && reach >= 0.0 &&
            bounds_overlap(&around, &body->box)) {
            return true;
        }
    }
    return false;
}

bool amble_touching_is_possible(const amble_net_server *server, const server_character *subject) {
    return is_near_character(server, subject, SETTLED_REACH, UNSETTLED_REACH) ||
           is_near_replicated_body(server, subject, SETTLED_REACH, UNSETTLED_REACH, 0);
}

void amble_touching_note_departure(const amble_net_server *server, bounds box) {
    box = bounds_grow(box, UNSETTLED_REACH);
    for (uint32_t i = 0; i < server->end.def.max_clients; i++) {
        for (server_character *own = server->peers[i].first_owned; own; own = own->next_owned) {
            if (own->mode == AMBLE_NET_FOLLOW_CLIENT &&
                bounds_overlap(&box, &(bounds){own->center, own->center})) {
                own->ghost_tick = server->end.tick;
            }
        }
    }
}

void amble_touching_note_character_gone(const amble_net_server *server,
                                        const server_character *subject) {
    if (subject->pose_version != 0) {
        amble_touching_note_departure(
            server, bounds_around(subject->center, vec3_splat(subject->height / 2.0)));
    }
}

/* Whether it is against, or has only just left, something on the move, other than its ground. */
static bool is_being_touched(const amble_net_server *server, const server_character *subject) {
    const endpoint *end = &server->end;
    uint32_t ground = amble_endpoint_frame_of(end, endpoint_state(end, &subject->member)).id;
    return is_near_character(server, subject, -1.0, CONTACT_REACH) ||
           is_near_replicated_body(server, subject, -1.0, CONTACT_REACH, ground);
}

void amble_touching_follow_up(const amble_net_server *server, server_character *subject) {
    const endpoint *end = &server->end;
    bool awaits_report =
        !subject->epoch_reached && subject->state.reason != AMBLE_NET_REASON_SWITCH;
    if (subject->mode != AMBLE_NET_PREDICT) {
        if (awaits_report && is_being_touched(server, subject)) {
            request_correction(subject, AMBLE_NET_REASON_TOUCHED);
        }
        return;
    }
    /* A client that predicts replays the contact itself, and needs only to hear how it ended. */
    if (!awaits_report) {
        return;
    }
    if (!is_being_touched(server, subject)) {
        if (subject->contact_tick > subject->state_tick) {
            request_correction(subject, AMBLE_NET_REASON_TOUCHED);
        }
    } else if (endpoint_state(end, &subject->member)->contact_count > 0) {
        subject->contact_tick = end->tick;
    }
}

bool amble_touching_may_mend(const amble_net_server *server, server_character *subject,
                             double error) {
    const endpoint *end = &server->end;
    subject->astray_tick = subject->astray_tick ? subject->astray_tick : end->tick;
    uint32_t patience = ticks_in(&end->timing, min_of(owner_of(server, subject)->stats.round_trip,
                                                      LONGEST_AWAITED_TRIP)) +
                        end->timing.command_window + end->timing.snapshot_interval;
    return error <= MENDABLE_ERROR && end->tick - subject->astray_tick <= patience &&
           is_being_touched(server, subject);
}
