/* Geometry that stays with the game. */
#include <stdatomic.h>
#include <time.h>

#include "amble/pool.h"
#include "support/runner.h"

enum { TILES = 24 };

/* A strip of 1 m tiles along +X with their tops at y = 0: even ones are solids, odd ones triangles.
 */
typedef struct strip {
    amble_shape_id cube, shape;
    bool missing[TILES];
    bool backwards;
    int calls;
} strip;

static void emit_tile(const strip *tiles, int x, amble_sink *sink) {
    uint32_t id = 2 * (uint32_t)x;
    if (x % 2 == 0) {
        amble_pose pose = {{x + 0.5, -0.5, 0}, UNTURNED};
        amble_sink_add_shape(sink, id, tiles->cube, &pose, AMBLE_BODY_MATERIAL);
        return;
    }
    amble_vec3 fan[] = {{x, 0, -1}, {x, 0, 1}, {x + 1, 0, 1}, {x + 1, 0, -1}, {x, 0, -1}};
    amble_sink_add_triangle(sink, id, fan, 9);
    amble_sink_add_triangle(sink, id + 1, fan + 2, 9);
}

static void emit_strip(void *context, const amble_bounds *bounds, amble_sink *sink) {
    strip *tiles = context;
    tiles->calls++;
    for (int i = 0; i < TILES; i++) {
        int x = tiles->backwards ? TILES - 1 - i : i;
        if (!tiles->missing[x] && x <= bounds->max.x && x + 1 >= bounds->min.x) {
            emit_tile(tiles, x, sink);
        }
    }
}

static amble_shape_id source_shape(scene *s, amble_source_fn emit, void *context, bool one_sided) {
    amble_source_def def;
    amble_source_def_init(&def, sizeof def);
    def.emit = emit;
    def.context = context;
    def.one_sided = one_sided;
    amble_shape_id shape = {0};
    EXPECT_OK(amble_shape_create_source(s->world, &def, &shape));
    return shape;
}

static strip *make_strip(scene *s, bool one_sided) {
    strip *tiles = scene_allocate(s, sizeof *tiles);
    tiles->cube = box_shape(s, vec(1, 1, 2));
    tiles->shape = source_shape(s, emit_strip, tiles, one_sided);
    return tiles;
}

static void source_is_walked_like_any_floor(scene *s) {
    amble_body_def def = shape_def(make_strip(s, false)->shape, vec(-1, 0, 0));
    def.material = 3;
    add_body(s, def);
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 5) {
        EXPECT_VECTOR(hero->now.position, vec(WALK * s->time, SKIN, 0), MILLIMETRE);
        EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    }
    amble_hit hit;
    EXPECT(cast_ray(s, vec(3.5, 1, 0), vec(0, -2, 0), NULL, &hit));
    EXPECT(hit.piece == 8 && hit.material == 3);
    EXPECT(cast_ray(s, vec(4.9, -1, -0.5), vec(0, 2, 0), NULL, &hit));
    EXPECT(hit.piece == 11 && hit.material == 9);
}

static void one_sided_source(scene *s) {
    add_body(s, shape_def(make_strip(s, true)->shape, ZERO));
    amble_hit hit;
    EXPECT(cast_ray(s, vec(1.4, 1, 0), vec(0, -2, 0), NULL, &hit));
    EXPECT(!cast_ray(s, vec(1.4, -1, 0), vec(0, 2, 0), NULL, &hit));
}

static void invalidating_drops_an_idle_character(scene *s) {
    strip *tiles = make_strip(s, false);
    amble_shape_id placed = tiles->shape;
    if (s->case_index == 2) {
        describe(s, "inside a compound");
        amble_pose pose = {ZERO, UNTURNED};
        EXPECT_OK(amble_shape_create_compound(s->world, &tiles->shape, &pose, 1, &placed));
    }
    add_body(s, shape_def(placed, vec(-10, 0, 0)));
    actor *hero = spawn_at(s, 0.5, 0);
    run_for(s, 0.5);
    int calls = tiles->calls;
    run_for(s, 0.5);
    EXPECT_EQUAL(tiles->calls, calls);

    tiles->missing[10] = true;
    amble_bounds tile = {{10, -1, -1}, {11, 0, 1}};
    EXPECT_OK(amble_shape_invalidate(s->world, tiles->shape, s->case_index == 1 ? NULL : &tile));
    step(s);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_AIR);
}

