/* The client's records, which the files of this folder share. */
#ifndef AMBLE_NET_CLIENT_RECORDS_H
#define AMBLE_NET_CLIENT_RECORDS_H

#include "net/client/clock.h"
#include "net/endpoint/body_push.h"
#include "net/endpoint/declarations.h"
#include "net/endpoint/placement.h"
#include "net/endpoint/setting_transfer.h"
#include "net/wire/packet.h"

/* Where a character was at the end of one tick. */
typedef struct pose_sample {
    /* In the frame, and relative to it. The position is that of the lower sphere's centre, which is
     * the point that the ground carries. */
    vec3 position, facing, velocity;

    /* In world axes: gravity does not roll with a deck. */
    vec3 up, step_offset, aim;
    vec3 to_origin; /* from `position` to the position that the game sees */
    double height;
    uint32_t frame;
    amble_ground_state ground;
    amble_mode mode;
} pose_sample;

/* What is on screen, and the error that is fading from it. */
typedef struct character_display {
    double delay;      /* ticks behind the client's tick */
    pose_sample shown; /* in the latest tick, without the error */
    vec3 error;        /* m */
    vec3 facing_error;
    amble_net_view previous, current;
    bool settled;  /* it has been shown where the server, or its own moves, put it */
    bool glides;   /* the error came of meeting another character */
    bool snap_due; /* the next pose is shown at once, with no way leading to it */
} character_display;

/* What an owner remembers of one tick. */
typedef struct owned_tick {
    wire_command command;
    unsigned char input[AMBLE_MAX_INPUT_SIZE]; /* declared, and rounded */
    uint32_t result_tick; /* of `result`, which may be left over from an earlier round */
    framed_state result;
} owned_tick;

/* A pose and its anchor, with the bits that pointed into their packets. */
typedef struct told_pose {
    pose_anchor anchor;
    wire_pose pose;
    kept_bits settings, fields, presses;
} told_pose;

enum { MAX_WAITING_EVENTS = 8 };

/* What the server has said happened to a character that this client does not move. */
typedef struct happening_queue {
    uint32_t latest_ticks[HAPPENING_KINDS];
    amble_net_event events[MAX_WAITING_EVENTS]; /* oldest first */
    uint32_t count;
    bool press_waits;
    kept_bits press;
} happening_queue;

typedef struct client_character {
    net_member member;
    command_limits limits;
    bool interpolate;
    bool absent, was_solid; /* it is not relevant, and has been made to block nothing */

    /* As the latest packet has it, and as the latest tick had it. */
    bool owned, steering;
    bool awaits_server; /* it was owned on the last server, and the new one has not said so yet */
    uint8_t epoch, sent_epoch;
    amble_net_mode mode;

    /* Received, and waiting for the next tick. */
    bool has_new_state, has_new_pose;
    state_record new_state;
    kept_bits new_settings, new_fields; /* of the new state */
    uint32_t new_state_tick;
    told_pose new_pose;
    uint32_t new_pose_tick;
    happening_queue happenings;
    effect effects[MAX_PENDING_EFFECTS];
    uint32_t effect_count;
    uint8_t effects_applied;

    declarations declared;
    bool mismatched;               /* the server has declared something else */
    amble_character_def given_def; /* by the game, for whatever the server has not changed */
    amble_character_def seen_def;  /* as the latest tick left it */
    setting_set told_settings;     /* in the latest state */
    unsigned char given_input[AMBLE_MAX_INPUT_SIZE]; /* by the game, for this tick */

    wire_command next_command;
    owned_tick *past; /* by tick, modulo the history; null until it is first owned */

    /* `latest` is as far as it has been simulated. `base` is the server's latest word on it. */
    framed_state latest, base;
    uint32_t latest_tick, base_tick;

    /* The plan for the client's current tick. */
    uint32_t state_due, pose_due; /* the ticks in which those apply; 0 for none */
    uint32_t guess_due;           /* an earlier one, for which the new pose is traced back */
    uint32_t goal_tick;           /* to which it is to be simulated */
    uint32_t blend_from;          /* the tick of its previous pose, if it is interpolated */
    bool in_contact;              /* it, or one that this client moves, may meet the other */
    bool meets_body;              /* it is near a body that is predicted */
    bool stepping;                /* in the tick that is being run */

    uint32_t first_sample_tick;
    pose_sample *samples; /* by tick, modulo the history; they follow this record in memory */
    character_display display;
} client_character;

