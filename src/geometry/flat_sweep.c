#include "geometry/flat_sweep.h"

enum { MOST_NEWTON_STEPS = 24 };

/* All in the shape's own frame. */
typedef struct flat_cast {
    flat_frame frame;
    vec3 center; /* in the set's */
    vec3 motion;
    const local_capsule *local;
    const gathered_set *set;
    near_triangles near;
} flat_cast;

static void open_cast(flat_cast *cast, const kernels *lanes, const capsule_shape *flat, vec3 motion,
                      const local_capsule *local, const gathered_set *set) {
    cast->frame = amble_flat_frame(flat);
    cast->center = flat->center;
    cast->motion = into_flat(&cast->frame, motion);
    cast->local = local;
    cast->set = set;
    local_flat sides = {.round = cast->frame.round};
    vec3_to_floats(vec3_scale(cast->frame.axes[0], cast->frame.half.x), sides.side);
    vec3_to_floats(vec3_scale(cast->frame.axes[2], cast->frame.half.z), sides.front);
    WITHOUT_TRAPS(lanes->cull_flat(local, &sides, set, &cast->near));
}

ALWAYS_INLINE flat_triangle read_triangle(const flat_cast *cast, uint32_t index) {
    flat_triangle triangle = {.normal = into_flat(&cast->frame, gathered_normal(cast->set, index))};
    for (int i = 0; i < 3; i++) {
        triangle.corners[i] =
            into_flat(&cast->frame, vec3_sub(gathered_vertex(cast->set, index, i), cast->center));
    }
    return triangle;
}

ALWAYS_INLINE double highest_along(const flat_triangle *triangle, vec3 direction) {
    return max_of(max_of(vec3_dot(direction, triangle->corners[0]),
                         vec3_dot(direction, triangle->corners[1])),
                  vec3_dot(direction, triangle->corners[2]));
}

/* Whether the triangle stays `room` away all along the motion: beyond an end or a side, or outside
 * the line through one of its edges as seen from above. */
static bool stays_clear(const flat_cast *cast, const flat_triangle *triangle, double room) {
    const vec3 *corners = triangle->corners;
    bounds own = bounds_sweep(
        bounds_around(VEC3_ZERO, vec3_add(cast->frame.half, vec3_splat(room))), cast->motion);
    bounds box =
        bounds_include(bounds_include((bounds){corners[0], corners[0]}, corners[1]), corners[2]);
    bool clear = !bounds_overlap(&own, &box);
    for (int i = 0; i < 3 && !clear; i++) {
        vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        vec3 across = {edge.z, 0.0, -edge.x};
        across = vec3_dot(across, corners[i]) > 0.0 ? vec3_negate(across) : across;
        double length = sqrt(edge.x * edge.x + edge.z * edge.z);
        double extent =
            cast->frame.round ? cast->frame.half.x * length : flat_extent(&cast->frame, across);
        clear =
            min_of(vec3_dot(across, cast->motion), 0.0) - highest_along(triangle, across) - extent >
                room * length &&
            length > 1e-6;
    }
    return clear;
}

static void write_contact(local_contact *out, const flat_cast *cast, const capsule_contact *found,
                          uint32_t index) {
    out->time = (float)found->time;
    out->gap = (float)found->gap;
    out->triangle = index;
    vec3_to_floats(out_of_flat(&cast->frame, found->normal), out->normal);
    vec3_to_floats(out_of_flat(&cast->frame, found->point), out->point);
}

static void offer_hit(local_contact *best, const flat_cast *cast, const capsule_contact *hit,
                      double lead, uint32_t index) {
    float rank = (float)(hit->time - lead);
    if (rank < best->rank ||
        (rank == best->rank && gathered_precedes(cast->set, index, best->triangle))) {
        write_contact(best, cast, hit, index);
        best->rank = rank;
    }
}

/* As for a capsule: the gap is convex in time, steps aim at the edge limit, and the hit's time is
 * the latest that any tangent shows to be a whole skin away. */
static void sweep_by_steps(const flat_cast *cast, const flat_triangle *triangle, uint32_t index,
                           double time, local_contact *best) {
    const gap_limits *limits = &cast->local->limits;
    double margin = gathered_margin(cast->set, index);
    double safe_time = time;
    capsule_contact hit = {0};
    for (int step = 0;; step++) {
        flat_triangle seen = *triangle;
        for (int i = 0; i < 3; i++) {
            seen.corners[i] = vec3_add_scaled(seen.corners[i], cast->motion, -time);
        }
        capsule_contact now = amble_flat_touch_triangle(&cast->frame, &seen);
        /* With no skin a step ends just inside, where the way out is a poorer normal than the way
         * in. */
        hit.normal = step > 0 && now.gap <= 1e-6 ? hit.normal : now.normal;
        double gap = now.gap - margin;
        double approach = -vec3_dot(hit.normal, cast->motion);
        best->worn |= step == 0 && gap < limits->worn_limit;
        if (approach <= cast->local->least_approach ||
            gap - approach * (1.0 - time) >= limits->edge_limit || now.gap <= -cast->frame.half.x) {
            return;
        }
        safe_time = max_of(safe_time, time + (gap - limits->skin) / approach);
        if ((float)safe_time > best->rank) {
            return;
        }
        if (gap <= limits->edge_limit + limits->tolerance || step == MOST_NEWTON_STEPS) {
            hit = (capsule_contact){hit.normal, vec3_add_scaled(now.point, cast->motion, time),
                                    gap + approach * (time - safe_time), safe_time};
            offer_hit(best, cast, &hit, 0.0, index);
            return;
        }
        time += (gap - limits->edge_limit) / approach;
    }
}

