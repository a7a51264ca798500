#include "host/mirror.h"

#include "algebra/vector.h"
#include "amble/world.h"
#include "host/guest.h"

#include <string.h>

static void give_impulse(void *context, const amble_impulse *impulse) {
    mirror *copy = context;
    const amble_adapter_def *adapter = &copy->host->adapter;
    amble_impulse local = *impulse;
    local.point = vector_subtract(impulse->point, copy->host->def.origin);
    copy->struck = true;
    adapter->push(adapter->context, copy->entry.key, &local);
}

static amble_bool passes_filter(void *context, const amble_filter_query *query) {
    const mirror *copy = context;
    const guest *visitor = amble_guest_find(copy->host, query->character);
    for (uint32_t i = 0; visitor && i < visitor->sightings.count; i++) {
        if (sighting_at(visitor, i)->copy == copy && !sighting_at(visitor, i)->collides) {
            return false;
        }
    }
    return true;
}

/* Engines lock turning about world axes, and Amble takes inertia in the body's. */
static void lock_turning(amble_object_state *state) {
    const amble_vec3 freedom = state->turn_freedom;
    if (freedom.x == 1 && freedom.y == 1 && freedom.z == 1) {
        return;
    }
    const amble_quat rotation = state->motion.rotation;
    amble_vec3 free_part[3]; /* of each of the body's axes */
    for (int i = 0; i < 3; i++) {
        const amble_vec3 axis = quaternion_sandwich(rotation, vector_make(i == 0, i == 1, i == 2));
        const amble_vec3 kept = {axis.x * freedom.x, axis.y * freedom.y, axis.z * freedom.z};
        free_part[i] = quaternion_sandwich(rotation_inverse(rotation), kept);
    }
    double *inertia = state->inverse_inertia;
    amble_vec3 rows[3];
    memcpy(rows, inertia, sizeof rows);
    for (int i = 0; i < 3; i++) {
        const amble_vec3 spin = {vector_dot(rows[0], free_part[i]),
                                 vector_dot(rows[1], free_part[i]),
                                 vector_dot(rows[2], free_part[i])};
        for (int j = i; j < 3; j++) {
            inertia[3 * i + j] = inertia[3 * j + i] = vector_dot(spin, free_part[j]);
        }
    }
}

static amble_object_state read_state(const mirror *copy) {
    const amble_adapter_def *adapter = &copy->host->adapter;
    amble_object_state state = {.motion.rotation.w = 1, .turn_freedom = {1, 1, 1}};
    adapter->read(adapter->context, copy->entry.key, copy->entry.part, &state);
    state.motion.position = vector_add_scaled(state.motion.position, copy->host->def.origin, 1);
    lock_turning(&state);
    /* An engine's rounding leaves the matrix a little asymmetric. */
    state.inverse_inertia[3] = state.inverse_inertia[1];
    state.inverse_inertia[6] = state.inverse_inertia[2];
    state.inverse_inertia[7] = state.inverse_inertia[5];
    return state;
}

static amble_host_traits read_traits(const mirror *copy, const amble_object_state *state) {
    const amble_host_def *def = &copy->host->def;
    amble_host_traits traits = {.layers = 1, .user_data = copy->entry.key, .sensor = state->sensor};
    if (def->get_traits) {
        def->get_traits(def->context, copy->entry.key, &traits);
    }
    return traits;
}

static bool same_bytes(const void *one, const void *other, size_t size) {
    return memcmp(one, other, size) == 0;
}

bool amble_mirror_has_new_traits(const mirror *copy) {
    const amble_host_traits traits = read_traits(copy, &copy->state);
    return !same_bytes(&traits, &copy->traits, sizeof traits);
}

static bool same_mass(const amble_object_state *one, const amble_object_state *other) {
    return one->dynamic == other->dynamic && one->mass == other->mass &&
           same_bytes(&one->center_of_mass, &other->center_of_mass, sizeof one->center_of_mass) &&
           same_bytes(one->inverse_inertia, other->inverse_inertia, sizeof one->inverse_inertia);
}

/* The children of a compound that is mirrored child by child share one key, and bodies cannot. */
static uint64_t key_of(const mirror *copy) {
    const uint64_t key = copy->traits.key;
    const uint64_t scatter = 0x9e3779b97f4a7c15U;
    return key == 0 || copy->entry.part == AMBLE_WHOLE_OBJECT
               ? key
               : (key * scatter + copy->entry.part + 1) * scatter;
}

