/* A file that is written beside its destination and renamed when complete, so that a failed or
 * interrupted run leaves what was there before. Pipes and devices are written directly. */
#ifndef TOOL_OUTPUT_FILE_H
#define TOOL_OUTPUT_FILE_H

#include <stdio.h>

#include "support/problem.h"

/* All zeros is a closed file, on which every call but open does nothing. */
typedef struct output_file {
    FILE *stream;
    const char *path; /* as the user gave it */
    char *destination, *temporary;
} output_file;

/* A path of "-" is standard output, and a null one leaves the file closed. */
bool output_file_open(output_file *file, const char *path, problem *error);

/* Fails if any write so far has failed. */
bool output_file_check(const output_file *file, problem *error);
bool output_file_finish(output_file *file, problem *error);
void output_file_discard(output_file *file);

/* Fails if writing to `path` would replace the file at `other_path`. Either may be null. */
bool output_file_check_distinct(const char *path, const char *other_path, problem *error);

#endif