static void sweep_triangle(const flat_cast *cast, uint32_t index, local_contact *best) {
    const local_capsule *local = cast->local;
    const gap_limits *limits = &local->limits;
    flat_triangle triangle = read_triangle(cast, index);
    double margin = gathered_margin(cast->set, index);
    double side = -vec3_dot(triangle.normal, triangle.corners[0]);
    vec3 normal = side < 0.0 ? vec3_negate(triangle.normal) : triangle.normal;
    double gap = fabs(side) - flat_extent(&cast->frame, normal) - margin;
    double approach = -vec3_dot(normal, cast->motion);
    if (local->rest_cosine > 0.0f && normal.y >= local->rest_cosine &&
        fabs(gap - approach - limits->skin) < limits->tolerance &&
        gathered_precedes(cast->set, index, best->rest_triangle) &&
        amble_flat_is_over_face(&triangle,
                                vec3_add(amble_flat_support(&cast->frame, normal), cast->motion))) {
        best->rest_triangle = index;
    }
    double least_gap = min_of(gap, gap - approach);
    if (least_gap >= limits->face_limit && !vec3_is_zero(normal)) {
        return;
    }
    bool closing = approach > local->least_approach;
    double time = closing ? clamp((gap - limits->skin) / approach, 0.0, 1.0) : 0.0;
    double lead = limits->tolerance / max_of(local->length, limits->tolerance);
    if ((float)(time - lead) > best->rank) {
        return;
    }
    if (closing && gap + margin > -limits->skin) {
        vec3 end = vec3_add_scaled(amble_flat_support(&cast->frame, normal), cast->motion, time);
        if (amble_flat_is_over_face(&triangle, end)) {
            gap = min_of(gap, limits->skin);
            offer_hit(
                best, cast,
                &(capsule_contact){normal, vec3_add_scaled(end, normal, -gap - margin), gap, time},
                lead, index);
            return;
        }
    }
    if ((least_gap < limits->edge_limit || vec3_is_zero(normal)) &&
        !stays_clear(cast, &triangle, margin + max_of(limits->edge_limit, 0.0))) {
        sweep_by_steps(cast, &triangle, index, time, best);
    }
}

/* The cull's box is as wide as the set's widest margin, which must not show in the answer. */
static bool passes_near(const flat_cast *cast, uint32_t index) {
    flat_triangle triangle = read_triangle(cast, index);
    double approach = fabs(vec3_dot(triangle.normal, cast->motion));
    double crossing =
        min_of(fabs(vec3_dot(triangle.normal, triangle.corners[0])) / max_of(approach, 1e-12), 1.0);
    bool near = false;
    for (int end = 0; end < 2 && !near; end++) {
        flat_triangle moved = triangle;
        for (int i = 0; i < 3; i++) {
            moved.corners[i] =
                vec3_add_scaled(moved.corners[i], cast->motion, end ? -1.0 : -crossing);
        }
        near = amble_flat_touch_triangle(&cast->frame, &moved).gap < cast->local->limits.skin;
    }
    return near;
}

void amble_flat_sweep(const kernels *lanes, const capsule_shape *flat, vec3 motion,
                      const local_capsule *local, const gathered_set *set, local_contact *best) {
    flat_cast cast;
    open_cast(&cast, lanes, flat, motion, local, set);
    for (uint32_t i = 0; i < cast.near.passed_count && !best->came_through; i++) {
        best->came_through = passes_near(&cast, cast.near.passed[i]);
    }
    for (uint32_t i = 0; i < cast.near.count; i++) {
        sweep_triangle(&cast, cast.near.items[i], best);
    }
}

void amble_flat_touch(const kernels *lanes, const capsule_shape *flat, const local_capsule *local,
                      const gathered_set *set, touch_fn found, void *context) {
    flat_cast cast;
    open_cast(&cast, lanes, flat, VEC3_ZERO, local, set);
    for (uint32_t i = 0; i < cast.near.count; i++) {
        uint32_t index = cast.near.items[i];
        flat_triangle triangle = read_triangle(&cast, index);
        double margin = gathered_margin(set, index);
        double side = fabs(vec3_dot(triangle.normal, triangle.corners[0]));
        double room = margin + local->limits.skin;
        if (side - flat_extent(&cast.frame, triangle.normal) > room ||
            stays_clear(&cast, &triangle, room)) {
            continue;
        }
        capsule_contact nearest = amble_flat_touch_triangle(&cast.frame, &triangle);
        local_contact contact = {.pierced = nearest.gap <= -cast.frame.half.x};
        nearest.gap -= margin;
        if (nearest.gap < local->limits.skin) {
            write_contact(&contact, &cast, &nearest, index);
            found(context, &contact);
        }
    }
}
