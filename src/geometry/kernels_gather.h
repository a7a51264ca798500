/* Finds the triangles in a box, and copies them into full blocks in another frame. */
#ifndef AMBLE_GEOMETRY_KERNELS_GATHER_H
#define AMBLE_GEOMETRY_KERNELS_GATHER_H

#include "amble/shape.h"
#include "geometry/kernels_cull.h"

#include <string.h>

enum { MAX_LISTED_BLOCKS = 64 };

ALWAYS_INLINE uint32_t children_in_box(const tree_node *node, const lane_box *box) {
    uint32_t bits = 0;
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        bits |= mask_bits(
                    boxes_overlap(lane3_load(node->min, first), lane3_load(node->max, first), box))
                << first;
    }
    return bits;
}

static uint32_t find_children(const tree_node *node, const float_box *box) {
    lane_box lanes = lane_box_of(box);
    return children_in_box(node, &lanes);
}

/* Lists the next of a set's blocks that may reach the box, from its `entry` on. */
ALWAYS_INLINE uint32_t list_blocks(const block_set *set, uint32_t *entry, const lane_box *box,
                                   uint32_t blocks[MAX_LISTED_BLOCKS]) {
    uint32_t count = 0;
    for (; *entry < set->count && count <= MAX_LISTED_BLOCKS - BLOCK_SIZE; ++*entry) {
        if (!set->nodes) {
            blocks[count++] = *entry;
            continue;
        }
        const tree_node *cluster = &set->nodes[set->clusters[*entry]];
        for (uint32_t bits = children_in_box(cluster, box); bits; bits &= bits - 1) {
            blocks[count] = cluster->first_child + lowest_bit(bits);
            prefetch_bytes(&set->blocks[blocks[count++]], sizeof *set->blocks);
        }
    }
    return count;
}

typedef struct cutting_box {
    lane_box sides;
    lane3 middle, extent;
} cutting_box;

ALWAYS_INLINE cutting_box cutting_box_of(const float_box *box) {
    const lane half = lane_splat(0.5f);
    lane_box sides = lane_box_of(box);
    return (cutting_box){sides, lane3_scale(lane3_add(sides.min, sides.max), half),
                         lane3_scale(lane3_sub(sides.max, sides.min), half)};
}

/* Which triangles overlap a box, and have a plane that cuts it. */
ALWAYS_INLINE uint32_t cut_box(const triangle_block *block, const cutting_box *box) {
    uint32_t bits = 0;
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        lane3 normal = lane3_load(block->normal, first);
        lane3 offset = lane3_sub(lane3_load(block->vertices[0], first), box->middle);
        /* The slack covers rounding, on triangles of any size. */
        lane3 room = lane3_add(box->extent, lane3_scale(lane3_abs(offset), lane_splat(1e-5f)));
        mask cuts = lane_less_equal(lane_abs(lane3_dot(normal, offset)),
                                    lane3_dot(lane3_abs(normal), room));
        bits |= mask_bits(mask_and(triangles_in_box(block, first, &box->sides), cuts)) << first;
    }
    return bits;
}

ALWAYS_INLINE void store_turned(float rows[3][BLOCK_SIZE], uint32_t first, const gather_job *job,
                                lane3 v) {
    for (int axis = 0; axis < 3; axis++) {
        lane_store(rows[axis] + first, lane3_dot(lane3_splat(job->turn[axis]), v));
    }
}

/* Moving the origin first keeps the floats that are turned small. */
ALWAYS_INLINE void turn_into_frame(triangle_block *restrict moved, const triangle_block *block,
                                   const gather_job *job) {
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        for (int corner = 0; corner < 3; corner++) {
            lane3 vertex = lane3_load(block->vertices[corner], first);
            store_turned(moved->vertices[corner], first, job,
                         lane3_sub(lane3_sub(vertex, lane3_splat(job->origin)),
                                   lane3_splat(job->origin_rest)));
        }
        store_turned(moved->normal, first, job, lane3_load(block->normal, first));
    }
}

