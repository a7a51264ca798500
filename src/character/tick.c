/* The order of a tick. */
#include "character/tick.h"

NEVER_INLINE void run_hook(const tick *now, amble_hook_fn hook, const amble_hit *hit) {
    const amble_tick call = {now->dt, world_character_id(now->world, now->index),  now->world,
                             hit,     (now->memo->flags & AMBLE_TICK_REPLAY) != 0, 0};
    hook(now->self->def.context, &call);
}

ALWAYS_INLINE void call_hook(const tick *now, amble_hook_fn hook, const amble_hit *hit) {
    if (hook) {
        run_hook(now, hook, hit);
    }
}

ALWAYS_INLINE void start_tick(tick *now, double dt, uint32_t flags) {
    character_state *state = now->state;
    tick_memo *memo = now->memo;
    now->dt = memo->dt = dt;
    memo->flags = flags;
    memo->begun = true;
    memo->carried = memo->disturbed = memo->jumped = false;
    memo->was_crushed = (state->flags & STATE_CRUSHED) != 0;
    memo->pusher_count = memo->shift_count = now->motor.how.shift_count = 0;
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
    uint32_t party = state->stance.ground.party;
    if (!party_is_body(party) || party >= world->body_slots.all.count) {
        return true;
    }
    return body_is_mover(&world->bodies[party]) || world->bodies[party].is_conveyor ||
           !vec3_is_zero(state->frame_velocity);
}

/* Makes sure that the character is where the world, as it now is, allows. */
ALWAYS_INLINE void follow_world(tick *now, bool rides) {
    const amble_world *world = now->world;
    character_state *state = now->state;
    surroundings *near = now->motor.how.near;
    if (rides && is_grounded(state)) {
        now->memo->carried = true;
        if (ground_may_move(world, state)) {
            amble_ride_ground(now);
        }
    }
    if (near->kinds & NEAR_MOVER) {
        /* Even one that has since left the neighbourhood may have taken the ground with it. */
        now->memo->checked_revision = 0;
    }
    if (now->memo->checked_revision != world->revision || world->mover_root ||
        now->memo->disturbed) {
        capsule_shape capsule = stance_capsule(&state->stance);
        bounds box = bounds_of_capsule(capsule.center, capsule.axis, capsule.half_length,
                                       capsule.radius + TOUCHING_SKINS * now->self->settings.skin);
        search_cover(&now->motor.how, &box);
    }
    if (rides && ((near->kinds & NEAR_MOVER) || now->memo->disturbed)) {
        amble_give_way_to_movers(now);
    }
    if (now->memo->checked_revision != world->revision ||
        (near->kinds & (NEAR_MOVER | NEAR_FILTER)) || now->memo->disturbed ||
        (state->flags & (STATE_SQUEEZED | STATE_PLACED)) || now->motor.how.filter ||
        now->motor.how.find_capsules) {
        amble_check_place(now);
    }
}

void amble_tick_open(tick *now, double dt, uint32_t flags, bool rides) {
    start_tick(now, dt, flags);
    follow_world(now, rides);
}

NEVER_INLINE void report_ground(tick *now) {
    const footing *ground = &now->state->stance.ground;
    const amble_character_def *def = &now->self->def;
    if (def->on_ground_hit && is_grounded(now->state)) {
        contact met = {.point = ground->point,
                       .normal = ground->contact_normal,
                       .face_normal = ground->normal,
                       .party = ground->party,
                       .piece = ground->piece,
                       .material = ground->material};
        amble_hit hit = public_hit(now->world, &met);
        call_hook(now, def->on_ground_hit, &hit);
    }
    call_hook(now, def->after_ground_update, NULL);
}

ALWAYS_INLINE void sample_gravity(tick *now) {
    const amble_world *world = now->world;
    character_state *state = now->state;
    const amble_character_def *def = &now->self->def;
    vec3 gravity = world->gravity.vector;
    if (world->gravity.kind != GRAVITY_UNIFORM || state->own_gravity.kind != GRAVITY_UNSET) {
        /* Where it is about to be, so that up does not trail behind on a small planet. */
        vec3 ahead =
            vec3_add_scaled(stance_capsule(&state->stance).center, state->velocity, now->dt);
        gravity = amble_gravity_at(world, now->self, world_character_id(world, now->index), ahead);
    }
    state->gravity = vec3_scale(gravity, def->gravity_enabled ? def->gravity_scale : 0.0);
}