/* The engine moves its kinematic objects, so to Amble they are static ones moved by hand. */
static amble_body_def define_body(mirror *copy) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.shape = copy->shape.shape;
    def.surface_velocity = copy->traits.surface_velocity;
    def.layers = copy->traits.layers;
    def.user_data = copy->traits.user_data;
    def.material = copy->traits.material;
    def.sensor = copy->traits.sensor;
    def.key = key_of(copy);
    def.volume = copy->traits.volume;
    def.one_way = copy->traits.one_way;
    def.context = copy;
    def.filter = copy->filtered ? passes_filter : NULL;
    if (copy->state.dynamic) {
        def.kind = AMBLE_BODY_DYNAMIC;
        def.center_of_mass = copy->state.center_of_mass;
        def.mass = copy->state.mass;
        memcpy(def.inverse_inertia, copy->state.inverse_inertia, sizeof def.inverse_inertia);
        def.take_impulse = give_impulse;
    }
    return def;
}

static amble_vec3 center_in_world(const amble_object_state *state) {
    const amble_body_motion *motion = &state->motion;
    return vector_add_scaled(motion->position,
                             quaternion_sandwich(motion->rotation, state->center_of_mass), 1);
}

/* Where its velocities say that it was dt ago. */
static amble_pose pose_before(const amble_object_state *state, double dt) {
    const amble_body_motion *motion = &state->motion;
    const amble_vec3 turn = vector_scale(motion->angular_velocity, -dt / 2);
    const double unit = 1 / sqrt(1 + vector_dot(turn, turn));
    const amble_quat rotation =
        quaternion_product(quaternion_make(vector_scale(turn, unit), unit), motion->rotation);
    const amble_vec3 center =
        vector_add_scaled(center_in_world(state), motion->linear_velocity, -dt);
    return (amble_pose){
        vector_subtract(center, quaternion_sandwich(rotation, state->center_of_mass)), rotation};
}

static bool is_moving(const amble_body_motion *motion) {
    return vector_length(motion->linear_velocity) > 0 ||
           vector_length(motion->angular_velocity) > 0;
}

/* A body that is moved by hand has no velocity until a step has measured one, but a character may
 * be put down on it before that. So it starts out as a kinematic one. */
static amble_result create_under_way(mirror *copy, const amble_body_def *def) {
    const amble_body_motion *motion = &copy->state.motion;
    const amble_vec3 arm = vector_subtract(motion->position, center_in_world(&copy->state));
    amble_body_def driven = *def;
    driven.kind = AMBLE_BODY_KINEMATIC;
    driven.linear_velocity =
        vector_add(motion->linear_velocity, vector_cross(motion->angular_velocity, arm));
    driven.angular_velocity = motion->angular_velocity;
    amble_world *world = copy->host->world;
    const amble_result created = amble_body_create(world, &driven, &copy->body);
    return created == AMBLE_OK ? amble_body_set_def(world, copy->body, def) : created;
}

/* A body that arrives moving starts a tick back, or it could pass a character unnoticed. */
static amble_result create_body(mirror *copy, double dt) {
    amble_host *host = copy->host;
    const amble_body_motion *motion = &copy->state.motion;
    const bool moving = is_moving(motion);
    const amble_pose start =
        moving ? pose_before(&copy->state, dt) : (amble_pose){motion->position, motion->rotation};
    amble_body_def def = define_body(copy);
    def.position = start.position;
    def.rotation = start.rotation;
    const amble_result created = moving && dt == 0 && !copy->state.dynamic
                                     ? create_under_way(copy, &def)
                                     : amble_body_create(host->world, &def, &copy->body);
    if (created != AMBLE_OK) {
        copy->body = (amble_body_id){0};
        return created;
    }
    host->counters.bodies++;
    copy->skipped_move = moving && dt == 0;
    return moving ? amble_body_set_motion(host->world, copy->body, motion) : AMBLE_OK;
}

/* One whose shape has changed may be a new object at a freed one's address, so it gets no slack. */
static bool was_teleported(const mirror *copy, const amble_object_state *before) {
    const amble_host *host = copy->host;
    if (host->is_restoring) {
        return !same_bytes(&before->motion, &copy->state.motion, sizeof before->motion);
    }
    const double speed = fmax(vector_length(before->motion.linear_velocity),
                              vector_length(copy->state.motion.linear_velocity));
    amble_object_state now = copy->state;
    now.center_of_mass = before->center_of_mass;
    const double distance =
        vector_length(vector_subtract(center_in_world(&now), center_in_world(before)));
    const bool same = now.shape_stamp == before->shape_stamp;
    return distance > (speed + (same ? host->def.teleport_speed : speed)) * host->dt;
}

