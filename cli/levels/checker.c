#include "levels/checker.h"

#include "algebra/vector.h"
#include "levels/distance.h"
#include "support/array.h"

enum { LEAF_SIZE = 4, STACK_SIZE = 64 };

/* Triangles are sorted along a Morton curve, and the boxes over them form a heap: node n has
 * children 2n and 2n + 1, and the leaves start at `first_leaf`. */
struct checker {
    const level *mesh;
    uint64_t *order; /* the Morton code above the triangle's index */
    amble_bounds *nodes;
    size_t first_leaf;
};

typedef struct search {
    const figure *body;  /* null for a crossing */
    amble_vec3 from, to; /* of that crossing */
    amble_bounds bounds; /* of all that is of interest */
    bool found;
    checker_hit hit; /* its distance starts as the furthest of interest */
} search;

enum { INDEX_BITS = 25, AXIS_BITS = 13 };
_Static_assert(LEVEL_MAX_TRIANGLES < 1L << INDEX_BITS, "a triangle's index must fit in its key");

static uint64_t make_key(const level *mesh, uint32_t triangle) {
    amble_vec3 corners[3];
    level_get_triangle(mesh, triangle, corners);
    const amble_vec3 middle = vector_mix(vector_mix(corners[0], corners[1], 0.5), corners[2], 0.33);
    const double size = vector_distance(mesh->bounds.min, mesh->bounds.max) + 1;
    const amble_vec3 cell =
        vector_scale(vector_subtract(middle, mesh->bounds.min), (1U << AXIS_BITS) / size);
    const uint64_t cells[3] = {(uint64_t)cell.x, (uint64_t)cell.y, (uint64_t)cell.z};
    uint64_t key = 0;
    for (unsigned bit = 3 * AXIS_BITS; bit-- > 0;) {
        key = key << 1U | (cells[bit % 3] >> (bit / 3) & 1U);
    }
    return key << INDEX_BITS | triangle;
}

static uint32_t triangle_at(const checker *check, size_t place) {
    return (uint32_t)(check->order[place] & ((1U << INDEX_BITS) - 1));
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t first = *(const uint64_t *)a;
    const uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static amble_bounds bound_triangle(const amble_vec3 corners[3]) {
    return (amble_bounds){vector_min(vector_min(corners[0], corners[1]), corners[2]),
                          vector_max(vector_max(corners[0], corners[1]), corners[2])};
}

static amble_bounds join(amble_bounds a, amble_bounds b) {
    return (amble_bounds){vector_min(a.min, b.min), vector_max(a.max, b.max)};
}

static void build_tree(checker *check) {
    const level *mesh = check->mesh;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        check->order[triangle] = make_key(mesh, triangle);
    }
    qsort(check->order, mesh->triangle_count, sizeof *check->order, compare_keys);
    for (size_t node = 0; node < 2 * check->first_leaf; node++) {
        check->nodes[node] = aabb_empty();
    }
    for (size_t place = 0; place < mesh->triangle_count; place++) {
        amble_vec3 corners[3];
        level_get_triangle(mesh, triangle_at(check, place), corners);
        amble_bounds *leaf = &check->nodes[check->first_leaf + place / LEAF_SIZE];
        *leaf = join(*leaf, bound_triangle(corners));
    }
    for (size_t node = check->first_leaf - 1; node > 0; node--) {
        check->nodes[node] = join(check->nodes[2 * node], check->nodes[2 * node + 1]);
    }
}

bool checker_create(const level *mesh, checker **result, problem *error) {
    checker *check = array_create(1, sizeof *check);
    if (!check) {
        return OUT_OF_MEMORY(error);
    }
    check->mesh = mesh;
    check->first_leaf = 1;
    while (check->first_leaf * LEAF_SIZE < mesh->triangle_count) {
        check->first_leaf *= 2;
    }
    check->order = array_create(mesh->triangle_count, sizeof *check->order);
    check->nodes = array_create(2 * check->first_leaf, sizeof *check->nodes);
    if (!check->order || !check->nodes) {
        checker_destroy(check);
        return OUT_OF_MEMORY(error);
    }
    build_tree(check);
    *result = check;
    return true;
}

void checker_destroy(checker *check) {
    if (check) {
        free(check->order);
        free(check->nodes);
        free(check);
    }
}

static double measure(const search *query, const amble_vec3 corners[3]) {
    if (query->body) {
        return figure_gap_to_triangle(query->body, corners, query->hit.distance);
    }
    double share = 0;
    return segment_crosses_triangle(query->from, query->to, corners, &share)
               ? share * vector_distance(query->from, query->to)
               : HUGE_VAL;
}

static void search_leaf(const checker *check, size_t leaf, search *query) {
    const size_t end = (leaf + 1) * LEAF_SIZE;
    for (size_t place = leaf * LEAF_SIZE; place < end && place < check->mesh->triangle_count;
         place++) {
        amble_vec3 corners[3];
        level_get_triangle(check->mesh, triangle_at(check, place), corners);
        const amble_bounds box = bound_triangle(corners);
        const double distance =
            aabb_overlap(&query->bounds, &box) ? measure(query, corners) : HUGE_VAL;
        if (distance < query->hit.distance) {
            query->hit = (checker_hit){distance, triangle_at(check, place)};
            query->found = true;
        }
    }
}

static bool search_tree(const checker *check, search query, checker_hit *hit) {
    size_t stack[STACK_SIZE] = {1};
    for (size_t count = 1; count > 0;) {
        const size_t node = stack[--count];
        if (!aabb_overlap(&query.bounds, &check->nodes[node])) {
            continue;
        }
        if (node >= check->first_leaf) {
            search_leaf(check, node - check->first_leaf, &query);
        } else {
            stack[count++] = 2 * node + 1;
            stack[count++] = 2 * node;
        }
    }
    if (query.found && hit) {
        *hit = query.hit;
    }
    return query.found;
}

bool checker_find_nearest(const checker *check, const figure *body, double reach,
                          checker_hit *hit) {
    const figure grown = figure_grow(body, reach);
    const amble_vec3 center = vector_add_scaled(body->foot, body->up, body->height / 2);
    const amble_vec3 half = {figure_extent(&grown, vector_make(1, 0, 0)),
                             figure_extent(&grown, vector_make(0, 1, 0)),
                             figure_extent(&grown, vector_make(0, 0, 1))};
    const search query = {.body = body,
                          .bounds = {vector_subtract(center, half), vector_add(center, half)},
                          .hit.distance = reach};
    return search_tree(check, query, hit);
}

bool checker_find_crossing(const checker *check, amble_vec3 from, amble_vec3 to, checker_hit *hit) {
    const search query = {.from = from,
                          .to = to,
                          .bounds = {vector_min(from, to), vector_max(from, to)},
                          .hit.distance = HUGE_VAL};
    return search_tree(check, query, hit);
}
