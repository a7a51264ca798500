/* What one character remembers of the world near it. It only ever narrows a search to a superset
 * of what could be met, and a search does without it when it is full or cannot grow. */
#ifndef AMBLE_COLLISION_LOCAL_CACHE_H
#define AMBLE_COLLISION_LOCAL_CACHE_H

#include "collision/world.h"
#include "geometry/segment.h"

enum { MAX_NEAR_BODIES = 48, MAX_CUT_CLUSTERS = 32, CACHED_BLOCKS = 6, CACHED_OWNERS = 20 };

/* The clusters of one placed mesh that overlap a box in the mesh's frame. */
typedef struct mesh_cut {
    uint64_t shape_serial;
    uint32_t collider, part;
    uint32_t last_used; /* the cache's fill_count */
    uint32_t count;     /* NO_INDEX if there are too many */
    float_box box;
    uint32_t clusters[MAX_CUT_CLUSTERS];
} mesh_cut;

typedef struct emitted_shape {
    bounds box;
    amble_pose pose;
    amble_shape_id shape;
    uint32_t id, material;
} emitted_shape;

/* What one placed source emitted for a box in its frame. */
typedef struct emission {
    uint64_t shape_serial;
    uint32_t collider, part;
    uint32_t last_used;
    uint64_t change_count;
    bounds box;
    LIST_OF(triangle_block) blocks;
    LIST_OF(emitted_frame) frames;
    LIST_OF(emitted_shape) shapes;
} emission;

/* See free_space.h. It is in the frame of one group. */
typedef struct free_space {
    const gathered_block *blocks; /* that group's; null for none */
    double room_squared;          /* m^2 */
    capsule_shape capsule;        /* in its middle */
    vec3 normal;                  /* of the floor; zero in the air */
    double gap_error;             /* m off a skin above the floor */
    float skin, rest_cosine;
    uint32_t floor; /* a triangle; NO_INDEX in the air */
    uint32_t pause; /* sweeps until another is worth measuring */
} free_space;

/* Triangles that were gathered in one frame. */
typedef struct cached_group {
    vec3 origin;
    gathered_set set;
    uint8_t owner_count;
    bool has_solids;
    bool current;
} cached_group;

/* The group of one body that has a frame of its own, as a ship does. */
typedef struct body_group {
    uint32_t body, material;
    uint32_t last_used;
    bool overflowed;
    uint64_t shape_serial, source_revision;
    cached_group group;
    bounds box; /* in the body's frame */
} body_group;

enum { NEAR_MOVER = 1, NEAR_SENSOR = 2, NEAR_FILTER = 4, NEAR_TOO_MANY = 8 };

/* Sets of its bodies are bits, in the order of `bodies`. */
typedef struct local_cache {
    uint64_t revision, mover_revision;
    uint64_t loose;   /* the solid bodies that are not in the world's group */
    uint64_t refused; /* by a filter */
    uint64_t mask;    /* of the search that gathered them */
    uint32_t fill_count;
    uint8_t fixed_count, count;
    uint8_t fixed_kinds, kinds; /* NEAR_ flags */
    bool asked;                 /* `refused` holds for the asker's pose below */
    bool answers_changed;       /* since the owner last cleared this */
    uint8_t look_ahead;         /* how far to fill ahead of the character, by what last fitted */
    bounds box;
    cached_group fixed; /* the bodies that stand still, in the world's axes */
    free_space open;
    triangle_owner owners[CACHED_OWNERS];
    body_group moving;
    vec3 asked_foot, asked_up;
    uint32_t bodies[MAX_NEAR_BODIES]; /* fixed ones first */
    mesh_cut cut;                     /* for a mesh that is too dense to gather */
    LIST_OF(emission) emissions;
    gathered_block blocks[CACHED_BLOCKS];
} local_cache;

void amble_local_cache_fill(local_cache *cache, const amble_world *world, bounds box);
void amble_local_cache_fill_movers(local_cache *cache, const amble_world *world);

/* Frees and forgets everything. */
void amble_local_cache_drop(local_cache *cache, allocator *memory);

#endif
