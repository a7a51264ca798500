/* Crowds among movers, on level after level, for as long as asked. Every step is checked in double
 * precision. It fails on a number that is not finite, on a character inside the level or through
 * it, and on memory that keeps growing.
 *
 *     soak STEPS [LEVEL...]
 *
 * STEPS counts character-steps over all levels. Without a level it uses hills of its own. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "amble/amble.h"
#include "levels/workload.h"
#include "support/counting_allocator.h"
#include "support/random.h"

enum { CHARACTERS = 128, MOVERS = 16, MOVER_TRIP_TICKS = 120, FAULTS_SHOWN = 5 };

/* Buffers double when a busier tick comes along, so a little growth is not a leak. */
#define GROWTH_ALLOWED 1.25

typedef struct soak {
    const char *name;
    amble_world *world;
    counting_allocator allocator;
    workload *work;
    dice dice;
    amble_character_id characters[CHARACTERS];
    amble_body_id movers[MOVERS];
    uint64_t tick, faults;
} soak;

static void require(bool holds, const char *message) {
    if (!holds) {
        (void)fprintf(stderr, "soak: %s\n", message);
        exit(2);
    }
}

static void check(amble_result result) {
    require(result == AMBLE_OK, amble_result_message(result));
}

static amble_vec3 hill_point(int x, int z) {
    return vec(x, sin(0.7 * x) * cos(0.5 * z) + ((x / 6 + z / 6) % 3 == 0 ? 1.5 : 0), z);
}

static void make_hills(level *mesh) {
    problem error;
    for (int x = 0; x < 30; x++) {
        for (int z = 0; z < 30; z++) {
            amble_vec3 fan[] = {hill_point(x, z), hill_point(x, z + 1), hill_point(x + 1, z + 1),
                                hill_point(x + 1, z), hill_point(x, z)};
            require(level_add_triangle(mesh, fan, &error) &&
                        level_add_triangle(mesh, fan + 2, &error),
                    "out of memory");
        }
    }
}

static void populate(soak *s, const level *mesh) {
    problem error;
    amble_body_def body;
    amble_body_def_init(&body, sizeof body);
    amble_body_id ground;
    require(level_create_shape(mesh, false, s->world, &body.shape, &error), error.message);
    check(amble_body_create(s->world, &body, &ground));

    body.kind = AMBLE_BODY_KINEMATIC;
    body.position = plus(mesh->bounds.max, vec(0, 100, 0)); /* until its first trip */
    for (int i = 0; i < MOVERS; i++) {
        amble_vec3 size = random_in_box(&s->dice, vec(0.2, 0.2, 1), vec(3, 2, 3));
        check(amble_shape_create_box(s->world, size, &body.shape));
        check(amble_body_create(s->world, &body, &s->movers[i]));
    }
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    for (uint32_t i = 0; i < CHARACTERS; i++) {
        def.position = workload_start(s->work, i);
        def.mass = random_between(&s->dice, 40, 160);
        check(amble_character_create(s->world, &def, &s->characters[i]));
    }
}

static amble_character_state state_of(const soak *s, uint32_t character) {
    amble_character_state state;
    check(amble_character_get_state(s->world, s->characters[character], &state, sizeof state));
    return state;
}

/* Sends a mover at a character from any side, so that it lifts, pushes or crushes, and brings
 * another character there to keep up a crowd. */
static void start_trip(soak *s, amble_body_id mover) {
    amble_vec3 target = state_of(s, (uint32_t)random_below(&s->dice, CHARACTERS)).position;
    amble_vec3 way = random_direction(&s->dice);
    check(amble_body_teleport(s->world, mover, along(target, way, -3), UNTURNED));
    amble_vec3 velocity = times(way, random_between(&s->dice, 1, 12));
    check(amble_body_set_velocity(s->world, mover, velocity, random_within(&s->dice, 1)));

    uint32_t guest = (uint32_t)random_below(&s->dice, CHARACTERS);
    check(amble_character_teleport(s->world, s->characters[guest], target));
    workload_place(s->work, guest, state_of(s, guest).position);
}

