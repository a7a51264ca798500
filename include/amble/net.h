/* Network play. This layer takes and gives bytes and opens no socket: send its packets over any
 * unreliable transport that checks their integrity and knows who sent them.
 *
 * Each end builds the same level in its own world, and adds its characters and moving bodies under
 * network ids that both agree on. Then:
 *
 *   server, each tick                       client, each frame
 *     amble_net_server_receive, each packet   amble_net_client_receive, each packet
 *     move bodies; amble_world_step           amble_net_client_advance; for each tick that is due:
 *     amble_net_server_tick                     amble_net_client_set_command
 *     amble_net_server_write, each client       move bodies; amble_world_step
 *                                               amble_net_client_tick; amble_net_client_write
 *                                             amble_net_client_get_view, each character
 *
 * A server, client or link uses its world's allocator, belongs to that world's thread, and must be
 * destroyed before it. None of these calls but the getters is allowed from a callback. */
#ifndef AMBLE_NET_H
#define AMBLE_NET_H

#include "amble/base.h"
#include "amble/body.h"
#include "amble/character.h"
#include "amble/walker.h"
#include "amble/world.h"

#define AMBLE_NET_VERSION 2        /* of the packet format */
#define AMBLE_NET_MAX_PACKET 1180  /* bytes */
#define AMBLE_NET_MAX_ID 16777215  /* network ids count from 1; characters and bodies apart */
#define AMBLE_NET_MAX_CLIENTS 4096 /* clients are numbered from 1 */

/* Bytes of a character's declared fields (fields.h): of its state, and of all that it shares. */
#define AMBLE_NET_MAX_STATE_SIZE 512
#define AMBLE_NET_MAX_SHARED_SIZE 128

typedef struct amble_net_server amble_net_server;
typedef struct amble_net_client amble_net_client;
typedef struct amble_net_link amble_net_link;

/* How a character's owner moves it. Every other client follows the server. */
typedef uint32_t amble_net_mode;
enum {
    /* The client moves and reports; the server validates each report and takes it. */
    AMBLE_NET_FOLLOW_CLIENT = 0,
    /* The server runs the owner's commands; the client extrapolates from snapshots. */
    AMBLE_NET_FOLLOW_SERVER = 1,
    /* Both run the commands; on a mismatch the client restores the server's state and replays. */
    AMBLE_NET_PREDICT = 2
};

/* "follow-client", "follow-server" or "predict"; null past the last. */
AMBLE_API const char *amble_net_mode_name(amble_net_mode mode);

/* Why the server sent a character's full state to its owner. The numbers are permanent. */
typedef uint32_t amble_net_reason;
enum {
    AMBLE_NET_REASON_SWITCH = 0, /* a new mode or owner; not a correction */

    /* Corrections that are nobody's fault. */
    AMBLE_NET_REASON_MISMATCH = 1, /* a prediction was wrong */
    AMBLE_NET_REASON_TOUCHED = 2,  /* something acted on it that the client could not foresee */
    AMBLE_NET_REASON_LATE = 3,     /* packets did not come in time */

    /* Rejections: the report broke a rule. These are AMBLE_NET_REASON_CLOCK and above. */
    AMBLE_NET_REASON_CLOCK = 8,     /* it used more time than the server's clock granted */
    AMBLE_NET_REASON_SPEED = 9,     /* it kept moving too far */
    AMBLE_NET_REASON_TELEPORT = 10, /* it moved much too far at once */
    AMBLE_NET_REASON_WALL = 11,     /* its path led into or through a body */
    AMBLE_NET_REASON_FLIGHT = 12,   /* it rose or stayed in the air against gravity */
    AMBLE_NET_REASON_IGNORED = 13   /* it ignored the server's push or teleport */
};

/* "switch", "mismatch" and so on; null for a number that is no reason. */
AMBLE_API const char *amble_net_reason_name(amble_net_reason reason);

/* Called before each tick of a networked character, replays included. Apply here the forces and
 * gravity that both ends can work out from the tick and the character's state. It may do what a
 * hook may. */
