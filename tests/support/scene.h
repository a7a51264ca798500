/* A world seen through a frame. Tests build and measure in that frame, where Y is up and the origin
 * is near, while the library sees everything turned, moved and drifting as the variant says.
 *
 * After every tick the scene checks that each character is finite and clear of every body, with
 * the geometry of reference.h. At the end it checks that the world freed all of its memory. */
#ifndef AMBLE_TESTS_SCENE_H
#define AMBLE_TESTS_SCENE_H

#include "amble/amble.h"
#include "support/counting_allocator.h"
#include "support/expect.h"
#include "support/random.h"
#include "support/reference.h"

/* The defaults that the expected values are worked out from. */
#define GRAVITY 9.81
#define RADIUS 0.3
#define HEIGHT 1.8
#define SKIN 0.005
#define REACH (RADIUS + SKIN) /* from the axis to whatever the character rests against */
#define MASS 70.0
#define JUMP_HEIGHT 1.25
#define WALK 4.0
#define MILLIMETRE 0.001

enum { EVENT_TYPES = AMBLE_EVENT_IMPACT + 1, MAX_ACTORS = 256, MAX_PARTS = 256 };

/* The last four make each face of a box a shape of its own, or the box two solids. */
typedef enum geometry { BOX, HULL, MESH, CHUNKS, FIELDS, SOURCE, HALVES } geometry;

/* Of the characters. Those that would turn keep facing +Z, unless a test says otherwise. */
typedef enum outline { UPRIGHT, CYLINDER, CUBOID, LYING } outline;

#define LYING_LENGTH 1.0

typedef enum drift { STILL, CREEPING, RACING } drift; /* 0, 0.01 and 100 m/s */

typedef struct variant {
    geometry geometry; /* what box_shape makes */
    int rate;          /* Hz */
    bool turned, far;
    drift drift;
    bool eased; /* ground_response is the default, and not 0 */
    outline outline;
} variant;

/* A character as of the latest tick, in the scene's frame. */
typedef struct actor {
    struct scene *scene;
    amble_character_id id;
    amble_character_state now, before;
    amble_vec3 moved;                /* in the latest tick */
    double highest;                  /* y of its foot in any tick so far */
    int events[EVENT_TYPES];         /* how many so far */
    amble_event latest[EVENT_TYPES]; /* the last of each type */
} actor;

typedef struct scene_part {
    amble_body_id body;
    const figure *shape;
    amble_vec3 extent; /* m from its origin, on each of its axes */
    bool moves;
} scene_part;

typedef struct scene {
    variant variant;
    int case_index;
    char description[96];
    amble_pose frame;
    amble_vec3 drift;      /* m/s of the frame, in world axes; every body is given it */
    double planet_gravity; /* m/s^2 towards the origin; 0 for none */
    dice dice;             /* seeded by the case and the variant */
    double dt, time;
    int tick;

    amble_world *world;
    amble_world_def world_def;
    counting_allocator allocator;
    amble_character_def def; /* for the next spawn: the defaults, with the variant's response */

    bool squeezes;     /* set by a test in which moving bodies may overlap a character */
    bool ticks_manual; /* each step is followed by a tick of every manual character */
    bool traces;

    actor actors[MAX_ACTORS];
    int actor_count;
    scene_part parts[MAX_PARTS];
    int part_count;
    const figure *figures[MAX_PARTS]; /* by shape index; null for a shape without one */
    struct scene_memory *memory;
    struct scene *twin;
} scene;

/* ---- Lifetime (scene.c). The runner calls the first four. ---- */

scene *scene_create(variant v, int case_index);
void scene_open(scene *s);
void scene_close(scene *s);
void scene_free(scene *s);

/* Replaces the world by an empty one made from `world_def`. */
void scene_reopen(scene *s);

/* Reopens it on that instruction set, or returns false if this processor lacks it. */
bool scene_reopen_with_simd(scene *s, amble_simd simd);

/* Another empty scene of the same variant and seed, which ends with this one. */
scene *scene_twin(scene *s);

/* Zeroed, and freed with the scene. */
void *scene_allocate(scene *s, size_t size);

/* Says in words which case this is, for the failure message. */
void describe(scene *s, const char *format, ...) __attribute__((format(printf, 2, 3)));

amble_vec3 world_point(const scene *s, amble_vec3 point);
amble_vec3 world_vector(const scene *s, amble_vec3 vector);
amble_quat world_rotation(const scene *s, amble_quat rotation);
amble_vec3 scene_point(const scene *s, amble_vec3 point);
amble_vec3 scene_vector(const scene *s, amble_vec3 vector);
amble_vec3 world_velocity(const scene *s, amble_vec3 velocity);
amble_vec3 scene_velocity(const scene *s, amble_vec3 velocity);
amble_hit scene_hit(const scene *s, amble_hit hit);
amble_capsule world_capsule(const scene *s, amble_capsule capsule);

void set_gravity(scene *s, amble_vec3 acceleration);
void set_planet_gravity(scene *s, double strength);
uint64_t world_hash(const scene *s);

