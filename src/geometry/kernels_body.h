/* The kernels, written once over a lane type. Each kernels_*.c includes one, then this.
 *
 * Triangles are culled by box, then by plane. A hit in the middle of a face is exact at once. The
 * rest are packed into full lanes for the closest-point test. */
#ifndef AMBLE_GEOMETRY_KERNELS_BODY_H
#define AMBLE_GEOMETRY_KERNELS_BODY_H

#include "geometry/kernels_closest.h"

enum {
    MAX_CANDIDATES = (MAX_GATHERED_BLOCKS + 1) * BLOCK_SIZE,
    MAX_LISTED_BLOCKS = 64,
    MAX_NEWTON_STEPS = 24
};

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
    mask in_box, counts;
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

ALWAYS_INLINE mask triangles_in_box(const triangle_block *block, uint32_t first,
                                    const float_box *box) {
    return mask_and(
        mask_and(corners_overlap(block, first, box, 0), corners_overlap(block, first, box, 1)),
        corners_overlap(block, first, box, 2));
}

ALWAYS_INLINE lane_plane measure_planes(const local_capsule *capsule, const triangle_block *block,
                                        uint32_t first) {
    mask in_box = triangles_in_box(block, first, &capsule->box);
    lane_plane plane;
    plane.corner = from_center(capsule, lane3_load(block->vertices[0], first));
    plane.normal = lane3_load(block->normal, first);
    plane.side = lane_negate(lane3_dot(plane.normal, plane.corner));
    plane.tilt = lane3_dot(plane.normal, lane3_splat(capsule->axis));
    plane.span = lane_mul(lane_abs(plane.tilt), lane_splat(capsule->half_length));
    plane.gap = lane_sub(lane_sub(lane_abs(plane.side), plane.span), lane_splat(capsule->reach));
    lane front = lane_add(plane.side, lane_mul(plane.span, lane_splat(capsule->front_span)));
    plane.in_box = in_box;
    plane.counts = mask_and(in_box, lane_less_equal(lane_splat(-capsule->front_bias), front));
    return plane;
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

ALWAYS_INLINE void copy_triangle(triangle_block *to, uint32_t to_lane, const triangle_block *from,
                                 uint32_t from_lane) {
    for (int axis = 0; axis < 3; axis++) {
        to->vertices[0][axis][to_lane] = from->vertices[0][axis][from_lane];
        to->vertices[1][axis][to_lane] = from->vertices[1][axis][from_lane];
        to->vertices[2][axis][to_lane] = from->vertices[2][axis][from_lane];
        to->normal[axis][to_lane] = from->normal[axis][from_lane];
    }
}

/* Copies up to a lane's worth of triangles side by side. Spare lanes repeat the first. */
ALWAYS_INLINE void pack_triangles(triangle_block *packed, const triangle_block *blocks,
                                  const uint32_t *triangles, uint32_t count) {
    const triangle_block *first = &blocks[triangles[0] / BLOCK_SIZE];
    uint32_t first_lane = triangles[0] % BLOCK_SIZE;
    for (int axis = 0; axis < 3; axis++) {
        for (int corner = 0; corner < 3; corner++) {
            lane_store(packed->vertices[corner][axis],
                       lane_splat(first->vertices[corner][axis][first_lane]));
        }
        lane_store(packed->normal[axis], lane_splat(first->normal[axis][first_lane]));
    }
    for (uint32_t i = 1; i < count; i++) {
        copy_triangle(packed, i, &blocks[triangles[i] / BLOCK_SIZE], triangles[i] % BLOCK_SIZE);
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
ALWAYS_INLINE mask may_be_reached(const local_capsule *capsule, const lane3 corners[3]) {
    lane3 axis = lane3_splat(capsule->axis);
    lane3 motion = lane3_splat(capsule->motion);
    lane half = lane_splat(capsule->half_length);
    lane3 back = {lane_negate(motion.x), lane_negate(motion.y), lane_negate(motion.z)};
    const float *u = capsule->axis;
    const float *d = capsule->motion;
    float rear = capsule->half_length * fabsf(u[0] * d[0] + u[1] * d[1] + u[2] * d[2]) +
                 0.05f * capsule->length * capsule->reach;
    mask ahead = lane_less_equal(least_along(corners, back), lane_splat(rear));
    lane3 middle = lane3_scale(lane3_add(lane3_add(corners[0], corners[1]), corners[2]),
                               lane_splat(1.0f / 3.0f));
    lane height = lane3_dot(middle, axis);
    lane along = lane_clamp(height, lane_negate(half), half);
    lane3 outward = lane3_sub(middle, lane3_scale(axis, along));
    lane covered = lane_add(lane_mul(half, lane_abs(lane_sub(height, along))),
                            lane_max(lane3_dot(outward, motion), lane_zero()));
    lane clear = lane_max(lane_sub(least_along(corners, outward), covered), lane_zero());
    float reach = capsule->reach + capsule->limits.skin;
    return mask_and(
        ahead, lane_less_equal(lane_mul(clear, clear),
                               lane_mul(lane3_dot(outward, outward), lane_splat(reach * reach))));
}

/* The share of the sweep by which a face wins over an edge that is met a little sooner. */
ALWAYS_INLINE float face_lead(const local_capsule *capsule) {
    float tolerance = capsule->limits.tolerance;
    return tolerance / (capsule->length > tolerance ? capsule->length : tolerance);
}

/* Offers the hits that are in the middle of a face, and returns their lanes. */
ALWAYS_INLINE uint32_t hit_faces(const local_capsule *capsule, const lane_plane *plane,
                                 const lane3 corners[3], lane time, uint32_t faces,
                                 const triangle_block *blocks, uint32_t first_triangle,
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
        store_contacts(
            &stored, time, gap, normal,
            lane3_sub(end, lane3_scale(normal, lane_add(gap, lane_splat(capsule->reach)))));
        for (uint32_t bits = faces; bits; bits &= bits - 1) {
            offer_hit(best, &stored, lowest_bit(bits), face_lead(capsule), blocks,
                      first_triangle + lowest_bit(bits));
        }
    }
    return faces;
}

ALWAYS_INLINE void find_rest(const local_capsule *capsule, const triangle_block *block,
                             uint32_t first, const lane_plane *plane, lane end_gap,
                             uint32_t first_triangle, local_contact *best) {
    mask at_skin = lane_less(lane_abs(lane_sub(end_gap, lane_splat(capsule->limits.skin))),
                             lane_splat(capsule->limits.tolerance));
    mask level =
        lane_less_equal(lane_splat(capsule->rest_cosine), lane_flip(plane->tilt, plane->side));
    uint32_t bits = mask_bits(mask_and(mask_and(at_skin, level), plane->counts));
    if (!bits) {
        return;
    }
    const lane3 corners[3] = {plane->corner,
                              from_center(capsule, lane3_load(block->vertices[1], first)),
                              from_center(capsule, lane3_load(block->vertices[2], first))};
    lane3 end =
        lane3_sub(lane3_splat(capsule->motion),
                  lane3_scale(lane3_splat(capsule->axis), lane_splat(capsule->half_length)));
    for (bits &= mask_bits(over_faces(corners, plane->normal, end)); bits; bits &= bits - 1) {
        uint32_t id = block->id[first + lowest_bit(bits)];
        if (id <= best->rest_id) {
            best->rest_id = id;
            best->rest_triangle = first_triangle + lowest_bit(bits);
        }
    }
}

/* `sparse`: enough lanes miss the box altogether to be worth a branch. */
ALWAYS_INLINE void sweep_lanes(const local_capsule *capsule, const triangle_block *blocks,
                               uint32_t block_index, uint32_t first, bool sparse, candidates *list,
                               local_contact *best) {
    const gap_limits *limits = &capsule->limits;
    const triangle_block *block = &blocks[block_index];
    if (sparse && !mask_bits(triangles_in_box(block, first, &capsule->box))) {
        return;
    }
    lane_plane plane = measure_planes(capsule, block, first);
    lane approach =
        lane_negate(lane_flip(lane3_dot(plane.normal, lane3_splat(capsule->motion)), plane.side));
    lane end_gap = lane_sub(plane.gap, approach);
    if (capsule->one_sided) {
        mask passed = lane_less_equal(lane_abs(plane.side),
                                      lane_add(approach, lane_splat(limits->tolerance)));
        best->came_through |=
            mask_bits(mask_and(mask_without(plane.in_box, plane.counts), passed)) != 0;
    }
    if (capsule->rest_cosine > 0.0f) {
        find_rest(capsule, block, first, &plane, end_gap, block_index * BLOCK_SIZE + first, best);
    }
    lane least_gap = lane_min(plane.gap, end_gap);
    mask reached = mask_and(plane.counts, lane_less(least_gap, lane_splat(limits->face_limit)));
    if (!mask_bits(reached)) {
        return;
    }
    mask closing = lane_less(lane_splat(capsule->least_approach), approach);
    lane time = lane_div(lane_sub(plane.gap, lane_splat(limits->skin)),
                         lane_max(approach, lane_splat(TINY)));
    time = lane_select(closing, lane_clamp(time, lane_zero(), lane_splat(1.0f)), lane_zero());
    reached = mask_and(reached, lane_less_equal(lane_sub(time, lane_splat(face_lead(capsule))),
                                                lane_splat(best->rank)));
    uint32_t faces = mask_bits(
        mask_and(mask_and(reached, closing), lane_less(plane.span, lane_abs(plane.side))));
    uint32_t edges =
        mask_bits(mask_and(reached, lane_less(least_gap, lane_splat(limits->edge_limit))));
    uint32_t first_triangle = block_index * BLOCK_SIZE + first;
    const lane3 corners[3] = {plane.corner,
                              from_center(capsule, lane3_load(block->vertices[1], first)),
                              from_center(capsule, lane3_load(block->vertices[2], first))};
    if (faces) {
        edges &= ~hit_faces(capsule, &plane, corners, time, faces, blocks, first_triangle, best);
    }
    edges &= mask_bits(lane_less_equal(time, lane_splat(best->rank)));
    if (edges) {
        add_candidates(list, edges & mask_bits(may_be_reached(capsule, corners)), first_triangle,
                       time);
    }
}

/* Lists the next of a set's blocks that may reach the box, from its `entry` on. */
ALWAYS_INLINE uint32_t list_blocks(const block_set *set, uint32_t *entry, const float_box *box,
                                   uint32_t blocks[MAX_LISTED_BLOCKS]) {
    uint32_t count = 0;
    for (; *entry < set->count && count <= MAX_LISTED_BLOCKS - BLOCK_SIZE; ++*entry) {
        if (!set->nodes) {
            blocks[count++] = *entry;
            continue;
        }
        const tree_node *cluster = &set->nodes[set->clusters[*entry]];
        uint32_t bits = children_in_box(cluster, box);
        for (uint32_t i = 0; i < BLOCK_SIZE; i++) {
            blocks[count] = cluster->first_child + i;
            count += (bits >> i) & 1;
        }
    }
    return count;
}

static void sweep_blocks(const local_capsule *capsule, const block_set *set, local_contact *best) {
    candidates list;
    list.count = 0;
    for (uint32_t entry = 0; entry < set->count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS];
        uint32_t count = list_blocks(set, &entry, &capsule->box, blocks);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                sweep_lanes(capsule, set->blocks, blocks[i], first,
                            set->count > 2 || (int)LANE_COUNT < (int)BLOCK_SIZE, &list, best);
            }
            if (list.count > MAX_CANDIDATES - BLOCK_SIZE) {
                sweep_candidates(capsule, set->blocks, &list, best);
            }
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
    for (uint32_t entry = 0; entry < set->count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS];
        uint32_t count = list_blocks(set, &entry, &capsule->box, blocks);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                lane_plane plane = measure_planes(capsule, &set->blocks[blocks[i]], first);
                mask reached =
                    mask_and(plane.counts, lane_less(plane.gap, lane_splat(capsule->limits.skin)));
                add_candidates(&list, mask_bits(reached), blocks[i] * BLOCK_SIZE + first,
                               lane_zero());
            }
            for (; list.count >= LANE_COUNT; list.count -= LANE_COUNT) {
                touch_packed(capsule, set->blocks, list.triangle + list.count - LANE_COUNT,
                             LANE_COUNT, found, context);
            }
        }
    }
    if (list.count > 0) {
        touch_packed(capsule, set->blocks, list.triangle, list.count, found, context);
    }
}

