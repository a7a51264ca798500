/* A wall run with a wall jump, as a mode of the game's own. A character that meets a wall in the
 * air at speed runs along it under less gravity. The wall may be moving. */
#include <stddef.h>

#include "setup.h"

#define LEAST_SPEED 5.0 /* m/s along the wall */
#define LONGEST_RUN 1.5 /* s */
#define GRAVITY_SHARE 0.2
#define MOST_LEAN 0.2 /* the sine of a wall's tilt */
#define REACH 0.2     /* m beyond the capsule */
#define JUMP_UP 5.0   /* m/s */
#define JUMP_OUT 4.0  /* m/s */

typedef struct wall_state {
    amble_vec3 normal; /* of the latest wall that it ran on; zero once it has stood */
} wall_state;

static const amble_field state_fields[] = {{.name = "wall normal",
                                            .type = AMBLE_FIELD_VEC3,
                                            .offset = offsetof(wall_state, normal),
                                            .flags = AMBLE_FIELD_SHARED}};

/* Relative to what it rides, which during the run is the wall. */
static amble_vec3 velocity_along(const amble_character_state *state, amble_vec3 normal) {
    amble_vec3 own = add_scaled(state->velocity, state->ground_velocity, -1);
    return add_scaled(own, normal, -dot(own, normal));
}

static void set_own_velocity(const amble_tick *tick, amble_vec3 own) {
    amble_vec3 carried = state_of(tick->world, tick->character).ground_velocity;
    check(amble_character_set_velocity(tick->world, tick->character, add_scaled(carried, own, 1)));
}

static void start_at_wall(void *context, const amble_tick *tick) {
    const amble_mode *wall_run = context;
    amble_character_state state = state_of(tick->world, tick->character);
    wall_state wall;
    GET(tick->world, tick->character, AMBLE_OWN_STATE, &wall);
    amble_vec3 normal = tick->hit->normal;
    /* It cannot take the same wall twice in one flight. */
    if (state.mode == AMBLE_MODE_WALK && state.ground == AMBLE_GROUND_AIR &&
        !AMBLE_IS_NULL(tick->hit->body) && fabs(normal.y) < MOST_LEAN &&
        dot(normal, wall.normal) < 0.5 &&
        length(level(velocity_along(&state, normal))) >= LEAST_SPEED) {
        wall.normal = normal;
        SET(tick->world, tick->character, AMBLE_OWN_STATE, &wall);
        check(amble_character_set_mode(tick->world, tick->character, *wall_run));
    }
}

static void forget_wall(void *context, const amble_tick *tick) {
    (void)context;
    const wall_state none = {{0, 0, 0}};
    SET(tick->world, tick->character, AMBLE_OWN_STATE, &none);
}

static bool find_wall(const amble_tick *tick, amble_hit *hit) {
    amble_character_state state = state_of(tick->world, tick->character);
    wall_state wall;
    GET(tick->world, tick->character, AMBLE_OWN_STATE, &wall);
    amble_bool found;
    check(amble_world_cast_ray(tick->world, add_scaled(state.position, state.up, state.height / 2),
                               scale(wall.normal, -(state.radius + REACH)), NULL, hit, sizeof *hit,
                               &found));
    return found;
}

static void run_along_wall(void *context, const amble_tick *tick) {
    (void)context;
    amble_hit hit;
    if (!find_wall(tick, &hit)) {
        check(amble_character_set_mode(tick->world, tick->character, AMBLE_MODE_WALK));
        return;
    }
    check(amble_character_hold_on(tick->world, tick->character, hit.body));
    const wall_state wall = {hit.normal};
    SET(tick->world, tick->character, AMBLE_OWN_STATE, &wall);

    amble_character_state state = state_of(tick->world, tick->character);
    amble_vec3 along = velocity_along(&state, wall.normal);
    bool jumps = command_of(tick->world, tick->character).jump;
    if (jumps) {
        amble_vec3 outwards = add_scaled(level(along), wall.normal, JUMP_OUT);
        set_own_velocity(tick, add_scaled(outwards, state.up, JUMP_UP));
        check(amble_walker_report_jump(tick->world, tick->character));
    } else {
        set_own_velocity(tick, state.mode_time == 0 ? level(along) : along);
    }
    if (jumps || state.mode_time >= LONGEST_RUN || length(level(along)) < LEAST_SPEED ||
        (state.touched & AMBLE_TOUCHED_BELOW)) {
        check(amble_character_set_mode(tick->world, tick->character, AMBLE_MODE_WALK));
    }
}

static amble_vec3 travel_in(amble_world *world, amble_character_id hero, double seconds) {
    amble_vec3 start = state_of(world, hero).position;
    run_for(world, seconds);
    return add_scaled(state_of(world, hero).position, start, -1);
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){-9, -1, -9}, (amble_vec3){40, 0, 9});
    add_box(world, (amble_vec3){0, 0, -2}, (amble_vec3){20, 5, -1});

    amble_mode_def mode;
    amble_mode_def_init(&mode, sizeof mode);
    mode.name = "wall run";
    mode.motion = AMBLE_MOTION_FREE;
    mode.gravity_scale = GRAVITY_SHARE;
    mode.update = run_along_wall;
    amble_mode wall_run;
    check(amble_world_add_mode(world, &mode, &wall_run));

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.ground_response = 0;
    def.context = &wall_run;
    def.on_collide = start_at_wall;
    def.on_ground_hit = forget_wall;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));
    DECLARE(world, hero, AMBLE_OWN_STATE, state_fields, wall_state);

    /* It meets the wall near the top of a jump. */
    steer(world, hero, (amble_command){.move = {8, 0, -1.4}, .jump = true});
    run_for(world, 0.5);
    amble_vec3 run = travel_in(world, hero, 1);
    printf("ran on the wall: %.2f m along, %.2f m down\n", run.x, -run.y);
    steer(world, hero, (amble_command){.jump = true});
    amble_vec3 jump = travel_in(world, hero, 0.5);
    printf("jumped off: %.2f m up, %.2f m out\n", jump.y, jump.z);
    play(world, hero, "landed", (amble_vec3){0, 0, 0}, 1);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
