/* The sweep. A hit in the middle of a face is exact at once; the rest take Newton steps. */
#ifndef AMBLE_GEOMETRY_KERNELS_SWEEP_H
#define AMBLE_GEOMETRY_KERNELS_SWEEP_H

#include "geometry/kernels_cull.h"

ALWAYS_INLINE void offer_hit(local_contact *best, const stored_contacts *stored, uint32_t i,
                             float lead, const gathered_set *set, uint32_t triangle) {
    float rank = stored->time[i] - lead;
    if (rank < best->rank ||
        (rank == best->rank && gathered_precedes(set, triangle, best->triangle))) {
        read_contact(best, stored, i);
        best->rank = rank;
        best->triangle = triangle;
    }
}

/* The gap to a convex piece is convex in time, so a Newton step never overshoots, and a tangent
 * that stays clear proves a miss. Steps aim at the edge limit to learn whether there is a hit;
 * the hit's time is the latest that any tangent shows to be a whole skin away. */
NEVER_INLINE void sweep_packed(const local_capsule *capsule, const gathered_set *set,
                               const candidate_block *block, uint32_t first, uint32_t open,
                               local_contact *best) {
    const gap_limits *limits = &capsule->limits;
    lane reach = lane_add(lane_splat(capsule->radius), lane_load(block->margin + first));
    lane_triangle triangle;
    prepare_triangle(&triangle, capsule, &block->triangles, first);
    lane3 motion = lane3_splat(capsule->motion);
    lane time = lane_load(block->earliest + first);
    lane safe_time = time;

    for (int step = 0; open; step++) {
        lane3 center = lane3_scale(motion, time);
        lane_closest closest = closest_to_triangle(&triangle, capsule, center);
        lane distance = lane_sqrt(closest.distance_squared);
        lane gap = lane_sub(distance, reach);
        lane inverse_distance = lane_div(lane_splat(1.0f), lane_max(distance, lane_splat(TINY)));
        lane approach = lane_negate(lane_mul(lane3_dot(closest.apart, motion), inverse_distance));
        if (step == 0 && (open & mask_bits(lane_less(gap, lane_splat(limits->worn_limit))))) {
            best->worn = true;
        }
        lane end_gap = lane_sub(gap, lane_mul(approach, lane_sub(lane_splat(1.0f), time)));
        mask closing = mask_and(lane_less(lane_splat(capsule->least_approach), approach),
                                lane_less(end_gap, lane_splat(limits->edge_limit)));
        closing = mask_without(closing, closest.pierced);
        open &= mask_bits(closing);
        if (!open) {
            return;
        }
        lane pace = lane_select(
            closing, lane_div(lane_splat(1.0f), lane_max(approach, lane_splat(TINY))), lane_zero());
        safe_time = lane_max(
            safe_time, lane_add(time, lane_mul(lane_sub(gap, lane_splat(limits->skin)), pace)));
        open &= mask_bits(lane_less_equal(safe_time, lane_splat(best->rank)));
        uint32_t arrived = open;
        if (step < MAX_NEWTON_STEPS) {
            arrived &=
                mask_bits(lane_less_equal(gap, lane_splat(limits->edge_limit + limits->tolerance)));
        }
        if (arrived) {
            stored_contacts stored;
            lane3 on_axis =
                lane3_add(center, lane3_scale(lane3_splat(capsule->axis), closest.along));
            store_contacts(
                &stored, safe_time, lane_add(gap, lane_mul(approach, lane_sub(time, safe_time))),
                lane3_scale(closest.apart, inverse_distance), lane3_sub(on_axis, closest.apart));
            open &= ~arrived;
            for (; arrived; arrived &= arrived - 1) {
                offer_hit(best, &stored, lowest_bit(arrived), 0.0f, set,
                          (uint32_t)block->triangle[first + lowest_bit(arrived)]);
            }
        }
        time = lane_add(
            time,
            lane_mul(lane_max(lane_sub(gap, lane_splat(limits->edge_limit)), lane_zero()), pace));
    }
}

