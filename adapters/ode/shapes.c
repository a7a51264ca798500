#include "ode/shapes.h"

#include "ode/convert.h"
#include "ode/sources.h"

enum { Z_AXIS = 2 }; /* along which ODE's capsules and cylinders lie */

/* A share of a hull's width at which no vertex is likely to lie. */
#define ODD_SHARE 0.43711

/* m. A vertex read back through a pose is rounded to this before it is stamped. */
#define STAMP_GRAIN 0.0010237

static bool describe_field(const ode_adapter *adapter, dGeomID geom,
                           amble_ode_height_field *field) {
    const amble_ode_def *def = &adapter->def;
    *field = (amble_ode_height_field){.scale = 1, .placeable = true};
    return def->describe_height_field && def->describe_height_field(def->context, geom, field);
}

amble_pose amble_ode_geom_pose(const ode_adapter *adapter, dGeomID geom) {
    const int kind = dGeomGetClass(geom);
    amble_ode_height_field field;
    if (kind == dPlaneClass || (kind == dHeightfieldClass &&
                                !(describe_field(adapter, geom, &field) && field.placeable))) {
        return pose_at(vector_make(0, 0, 0));
    }
    dQuaternion rotation;
    dGeomGetQuaternion(geom, rotation);
    return (amble_pose){from_ode(dGeomGetPosition(geom)), rotation_from_ode(rotation)};
}

static amble_pose pose_on_body(dGeomID geom) {
    dQuaternion rotation;
    dGeomGetOffsetQuaternion(geom, rotation);
    return (amble_pose){from_ode(dGeomGetOffsetPosition(geom)), rotation_from_ode(rotation)};
}

static amble_vec3 to_local(dGeomID geom, const dReal *point) {
    dVector3 local;
    dGeomGetPosRelPoint(geom, point[0], point[1], point[2], local);
    return from_ode(local);
}

/* ODE has no getter for a hull's points, but a plane that cuts a hull meets it at each vertex that
 * is behind the plane. Returns how many of those are in adapter->contacts, or -1 without memory. */
static int vertices_behind(ode_adapter *adapter, dGeomID hull, dGeomID plane) {
    list *room = &adapter->contacts;
    const dContactGeom blank = {0};
    const int most = 0xffff; /* what dCollide can be asked for */
    for (;;) {
        const int capacity = room->capacity < (uint32_t)most ? (int)room->capacity : most;
        const int count = capacity ? dCollide(hull, plane, capacity, room->items, sizeof blank) : 0;
        if (count < capacity || count == most) {
            return count;
        }
        room->count = room->capacity;
        if (!amble_list_append(room, &blank, sizeof blank)) {
            return -1;
        }
    }
}

typedef void (*vertex_fn)(void *context, amble_vec3 vertex);

static bool visit_vertices(ode_adapter *adapter, dGeomID hull, vertex_fn visit, void *context) {
    const amble_bounds bounds = geom_bounds(hull);
    const amble_vec3 size = vector_subtract(bounds.max, bounds.min);
    const bool along_x = size.x > size.y; /* a flat hull has no width along one axis */
    const amble_vec3 normal = vector_make(along_x, !along_x, 0);
    const double offset = vector_dot(normal, vector_add_scaled(bounds.min, size, ODD_SHARE));
    int count = 0;
    for (int side = -1; side <= 1 && count >= 0; side += 2) {
        dGeomPlaneSetParams(adapter->cutter, side * normal.x, side * normal.y, 0, side * offset);
        count = vertices_behind(adapter, hull, adapter->cutter);
        const dContactGeom *contacts = adapter->contacts.items;
        for (int i = 0; i < count; i++) {
            visit(context, to_local(hull, contacts[i].pos));
        }
    }
    return count >= 0;
}

/* A sum, because the order of a hull's vertices changes as it turns. */
static void stamp_vertex(void *context, amble_vec3 vertex) {
    const long long grains[3] = {llround(vertex.x / STAMP_GRAIN), llround(vertex.y / STAMP_GRAIN),
                                 llround(vertex.z / STAMP_GRAIN)};
    *(uint64_t *)context += amble_stamp_add(0, grains, sizeof grains);
}

static void add_vertex(void *context, amble_vec3 vertex) {
    amble_builder_add_point(context, vertex);
}

/* New mesh data often takes the address of the old, so a triangle is looked at as well. */
static uint64_t stamp_mesh(dGeomID mesh) {
    const int count = dGeomTriMeshGetTriangleCount(mesh);
    const uintptr_t identity[3] = {(uintptr_t)dGeomTriMeshGetData(mesh), (uintptr_t)count,
                                   (uintptr_t)dGeomTriMeshGetCallback(mesh)};
    uint64_t stamp = amble_stamp_add(0, identity, sizeof identity);
    if (count > 0) {
        dVector3 corners[3];
        dGeomTriMeshGetTriangle(mesh, count / 2, &corners[0], &corners[1], &corners[2]);
        for (int i = 0; i < 3; i++) {
            stamp_vertex(&stamp, to_local(mesh, corners[i]));
        }
    }
    return stamp;
}

