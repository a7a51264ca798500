/* A game's own modes and fields, and how they roll back. */
#include <string.h>

#include "support/runner.h"

typedef struct pilot_input {
    amble_bool boost;
    float throttle;
} pilot_input;

typedef struct pilot_state {
    double fuel;
    int32_t boosts, entries[2];
    amble_body_id target;
} pilot_state;

static const amble_field input_fields[] = {{.name = "boost",
                                            .type = AMBLE_FIELD_BOOL,
                                            .offset = offsetof(pilot_input, boost),
                                            .flags = AMBLE_FIELD_ONCE},
                                           {.name = "throttle",
                                            .type = AMBLE_FIELD_FLOAT,
                                            .offset = offsetof(pilot_input, throttle),
                                            .min = -0.1,
                                            .max = 0.1}};

static const amble_field state_fields[] = {
    {.name = "fuel",
     .type = AMBLE_FIELD_DOUBLE,
     .offset = offsetof(pilot_state, fuel),
     .min = -1,
     .max = 9,
     .initial = 1},
    {.name = "boosts", .type = AMBLE_FIELD_INT32, .offset = offsetof(pilot_state, boosts)},
    {.name = "entries",
     .type = AMBLE_FIELD_INT32,
     .offset = offsetof(pilot_state, entries),
     .count = 2},
    {.name = "target", .type = AMBLE_FIELD_BODY, .offset = offsetof(pilot_state, target)}};

static pilot_state read_pilot(const amble_world *world, amble_character_id id) {
    pilot_state state;
    EXPECT_OK(amble_character_get_fields(world, id, AMBLE_OWN_STATE, &state, sizeof state));
    return state;
}

static void write_pilot(const amble_tick *tick, const pilot_state *state) {
    EXPECT_OK(amble_character_set_fields(tick->world, tick->character, AMBLE_OWN_STATE, state,
                                         sizeof *state));
}

static void count_entry(void *context, const amble_tick *tick) {
    (void)context;
    pilot_state state = read_pilot(tick->world, tick->character);
    state.entries[0]++;
    write_pilot(tick, &state);
}

static void count_exit(void *context, const amble_tick *tick) {
    (void)context;
    pilot_state state = read_pilot(tick->world, tick->character);
    state.entries[1]++;
    write_pilot(tick, &state);
}

/* Rises at 2 m/s while the fuel lasts. */
static void run_jet(void *context, const amble_tick *tick) {
    pilot_state state = read_pilot(tick->world, tick->character);
    pilot_input input;
    EXPECT_OK(amble_character_get_fields(tick->world, tick->character, AMBLE_OWN_INPUT, &input,
                                         sizeof input));
    if (state.fuel < 1e-6) {
        EXPECT_OK(amble_character_set_mode(tick->world, tick->character, AMBLE_MODE_WALK));
        return;
    }
    state.fuel -= tick->dt;
    state.boosts += input.boost != 0;
    write_pilot(tick, &state);
    EXPECT_OK(amble_character_set_velocity(tick->world, tick->character,
                                           world_velocity(context, vec(0, 2, 0))));
}

static amble_mode add_jet(scene *s, amble_motion motion) {
    amble_mode_def def;
    amble_mode_def_init(&def, sizeof def);
    def.name = "jet";
    def.motion = motion;
    def.context = s;
    def.enter = count_entry;
    def.update = run_jet;
    def.leave = count_exit;
    amble_mode jet = 0;
    EXPECT_OK(amble_world_add_mode(s->world, &def, &jet));
    return jet;
}

static actor *spawn_pilot(scene *s, double x) {
    actor *hero = spawn_at(s, x, 0);
    EXPECT_OK(amble_character_declare_fields(s->world, hero->id, AMBLE_OWN_INPUT, input_fields,
                                             sizeof *input_fields, COUNT(input_fields),
                                             sizeof(pilot_input)));
    EXPECT_OK(amble_character_declare_fields(s->world, hero->id, AMBLE_OWN_STATE, state_fields,
                                             sizeof *state_fields, COUNT(state_fields),
                                             sizeof(pilot_state)));
    return hero;
}

static amble_result give_input(const actor *hero, pilot_input input) {
    return amble_character_set_fields(hero->scene->world, hero->id, AMBLE_OWN_INPUT, &input,
                                      sizeof input);
}

