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

/* Negative for an overlap, and never more than CLEARANCE. */
static double gap_at(const checker *check, const squeeze_query *query, amble_vec3 shift) {
    figure body = query->body;
    body.foot = vector_add(body.foot, shift);
    checker_hit hit;
    double gap = checker_find_nearest(check, &body, CLEARANCE, &hit) ? hit.distance : CLEARANCE;
    for (size_t i = 0; i < query->other_count; i++) {
        const amble_vec3 facing = query->other_facings ? query->other_facings[i] : body.facing;
        gap = fmin(gap, figure_gap_to_twin(&body, query->other_feet[i], facing));
    }
    return gap;
}

/* The gap grows by no more than the shift, so one sample can rule out a whole cube of shifts. */
bool squeeze_has_room(const checker *check, const squeeze_query *query) {
    const double reach = REACH_IN_RADII * query->body.radius;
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
