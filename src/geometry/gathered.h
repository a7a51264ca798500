/* The one form that the kernels read: triangles from any shapes and bodies, side by side in one
 * frame. Each lane has its own margin, sidedness and owner. */
#ifndef AMBLE_GEOMETRY_GATHERED_H
#define AMBLE_GEOMETRY_GATHERED_H

#include "geometry/block.h"

typedef struct gathered_block {
    _Alignas(32) triangle_block triangles;
    float margin[BLOCK_SIZE];
    uint16_t material[BLOCK_SIZE];
    uint8_t owner[BLOCK_SIZE];
    uint8_t solid_lanes, one_sided_lanes; /* a bit for each; both sides of the rest collide */
} gathered_block;

/* A placed shape, as hits name it. */
typedef struct triangle_owner {
    uint32_t collider;
    uint32_t part;  /* tells a collider's placed shapes apart, at any depth */
    uint32_t piece; /* NO_INDEX: the triangle's id */
} triangle_owner;

/* A triangle is named by block * BLOCK_SIZE + lane. */
typedef struct gathered_set {
    gathered_block *blocks;
    triangle_owner *owners;
    uint32_t count; /* of triangles */
    float widest_margin;
} gathered_set;

/* A set that is being filled. */
typedef struct gathering {
    gathered_set set;
    uint32_t capacity, owner_count, owner_capacity;
    /* Uses up a full set, which is then emptied. If it is null, the gathering overflows instead. */
    void (*drain)(struct gathering *);
    bool overflowed;
    bool has_solids;
} gathering;

/* One placed shape's triangles, and how they are taken into a set's frame. */
typedef struct gather_job {
    block_set from;
    float_box from_box; /* in their own floats: only those that may touch it are wanted */
    float_box box;      /* the same in the set's frame, if that is turned */
    /* The set's origin among their own floats is the sum of these two. */
    float origin[3], origin_rest[3];
    float turn[3][3];
    bool turned;
    shape_sides sides;
    float margin;
    triangle_owner owner;
    uint32_t material;
    uint32_t material_shift;      /* from a triangle's id to its place in `materials` */
    const uint16_t *materials;    /* may be null */
    const emitted_frame *emitted; /* by block; may be null */
} gather_job;

ALWAYS_INLINE const gathered_block *gathered_block_of(const gathered_set *set, uint32_t triangle) {
    return &set->blocks[triangle / BLOCK_SIZE];
}

ALWAYS_INLINE vec3 gathered_vertex(const gathered_set *set, uint32_t triangle, int corner) {
    return block_vertex(&gathered_block_of(set, triangle)->triangles, triangle % BLOCK_SIZE,
                        corner);
}

ALWAYS_INLINE vec3 gathered_normal(const gathered_set *set, uint32_t triangle) {
    return block_normal(&gathered_block_of(set, triangle)->triangles, triangle % BLOCK_SIZE);
}

ALWAYS_INLINE float gathered_margin(const gathered_set *set, uint32_t triangle) {
    return gathered_block_of(set, triangle)->margin[triangle % BLOCK_SIZE];
}

ALWAYS_INLINE uint32_t gathered_id(const gathered_set *set, uint32_t triangle) {
    return gathered_block_of(set, triangle)->triangles.id[triangle % BLOCK_SIZE];
}

ALWAYS_INLINE const triangle_owner *gathered_owner(const gathered_set *set, uint32_t triangle) {
    return &set->owners[gathered_block_of(set, triangle)->owner[triangle % BLOCK_SIZE]];
}

/* The order that breaks ties, so that the order of a search never shows. */
ALWAYS_INLINE bool triangle_precedes(const triangle_owner *a, uint32_t a_id,
                                     const triangle_owner *b, uint32_t b_id) {
    if (a->collider != b->collider) {
        return a->collider < b->collider;
    }
    return a->part != b->part ? a->part < b->part : a_id < b_id;
}

/* `b` may be NO_INDEX, which comes last. */
ALWAYS_INLINE bool gathered_precedes(const gathered_set *set, uint32_t a, uint32_t b) {
    return b == NO_INDEX || triangle_precedes(gathered_owner(set, a), gathered_id(set, a),
                                              gathered_owner(set, b), gathered_id(set, b));
}

#endif
