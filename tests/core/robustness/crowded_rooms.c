/* Seeded small rooms in which a crowd of mixed shapes, some of them manual, climbs on itself while
 * a turning lift and a piston go through it. */
#include "support/runner.h"

#define ROOM 2.5 /* m from the middle to each wall */

enum { CHARACTERS = 22, PLACES_TRIED = 300 };

static void add_room(scene *s) {
    add_floor(s);
    for (int side = -1; side <= 1; side += 2) {
        double near = side * ROOM, far = side * (ROOM + 1);
        add_block(s, vec(fmin(near, far), 0, -9), vec(fmax(near, far), 20, 9));
        add_block(s, vec(-9, 0, fmin(near, far)), vec(9, 20, fmax(near, far)));
    }
}

/* Odd cases have every outline, and the share of manual characters grows with the case. */
static void add_crowd(scene *s) {
    dice *d = &s->dice;
    for (int i = 0; i < PLACES_TRIED && s->actor_count < CHARACTERS; i++) {
        s->def.radius = random_between(d, 0.2, 0.4);
        s->def.height = random_between(d, 1, 2);
        s->def.mass = random_between(d, 30, 150);
        s->def.manual = random_below(d, 4) < s->case_index / 2;
        set_outline(s, s->case_index % 2 ? (outline)random_below(d, 4) : UPRIGHT);
        amble_vec3 foot = along(horizontal(random_within(d, ROOM)), AXIS_Y, 1);
        if (has_room(s, foot)) {
            spawn(s, foot);
        }
    }
    s->ticks_manual = true;
}

static void steer_at_random(scene *s) {
    for (int i = 0; i < s->actor_count; i++) {
        if (random_below(&s->dice, ticks_in(s, 0.5)) == 0) {
            amble_command wanted = {.move = horizontal(random_within(&s->dice, 5))};
            wanted.jump = random_below(&s->dice, 3) == 0;
            command(&s->actors[i], wanted);
        }
    }
}

/* From 0 up to `way` and back, again and again. */
static double shuttle_speed(const scene *s, double speed, double way) {
    return fmod(s->time * speed, 2 * way) < way ? speed : -speed;
}

static void expect_found_by_a_query(const actor *a) {
    const scene *s = a->scene;
    amble_vec3 center = along(a->now.position, a->now.up, a->now.height / 2);
    amble_capsule probe = world_capsule(s, (amble_capsule){center, center, 0.01});
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    def.include_characters = true;
    amble_bool found = false;
    EXPECT_OK(amble_world_find_penetration(s->world, &probe, &def, NULL, 0, &found));
    EXPECT(found);
}

static void nobody_sinks_into_another_unless_crushed(scene *s) {
    dice *d = &s->dice;
    add_room(s);
    amble_body_id lift = add_kinematic(s, block_def(s, vec(-1.5, -1, -0.5), vec(0.5, 0, 1)), ZERO);
    amble_body_id piston =
        add_kinematic(s, block_def(s, vec(-ROOM - 3, 0, -1.5), vec(-ROOM, 2, 1.5)), ZERO);
    const double lift_speed = random_between(d, 1, 4), piston_speed = random_between(d, 1, 3);
    const amble_vec3 spin = times(AXIS_Y, random_between(d, -1, 1));
    s->squeezes = true;
    add_crowd(s);
    DURING(s, 5) {
        expect_characters_apart(s);
        for (int i = 0; i < s->actor_count; i++) {
            expect_found_by_a_query(&s->actors[i]);
        }
        set_body_velocity(s, lift, times(AXIS_Y, shuttle_speed(s, lift_speed, 1.5)), spin);
        set_body_velocity(s, piston, times(AXIS_X, shuttle_speed(s, piston_speed, 2)), ZERO);
        steer_at_random(s);
    }
}

static void nobody_is_crushed_where_no_body_moves(scene *s) {
    add_room(s);
    add_crowd(s);
    DURING(s, 5) {
        expect_characters_apart(s);
        for (int i = 0; i < s->actor_count; i++) {
            EXPECT(!s->actors[i].now.crushed);
        }
        steer_at_random(s);
    }
}

SUITE(crowded_rooms, TEST(nobody_sinks_into_another_unless_crushed, 6, FEW_VARIANTS),
      TEST(nobody_is_crushed_where_no_body_moves, 4, COSTLY));