typedef void (*amble_net_tick_fn)(void *context, uint32_t id, amble_character_id character,
                                  uint32_t tick);

/* Called as the server decides on a correction or rejection, and as the client takes it. It may
 * only read. */
typedef void (*amble_net_correction_fn)(void *context, uint32_t id, amble_net_reason reason,
                                        uint32_t tick);

/* Called on the server, for each snapshot, for each character within `relevance_radius` of a client
 * that does not own it. Returns how much it matters to that client: 1 is usual, 2 is sent twice as
 * often when bytes are short, and 0 hides it. It may only read. */
typedef double (*amble_net_priority_fn)(void *context, uint32_t client, uint32_t id,
                                        double distance);

/* A replicated, dynamic body near a character that the client predicts. */
typedef struct amble_net_body_step {
    /* As the tick before left it, with the characters' impulses in its velocities. */
    amble_body_motion motion;
    amble_body_id body;
    uint32_t id;
    uint32_t reserved;
} amble_net_body_step;

/* Called on the client for each tick that it predicts, replays included. Put the game's own bodies
 * at these motions, which rolls them back; step them by one tick; and write their new motions. It
 * may only read Amble's world. */
typedef void (*amble_net_step_bodies_fn)(void *context, uint32_t tick, amble_net_body_step *bodies,
                                         uint32_t count);

/* Give both ends the same values. */
typedef struct amble_net_def {
    uint32_t struct_size;
    uint32_t max_clients; /* default 32 */

    double tick_rate;     /* Hz; default 60; 1 to 10,000. Step both worlds by 1 / tick_rate. */
    double snapshot_rate; /* Hz; default 20. Rounded to a whole number of ticks. */
    double command_rate;  /* Hz; default 60. Packets from a client; rounded likewise. */
    /* s; default 2. How far a client can replay. It must exceed the round trip by 0.3 s. */
    double history;
    /* Default 4. How many packets carry a command in time. Each one more adds a packet's interval
     * of delay; fewer lose commands on a lossy link. */
    uint32_t redundancy;
    uint32_t reserved;

    /* ---- Server ---- */

    double prediction_tolerance; /* m; default 0.01. A prediction further off is corrected. */
    /* m; default 0.3. How far reports may stray from what the server expects, all added up. */
    double report_budget;
    double report_leak;     /* m/s at which that budget refills; default 0.05. It is free speed. */
    double clock_tolerance; /* s that a client may run ahead of its due; default 0.1 */

    /* ---- Client ---- */

    double max_extrapolation;   /* s past the latest snapshot; default 0.25 */
    double interpolation_delay; /* s behind arriving snapshots; default 0.12 */
    double fade_time;           /* s for 95% of an error to fade on screen; default 0.1 */
    double snap_distance;       /* m; default 2. A larger error is not faded. */

    /* Optional; default null. */
    void *context;
    amble_net_tick_fn before_tick;
    amble_net_correction_fn on_correction;
    void *reserved_pointer;

    /* ---- Relevance ---- */

    /* m; default 0: every client is told of everything. Otherwise a client is told only of the
     * characters and replicated bodies this near, until they are 10% further, and on the client the
     * others block nothing. */
    double relevance_radius;
    /* Payload to each client; default 0: up to a packet in every tick. What is nearest goes first.
     * Headers and its own characters' states always go. */
    double max_bytes_per_second;
    amble_net_priority_fn priority; /* optional; it needs a radius, and only the server calls it */
    void *reserved_after_priority;

    /* ---- More for the server ---- */

    /* s; default 0; at most `history`. How far back amble_net_server_cast_ray can look. */
    double max_rewind;
    /* Default 0. The tick before the first, so that servers can count alike. */
    uint32_t start_tick;
    uint32_t reserved_after_tick;

    /* ---- More for the client ---- */

    /* Default null: a body that is pushed slides, with the friction that the server has measured.
     */
    amble_net_step_bodies_fn step_bodies;
    void *reserved_after_step;
} amble_net_def;

