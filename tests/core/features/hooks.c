/* The order of the hooks, what they may call, and the ways to run a tick. */
#include <string.h>

#include "support/busy_scene.h"
#include "support/runner.h"

typedef struct journal {
    char letters[64];
    amble_tick latest;
    amble_hit ground, collision;
} journal;

static void note(journal *log, char letter, const amble_tick *tick) {
    size_t used = strlen(log->letters);
    bool repeats_a_collision = letter == 'c' && used > 0 && log->letters[used - 1] == 'c';
    if (used + 1 < sizeof log->letters && !repeats_a_collision) {
        log->letters[used] = letter;
    }
    log->latest = *tick;
    if (tick->hit) {
        *(letter == 'g' ? &log->ground : &log->collision) = *tick->hit;
    }
}

#define NOTING_HOOK(name, letter)                                                                  \
    static void name(void *context, const amble_tick *tick) {                                      \
        note(context, letter, tick);                                                               \
    }

NOTING_HOOK(before_update, 'b')
NOTING_HOOK(on_ground_hit, 'g')
NOTING_HOOK(after_ground_update, 'u')
NOTING_HOOK(update_rotation, 'r')
NOTING_HOOK(on_collide, 'c')
NOTING_HOOK(after_update, 'a')

static void update_velocity(void *context, const amble_tick *tick) {
    note(context, 'v', tick);
    amble_walker_update_velocity(NULL, tick);
}

static journal *attach_journal(scene *s) {
    s->def.context = scene_allocate(s, sizeof(journal));
    s->def.before_update = before_update;
    s->def.on_ground_hit = on_ground_hit;
    s->def.after_ground_update = after_ground_update;
    s->def.update_rotation = update_rotation;
    s->def.update_velocity = update_velocity;
    s->def.on_collide = on_collide;
    s->def.after_update = after_update;
    return s->def.context;
}

static void expect_letters(journal *log, const char *letters) {
    if (strcmp(log->letters, letters) != 0) {
        fail_at(HERE("the order"), "is \"%s\", expected \"%s\"", log->letters, letters);
    }
    memset(log->letters, 0, sizeof log->letters);
}

static void order_of_the_hooks(scene *s) {
    amble_body_id floor = add_floor(s);
    amble_body_id wall = add_block(s, vec(REACH + 0.01, 0, -2), vec(2, 3, 2));
    journal *log = attach_journal(s);
    actor *hero = spawn_at(s, 0, 0);
    expect_letters(log, "");
    for (int i = 0; i < 5; i++) { /* no shortcut for idle characters may skip them */
        step(s);
        expect_letters(log, "bgurva");
    }
    EXPECT(AMBLE_SAME(log->ground.body, floor) && AMBLE_SAME(log->latest.character, hero->id));
    EXPECT(log->latest.world == s->world && log->latest.dt == s->dt);
    EXPECT(!log->latest.hit && !log->latest.replay);

    walk(hero, vec(WALK, 0, 0));
    EXPECT_OK(amble_world_begin_step(s->world, s->dt));
    expect_letters(log, "bgu");
    EXPECT_OK(amble_world_finish_step(s->world));
    expect_letters(log, "rvca");
    EXPECT(AMBLE_SAME(log->collision.body, wall));
    EXPECT_NEAR(log->collision.closing_speed, WALK, 0.01);

    teleport(hero, vec(-5, 5, 0));
    step(s);
    expect_letters(log, "burva");
}

static void hooks_of_a_manual_character(scene *s) {
    add_floor(s);
    journal *log = attach_journal(s);
    s->def.manual = true;
    actor *hero = spawn_at(s, 0, 0);
    step(s);
    move_by(hero, AXIS_X, 0);
    expect_letters(log, "");
    EXPECT_RESULT(amble_character_finish_tick(s->world, hero->id), AMBLE_ERROR_WRONG_PHASE);
    EXPECT_OK(amble_character_begin_tick(s->world, hero->id, s->dt, AMBLE_TICK_REPLAY));
    expect_letters(log, "bgu");
    EXPECT_OK(amble_character_finish_tick(s->world, hero->id));
    expect_letters(log, "rva");
    EXPECT(log->latest.replay);
    EXPECT_RESULT(amble_character_finish_tick(s->world, hero->id), AMBLE_ERROR_WRONG_PHASE);
}

typedef struct meddler {
    amble_body_id body;
    amble_shape_id shape;
    amble_character_id character;
    amble_world *world;
    uint8_t saved[4096];
    size_t saved_size;
    int visits;
    int first_wrong_call; /* its line; 0 if none */
} meddler;

