#include "bridge.h"

#include <math.h>
#include <stdlib.h>

#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))

IMPORT("beforeUpdate") void host_before_update(void *context, const amble_tick *tick);
IMPORT("onGroundHit") void host_on_ground_hit(void *context, const amble_tick *tick);
IMPORT("afterGroundUpdate") void host_after_ground_update(void *context, const amble_tick *tick);
IMPORT("updateRotation") void host_update_rotation(void *context, const amble_tick *tick);
IMPORT("updateVelocity") void host_update_velocity(void *context, const amble_tick *tick);
IMPORT("onCollide") void host_on_collide(void *context, const amble_tick *tick);
IMPORT("afterUpdate") void host_after_update(void *context, const amble_tick *tick);
IMPORT("filter") amble_bool host_filter(void *context, const amble_filter_query *query);
IMPORT("takeImpulse") void host_take_impulse(void *context, const amble_impulse *impulse);
IMPORT("emit") void host_emit(void *context, const amble_bounds *bounds, amble_sink *sink);
IMPORT("gravity")
void host_gravity(void *context, const amble_character_id *character, const amble_vec3 *position,
                  amble_vec3 *acceleration);
IMPORT("drawLine")
void host_draw_line(void *context, const amble_vec3 *from, const amble_vec3 *to, uint32_t color);
IMPORT("beforeTick")
void host_before_tick(void *context, uint32_t id, const amble_character_id *character,
                      uint32_t tick);
IMPORT("onCorrection")
void host_on_correction(void *context, uint32_t id, amble_net_reason reason, uint32_t tick);
IMPORT("priority")
double host_priority(void *context, uint32_t client, uint32_t id, double distance);

static void before_tick(void *context, uint32_t id, amble_character_id character, uint32_t tick) {
    host_before_tick(context, id, &character, tick);
}

static amble_vec3 ask_gravity(void *context, amble_character_id character, amble_vec3 position) {
    amble_vec3 acceleration = {0, 0, 0};
    host_gravity(context, &character, &position, &acceleration);
    return acceleration;
}

static void draw_line(void *context, amble_vec3 from, amble_vec3 to, uint32_t color) {
    host_draw_line(context, &from, &to, color);
}

const amble_web_callbacks *amble_web_get_callbacks(void) {
    static const amble_web_callbacks callbacks = {
        .before_update = host_before_update,
        .on_ground_hit = host_on_ground_hit,
        .after_ground_update = host_after_ground_update,
        .update_rotation = host_update_rotation,
        .update_velocity = host_update_velocity,
        .on_collide = host_on_collide,
        .after_update = host_after_update,
        .filter = host_filter,
        .take_impulse = host_take_impulse,
        .gravity = ask_gravity,
        .emit = host_emit,
        .draw_line = draw_line,
        .before_tick = before_tick,
        .on_correction = host_on_correction,
        .priority = host_priority,
    };
    return &callbacks;
}

void *amble_web_allocate(size_t size) {
    return malloc(size);
}

void amble_web_free(void *memory) {
    free(memory);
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

amble_result amble_web_get_draw_matrices(const amble_world *world,
                                         const amble_character_id *characters, uint32_t count,
                                         double alpha, float *matrices) {
    for (size_t i = 0; i < count; i++) {
        amble_pose pose;
        amble_result result = amble_character_get_draw_pose(world, characters[i], alpha, &pose);
        if (result != AMBLE_OK) {
            return result;
        }
        write_matrix(&pose, matrices + 16 * i);
    }
    return AMBLE_OK;
}

static amble_result check_move(const amble_world *world, amble_character_id character,
                               const float *move) {
    for (int axis = 0; axis < 3; axis++) {
        if (!isfinite(move[axis])) {
            return AMBLE_ERROR_NOT_FINITE;
        }
        if (fabsf(move[axis]) > AMBLE_MAX_SPEED) {
            return AMBLE_ERROR_LIMIT;
        }
    }
    amble_command command;
    return amble_walker_get_command(world, character, &command, sizeof command);
}

static amble_result set_move(amble_world *world, amble_character_id character, const float *move) {
    amble_command command;
    amble_result result = amble_walker_get_command(world, character, &command, sizeof command);
    if (result != AMBLE_OK) {
        return result;
    }
    command.move = (amble_vec3){move[0], move[1], move[2]};
    return amble_walker_set_command(world, character, &command, sizeof command);
}

amble_result amble_web_set_moves(amble_world *world, const amble_character_id *characters,
                                 uint32_t count, const float *moves) {
    amble_result result = AMBLE_OK;
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        result = check_move(world, characters[i], moves + 3 * i);
    }
    for (size_t i = 0; i < count && result == AMBLE_OK; i++) {
        result = set_move(world, characters[i], moves + 3 * i);
    }
    return result;
}
