/* Types, limits and errors that every other header uses. */
#ifndef AMBLE_BASE_H
#define AMBLE_BASE_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(AMBLE_BUILD_SHARED)
#define AMBLE_EXPORT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define AMBLE_EXPORT __attribute__((visibility("default")))
#else
#define AMBLE_EXPORT
#endif

#ifdef __cplusplus
#define AMBLE_API extern "C" AMBLE_EXPORT
#else
#define AMBLE_API AMBLE_EXPORT
#endif

#define AMBLE_VERSION_MAJOR 1
#define AMBLE_VERSION_MINOR 0
#define AMBLE_VERSION_PATCH 0

/* Input beyond a limit is refused with AMBLE_ERROR_LIMIT. */
#define AMBLE_MAX_COORDINATE 1e9       /* m from the world's origin, on each axis */
#define AMBLE_MAX_SHAPE_COORDINATE 1e6 /* m from a shape's own origin, on each axis */
#define AMBLE_MAX_DISTANCE 1e5         /* m covered by one move or cast */
#define AMBLE_MAX_SPEED 1e5            /* m/s or rad/s, on each axis */
#define AMBLE_MAX_TICK 1.0             /* s in one step */
#define AMBLE_MAX_TRIANGLES 50000000   /* in one mesh */
#define AMBLE_MAX_HULL_POINTS 65536    /* given for one hull */
#define AMBLE_MAX_CHILDREN 65536       /* in one compound */
#define AMBLE_MAX_NESTING 16           /* compounds and sources within one another */
#define AMBLE_MAX_OBJECTS 4000000      /* shapes, bodies or characters in one world, each */
#define AMBLE_MAX_MATERIAL 65535       /* the highest material id */

/* 0 is false; anything else is true. */
typedef uint32_t amble_bool;

typedef struct amble_vec3 {
    double x, y, z;
} amble_vec3;

/* A rotation. Amble normalises what it is given; {0, 0, 0, 1} is no rotation. */
typedef struct amble_quat {
    double x, y, z, w;
} amble_quat;

/* An initialiser: amble_quat rotation = AMBLE_NO_ROTATION; */
#define AMBLE_NO_ROTATION                                                                          \
    { 0.0, 0.0, 0.0, 1.0 }

/* The same bits on every platform, which sin and cos are not. No rotation for bad input. */
AMBLE_API amble_quat amble_quat_from_axis_angle(amble_vec3 axis, double degrees);

typedef struct amble_pose {
    amble_vec3 position; /* m */
    amble_quat rotation;
} amble_pose;

/* An axis-aligned box. */
typedef struct amble_bounds {
    amble_vec3 min, max; /* m */
} amble_bounds;

typedef struct amble_world amble_world;

/* Handles belong to the world that made them. All zeros is the null handle; a live one has a
 * generation above zero. Indices are small and reused, so they suit a game's own arrays. */
typedef struct amble_shape_id {
    uint32_t index, generation;
} amble_shape_id;

typedef struct amble_body_id {
    uint32_t index, generation;
} amble_body_id;

typedef struct amble_character_id {
    uint32_t index, generation;
} amble_character_id;

#define AMBLE_IS_NULL(id) ((id).generation == 0)
#define AMBLE_SAME(a, b) ((a).index == (b).index && (a).generation == (b).generation)

