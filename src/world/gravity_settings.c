/* The calls that say where gravity comes from. */
#include "character/gravity.h"

static amble_result set_source(amble_world *world, gravity_source *source, gravity_kind kind,
                               vec3 vector, double strength) {
    CHECK_ARGUMENT(world,
                   check_vector(vector, kind == GRAVITY_POINT ? AMBLE_MAX_COORDINATE : MAX_GRAVITY),
                   kind == GRAVITY_POINT ? "center" : "acceleration");
    CHECK_ARGUMENT(world, check_number(strength, MAX_GRAVITY), "strength");
    *source = (gravity_source){vector, strength, kind};
    return AMBLE_OK;
}

static amble_result set_world_source(amble_world *world, gravity_kind kind, vec3 vector,
                                     double strength) {
    RETURN_IF_FAILED(world_check_idle(world));
    world->rule_revision++;
    return set_source(world, &world->gravity, kind, vector, strength);
}

amble_result amble_world_set_gravity(amble_world *world, amble_vec3 acceleration) {
    return set_world_source(world, GRAVITY_UNIFORM, acceleration, 0.0);
}

amble_result amble_world_set_point_gravity(amble_world *world, amble_vec3 center, double strength) {
    return set_world_source(world, GRAVITY_POINT, center, strength);
}

amble_result amble_world_set_gravity_field(amble_world *world, amble_gravity_fn field,
                                           void *context) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_POINTER(world, field);
    world->gravity_field = field;
    world->gravity_context = context;
    return set_world_source(world, GRAVITY_FIELD, VEC3_ZERO, 0.0);
}

static amble_result set_own_source(amble_world *world, amble_character_id id, gravity_kind kind,
                                   vec3 vector, double strength) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    return set_source(world, &self->state.own_gravity, kind, vector, strength);
}

amble_result amble_character_set_gravity(amble_world *world, amble_character_id id,
                                         amble_vec3 acceleration) {
    return set_own_source(world, id, GRAVITY_UNIFORM, acceleration, 0.0);
}

amble_result amble_character_set_point_gravity(amble_world *world, amble_character_id id,
                                               amble_vec3 center, double strength) {
    return set_own_source(world, id, GRAVITY_POINT, center, strength);
}

amble_result amble_character_use_world_gravity(amble_world *world, amble_character_id id) {
    return set_own_source(world, id, GRAVITY_UNSET, VEC3_ZERO, 0.0);
}
