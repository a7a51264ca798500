/* What the files of the ODE tests share. */
#ifndef AMBLE_TESTS_NATIVE_ODE_H
#define AMBLE_TESTS_NATIVE_ODE_H

#include "amble/ode.h"
#include "native.h"

#include <ode/ode.h>

/* ODE's own ray meets a hull rightly only square on. The test's meets those given here by their
 * planes, until native()->clear. */
void note_planes(dGeomID hull, const dReal *planes, int count);

/* All these last until native()->clear. There is room for a few meshes and one height field. */
dGeomID keep(dGeomID geom);
dBodyID create_body(void);
dTriMeshDataID create_mesh_data(void);
dTriMeshDataID create_floor_data(void); /* of FLOOR_FACES */
dGeomID create_described_field(dSpaceID space, const amble_ode_height_field *field, double lowest,
                               double highest);

#endif
