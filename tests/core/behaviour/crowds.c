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

SUITE(crowds, TEST(two_characters_head_on, 2, EVERY_VARIANT),
      TEST(two_characters_heavy_and_light, 2, EVERY_VARIANT), TEST(crowd, 1, COSTLY));
