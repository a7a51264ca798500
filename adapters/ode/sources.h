/* ODE's meshes and height fields, as geometry sources. */
#ifndef AMBLE_ODE_SOURCES_H
#define AMBLE_ODE_SOURCES_H

#include "amble/adapter.h"
#include "amble/ode.h"

#include <ode/ode.h>

void amble_ode_add_mesh(amble_builder *builder, const amble_pose *pose, dGeomID geom);
void amble_ode_add_height_field(amble_builder *builder, const amble_pose *pose,
                                const amble_ode_height_field *field);

#endif
