#include "amble/ode.h"
#include "engines/polytope.h"
#include "engines/solver.h"
#include "support/vector.h"

#include <ode/ode.h>
#include <stdlib.h>

enum { MAX_CONTACTS = POLYTOPE_MAX_CONTACTS, SOLVER_ITERATIONS = 60 };

/* m. Resting bodies stay this deep in one another, so that their contacts last from step to step.
 */
#define CONTACT_LAYER 0.0005
/* m/s. Any faster, and a body that is pushed out of another seems to bounce. */
#define SEPARATION_SPEED 0.5

typedef struct ode_world {
    dWorldID world;
    dSpaceID space;
    dJointGroupID contacts;
    dGeomID probe; /* a box that finds a mesh's triangles */
} ode_world;

/* A geom's user data. */
typedef struct ode_body {
    double friction;
    uint32_t number;
    const solid *shape;
    polytope convex; /* without faces if it is round, or a fixed mesh */
    dTriMeshDataID mesh;
    dTriIndex *indices;
} ode_body;

static dGeomID geom_of(amble_host_object object) {
    return (dGeomID)(uintptr_t)object;
}

static amble_vec3 from_ode(const dReal *vector) {
    return vector_make(vector[0], vector[1], vector[2]);
}

static void *create(uint32_t capacity, amble_vec3 gravity) {
    (void)capacity;
    ode_world *physics = malloc(sizeof *physics);
    if (!physics || !dInitODE2(0)) {
        free(physics);
        return NULL;
    }
    dAllocateODEDataForThread(dAllocateMaskAll);
    dRandSetSeed(0); /* the solver shuffles its constraints */
    *physics = (ode_world){dWorldCreate(), dHashSpaceCreate(NULL), dJointGroupCreate(0),
                           dCreateBox(NULL, 1, 1, 1)};
    dWorldSetGravity(physics->world, gravity.x, gravity.y, gravity.z);
    dWorldSetQuickStepNumIterations(physics->world, SOLVER_ITERATIONS);
    dWorldSetContactSurfaceLayer(physics->world, CONTACT_LAYER);
    dWorldSetContactMaxCorrectingVel(physics->world, SEPARATION_SPEED);
    dWorldSetAutoDisableFlag(physics->world, 1);
    dWorldSetAutoDisableLinearThreshold(physics->world, SOLVER_SLEEP_SPEED);
    dWorldSetAutoDisableAngularThreshold(physics->world, SOLVER_SLEEP_SPEED);
    dWorldSetAutoDisableTime(physics->world, 0.5);
    return physics;
}

static void destroy(void *solver) {
    ode_world *physics = solver;
    dJointGroupDestroy(physics->contacts);
    dGeomDestroy(physics->probe);
    dSpaceDestroy(physics->space);
    dWorldDestroy(physics->world);
    free(physics);
    dCloseODE();
}

static amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                                amble_host **host) {
    const ode_world *physics = solver;
    amble_ode_def def;
    amble_ode_def_init(&def, sizeof def);
    def.spaces = &physics->space;
    def.space_count = 1;
    def.character_space = physics->space;
    return amble_ode_create(world, &def, host_def, host);
}

/* ODE's triangles have one side, so a mesh with two has each triangle twice. Only the one that
 * faces the other body may touch it. */
static int faces_geom(dGeomID mesh, dGeomID other, int triangle) {
    dVector3 a, b, c;
    dGeomTriMeshGetTriangle(mesh, triangle, &a, &b, &c);
    const amble_vec3 corners[3] = {from_ode(a), from_ode(b), from_ode(c)};
    const amble_vec3 offset = vector_subtract(from_ode(dGeomGetPosition(other)), corners[0]);
    return vector_dot(triangle_normal(corners), offset) >= 0;
}

