/* What the picture of a run needs to remember, in bounded memory. */
#ifndef TOOL_RECORDING_H
#define TOOL_RECORDING_H

#include "picture/track.h"
#include "scene/stage.h"

enum { RECORDED_TRACKS = 48 };

/* All zeros is an empty recording. */
typedef struct recording {
    track characters[RECORDED_TRACKS]; /* the scene's first ones */
    track movers[RECORDED_TRACKS];     /* the stage's first ones */
} recording;

/* Call it at the start and after each tick. */
bool recording_add(recording *film, const stage *live, problem *error);
void recording_free(recording *film);

#endif