#define TRY(m, call, expected)                                                                     \
    ((m)->first_wrong_call =                                                                       \
         (call) != (expected) && !(m)->first_wrong_call ? __LINE__ : (m)->first_wrong_call)

static void try_to_change_the_world(meddler *m) {
    amble_world *world = m->world;
    amble_body_def def = shape_def(m->shape, ZERO);
    amble_character_def character_def;
    amble_character_def_init(&character_def, sizeof character_def);
    amble_body_id body;
    amble_character_id character;
    m->visits++;
    TRY(m, amble_body_create(world, &def, &body), AMBLE_ERROR_BUSY);
    TRY(m, amble_body_destroy(world, m->body), AMBLE_ERROR_BUSY);
    TRY(m, amble_body_move(world, m->body, AXIS_Y, UNTURNED), AMBLE_ERROR_BUSY);
    TRY(m, amble_body_teleport(world, m->body, AXIS_Y, UNTURNED), AMBLE_ERROR_BUSY);
    TRY(m, amble_body_set_def(world, m->body, &def), AMBLE_ERROR_BUSY);
    TRY(m, amble_shape_destroy(world, m->shape), AMBLE_ERROR_BUSY);
    TRY(m, amble_character_create(world, &character_def, &character), AMBLE_ERROR_BUSY);
    TRY(m, amble_character_destroy(world, m->character), AMBLE_ERROR_BUSY);
    TRY(m, amble_world_step(world, 0.01), AMBLE_ERROR_BUSY);
    TRY(m, amble_world_restore(world, m->saved, m->saved_size), AMBLE_ERROR_BUSY);
    TRY(m, amble_world_destroy(world), AMBLE_ERROR_BUSY);
}

static void meddle(void *context, const amble_tick *tick) {
    meddler *m = context;
    try_to_change_the_world(m);
    TRY(m, amble_world_finish_step(tick->world), AMBLE_ERROR_BUSY);
    TRY(m, amble_character_tick(tick->world, tick->character, 0.01, 0), AMBLE_ERROR_BUSY);
    TRY(m, amble_character_move(tick->world, tick->character, AXIS_X, 0, NULL), AMBLE_ERROR_BUSY);
    TRY(m, amble_character_move(tick->world, tick->character, AXIS_X, AMBLE_MOVE_DRY_RUN, NULL),
        AMBLE_OK);
    amble_bool found = false;
    TRY(m, amble_world_cast_ray(tick->world, AXIS_Y, vec(0, -2, 0), NULL, NULL, 0, &found),
        AMBLE_OK);
    TRY(m, found != 0, true);
}

static amble_bool meddling_filter(void *context, const amble_filter_query *query) {
    (void)query;
    meddler *m = context;
    if (m->world) {
        try_to_change_the_world(m);
    }
    return true;
}

static void meddling_mover(void *context, const amble_impulse *impulse) {
    (void)impulse;
    try_to_change_the_world(context);
}

static void callbacks_cannot_change_the_world(scene *s) {
    meddler *m = scene_allocate(s, sizeof *m);
    amble_body_def floor = block_def(s, vec(-9, -1, -9), vec(9, 0, 9));
    floor.context = s->def.context = m;
    amble_hook_fn *hooks[] = {&s->def.before_update,       &s->def.on_ground_hit,
                              &s->def.after_ground_update, &s->def.update_rotation,
                              &s->def.on_collide,          &s->def.after_update};
    if (s->case_index < COUNT(hooks)) {
        *hooks[s->case_index] = meddle;
    } else if (s->case_index == COUNT(hooks)) {
        s->def.filter = meddling_filter;
    } else {
        floor.take_impulse = meddling_mover;
    }
    m->shape = floor.shape;
    m->body = add_body(s, floor);
    add_block(s, vec(1, 0, -9), vec(2, 3, 9));
    actor *hero = spawn_at(s, 0, 0);
    m->character = hero->id;
    EXPECT_OK(amble_world_save(s->world, NULL, 0, m->saved, sizeof m->saved, &m->saved_size));
    m->world = s->world;
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 0.5);
    EXPECT_AT_LEAST(m->visits, 1);
    EXPECT_EQUAL(m->first_wrong_call, 0);
    EXPECT_VECTOR(hero->now.position, vec(1 - REACH, SKIN, 0), MILLIMETRE);
}

