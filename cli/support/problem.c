#include "support/problem.h"

#include <stdarg.h>
#include <stdio.h>

#include "amble/world.h"

void problem_write(problem *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void problem_write_prefix(problem *error, const char *format, ...) {
    const problem cause = *error;
    char context[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    problem_write(error, "%s: %s", context, cause.message);
}

bool problem_check(problem *error, amble_result result, const amble_world *world) {
    if (result == AMBLE_OK) {
        return true;
    }
    const char *field = world ? amble_world_last_error(world) : "";
    return PROBLEM(error, "%s%s%s (%s)", field, field[0] ? ": " : "", amble_result_message(result),
                   amble_result_name(result));
}
