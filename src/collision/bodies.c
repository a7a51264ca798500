/* The public functions for bodies. */
#include "collision/movers.h"
#include "collision/shapes.h"

#define FIRST_DEF_SIZE SIZE_THROUGH(amble_body_def, take_impulse)
#define MAX_MASS 1e30

void amble_body_def_init(amble_body_def *def, size_t size) {
    const amble_body_def defaults = {.rotation = QUAT_IDENTITY, .layers = 1};
    write_def(def, size, &defaults, sizeof defaults);
}

static amble_result read_body_def(amble_world *world, const amble_body_def *given,
                                  amble_body_def *def) {
    CHECK_ARGUMENT(world, read_def(def, sizeof *def, given, FIRST_DEF_SIZE), "def");
    CHECK_ARGUMENT(world, check_range(def->kind, 0, AMBLE_BODY_DYNAMIC), "kind");
    CHECK_ARGUMENT(world, check_range(def->volume, 0, AMBLE_VOLUME_LADDER), "volume");
    CHECK_ARGUMENT(world, check_vector(def->surface_velocity, AMBLE_MAX_SPEED), "surface_velocity");
    CHECK_ARGUMENT(world, check_vector(def->center_of_mass, AMBLE_MAX_SHAPE_COORDINATE),
                   "center_of_mass");
    CHECK_ARGUMENT(world,
                   def->mass == 0.0 ? AMBLE_OK : check_range(def->mass, 1.0 / MAX_MASS, MAX_MASS),
                   "mass");
    for (int i = 0; i < 9; i++) {
        CHECK_ARGUMENT(world,
                       check_range(def->inverse_inertia[i], i % 4 == 0 ? 0.0 : -MAX_MASS, MAX_MASS),
                       "inverse_inertia");
    }
    return world_blame(world, check_number(def->material, AMBLE_MAX_MATERIAL), "material");
}

static void apply_def(amble_world *world, body_object *body, const amble_body_def *def,
                      shape *geometry) {
    geometry->references++;
    body->shape = geometry;
    body->large =
        max_of(vec3_largest(geometry->box.min), vec3_largest(geometry->box.max)) > 2.0 * FRAME_CELL;
    if (geometry->kind == SHAPE_SOURCE) {
        geometry->as.source->body = (uint32_t)(body - world->bodies);
    }
    body->kind = def->kind;
    body->surface_velocity = def->surface_velocity;
    body->is_conveyor = !vec3_is_zero(def->surface_velocity);
    body->center_of_mass = def->center_of_mass;
    body->mass = def->mass;
    memcpy(body->inverse_inertia, def->inverse_inertia, sizeof body->inverse_inertia);
    body->layers = def->layers;
    body->user_data = def->user_data;
    body->material = def->material;
    body->volume = def->volume;
    body->declared_sensor = def->sensor != 0;
    body->sensor = def->sensor || def->volume != AMBLE_VOLUME_NONE;
    body->one_way = def->one_way != 0;
    body->is_filtered = def->filter || def->one_way;
    amble_key_map_change(&world->body_keys, (uint32_t)(body - world->bodies), body->key, def->key);
    body->key = def->key;
    world->has_had_volumes |= def->volume != AMBLE_VOLUME_NONE;
    world->has_had_dynamic_bodies |= def->kind == AMBLE_BODY_DYNAMIC;
    world->has_had_sensors |= body->sensor;
    body->context = def->context;
    body->filter = def->filter;
    body->read_motion = def->read_motion;
    body->take_impulse = def->take_impulse;
}

static void give_velocity(body_object *body, vec3 linear, vec3 angular) {
    body->given_linear_velocity = body->travel.linear_velocity = linear;
    body->given_angular_velocity = body->travel.angular_velocity = angular;
    body->has_moved |= !vec3_is_zero(linear) || !vec3_is_zero(angular);
    body_note_travel(body);
}

static amble_result make_room_for_body(amble_world *world, uint32_t *index) {
    allocator *memory = world_memory(world);
    RETURN_IF_FAILED(slots_prepare(&world->body_slots, memory, index));
    uint32_t count = world->body_slots.live_count + 1;
    bool reserved = amble_memory_reserve(memory, &world->bodies, &world->body_capacity, *index + 1,
                                         sizeof(body_object)) &&
                    box_forest_reserve(&world->forest, memory, count) &&
                    LIST_RESERVE(memory, world->movers, count);
    return reserved ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY;
}

