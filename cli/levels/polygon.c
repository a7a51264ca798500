#include "levels/polygon.h"

#include "algebra/vector.h"

typedef struct outline {
    polygon_corner *corners;
    amble_vec3 normal;
} outline;

bool polygon_check_size(size_t count, problem *error) {
    return count <= POLYGON_MAX_CORNERS ||
           PROBLEM(error, "a face has more corners than the limit of %d", POLYGON_MAX_CORNERS);
}

static void get_triangle(const outline *ring, size_t tip, amble_vec3 triangle[3]) {
    const polygon_corner *corner = &ring->corners[tip];
    triangle[0] = ring->corners[corner->previous].position;
    triangle[1] = corner->position;
    triangle[2] = ring->corners[corner->next].position;
}

/* Positive if the way from a through b to c turns as the whole polygon does. */
static double measure_turn(const outline *ring, amble_vec3 a, amble_vec3 b, amble_vec3 c) {
    const amble_vec3 triangle[3] = {a, b, c};
    return vector_dot(triangle_normal(triangle), ring->normal);
}

static double turn_at(const outline *ring, size_t tip) {
    amble_vec3 triangle[3];
    get_triangle(ring, tip, triangle);
    return measure_turn(ring, triangle[0], triangle[1], triangle[2]);
}

/* Edges count, but corners do not: the cut that joins a hole to the rim visits them twice. */
static bool lies_within(const outline *ring, const amble_vec3 triangle[3], amble_vec3 point) {
    for (size_t i = 0; i < 3; i++) {
        const amble_vec3 gap = vector_subtract(point, triangle[i]);
        if (measure_turn(ring, triangle[i], triangle[(i + 1) % 3], point) < 0 ||
            vector_dot(gap, gap) == 0) {
            return false;
        }
    }
    return true;
}

static bool is_ear(const outline *ring, size_t tip) {
    amble_vec3 triangle[3];
    get_triangle(ring, tip, triangle);
    const polygon_corner *corners = ring->corners;
    bool ear = corners[tip].convex;
    for (size_t i = corners[corners[tip].next].next; ear && i != corners[tip].previous;
         i = corners[i].next) {
        ear = corners[i].convex || !lies_within(ring, triangle, corners[i].position);
    }
    return ear;
}

/* The first ear from `start` on, or else the corner whose removal changes the area least. */
static size_t choose_tip(const outline *ring, size_t start) {
    size_t flattest = start;
    size_t tip = start;
    do {
        if (ring->corners[tip].is_ear) {
            return tip;
        }
        flattest = fabs(turn_at(ring, tip)) < fabs(turn_at(ring, flattest)) ? tip : flattest;
        tip = ring->corners[tip].next;
    } while (tip != start);
    return flattest;
}

static outline link_corners(polygon_corner *corners, size_t count) {
    outline ring = {.corners = corners};
    for (size_t i = 0; i < count; i++) {
        corners[i].previous = (i + count - 1) % count;
        corners[i].next = (i + 1) % count;
        const amble_vec3 slice[3] = {corners[0].position, corners[i].position,
                                     corners[corners[i].next].position};
        ring.normal = vector_add(ring.normal, triangle_normal(slice));
    }
    for (size_t i = 0; i < count; i++) {
        corners[i].convex = turn_at(&ring, i) > 0;
    }
    for (size_t i = 0; i < count; i++) {
        /* A triangle stays as it is written. */
        corners[i].is_ear = count == 3 || is_ear(&ring, i);
    }
    return ring;
}

static void remove_corner(const outline *ring, size_t tip) {
    polygon_corner *corners = ring->corners;
    const size_t sides[2] = {corners[tip].previous, corners[tip].next};
    corners[sides[0]].next = sides[1];
    corners[sides[1]].previous = sides[0];
    for (size_t i = 0; i < 2; i++) {
        corners[sides[i]].convex = turn_at(ring, sides[i]) > 0;
    }
    for (size_t i = 0; i < 2; i++) {
        corners[sides[i]].is_ear = is_ear(ring, sides[i]);
    }
}

bool polygon_add(polygon_corner *corners, size_t count, const placement *place, level *mesh,
                 problem *error) {
    if (count < 3) {
        mesh->points_and_lines++;
        return true;
    }
    const outline ring = link_corners(corners, count);
    /* From the second corner, so that a convex polygon becomes the usual fan about its first. */
    for (size_t tip = 1; count >= 3; count--, tip = corners[tip].next) {
        tip = choose_tip(&ring, tip);
        amble_vec3 triangle[3];
        get_triangle(&ring, tip, triangle);
        if (!placement_add_triangle(place, triangle, mesh, error)) {
            return false;
        }
        if (count > 3) {
            remove_corner(&ring, tip);
        }
    }
    return true;
}
