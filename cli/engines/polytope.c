#include "engines/polytope.h"

#include "algebra/vector.h"

#include <stdlib.h>

enum { MAX_CORNERS = 64 };

/* m. A body that rests on a mesh is less deep than this in it. Up to that depth a triangle pushes
 * along its own normal, so that the edges inside a floor catch nothing. */
#define RESTING_DEPTH 0.003

/* m. Nearer contacts with the same normal are one. */
#define SAME_POINT 0.002

static void add_face(polytope *convex, amble_vec3 normal, amble_vec3 point) {
    for (uint32_t i = 0; i < convex->face_count; i++) {
        if (vector_dot(convex->faces[i].normal, normal) > 1 - 1e-10) {
            return;
        }
    }
    if (vector_length(normal) > 0) {
        convex->faces[convex->face_count++] = (polytope_face){normal, vector_dot(normal, point)};
    }
}

static void fill_box(polytope *convex, amble_vec3 size) {
    for (uint32_t i = 0; i < 8; i++) {
        convex->vertices[i] = vector_make(size.x * ((i & 1) - 0.5), size.y * ((i >> 1 & 1) - 0.5),
                                          size.z * ((i >> 2) - 0.5));
    }
    for (int i = 0; i < 6; i++) {
        const amble_vec3 axis = vector_make(i % 3 == 0, i % 3 == 1, i % 3 == 2);
        add_face(convex, vector_scale(axis, i < 3 ? -1 : 1), convex->vertices[i < 3 ? 0 : 7]);
    }
}

static void fill_hull(polytope *convex, const level *hull) {
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        convex->vertices[i] = solid_vertex(hull, i);
        convex->center =
            vector_add_scaled(convex->center, convex->vertices[i], 1.0 / hull->vertex_count);
    }
    for (uint32_t i = 0; i < hull->triangle_count; i++) {
        amble_vec3 corners[3];
        level_get_triangle(hull, i, corners);
        add_face(convex, vector_unit(triangle_normal(corners)), corners[0]);
    }
}

bool polytope_create(const solid *shape, polytope *result) {
    const bool box = shape->kind == SCENE_BOX;
    *result = (polytope){.vertex_count = box ? 8 : shape->hull.vertex_count};
    if (result->vertex_count == 0) {
        return true;
    }
    result->vertices = calloc(result->vertex_count, sizeof *result->vertices);
    result->faces = calloc(box ? 6 : shape->hull.triangle_count, sizeof *result->faces);
    if (!result->vertices || !result->faces) {
        polytope_free(result);
        return false;
    }
    if (box) {
        fill_box(result, shape->size);
    } else {
        fill_hull(result, &shape->hull);
    }
    return true;
}

void polytope_free(polytope *convex) {
    free(convex->vertices);
    free(convex->faces);
    *convex = (polytope){0};
}

typedef struct polygon {
    amble_vec3 corners[MAX_CORNERS];
    int count;
} polygon;

static double depth_behind(const polytope_face *face, amble_vec3 point) {
    return face->offset - vector_dot(face->normal, point);
}

static void clip(const polygon *whole, const polytope_face *face, polygon *kept) {
    kept->count = 0;
    for (int i = 0; i < whole->count && kept->count < MAX_CORNERS - 1; i++) {
        const amble_vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        const double first = depth_behind(face, from), second = depth_behind(face, to);
        if (first >= 0) {
            kept->corners[kept->count++] = from;
        }
        if ((first >= 0) != (second >= 0)) {
            kept->corners[kept->count++] = vector_mix(from, to, first / (first - second));
        }
    }
}

/* When there is no room, the shallowest gives way. */
static void add_contact(polytope_contacts *contacts, polytope_contact added) {
    polytope_contact *shallowest = contacts->found;
    for (polytope_contact *known = contacts->found; known < contacts->found + contacts->count;
         known++) {
        if (vector_distance(known->point, added.point) < SAME_POINT &&
            vector_dot(known->normal, added.normal) > 0.99) {
            known->depth = fmax(known->depth, added.depth);
            return;
        }
        shallowest = known->depth < shallowest->depth ? known : shallowest;
    }
    if (contacts->count < POLYTOPE_MAX_CONTACTS) {
        contacts->found[contacts->count++] = added;
    } else if (added.depth > shallowest->depth) {
        *shallowest = added;
    }
}

