/* Seeded scenes of movers, bodies that come to rest, manual characters and mixed sizes. Each must
 * give the same bits with warm or cold caches, on threads, and restored at any tick. A scene's
 * input follows from its seed and the tick alone. The second case adds volumes, one-way bodies,
 * modes and timed moves, and the third mixed shapes too. In the fourth most characters are far
 * apart. */
#include <stdlib.h>

#include "amble/pool.h"
#include "support/abilities.h"
#include "support/busy_scene.h"
#include "support/runner.h"

enum { TICKS = 90, MOVERS = 4, STATE_SIZE = 1 << 16, REPLAYED = 12 };

typedef struct play {
    scene *scene;
    uint64_t seed;
    amble_body_id movers[MOVERS];
    int mover_count;
    amble_character_id characters[40];
    bool manual[40];
    int character_count;
} play;

static bool has_abilities(const scene *s) {
    return s->case_index == 1 || s->case_index == 2;
}

static bool is_spread_out(const scene *s) {
    return s->case_index == 3;
}

static amble_body_def random_piece(scene *s, dice *d) {
    amble_vec3 size = random_in_box(d, vec(0.1, 0.1, 0.5), vec(2, 1.6, 2.5));
    amble_shape_id shape = random_below(d, 4) == 0
                               ? capsule_shape(s, size.x / 4, size.x / 2 + size.y)
                               : box_shape(s, size);
    if (s->case_index == 2 && random_below(d, 2) == 0) {
        triangle faces[12];
        box_triangles(size, faces);
        amble_mesh_def mesh = mesh_def(s, faces, 12);
        mesh.one_sided = true;
        shape = unchecked_mesh(s, &mesh);
    }
    amble_body_def def = shape_def(shape, random_in_box(d, vec(-4, 0, -4), vec(4, 0.8, 4)));
    def.rotation = random_below(d, 2) == 0 ? UNTURNED : random_turn(d);
    def.sensor = random_below(d, 8) == 0;
    def.surface_velocity = random_below(d, 8) == 0 ? random_within(d, 2) : ZERO;
    return def;
}

/* A bumpy mesh, large enough for a tree. */
static amble_body_def random_floor(scene *s, dice *d) {
    enum { CELLS = 8 };
    amble_vec3 corners[CELLS + 1][CELLS + 1];
    triangle faces[CELLS][CELLS][2];
    for (int row = 0; row <= CELLS; row++) {
        for (int column = 0; column <= CELLS; column++) {
            corners[row][column] = vec(3 * column - 12, -0.3 * random_below(d, 2), 3 * row - 12);
            if (row > 0 && column > 0) {
                amble_vec3 low = corners[row - 1][column - 1];
                faces[row - 1][column - 1][0] =
                    (triangle){{low, corners[row][column - 1], corners[row][column]}};
                faces[row - 1][column - 1][1] =
                    (triangle){{low, corners[row][column], corners[row - 1][column]}};
            }
        }
    }
    amble_mesh_def def = mesh_def(s, faces[0][0], 2 * CELLS * CELLS);
    return shape_def(unchecked_mesh(s, &def), ZERO);
}

static play open_play(scene *s, uint64_t seed) {
    play p = {.scene = s, .seed = seed};
    dice d = {seed};
    scene_reopen(s);
    s->variant.geometry = (geometry)random_below(&d, 3);
    add_body(s, random_floor(s, &d));
    if (is_spread_out(s)) {
        add_block(s, vec(12, -1.5, -50), vec(450, -0.5, 50));
    }
    for (int i = random_below(&d, 3) * 4; i > 0; i--) {
        add_body(s, random_piece(s, &d));
    }
    p.mover_count = random_below(&d, MOVERS + 1);
    for (int i = 0; i < p.mover_count; i++) {
        p.movers[i] = add_kinematic(s, random_piece(s, &d), ZERO);
    }
    if (has_abilities(s)) {
        add_random_attractions(s, &d, 3);
    }
    /* Now and then more than one batch, so that threads have something to share. */
    p.character_count = is_spread_out(s) || random_below(&d, 10) == 0 ? COUNT(p.characters)
                                                                      : 2 + random_below(&d, 5);
    for (int i = 0; i < p.character_count; i++) {
        amble_character_def def = s->def;
        def.ground_response = 0.06;
        def.radius = random_between(&d, 0.12, 0.5);
        def.height = random_between(&d, 2 * def.radius, 2);
        def.mass = random_between(&d, 10, 200);
        def.manual = p.manual[i] = random_below(&d, 3) == 0;
        def.position = random_in_box(&d, vec(-2.5, 0, -2.5), vec(2.5, 2, 2.5));
        if (has_abilities(s)) {
            choose_random_abilities(&d, &def);
            def.position.x = 0.6 * def.position.x - 1; /* before the tower */
        }
        if (s->case_index >= 2) {
            choose_random_outline(&d, &def);
            def.plane_normal.z = random_below(&d, 4) == 0;
        }
        if (is_spread_out(s) && i >= 4) {
            /* In couples, which may meet. */
            int couple = i / 2;
            def.position = along(vec(20.0 * couple, -0.5, 0), horizontal(random_direction(&d)),
                                 i % 2 * random_between(&d, 3, 25));
        }
        EXPECT_OK(amble_character_create(s->world, &def, &p.characters[i]));
    }
    return p;
}

