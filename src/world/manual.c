/* Ticking or moving one character by itself. */
#include "amble/move.h"
#include "character/tick.h"

#define FIRST_REPORT_SIZE SIZE_THROUGH(amble_move_report, ground_material)

/* A list that the game never reads is emptied at this length. */
enum { MOST_UNREAD_EVENTS = 65536 };

/* More than one tick can put out, so that a lack of memory is known before anything changes. */
enum {
    EVENTS_OF_A_TICK = 8 * MAX_TOUCHED_COLLIDERS,
    IMPULSES_OF_A_TICK = MAX_HITS + MAX_PUSHERS + 1
};

static amble_result reserve_output(amble_world *world) {
    tick_output *out = &world->population->loose;
    allocator *memory = world_memory(world);
    if (out->events.count >= MOST_UNREAD_EVENTS) {
        amble_world_clear_events(world);
    }
    bool reserved = LIST_RESERVE(memory, out->events, out->events.count + EVENTS_OF_A_TICK) &&
                    LIST_RESERVE(memory, out->impulses, IMPULSES_OF_A_TICK);
    return world_blame(world, reserved ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY, "events");
}

static void open_alone(tick_context *tick, amble_world *world, uint32_t index, uint32_t flags) {
    world->activity = WORLD_TICKING;
    prepare_tick(tick, world, index, (flags & AMBLE_TICK_REPLAY) ? NULL : &world->population->loose,
                 COMPANY_FIXED);
}

static void close_alone(const tick_context *tick) {
    amble_population_track(tick->world, tick->index);
    amble_tick_output_deliver(tick->world, &tick->world->population->loose);
    tick->world->activity = WORLD_IDLE;
}

amble_result amble_character_begin_tick(amble_world *world, amble_character_id id, double dt,
                                        uint32_t flags) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    CHECK_ARGUMENT(world, check_tick(dt), "dt");
    CHECK_ARGUMENT(world, check_range(flags, 0, AMBLE_TICK_REPLAY), "flags");
    RETURN_IF_FAILED(reserve_output(world));
    if (dt < SHORTEST_TICK) {
        self->memo.begun = true;
        self->memo.dt = 0.0;
        return AMBLE_OK;
    }
    tick_context tick;
    open_alone(&tick, world, id.index, flags);
    /* The others may not have ridden their ground yet, so only one underfoot can be trusted. */
    if (!collider_is_character(self->state.stance.ground.collider)) {
        tick.motor.search.find_capsules = NULL;
    }
    amble_tick_begin(&tick, dt, flags);
    amble_population_track(world, id.index);
    world->activity = WORLD_IDLE;
    self->begun_revision = world->revision;
    return AMBLE_OK;
}

amble_result amble_character_finish_tick(amble_world *world, amble_character_id id) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    CHECK_ARGUMENT(world, self->memo.begun ? AMBLE_OK : AMBLE_ERROR_WRONG_PHASE, "character");
    if (self->memo.dt == 0.0) {
        self->memo.begun = false;
        return AMBLE_OK;
    }
    RETURN_IF_FAILED(reserve_output(world));
    if (self->begun_revision != world->revision) {
        /* The bodies that the first phase met may be gone. */
        self->memo.pusher_count = self->memo.shift_count = 0;
    }
    tick_context tick;
    open_alone(&tick, world, id.index, self->memo.flags);
    if (self->begun_revision != world->revision ||
        (is_grounded(&self->state) && !collider_is_alive(world, self->state.frame_body))) {
        amble_check_place(&tick);
    }
    if (self->rates.dt != tick.dt) {
        amble_settings_update_rates(self, tick.dt);
    }
    amble_tick_plan(&tick);
    amble_tick_finish(&tick);
    close_alone(&tick);
    return AMBLE_OK;
}

amble_result amble_character_tick(amble_world *world, amble_character_id id, double dt,
                                  uint32_t flags) {
    RETURN_IF_FAILED(amble_character_begin_tick(world, id, dt, flags));
    return amble_character_finish_tick(world, id);
}

void amble_move_report_init(amble_move_report *report, size_t size) {
    const amble_move_report defaults = {.hit_size = sizeof(amble_hit)};
    write_def(report, size, &defaults, sizeof defaults);
}

