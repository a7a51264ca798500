/* What one character remembers of the world near it. It only ever narrows a search to a superset
 * of what could be met, and a search does without it when it is full or cannot grow. */
#ifndef AMBLE_COLLISION_LOCAL_CACHE_H
#define AMBLE_COLLISION_LOCAL_CACHE_H

#include "collision/world.h"
#include "geometry/segment.h"

enum { MAX_NEAR_BODIES = 48, MESH_CUT_COUNT = 2, MAX_CUT_CLUSTERS = 36, CUT_BLOCKS = 7 };

/* A remembered box reaches this far round the query that filled it, and this much further below,
 * where the ground is looked for. In metres. */
#define REMEMBERED_MARGIN 0.2
#define REMEMBERED_DEPTH 0.2

/* Caches are filled this many seconds ahead of the character, or more on open ground, and at most
 * this many metres. */
#define LOOK_AHEAD_TIME 0.2
#define OPEN_LOOK_AHEAD_TIME 0.6
#define LOOK_AHEAD_DISTANCE 3.0

/* The clusters of one placed mesh that overlap a box in the mesh's frame. */
typedef struct mesh_cut {
    uint64_t shape_serial;
    uint32_t collider, piece;
    uint32_t last_used;   /* the cache's fill_count */
    uint32_t count;       /* NO_INDEX if there are too many */
    uint32_t block_count; /* of its triangles, gathered in the cache; or NO_INDEX */
    float_box box;
    uint32_t clusters[MAX_CUT_CLUSTERS];
} mesh_cut;

typedef struct emitted_frame {
    vec3 origin; /* of a block's floats */
    uint32_t materials[BLOCK_SIZE];
} emitted_frame;

typedef struct emitted_shape {
    bounds box;
    amble_pose pose;
    amble_shape_id shape;
    uint32_t id, material;
} emitted_shape;

/* What one placed source emitted for a box in its frame. */
typedef struct emission {
    uint64_t shape_serial;
    uint32_t collider, piece;
    uint32_t last_used;
    uint64_t change_count;
    bounds box;
    LIST_OF(triangle_block) blocks;
    LIST_OF(emitted_frame) frames;
    LIST_OF(emitted_shape) shapes;
} emission;

/* A shape's place in the world, and how hits on it are labelled. */
typedef struct placement {
    amble_pose pose;
    bool turned;
    uint32_t collider;
    uint32_t piece; /* NO_INDEX: the triangle's id */
    uint32_t material;
} placement;

/* See free_space.h. */
typedef struct free_space {
    double room_squared;              /* m^2; 0 for none */
    capsule_shape capsule;            /* in its middle */
    bounds centers;                   /* the capsule's centre must also stay in here */
    vec3 normal;                      /* of the floor; zero in the air */
    double gap_error, most_gap_error; /* m off a skin above the floor */
    float skin, rest_cosine;
    uint32_t piece, material;
    bool rests;
} free_space;

/* Set while the first cut's mesh is the only body near. */
typedef struct lone_mesh {
    const shape *shape; /* null otherwise */
    uint64_t mask;      /* of the search that met it */
    float_box box;      /* in its frame; within both the cut's box and the cache's */
    placement at;
    free_space open;
} lone_mesh;

enum { NEAR_MOVER = 1, NEAR_SENSOR = 2, NEAR_FILTER = 4, NEAR_TOO_MANY = 8 };

typedef struct local_cache {
    bounds box;
    uint64_t revision, mover_revision;
    uint32_t fill_count;
    uint16_t fixed_count, count;
    uint8_t fixed_kinds, kinds; /* NEAR_ flags */
    uint8_t free_space_pause;   /* sweeps until a free space is worth measuring again */
    lone_mesh lone;
    mesh_cut cuts[MESH_CUT_COUNT];
    uint32_t bodies[MAX_NEAR_BODIES]; /* fixed ones first */
    LIST_OF(emission) emissions;
    _Alignas(32)
        triangle_block gathered[CUT_BLOCKS]; /* for the first cut, where few triangles are near */
} local_cache;

void amble_local_cache_fill(local_cache *cache, const amble_world *world, bounds box);
void amble_local_cache_fill_movers(local_cache *cache, const amble_world *world);

/* Frees and forgets everything. */
void amble_local_cache_drop(local_cache *cache, allocator *memory);

#endif
