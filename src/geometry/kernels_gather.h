/* Finds the triangles in a box, and copies them into full blocks in another frame. */
#ifndef AMBLE_GEOMETRY_KERNELS_GATHER_H
#define AMBLE_GEOMETRY_KERNELS_GATHER_H

#include "amble/shape.h"
#include "geometry/kernels_cull.h"

#include <string.h>

enum { MAX_LISTED_BLOCKS = 64 };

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
        for (uint32_t bits = children_in_box(cluster, box); bits; bits &= bits - 1) {
            blocks[count] = cluster->first_child + lowest_bit(bits);
            prefetch_bytes(&set->blocks[blocks[count++]], sizeof *set->blocks);
        }
    }
    return count;
}

/* Which triangles overlap a box, and have a plane that cuts it. */
ALWAYS_INLINE uint32_t cut_box(const triangle_block *block, const float_box *box) {
    const lane half = lane_splat(0.5f);
    lane3 middle = lane3_scale(lane3_add(lane3_splat(box->min), lane3_splat(box->max)), half);
    lane3 extent = lane3_scale(lane3_sub(lane3_splat(box->max), lane3_splat(box->min)), half);
    uint32_t bits = 0;
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        lane3 normal = lane3_load(block->normal, first);
        lane3 offset = lane3_sub(lane3_load(block->vertices[0], first), middle);
        /* The slack covers rounding, on triangles of any size. */
        lane3 room = lane3_add(extent, lane3_scale(lane3_abs(offset), lane_splat(1e-5f)));
        mask cuts = lane_less_equal(lane_abs(lane3_dot(normal, offset)),
                                    lane3_dot(lane3_abs(normal), room));
        bits |= mask_bits(mask_and(triangles_in_box(block, first, box), cuts)) << first;
    }
    return bits;
}

ALWAYS_INLINE void store_turned(float rows[3][BLOCK_SIZE], uint32_t first, const gather_job *job,
                                lane3 v) {
    if (job->turned) {
        v = (lane3){lane3_dot(lane3_splat(job->turn[0]), v),
                    lane3_dot(lane3_splat(job->turn[1]), v),
                    lane3_dot(lane3_splat(job->turn[2]), v)};
    }
    lane_store(rows[0] + first, v.x);
    lane_store(rows[1] + first, v.y);
    lane_store(rows[2] + first, v.z);
}

/* Moving the origin first keeps the floats that are turned small. */
ALWAYS_INLINE void take_into_frame(triangle_block *moved, const triangle_block *block,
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

ALWAYS_INLINE void open_block(gathered_block *block) {
    for (uint32_t first = 0; first < BLOCK_SIZE; first += LANE_COUNT) {
        for (int axis = 0; axis < 3; axis++) {
            for (int corner = 0; corner < 3; corner++) {
                lane_store(block->triangles.vertices[corner][axis] + first, lane_splat(NOWHERE));
            }
            lane_store(block->triangles.normal[axis] + first, lane_zero());
        }
        lane_store(block->margin + first, lane_zero());
    }
    block->solid_lanes = block->one_sided_lanes = 0;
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

ALWAYS_INLINE uint16_t material_of(const gather_job *job, uint32_t block, uint32_t lane_index) {
    uint32_t own = AMBLE_BODY_MATERIAL;
    if (job->materials) {
        own = job->materials[job->from.blocks[block].id[lane_index] >> job->material_shift];
    } else if (job->emitted) {
        own = job->emitted[block].materials[lane_index];
    }
    return (uint16_t)(own == AMBLE_BODY_MATERIAL ? job->material : own);
}

/* False if it overflowed. */
ALWAYS_INLINE bool gather_block(const gather_job *job, uint32_t index, gathering *into) {
    const triangle_block *block = &job->from.blocks[index];
    uint32_t bits = cut_box(block, &job->from_box);
    if (!bits) {
        return true;
    }
    triangle_block moved;
    take_into_frame(&moved, block, job);
    bits &= job->turned ? cut_box(&moved, &job->box) : bits;
    if (!bits || !make_room(job, into, count_bits(bits))) {
        return !bits;
    }
    uint32_t count = into->set.count;
    const uint8_t owner = (uint8_t)(into->owner_count - 1);
    const uint32_t solid = job->sides == SIDES_SOLID;
    const uint32_t one_sided = job->sides == SIDES_FRONT;
    for (; bits; bits &= bits - 1, count++) {
        gathered_block *to = &into->set.blocks[count / BLOCK_SIZE];
        uint32_t at = count % BLOCK_SIZE;
        if (at == 0) {
            open_block(to);
        }
        copy_triangle(&to->triangles, at, &moved, lowest_bit(bits));
        to->triangles.id[at] = block->id[lowest_bit(bits)];
        to->margin[at] = job->margin;
        to->material[at] = material_of(job, index, lowest_bit(bits));
        to->owner[at] = owner;
        to->solid_lanes |= (uint8_t)(solid << at);
        to->one_sided_lanes |= (uint8_t)(one_sided << at);
    }
    into->set.count = count;
    return true;
}

static void gather_blocks(const gather_job *job, gathering *into) {
    for (uint32_t i = 1; job->from.nodes && i < job->from.count; i++) {
        prefetch_bytes(&job->from.nodes[job->from.clusters[i]], sizeof(tree_node));
    }
    for (uint32_t entry = 0; entry < job->from.count;) {
        uint32_t blocks[MAX_LISTED_BLOCKS];
        uint32_t count = list_blocks(&job->from, &entry, &job->from_box, blocks);
        for (uint32_t i = 0; i < count; i++) {
            if (!gather_block(job, blocks[i], into)) {
                return;
            }
        }
    }
}

#endif
