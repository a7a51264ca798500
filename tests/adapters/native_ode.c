#include "native_ode.h"
#include "algebra/vector.h"

#include <string.h>

enum { SENSOR_BIT = 1 << 8, MAX_GEOMS = 1100, MAX_MESHES = 8, MAX_HULLS = 8 };

int run_ode_space_tests(void);

typedef struct hull_faces {
    dGeomID hull;
    const dReal *planes;
    int count;
} hull_faces;

/* What this file has made since the last clear. */
static struct {
    dGeomID geoms[MAX_GEOMS];
    int geom_count;
    dWorldID world;
    dTriMeshDataID meshes[MAX_MESHES];
    int mesh_count;
    hull_faces hulls[MAX_HULLS];
    int hull_count;
    dGeomID two_floors;
    dHeightfieldDataID field;
    amble_ode_height_field description;
    bool undescribed;
} made;

static dGeomID geom_of(amble_host_object object) {
    return (dGeomID)(uintptr_t)object;
}

dGeomID keep(dGeomID geom) {
    return made.geoms[made.geom_count++] = geom;
}

dBodyID create_body(void) {
    made.world = made.world ? made.world : dWorldCreate();
    dBodyID body = dBodyCreate(made.world);
    dBodySetKinematic(body);
    return body;
}

dTriMeshDataID create_mesh_data(void) {
    return made.meshes[made.mesh_count++] = dGeomTriMeshDataCreate();
}

static void clear(void *space) {
    (void)space;
    while (made.geom_count > 0) {
        dGeomDestroy(made.geoms[--made.geom_count]);
    }
    if (made.world) {
        dWorldDestroy(made.world);
    }
    while (made.mesh_count > 0) {
        dGeomTriMeshDataDestroy(made.meshes[--made.mesh_count]);
    }
    if (made.field) {
        dGeomHeightfieldDataDestroy(made.field);
    }
    memset(&made, 0, sizeof made);
}

enum {
    BOX,
    SPHERE,
    CAPSULE,
    CYLINDER,
    PLANE,
    CONVEX,
    MESH,
    ONE_TRIANGLE,
    FIELD,
    ENDLESS_FIELD,
    COMPOUND,
    UNDESCRIBED_FIELD,
    TRANSFORM,
    SPECIMEN_COUNT
};

static const specimen specimens[SPECIMEN_COUNT] = {
    [BOX] = {"box", .surface = {1, 0.5, 1.5}},
    [SPHERE] = {"sphere", .surface = {0.7, 0.7, 0.7}},
    [CAPSULE] = {"capsule", .surface = {0.5, 0.5, 1.5}},
    [CYLINDER] = {"cylinder", .surface = {0.5, 0.5, 1}},
    [PLANE] = {"plane", .through = {1, 0, 2}, .surface = {NAN, 0.25, NAN}},
    [CONVEX] = {"convex", .through = {0.1, 0.1, 0.2}, .surface = {1.25, 0.75, 0.5}},
    [MESH] = {"trimesh", .through = {0.1, 0.1, 0.2}, .surface = {1.25, 0.75, 0.5}},
    [ONE_TRIANGLE] = {"one triangle", .through = {-0.2, 0, -0.2}, .surface = {NAN, 0.75, NAN}},
    [FIELD] = {"height field", .through = {0.2, 0, 0.4}, .surface = {NAN, 0.3 * 0.5 + 0.25, NAN}},
    [ENDLESS_FIELD] = {"endless field", .through = {0.2 - 14, 0, 0.4 + 28},
                       .surface = {NAN, 0.3 * 0.5 + 0.25, NAN}},
    [COMPOUND] = {"compound", .surface = {2.5, 1.25, 0.5}},
    [UNDESCRIBED_FIELD] = {"undescribed field", .unsupported = "heightfield"},
    [TRANSFORM] = {"transform", .unsupported = "geom transform"},
};

static const specimen *get_specimen(int index) {
    return index < SPECIMEN_COUNT ? &specimens[index] : NULL;
}

static double get_sample(void *context, int32_t x, int32_t z) {
    (void)context;
    return x == FIELD_PEAK && z == FIELD_PEAK;
}

static dReal get_height(void *context, int x, int z) {
    const amble_ode_height_field *field = context;
    return field->get_sample(field->context, x, z);
}

