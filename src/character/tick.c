/* The order of a tick. */
#include "character/tick.h"

NEVER_INLINE void run_hook(const tick_context *tick, amble_hook_fn hook, const amble_hit *hit) {
    const amble_tick call = {tick->dt, world_character_id(tick->world, tick->index), tick->world,
                             hit,      (tick->memo->flags & AMBLE_TICK_REPLAY) != 0, 0};
    hook(tick->self->def.context, &call);
}

ALWAYS_INLINE void call_hook(const tick_context *tick, amble_hook_fn hook, const amble_hit *hit) {
    if (hook) {
        run_hook(tick, hook, hit);
    }
}

ALWAYS_INLINE void start_tick(tick_context *tick, double dt, uint32_t flags) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    tick->dt = memo->dt = dt;
    memo->flags = flags;
    memo->begun = true;
    memo->carried = memo->disturbed = memo->jumped = false;
    memo->was_crushed = (state->flags & STATE_CRUSHED) != 0;
    memo->pusher_count = memo->shift_count = tick->motor.search.shift_count = 0;
    memo->knock_speed = 0.0;
    memo->owed = VEC3_ZERO;
    memo->last_travel_squared =
        vec3_length_squared(vec3_sub(state->stance.foot, state->previous_foot));
    memo->filter_foot = state->previous_foot = state->stance.foot;
    state->previous_up = state->stance.up;
    state->previous_facing = state->facing;
    state->previous_step_offset = state->step_offset;
    state->previous_ground = state->reported_ground;
    state->step_rise = 0.0;
    state->touched = 0;
}

ALWAYS_INLINE bool ground_may_move(const amble_world *world, const character_state *state) {
    uint32_t collider = state->stance.ground.collider;
    if (!collider_is_body(collider) || collider >= world->body_slots.all.count) {
        return true;
    }
    return body_is_mover(&world->bodies[collider]) || world->bodies[collider].is_conveyor ||
           !vec3_is_zero(state->frame_velocity);
}

/* Makes sure that the character is where the world, as it now is, allows. */
ALWAYS_INLINE void follow_world(tick_context *tick, bool rides) {
    const amble_world *world = tick->world;
    character_state *state = tick->state;
    local_cache *cache = tick->motor.search.cache;
    if (rides && is_grounded(state)) {
        tick->memo->carried = true;
        if (ground_may_move(world, state)) {
            amble_ride_ground(tick);
        }
    }
    if (cache->kinds & NEAR_MOVER) {
        /* Even one that has since left the neighbourhood may have taken the ground with it. */
        tick->memo->checked_revision = 0;
    }
    if (tick->memo->checked_revision != world->revision || world->mover_root ||
        tick->memo->disturbed) {
        capsule_shape capsule = stance_capsule(&state->stance);
        bounds box = bounds_of_capsule(capsule.center, capsule.axis, capsule.half_length,
                                       capsule.radius + TOUCHING_SKINS * tick->self->settings.skin);
        search_cover(&tick->motor.search, &box);
    }
    if (rides && ((cache->kinds & NEAR_MOVER) || tick->memo->disturbed)) {
        amble_give_way_to_movers(tick);
    }
    if (tick->memo->checked_revision != world->revision ||
        (cache->kinds & (NEAR_MOVER | NEAR_FILTER)) || tick->memo->disturbed ||
        (state->flags & (STATE_SQUEEZED | STATE_PLACED)) || tick->motor.search.filter ||
        tick->motor.search.find_capsules) {
        amble_check_place(tick);
    }
}

void amble_tick_open(tick_context *tick, double dt, uint32_t flags, bool rides) {
    start_tick(tick, dt, flags);
    follow_world(tick, rides);
}