/* Where a body is shown, and the error that is fading from that. */
typedef struct body_display {
    vec3 shift; /* m */
    vec3 turn;  /* rad, as a rotation vector about its origin */
    amble_pose previous, current;
} body_display;

typedef struct client_body {
    net_member member;
    amble_net_body_mode mode;
    bool absent; /* it is not relevant, and has been taken out of its layers */
    uint64_t layers;
    bool has_motion, has_new_motion;
    wire_motion motion;
    uint32_t motion_tick;

    /* A predicted body goes on from the server's word on it in `base_tick`. */
    bool predicted;
    uint32_t base_tick, predicted_tick;
    body_push push;           /* in `predicted_tick` */
    const net_member *pusher; /* the character for whose sake it is predicted, in this tick */

    bool has_news;       /* that may have moved its past */
    amble_pose believed; /* a tick ago, before that news */
    body_display display;
    body_travel *travels; /* by tick, modulo the history; they follow this record in memory */
} client_body;

/* The latest news of a character or body, kept whether or not the game has added it. */
typedef struct known_member {
    uint32_t key;
    bool relevant;          /* as the server last said */
    bool awaits_server;     /* only the last server has said so */
    bool reported_relevant; /* as the game last heard */
    uint32_t tick;          /* of the news; 0 if there is none */
    union {
        told_pose pose;
        wire_motion motion;
    } as;
} known_member;

typedef struct sent_packet {
    uint32_t tick;
    double sent_at; /* by net_clock.elapsed */
} sent_packet;

struct amble_net_client {
    endpoint end;
    net_clock clock;
    amble_net_stats stats;
    uint32_t snapshot_tick;      /* of the latest packet received */
    uint32_t run_limit;          /* of that packet */
    bool limit_is_new;           /* the ticks that are due were counted without it */
    uint32_t acknowledged_tick;  /* of the latest that a tick has taken in */
    uint32_t ticked_to;          /* as end.tick, which a leap leaves ahead of it */
    uint32_t packet_tick;        /* of the latest packet written */
    bool awaits_server;          /* nothing has come from the new one */
    uint32_t settling_until;     /* the snapshot by which that must have spoken of all; 0 if past */
    LIST_OF(known_member) known; /* by key */
    LIST_OF(amble_net_body_step) body_steps; /* room for every body */
    sent_packet *sent; /* by tick, modulo the history; they follow this record in memory */
};

static inline client_character *client_character_at(const amble_net_client *client, uint32_t i) {
    return (client_character *)client->end.characters.by_id.items[i];
}

static inline client_body *client_body_at(const amble_net_client *client, uint32_t i) {
    return (client_body *)client->end.bodies.by_id.items[i];
}

/* Whether this client moves it, in the client's own tick. */
static inline bool is_driven(const client_character *subject) {
    return subject->owned && subject->mode != AMBLE_NET_FOLLOW_SERVER;
}

static inline bool is_interpolated(const client_character *subject) {
    return subject->interpolate && !subject->owned;
}

/* The earliest tick that the history holds. */
static inline uint32_t oldest_tick(const amble_net_client *client) {
    uint32_t span = client->end.timing.history - 1;
    return client->end.tick > span ? client->end.tick - span : 0;
}

/* The first tick in the history that the client has not run; before the current one after a leap.
 */
static inline uint32_t first_skipped_tick(const amble_net_client *client) {
    return client->ticked_to >= oldest_tick(client) ? client->ticked_to + 1 : oldest_tick(client);
}

#endif
