/* Seeded rooms of clutter, movers and crowds. After each tick the scene checks that nobody is in
 * fixed geometry; here we add that nobody has passed through any. */
#include "support/runner.h"

#define ROOM 4.0 /* m from the middle to each wall, and from floor to ceiling */

enum { MOVERS = 5, CHARACTERS = 12 };

/* Single triangles and thin slabs are the easiest to pass through. */
static void add_room(scene *s) {
    triangle faces[12];
    box_triangles(vec(2 * ROOM, ROOM, 2 * ROOM), faces);
    add_body(s, shape_def(mesh_shape(s, faces, 12), vec(0, ROOM / 2, 0)));
}

static amble_body_def random_obstacle(scene *s) {
    dice *d = &s->dice;
    amble_vec3 size = random_in_box(d, vec(0.02, 0.1, 0.5), vec(0.55, 2, 2.5));
    amble_vec3 points[6];
    for (int i = 0; i < 6; i++) {
        points[i] = random_within(d, 1);
    }
    triangle face = {{points[0], points[1], points[2]}};
    int kind = random_below(d, 6);
    amble_shape_id shape = kind == 0   ? sphere_shape(s, size.y / 2)
                           : kind == 1 ? capsule_shape(s, size.x, 2 * size.x + size.y)
                           : kind == 2 ? hull_shape(s, points, 6, 0)
                           : kind == 3 ? mesh_shape(s, &face, 1)
                                       : box_shape(s, size);
    amble_body_def def =
        shape_def(shape, random_in_box(d, vec(-ROOM, 0, -ROOM), vec(ROOM, 1, ROOM)));
    def.rotation = random_below(d, 3) == 0 ? UNTURNED : random_turn(d);
    return def;
}

static void add_characters(scene *s) {
    while (s->actor_count < CHARACTERS) {
        s->def.radius = random_between(&s->dice, 0.15, 0.5);
        s->def.height = random_between(&s->dice, 2 * s->def.radius, 2);
        s->def.mass = random_between(&s->dice, 20, 200);
        amble_vec3 foot = random_in_box(&s->dice, vec(-3.4, 0.1, -3.4), vec(3.4, 1.9, 3.4));
        if (has_room(s, foot)) {
            spawn(s, foot);
        }
    }
}

static void steer_at_random(actor *a) {
    scene *s = a->scene;
    if (random_below(&s->dice, ticks_in(s, 0.4)) == 0) {
        amble_command wanted = {.move = horizontal(random_within(&s->dice, 7))};
        wanted.jump = random_below(&s->dice, 3) == 0;
        wanted.height = random_below(&s->dice, 4) == 0 ? 2 * def_of(a).radius + 0.01 : 0;
        command(a, wanted);
    }
    if (random_below(&s->dice, ticks_in(s, 3)) == 0) {
        add_force(a, random_within(&s->dice, 25), AMBLE_VELOCITY_CHANGE);
    }
}

/* The rarer things that a game does, any of which may come while the character is squeezed. */
static void meddle_at_random(actor *a) {
    scene *s = a->scene;
    int choice = random_below(&s->dice, 100);
    if (choice == 0) {
        double radius = random_between(&s->dice, 0.1, 0.6);
        double height = random_between(&s->dice, 2 * radius, 2.2);
        amble_result result = amble_character_resize(s->world, a->id, radius, height);
        EXPECT(result == AMBLE_OK || result == AMBLE_ERROR_NO_ROOM);
    } else if (choice == 1) {
        amble_vec3 up = random_below(&s->dice, 2) == 0 ? random_direction(&s->dice) : ZERO;
        EXPECT_OK(amble_character_set_up(s->world, a->id, up));
    } else if (choice < 6) {
        amble_vec3 displacement = random_within(&s->dice, choice == 2 ? 20 : 1);
        EXPECT_OK(amble_character_move(s->world, a->id, displacement, 0, NULL));
    } else if (choice == 6) {
        command(
            a, (amble_command){.root_motion = random_within(&s->dice, 1), .use_root_motion = true});
    }
}

static void expect_in_the_room(const actor *a) {
    amble_vec3 center = along(a->now.position, a->now.up, a->now.height / 2);
    EXPECT_BETWEEN(center.x, -ROOM, ROOM);
    EXPECT_BETWEEN(center.y, 0, ROOM);
    EXPECT_BETWEEN(center.z, -ROOM, ROOM);
}

/* Each brings all that come before it. */
typedef enum trouble { CLUTTER, MOVING_BODIES, TURNING_GRAVITY, MEDDLING } trouble;

/* Leaves the world nothing to go on but a saved state. */
static void forget_all_but_the_state(scene *s) {
    static uint8_t saved[1 << 15];
    size_t size = 0;
    EXPECT_OK(amble_world_save(s->world, NULL, 0, saved, sizeof saved, &size));
    EXPECT_OK(amble_world_step(s->world, 0.1));
    EXPECT_OK(amble_world_drop_caches(s->world));
    EXPECT_OK(amble_world_restore(s->world, saved, size));
}

static void play(scene *s, trouble worst, bool forgets) {
    int mover_count = worst >= MOVING_BODIES ? MOVERS : 0;
    add_room(s);
    for (int i = 0; i < 14; i++) {
        add_body(s, random_obstacle(s));
    }
    amble_body_id movers[MOVERS];
    for (int i = 0; i < mover_count; i++) {
        movers[i] = add_kinematic(s, random_obstacle(s), ZERO);
    }
    s->squeezes = true;
    add_characters(s);
    for (int tick = 0; tick < 400; tick++) {
        for (int i = 0; i < mover_count && tick % 40 == 0; i++) {
            amble_vec3 goal = along(random_within(&s->dice, ROOM), AXIS_Y, 1);
            amble_vec3 way = minus(goal, body_pose(s, movers[i]).position);
            set_body_velocity(s, movers[i], times(way, fmin(4, 1 / (40 * s->dt))),
                              random_within(&s->dice, 2));
        }
        if (worst >= TURNING_GRAVITY && tick % 100 == 50) {
            set_gravity(s, times(random_direction(&s->dice), GRAVITY));
        }
        for (int i = 0; i < s->actor_count; i++) {
            steer_at_random(&s->actors[i]);
            if (worst >= MEDDLING) {
                meddle_at_random(&s->actors[i]);
            }
        }
        if (forgets && tick % 3 == 0) {
            forget_all_but_the_state(s);
        }
        step(s);
        for (int i = 0; i < s->actor_count; i++) {
            expect_in_the_room(&s->actors[i]);
        }
    }
}

static void crowd_in_clutter(scene *s) {
    play(s, CLUTTER, false);
}

static void crowd_among_movers(scene *s) {
    play(s, MOVING_BODIES, false);
}

static void crowd_among_movers_as_gravity_turns(scene *s) {
    play(s, TURNING_GRAVITY, false);
}

static void crowd_that_the_game_meddles_with(scene *s) {
    play(s, MEDDLING, false);
}

static void saved_state_holds_all_that_matters(scene *s) {
    scene *other = scene_twin(s);
    play(s, MEDDLING, false);
    play(other, MEDDLING, true);
    EXPECT(world_hash(s) == world_hash(other));
}

SUITE(random_scenes, TEST(saved_state_holds_all_that_matters, 1, FEW_VARIANTS),
      TEST(crowd_in_clutter, 2, FEW_VARIANTS), TEST(crowd_among_movers, 3, FEW_VARIANTS),
      TEST(crowd_among_movers_as_gravity_turns, 2, FEW_VARIANTS),
      TEST(crowd_that_the_game_meddles_with, 3, FEW_VARIANTS));
