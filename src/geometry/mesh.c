#include "geometry/mesh.h"

#include <string.h>

/* Splits fall on multiples of a block or a cluster, so every one but the last is full. */
enum {
    CLUSTER_SIZE = BLOCK_SIZE * BLOCK_SIZE,
    SAMPLE_COUNT = 48,
    BIN_COUNT = 8,
    PIVOT_SAMPLES = 15,
    HUGE_MESH = 250000
};

typedef struct build_item {
    float_box box;
    uint32_t id;
    uint32_t padding; /* to a size that copies in whole vectors */
} build_item;

typedef struct item_range {
    uint32_t first, count;
} item_range;

typedef struct mesh_builder {
    baked_mesh *mesh;
    build_item *items;
    get_triangle_fn get_triangle;
    const void *context;
    uint32_t random;
} mesh_builder;

static const float_box empty_box = {{NOWHERE, NOWHERE, NOWHERE}, {-NOWHERE, -NOWHERE, -NOWHERE}};

static void box_include(float_box *box, const float_box *other) {
    for (int axis = 0; axis < 3; axis++) {
        box->min[axis] = other->min[axis] < box->min[axis] ? other->min[axis] : box->min[axis];
        box->max[axis] = other->max[axis] > box->max[axis] ? other->max[axis] : box->max[axis];
    }
}

/* In proportion to the chance that a character-sized query overlaps the box. */
static double box_cost(const float_box *box) {
    vec3 size =
        vec3_add(vec3_sub(vec3_from_floats(box->max), vec3_from_floats(box->min)), vec3_splat(0.5));
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

ALWAYS_INLINE float item_key(const build_item *item, int axis) {
    return item->box.min[axis] + item->box.max[axis];
}

typedef struct split_choice {
    double cost;
    double share; /* of the items that go first */
    int axis;
} split_choice;

static void try_axis(const build_item *samples, uint32_t count, int axis, split_choice *best) {
    float low = NOWHERE;
    float high = -NOWHERE;
    for (uint32_t i = 0; i < count; i++) {
        float key = item_key(&samples[i], axis);
        low = key < low ? key : low;
        high = key > high ? key : high;
    }
    if (high - low < 1e-12f) {
        return;
    }
    float_box boxes[BIN_COUNT];
    uint32_t counts[BIN_COUNT] = {0};
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        boxes[bin] = empty_box;
    }
    float scale = ((float)BIN_COUNT - 0.01f) / (high - low);
    for (uint32_t i = 0; i < count; i++) {
        int bin = (int)((item_key(&samples[i], axis) - low) * scale);
        box_include(&boxes[bin], &samples[i].box);
        counts[bin]++;
    }
    double cost_after[BIN_COUNT];
    float_box side = empty_box;
    for (int bin = BIN_COUNT - 1; bin > 0; bin--) {
        box_include(&side, &boxes[bin]);
        cost_after[bin] = box_cost(&side);
    }
    side = empty_box;
    uint32_t before = 0;
    for (int bin = 1; bin < BIN_COUNT; bin++) {
        box_include(&side, &boxes[bin - 1]);
        before += counts[bin - 1];
        double cost = box_cost(&side) * before + cost_after[bin] * (count - before);
        if (cost < best->cost) {
            *best = (split_choice){cost, (double)before / count, axis};
        }
    }
}

/* A key a little to the far side of the wanted rank, so that what is left to search is small. */
static float choose_pivot(mesh_builder *builder, const build_item *items, int32_t count,
                          int32_t rank, int axis) {
    float keys[PIVOT_SAMPLES];
    int samples = count > 16 * PIVOT_SAMPLES ? PIVOT_SAMPLES : 1;
    for (int i = 0; i < samples; i++) {
        builder->random = builder->random * 1664525u + 1013904223u;
        float key = item_key(&items[(uint64_t)builder->random * (uint32_t)count >> 32], axis);
        int at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
        }
        keys[at] = key;
    }
    return keys[(int)clamp((double)rank / count * samples + (2 * rank < count ? 1.0 : -1.0), 0.0,
                           samples - 1)];
}

