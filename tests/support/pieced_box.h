/* A box in the kinds of geometry that are put together from pieces. */
#ifndef AMBLE_TESTS_PIECED_BOX_H
#define AMBLE_TESTS_PIECED_BOX_H

#include "support/scene.h"

amble_shape_id pieced_box(scene *s, amble_vec3 size, const triangle faces[12]);

#endif
