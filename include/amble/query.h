/* Questions about the world as it is now. None changes it, and all may be asked from a hook. */
#ifndef AMBLE_QUERY_H
#define AMBLE_QUERY_H

#include "amble/base.h"

/* Every point within `radius` of the line from a to b. With a equal to b it is a sphere. */
typedef struct amble_capsule {
    amble_vec3 a, b; /* m */
    double radius;   /* m; above zero */
} amble_capsule;

typedef struct amble_box {
    amble_pose pose; /* of its centre */
    amble_vec3 size; /* m, in full; above zero */
} amble_box;

/* What a query may meet. Passing null means the defaults. */
typedef struct amble_query_def {
    uint32_t struct_size;
    amble_bool include_sensors; /* default false */
    /* Default false. Finds solid characters; during a step, where they were as it began. */
    amble_bool include_characters;
    uint32_t reserved;
    uint64_t mask;                       /* layers to meet; default all */
    amble_body_id ignore_body;           /* default null */
    amble_character_id ignore_character; /* default null */
    amble_filter_fn filter;              /* for bodies; default null */
    void *context;
} amble_query_def;

AMBLE_API void amble_query_def_init(amble_query_def *def, size_t size);

/* The first thing met on the way from `origin` to `origin + travel`. `found` says whether there
 * was one; `hit` may be null, and is written only if so. A ray leaves a solid unhindered. */
AMBLE_API amble_result amble_world_cast_ray(const amble_world *world, amble_vec3 origin,
                                            amble_vec3 travel, const amble_query_def *def,
                                            amble_hit *hit, size_t hit_size, amble_bool *found);

/* The same for a capsule. What it touches at the start is a hit at distance 0 only if the travel
 * leads further in; use amble_world_find_penetration for a capsule that may start deep. */
AMBLE_API amble_result amble_world_cast_capsule(const amble_world *world,
                                                const amble_capsule *capsule, amble_vec3 travel,
                                                const amble_query_def *def, amble_hit *hit,
                                                size_t hit_size, amble_bool *found);

/* The deepest hit on each thing that the capsule overlaps: bodies, then characters, by index.
 * Writes up to `capacity` and sets `count` to how many there are in all. */
AMBLE_API amble_result amble_world_find_overlaps(const amble_world *world,
                                                 const amble_capsule *capsule,
                                                 const amble_query_def *def, amble_hit *hits,
                                                 size_t hit_size, uint32_t capacity,
                                                 uint32_t *count);

/* The deepest overlap of all. Moving the capsule by normal times distance takes it out of that
 * piece. */
AMBLE_API amble_result amble_world_find_penetration(const amble_world *world,
                                                    const amble_capsule *capsule,
                                                    const amble_query_def *def, amble_hit *hit,
                                                    size_t hit_size, amble_bool *found);

/* The same three for a box. */
AMBLE_API amble_result amble_world_cast_box(const amble_world *world, const amble_box *box,
                                            amble_vec3 travel, const amble_query_def *def,
                                            amble_hit *hit, size_t hit_size, amble_bool *found);
AMBLE_API amble_result amble_world_find_box_overlaps(const amble_world *world, const amble_box *box,
                                                     const amble_query_def *def, amble_hit *hits,
                                                     size_t hit_size, uint32_t capacity,
                                                     uint32_t *count);
AMBLE_API amble_result amble_world_find_box_penetration(const amble_world *world,
                                                        const amble_box *box,
                                                        const amble_query_def *def, amble_hit *hit,
                                                        size_t hit_size, amble_bool *found);

#endif
