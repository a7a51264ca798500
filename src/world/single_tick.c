/* Ticking or moving one character by itself. */
#include "amble/move.h"
#include "character/place.h"
#include "character/report.h"
#include "character/ride.h"
#include "crowd/crush.h"
#include "world/fetching.h"
#include "world/riders.h"
#include "world/step.h"

#define FIRST_REPORT_SIZE SIZE_THROUGH(amble_move_report, ground_material)

/* More than one tick can put out, so that a lack of memory is known before anything changes. */
enum {
    EVENTS_OF_A_TICK = 8 * MAX_TOUCHED_COLLIDERS,
    IMPULSES_OF_A_TICK = MAX_HITS + MAX_EXCEPTIONS + 1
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

static void step_alone(tick_context *tick, uint32_t phases) {
    amble_world *world = tick->world;
    tick->out = (tick->memo->flags & AMBLE_TICK_REPLAY) ? NULL : &world->population->loose;
    world->activity = WORLD_TICKING;
    if (phases & PHASE_OPEN) {
        vec3_to_floats(carry_to_come(world, tick->self), tick->memo->expected_carry);
    }
    amble_step(world, tick, phases);
    amble_population_track(world, tick->index);
    if (tick->carries && tick->out) {
        amble_carry_ticked_riders(world, tick->index);
    }
    crush_the_stuck(world, tick);
    amble_output_deliver(world, &world->population->loose);
    world->activity = WORLD_IDLE;
}

static void tick_alone(amble_world *world, uint32_t index, uint32_t phases) {
    tick_context tick;
    prepare_tick(&tick, world, index, NULL);

    step_alone(&tick, phases);
}

amble_result amble_character_begin_tick(amble_world *world, amble_character_id id, double dt,
                                        uint32_t flags) {
    character *self;
    RETURN_IF_FAILED(world_change_character(world, id, &self));
    CHECK_ARGUMENT(world, check_tick(dt), "dt");
    CHECK_ARGUMENT(world, check_range(flags, 0, AMBLE_TICK_REPLAY), "flags");
    RETURN_IF_FAILED(reserve_output(world));
    fetch_for_moving(world, self, self->def.max_speed * dt);
    self->memo.dt = dt < SHORTEST_TICK ? 0.0 : dt;
    self->memo.flags = flags;
    self->state.flags |= self->def.manual && self->memo.dt > 0.0 ? STATE_TICKED : 0;
    if (self->memo.dt > 0.0) {
        tick_alone(world, id.index, FIRST_HALF);
    }
    self->memo.begun = true;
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
    bool changed = self->begun_revision != world->revision;
    if (changed) {
        /* The bodies that the first half met may be gone. */
        self->memo.pushes.count = self->memo.pushes.shifts.count = 0;
    }
    changed |= is_grounded(&self->state) && !collider_is_alive(world, self->state.frame_body);
    self->memo.disturbed |= changed;
    self->memo.only_shifted = false;
    if (self->rates.dt != self->memo.dt) {
        amble_character_update_rates(self, self->memo.dt);
    }
    tick_alone(world, id.index, SECOND_HALF | (changed ? PHASE_RECOVER : 0));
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

static void prepare_move(tick_context *tick, vec3 displacement, uint32_t flags) {

    tick->is_move = true;
    tick->dt = tick->world->dt;
    tick->memo->flags = 0;
    tick->memo->displacement = displacement;
    tick->motor.flags = ((flags & AMBLE_MOVE_NO_STEP) ? MOTOR_NO_STEP : 0) |
                        ((flags & AMBLE_MOVE_NO_SNAP) ? MOTOR_NO_SNAP : 0);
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
    character *self = character_at(world, index);
    character_state state = self->state;
    tick_memo memo = {0};
    /* During a step or from a hook, its ride is behind it. */
    state.flags |= self->tick || world->activity == WORLD_BETWEEN_PHASES ? STATE_RODE : 0;
    tick_context tick;
    prepare_tick_on(&tick, world, index, &state, &memo);
    prepare_move(&tick, displacement, flags);
    world_activity activity = world_hold(world);
    amble_step(world, &tick, MOVE_PHASES);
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
    fetch_for_moving(world, self, vec3_length(displacement));
    if (dry) {
        run_dry(world, id.index, displacement, flags, &report);
    } else {
        RETURN_IF_FAILED(reserve_output(world));
        tick_context tick;
        prepare_tick(&tick, world, id.index, NULL);
        prepare_move(&tick, displacement, flags);
        step_alone(&tick, MOVE_PHASES);
        fill_report(&tick, &report);
    }
    write_def(given, report.struct_size, &report, sizeof report);
    return AMBLE_OK;
}