static amble_bool describe_field(void *context, dGeomID geom, amble_ode_height_field *field) {
    (void)context;
    (void)geom;
    *field = made.description;
    return !made.undescribed;
}

dGeomID create_described_field(dSpaceID space, const amble_ode_height_field *field, double lowest,
                               double highest) {
    made.description = *field;
    made.field = dGeomHeightfieldDataCreate();
    dGeomHeightfieldDataBuildCallback(made.field, &made.description, get_height, field->width,
                                      field->depth, field->width_samples, field->depth_samples,
                                      field->scale, field->offset, 1, (int)field->wrap);
    dGeomHeightfieldDataSetBounds(made.field, lowest, highest);
    return dCreateHeightfield(space, made.field, (int)field->placeable);
}

static dGeomID create_field(dSpaceID space, int index) {
    const amble_ode_height_field field = {
        14,   14,         0.5, 0.25, FIELD_SAMPLES, FIELD_SAMPLES, index == ENDLESS_FIELD,
        true, get_sample, NULL};
    made.undescribed = index == UNDESCRIBED_FIELD;
    return create_described_field(space, &field, 0, 1);
}

static dGeomID create_convex(dSpaceID space) {
    static const dReal planes[] = {0, 0, -1, 0.5,  0,  0, 1, 0.5,  0, -1, 0, 0.25,
                                   0, 1, 0,  0.75, -1, 0, 0, 0.75, 1, 0,  0, 1.25};
    static const unsigned polygons[] = {4, 0, 2, 3, 1, 4, 4, 5, 7, 6, 4, 0, 1, 5, 4,
                                        4, 2, 6, 7, 3, 4, 0, 4, 6, 2, 4, 1, 3, 7, 5};
    static dReal points[24];
    for (int i = 0; i < 24; i++) {
        points[i] = SPECIMEN_CORNERS[i / 3][i % 3];
    }
    return dCreateConvex(space, planes, 6, points, 8, polygons);
}

static dGeomID create_mesh(dSpaceID space, int first_face, int face_count) {
    dTriMeshDataID data = create_mesh_data();
    dGeomTriMeshDataBuildSingle(data, SPECIMEN_CORNERS, sizeof *SPECIMEN_CORNERS, 8,
                                SPECIMEN_FACES[first_face], 3 * face_count, sizeof *SPECIMEN_FACES);
    return dCreateTriMesh(space, data, NULL, NULL, NULL);
}

/* A cube, a sphere beyond its +X, and a turned slab on top. The sphere is the last attached, and so
 * the first of the body's geoms. */
static dGeomID create_compound(dSpaceID space) {
    dBodyID body = create_body();
    dGeomID cube = keep(dCreateBox(space, 1, 1, 1)), slab = keep(dCreateBox(space, 0.5, 2, 2));
    dGeomID sphere = dCreateSphere(space, 0.5);
    dGeomSetBody(cube, body);
    dGeomSetBody(slab, body);
    dGeomSetBody(sphere, body);
    dGeomSetOffsetPosition(slab, 0, 1, 0);
    dGeomSetOffsetQuaternion(slab, (dQuaternion){sqrt(0.5), 0, 0, sqrt(0.5)});
    dGeomSetOffsetPosition(sphere, 2, 0, 0);
    return sphere;
}

static dGeomID create_transform(dSpaceID space) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    dGeomID transform = dCreateGeomTransform(space);
    dGeomTransformSetGeom(transform, keep(dCreateSphere(NULL, 1)));
#pragma GCC diagnostic pop
    return transform;
}

static dGeomID create_placeable(dSpaceID space, int index) {
    switch (index) {
    case BOX:
        return dCreateBox(space, 2, 1, 3);
    case SPHERE:
        return dCreateSphere(space, 0.7);
    case CAPSULE:
        return dCreateCapsule(space, 0.5, 2);
    case CYLINDER:
        return dCreateCylinder(space, 0.5, 2);
    case CONVEX:
        return create_convex(space);
    case MESH:
        return create_mesh(space, 0, 12);
    case ONE_TRIANGLE:
        return create_mesh(space, 6, 1);
    case COMPOUND:
        return create_compound(space);
    case TRANSFORM:
        return create_transform(space);
    default:
        return create_field(space, index);
    }
}

