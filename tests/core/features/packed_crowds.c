/* Many characters in contact at once, and characters of very different reach. */
#include "support/runner.h"

/* Rows that nest into each other, `pitch` m from axis to axis. */
static void spawn_pack(scene *s, int side, double pitch) {
    for (int i = 0; i < side * side; i++) {
        int row = i / side;
        spawn_at(s, pitch * (i % side + 0.5 * (row % 2)), pitch * sqrt(0.75) * row);
    }
}

static amble_vec3 velocity_sum(const scene *s) {
    amble_vec3 sum = vec(0, 0, 0);
    for (int i = 0; i < s->actor_count; i++) {
        sum = plus(sum, s->actors[i].now.velocity);
    }
    return sum;
}

static double squared_speed_sum(const scene *s) {
    double sum = 0;
    for (int i = 0; i < s->actor_count; i++) {
        sum += dot(s->actors[i].now.velocity, s->actors[i].now.velocity);
    }
    return sum;
}

static void many_blows_at_once_add_no_energy(scene *s) {
    static const double restitutions[] = {0, 0.2, 1};
    s->def.restitution = restitutions[s->case_index];
    make_weightless(s);
    spawn_pack(s, 7, 2 * RADIUS + 0.01);
    for (int i = 0; i < s->actor_count; i++) {
        set_velocity(&s->actors[i], horizontal(random_within(&s->dice, 12)));
    }
    amble_vec3 momentum = velocity_sum(s);
    double energy = squared_speed_sum(s);
    DURING(s, 0.5) {
        EXPECT_AT_MOST(squared_speed_sum(s), 1.001 * energy);
        EXPECT_VECTOR(velocity_sum(s), momentum, 0.01);
        energy = squared_speed_sum(s);
    }
}

/* It meets the whole ring within one tick, wherever it turns. */
static void one_striking_many_does_not_rebound_faster(scene *s) {
    const double blow = 60;
    s->def.restitution = s->case_index == 0 ? 0.2 : 0.9;
    add_floor(s);
    actor *striker = spawn(s, vec(0, 0.3, 0));
    for (int i = 0; i < 9; i++) {
        spawn_at(s, 0.9 * cos(radians(40 * i)), 0.9 * sin(radians(40 * i)));
    }
    set_velocity(striker, vec(blow, 0, 0));
    DURING(s, 0.5) {
        double fall = GRAVITY * s->time;
        EXPECT_AT_MOST(squared_speed_sum(s), 1.001 * (blow * blow + fall * fall));
    }
}

static void those_created_in_one_spot_spread_out(scene *s) {
    static const int counts[] = {2, 3, 5, 30};
    add_floor(s);
    add_block(s, vec(REACH, 0, -9), vec(2, 3, 9));
    for (int i = 0; i < counts[s->case_index]; i++) {
        spawn_at(s, 0, 0);
    }
    run_for(s, 1 + 0.2 * s->actor_count);
    for (int i = 0; i < s->actor_count; i++) {
        EXPECT_EQUAL(s->actors[i].now.ground, AMBLE_GROUND_STABLE);
        for (int k = 0; k < i; k++) {
            EXPECT_AT_LEAST(distance(s->actors[i].now.position, s->actors[k].now.position),
                            2 * RADIUS - 0.03);
        }
    }
}

static void heap_does_not_keep_every_pair(scene *s) {
    const size_t count = 3000;
    add_floor(s);
    for (size_t i = 0; i < count; i++) {
        amble_character_id id;
        EXPECT_OK(amble_character_create(s->world, &s->def, &id));
    }
    size_t before = s->allocator.live_bytes;
    EXPECT_OK(amble_world_step(s->world, s->dt));
    /* Even two indices for each pair would take this much. */
    EXPECT_AT_MOST(s->allocator.live_bytes - before, 4 * count * count);
}

/* The search for pairs is sized for the usual character, which these two are not. */
static void giant_and_bullet_meet_the_small(scene *s) {
    const double giant_radius = 6;
    make_weightless(s);
    for (int i = 0; i < 100; i++) {
        spawn(s, vec(3 * (i % 10), 40, 0.3 * i));
    }
    actor *target = spawn(s, vec(0, 0, 0));
    actor *bullet = spawn(s, vec(-random_between(&s->dice, 20, 25), 0, 0));
    actor *dwarf = spawn(s, vec(0, 6, -40));
    s->def.radius = giant_radius;
    s->def.height = 15;
    actor *giant = spawn(s, vec(-8, 0, -40));
    set_velocity(bullet, vec(140, 0, 0));
    set_velocity(giant, vec(WALK, 0, 0));
    DURING(s, 1) {
        EXPECT_AT_LEAST(target->now.position.x - bullet->now.position.x, 2 * RADIUS - 0.03);
        EXPECT_AT_LEAST(dwarf->now.position.x - giant->now.position.x,
                        giant_radius + RADIUS - 0.03);
    }
    EXPECT_NEAR(target->now.velocity.x, 0.5 * 140 * (1 + s->def.restitution), 0.5);
}

/* They pile up to five high, and each walks on the one below it. */
static void hopping_into_a_corner_shoots_nobody_out(scene *s) {
    const double speed = 5;
    add_floor(s);
    add_block(s, vec(-1, 0, -1), vec(0, 40, 100));
    add_block(s, vec(0, 0, -1), vec(100, 40, 0));
    for (int i = 0; i < 20; i++) {
        const int row = i / 4;
        spawn_at(s, 1 + i % 4, 1 + row);
    }
    DURING(s, 8) {
        for (int i = 0; i < s->actor_count; i++) {
            actor *a = &s->actors[i];
            EXPECT_AT_MOST(length(horizontal(a->now.velocity)), 5 * speed);
            command(a, (amble_command){.move = times(unit(horizontal(a->now.position)), -speed),
                                       .jump = random_below(&s->dice, ticks_in(s, 1.5)) == 0});
        }
    }
}

SUITE(packed_crowds, TEST(hopping_into_a_corner_shoots_nobody_out, 6, FEW_VARIANTS),
      TEST(many_blows_at_once_add_no_energy, 3, FEW_VARIANTS),
      TEST(one_striking_many_does_not_rebound_faster, 2, FEW_VARIANTS),
      TEST(those_created_in_one_spot_spread_out, 4, FEW_VARIANTS),
      TEST(heap_does_not_keep_every_pair, 1, ONE_VARIANT),
      TEST(giant_and_bullet_meet_the_small, 1, FEW_VARIANTS));
