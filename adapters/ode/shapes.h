/* Describes ODE's geoms, and notices when they change. */
#ifndef AMBLE_ODE_SHAPES_H
#define AMBLE_ODE_SHAPES_H

#include "amble/adapter.h"
#include "amble/ode.h"
#include "ode/index.h"

#include <ode/ode.h>

typedef struct ode_adapter {
    amble_ode_def def;
    dGeomID probe;
    dGeomID any_character; /* a capsule, which a mesh's callback is asked about */
    dGeomID cutter;        /* a plane, which finds the vertices of a hull */
    list contacts;         /* room for those */
    space_index indexes[];
} ode_adapter;

/* False for a ray, and for a solid with a size of zero, which ODE's spaces pass over. */
bool amble_ode_can_collide(dGeomID geom);

/* Its pose in the world, or none if it cannot be placed. */
amble_pose amble_ode_geom_pose(const ode_adapter *adapter, dGeomID geom);
uint64_t amble_ode_stamp_geom(ode_adapter *adapter, uint64_t stamp, dGeomID geom);
void amble_ode_build_geom(ode_adapter *adapter, dGeomID geom, amble_builder *builder);

#endif
