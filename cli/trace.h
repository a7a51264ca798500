/* The CSV trace. A file appears whole when the trace is finished, or not at all. */
#ifndef TOOL_TRACE_H
#define TOOL_TRACE_H

#include "scene/stage.h"
#include "support/output_file.h"

/* The name of an event's other party, or null. */
typedef const char *(*trace_name_fn)(const void *context, const amble_event *event);

typedef struct trace {
    output_file file;
    trace_name_fn name_other;
    const void *context;
} trace;

/* A path of "-" is standard output. With a null path, every call succeeds and writes nothing. */
bool trace_open(trace *csv, const char *path, trace_name_fn name_other, const void *context,
                problem *error);

void trace_write_character(trace *csv, uint32_t tick, const char *name,
                           const amble_character_state *state, event_span events);
void trace_write_body(trace *csv, uint32_t tick, const char *name, const amble_body_motion *motion);

/* Rows for every character and moving body, as they are now. Fails once any write has failed. */
bool trace_write_stage(trace *csv, const stage *live, problem *error);

/* "stable", "sliding" or "air". */
const char *ground_name(amble_ground_state ground);

/* Whether the trace has standard output to itself, so that nothing else may be printed there. */
bool trace_takes_stdout(const char *path);

/* Finish keeps the file. Discard removes it unless it was finished, and is always safe to call. */
bool trace_finish(trace *csv, problem *error);
void trace_discard(trace *csv);

#endif
