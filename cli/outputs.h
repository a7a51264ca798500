/* Where the results of `run` and `roam` go. */
#ifndef TOOL_OUTPUTS_H
#define TOOL_OUTPUTS_H

#include "options.h"
#include "trace.h"

/* All zeros asks for plain text alone. */
typedef struct outputs {
    const char *trace_path, *picture_path;
    bool json;

    trace csv;
    output_file picture;
    FILE *results; /* standard output, unless a file has taken it */
} outputs;

option trace_option(outputs *out);
option picture_option(outputs *out);
option json_option(bool *json);

/* Opens the files before the work begins, so that a bad path costs no time. They need discarding
 * even after a failure. */
bool outputs_open(outputs *out, const char *input_path, trace_name_fn name_other,
                  const void *context, problem *error);
void outputs_discard(outputs *out);

#endif