ALWAYS_INLINE void first_phase(tick *now, double dt, uint32_t flags) {
    character *self = now->self;
    start_tick(now, dt, flags);
    if (self->rates.dt != dt) {
        amble_settings_update_rates(self, dt);
    }
    call_hook(now, self->def.before_update, NULL);
    follow_world(now, true);
    sample_gravity(now);
    if (self->has_early_hooks) {
        report_ground(now);
    }
}

ALWAYS_INLINE void follow_gravity(tick *now) {
    const character_state *state = now->state;
    vec3 target = (state->flags & STATE_OWN_UP) ? state->own_up : vec3_negate(state->gravity);
    double along = vec3_dot(target, state->stance.up);
    if (along < 0.0 || along * along < (1.0 - 1e-14) * vec3_length_squared(target)) {
        amble_turn_up(now, target, now->self->def.up_turn_rate * RADIANS_PER_DEGREE * now->dt);
    }
}

ALWAYS_INLINE void plan_move(tick *now) {
    character *self = now->self;
    follow_gravity(now);
    if (self->def.update_rotation == amble_walker_update_rotation) {
        amble_walker_turn(self);
    } else {
        call_hook(now, self->def.update_rotation, NULL);
    }
    if (self->def.update_velocity == amble_walker_update_velocity) {
        amble_walker_steer(now->world, now->index, self);
    } else {
        call_hook(now, self->def.update_velocity, NULL);
    }
    amble_apply_forces(now);
}

/* Keeps track of how far a step or a snap took the foot off the plane that it was following. */
NEVER_INLINE void note_step(tick *now, vec3 from, const footing *before) {
    character_state *state = now->state;
    const footing *after = &state->stance.ground;
    bool on_faces = vec3_dot(before->normal, before->contact_normal) > 0.9999 &&
                    vec3_dot(after->normal, after->contact_normal) > 0.9999;
    if (on_faces && now->motor.step_count == 0 &&
        vec3_dot(before->normal, after->normal) < 0.99999) {
        return;
    }
    double rise = vec3_dot(vec3_sub(state->stance.foot, from), before->normal) /
                  vec3_dot(before->normal, state->stance.up);
    const motor_settings *settings = &now->self->settings;
    double most = max_of(settings->step_height, settings->snap_distance);
    state->step_rise = max_of(rise, 0.0);
    if (now->self->def.step_smoothing > 0.0) {
        state->step_offset = clamp(state->step_offset - rise, -most, most);
    }
}

ALWAYS_INLINE void run_motor(tick *now, vec3 displacement, const footing *before) {
    character_state *state = now->state;
    motor *mover = &now->motor;
    footing *ground = &state->stance.ground;
    if (state->flags & STATE_LEAVING_GROUND) {
        *ground = NO_FOOTING;
    }
    state->flags &= ~(uint32_t)(STATE_LEAVING_GROUND | STATE_UNSETTLED);
    if (ground->state != AMBLE_GROUND_STABLE) {
        amble_motor_fly(mover, displacement);
        return;
    }
    vec3 from = state->stance.foot;
    amble_motor_walk(mover, land_along(displacement, ground->normal, state->stance.up));
    if (ground->state == AMBLE_GROUND_STABLE) {
        if (fabs(vec3_dot(vec3_sub(state->stance.foot, from), before->normal)) >
            0.2 * mover->settings->skin) {
            note_step(now, from, before);
        }
        state->velocity = lay_along(state->velocity, ground->normal, state->stance.up);
    }
}

ALWAYS_INLINE void change_ground(tick *now, const footing *before) {
    character_state *state = now->state;
    const footing *ground = &state->stance.ground;
    if (!is_grounded(state)) {
        return;
    }
    state->touched |= AMBLE_TOUCHED_BELOW;
    bool boarded = ground->party != before->party || now->motor.landed;
    if (boarded) {
        amble_board_ground(now);
    }
    if (ground->state == AMBLE_GROUND_STABLE && (boarded || before->state != AMBLE_GROUND_STABLE)) {
        state->velocity = land_along(state->velocity, ground->normal, state->stance.up);
    }
    if (party_is_body(ground->party) && now->world->bodies[ground->party].take_impulse &&
        (now->memo->carried || boarded)) {
        amble_press_on_ground(now, boarded);
    }
}

ALWAYS_INLINE bool has_neighbors(const tick *now) {
    return now->others == COMPANY_CROWD &&
           crowd_links_of(&now->world->population->crowd, now->index).count > 0;
}

