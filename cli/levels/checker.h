/* A second opinion on where a character is: plain double precision over its own tree of boxes,
 * sharing no code with the library. Once made, it can be asked from any number of threads. */
#ifndef TOOL_CHECKER_H
#define TOOL_CHECKER_H

#include "levels/figure.h"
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

/* The triangle with the least gap to the figure, if that is below `reach`. The hit's distance is
 * the gap. Here and below, `hit` may be null. */
bool checker_find_nearest(const checker *check, const figure *body, double reach, checker_hit *hit);

/* The first triangle that the segment passes through, from either side. */
bool checker_find_crossing(const checker *check, amble_vec3 from, amble_vec3 to, checker_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