ALWAYS_INLINE void sweep_candidates(const local_capsule *capsule, const gathered_set *set,
                                    const candidates *list, local_contact *best) {
    for (uint32_t done = 0; done < list->count; done += LANE_COUNT) {
        const candidate_block *block = &list->blocks[done / BLOCK_SIZE];
        uint32_t first = done % BLOCK_SIZE;
        uint32_t open =
            candidate_lanes(list, done) &
            mask_bits(lane_less_equal(lane_load(block->earliest + first), lane_splat(best->rank)));
        if (open) {
            sweep_packed(capsule, set, block, first, open, best);
        }
    }
}

/* Which lanes have `point` over their face. */
ALWAYS_INLINE mask over_faces(const lane3 corners[3], lane3 normal, lane3 point) {
    lane inside[3];
    for (int i = 0; i < 3; i++) {
        lane3 direction = lane3_sub(corners[i == 2 ? 0 : i + 1], corners[i]);
        inside[i] = lane3_dot(lane3_cross(normal, direction), lane3_sub(point, corners[i]));
    }
    return all_inside(inside);
}

ALWAYS_INLINE lane least_along(const lane3 corners[3], lane3 direction) {
    return lane_min(lane_min(lane3_dot(corners[0], direction), lane3_dot(corners[1], direction)),
                    lane3_dot(corners[2], direction));
}

/* Drops triangles that lie behind the motion, or beyond reach in the direction of their middle.
 * In dense art that is most of those whose planes cut the capsule. */
ALWAYS_INLINE mask may_be_reached(const local_capsule *capsule, const lane3 corners[3],
                                  lane reach) {
    lane3 axis = lane3_splat(capsule->axis);
    lane3 motion = lane3_splat(capsule->motion);
    lane half = lane_splat(capsule->half_length);
    lane3 back = {lane_negate(motion.x), lane_negate(motion.y), lane_negate(motion.z)};
    const float *u = capsule->axis;
    const float *d = capsule->motion;
    lane rear =
        lane_add(lane_splat(capsule->half_length * fabsf(u[0] * d[0] + u[1] * d[1] + u[2] * d[2])),
                 lane_mul(lane_splat(0.05f * capsule->length), reach));
    mask ahead = lane_less_equal(least_along(corners, back), rear);
    lane3 middle = lane3_scale(lane3_add(lane3_add(corners[0], corners[1]), corners[2]),
                               lane_splat(1.0f / 3.0f));
    lane height = lane3_dot(middle, axis);
    lane along = lane_clamp(height, lane_negate(half), half);
    lane3 outward = lane3_sub(middle, lane3_scale(axis, along));
    lane covered = lane_add(lane_mul(half, lane_abs(lane_sub(height, along))),
                            lane_max(lane3_dot(outward, motion), lane_zero()));
    lane clear = lane_max(lane_sub(least_along(corners, outward), covered), lane_zero());
    reach = lane_add(reach, lane_splat(capsule->limits.skin));
    return mask_and(ahead,
                    lane_less_equal(lane_mul(clear, clear),
                                    lane_mul(lane3_dot(outward, outward), lane_mul(reach, reach))));
}

ALWAYS_INLINE mask rises_past(const local_guide *guide, const lane3 corners[3], lane reach) {
    lane3 normal = lane3_splat(guide->normal);
    lane top = lane_max(lane_max(lane3_dot(corners[0], normal), lane3_dot(corners[1], normal)),
                        lane3_dot(corners[2], normal));
    return lane_less(lane_splat(guide->offset), lane_add(top, reach));
}

/* The share of the sweep by which a face wins over an edge that is met a little sooner. */
ALWAYS_INLINE float face_lead(const local_capsule *capsule) {
    float tolerance = capsule->limits.tolerance;
    return tolerance / (capsule->length > tolerance ? capsule->length : tolerance);
}

