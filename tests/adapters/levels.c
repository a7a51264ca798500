/* Real levels, held by the engine alone, and judged by the tool's own checker. */
#include "amble/pool.h"
#include "levels/workload.h"
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

enum { WALKERS = 12, SECONDS = 8 };

typedef struct roam {
    level mesh;
    workload *work;
    amble_pool *pool;
    amble_character_id walkers[WALKERS];
} roam;

static void free_roam(void *data) {
    roam *run = data;
    workload_destroy(run->work);
    level_free(&run->mesh);
    amble_pool_destroy(run->pool);
    free(run);
}

static void steer(rig *r, roam *run, uint32_t walker) {
    const workload_input input = workload_next_input(run->work, walker);
    const amble_command command = {.move = input.move, .jump = input.jump};
    EXPECT_OK(amble_walker_set_command(r->world, run->walkers[walker], &command, sizeof command));
}

static void judge(rig *r, roam *run, uint32_t walker) {
    const amble_character_state state = state_of(r, run->walkers[walker]);
    const workload_outcome outcome = {state.position, state.ground != AMBLE_GROUND_AIR, false};
    const workload_verdict verdict = workload_observe(run->work, walker, &outcome);
    EXPECT(!verdict.penetrated);
    EXPECT(!verdict.crossed);
    if (verdict.fell_out) {
        EXPECT_OK(amble_character_teleport(r->world, run->walkers[walker],
                                           workload_start(run->work, walker)));
        EXPECT_OK(amble_character_set_velocity(r->world, run->walkers[walker], ZERO));
    }
}

/* Returns where the walkers end, as one number. */
static double roam_level(rig *r, const char *name, uint32_t threads) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s.obj", LEVELS, name);
    FILE *file = fopen(path, "rb");
    if (!file) {
        skip_variant();
    }
    fclose(file);

    amble_world_def world;
    amble_world_def_init(&world, sizeof world);
    amble_pool *pool = NULL;
    if (threads > 1) {
        EXPECT_OK(amble_pool_create(threads, &pool));
        world.parallel_for = amble_pool_parallel_for;
        world.parallel_for_context = pool;
    }
    rig_open(r, &world);
    roam *run = r->data = calloc(1, sizeof *run);
    r->clean_up = free_roam;
    run->pool = pool;

    problem error;
    const workload_def def = {
        .seed = 1, .character_count = WALKERS, .radius = RADIUS, .height = HEIGHT, .check = true};
    EXPECT(level_load(path, NULL, &run->mesh, &error));
    EXPECT(workload_create(&run->mesh, &def, &run->work, &error));
    scene_body *body = new_block(r, ZERO, ZERO);
    body->shape = (scene_shape){.kind = SCENE_MESH, .mesh = &run->mesh, .one_sided = true};
    add_body(r, body);
    for (uint32_t i = 0; i < WALKERS; i++) {
        run->walkers[i] = spawn(r, vector_subtract(workload_start(run->work, i), V(0, SKIN, 0)));
    }
    while (r->tick < SECONDS * WORKLOAD_TICK_RATE) {
        for (uint32_t i = 0; i < WALKERS; i++) {
            steer(r, run, i);
        }
        step_amble(r);
        for (uint32_t i = 0; i < WALKERS; i++) {
            judge(r, run, i);
        }
    }
    EXPECT_AT_LEAST(workload_get_tally(run->work).mean_speed, WORKLOAD_SPEED / 3);
    double sum = 0;
    for (uint32_t i = 0; i < WALKERS; i++) {
        sum += vector_dot(state_of(r, run->walkers[i]).position, V(1, 3, 7));
    }
    return sum;
}

/* Beyond the first three, only when thorough. */
static void level_is_walked(rig *r) {
    static const char *const names[] = {
        "librequake_e1m1", "recast_undulating", "recast_dungeon",   "ahoy_playground",
        "box3d_hillside",  "bvhecctrl_course",  "desert_track",     "fantasy_inn",
        "recast_nav_test", "truck_town",        "warkarma_dungeon",
    };
    if (r->case_index >= 3 && !getenv("AMBLE_THOROUGH")) {
        skip_variant();
    }
    roam_level(r, names[r->case_index], 1);
}

static void threads_change_nothing(rig *r) {
    const double alone = roam_level(r, "recast_nav_test", 1);
    EXPECT_EQUAL(roam_level(r, "recast_nav_test", 3), alone);
}

const rig_test level_tests[] = {PLAIN(level_is_walked, 11), PLAIN(threads_change_nothing, 1), {0}};
