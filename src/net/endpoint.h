/* What a server and a client have in common: settings, and who is who by network id. */
#ifndef AMBLE_NET_ENDPOINT_H
#define AMBLE_NET_ENDPOINT_H

#include "amble/net.h"
#include "character/population.h"
#include "net/command.h"
#include "net/frame.h"

#include <float.h>

#define MAX_TICK_NUMBER 0xfff00000U /* over two years at 60 Hz */

/* The settings, in ticks. */
typedef struct net_timing {
    double rate; /* Hz */
    double dt;   /* s */
    uint32_t snapshot_interval, command_interval;
    uint32_t command_margin; /* by which a command's first copy should arrive early */
    uint32_t command_window; /* commands in a packet */
    uint32_t history;
    uint32_t max_extrapolation, interpolation_delay;
} net_timing;

/* The first field of each end's record of a character or body. */
typedef struct net_member {
    uint32_t id;
    uint32_t index, generation; /* its handle in the world */
} net_member;

typedef struct roster {
    LIST_OF(net_member *) by_id;    /* sorted */
    LIST_OF(net_member *) by_index; /* of the handle; null where there is none */
} roster;

typedef struct endpoint {
    amble_world *world;
    allocator *memory;
    amble_net_def def;
    net_timing timing;
    roster characters, bodies;
    LIST_OF(net_member) aliases; /* of bodies, by the index of the handle */
    uint32_t tick;
    bool ticking; /* callbacks may be running */
    amble_result tick_result;
} endpoint;

static inline amble_character_id member_character(const net_member *member) {
    return (amble_character_id){member->index, member->generation};
}

static inline amble_body_id member_body(const net_member *member) {
    return (amble_body_id){member->index, member->generation};
}

static inline net_member member_of_def(const amble_net_character_def *def) {
    return (net_member){def->id, def->character.index, def->character.generation};
}

/* These three are for a character that is known to exist. */
static inline const character *endpoint_character(const endpoint *end, const net_member *member) {
    return end->world->population->characters[member->index];
}

static inline const character_state *endpoint_state(const endpoint *end, const net_member *member) {
    return &endpoint_character(end, member)->state;
}

static inline void endpoint_set_state(const endpoint *end, const net_member *member,
                                      const character_state *state) {
    amble_character_adopt_state(end->world, member->index, state);
}

/* At least one. */
static inline uint32_t ticks_in(const net_timing *timing, double seconds) {
    return (uint32_t)max_of(floor(seconds * timing->rate + 0.5), 1.0);
}

static inline amble_result check_packet_buffer(const void *owner, const void *packet,
                                               size_t capacity, const size_t *size) {
    if (!owner || !packet || !size) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    return capacity >= AMBLE_NET_MAX_PACKET ? AMBLE_OK : AMBLE_ERROR_BUFFER_TOO_SMALL;
}

/* ---- roster.c ---- */

net_member *amble_roster_find(const roster *list, uint32_t id);
net_member *amble_roster_find_handle(const roster *list, uint32_t index, uint32_t generation);

/* Allocates a zeroed record of `size` bytes that starts with `member`. Null if memory runs out. */
void *amble_roster_add(roster *list, allocator *memory, net_member member, size_t size);
void amble_roster_remove(roster *list, allocator *memory, net_member *member);
void amble_roster_free(roster *list, allocator *memory);

static inline amble_result check_new_id(const roster *list, uint32_t id) {
    bool usable = id >= 1 && id <= AMBLE_NET_MAX_ID && !amble_roster_find(list, id);
    return usable ? AMBLE_OK : AMBLE_ERROR_VALUE_OUT_OF_RANGE;
}

static inline amble_result check_new_handle(const roster *list, net_member member) {
    bool taken = amble_roster_find_handle(list, member.index, member.generation) != NULL;
    return taken ? AMBLE_ERROR_VALUE_OUT_OF_RANGE : AMBLE_OK;
}

/* ---- settings.c ---- */

amble_result amble_endpoint_init(endpoint *end, amble_world *world, const amble_net_def *def);
amble_result amble_endpoint_read_character_def(const endpoint *end,
                                               const amble_net_character_def *given,
                                               amble_net_character_def *def);

/* ---- stats.c ---- */

amble_result amble_stats_copy(const amble_net_stats *from, amble_net_stats *to, size_t size);

/* Counts a packet and what became of it, and passes the result on. */
amble_result amble_stats_count_packet(amble_net_stats *stats, size_t size, amble_result result,
                                      bool forbidden);
void amble_stats_add_round_trip(amble_net_stats *stats, double seconds);

/* Counts a full state and tells the game of it, unless it is only a switch. */
void amble_endpoint_report(const endpoint *end, amble_net_stats *stats, uint32_t id,
                           amble_net_reason reason, uint32_t tick);

/* ---- endpoint.c ---- */

void amble_endpoint_free(endpoint *end);

/* Whether a call that changes it may go ahead. */
amble_result amble_endpoint_enter(const endpoint *end);
amble_result amble_endpoint_add_body(endpoint *end, uint32_t id, amble_body_id handle,
                                     amble_net_body_mode mode, size_t size, net_member **added);
amble_result amble_endpoint_add_alias(endpoint *end, uint32_t id, amble_body_id alias);
amble_result amble_endpoint_remove_body(endpoint *end, uint32_t id);
void amble_endpoint_make_manual(const endpoint *end, amble_character_id handle);

/* Fails if the game has destroyed a character or body without removing it. */
amble_result amble_endpoint_check_members(const endpoint *end);

/* The first counts the tick. The second returns the first failure of the core within it. */
amble_result amble_endpoint_begin_tick(endpoint *end);
amble_result amble_endpoint_finish_tick(endpoint *end);

/* The body with this network id as it stands; the world's frame if there is none. */
net_frame amble_endpoint_frame(const endpoint *end, uint32_t id);

/* The frame in which a character's pose travels. */
net_frame amble_endpoint_frame_of(const endpoint *end, const character_state *state);

bool amble_endpoint_can_meet(const endpoint *end, const net_member *one, const net_member *other);
void amble_endpoint_set_command(const endpoint *end, const net_member *member,
                                const wire_command *command, double max_move_speed);
void amble_endpoint_apply_effect(const endpoint *end, const net_member *member,
                                 const effect *record);

/* A character's tick in its two phases, so that all can ride their ground before any moves. */
void amble_endpoint_begin_character(endpoint *end, const net_member *member, uint32_t tick_number,
                                    uint32_t flags);
void amble_endpoint_finish_character(endpoint *end, const net_member *member);

#endif
