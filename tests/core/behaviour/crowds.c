/* Characters against one another. */
#include "support/runner.h"

/* Spawns both, in the order that the case gives. */
static void spawn_pair(scene *s, actor *pair[2], double left_mass, double right_mass) {
    add_floor(s);
    int first = s->case_index == 0 ? 0 : 1;
    s->def.mass = first == 0 ? left_mass : right_mass;
    pair[first] = spawn_at(s, first == 0 ? -1.5 : 1.5, 0);
    s->def.mass = first == 0 ? right_mass : left_mass;
    pair[1 - first] = spawn_at(s, first == 0 ? 1.5 : -1.5, 0);
}

static double separation(const actor *a, const actor *b) {
    return length(horizontal(minus(a->now.position, b->now.position)));
}

static void two_characters_head_on(scene *s) {
    actor *pair[2];
    spawn_pair(s, pair, MASS, MASS);
    walk(pair[0], vec(WALK, 0, 0));
    walk(pair[1], vec(-WALK, 0, 0));
    run_for(s, 1.5);
    DURING(s, 1.5) {
        EXPECT_NEAR(separation(pair[0], pair[1]), 0.61, 0.02);
        amble_vec3 midpoint = times(plus(pair[0]->now.position, pair[1]->now.position), 0.5);
        EXPECT_VECTOR(midpoint, vec(0, SKIN, 0), 0.01);
    }
    EXPECT(AMBLE_SAME(pair[0]->latest[AMBLE_EVENT_CONTACT_BEGAN].other_character, pair[1]->id));
    EXPECT(AMBLE_SAME(pair[1]->latest[AMBLE_EVENT_CONTACT_BEGAN].other_character, pair[0]->id));
}

static void two_characters_heavy_and_light(scene *s) {
    actor *pair[2];
    spawn_pair(s, pair, 200, 50);
    walk(pair[0], vec(WALK, 0, 0));
    DURING(s, 3) {
        EXPECT_AT_LEAST(separation(pair[0], pair[1]), 2 * RADIUS - 0.03);
        EXPECT_AT_LEAST(pair[0]->moved.x, -MILLIMETRE);
    }
    EXPECT_AT_LEAST(pair[0]->now.position.x, 3);
    EXPECT_AT_LEAST(distance(pair[1]->now.position, vec(1.5, SKIN, 0)), 0.5);
}

static double deepest_overlap(const scene *s) {
    double nearest = 2 * RADIUS;
    for (int i = 0; i < s->actor_count; i++) {
        const amble_vec3 *a = &s->actors[i].now.position;
        for (int k = 0; k < i; k++) {
            const amble_vec3 *b = &s->actors[k].now.position;
            if (fabs(a->x - b->x) < nearest && fabs(a->z - b->z) < nearest) {
                nearest = fmin(nearest, separation(&s->actors[i], &s->actors[k]));
            }
        }
    }
    return 2 * RADIUS - nearest;
}

/* Returns how many have yet to pass the door. */
static int steer_through_the_door(scene *s) {
    int waiting = 0;
    for (int i = 0; i < s->actor_count; i++) {
        amble_vec3 place = horizontal(s->actors[i].now.position);
        bool through = place.x > 0.5;
        amble_vec3 way = through ? place : minus(vec(0.7, 0, 0), place);
        walk(&s->actors[i], times(unit(way), place.x > 40 ? 0 : WALK));
        waiting += !through;
    }
    return waiting;
}

static void crowd(scene *s) {
    s->def.length = s->def.length > 0 ? 0.69 : 0; /* so that they start apart */
    add_floor(s);
    add_block(s, vec(0, 0, 1), vec(0.3, 3, 40));
    add_block(s, vec(0, 0, -40), vec(0.3, 3, -1));
    for (int i = 0; i < 200; i++) {
        int row = i / 20;
        spawn_at(s, -1.5 - 0.7 * row, 0.7 * (i % 20 - 9.5) + 0.1 * (row % 3));
    }
    while (steer_through_the_door(s) > 0 && s->time < 60) {
        run_for(s, 1.0 / 30);
        EXPECT_AT_MOST(deepest_overlap(s), 0.03);
    }
    EXPECT_EQUAL(steer_through_the_door(s), 0);
}

static void jump_at_another_on_a_deck(scene *s) {
    static const double speeds[] = {3, -3, 30};
    double speed = speeds[s->case_index % 3];
    describe(s, "%g m/s%s", speed, s->case_index < 3 ? "" : ", manual");
    add_kinematic(s, face_def(s, ZERO, AXIS_Y, 40), vec(speed, 0, 0));
    actor *jumper = spawn_at(s, 2, 0);
    s->def.manual = s->case_index >= 3;
    actor *other = spawn_at(s, 0, 0);
    walk(jumper, vec(-WALK, 0, 0));
    s->ticks_manual = true;
    DURING(s, 2) {
        if (s->tick == ticks_in(s, 0.3)) {
            jump(jumper);
        }
        EXPECT_AT_MOST(overlap_of(jumper, other), 0.02);
    }
}

static void wall_pushes_a_row(scene *s) {
    static const double speeds[] = {0.5, 2.9, 12};
    double speed = speeds[s->case_index % 3];
    s->def.manual = s->case_index >= 3;
    describe(s, "%g m/s%s", speed, s->def.manual ? ", manual" : "");
    add_floor(s);
    add_kinematic(s, block_def(s, vec(-1.5, 0, -30), vec(-0.5, 9, 30)), vec(speed, 0, 0));
    s->ticks_manual = true;
    for (int i = 0; i < 6; i++) {
        spawn_at(s, 0.62 * (i * 5 % 6), 0);
    }
    DURING(s, 1.5) {
        for (int i = 0; i < s->actor_count; i++) {
            EXPECT(!s->actors[i].now.crushed);
            EXPECT_AT_LEAST(s->actors[i].now.position.x,
                            speed * s->time - 0.5 + RADIUS - MILLIMETRE);
        }
        expect_characters_apart(s);
    }
}