/* Offers the hits that are in the middle of a face, and returns their lanes. */
ALWAYS_INLINE uint32_t hit_faces(const local_capsule *capsule, const lane_plane *plane,
                                 const lane3 corners[3], lane time, uint32_t faces,
                                 const gathered_set *set, uint32_t first_triangle,
                                 local_contact *best) {
    /* The end that meets the plane first; the lower one against a wall. */
    mask upper = lane_less(lane_flip(plane->tilt, plane->side), lane_splat(-1e-6f));
    lane along =
        lane_select(upper, lane_splat(capsule->half_length), lane_splat(-capsule->half_length));
    lane3 end = lane3_add(lane3_scale(lane3_splat(capsule->motion), time),
                          lane3_scale(lane3_splat(capsule->axis), along));
    faces &= mask_bits(over_faces(corners, plane->normal, end));
    if (faces) {
        stored_contacts stored;
        lane3 normal = {lane_flip(plane->normal.x, plane->side),
                        lane_flip(plane->normal.y, plane->side),
                        lane_flip(plane->normal.z, plane->side)};
        lane gap = lane_min(plane->gap, lane_splat(capsule->limits.skin));
        store_contacts(&stored, time, gap, normal,
                       lane3_sub(end, lane3_scale(normal, lane_add(gap, plane->reach))));
        for (uint32_t bits = faces; bits; bits &= bits - 1) {
            offer_hit(best, &stored, lowest_bit(bits), face_lead(capsule), set,
                      first_triangle + lowest_bit(bits));
        }
    }
    return faces;
}

ALWAYS_INLINE void load_corners(lane3 corners[3], const local_capsule *capsule,
                                const gathered_block *block, uint32_t first,
                                const lane_plane *plane) {
    corners[0] = plane->corner;
    corners[1] = from_center(capsule, lane3_load(block->triangles.vertices[1], first));
    corners[2] = from_center(capsule, lane3_load(block->triangles.vertices[2], first));
}

ALWAYS_INLINE void find_rest(const local_capsule *capsule, const gathered_set *set,
                             uint32_t triangle, const lane_plane *plane, lane end_gap,
                             uint32_t bits, local_contact *best) {
    mask at_skin = lane_less(lane_abs(lane_sub(end_gap, lane_splat(capsule->limits.skin))),
                             lane_splat(capsule->limits.tolerance));
    mask level =
        lane_less_equal(lane_splat(capsule->rest_cosine), lane_flip(plane->tilt, plane->side));
    bits &= mask_bits(mask_and(at_skin, level));
    if (!bits) {
        return;
    }
    lane3 corners[3];
    load_corners(corners, capsule, gathered_block_of(set, triangle), triangle % BLOCK_SIZE, plane);
    lane3 end =
        lane3_sub(lane3_splat(capsule->motion),
                  lane3_scale(lane3_splat(capsule->axis), lane_splat(capsule->half_length)));
    for (bits &= mask_bits(over_faces(corners, plane->normal, end)); bits; bits &= bits - 1) {
        if (gathered_precedes(set, triangle + lowest_bit(bits), best->rest_triangle)) {
            best->rest_triangle = triangle + lowest_bit(bits);
        }
    }
}

/* Whether the capsule is within reach of a triangle when its centre crosses that one's plane. */
NEVER_INLINE bool passes_through(const local_capsule *capsule, const gathered_set *set,
                                 uint32_t triangle, float time) {
    lane_triangle prepared;
    prepare_triangle(&prepared, capsule, &gathered_block_of(set, triangle)->triangles,
                     triangle % BLOCK_SIZE - triangle % LANE_COUNT);
    lane reach =
        lane_splat(capsule->radius + gathered_margin(set, triangle) + capsule->limits.skin);
    uint32_t near = 0;
    for (int end = 0; end < 2; end++) {
        lane3 center = lane3_scale(lane3_splat(capsule->motion), lane_splat(end ? 1.0f : time));
        near |=
            mask_bits(lane_less(closest_to_triangle(&prepared, capsule, center).distance_squared,
                                lane_mul(reach, reach)));
    }
    return near >> triangle % LANE_COUNT & 1;
}

