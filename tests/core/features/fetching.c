/* The callback by which a host learns where a call is about to look. */
#include "support/runner.h"

typedef struct fetch_log {
    scene *scene;
    int calls;
    amble_fetch latest;
    bool adds_floor;
} fetch_log;

static void log_fetch(void *context, const amble_fetch *fetch) {
    fetch_log *log = context;
    log->calls++;
    log->latest = *fetch;
    if (log->adds_floor && fetch->may_change) {
        log->adds_floor = false;
        add_block(log->scene, vec(-5, -1, -5), vec(5, 0, 5));
    }
}

static fetch_log *start_log(scene *s) {
    fetch_log *log = scene_allocate(s, sizeof *log);
    log->scene = s;
    EXPECT_OK(amble_world_set_fetch(s->world, log_fetch, log));
    return log;
}

static bool holds(const fetch_log *log, amble_vec3 point) {
    const amble_vec3 min = log->latest.bounds.min, max = log->latest.bounds.max;
    return min.x <= point.x && point.x <= max.x && min.y <= point.y && point.y <= max.y &&
           min.z <= point.z && point.z <= max.z;
}

static void query_meets_what_was_fetched(scene *s) {
    fetch_log *log = start_log(s);
    log->adds_floor = true;
    const amble_capsule high = {vec(0, 2, 0), vec(0, 3, 0), 0.5};
    const amble_capsule sunk = {vec(0, 0.2, 0), vec(0, 3, 0), 0.5};
    const amble_vec3 down = vec(0, -4, 0);
    uint32_t found = 0;
    EXPECT_OK(s->case_index == 0
                  ? amble_world_cast_ray(s->world, high.a, down, NULL, NULL, 0, &found)
              : s->case_index == 1
                  ? amble_world_cast_capsule(s->world, &high, down, NULL, NULL, 0, &found)
              : s->case_index == 2
                  ? amble_world_find_penetration(s->world, &sunk, NULL, NULL, 0, &found)
                  : amble_world_find_overlaps(s->world, &sunk, NULL, NULL, 0, 0, &found));
    EXPECT_EQUAL(found, 1);
    EXPECT_EQUAL(log->calls, 1);
    EXPECT(holds(log, high.a));
    EXPECT(!holds(log, vec(0.6, 2, 0)));
    EXPECT_NEAR(log->latest.travel.y, s->case_index < 2 ? -4 : 0, 0);
}

static void calls_on_a_character_say_where_they_look(scene *s) {
    fetch_log *log = start_log(s);
    amble_character_id id;
    s->def.position = vec(0, 0, 0);
    s->def.manual = true;
    EXPECT_OK(amble_character_create(s->world, &s->def, &id));
    EXPECT(holds(log, vec(RADIUS, HEIGHT, 0)));
    EXPECT_OK(amble_character_teleport(s->world, id, vec(100, 0, 0)));
    EXPECT(holds(log, vec(100, HEIGHT, 0)) && !holds(log, vec(0, 0, 0)));
    EXPECT_OK(amble_character_move(s->world, id, vec(20, 0, 0), AMBLE_MOVE_DRY_RUN, NULL));
    EXPECT(holds(log, vec(120 + RADIUS, 0, 0)));
    EXPECT_OK(amble_character_tick(s->world, id, 0.1, 0));
    EXPECT(holds(log, vec(100, 0, 0.1 * s->def.max_speed + RADIUS)));
    EXPECT_OK(amble_character_resize(s->world, id, RADIUS, 30));
    EXPECT(holds(log, vec(100, 30, 0)));
    EXPECT_EQUAL(log->calls, 5);
}

static amble_bool query_from_filter(void *context, const amble_filter_query *query) {
    const scene *s = context;
    amble_bool found;
    amble_world_cast_ray(s->world, query->position, vec(0, 1, 0), NULL, NULL, 0, &found);
    return true;
}

static void nothing_may_change_under_a_step_or_a_query(scene *s) {
    add_block(s, vec(-5, -1, -5), vec(5, 0, 5));
    fetch_log *log = start_log(s);
    amble_query_def nesting;
    amble_query_def_init(&nesting, sizeof nesting);
    nesting.filter = query_from_filter;
    nesting.context = s;
    amble_hit hit;
    EXPECT(cast_ray(s, AXIS_Y, vec(0, -2, 0), &nesting, &hit));
    EXPECT(!log->latest.may_change);

    EXPECT_OK(amble_world_begin_step(s->world, s->dt));
    EXPECT(log->latest.may_change && holds(log, vec(1e6, -1e6, 1e6)));
    EXPECT(cast_ray(s, AXIS_Y, vec(0, -2, 0), NULL, &hit));
    EXPECT(!log->latest.may_change);
    EXPECT_OK(amble_world_finish_step(s->world));
    EXPECT(cast_ray(s, AXIS_Y, vec(0, -2, 0), NULL, &hit));
    EXPECT(log->latest.may_change);
}

