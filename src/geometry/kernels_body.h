/* The kernels, written once over a lane type. Each kernels_*.c includes one, then this.
 *
 * Triangles are culled by box, then by plane. A hit in the middle of a face is exact at once. The
 * rest are packed into full lanes for the closest-point test. */
#ifndef AMBLE_GEOMETRY_KERNELS_BODY_H
#define AMBLE_GEOMETRY_KERNELS_BODY_H

#include "geometry/kernels_closest.h"

enum { MAX_CANDIDATES = 128, MAX_NEWTON_STEPS = 24 };

/* Triangles that the cheap tests could not settle. */
typedef struct candidates {
    uint32_t count;
    uint32_t triangle[MAX_CANDIDATES];
    float earliest[MAX_CANDIDATES]; /* no hit comes before this time */
} candidates;

typedef struct lane_plane {
    lane3 corner, normal;
    lane side; /* the centre's height over the plane */
    lane tilt;
    lane span; /* the axis's half extent along the normal */
    lane gap;
    mask counts;
} lane_plane;

ALWAYS_INLINE mask spans_overlap(lane low, lane high, const float_box *box, int axis) {
    return mask_and(lane_less_equal(low, lane_splat(box->max[axis])),
                    lane_less_equal(lane_splat(box->min[axis]), high));
}

ALWAYS_INLINE uint32_t children_in_box(const tree_node *node, const float_box *box) {
    uint32_t bits = 0;
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        lane3 low = lane3_load(node->min, first);
        lane3 high = lane3_load(node->max, first);
        mask level =
            mask_and(spans_overlap(low.x, high.x, box, 0), spans_overlap(low.z, high.z, box, 2));
        bits |= mask_bits(mask_and(level, spans_overlap(low.y, high.y, box, 1))) << first;
    }
    return bits;
}

static uint32_t find_children(const tree_node *node, const float_box *box) {
    return children_in_box(node, box);
}

ALWAYS_INLINE mask corners_overlap(const triangle_block *block, uint32_t first,
                                   const float_box *box, int axis) {
    lane a = lane_load(block->vertices[0][axis] + first);
    lane b = lane_load(block->vertices[1][axis] + first);
    lane c = lane_load(block->vertices[2][axis] + first);
    return spans_overlap(lane_min(lane_min(a, b), c), lane_max(lane_max(a, b), c), box, axis);
}

ALWAYS_INLINE lane_plane measure_planes(const local_capsule *capsule, const triangle_block *block,
                                        uint32_t first) {
    const float_box *box = &capsule->box;
    mask in_box = mask_and(
        mask_and(corners_overlap(block, first, box, 0), corners_overlap(block, first, box, 1)),
        corners_overlap(block, first, box, 2));
    lane_plane plane;
    plane.corner = from_center(capsule, lane3_load(block->vertices[0], first));
    plane.normal = lane3_load(block->normal, first);
    plane.side = lane_negate(lane3_dot(plane.normal, plane.corner));
    plane.tilt = lane3_dot(plane.normal, lane3_splat(capsule->axis));
    plane.span = lane_mul(lane_abs(plane.tilt), lane_splat(capsule->half_length));
    plane.gap = lane_sub(lane_sub(lane_abs(plane.side), plane.span), lane_splat(capsule->reach));
    lane front = lane_add(plane.side, lane_mul(plane.span, lane_splat(capsule->front_span)));
    plane.counts = mask_and(in_box, lane_less_equal(lane_splat(-capsule->front_bias), front));
    return plane;
}

/* A bit for each block of the set's entry that may matter, counting from *first_block. */
ALWAYS_INLINE uint32_t blocks_of_entry(const block_set *set, uint32_t entry, const float_box *box,
                                       uint32_t *first_block) {
    if (!set->nodes) {
        *first_block = entry;
        return 1;
    }
    const tree_node *cluster = &set->nodes[set->clusters[entry]];
    *first_block = cluster->first_child;
    return children_in_box(cluster, box);
}

