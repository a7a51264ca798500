#include "dash.h"

#include <math.h>
#include <stddef.h>

#define DASH_LENGTH 2.0 /* m */
#define DASH_TIME 0.2   /* s */
#define COOLDOWN 1.5    /* s */

typedef struct dash_state {
    double cooldown;
    uint32_t count;
} dash_state;

static const amble_field button = {
    .name = "dash", .type = AMBLE_FIELD_BOOL, .flags = AMBLE_FIELD_ONCE};
static const amble_field state_fields[] = {
    {.name = "cooldown", .type = AMBLE_FIELD_DOUBLE, .max = COOLDOWN},
    {.name = "count",
     .type = AMBLE_FIELD_UINT32,
     .offset = offsetof(dash_state, count),
     .flags = AMBLE_FIELD_SHARED}};

static dash_state state_of(const amble_world *world, amble_character_id character) {
    dash_state own;
    demo_check(amble_character_get_fields(world, character, AMBLE_OWN_STATE, &own, sizeof own));
    return own;
}

static void dash_if_pressed(void *context, const amble_tick *tick) {
    (void)context;
    amble_bool pressed;
    demo_check(amble_character_get_fields(tick->world, tick->character, AMBLE_OWN_INPUT, &pressed,
                                          sizeof pressed));
    dash_state own = state_of(tick->world, tick->character);
    own.cooldown = fmax(own.cooldown - tick->dt, 0);
    if (pressed && own.cooldown == 0) {
        amble_character_state now;
        demo_check(amble_character_get_state(tick->world, tick->character, &now, sizeof now));
        amble_timed_move_def dash;
        amble_timed_move_def_init(&dash, sizeof dash);
        dash.vector = (amble_vec3){DASH_LENGTH * now.facing.x, 0, DASH_LENGTH * now.facing.z};
        dash.duration = DASH_TIME;
        demo_check(amble_timed_move_start(tick->world, tick->character, &dash));
        own = (dash_state){COOLDOWN, own.count + 1};
    }
    demo_check(amble_character_set_fields(tick->world, tick->character, AMBLE_OWN_STATE, &own,
                                          sizeof own));
}

amble_character_id dasher_create(amble_world *world, amble_vec3 position) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = position;
    def.before_update = dash_if_pressed;
    amble_character_id character;
    demo_check(amble_character_create(world, &def, &character));
    demo_check(amble_character_declare_fields(world, character, AMBLE_OWN_INPUT, &button,
                                              sizeof button, 1, sizeof(amble_bool)));
    demo_check(amble_character_declare_fields(world, character, AMBLE_OWN_STATE, state_fields,
                                              sizeof *state_fields, 2, sizeof(dash_state)));
    return character;
}

void dasher_press(amble_world *world, amble_character_id character) {
    const amble_bool pressed = true;
    demo_check(
        amble_character_set_fields(world, character, AMBLE_OWN_INPUT, &pressed, sizeof pressed));
}

uint32_t dasher_count_dashes(const amble_world *world, amble_character_id character) {
    return state_of(world, character).count;
}