AMBLE_API void amble_net_def_init(amble_net_def *def, size_t size);

typedef struct amble_net_character_def {
    uint32_t struct_size;
    uint32_t id;                  /* the network id; required */
    amble_character_id character; /* required. It is kept `manual`: this layer ticks it. */
    /* Default 0: nobody, and the server's game steers it through walker.h. On the server, the
     * client whose commands steer it. A client may leave this and the mode to the server's word,
     * or give any other number to start moving it before that word comes. */
    uint32_t owner;
    amble_net_mode mode; /* default AMBLE_NET_PREDICT */
    /* m/s; default 10. Faster commands are cut to this. Give both ends the same. */
    double max_move_speed;
    /* Default false. A client that does not own it draws it between snapshots, late and exact,
     * in place of extrapolating. The server needs it to rewind. */
    amble_bool interpolate;
    uint32_t reserved;

    /* m; default 0: two radii. The lowest that its owner may crouch. Give both ends the same. */
    double min_height;
    /* On the server: the most that its owner's root motion may lift it above its last stable
     * ground (m; default 3), and for how long it may hold it off the ground (s; default 2). Beyond
     * either it falls, and the client is rejected for flight. */
    double max_root_motion_rise;
    double max_root_motion_air_time;
    /* Default false. Its owner's root motion is dropped. Give both ends the same. */
    amble_bool forbid_root_motion;
    uint32_t reserved_after_limits;
} amble_net_character_def;

AMBLE_API void amble_net_character_def_init(amble_net_character_def *def, size_t size);

/* Who moves a body on the client. A body that never moves need not be added. */
typedef uint32_t amble_net_body_mode;
enum {
    /* The game does, to where the server has it in the same tick. It costs no bytes. */
    AMBLE_NET_BODY_SCRIPTED = 0,
    /* This layer does, by extrapolating the motion that the server sends whenever it changes.
     * It predicts a dynamic one that its own character may push. */
    AMBLE_NET_BODY_REPLICATED = 1
};

/* Totals for one connection, as one end sees it. */
typedef struct amble_net_stats {
    uint64_t bytes_sent, bytes_received; /* payload */
    uint64_t packets_sent, packets_received;
    /* Packets that were refused and changed nothing: */
    uint64_t packets_malformed; /* truncated, damaged or of another version */
    uint64_t packets_stale;     /* repeated, or overtaken by a newer one */
    uint64_t packets_forbidden; /* about a character that is not the sender's */
    uint64_t corrections;       /* rejections included */
    uint64_t rejections;
    uint64_t missed_commands; /* server: ticks run without the owner's command */
    uint64_t replayed_ticks;  /* client: ticks run again after a full state */
    double round_trip;        /* s; smoothed */
} amble_net_stats;

/* ---- Server ---- */

/* A null def means the defaults. Destroying null is allowed. */
AMBLE_API amble_result amble_net_server_create(amble_world *world, const amble_net_def *def,
                                               amble_net_server **server);
AMBLE_API amble_result amble_net_server_destroy(amble_net_server *server);

/* `client` is a number of the game's choice, from 1 to max_clients. The characters of a client
 * that is removed stop, and become nobody's. */
AMBLE_API amble_result amble_net_server_add_client(amble_net_server *server, uint32_t client);
AMBLE_API amble_result amble_net_server_remove_client(amble_net_server *server, uint32_t client);

/* Remove a character or body here before destroying it in the world. */
AMBLE_API amble_result amble_net_server_add_character(amble_net_server *server,
                                                      const amble_net_character_def *def);
AMBLE_API amble_result amble_net_server_remove_character(amble_net_server *server, uint32_t id);
AMBLE_API amble_result amble_net_server_add_body(amble_net_server *server, uint32_t id,
                                                 amble_body_id body, amble_net_body_mode mode);
AMBLE_API amble_result amble_net_server_remove_body(amble_net_server *server, uint32_t id);

