/* The server's records, which the files of this folder share. */
#ifndef AMBLE_NET_SERVER_RECORDS_H
#define AMBLE_NET_SERVER_RECORDS_H

#include "net/endpoint/body_push.h"
#include "net/endpoint/declarations.h"
#include "net/endpoint/placement.h"
#include "net/endpoint/setting_transfer.h"
#include "net/server/nearness.h"
#include "net/wire/packet.h"

#define COMMAND_HOLD_TIME 0.5    /* s for which a silent client's last command stays in force */
#define LONGEST_AWAITED_TRIP 0.5 /* s; a client can make its round trip seem any length */

/* Whether one client has one version of something. Packets from `first_tick` to `last_tick` all
 * carried it, so word of any of them confirms it. All zeros is nothing sent. */
typedef struct delivery {
    uint32_t version;
    uint32_t first_tick, last_tick;
    bool confirmed;
} delivery;

/* By how many ticks a client's packets arrive early. */
typedef struct lead_watch {
    double latest, mean, jitter;
    /* Snapshots from `first_tick` to `last_tick` forbid it to run more than `limit` past them. */
    uint32_t limit, first_tick, last_tick;
} lead_watch;

/* A character that a client may still take for its own. */
typedef struct former_character {
    uint32_t id;
    uint32_t named_tick; /* of its loss, or of the latest packet that named it */
    uint8_t epoch;
    bool owes_release; /* it exists, and the client has yet to hear that it has lost it */
    delivery release;
} former_character;

/* Something that a client is told of, or has yet to hear the last of. */
typedef struct interest {
    uint32_t key;
    uint32_t added_at;  /* its member's, which tells a new one under the same id */
    net_member *member; /* null once it has left */
    delivery news;      /* of its pose or motion, or of its leaving */
    delivery anchor;
    float urgency;      /* for each tick that it waits */
    uint32_t sent_tick; /* or in which the client last had the latest */
    bool announced;     /* the client may have heard of it */
    bool due;           /* in the current snapshot */
    bool adjacent;      /* to one of the client's own characters */
    bool chosen;        /* for the packet that is being written */
} interest;

typedef struct server_peer {
    amble_net_stats stats;
    bool connected;

    /* What it has sent. */
    uint32_t newest_tick; /* 0 before its first packet */
    uint32_t newest_arrival;
    uint32_t acknowledged_tick;
    uint64_t acknowledged_bits; /* bit n: it took the packet of acknowledged_tick - n */
    lead_watch watch;

    struct server_character *first_owned; /* a list in order of id */
    LIST_OF(former_character) former;

    /* What it is sent. */
    uint32_t packet_tick;        /* of the latest */
    uint32_t urgent_until;       /* a packet goes in every tick up to this one */
    bool backlog;                /* some of the current snapshot did not fit in a packet */
    bool packet_due, survey_due; /* between the planning of a packet and its writing */
    uint32_t surveyed_version;   /* of the roster, when its interests were last chosen */
    double spare_bytes;          /* of its budget; negative for a debt */
    vec3 viewpoint;              /* m */
    LIST_OF(interest) interests; /* by key */
} server_peer;

/* A wire_command in less than half the room. What a client may honestly ask for fits. */
typedef struct stored_command {
    int32_t move[3], root_motion[3];
    int32_t forward, height;
    int16_t look[3];
    uint8_t effect_count, buttons;
} stored_command;

/* One tick of the owner's input. */
typedef struct input_slot {
    uint32_t tick;
    uint8_t epoch, report_epoch;
    bool has_report;
    stored_command command;
    wire_report report;
} input_slot;

typedef struct pending_effect {
    effect record;
    uint32_t issued_tick;
    delivery sent;
} pending_effect;

enum { MOST_OBSTACLES = 3 };

/* What the server holds for and against a client that it follows. */
typedef struct report_account {
    double spent;       /* m of the budget */
    uint32_t frame;     /* of `position`; the server's own, whichever the report was in */
    vec3 position;      /* m; where the latest report left it, carried along by its ground since */
    double walk_credit; /* m that it could have walked since then */
    bool has_walked;    /* on stable ground and in control, in every tick since */
    uint32_t effect_tick; /* of the latest effect; 0 if none */
    /* For a while after these ticks, a bad report is corrected without blame. 0 is never. */
    uint32_t late_tick, touched_tick;
    uint32_t obstacle_count;
    collider_id obstacles[MOST_OBSTACLES]; /* that it touched in the tick before */
} report_account;

/* How far its owner's root motion may take a character from the ground, and how far it has. */
typedef struct flight_budget {
    double max_rise, max_air_time;
    double rise; /* m above its last stable ground */
    uint32_t air_ticks;
    vec3 start; /* m; where it was as the tick began */
} flight_budget;

/* Where a character was at the end of one tick. */
typedef struct past_capsule {
    vec3 center;                  /* m, in the frame; of the lower sphere */
    vec3 up;                      /* in world axes */
    float heading[3];             /* in the frame */
    float velocity[3], wish[3];   /* m/s, in the frame and relative to it */
    float radius, height, length; /* m */
    uint32_t frame, form;
} past_capsule;

typedef struct happening {
    uint32_t tick; /* 0 for never */
    uint32_t speed;
} happening;

