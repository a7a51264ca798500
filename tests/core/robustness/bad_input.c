/* Bad input gives a named error, at once, and changes nothing. */
#include <string.h>

#include "support/runner.h"

typedef struct stage {
    scene *scene;
    amble_world *world;
    amble_shape_id shape;
    amble_body_id body;
    amble_character_id hero;
    uint64_t hash;
    size_t live_bytes;
} stage;

static stage set_stage(scene *s) {
    amble_body_def def = face_def(s, ZERO, AXIS_Y, 9);
    stage t = {.scene = s, .world = s->world, .shape = def.shape};
    t.body = add_kinematic(s, def, AXIS_X);
    t.hero = spawn_at(s, 0, 0)->id;
    step(s);
    t.hash = world_hash(s);
    t.live_bytes = s->allocator.live_bytes;
    s->allocator.byte_limit = t.live_bytes + (1 << 20); /* a refusal needs no great memory */
    return t;
}

static void expect_refusal(source_place place, const stage *t, amble_result result,
                           amble_result expected) {
    expect_result_at(place, result, expected);
    if (world_hash(t->scene) != t->hash || t->scene->allocator.live_bytes != t->live_bytes) {
        fail_at(place, "was refused, but changed the world");
    }
}

#define REFUSED(t, call, error) expect_refusal(HERE(#call), &(t), call, AMBLE_ERROR_##error)

/* Every call that takes a position. */
static void expect_position_refused(stage *t, amble_vec3 bad, amble_result error) {
    amble_world *world = t->world;
    amble_body_def body = shape_def(t->shape, bad);
    amble_character_def character = t->scene->def;
    character.position = bad;
    amble_body_motion motion = {.position = bad, .rotation = UNTURNED};
    amble_capsule capsule = {bad, bad, 1};
    amble_pose pose = {bad, UNTURNED};
    stage out;
    amble_bool found;
    uint32_t count;
#define CHECK(call) expect_refusal(HERE(#call), t, call, error)
    CHECK(amble_body_create(world, &body, &out.body));
    CHECK(amble_body_move(world, t->body, bad, UNTURNED));
    CHECK(amble_body_teleport(world, t->body, bad, UNTURNED));
    CHECK(amble_body_set_motion(world, t->body, &motion));
    CHECK(amble_body_set_velocity(world, t->body, bad, ZERO));
    CHECK(amble_body_set_velocity(world, t->body, ZERO, bad));
    CHECK(amble_character_create(world, &character, &out.hero));
    CHECK(amble_character_teleport(world, t->hero, bad));
    CHECK(amble_character_move(world, t->hero, bad, 0, NULL));
    CHECK(amble_character_set_velocity(world, t->hero, bad));
    CHECK(amble_character_set_point_gravity(world, t->hero, bad, 1));
    CHECK(amble_world_set_point_gravity(world, bad, 1));
    CHECK(amble_walker_set_command(world, t->hero, &(amble_command){.move = bad},
                                   sizeof(amble_command)));
    CHECK(amble_world_cast_ray(world, bad, AXIS_X, NULL, NULL, 0, &found));
    CHECK(amble_world_cast_ray(world, ZERO, bad, NULL, NULL, 0, &found));
    CHECK(amble_world_cast_capsule(world, &capsule, AXIS_X, NULL, NULL, 0, &found));
    CHECK(amble_world_find_penetration(world, &capsule, NULL, NULL, 0, &found));
    CHECK(amble_world_find_overlaps(world, &capsule, NULL, NULL, sizeof(amble_hit), 0, &count));
    CHECK(amble_shape_create_hull(world, &bad, 1, 0, &out.shape));
    CHECK(amble_shape_create_compound(world, &t->shape, &pose, 1, &out.shape));
#undef CHECK
}