static amble_result move_body(mirror *copy, const amble_object_state *before, double dt) {
    amble_world *world = copy->host->world;
    const amble_body_motion *motion = &copy->state.motion;
    if (!copy->struck && !is_moving(motion) &&
        same_bytes(motion, &before->motion, sizeof *motion)) {
        return AMBLE_OK;
    }
    amble_result placed = AMBLE_OK;
    if (was_teleported(copy, before)) {
        copy->appeared = copy->host->latest_upset = copy->host->tick_count;
        placed = amble_body_teleport(world, copy->body, motion->position, motion->rotation);
    } else if (copy->skipped_move && dt > 0 &&
               same_bytes(motion, &before->motion, sizeof *motion)) {
        /* It was first read after the engine's step, so that step's move is still to be shown. */
        const amble_pose start = pose_before(&copy->state, dt);
        placed = amble_body_teleport(world, copy->body, start.position, start.rotation);
    }
    copy->skipped_move = copy->skipped_move && dt == 0;
    return placed == AMBLE_OK ? amble_body_set_motion(world, copy->body, motion) : placed;
}

void amble_mirror_put_back(const mirror *copy) {
    amble_world *world = copy->host->world;
    const amble_body_motion *motion = &copy->state.motion;
    amble_body_motion found;
    if (amble_body_get_motion(world, copy->body, &found) == AMBLE_OK &&
        !same_bytes(&found, motion, sizeof found)) {
        amble_body_teleport(world, copy->body, motion->position, motion->rotation);
        amble_body_set_motion(world, copy->body, motion);
    }
}

static void destroy_body(mirror *copy) {
    if (copy->body.generation) {
        amble_body_destroy(copy->host->world, copy->body);
        copy->body = (amble_body_id){0};
        copy->host->counters.bodies--;
    }
}

void amble_mirror_clear(mirror *copy) {
    destroy_body(copy);
    amble_geometry_free(&copy->host->builder, &copy->shape);
    copy->built = false;
    copy->pace = (pacing){0};
}

static amble_result update_body(mirror *copy, const amble_object_state *before, bool redefined,
                                double dt) {
    if (!copy->shape.shape.generation) {
        destroy_body(copy);
        return AMBLE_OK;
    }
    if (!copy->body.generation) {
        return create_body(copy, dt);
    }
    if (redefined) {
        const amble_body_def def = define_body(copy);
        const amble_result result = amble_body_set_def(copy->host->world, copy->body, &def);
        if (result != AMBLE_OK) {
            return result;
        }
    }
    return move_body(copy, before, dt);
}

/* True of most objects in most ticks. A move that is being spread still needs its ticks. */
static bool is_unchanged(const mirror *copy, const amble_object_state *state,
                         const amble_host_traits *traits, bool filtered) {
    return copy->built && copy->body.generation && copy->shape.refusal.result == AMBLE_OK &&
           !copy->struck && filtered == copy->filtered && !state->placed_ahead &&
           same_bytes(state, &copy->state, sizeof *state) &&
           same_bytes(traits, &copy->traits, sizeof *traits) && !is_moving(&state->motion);
}

void amble_mirror_update(mirror *copy, double dt) {
    amble_host *host = copy->host;
    const amble_object_state state = read_state(copy);
    const amble_host_traits traits = read_traits(copy, &state);
    const bool filtered = copy->refused_by > 0;
    if (is_unchanged(copy, &state, &traits, filtered)) {
        return;
    }

    const amble_object_state before = copy->state;
    copy->state = state;
    amble_pacing_advance(&copy->pace, &copy->state, dt);
    if (traits.ignored) {
        amble_mirror_clear(copy);
        return;
    }

    const bool reshaped = !copy->built || copy->state.shape_stamp != before.shape_stamp;
    const bool redefined = reshaped || filtered != copy->filtered ||
                           !same_mass(&copy->state, &before) ||
                           !same_bytes(&traits, &copy->traits, sizeof traits);
    copy->filtered = filtered;
    copy->traits = traits;
    geometry replaced = {0};
    if (reshaped) {
        copy->appeared = host->tick_count;
        host->latest_upset = copy->built ? host->tick_count : host->latest_upset;
        replaced = copy->shape;
        copy->shape =
            amble_geometry_build(&host->builder, &host->adapter, copy->entry.key, copy->entry.part);
        host->counters.shapes_built++;
        copy->built = copy->shape.refusal.result != AMBLE_ERROR_OUT_OF_MEMORY;
    }
    amble_host_note(host, copy->shape.refusal.result, copy->shape.refusal.name, copy->entry.key);

    const amble_result result = update_body(copy, &before, redefined, dt);
    if (result != AMBLE_OK) {
        amble_host_note(host, result, amble_world_last_error(host->world), copy->entry.key);
        destroy_body(copy);
    }
    if (reshaped) {
        amble_geometry_free(&host->builder, &replaced);
    }
    copy->struck = false;
}
