/* Every kind of shape. All of them come down to blocks of triangles when a query reaches them. */
#ifndef AMBLE_GEOMETRY_SHAPE_H
#define AMBLE_GEOMETRY_SHAPE_H

#include "amble/shape.h"
#include "geometry/height_field.h"
#include "geometry/mesh.h"

typedef enum shape_kind {
    SHAPE_BAKED,
    SHAPE_HEIGHT_FIELD,
    SHAPE_COMPOUND,
    SHAPE_SOURCE
} shape_kind;

typedef struct shape_child {
    bounds box; /* in the compound's frame */
    amble_pose pose;
    struct shape *shape;
} shape_child;

enum { SOURCE_LOG_SIZE = 32 };

typedef struct shape_source {
    amble_source_fn emit;
    void *context;
    bool thread_safe;
    uint32_t body; /* the latest that was given it */
    uint64_t change_count;
    bounds changes[SOURCE_LOG_SIZE]; /* the latest, as a ring */
} shape_source;

typedef struct shape {
    shape_kind kind;
    shape_sides sides;
    uint64_t serial; /* never reused, so a cache can name a shape that may be gone */
    double margin;   /* m that its triangles are grown by */
    vec3 origin;     /* of its triangles' floats, in its own frame */
    union {
        baked_mesh mesh;
        height_field field;
        struct {
            shape_child *items;
            uint32_t count;
            baked_mesh tree; /* a triangle spans each box, and has its child as id */
        } children;
        shape_source *source;
    } as;
    uint16_t *materials; /* by triangle or cell; may be null */
    bounds box;
    amble_shape_id id;
    uint32_t references;
    uint32_t nesting;
    uint32_t part_count; /* in a compound, at any depth */
    bool holds_source;
    volatile long emitted; /* a source has placed it */
} shape;

/* A sphere or a capsule is one triangle with a margin. */
static inline bool shape_is_round(const shape *self) {
    return self->kind == SHAPE_BAKED && self->as.mesh.triangle_count == 1 && self->margin > 0.0;
}

#endif