ALWAYS_INLINE void add_candidates(candidates *list, uint32_t bits, uint32_t first_triangle,
                                  lane earliest) {
    float times[LANE_COUNT];
    lane_store(times, earliest);
    for (; bits; bits &= bits - 1) {
        list->triangle[list->count] = first_triangle + lowest_bit(bits);
        list->earliest[list->count++] = times[lowest_bit(bits)];
    }
}

/* Copies up to a lane's worth of triangles side by side, repeating the last to fill it. */
ALWAYS_INLINE void pack_triangles(triangle_block *packed, const triangle_block *blocks,
                                  const uint32_t *triangles, uint32_t count) {
    for (uint32_t i = 0; i < LANE_COUNT; i++) {
        uint32_t triangle = triangles[i < count ? i : count - 1];
        const triangle_block *block = &blocks[triangle / BLOCK_SIZE];
        uint32_t from = triangle % BLOCK_SIZE;
        for (int axis = 0; axis < 3; axis++) {
            packed->vertices[0][axis][i] = block->vertices[0][axis][from];
            packed->vertices[1][axis][i] = block->vertices[1][axis][from];
            packed->vertices[2][axis][i] = block->vertices[2][axis][from];
            packed->normal[axis][i] = block->normal[axis][from];
        }
    }
}

/* A contact in each lane, stored so that single lanes can be read. */
typedef struct stored_contacts {
    float time[LANE_COUNT], gap[LANE_COUNT];
    float normal[3][LANE_COUNT], point[3][LANE_COUNT];
} stored_contacts;

ALWAYS_INLINE void store_contacts(stored_contacts *stored, lane time, lane gap, lane3 normal,
                                  lane3 point) {
    lane_store(stored->time, time);
    lane_store(stored->gap, gap);
    lane3_store(stored->normal, normal);
    lane3_store(stored->point, point);
}

ALWAYS_INLINE void read_contact(local_contact *contact, const stored_contacts *stored, uint32_t i) {
    contact->time = stored->time[i];
    contact->gap = stored->gap[i];
    for (int axis = 0; axis < 3; axis++) {
        contact->normal[axis] = stored->normal[axis][i];
        contact->point[axis] = stored->point[axis][i];
    }
}

ALWAYS_INLINE void offer_hit(local_contact *best, const stored_contacts *stored, uint32_t i,
                             float lead, const triangle_block *blocks, uint32_t triangle) {
    float rank = stored->time[i] - lead;
    uint32_t id = blocks[triangle / BLOCK_SIZE].id[triangle % BLOCK_SIZE];
    if (rank < best->rank || (rank == best->rank && id < best->id)) {
        read_contact(best, stored, i);
        best->rank = rank;
        best->triangle = triangle;
        best->id = id;
    }
}

/* The gap to a convex piece is convex in time, so a Newton step never overshoots, and a tangent
 * that stays clear proves a miss. Steps aim at the edge limit to learn whether there is a hit;
 * the hit's time is the latest that any tangent shows to be a whole skin away. */
static void sweep_packed(const local_capsule *capsule, const triangle_block *blocks,
                         const uint32_t *triangles, const float *earliest, uint32_t count,
                         local_contact *best) {
    const gap_limits *limits = &capsule->limits;
    triangle_block packed;
    pack_triangles(&packed, blocks, triangles, count);
    lane_triangle triangle;
    prepare_triangle(&triangle, capsule, &packed);
    lane3 motion = lane3_splat(capsule->motion);
    lane time = lane_load(earliest);
    lane safe_time = time;
    uint32_t open = (1u << count) - 1;
    for (int step = 0; open; step++) {
        lane3 center = lane3_scale(motion, time);
        lane_closest closest = closest_to_triangle(&triangle, capsule, center);
        lane distance = lane_sqrt(closest.distance_squared);
        lane gap = lane_sub(distance, lane_splat(capsule->reach));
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
                offer_hit(best, &stored, lowest_bit(arrived), 0.0f, blocks,
                          triangles[lowest_bit(arrived)]);
            }
        }
        time = lane_add(
            time,
            lane_mul(lane_max(lane_sub(gap, lane_splat(limits->edge_limit)), lane_zero()), pace));
    }
}

