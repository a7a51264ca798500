/* ODE's bodies, filters and stand-ins. */
#include "host/defs.h"
#include "ode/convert.h"
#include "ode/index.h"
#include "ode/shapes.h"

#include <limits.h>
#include <stdlib.h>

static dGeomID geom_of(amble_host_object object) {
    return (dGeomID)(uintptr_t)object;
}

/* ---- Filters ---- */

static bool is_given_space(const ode_adapter *adapter, dGeomID geom) {
    for (uint32_t i = 0; i < adapter->def.space_count; i++) {
        if ((dGeomID)adapter->indexes[i].space == geom) {
            return true;
        }
    }
    return false;
}

/* ODE looks at the bits of each nested space on its way to a geom, but not at the outermost's. */
static dGeomID nested_space_of(const ode_adapter *adapter, dGeomID geom) {
    dGeomID space = (dGeomID)dGeomGetSpace(geom);
    return is_given_space(adapter, space) ? NULL : space;
}

static bool bits_let_meet(const ode_adapter *adapter, dGeomID geom, dGeomID stand_in) {
    for (; geom; geom = nested_space_of(adapter, geom)) {
        if (!(dGeomGetCategoryBits(geom) & dGeomGetCollideBits(stand_in)) &&
            !(dGeomGetCategoryBits(stand_in) & dGeomGetCollideBits(geom))) {
            return false;
        }
    }
    return true;
}

/* The same for two geoms that no stand-in can tell apart. */
static uint64_t stamp_bits(const ode_adapter *adapter, dGeomID geom) {
    uint64_t stamp = 0;
    for (; geom; geom = nested_space_of(adapter, geom)) {
        const unsigned long bits[2] = {dGeomGetCategoryBits(geom), dGeomGetCollideBits(geom)};
        if (!dGeomIsSpace(geom) || (bits[0] & bits[1]) != ULONG_MAX) {
            stamp = amble_stamp_add(stamp, bits, sizeof bits);
        }
    }
    return stamp;
}

static bool is_searched(const ode_adapter *adapter, dGeomID geom) {
    for (; geom; geom = nested_space_of(adapter, geom)) {
        if (!dGeomIsEnabled(geom) || !dGeomGetSpace(geom)) {
            return false;
        }
    }
    return true;
}

/* ---- Compounds ---- */

/* From `geom` on, the next geom of a body that makes one compound with `member`. */
static dGeomID next_alike(const ode_adapter *adapter, dGeomID geom, dGeomID member) {
    for (; geom && geom != member; geom = dBodyGetNextGeom(geom)) {
        if (amble_ode_can_collide(geom) && is_searched(adapter, geom) &&
            stamp_bits(adapter, geom) == stamp_bits(adapter, member)) {
            break;
        }
    }
    return geom;
}

static dGeomID next_in_compound(const ode_adapter *adapter, dGeomID geom, dGeomID first) {
    return dGeomGetBody(geom) ? next_alike(adapter, dBodyGetNextGeom(geom), first) : NULL;
}

/* ---- Finding and reading ---- */

typedef struct offer {
    const ode_adapter *adapter;
    dGeomID stand_in;
    amble_finder *finder;
} offer;

static void offer_geom(void *context, dGeomID geom) {
    const offer *search = context;
    if (!amble_ode_can_collide(geom)) {
        return;
    }
    const bool collides =
        !search->stand_in || bits_let_meet(search->adapter, geom, search->stand_in);
    dBodyID body = dGeomGetBody(geom);
    dGeomID first = body ? next_alike(search->adapter, dBodyGetFirstGeom(body), geom) : geom;
    amble_finder_add(search->finder, (uintptr_t)first, AMBLE_WHOLE_OBJECT, 0, collides);
}

static amble_result prepare(void *context) {
    ode_adapter *adapter = context;
    for (uint32_t i = 0; i < adapter->def.space_count; i++) {
        amble_ode_index_update(&adapter->indexes[i]);
    }
    return AMBLE_OK;
}

static void find(void *context, const amble_host_object *stand_in, const amble_bounds *bounds,
                 amble_finder *finder) {
    const ode_adapter *adapter = context;
    offer search = {adapter, stand_in ? geom_of(*stand_in) : NULL, finder};
    for (uint32_t i = 0; i < adapter->def.space_count; i++) {
        amble_ode_index_search(&adapter->indexes[i], bounds, adapter->probe, offer_geom, &search);
    }
}

/* Returns the mass, and the rows of the inverse inertia in the body's axes. */
static double read_mass(dBodyID body, amble_vec3 inverse[3]) {
    dMass mass;
    dBodyGetMass(body, &mass);
    const amble_vec3 rows[3] = {from_ode(mass.I), from_ode(mass.I + 4), from_ode(mass.I + 8)};
    const double determinant = vector_dot(rows[0], vector_cross(rows[1], rows[2]));
    for (int i = 0; i < 3; i++) {
        inverse[i] =
            vector_scale(vector_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]), 1 / determinant);
    }
    return mass.mass;
}

