#include "collision/box_tree.h"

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

static void join(box_node *nodes, uint32_t parent, uint32_t a, uint32_t b) {
    uint32_t tallest = nodes[a].height > nodes[b].height ? nodes[a].height : nodes[b].height;
    nodes[parent] = (box_node){
        bounds_union(nodes[a].box, nodes[b].box), {a, b}, nodes[parent].parent, tallest + 1};
    nodes[a].parent = parent;
    nodes[b].parent = parent;
}

static int taller_side(const box_node *nodes, uint32_t index) {
    return nodes[nodes[index].children[1]].height > nodes[nodes[index].children[0]].height;
}

/* Mends boxes and heights up to the root. Where one child is two levels taller, its taller child
 * trades places with the short one. */
static void refit_upwards(box_node *nodes, uint32_t index) {
    for (; index; index = nodes[index].parent) {
        int side = taller_side(nodes, index);
        uint32_t tall = nodes[index].children[side];
        uint32_t other = nodes[index].children[!side];
        if (nodes[tall].height > nodes[other].height + 1) {
            int inner_side = taller_side(nodes, tall);
            uint32_t raised = nodes[tall].children[inner_side];
            join(nodes, tall, nodes[tall].children[!inner_side], other);
            other = raised;
        }
        join(nodes, index, tall, other);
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
