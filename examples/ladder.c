/* A ladder is a volume that stands before a wall. In it, moving towards the wall climbs. */
#include "setup.h"

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){-9, -1, -9}, (amble_vec3){9, 0, 9});
    add_box(world, (amble_vec3){2, 0, -2}, (amble_vec3){9, 4, 2});

    amble_body_def ladder = box_def(world, (amble_vec3){1.8, 0, -0.5}, (amble_vec3){2, 4.2, 0.5});
    ladder.volume = AMBLE_VOLUME_LADDER;
    add_body(world, ladder);

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.ground_response = 0;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    const amble_vec3 towards = {2, 0, 0};
    const amble_vec3 away = {-2, 0, 0};
    play(world, hero, "walked to the ladder and climbed", towards, 1.85);
    play(world, hero, "hung on", (amble_vec3){0, 0, 0}, 1);
    play(world, hero, "climbed down", away, 0.5);
    play(world, hero, "climbed to the top", towards, 2);
    steer(world, hero, (amble_command){.move = away});
    while (state_of(world, hero).position.y > 0.01) {
        run_for(world, 1.0 / TICK_RATE);
    }
    play(world, hero, "walked over the edge and climbed down", away, 1.0 / TICK_RATE);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
