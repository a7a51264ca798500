/* The counters of work, and the work that the library avoids. */
#include "support/runner.h"

static amble_counters counters_of(const scene *s) {
    amble_counters counters;
    EXPECT_OK(amble_world_get_counters(s->world, &counters, sizeof counters));
    return counters;
}

static void counters_follow_the_work(scene *s) {
    add_floor(s);
    add_block(s, vec(2, 0, -5), vec(3, 3, 5));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(WALK, 0, 0));
    amble_counters before = counters_of(s);
    run_for(s, 1);
    amble_counters alone = counters_of(s);
    EXPECT_EQUAL(alone.ticks - before.ticks, ticks_in(s, 1));
    EXPECT_AT_LEAST(alone.sweeps - before.sweeps, 1);
    EXPECT_EQUAL(alone.pairs, 0);

    EXPECT_OK(amble_world_drop_caches(s->world));
    step(s);
    EXPECT_AT_LEAST(counters_of(s).cache_fills - alone.cache_fills, 1);

    walk(spawn_at(s, 0, 0), vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_AT_LEAST(counters_of(s).pairs, 1);
}

static void idle_character_costs_no_ticks(scene *s) {
    add_floor(s);
    spawn_at(s, 0, 0);
    run_for(s, 1);
    uint64_t ticks = counters_of(s).ticks;
    run_for(s, 1);
    EXPECT_EQUAL(counters_of(s).ticks, ticks);
}

enum { STEERED, FORCED, FLOOR_GONE, GRAVITY_TURNED, RAMMED, WALKED_INTO, BURIED, DISTURBANCES };

static void disturb(scene *s, amble_body_id floor) {
    actor *hero = &s->actors[0];
    switch (s->case_index) {
    case STEERED:
        walk(hero, vec(WALK, 0, 0));
        break;
    case FORCED:
        set_velocity(hero, vec(6, 3, 0));
        EXPECT_OK(amble_character_leave_ground(s->world, hero->id));
        break;
    case FLOOR_GONE:
        EXPECT_OK(amble_body_destroy(s->world, floor));
        s->part_count = 0;
        break;
    case GRAVITY_TURNED:
        set_gravity(s, vec(0, 10, 0));
        break;
    case RAMMED:
        add_kinematic(s, block_def(s, vec(-7, 0.1, -1), vec(-6, 2, 1)), vec(4, 0, 0));
        break;
    case WALKED_INTO:
        walk(&s->actors[1], vec(WALK, 0, 0));
        break;
    default:
        add_block(s, vec(-1, 0, -1), vec(1, 0.2, 1));
    }
}

/* Nobody rests in the twin, since dropping the caches wakes them. */
static void idle_character_reacts_at_once(scene *s) {
    scene *scenes[] = {s, scene_twin(s)};
    amble_body_id floors[2];
    for (int i = 0; i < 2; i++) {
        floors[i] = add_floor(scenes[i]);
        spawn_at(scenes[i], 0, 0);
        spawn_at(scenes[i], -3, 0);
    }
    for (int tick = 0; tick < ticks_in(s, 3); tick++) {
        EXPECT_OK(amble_world_drop_caches(scenes[1]->world));
        for (int i = 0; i < 2; i++) {
            if (tick == ticks_in(s, 1)) {
                disturb(scenes[i], floors[i]);
            }
            step(scenes[i]);
        }
        EXPECT(world_hash(s) == world_hash(scenes[1]));
    }
    EXPECT_AT_LEAST(length(s->actors[0].now.position), 0.1);
}

static void idle_character_is_steered_between_halves(scene *s) {
    add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 1);
    amble_character_def def = def_of(hero);
    def.gravity_scale = -1;
    EXPECT_OK(amble_world_begin_step(s->world, s->dt));
    EXPECT_OK(amble_character_set_def(s->world, hero->id, &def));
    EXPECT_OK(amble_world_finish_step(s->world));
    run_for(s, 1);
    EXPECT_AT_LEAST(hero->now.position.y, 1);
}

