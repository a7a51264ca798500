#include "harness.h"

#include <sys/wait.h>
#include <unistd.h>

#include "engine.h"
#include "support/input_file.h"

static char scratch_folder[] = "amble-test-XXXXXX";
static input_file captured[2];
static json_t *parsed;

void check_near(double actual, double expected, double tolerance, const char *what, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("line %d: %s is %.12g, not %.12g within %g", line, what, actual, expected,
                 tolerance);
    }
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in: %.900s", part, text);
    }
}

int enter_scratch_folder(void **state) {
    (void)state;
    unsetenv("AMBLE_SIMD");
    return mkdtemp(scratch_folder) ? chdir(scratch_folder) : -1;
}

int leave_scratch_folder(void **state) {
    (void)state;
    free(captured[0].bytes);
    free(captured[1].bytes);
    json_decref(parsed);
    char command[64];
    snprintf(command, sizeof command, "rm -rf %s", scratch_folder);
    return chdir("..") == 0 ? system(command) : -1;
}

void need_test_data(void) {
    if (access(TEST_DATA "/gltf", R_OK) != 0 || access(TEST_DATA "/levels", R_OK) != 0) {
        skip();
    }
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

void write_json(const char *path, const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    assert_in_range(vsnprintf(text, sizeof text, format, arguments), 0, sizeof text - 1);
    va_end(arguments);
    for (char *at = strchr(text, '\''); at; at = strchr(at, '\'')) {
        *at = '"';
    }
    write_text(path, text);
}

void write_hero_scene(double seconds, const char *bodies, const char *character) {
    write_json("scene.json",
               "{'seconds':%g,'bodies':[" FLOOR "%s],"
               "'characters':[{'name':'hero','ground_response':0,%s}]}",
               seconds, bodies, character);
}

const char *trace_on(const char *engine_name) {
    const outcome result = shell("amble run scene.json --trace - --engine %s", engine_name);
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

const char *trace_of(double seconds, const char *bodies, const char *character) {
    write_hero_scene(seconds, bodies, character);
    return trace_on("ode");
}

const char *const engines[3] = {"ode", "bullet", "jolt"};

bool is_built(const char *engine_name) {
    problem error;
    return engine_check_name(engine_name, &error);
}

static const char *capture(size_t slot, const char *path) {
    problem error;
    free(captured[slot].bytes);
    assert_true(input_file_read(path, LEVEL_MAX_FILE_SIZE, &captured[slot], &error));
    return captured[slot].bytes;
}

outcome shell(const char *format, ...) {
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    char script[4096];
    snprintf(script, sizeof script, "PATH=\"$(dirname '%s'):$PATH\"; (%s) >stdout.txt 2>stderr.txt",
             TOOL_PATH, command);
    const int status = system(script);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, capture(0, "stdout.txt"),
                     capture(1, "stderr.txt")};
}

outcome shell_capped(const char *command) {
#ifdef SANITIZED
    return shell("%s", command);
#else
    return shell("ulimit -v 400000; ulimit -t 5; %s", command);
#endif
}

void assert_refused(outcome result, const char *cause) {
    assert_contains(result.err, cause);
    assert_int_equal(result.status, 2);
    assert_string_equal(result.out, "");
}

json_t *parse_output(outcome result) {
    if (result.status != 0) {
        fail_msg("status %d: %.900s%.900s", result.status, result.err, result.out);
    }
    json_decref(parsed);
    parsed = json_loads(result.out, 0, NULL);
    assert_true(json_is_object(parsed));
    return parsed;
}

double number_at(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

row find_row(const char *csv, unsigned tick, const char *name) {
    char start[128];
    snprintf(start, sizeof start, "\n%u,%s,", tick, name);
    assert_contains(csv, start);
    char *at = strstr(csv, start) + strlen(start);
    double n[10];
    for (size_t i = 0; i < COUNT_OF(n); i++) {
        n[i] = strtod(at, &at);
        assert_int_equal(*at++, ',');
    }
    row found = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8], n[9]}, "", ""};
    const size_t length = strcspn(at, ",");
    snprintf(found.ground, sizeof found.ground, "%.*s", (int)length, at);
    at += length + 1;
    snprintf(found.events, sizeof found.events, "%.*s", (int)strcspn(at, "\n"), at);
    return found;
}

level load_level(const char *path) {
    level mesh;
    problem error;
    if (!level_load(path, NULL, &mesh, &error)) {
        fail_msg("%s", error.message);
    }
    return mesh;
}

void assert_level_refused(const char *path, const char *cause) {
    level mesh;
    problem error;
    assert_false(level_load(path, NULL, &mesh, &error));
    assert_contains(error.message, path);
    assert_contains(error.message, cause);
    assert_null(mesh.vertices);
}

double level_area(const level *mesh) {
    double area = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        amble_vec3 corners[3];
        level_get_triangle(mesh, i, corners);
        area += vector_length(triangle_normal(corners)) / 2;
    }
    return area;
}

void add_rectangle(level *mesh, amble_vec3 corner, amble_vec3 along, amble_vec3 across) {
    const amble_vec3 opposite = vector_add(vector_add(corner, along), across);
    const amble_vec3 first[3] = {corner, vector_add(corner, along), opposite};
    const amble_vec3 second[3] = {corner, opposite, vector_add(corner, across)};
    problem error;
    assert_true(level_add_triangle(mesh, first, &error) &&
                level_add_triangle(mesh, second, &error));
}
