#include "geometry/flat.h"

enum { MOST_EDGE_STEPS = 48 };

/* A direction with less than this along an axis is square to it. */
#define SQUARE_SINE 1e-5

/* m. Nearer than this, two points give no direction. */
#define TOUCHING_DISTANCE 1e-7

/* A shallow overlap takes its direction from the shape shrunk by this share of its radius. */
#define CORE_SHRINKAGE 0.25

flat_frame amble_flat_frame(const capsule_shape *flat) {
    vec3 front = vec3_flatten(vec3_from_floats(flat->front), flat->axis);
    bool round = flat->form != FORM_BOX;
    double depth = round ? flat->radius : vec3_length(front);
    vec3 ahead = round ? vec3_perpendicular(flat->axis) : vec3_scale(front, 1.0 / depth);
    return (flat_frame){{vec3_cross(flat->axis, ahead), flat->axis, ahead},
                        {flat->radius, flat->half_length + flat->radius, depth},
                        round};
}

static double against(double part, double half) {
    return fabs(part) < SQUARE_SINE ? 0.0 : copysign(half, -part);
}

vec3 amble_flat_support(const flat_frame *frame, vec3 normal) {
    vec3 half = frame->half;
    double y = normal.y > -SQUARE_SINE ? -half.y : half.y;
    if (!frame->round) {
        return (vec3){against(normal.x, half.x), y, against(normal.z, half.z)};
    }
    double level = sqrt(normal.x * normal.x + normal.z * normal.z);
    double scale = level < SQUARE_SINE ? 0.0 : -half.x / level;
    return (vec3){normal.x * scale, y, normal.z * scale};
}

ALWAYS_INLINE vec3 nearest_within(const flat_frame *frame, vec3 point) {
    vec3 half = frame->half;
    if (!frame->round) {
        return vec3_min(vec3_max(point, vec3_negate(half)), half);
    }
    double squared = point.x * point.x + point.z * point.z;
    double scale = squared > half.x * half.x ? half.x / sqrt(squared) : 1.0;
    return (vec3){point.x * scale, clamp(point.y, -half.y, half.y), point.z * scale};
}

/* How fast dot(outside, way) grows along `way`, where `outside` leads from the shape to the point.
 */
ALWAYS_INLINE double curvature_at(const flat_frame *frame, vec3 point, vec3 outside, vec3 way) {
    double sum = outside.y != 0.0 ? way.y * way.y : 0.0;
    if (!frame->round) {
        return sum + (outside.x != 0.0 ? way.x * way.x : 0.0) +
               (outside.z != 0.0 ? way.z * way.z : 0.0);
    }
    if (outside.x == 0.0 && outside.z == 0.0) {
        return sum;
    }
    double squared = point.x * point.x + point.z * point.z;
    double outward = point.x * way.x + point.z * way.z;
    double around = point.x * way.z - point.z * way.x;
    double beyond = (outside.x * point.x + outside.z * point.z) / squared;
    return sum + (outward * outward + beyond * around * around) / squared;
}

typedef struct nearest_pair {
    vec3 point, outside; /* on the other; and from the shape to that */
    double squared;
} nearest_pair;

/* The squared distance is convex along the edge, so its slope has one root. Newton steps find that,
 * and halving takes over where they leave the part that is known to hold it. */
static nearest_pair nearest_on_edge(const flat_frame *frame, vec3 start, vec3 end) {
    vec3 way = vec3_sub(end, start);
    double length_squared = vec3_length_squared(way);
    double share =
        length_squared > 1e-20 ? clamp(-vec3_dot(start, way) / length_squared, 0.0, 1.0) : 0.0;
    double low = -1.0;
    double high = 2.0;
    nearest_pair pair;
    for (int step = 0; step < MOST_EDGE_STEPS; step++) {
        pair.point = vec3_add_scaled(start, way, share);
        pair.outside = vec3_sub(pair.point, nearest_within(frame, pair.point));
        pair.squared = vec3_length_squared(pair.outside);
        double slope = vec3_dot(pair.outside, way);
        if (slope * slope <= 1e-14 * pair.squared * length_squared ||
            pair.squared < TOUCHING_DISTANCE * TOUCHING_DISTANCE ||
            share == (slope > 0.0 ? 0.0 : 1.0) || length_squared <= 1e-20) {
            break;
        }
        *(slope > 0.0 ? &high : &low) = share;
        double next =
            clamp(share - slope / max_of(curvature_at(frame, pair.point, pair.outside, way), 1e-30),
                  0.0, 1.0);
        share = next > low && next < high ? next : 0.5 * (max_of(low, 0.0) + min_of(high, 1.0));
    }
    return pair;
}

