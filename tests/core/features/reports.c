/* What a game reads back: events, drawn poses, debug lines, names and defaults. */
#include <string.h>

#include "support/runner.h"

static void landing_event_describes_the_contact(scene *s) {
    amble_body_def def = block_def(s, vec(-9, -1, -9), vec(9, 0, 9));
    def.material = 6;
    amble_body_id floor = add_body(s, def);
    actor *hero = spawn(s, vec(1, 2 + SKIN, 2));
    run_until_ground(hero, AMBLE_GROUND_STABLE, 1);
    amble_event landed = hero->latest[AMBLE_EVENT_LANDED];
    EXPECT(AMBLE_SAME(landed.other_body, floor) && landed.material == 6);
    EXPECT_VECTOR(landed.point, vec(1, 0, 2), MILLIMETRE);
    EXPECT_VECTOR(landed.normal, AXIS_Y, 1e-4);
    EXPECT_NEAR(landed.closing_speed, sqrt(2 * GRAVITY * 2), GRAVITY * s->dt);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 0);
}

static void contact_begins_and_ends_once(scene *s) {
    make_instant(s);
    add_floor(s);
    amble_body_id wall = add_block(s, vec(1, 0, -9), vec(2, 3, 9));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(3, 0, 1));
    run_for(s, 1);
    amble_event began = hero->latest[AMBLE_EVENT_CONTACT_BEGAN];
    EXPECT(AMBLE_SAME(began.other_body, wall));
    EXPECT_NEAR(began.point.x, 1, MILLIMETRE);
    EXPECT_VECTOR(began.normal, vec(-1, 0, 0), 1e-4);
    EXPECT_NEAR(began.closing_speed, 3, 0.01);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_ENDED], 0);
    EXPECT(hero->now.touched & AMBLE_TOUCHED_SIDE);
    walk(hero, vec(-3, 0, 0));
    run_for(s, 0.2);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_BEGAN], 1);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_CONTACT_ENDED], 1);
}

static void sensors_that_come_and_go(scene *s) {
    enum { SENSORS = 6 };
    add_floor(s);
    amble_body_def def = block_def(s, vec(-3, 0, -1), vec(-2.5, 2, 1));
    def.sensor = true;
    add_kinematic(s, def, vec(5, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    run_for(s, 1);
    EXPECT(hero->events[AMBLE_EVENT_SENSOR_ENTERED] == 1);
    EXPECT(hero->events[AMBLE_EVENT_SENSOR_EXITED] == 1);
    EXPECT_VECTOR(hero->now.position, vec(0, SKIN, 0), 1e-4);

    amble_body_id sensors[SENSORS];
    def.position.x = 0;
    for (int i = 0; i < SENSORS; i++) {
        sensors[i] = add_body(s, def);
    }
    run_for(s, 0.2);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_SENSOR_ENTERED], 1 + SENSORS);
    EXPECT_OK(amble_body_destroy(s->world, sensors[0]));
    step(s);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_SENSOR_EXITED], 2);
    teleport(hero, vec(-9, SKIN, 0));
    step(s);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_SENSOR_EXITED], 1 + SENSORS);
}

static uint32_t event_count(const scene *s) {
    uint32_t count = 0;
    EXPECT_OK(amble_world_get_events(s->world, NULL, sizeof(amble_event), 0, &count));
    return count;
}

static void events_fit_the_callers_buffer(scene *s) {
    add_floor(s);
    for (int i = 0; i < 3; i++) {
        jump(spawn_at(s, 2 * i, 0));
    }
    step(s);
    struct {
        amble_event event;
        double newer_field;
    } grown[3] = {0};
    uint32_t count = 0;
    EXPECT_OK(amble_world_get_events(s->world, &grown[0].event, sizeof grown[0], 2, &count));
    EXPECT_EQUAL(count, 6); /* each jumped and left the ground */
    EXPECT(AMBLE_SAME(grown[1].event.character, s->actors[0].id));
    EXPECT_EQUAL(grown[2].event.character.generation, 0);
    EXPECT_OK(amble_world_clear_events(s->world));
    EXPECT_EQUAL(event_count(s), 0);
}

static void unread_events_do_not_pile_up(scene *s) {
    add_floor(s);
    s->def.manual = true;
    actor *hero = spawn_at(s, 0, 0);
    for (int i = 0; i < 70000; i++) {
        EXPECT_OK(amble_character_move(s->world, hero->id, vec(0, i % 2 ? -1 : 0.5, 0), 0, NULL));
    }
    EXPECT_BETWEEN(event_count(s), 1, 65536);
}

static amble_vec3 drawn_at(const actor *a, double alpha) {
    amble_pose pose;
    EXPECT_OK(amble_character_get_draw_pose(a->scene->world, a->id, alpha, &pose));
    return scene_point(a->scene, pose.position);
}

static void drawn_pose_lies_between_ticks(scene *s) {
    add_kinematic(s, face_def(s, ZERO, AXIS_Y, 20), vec(0, 2, 1));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(WALK, 0, 0));
    DURING(s, 0.5) {
        for (int quarter = 0; quarter <= 4; quarter++) {
            EXPECT_VECTOR(drawn_at(hero, quarter / 4.0),
                          along(hero->before.position, hero->moved, quarter / 4.0), 1e-4);
        }
    }
}