/* ---- Shapes and bodies (scenery.c) ---- */

/* A box, its hull or its mesh, as the variant says. */
amble_shape_id box_shape(scene *s, amble_vec3 size);
amble_shape_id sphere_shape(scene *s, double radius);
amble_shape_id capsule_shape(scene *s, double radius, double height);
amble_shape_id hull_shape(scene *s, const amble_vec3 *points, int count, double margin);
amble_shape_id mesh_shape(scene *s, const triangle *faces, int count);

/* A mesh without a reference figure, where one would slow the checks or contradict them. */
amble_mesh_def mesh_def(scene *s, const triangle *faces, int count);
amble_shape_id unchecked_mesh(scene *s, const amble_mesh_def *def);

/* An unchecked mesh of square cells, from the origin along +X and +Z. */
amble_shape_id grid_shape(scene *s, double cell, int columns, int rows);

/* Defs are in the scene's frame until add_body places them. */
amble_body_def shape_def(amble_shape_id shape, amble_vec3 position);
amble_body_def block_def(scene *s, amble_vec3 min, amble_vec3 max);

/* A slab 1 m thick whose square top face, `size` across, is centred on `point`. */
amble_body_def face_def(scene *s, amble_vec3 point, amble_vec3 normal, double size);

amble_body_id add_body(scene *s, amble_body_def def);
amble_body_id add_kinematic(scene *s, amble_body_def def, amble_vec3 velocity);
amble_body_id add_block(scene *s, amble_vec3 min, amble_vec3 max);

amble_body_id add_volume(scene *s, amble_volume volume, amble_vec3 min, amble_vec3 max);

/* 400 m across, with its top at y = 0. */
amble_body_id add_floor(scene *s);

/* Through the origin, rising towards +X. */
amble_vec3 slope_normal(double degrees);
amble_body_id add_slope(scene *s, double degrees);

/* How far the next character to be spawned reaches from its centre along a unit direction. */
double extent_along(const scene *s, amble_vec3 direction);
double height_of_spawn(const scene *s);

/* Where its foot rests over the origin of that slope. */
amble_vec3 rest_on_slope(const scene *s, double degrees);

amble_pose body_pose(const scene *s, amble_body_id body);
void move_body(scene *s, amble_body_id body, amble_vec3 position, amble_quat rotation);
void set_body_velocity(scene *s, amble_body_id body, amble_vec3 linear, amble_vec3 angular);

/* The hit is in the scene's frame. */
bool cast_ray(const scene *s, amble_vec3 origin, amble_vec3 travel, const amble_query_def *def,
              amble_hit *hit);

/* By a ray from above; -INFINITY where there is nothing. */
double ground_height(const scene *s, double x, double z);

/* ---- Characters and time (actors.c) ---- */

void set_outline(scene *s, outline shape);

/* Those spawned from now on feel no gravity, and still stand upright in the scene. */
void make_weightless(scene *s);

/* They reach the wanted velocity at once, for a test whose values depend on that. */
void make_instant(scene *s);

actor *spawn(scene *s, amble_vec3 position);

/* Whether the next to be spawned would be clear of bodies and characters there. */
bool has_room(const scene *s, amble_vec3 foot);

/* On ground at y = 0. */
actor *spawn_at(scene *s, double x, double z);

void command(actor *a, amble_command wanted);
void walk(actor *a, amble_vec3 velocity);

/* Presses the button, and keeps the rest of the command. */
void jump(actor *a);

void set_velocity(actor *a, amble_vec3 velocity);
void add_force(actor *a, amble_vec3 amount, amble_force_mode mode);
void teleport(actor *a, amble_vec3 position);
void launch(actor *a, amble_vec3 velocity);
void set_mode(actor *a, amble_mode mode);

/* The def is in the scene's frame, and need not have its size. */
void start_move(actor *a, amble_timed_move_def def);

amble_ground ground_of(const actor *a);
amble_character_def def_of(const actor *a);

/* amble_character_move and the checks of a tick. The report is in the scene's frame. */
amble_move_report move_by(actor *a, amble_vec3 displacement, uint32_t flags);

/* Reads its state again after a call that changed it. */
void refresh(actor *a);

/* Counts the events, refreshes every actor and checks it: all that `step` does after stepping. */
void observe(scene *s);

/* m by which the two go into each other; negative if they are apart. */
double overlap_of(const actor *a, const actor *b);

/* Two may overlap by 2 cm, or more if one is reported crushed. */
void expect_characters_apart(const scene *s);

/* Always true, so that it can be a loop's condition. */
bool step(scene *s);
int ticks_in(const scene *s, double seconds);
void run_for(scene *s, double seconds);

/* Runs the statement that follows after each tick. */
#define DURING(s, seconds)                                                                         \
    for (int last_tick = (s)->tick + ticks_in(s, seconds); (s)->tick < last_tick && step(s);)

/* Steps until its ground is in that state, which must come within `seconds`. */
void run_until_ground(actor *a, amble_ground_state state, double seconds);

#endif
