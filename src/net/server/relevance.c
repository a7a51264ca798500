#include "net/server/relevance.h"

#include <float.h>

#include "net/server/tracking.h"

#define LEAVING_RADII 1.1         /* so that nothing at the edge comes and goes */
#define ADJACENT_REACH 1.5        /* m */
#define HALF_URGENCY_DISTANCE 5.0 /* m */
#define MAX_PRIORITY 1e6
#define SMALL_BODY_REACHES 0.5 /* a longer body is measured for every client */
#define ENDLESS_RADIUS 1e100   /* m; its square does not overflow */

/* The old list and the new are both in order of key, and are walked together. */
typedef struct survey {
    const amble_net_server *server;
    packet_scratch *scratch;
    server_peer *peer;
    uint32_t client;
    uint32_t next_old;
    bool out_of_memory;
} survey;

static double radius_of(const endpoint *end) {
    double radius = end->def.relevance_radius;
    return radius == 0.0 ? ENDLESS_RADIUS : min_of(radius, ENDLESS_RADIUS);
}

static double reach_of(const endpoint *end) {
    return LEAVING_RADII * radius_of(end);
}

static bool index_bodies(amble_net_server *server) {
    const endpoint *end = &server->end;
    uint32_t count = end->bodies.by_id.count;
    uint32_t words = count / POINTS_IN_A_WORD + 1;
    if (!LIST_RESERVE(end->memory, server->body_centers, count) ||
        !LIST_RESERVE(end->memory, server->large_bodies, words)) {
        return false;
    }
    memset(server->large_bodies.items, 0, words * sizeof(uint32_t));
    double longest = SMALL_BODY_REACHES * reach_of(end);
    for (uint32_t i = 0; i < count; i++) {
        const body_object *body =
            world_find_body(end->world, member_body(&server_body_at(server, i)->member));
        bool is_small = body && vec3_largest(bounds_size(body->box)) <= longest;
        server->body_centers.items[i] = is_small ? bounds_center(body->box) : VEC3_ZERO;
        if (!is_small) {
            add_to_set(server->large_bodies.items, i);
        }
    }
    return amble_nearness_build(&server->body_nearness, end->memory, server->body_centers.items,
                                count, reach_of(end) + 0.5 * longest);
}

