/* A server and one client in worlds of their own, joined by simulated links.
 *
 * The level is one body, the deck: 40 m square and walled, with its floor at y = 0. Stairs, a ramp
 * and blocks stand at z > 4, and a wall 5 cm thick stands at x = 10 from z = -19 to -11. The rest
 * is open. Positions here are in the deck's frame. */
#ifndef AMBLE_TESTS_NET_RIG_H
#define AMBLE_TESTS_NET_RIG_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "amble/amble.h"
#include "amble/net.h"
#include "support/counting_allocator.h"
#include "support/random.h"

#define OK(call) assert_int_equal(call, AMBLE_OK)
#define BETWEEN(value, low, high)                                                                  \
    check_between(#value, (double)(value), low, high, __FILE__, __LINE__)
#define AT_MOST(value, high) BETWEEN(value, -INFINITY, high)
#define AT_LEAST(value, low) BETWEEN(value, low, INFINITY)
#define NEAR(value, expected, within) BETWEEN(value, (expected) - (within), (expected) + (within))
void check_between(const char *name, double value, double low, double high, const char *file,
                   int line);

enum { HERO = 1, DECK = 1, CLIENT = 1, MAX_CHARACTERS = 300, TRAIL_TICKS = 1024, REASONS = 16 };
#define RUN_SPEED 6.0 /* m/s; the most that the server allows */

/* Seconds of simulated play. */
#define LONG_PLAY (getenv("AMBLE_BRIEF") ? 120.0 : 600.0)

typedef enum deck_kind {
    FIXED_GROUND,
    SHIP,            /* 20 m/s, turning at 10 degrees a second and rolling by 5 */
    REPLICATED_SHIP, /* the same without the roll; the client knows it only from packets */
    DECK_KINDS
} deck_kind;

typedef enum play_style {
    SCRIPTED, /* the test sets rig.command */
    KEYS,     /* a new direction every 0.1 to 1.5 s, with jumps, crouches and rests */
    ANALOG    /* as KEYS, while the stick and the view also move in every tick */
} play_style;

/* The manual's bounds on payload, in bytes a second. */
static inline double most_bytes_up(play_style play) {
    return play == ANALOG ? 2900 : 1300;
}
enum { MOST_BYTES_DOWN_PREDICTED = 100, MOST_BYTES_DOWN_FOLLOWED = 350 };

struct rig_end;

/* All zeros is the hero alone and idle on fixed ground, followed by the server, at 60 Hz, over a
 * link with a round trip of 150 ms, 20 ms of jitter and 5% loss. */
typedef struct rig_options {
    deck_kind deck;
    amble_net_mode mode;
    play_style play;
    uint64_t seed;
    double tick_rate;
    bool steady_link;   /* without jitter or loss */
    double extra_delay; /* s each way */
    bool unowned;       /* the server's game plays the hero */
    bool interpolate;
    uint32_t bystanders; /* the server's game plays them */
    bool ghosts;         /* characters pass through one another */
    amble_pose place;    /* of the whole scene and its gravity */
    amble_vec3 start;
    double client_speed_limit;            /* m/s, where it differs from the server's */
    bool unsettled;                       /* it starts at the moment of joining */
    void (*furnish)(struct rig_end *end); /* adds to that end's level */
    void (*equip)(struct rig_end *end, amble_character_id character); /* before it joins */
    void (*adjust)(amble_net_character_def *def, bool on_server);
    void (*adjust_net)(amble_net_def *def);
} rig_options;

typedef struct rig_end {
    bool is_server;
    counting_allocator allocator;
    amble_world *world;
    amble_body_id deck;
    amble_character_id characters[MAX_CHARACTERS];
    uint32_t events[AMBLE_EVENT_IMPACT + 1]; /* the hero's, by type */
    uint32_t reasons[REASONS];
    uint32_t deck_impulses;
    uint32_t ticks_run;
} rig_end;

typedef struct player {
    dice luck;
    amble_command command;
    double time_left, heading, speed, turn_rate;
} player;

typedef struct drawn_point {
    uint32_t tick;
    double shown_tick;
    amble_vec3 drawn; /* without step smoothing */
} drawn_point;

typedef struct rig {
    rig_options options;
    rig_end host, guest;
    amble_net_server *server;
    amble_net_client *client;
    amble_net_link *up, *down;
    double dt, now;

    /* For the test to change. */
    amble_command command, bystander_command;
    double timer_rate;  /* of the client's timer; 1 */
    double cheat_rate;  /* if set, the client runs at this rate and ignores its clock */
    double server_rate; /* share of its ticks that the server manages; 1 */
    bool up_cut, down_cut;
    void (*after_client_tick)(struct rig *r);
    void (*edit_upward_packet)(struct rig *r, uint8_t *packet, size_t *size);

    /* Measured since rig_reset_measures. */
    double measured_since;
    double max_error;  /* m between the drawn hero and the server's, for the same tick */
    double max_jump;   /* m that the drawn hero moved in a tick beyond its own motion */
    double last_error; /* m */
    size_t largest_packet;
    amble_net_stats server_before, client_before;

    double cheat_ticks, server_ticks;
    player players[MAX_CHARACTERS];
    amble_vec3 server_trail[TRAIL_TICKS];
    drawn_point client_trail[TRAIL_TICKS];
} rig;

/* It has run for 4 s with the hero idle, so that the clocks have settled. */
rig *rig_create(rig_options options);

/* Also checks that nothing leaked. */
void rig_destroy(rig *r);

void rig_step(rig *r);
void rig_run(rig *r, double seconds);
void rig_reset_measures(rig *r);
void rig_set_link(rig *r, double delay, double jitter, double loss);

/* A replicated, kinematic 2 m cube on both ends. Returns the server's. */
amble_body_id rig_add_block(rig *r, amble_vec3 center);

/* On that end alone, as a game does when it spawns and destroys. */
void rig_remove_character(rig *r, rig_end *end, uint32_t id);
void rig_add_character(rig *r, rig_end *end, uint32_t id, amble_vec3 position, uint32_t owner);

/* Replaces the server with one in a world of its own, whose roster is the hero alone. */
void rig_replace_server(rig *r, uint32_t start_tick);

/* Moves the client's own hero, as a modified client would. */
void rig_move_guest(rig *r, amble_vec3 displacement);

/* Since rig_reset_measures. */
amble_net_stats rig_server_stats(const rig *r);
amble_net_stats rig_client_stats(const rig *r);
double rig_bytes_up_per_second(const rig *r);
double rig_bytes_down_per_second(const rig *r);

amble_pose rig_deck_pose(const rig_end *end);
amble_vec3 rig_position(const rig_end *end, uint32_t id);
amble_net_view rig_view(const rig *r, uint32_t id);
amble_vec3 rig_drawn(const rig *r, uint32_t id);
const char *rig_deck_name(deck_kind deck);

/* In level.c. */
void level_create(rig_end *end, const rig_options *options);
amble_body_id level_add_box(rig_end *end, amble_vec3 low, amble_vec3 high, bool sensor);
void level_step(rig_end *end, const rig_options *options, uint32_t tick, bool move_deck);

/* In player.c. The command is in the scene's axes. */
amble_command player_next(player *self, play_style style, double dt);
amble_vec3 random_heading(dice *luck);

#endif