/* A hull is a mesh too: see polytope.h. */
static dGeomID create_mesh(dSpaceID space, const solid *shape, ode_body *data) {
    const level *surface = shape->surface;
    const size_t front = 3 * (size_t)surface->triangle_count;
    const size_t count = shape->one_sided ? front : 2 * front;
    data->indices = calloc(count, sizeof *data->indices);
    if (!data->indices) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        data->indices[i] = surface->indices[i < front ? i : 2 * front - 1 - i];
    }
    data->mesh = dGeomTriMeshDataCreate();
    dGeomTriMeshDataBuildSingle(data->mesh, surface->vertices, 3 * sizeof(float),
                                (int)surface->vertex_count, data->indices, (int)count,
                                3 * sizeof *data->indices);
    dGeomID mesh = dCreateTriMesh(space, data->mesh, shape->one_sided ? NULL : faces_geom, NULL, NULL);
    int merging = dGeomColliderMergeContactsValue_None, size = sizeof merging;
    dGeomLowLevelControl(mesh, dGeomColliderControlClass, dGeomColliderSetMergeSphereContactsControlCode, &merging, &size);
    return mesh;
}

static dGeomID create_geom(dSpaceID space, const solid *shape, ode_body *data) {
    switch (shape->kind) {
    case SCENE_BOX:
        return dCreateBox(space, shape->size.x, shape->size.y, shape->size.z);
    case SCENE_SPHERE:
        return dCreateSphere(space, shape->radius);
    case SCENE_CAPSULE:
        return dCreateCapsule(space, shape->radius, shape->height - 2 * shape->radius);
    case SCENE_CYLINDER:
        return dCreateCylinder(space, shape->radius, shape->height);
    default:
        return create_mesh(space, shape, data);
    }
}

/* ODE's capsules and cylinders lie along Z, and a scene's along Y. */
static amble_quat geom_turn(dGeomID geom) {
    const bool along_z =
        dGeomGetClass(geom) == dCapsuleClass || dGeomGetClass(geom) == dCylinderClass;
    return along_z ? (amble_quat){-sqrt(0.5), 0, 0, sqrt(0.5)} : (amble_quat){0, 0, 0, 1};
}

static void set_pose(void *solver, amble_host_object object, const amble_pose *pose) {
    (void)solver;
    dGeomID geom = geom_of(object);
    const amble_quat turn = rotation_multiply(pose->rotation, geom_turn(geom));
    const dQuaternion rotation = {turn.w, turn.x, turn.y, turn.z};
    dGeomSetQuaternion(geom, rotation);
    dGeomSetPosition(geom, pose->position.x, pose->position.y, pose->position.z);
    if (dGeomGetBody(geom)) {
        dBodyEnable(dGeomGetBody(geom));
    }
}

static void set_velocity(void *solver, amble_host_object object, amble_vec3 linear,
                         amble_vec3 angular) {
    (void)solver;
    dBodyID body = dGeomGetBody(geom_of(object));
    dBodySetLinearVel(body, linear.x, linear.y, linear.z);
    dBodySetAngularVel(body, angular.x, angular.y, angular.z);
    dBodyEnable(body);
}

static void attach_body(dWorldID world, dGeomID geom, const solver_body *def) {
    dBodyID body = dBodyCreate(world);
    dGeomSetBody(geom, body);
    const amble_quat turn = geom_turn(geom);
    const dQuaternion offset = {turn.w, turn.x, turn.y, turn.z};
    dGeomSetOffsetQuaternion(geom, offset);
    if (def->kind == AMBLE_BODY_DYNAMIC) {
        const amble_vec3 inertia = vector_scale(def->shape->inertia, def->mass);
        dMass mass;
        dMassSetParameters(&mass, def->mass, 0, 0, 0, inertia.x, inertia.y, inertia.z, 0, 0, 0);
        dBodySetMass(body, &mass);
    } else {
        dBodySetKinematic(body);
        dBodySetAutoDisableFlag(body, 0);
    }
    dBodySetFiniteRotationMode(body, 1);
    set_velocity(NULL, (uintptr_t)geom, def->motion.linear_velocity, def->motion.angular_velocity);
}

static void free_body(ode_body *data) {
    if (data) {
        if (data->mesh) {
            dGeomTriMeshDataDestroy(data->mesh);
        }
        polytope_free(&data->convex);
        free(data->indices);
        free(data);
    }
}

