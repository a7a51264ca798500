/* Why something failed, in words for the user. Functions that take one return false on failure. */
#ifndef TOOL_PROBLEM_H
#define TOOL_PROBLEM_H

#include <stdbool.h>

#include "amble/base.h"

#ifdef __GNUC__
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct problem {
    char message[2048];
} problem;

void problem_write(problem *error, const char *format, ...) PRINTF_LIKE(2);
void problem_write_prefix(problem *error, const char *format, ...) PRINTF_LIKE(2);

/* These are false, so that a caller can return them. The second puts context, such as a file's
 * name, and a colon before the message. */
#define PROBLEM(...) (problem_write(__VA_ARGS__), false)
#define PROBLEM_IN(...) (problem_write_prefix(__VA_ARGS__), false)
#define OUT_OF_MEMORY(error) PROBLEM(error, "out of memory")

/* True for AMBLE_OK. Otherwise describes the result, with the field that `world` objected to if
 * that is not null. */
bool problem_check(problem *error, amble_result result, const amble_world *world);

#ifdef __cplusplus
}
#endif

#endif
