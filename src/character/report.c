#include "character/report.h"

#include "character/contacts.h"
#include "character/events.h"
#include "character/frame.h"
#include "character/sensors.h"
#include "character/speed_loss.h"

amble_hit amble_describe_hit(const tick_context *tick, uint32_t index) {
    const motor_hit *met = &tick->motor.hits[index];
    amble_hit hit = public_hit(tick->world, &met->at);
    hit.distance = vec3_length(vec3_sub(met->foot, tick->state->previous_foot));
    hit.closing_speed = tick->is_move && tick->dt == 0.0 ? 0.0 : tick->closing_speeds[index];
    return hit;
}

static amble_event *raise_on_ground(tick_context *tick, amble_event_type type, collider_id other,
                                    const ground_contact *ground) {
    contact where = {
        .point = ground->point, .normal = ground->normal, .material = ground->material};
    return amble_raise_event(tick, type, other, ground->state == AMBLE_GROUND_AIR ? NULL : &where);
}

static void raise_crushed(tick_context *tick) {
    const push_log *log = &tick->memo->pushes;
    const pusher *by = log->count > 0 ? &log->pushers[log->count - 1] : NULL;

    capsule_shape capsule = stance_capsule(&tick->state->stance);
    contact where = {.collider = NO_COLLIDER};
    if (by) {
        where = (contact){.point = by->point,
                          .normal = by->normal,
                          .collider = by->collider,
                          .material = by->material};
    } else if (!amble_touch_deepest(&tick->motor.search, &capsule, 0.0, &where)) {
        amble_raise_event(tick, AMBLE_EVENT_CRUSHED, NO_COLLIDER_ID, NULL);
        return;
    }
    amble_raise_event(tick, AMBLE_EVENT_CRUSHED, collider_identify(tick->world, where.collider),
                      &where);
}

NEVER_INLINE void raise_move_events(tick_context *tick, const ground_contact *before) {
    const character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    if (state->flags & STATE_TELEPORTED) {
        amble_raise_event(tick, AMBLE_EVENT_TELEPORTED, NO_COLLIDER_ID, NULL);
    }
    if (state->flags & STATE_JUMPED) {
        raise_on_ground(tick, AMBLE_EVENT_JUMPED, NO_COLLIDER_ID, before);
    }
    amble_event *event =
        tick->memo->knock_speed > 0.0
            ? amble_raise_event(tick, AMBLE_EVENT_KNOCKED_BACK, NO_COLLIDER_ID, NULL)
            : NULL;
    if (event) {
        event->closing_speed = tick->memo->knock_speed;
    }
    if (state->reported_ground != AMBLE_GROUND_AIR && !is_grounded(state)) {
        raise_on_ground(tick, AMBLE_EVENT_LEFT_GROUND, state->frame_body, before);
    }
    event = state->reported_ground == AMBLE_GROUND_AIR && is_grounded(state)
                ? raise_on_ground(tick, AMBLE_EVENT_LANDED, state->frame_body, ground)
                : NULL;
    if (event) {
        /* Its frame has by now given way with a light body. */
        vec3 met = collider_is_body(ground->collider) ? amble_ground_velocity(tick)
                                                      : state->frame_velocity;
        event->closing_speed =
            max_of(vec3_dot(vec3_sub(met, tick->arrival_velocity), ground->normal), 0.0);
    }
    for (uint32_t i = 0; i < tick->motor.step_count; i++) {
        const motor_step *step = &tick->motor.steps[i];
        contact where = {.point = step->point, .normal = step->normal, .material = step->material};
        event = amble_raise_event(tick, AMBLE_EVENT_STEPPED,
                                  collider_identify(tick->world, step->collider), &where);
        if (event) {
            event->height = step->height;
        }
    }
    if ((state->flags & (STATE_CRUSHED | STATE_WAS_CRUSHED)) == STATE_CRUSHED && tick->out) {
        raise_crushed(tick);
    }
}

void amble_call_ground_hooks(const tick_context *tick) {
    const ground_contact *ground = &tick->state->stance.ground;
    const amble_character_def *def = &tick->self->def;
    if (def->on_ground_hit && is_grounded(tick->state)) {
        contact met = {.point = ground->point,
                       .normal = ground->contact_normal,
                       .face_normal = ground->normal,
                       .collider = ground->collider,
                       .piece = ground->piece,
                       .material = ground->material};
        amble_hit hit = public_hit(tick->world, &met);
        call_hook(tick, def->on_ground_hit, &hit);
    }
    call_hook(tick, def->after_ground_update, NULL);
}

NEVER_INLINE void report_hits(const tick_context *tick) {
    for (uint32_t i = 0; i < tick->motor.hit_count && tick->self->def.on_collide; i++) {
        amble_hit hit = amble_describe_hit(tick, i);
        call_hook(tick, tick->self->def.on_collide, &hit);
    }
}

void amble_report_move(tick_context *tick) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    const capsule_motor *motor = &tick->motor;
    if (state->stance.ground.state != state->reported_ground || motor->step_count > 0 ||
        memo->knock_speed > 0.0 ||
        (state->flags & (STATE_TELEPORTED | STATE_JUMPED | STATE_CRUSHED))) {
        raise_move_events(tick, &tick->ground_before);
    }
    note_speed_loss(tick);
    bool changed = tick->moved || memo->disturbed;
    if (motor->hit_count + state->contact_count > 0) {
        amble_update_contacts(tick, changed);
    }
    if (changed && (tick->world->has_had_sensors || state->sensor_count > 0)) {
        amble_update_sensors(tick);
    }
    state->reported_ground = state->stance.ground.state;
    state->flags &= ~(uint32_t)(STATE_TELEPORTED | STATE_JUMPED | STATE_PLACED);
    ASSERT(vec3_is_finite(state->stance.foot) && vec3_is_finite(state->velocity));
    ASSERT(!is_grounded(state) || state->stance.ground.collider == state->frame_body.collider);
    if (tick->self->def.on_collide) {
        report_hits(tick);
    }
    call_hook(tick, tick->self->def.after_update, NULL);
    own_block *input = tick->self->own[AMBLE_OWN_INPUT];
    if (input && !tick->is_move) {
        amble_own_fields_reset(input->layout, input->bytes, AMBLE_FIELD_ONCE);
    }
    memo->begun = false;
}