static void drawn_pose_smooths_a_step(scene *s) {
    s->def.step_smoothing = s->case_index == 0 ? 0.2 : 0;
    add_floor(s);
    add_block(s, vec(1, 0, -2), vec(30, 0.34, 2));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(8, 0, 0));
    amble_vec3 last = hero->now.position;
    DURING(s, 2) {
        EXPECT_VECTOR(drawn_at(hero, 0), last, 1e-4);
        amble_vec3 next = drawn_at(hero, 1);
        if (s->def.step_smoothing > 0) {
            EXPECT_BETWEEN((next.y - last.y) / s->dt, -0.01, 1.1 * 0.34 / s->def.step_smoothing);
        } else {
            EXPECT_VECTOR(next, hero->now.position, 1e-6);
        }
        last = next;
    }
    EXPECT_VECTOR(last, hero->now.position, MILLIMETRE);
}

typedef struct drawing {
    int lines;
    amble_vec3 ends[2048];
} drawing;

static void draw_line(void *context, amble_vec3 from, amble_vec3 to, uint32_t color) {
    drawing *sheet = context;
    (void)color;
    if (sheet->lines < 1024) {
        sheet->ends[2 * sheet->lines] = from;
        sheet->ends[2 * sheet->lines++ + 1] = to;
    }
}

static void debug_lines_follow_their_flags(scene *s) {
    add_floor(s);
    add_block(s, vec(1, 0, -9), vec(2, 3, 9));
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(3, 0, 1));
    run_for(s, 0.5);
    drawing *sheet = scene_allocate(s, sizeof *sheet);
    EXPECT_OK(amble_character_debug_draw(s->world, hero->id, 0, draw_line, sheet));
    EXPECT_EQUAL(sheet->lines, 0);
    for (uint32_t flag = AMBLE_DRAW_CONTACTS; flag > 0; flag /= 2) {
        sheet->lines = 0;
        EXPECT_OK(amble_character_debug_draw(s->world, hero->id, flag, draw_line, sheet));
        EXPECT_AT_LEAST(sheet->lines, 1);
    }
    amble_vec3 low = along(hero->now.position, AXIS_Y, RADIUS);
    amble_vec3 high = along(hero->now.position, AXIS_Y, HEIGHT - RADIUS);
    for (int i = 0; i < 2 * sheet->lines; i++) { /* the capsule was drawn last */
        amble_vec3 end = scene_point(s, sheet->ends[i]);
        EXPECT_NEAR(segment_to_segment(end, end, low, high), RADIUS, 1e-4);
    }
}

static void names(scene *s) {
    (void)s;
#define CHECK_RESULT(name, number, message)                                                        \
    EXPECT(strcmp(amble_result_name(number), #name) == 0);                                         \
    EXPECT(strcmp(amble_result_message(number), message) == 0);
    AMBLE_RESULTS(CHECK_RESULT)
    EXPECT(amble_result_name(-1) && amble_result_message(INT32_MAX));
    const char *const events[] = {"jumped",        "left_ground",    "landed",        "stepped",
                                  "contact_began", "contact_ended",  "knocked_back",  "crushed",
                                  "teleported",    "sensor_entered", "sensor_exited", NULL,
                                  "mode_changed",  "impact"};
    for (int i = 0; i < EVENT_TYPES; i++) {
        const char *name = amble_event_name((amble_event_type)i);
        EXPECT(events[i] ? name && strcmp(name, events[i]) == 0 : !name);
    }
    EXPECT(!amble_event_name(EVENT_TYPES) && !amble_simd_name(AMBLE_SIMD_WASM + 1));
    EXPECT(strcmp(amble_simd_name(AMBLE_SIMD_AVX2), "avx2") == 0);
    EXPECT_EQUAL(amble_version()[0] - '0', AMBLE_VERSION_MAJOR);
}

static void documented_defaults(scene *s) {
    (void)s;
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    const double pairs[][2] = {
        {def.radius, RADIUS},       {def.height, HEIGHT},        {def.skin, SKIN},
        {def.step_height, 0.35},    {def.snap_distance, 0.35},   {def.slope_limit, 50},
        {def.mass, MASS},           {def.push_force, 500},       {def.knockback_speed, 3},
        {def.restitution, 0.2},     {def.ground_response, 0.06}, {def.slide_friction, 0.1},
        {def.air_acceleration, 12}, {def.max_speed, 150},        {def.jump_height, JUMP_HEIGHT},
        {def.max_jumps, 1},         {def.coyote_time, 0.1},      {def.jump_buffer, 0.1}};
    for (int i = 0; i < COUNT(pairs); i++) {
        EXPECT_EQUAL(pairs[i][0], pairs[i][1]);
    }
    amble_world *world = NULL;
    EXPECT_OK(amble_world_create(NULL, &world));
    EXPECT(amble_world_get_simd(world) != AMBLE_SIMD_BEST && !amble_world_get_user_data(world));
    EXPECT_OK(amble_world_destroy(world));
}

SUITE(reports, TEST(landing_event_describes_the_contact, 1, FEW_VARIANTS),
      TEST(contact_begins_and_ends_once, 1, EVERY_VARIANT),
      TEST(sensors_that_come_and_go, 1, FEW_VARIANTS),
      TEST(events_fit_the_callers_buffer, 1, ONE_VARIANT),
      TEST(unread_events_do_not_pile_up, 1, ONE_VARIANT),
      TEST(drawn_pose_lies_between_ticks, 1, FEW_VARIANTS),
      TEST(drawn_pose_smooths_a_step, 2, FEW_VARIANTS),
      TEST(debug_lines_follow_their_flags, 1, FEW_VARIANTS), TEST(names, 1, ONE_VARIANT),
      TEST(documented_defaults, 1, ONE_VARIANT));