static amble_host_object add_specimen(void *space, int index, const amble_pose *pose) {
    const amble_vec3 at = pose->position;
    if (index == PLANE) {
        const amble_vec3 up = rotation_apply(pose->rotation, vector_make(0, 1, 0));
        return (uintptr_t)keep(dCreatePlane(space, up.x, up.y, up.z, vector_dot(up, at) + 0.25));
    }
    dGeomID geom = keep(create_placeable(space, index));
    const dQuaternion turn = {pose->rotation.w, pose->rotation.x, pose->rotation.y,
                              pose->rotation.z};
    if (dGeomGetBody(geom)) {
        dBodySetPosition(dGeomGetBody(geom), at.x, at.y, at.z);
        dBodySetQuaternion(dGeomGetBody(geom), turn);
    } else {
        dGeomSetPosition(geom, at.x, at.y, at.z);
        dGeomSetQuaternion(geom, turn);
    }
    return (uintptr_t)geom;
}

static amble_host_object add_sensor(void *space, amble_vec3 center, amble_vec3 size) {
    dGeomID sensor = keep(dCreateBox(space, size.x, size.y, size.z));
    dGeomSetPosition(sensor, center.x, center.y, center.z);
    dGeomSetCategoryBits(sensor, SENSOR_BIT);
    return (uintptr_t)sensor;
}

/* ODE's fixed compound is a nested space. */
static amble_host_object add_row_of_cubes(void *space, amble_vec3 start, int count) {
    dSpaceID row = dSimpleSpaceCreate(space);
    for (int i = 0; i < count; i++) {
        dGeomSetPosition(dCreateBox(row, 1, 1, 1), start.x + i, start.y, start.z);
    }
    return (uintptr_t)keep((dGeomID)row);
}

dTriMeshDataID create_floor_data(void) {
    dTriMeshDataID data = create_mesh_data();
    dGeomTriMeshDataBuildSingle(data, FLOOR_CORNERS, sizeof *FLOOR_CORNERS, 6, FLOOR_FACES, 12,
                                sizeof *FLOOR_FACES);
    return data;
}

static double get_level_sample(void *context, int32_t x, int32_t z) {
    (void)context;
    (void)x;
    (void)z;
    return 0;
}

/* As a field it has two cells, so its triangles are numbered as the mesh's are. */
static void add_two_floors(void *space, bool as_field) {
    if (as_field) {
        const amble_ode_height_field field = {8,   8, 1, 0, 3, 2, false, true, get_level_sample,
                                              NULL};
        made.two_floors = keep(create_described_field(space, &field, 0, 0));
        return;
    }
    made.two_floors = keep(dCreateTriMesh(space, create_floor_data(), NULL, NULL, NULL));
}

static uint32_t get_material(void *context, dGeomID geom, uint32_t triangle) {
    if (geom != *(dGeomID *)context) {
        return AMBLE_BODY_MATERIAL;
    }
    return triangle < 2 ? LEFT_MATERIAL : RIGHT_MATERIAL;
}

void note_planes(dGeomID hull, const dReal *planes, int count) {
    made.hulls[made.hull_count++] = (hull_faces){hull, planes, count};
}

static bool clip_ray(dGeomID ray, const hull_faces *faces, dContactGeom *contact) {
    dGeomID hull = faces->hull;
    dVector3 start, direction, local_start, local_direction;
    dGeomRayGet(ray, start, direction);
    dGeomGetPosRelPoint(hull, start[0], start[1], start[2], local_start);
    dGeomVectorFromWorld(hull, direction[0], direction[1], direction[2], local_direction);
    double entry = 0, leaving = dGeomRayGetLength(ray);
    for (const dReal *plane = faces->planes; plane < faces->planes + 4 * faces->count; plane += 4) {
        const double approach = dCalcVectorDot3(plane, local_direction);
        const double crossing = (plane[3] - dCalcVectorDot3(plane, local_start)) / approach;
        entry = approach < 0 ? fmax(entry, crossing) : entry;
        leaving = approach < 0 ? leaving : fmin(leaving, crossing);
    }
    *contact = (dContactGeom){.depth = entry, .g1 = ray, .g2 = hull};
    dAddScaledVectors3(contact->pos, start, direction, 1, entry);
    return entry <= leaving;
}

static bool meet_ray(dGeomID ray, dGeomID geom, dContactGeom *contact) {
    for (int i = 0; i < made.hull_count; i++) {
        if (made.hulls[i].hull == geom) {
            return clip_ray(ray, &made.hulls[i], contact);
        }
    }
    return dCollide(ray, geom, 1, contact, sizeof *contact) > 0;
}

