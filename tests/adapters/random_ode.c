#include "choices.h"
#include "native_ode.h"

enum { BOX, SPHERE, CAPSULE, CYLINDER, CONVEX, MESH, COMPOUND, PLANE, FIELD, KIND_COUNT };

enum { MAX_SIDES = 12, MAX_VERTICES = 40, MAX_TRIANGLES = 60, MAX_SAMPLES = 20, MAX_GEOMS = 4 };

/* ODE keeps pointers to these. */
typedef struct geom_data {
    dReal planes[MAX_SIDES + 1][4], points[MAX_SIDES + 1][3];
    unsigned polygons[5 * MAX_SIDES + 1];
    float vertices[MAX_VERTICES][5];
    dTriIndex indices[MAX_TRIANGLES][4];
} geom_data;

static geom_data storage[MAX_GEOMS];
static double samples[MAX_SAMPLES][MAX_SAMPLES];

static void set_plane(dReal *plane, const amble_vec3 corners[3]) {
    const amble_vec3 normal = vector_unit(triangle_normal(corners));
    plane[0] = normal.x;
    plane[1] = normal.y;
    plane[2] = normal.z;
    plane[3] = vector_dot(normal, corners[0]);
}

/* A leaning pyramid. ODE wants its origin inside it. */
static dGeomID create_convex(dSpaceID space, geom_data *data, random_stream *dice) {
    const int sides = random_count(dice, 3, MAX_SIDES);
    const amble_vec3 size = random_vector(dice, 0.5, 2);
    amble_vec3 corners[MAX_SIDES + 1];
    for (int i = 0; i < sides; i++) {
        corners[i] =
            vector_make(size.x * cos(2 * PI * i / sides), -0.05, size.z * sin(2 * PI * i / sides));
    }
    corners[sides] = vector_make(random_between(dice, -2, 2), size.y, 0);
    unsigned *polygon = data->polygons;
    for (int i = 0; i < sides; i++) {
        const int face[3] = {i, sides, (i + 1) % sides};
        set_plane(data->planes[i],
                  (amble_vec3[]){corners[face[0]], corners[face[1]], corners[face[2]]});
        *polygon++ = 3;
        for (int j = 0; j < 3; j++) {
            *polygon++ = face[j];
        }
    }
    set_plane(data->planes[sides], corners);
    *polygon++ = sides;
    for (int i = 0; i <= sides; i++) {
        if (i < sides) {
            *polygon++ = i;
        }
        data->points[i][0] = corners[i].x;
        data->points[i][1] = corners[i].y;
        data->points[i][2] = corners[i].z;
    }
    dGeomID hull =
        dCreateConvex(space, *data->planes, sides + 1, *data->points, sides + 1, data->polygons);
    note_planes(hull, *data->planes, sides + 1);
    return hull;
}

/* A soup, with room between its vertices and between its triangles. */
static dGeomID create_mesh(dSpaceID space, geom_data *data, random_stream *dice) {
    for (int i = 0; i < 3 * MAX_VERTICES; i++) {
        data->vertices[i / 3][i % 3] = (float)random_between(dice, -2, 2);
    }
    const int count = random_count(dice, 1, MAX_TRIANGLES);
    for (int i = 0; i < 3 * count; i++) {
        data->indices[i / 3][i % 3] = random_count(dice, 0, MAX_VERTICES - 1);
    }
    dTriMeshDataID mesh = create_mesh_data();
    dGeomTriMeshDataBuildSingle(mesh, data->vertices, sizeof *data->vertices, MAX_VERTICES,
                                data->indices, 3 * count, sizeof *data->indices);
    return dCreateTriMesh(space, mesh, NULL, NULL, NULL);
}

static dGeomID create_solid(dSpaceID space, int kind, geom_data *data, random_stream *dice) {
    const amble_vec3 size = random_vector(dice, 0.2, 2);
    const double length = random_count(dice, 0, 3) ? 2 * size.y : 0;
    switch (kind) {
    case BOX:
        return dCreateBox(space, 2 * size.x, length, 2 * size.z);
    case SPHERE:
        return dCreateSphere(space, size.x);
    case CAPSULE:
        return dCreateCapsule(space, size.x, length);
    case CYLINDER:
        return dCreateCylinder(space, size.x, length);
    case CONVEX:
        return create_convex(space, data, dice);
    default:
        return create_mesh(space, data, dice);
    }
}

static double get_sample(void *context, int32_t x, int32_t z) {
    (void)context;
    return samples[z][x];
}

static dGeomID create_field(dSpaceID space, random_stream *dice) {
    for (int i = 0; i < MAX_SAMPLES * MAX_SAMPLES; i++) {
        samples[i / MAX_SAMPLES][i % MAX_SAMPLES] = random_between(dice, -1, 1);
    }
    amble_ode_height_field field = {.placeable = true, .get_sample = get_sample};
    field.width = random_between(dice, 4, 12);
    field.depth = random_between(dice, 4, 12);
    field.scale = random_between(dice, 0.05, 0.5);
    field.offset = random_between(dice, -1, 1);
    field.width_samples = random_count(dice, 2, MAX_SAMPLES);
    field.depth_samples = random_count(dice, 2, MAX_SAMPLES);
    field.wrap = random_flag(dice);
    return create_described_field(space, &field, -1, 1);
}

static dGeomID create_compound(dSpaceID space, const amble_pose *pose, random_stream *dice) {
    dBodyID body = create_body();
    const amble_quat turn = pose->rotation;
    dBodySetPosition(body, pose->position.x, pose->position.y, pose->position.z);
    dBodySetQuaternion(body, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
    for (int i = random_count(dice, 0, MAX_GEOMS - 1); i >= 0; i--) {
        dGeomID geom = keep(create_solid(space, random_count(dice, BOX, MESH), &storage[i], dice));
        const amble_pose offset = random_pose(dice, 1);
        const amble_quat q = offset.rotation;
        dGeomSetBody(geom, body);
        dGeomSetOffsetPosition(geom, offset.position.x, offset.position.y, offset.position.z);
        dGeomSetOffsetQuaternion(geom, (dQuaternion){q.w, q.x, q.y, q.z});
    }
    /* The last attached names the compound, as long as it has a size. */
    dGeomID last = keep(dCreateSphere(space, 0.1));
    dGeomSetBody(last, body);
    return last;
}

random_shape add_random_shape(void *world, int kind, const amble_pose *pose, random_stream *dice) {
    static const char *const names[KIND_COUNT] = {"box",      "sphere", "capsule",
                                                  "cylinder", "convex", "mesh",
                                                  "compound", "plane",  "height field"};
    if (kind >= KIND_COUNT) {
        return (random_shape){0};
    }
    const amble_vec3 at = pose->position;
    const amble_quat turn = pose->rotation;
    dGeomID geom;
    if (kind == PLANE) {
        const amble_vec3 up = rotation_apply(turn, random_up(dice));
        geom = keep(dCreatePlane(world, up.x, up.y, up.z, vector_dot(up, at)));
    } else if (kind == COMPOUND) {
        geom = create_compound(world, pose, dice);
    } else {
        geom = keep(kind == FIELD ? create_field(world, dice)
                                  : create_solid(world, kind, storage, dice));
        dGeomSetPosition(geom, at.x, at.y, at.z);
        dGeomSetQuaternion(geom, (dQuaternion){turn.w, turn.x, turn.y, turn.z});
    }
    const double tolerance = kind == CYLINDER || kind == COMPOUND ? prism_error(2) : 0;
    return (random_shape){names[kind], (uintptr_t)geom, tolerance, kind >= PLANE};
}
