/* Getting out of the world: in one tick, by the shortest way, with no velocity gained. */
#include "support/runner.h"

static void expect_recovered(actor *hero, amble_vec3 place) {
    for (int i = 0; i < 3; i++) {
        step(hero->scene);
        EXPECT_VECTOR(hero->now.position, place, 2 * MILLIMETRE);
        EXPECT_VECTOR(hero->now.velocity, ZERO, 0.001);
        EXPECT(!hero->now.crushed);
    }
}

static void recovery_from_coincident_boxes(scene *s) {
    bool in_wall = s->case_index % 2 == 1;
    bool boxes_first = s->case_index < 2;
    describe(s, "%s, made %s the character", in_wall ? "walls" : "floors",
             boxes_first ? "before" : "after");
    if (in_wall) {
        add_floor(s);
    }
    amble_vec3 start = in_wall ? vec(0.1 - RADIUS, SKIN, 0) : vec(0, -0.1, 0);
    actor *hero = boxes_first ? NULL : spawn(s, start);
    for (int i = 0; i < 4; i++) {
        add_block(s, in_wall ? vec(0, 0, -2) : vec(-2, -1, -2), vec(2, in_wall ? 3 : 0, 2));
    }
    expect_recovered(hero ? hero : spawn(s, start), vec(in_wall ? -REACH : 0, SKIN, 0));
}

static const struct {
    double x, thickness, out;
} wall_teleports[] = {
    {-0.1, 1, -REACH}, {1.1, 1, 1 + REACH}, {0.03, 0.2, -REACH}, {0.15, 0.2, 0.2 + REACH}};

static void recovery_from_a_wall(scene *s) {
    double x = wall_teleports[s->case_index].x;
    double thickness = wall_teleports[s->case_index].thickness;
    describe(s, "to x = %g in a wall from 0 to %g", x, thickness);
    add_floor(s);
    add_block(s, vec(0, 0, -5), vec(thickness, 5, 5));
    actor *hero = spawn_at(s, -3, 0);
    teleport(hero, vec(x, SKIN, 0));
    expect_recovered(hero, vec(wall_teleports[s->case_index].out, SKIN, 0));
}

static void recovery_across_a_triangle(scene *s) {
    /* In both cases the axis pierces the face, far from its edges. */
    double foot = s->case_index == 0 ? -0.5 : -1.3;
    triangle face = {{{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}}};
    add_body(s, shape_def(mesh_shape(s, &face, 1), ZERO));
    s->def.gravity_enabled = false;
    s->def.up = AXIS_Y;
    actor *hero = spawn(s, vec(0, 5, 0));
    teleport(hero, vec(0, foot, 0));
    expect_recovered(hero, vec(0, s->case_index == 0 ? SKIN : -HEIGHT - SKIN, 0));
}

static void recovery_from_a_corner(scene *s) {
    add_floor(s);
    add_block(s, vec(0, 0, -5), vec(1, 5, 5));
    add_block(s, vec(-5, 0, 0), vec(1, 5, 1));
    actor *hero = spawn_at(s, -3, -3);
    teleport(hero, vec(-0.2, -0.1, -0.15));
    expect_recovered(hero, vec(-REACH, SKIN, -extent_along(s, AXIS_Z) - SKIN));
}

/* None of the solid's faces is near it, and nor is anything else. */
static void leaves_the_middle_of_a_large_solid(scene *s) {
    s->variant.geometry = s->case_index % 2 ? HULL : BOX;
    amble_body_def def = block_def(s, vec(-5, -5, -1.6), vec(5, 7, 9));
    if (s->case_index / 2) {
        add_kinematic(s, def, vec(1, 0, 0));
    } else {
        add_body(s, def);
    }
    actor *hero = spawn(s, vec(0, 0, -4));
    run_for(s, 0.1);
    EXPECT_OK(amble_character_teleport(s->world, hero->id, world_point(s, ZERO)));
    refresh(hero);
    EXPECT_NEAR(hero->now.position.z, -1.6 - RADIUS - SKIN, MILLIMETRE);
}

SUITE(recovery, TEST(leaves_the_middle_of_a_large_solid, 4, FEW_VARIANTS),
      TEST(recovery_from_coincident_boxes, 4, EVERY_VARIANT),
      TEST(recovery_from_a_wall, COUNT(wall_teleports), EVERY_VARIANT),
      TEST(recovery_across_a_triangle, 2, EVERY_STANDING),
      TEST(recovery_from_a_corner, 1, EVERY_VARIANT));
