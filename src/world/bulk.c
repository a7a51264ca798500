/* The calls on many characters at once, written on the public API. */
#include "amble/bulk.h"
#include "amble/walker.h"

#include <math.h>
#include <stdbool.h>

static bool are_given(const amble_world *world, const amble_character_id *characters,
                      uint32_t count, const void *entries) {
    return world && (count == 0 || (characters && entries));
}

/* Whether amble_walker_set_command would take the character's own command with this move. */
static bool takes_move(const amble_world *world, amble_character_id id, const float *move) {
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(move[axis]) || fabsf(move[axis]) > AMBLE_MAX_SPEED) {
            return false;
        }
    }
    amble_command command;
    if (amble_walker_get_command(world, id, &command, sizeof command) != AMBLE_OK) {
        return false;
    }
    /* Its radius may have outgrown the height that it was told to crouch to. */
    amble_character_def def;
    return command.height == 0.0 ||
           (amble_character_get_def(world, id, &def, sizeof def) == AMBLE_OK &&
            command.height >= 2.0 * def.radius);
}

static amble_result set_move(amble_world *world, amble_character_id id, const float *move) {
    amble_command command = {0};
    /* If this fails, so does the next, which also notes the argument at fault. */
    amble_walker_get_command(world, id, &command, sizeof command);
    command.move = (amble_vec3){move[0], move[1], move[2]};
    return amble_walker_set_command(world, id, &command, sizeof command);
}

amble_result amble_walker_set_moves(amble_world *world, const amble_character_id *characters,
                                    uint32_t count, const float *moves) {
    if (!are_given(world, characters, count, moves)) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_result result = AMBLE_OK;
    /* One that will be refused goes first, so that no other has changed by then. */
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        if (!takes_move(world, characters[i], moves + 3 * i)) {
            result = set_move(world, characters[i], moves + 3 * i);
        }
    }
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        result = set_move(world, characters[i], moves + 3 * i);
    }
    return result;
}

static amble_result check_readable(const amble_world *world, const amble_character_id *characters,
                                   uint32_t count, const void *entries) {
    amble_result result =
        are_given(world, characters, count, entries) ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT;
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        /* The cheapest call that checks a handle. */
        amble_command command;
        result = amble_walker_get_command(world, characters[i], &command, sizeof command);
    }
    return result;
}

amble_result amble_character_get_states(const amble_world *world,
                                        const amble_character_id *characters, uint32_t count,
                                        amble_character_state *states, size_t state_size) {
    amble_result result = check_readable(world, characters, count, states);
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        void *entry = (unsigned char *)states + i * state_size;
        result = amble_character_get_state(world, characters[i], entry, state_size);
    }
    return result;
}

static void write_matrix(const amble_pose *pose, float *matrix) {
    const amble_quat q = pose->rotation;
    const double columns[4][4] = {
        {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)},
        {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)},
        {2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)},
        {pose->position.x, pose->position.y, pose->position.z, 1},
    };
    for (int i = 0; i < 16; i++) {
        matrix[i] = (float)columns[i / 4][i % 4];
    }
}

amble_result amble_character_get_draw_matrices(const amble_world *world,
                                               const amble_character_id *characters, uint32_t count,
                                               double alpha, float *matrices) {
    amble_result result = check_readable(world, characters, count, matrices);
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        amble_pose pose;
        result = amble_character_get_draw_pose(world, characters[i], alpha, &pose);
        if (result == AMBLE_OK) {
            write_matrix(&pose, matrices + 16 * i);
        }
    }
    return result;
}
