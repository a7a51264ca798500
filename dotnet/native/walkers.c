/* The game loop of Bench/Loops.cs in C, which the benchmark loads to time both in one process. */
#include "amble/amble.h"

/* Each tick, steers every walker, steps, and reads every position. `moves` has three floats for
 * each. Returns the sum of the heights that it read. */
AMBLE_API double play_in_c(amble_world *world, const amble_character_id *walkers, uint32_t count,
                           const float *moves, uint32_t ticks) {
    double heights = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < count; i++) {
            const float *move = moves + 3 * i;
            const amble_command command = {.move = {move[0], move[1], move[2]}};
            amble_walker_set_command(world, walkers[i], &command, sizeof command);
        }
        amble_world_step(world, 1.0 / 60);
        for (size_t i = 0; i < count; i++) {
            amble_character_state state;
            amble_character_get_state(world, walkers[i], &state, sizeof state);
            heights += state.position.y;
        }
    }
    return heights;
}
