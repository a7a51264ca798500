/* An engine, its adapter and a character, seen through a frame. Tests build and measure in that
 * frame, where Y is up and the origin is near, while the engine and Amble see everything turned,
 * moved and drifting as the variant says. Every body lives in the engine alone.
 *
 *   AMBLE_TEST=push*            only the tests whose names match
 *   AMBLE_VARIANT=hull/30hz     only the variants whose names hold this text
 *   AMBLE_THOROUGH=1            every variant, where a few that cover all values are the default
 *   AMBLE_SEED=N                other random shapes and directions of drift
 *   AMBLE_TRACE=1               print the character and the last body after every tick */
#ifndef AMBLE_TESTS_RIG_H
#define AMBLE_TESTS_RIG_H

#include "algebra/vector.h"
#include "amble/amble.h"
#include "engines/simulation.h"
#include "native.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The defaults that expected values are worked out from. */
#define GRAVITY 9.81
#define RADIUS 0.3
#define HEIGHT 1.8
#define SKIN 0.005
#define MASS 70.0
#define WALK 4.0
#define MILLIMETRE 0.001

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define V(x, y, z) ((amble_vec3){x, y, z})
#define ZERO V(0, 0, 0)
#define UNTURNED ((amble_quat){0, 0, 0, 1})

enum { MAX_BODIES = 8200, EVENT_TYPES = AMBLE_EVENT_IMPACT + 1 };

typedef enum drift { STILL, CREEPING, RACING } drift; /* 0, 0.01 and 100 m/s */

typedef struct variant {
    scene_shape_kind geometry; /* on meshes, crates are hulls when far and else boxes */
    int rate;                  /* Hz */
    bool turned, far;
    bool single_step; /* the engine takes one step a tick, as in most games */
    drift drift;
} variant;

typedef struct block {
    scene_body def;
    amble_vec3 corners[8];
    level faces;
} block;

typedef struct rig {
    variant variant;
    int case_index;
    amble_pose frame;
    amble_vec3 drift; /* m/s of the frame, in world axes; every body and character is given it */
    /* The frame follows the first block that only drifts, whose way an engine in floats rounds. */
    bool anchored;
    amble_vec3 frame_velocity; /* m/s in the latest tick: the drift, as rounded */
    uint32_t anchor;
    amble_vec3 anchor_offset; /* m from the frame's origin, in world axes */
    double dt;
    int tick;

    amble_world *world;
    simulation physics;
    amble_host *host;
    void *engine; /* the engine's own world */
    block *blocks;

    amble_character_def def; /* of those that are spawned next */
    amble_character_id hero;
    amble_character_state now, before; /* in the rig's frame */
    int events[EVENT_TYPES];           /* the hero's, so far */
    amble_event latest[EVENT_TYPES];

    /* Freed with the rig. */
    void (*clean_up)(void *data);
    void *data;
} rig;

/* ---- Tests ---- */

typedef struct rig_test {
    const char *name;
    void (*run)(rig *r);
    int case_count; /* it runs once for each rig.case_index below this */
    bool varied;    /* otherwise with boxes, at 60 Hz, in the world's frame */
    bool drifts;    /* it also runs with the whole scene moving */
} rig_test;

#define PLAIN(function, case_count)                                                                \
    { #function, function, case_count, false, false }
#define VARIED(function, case_count)                                                               \
    { #function, function, case_count, true, false }
#define DRIFTING(function, case_count)                                                             \
    { #function, function, case_count, true, true }

/* Each ends with an entry of zeros. The last are those of this program's engine alone. */
extern const rig_test character_tests[], grip_tests[], outline_tests[], level_tests[],
    misuse_tests[], mode_tests[], object_tests[], on_demand_tests[], random_shape_tests[],
    rigid_body_tests[], shape_tests[], solid_tests[], engine_tests[];

/* A failure or a skip ends that variant of the test. */
void expect_at(const char *file, int line, const char *what, double value, double low, double high);
__attribute__((noreturn)) void skip_variant(void);

#define EXPECT_BETWEEN(value, low, high)                                                           \
    expect_at(__FILE__, __LINE__, #value, (double)(value), (double)(low), (double)(high))
#define EXPECT_NEAR(value, expected, tolerance)                                                    \
    EXPECT_BETWEEN(value, (expected) - (tolerance), (expected) + (tolerance))
#define EXPECT_AT_MOST(value, high) EXPECT_BETWEEN(value, -INFINITY, high)
#define EXPECT_AT_LEAST(value, low) EXPECT_BETWEEN(value, low, INFINITY)
#define EXPECT_EQUAL(value, expected) EXPECT_BETWEEN(value, expected, expected)
#define EXPECT(condition) EXPECT_EQUAL((bool)(condition), true)
#define EXPECT_OK(call) EXPECT_EQUAL(call, AMBLE_OK)

/* ---- Building ---- */

/* A null def means the defaults. Opening again starts from an empty world. */
void rig_open(rig *r, const amble_world_def *def);
void rig_close(rig *r);

/* A fixed box, hull or mesh, in the rig's frame until add_body places it. */
scene_body *new_block(rig *r, amble_vec3 center, amble_vec3 size);
scene_body *new_crate(rig *r, amble_vec3 center, amble_vec3 size, double mass);

/* Each returns the body's number. */
uint32_t add_body(rig *r, scene_body *body);
uint32_t add_block(rig *r, amble_vec3 center, amble_vec3 size);
uint32_t add_floor(rig *r); /* 60 m across, with its top at y = 0 */

amble_host_object object_of(const rig *r, uint32_t body);

/* From rig.def, whose ground_response starts at 0, and added to the host. The first is the hero. */
amble_character_id spawn(rig *r, amble_vec3 foot);
void walk(rig *r, amble_character_id character, amble_vec3 velocity);
/* For the hero, which keeps the rest of its command. */
void press_jump(rig *r);
void set_velocity(rig *r, amble_vec3 velocity);

/* ---- Running and measuring ---- */

/* The two halves of a tick. */
void step_engine(rig *r);
void step_amble(rig *r);

/* Always true, so that it can be a loop's condition. */
bool step(rig *r);
void run_for(rig *r, double seconds);

/* Runs the statement that follows after each tick. */
#define DURING(r, seconds)                                                                         \
    for (int last_tick = (r)->tick + (int)lround((seconds) / (r)->dt);                             \
         (r)->tick < last_tick && step(r);)

amble_body_motion motion_of(const rig *r, uint32_t body);
/* Without a push that the engine's next step will undo. */
amble_vec3 shown_velocity_of(const rig *r, uint32_t body);
amble_character_state state_of(const rig *r, amble_character_id character);
amble_host_counters counters_of(const rig *r);

#ifdef __cplusplus
}
#endif

#endif