static void numbers_that_are_not_finite(scene *s) {
    const double values[] = {NAN, INFINITY, -INFINITY};
    double bad = values[s->case_index];
    amble_vec3 vector = vec(s->case_index == 0 ? bad : 1, s->case_index == 1 ? bad : 1,
                            s->case_index == 2 ? bad : 1);
    stage t = set_stage(s);
    amble_world *world = t.world;
    amble_shape_id shape;
    amble_pose pose;
    expect_position_refused(&t, vector, AMBLE_ERROR_NOT_FINITE);
    REFUSED(t, amble_shape_create_box(world, vector, &shape), NOT_FINITE);
    REFUSED(t, amble_shape_create_sphere(world, bad, &shape), NOT_FINITE);
    REFUSED(t, amble_shape_create_capsule(world, 1, bad, &shape), NOT_FINITE);
    REFUSED(t, amble_shape_create_cylinder(world, bad, 1, &shape), NOT_FINITE);
    REFUSED(t, amble_shape_create_hull(world, &ZERO, 1, bad, &shape), NOT_FINITE);
    REFUSED(t, amble_body_move(world, t.body, ZERO, (amble_quat){0, bad, 0, 1}), NOT_FINITE);
    REFUSED(t, amble_world_step(world, bad), NOT_FINITE);
    REFUSED(t, amble_world_set_gravity(world, vector), NOT_FINITE);
    REFUSED(t, amble_world_set_point_gravity(world, ZERO, bad), NOT_FINITE);
    REFUSED(t, amble_world_set_material_grip(world, 0, bad), NOT_FINITE);
    REFUSED(t, amble_character_set_gravity(world, t.hero, vector), NOT_FINITE);
    REFUSED(t, amble_character_set_facing(world, t.hero, vector), NOT_FINITE);
    REFUSED(t, amble_character_set_up(world, t.hero, vector), NOT_FINITE);
    REFUSED(t, amble_character_add_force(world, t.hero, vector, AMBLE_FORCE), NOT_FINITE);
    REFUSED(t, amble_character_resize(world, t.hero, bad, 2), NOT_FINITE);
    REFUSED(t, amble_character_get_draw_pose(world, t.hero, bad, &pose), NOT_FINITE);

    const amble_command commands[] = {{.look = vector},
                                      {.forward = bad},
                                      {.height = bad},
                                      {.root_motion = vector, .use_root_motion = true}};
    for (int i = 0; i < COUNT(commands); i++) {
        REFUSED(t, amble_walker_set_command(world, t.hero, &commands[i], sizeof commands[i]),
                NOT_FINITE);
    }
    const amble_body_def good = shape_def(t.shape, ZERO);
    amble_body_def def;
    double *fields[] = {&def.surface_velocity.x, &def.center_of_mass.y, &def.mass,
                        &def.inverse_inertia[8]};
    for (int i = 0; i < COUNT(fields); i++) {
        def = good;
        *fields[i] = bad;
        REFUSED(t, amble_body_set_def(world, t.body, &def), NOT_FINITE);
    }
}

