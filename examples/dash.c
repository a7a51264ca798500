/* A dash is a timed move along the facing. Its button and its cooldown are declared fields, so a
 * rollback takes them along. */
#include "setup.h"

#define DASH_LENGTH 4.0 /* m */
#define DASH_TIME 0.2   /* s */
#define COOLDOWN 1.0    /* s from one dash to the next */

static const amble_field input_fields[] = {
    {.name = "dash", .type = AMBLE_FIELD_BOOL, .flags = AMBLE_FIELD_ONCE}};
static const amble_field state_fields[] = {
    {.name = "cooldown", .type = AMBLE_FIELD_DOUBLE, .max = COOLDOWN}};

static void dash_if_pressed(void *context, const amble_tick *tick) {
    (void)context;
    amble_bool pressed;
    double cooldown;
    GET(tick->world, tick->character, AMBLE_OWN_INPUT, &pressed);
    GET(tick->world, tick->character, AMBLE_OWN_STATE, &cooldown);
    cooldown = fmax(cooldown - tick->dt, 0);
    if (pressed && cooldown == 0) {
        amble_timed_move_def dash;
        amble_timed_move_def_init(&dash, sizeof dash);
        dash.vector = scale(state_of(tick->world, tick->character).facing, DASH_LENGTH);
        dash.duration = DASH_TIME;
        check(amble_timed_move_start(tick->world, tick->character, &dash));
        /* On the ground it would roll a little way over an edge. */
        check(amble_character_leave_ground(tick->world, tick->character));
        cooldown = COOLDOWN;
    }
    SET(tick->world, tick->character, AMBLE_OWN_STATE, &cooldown);
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){-9, -1, -2}, (amble_vec3){0.5, 0, 2});
    add_box(world, (amble_vec3){3.5, -1, -2}, (amble_vec3){9, 0, 2});
    add_box(world, (amble_vec3){7, 0, -2}, (amble_vec3){7.05, 3, 2});

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.facing = (amble_vec3){1, 0, 0};
    def.before_update = dash_if_pressed;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));
    DECLARE(world, hero, AMBLE_OWN_INPUT, input_fields, amble_bool);
    DECLARE(world, hero, AMBLE_OWN_STATE, state_fields, double);

    const amble_vec3 still = {0, 0, 0};
    const amble_bool pressed = true;
    SET(world, hero, AMBLE_OWN_INPUT, &pressed);
    play(world, hero, "half-way over a gap", still, 0.1);
    uint8_t saved[4096];
    size_t size;
    check(amble_character_save(world, hero, NULL, 0, saved, sizeof saved, &size));
    play(world, hero, "across, and rested", still, 1);
    check(amble_character_restore(world, hero, saved, size));
    play(world, hero, "rolled back, and across again", still, 0.3);
    SET(world, hero, AMBLE_OWN_INPUT, &pressed);
    play(world, hero, "pressed too soon", still, 1);
    SET(world, hero, AMBLE_OWN_INPUT, &pressed);
    play(world, hero, "dashed into a thin wall", still, 0.5);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