static void drive_movers(const play *p, int tick) {
    for (int i = 0; i < p->mover_count; i++) {
        /* The first stops at once, and lies still for long enough to be filed as fixed. */
        dice d = {p->seed * 31 + (uint64_t)(tick / 25 * MOVERS + i)};
        bool rests = i == 0 ? tick > 2 : random_below(&d, 3) == 0;
        amble_vec3 linear = random_in_box(&d, vec(-4, -1, -4), vec(4, 1, 4));
        amble_vec3 angular = random_below(&d, 2) == 0 ? ZERO : random_within(&d, 3);
        if (tick % 25 == 0 || (i == 0 && tick == 3)) {
            set_body_velocity(p->scene, p->movers[i], rests ? ZERO : linear,
                              rests ? ZERO : angular);
        }
    }
}

static amble_vec3 steer(const play *p, int index, int tick) {
    dice slow = {p->seed * 131 + (uint64_t)((tick + 7 * index) / 20 * 64 + index)};
    amble_command wanted = {.move = horizontal(random_within(&slow, 6))};
    wanted.move = random_below(&slow, 3) == 0 ? ZERO : wanted.move;
    wanted.jump = random_below(&slow, 3) == 0 && (tick + 7 * index) % 20 == 0;
    wanted.height = random_below(&slow, 5) == 0 ? 1.05 : 0;
    EXPECT_OK(
        amble_walker_set_command(p->scene->world, p->characters[index], &wanted, sizeof wanted));
    dice quick = {p->seed * 977 + (uint64_t)(tick * 64 + index)};
    if (has_abilities(p->scene) && random_below(&quick, 15) == 0) {
        use_random_ability(p->scene, &quick, p->characters[index], p->movers[1]);
    }
    if (p->scene->case_index == 2 && random_below(&quick, 20) == 0) {
        EXPECT_OK(amble_character_set_facing(p->scene->world, p->characters[index],
                                             horizontal(random_direction(&quick))));
    }
    return wanted.move;
}

static uint64_t play_tick(const play *p, int tick, bool in_halves) {
    amble_world *world = p->scene->world;
    const double dt = 1.0 / 30;
    amble_vec3 moves[COUNT(p->characters)];
    drive_movers(p, tick);
    for (int i = 0; i < p->character_count; i++) {
        moves[i] = steer(p, i, tick);
    }
    if (in_halves) {
        EXPECT_OK(amble_world_begin_step(world, dt));
        EXPECT_OK(amble_world_finish_step(world));
    } else {
        EXPECT_OK(amble_world_step(world, dt));
    }
    for (int i = 0; i < p->character_count; i++) {
        if (p->manual[i] && (tick + i) % 7 != 0) {
            EXPECT_OK(i % 2 == 0
                          ? amble_character_tick(world, p->characters[i], dt, 0)
                          : amble_character_move(world, p->characters[i],
                                                 times(along(moves[i], AXIS_Y, -3), dt), 0, NULL));
        }
    }
    return world_hash(p->scene) ^ event_digest(p->scene);
}

static void save(const play *p, uint8_t *bytes, size_t *size) {
    EXPECT_OK(amble_world_save(p->scene->world, NULL, 0, bytes, STATE_SIZE, size));
}

