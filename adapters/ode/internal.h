/* What the ODE adapter's files share. */
#ifndef AMBLE_ODE_INTERNAL_H
#define AMBLE_ODE_INTERNAL_H

#include "amble/adapter.h"
#include "amble/ode.h"
#include "host/algebra.h"
#include "host/containers.h"

#include <ode/ode.h>

/* ---- index.c ---- */

enum { GRID_LEVELS = 12 };

/* Finds the geoms of one space that touch a box. Set `space`, and leave the rest zero. */
typedef struct space_index {
    dSpaceID space;
    dGeomID marker; /* null while ODE's own search is used */
    list entries;
    table by_geom, by_cell;
    uint32_t level_counts[GRID_LEVELS + 1];
} space_index;

typedef void (*geom_fn)(void *context, dGeomID geom);

void amble_ode_index_update(space_index *index);

/* Visits enabled geoms, those of nested spaces included. `probe` is a box that may be moved. */
void amble_ode_index_search(const space_index *index, const amble_bounds *bounds, dGeomID probe,
                            geom_fn visit, void *context);
void amble_ode_index_free(space_index *index);

/* ---- shapes.c ---- */

typedef struct ode_adapter {
    amble_ode_def def;
    dGeomID probe;
    dGeomID cutter; /* a plane, which finds the vertices of a hull */
    list contacts;  /* room for those */
    space_index indexes[];
} ode_adapter;

/* Its pose in the world, or none if it cannot be placed. */
amble_pose amble_ode_geom_pose(const ode_adapter *adapter, dGeomID geom);
uint64_t amble_ode_stamp_geom(ode_adapter *adapter, uint64_t stamp, dGeomID geom);
void amble_ode_build_geom(ode_adapter *adapter, dGeomID geom, amble_builder *builder);

/* ---- sources.c ---- */

void amble_ode_add_mesh(amble_builder *builder, const amble_pose *pose, dGeomID geom);
void amble_ode_add_height_field(amble_builder *builder, const amble_pose *pose,
                                const amble_ode_height_field *field);

/* ---- Conversions ---- */

static inline amble_vec3 from_ode(const dReal *vector) {
    return vector_of(vector[0], vector[1], vector[2]);
}

static inline amble_quat rotation_from_ode(const dReal *quaternion) {
    return quaternion_of(from_ode(quaternion + 1), quaternion[0]);
}

static inline amble_bounds geom_bounds(dGeomID geom) {
    dReal box[6];
    dGeomGetAABB(geom, box);
    return (amble_bounds){{box[0], box[2], box[4]}, {box[1], box[3], box[5]}};
}

static inline void fit_box(dGeomID box, const amble_bounds *bounds) {
    const amble_vec3 size = minus(bounds->max, bounds->min), center = center_of(bounds);
    dGeomBoxSetLengths(box, size.x, size.y, size.z);
    dGeomSetPosition(box, center.x, center.y, center.z);
}

#endif
