#include "levels/squeeze.h"

#include "algebra/vector.h"

#define REACH_IN_RADII (1.0 / 6)
#define CLEARANCE 0.005  /* m; a character's default skin */
#define RESOLUTION 0.002 /* m */

/* Each split adds seven cubes, and the largest radius needs 14 splits. */
enum { STACK_SIZE = 8 * 16 };

typedef struct cube {
    amble_vec3 shift;
    double half_side;
} cube;

static double gap_to_other(const squeeze_query *query, amble_vec3 foot, amble_vec3 other_foot) {
    const amble_vec3 offset = vector_subtract(other_foot, foot);
    const double axis = query->height - 2 * query->radius;
    const double shared = fmax(-axis, fmin(vector_dot(offset, query->up), axis));
    return vector_length(vector_add_scaled(offset, query->up, -shared)) - 2 * query->radius;
}

/* Negative for an overlap, and never more than CLEARANCE. */
static double gap_at(const checker *check, const squeeze_query *query, amble_vec3 shift) {
    const amble_vec3 foot = vector_add(query->foot, shift);
    checker_hit hit;
    double gap =
        checker_find_nearest(check, vector_add_scaled(foot, query->up, query->radius),
                             vector_add_scaled(foot, query->up, query->height - query->radius),
                             query->radius + CLEARANCE, &hit)
            ? hit.distance - query->radius
            : CLEARANCE;
    for (size_t i = 0; i < query->other_count; i++) {
        gap = fmin(gap, gap_to_other(query, foot, query->other_feet[i]));
    }
    return gap;
}

/* The gap grows by no more than the shift, so one sample can rule out a whole cube of shifts. */
bool squeeze_has_room(const checker *check, const squeeze_query *query) {
    const double reach = REACH_IN_RADII * query->radius;
    cube stack[STACK_SIZE] = {{.half_side = reach}};
    for (size_t count = 1; count > 0;) {
        const cube cell = stack[--count];
        const double spread = sqrt(3) * cell.half_side;
        if (vector_length(cell.shift) - spread > reach) {
            continue;
        }
        const double gap = gap_at(check, query, cell.shift);
        if (gap >= CLEARANCE && vector_length(cell.shift) <= reach) {
            return true;
        }
        if (gap + spread < CLEARANCE || spread <= RESOLUTION) {
            continue;
        }
        for (unsigned corner = 0; corner < 8; corner++) {
            const amble_vec3 way = {corner & 1U ? 1 : -1, corner & 2U ? 1 : -1,
                                    corner & 4U ? 1 : -1};
            stack[count++] =
                (cube){vector_add_scaled(cell.shift, way, cell.half_side / 2), cell.half_side / 2};
        }
    }
    return false;
}
