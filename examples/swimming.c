/* Swimming. In deep water a hook takes the walker's place: drag eases the velocity towards the
 * input, now in three dimensions, and buoyancy is a force like any other. */
#include <math.h>

#include "setup.h"

#define WADING_DEPTH 0.5    /* share of the body under water at which it starts to swim */
#define FLOATING_DEPTH 0.72 /* share under water at which buoyancy equals weight */
#define WATER_RESPONSE 0.25 /* s for drag to close 63% of the gap to the wanted velocity */

typedef struct water {
    double surface; /* m */
} water;

static void swim_or_walk(void *context, const amble_tick *tick) {
    const water *pool = context;
    amble_character_state state = state_of(tick->world, tick->character);
    double submerged = fmin((pool->surface - state.position.y) / state.height, 1);
    if (submerged < WADING_DEPTH) {
        amble_walker_update_velocity(NULL, tick);
        return;
    }
    amble_vec3 wanted = command_of(tick->world, tick->character).move;
    amble_vec3 velocity = state.velocity;
    double drag = 1 - exp(-tick->dt / WATER_RESPONSE);
    velocity.x += (wanted.x - velocity.x) * drag;
    velocity.y += (wanted.y - velocity.y) * drag;
    velocity.z += (wanted.z - velocity.z) * drag;
    check(amble_character_set_velocity(tick->world, tick->character, velocity));
    lift(tick, submerged / FLOATING_DEPTH);
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_body(world, box_def(world, (amble_vec3){-9, -5, -9}, (amble_vec3){1, 1, 9})); /* a pier */
    add_body(world, box_def(world, (amble_vec3){1, -5, -9}, (amble_vec3){9, -4, 9})); /* the bed */
    add_body(world, box_def(world, (amble_vec3){9, -5, -9}, (amble_vec3){10, 3, 9})); /* a cliff */

    water pool = {.surface = 0};
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position.y = 1;
    def.update_velocity = swim_or_walk;
    def.context = &pool;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    play(world, hero, "walked off the pier and swam across", (amble_vec3){2, 0, 0}, 6);
    play(world, hero, "dived", (amble_vec3){0, -3, 0}, 3);
    play(world, hero, "floated up", (amble_vec3){0, 0, 0}, 8);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