static void sizes_and_ranges(scene *s) {
    stage t = set_stage(s);
    amble_world *world = t.world;
    amble_shape_id shape;
    amble_bool found;
    amble_capsule thin = {ZERO, AXIS_Y, 0};
    REFUSED(t, amble_shape_create_box(world, vec(1, -1, 1), &shape), NEGATIVE_SIZE);
    REFUSED(t, amble_shape_create_sphere(world, 0, &shape), NEGATIVE_SIZE);
    REFUSED(t, amble_shape_create_cylinder(world, 1, -1, &shape), NEGATIVE_SIZE);
    REFUSED(t, amble_shape_create_hull(world, &ZERO, 1, -1, &shape), NEGATIVE_SIZE);
    REFUSED(t, amble_shape_create_capsule(world, 1, 1.9, &shape), HEIGHT_TOO_SMALL);
    REFUSED(t, amble_shape_create_hull(world, &ZERO, 0, 0, &shape), EMPTY_SHAPE);
    REFUSED(t, amble_shape_create_compound(world, &t.shape, &(amble_pose){0}, 0, &shape),
            EMPTY_SHAPE);
    REFUSED(t, amble_shape_invalidate(world, t.shape, NULL), UNSUPPORTED);
    REFUSED(t, amble_world_cast_capsule(world, &thin, AXIS_X, NULL, NULL, 0, &found),
            NEGATIVE_SIZE);
    REFUSED(t, amble_character_resize(world, t.hero, -1, 2), NEGATIVE_SIZE);
    REFUSED(t, amble_character_resize(world, t.hero, 0.3, 0.5), HEIGHT_TOO_SMALL);
    REFUSED(t, amble_character_set_facing(world, t.hero, ZERO), ZERO_DIRECTION);
    REFUSED(t, amble_character_add_force(world, t.hero, AXIS_X, 4), VALUE_OUT_OF_RANGE);
    REFUSED(t, amble_character_move(world, t.hero, AXIS_X, 1U << 20U, NULL), VALUE_OUT_OF_RANGE);
    REFUSED(t, amble_body_move(world, t.body, ZERO, (amble_quat){0}), ZERO_DIRECTION);
    REFUSED(t, amble_world_step(world, -0.01), VALUE_OUT_OF_RANGE);
    REFUSED(t, amble_world_set_material_grip(world, 0, 1.5), VALUE_OUT_OF_RANGE);

    amble_body_def body = shape_def(t.shape, ZERO);
    body.kind = 3;
    REFUSED(t, amble_body_create(world, &body, &(amble_body_id){0}), VALUE_OUT_OF_RANGE);
    amble_character_def character = s->def;
    character.height = 0.5;
    REFUSED(t, amble_character_create(world, &character, &(amble_character_id){0}),
            HEIGHT_TOO_SMALL);
    character.radius = -0.3;
    REFUSED(t, amble_character_set_def(world, t.hero, &character), NEGATIVE_SIZE);
}

static void bad_meshes_and_height_fields(scene *s) {
    stage t = set_stage(s);
    amble_shape_id shape;
    float numbers[9] = {0, 0, 0, 1, 0, 0, 0, 0, 1};
    const uint32_t indices[] = {0, 1, 3};
    amble_mesh_def mesh;
    amble_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = numbers;
    mesh.vertex_count = 3;
    REFUSED(t, amble_shape_create_mesh(t.world, &mesh, &shape), EMPTY_SHAPE);
    mesh.triangle_count = 2;
    REFUSED(t, amble_shape_create_mesh(t.world, &mesh, &shape), INDEX_OUT_OF_RANGE);
    mesh.triangle_count = AMBLE_MAX_TRIANGLES + 1;
    REFUSED(t, amble_shape_create_mesh(t.world, &mesh, &shape), LIMIT);
    mesh.triangle_count = 1;
    mesh.indices = indices;
    REFUSED(t, amble_shape_create_mesh(t.world, &mesh, &shape), INDEX_OUT_OF_RANGE);
    mesh.indices = NULL;

    amble_height_field_def field;
    amble_height_field_def_init(&field, sizeof field);
    field.heights = numbers;
    field.columns = field.rows = 1U << 16U; /* their product overflows 32 bits */
    REFUSED(t, amble_shape_create_height_field(t.world, &field, &shape), LIMIT);
    field.columns = field.rows = 3;
    field.spacing_z = 0;
    REFUSED(t, amble_shape_create_height_field(t.world, &field, &shape), NEGATIVE_SIZE);
    field.spacing_z = 1;

    numbers[8] = NAN;
    REFUSED(t, amble_shape_create_mesh(t.world, &mesh, &shape), NOT_FINITE);
    REFUSED(t, amble_shape_create_height_field(t.world, &field, &shape), NOT_FINITE);
    numbers[8] = 2 * AMBLE_MAX_SHAPE_COORDINATE;
    REFUSED(t, amble_shape_create_mesh(t.world, &mesh, &shape), LIMIT);
    REFUSED(t, amble_shape_create_height_field(t.world, &field, &shape), LIMIT);
}