/* Moves the items whose keys are below `limit` to the front, without a branch to mispredict. */
static int32_t partition_below(build_item *items, int32_t count, float limit, int axis) {
    int32_t below = 0;
    for (int32_t i = 0; i < count; i++) {
        bool goes_first = item_key(&items[i], axis) < limit;
        build_item item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += goes_first;
    }
    return below;
}

/* Moves the `rank` items with the lowest keys to the front. */
static void select_lowest(mesh_builder *builder, build_item *items, int32_t count, int32_t rank,
                          int axis) {
    while (rank > 0 && rank < count) {
        float pivot = choose_pivot(builder, items, count, rank, axis);
        int32_t below = partition_below(items, count, pivot, axis);
        if (below == 0) {
            /* The pivot is the lowest key: those as good as equal to it go first, in any order. */
            below = partition_below(items, count, pivot + fabsf(pivot) * 2e-7f + 1e-30f, axis);
            rank = rank < below ? below : rank;
        }
        if (rank < below) {
            count = below;
        } else {
            items += below;
            count -= below;
            rank -= below;
        }
    }
}

/* Splits a range where a sample says that queries will pay least. Returns the first part's size. */
static uint32_t split_range(mesh_builder *builder, item_range range, uint32_t unit) {
    build_item *items = builder->items + range.first;
    build_item samples[SAMPLE_COUNT];
    /* Most splits are small ones, and a huge mesh cannot afford to weigh them as carefully. */
    uint32_t most = range.count <= CLUSTER_SIZE && builder->mesh->triangle_count > HUGE_MESH
                        ? BLOCK_SIZE
                        : SAMPLE_COUNT;
    uint32_t count = range.count < most ? range.count : most;
    for (uint32_t i = 0; i < count; i++) {
        samples[i] = items[(uint64_t)i * range.count / count];
    }
    split_choice best = {1e300, 0.5, 0};
    for (int axis = 0; axis < 3; axis++) {
        try_axis(samples, count, axis, &best);
    }
    /* The clamp on the share bounds the tree's depth. */
    uint32_t most_units = (range.count - 1) / unit;
    double units = clamp(best.share, 0.125, 0.875) * range.count / unit + 0.5;
    uint32_t size = unit * (uint32_t)clamp(units, 1.0, most_units);
    select_lowest(builder, items, (int32_t)range.count, (int32_t)size, best.axis);
    return size;
}

/* Cuts a range into up to eight, in order, by splitting the largest again and again. */
static uint32_t cut_range(mesh_builder *builder, item_range range, uint32_t unit,
                          item_range parts[BLOCK_SIZE]) {
    parts[0] = range;
    uint32_t count = 1;
    for (; count < BLOCK_SIZE; count++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++) {
            largest = parts[i].count > parts[largest].count ? i : largest;
        }
        item_range whole = parts[largest];
        if (whole.count <= unit) {
            break;
        }
        uint32_t size = split_range(builder, whole, unit);
        memmove(&parts[largest + 1], &parts[largest], (count - largest) * sizeof *parts);
        parts[largest].count = size;
        parts[largest + 1] = (item_range){whole.first + size, whole.count - size};
    }
    return count;
}

static float_box build_block(const mesh_builder *builder, item_range range) {
    triangle_block *block = &builder->mesh->blocks[range.first / BLOCK_SIZE];
    if (range.count < BLOCK_SIZE) {
        amble_block_clear(block);
    }
    float_box box = empty_box;
    for (uint32_t i = 0; i < range.count; i++) {
        const build_item *item = &builder->items[range.first + i];
        vec3 corners[3];
        builder->get_triangle(builder->context, item->id, corners);
        amble_block_set(block, i, corners, item->id);
        box_include(&box, &item->box);
    }
    return box;
}