static void row_pushed_into_a_dead_end_is_crushed(scene *s) {
    add_floor(s);
    add_block(s, vec(3, 0, -9), vec(4, 9, 9));
    add_block(s, vec(-9, 0, 0.32), vec(4, 9, 1));
    add_block(s, vec(-9, 0, -1), vec(4, 9, -0.32));
    add_kinematic(s, block_def(s, vec(-1.5, 0, -0.3), vec(-0.5, 3, 0.3)), AXIS_X);
    for (int i = 0; i < 4; i++) {
        spawn_at(s, 0.7 * i, 0);
    }
    DURING(s, 1.4) {
        double spare = 3.5 - s->time - 8 * RADIUS;
        bool crushed = false;
        for (int i = 0; i < s->actor_count; i++) {
            crushed |= s->actors[i].now.crushed;
        }
        EXPECT(spare < 0 || !crushed);
        EXPECT(spare > -0.1 || crushed);
        expect_characters_apart(s);
    }
}

static void rider_of_a_fast_deck_meets_a_bystander(scene *s) {
    double speed = s->case_index == 0 ? 5 : 60;
    describe(s, "%g m/s", speed);
    s->def.facing = AXIS_X;
    add_block(s, vec(-90, -1, 0.02), vec(90, 0, 9));
    add_kinematic(s, block_def(s, vec(-90, -1, -9), vec(90, 0, 0)), vec(speed, 0, 0));
    actor *rider = spawn_at(s, -2.7, -0.1);
    actor *bystander = spawn_at(s, 0, 0.12);
    DURING(s, 1) {
        expect_characters_apart(s);
    }
    EXPECT_AT_LEAST(rider->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
    EXPECT_AT_LEAST(distance(bystander->now.position, vec(0, SKIN, 0.12)), 0.1);
}

static void stands_up_only_when_nobody_is_above(scene *s) {
    s->def.manual = s->ticks_manual = s->case_index >= 2;
    add_floor(s);
    actor *under = spawn_at(s, 0, 0);
    command(under, (amble_command){.height = 0.9});
    run_for(s, 0.2);
    actor *above = spawn(s, vec(0, s->case_index % 2 == 0 ? 0.92 : 1.6, 0));
    command(under, (amble_command){0});
    DURING(s, 1) {
        EXPECT_AT_MOST(overlap_of(under, above), 0.02);
    }
    EXPECT_NEAR(under->now.height, 0.9, MILLIMETRE);
    teleport(above, vec(3, 0, 0));
    run_for(s, 0.2);
    EXPECT_NEAR(under->now.height, s->def.height, MILLIMETRE);
}

/* The rider's tick comes before its carrier's, and the two must still share the scene's drift. */
static void rides_a_manual_character(scene *s) {
    s->ticks_manual = true;
    add_floor(s);
    s->def.manual = s->case_index == 1;
    actor *rider = spawn(s, vec(0, height_of_spawn(s) + 0.4, 0));
    s->def.manual = true;
    actor *carrier = spawn_at(s, 0, 0);
    run_for(s, 1);
    walk(carrier, vec(1, 0, 0));
    DURING(s, 1) {
        EXPECT_VECTOR(minus(rider->now.position, carrier->now.position),
                      vec(0, carrier->now.height + SKIN, 0), 0.01);
    }
}

/* The faller ticks second, so the walker meets it just overhead. */
static void a_fall_on_its_head_is_no_crush(scene *s) {
    s->def.manual = s->ticks_manual = true;
    add_floor(s);
    actor *walker = spawn_at(s, 0, 0);
    actor *faller = spawn(s, vec(0.1, HEIGHT + 0.002 * s->case_index, 0));
    set_velocity(faller, vec(0, -15, 0));
    walk(walker, vec(WALK, 0, 0));
    run_for(s, 0.5);
    EXPECT_EQUAL(walker->events[AMBLE_EVENT_CRUSHED], 0);
}

static void landing_on_a_falling_head_keeps_momentum(scene *s) {
    double speed = s->case_index ? 60 : 10;
    s->def.restitution = 1;
    spawn(s, vec(0, 20, 0));
    actor *upper = spawn(s, vec(0, 20 + HEIGHT + 0.21 * speed, 0));
    set_velocity(upper, vec(0, -speed, 0));
    run_for(s, 0.5);
    for (int i = 0; i < 2; i++) {
        EXPECT_NEAR(s->actors[i].now.velocity.y, -speed / 2 - GRAVITY * s->time,
                    0.02 * speed + GRAVITY * s->dt);
    }
}

SUITE(crowds, TEST(landing_on_a_falling_head_keeps_momentum, 2, FEW_VARIANTS),
      TEST(stands_up_only_when_nobody_is_above, 4, EVERY_STANDING),
      TEST(rides_a_manual_character, 2, EVERY_STANDING),
      TEST(a_fall_on_its_head_is_no_crush, 4, FEW_VARIANTS),
      TEST(two_characters_head_on, 2, EVERY_VARIANT),
      TEST(two_characters_heavy_and_light, 2, EVERY_VARIANT), TEST(crowd, 1, COSTLY_ROW),
      TEST(jump_at_another_on_a_deck, 6, EVERY_VARIANT), TEST(wall_pushes_a_row, 6, EVERY_VARIANT),
      TEST(row_pushed_into_a_dead_end_is_crushed, 1, EVERY_STANDING),
      TEST(rider_of_a_fast_deck_meets_a_bystander, 2, EVERY_VARIANT));