static void own_mode_is_entered_run_and_left(scene *s) {
    add_floor(s);
    amble_mode jet = add_jet(s, AMBLE_MOTION_EXACT);
    actor *hero = spawn_pilot(s, 0);
    set_mode(hero, jet);
    add_force(hero, vec(9, 0, 0), AMBLE_VELOCITY_CHANGE);
    EXPECT_OK(give_input(hero, (pilot_input){.boost = true}));
    EXPECT_OK(give_input(hero, (pilot_input){.throttle = 0.1F}));
    run_for(s, 1);
    EXPECT_VECTOR(hero->now.position, vec(0, 2 + SKIN, 0), MILLIMETRE);
    EXPECT_EQUAL(hero->now.mode, jet);
    EXPECT_NEAR(hero->now.mode_time, 1, 1e-9);
    step(s);
    pilot_state state = read_pilot(s->world, hero->id);
    EXPECT(state.boosts == 1 && state.entries[0] == 1 && state.entries[1] == 1);
    EXPECT_NEAR(hero->now.velocity.y, 2 - GRAVITY * s->dt, 1e-6);
    EXPECT_EQUAL(hero->latest[AMBLE_EVENT_MODE_CHANGED].previous_mode, jet);
    EXPECT(strcmp(amble_world_get_mode_name(s->world, jet), "jet") == 0);
}

/* One character in each mode, and one in a dash. */
static void stage_every_mode(scene *s) {
    add_floor(s);
    add_volume(s, AMBLE_VOLUME_WATER, vec(-12, 0, -9), vec(-8, 3, 9));
    add_block(s, vec(-6, 0, 1), vec(-4, 4, 5));
    add_volume(s, AMBLE_VOLUME_LADDER, vec(-6, 0, 0.8), vec(-4, 4, 1));
    add_kinematic(s, block_def(s, vec(-1, 0, 0.6), vec(1, 2, 9)), vec(0.2, 0, 0));
    amble_mode jet = add_jet(s, AMBLE_MOTION_FREE);
    s->def.mantle_height = 1;
    for (int i = 0; i < 6; i++) {
        command(spawn_pilot(s, 5 * i - 10), (amble_command){.move = {0, 0, 2}, .jump = i == 2});
    }
    set_mode(&s->actors[3], AMBLE_MODE_FLY);
    set_mode(&s->actors[4], jet);
    start_move(&s->actors[5], (amble_timed_move_def){.vector = {3, 1, 0}, .duration = 0.9});
}

static void every_mode_rolls_back(scene *s) {
    enum { CAPACITY = 1 << 14 };
    stage_every_mode(s);
    run_for(s, 0.5);
    const amble_mode modes[] = {AMBLE_MODE_SWIM, AMBLE_MODE_CLIMB, AMBLE_MODE_MANTLE,
                                AMBLE_MODE_FLY};
    for (int i = 0; i < COUNT(modes); i++) {
        EXPECT_EQUAL(s->actors[i].now.mode, modes[i]);
    }
    EXPECT_OK(give_input(&s->actors[4], (pilot_input){.boost = true}));
    uint8_t *saved = scene_allocate(s, CAPACITY);
    size_t size = 0;
    EXPECT_OK(amble_world_save(s->world, NULL, 0, saved, CAPACITY, &size));
    run_for(s, 2);
    scene *fresh = scene_twin(s);
    stage_every_mode(fresh);
    uint64_t expected = world_hash(s);
    scene *const worlds[] = {s, fresh};
    for (int i = 0; i < COUNT(worlds); i++) {
        EXPECT_OK(amble_world_restore(worlds[i]->world, saved, size));
        run_for(worlds[i], 2);
        EXPECT(world_hash(worlds[i]) == expected);
        EXPECT_EQUAL(read_pilot(worlds[i]->world, worlds[i]->actors[4].id).boosts, 1);
    }
}

static void saved_fields_follow_their_names(scene *s) {
    actor *old = spawn_pilot(s, 0);
    pilot_state state = {.fuel = 7.5, .boosts = -3};
    uint64_t before = world_hash(s);
    EXPECT_OK(amble_character_set_fields(s->world, old->id, AMBLE_OWN_STATE, &state, sizeof state));
    EXPECT(world_hash(s) != before);
    uint8_t saved[2048];
    size_t size = 0;
    EXPECT_OK(amble_character_save(s->world, old->id, NULL, 0, saved, sizeof saved, &size));
    actor *patched = spawn_pilot(s, 5);
    const amble_field fields[] = {
        {.name = "mana", .type = AMBLE_FIELD_FLOAT, .initial = 4},
        {.name = "boosts", .type = AMBLE_FIELD_FLOAT, .offset = 4},
        {.name = "fuel", .type = AMBLE_FIELD_FLOAT, .offset = 8, .max = 5}};
    float values[3];
    EXPECT_OK(amble_character_declare_fields(s->world, patched->id, AMBLE_OWN_STATE, fields,
                                             sizeof *fields, 3, sizeof values));
    EXPECT_OK(amble_character_restore(s->world, patched->id, saved, size));
    EXPECT_OK(
        amble_character_get_fields(s->world, patched->id, AMBLE_OWN_STATE, values, sizeof values));
    EXPECT_VECTOR(vec(values[0], values[1], values[2]), vec(4, -3, 5), 0);
    EXPECT_RESULT(amble_character_restore(s->world, spawn_at(s, 9, 0)->id, saved, size),
                  AMBLE_ERROR_STATE_MISMATCH);
}

