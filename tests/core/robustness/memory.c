/* A steady tick allocates nothing, and a failed allocation loses nothing. */
#include "support/busy_scene.h"
#include "support/runner.h"

static void steady_tick_allocates_nothing(scene *s) {
    busy_scene *busy = busy_scene_create(s);
    uint8_t *start = scene_allocate(s, 1 << 16);
    size_t size = 0;
    EXPECT_OK(amble_world_save(s->world, NULL, 0, start, 1 << 16, &size));
    /* The same stretch again needs no larger buffers than it did the first time. */
    size_t requests[3];
    for (int round = 0; round < 3; round++) {
        EXPECT_OK(amble_world_restore(s->world, start, size));
        s->tick = 0;
        size_t before = s->allocator.requests;
        busy_scene_run(busy, 300);
        requests[round] = s->allocator.requests - before;
    }
    EXPECT_EQUAL(requests[2], 0);
}

static void coming_and_going_does_not_grow_memory(scene *s) {
    add_floor(s);
    size_t settled = 0;
    for (int round = 0; round < 200; round++) {
        amble_body_def def = block_def(s, vec(1, 0, -1), vec(2, 1, 1));
        amble_body_id body = add_kinematic(s, def, vec(-9, 0, 0));
        actor *hero = spawn_at(s, 0.5, 0);
        run_for(s, 0.05);
        EXPECT_OK(amble_shape_destroy(s->world, def.shape));
        EXPECT_OK(amble_body_destroy(s->world, body));
        EXPECT_OK(amble_character_destroy(s->world, hero->id));
        s->actor_count = 0;
        settled = round == 20 ? s->allocator.live_bytes : settled;
    }
    EXPECT_EQUAL(s->allocator.live_bytes, settled);
}