/* A big server's records do not stay in cache, so fields are grouped by when they are read. */
typedef struct server_character {
    /* ---- For each client that is told of it ---- */
    net_member member;
    uint32_t added_at; /* the roster's version */
    uint32_t owner;
    uint32_t anchor_frame; /* a copy of anchor.frame */
    double height;         /* m */
    uint32_t anchor_version, pose_version;
    uint16_t pose_bits, anchor_bits; /* in a packet */
    kept_bits packed_pose;           /* mostly ends within the first cache line */

    /* ---- Seldom ---- */
    kept_bits anchor_settings;
    kept_bits state_settings, state_fields;      /* which `state` points into */
    pending_effect effects[MAX_PENDING_EFFECTS]; /* oldest first */
    wire_command late_command; /* those that came since the latest tick and missed theirs, as one */

    /* ---- For each snapshot ---- */
    vec3 center; /* m */
    happening happenings[HAPPENING_KINDS];
    pose_anchor anchor;

    /* ---- In each tick ---- */
    _Alignas(64) input_slot *inputs; /* by tick, modulo input_slots; null until it is owned */
    struct server_character *next_owned;
    declarations declared;
    unsigned char *input_values; /* declared input; see input.h */
    uint32_t command_tick;       /* of the latest that came in time */
    uint32_t late_command_tick;  /* of the newest that missed its tick */
    uint32_t entry_tick;         /* of its owner's latest packet that was about it */
    amble_net_mode mode;

    uint32_t next_owner;
    amble_net_mode next_mode;
    bool switch_due;
    bool has_late_command;
    bool was_steered;            /* by its present owner, in time */
    uint32_t first_steered_tick; /* by that owner, in time or late; 0 if it has yet to be */
    uint32_t steered_tick;       /* in which a command last ran, in time or late */
    uint32_t missed_run;         /* ticks in a row without a command in time */

    uint32_t state_tick;
    uint32_t state_until; /* the last tick whose packet carries `state` */
    bool epoch_heard;     /* its owner's latest packet named it */
    bool epoch_reached;   /* the server has run a tick that the client ran within it */
    bool correction_due;
    amble_net_reason correction_reason;
    uint32_t effect_count;
    uint8_t effects_applied, effects_heard; /* counts in this epoch */

    bool traits_changed; /* since the anchor was placed */
    bool interpolate;
    uint32_t pose_tick, moved_tick;
    uint32_t first_past_tick; /* 0 before its first tick */
    past_capsule *past;       /* by tick, modulo rewind_slots; they follow this record in memory */

    command_limits limits;
    flight_budget flight;
    wire_command command;
    report_account account;
    uint32_t contact_tick;  /* in which it last touched something that its owner may not foresee */
    uint32_t ghost_tick;    /* in which something near it went, which its owner may still meet */
    uint32_t astray_tick;   /* since which its predictions have been off; 0 if they are not */
    uint32_t exact_reports; /* in a row whose fingerprint was the server's */
    uint32_t differing_digests; /* in a row */

    uint64_t stamp;               /* of its state as the latest tick left it */
    amble_character_def seen_def; /* likewise */
    setting_set changed_settings; /* ever */

    state_record state; /* each starts an epoch; only its head is read in each tick */
} server_character;

typedef struct server_body {
    net_member member;
    uint32_t added_at; /* the roster's version */
    amble_net_body_mode mode;
    bounds box; /* as the latest tick left it */
    wire_motion motion;
    uint32_t motion_tick, motion_version;
    vec3 previous_linear, previous_angular; /* a tick ago */
    body_push push, previous_push;
    uint32_t pushed_tick;         /* 0 for never */
    vec3 ground_velocity, up;     /* of whoever pushed it last */
    double braking, spin_braking; /* m/s^2 and rad/s^2 */
    uint32_t first_past_tick;
    amble_pose *past; /* as a character's */
} server_body;

typedef struct ranked_interest {
    double priority;
    uint32_t index, bits;
} ranked_interest;

/* A character that is within a client's reach. */
typedef struct candidate {
    double squared_distance; /* m^2 */
    uint32_t index;          /* in order of id */
} candidate;

/* What one thread needs to write a packet. */
typedef struct packet_scratch {
    _Alignas(64) LIST_OF(interest) interests;
    LIST_OF(ranked_interest) ranking;
    LIST_OF(uint32_t) near; /* a set of characters; see nearness.h */
    LIST_OF(candidate) candidates;
    LIST_OF(uint32_t) carriers; /* a set of bodies: a relevant character rides each */
    LIST_OF(uint32_t) near_bodies;
    amble_result result;
} packet_scratch;

enum { MAX_WRITING_TASKS = 16 };

struct amble_net_server {
    endpoint end;
    server_peer *peers; /* by client number less one */
    uint32_t latest_past_tick;
    uint32_t roster_version; /* changes with who exists and who owns whom */

    LIST_OF(vec3) centers;   /* of the characters, in order of id */
    nearness_index nearness; /* of those */
    LIST_OF(vec3) body_centers;
    nearness_index body_nearness;
    LIST_OF(uint32_t) large_bodies; /* the set of those that are too large for that to find */
    uint32_t centers_tick, centers_version;

    packet_scratch scratch[MAX_WRITING_TASKS];
};

static inline server_character *server_character_at(const amble_net_server *server, uint32_t i) {
    return (server_character *)server->end.characters.by_id.items[i];
}

static inline server_body *server_body_at(const amble_net_server *server, uint32_t i) {
    return (server_body *)server->end.bodies.by_id.items[i];
}

static inline bool is_recent(const endpoint *end, uint32_t tick, double seconds) {
    return tick != 0 && end->tick - tick <= ticks_in(&end->timing, seconds);
}

/* A client learns how far to lead from the echo of its first commands, so those may be late. */
static inline bool is_joining(const endpoint *end, const server_character *subject) {
    return is_recent(end, subject->first_steered_tick, 2.0 * LONGEST_AWAITED_TRIP);
}

static inline server_peer *owner_of(const amble_net_server *server,
                                    const server_character *subject) {
    return &server->peers[subject->owner - 1];
}

#endif
