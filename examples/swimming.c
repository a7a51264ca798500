/* Water is a volume. A character that is in it to the chest swims, and its command's move then acts
 * on all three axes. */
#include "setup.h"

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){-9, -5, -50}, (amble_vec3){1, 0.4, 50}); /* a quay */
    add_box(world, (amble_vec3){1, -5, -50}, (amble_vec3){9, -4, 50});   /* the bed */
    add_box(world, (amble_vec3){9, -5, -50}, (amble_vec3){10, 3, 50});   /* a cliff */

    amble_body_def river = box_def(world, (amble_vec3){1, -4, -50}, (amble_vec3){9, 0, 50});
    river.volume = AMBLE_VOLUME_WATER;
    river.surface_velocity.z = 0.5; /* the current, in m/s */
    add_body(world, river);

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position.y = 0.4;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    play(world, hero, "walked off the quay and swam across", (amble_vec3){2, 0, 0}, 6);
    play(world, hero, "dived", (amble_vec3){0, -3, 0}, 3);
    play(world, hero, "floated up", (amble_vec3){0, 0, 0}, 8);
    printf("drifts at %.2f m/s\n", state_of(world, hero).velocity.z);

    const amble_vec3 back = {-2, 0, 0};
    steer(world, hero, (amble_command){.move = back});
    run_for(world, 5);
    steer(world, hero, (amble_command){.jump = true});
    play(world, hero, "swam back and jumped out", back, 2);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
