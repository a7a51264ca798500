/* The checker's own geometry for a character's shape, in double precision. */
#ifndef TOOL_FIGURE_H
#define TOOL_FIGURE_H

#include <stdbool.h>

#include "amble/character.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct figure {
    amble_character_shape shape;
    double radius, height; /* m; one that lies is two radii high */
    double length;         /* m; 0 unless it lies */
    amble_vec3 foot;       /* m */
    amble_vec3 up, facing; /* unit, and square to one another */
} figure;

/* m from its centre to its furthest point along a unit direction. */
double figure_extent(const figure *body, amble_vec3 direction);

/* Gaps are in metres: how far each of its surfaces can move outwards before it touches, which is
 * negative for an overlap. So an edge stays sharp, and a gap changes by no more than a shift. */

/* HUGE_VAL if it is `reach` or more. */
double figure_gap_to_triangle(const figure *body, const amble_vec3 corners[3], double reach);

/* To one of the same shape, size and up. */
double figure_gap_to_twin(const figure *body, amble_vec3 foot, amble_vec3 facing);

/* The same figure with every surface moved outwards. */
figure figure_grow(const figure *body, double distance);

#ifdef __cplusplus
}
#endif

#endif