NEVER_INLINE void report_ground(tick_context *tick) {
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

ALWAYS_INLINE void sample_gravity(tick_context *tick) {
    const amble_world *world = tick->world;
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    vec3 gravity = world->gravity.vector;
    if (world->gravity.kind != GRAVITY_UNIFORM || state->own_gravity.kind != GRAVITY_UNSET) {
        /* Where it is about to be, so that up does not trail behind on a small planet. */
        vec3 ahead =
            vec3_add_scaled(stance_capsule(&state->stance).center, state->velocity, tick->dt);
        gravity =
            amble_gravity_at(world, tick->self, world_character_id(world, tick->index), ahead);
    }
    state->gravity = vec3_scale(gravity, def->gravity_enabled ? def->gravity_scale : 0.0);
}

ALWAYS_INLINE void first_phase(tick_context *tick, double dt, uint32_t flags) {
    character *self = tick->self;
    start_tick(tick, dt, flags);
    if (self->rates.dt != dt) {
        amble_settings_update_rates(self, dt);
    }
    call_hook(tick, self->def.before_update, NULL);
    follow_world(tick, true);
    sample_gravity(tick);
    if (self->has_early_hooks) {
        report_ground(tick);
    }
}

ALWAYS_INLINE void follow_gravity(tick_context *tick) {
    const character_state *state = tick->state;
    vec3 target = (state->flags & STATE_OWN_UP) ? state->own_up : vec3_negate(state->gravity);
    double along = vec3_dot(target, state->stance.up);
    if (along < 0.0 || along * along < (1.0 - 1e-14) * vec3_length_squared(target)) {
        amble_turn_up(tick, target, tick->self->def.up_turn_rate * RADIANS_PER_DEGREE * tick->dt);
    }
}

ALWAYS_INLINE void plan_move(tick_context *tick) {
    character *self = tick->self;
    follow_gravity(tick);
    if (self->def.update_rotation == amble_walker_update_rotation) {
        amble_walker_turn(self);
    } else {
        call_hook(tick, self->def.update_rotation, NULL);
    }
    if (self->def.update_velocity == amble_walker_update_velocity) {
        amble_walker_steer(tick->world, tick->index, self);
    } else {
        call_hook(tick, self->def.update_velocity, NULL);
    }
    amble_apply_forces(tick);
}

/* Keeps track of how far a step or a snap took the foot off the plane that it was following. */
NEVER_INLINE void note_step(tick_context *tick, vec3 from, const ground_contact *before) {
    character_state *state = tick->state;
    const ground_contact *after = &state->stance.ground;
    bool on_faces = vec3_dot(before->normal, before->contact_normal) > 0.9999 &&
                    vec3_dot(after->normal, after->contact_normal) > 0.9999;
    if (on_faces && tick->motor.step_count == 0 &&
        vec3_dot(before->normal, after->normal) < 0.99999) {
        return;
    }
    double rise = vec3_dot(vec3_sub(state->stance.foot, from), before->normal) /
                  vec3_dot(before->normal, state->stance.up);
    const motor_settings *settings = &tick->self->settings;
    double most = max_of(settings->step_height, settings->snap_distance);
    state->step_rise = max_of(rise, 0.0);
    if (tick->self->def.step_smoothing > 0.0) {
        state->step_offset = clamp(state->step_offset - rise, -most, most);
    }
}

ALWAYS_INLINE void run_motor(tick_context *tick, vec3 displacement, const ground_contact *before) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    ground_contact *ground = &state->stance.ground;
    if (state->flags & STATE_LEAVING_GROUND) {
        *ground = NO_GROUND;
    }
    state->flags &= ~(uint32_t)(STATE_LEAVING_GROUND | STATE_UNSETTLED);
    if (ground->state != AMBLE_GROUND_STABLE) {
        amble_motor_fly(motor, displacement);
        return;
    }
    vec3 from = state->stance.foot;
    amble_motor_walk(motor, land_along(displacement, ground->normal, state->stance.up));
    if (ground->state == AMBLE_GROUND_STABLE) {
        if (fabs(vec3_dot(vec3_sub(state->stance.foot, from), before->normal)) >
            0.2 * motor->settings->skin) {
            note_step(tick, from, before);
        }
        state->velocity = lay_along(state->velocity, ground->normal, state->stance.up);
    }
}

ALWAYS_INLINE void change_ground(tick_context *tick, const ground_contact *before) {
    character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    if (!is_grounded(state)) {
        return;
    }
    state->touched |= AMBLE_TOUCHED_BELOW;
    bool boarded = ground->collider != before->collider || tick->motor.landed;
    if (boarded) {
        amble_board_ground(tick);
    }
    if (ground->state == AMBLE_GROUND_STABLE && (boarded || before->state != AMBLE_GROUND_STABLE)) {
        state->velocity = land_along(state->velocity, ground->normal, state->stance.up);
    }
    if (collider_is_body(ground->collider) && tick->world->bodies[ground->collider].take_impulse &&
        (tick->memo->carried || boarded)) {
        amble_press_on_ground(tick, boarded);
    }
}

ALWAYS_INLINE bool has_neighbors(const tick_context *tick) {
    return tick->others == COMPANY_CROWD &&
           crowd_links_of(&tick->world->population->crowd, tick->index).count > 0;
}