/* Says that characters on `alias` ride the body with this id, for as long as `alias` exists. This
 * is for an engine's object, which an adapter mirrors only while a character is near: add a body
 * of your own for it, with no layers, report the object's motion to that, and name each mirror. */
AMBLE_API amble_result amble_net_server_add_body_alias(amble_net_server *server, uint32_t id,
                                                       amble_body_id alias);

/* Changes who owns a character (0 is nobody) and its mode, from the end of the next tick. */
AMBLE_API amble_result amble_net_server_set_authority(amble_net_server *server, uint32_t id,
                                                      uint32_t owner, amble_net_mode mode);

/* Where a client looks from while it owns no character. At first that is the origin, and later
 * wherever its last character was. */
AMBLE_API amble_result amble_net_server_set_viewpoint(amble_net_server *server, uint32_t client,
                                                      amble_vec3 position);

/* Each takes effect exactly once on both ends, in any mode: in the next tick or, when the server
 * follows the client, in the tick in which the client hears of it. The change is in m/s; divide an
 * impulse by the character's mass. */
AMBLE_API amble_result amble_net_server_push(amble_net_server *server, uint32_t id,
                                             amble_vec3 velocity_change);
AMBLE_API amble_result amble_net_server_teleport(amble_net_server *server, uint32_t id,
                                                 amble_vec3 position);

/* A refused packet gives AMBLE_ERROR_CORRUPT_DATA, AMBLE_ERROR_NEWER_VERSION,
 * AMBLE_ERROR_DECLARATION_MISMATCH or AMBLE_ERROR_PACKET_REJECTED. It is counted and changes
 * nothing else: carry on. */
AMBLE_API amble_result amble_net_server_receive(amble_net_server *server, uint32_t client,
                                                const void *packet, size_t size);

/* Ticks the networked characters, as a crowd and on the world's threads. Call it once after each
 * world step. */
AMBLE_API amble_result amble_net_server_tick(amble_net_server *server);

/* Call it after each tick. Sets `size` to that of the packet to send, or to 0 if none is due.
 * `capacity` must be at least AMBLE_NET_MAX_PACKET. */
AMBLE_API amble_result amble_net_server_write(amble_net_server *server, uint32_t client,
                                              void *packet, size_t capacity, size_t *size);

/* The same for every client at once, on the world's threads, which then also call `priority`.
 * Client n's packet starts at (n - 1) * AMBLE_NET_MAX_PACKET bytes, and its size is sizes[n - 1].
 * Both need room for max_clients. */
AMBLE_API amble_result amble_net_server_write_all(amble_net_server *server, void *packets,
                                                  size_t capacity, uint32_t *sizes,
                                                  uint32_t size_count);

/* The latest tick that has run. The first is start_tick + 1. */
AMBLE_API uint32_t amble_net_server_get_tick(const amble_net_server *server);
AMBLE_API amble_result amble_net_server_get_stats(const amble_net_server *server, uint32_t client,
                                                  amble_net_stats *stats, size_t size);

/* When a client saw what it drew, in ticks, and where it drew its target. Send it with a shot. */
typedef struct amble_net_moment {
    double tick;                                 /* of bodies */
    double extrapolated_tick, interpolated_tick; /* of other players, on their ground */
    amble_vec3 target_foot;                      /* m */
    uint32_t target;                             /* a character's id; default 0, for none */
    uint32_t reserved;
} amble_net_moment;

typedef struct amble_net_hit {
    amble_vec3 point;  /* m; where the client saw it */
    amble_vec3 normal; /* unit; out of the character */
    double distance;   /* m along the ray; 0 if it starts inside */
    uint32_t id;       /* 0 for a miss */
    uint32_t reserved;
} amble_net_hit;

/* Finds the first character on the ray, as that client saw them. It passes through the level, the
 * client's own characters, those that the client is not told of, and those whose layers are not in
 * `mask`. A moment further back than max_rewind counts as that far back, and its target is put no
 * further from its true path than a client could have drawn it. */
