/* A ladder is a sensor on a layer of its own. While the character touches one, a hook takes the
 * walker's place and turns pushing at the rungs into climbing. */
#include <stdbool.h>

#include "setup.h"

#define LADDER_LAYER 2

/* Finds the ladder that the character touches. The hit's normal points away from the rungs. */
static bool find_ladder(const amble_world *world, const amble_character_state *state,
                        amble_hit *ladder) {
    amble_capsule body = {state->position, state->position, state->radius};
    body.a.y += state->radius;
    body.b.y += state->height - state->radius;

    amble_query_def query;
    amble_query_def_init(&query, sizeof query);
    query.mask = LADDER_LAYER;
    query.include_sensors = true;
    amble_bool found;
    check(amble_world_find_penetration(world, &body, &query, ladder, sizeof *ladder, &found));
    return found;
}

static void climb_or_walk(void *context, const amble_tick *tick) {
    amble_character_state state = state_of(tick->world, tick->character);
    amble_command command = command_of(tick->world, tick->character);
    amble_hit ladder;
    if (!find_ladder(tick->world, &state, &ladder)) {
        amble_walker_update_velocity(context, tick);
        return;
    }
    amble_vec3 velocity = command.move;
    velocity.y = -(velocity.x * ladder.normal.x + velocity.z * ladder.normal.z);
    if (state.ground == AMBLE_GROUND_STABLE && velocity.y <= 0) {
        amble_walker_update_velocity(context, tick); /* at either end, it can walk away */
        return;
    }
    if (velocity.y < 0) { /* pulling back climbs down, without letting go */
        velocity.x += velocity.y * ladder.normal.x;
        velocity.z += velocity.y * ladder.normal.z;
    }
    check(amble_character_set_velocity(tick->world, tick->character, velocity));
    lift(tick, 1);
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_body(world, box_def(world, (amble_vec3){-9, -1, -9}, (amble_vec3){9, 0, 9}));
    add_body(world, box_def(world, (amble_vec3){2, 0, -2}, (amble_vec3){9, 4, 2}));

    amble_body_def ladder = box_def(world, (amble_vec3){1.81, 0, -0.5}, (amble_vec3){2, 4.2, 0.5});
    ladder.sensor = true;
    ladder.layers = LADDER_LAYER;
    add_body(world, ladder);

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.ground_response = 0;
    def.update_velocity = climb_or_walk;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    play(world, hero, "walked to the ladder and climbed", (amble_vec3){2, 0, 0}, 1.75);
    play(world, hero, "hung on", (amble_vec3){0, 0, 0}, 1);
    play(world, hero, "climbed down", (amble_vec3){-2, 0, 0}, 0.5);
    play(world, hero, "climbed to the top", (amble_vec3){2, 0, 0}, 3);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
