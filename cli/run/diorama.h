/* A scene's bodies as they started and its characters along their ways, lit and in shadow. */
#ifndef TOOL_DIORAMA_H
#define TOOL_DIORAMA_H

#include "picture/surface.h"
#include "run/recording.h"

#define COLOR_FIXED 0xe4e1d8U
#define COLOR_KINEMATIC 0x7db4e6U
#define COLOR_DYNAMIC 0xf0b55eU
#define COLOR_SENSOR 0x9b6bd3U
#define COLOR_WATER 0x1fa3c4U
#define COLOR_LADDER 0xa8671cU
#define COLOR_ONE_WAY 0xa5d6a0U
#define COLOR_CHARACTER 0xef5b57U

typedef struct diorama {
    const stage *live;
    const recording *film;
    amble_vec3 up;         /* unit */
    amble_vec3 light;      /* unit, towards the sun */
    amble_vec3 squares[2]; /* per metre, along the two sides of the chequers */
    surface seen, lit;
    surface volumes; /* as the viewer sees them; they tint what lies behind */
} diorama;

color diorama_body_color(const scene_body *body);

/* Picks a viewpoint, and a height in pixels that suits it. It needs freeing even after a failure.
 */
bool diorama_create(diorama *model, const stage *live, const recording *film, int width,
                    problem *error);
void diorama_free(diorama *model);

/* A shade_fn whose context is the diorama. */
color diorama_shade(const void *context, int x, int y);

#endif
