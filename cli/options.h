/* Reads a command's arguments from a table, and prints its help from the same table. */
#ifndef TOOL_OPTIONS_H
#define TOOL_OPTIONS_H

#include "support/problem.h"

enum { STATUS_DONE = 0, STATUS_FAULT_FOUND = 1, STATUS_BAD_INPUT = 2 };

/* Set exactly one of the five targets. It keeps its value when the option is not given. */
typedef struct command_option {
    const char *name;        /* "--seconds" */
    const char *placeholder; /* "S"; for a choice, the words between bars: "y|z" */
    const char *help;        /* one line, with the default */
    bool *flag;
    const char **text;
    int *choice;     /* the word's index in the placeholder */
    double *number;  /* from min to max */
    uint64_t *whole; /* from min to max */
    double min, max;
} option;

typedef struct command_line {
    const char *command;  /* "run" */
    const char *operand;  /* "SCENE.json" */
    const char *summary;  /* a paragraph, ending in a newline */
    const char *examples; /* lines indented by two, each ending in a newline */
    const option *options;
    size_t option_count;
} command_line;

/* argv[0] is the command's name. Returns the one operand; or null, with the status to exit with,
 * after printing the help or a mistake. */
const char *options_parse(const command_line *line, int argc, char **argv, int *status);

/* The path named by AMBLE_SIMD, or AMBLE_SIMD_BEST. */
bool options_read_simd(amble_simd *simd, problem *error);

/* Prints the problem on standard error and returns STATUS_BAD_INPUT. */
int report_problem(const problem *error);

#endif
