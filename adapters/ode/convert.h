/* Between ODE's vectors and boxes and Amble's. */
#ifndef AMBLE_ODE_CONVERT_H
#define AMBLE_ODE_CONVERT_H

#include "algebra/vector.h"

#include <ode/ode.h>

static inline amble_vec3 from_ode(const dReal *vector) {
    return vector_make(vector[0], vector[1], vector[2]);
}

static inline amble_quat rotation_from_ode(const dReal *quaternion) {
    return quaternion_make(from_ode(quaternion + 1), quaternion[0]);
}

static inline amble_bounds geom_bounds(dGeomID geom) {
    dReal box[6];
    dGeomGetAABB(geom, box);
    return (amble_bounds){{box[0], box[2], box[4]}, {box[1], box[3], box[5]}};
}

static inline void fit_box(dGeomID box, const amble_bounds *bounds) {
    const amble_vec3 size = vector_subtract(bounds->max, bounds->min), center = aabb_center(bounds);
    dGeomBoxSetLengths(box, size.x, size.y, size.z);
    dGeomSetPosition(box, center.x, center.y, center.z);
}

#endif
