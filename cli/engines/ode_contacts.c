/* ODE leaves it to the game to turn touching geoms into contact joints. */
#include "engines/ode_world.h"
#include "engines/solver.h"

enum { MAX_CONTACTS = POLYTOPE_MAX_CONTACTS };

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
            const double cosine =
                vector_dot(from_ode(points[i].normal), from_ode(points[j].normal));
            hidden |=
                points[j].depth > points[i].depth &&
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

void ode_add_contacts(void *solver, dGeomID one, dGeomID other) {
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
