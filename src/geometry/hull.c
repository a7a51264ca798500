/* Quickhull on points snapped to a grid of 2^20 steps a side. Every side test is then exact in 64
 * bits, so repeated, collinear and coplanar points cannot tangle the faces. */
#include "geometry/hull.h"

#define GRID_STEPS 1048576.0
#define THINNEST_SOLID 1e-5 /* share of the hull's size */

typedef struct grid_point {
    int64_t x, y, z;
} grid_point;

typedef struct hull_point {
    grid_point at;
    uint32_t next_outside; /* in the list of the face that it lies above */
    uint32_t rim_face;     /* the new face whose rim edge starts here */
} hull_point;

typedef struct hull_face {
    grid_point normal;
    uint32_t corners[3];
    uint32_t neighbors[3]; /* across the edge that starts at each corner */
    uint32_t first_outside;
    uint32_t next_removed;
    bool removed;
} hull_face;

typedef struct hull_builder {
    allocator *memory;
    hull_point *points;
    uint32_t point_count;
    LIST_OF(hull_face) faces;
    vec3 corner, step; /* of the grid */
} hull_builder;

static grid_point grid_sub(grid_point a, grid_point b) {
    return (grid_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static int64_t grid_dot(grid_point a, grid_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static grid_point grid_normal(const hull_builder *hull, uint32_t a, uint32_t b, uint32_t c) {
    grid_point u = grid_sub(hull->points[b].at, hull->points[a].at);
    grid_point v = grid_sub(hull->points[c].at, hull->points[a].at);
    return (grid_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static vec3 grid_vector(grid_point p) {
    return (vec3){(double)p.x, (double)p.y, (double)p.z};
}

static vec3 position_of(const hull_builder *hull, uint32_t point) {
    vec3 p = grid_vector(hull->points[point].at);
    return vec3_add(hull->corner,
                    (vec3){p.x * hull->step.x, p.y * hull->step.y, p.z * hull->step.z});
}

static int64_t height_over(const hull_builder *hull, const hull_face *face, uint32_t point) {
    return grid_dot(face->normal,
                    grid_sub(hull->points[point].at, hull->points[face->corners[0]].at));
}

static int64_t snap(double offset, double step) {
    return step > 1e-30 ? (int64_t)(offset / step + 0.5) : 0;
}

static void snap_points(hull_builder *hull, const vec3 *points, vec3 origin) {
    bounds box = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        box = bounds_include(box, points[i]);
    }
    hull->corner = vec3_sub(box.min, origin);
    hull->step = vec3_scale(bounds_size(box), 1.0 / GRID_STEPS);
    for (uint32_t i = 0; i < hull->point_count; i++) {
        vec3 p = vec3_sub(points[i], box.min);
        hull->points[i].at =
            (grid_point){snap(p.x, hull->step.x), snap(p.y, hull->step.y), snap(p.z, hull->step.z)};
    }
}

/* The point furthest from the point, line or plane through the first `known` of `simplex`. */
static uint32_t furthest_from(const hull_builder *hull, const uint32_t *simplex, int known,
                              double *measure) {
    uint32_t best = simplex[0];
    *measure = 0.0;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        grid_point offset = grid_sub(hull->points[i].at, hull->points[simplex[0]].at);
        double value = (double)grid_dot(offset, offset);
        if (known == 2) {
            value = vec3_length_squared(grid_vector(grid_normal(hull, simplex[0], simplex[1], i)));
        } else if (known == 3) {
            value = fabs(
                (double)grid_dot(grid_normal(hull, simplex[0], simplex[1], simplex[2]), offset));
        }
        if (value > *measure) {
            *measure = value;
            best = i;
        }
    }
    return best;
}

static bool add_face(hull_builder *hull, uint32_t a, uint32_t b, uint32_t c) {
    hull_face *face = LIST_APPEND(hull->memory, hull->faces);
    if (face) {
        *face = (hull_face){
            grid_normal(hull, a, b, c), {a, b, c}, {0, 0, 0}, NO_INDEX, NO_INDEX, false};
    }
    return face != NULL;
}

/* Files a point under a face from `first_face` on that it lies above, with the highest first. */
static void file_point(hull_builder *hull, uint32_t point, uint32_t first_face) {
    for (uint32_t i = first_face; i < hull->faces.count; i++) {
        hull_face *face = &hull->faces.items[i];
        int64_t height = height_over(hull, face, point);
        if (height > 0 && !face->removed) {
            uint32_t *link = &face->first_outside;
            if (*link != NO_INDEX && height_over(hull, face, *link) >= height) {
                link = &hull->points[*link].next_outside;
            }
            hull->points[point].next_outside = *link;
            *link = point;
            return;
        }
    }
}

static void link_across(hull_face *face, uint32_t edge_start, uint32_t neighbor) {
    for (int i = 0; i < 3; i++) {
        if (face->corners[i] == edge_start) {
            face->neighbors[i] = neighbor;
        }
    }
}

/* Removes the faces that `apex` sees, as a list from `first`, and joins their rim to it. */
static bool raise_cone(hull_builder *hull, uint32_t first, uint32_t apex) {
    uint32_t last = first;
    hull->faces.items[first].removed = true;
    for (uint32_t seen = first; seen != NO_INDEX; seen = hull->faces.items[seen].next_removed) {
        for (int edge = 0; edge < 3; edge++) {
            hull_face face = hull->faces.items[seen];
            uint32_t beyond = face.neighbors[edge];
            hull_face *other = &hull->faces.items[beyond];
            if (other->removed) {
                continue;
            }
            if (height_over(hull, other, apex) > 0) {
                other->removed = true;
                hull->faces.items[last].next_removed = beyond;
                last = beyond;
                continue;
            }
            uint32_t added = hull->faces.count;
            link_across(other, face.corners[(edge + 1) % 3], added);
            if (!add_face(hull, face.corners[edge], face.corners[(edge + 1) % 3], apex)) {
                return false;
            }
            hull->faces.items[added].neighbors[0] = beyond;
            hull->points[face.corners[edge]].rim_face = added;
        }
    }
    return true;
}

static bool grow_over(hull_builder *hull, uint32_t first) {
    uint32_t first_new = hull->faces.count;
    if (!raise_cone(hull, first, hull->faces.items[first].first_outside)) {
        return false;
    }
    hull_face *faces = hull->faces.items;
    for (uint32_t i = first_new; i < hull->faces.count; i++) {
        uint32_t next = hull->points[faces[i].corners[1]].rim_face;
        faces[i].neighbors[1] = next;
        faces[next].neighbors[2] = i;
    }
    for (uint32_t seen = first; seen != NO_INDEX; seen = faces[seen].next_removed) {
        for (uint32_t point = faces[seen].first_outside; point != NO_INDEX;) {
            uint32_t next = hull->points[point].next_outside;
            file_point(hull, point, first_new);
            point = next;
        }
    }
    return true;
}

/* Starts from a triangle with two sides, which the first cone turns into a tetrahedron. */
static bool wrap_points(hull_builder *hull, const uint32_t simplex[4]) {
    if (!add_face(hull, simplex[0], simplex[1], simplex[2]) ||
        !add_face(hull, simplex[0], simplex[2], simplex[1])) {
        return false;
    }
    hull_face *faces = hull->faces.items;
    for (int edge = 0; edge < 3; edge++) {
        faces[0].neighbors[edge] = 1;
    }
    file_point(hull, simplex[3], 0);
    if (!grow_over(hull, faces[0].first_outside == NO_INDEX ? 1 : 0)) {
        return false;
    }
    for (uint32_t i = 0; i < hull->point_count; i++) {
        file_point(hull, i, 0);
    }
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const hull_face *face = &hull->faces.items[i];
        if (!face->removed && face->first_outside != NO_INDEX && !grow_over(hull, i)) {
            return false;
        }
    }
    return true;
}

/* Gives a flat set a spare point one grid step off its plane. */
static uint32_t lift_spare_point(hull_builder *hull, const uint32_t simplex[3]) {
    vec3 normal = vec3_abs(grid_vector(grid_normal(hull, simplex[0], simplex[1], simplex[2])));
    grid_point spare = hull->points[simplex[0]].at;
    double largest = vec3_largest(normal);
    int64_t *axis = &spare.z;
    if (normal.z != largest) {
        axis = normal.x == largest ? &spare.x : &spare.y;
    }
    *axis += *axis > 0 ? -1 : 1;
    hull->points[hull->point_count].at = spare;
    return hull->point_count;
}

static bool find_faces(hull_builder *hull, bool *solid) {
    uint32_t simplex[4] = {0};
    double measure;
    simplex[0] = furthest_from(hull, simplex, 1, &measure);
    simplex[1] = furthest_from(hull, simplex, 1, &measure);
    simplex[2] = furthest_from(hull, simplex, 2, &measure);
    *solid = false;
    if (measure == 0.0) {
        return add_face(hull, simplex[0], simplex[1], simplex[1]);
    }
    simplex[3] = furthest_from(hull, simplex, 3, &measure);
    if (measure == 0.0) {
        simplex[3] = lift_spare_point(hull, simplex);
    } else {
        vec3 base = position_of(hull, simplex[0]);
        vec3 normal = vec3_cross(vec3_sub(position_of(hull, simplex[1]), base),
                                 vec3_sub(position_of(hull, simplex[2]), base));
        double thickness = vec3_dot(vec3_normalize_or(normal, VEC3_ZERO),
                                    vec3_sub(position_of(hull, simplex[3]), base));
        *solid = fabs(thickness) > THINNEST_SOLID * GRID_STEPS * vec3_largest(hull->step);
    }
    return wrap_points(hull, simplex);
}

/* Of a flat set, the faces without the spare point cover the whole polygon once. */
static bool is_kept(const hull_builder *hull, const hull_face *face) {
    return !face->removed && face->corners[0] < hull->point_count &&
           face->corners[1] < hull->point_count && face->corners[2] < hull->point_count;
}

static void get_face(const void *context, uint32_t index, vec3 corners[3]) {
    const hull_builder *hull = context;
    for (int i = 0; i < 3; i++) {
        corners[i] = position_of(hull, hull->faces.items[index].corners[i]);
    }
}

bool amble_hull_bake(baked_mesh *mesh, allocator *memory, const vec3 *points, uint32_t count,
                     vec3 origin, bool *solid) {
    hull_builder hull = {.memory = memory, .point_count = count};
    hull.points = amble_memory_allocate(memory, (size_t)count + 1, sizeof *hull.points);
    bool done = hull.points != NULL;
    if (done) {
        snap_points(&hull, points, origin);
        done = find_faces(&hull, solid);
    }
    if (done) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < hull.faces.count; i++) {
            if (is_kept(&hull, &hull.faces.items[i])) {
                hull.faces.items[kept++] = hull.faces.items[i];
            }
        }
        done = amble_mesh_bake(mesh, memory, kept, get_face, &hull);
    }
    amble_memory_free(memory, hull.points);
    amble_memory_free(memory, hull.faces.items);
    return done;
}