/* How far a point inside can go against `normal` before it is out. */
static double way_out(const polytope *convex, amble_vec3 point, amble_vec3 normal) {
    double way = INFINITY;
    for (uint32_t i = 0; i < convex->face_count; i++) {
        const double rate = -vector_dot(convex->faces[i].normal, normal);
        /* A side that is all but upright would cut the way short for no good reason. */
        if (rate > 0.1) {
            way = fmin(way, depth_behind(&convex->faces[i], point) / rate);
        }
    }
    return isfinite(way) ? fmax(way, 0) : 0;
}

static bool lies_over(const amble_vec3 corners[3], amble_vec3 point) {
    const amble_vec3 normal = triangle_normal(corners);
    bool over = true;
    for (int i = 0; i < 3; i++) {
        const amble_vec3 edge = vector_subtract(corners[(i + 1) % 3], corners[i]);
        over &= vector_dot(vector_cross(edge, vector_subtract(point, corners[i])), normal) >= 0;
    }
    return over;
}

static void rest_on_triangle(const polytope *convex, const amble_vec3 corners[3],
                             const polytope_face *plane, const polygon *inside,
                             polytope_contacts *contacts) {
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        const double depth = depth_behind(plane, convex->vertices[i]);
        if (depth > 0 && lies_over(corners, convex->vertices[i])) {
            add_contact(contacts, (polytope_contact){convex->vertices[i], plane->normal, depth});
        }
    }
    for (int i = 0; i < inside->count; i++) {
        const amble_vec3 point = inside->corners[i];
        add_contact(contacts, (polytope_contact){point, plane->normal,
                                                 way_out(convex, point, plane->normal)});
    }
}

/* The face through which the polygon would leave soonest. */
static const polytope_face *nearest_face(const polytope *convex, const polygon *inside,
                                         double *least) {
    const polytope_face *nearest = convex->faces;
    *least = INFINITY;
    for (const polytope_face *face = convex->faces; face < convex->faces + convex->face_count;
         face++) {
        double depth = 0;
        for (int i = 0; i < inside->count; i++) {
            depth = fmax(depth, depth_behind(face, inside->corners[i]));
        }
        nearest = depth < *least ? face : nearest;
        *least = fmin(*least, depth);
    }
    return nearest;
}

void polytope_touch(const polytope *convex, const amble_vec3 corners[3], bool any_side,
                    polytope_contacts *contacts) {
    const amble_vec3 front = vector_unit(triangle_normal(corners));
    const bool behind = vector_dot(front, vector_subtract(convex->center, corners[0])) < 0;
    if (vector_length(front) == 0 || (behind && !any_side)) {
        return;
    }
    polygon buffers[2] = {{{corners[0], corners[1], corners[2]}, 3}};
    uint32_t cuts = 0;
    for (; cuts < convex->face_count && buffers[cuts % 2].count > 0; cuts++) {
        clip(&buffers[cuts % 2], &convex->faces[cuts], &buffers[1 - cuts % 2]);
    }
    const polygon *inside = &buffers[cuts % 2];
    if (inside->count == 0) {
        return;
    }
    polytope_face plane = {vector_scale(front, behind ? -1 : 1), 0};
    plane.offset = vector_dot(plane.normal, corners[0]);
    double below_plane = 0, within_face;
    for (uint32_t i = 0; i < convex->vertex_count; i++) {
        below_plane = fmax(below_plane, depth_behind(&plane, convex->vertices[i]));
    }
    const polytope_face *face = nearest_face(convex, inside, &within_face);
    if (below_plane <= within_face + RESTING_DEPTH) {
        rest_on_triangle(convex, corners, &plane, inside, contacts);
        return;
    }
    for (int i = 0; i < inside->count; i++) {
        const amble_vec3 point = inside->corners[i];
        add_contact(contacts, (polytope_contact){point, vector_scale(face->normal, -1),
                                                 fmax(depth_behind(face, point), 0)});
    }
}
