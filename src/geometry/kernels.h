/* The inner loops: one capsule against gathered triangles, in floats, in their frame.
 *
 * Each triangle's answer depends on that triangle and the capsule alone, and the winner is chosen
 * by a total order. So neither lane width nor the order or grouping of blocks changes a result. */
#ifndef AMBLE_GEOMETRY_KERNELS_H
#define AMBLE_GEOMETRY_KERNELS_H

#include "base/traps.h"
#include "geometry/gathered.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define AMBLE_HAS_X86 1
#else
#define AMBLE_HAS_X86 0
#endif
#if defined(__aarch64__) || defined(_M_ARM64)
#define AMBLE_HAS_NEON 1
#else
#define AMBLE_HAS_NEON 0
#endif
#if defined(__wasm_simd128__)
#define AMBLE_HAS_WASM 1
#else
#define AMBLE_HAS_WASM 0
#endif

/* A gap is the distance from the capsule's surface to a piece's. All are in metres. */
typedef struct gap_limits {
    float skin;       /* a sweep stops at this gap; a touch reports what is nearer */
    float face_limit; /* a face is hit if the sweep would come nearer than this */
    float edge_limit; /* the same for an edge; lower, so that flush seams do not block */
    float worn_limit; /* a sweep that starts nearer than this says so */
    float tolerance;
} gap_limits;

enum { MAX_GUIDES = 2 };

/* A plane that a sweep stays clear of, such as the floor that it follows. What lies behind that is
 * culled, though its own plane may cut the capsule. */
typedef struct local_guide {
    float normal[3];
    float offset; /* from the centre, but for the capsule's radius */
} local_guide;

typedef struct local_capsule {
    float_box box; /* holds all that it can meet */
    /* The centre is the sum of these two, so it is exact far from the shape's origin. */
    float center[3], center_rest[3];
    float axis[3], motion[3];
    float half_length;
    float radius;
    float length;         /* m; of the motion, on its longest axis */
    float least_approach; /* m; a sweep that closes less than this runs parallel */
    gap_limits limits;
    /* If not zero, a sweep also looks for a face that the lower cap ends a skin above, and whose
     * normal is at least this far along the axis. */
    float rest_cosine;
    uint32_t guide_count;
    local_guide guides[MAX_GUIDES];
} local_capsule;

typedef struct local_contact {
    float rank; /* lowest wins: the time, less a face's lead */
    float time; /* share of the motion */
    float gap;  /* at that time, to the plane that parts the two */
    float normal[3];
    float point[3];         /* on the triangle, from where the centre started */
    uint32_t triangle;      /* NO_INDEX for none */
    uint32_t rest_triangle; /* the first of the faces that it ends on */
    bool pierced;           /* the axis goes through it */
    bool came_through;      /* it passed through a one-sided triangle from behind */
    bool worn;              /* some triangle was nearer than worn_limit; sure only without a hit */
} local_contact;

/* In one set. */
enum { MAX_GATHERED_BLOCKS = 16 };

/* What a cylinder or a box adds to its capsule. */
typedef struct local_flat {
    float side[3], front[3]; /* from its centre to two of its sides */
    bool round;
} local_flat;

typedef struct near_triangles {
    uint32_t count, passed_count;
    uint8_t items[MAX_GATHERED_BLOCKS * BLOCK_SIZE];
    /* One-sided ones whose plane its centre may pass from behind. */
    uint8_t passed[MAX_GATHERED_BLOCKS * BLOCK_SIZE];
} near_triangles;

typedef void (*touch_fn)(void *context, const local_contact *contact);

typedef struct kernels {
    amble_simd simd;
    /* A bit for each child whose box overlaps. */
    uint32_t (*find_children)(const tree_node *node, const float_box *box);
    /* The first hit that ranks no later than best->rank, which the caller sets. */
    void (*sweep)(const local_capsule *capsule, const gathered_set *set, local_contact *best);
    /* Reports every triangle within the skin. */
    void (*touch)(const local_capsule *capsule, const gathered_set *set, touch_fn found,
                  void *context);
    /* Adds the job's triangles. Each comes out the same whatever boxes were asked for. */
    void (*gather)(const gather_job *job, gathering *into);
    /* How far a capsule at rest may move with no triangle coming within its skin. If it stands on
     * `floor_triangle`: how far along that, staying over it and no other. */
    float (*measure_room)(const local_capsule *capsule, const gathered_set *set,
                          uint32_t floor_triangle, const float floor_normal[3]);
    /* Lists the triangles whose planes a flat shape comes within its skin of, on its way. */
    void (*cull_flat)(const local_capsule *capsule, const local_flat *flat, const gathered_set *set,
                      near_triangles *near);
} kernels;

/* Makes a call to a kernel. A call through a pointer keeps the compiler from moving its sums out.
 */
#define WITHOUT_TRAPS(call)                                                                        \
    do {                                                                                           \
        uint32_t traps_ = suspend_traps();                                                         \
        call;                                                                                      \
        restore_traps(traps_);                                                                     \
    } while (0)

extern const kernels amble_kernels_scalar, amble_kernels_sse2, amble_kernels_avx2,
    amble_kernels_neon, amble_kernels_wasm;

/* Null if this build or processor lacks it. */
const kernels *amble_kernels_choose(amble_simd simd);

#endif
