/* Pins the trajectories of a few scenes, so that a change of feel shows and is made on purpose.
 * After such a change, copy in the digests that the failures print. The scenes are built with
 * arithmetic alone, since libm's sines differ between platforms. */
#include <inttypes.h>

#include "support/busy_scene.h"
#include "support/runner.h"

enum { TICKS = 600, ROAMERS = 12, CELLS = 12 };

#define CELL 2.0
#define HALF (CELLS * CELL / 2)

static amble_vec3 terrace_corner(int column, int row) {
    bool rim = column % CELLS == 0 || row % CELLS == 0;
    dice own = {(uint64_t)(column / 2 * 100 + row / 3)};
    return vec(column * CELL - HALF, rim ? 6 : 0.4 * random_below(&own, 5), row * CELL - HALF);
}

/* One mesh of flats, ramps and steep faces, in a rim that nobody can climb. */
static amble_body_def terraces(scene *s) {
    triangle faces[2 * CELLS * CELLS];
    for (int i = 0; i < CELLS * CELLS; i++) {
        int column = i % CELLS;
        int row = i / CELLS;
        amble_vec3 low = terrace_corner(column, row);
        amble_vec3 high = terrace_corner(column + 1, row + 1);
        faces[2 * (size_t)i] = (triangle){{low, terrace_corner(column, row + 1), high}};
        faces[2 * (size_t)i + 1] = (triangle){{low, high, terrace_corner(column + 1, row)}};
    }
    return shape_def(mesh_shape(s, faces, COUNT(faces)), ZERO);
}

static void alone_on_one_mesh(scene *s) {
    add_body(s, terraces(s));
    s->def.solid = false;
}

static void among_steps_and_pillars(scene *s) {
    add_body(s, terraces(s));
    for (int i = 0; i < 60; i++) {
        amble_vec3 size = random_in_box(&s->dice, vec(0.5, 0.2, 0.5), vec(3, 1, 3));
        amble_vec3 place = random_in_box(&s->dice, vec(-8, 0, -8), vec(8, 1.5, 8));
        add_body(s, shape_def(i % 4 == 0 ? capsule_shape(s, 0.3, 2) : box_shape(s, size), place));
    }
}

static void on_a_turning_ship(scene *s) {
    amble_body_def ship = terraces(s);
    ship.angular_velocity = vec(0, 0.2, 0);
    add_kinematic(s, ship, vec(1.5, 0, 0));
    s->squeezes = true;
}

static const struct {
    const char *name;
    void (*build)(scene *s);
    uint64_t digest;
} pinned[] = {{"alone on one mesh", alone_on_one_mesh, 0x0c2df9ddb506e982U},
              {"among steps and pillars", among_steps_and_pillars, 0xbc743a1686d5279fU},
              {"on a turning ship", on_a_turning_ship, 0x8f3bef3dad5bab1aU}};

static void trajectories_are_as_pinned(scene *s) {
    describe(s, "%s", pinned[s->case_index].name);
    s->dice.state = 1;
    s->def.ground_response = 0.06;
    pinned[s->case_index].build(s);
    for (int i = 0; i < ROAMERS; i++) {
        int row = i / 4;
        spawn(s, vec(2 * (i % 4) - 3, 3, 2 * row - 2));
    }
    uint64_t outcome = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        actor *steered = &s->actors[tick / 4 % ROAMERS];
        if (tick % 4 == 0) {
            amble_vec3 move = random_in_box(&s->dice, vec(-5, 0, -5), vec(5, 0, 5));
            command(steered, (amble_command){.move = move, .jump = random_below(&s->dice, 4) == 0});
        }
        step(s);
        for (int i = 0; i < ROAMERS; i++) {
            outcome = digest(outcome, &s->actors[i].now.position, sizeof(amble_vec3));
        }
    }
    if (outcome != pinned[s->case_index].digest) {
        fail_at(HERE("the digest"), "is 0x%016" PRIx64, outcome);
    }
}

SUITE(digests, TEST(trajectories_are_as_pinned, COUNT(pinned), ONE_VARIANT));
