/* Walks a character over a floor, up a step and into a wall. */
#include <stdio.h>
#include <stdlib.h>

#include <amble/amble.h>

static void check(amble_result result) {
    if (result != AMBLE_OK) {
        fprintf(stderr, "%s\n", amble_result_message(result));
        exit(EXIT_FAILURE);
    }
}

static void add_box(amble_world *world, amble_vec3 center, amble_vec3 size) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.position = center;
    check(amble_shape_create_box(world, size, &def.shape));
    amble_body_id body;
    check(amble_body_create(world, &def, &body));
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){0, -0.5, 0}, (amble_vec3){20, 1, 20}); /* the floor */
    add_box(world, (amble_vec3){5, 0.15, 0}, (amble_vec3){4, 0.3, 4}); /* a step */
    add_box(world, (amble_vec3){7.5, 1.5, 0}, (amble_vec3){1, 3, 4});  /* a wall */

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    amble_command command = {.move = {4, 0, 0}}; /* m/s; it holds until the next command */
    check(amble_walker_set_command(world, hero, &command, sizeof command));

    for (int tick = 1; tick <= 120; tick++) {
        check(amble_world_step(world, 1.0 / 60));
        amble_character_state state;
        check(amble_character_get_state(world, hero, &state, sizeof state));
        if (tick % 30 == 0) {
            printf("%.1f s: x = %.1f, y = %.1f, %s\n", tick / 60.0, state.position.x,
                   state.position.y, state.ground == AMBLE_GROUND_STABLE ? "standing" : "falling");
        }
    }
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