/* ODE keeps a body's centre of mass at its origin. */
static void read_body(dBodyID body, amble_object_state *state) {
    state->motion.position = from_ode(dBodyGetPosition(body));
    state->motion.rotation = rotation_from_ode(dBodyGetQuaternion(body));
    if (dBodyIsEnabled(body)) {
        state->motion.linear_velocity = from_ode(dBodyGetLinearVel(body));
        state->motion.angular_velocity = from_ode(dBodyGetAngularVel(body));
    }
    state->dynamic = !dBodyIsKinematic(body);
    if (state->dynamic) {
        amble_vec3 inverse[3];
        state->mass = read_mass(body, inverse);
        memcpy(state->inverse_inertia, inverse, sizeof inverse);
    }
}

static void read_object(void *context, amble_host_object object, uint32_t part,
                        amble_object_state *state) {
    (void)part;
    ode_adapter *adapter = context;
    dGeomID first = geom_of(object);
    if (dGeomGetBody(first)) {
        read_body(dGeomGetBody(first), state);
    } else {
        const amble_pose pose = amble_ode_geom_pose(adapter, first);
        state->motion.position = pose.position;
        state->motion.rotation = pose.rotation;
    }
    const uint64_t category = dGeomGetCategoryBits(first);
    state->sensor = category && !(category & ~adapter->def.sensor_categories);
    for (dGeomID geom = first; geom; geom = next_in_compound(adapter, geom, first)) {
        state->shape_stamp = amble_ode_stamp_geom(adapter, state->shape_stamp, geom);
    }
}

static void build(void *context, amble_host_object object, uint32_t part, amble_builder *builder) {
    (void)part;
    dGeomID first = geom_of(object);
    for (dGeomID geom = first; geom; geom = next_in_compound(context, geom, first)) {
        amble_ode_build_geom(context, geom, builder);
    }
}

/* ODE takes forces, which would need the length of its next step, so the velocities are changed
 * directly. The result is the same. */
static void push(void *context, amble_host_object object, const amble_impulse *impulse) {
    (void)context;
    dBodyID body = dGeomGetBody(geom_of(object));
    if (!dBodyIsEnabled(body)) {
        dBodySetLinearVel(body, 0, 0, 0);
        dBodySetAngularVel(body, 0, 0, 0);
    }
    dBodyEnable(body);
    amble_vec3 inverse[3];
    const double mass = read_mass(body, inverse);
    const amble_vec3 center = from_ode(dBodyGetPosition(body));
    const amble_quat rotation = rotation_from_ode(dBodyGetQuaternion(body));
    const amble_vec3 twist = quaternion_sandwich(
        rotation_inverse(rotation),
        vector_cross(vector_subtract(impulse->point, center), impulse->impulse));
    const amble_vec3 turn = {vector_dot(inverse[0], twist), vector_dot(inverse[1], twist),
                             vector_dot(inverse[2], twist)};

    const amble_vec3 linear =
        vector_add_scaled(from_ode(dBodyGetLinearVel(body)), impulse->impulse, 1 / mass);
    const amble_vec3 angular = vector_add_scaled(from_ode(dBodyGetAngularVel(body)),
                                                 quaternion_sandwich(rotation, turn), 1);
    dBodySetLinearVel(body, linear.x, linear.y, linear.z);
    dBodySetAngularVel(body, angular.x, angular.y, angular.z);
    if (vector_length(impulse->shift) > 0) {
        const amble_vec3 moved = vector_add_scaled(center, impulse->shift, 1);
        dBodySetPosition(body, moved.x, moved.y, moved.z);
    }
}

/* ---- Stand-ins ---- */

static void place_stand_in(void *context, amble_host_object stand_in, const amble_pose *pose,
                           double radius, double height) {
    (void)context;
    const amble_quat z_to_y = {-sqrt(0.5), 0, 0, sqrt(0.5)};
    const amble_quat turn = quaternion_product(pose->rotation, z_to_y);
    const dQuaternion rotation = {turn.w, turn.x, turn.y, turn.z};
    dGeomID geom = geom_of(stand_in);
    if (dGeomGetClass(geom) == dCylinderClass) {
        dGeomCylinderSetParams(geom, radius, height);
    } else if (dGeomGetClass(geom) == dBoxClass) {
        dGeomBoxSetLengths(geom, 2 * radius, 2 * radius, height);
    } else {
        dGeomCapsuleSetParams(geom, radius, fmax(height - 2 * radius, 0));
    }
    dGeomSetPosition(geom, pose->position.x, pose->position.y, pose->position.z);
    dGeomSetQuaternion(geom, rotation);
}

