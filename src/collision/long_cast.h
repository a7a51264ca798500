/* Rays, and sweeps of any length. */
#ifndef AMBLE_COLLISION_LONG_CAST_H
#define AMBLE_COLLISION_LONG_CAST_H

#include "collision/contact.h"

/* The capsule stops where it touches. */
bool amble_sweep_far(const search_scope *search, const capsule_shape *capsule, vec3 motion,
                     contact *hit);

bool amble_ray(const search_scope *search, vec3 origin, vec3 travel, contact *hit);

#endif
