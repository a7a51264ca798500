#include "athlete.h"

#include <math.h>
#include <stddef.h>

#define INPUT(member)                                                                              \
    .name = #member, .offset = offsetof(athlete_input, member), .type = AMBLE_FIELD_BOOL
#define STATE(member) .name = #member, .offset = offsetof(athlete_state, member)

static const amble_field input_fields[] = {
    {INPUT(sprint)},
    {INPUT(dash), .flags = AMBLE_FIELD_ONCE},
    {INPUT(taunt), .flags = AMBLE_FIELD_ONCE | AMBLE_FIELD_SHARED}};
static const amble_field state_fields[] = {
    {STATE(stamina), .type = AMBLE_FIELD_DOUBLE, .max = STAMINA, .initial = STAMINA},
    {STATE(cooldown), .type = AMBLE_FIELD_DOUBLE, .max = COOLDOWN},
    {STATE(dashes), .type = AMBLE_FIELD_UINT32, .flags = AMBLE_FIELD_SHARED}};

amble_result athlete_press(amble_world *world, amble_character_id character, athlete_input input) {
    return amble_character_set_fields(world, character, AMBLE_OWN_INPUT, &input, sizeof input);
}

athlete_input athlete_get_input(const amble_world *world, amble_character_id character) {
    athlete_input input = {0};
    amble_character_get_fields(world, character, AMBLE_OWN_INPUT, &input, sizeof input);
    return input;
}

athlete_state athlete_get_state(const amble_world *world, amble_character_id character) {
    athlete_state state = {0};
    amble_character_get_fields(world, character, AMBLE_OWN_STATE, &state, sizeof state);
    return state;
}

static void dash(const amble_tick *tick) {
    amble_character_state now;
    amble_character_get_state(tick->world, tick->character, &now, sizeof now);
    amble_timed_move_def move;
    amble_timed_move_def_init(&move, sizeof move);
    move.vector = (amble_vec3){DASH_LENGTH * now.facing.x, DASH_LENGTH * now.facing.y,
                               DASH_LENGTH * now.facing.z};
    move.duration = DASH_TIME;
    amble_timed_move_start(tick->world, tick->character, &move);
}

static void use_abilities(void *context, const amble_tick *tick) {
    (void)context;
    athlete_input input = athlete_get_input(tick->world, tick->character);
    athlete_state own = athlete_get_state(tick->world, tick->character);
    amble_command command;
    amble_walker_get_command(tick->world, tick->character, &command, sizeof command);
    command.forward = input.sprint && own.stamina > 0 ? SPRINT_SPEED : 0;
    amble_walker_set_command(tick->world, tick->character, &command, sizeof command);

    own.stamina =
        input.sprint ? fmax(own.stamina - tick->dt, 0) : fmin(own.stamina + tick->dt, STAMINA);
    own.cooldown = fmax(own.cooldown - tick->dt, 0);
    if (input.dash && own.cooldown == 0) {
        dash(tick);
        own.cooldown = COOLDOWN;
        own.dashes++;
    }
    amble_character_set_fields(tick->world, tick->character, AMBLE_OWN_STATE, &own, sizeof own);
}

amble_result athlete_train(amble_world *world, amble_character_id character) {
    amble_character_def def;
    amble_result result = amble_character_get_def(world, character, &def, sizeof def);
    def.before_update = use_abilities;
    def.mantle_height = 1;
    result = result ? result : amble_character_set_def(world, character, &def);
    result = result
                 ? result
                 : amble_character_declare_fields(world, character, AMBLE_OWN_INPUT, input_fields,
                                                  sizeof *input_fields, 3, sizeof(athlete_input));
    return result ? result
                  : amble_character_declare_fields(world, character, AMBLE_OWN_STATE, state_fields,
                                                   sizeof *state_fields, 3, sizeof(athlete_state));
}
