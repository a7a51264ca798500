/* The roam workload, apart from any controller: where characters start, what they try to do, and
 * a verdict on where they end up. Y is up. For each character, call workload_start once; then in
 * each tick call workload_next_input, step the controller, and call workload_observe. */
#ifndef TOOL_WORKLOAD_H
#define TOOL_WORKLOAD_H

#include "amble/character.h"
#include "levels/level.h"

#ifdef __cplusplus
extern "C" {
#endif

#define WORKLOAD_TICK_RATE 60        /* Hz, unless the def gives another */
#define WORKLOAD_SPEED 5.0           /* m/s */
#define WORKLOAD_OVERLAP_LIMIT 0.001 /* m inside the level; deeper is a penetration */

typedef struct workload workload;

typedef struct workload_def {
    uint64_t seed;
    uint32_t character_count;
    double radius, height; /* m; the height includes the caps */
    bool check;            /* look for penetrations and crossings */
    double tick_rate;      /* Hz; 0 is WORKLOAD_TICK_RATE */
    amble_character_shape shape;
    double length; /* m; above 0 a capsule lies, and its height must be two radii */
} workload_def;

typedef struct workload_input {
    amble_vec3 move; /* m/s; level */
    bool jump;
} workload_input;

/* What the controller made of a tick. */
typedef struct workload_outcome {
    amble_vec3 foot; /* m; the middle of its underside */
    bool on_ground;  /* stable or sliding */
    bool jumped;     /* a jump began in this tick */
} workload_outcome;

/* What more there is to say of a shape that turns, or in a level that moves. All is in the level's
 * frame. */
typedef struct workload_posture {
    amble_vec3 up; /* unit */
    bool crushed;  /* as the controller claims */
    bool rolls;    /* the level does, and so can close on a capsule that stays upright */
    const amble_vec3 *other_feet; /* of characters that it cannot pass through */
    size_t other_count;
    amble_vec3 facing;               /* unit; zero is +Z */
    const amble_vec3 *other_facings; /* null if they face as it does */
} workload_posture;

typedef struct workload_verdict {
    amble_vec3 from;        /* m; the foot a tick ago */
    amble_vec3 last_ground; /* m; the foot when it was last on ground */
    double depth;           /* m inside the level */
    uint32_t triangle;      /* the one crossed, or else the one overlapped */
    bool penetrated;
    bool crossed;   /* its centre passed through a triangle */
    bool flickered; /* it is back on ground after 1 to 3 ticks in the air without a jump */
    bool stuck;     /* for 5 s or more it has tried all four quarters and not got 1 m; said once */
    bool fell_out;  /* it is 2 m below the level: call workload_start and teleport it there */
    bool crushed;
    bool false_crush; /* it claimed to be crushed, with room close by */
    bool pinched;     /* a rolling level leaves it no room and it said so: an overlap is no fault */
} workload_verdict;

typedef struct workload_tally {
    uint64_t steps, penetrations, crossings, flickers, stuck, fell_out;
    uint64_t crushes, false_crushes; /* steps */
    double deepest_overlap;          /* m, unless pinched */
    double deepest_pinch;            /* m */
    double mean_speed;               /* m/s; level */
} workload_tally;

/* The level must outlive it. Fails if there is no ground with room for the shape. */
bool workload_create(const level *mesh, const workload_def *def, workload **result, problem *error);
void workload_destroy(workload *work);

/* The foot at the character's next start, 5 mm clear of the ground as it faces +Z. A character's
 * starts and its inputs depend only on the level, the def and its number. */
amble_vec3 workload_start(workload *work, uint32_t character);

/* Says that the game itself has put the character here, so that the way is not judged. */
void workload_place(workload *work, uint32_t character, amble_vec3 foot);
void workload_place_tilted(workload *work, uint32_t character, amble_vec3 foot, amble_vec3 up);

workload_input workload_next_input(workload *work, uint32_t character);
workload_verdict workload_observe(workload *work, uint32_t character,
                                  const workload_outcome *outcome);
workload_verdict workload_observe_posture(workload *work, uint32_t character,
                                          const workload_outcome *outcome,
                                          const workload_posture *posture);
workload_tally workload_get_tally(const workload *work);

#ifdef __cplusplus
}
#endif

#endif
