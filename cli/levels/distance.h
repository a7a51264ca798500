/* The checker's geometry: a segment against one triangle, of any shape, in double precision. */
#ifndef TOOL_DISTANCE_H
#define TOOL_DISTANCE_H

#include <stdbool.h>

#include "amble/base.h"

/* Whether the segment passes through the triangle, edges included, and at what share of it. */
bool segment_crosses_triangle(amble_vec3 from, amble_vec3 to, const amble_vec3 corners[3],
                              double *share);

double segment_triangle_distance(amble_vec3 a, amble_vec3 b, const amble_vec3 corners[3]);

#endif