static void note_nearest(void *nearest, dGeomID ray, dGeomID geom) {
    dContactGeom contact;
    if (meet_ray(ray, geom, &contact) && contact.depth < ((dContactGeom *)nearest)->depth) {
        *(dContactGeom *)nearest = contact;
    }
}

/* A compound is named by its first geom, as in Amble. */
static amble_host_object cast_ray(void *space, amble_vec3 from, amble_vec3 to, amble_vec3 *point) {
    dGeomID ray = dCreateRay(NULL, vector_distance(from, to));
    dGeomRaySet(ray, from.x, from.y, from.z, to.x - from.x, to.y - from.y, to.z - from.z);
    dGeomRaySetClosestHit(ray, 1);
    dContactGeom nearest = {.depth = dInfinity};
    dSpaceCollide2(ray, space, &nearest, note_nearest);
    dGeomID met = nearest.g1 == ray ? nearest.g2 : nearest.g1;
    dGeomDestroy(ray);
    *point = vector_make(nearest.pos[0], nearest.pos[1], nearest.pos[2]);
    return (uintptr_t)(met && dGeomGetBody(met) ? dBodyGetFirstGeom(dGeomGetBody(met)) : met);
}

static void look_for(void *wanted, dGeomID one, dGeomID other) {
    dContactGeom contact;
    dGeomID *geom = wanted;
    if ((one == *geom || other == *geom) && dCollide(one, other, 1, &contact, sizeof contact)) {
        *geom = NULL;
    }
}

static bool sensor_sees(void *space, amble_host_object sensor, amble_host_object object) {
    dGeomID unseen = geom_of(object);
    dSpaceCollide2(geom_of(sensor), space, &unseen, look_for);
    return !unseen;
}

/* Two geoms collide if either's category is among the other's collide bits. */
static void keep_apart(void *space, amble_host_object stand_in, amble_host_object box, int way) {
    (void)space;
    dGeomSetCategoryBits(geom_of(stand_in), 1);
    dGeomSetCategoryBits(geom_of(box), 2);
    dGeomSetCollideBits(geom_of(stand_in), ~2UL);
    dGeomSetCollideBits(geom_of(box), way ? 0 : ~1UL);
}

static void resize_box(void *space, amble_host_object box, amble_vec3 size) {
    (void)space;
    dGeomBoxSetLengths(geom_of(box), size.x, size.y, size.z);
}

static bool is_asleep(void *space, amble_host_object object) {
    (void)space;
    return !dBodyIsEnabled(dGeomGetBody(geom_of(object)));
}

static amble_result create_host(void *solver, amble_world *world, const amble_host_def *host_def,
                                amble_host **host) {
    dSpaceID space = ode_solver.get_world(solver);
    amble_ode_def def;
    amble_ode_def_init(&def, sizeof def);
    def.spaces = &space;
    def.space_count = 1;
    def.character_space = space;
    def.sensor_categories = SENSOR_BIT;
    def.describe_height_field = describe_field;
    def.get_material = get_material;
    def.material_context = &made.two_floors;
    return amble_ode_create(world, &def, host_def, host);
}

static amble_result create_sized(amble_world *world, void *engine, size_t size, amble_host **host) {
    union {
        amble_ode_def def;
        char bytes[LARGEST_DEF];
    } room;
    amble_ode_def_init(&room.def, size);
    dSpaceID space = engine;
    room.def.spaces = &space;
    room.def.space_count = 1;
    return amble_ode_create(world, &room.def, NULL, host);
}

const native_engine *native(void) {
    static native_engine engine = {.get_specimen = get_specimen,
                                   .add_specimen = add_specimen,
                                   .add_sensor = add_sensor,
                                   .add_row_of_cubes = add_row_of_cubes,
                                   .add_two_floors = add_two_floors,
                                   .clear = clear,
                                   .cast_ray = cast_ray,
                                   .sensor_sees = sensor_sees,
                                   .keep_apart = keep_apart,
                                   .resize_box = resize_box,
                                   .is_asleep = is_asleep,
                                   .create_sized = create_sized,
                                   .run_own_tests = run_ode_space_tests};
    engine.solver = ode_solver;
    engine.solver.create_host = create_host;
    return &engine;
}
