/* Finds the vector nearest to a wish that lies in front of several planes at once. */
#ifndef AMBLE_MOTOR_PLANES_H
#define AMBLE_MOTOR_PLANES_H

#include "base/vector.h"

/* Arrays have room for two more, which confine a solution to one plane. */
enum { MAX_PLANES = 32, PLANES_WITH_SPARES = MAX_PLANES + 2 };

/* Allows x where dot(normal, x) >= offset. The normal is unit. */
typedef struct plane {
    vec3 normal;
    double offset;
} plane;

/* False if nothing satisfies them all. */
bool amble_planes_solve(const plane *planes, uint32_t count, vec3 wish, vec3 *solution);

/* The same within the plane through zero with normal `ground`, where the wish already lies. Planes
 * that are parallel to it cannot be met by moving along it, and are left out. */
bool amble_planes_solve_along(const plane *planes, uint32_t count, vec3 ground, vec3 wish,
                              vec3 *solution);

#endif