static uint64_t stamp_height_field(const ode_adapter *adapter, dGeomID geom) {
    amble_ode_height_field field;
    const uintptr_t data = (uintptr_t)dGeomHeightfieldGetHeightfieldData(geom);
    return describe_field(adapter, geom, &field) ? amble_stamp_add(data, &field, sizeof field) : 0;
}

/* The numbers that make up a simple shape; zero for any other. */
static void read_sizes(dGeomID geom, dVector4 sizes) {
    sizes[0] = sizes[1] = sizes[2] = sizes[3] = 0;
    switch (dGeomGetClass(geom)) {
    case dSphereClass:
        sizes[0] = dGeomSphereGetRadius(geom);
        break;
    case dBoxClass:
        dGeomBoxGetLengths(geom, sizes);
        break;
    case dCapsuleClass:
        dGeomCapsuleGetParams(geom, &sizes[0], &sizes[1]);
        break;
    case dCylinderClass:
        dGeomCylinderGetParams(geom, &sizes[0], &sizes[1]);
        break;
    case dPlaneClass:
        dGeomPlaneGetParams(geom, sizes);
        break;
    default:
        break;
    }
}

bool amble_ode_can_collide(dGeomID geom) {
    dVector4 sizes;
    read_sizes(geom, sizes);
    switch (dGeomGetClass(geom)) {
    case dSphereClass:
    case dCapsuleClass:
        return sizes[0] != 0;
    case dCylinderClass:
        return sizes[0] != 0 && sizes[1] != 0;
    case dBoxClass:
        return sizes[0] != 0 && sizes[1] != 0 && sizes[2] != 0;
    default:
        return dGeomGetClass(geom) != dRayClass;
    }
}

uint64_t amble_ode_stamp_geom(ode_adapter *adapter, uint64_t stamp, dGeomID geom) {
    const int kind = dGeomGetClass(geom);
    uint64_t identity[3] = {(uint64_t)kind, 0, (uintptr_t)dGeomGetData(geom)};
    if (kind == dConvexClass) {
        visit_vertices(adapter, geom, stamp_vertex, &identity[1]);
    } else if (kind == dTriMeshClass) {
        identity[1] = stamp_mesh(geom);
    } else if (kind == dHeightfieldClass) {
        identity[1] = stamp_height_field(adapter, geom);
    }
    if (dGeomGetBody(geom) && dGeomIsOffset(geom)) {
        const amble_pose pose = pose_on_body(geom);
        stamp = amble_stamp_add(stamp, &pose, sizeof pose);
    }
    dVector4 sizes;
    read_sizes(geom, sizes);
    return amble_stamp_add(amble_stamp_add(stamp, identity, sizeof identity), sizes, sizeof sizes);
}

static void add_hull(ode_adapter *adapter, dGeomID geom, const amble_pose *pose,
                     amble_builder *builder) {
    if (!visit_vertices(adapter, geom, add_vertex, builder)) {
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, "convex");
    }
    amble_builder_add_hull(builder, pose, 0);
}

static void add_height_field(const ode_adapter *adapter, dGeomID geom, const amble_pose *pose,
                             amble_builder *builder) {
    amble_ode_height_field field;
    if (describe_field(adapter, geom, &field)) {
        amble_ode_add_height_field(builder, &adapter->def, pose, geom, &field);
    } else {
        amble_builder_refuse(builder, AMBLE_ERROR_UNSUPPORTED,
                             "heightfield without describe_height_field");
    }
}

void amble_ode_build_geom(ode_adapter *adapter, dGeomID geom, amble_builder *builder) {
    const amble_pose pose = dGeomGetBody(geom) ? pose_on_body(geom) : pose_at(vector_make(0, 0, 0));
    const int kind = dGeomGetClass(geom);
    dVector4 sizes;
    read_sizes(geom, sizes);
    switch (kind) {
    case dSphereClass:
        amble_builder_add_sphere(builder, &pose, sizes[0]);
        break;
    case dBoxClass:
        amble_builder_add_box(builder, &pose, from_ode(sizes));
        break;
    case dCapsuleClass:
        amble_builder_add_capsule(builder, &pose, Z_AXIS, sizes[0], sizes[1] + 2.0 * sizes[0]);
        break;
    case dCylinderClass:
        amble_builder_add_cylinder(builder, &pose, Z_AXIS, sizes[0], sizes[1]);
        break;
    case dPlaneClass:
        amble_builder_add_half_space(builder, &pose, from_ode(sizes), sizes[3]);
        break;
    case dConvexClass:
        add_hull(adapter, geom, &pose, builder);
        break;
    case dTriMeshClass:
        amble_ode_add_mesh(builder, &adapter->def, &pose, geom, adapter->any_character);
        break;
    case dHeightfieldClass:
        add_height_field(adapter, geom, &pose, builder);
        break;
    default:
        amble_builder_refuse(builder, AMBLE_ERROR_UNSUPPORTED,
                             kind == dGeomTransformClass ? "geom transform" : "user geom class");
        break;
    }
}