static bool add(void *solver, const solver_body *def, amble_host_object *object, problem *error) {
    const ode_world *physics = solver;
    ode_body *data = calloc(1, sizeof *data);
    dGeomID geom = data && polytope_create(def->shape, &data->convex)
                       ? create_geom(physics->space, def->shape, data)
                       : NULL;
    if (!geom) {
        free_body(data);
        return OUT_OF_MEMORY(error);
    }
    data->shape = def->shape;
    data->friction = def->friction;
    data->number = def->number;
    dGeomSetData(geom, data);
    if (def->kind != AMBLE_BODY_STATIC) {
        attach_body(physics->world, geom, def);
    }
    *object = (uintptr_t)geom;
    set_pose(solver, *object, &(amble_pose){def->motion.position, def->motion.rotation});
    return true;
}

static void remove_body(void *solver, amble_host_object object) {
    (void)solver;
    ode_body *data = dGeomGetData(geom_of(object));
    dBodyID body = dGeomGetBody(geom_of(object));
    dGeomDestroy(geom_of(object));
    if (body) {
        dBodyDestroy(body);
    }
    free_body(data);
}

static uint32_t get_number(void *solver, amble_host_object object) {
    (void)solver;
    const ode_body *data = dGeomGetData(geom_of(object));
    return data ? data->number : UINT32_MAX;
}

static amble_body_motion get_motion(void *solver, amble_host_object object) {
    (void)solver;
    dGeomID geom = geom_of(object);
    dQuaternion turn;
    dGeomGetQuaternion(geom, turn);
    amble_body_motion motion = {.position = from_ode(dGeomGetPosition(geom))};
    motion.rotation = rotation_multiply((amble_quat){turn[1], turn[2], turn[3], turn[0]},
                                        rotation_inverse(geom_turn(geom)));
    if (dGeomGetBody(geom)) {
        motion.linear_velocity = from_ode(dBodyGetLinearVel(dGeomGetBody(geom)));
        motion.angular_velocity = from_ode(dBodyGetAngularVel(dGeomGetBody(geom)));
    }
    return motion;
}

static amble_vec3 velocity_at(dBodyID body, const dReal *point) {
    dVector3 velocity = {0};
    if (body) {
        dBodyGetPointVel(body, point[0], point[1], point[2], velocity);
    }
    return from_ode(velocity);
}

/* ODE limits friction along two axes apart, so it is true to the coefficient only along them. */
static void align_friction(dContact *contact, dBodyID one, dBodyID other) {
    const amble_vec3 normal = from_ode(contact->geom.normal);
    const amble_vec3 relative =
        vector_subtract(velocity_at(one, contact->geom.pos), velocity_at(other, contact->geom.pos));
    const amble_vec3 slip = vector_add_scaled(relative, normal, -vector_dot(relative, normal));
    if (vector_length(slip) > SOLVER_SLEEP_SPEED) {
        const amble_vec3 along = vector_unit(slip);
        contact->surface.mode |= dContactFDir1;
        contact->fdir1[0] = along.x;
        contact->fdir1[1] = along.y;
        contact->fdir1[2] = along.z;
    }
}

static bool is_dynamic(dBodyID body) {
    return body && !dBodyIsKinematic(body);
}

typedef struct polytope_search {
    dGeomID convex;
    polytope_contacts contacts;
} polytope_search;

static int touch_triangle(dGeomID mesh, dGeomID probe, int triangle) {
    polytope_search *search = dGeomGetData(probe);
    const solid *shape = ((const ode_body *)dGeomGetData(mesh))->shape;
    if ((uint32_t)triangle < shape->surface->triangle_count) {
        dVector3 world[3], local;
        amble_vec3 corners[3];
        dGeomTriMeshGetTriangle(mesh, triangle, &world[0], &world[1], &world[2]);
        for (int i = 0; i < 3; i++) {
            dGeomGetPosRelPoint(search->convex, world[i][0], world[i][1], world[i][2], local);
            corners[i] = from_ode(local);
        }
        polytope_touch(&((const ode_body *)dGeomGetData(search->convex))->convex, corners,
                       shape->kind == SCENE_HULL || !shape->one_sided, &search->contacts);
    }
    return 0; /* ODE's own contacts are not wanted */
}

