/* ODE's meshes and height fields, as geometry sources. */
#ifndef AMBLE_ODE_SOURCES_H
#define AMBLE_ODE_SOURCES_H

#include "amble/adapter.h"
#include "amble/ode.h"

#include <ode/ode.h>

/* `def` must outlive what is built, and so must `character`, for the mesh's dTriCallback. */
void amble_ode_add_mesh(amble_builder *builder, const amble_ode_def *def, const amble_pose *pose,
                        dGeomID geom, dGeomID character);
void amble_ode_add_height_field(amble_builder *builder, const amble_ode_def *def,
                                const amble_pose *pose, dGeomID geom,
                                const amble_ode_height_field *field);

#endif