/* The recursion is shallow: each level cuts a range to under 40% of its size. */
static float_box build_node(mesh_builder *builder, tree_node *node, item_range range) {
    baked_mesh *mesh = builder->mesh;
    item_range parts[BLOCK_SIZE];
    node->is_cluster = range.count <= CLUSTER_SIZE;
    uint32_t count = cut_range(builder, range, node->is_cluster ? BLOCK_SIZE : CLUSTER_SIZE, parts);
    node->first_child = node->is_cluster ? range.first / BLOCK_SIZE : mesh->node_count;
    mesh->node_count += node->is_cluster ? 0 : count;
    float_box whole = empty_box;
    for (uint32_t i = 0; i < BLOCK_SIZE; i++) {
        float_box box = empty_box;
        if (i < count) {
            box = node->is_cluster
                      ? build_block(builder, parts[i])
                      : build_node(builder, &mesh->nodes[node->first_child + i], parts[i]);
        }
        for (int axis = 0; axis < 3; axis++) {
            node->min[axis][i] = box.min[axis];
            node->max[axis][i] = box.max[axis];
        }
        box_include(&whole, &box);
    }
    return whole;
}

bool amble_mesh_bake(baked_mesh *mesh, allocator *memory, uint32_t count,
                     get_triangle_fn get_triangle, const void *context) {
    uint32_t clusters = (count + CLUSTER_SIZE - 1) / CLUSTER_SIZE;
    *mesh = (baked_mesh){.triangle_count = count, .node_count = 1};
    mesh->blocks =
        amble_memory_allocate(memory, (count + BLOCK_SIZE - 1) / BLOCK_SIZE, sizeof *mesh->blocks);
    /* Every node above the clusters has at least two children. */
    mesh->nodes = amble_memory_allocate(memory, 2 * (size_t)clusters - 1, sizeof *mesh->nodes);
    build_item *items = amble_memory_allocate(memory, count, sizeof *items);
    if (!mesh->blocks || !mesh->nodes || !items) {
        amble_memory_free(memory, items);
        amble_mesh_free(mesh, memory);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        vec3 corners[3];
        get_triangle(context, i, corners);
        vec3_to_floats(vec3_min(vec3_min(corners[0], corners[1]), corners[2]), items[i].box.min);
        vec3_to_floats(vec3_max(vec3_max(corners[0], corners[1]), corners[2]), items[i].box.max);
        items[i].id = i;
    }
    mesh_builder builder = {mesh, items, get_triangle, context, 1};
    build_node(&builder, mesh->nodes, (item_range){0, count});
    amble_memory_free(memory, items);
    return true;
}

void amble_mesh_free(baked_mesh *mesh, allocator *memory) {
    amble_memory_free(memory, mesh->blocks);
    amble_memory_free(memory, mesh->nodes);
    *mesh = (baked_mesh){0};
}

bounds amble_mesh_bounds(const baked_mesh *mesh) {
    const tree_node *root = mesh->nodes;
    bounds box = BOUNDS_EMPTY;
    for (int i = 0; i < BLOCK_SIZE; i++) {
        box = bounds_union(box, (bounds){{root->min[0][i], root->min[1][i], root->min[2][i]},
                                         {root->max[0][i], root->max[1][i], root->max[2][i]}});
    }
    return box;
}

uint32_t amble_mesh_walk(mesh_walk *walk, const baked_mesh *mesh, const kernels *lanes,
                         const float_box *box, uint32_t *clusters, uint32_t capacity) {
    uint32_t count = 0;
    while (walk->depth > 0 && count < capacity) {
        uint32_t index = walk->pending[--walk->depth];
        const tree_node *node = &mesh->nodes[index];
        uint32_t bits = lanes->find_children(node, box);
        if (node->is_cluster) {
            clusters[count] = index;
            count += bits != 0;
            continue;
        }
        for (; bits; bits &= bits - 1) {
            walk->pending[walk->depth++] = node->first_child + lowest_bit(bits);
            prefetch_bytes(&mesh->nodes[walk->pending[walk->depth - 1]], sizeof *node);
        }
    }
    return count;
}