AMBLE_API amble_result amble_net_server_cast_ray(const amble_net_server *server, uint32_t client,
                                                 const amble_net_moment *moment, size_t moment_size,
                                                 amble_vec3 origin, amble_vec3 displacement,
                                                 uint64_t mask, amble_net_hit *hit, size_t size);

/* For a hand-over to another server. The first writes a character's state and the input that has
 * yet to run; `capacity` must be at least AMBLE_NET_MAX_PACKET. The second gives that to a
 * character that has just been added, or AMBLE_ERROR_STATE_MISMATCH if the body that it rides has
 * not been, or AMBLE_ERROR_DECLARATION_MISMATCH. */
AMBLE_API amble_result amble_net_server_export_character(amble_net_server *server, uint32_t id,
                                                         void *data, size_t capacity, size_t *size);
AMBLE_API amble_result amble_net_server_import_character(amble_net_server *server, uint32_t id,
                                                         const void *data, size_t size);

/* ---- Client ---- */

/* These mirror the server's. */
AMBLE_API amble_result amble_net_client_create(amble_world *world, const amble_net_def *def,
                                               amble_net_client **client);
AMBLE_API amble_result amble_net_client_destroy(amble_net_client *client);
AMBLE_API amble_result amble_net_client_add_character(amble_net_client *client,
                                                      const amble_net_character_def *def);
AMBLE_API amble_result amble_net_client_remove_character(amble_net_client *client, uint32_t id);
AMBLE_API amble_result amble_net_client_add_body(amble_net_client *client, uint32_t id,
                                                 amble_body_id body, amble_net_body_mode mode);
AMBLE_API amble_result amble_net_client_remove_body(amble_net_client *client, uint32_t id);
/* It may also give AMBLE_ERROR_OLDER_VERSION. */
AMBLE_API amble_result amble_net_client_receive(amble_net_client *client, const void *packet,
                                                size_t size);
AMBLE_API amble_result amble_net_client_write(amble_net_client *client, void *packet,
                                              size_t capacity, size_t *size);
AMBLE_API amble_result amble_net_client_get_stats(const amble_net_client *client,
                                                  amble_net_stats *stats, size_t size);

/* Tells the client's clock that `elapsed` seconds have passed, and sets how many ticks to run now
 * and how far (0 to 1) the frame lies into the one after; `alpha` may be null. The clock is steered
 * so that commands reach the server just in time. No tick is due before the first snapshot. */
AMBLE_API amble_result amble_net_client_advance(amble_net_client *client, double elapsed,
                                                uint32_t *ticks_due, double *alpha);

/* The latest tick that has run, in the server's numbers and ahead of it. Move scripted bodies to
 * their poses for the next one. It leaps forward when the client joins or has fallen behind. */
AMBLE_API uint32_t amble_net_client_get_tick(const amble_net_client *client);

/* As amble_walker_set_command. It has no effect while the character is not this client's. Set its
 * declared input with amble_character_set_fields, as in local play. */
AMBLE_API amble_result amble_net_client_set_command(amble_net_client *client, uint32_t id,
                                                    const amble_command *command, size_t size);

/* Takes in what was received and ticks the networked characters. Call it once after each world
 * step. Only a character that this client moves itself raises events, and never in a replay.
 * While the server has other fields or modes, it ticks and gives AMBLE_ERROR_DECLARATION_MISMATCH.
 */
AMBLE_API amble_result amble_net_client_tick(amble_net_client *client);

/* From now on its packets come from, and go to, another server with the same tick numbers. It plays
 * on meanwhile. Whatever that server has not spoken of within a second is no longer its own, and
 * has left. */
AMBLE_API amble_result amble_net_client_change_server(amble_net_client *client);

/* The server has begun or ceased to tell this client of something. */
typedef struct amble_net_change {
    uint32_t id; /* 0 when there are no more */
    amble_bool is_body;
    amble_bool entered; /* or else it left: out of range, hidden or removed */
    uint32_t reserved;
} amble_net_change;

