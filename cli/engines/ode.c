#include "amble/ode.h"
#include "algebra/vector.h"
#include "engines/ode_world.h"
#include "engines/solver.h"

#include <stdlib.h>

enum { SOLVER_ITERATIONS = 60 };

/* m/s. Any faster, and a body that is pushed out of another seems to bounce. */
#define SEPARATION_SPEED 0.5

static dGeomID geom_of(amble_host_object object) {
    return (dGeomID)(uintptr_t)object;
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
    dGeomID mesh =
        dCreateTriMesh(space, data->mesh, shape->one_sided ? NULL : faces_geom, NULL, NULL);
    int merging = dGeomColliderMergeContactsValue_None, size = sizeof merging;
    dGeomLowLevelControl(mesh, dGeomColliderControlClass,
                         dGeomColliderSetMergeSphereContactsControlCode, &merging, &size);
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

static dJointID attach_hinge(dWorldID world, dBodyID body, const scene_hinge *hinge) {
    dJointID joint = dJointCreateHinge(world, NULL);
    dJointAttach(joint, body, NULL);
    dJointSetHingeAnchor(joint, hinge->point.x, hinge->point.y, hinge->point.z);
    dJointSetHingeAxis(joint, hinge->axis.x, hinge->axis.y, hinge->axis.z);
    if (hinge->limited) {
        dJointSetHingeParam(joint, dParamLoStop, hinge->least);
        dJointSetHingeParam(joint, dParamHiStop, hinge->most);
    }
    return joint;
}

static void free_body(ode_body *data) {
    if (data) {
        if (data->mesh) {
            dGeomTriMeshDataDestroy(data->mesh);
        }
        if (data->hinge) {
            dJointDestroy(data->hinge);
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
    if (vector_length(def->hinge.axis) > 0) {
        data->hinge = attach_hinge(physics->world, dGeomGetBody(geom), &def->hinge);
    }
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

static void step(void *solver, double dt) {
    ode_world *physics = solver;
    dSpaceCollide(physics->space, physics, ode_add_contacts);
    dWorldQuickStep(physics->world, dt);
    dJointGroupEmpty(physics->contacts);
}

static void *get_world(void *solver) {
    return ((ode_world *)solver)->space;
}

const solver_type ode_solver = {"ode",        create,      destroy,    create_host,
                                add,          remove_body, get_number, get_motion,
                                set_velocity, set_pose,    step,       get_world};
