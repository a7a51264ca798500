/* Seeded closed rooms with steps, pistons and several characters. A room that moves steadily must
 * play as one at rest. Rounding differs between the two, and now and then tips a close call. The
 * second case adds volumes, one-way bodies, modes and timed moves, and the third has mixed shapes.
 */
#include <stdio.h>
#include <stdlib.h>

#include "support/abilities.h"
#include "support/runner.h"

#define HALF 4.0 /* m from the middle to each wall */
#define CEILING 4.0

enum { PISTONS = 2, MOST_CHARACTERS = 5 };

typedef struct room {
    scene *scene;
    dice dice;
    amble_body_id pistons[PISTONS];
    amble_vec3 strokes[PISTONS]; /* m/s */
    int stroke_ticks[PISTONS];
} room;

static bool has_abilities(const scene *s) {
    return s->case_index == 1;
}

static void add_shell(room *r) {
    scene *s = r->scene;
    if (random_below(&r->dice, 2) == 0) {
        triangle faces[12];
        box_triangles(vec(2 * HALF, CEILING, 2 * HALF), faces);
        add_body(s, shape_def(mesh_shape(s, faces, 12), vec(0, CEILING / 2, 0)));
        return;
    }
    double out = HALF + random_between(&r->dice, 0.05, 0.5);
    add_block(s, vec(-out, HALF - out, -out), vec(out, 0, out));
    add_block(s, vec(-out, CEILING, -out), vec(out, CEILING + out - HALF, out));
    add_block(s, vec(-out, 0, -out), vec(-HALF, CEILING, out));
    add_block(s, vec(HALF, 0, -out), vec(out, CEILING, out));
    add_block(s, vec(-out, 0, -out), vec(out, CEILING, -HALF));
    add_block(s, vec(-out, 0, HALF), vec(out, CEILING, out));
}

static void add_furniture(room *r) {
    scene *s = r->scene;
    dice *d = &r->dice;
    for (int i = 0; i < 4; i++) {
        amble_vec3 size = random_in_box(d, vec(0.6, 0.1, 0.6), vec(2.5, i == 0 ? 1.2 : 0.45, 2.5));
        amble_body_def def = shape_def(box_shape(s, size),
                                       along(horizontal(random_within(d, 3)), AXIS_Y, size.y / 2));
        def.rotation = turn(AXIS_Y, random_between(d, 0, 90));
        add_body(s, def);
    }
    for (int i = 0; i < PISTONS; i++) {
        bool lifts = random_below(d, 3) == 0;
        amble_vec3 size = random_in_box(d, vec(1, 1, 1), vec(2.5, 3, 2.5));
        amble_vec3 place =
            along(horizontal(random_within(d, 3)), AXIS_Y, lifts ? 0.1 - size.y / 2 : size.y / 2);
        amble_vec3 way = lifts ? AXIS_Y : unit(horizontal(random_direction(d)));
        r->strokes[i] = times(way, random_between(d, 0.5, 4));
        r->stroke_ticks[i] = ticks_in(s, random_between(d, 0.5, 1.5));
        r->pistons[i] = add_kinematic(s, shape_def(box_shape(s, size), place), r->strokes[i]);
    }
}

static void add_characters(room *r) {
    scene *s = r->scene;
    int count = 2 + random_below(&r->dice, MOST_CHARACTERS - 1);
    while (s->actor_count < count) {
        amble_vec3 foot = along(horizontal(random_within(&r->dice, HALF - 0.4)), AXIS_Y, 1.5);
        if (has_abilities(s)) {
            choose_random_abilities(&r->dice, &s->def);
        }
        if (s->case_index == 2) {
            choose_random_outline(&r->dice, &s->def);
        }
        if (has_room(s, foot)) {
            spawn(s, foot);
        }
    }
}

static room open_room(scene *s, int seed, double speed) {
    room r = {.scene = s, .dice = {s->dice.state + (uint64_t)seed}};
    scene_reopen(s);
    s->drift = times(random_direction(&r.dice), speed);
    s->frame.position = ZERO;
    s->dt = seed % 3 == 0 ? 1.0 / 30 : 1.0 / 60;
    s->variant.geometry = (geometry)random_below(&r.dice, 3);
    s->def.ground_response = 0.06;
    s->squeezes = true;
    add_shell(&r);
    add_furniture(&r);
    if (has_abilities(s)) {
        add_random_attractions(s, &r.dice, HALF - 1);
    }
    add_characters(&r);
    return r;
}

static void play_tick(room *r) {
    scene *s = r->scene;
    for (int i = 0; i < PISTONS; i++) {
        set_body_velocity(s, r->pistons[i],
                          times(r->strokes[i], s->tick / r->stroke_ticks[i] % 2 == 0 ? 1 : -1),
                          ZERO);
    }
    for (int i = 0; i < s->actor_count; i++) {
        if (random_below(&r->dice, ticks_in(s, 0.6)) == 0) {
            amble_vec3 move = random_within(&r->dice, 5);
            move = has_abilities(s) ? move : horizontal(move);
            command(&s->actors[i],
                    (amble_command){.move = move, .jump = random_below(&r->dice, 3) == 0});
        }
        if (has_abilities(s) && random_below(&r->dice, ticks_in(s, 1)) == 0) {
            use_random_ability(s, &r->dice, s->actors[i].id, r->pistons[0]);
        }
    }
    step(s);
    expect_characters_apart(s);
    for (int i = 0; i < s->actor_count; i++) {
        amble_vec3 foot = s->actors[i].now.position;
        EXPECT(fabs(foot.x) < HALF && fabs(foot.z) < HALF && foot.y > -SKIN && foot.y < CEILING);
    }
}

static void drifting_room_plays_as_one_at_rest(scene *s) {
    static const double speeds[] = {0.01, 3, 30, 100};
    int room_count = getenv("AMBLE_THOROUGH") ? 2000 : getenv("AMBLE_BRIEF") ? 40 : 200;
    room_count /= s->case_index > 0 ? 2 : 1;
    scene *other = scene_twin(s);
    int agreed = 0;
    for (int seed = 0; seed < room_count; seed++) {
        double speed = speeds[seed % COUNT(speeds)];
        describe(s, "room %d at %g m/s", seed, speed);
        room still = open_room(s, seed, 0);
        room drifting = open_room(other, seed, speed);
        double furthest = 0;
        while (s->time < 3) {
            play_tick(&still);
            play_tick(&drifting);
            for (int i = 0; i < s->actor_count; i++) {
                furthest = fmax(furthest,
                                distance(s->actors[i].now.position, other->actors[i].now.position));
            }
        }
        agreed += furthest <= 0.02;
    }
    printf("%d of %d rooms agree\n", agreed, room_count);
    EXPECT_AT_LEAST(agreed, 0.95 * room_count);
}

SUITE(drifting_rooms, TEST(drifting_room_plays_as_one_at_rest, 3, ONE_VARIANT));