amble_result amble_relevance_prepare(amble_net_server *server) {
    const endpoint *end = &server->end;
    if (server->centers_tick == end->tick && server->centers_version == server->roster_version) {
        return AMBLE_OK;
    }
    RETURN_IF_FAILED(amble_endpoint_check_members(end));
    if (!LIST_RESERVE(end->memory, server->centers, end->characters.by_id.count)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < end->characters.by_id.count; i++) {
        server_character *subject = server_character_at(server, i);
        amble_server_track_pose(server, subject);
        server->centers.items[i] = subject->center;
    }
    if (!amble_nearness_build(&server->nearness, end->memory, server->centers.items,
                              end->characters.by_id.count, reach_of(end)) ||
        !index_bodies(server)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    server->centers_tick = end->tick;
    server->centers_version = server->roster_version;
    return AMBLE_OK;
}

static vec3 nearest_in_box(const bounds *box, vec3 point) {
    return vec3_min(vec3_max(point, box->min), box->max);
}

/* Distances are from the client's viewpoint, which is at its first character, or from any other. */
static const server_character *second_owned(const server_peer *peer) {
    return peer->first_owned ? peer->first_owned->next_owned : NULL;
}

static double squared_distance_to_point(vec3 viewpoint, const server_character *own, vec3 point) {
    double least = vec3_length_squared(vec3_sub(point, viewpoint));
    for (; own; own = own->next_owned) {
        least = min_of(least, vec3_length_squared(vec3_sub(point, own->center)));
    }
    return least;
}

static double distance_to_box(const server_peer *peer, const bounds *box) {
    double least = vec3_length(vec3_sub(nearest_in_box(box, peer->viewpoint), peer->viewpoint));
    for (const server_character *own = second_owned(peer); own; own = own->next_owned) {
        least = min_of(least, vec3_length(vec3_sub(nearest_in_box(box, own->center), own->center)));
    }
    return least;
}

static void keep(survey *scan, interest entry) {
    interest *kept = LIST_APPEND(scan->server->end.memory, scan->scratch->interests);
    if (kept) {
        *kept = entry;
    }
    scan->out_of_memory = scan->out_of_memory || !kept;
}

/* Whatever the old list has before this key has left. Returns its entry for the key, if any. */
static const interest *advance_to(survey *scan, uint32_t key) {
    const server_peer *peer = scan->peer;
    for (; scan->next_old < peer->interests.count; scan->next_old++) {
        const interest *old = &peer->interests.items[scan->next_old];
        if (old->key >= key) {
            return old->key == key ? old : NULL;
        }
        if (old->member && old->announced) {
            keep(scan,
                 (interest){.key = old->key, .urgency = FLT_MAX, .announced = true, .due = true});
        } else if (!old->member && !old->news.confirmed) {
            keep(scan, *old);
        }
    }
    return NULL;
}

static bool is_in_range(const survey *scan, const interest *old, double distance) {
    const endpoint *end = &scan->server->end;
    return distance <= (old && old->member ? reach_of(end) : radius_of(end));
}

static interest carry_over(survey *scan, const interest *old, interest fresh) {
    fresh.sent_tick = scan->server->end.tick - 1;
    if (!old) {
        return fresh;
    }
    scan->next_old++;
    fresh.announced = old->announced;
    return old->member && old->added_at == fresh.added_at ? *old : fresh;
}

static float urgency_at(double distance, double priority) {
    return (float)(min_of(priority, MAX_PRIORITY) / (distance + HALF_URGENCY_DISTANCE));
}

static double ask_priority(const survey *scan, uint32_t id, double distance) {
    const endpoint *end = &scan->server->end;
    return end->def.priority ? end->def.priority(end->def.context, scan->client, id, distance)
                             : 1.0;
}

static void consider_character(survey *scan, server_character *subject, double distance) {
    uint32_t id = subject->member.id;
    const interest *old = advance_to(scan, id);
    bool owned = subject->owner == scan->client;
    double priority = owned                              ? MAX_PRIORITY
                      : is_in_range(scan, old, distance) ? ask_priority(scan, id, distance)
                                                         : 0.0;
    if (!(priority > 0.0)) {
        return;
    }
    interest entry = carry_over(
        scan, old,
        (interest){.key = id, .added_at = subject->added_at, .member = &subject->member});
    entry.urgency = urgency_at(distance, priority);
    entry.adjacent = !owned && distance <= subject->height + ADJACENT_REACH;
    entry.announced = entry.announced || owned;
    keep(scan, entry);

    /* A pose means nothing without its frame. */
    uint32_t frame =
        subject->anchor_frame == 0
            ? NO_INDEX
            : amble_roster_find_position(&scan->server->end.bodies, subject->anchor_frame);
    if (frame != NO_INDEX) {
        add_to_set(scan->scratch->carriers.items, frame);
    }
}

static void consider_body(survey *scan, server_body *subject, bool needed) {
    const body_object *body =
        world_find_body(scan->server->end.world, member_body(&subject->member));
    if (subject->motion_version == 0 || !body) {
        return;
    }
    uint32_t key = BODY_KEY + subject->member.id;
    const interest *old = advance_to(scan, key);
    double distance = distance_to_box(scan->peer, &body->box);
    if (needed || is_in_range(scan, old, distance)) {
        interest entry = carry_over(
            scan, old,
            (interest){.key = key, .added_at = subject->added_at, .member = &subject->member});
        entry.urgency = urgency_at(distance, 1.0);
        entry.adjacent = distance <= 2.0 * ADJACENT_REACH;
        keep(scan, entry);
    }
}

static void search_around(const nearness_index *index, const server_peer *peer, uint32_t *found) {
    amble_nearness_search(index, peer->viewpoint, found);
    for (const server_character *own = second_owned(peer); own; own = own->next_owned) {
        amble_nearness_search(index, own->center, found);
    }
}

static void consider_bodies(survey *scan) {
    const amble_net_server *server = scan->server;
    const uint32_t *carriers = scan->scratch->carriers.items;
    uint32_t *near = scan->scratch->near_bodies.items;
    memcpy(near, server->large_bodies.items, server->body_nearness.words * sizeof *near);
    search_around(&server->body_nearness, scan->peer, near);
    for (uint32_t word = 0; word < server->body_nearness.words; word++) {
        for (uint32_t bits = near[word] | carriers[word]; bits != 0; bits &= bits - 1) {
            uint32_t bit = lowest_bit(bits);
            consider_body(scan, server_body_at(server, word * POINTS_IN_A_WORD + bit),
                          carriers[word] >> bit & 1U);
        }
    }
}

/* In order of id. Returns how many there are. */
static uint32_t list_candidates(const amble_net_server *server, const server_peer *peer,
                                packet_scratch *scratch) {
    uint32_t *near = scratch->near.items;
    const server_character *others = second_owned(peer);
    memset(near, 0, server->nearness.words * sizeof *near);
    search_around(&server->nearness, peer, near);
    const vec3 viewpoint = peer->viewpoint;
    double reach = reach_of(&server->end);
    uint32_t count = 0;
    for (uint32_t word = 0; word < server->nearness.words; word++) {
        for (uint32_t bits = near[word]; bits != 0; bits &= bits - 1) {
            uint32_t i = word * POINTS_IN_A_WORD + lowest_bit(bits);
            double squared = squared_distance_to_point(viewpoint, others, server->centers.items[i]);
            /* No branch, since none could be foreseen. */
            scratch->candidates.items[count] = (candidate){squared, i};
            count += squared <= reach * reach;
        }
    }
    return count;
}

amble_result amble_relevance_survey(const amble_net_server *server, uint32_t client,
                                    packet_scratch *scratch) {
    const endpoint *end = &server->end;
    server_peer *peer = &server->peers[client - 1];
    uint32_t body_words = server->body_nearness.words;
    if (!LIST_RESERVE(end->memory, scratch->carriers, body_words) ||
        !LIST_RESERVE(end->memory, scratch->near_bodies, body_words) ||
        !LIST_RESERVE(end->memory, scratch->near, server->nearness.words) ||
        !LIST_RESERVE(end->memory, scratch->candidates, end->characters.by_id.count)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    peer->viewpoint = peer->first_owned ? peer->first_owned->center : peer->viewpoint;
    survey scan = {server, scratch, peer, client, 0, false};
    scratch->interests.count = 0;
    memset(scratch->carriers.items, 0, body_words * sizeof(uint32_t));
    uint32_t candidate_count = list_candidates(server, peer, scratch);
    for (uint32_t i = 0; i < candidate_count; i++) {
        const candidate *next = &scratch->candidates.items[i];
        consider_character(&scan, server_character_at(server, next->index),
                           sqrt(next->squared_distance));
    }
    consider_bodies(&scan);
    advance_to(&scan, UINT32_MAX);

    uint32_t count = scratch->interests.count;
    if (scan.out_of_memory || !LIST_RESERVE(end->memory, peer->interests, count)) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        peer->interests.items[i] = scratch->interests.items[i];
    }
    peer->interests.count = count;
    peer->surveyed_version = server->roster_version;
    return AMBLE_OK;
}