static void world_has_one_callback(scene *s) {
    const fetch_log *log = start_log(s);
    amble_hit hit;
    EXPECT_EQUAL(amble_world_set_fetch(NULL, log_fetch, NULL), AMBLE_ERROR_NULL_ARGUMENT);
    EXPECT_EQUAL(amble_world_set_fetch(s->world, log_fetch, NULL), AMBLE_ERROR_LIMIT);
    EXPECT(!cast_ray(s, AXIS_Y, AXIS_Y, NULL, &hit));
    EXPECT_OK(amble_world_set_fetch(s->world, NULL, NULL));
    EXPECT(!cast_ray(s, AXIS_Y, AXIS_Y, NULL, &hit));
    EXPECT_EQUAL(log->calls, 1);
}

static amble_outlook outlook_of(scene *s, amble_character_id id) {
    amble_outlook outlook;
    EXPECT_OK(amble_character_get_outlook(s->world, id, s->dt, &outlook, sizeof outlook));
    return outlook;
}

static void outlook_holds_the_next_step(scene *s) {
    amble_character_id id;
    add_block(s, vec(-50, -1, -50), vec(50, 0, 50));
    s->def.position = vec(0, s->def.skin, 0);
    s->def.ground_response = 0;
    s->def.jump_height = 500;
    EXPECT_OK(amble_character_create(s->world, &s->def, &id));
    EXPECT(!outlook_of(s, id).foreseeable);
    EXPECT_OK(amble_world_step(s->world, s->dt));
    EXPECT_AT_MOST(outlook_of(s, id).bounds.max.x, RADIUS + 0.05);

    const amble_vec3 dash = vec(100, 0, 0);
    const amble_command commands[] = {{.move = dash},
                                      {.forward = 100},
                                      {.root_motion = vec(2, 0, 0), .use_root_motion = true},
                                      {.jump = true}};
    const int way = s->case_index;
    EXPECT_OK(way < 4    ? amble_walker_set_command(s->world, id, &commands[way], sizeof *commands)
              : way == 4 ? amble_character_set_velocity(s->world, id, dash)
              : way == 5 ? amble_character_add_force(s->world, id, dash, AMBLE_VELOCITY_CHANGE)
              : way == 6
                  ? amble_character_add_force(s->world, id, vec(6000, 0, 0), AMBLE_ACCELERATION)
                  : amble_character_set_gravity(s->world, id, vec(0, 6000, 0)));
    const amble_outlook before = outlook_of(s, id);
    EXPECT_OK(amble_world_step(s->world, s->dt));
    const amble_vec3 center = outlook_of(s, id).pose.position;
    EXPECT(before.foreseeable);
    EXPECT_AT_LEAST(before.bounds.max.x, center.x + RADIUS);
    EXPECT_AT_LEAST(before.bounds.max.y, center.y + HEIGHT / 2);
    EXPECT_AT_LEAST(before.bounds.max.z, center.z + RADIUS);
}

static void only_a_walk_is_foreseeable(scene *s) {
    amble_character_id id;
    s->def.mantle_height = 2;
    EXPECT_OK(amble_character_create(s->world, &s->def, &id));
    EXPECT_OK(amble_world_step(s->world, s->dt));
    const amble_outlook walking = outlook_of(s, id);
    EXPECT(walking.foreseeable);
    EXPECT_AT_LEAST(walking.bounds.max.y - walking.pose.position.y, HEIGHT / 2 + 2);
    EXPECT_OK(amble_character_set_mode(s->world, id, AMBLE_MODE_FLY));
    EXPECT(!outlook_of(s, id).foreseeable);
}

SUITE(fetching, TEST(only_a_walk_is_foreseeable, 1, ONE_VARIANT),
      TEST(outlook_holds_the_next_step, 8, ONE_VARIANT),
      TEST(query_meets_what_was_fetched, 4, ONE_VARIANT),
      TEST(calls_on_a_character_say_where_they_look, 1, ONE_VARIANT),
      TEST(nothing_may_change_under_a_step_or_a_query, 1, ONE_VARIANT),
      TEST(world_has_one_callback, 1, ONE_VARIANT));