NEVER_INLINE void sweep_candidates(const local_capsule *capsule, const triangle_block *blocks,
                                   candidates *list, local_contact *best) {
    uint32_t triangles[LANE_COUNT];
    float earliest[LANE_COUNT] = {0.0f};
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        triangles[count] = list->triangle[i];
        earliest[count] = list->earliest[i];
        count += list->earliest[i] <= best->rank;
        if (count == LANE_COUNT || (count > 0 && i + 1 == list->count)) {
            sweep_packed(capsule, blocks, triangles, earliest, count, best);
            count = 0;
        }
    }
    list->count = 0;
}

/* Which lanes have `point` over their face. */
ALWAYS_INLINE mask over_faces(const local_capsule *capsule, const triangle_block *block,
                              uint32_t first, lane3 normal, lane3 point) {
    lane inside[3];
    for (int i = 0; i < 3; i++) {
        lane3 start = lane3_load(block->vertices[i], first);
        lane3 direction = lane3_sub(lane3_load(block->vertices[i == 2 ? 0 : i + 1], first), start);
        inside[i] = lane3_dot(lane3_cross(normal, direction),
                              lane3_sub(point, from_center(capsule, start)));
    }
    return all_inside(inside);
}

ALWAYS_INLINE void sweep_lanes(const local_capsule *capsule, const triangle_block *blocks,
                               uint32_t block_index, uint32_t first, candidates *list,
                               local_contact *best) {
    const gap_limits *limits = &capsule->limits;
    const triangle_block *block = &blocks[block_index];
    lane_plane plane = measure_planes(capsule, block, first);
    lane3 motion = lane3_splat(capsule->motion);
    lane approach = lane_negate(lane_flip(lane3_dot(plane.normal, motion), plane.side));
    lane end_gap = lane_sub(plane.gap, approach);
    mask closing = lane_less(lane_splat(capsule->least_approach), approach);
    mask face_reached = mask_and(mask_and(closing, lane_less(plane.span, lane_abs(plane.side))),
                                 lane_less(end_gap, lane_splat(limits->face_limit)));
    mask edge_reached = lane_less(lane_min(plane.gap, end_gap), lane_splat(limits->edge_limit));
    uint32_t faces = mask_bits(mask_and(plane.counts, face_reached));
    uint32_t edges = mask_bits(mask_and(plane.counts, edge_reached));
    if (!(faces | edges)) {
        return;
    }
    lane time = lane_div(lane_sub(plane.gap, lane_splat(limits->skin)),
                         lane_max(approach, lane_splat(TINY)));
    time = lane_select(closing, lane_clamp(time, lane_zero(), lane_splat(1.0f)), lane_zero());
    uint32_t first_triangle = block_index * BLOCK_SIZE + first;
    faces &= mask_bits(
        lane_less_equal(lane_sub(time, lane_splat(capsule->face_lead)), lane_splat(best->rank)));
    if (faces) {
        /* The end that meets the plane first; the lower one against a wall. */
        mask upper = lane_less(lane_flip(plane.tilt, plane.side), lane_splat(-1e-6f));
        lane along =
            lane_select(upper, lane_splat(capsule->half_length), lane_splat(-capsule->half_length));
        lane3 end =
            lane3_add(lane3_scale(motion, time), lane3_scale(lane3_splat(capsule->axis), along));
        faces &= mask_bits(over_faces(capsule, block, first, plane.normal, end));
        if (faces) {
            stored_contacts stored;
            lane3 normal = {lane_flip(plane.normal.x, plane.side),
                            lane_flip(plane.normal.y, plane.side),
                            lane_flip(plane.normal.z, plane.side)};
            lane gap = lane_min(plane.gap, lane_splat(limits->skin));
            store_contacts(
                &stored, time, gap, normal,
                lane3_sub(end, lane3_scale(normal, lane_add(gap, lane_splat(capsule->reach)))));
            edges &= ~faces;
            for (; faces; faces &= faces - 1) {
                offer_hit(best, &stored, lowest_bit(faces), capsule->face_lead, blocks,
                          first_triangle + lowest_bit(faces));
            }
        }
    }
    edges &= mask_bits(lane_less_equal(time, lane_splat(best->rank)));
    add_candidates(list, edges, first_triangle, time);
}