static void expect_refused(scene *s, uint64_t hash, amble_result result, amble_result expected,
                           const char *cause) {
    describe(s, "%s", cause);
    EXPECT_RESULT(result, expected);
    EXPECT(strcmp(amble_world_last_error(s->world), cause) == 0 && world_hash(s) == hash);
}

static void bad_input_is_named_and_changes_nothing(scene *s) {
    amble_mode jet = add_jet(s, AMBLE_MOTION_FREE);
    actor *hero = spawn_pilot(s, 0);
    amble_world *world = s->world;
    uint64_t hash = world_hash(s);
    expect_refused(s, hash, amble_character_set_mode(world, hero->id, jet + 1),
                   AMBLE_ERROR_UNKNOWN_MODE, "mode");
    expect_refused(s, hash, give_input(hero, (pilot_input){true, NAN}), AMBLE_ERROR_NOT_FINITE,
                   "throttle");
    expect_refused(s, hash, give_input(hero, (pilot_input){true, 0.2F}),
                   AMBLE_ERROR_VALUE_OUT_OF_RANGE, "throttle");
    expect_refused(s, hash, amble_character_set_fields(world, hero->id, AMBLE_OWN_INPUT, &hash, 4),
                   AMBLE_ERROR_STRUCT_SIZE, "values");
    const struct {
        amble_field second;
        size_t size;
        amble_result result;
        const char *cause;
    } lists[] = {
        {{.name = "b", .offset = 4}, AMBLE_MAX_INPUT_SIZE + 1, AMBLE_ERROR_LIMIT, "size"},
        {{.name = "b", .offset = 6}, 8, AMBLE_ERROR_VALUE_OUT_OF_RANGE, "offset"},
        {{.name = "b", .offset = 2}, 8, AMBLE_ERROR_VALUE_OUT_OF_RANGE, "offset"},
        {{.name = "a", .offset = 4}, 8, AMBLE_ERROR_DUPLICATE, "name"},
        {{.offset = 4}, 8, AMBLE_ERROR_NULL_ARGUMENT, "name"},
        {{.name = "b", .offset = 4, .initial = 2}, 8, AMBLE_ERROR_VALUE_OUT_OF_RANGE, "initial"},
        {{.name = "b", .offset = 4, .type = AMBLE_FIELD_BODY},
         16,
         AMBLE_ERROR_VALUE_OUT_OF_RANGE,
         "type"}};
    for (int i = 0; i < COUNT(lists); i++) {
        const amble_field fields[] = {{.name = "a"}, lists[i].second};
        expect_refused(s, hash,
                       amble_character_declare_fields(world, hero->id, AMBLE_OWN_INPUT, fields,
                                                      sizeof *fields, 2, lists[i].size),
                       lists[i].result, lists[i].cause);
    }
    amble_mode_def mode;
    amble_mode_def_init(&mode, sizeof mode);
    mode.name = "swim";
    expect_refused(s, hash, amble_world_add_mode(world, &mode, &jet), AMBLE_ERROR_DUPLICATE,
                   "name");
    EXPECT_RESULT(amble_world_find_mode(world, "glide", &jet), AMBLE_ERROR_UNKNOWN_MODE);
    amble_timed_move_def move;
    amble_timed_move_def_init(&move, sizeof move);
    expect_refused(s, hash, amble_timed_move_start(world, hero->id, &move),
                   AMBLE_ERROR_VALUE_OUT_OF_RANGE, "duration");
    move.duration = 1;
    for (int i = 0; i < AMBLE_MAX_TIMED_MOVES; i++) {
        EXPECT_OK(amble_timed_move_start(world, hero->id, &move));
    }
    hash = world_hash(s);
    expect_refused(s, hash, amble_timed_move_start(world, hero->id, &move), AMBLE_ERROR_LIMIT,
                   "timed moves");
}

static void state_of_an_unknown_mode_is_refused(scene *s) {
    set_mode(spawn_pilot(s, 0), add_jet(s, AMBLE_MOTION_FREE));
    uint8_t saved[2048];
    size_t size = 0;
    EXPECT_OK(amble_world_save(s->world, NULL, 0, saved, sizeof saved, &size));
    scene *other = scene_twin(s);
    spawn_pilot(other, 0);
    uint64_t hash = world_hash(other);
    expect_refused(other, hash, amble_world_restore(other->world, saved, size),
                   AMBLE_ERROR_UNKNOWN_MODE, "mode");
}

SUITE(own_modes, TEST(own_mode_is_entered_run_and_left, 1, FEW_VARIANTS),
      TEST(every_mode_rolls_back, 1, FEW_VARIANTS),
      TEST(saved_fields_follow_their_names, 1, ONE_VARIANT),
      TEST(bad_input_is_named_and_changes_nothing, 1, ONE_VARIANT),
      TEST(state_of_an_unknown_mode_is_refused, 1, ONE_VARIANT));
