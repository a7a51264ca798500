/* Amble's rays meet an engine's random shapes where the engine's own do.
 *
 * Along a ray that grazes, a small gap between two surfaces is a long way. So where the rays
 * disagree, the earlier hit must lie close to the other's surface. */
#include "choices.h"
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_KINDS = 24, USUAL_SHAPES = 12, THOROUGH_SHAPES = 200, RAYS = 30 };

/* m. Engines end their search along a ray this near a curved surface. */
#define ENGINE_ROUNDING 0.002

typedef struct trial {
    rig *r;
    random_shape shape;
    double tolerance;
    char label[128];
} trial;

/* Each returns the distance, or infinity. */
static double engine_ray(const trial *t, amble_vec3 from, amble_vec3 to) {
    amble_vec3 point;
    return native()->cast_ray(t->r->engine, from, to, &point) ? vector_distance(from, point)
                                                              : INFINITY;
}

static double amble_ray(const trial *t, amble_vec3 from, amble_vec3 to) {
    amble_hit hit;
    amble_bool found;
    EXPECT_OK(amble_world_cast_ray(t->r->world, from, vector_subtract(to, from), NULL, &hit,
                                   sizeof hit, &found));
    EXPECT(!found || hit.user_data == t->shape.object);
    return found ? hit.distance : INFINITY;
}

static bool is_near_ambles(const trial *t, amble_vec3 point) {
    const amble_capsule ball = {point, point, t->tolerance};
    amble_bool found;
    EXPECT_OK(amble_world_find_penetration(t->r->world, &ball, NULL, NULL, 0, &found));
    return found;
}

/* By rays through the point from all round, since those are all that the engines have in common. */
static bool is_near_engines(const trial *t, amble_vec3 point) {
    random_stream dice = {0};
    for (int i = 0; i < 200; i++) {
        const amble_vec3 direction = random_direction(&dice);
        const double lead = 0.05 + t->tolerance;
        const double distance = engine_ray(t, vector_add_scaled(point, direction, -lead),
                                           vector_add_scaled(point, direction, lead));
        if (fabs(distance - lead) <= t->tolerance) {
            return true;
        }
    }
    return false;
}

static bool compare_ray(const trial *t, amble_vec3 from, amble_vec3 direction) {
    const amble_vec3 to = vector_add_scaled(from, direction, 2 * RANDOM_SHAPE_REACH);
    const double theirs = engine_ray(t, from, to), ours = amble_ray(t, from, to);
    const bool agree = theirs == ours || fabs(theirs - ours) <= t->tolerance;
    const amble_vec3 earlier = vector_add_scaled(from, direction, fmin(theirs, ours));
    if (!agree && !(theirs < ours ? is_near_ambles(t, earlier) : is_near_engines(t, earlier))) {
        expect_at(__FILE__, __LINE__, t->label, ours, theirs - t->tolerance, theirs + t->tolerance);
    }
    /* A small box, such as a character asks for, must get the same triangle from the engine. */
    if (isfinite(ours) && !is_near_ambles(t, vector_add_scaled(from, direction, ours))) {
        expect_at(__FILE__, __LINE__, t->label, INFINITY, ours, ours);
    }
    return isfinite(theirs);
}

/* Returns how many rays hit. */
static int compare_shape(rig *r, uint64_t seed, int number) {
    random_stream dice = random_make(seed, (uint64_t)number * MAX_KINDS + r->case_index);
    const amble_pose pose = random_pose(&dice, 20);
    trial t = {.r = r, .shape = add_random_shape(r->engine, r->case_index, &pose, &dice)};
    if (!t.shape.name) {
        skip_variant();
    }
    t.tolerance = t.shape.tolerance + ENGINE_ROUNDING;
    snprintf(t.label, sizeof t.label, "the distance to %s %d", t.shape.name, number);
    const amble_bounds around =
        aabb_grow(&(amble_bounds){pose.position, pose.position}, 2 * RANDOM_SHAPE_REACH);
    EXPECT_OK(amble_host_include(r->host, (amble_character_id){0}, &around));
    int hits = 0;
    for (int i = 0; i < RAYS; i++) {
        const amble_vec3 back = rotation_apply(
            pose.rotation, t.shape.seen_from_above ? random_up(&dice) : random_direction(&dice));
        const amble_vec3 target = vector_add(pose.position, random_vector(&dice, -1.5, 1.5));
        hits += compare_ray(&t, vector_add_scaled(target, back, RANDOM_SHAPE_REACH),
                            vector_scale(back, -1));
    }
    return hits;
}

static void random_shapes_match_the_engine(rig *r) {
    const char *seed = getenv("AMBLE_SEED");
    const int count = getenv("AMBLE_THOROUGH") ? THOROUGH_SHAPES : USUAL_SHAPES;
    int hits = 0;
    for (int i = 0; i < count; i++) {
        rig_open(r, NULL);
        hits += compare_shape(r, seed ? strtoull(seed, NULL, 10) : 1, i);
    }
    EXPECT_AT_LEAST(hits, count);
}

const rig_test random_shape_tests[] = {
    PLAIN(random_shapes_match_the_engine, MAX_KINDS),
    {0},
};
