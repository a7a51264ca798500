/* What a server and a client have in common: settings, and who is who by network id. */
#ifndef AMBLE_NET_ENDPOINT_ENDPOINT_H
#define AMBLE_NET_ENDPOINT_ENDPOINT_H

#include "amble/net.h"
#include "character/population.h"
#include "net/endpoint/roster.h"
#include "net/endpoint/timing.h"
#include "net/wire/command.h"
#include "net/wire/frame.h"
#include "world/chosen_step.h"

/* What both ends do to an owner's command before it runs. */
typedef struct command_limits {
    double max_move_speed; /* m/s */
    double min_height;     /* m */
    bool forbid_root_motion;
} command_limits;

static inline command_limits limits_of_def(const amble_net_character_def *def) {
    return (command_limits){def->max_move_speed, def->min_height, def->forbid_root_motion != 0};
}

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
    /* The network has put it where it is now, so no step is left for it to catch up with. */
    character_at(end->world, member->index)->state.flags &= ~(uint32_t)STATE_BEHIND;
}

void amble_endpoint_free(endpoint *end);

/* The error for a packet that could not be read. `if_older` is for an earlier format. */
amble_result amble_endpoint_refuse_packet(const endpoint *end, const void *packet, size_t size,
                                          amble_result if_older);

/* Whether a call that changes it may go ahead. */
amble_result amble_endpoint_enter(const endpoint *end);
amble_result amble_endpoint_add_body(endpoint *end, uint32_t id, amble_body_id handle,
                                     amble_net_body_mode mode, size_t size, net_member **added);
amble_result amble_endpoint_add_alias(endpoint *end, uint32_t id, amble_body_id alias);
amble_result amble_endpoint_remove_body(endpoint *end, uint32_t id);
void amble_endpoint_make_manual(const endpoint *end, amble_character_id handle);

/* It stays manual until the game says otherwise. */
void amble_endpoint_let_go(const endpoint *end, const net_member *member);

/* Fails if the game has destroyed a character or body without removing it. */
amble_result amble_endpoint_check_members(const endpoint *end);

/* The first counts the tick. The second returns the first failure of the core within it. */
amble_result amble_endpoint_begin_tick(endpoint *end);
amble_result amble_endpoint_finish_tick(endpoint *end);

/* The body with this network id as it stands; the world's frame if there is none. */
net_frame amble_endpoint_frame(const endpoint *end, uint32_t id);

/* The network id of a body or of its alias; 0 if it has none. */
uint32_t amble_endpoint_body_id(const endpoint *end, collider_id handle);

/* The other way round; NO_COLLIDER_ID if there is none. */
static inline collider_id endpoint_find_body(const endpoint *end, uint32_t id) {
    const net_member *member = amble_roster_find(&end->bodies, id);
    return member ? (collider_id){member->index, member->generation} : NO_COLLIDER_ID;
}

/* The frame in which a character's pose travels. */
net_frame amble_endpoint_frame_of(const endpoint *end, const character_state *state);

bool amble_endpoint_can_meet(const endpoint *end, const net_member *one, const net_member *other);
amble_command amble_endpoint_limit_command(const endpoint *end, const net_member *member,
                                           const wire_command *command,
                                           const command_limits *limits);

/* What is in force when `next` arrives before `waiting` has run. */
wire_command amble_endpoint_merge_commands(const endpoint *end, const net_member *member,
                                           const wire_command *waiting, const wire_command *next);

void amble_endpoint_apply_effect(const endpoint *end, const net_member *member,
                                 const effect *record);

/* Calls the game's before_tick, and enters the character for the next step. */
void amble_endpoint_choose(endpoint *end, const net_member *member, uint32_t tick_number,
                           uint32_t flags);
void amble_endpoint_step(endpoint *end, const step_observer *observer);

/* For a failure within a tick, which goes on. */
static inline void endpoint_note_result(endpoint *end, amble_result result) {
    end->tick_result = end->tick_result == AMBLE_OK ? result : end->tick_result;
}

#endif