static nearest_pair nearest_on_edges(const flat_frame *frame, const flat_triangle *triangle) {
    nearest_pair best = nearest_on_edge(frame, triangle->corners[0], triangle->corners[1]);
    for (int i = 1; i < 3 && best.squared > 0.0; i++) {
        nearest_pair other =
            nearest_on_edge(frame, triangle->corners[i], triangle->corners[(i + 1) % 3]);
        best = other.squared < best.squared ? other : best;
    }
    return best;
}

bool amble_flat_is_over_face(const flat_triangle *triangle, vec3 point) {
    const vec3 *corners = triangle->corners;
    int inside = 0;
    int outside = 0;
    for (int i = 0; i < 3; i++) {
        vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        double turn = vec3_dot(vec3_cross(edge, vec3_sub(point, corners[i])), triangle->normal);
        inside += turn > 0.0;
        outside += turn < 0.0;
    }
    return (inside == 0) != (outside == 0);
}

/* Keeps whichever way along a line parts the two further than the best so far. */
static void try_line(const flat_frame *frame, const flat_triangle *triangle, vec3 line,
                     capsule_contact *best) {
    vec3 unit = vec3_normalize_or(line, VEC3_ZERO);
    if (vec3_is_zero(unit)) {
        return;
    }
    double low = 1e300;
    double high = -1e300;
    for (int i = 0; i < 3; i++) {
        low = min_of(low, vec3_dot(unit, triangle->corners[i]));
        high = max_of(high, vec3_dot(unit, triangle->corners[i]));
    }
    double gap = max_of(low, -high) - flat_extent(frame, unit);
    if (gap > best->gap + 1e-6) {
        best->gap = gap;
        best->normal = low > -high ? vec3_negate(unit) : unit;
    }
}

static capsule_contact find_way_out(const flat_frame *frame, const flat_triangle *triangle) {
    static const vec3 axes[] = {{0.0, 1.0, 0.0}, {1.0, 0.0, 0.0}, {0.0, 0.0, 1.0}};
    capsule_contact best = {.gap = -1e300};
    try_line(frame, triangle, triangle->normal, &best);
    for (int axis = 0; axis < 3; axis++) {
        vec3 corner = triangle->corners[axis];
        try_line(frame, triangle, axes[axis], &best);
        try_line(frame, triangle, frame->round ? (vec3){corner.x, 0.0, corner.z} : VEC3_ZERO,
                 &best);
        for (int i = 0; i < 3 && (axis == 0 || !frame->round); i++) {
            try_line(frame, triangle,
                     vec3_cross(axes[axis],
                                vec3_sub(triangle->corners[(i + 1) % 3], triangle->corners[i])),
                     &best);
        }
    }
    flat_frame core = *frame;
    core.half = vec3_sub(core.half, vec3_splat(CORE_SHRINKAGE * core.half.x));
    nearest_pair nearest = nearest_on_edges(&core, triangle);
    try_line(frame, triangle, frame->round ? nearest.outside : VEC3_ZERO, &best);
    vec3 deepest = vec3_add_scaled(amble_flat_support(frame, best.normal), best.normal, -best.gap);
    bool on_face = fabs(vec3_dot(best.normal, triangle->normal)) > 1.0 - 1e-6 &&
                   amble_flat_is_over_face(triangle, deepest);
    best.point = on_face ? deepest : nearest.point;
    best.gap = min_of(best.gap, TOUCHING_DISTANCE);
    return best;
}

capsule_contact amble_flat_touch_triangle(const flat_frame *frame, const flat_triangle *triangle) {
    if (!vec3_is_zero(triangle->normal)) {
        double side = -vec3_dot(triangle->normal, triangle->corners[0]);
        vec3 normal = side < 0.0 ? vec3_negate(triangle->normal) : triangle->normal;
        double extent = flat_extent(frame, normal);
        double gap = fabs(side) - extent;
        vec3 support = amble_flat_support(frame, normal);
        if (gap > 0.0 && amble_flat_is_over_face(triangle, support)) {
            return (capsule_contact){normal, vec3_add_scaled(support, normal, -gap), gap, 0.0};
        }
        /* A point of the cut that the plane makes. If that is off the face, only an edge can meet
         * the cut. */
        if (gap <= 0.0 &&
            amble_flat_is_over_face(triangle, vec3_scale(support, fabs(side) / extent))) {
            return find_way_out(frame, triangle);
        }
    }
    nearest_pair nearest = nearest_on_edges(frame, triangle);
    double distance = sqrt(nearest.squared);
    return distance < TOUCHING_DISTANCE
               ? find_way_out(frame, triangle)
               : (capsule_contact){vec3_scale(nearest.outside, -1.0 / distance), nearest.point,
                                   distance, 0.0};
}