/* A geom cannot change its class, so a new one takes over all that the game may have set. */
static amble_host_object reshape_stand_in(void *context, amble_host_object stand_in,
                                          amble_character_shape shape) {
    (void)context;
    dGeomID old = geom_of(stand_in);
    dSpaceID space = dGeomGetSpace(old);
    dGeomID geom = shape == AMBLE_CHARACTER_CYLINDER ? dCreateCylinder(space, 1, 1)
                   : shape == AMBLE_CHARACTER_BOX    ? dCreateBox(space, 1, 1, 1)
                                                     : dCreateCapsule(space, 1, 1);
    dGeomSetCategoryBits(geom, dGeomGetCategoryBits(old));
    dGeomSetCollideBits(geom, dGeomGetCollideBits(old));
    dGeomSetData(geom, dGeomGetData(old));
    if (!dGeomIsEnabled(old)) {
        dGeomDisable(geom);
    }
    dGeomDestroy(old);
    return (uintptr_t)geom;
}

static dGeomID create_capsule(const amble_ode_def *def, dSpaceID space) {
    dGeomID capsule = dCreateCapsule(space, 1, 1);
    dGeomSetCategoryBits(capsule, (unsigned long)def->character_category);
    dGeomSetCollideBits(capsule, (unsigned long)def->character_collide);
    return capsule;
}

static amble_result create_stand_in(void *context, const amble_pose *pose, double radius,
                                    double height, amble_host_object *stand_in) {
    const ode_adapter *adapter = context;
    *stand_in = (uintptr_t)create_capsule(&adapter->def, adapter->def.character_space);
    place_stand_in(context, *stand_in, pose, radius, height);
    return AMBLE_OK;
}

static void destroy_stand_in(void *context, amble_host_object stand_in) {
    (void)context;
    dGeomDestroy(geom_of(stand_in));
}

/* ---- The adapter ---- */

static void release(void *context) {
    ode_adapter *adapter = context;
    for (uint32_t i = 0; i < adapter->def.space_count; i++) {
        amble_ode_index_free(&adapter->indexes[i]);
    }
    dGeomDestroy(adapter->probe);
    dGeomDestroy(adapter->cutter);
    dGeomDestroy(adapter->any_character);
    amble_list_free(&adapter->contacts);
    free(adapter);
}

void amble_ode_def_init(amble_ode_def *def, size_t size) {
    const amble_ode_def defaults = {.character_category = UINT64_MAX,
                                    .character_collide = UINT64_MAX};
    init_def(def, size, &defaults, sizeof defaults);
}

static amble_result check_def(const amble_ode_def *def) {
    if (!def->spaces || def->space_count == 0) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    for (uint32_t i = 0; i < def->space_count; i++) {
        if (!def->spaces[i]) {
            return AMBLE_ERROR_NULL_ARGUMENT;
        }
    }
    const bool is_double = sizeof(dReal) == sizeof(double);
    const int matches =
        dCheckConfiguration(is_double ? "ODE_double_precision" : "ODE_single_precision");
    return matches ? AMBLE_OK : AMBLE_ERROR_UNSUPPORTED;
}

amble_result amble_ode_create(amble_world *world, const amble_ode_def *def,
                              const amble_host_def *host_def, amble_host **host) {
    amble_ode_def ours;
    amble_ode_def_init(&ours, sizeof ours);
    amble_result result = accept_def(&ours, sizeof ours, SIZE_THROUGH(amble_ode_def, context), def);
    result = result == AMBLE_OK ? check_def(&ours) : result;
    if (result != AMBLE_OK) {
        return result;
    }
    ode_adapter *adapter = calloc(1, sizeof *adapter + ours.space_count * sizeof(space_index));
    if (!adapter) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    adapter->def = ours;
    adapter->probe = dCreateBox(NULL, 1, 1, 1);
    adapter->any_character = create_capsule(&ours, NULL);
    adapter->cutter = dCreatePlane(NULL, 1, 0, 0, 0);
    for (uint32_t i = 0; i < ours.space_count; i++) {
        adapter->indexes[i].space = ours.spaces[i];
    }
    const amble_adapter_def calls = {.struct_size = sizeof calls,
                                     .context = adapter,
                                     .find = find,
                                     .read = read_object,
                                     .build = build,
                                     .push = push,
                                     .create_stand_in = create_stand_in,
                                     .place_stand_in = place_stand_in,
                                     .destroy_stand_in = destroy_stand_in,
                                     .prepare = prepare,
                                     .release = release,
                                     .reshape_stand_in = reshape_stand_in};
    result = amble_host_create(world, &calls, host_def, host);
    if (result != AMBLE_OK) {
        release(adapter);
    }
    return result;
}
