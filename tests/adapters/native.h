/* What the suite does through an engine's own API. Each test program has one native_ file. */
#ifndef AMBLE_TESTS_NATIVE_H
#define AMBLE_TESTS_NATIVE_H

#include "amble/shape.h"
#include "engines/solver.h"
#include "support/random.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A fixed object of one kind of shape, with what geometry says of it. */
typedef struct specimen {
    const char *name;
    /* Rays come down the three axes through this point. They must meet the shape at these
     * coordinates; NAN skips an axis. */
    amble_vec3 through, surface;
    double tolerance;        /* m; for a shape that is approximated */
    bool rays_miss_margin;   /* the engine's own rays would give another answer */
    const char *unsupported; /* the name by which it must be reported */
} specimen;

/* Hulls and meshes are this box, which is off its origin. Its faces are wound outwards. */
static const float SPECIMEN_CORNERS[8][3] = {
    {-0.75F, -0.25F, -0.5F}, {1.25F, -0.25F, -0.5F}, {-0.75F, 0.75F, -0.5F}, {1.25F, 0.75F, -0.5F},
    {-0.75F, -0.25F, 0.5F},  {1.25F, -0.25F, 0.5F},  {-0.75F, 0.75F, 0.5F},  {1.25F, 0.75F, 0.5F}};
static const uint32_t SPECIMEN_FACES[12][3] = {{0, 2, 1}, {1, 2, 3}, {4, 5, 6}, {5, 7, 6},
                                               {0, 1, 4}, {1, 5, 4}, {2, 6, 3}, {3, 6, 7},
                                               {0, 4, 2}, {2, 4, 6}, {1, 3, 5}, {3, 7, 5}};

/* A height field is 0 but for one sample of 1, at FIELD_PEAK on both axes. At 0.6 and 0.7 of the
 * way across the cell before it, the height is 0.6 if the cell's split runs through the peak, and
 * 0.3 if not. */
enum { FIELD_SAMPLES = 8, FIELD_PEAK = 4 };

/* It lies within RANDOM_SHAPE_REACH of its origin, unless it is endless. */
typedef struct random_shape {
    const char *name;
    amble_host_object object;
    double tolerance;     /* m; what the manual allows for this shape, beside rounding */
    bool seen_from_above; /* the engine's rays hold only if they come down its Y */
} random_shape;

#define RANDOM_SHAPE_REACH 12.0 /* m */

/* Of the two halves of add_two_floors. The second is too large, and so stands for the object's. */
enum { LEFT_MATERIAL = 7, RIGHT_MATERIAL = AMBLE_MAX_MATERIAL + 1 };

enum { LARGEST_DEF = 256 };

typedef struct native_engine {
    solver_type solver;

    /* Null past the last. Objects made here last until `clear`. `world` is from get_world. */
    const specimen *(*get_specimen)(int index);
    amble_host_object (*add_specimen)(void *world, int index, const amble_pose *pose);
    amble_host_object (*add_sensor)(void *world, amble_vec3 center, amble_vec3 size);
    /* One fixed compound of 1 m cubes, side by side along +X. */
    amble_host_object (*add_row_of_cubes)(void *world, amble_vec3 start, int count);
    /* One mesh or height field, 8 m across and level at the origin, whose materials meet at X = 0.
     */
    void (*add_two_floors)(void *world, bool as_field);
    void (*clear)(void *world);

    /* The nearest object on the way, or 0. */
    amble_host_object (*cast_ray)(void *world, amble_vec3 from, amble_vec3 to, amble_vec3 *point);
    /* As of the engine's latest step. */
    bool (*sensor_sees)(void *world, amble_host_object sensor, amble_host_object object);

    /* Filters a stand-in and a fixed box apart, in the first or second of the engine's ways. */
    void (*keep_apart)(void *world, amble_host_object stand_in, amble_host_object box, int way);
    void (*resize_box)(void *world, amble_host_object box, amble_vec3 size);
    bool (*is_asleep)(void *world, amble_host_object object);
    /* Null if the engine cannot. */
    void (*lock_turning)(void *world, amble_host_object object);

    /* Makes a host from the adapter's def as it would be in `size` bytes, at most LARGEST_DEF.
     * `engine` is from get_world, or null for a def that lacks it. */
    amble_result (*create_sized)(amble_world *world, void *engine, size_t size, amble_host **host);
    /* Null, or more cmocka tests. Returns how many failed. */
    int (*run_own_tests)(void);
    bool finds_movers; /* its adapter has find_moving */
} native_engine;

const native_engine *native(void);

/* A fixed object with one of the engine's kinds of shape, whose options are drawn from their whole
 * range. It lasts until `clear`. Its name is null past the last kind. */
random_shape add_random_shape(void *world, int kind, const amble_pose *pose, random_stream *dice);

/* add_two_floors as a mesh, the left half first. */
static const float FLOOR_CORNERS[6][3] = {{-4, 0, -4}, {-4, 0, 4}, {0, 0, -4},
                                          {0, 0, 4},   {4, 0, -4}, {4, 0, 4}};
static const uint32_t FLOOR_FACES[4][3] = {{0, 1, 2}, {2, 1, 3}, {2, 3, 4}, {4, 3, 5}};

#ifdef __cplusplus
}
#endif

#endif
