#include "bridge.h"

#include <stdlib.h>

#define IMPORT(name) __attribute__((import_module("host"), import_name(name)))

IMPORT("beforeUpdate") void host_before_update(void *context, const amble_tick *tick);
IMPORT("onGroundHit") void host_on_ground_hit(void *context, const amble_tick *tick);
IMPORT("afterGroundUpdate") void host_after_ground_update(void *context, const amble_tick *tick);
IMPORT("updateRotation") void host_update_rotation(void *context, const amble_tick *tick);
IMPORT("updateVelocity") void host_update_velocity(void *context, const amble_tick *tick);
IMPORT("onCollide") void host_on_collide(void *context, const amble_tick *tick);
IMPORT("afterUpdate") void host_after_update(void *context, const amble_tick *tick);
IMPORT("enterMode") void host_enter_mode(void *context, const amble_tick *tick);
IMPORT("turnInMode") void host_turn_in_mode(void *context, const amble_tick *tick);
IMPORT("updateMode") void host_update_mode(void *context, const amble_tick *tick);
IMPORT("leaveMode") void host_leave_mode(void *context, const amble_tick *tick);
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
IMPORT("stepBodies")
void host_step_bodies(void *context, uint32_t tick, amble_net_body_step *bodies, uint32_t count);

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
        .enter_mode = host_enter_mode,
        .turn_in_mode = host_turn_in_mode,
        .update_mode = host_update_mode,
        .leave_mode = host_leave_mode,
        .filter = host_filter,
        .take_impulse = host_take_impulse,
        .gravity = ask_gravity,
        .emit = host_emit,
        .draw_line = draw_line,
        .before_tick = before_tick,
        .on_correction = host_on_correction,
        .priority = host_priority,
        .step_bodies = host_step_bodies,
    };
    return &callbacks;
}

void *amble_web_allocate(size_t size) {
    return malloc(size);
}

void amble_web_free(void *memory) {
    free(memory);
}
