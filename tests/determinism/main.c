/* Runs the scene in every way that this build can, and fails unless all give the same bits.
 *
 *   --ticks  prints each tick's digest, so that two builds' outputs differ first where they part
 *   --brief  tries each instruction set, and the first two variants only */
#include "scene.h"

#ifndef WITHOUT_THREADS
#include "amble/pool.h"
#endif

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__x86_64__) && !defined(__wasm__)
#include <xmmintrin.h>
#define HAS_TRAPS
#endif

typedef struct variant {
    const char *name;
    amble_simd simd;
    uint32_t threads; /* 0 for no parallel-for */
    bool backwards;   /* tasks run last to first */
    bool cold;        /* caches are dropped before every tick */
    bool restored;    /* the world is saved and restored before every tick */
    bool in_halves;
    bool trapping; /* floating-point exceptions are unmasked */
} variant;

static const variant variants[] = {
#ifndef WITHOUT_THREADS
    {.name = "4 threads, cold caches", .threads = 4, .cold = true},
    {.name = "2 threads", .threads = 2},
    {.name = "1 thread", .threads = 1},
    {.name = "3 threads", .threads = 3},
    {.name = "4 threads", .threads = 4},
#endif
    {.name = "cold caches", .cold = true},
    {.name = "tasks backwards", .backwards = true},
    {.name = "saved and restored", .restored = true},
    {.name = "steps in halves", .in_halves = true},
#ifdef HAS_TRAPS
    {.name = "traps unmasked", .trapping = true},
    {.name = "traps unmasked, best instructions",
     .simd = AMBLE_SIMD_BEST,
     .cold = true,
     .trapping = true},
#endif
};

static void fail(const char *what, const char *why) {
    fprintf(stderr, "FAILED: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

void must_succeed(amble_result result, const char *call) {
    if (result != AMBLE_OK)
        fail(call, amble_result_message(result));
}

static void run_backwards(void *context, uint32_t count, amble_task_fn task, void *task_context) {
    (void)context;
    while (count > 0)
        task(task_context, --count);
}

static void save_and_restore(amble_world *world) {
    static unsigned char saved[1 << 20];
    size_t size;
    MUST(amble_world_save(world, NULL, 0, saved, sizeof saved, &size));
    MUST(amble_world_restore(world, saved, size));
}

static void run_tick(scene *stage, const variant *way, uint32_t tick) {
    const double dt = tick % 40 < 30 ? 1.0 / 60 : 1.0 / 35;
    if (way->cold)
        MUST(amble_world_drop_caches(stage->world));
    if (way->restored)
        save_and_restore(stage->world);
    scene_move_bodies(stage, tick, dt);
    scene_steer_characters(stage, tick);
    if (way->in_halves) {
        MUST(amble_world_begin_step(stage->world, dt));
        MUST(amble_world_finish_step(stage->world));
    } else {
        MUST(amble_world_step(stage->world, dt));
    }
    scene_run_manual_characters(stage, dt);
    scene_observe(stage);
}

/* Agreement means little if nothing happened. */
static void check_coverage(const scene *stage) {
    for (amble_event_type type = 0; type <= AMBLE_EVENT_IMPACT; type++)
        if (amble_event_name(type) && !(stage->event_types >> type & 1U))
            fail("the scene never raised an event", amble_event_name(type));
    for (amble_mode mode = 0; mode <= AMBLE_MODE_MANTLE; mode++)
        if (!(stage->modes >> mode & 1U))
            fail("nobody entered a mode", amble_world_get_mode_name(stage->world, mode));
    uint32_t impulses = 0;
    for (int i = 0; i < CRATE_COUNT; i++)
        impulses += stage->crates[i].impulses_taken;
    if (impulses == 0)
        fail("the scene", "no crate was pushed");
}

static void set_trapping(bool on) {
#ifdef HAS_TRAPS
    const unsigned masks = _MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW;
    _mm_setcsr(on ? _mm_getcsr() & ~masks : _mm_getcsr() | masks);
#endif
    (void)on;
}

static void run_scene(const amble_world_def *def, const variant *way, uint64_t *digests) {
    scene stage = {.dice = 1};
    set_trapping(way->trapping);
    MUST(amble_world_create(def, &stage.world));
    scene_add_bodies(&stage);
    scene_add_characters(&stage);
    for (uint32_t tick = 0; tick < SCENE_TICKS; tick++) {
        run_tick(&stage, way, tick);
        digests[tick] = stage.digest;
    }
    check_coverage(&stage);
    MUST(amble_world_destroy(stage.world));
    set_trapping(false);
}

static void run_variant(const variant *way, uint64_t *digests) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    def.simd = way->simd;
    def.parallel_for = way->backwards ? run_backwards : NULL;
#ifndef WITHOUT_THREADS
    if (way->threads > 0) {
        amble_pool *pool;
        MUST(amble_pool_create(way->threads, &pool));
        def.parallel_for = amble_pool_parallel_for;
        def.parallel_for_context = pool;
        run_scene(&def, way, digests);
        amble_pool_destroy(pool);
        return;
    }
#endif
    run_scene(&def, way, digests);
}

static bool agrees(const variant *way, const uint64_t *expected) {
    uint64_t digests[SCENE_TICKS];
    run_variant(way, digests);
    for (int tick = 0; tick < SCENE_TICKS; tick++) {
        if (digests[tick] != expected[tick]) {
            fprintf(stderr, "FAILED: %s differs from scalar at tick %d\n", way->name, tick);
            return false;
        }
    }
    fprintf(stderr, "same as scalar: %s\n", way->name);
    return true;
}

static bool is_available(amble_simd simd) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    def.simd = simd;
    amble_world *world = NULL;
    amble_result result = amble_world_create(&def, &world);
    MUST(amble_world_destroy(world));
    return result != AMBLE_ERROR_UNSUPPORTED;
}

static bool has_option(char **arguments, const char *option) {
    while (*arguments && strcmp(*arguments, option) != 0)
        arguments++;
    return *arguments != NULL;
}

int main(int argc, char **argv) {
    (void)argc;
    uint64_t expected[SCENE_TICKS];
    run_variant(&(variant){.simd = AMBLE_SIMD_SCALAR}, expected);
    for (int tick = has_option(argv, "--ticks") ? 0 : SCENE_TICKS - 1; tick < SCENE_TICKS; tick++)
        printf("tick %d: %016" PRIx64 "\n", tick, expected[tick]);

    bool all_agree = true;
    for (amble_simd simd = AMBLE_SIMD_SCALAR + 1; amble_simd_name(simd); simd++)
        if (is_available(simd))
            all_agree &= agrees(&(variant){.name = amble_simd_name(simd), .simd = simd}, expected);

    bool brief = has_option(argv, "--brief");
    for (size_t i = 0; i < (brief ? 2 : sizeof variants / sizeof *variants); i++)
        all_agree &= agrees(&variants[i], expected);
    return all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
