/* The tolerances that more than one file relies on. Gaps are measured in skins: the distance that a
 * character keeps from everything, 5 mm by default. */
#ifndef AMBLE_BASE_TOLERANCES_H
#define AMBLE_BASE_TOLERANCES_H

/* What is nearer than this is touching. */
#define TOUCHING_SKINS 2.5

/* A move that starts nearer than this has worn its skin, and is followed by recovery. */
#define WORN_SKINS 0.5

/* Moves keep more room than this, so a check of an undisturbed character changes nothing, and it
 * cannot matter whether one was made. */
#define OVERLAP_SKINS 0.25

/* An overlap that recovery leaves at this depth is a crush. */
#define CRUSH_SKINS (-0.1)

/* A contact whose normal has less than this along up holds nothing up. */
#define LEAST_SUPPORT_COSINE 0.02

/* Unit normals this nearly parallel, a quarter of a degree, are those of one face. */
#define SAME_FACE_COSINE 0.99999

/* A contact with its ground whose normal is this near the one that it stands by is that one. */
#define UNDERFOOT_COSINE 0.9

/* m in one step. Motions that differ by less are one motion, rounded in two ways. */
#define SAME_MOTION 1e-6

/* m. Floats lose precision with length, so longer motions are swept in pieces. */
#define LONGEST_SWEEP 8.0

/* m. Triangles are gathered as floats from the nearest point of a grid with this spacing. */
#define FRAME_CELL 32.0

/* s. Timers are sums of ticks, which round. */
#define TIME_SLACK 1e-9

/* s. A shorter tick counts as none. */
#define SHORTEST_TICK 1e-9

#endif