static void compare_ways(scene *s, scene *threaded, uint64_t seed, uint8_t *saved,
                         amble_counters *work) {
    uint64_t expected[TICKS];
    size_t size = 0;
    int saved_at = (int)(seed % (TICKS - REPLAYED));
    play warm = open_play(s, seed);
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick == saved_at) {
            save(&warm, saved, &size);
        }
        expected[tick] = play_tick(&warm, tick, false);
    }
    amble_counters counted;
    EXPECT_OK(amble_world_get_counters(s->world, &counted, sizeof counted));
    work->spared_sweeps += counted.spared_sweeps;
    work->pairs += counted.pairs;

    EXPECT_OK(amble_world_restore(s->world, saved, size));
    for (s->tick = saved_at; s->tick < saved_at + REPLAYED; s->tick++) {
        EXPECT(play_tick(&warm, s->tick, false) == expected[s->tick]);
    }
    play cold = open_play(s, seed);
    play restored = open_play(threaded, seed);
    for (s->tick = 0; s->tick < TICKS; s->tick++) {
        EXPECT_OK(amble_world_drop_caches(s->world));
        EXPECT(play_tick(&cold, s->tick, false) == expected[s->tick]);
        save(&restored, saved, &size);
        EXPECT_OK(amble_world_restore(threaded->world, saved, size));
        EXPECT(play_tick(&restored, s->tick, s->tick % 2) == expected[s->tick]);
    }
}

static void warm_cold_threaded_and_restored_agree(scene *s) {
    static amble_pool *pool; /* a failure jumps out of this function */
    amble_pool_destroy(pool);
    EXPECT_OK(amble_pool_create(2, &pool));
    scene *threaded = scene_twin(s);
    threaded->world_def.parallel_for = amble_pool_parallel_for;
    threaded->world_def.parallel_for_context = pool;
    uint8_t *saved = scene_allocate(s, STATE_SIZE);
    amble_counters work = {0};
    int count = getenv("AMBLE_THOROUGH") ? 1000 : getenv("AMBLE_BRIEF") ? 10 : 100;
    count /= is_spread_out(s) ? 10 : has_abilities(s) ? 2 : 1;
    for (int i = 0; i < count; i++) {
        describe(s, "scene %d", i);
        compare_ways(s, threaded, random_bits(&s->dice) >> 24U, saved, &work);
    }
    describe(s, "a rider is shoved onto a body and off it again");
    compare_ways(s, threaded, 711467292625U, saved, &work);
    amble_pool_destroy(pool);
    pool = NULL;
    /* Agreement means little unless the shortcuts were taken. */
    EXPECT_AT_LEAST(work.spared_sweeps, count);
    EXPECT_AT_LEAST(work.pairs, count);
}

static amble_character_id open_among_shards(scene *s, uint64_t seed) {
    dice d = {seed};
    scene_reopen(s);
    add_body(s, random_floor(s, &d));
    triangle shards[48];
    for (int i = 0; i < COUNT(shards); i++) {
        amble_vec3 center = horizontal(random_within(&d, 6));
        for (int corner = 0; corner < 3; corner++) {
            shards[i].corners[corner] = plus(center, random_within(&d, 1.5));
        }
    }
    amble_mesh_def mesh = mesh_def(s, shards, COUNT(shards));
    mesh.one_sided = true;
    add_body(s, shape_def(unchecked_mesh(s, &mesh), ZERO));
    set_outline(s, (outline)s->case_index);
    s->def.face_mode = AMBLE_FACE_MOTION;
    s->def.position = vec(0, 2, 0);
    amble_character_id walker;
    EXPECT_OK(amble_character_create(s->world, &s->def, &walker));
    return walker;
}

/* Loose one-sided triangles come and go as a walker's centre crosses their planes. */
static void warm_and_cold_agree_among_shards(scene *s) {
    scene *both[] = {s, scene_twin(s)};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        amble_character_id walkers[] = {open_among_shards(both[0], seed),
                                        open_among_shards(both[1], seed)};
        for (int tick = 0; tick < 300; tick++) {
            /* Round and round, at 5 m/s. */
            amble_command wanted = {.move = {5 * cos(0.04 * tick), 0, 5 * sin(0.04 * tick)}};
            EXPECT_OK(amble_world_drop_caches(both[1]->world));
            for (int i = 0; i < 2; i++) {
                EXPECT_OK(
                    amble_walker_set_command(both[i]->world, walkers[i], &wanted, sizeof wanted));
                EXPECT_OK(amble_world_step(both[i]->world, 1.0 / 30));
            }
            EXPECT(world_hash(both[0]) == world_hash(both[1]));
        }
    }
}

SUITE(same_bits, TEST(warm_cold_threaded_and_restored_agree, 4, ONE_VARIANT),
      TEST(warm_and_cold_agree_among_shards, LYING + 1, ONE_VARIANT));