ALWAYS_INLINE void find_passed(const local_capsule *capsule, const gathered_set *set,
                               uint32_t triangle, const lane_plane *plane, lane approach,
                               uint32_t bits, local_contact *best) {
    lane distance = lane_abs(plane->side);
    float times[LANE_COUNT];
    lane_store(times, lane_min(lane_div(distance, lane_max(approach, lane_splat(TINY))),
                               lane_splat(1.0f)));
    bits &= mask_bits(
        lane_less_equal(distance, lane_add(approach, lane_splat(capsule->limits.tolerance))));
    for (; bits && !best->came_through; bits &= bits - 1) {
        best->came_through =
            passes_through(capsule, set, triangle + lowest_bit(bits), times[lowest_bit(bits)]);
    }
}

/* `triangle` is the first of a lane's worth. */
ALWAYS_INLINE void sweep_lanes(const local_capsule *capsule, const gathered_set *set,
                               const lane_box *box, uint32_t triangle, candidates *list,
                               local_contact *best) {
    const gap_limits *limits = &capsule->limits;
    const gathered_block *block = gathered_block_of(set, triangle);
    uint32_t first = triangle % BLOCK_SIZE;
    uint32_t in_box = mask_bits(triangles_in_box(&block->triangles, first, box));
    if (!in_box) {
        return;
    }
    lane_plane plane = measure_planes(capsule, block, first);
    uint32_t counts = in_box & ~lanes_behind(block, first, &plane);
    lane approach =
        lane_negate(lane_flip(lane3_dot(plane.normal, lane3_splat(capsule->motion)), plane.side));
    lane end_gap = lane_sub(plane.gap, approach);
    if (block->one_sided_lanes) {
        find_passed(capsule, set, triangle, &plane, approach,
                    in_box & ~counts & (uint32_t)block->one_sided_lanes >> first, best);
    }
    if (capsule->rest_cosine > 0.0f) {
        find_rest(capsule, set, triangle, &plane, end_gap, counts, best);
    }
    lane least_gap = lane_min(plane.gap, end_gap);
    uint32_t reached = counts & mask_bits(lane_less(least_gap, lane_splat(limits->face_limit)));
    if (!reached) {
        return;
    }
    lane3 corners[3];
    load_corners(corners, capsule, block, first, &plane);
    for (uint32_t i = 0; i < capsule->guide_count; i++) {
        reached &= mask_bits(rises_past(&capsule->guides[i], corners, plane.reach));
    }
    if (!reached) {
        return;
    }
    mask closing = lane_less(lane_splat(capsule->least_approach), approach);
    lane time = lane_div(lane_sub(plane.gap, lane_splat(limits->skin)),
                         lane_max(approach, lane_splat(TINY)));
    time = lane_select(closing, lane_clamp(time, lane_zero(), lane_splat(1.0f)), lane_zero());
    reached &= mask_bits(
        lane_less_equal(lane_sub(time, lane_splat(face_lead(capsule))), lane_splat(best->rank)));
    uint32_t faces =
        reached & mask_bits(mask_and(closing, lane_less(plane.span, lane_abs(plane.side))));
    uint32_t edges = reached & mask_bits(lane_less(least_gap, lane_splat(limits->edge_limit)));
    if (faces) {
        edges &= ~hit_faces(capsule, &plane, corners, time, faces, set, triangle, best);
    }
    edges &= mask_bits(lane_less_equal(time, lane_splat(best->rank)));
    edges &= edges ? mask_bits(may_be_reached(capsule, corners, plane.reach)) : 0;
    if (edges) {
        add_candidates(list, block, triangle, edges, time);
    }
}

static void sweep_blocks(const local_capsule *capsule, const gathered_set *set,
                         local_contact *best) {
    candidates list;
    list.count = 0;
    const lane_box box = lane_box_of(&capsule->box);
    for (uint32_t triangle = 0; triangle < set->count; triangle += LANE_COUNT) {
        sweep_lanes(capsule, set, &box, triangle, &list, best);
    }
    sweep_candidates(capsule, set, &list, best);
}

#endif