ALWAYS_INLINE void move_and_meet(tick *now, vec3 displacement) {
    character_state *state = now->state;
    tick_memo *memo = now->memo;
    motor *mover = &now->motor;
    footing before = state->stance.ground;
    now->arrival_velocity = world_velocity(state);
    displacement = vec3_add(displacement, memo->owed);
    bool moves = !vec3_is_zero(displacement) || before.state != AMBLE_GROUND_STABLE ||
                 (state->flags & (STATE_LEAVING_GROUND | STATE_UNSETTLED));
    /* What the first phase saw must not count, or running the phases apart would differ. */
    mover->worn = false;
    look_ahead_to_settings(now->coming);
    if (moves) {
        run_motor(now, displacement, &before);
    }
    look_ahead_to_state(now->coming);
    if (mover->worn) {
        amble_resolve_overlap(now);
    }
    if (has_neighbors(now)) {
        amble_crowd_meet(now);
    } else {
        state->jam_time = 0.0;
    }
    look_ahead_to_surroundings(now->coming);
    change_ground(now, &before);
    if (mover->hit_count + memo->pusher_count > 0 ||
        state->stance.ground.state == AMBLE_GROUND_SLIDING) {
        amble_exchange_impulses(now);
    }
    if (state->stance.ground.state != state->reported_ground || memo->jumped ||
        mover->step_count > 0 || memo->knock_speed > 0.0 ||
        (state->flags & (STATE_TELEPORTED | STATE_CRUSHED))) {
        amble_raise_move_events(now, &before);
    }
    moves |= memo->disturbed;
    if (mover->hit_count + state->contact_count > 0) {
        amble_update_contacts(now, moves);
    }
    if (moves && (now->world->has_had_sensors || state->sensor_count > 0)) {
        amble_update_sensors(now);
    }
    state->reported_ground = state->stance.ground.state;
    state->flags &= ~(uint32_t)(STATE_TELEPORTED | STATE_PLACED);
}

void amble_tick_move(tick *now, vec3 displacement) {
    move_and_meet(now, displacement);
}

NEVER_INLINE void report_hits(tick *now) {
    for (uint32_t i = 0; i < now->motor.hit_count && now->self->def.on_collide; i++) {
        amble_hit hit = amble_describe_hit(now, i);
        call_hook(now, now->self->def.on_collide, &hit);
    }
}

ALWAYS_INLINE void finish_tick(tick *now) {
    character *self = now->self;
    character_state *state = now->state;
    vec3 displacement = now->memo->displacement;
    plane fences[MAX_FENCES];
    if (now->coming && now->others == COMPANY_CROWD) {
        look_ahead_to_neighbors(&now->world->population->crowd, now->index + 1);
    }
    if (has_neighbors(now)) {
        now->motor.fences = fences;
        now->motor.fence_count = amble_crowd_fences(now->world, now->index, fences);
        displacement = now->world->population->crowd.plans[now->index].solved;
    }
    if (state->step_offset != 0.0) {
        state->step_offset =
            fabs(state->step_offset) > 1e-5 ? state->step_offset * self->rates.step_decay : 0.0;
    }
    if (state->push_debt > 0.0) {
        now->push_budget = max_of(self->def.push_force * now->dt - state->push_debt, 0.0);
        state->push_debt = max_of(state->push_debt - self->def.push_force * now->dt, 0.0);
    } else {
        now->push_budget = self->def.push_force * now->dt;
    }
    move_and_meet(now, displacement);
    look_ahead_to_memo(now->coming);
    now->motor.fence_count = 0;
    now->motor.fences = NULL;
    if (self->def.on_collide) {
        report_hits(now);
    }
    call_hook(now, self->def.after_update, NULL);
    now->memo->begun = false;
}

void amble_tick_begin(tick *now, double dt, uint32_t flags) {
    now->self->ticking = true;
    first_phase(now, dt, flags);
    now->self->ticking = false;
}

void amble_tick_plan(tick *now) {
    now->self->ticking = true;
    plan_move(now);
    now->self->ticking = false;
}

void amble_tick_finish(tick *now) {
    now->self->ticking = true;
    finish_tick(now);
    now->self->ticking = false;
}

void amble_tick_whole(tick *now, double dt, uint32_t flags) {
    now->self->ticking = true;
    first_phase(now, dt, flags);
    plan_move(now);
    finish_tick(now);
    now->self->ticking = false;
}