static void judge(soak *s, uint32_t character) {
    amble_character_state state = state_of(s, character);
    require(is_finite(state.position) && is_finite(state.velocity), "a number is not finite");
    workload_outcome outcome = {state.position, state.ground != AMBLE_GROUND_AIR, false};
    workload_verdict verdict = workload_observe(s->work, character, &outcome);
    if ((verdict.crossed || verdict.penetrated) && ++s->faults <= FAULTS_SHOWN) {
        printf("%s: in tick %" PRIu64
               ", character %u %s triangle %u by %.4f m at (%.3f, %.3f, %.3f)%s\n",
               s->name, s->tick, character, verdict.crossed ? "crossed" : "overlapped",
               verdict.triangle, verdict.depth, state.position.x, state.position.y,
               state.position.z, state.crushed ? ", crushed" : "");
    }
    if (verdict.fell_out) {
        amble_character_id id = s->characters[character];
        check(amble_character_teleport(s->world, id, workload_start(s->work, character)));
        check(amble_character_set_velocity(s->world, id, ZERO));
        workload_place(s->work, character, state_of(s, character).position);
    }
}

static void run_until(soak *s, uint64_t last_tick) {
    for (; s->tick < last_tick; s->tick++) {
        if (s->tick % MOVER_TRIP_TICKS < MOVERS) {
            start_trip(s, s->movers[s->tick % MOVER_TRIP_TICKS]);
        }
        for (uint32_t i = 0; i < CHARACTERS; i++) {
            workload_input input = workload_next_input(s->work, i);
            amble_command command = {.move = input.move, .jump = input.jump};
            check(amble_walker_set_command(s->world, s->characters[i], &command, sizeof command));
        }
        check(amble_world_step(s->world, 1.0 / WORKLOAD_TICK_RATE));
        for (uint32_t i = 0; i < CHARACTERS; i++) {
            judge(s, i);
        }
    }
}

static bool soak_level(const char *name, const level *mesh, uint64_t steps) {
    soak s = {.name = name, .dice = {1}};
    problem error;
    workload_def roam = {
        .seed = 1, .character_count = CHARACTERS, .radius = 0.3, .height = 1.8, .check = true};
    require(workload_create(mesh, &roam, &s.work, &error), error.message);
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    counting_allocator_attach(&s.allocator, &def);
    check(amble_world_create(&def, &s.world));
    populate(&s, mesh);

    uint64_t ticks = (steps + CHARACTERS - 1) / CHARACTERS;
    run_until(&s, ticks / 2);
    size_t halfway = s.allocator.live_bytes;
    run_until(&s, ticks);
    size_t final = s.allocator.live_bytes;
    workload_tally tally = workload_get_tally(s.work);
    printf("%s: %" PRIu64 " steps, %" PRIu64 " crossings, %" PRIu64 " overlaps; %zu KiB half-way, "
           "%zu KiB at the end\n",
           name, tally.steps, tally.crossings, tally.penetrations, halfway / 1024, final / 1024);
    (void)fflush(stdout);
    check(amble_world_destroy(s.world));
    workload_destroy(s.work);
    return s.faults == 0 && (double) final <= GROWTH_ALLOWED * (double)halfway &&
           s.allocator.live_bytes == 0;
}

int main(int argc, char **argv) {
    uint64_t steps = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    require(steps > 0, "usage: soak STEPS [LEVEL...]");
    int level_count = argc > 2 ? argc - 2 : 1;
    bool passed = true;
    for (int i = 0; i < level_count; i++) {
        level mesh = {0};
        problem error;
        if (argc > 2) {
            require(level_load(argv[i + 2], NULL, &mesh, &error), error.message);
        } else {
            make_hills(&mesh);
        }
        const char *name = argc > 2 ? argv[i + 2] : "hills";
        passed = soak_level(name, &mesh, steps / (uint64_t)level_count) && passed;
        level_free(&mesh);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