/* The normals push `convex`, times `sign`. */
static int collide_polytope(dGeomID probe, dGeomID convex, dGeomID mesh, double sign,
                            dContactGeom *points) {
    polytope_search search = {.convex = convex};
    dReal box[6];
    dGeomGetAABB(convex, box);
    dGeomBoxSetLengths(probe, box[1] - box[0], box[3] - box[2], box[5] - box[4]);
    dGeomSetPosition(probe, (box[0] + box[1]) / 2, (box[2] + box[3]) / 2, (box[4] + box[5]) / 2);
    dGeomSetData(probe, &search);
    dTriCallback *usual = dGeomTriMeshGetCallback(mesh);
    dGeomTriMeshSetCallback(mesh, touch_triangle);
    dCollide(mesh, probe, 1, points, sizeof *points);
    dGeomTriMeshSetCallback(mesh, usual);
    dGeomSetData(probe, NULL);
    for (int i = 0; i < search.contacts.count; i++) {
        const polytope_contact *found = &search.contacts.found[i];
        const amble_vec3 point = found->point, normal = vector_scale(found->normal, sign);
        points[i] = (dContactGeom){.depth = found->depth};
        dGeomGetRelPointPos(convex, point.x, point.y, point.z, points[i].pos);
        dGeomVectorToWorld(convex, normal.x, normal.y, normal.z, points[i].normal);
    }
    return search.contacts.count;
}

/* A ball that rolls over a flat mesh also touches the edges ahead of it, and would be turned aside.
 * Those lie in the plane of a deeper contact. Returns how many contacts are left. */
static int drop_inner_edges(dContactGeom *points, int count, double radius) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        bool hidden = false;
        for (int j = 0; j < count; j++) {
            const double cosine = vector_dot(from_ode(points[i].normal), from_ode(points[j].normal));
            hidden |= points[j].depth > points[i].depth &&
                      (radius - points[i].depth) * cosine > radius - points[j].depth - CONTACT_LAYER;
        }
        if (!hidden) {
            points[kept++] = points[i];
        }
    }
    return kept;
}

static int collide(const ode_world *physics, dGeomID one, dGeomID other, dContactGeom *points) {
    const ode_body *first = dGeomGetData(one), *second = dGeomGetData(other);
    const bool first_fits = first->convex.face_count && second->mesh;
    const bool second_fits = second->convex.face_count && first->mesh;
    /* Given the choice, a true hull is the polytope, and then the one that moves. */
    const bool second_is_better = first->shape->kind == second->shape->kind
                                      ? !dGeomGetBody(one)
                                      : first->shape->kind == SCENE_MESH;
    if (second_fits && (!first_fits || second_is_better)) {
        return collide_polytope(physics->probe, other, one, -1, points);
    }
    if (first_fits) {
        return collide_polytope(physics->probe, one, other, 1, points);
    }
    const int count = dCollide(one, other, MAX_CONTACTS, points, sizeof *points);
    const solid *ball = first->mesh ? second->shape : first->shape;
    return ball->kind == SCENE_SPHERE ? drop_inner_edges(points, count, ball->radius) : count;
}

static void add_contacts(void *solver, dGeomID one, dGeomID other) {
    const ode_world *physics = solver;
    const ode_body *first = dGeomGetData(one), *second = dGeomGetData(other);
    dBodyID a = dGeomGetBody(one), b = dGeomGetBody(other);
    if (!first || !second || !(is_dynamic(a) || is_dynamic(b))) {
        return; /* a stand-in has no data */
    }
    dContactGeom points[MAX_CONTACTS];
    const int count = collide(physics, one, other, points);
    for (int i = 0; i < count; i++) {
        dContact contact = {.geom = points[i]};
        contact.surface.mode = dContactApprox1;
        contact.surface.mu = fmin(first->friction, second->friction);
        align_friction(&contact, a, b);
        dJointAttach(dJointCreateContact(physics->world, physics->contacts, &contact), a, b);
    }
}

static void step(void *solver, double dt) {
    ode_world *physics = solver;
    dSpaceCollide(physics->space, physics, add_contacts);
    dWorldQuickStep(physics->world, dt);
    dJointGroupEmpty(physics->contacts);
}

static void *get_world(void *solver) {
    return ((ode_world *)solver)->space;
}

const solver_type ode_solver = {"ode",        create,      destroy,    create_host,
                                add,          remove_body, get_number, get_motion,
                                set_velocity, set_pose,    step,       get_world};