amble_result amble_body_create(amble_world *world, const amble_body_def *given, amble_body_id *id) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, id ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, "body");
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    RETURN_IF_FAILED(read_body_def(world, given, &def));
    amble_body_motion motion = {def.position, def.rotation, def.linear_velocity,
                                def.angular_velocity};
    RETURN_IF_FAILED(amble_body_check_motion(world, &motion));
    if (def.kind == AMBLE_BODY_STATIC &&
        !(vec3_is_zero(def.linear_velocity) && vec3_is_zero(def.angular_velocity))) {
        return world_blame(world, AMBLE_ERROR_UNSUPPORTED, "kind");
    }
    shape *geometry = world_find_shape(world, def.shape);
    if (!geometry) {
        return world_blame(world, AMBLE_ERROR_STALE_HANDLE, "shape");
    }
    uint32_t index;
    CHECK_ARGUMENT(world, make_room_for_body(world, &index), "body");
    CHECK_ARGUMENT(world, amble_key_map_prepare(&world->body_keys, world_memory(world), 0, def.key),
                   "key");

    *id = (amble_body_id){index, slots_take(&world->body_slots, index)};
    amble_pose pose = {def.position, quat_normalize(def.rotation)};
    body_object *body = &world->bodies[index];
    *body = (body_object){.pose = pose,
                          .first_pose = pose,
                          .travel = {.start = pose, .end = pose},
                          .mover_index = NO_INDEX};
    apply_def(world, body, &def, geometry);
    give_velocity(body, def.linear_velocity, def.angular_velocity);
    amble_body_file(world, index, body->has_moved || body->read_motion);
    return AMBLE_OK;
}

static amble_result check_changeable(amble_world *world, amble_body_id id) {
    RETURN_IF_FAILED(world_check_idle(world));
    return world_blame(world,
                       slots_hold(&world->body_slots, id.index, id.generation)
                           ? AMBLE_OK
                           : AMBLE_ERROR_STALE_HANDLE,
                       "body");
}

amble_result amble_body_destroy(amble_world *world, amble_body_id id) {
    RETURN_IF_FAILED(check_changeable(world, id));
    amble_key_map_change(&world->body_keys, id.index, world->bodies[id.index].key, 0);
    amble_body_unfile(world, id.index);
    amble_shape_release(world, world->bodies[id.index].shape);
    slots_release(&world->body_slots, id.index);
    return AMBLE_OK;
}

amble_result amble_body_get_motion(const amble_world *world, amble_body_id id,
                                   amble_body_motion *motion) {
    if (!world || !motion) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    const body_object *body = world_find_body(world, id);
    if (!body) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    *motion = (amble_body_motion){body->pose.position, body->pose.rotation,
                                  body->travel.linear_velocity, body->travel.angular_velocity};
    return AMBLE_OK;
}

amble_result amble_body_get_def(const amble_world *world, amble_body_id id, amble_body_def *out,
                                size_t size) {
    amble_body_motion motion;
    RETURN_IF_FAILED(amble_body_get_motion(world, id, &motion));
    RETURN_IF_FAILED(check_struct(out, size, FIRST_DEF_SIZE));
    const body_object *body = &world->bodies[id.index];
    amble_body_def def = {.kind = body->kind,
                          .shape = body->shape->id,
                          .position = motion.position,
                          .rotation = motion.rotation,
                          .linear_velocity = body->given_linear_velocity,
                          .angular_velocity = body->given_angular_velocity,
                          .surface_velocity = body->surface_velocity,
                          .center_of_mass = body->center_of_mass,
                          .mass = body->mass,
                          .layers = body->layers,
                          .user_data = body->user_data,
                          .material = body->material,
                          .sensor = body->declared_sensor,
                          .context = body->context,
                          .filter = body->filter,
                          .read_motion = body->read_motion,
                          .take_impulse = body->take_impulse,
                          .key = body->key,
                          .volume = body->volume,
                          .one_way = body->one_way};
    memcpy(def.inverse_inertia, body->inverse_inertia, sizeof def.inverse_inertia);
    write_def(out, size, &def, sizeof def);
    return AMBLE_OK;
}

