/* The calls that read and change a character's def. */
#include "character/frame.h"
#include "character/reshape.h"
#include "motor/ground.h"
#include "motor/slide.h"
#include "world/fetching.h"
#include "world/settings.h"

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

static bool fit_capsule(amble_world *world, uint32_t index, const amble_character_def *def,
                        double height) {
    fetch_for_placing(world, def, character_at(world, index)->state.stance.foot);
    tick_context tick;
    prepare_errand(&tick, world, index);
    world_activity activity = world_hold(world);
    stance wanted = tick.state->stance;
    take_shape_of(&wanted, def, height);
    bool fits = amble_try_reshape(&tick, &wanted);
    world_release(world, activity);
    return fits;
}

/* The position stays and the capsule moves, as far as the world lets it. */
static void shift_capsule(amble_world *world, uint32_t index, vec3 shift) {
    tick_context tick;
    prepare_errand(&tick, world, index);
    character_state *state = tick.state;
    fetch_for_moving(world, tick.self, vec3_length(shift));
    world_activity activity = world_hold(world);
    bool was_grounded = is_grounded(state);
    vec3 from = state->stance.foot;
    tick.motor.flags = MOTOR_FLOATS;
    shift = keep_to_plane(tick.motor.settings, shift);
    amble_motor_fly(&tick.motor, &shift);
    if (was_grounded) {
        amble_motor_find_ground(&tick.motor, 0.0);
        amble_follow_ground_change(&tick);
    }
    state->previous_foot = vec3_add(state->previous_foot, vec3_sub(state->stance.foot, from));
    state->flags |= STATE_UNSETTLED | STATE_SQUEEZED;
    world_release(world, activity);
}

/* `height` is what the capsule takes now, or 0 to leave it as it is. */
static amble_result redefine(amble_world *world, amble_character_id id,
                             const amble_character_def *def, double height) {
    character *self = character_at(world, id.index);
    /* Other characters read these during a step. */
    bool shared_changes = !def->solid != !self->def.solid || !def->manual != !self->def.manual ||
                          def->user_data != self->def.user_data || def->key != self->def.key;
    if (shared_changes) {
        RETURN_IF_FAILED(world_check_idle(world));
        CHECK_ARGUMENT(world,
                       amble_key_map_prepare(&world->character_keys, world_memory(world),
                                             self->def.key, def->key),
                       "key");
    }
    CHECK_ARGUMENT(world,
                   height == 0.0 || fit_capsule(world, id.index, def, height) ? AMBLE_OK
                                                                              : AMBLE_ERROR_NO_ROOM,
                   "height");
    population *all = world->population;
    if (shared_changes) {
        all->solid_count += (uint32_t)(def->solid != 0) - (uint32_t)(self->def.solid != 0);
        all->manual_count += (uint32_t)(def->manual != 0) - (uint32_t)(self->def.manual != 0);
        world->character_user_data.items[id.index] = def->user_data;
        amble_key_map_change(&world->character_keys, id.index, self->def.key, def->key);
    }
    double dt = self->rates.dt;
    character_state *state = &self->state;
    if (def->slope_limit != self->def.slope_limit ||
        def->ledge_overhang != self->def.ledge_overhang || def->skin != self->def.skin) {
        state->flags |= STATE_UNSETTLED;
    }
    vec3 offset = center_offset_of(self, state->stance.up, state->facing);
    bool new_plane = !vec3_equal(def->plane_normal, self->def.plane_normal);
    amble_character_apply_def(self, def);
    state->plane_offset =
        new_plane ? vec3_dot(state->stance.foot, self->settings.plane_normal) : state->plane_offset;
    if (dt > 0.0) {
        amble_character_update_rates(self, dt);
    }
    vec3 shift = vec3_sub(center_offset_of(self, state->stance.up, state->facing), offset);
    if (!vec3_is_zero(shift)) {
        shift_capsule(world, id.index, shift);
    }
    amble_population_track(world, id.index);
    return AMBLE_OK;
}

amble_result amble_character_set_def(amble_world *world, amble_character_id id,
                                     const amble_character_def *given) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    /* A program whose def is shorter leaves the newer settings as they are. */
    amble_character_def def = self->def;
    RETURN_IF_FAILED(amble_settings_read(world, given, &def));
    def.manual = def.manual || self->is_networked;
    const stance *at = &self->state.stance;
    stance wanted = *at;
    take_shape_of(&wanted, &def, def.height);
    bool resized = def.radius != self->def.radius || def.height != self->def.height ||
                   wanted.form != at->form || wanted.length != at->length;
    /* A crouch goes on, and the new height is what it will stand up to. */
    double height = self->state.command.height > 0.0
                        ? max_of(self->state.stance.height, 2.0 * def.radius)
                        : def.height;
    return redefine(world, id, &def, resized ? height : 0.0);
}

amble_result amble_character_resize(amble_world *world, amble_character_id id, double radius,
                                    double height) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    amble_character_def def = self->def;
    def.radius = radius;
    def.height = height;
    RETURN_IF_FAILED(amble_settings_check(world, &def));
    bool resized = radius != self->state.stance.radius || height != self->state.stance.height;
    def.height = self->state.command.height > 0.0 ? max_of(self->def.height, 2.0 * radius) : height;
    return redefine(world, id, &def, resized ? height : 0.0);
}
