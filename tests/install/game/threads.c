/* Steps a world on the installed pool, and succeeds if a character falls. */
#include <amble/amble.h>
#include <amble/pool.h>

int main(void) {
    amble_pool *pool;
    if (amble_pool_create(2, &pool) != AMBLE_OK)
        return 1;
    amble_world_def world_def;
    amble_world_def_init(&world_def, sizeof world_def);
    world_def.parallel_for = amble_pool_parallel_for;
    world_def.parallel_for_context = pool;
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);

    amble_world *world = NULL;
    amble_character_id hero;
    amble_character_state state;
    int fell = amble_world_create(&world_def, &world) == AMBLE_OK &&
               amble_character_create(world, &def, &hero) == AMBLE_OK &&
               amble_world_step(world, 0.1) == AMBLE_OK &&
               amble_character_get_state(world, hero, &state, sizeof state) == AMBLE_OK &&
               state.position.y < 0;
    amble_world_destroy(world);
    amble_pool_destroy(pool);
    return !fell;
}
