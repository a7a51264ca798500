/* A second opinion on where a capsule is: plain double precision over its own tree of boxes,
 * sharing no code with the library. Once made, it can be asked from any number of threads. */
#ifndef TOOL_CHECKER_H
#define TOOL_CHECKER_H

#include "levels/level.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct checker checker;

typedef struct checker_hit {
    double distance; /* m */
    uint32_t triangle;
} checker_hit;

/* The level must outlive it. */
bool checker_create(const level *mesh, checker **result, problem *error);
void checker_destroy(checker *check);

/* The triangle nearest to the segment from a to b, if any is nearer than `reach`. Here and below,
 * `hit` may be null. */
bool checker_find_nearest(const checker *check, amble_vec3 a, amble_vec3 b, double reach,
                          checker_hit *hit);

/* The first triangle that the segment passes through, from either side. */
bool checker_find_crossing(const checker *check, amble_vec3 from, amble_vec3 to, checker_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
