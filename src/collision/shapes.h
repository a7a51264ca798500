/* Registers shapes with a world. */
#ifndef AMBLE_COLLISION_SHAPES_H
#define AMBLE_COLLISION_SHAPES_H

#include "collision/world.h"

/* Checks the world and the place for the handle. */
amble_result amble_shape_check_creation(amble_world *world, const amble_shape_id *id);

/* Gives a finished shape a handle. If it was not `complete`, or on failure, frees what it holds. */
amble_result amble_shape_register(amble_world *world, shape *made, bool complete,
                                  amble_shape_id *id);

void amble_shape_release(amble_world *world, shape *released);

#endif