static void sweep_blocks(const local_capsule *capsule, const block_set *set, local_contact *best) {
    candidates list;
    list.count = 0;
    for (uint32_t entry = 0; entry < set->count; entry++) {
        uint32_t first_block;
        uint32_t bits = blocks_of_entry(set, entry, &capsule->box, &first_block);
        for (; bits; bits &= bits - 1) {
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                sweep_lanes(capsule, set->blocks, first_block + lowest_bit(bits), first, &list,
                            best);
            }
        }
        if (list.count > MAX_CANDIDATES - BLOCK_SIZE * BLOCK_SIZE) {
            sweep_candidates(capsule, set->blocks, &list, best);
        }
    }
    if (list.count > 0) {
        sweep_candidates(capsule, set->blocks, &list, best);
    }
}

static void touch_packed(const local_capsule *capsule, const triangle_block *blocks,
                         const uint32_t *triangles, uint32_t count, touch_fn found, void *context) {
    triangle_block packed;
    pack_triangles(&packed, blocks, triangles, count);
    lane_triangle triangle;
    prepare_triangle(&triangle, capsule, &packed);
    lane_closest closest =
        closest_to_triangle(&triangle, capsule, (lane3){lane_zero(), lane_zero(), lane_zero()});
    lane distance = lane_sqrt(closest.distance_squared);
    lane gap = lane_sub(distance, lane_splat(capsule->reach));
    uint32_t bits =
        mask_bits(lane_less(gap, lane_splat(capsule->limits.skin))) & ((1u << count) - 1);
    if (!bits) {
        return;
    }
    stored_contacts stored;
    lane3 normal = lane3_scale(closest.apart,
                               lane_div(lane_splat(1.0f), lane_max(distance, lane_splat(TINY))));
    store_contacts(
        &stored, lane_zero(), gap, normal,
        lane3_sub(lane3_scale(lane3_splat(capsule->axis), closest.along), closest.apart));
    for (; bits; bits &= bits - 1) {
        uint32_t i = lowest_bit(bits);
        local_contact contact = {.triangle = triangles[i]};
        read_contact(&contact, &stored, i);
        contact.id = blocks[triangles[i] / BLOCK_SIZE].id[triangles[i] % BLOCK_SIZE];
        contact.pierced = (mask_bits(closest.pierced) >> i) & 1;
        found(context, &contact);
    }
}

static void touch_blocks(const local_capsule *capsule, const block_set *set, touch_fn found,
                         void *context) {
    candidates list;
    list.count = 0;
    for (uint32_t entry = 0; entry < set->count; entry++) {
        uint32_t first_block;
        uint32_t bits = blocks_of_entry(set, entry, &capsule->box, &first_block);
        for (; bits; bits &= bits - 1) {
            uint32_t block = first_block + lowest_bit(bits);
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                lane_plane plane = measure_planes(capsule, &set->blocks[block], first);
                mask reached =
                    mask_and(plane.counts, lane_less(plane.gap, lane_splat(capsule->limits.skin)));
                add_candidates(&list, mask_bits(reached), block * BLOCK_SIZE + first, lane_zero());
            }
        }
        bool last = entry + 1 == set->count;
        while (list.count >= LANE_COUNT || (last && list.count > 0)) {
            uint32_t count = list.count < LANE_COUNT ? list.count : LANE_COUNT;
            list.count -= count;
            touch_packed(capsule, set->blocks, list.triangle + list.count, count, found, context);
        }
    }
}

#endif