/* Makes room for some more of the job's triangles, and sees that its owner is the last. */
ALWAYS_INLINE bool make_room(const gather_job *job, gathering *into, uint32_t count) {
    gathered_set *set = &into->set;
    bool owned = into->owner_count > 0 &&
                 memcmp(&set->owners[into->owner_count - 1], &job->owner, sizeof job->owner) == 0;
    if (set->count + count > into->capacity ||
        (!owned && into->owner_count == into->owner_capacity)) {
        into->overflowed = !into->drain;
        if (into->overflowed) {
            return false;
        }
        into->drain(into);
        set->count = into->owner_count = 0;
        set->widest_margin = 0.0f;
        owned = false;
    }
    if (!owned) {
        set->owners[into->owner_count++] = job->owner;
    }
    set->widest_margin = job->margin > set->widest_margin ? job->margin : set->widest_margin;
    return true;
}

ALWAYS_INLINE bool has_own_materials(const gather_job *job) {
    return job->materials || job->emitted;
}

NEVER_INLINE void copy_materials(const gather_job *job, uint32_t block, uint32_t bits,
                                 gathered_block *blocks, uint32_t triangle) {
    for (; bits; bits &= bits - 1, triangle++) {
        uint32_t i = lowest_bit(bits);
        uint32_t own = job->materials
                           ? job->materials[job->from.blocks[block].id[i] >> job->material_shift]
                           : job->emitted[block].materials[i];
        blocks[triangle / BLOCK_SIZE].material[triangle % BLOCK_SIZE] =
            (uint16_t)(own == AMBLE_BODY_MATERIAL ? job->material : own);
    }
}

/* Repeats a pattern over a row of 8 or 16 bytes, from byte `from` on. */
ALWAYS_INLINE void fill_from(void *row, size_t size, size_t from, uint64_t pattern) {
    static const union {
        uint64_t words[4];
        unsigned char bytes[32];
    } ramp = {{UINT64_MAX, UINT64_MAX, 0, 0}};
    for (size_t at = 0; at < size; at += sizeof pattern) {
        uint64_t word, kept;
        memcpy(&word, (unsigned char *)row + at, sizeof word);
        memcpy(&kept, ramp.bytes + 16 - from + at, sizeof kept);
        word = (word & kept) | (pattern & ~kept);
        memcpy((unsigned char *)row + at, &word, sizeof word);
    }
}

/* Gives the lanes from `from` on what all of the job's triangles share. */
ALWAYS_INLINE void label_block(gathered_block *block, uint32_t from, const gather_job *job,
                               uint8_t owner) {
    const uint32_t labelled = 0xffu << from;
    block->solid_lanes = (uint8_t)((block->solid_lanes & ~labelled & 0xff) |
                                   (job->sides == SIDES_SOLID ? labelled : 0));
    block->one_sided_lanes = (uint8_t)((block->one_sided_lanes & ~labelled & 0xff) |
                                       (job->sides == SIDES_FRONT ? labelled : 0));
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        lane margin = lane_splat(job->margin);
        lane_store(block->margin + first,
                   from == 0 ? margin
                             : lane_select(lanes_before(first, from),
                                           lane_load(block->margin + first), margin));
    }
    fill_from(block->owner, sizeof block->owner, from, owner * UINT64_C(0x0101010101010101));
    if (!has_own_materials(job)) {
        fill_from(block->material, sizeof block->material, 2 * from,
                  job->material * UINT64_C(0x0001000100010001));
    }
}

/* Counts in the job's triangles that have been copied, up to `end`. */
ALWAYS_INLINE void close_set(const gather_job *job, gathering *into, uint32_t end) {
    const gather_job own = {.sides = job->sides,
                            .margin = job->margin,
                            .material = (uint16_t)job->material,
                            .materials = job->materials,
                            .emitted = job->emitted};
    uint8_t owner = (uint8_t)(into->owner_count - 1);
    gathered_block *block = &into->set.blocks[into->set.count / BLOCK_SIZE];
    gathered_block *last = &into->set.blocks[(end - 1) / BLOCK_SIZE];
    label_block(block, into->set.count % BLOCK_SIZE, &own, owner);
    while (block < last) {
        label_block(++block, 0, &own, owner);
    }
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        mask used = lanes_before(first, (end - 1) % BLOCK_SIZE + 1);
        for (int corner = 0; corner < 3; corner++) {
            float *x = last->triangles.vertices[corner][0] + first;
            lane_store(x, lane_select(used, lane_load(x), lane_splat(NOWHERE)));
        }
    }
    into->set.count = end;
}

