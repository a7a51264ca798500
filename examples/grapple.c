/* A grapple that hooks into fixed scenery. Swinging on its rope is a mode of the game's own, and
 * reeling in is a timed move. A jump lets go. */
#include <stddef.h>

#include "setup.h"

#define RANGE 30.0      /* m */
#define HAND 1.5        /* m above the foot */
#define REEL_SPEED 10.0 /* m/s */
#define REEL_GAP 1.0    /* m below the hook at which the hand arrives */

typedef struct grapple_input {
    amble_vec3 aim; /* fires it that way, unless zero */
    amble_bool reel;
} grapple_input;

typedef struct rope {
    amble_vec3 pivot; /* m; the hook, less the hand's height, so that the foot swings about it */
    double length;    /* m */
} rope;

static const amble_field input_fields[] = {
    {"aim", .type = AMBLE_FIELD_VEC3, .offset = offsetof(grapple_input, aim),
     .flags = AMBLE_FIELD_ONCE, .min = -1, .max = 1},
    {"reel", .type = AMBLE_FIELD_BOOL, .offset = offsetof(grapple_input, reel),
     .flags = AMBLE_FIELD_ONCE}};

static const amble_field state_fields[] = {
    {"pivot", .type = AMBLE_FIELD_VEC3, .offset = offsetof(rope, pivot),
     .flags = AMBLE_FIELD_SHARED},
    {"length", .type = AMBLE_FIELD_DOUBLE, .offset = offsetof(rope, length)}};

static void fire_if_aimed(void *context, const amble_tick *tick) {
    const amble_mode *swing = context;
    grapple_input input;
    GET(tick->world, tick->character, AMBLE_OWN_INPUT, &input);
    if (length(input.aim) == 0) {
        return;
    }
    amble_character_state state = state_of(tick->world, tick->character);
    amble_hit hit;
    amble_bool found;
    check(amble_world_cast_ray(tick->world, add_scaled(state.position, state.up, HAND),
                               scale(input.aim, RANGE / length(input.aim)), NULL, &hit, sizeof hit,
                               &found));
    if (found) {
        const rope line = {add_scaled(hit.point, state.up, -HAND), hit.distance};
        SET(tick->world, tick->character, AMBLE_OWN_STATE, &line);
        check(amble_character_set_mode(tick->world, tick->character, *swing));
    }
}

static void reel_in(const amble_tick *tick, const rope *line) {
    amble_character_state state = state_of(tick->world, tick->character);
    amble_timed_move_def pull;
    amble_timed_move_def_init(&pull, sizeof pull);
    pull.path = AMBLE_PATH_TO;
    pull.vector = add_scaled(line->pivot, state.up, -REEL_GAP);
    pull.duration = fmax(line->length / REEL_SPEED, tick->dt);
    check(amble_timed_move_start(tick->world, tick->character, &pull));
}

/* Amble will move it by (velocity + gravity dt / 2) dt. The rope pulls just hard enough for that
 * move to end within its length, which keeps a swing's energy. */
static void pull_taut(const amble_tick *tick, const rope *line) {
    amble_character_state state = state_of(tick->world, tick->character);
    amble_vec3 out = add_scaled(state.position, line->pivot, -1);
    amble_vec3 end =
        add_scaled(out, add_scaled(state.velocity, state.gravity, tick->dt / 2), tick->dt);
    double excess = dot(end, end) - line->length * line->length;
    if (excess > 0 && length(out) > 0) {
        amble_vec3 outwards = scale(out, 1 / length(out));
        double reach = dot(end, outwards);
        double back = reach - sqrt(fmax(reach * reach - excess, 0));
        check(amble_character_set_velocity(tick->world, tick->character,
                                           add_scaled(state.velocity, outwards, -back / tick->dt)));
    }
}

static void swing_on_rope(void *context, const amble_tick *tick) {
    (void)context;
    grapple_input input;
    rope line;
    GET(tick->world, tick->character, AMBLE_OWN_INPUT, &input);
    GET(tick->world, tick->character, AMBLE_OWN_STATE, &line);
    if (input.reel) {
        reel_in(tick, &line);
    }
    if (input.reel || command_of(tick->world, tick->character).jump) {
        check(amble_character_set_mode(tick->world, tick->character, AMBLE_MODE_WALK));
    } else {
        pull_taut(tick, &line);
    }
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){-9, 11.5, -2}, (amble_vec3){30, 12, 2}); /* a beam */

    amble_mode_def mode;
    amble_mode_def_init(&mode, sizeof mode);
    mode.name = "swing";
    mode.motion = AMBLE_MOTION_FREE;
    mode.update = swing_on_rope;
    amble_mode swing;
    check(amble_world_add_mode(world, &mode, &swing));

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position.y = 5;
    def.context = &swing;
    def.before_update = fire_if_aimed;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));
    DECLARE(world, hero, AMBLE_OWN_INPUT, input_fields, grapple_input);
    DECLARE(world, hero, AMBLE_OWN_STATE, state_fields, rope);

    const amble_vec3 still = {0, 0, 0};
    const grapple_input fire = {.aim = {sqrt(0.75), 0.5, 0}};
    SET(world, hero, AMBLE_OWN_INPUT, &fire);
    play(world, hero, "hooked the beam, 10 m away", still, 1.0 / TICK_RATE);
    double fastest = 0;
    while (state_of(world, hero).velocity.x > 0) {
        fastest = fmax(fastest, length(state_of(world, hero).velocity));
        run_for(world, 1.0 / TICK_RATE);
    }
    printf("passed the bottom at %.1f m/s\n", fastest);
    show(world, hero, "swung across");

    const grapple_input reel = {.reel = true};
    SET(world, hero, AMBLE_OWN_INPUT, &reel);
    play(world, hero, "reeled in", still, 1);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