/* The numbers are permanent. */
#define AMBLE_RESULTS(X)                                                                           \
    X(AMBLE_OK, 0, "success")                                                                      \
    X(AMBLE_ERROR_NULL_ARGUMENT, 1, "a required pointer is null")                                  \
    X(AMBLE_ERROR_STRUCT_SIZE, 2, "a struct's size is wrong: was its _init function called?")      \
    X(AMBLE_ERROR_NOT_FINITE, 3, "a number is NaN or infinite")                                    \
    X(AMBLE_ERROR_NEGATIVE_SIZE, 4, "a size is negative, or zero where it must be positive")       \
    X(AMBLE_ERROR_HEIGHT_TOO_SMALL, 5, "a capsule's height is less than two radii")                \
    X(AMBLE_ERROR_STALE_HANDLE, 6, "a handle is null or its object was destroyed")                 \
    X(AMBLE_ERROR_INDEX_OUT_OF_RANGE, 7, "an index is out of range")                               \
    X(AMBLE_ERROR_OUT_OF_MEMORY, 8, "an allocation failed")                                        \
    X(AMBLE_ERROR_VALUE_OUT_OF_RANGE, 9, "a value is outside its allowed range")                   \
    X(AMBLE_ERROR_ZERO_DIRECTION, 10, "a direction or rotation has no length")                     \
    X(AMBLE_ERROR_LIMIT, 11, "the input is beyond one of Amble's stated limits")                   \
    X(AMBLE_ERROR_EMPTY_SHAPE, 12, "a shape has no points, triangles or children")                 \
    X(AMBLE_ERROR_NO_ROOM, 13, "the capsule does not fit there")                                   \
    X(AMBLE_ERROR_BUSY, 14, "this call is not allowed during a step or from a callback")           \
    X(AMBLE_ERROR_WRONG_PHASE, 15, "a tick was finished that had not begun")                       \
    X(AMBLE_ERROR_BUFFER_TOO_SMALL, 16, "the output buffer is too small")                          \
    X(AMBLE_ERROR_UNSUPPORTED, 17, "this build, processor or kind of object cannot do that")       \
    X(AMBLE_ERROR_CORRUPT_DATA, 18, "the data is truncated, damaged or of another kind")           \
    X(AMBLE_ERROR_NEWER_VERSION, 19, "the data was written by a newer version of Amble")           \
    X(AMBLE_ERROR_STATE_MISMATCH, 20, "the saved state is of other bodies or characters")          \
    X(AMBLE_ERROR_PACKET_REJECTED, 21,                                                             \
      "the packet is stale, repeated or not the sender's to send")                                 \
    X(AMBLE_ERROR_OLDER_VERSION, 22, "the server uses an older version of the packet format")      \
    X(AMBLE_ERROR_UNKNOWN_MODE, 23, "the world has no such movement mode")                         \
    X(AMBLE_ERROR_DUPLICATE, 24, "that key or name is already in use")                             \
    X(AMBLE_ERROR_DECLARATION_MISMATCH, 25, "the two ends declare different fields or modes")

typedef int32_t amble_result;

#define AMBLE_RESULT_ENUMERATOR(name, number, message) name = (number),
enum { AMBLE_RESULTS(AMBLE_RESULT_ENUMERATOR) };
#undef AMBLE_RESULT_ENUMERATOR

/* "AMBLE_ERROR_NOT_FINITE", and a sentence for it. Never null. See also amble_world_last_error. */
AMBLE_API const char *amble_result_name(amble_result result);
AMBLE_API const char *amble_result_message(amble_result result);

/* The version of the library that is running, such as "1.0.0". */
AMBLE_API const char *amble_version(void);

/* Instruction sets for the collision kernels. All give the same bits. */
typedef uint32_t amble_simd;
enum {
    AMBLE_SIMD_BEST = 0,
    AMBLE_SIMD_SCALAR = 1,
    AMBLE_SIMD_SSE2 = 2,
    AMBLE_SIMD_AVX2 = 3,
    AMBLE_SIMD_NEON = 4,
    AMBLE_SIMD_WASM = 5
};

/* "best", "scalar", "sse2", "avx2", "neon" or "wasm"; null past the last. */
AMBLE_API const char *amble_simd_name(amble_simd simd);

/* Where a cast, a move or an overlap met a body or a character. One of the two handles is null. */
typedef struct amble_hit {
    amble_vec3 point;          /* m, on the thing that was met */
    amble_vec3 normal;         /* unit; the way that thing pushes */
    amble_vec3 surface_normal; /* unit; of the face there, which differs from normal at an edge */
    double distance;           /* m travelled before the hit; for a penetration, its depth */
    double closing_speed;      /* m/s along the normal; 0 outside a tick */
    amble_body_id body;
    amble_character_id character;
    uint64_t user_data; /* of the body or character */
    uint32_t material;
    uint32_t piece; /* the triangle's index, compound's child or source's id */
} amble_hit;

/* A character or query is about to meet a body. */
typedef struct amble_filter_query {
    amble_vec3 position;          /* m; the character's foot as its tick or move began */
    amble_vec3 up;                /* unit */
    amble_character_id character; /* null for a query */
    amble_body_id body;
    uint64_t character_user_data;
    uint64_t body_user_data;
} amble_filter_query;

/* Returns whether the two collide. It may be asked several times in a tick, must answer the same
 * each time, and may only read the world. */
typedef amble_bool (*amble_filter_fn)(void *context, const amble_filter_query *query);

#endif