static void run_move(tick_context *tick, vec3 displacement, uint32_t flags) {
    character_state *state = tick->state;
    double dt = tick->world->dt;
    bool rides = dt > 0.0 && !(state->flags & STATE_RODE);
    tick->is_move = true;
    tick->push_budget = rides ? tick->self->def.push_force * dt : 0.0;
    state->push_debt = max_of(state->push_debt - tick->push_budget, 0.0);
    tick->push_budget = state->push_debt > 0.0 ? 0.0 : tick->push_budget;
    tick->motor.flags = ((flags & AMBLE_MOVE_NO_STEP) ? MOTOR_NO_STEP : 0) |
                        ((flags & AMBLE_MOVE_NO_SNAP) ? MOTOR_NO_SNAP : 0);
    amble_tick_open(tick, dt, 0, rides);
    state->flags |= STATE_RODE;
    if (state->flags & STATE_OWN_UP) {
        amble_turn_up(tick, state->own_up,
                      vec3_dot(state->own_up, state->stance.up) < 1.0 - 1e-14 ? PI : 0.0);
    }
    double lift = min_of(vec3_dot(displacement, state->stance.up),
                         vec3_dot(displacement, state->stance.ground.normal));
    if (lift > 1e-4 * vec3_length(displacement)) {
        state->flags |= STATE_LEAVING_GROUND;
    }
    state->frame_velocity = is_grounded(state) ? state->frame_velocity : VEC3_ZERO;
    state->velocity =
        dt > 0.0 ? vec3_limit(vec3_scale(displacement, 1.0 / dt), AMBLE_MAX_SPEED) : VEC3_ZERO;
    if (is_standing(state)) {
        state->velocity =
            land_along(state->velocity, state->stance.ground.normal, state->stance.up);
    }
    state->step_offset *= tick->self->def.step_smoothing > 0.0 && dt > 0.0
                              ? amble_decay(dt / tick->self->def.step_smoothing)
                              : 0.0;
    amble_tick_move(tick, displacement);
    tick->memo->begun = false;
}

static void fill_report(const tick_context *tick, amble_move_report *report) {
    const character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    amble_character_id carrier;
    collider_handles(is_grounded(state) ? state->frame_body : NO_COLLIDER_ID, &report->ground_body,
                     &carrier);
    report->position = public_position(tick->self, state);
    report->displacement = vec3_sub(state->stance.foot, state->previous_foot);
    report->ground_point = ground->point;
    report->ground_normal = ground->normal;
    report->ground_material = ground->material;
    report->step_rise = state->step_rise;
    report->ground = ground->state;
    report->previous_ground = state->previous_ground;
    report->touched = state->touched;
    report->hit_count = tick->motor.hit_count;
    report->landed = state->previous_ground == AMBLE_GROUND_AIR && is_grounded(state);
    report->left_ground = state->previous_ground != AMBLE_GROUND_AIR && !is_grounded(state);
    report->crushed = (state->flags & STATE_CRUSHED) != 0;
    for (uint32_t i = 0; i < report->hit_count && i < report->hit_capacity; i++) {
        amble_hit hit = amble_describe_hit(tick, i);
        copy_struct((unsigned char *)report->hits + i * report->hit_size, report->hit_size, &hit,
                    sizeof hit);
    }
}

static void run_dry(amble_world *world, uint32_t index, vec3 displacement, uint32_t flags,
                    amble_move_report *report) {
    character *self = world->population->characters[index];
    character_state state = self->state;
    tick_memo memo = {0};
    /* In a threaded step other characters are in motion, and a hook has its ride behind it. */
    bool threaded = world->activity == WORLD_THREADED;
    state.flags |= self->ticking || world->activity == WORLD_BETWEEN_PHASES ? STATE_RODE : 0;
    tick_context tick;
    prepare_tick(&tick, world, index, NULL, threaded ? COMPANY_NONE : COMPANY_FIXED);
    tick.state = &state;
    tick.memo = &memo;
    tick.motor.at = &state.stance;
    tick.motor.search.asker_foot = &memo.filter_foot;
    tick.motor.search.asker_up = &state.stance.up;
    tick.motor.search.shifts = memo.shifts;
    world_activity activity = world_hold(world);
    run_move(&tick, displacement, flags);
    world_release(world, activity);
    fill_report(&tick, report);
    /* The cache may now be of another place. */
    self->memo.checked_revision = 0;
}

amble_result amble_character_move(amble_world *world, amble_character_id id,
                                  amble_vec3 displacement, uint32_t flags,
                                  amble_move_report *given) {
    character *self;
    bool dry = (flags & AMBLE_MOVE_DRY_RUN) != 0;
    RETURN_IF_FAILED(dry ? world_steer_character(world, id, &self)
                         : world_change_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(displacement, AMBLE_MAX_DISTANCE), "displacement");
    CHECK_ARGUMENT(
        world, check_range(flags, 0, AMBLE_MOVE_DRY_RUN | AMBLE_MOVE_NO_STEP | AMBLE_MOVE_NO_SNAP),
        "flags");
    amble_move_report report = {0};
    if (given) {
        CHECK_ARGUMENT(world, read_def(&report, sizeof report, given, FIRST_REPORT_SIZE), "report");
        CHECK_ARGUMENT(world,
                       report.hit_capacity > 0
                           ? check_struct(report.hits, report.hit_size, FIRST_HIT_SIZE)
                           : AMBLE_OK,
                       "hits");
    }
    if (dry) {
        run_dry(world, id.index, displacement, flags, &report);
    } else {
        RETURN_IF_FAILED(reserve_output(world));
        tick_context tick;
        open_alone(&tick, world, id.index, 0);
        run_move(&tick, displacement, flags);
        fill_report(&tick, &report);
        close_alone(&tick);
    }
    write_def(given, report.struct_size, &report, sizeof report);
    return AMBLE_OK;
}
