#include "support/runner.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { STILL_VARIANTS = 36, PLAIN_VARIANTS = 6 * STILL_VARIANTS };
enum { FAILURES_SHOWN = 6, FAILURES_SHOWN_PER_CASE = 2 };

static struct {
    jmp_buf escape;
    scene *scene;
    char variant_name[80];
    char failure[768];
} running;

void fail_at(source_place place, const char *format, ...) {
    char detail[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    const char *slash = strrchr(place.file, '/');
    const scene *s = running.scene;
    (void)snprintf(running.failure, sizeof running.failure, "%s [%s] tick %d, %s:%d: %s %s",
                   running.variant_name, s->description, s->tick, slash ? slash + 1 : place.file,
                   place.line, place.expression, detail);
    longjmp(running.escape, 1);
}

/* Beside those: the other kinds of geometry, and the other shapes of character. */
static const variant further_variants[] = {{CHUNKS, 60, false, false, STILL, false, UPRIGHT},
                                           {CHUNKS, 30, true, true, RACING, true, UPRIGHT},
                                           {FIELDS, 60, false, false, STILL, false, UPRIGHT},
                                           {FIELDS, 30, true, true, RACING, true, UPRIGHT},
                                           {SOURCE, 60, false, false, STILL, false, UPRIGHT},
                                           {SOURCE, 30, true, true, RACING, true, UPRIGHT},
                                           {HALVES, 60, false, false, STILL, false, UPRIGHT},
                                           {HALVES, 30, true, true, RACING, true, UPRIGHT},
                                           {BOX, 60, false, false, STILL, false, CYLINDER},
                                           {MESH, 30, true, true, RACING, true, CYLINDER},
                                           {HULL, 240, true, false, STILL, false, CYLINDER},
                                           {BOX, 60, false, false, STILL, false, CUBOID},
                                           {MESH, 30, true, true, RACING, true, CUBOID},
                                           {HULL, 240, true, false, STILL, false, CUBOID},
                                           {BOX, 60, false, false, STILL, false, LYING},
                                           {MESH, 30, true, true, RACING, true, LYING},
                                           {HULL, 240, true, false, STILL, false, LYING}};

enum { VARIANT_COUNT = PLAIN_VARIANTS + COUNT(further_variants) };

static variant variant_at(int index) {
    static const int rates[] = {60, 30, 240};
    if (index >= PLAIN_VARIANTS) {
        return further_variants[index - PLAIN_VARIANTS];
    }
    return (variant){.geometry = (geometry)(index % 3),
                     .rate = rates[index / 3 % 3],
                     .turned = index / 9 % 2 == 1,
                     .far = index / 18 % 2 == 1,
                     .drift = (drift)(index / STILL_VARIANTS % 3),
                     .eased = index / STILL_VARIANTS >= 3};
}

/* Which variants that drift or ease are run: enough for each of the five ways to meet every
 * geometry and rate. */
static bool is_sampled(spread variants, int index, bool hardest) {
    int way = index / STILL_VARIANTS;
    if (variants == COSTLY_ROW || getenv("AMBLE_BRIEF")) {
        return hardest && way == 3 + RACING;
    }
    return getenv("AMBLE_THOROUGH") || (index % STILL_VARIANTS + way) % 7 == 0;
}

static bool includes_further(spread variants, variant v) {
    if (getenv("AMBLE_BRIEF") && v.drift != RACING) {
        return false;
    }
    if (variants == EVERY_STANDING) {
        return v.outline != LYING;
    }
    if (v.outline == UPRIGHT) {
        return variants == EVERY_VARIANT || variants == EVERY_CAPSULE;
    }
    return variants == EVERY_VARIANT ||
           (v.geometry == MESH && (variants == EVERY_FRAME || variants == COSTLY_ROW));
}

static bool spread_includes(spread variants, int index) {
    variant v = variant_at(index);
    if (index >= PLAIN_VARIANTS) {
        return includes_further(variants, v);
    }
    variants = variants == EVERY_CAPSULE || variants == EVERY_STANDING ? EVERY_VARIANT : variants;
    bool plainest = v.geometry == BOX && v.rate == 60 && !v.turned && !v.far;
    bool hardest = v.geometry == MESH && v.rate == 30 && v.turned && v.far;
    if (getenv("AMBLE_BRIEF") && !plainest && !hardest) {
        return false;
    }
    bool is_row = variants == EVERY_VARIANT || variants == EVERY_FRAME || variants == COSTLY_ROW;
    if (index >= STILL_VARIANTS && !(is_row && is_sampled(variants, index, hardest))) {
        return false;
    }
    switch (variants) {
    case COSTLY:
    case COSTLY_ROW:
        return hardest || getenv("AMBLE_THOROUGH");
    case ONE_VARIANT:
        return plainest;
    case FEW_VARIANTS:
        return plainest || hardest || getenv("AMBLE_THOROUGH") ||
               (v.geometry == HULL && v.rate == 240 && !v.turned && v.far);
    case EVERY_FRAME:
        return v.geometry == MESH;
    default:
        return true;
    }
}

static bool name_has_part(const char *name, const char *part, size_t part_length) {
    while (*name) {
        size_t name_length = strcspn(name, "/");
        if (name_length == part_length && strncmp(name, part, part_length) == 0) {
            return true;
        }
        name += name_length + (name[name_length] == '/');
    }
    return false;
}

static bool variant_is_wanted(const char *name) {
    for (const char *part = getenv("AMBLE_VARIANT"); part && *part;) {
        size_t part_length = strcspn(part, "/");
        if (!name_has_part(name, part, part_length)) {
            return false;
        }
        part += part_length + (part[part_length] == '/');
    }
    return true;
}

static void name_variant(variant v, int case_index) {
    static const char *const geometries[] = {"box",    "hull",   "mesh",  "chunks",
                                             "fields", "source", "halves"};
    static const char *const outlines[] = {"capsule", "cylinder", "cuboid", "lying"};
    static const char *const drifts[] = {"still", "creeping", "racing"};
    (void)snprintf(running.variant_name, sizeof running.variant_name,
                   "%s/%dhz/%s/%s/%s/%s/%s/case%d", geometries[v.geometry], v.rate,
                   v.turned ? "turned" : "level", v.far ? "far" : "near", drifts[v.drift],
                   v.eased ? "eased" : "instant", outlines[v.outline], case_index);
}

static bool passes(const scene_test *test, variant v, int case_index) {
    running.scene = scene_create(v, case_index);
    running.failure[0] = '\0';
    if (running.scene->traces) {
        printf("%s %s\n", test->name, running.variant_name);
    }
    if (setjmp(running.escape) == 0) {
        scene_open(running.scene);
        test->run(running.scene);
        scene_close(running.scene);
    }
    scene_free(running.scene);
    return running.failure[0] == '\0';
}

static void run_every_variant(void **state) {
    const scene_test *test = *state;
    int runs = 0;
    int failures = 0;
    int shown = 0;
    for (int case_index = 0; case_index < test->case_count; case_index++) {
        int earlier_failures = failures;
        for (int i = 0; i < VARIANT_COUNT; i++) {
            variant v = variant_at(i);
            name_variant(v, case_index);
            if (!spread_includes(test->variants, i) || !variant_is_wanted(running.variant_name)) {
                continue;
            }
            runs++;
            if (!passes(test, v, case_index) &&
                ++failures - earlier_failures <= FAILURES_SHOWN_PER_CASE &&
                ++shown <= FAILURES_SHOWN) {
                print_error("%s %s\n", test->name, running.failure);
            }
        }
    }
    if (runs == 0) {
        skip();
    }
    if (failures > 0) {
        fail_msg("%s: %d of %d variants failed", test->name, failures, runs);
    }
}

int run_suite(const suite *tests) {
    struct CMUnitTest *units = calloc(tests->test_count, sizeof *units);
    if (!units) {
        return 1;
    }
    for (size_t i = 0; i < tests->test_count; i++) {
        units[i] = (struct CMUnitTest){.name = tests->tests[i].name,
                                       .test_func = run_every_variant,
                                       .initial_state = (void *)&tests->tests[i]};
    }
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    int failures = _cmocka_run_group_tests(tests->name, units, tests->test_count, NULL, NULL);
    free(units);
    return failures;
}
