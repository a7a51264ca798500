/* Slow, plain geometry in double precision, against which the library is checked. */
#ifndef AMBLE_TESTS_REFERENCE_H
#define AMBLE_TESTS_REFERENCE_H

#include "support/vectors.h"

/* Corners may coincide, so this is also a segment or a point. */
typedef struct triangle {
    amble_vec3 corners[3];
} triangle;

/* Every point within `margin` of the triangles. */
typedef struct figure {
    const triangle *triangles;
    int count;
    bool filled; /* the triangles face outwards from a convex volume, which counts too */
    double margin;
} figure;

double segment_to_segment(amble_vec3 a, amble_vec3 b, amble_vec3 c, amble_vec3 d);
double segment_to_triangle(amble_vec3 a, amble_vec3 b, const triangle *face);

/* From the segment to the figure's surface, or `reach` if that is less. It is zero or negative
 * where they overlap, but not a true depth once the segment is past the margin. */
double segment_to_figure(amble_vec3 a, amble_vec3 b, const figure *shape, double reach);

/* How far it reaches from the origin on each axis. */
amble_vec3 figure_extent(const figure *shape);

/* Corner i has the signs of bits 0, 1 and 2 of i. */
void box_corners(amble_vec3 size, amble_vec3 corners[8]);
void box_triangles(amble_vec3 size, triangle faces[12]);

/* Tries every triple of points. `faces` needs room for count^3 / 3 + 1. Returns how many. */
int hull_triangles(const amble_vec3 *points, int count, triangle *faces);

/* An upright box, or a cylinder as a prism that lies just within it. */
typedef struct prism {
    amble_pose pose; /* of its centre */
    double radius, half_height;
    bool round;
} prism;

/* Whether it meets the figure's surface, or holds all of it. */
bool prism_meets_figure(const prism *solid, const figure *shape);

#endif