/* Copies these lanes to follow `count` triangles. Unless they have been turned, it also moves them
 * into the frame. */
ALWAYS_INLINE void copy_lanes(gathered_block *blocks, uint32_t count, const triangle_block *from,
                              const uint32_t *ids, uint32_t bits, const gather_job *job,
                              bool turned) {
    triangle_block *to = &blocks[count / BLOCK_SIZE].triangles;
    triangle_block *next = &blocks[(count + count_bits(bits) - 1) / BLOCK_SIZE].triangles;
    const packing plan = plan_packing(bits, count % BLOCK_SIZE);
    for (int axis = 0; axis < 3; axis++) {
        lane origin = lane_splat(job->origin[axis]);
        lane origin_rest = lane_splat(job->origin_rest[axis]);
        for (int corner = 0; corner < 3; corner++) {
            for (size_t i = 0; i < LANES_IN_ROW; i++) {
                lane picked = lane_pick(from->vertices[corner][axis], plan.orders[i]);
                pack_lanes(to->vertices[corner][axis] + LANE_COUNT * i,
                           next->vertices[corner][axis] + LANE_COUNT * i, plan.held[i],
                           turned ? picked : lane_sub(lane_sub(picked, origin), origin_rest));
            }
        }
        pack_row(&plan, to->normal[axis], next->normal[axis], from->normal[axis]);
    }
    pack_words(&plan, to->id, next->id, ids);
}

/* Copies the lanes that are wanted of some of the job's blocks. False if it overflowed. */
ALWAYS_INLINE bool copy_blocks(const gather_job *job, const uint32_t *blocks,
                               const uint32_t *wanted, uint32_t count, gathering *into,
                               bool turned) {
    const cutting_box turned_box = turned ? cutting_box_of(&job->box) : (cutting_box){0};
    uint32_t end = into->set.count;
    uint32_t capacity = 0; /* until there is an owner */
    for (uint32_t i = 0; i < count; i++) {
        const triangle_block *block = &job->from.blocks[blocks[i]];
        uint32_t bits = wanted[i];
        triangle_block moved;
        if (turned) {
            turn_into_frame(&moved, block, job);
            bits &= cut_box(&moved, &turned_box);
            if (!bits) {
                continue;
            }
        }
        if (end + count_bits(bits) > capacity) {
            if (capacity > 0) {
                close_set(job, into, end);
            }
            if (!make_room(job, into, count_bits(bits))) {
                return false;
            }
            end = into->set.count;
            capacity = into->capacity;
        }
        if (has_own_materials(job)) {
            copy_materials(job, blocks[i], bits, into->set.blocks, end);
        }
        copy_lanes(into->set.blocks, end, turned ? &moved : block, block->id, bits, job, turned);
        end += count_bits(bits);
    }
    if (capacity > 0) {
        close_set(job, into, end);
    }
    return true;
}

static void gather_blocks(const gather_job *job, gathering *into) {
    const cutting_box box = cutting_box_of(&job->from_box);
    for (uint32_t entry = 0; entry < job->from.count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS], wanted[MAX_LISTED_BLOCKS];
        uint32_t listed = list_blocks(&job->from, &entry, &box.sides, blocks);
        uint32_t count = 0;
        for (uint32_t i = 0; i < listed; i++) {
            uint32_t bits = cut_box(&job->from.blocks[blocks[i]], &box);
            blocks[count] = blocks[i];
            wanted[count] = bits;
            count += bits != 0;
        }
        if (count > 0 && !(job->turned ? copy_blocks(job, blocks, wanted, count, into, true)
                                       : copy_blocks(job, blocks, wanted, count, into, false))) {
            return;
        }
    }
}

#endif
