/* Finds the geoms of a space that touch a box. */
#ifndef AMBLE_ODE_INDEX_H
#define AMBLE_ODE_INDEX_H

#include "amble/base.h"
#include "host/containers.h"

#include <ode/ode.h>

enum { GRID_LEVELS = 12 };

/* Set `space`, and leave the rest zero. */
typedef struct space_index {
    dSpaceID space;
    dGeomID marker; /* null while ODE's own search is used */
    list entries;
    list meshes; /* those of the entries that are meshes */
    table by_geom, by_cell;
    uint32_t level_counts[GRID_LEVELS + 1];
} space_index;

typedef void (*geom_fn)(void *context, dGeomID geom);

void amble_ode_index_update(space_index *index);

/* Visits enabled geoms, those of nested spaces included. `probe` is a box that may be moved. */
void amble_ode_index_search(const space_index *index, const amble_bounds *bounds, dGeomID probe,
                            geom_fn visit, void *context);
void amble_ode_index_free(space_index *index);

#endif