static void limits(scene *s) {
    stage t = set_stage(s);
    amble_world *world = t.world;
    amble_shape_id shape;
    amble_pose pose = {ZERO, UNTURNED};
    expect_position_refused(&t, vec(0, -1.01 * AMBLE_MAX_COORDINATE, 0), AMBLE_ERROR_LIMIT);
    expect_position_refused(&t, vec(1e308, 1e308, 1e308), AMBLE_ERROR_LIMIT);
    REFUSED(t, amble_world_step(world, 1.01 * AMBLE_MAX_TICK), LIMIT);
    REFUSED(t, amble_world_set_material_grip(world, AMBLE_MAX_MATERIAL + 1, 1), LIMIT);
    REFUSED(t, amble_character_move(world, t.hero, vec(1.01 * AMBLE_MAX_DISTANCE, 0, 0), 0, NULL),
            LIMIT);
    REFUSED(t, amble_shape_create_sphere(world, 1.01 * AMBLE_MAX_SHAPE_COORDINATE, &shape), LIMIT);
    /* The arrays are far shorter than these counts, so they must be refused unread. */
    REFUSED(t, amble_shape_create_hull(world, &ZERO, AMBLE_MAX_HULL_POINTS + 1, 0, &shape), LIMIT);
    REFUSED(t, amble_shape_create_compound(world, &t.shape, &pose, AMBLE_MAX_CHILDREN + 1, &shape),
            LIMIT);

    amble_result result = AMBLE_OK;
    int depth = 0;
    for (shape = t.shape; result == AMBLE_OK && depth <= AMBLE_MAX_NESTING + 1; depth++) {
        amble_shape_id child = shape;
        result = amble_shape_create_compound(world, &child, &pose, 1, &shape);
    }
    EXPECT_RESULT(result, AMBLE_ERROR_LIMIT);
    EXPECT_AT_LEAST(depth, AMBLE_MAX_NESTING);
}

/* A tick's cost follows its distance, so without a bound this would take minutes. */
static void body_that_crosses_the_world_in_a_tick(scene *s) {
    s->squeezes = true;
    amble_body_id wall = add_block(s, vec(-3, -9, -9), vec(-2, 9, 9));
    actor *hero = spawn(s, ZERO);
    move_body(s, wall, vec(0.9 * AMBLE_MAX_COORDINATE, 0, 0), UNTURNED);
    step(s);
    EXPECT_AT_MOST(length(hero->moved), 5 * AMBLE_MAX_DISTANCE);
}

static void stale_handles(scene *s) {
    amble_shape_id shape = sphere_shape(s, 1);
    amble_body_id body = add_body(s, shape_def(shape, ZERO));
    amble_character_id hero = spawn_at(s, 5, 0)->id;
    EXPECT_OK(amble_character_destroy(s->world, hero));
    EXPECT_OK(amble_body_destroy(s->world, body));
    EXPECT_OK(amble_shape_destroy(s->world, shape));
    s->actor_count = 0;
    stage t = set_stage(s); /* takes the same indices */
    EXPECT_EQUAL(t.hero.index, hero.index);
    if (s->case_index > 0) {
        shape.index = body.index = hero.index = s->case_index == 1 ? 0 : UINT32_MAX;
        shape.generation = body.generation = hero.generation = (uint32_t)s->case_index - 1;
    }
    amble_world *world = t.world;
    amble_body_def def = shape_def(shape, ZERO);
    amble_character_state state;
    amble_body_motion motion;
    uint64_t hash;
    size_t size;
    REFUSED(t, amble_shape_destroy(world, shape), STALE_HANDLE);
    REFUSED(t, amble_shape_invalidate(world, shape, NULL), STALE_HANDLE);
    REFUSED(t, amble_body_create(world, &def, &(amble_body_id){0}), STALE_HANDLE);
    REFUSED(t, amble_body_destroy(world, body), STALE_HANDLE);
    REFUSED(t, amble_body_move(world, body, ZERO, UNTURNED), STALE_HANDLE);
    REFUSED(t, amble_body_get_motion(world, body, &motion), STALE_HANDLE);
    REFUSED(t, amble_body_get_def(world, body, &def, sizeof def), STALE_HANDLE);
    REFUSED(t, amble_character_destroy(world, hero), STALE_HANDLE);
    REFUSED(t, amble_character_get_state(world, hero, &state, sizeof state), STALE_HANDLE);
    REFUSED(t, amble_character_set_def(world, hero, &s->def), STALE_HANDLE);
    REFUSED(t, amble_character_teleport(world, hero, ZERO), STALE_HANDLE);
    REFUSED(t, amble_character_leave_ground(world, hero), STALE_HANDLE);
    REFUSED(t, amble_character_move(world, hero, ZERO, 0, NULL), STALE_HANDLE);
    REFUSED(t, amble_character_tick(world, hero, 0.01, 0), STALE_HANDLE);
    REFUSED(t, amble_character_hash(world, hero, &hash), STALE_HANDLE);
    REFUSED(t, amble_character_save(world, hero, NULL, 0, NULL, 0, &size), STALE_HANDLE);
}

