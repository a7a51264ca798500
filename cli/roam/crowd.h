/* Amble's characters running the roam workload. */
#ifndef TOOL_CROWD_H
#define TOOL_CROWD_H

#include "amble/pool.h"
#include "levels/voyage.h"
#include "picture/track.h"
#include "roam/findings.h"
#include "trace.h"

enum { CROWD_TRACKS = 256 };

typedef struct crowd_def {
    workload_def work;
    voyage course;
    uint32_t thread_count;
    amble_simd simd;
    bool collide;
    bool keep_tracks;
} crowd_def;

typedef struct crowd {
    crowd_def def;
    workload *work;
    amble_pool *pool;
    amble_world *world;
    amble_body_id level_body;
    amble_pose level_pose; /* at the end of the latest tick */
    amble_character_id *characters;
    amble_vec3 *neighbours; /* scratch: the feet of all but one, in the level's frame */
    amble_vec3 *neighbour_facings;
    char (*names)[12]; /* by handle index */
    bool *fallen;      /* due to start again */
    event_list events;
    uint32_t tick;
    double step_seconds; /* spent in amble_world_step */
    findings *found;
    track tracks[CROWD_TRACKS]; /* the first minute of the first characters */
} crowd;

/* It needs destroying even after a failure. */
bool crowd_create(crowd *herd, const level *mesh, const crowd_def *def, problem *error);
void crowd_destroy(crowd *herd);

bool crowd_step(crowd *herd, problem *error);

/* Judges, traces and tracks every character. Call it at the start and after each step. */
bool crowd_observe(crowd *herd, trace *csv, problem *error);

/* A trace_name_fn whose context is the crowd. */
const char *crowd_name_other(const void *context, const amble_event *event);

/* Seconds on a clock that never goes back. */
double read_clock(void);

#endif
