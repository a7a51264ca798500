#include "levels/starts.h"

#include "algebra/vector.h"
#include "support/array.h"

#define WALKABLE_COSINE 0.643 /* just under the default slope limit of 50 degrees */
#define GROUND_GAP 0.005      /* m */
#define LEAST_GAP 0.004       /* m to anything else */
#define ATTEMPTS 20000

static amble_vec3 normal_of(const level *mesh, uint32_t triangle) {
    amble_vec3 corners[3];
    level_get_triangle(mesh, triangle, corners);
    return triangle_normal(corners);
}

static uint32_t pick_triangle(const start_picker *picker, random_stream *stream) {
    uint32_t low = 0;
    uint32_t high = picker->mesh->triangle_count - 1;
    const double area = random_between(stream, 0, picker->area_sums[high]);
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (picker->area_sums[middle] > area) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static amble_vec3 pick_point(const amble_vec3 corners[3], random_stream *stream) {
    const amble_vec3 on_edge = vector_mix(corners[1], corners[2], random_between(stream, 0, 1));
    return vector_mix(corners[0], on_edge, sqrt(random_between(stream, 0, 1)));
}

static bool look(const start_picker *picker, amble_vec3 from, amble_vec3 direction,
                 checker_hit *hit) {
    const double far = vector_distance(picker->mesh->bounds.min, picker->mesh->bounds.max);
    return checker_find_crossing(picker->check, from, vector_add_scaled(from, direction, far), hit);
}

/* Floors carry on under buildings and rocks. In there, every way out meets the back of a face. */
static bool inside_solid(const start_picker *picker, amble_vec3 point) {
    static const amble_vec3 directions[] = {
        {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        checker_hit hit;
        if (!look(picker, point, directions[i], &hit) ||
            vector_dot(normal_of(picker->mesh, hit.triangle), directions[i]) < 0) {
            return false;
        }
    }
    return true;
}

/* A triangle that faces down is a ceiling if there is anything under it, and else just a floor
 * that is wound the wrong way. */
static bool is_ceiling(const start_picker *picker, amble_vec3 point, amble_vec3 normal) {
    const amble_vec3 down = {0, -1, 0};
    return normal.y < 0 && look(picker, vector_add_scaled(point, down, GROUND_GAP), down, NULL);
}

/* The foot of a figure that rests on a plane: a capsule with its lower cap on the point, and any
 * other with its axis through it. */
static amble_vec3 rest_on(const figure *body, amble_vec3 point, amble_vec3 normal) {
    if (body->shape == AMBLE_CHARACTER_CAPSULE && body->length == 0) {
        const amble_vec3 low =
            vector_add_scaled(point, normal, copysign(body->radius + GROUND_GAP, normal.y));
        return vector_make(low.x, low.y - body->radius, low.z);
    }
    const figure grown = figure_grow(body, GROUND_GAP);
    point.y += figure_extent(&grown, normal) / fabs(normal.y) - body->height / 2;
    return point;
}

static bool try_start(const start_picker *picker, random_stream *stream, amble_vec3 *foot) {
    amble_vec3 corners[3];
    level_get_triangle(picker->mesh, pick_triangle(picker, stream), corners);
    const amble_vec3 point = pick_point(corners, stream);
    const amble_vec3 normal = vector_unit(triangle_normal(corners));
    figure body = picker->body;
    body.foot = rest_on(&body, point, normal);
    const amble_vec3 low = vector_add_scaled(body.foot, body.up, body.radius);
    if (checker_find_nearest(picker->check, &body, LEAST_GAP, NULL) ||
        (picker->trust_winding &&
         (is_ceiling(picker, point, normal) || inside_solid(picker, low)))) {
        return false;
    }
    *foot = body.foot;
    return true;
}

static bool find_start(const start_picker *picker, random_stream *stream, amble_vec3 *foot) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (try_start(picker, stream, foot)) {
            return true;
        }
    }
    return false;
}

bool start_picker_create(start_picker *picker, const level *mesh, const checker *check,
                         const figure *body, problem *error) {
    *picker = (start_picker){.mesh = mesh, .check = check, .body = *body};
    picker->area_sums = array_create(mesh->triangle_count, sizeof *picker->area_sums);
    if (!picker->area_sums) {
        return OUT_OF_MEMORY(error);
    }
    double area = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const amble_vec3 normal = normal_of(mesh, triangle);
        const double length = vector_length(normal);
        area += fabs(normal.y) > WALKABLE_COSINE * length ? length / 2 : 0;
        picker->area_sums[triangle] = area;
    }
    if (area == 0) {
        return PROBLEM(error, "it has no ground: every triangle is too steep to stand on");
    }
    /* A room modelled as a box that faces outwards has its only floor inside a solid. */
    for (int pass = 0; pass < 2; pass++) {
        random_stream stream = random_make(0, 0);
        picker->trust_winding = pass == 0;
        if (find_start(picker, &stream, &picker->known_start)) {
            return true;
        }
    }
    return PROBLEM(error, "no ground has room for a character %g m wide and %g m high",
                   2 * body->radius, body->height);
}

void start_picker_free(start_picker *picker) {
    free(picker->area_sums);
}

amble_vec3 start_picker_pick(const start_picker *picker, random_stream *stream) {
    amble_vec3 foot;
    return find_start(picker, stream, &foot) ? foot : picker->known_start;
}