/* Takes the next change since the last call. The game need not have added the id: it can do so on
 * hearing of it, and the next tick puts it in its place. */
AMBLE_API amble_result amble_net_client_next_change(amble_net_client *client,
                                                    amble_net_change *change, size_t size);

/* What happened to a character that this client does not move itself. */
typedef struct amble_net_event {
    uint32_t id;           /* 0 when there are no more */
    amble_event_type type; /* AMBLE_EVENT_JUMPED, AMBLE_EVENT_LANDED or AMBLE_EVENT_KNOCKED_BACK */
    uint32_t tick;
    uint32_t reserved;
    double speed; /* m/s, to the nearest 0.5; an amble_event's closing_speed */
} amble_net_event;

/* Takes the next event that a character's view has reached. Each keeps its latest eight. */
AMBLE_API amble_result amble_net_client_next_event(amble_net_client *client, amble_net_event *event,
                                                   size_t size);

/* A character as it should be shown. */
typedef struct amble_net_view {
    amble_pose pose;        /* on its ground as that is now, with errors fading, steps smoothed */
    amble_vec3 step_offset; /* m; the part of the position that smooths steps */
    amble_vec3 velocity;    /* m/s in world axes, the ground's included */
    double height;          /* m */
    double tick;            /* the moment shown; behind the client's when it follows the server */
    uint32_t frame;         /* the network id of the body that it rides or jumped from, or 0 */
    amble_ground_state ground;
    amble_net_mode mode; /* AMBLE_NET_FOLLOW_SERVER unless it is owned */
    amble_bool owned;    /* by this client */
    amble_vec3 aim;      /* unit, in world axes; its command's `look`, or zero without one */
    amble_mode movement_mode;
    uint32_t reserved;
} amble_net_view;

/* `alpha` (0 to 1) is how far through the latest tick to show it. */
AMBLE_API amble_result amble_net_client_get_view(const amble_net_client *client, uint32_t id,
                                                 double alpha, amble_net_view *view, size_t size);

/* The moment that the views show, for the same `alpha`. It has no target. */
AMBLE_API amble_result amble_net_client_get_moment(const amble_net_client *client, double alpha,
                                                   amble_net_moment *moment, size_t size);

/* The same, for a shot along this ray. Its target is the first other player that the ray meets as
 * drawn, or else the nearest to it, among those whose layers are in `mask`. */
AMBLE_API amble_result amble_net_client_aim_ray(const amble_net_client *client, double alpha,
                                                amble_vec3 origin, amble_vec3 displacement,
                                                uint64_t mask, amble_net_moment *moment,
                                                size_t size);

/* A body as it should be shown, with its riders' views on it. When news moves a replicated body,
 * this fades the difference, where the body in the world jumps. */
AMBLE_API amble_result amble_net_client_get_body_view(const amble_net_client *client, uint32_t id,
                                                      double alpha, amble_pose *pose);

/* ---- A simulated link, one way, for tests and demonstrations ---- */

/* The same seed and calls give the same packets at the same times. It starts out perfect. */
AMBLE_API amble_result amble_net_link_create(amble_world *world, uint64_t seed,
                                             amble_net_link **link);
AMBLE_API amble_result amble_net_link_destroy(amble_net_link *link);

/* Each packet takes `delay` seconds, give or take up to `jitter`, which reorders them. The share
 * `loss` (0 to 1) never arrives. */
AMBLE_API amble_result amble_net_link_set_conditions(amble_net_link *link, double delay,
                                                     double jitter, double loss);

/* `now` is in seconds, on any clock. Sending 0 bytes does nothing. Receiving gives the next packet
 * that has arrived, or a size of 0; `capacity` must be at least AMBLE_NET_MAX_PACKET. */
AMBLE_API amble_result amble_net_link_send(amble_net_link *link, double now, const void *packet,
                                           size_t size);
AMBLE_API amble_result amble_net_link_receive(amble_net_link *link, double now, void *packet,
                                              size_t capacity, size_t *size);

#endif
