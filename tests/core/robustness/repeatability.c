/* Things that must not alter results: the instruction set, caches, the order of a job system's
 * tasks and the order of creation. */
#include "support/busy_scene.h"
#include "support/runner.h"

static uint64_t play_busy_scene(scene *s, bool drops_caches) {
    busy_scene *busy = busy_scene_create(s);
    uint64_t outcome = 0;
    for (int tick = 0; tick < 400; tick++) {
        if (drops_caches) {
            EXPECT_OK(amble_world_drop_caches(s->world));
        }
        busy_scene_run(busy, 1);
        uint64_t parts[] = {world_hash(s), event_digest(s), busy->impulse_digest};
        outcome = digest(outcome, parts, sizeof parts);
    }
    return outcome;
}

static void every_instruction_set_gives_the_same_bits(scene *s) {
    EXPECT(scene_reopen_with_simd(s, AMBLE_SIMD_SCALAR));
    scene *other = scene_twin(s);
    uint64_t expected = play_busy_scene(s, false);
    for (amble_simd simd = AMBLE_SIMD_SCALAR + 1; amble_simd_name(simd); simd++) {
        describe(s, "%s", amble_simd_name(simd));
        EXPECT(!scene_reopen_with_simd(other, simd) || play_busy_scene(other, false) == expected);
    }
}

static void caches_do_not_alter_results(scene *s) {
    scene *other = scene_twin(s);
    EXPECT(play_busy_scene(s, false) == play_busy_scene(other, true));
}

static void run_backwards(void *context, uint32_t count, amble_task_fn task, void *task_context) {
    (void)context;
    while (count > 0) {
        task(task_context, --count);
    }
}

static void order_of_tasks_does_not_alter_results(scene *s) {
    scene *other = scene_twin(s);
    other->world_def.parallel_for = run_backwards;
    scene_reopen(other);
    EXPECT(play_busy_scene(s, false) == play_busy_scene(other, false));
}

enum { THRONG = 16 };

static void build_throng(scene *s, bool backwards) {
    for (int i = 0; i < 3; i++) {
        int which = backwards ? 2 - i : i;
        add_block(s, vec(3 * which - 4.5, -1, -9), vec(3 * which - 1.5, 0, 9));
    }
    for (int i = 0; i < THRONG; i++) {
        int which = backwards ? THRONG - 1 - i : i;
        dice own = {(uint64_t)(which + THRONG * s->case_index)};
        amble_vec3 out = rotate(turn(AXIS_Y, 360.0 * which / THRONG), AXIS_X);
        amble_vec3 start = times(out, random_between(&own, 2, 3));
        s->def.mass = random_between(&own, 40, 120);
        walk(spawn_at(s, start.x, start.z), times(out, -random_between(&own, 1, 3)));
    }
}

static void order_of_creation_does_not_matter(scene *s) {
    scene *other = scene_twin(s);
    build_throng(s, false);
    build_throng(other, true);
    int contacts = 0;
    DURING(s, 2) {
        step(other);
        for (int i = 0; i < THRONG; i++) {
            const actor *same = &other->actors[THRONG - 1 - i];
            EXPECT_VECTOR(same->now.position, s->actors[i].now.position, MILLIMETRE);
            contacts += same->events[AMBLE_EVENT_CONTACT_BEGAN];
        }
    }
    EXPECT_AT_LEAST(contacts, THRONG);
}

SUITE(repeatability, TEST(every_instruction_set_gives_the_same_bits, 1, FEW_VARIANTS),
      TEST(caches_do_not_alter_results, 1, FEW_VARIANTS),
      TEST(order_of_tasks_does_not_alter_results, 1, FEW_VARIANTS),
      TEST(order_of_creation_does_not_matter, 3, FEW_VARIANTS));