amble_result amble_body_set_def(amble_world *world, amble_body_id id, const amble_body_def *given) {
    RETURN_IF_FAILED(check_changeable(world, id));
    /* A program whose def is shorter leaves the newer fields as they are. */
    amble_body_def def;
    amble_body_get_def(world, id, &def, sizeof def);
    RETURN_IF_FAILED(read_body_def(world, given, &def));
    body_object *body = &world->bodies[id.index];
    shape *old = body->shape;
    bool same_shape =
        def.shape.index == old->id.index && def.shape.generation == old->id.generation;
    shape *geometry = same_shape ? old : world_find_shape(world, def.shape);
    if (!geometry) {
        return world_blame(world, AMBLE_ERROR_STALE_HANDLE, "shape");
    }
    CHECK_ARGUMENT(
        world, amble_key_map_prepare(&world->body_keys, world_memory(world), body->key, def.key),
        "key");
    apply_def(world, body, &def, geometry);
    amble_shape_release(world, old);
    if (def.kind == AMBLE_BODY_STATIC) {
        body->given_linear_velocity = body->given_angular_velocity = VEC3_ZERO;
    }
    world_note_change(world, &body->swept_box);
    amble_body_file(world, id.index, body_is_filed_as_mover(body) || body->read_motion);
    world_note_change(world, &body->swept_box);
    world->mover_revision += body_is_filed_as_mover(body);
    return AMBLE_OK;
}

amble_result amble_body_set_motion(amble_world *world, amble_body_id id,
                                   const amble_body_motion *motion) {
    RETURN_IF_FAILED(check_changeable(world, id));
    RETURN_IF_FAILED(amble_body_check_motion(world, motion));
    body_object *body = &world->bodies[id.index];
    amble_pose pose = {motion->position, quat_normalize(motion->rotation)};
    bool moves = !pose_equal(&pose, &body->pose);
    body->pose = pose;
    body->has_moved |= moves;
    if (body->kind == AMBLE_BODY_DYNAMIC) {
        give_velocity(body, motion->linear_velocity, motion->angular_velocity);
        moves |= !vec3_is_zero(motion->linear_velocity) || !vec3_is_zero(motion->angular_velocity);
    }
    if (moves) {
        amble_body_file(world, id.index, true);
    }
    return AMBLE_OK;
}

amble_result amble_body_move(amble_world *world, amble_body_id id, amble_vec3 position,
                             amble_quat rotation) {
    RETURN_IF_FAILED(check_changeable(world, id));
    const body_object *body = &world->bodies[id.index];
    amble_body_motion motion = {position, rotation, body->given_linear_velocity,
                                body->given_angular_velocity};
    return amble_body_set_motion(world, id, &motion);
}

amble_result amble_body_teleport(amble_world *world, amble_body_id id, amble_vec3 position,
                                 amble_quat rotation) {
    RETURN_IF_FAILED(check_changeable(world, id));
    RETURN_IF_FAILED(amble_body_check_motion(
        world, &(amble_body_motion){.position = position, .rotation = rotation}));
    body_object *body = &world->bodies[id.index];
    amble_pose pose = {position, quat_normalize(rotation)};
    body->has_moved = true;
    amble_body_override_travel(
        world, id.index,
        &(body_travel){pose, pose, body->given_linear_velocity, body->given_angular_velocity});
    return AMBLE_OK;
}

amble_result amble_body_set_velocity(amble_world *world, amble_body_id id, amble_vec3 linear,
                                     amble_vec3 angular) {
    RETURN_IF_FAILED(check_changeable(world, id));
    CHECK_ARGUMENT(world, check_vector(linear, AMBLE_MAX_SPEED), "linear");
    CHECK_ARGUMENT(world, check_vector(angular, AMBLE_MAX_SPEED), "angular");
    body_object *body = &world->bodies[id.index];
    if (body->kind == AMBLE_BODY_STATIC) {
        return world_blame(world, AMBLE_ERROR_UNSUPPORTED, "kind");
    }
    give_velocity(body, linear, angular);
    amble_body_file(world, id.index, true);
    return AMBLE_OK;
}