static void order_of_emission_does_not_matter(scene *s) {
    scene *pair[] = {s, scene_twin(s)};
    for (int i = 0; i < 2; i++) {
        strip *tiles = make_strip(pair[i], false);
        tiles->backwards = i == 1;
        tiles->missing[5] = true;
        add_body(pair[i], shape_def(tiles->shape, ZERO));
        walk(spawn_at(pair[i], 1, 0), vec(WALK, 0, 0.1));
    }
    DURING(s, 3) {
        step(pair[1]);
        EXPECT(world_hash(s) == world_hash(pair[1]));
    }
}

typedef struct refusals {
    amble_shape_id itself;
    amble_result results[5];
} refusals;

static void emit_bad_pieces(void *context, const amble_bounds *bounds, amble_sink *sink) {
    (void)bounds;
    refusals *seen = context;
    amble_vec3 good[] = {{-5, 0, -5}, {0, 0, 5}, {5, 0, -5}};
    amble_vec3 bad[] = {{-5, 1, -5}, {0, NAN, 5}, {5, 1, -5}};
    amble_pose pose = {ZERO, UNTURNED};
    seen->results[0] = amble_sink_add_triangle(sink, 0, bad, 0);
    seen->results[1] = amble_sink_add_triangle(sink, 1, NULL, 0);
    seen->results[2] = amble_sink_add_shape(sink, 2, (amble_shape_id){0}, &pose, 0);
    seen->results[3] = amble_sink_add_shape(sink, 3, seen->itself, &pose, 0);
    seen->results[4] = amble_sink_add_triangle(sink, 4, good, 0);
}

static void refused_pieces_are_left_out(scene *s) {
    refusals *seen = scene_allocate(s, sizeof *seen);
    seen->itself = source_shape(s, emit_bad_pieces, seen, false);
    add_body(s, shape_def(seen->itself, ZERO));
    EXPECT_NEAR(ground_height(s, 0, 0), 0, 1e-4);
    EXPECT_RESULT(seen->results[0], AMBLE_ERROR_NOT_FINITE);
    EXPECT_RESULT(seen->results[1], AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_RESULT(seen->results[2], AMBLE_ERROR_STALE_HANDLE);
    EXPECT_RESULT(seen->results[3], AMBLE_ERROR_UNSUPPORTED);
    EXPECT_OK(seen->results[4]);
}

typedef struct turnstile {
    atomic_int inside, most;
    bool waits; /* for a second thread to come in */
} turnstile;

static void emit_floor_slowly(void *context, const amble_bounds *bounds, amble_sink *sink) {
    (void)bounds;
    turnstile *gate = context;
    int inside = ++gate->inside;
    if (inside > gate->most) {
        gate->most = inside;
    }
    for (time_t start = time(NULL); gate->waits && gate->most < 2 && time(NULL) - start < 20;) {
    }
    amble_sink_add_triangle(sink, 0, (amble_vec3[]){{-200, 0, -200}, {0, 0, 200}, {200, 0, -200}},
                            0);
    gate->inside--;
}

static void only_a_thread_safe_source_is_called_at_once(scene *s) {
    static amble_pool *pool; /* a failure jumps out of this function */
    amble_pool_destroy(pool);
    EXPECT_OK(amble_pool_create(2, &pool));
    s->world_def.parallel_for = amble_pool_parallel_for;
    s->world_def.parallel_for_context = pool;
    scene_reopen(s);
    turnstile *gate = scene_allocate(s, sizeof *gate);
    amble_source_def def;
    amble_source_def_init(&def, sizeof def);
    def.emit = emit_floor_slowly;
    def.context = gate;
    def.thread_safe = s->case_index;
    amble_shape_id floor;
    EXPECT_OK(amble_shape_create_source(s->world, &def, &floor));
    add_body(s, shape_def(floor, ZERO));
    for (int i = 0; i < 128; i++) {
        amble_character_id id;
        s->def.position = vec(i - 64, 0.5, 0);
        EXPECT_OK(amble_character_create(s->world, &s->def, &id));
    }
    gate->waits = def.thread_safe;
    DURING(s, 0.5) {
        EXPECT_OK(amble_world_drop_caches(s->world));
    }
    amble_pool_destroy(pool);
    pool = NULL;
    EXPECT_EQUAL(gate->most, def.thread_safe ? 2 : 1);
}

SUITE(sources, TEST(source_is_walked_like_any_floor, 1, FEW_VARIANTS),
      TEST(one_sided_source, 1, FEW_VARIANTS),
      TEST(invalidating_drops_an_idle_character, 3, FEW_VARIANTS),
      TEST(order_of_emission_does_not_matter, 1, FEW_VARIANTS),
      TEST(only_a_thread_safe_source_is_called_at_once, 2, ONE_VARIANT),
      TEST(refused_pieces_are_left_out, 1, ONE_VARIANT));