static void between_the_halves_of_a_step(scene *s) {
    meddler *m = scene_allocate(s, sizeof *m);
    m->world = s->world;
    m->body = add_floor(s);
    actor *hero = spawn_at(s, 0, 0);
    EXPECT_RESULT(amble_world_finish_step(s->world), AMBLE_ERROR_WRONG_PHASE);
    EXPECT_OK(amble_world_begin_step(s->world, s->dt));
    EXPECT_RESULT(amble_world_begin_step(s->world, s->dt), AMBLE_ERROR_BUSY);
    EXPECT_RESULT(amble_body_destroy(s->world, m->body), AMBLE_ERROR_BUSY);
    EXPECT_RESULT(amble_body_move(s->world, m->body, ZERO, UNTURNED), AMBLE_ERROR_BUSY);
    EXPECT_RESULT(amble_character_destroy(s->world, hero->id), AMBLE_ERROR_BUSY);
    EXPECT_NEAR(ground_height(s, 0, 0), 0, 1e-4);
    walk(hero, AXIS_X);
    EXPECT_OK(amble_world_finish_step(s->world));
    observe(s);
    EXPECT_NEAR(hero->moved.x, s->dt, 1e-6);
}

static void step_in_halves_is_the_same_step(scene *s) {
    busy_scene *whole = busy_scene_create(s);
    busy_scene *halved = busy_scene_create(scene_twin(s));
    for (int i = 0; i < ticks_in(s, 2); i++) {
        busy_scene_run(whole, 1);
        busy_scene_steer(halved);
        EXPECT_OK(amble_world_begin_step(halved->scene->world, s->dt));
        EXPECT_OK(amble_world_finish_step(halved->scene->world));
        halved->scene->tick++;
        EXPECT(world_hash(s) == world_hash(halved->scene));
    }
}

static void manual_tick_is_the_same_tick(scene *s) {
    add_floor(s);
    add_kinematic(s, block_def(s, vec(1, 0, -9), vec(4, 0.2, 9)), vec(0, 0.1, 1));
    s->def.solid = false;
    s->squeezes = true;
    actor *automatic = spawn_at(s, 0, 0);
    s->def.manual = true;
    actor *manual = spawn_at(s, 0, 0);
    for (int i = 0; i < ticks_in(s, 2); i++) {
        amble_command wanted = {.move = {3, 0, 0}, .jump = i == ticks_in(s, 0.7)};
        command(automatic, wanted);
        command(manual, wanted);
        step(s);
        EXPECT_OK(amble_character_tick(s->world, manual->id, s->dt, 0));
        refresh(manual);
        EXPECT_VECTOR(manual->now.position, automatic->now.position, 0);
    }
}

static void hover(void *context, const amble_tick *tick) {
    amble_character_set_velocity(tick->world, tick->character, world_vector(context, AXIS_Y));
    amble_character_leave_ground(tick->world, tick->character);
}

static void hook_replaces_the_walker(scene *s) {
    add_floor(s);
    s->def.update_velocity = hover;
    s->def.context = s;
    make_weightless(s);
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, 1 + SKIN, 0), MILLIMETRE);
}

static void teleport_home(void *context, const amble_tick *tick) {
    amble_character_teleport(tick->world, tick->character, world_point(context, vec(-50, SKIN, 0)));
}

static void hook_may_teleport(scene *s) {
    add_floor(s);
    add_block(s, vec(1, 0, -9), vec(2, 3, 9));
    s->def.context = s;
    s->def.on_collide = teleport_home;
    actor *hero = spawn_at(s, 0, 0);
    walk(hero, vec(WALK, 0, 0));
    run_for(s, 0.5);
    EXPECT_BETWEEN(hero->now.position.x, -50, -48);
    EXPECT_EQUAL(hero->events[AMBLE_EVENT_TELEPORTED], 1);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
}

SUITE(hooks, TEST(order_of_the_hooks, 1, FEW_VARIANTS),
      TEST(hooks_of_a_manual_character, 1, ONE_VARIANT),
      TEST(callbacks_cannot_change_the_world, 8, ONE_VARIANT),
      TEST(between_the_halves_of_a_step, 1, ONE_VARIANT),
      TEST(step_in_halves_is_the_same_step, 1, FEW_VARIANTS),
      TEST(manual_tick_is_the_same_tick, 1, FEW_VARIANTS),
      TEST(hook_replaces_the_walker, 1, FEW_VARIANTS), TEST(hook_may_teleport, 1, EVERY_VARIANT));
