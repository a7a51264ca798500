/* The calls by which a game or a hook changes a character. */
#include "character/place.h"
#include "world/fetching.h"
#include "world/settings.h"

amble_result amble_character_teleport(amble_world *world, amble_character_id id,
                                      amble_vec3 position) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(position, AMBLE_MAX_COORDINATE), "position");
    fetch_for_placing(world, &self->def, position);
    world_activity activity = world_hold(world);
    amble_put_down(
        world, id.index,
        vec3_add(position, center_offset_of(self, self->state.stance.up, self->state.facing)),
        false);
    world_release(world, activity);
    self->state.flags |= STATE_TELEPORTED;
    amble_population_track(world, id.index);
    return AMBLE_OK;
}

amble_result amble_character_set_velocity(amble_world *world, amble_character_id id,
                                          amble_vec3 velocity) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(velocity, AMBLE_MAX_SPEED), "velocity");
    self->state.velocity = vec3_sub(velocity, self->state.frame_velocity);
    return AMBLE_OK;
}

amble_result amble_character_leave_ground(amble_world *world, amble_character_id id) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    self->state.flags |= STATE_LEAVING_GROUND;
    return AMBLE_OK;
}

amble_result amble_character_set_facing(amble_world *world, amble_character_id id,
                                        amble_vec3 facing) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_direction(facing), "facing");
    vec3 level = vec3_flatten(vec3_normalize_or(facing, facing), self->state.stance.up);
    CHECK_ARGUMENT(world,
                   vec3_length_squared(level) > 1e-12 ? AMBLE_OK : AMBLE_ERROR_ZERO_DIRECTION,
                   "facing");
    self->state.facing = vec3_level_direction(level, self->state.stance.up);
    return AMBLE_OK;
}

amble_result amble_character_set_up(amble_world *world, amble_character_id id, amble_vec3 up) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_vector(up, 1e100), "up");
    character_state *state = &self->state;
    state->own_up = vec3_normalize_or(up, VEC3_ZERO);
    state->flags =
        (state->flags & ~(uint32_t)STATE_OWN_UP) | (vec3_is_zero(state->own_up) ? 0 : STATE_OWN_UP);
    return AMBLE_OK;
}

amble_result amble_character_get_def(const amble_world *world, amble_character_id id,
                                     amble_character_def *out, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_struct(out, size, FIRST_CHARACTER_DEF_SIZE));
    amble_character_def def = self->def;
    def.position = public_position(self, &self->state);
    def.up = self->state.stance.up;
    def.facing = self->state.facing;
    write_def(out, size, &def, sizeof def);
    return AMBLE_OK;
}

static bool fit_capsule(amble_world *world, uint32_t index, const amble_character_def *def) {
    character *self = world->population->characters[index];
    if (def->radius == self->def.radius && def->height == self->def.height) {
        return true;
    }
    /* A crouch goes on, and the new height is what it will stand up to. */
    double height = self->state.command.height > 0.0
                        ? max_of(self->state.stance.height, 2.0 * def->radius)
                        : def->height;
    fetch_for_placing(world, def, self->state.stance.foot);
    tick_context tick;
    prepare_errand(&tick, world, index);
    world_activity activity = world_hold(world);
    bool fits = amble_try_resize(&tick, def->radius, height);
    world_release(world, activity);
    return fits;
}

amble_result amble_character_set_def(amble_world *world, amble_character_id id,
                                     const amble_character_def *given) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    amble_character_def def;
    RETURN_IF_FAILED(amble_settings_read(world, given, &def));
    /* Other characters read these during a step. */
    bool shared_changes = !def.solid != !self->def.solid || !def.manual != !self->def.manual ||
                          def.user_data != self->def.user_data;
    if (shared_changes) {
        RETURN_IF_FAILED(world_check_idle(world));
    }
    CHECK_ARGUMENT(world, fit_capsule(world, id.index, &def) ? AMBLE_OK : AMBLE_ERROR_NO_ROOM,
                   "height");
    population *all = world->population;
    if (shared_changes) {
        all->solid_count += (uint32_t)(def.solid != 0) - (uint32_t)(self->def.solid != 0);
        all->manual_count += (uint32_t)(def.manual != 0) - (uint32_t)(self->def.manual != 0);
        world->character_user_data.items[id.index] = def.user_data;
    }
    double dt = self->rates.dt;
    if (def.slope_limit != self->def.slope_limit ||
        def.ledge_overhang != self->def.ledge_overhang || def.skin != self->def.skin) {
        self->state.flags |= STATE_UNSETTLED;
    }
    amble_character_apply_def(self, &def);
    if (dt > 0.0) {
        amble_character_update_rates(self, dt);
    }
    amble_population_track(world, id.index);
    return AMBLE_OK;
}

amble_result amble_character_resize(amble_world *world, amble_character_id id, double radius,
                                    double height) {
    amble_character_def def;
    CHECK_ARGUMENT(world, amble_character_get_def(world, id, &def, sizeof def), "character");
    def.radius = radius;
    def.height = height;
    return amble_character_set_def(world, id, &def);
}

amble_result amble_character_add_force(amble_world *world, amble_character_id id, amble_vec3 amount,
                                       amble_force_mode mode) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_range(mode, AMBLE_FORCE, AMBLE_VELOCITY_CHANGE), "mode");
    CHECK_ARGUMENT(world, check_vector(amount, 1e30), "amount");
    character_state *state = &self->state;
    vec3 *pending = mode == AMBLE_FORCE || mode == AMBLE_ACCELERATION ? &state->pending_acceleration
                                                                      : &state->pending_impulse;
    vec3 sum =
        vec3_add_scaled(*pending, amount,
                        mode == AMBLE_FORCE || mode == AMBLE_IMPULSE ? 1.0 / self->def.mass : 1.0);
    CHECK_ARGUMENT(world, check_vector(sum, MAX_PENDING_FORCE), "amount");
    *pending = sum;
    state->flags |= STATE_FORCES_PENDING;
    return AMBLE_OK;
}