static void null_pointers(scene *s) {
    stage t = set_stage(s);
    amble_world *world = t.world;
    amble_shape_id shape;
    amble_bool found;
    size_t size;
    REFUSED(t, amble_world_create(NULL, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_world_step(NULL, 0.01), NULL_ARGUMENT);
    REFUSED(t, amble_world_hash(world, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_world_get_events(world, NULL, sizeof(amble_event), 0, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_world_save(world, NULL, 4, NULL, 0, &size), NULL_ARGUMENT);
    REFUSED(t, amble_world_restore(world, NULL, 99), NULL_ARGUMENT);
    REFUSED(t, amble_world_cast_ray(world, ZERO, AXIS_X, NULL, NULL, 0, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_world_cast_capsule(world, NULL, AXIS_X, NULL, NULL, 0, &found), NULL_ARGUMENT);
    REFUSED(t, amble_shape_create_sphere(NULL, 1, &shape), NULL_ARGUMENT);
    REFUSED(t, amble_shape_create_sphere(world, 1, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_shape_create_hull(world, NULL, 4, 0, &shape), NULL_ARGUMENT);
    REFUSED(t, amble_shape_create_mesh(world, NULL, &shape), NULL_ARGUMENT);
    REFUSED(t, amble_body_create(world, NULL, &(amble_body_id){0}), NULL_ARGUMENT);
    REFUSED(t, amble_body_set_motion(world, t.body, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_character_create(world, &s->def, NULL), NULL_ARGUMENT);
    REFUSED(t, amble_character_get_state(world, t.hero, NULL, sizeof(amble_character_state)),
            NULL_ARGUMENT);
    REFUSED(t, amble_character_debug_draw(world, t.hero, AMBLE_DRAW_ALL, NULL, NULL),
            NULL_ARGUMENT);
    REFUSED(t, amble_walker_set_command(world, t.hero, NULL, sizeof(amble_command)), NULL_ARGUMENT);
    REFUSED(t, amble_sink_add_triangle(NULL, 0, (amble_vec3[3]){0}, 0), NULL_ARGUMENT);
    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    REFUSED(t, amble_shape_create_source(world, &source, &shape), NULL_ARGUMENT);
    amble_world_def half_an_allocator = s->world_def;
    half_an_allocator.deallocate = NULL;
    REFUSED(t, amble_world_create(&half_an_allocator, &world), NULL_ARGUMENT);
    EXPECT_OK(amble_world_destroy(NULL));
}

static void structs_that_were_never_initialised(scene *s) {
    stage t = set_stage(s);
    stage out;
    amble_bool found;
    REFUSED(t, amble_world_create(&(amble_world_def){0}, &out.world), STRUCT_SIZE);
    REFUSED(t, amble_shape_create_mesh(t.world, &(amble_mesh_def){0}, &out.shape), STRUCT_SIZE);
    REFUSED(t, amble_body_create(t.world, &(amble_body_def){0}, &out.body), STRUCT_SIZE);
    REFUSED(t, amble_character_create(t.world, &(amble_character_def){0}, &out.hero), STRUCT_SIZE);
    REFUSED(t, amble_character_move(t.world, t.hero, AXIS_X, 0, &(amble_move_report){0}),
            STRUCT_SIZE);
    REFUSED(t, amble_world_cast_ray(t.world, ZERO, AXIS_X, &(amble_query_def){0}, NULL, 0, &found),
            STRUCT_SIZE);
    REFUSED(t, amble_character_get_state(t.world, t.hero, &(amble_character_state){0}, 0),
            STRUCT_SIZE);
}

static amble_result try_setting(const stage *t, const amble_setting *setting, double value) {
    amble_character_def def = t->scene->def;
    memcpy((char *)&def + setting->offset, &value, sizeof value);
    return amble_character_set_def(t->world, t->hero, &def);
}

static void every_setting_is_checked_and_named(scene *s) {
    stage t = set_stage(s);
    amble_character_def defaults;
    amble_character_def_init(&defaults, sizeof defaults);
    uint32_t count = 0;
    for (const amble_setting *setting;
         (setting = amble_character_def_setting(count, sizeof(amble_character_def))); count++) {
        describe(s, "%s", setting->name);
        const char *field = (const char *)&defaults + setting->offset;
        EXPECT_BETWEEN(setting->default_value, setting->min, setting->max);
        if (setting->type != AMBLE_SETTING_DOUBLE) {
            EXPECT_EQUAL(*(const uint32_t *)field, setting->default_value);
            continue;
        }
        EXPECT_EQUAL(*(const double *)field, setting->default_value);
        const double outside[] = {NAN, setting->min - 1, 2 * setting->max + 1};
        for (int i = 0; i < COUNT(outside); i++) {
            EXPECT(try_setting(&t, setting, outside[i]) != AMBLE_OK && world_hash(s) == t.hash);
            EXPECT(strcmp(amble_world_last_error(s->world), setting->name) == 0);
        }
    }
    EXPECT_AT_LEAST(count, 30);
}

static void extreme_settings_still_walk(scene *s) {
    s->def.up = AXIS_Y;
    const amble_character_def usual = s->def;
    for (uint32_t i = 0; amble_character_def_setting(i, sizeof(amble_character_def)); i++) {
        const amble_setting *setting = amble_character_def_setting(i, sizeof(amble_character_def));
        double value = s->case_index == 0 ? setting->min : setting->max;
        describe(s, "%s = %g", setting->name, value);
        if (setting->type != AMBLE_SETTING_DOUBLE) {
            continue;
        }
        scene_reopen(s);
        s->def = usual;
        memcpy((char *)&s->def + setting->offset, &value, sizeof value);
        s->def.radius = fmin(s->def.radius, strcmp(setting->name, "height") ? 1e9 : value / 2);
        s->def.height = fmax(s->def.height, 2 * s->def.radius);
        add_floor(s);
        add_block(s, vec(s->def.radius + 1, 0, -9), vec(s->def.radius + 3, 0.2, 9));
        actor *hero = spawn(s, vec(0, s->def.skin, 0));
        walk(hero, vec(WALK, 0, 0));
        run_for(s, 0.5);
        jump(hero);
        add_force(hero, vec(5, 0, 0), AMBLE_VELOCITY_CHANGE);
        run_for(s, 0.5);
        EXPECT_AT_LEAST(along(hero->now.position, hero->now.up, s->def.height / 2).y, 0);
    }
}

SUITE(bad_input, TEST(numbers_that_are_not_finite, 3, ONE_VARIANT),
      TEST(sizes_and_ranges, 1, ONE_VARIANT), TEST(bad_meshes_and_height_fields, 1, ONE_VARIANT),
      TEST(limits, 1, ONE_VARIANT), TEST(body_that_crosses_the_world_in_a_tick, 1, ONE_VARIANT),
      TEST(stale_handles, 3, ONE_VARIANT), TEST(null_pointers, 1, ONE_VARIANT),
      TEST(structs_that_were_never_initialised, 1, ONE_VARIANT),
      TEST(every_setting_is_checked_and_named, 1, ONE_VARIANT),
      TEST(extreme_settings_still_walk, 2, ONE_VARIANT));