/* Which triangles overlap a box, and have a plane that cuts it. */
ALWAYS_INLINE mask cut_box(const triangle_block *block, uint32_t first, const float_box *box,
                           const float middle[3], const float extent[3]) {
    lane3 normal = lane3_load(block->normal, first);
    lane3 offset = lane3_sub(lane3_load(block->vertices[0], first), lane3_splat(middle));
    /* The slack covers rounding, on triangles of any size. */
    lane3 room = lane3_add(lane3_splat(extent), lane3_scale(lane3_abs(offset), lane_splat(1e-5f)));
    return mask_and(
        triangles_in_box(block, first, box),
        lane_less_equal(lane_abs(lane3_dot(normal, offset)), lane3_dot(lane3_abs(normal), room)));
}

static uint32_t gather_blocks(const block_set *set, const float_box *box, triangle_block *gathered,
                              uint32_t capacity) {
    float middle[3];
    float extent[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = 0.5f * (box->min[axis] + box->max[axis]);
        extent[axis] =
            0.5f * (box->max[axis] - box->min[axis]) + 1e-6f * fabsf(middle[axis]) + 1e-3f;
    }
    candidates list;
    list.count = 0;
    for (uint32_t entry = 0; entry < set->count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS];
        uint32_t count = list_blocks(set, &entry, box, blocks);
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
                for (uint32_t bits =
                         mask_bits(cut_box(&set->blocks[blocks[i]], first, box, middle, extent));
                     bits; bits &= bits - 1) {
                    list.triangle[list.count++] = blocks[i] * BLOCK_SIZE + first + lowest_bit(bits);
                }
            }
            if (list.count > capacity * BLOCK_SIZE) {
                return NO_INDEX;
            }
        }
    }
    for (uint32_t i = 0; i < list.count; i++) {
        const triangle_block *from = &set->blocks[list.triangle[i] / BLOCK_SIZE];
        copy_triangle(&gathered[i / BLOCK_SIZE], i % BLOCK_SIZE, from,
                      list.triangle[i] % BLOCK_SIZE);
        gathered[i / BLOCK_SIZE].id[i % BLOCK_SIZE] = from->id[list.triangle[i] % BLOCK_SIZE];
    }
    for (uint32_t i = list.count; i % BLOCK_SIZE != 0; i++) {
        for (int corner = 0; corner < 3; corner++) {
            gathered[i / BLOCK_SIZE].vertices[corner][0][i % BLOCK_SIZE] = NOWHERE;
        }
    }
    return (list.count + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

#endif
