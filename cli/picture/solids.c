#include "picture/solids.h"

#include "algebra/vector.h"

enum { FINE_SIDES = 96, COARSE_SIDES = 12, CROWDED = 200, HULL_CORNERS = 40 };

typedef struct emitter {
    amble_pose pose;
    int sides;
    triangle_fn visit;
    void *context;
} emitter;

static void emit(const emitter *out, amble_vec3 a, amble_vec3 b, amble_vec3 c) {
    amble_vec3 corners[3] = {a, b, c};
    for (size_t i = 0; i < 3; i++) {
        corners[i] = vector_add(out->pose.position, rotation_apply(out->pose.rotation, corners[i]));
    }
    out->visit(out->context, corners);
}

static void emit_box(const emitter *out, amble_vec3 size) {
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    amble_vec3 corners[8];
    for (unsigned i = 0; i < 8; i++) {
        corners[i] = vector_make(size.x * (i & 1U ? 0.5 : -0.5), size.y * (i & 2U ? 0.5 : -0.5),
                                 size.z * (i & 4U ? 0.5 : -0.5));
    }
    for (size_t i = 0; i < 6; i++) {
        emit(out, corners[faces[i][0]], corners[faces[i][1]], corners[faces[i][2]]);
        emit(out, corners[faces[i][0]], corners[faces[i][2]], corners[faces[i][3]]);
    }
}

/* The band that the line between two points of the XY plane sweeps as it turns about Y. */
static void emit_band(const emitter *out, amble_vec3 low, amble_vec3 high) {
    const amble_quat turn = rotation_about(vector_make(0, 1, 0), 360.0 / out->sides);
    for (int side = 0; side < out->sides; side++) {
        const amble_vec3 next_low = rotation_apply(turn, low);
        const amble_vec3 next_high = rotation_apply(turn, high);
        emit(out, low, next_low, next_high);
        emit(out, low, next_high, high);
        low = next_low;
        high = next_high;
    }
}

static void emit_round(const emitter *out, double radius, double half_length, int cap_rings) {
    emit_band(out, vector_make(radius, -half_length, 0), vector_make(radius, half_length, 0));
    for (int sign = -1; sign <= 1; sign += 2) {
        amble_vec3 rim = {radius, sign * half_length, 0};
        for (int ring = 1; ring <= cap_rings; ring++) {
            const double angle = 90 * RADIANS_PER_DEGREE * ring / cap_rings;
            const double bulge = cap_rings > 1 ? radius * sin(angle) : 0;
            const amble_vec3 next = {radius * cos(angle), sign * (half_length + bulge), 0};
            emit_band(out, rim, next);
            rim = next;
        }
    }
}

/* A hull of many points is drawn by those that reach furthest in evenly spread directions. */
static size_t choose_corners(const scene_shape *hull, amble_vec3 corners[HULL_CORNERS]) {
    const double golden_angle = 137.508 * RADIANS_PER_DEGREE;
    const bool few = hull->point_count <= HULL_CORNERS;
    const size_t count = few ? hull->point_count : HULL_CORNERS;
    for (size_t i = 0; i < count; i++) {
        const double y = 1 - (2.0 * i + 1) / HULL_CORNERS;
        const double across = sqrt(1 - y * y);
        const amble_vec3 way = {across * cos(golden_angle * i), y, across * sin(golden_angle * i)};
        corners[i] = hull->points[i];
        for (size_t j = 0; !few && j < hull->point_count; j++) {
            if (vector_dot(vector_subtract(hull->points[j], corners[i]), way) > 0) {
                corners[i] = hull->points[j];
            }
        }
    }
    return count;
}

static bool is_outer_face(const amble_vec3 face[3], const amble_vec3 *corners, size_t count) {
    const amble_vec3 normal = vector_unit(triangle_normal(face));
    bool above = false;
    bool below = false;
    for (size_t i = 0; i < count && !(above && below); i++) {
        const double height = vector_dot(vector_subtract(corners[i], face[0]), normal);
        above = above || height > 1e-6;
        below = below || height < -1e-6;
    }
    return !(above && below) && vector_length(normal) > 0;
}

static void emit_hull(const emitter *out, const scene_shape *hull) {
    amble_vec3 corners[HULL_CORNERS];
    const size_t count = choose_corners(hull, corners);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            for (size_t c = b + 1; c < count; c++) {
                const amble_vec3 face[3] = {corners[a], corners[b], corners[c]};
                if (is_outer_face(face, corners, count)) {
                    emit(out, face[0], face[1], face[2]);
                }
            }
        }
    }
}

void solid_visit(const scene *script, const scene_shape *shape, amble_pose pose, triangle_fn visit,
                 void *context) {
    const bool crowded = script->body_count + script->character_count > CROWDED;
    const emitter out = {pose, crowded ? COARSE_SIDES : FINE_SIDES, visit, context};
    switch (shape->kind) {
    case SCENE_BOX:
        emit_box(&out, shape->size);
        break;
    case SCENE_SPHERE:
        emit_round(&out, shape->radius, 0, out.sides / 4);
        break;
    case SCENE_CAPSULE:
        emit_round(&out, shape->radius, shape->height / 2 - shape->radius, out.sides / 4);
        break;
    case SCENE_CYLINDER:
        emit_round(&out, shape->radius, shape->height / 2, 1);
        break;
    case SCENE_HULL:
        emit_hull(&out, shape);
        break;
    case SCENE_MESH:
        for (uint32_t i = 0; i < shape->mesh->triangle_count; i++) {
            amble_vec3 corners[3];
            level_get_triangle(shape->mesh, i, corners);
            emit(&out, corners[0], corners[1], corners[2]);
        }
        break;
    }
}