double amble_shape_extent(const capsule_shape *capsule, vec3 direction) {
    if (!is_flat(capsule)) {
        return capsule->radius + capsule->half_length * fabs(vec3_dot(direction, capsule->axis));
    }
    flat_frame frame = amble_flat_frame(capsule);
    return flat_extent(&frame, into_flat(&frame, direction));
}

vec3 amble_shape_half_size(const capsule_shape *capsule) {
    vec3 axis = capsule->axis;
    vec3 along = vec3_scale(vec3_abs(axis), capsule->half_length + capsule->radius);
    if (capsule->form == FORM_BOX) {
        vec3 front = vec3_from_floats(capsule->front);
        vec3 side = vec3_scale(vec3_cross(axis, front), capsule->radius / vec3_length(front));
        return vec3_add(along, vec3_add(vec3_abs(front), vec3_abs(side)));
    }
    vec3 rim = {sqrt(axis.y * axis.y + axis.z * axis.z), sqrt(axis.x * axis.x + axis.z * axis.z),
                sqrt(axis.x * axis.x + axis.y * axis.y)};
    return vec3_add_scaled(along, rim, capsule->radius);
}

typedef struct shape_pair {
    const capsule_shape *shapes[2];
    flat_frame frames[2]; /* of those that are flat */
    capsule_contact best;
} shape_pair;

static void try_between(shape_pair *pair, vec3 line) {
    vec3 unit = vec3_normalize_or(line, VEC3_ZERO);
    double apart = vec3_dot(unit, vec3_sub(pair->shapes[0]->center, pair->shapes[1]->center));
    double gap = fabs(apart);
    for (int i = 0; i < 2; i++) {
        gap -= is_flat(pair->shapes[i])
                   ? flat_extent(&pair->frames[i], into_flat(&pair->frames[i], unit))
                   : amble_shape_extent(pair->shapes[i], unit);
    }
    if (!vec3_is_zero(unit) && gap > pair->best.gap + 1e-9) {
        pair->best.gap = gap;
        pair->best.normal = apart < 0.0 ? vec3_negate(unit) : unit;
    }
}

/* The lines that the flat one of that index offers. Returns its point nearest the other's axis. */
static vec3 try_lines_of(shape_pair *pair, int index) {
    const flat_frame *frame = &pair->frames[index];
    const capsule_shape *other = pair->shapes[!index];
    vec3 center = into_flat(frame, vec3_sub(other->center, pair->shapes[index]->center));
    vec3 half = vec3_scale(into_flat(frame, other->axis), other->half_length);
    nearest_pair nearest = nearest_on_edge(frame, vec3_sub(center, half), vec3_add(center, half));
    vec3 level = frame->round ? nearest.point : nearest.outside;
    try_between(pair, out_of_flat(frame, (vec3){level.x, 0.0, level.z}));
    try_between(pair, is_flat(other) ? VEC3_ZERO : out_of_flat(frame, nearest.outside));
    for (int axis = 0; axis < 3; axis++) {
        if (axis == 1 || !frame->round || nearest.squared == 0.0) {
            try_between(pair, frame->axes[axis]);
        }
    }
    return vec3_add(pair->shapes[index]->center,
                    out_of_flat(frame, vec3_sub(nearest.point, nearest.outside)));
}

capsule_contact amble_flat_touch_shape(const capsule_shape *a, const capsule_shape *b) {
    shape_pair pair = {.shapes = {a, b}, .best = {.gap = -1e300}};
    for (int i = 0; i < 2; i++) {
        pair.frames[i] =
            is_flat(pair.shapes[i]) ? amble_flat_frame(pair.shapes[i]) : (flat_frame){0};
    }
    vec3 on_a = is_flat(a) ? try_lines_of(&pair, 0) : VEC3_ZERO;
    vec3 on_b = is_flat(b) ? try_lines_of(&pair, 1) : VEC3_ZERO;
    try_between(&pair, vec3_cross(a->axis, b->axis));
    pair.best.point = is_flat(b) ? on_b : vec3_add_scaled(on_a, pair.best.normal, -pair.best.gap);
    return pair.best;
}