/* Gravity is sampled where it is about to be, so a tick that ends at rest may not have begun so. */
static void idle_character_has_fresh_gravity(scene *s) {
    scene *scenes[] = {s, scene_twin(s)};
    for (int i = 0; i < 2; i++) {
        add_floor(scenes[i]);
        scenes[i]->def.solid = false;
        actor *hero = spawn_at(scenes[i], 1 + 0.3 * s->case_index, 1);
        EXPECT_OK(amble_character_set_point_gravity(scenes[i]->world, hero->id, vec(0, -20, 0), 5));
        run_for(scenes[i], 1);
        move_by(hero, vec(0, 0, MILLIMETRE), 0);
    }
    DURING(s, 1) {
        EXPECT_OK(amble_world_drop_caches(scenes[1]->world));
        step(scenes[1]);
        EXPECT(world_hash(s) == world_hash(scenes[1]));
    }
}

static void far_changes_cost_no_fills(scene *s) {
    add_floor(s);
    spawn_at(s, 0, 0);
    walk(spawn_at(s, 5, 0), vec(0.01, 0, 0));
    run_for(s, 1);
    amble_counters before = counters_of(s);
    DURING(s, 1) {
        EXPECT_OK(amble_body_destroy(s->world, add_block(s, vec(30, 0, 30), vec(31, 1, 31))));
        s->part_count--;
    }
    EXPECT_EQUAL(counters_of(s).cache_fills, before.cache_fills);
    EXPECT_EQUAL(counters_of(s).ticks - before.ticks, ticks_in(s, 1));
}

/* They are sorted with room to spare for a second, and then one is thrown at the other. */
static void far_characters_meet_at_any_speed(scene *s) {
    static const double speeds[] = {2, 20, 140};
    double speed = speeds[s->case_index], apart = 0.5 * speed;
    s->def.gravity_enabled = false;
    s->def.restitution = 1;
    for (int i = 0; i < 10; i++) {
        spawn(s, vec(i == 1 ? apart : 0, 5, i < 2 ? 0 : 10 * i));
    }
    run_for(s, 1);
    set_velocity(&s->actors[0], vec(speed, 0, 0));
    DURING(s, 1) {
        expect_characters_apart(s);
    }
    /* The slowest only shoves. */
    EXPECT_NEAR(s->actors[1].now.velocity.x, s->case_index ? speed : speed / 2, 0.02 * speed);
}

/* Posts 1 m apart, each 1 mm higher than the one before. */
static void large_compound_finds_each_child(scene *s) {
    enum { SIDE = 30, POSTS = SIDE * SIDE };
    amble_shape_id *shapes = scene_allocate(s, POSTS * sizeof *shapes);
    amble_pose *poses = scene_allocate(s, POSTS * sizeof *poses);
    amble_shape_id post = box_shape(s, vec(0.5, 2, 0.5));
    for (int row = 0, i = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++, i++) {
            shapes[i] = post;
            poses[i] = (amble_pose){vec(column, i * MILLIMETRE, row), {0, 0, 0, 1}};
        }
    }
    amble_shape_id posts;
    EXPECT_OK(amble_shape_create_compound(s->world, shapes, poses, POSTS, &posts));
    add_body(s, shape_def(posts, vec(0, 0, 0)));
    for (int i = 0; i < POSTS; i++) {
        amble_vec3 at = poses[i].position;
        EXPECT_NEAR(ground_height(s, at.x + 0.2, at.z - 0.2), at.y + 1, 1e-4);
        EXPECT(isinf(ground_height(s, at.x + 0.5, at.z + 0.5)));
    }
}

SUITE(work_done, TEST(counters_follow_the_work, 1, FEW_VARIANTS),
      TEST(idle_character_costs_no_ticks, 1, FEW_VARIANTS),
      TEST(idle_character_reacts_at_once, DISTURBANCES, FEW_VARIANTS),
      TEST(idle_character_is_steered_between_halves, 1, FEW_VARIANTS),
      TEST(idle_character_has_fresh_gravity, 5, ONE_VARIANT),
      TEST(far_changes_cost_no_fills, 1, FEW_VARIANTS),
      TEST(far_characters_meet_at_any_speed, 3, ONE_VARIANT),
      TEST(large_compound_finds_each_child, 1, FEW_VARIANTS));