/* Makes the call, and once more if it ran out of memory, which must have changed nothing. */
#define PERSIST(s, call)                                                                           \
    do {                                                                                           \
        uint64_t before = world_hash(s);                                                           \
        amble_result first = (call);                                                               \
        if (first == AMBLE_ERROR_OUT_OF_MEMORY) {                                                  \
            EXPECT(world_hash(s) == before);                                                       \
            first = (call);                                                                        \
        }                                                                                          \
        expect_result_at(HERE(#call), first, AMBLE_OK);                                            \
    } while (0)

static void emit_ramp(void *context, const amble_bounds *bounds, amble_sink *sink) {
    (void)context;
    (void)bounds;
    for (uint32_t i = 0; i < 40; i++) {
        double x = 0.05 * i;
        amble_vec3 corners[] = {{x, 0.2 * x, -3}, {x, 0.2 * x, 3}, {x + 0.1, 0.2 * x, 0}};
        amble_sink_add_triangle(sink, i, corners, 0);
    }
}

static amble_shape_id ramp_source(scene *s) {
    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    source.emit = emit_ramp;
    amble_shape_id shape = {0};
    PERSIST(s, amble_shape_create_source(s->world, &source, &shape));
    return shape;
}

enum { SHAPE_KINDS = 9 };

static void create_every_shape(scene *s, amble_shape_id shapes[SHAPE_KINDS]) {
    amble_vec3 corners[8];
    triangle faces[12];
    box_corners(vec(1, 0.4, 3), corners);
    box_triangles(vec(1, 0.4, 3), faces);
    amble_mesh_def mesh = mesh_def(s, faces, 12);
    const float heights[9] = {0, 0.1F, 0, 0.1F, 0.3F, 0.1F, 0, 0.1F, 0};
    amble_height_field_def field;
    amble_height_field_def_init(&field, sizeof field);
    field.columns = field.rows = 3;
    field.heights = heights;
    amble_pose poses[] = {{ZERO, UNTURNED}, {AXIS_X, UNTURNED}};

    PERSIST(s, amble_shape_create_box(s->world, vec(90, 0.1, 90), &shapes[0]));
    PERSIST(s, amble_shape_create_sphere(s->world, 0.3, &shapes[1]));
    PERSIST(s, amble_shape_create_capsule(s->world, 0.3, 2, &shapes[2]));
    PERSIST(s, amble_shape_create_cylinder(s->world, 1, 0.5, &shapes[3]));
    PERSIST(s, amble_shape_create_hull(s->world, corners, 8, 0, &shapes[4]));
    PERSIST(s, amble_shape_create_mesh(s->world, &mesh, &shapes[5]));
    PERSIST(s, amble_shape_create_height_field(s->world, &field, &shapes[6]));
    shapes[7] = ramp_source(s);
    PERSIST(s, amble_shape_create_compound(s->world, shapes + 4, poses, 2, &shapes[8]));
}

/* Uses every call that allocates, and returns the final hash. */
static uint64_t play_despite_failures(scene *s) {
    amble_shape_id shapes[SHAPE_KINDS];
    create_every_shape(s, shapes);
    PERSIST(s, amble_world_set_material_grip(s->world, 300, 0.5));
    for (int i = 0; i < SHAPE_KINDS; i++) {
        amble_body_def def = shape_def(shapes[i], vec(3 * i, 0, 0));
        def.kind = i == 3 ? AMBLE_BODY_KINEMATIC : AMBLE_BODY_STATIC;
        def.angular_velocity.y = i == 3;
        amble_body_id body;
        PERSIST(s, amble_body_create(s->world, &def, &body));
        if (i == 4) {
            PERSIST(s, amble_body_move(s->world, body, vec(12, 0, 0.1), UNTURNED));
        }
    }
    for (int i = 0; i < 2 * SHAPE_KINDS; i++) {
        s->def.position = vec(1.5 * i - 0.7, 0.6, 0.1);
        amble_character_id id;
        PERSIST(s, amble_character_create(s->world, &s->def, &id));
        amble_command wanted = {.move = {i % 2 == 0 ? 3 : -3, 0, 0}};
        EXPECT_OK(amble_walker_set_command(s->world, id, &wanted, sizeof wanted));
    }
    for (int tick = 0; tick < 15; tick++) {
        uint64_t before = world_hash(s);
        amble_result result = amble_world_step(s->world, 1.0 / 30);
        if (result == AMBLE_ERROR_OUT_OF_MEMORY && world_hash(s) == before) {
            result = amble_world_step(s->world, 1.0 / 30);
        }
        EXPECT(result == AMBLE_OK || result == AMBLE_ERROR_OUT_OF_MEMORY);
    }
    amble_capsule probe = {ZERO, {30, 0, 0}, 1};
    uint32_t count = 0;
    PERSIST(s,
            amble_world_find_overlaps(s->world, &probe, NULL, NULL, sizeof(amble_hit), 0, &count));
    EXPECT_EQUAL(count, SHAPE_KINDS);
    return world_hash(s);
}

static void each_allocation_fails_in_turn(scene *s) {
    size_t start = s->allocator.requests;
    uint64_t expected = play_despite_failures(s);
    size_t requests = s->allocator.requests - start;
    for (size_t failing = 1; failing <= requests; failing++) {
        describe(s, "allocation %zu of %zu", failing, requests);
        scene_reopen(s);
        s->allocator.failing_request = s->allocator.requests + failing;
        EXPECT(play_despite_failures(s) == expected);
        EXPECT_EQUAL(s->allocator.failures, failing);
    }
}

static void creating_a_world_without_memory(scene *s) {
    size_t requests = s->allocator.requests;
    size_t live = s->allocator.live_bytes;
    for (size_t failing = 1; failing <= requests; failing++) {
        s->allocator.failing_request = s->allocator.requests + failing;
        amble_world *world = NULL;
        EXPECT_RESULT(amble_world_create(&s->world_def, &world), AMBLE_ERROR_OUT_OF_MEMORY);
        EXPECT(!world && s->allocator.live_bytes == live);
    }
}

static void characters_stay_clear_when_memory_stays_out(scene *s) {
    busy_scene *busy = busy_scene_create(s);
    for (int i = 0; i < 49; i++) { /* a crowd, to raise more contacts than there is room for */
        int row = i / 7;
        spawn(s, vec(0.65 * (i % 7) - 2, 3, 0.65 * row - 2));
    }
    /* What a source emits is kept in memory that is asked for during the step. */
    add_body(s, shape_def(ramp_source(s), ZERO));
    s->allocator.byte_limit = s->allocator.live_bytes;
    for (; s->tick < 200; s->tick++) {
        for (int i = 0; i < s->actor_count; i++) {
            walk(&s->actors[i], vec(5, 0, i % 10 - 5));
        }
        amble_result result = amble_world_step(busy->scene->world, s->dt);
        EXPECT(result == AMBLE_OK || result == AMBLE_ERROR_OUT_OF_MEMORY);
        observe(s);
        for (int i = 0; i < s->actor_count; i++) {
            EXPECT(s->actors[i].now.position.y > 0 && s->actors[i].now.position.x < 5.5);
        }
    }
    EXPECT_AT_LEAST(s->allocator.failures, 1);
}

SUITE(memory, TEST(steady_tick_allocates_nothing, 1, FEW_VARIANTS),
      TEST(coming_and_going_does_not_grow_memory, 1, ONE_VARIANT),
      TEST(each_allocation_fails_in_turn, 1, ONE_VARIANT),
      TEST(creating_a_world_without_memory, 1, ONE_VARIANT),
      TEST(characters_stay_clear_when_memory_stays_out, 1, ONE_VARIANT));
