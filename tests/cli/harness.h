/* Runs the tool as a user would, in a scratch folder. */
#ifndef TEST_CLI_HARNESS_H
#define TEST_CLI_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "algebra/vector.h"
#include "levels/level.h"
#include "support/array.h"

#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __LINE__)
#define assert_vector(actual, x_, y_, z_, tolerance)                                               \
    (assert_near((actual).x, x_, tolerance), assert_near((actual).y, y_, tolerance),               \
     assert_near((actual).z, z_, tolerance))

/* JSON for a scene's floor, whose top is at y = 0. Quotes are as write_json takes them. */
#define FLOOR "{'name':'floor','box':[80,1,80],'position':[0,-0.5,0]}"

/* The texts last until the next command. */
typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

typedef struct row {
    amble_vec3 position, velocity;
    amble_quat rotation;
    char ground[16], events[256];
} row;

void check_near(double actual, double expected, double tolerance, const char *what, int line);
void assert_contains(const char *text, const char *part);

/* A group's set-up and tear-down. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

/* Skips the test if the folder of other people's models is absent. */
void need_test_data(void);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);

/* Single quotes become double ones. */
void write_json(const char *path, const char *format, ...) PRINTF_LIKE(2);

/* scene.json: FLOOR, then `bodies`, which start with a comma, and a hero with these keys. */
void write_hero_scene(double seconds, const char *bodies, const char *character);

/* Plays scene.json, which must succeed, and gives its trace. */
const char *trace_on(const char *engine_name);

/* Writes a hero's scene and gives its trace. */
const char *trace_of(double seconds, const char *bodies, const char *character);

extern const char *const engines[3];
bool is_built(const char *engine_name);

/* A shell command, in which `amble` is the tool that was built. */
outcome shell(const char *format, ...) PRINTF_LIKE(1);

/* The same with 400 MB of memory and 5 s of processor time, unless sanitizers are on. */
outcome shell_capped(const char *command);

/* Status 2, nothing on standard output, and `cause` in the message. */
void assert_refused(outcome result, const char *cause);

/* The object on standard output of a command that succeeded; it lasts until the next call. */
json_t *parse_output(outcome result);
double number_at(const json_t *object, const char *key);

row find_row(const char *csv, unsigned tick, const char *name);

level load_level(const char *path);
void assert_level_refused(const char *path, const char *cause);
double level_area(const level *mesh);

/* Faces the side from which `along` turns counter-clockwise to `across`. */
void add_rectangle(level *mesh, amble_vec3 corner, amble_vec3 along, amble_vec3 across);

#endif
