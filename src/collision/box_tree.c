#include "collision/box_tree.h"

/* The most by which the heights of siblings differ. */
enum { MOST_IMBALANCE = 3 };

/* A node above one that has not changed may still be tightened. */
enum { QUIET_LEVELS = 2 };

/* The nodes that a listing has yet to look at; a power of two. */
enum { QUEUE_SIZE = 256 };

static double box_area(bounds box) {
    vec3 size = bounds_size(box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static uint32_t take_node(box_forest *forest) {
    uint32_t index = forest->first_free;
    if (index) {
        forest->first_free = forest->nodes.items[index].parent;
        return index;
    }
    forest->nodes.count += forest->nodes.count == 0;
    return forest->nodes.count++;
}

static void release_node(box_forest *forest, uint32_t index) {
    forest->nodes.items[index].parent = forest->first_free;
    forest->first_free = index;
}

static void take_place(box_node *nodes, uint32_t *root, uint32_t leaving, uint32_t arriving) {
    uint32_t parent = nodes[leaving].parent;
    nodes[arriving].parent = parent;
    if (parent) {
        nodes[parent].children[nodes[parent].children[1] == leaving] = arriving;
    } else {
        *root = arriving;
    }
}

static uint32_t joined_height(const box_node *nodes, uint32_t a, uint32_t b) {
    return 1 + (nodes[a].height > nodes[b].height ? nodes[a].height : nodes[b].height);
}

static void join(box_node *nodes, uint32_t parent, uint32_t a, uint32_t b) {
    nodes[parent] = (box_node){bounds_union(nodes[a].box, nodes[b].box),
                               {a, b},
                               nodes[parent].parent,
                               joined_height(nodes, a, b)};
    nodes[a].parent = parent;
    nodes[b].parent = parent;
}

static int taller_side(const box_node *nodes, uint32_t index) {
    return nodes[nodes[index].children[1]].height > nodes[nodes[index].children[0]].height;
}

static bool are_balanced(uint32_t height, uint32_t other_height) {
    return height <= other_height + MOST_IMBALANCE && other_height <= height + MOST_IMBALANCE;
}

static double joined_area(const box_node *nodes, uint32_t a, uint32_t b) {
    return box_area(bounds_union(nodes[a].box, nodes[b].box));
}

/* Lets a child trade places with a child of its sibling, if that makes the sibling smaller. Without
 * this, bodies that are added row by row leave long, overlapping boxes. */
static void tighten(box_node *nodes, uint32_t index) {
    for (int choice = 0; choice < 4; choice++) {
        uint32_t inner = nodes[index].children[choice & 1];
        uint32_t lowered = nodes[index].children[!(choice & 1)];
        if (nodes[inner].height == 0) {
            continue;
        }
        uint32_t raised = nodes[inner].children[choice >> 1];
        uint32_t kept = nodes[inner].children[!(choice >> 1)];
        if (joined_area(nodes, kept, lowered) < box_area(nodes[inner].box) &&
            are_balanced(nodes[kept].height, nodes[lowered].height) &&
            are_balanced(joined_height(nodes, kept, lowered), nodes[raised].height)) {
            join(nodes, inner, kept, lowered);
            join(nodes, index, inner, raised);
            return;
        }
    }
}

/* Mends boxes and heights towards the root, for as long as they change. Where one child is too
 * tall, its taller child trades places with the short one. */
static void refit_upwards(box_node *nodes, uint32_t index) {
    for (int unchanged = 0; index && unchanged < QUIET_LEVELS; index = nodes[index].parent) {
        const box_node before = nodes[index];
        int side = taller_side(nodes, index);
        uint32_t tall = nodes[index].children[side];
        uint32_t other = nodes[index].children[!side];
        if (!are_balanced(nodes[tall].height, nodes[other].height)) {
            int inner_side = taller_side(nodes, tall);
            uint32_t raised = nodes[tall].children[inner_side];
            join(nodes, tall, nodes[tall].children[!inner_side], other);
            other = raised;
        }
        join(nodes, index, tall, other);
        tighten(nodes, index);
        bool same = nodes[index].height == before.height &&
                    vec3_equal(nodes[index].box.min, before.box.min) &&
                    vec3_equal(nodes[index].box.max, before.box.max);
        unchanged = same ? unchanged + 1 : 0;
    }
}

/* What it would cost queries to put the box under this node. */
static double cost_under(const box_node *node, bounds box) {
    double joined = box_area(bounds_union(node->box, box));
    return node->height == 0 ? joined : joined - box_area(node->box) + 1e-6 * joined;
}

uint32_t amble_box_tree_insert(box_forest *forest, uint32_t *root, bounds box, uint32_t item) {
    box_node *nodes = forest->nodes.items;
    uint32_t leaf = take_node(forest);
    nodes[leaf] = (box_node){box, {item, 0}, 0, 0};
    if (!*root) {
        *root = leaf;
        return leaf;
    }
    uint32_t sibling = *root;
    while (nodes[sibling].height > 0) {
        const uint32_t *children = nodes[sibling].children;
        sibling =
            children[cost_under(&nodes[children[1]], box) < cost_under(&nodes[children[0]], box)];
    }
    uint32_t parent = take_node(forest);
    take_place(nodes, root, sibling, parent);
    join(nodes, parent, sibling, leaf);
    refit_upwards(nodes, nodes[parent].parent);
    return leaf;
}

void amble_box_tree_remove(box_forest *forest, uint32_t *root, uint32_t leaf) {
    box_node *nodes = forest->nodes.items;
    uint32_t parent = nodes[leaf].parent;
    release_node(forest, leaf);
    if (!parent) {
        *root = 0;
        return;
    }
    uint32_t sibling = nodes[parent].children[nodes[parent].children[0] == leaf];
    take_place(nodes, root, parent, sibling);
    release_node(forest, parent);
    refit_upwards(nodes, nodes[sibling].parent);
}

/* Breadth first and without a branch on the outcome, so that the processor can fetch and test
 * several nodes at once. */
uint32_t amble_box_tree_list(const box_forest *forest, uint32_t root, const bounds *box,
                             uint32_t *items, uint32_t capacity) {
    uint32_t queue[QUEUE_SIZE];
    queue[0] = root;
    uint32_t count = 0;
    for (uint32_t next = 0, end = root != 0; next != end; next++) {
        if (count == capacity || end - next > QUEUE_SIZE - 2) {
            return NO_INDEX;
        }
        const box_node *node = &forest->nodes.items[queue[next % QUEUE_SIZE]];
        uint32_t overlaps = (uint32_t)(node->box.min.x <= box->max.x) &
                            (box->min.x <= node->box.max.x) & (node->box.min.y <= box->max.y) &
                            (box->min.y <= node->box.max.y) & (node->box.min.z <= box->max.z) &
                            (box->min.z <= node->box.max.z);
        uint32_t is_leaf = node->height == 0;
        items[count] = queue[end % QUEUE_SIZE] = node->children[0];
        queue[(end + 1) % QUEUE_SIZE] = node->children[1];
        count += overlaps & is_leaf;
        end += 2 * (overlaps & !is_leaf);
    }
    return count;
}