ALWAYS_INLINE void move_and_meet(tick_context *tick, vec3 displacement) {
    character_state *state = tick->state;
    tick_memo *memo = tick->memo;
    capsule_motor *motor = &tick->motor;
    ground_contact before = state->stance.ground;
    tick->arrival_velocity = world_velocity(state);
    displacement = vec3_add(displacement, memo->owed);
    bool moves = !vec3_is_zero(displacement) || before.state != AMBLE_GROUND_STABLE ||
                 (state->flags & (STATE_LEAVING_GROUND | STATE_UNSETTLED));
    /* What the first phase saw must not count, or running the phases apart would differ. */
    motor->worn = false;
    look_ahead_to_settings(tick->coming);
    if (moves) {
        run_motor(tick, displacement, &before);
    }
    look_ahead_to_state(tick->coming);
    if (motor->worn) {
        amble_resolve_overlap(tick);
    }
    if (has_neighbors(tick)) {
        amble_crowd_meet(tick);
    } else {
        state->jam_time = 0.0;
    }
    look_ahead_to_cache(tick->coming);
    change_ground(tick, &before);
    if (motor->hit_count + memo->pusher_count > 0 ||
        state->stance.ground.state == AMBLE_GROUND_SLIDING) {
        amble_exchange_impulses(tick);
    }
    if (state->stance.ground.state != state->reported_ground || memo->jumped ||
        motor->step_count > 0 || memo->knock_speed > 0.0 ||
        (state->flags & (STATE_TELEPORTED | STATE_CRUSHED))) {
        amble_raise_move_events(tick, &before);
    }
    moves |= memo->disturbed;
    if (motor->hit_count + state->contact_count > 0) {
        amble_update_contacts(tick, moves);
    }
    if (moves && (tick->world->has_had_sensors || state->sensor_count > 0)) {
        amble_update_sensors(tick);
    }
    state->reported_ground = state->stance.ground.state;
    state->flags &= ~(uint32_t)(STATE_TELEPORTED | STATE_PLACED);
}

void amble_tick_move(tick_context *tick, vec3 displacement) {
    move_and_meet(tick, displacement);
}

NEVER_INLINE void report_hits(tick_context *tick) {
    for (uint32_t i = 0; i < tick->motor.hit_count && tick->self->def.on_collide; i++) {
        amble_hit hit = amble_describe_hit(tick, i);
        call_hook(tick, tick->self->def.on_collide, &hit);
    }
}

ALWAYS_INLINE void finish_tick(tick_context *tick) {
    character *self = tick->self;
    character_state *state = tick->state;
    vec3 displacement = tick->memo->displacement;
    plane fences[MAX_FENCES];
    if (tick->coming && tick->others == COMPANY_CROWD) {
        look_ahead_to_neighbors(&tick->world->population->crowd, tick->index + 1);
    }
    if (has_neighbors(tick)) {
        tick->motor.fences = fences;
        tick->motor.fence_count = amble_crowd_fences(tick->world, tick->index, fences);
        displacement = tick->world->population->crowd.plans[tick->index].solved;
    }
    if (state->step_offset != 0.0) {
        state->step_offset =
            fabs(state->step_offset) > 1e-5 ? state->step_offset * self->rates.step_decay : 0.0;
    }
    if (state->push_debt > 0.0) {
        tick->push_budget = max_of(self->def.push_force * tick->dt - state->push_debt, 0.0);
        state->push_debt = max_of(state->push_debt - self->def.push_force * tick->dt, 0.0);
    } else {
        tick->push_budget = self->def.push_force * tick->dt;
    }
    move_and_meet(tick, displacement);
    look_ahead_to_memo(tick->coming);
    tick->motor.fence_count = 0;
    tick->motor.fences = NULL;
    if (self->def.on_collide) {
        report_hits(tick);
    }
    call_hook(tick, self->def.after_update, NULL);
    tick->memo->begun = false;
}

void amble_tick_begin(tick_context *tick, double dt, uint32_t flags) {
    tick->self->ticking = true;
    first_phase(tick, dt, flags);
    tick->self->ticking = false;
}

void amble_tick_plan(tick_context *tick) {
    tick->self->ticking = true;
    plan_move(tick);
    tick->self->ticking = false;
}

void amble_tick_finish(tick_context *tick) {
    tick->self->ticking = true;
    finish_tick(tick);
    tick->self->ticking = false;
}

void amble_tick_whole(tick_context *tick, double dt, uint32_t flags) {
    tick->self->ticking = true;
    first_phase(tick, dt, flags);
    plan_move(tick);
    finish_tick(tick);
    tick->self->ticking = false;
}
