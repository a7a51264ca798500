#include "levels/figure.h"

#include "algebra/vector.h"
#include "levels/distance.h"

#define RESOLUTION 1e-8 /* m */

/* Each of six cuts adds at most one corner to a triangle, but for rounding. */
enum { MAX_CORNERS = 24 };

typedef struct polygon {
    amble_vec3 corners[MAX_CORNERS];
    size_t count;
} polygon;

/* In its own axes, where Y is up and Z is its facing. */
static amble_vec3 own_vector(const figure *body, amble_vec3 vector) {
    return vector_make(vector_dot(vector, vector_cross(body->up, body->facing)),
                       vector_dot(vector, body->up), vector_dot(vector, body->facing));
}

static void find_axis(const figure *body, amble_vec3 ends[2]) {
    const amble_vec3 low = vector_add_scaled(body->foot, body->up, body->radius);
    if (body->length > 0) {
        ends[0] = vector_add_scaled(low, body->facing, body->radius - body->length / 2);
        ends[1] = vector_add_scaled(low, body->facing, body->length / 2 - body->radius);
    } else {
        ends[0] = low;
        ends[1] = vector_add_scaled(body->foot, body->up, body->height - body->radius);
    }
}

double figure_extent(const figure *body, amble_vec3 direction) {
    const amble_vec3 own = own_vector(body, direction);
    const double rise = body->height / 2 * fabs(own.y);
    if (body->shape == AMBLE_CHARACTER_BOX) {
        return rise + body->radius * (fabs(own.x) + fabs(own.z));
    }
    if (body->shape == AMBLE_CHARACTER_CYLINDER) {
        return rise + body->radius * sqrt(own.x * own.x + own.z * own.z);
    }
    return body->length > 0 ? body->radius + (body->length / 2 - body->radius) * fabs(own.z)
                            : rise + body->radius * (1 - fabs(own.y));
}

figure figure_grow(const figure *body, double distance) {
    figure grown = *body;
    grown.radius += distance;
    grown.height += 2 * distance;
    grown.length += body->length > 0 ? 2 * distance : 0;
    grown.foot = vector_add_scaled(body->foot, body->up, -distance);
    return grown;
}

/* Keeps the part that is no further than `limit` along the normal. */
static void cut(polygon *part, amble_vec3 normal, double limit) {
    polygon kept = {.count = 0};
    for (size_t i = 0; i < part->count && kept.count + 2 <= MAX_CORNERS; i++) {
        const amble_vec3 from = part->corners[i], to = part->corners[(i + 1) % part->count];
        const double before = vector_dot(from, normal) - limit;
        const double after = vector_dot(to, normal) - limit;
        if (before <= 0) {
            kept.corners[kept.count++] = from;
        }
        if ((before <= 0) != (after <= 0)) {
            kept.corners[kept.count++] = vector_mix(from, to, before / (before - after));
        }
    }
    *part = kept;
}

static void cut_to_slab(polygon *part, amble_vec3 normal, double half_width) {
    cut(part, normal, half_width);
    cut(part, vector_scale(normal, -1), half_width);
}

/* The triangle is in the figure's axes, about its centre. */
static bool flat_figure_touches(const figure *body, const amble_vec3 corners[3], double growth) {
    const double radius = body->radius + growth, half_height = body->height / 2 + growth;
    polygon part = {{corners[0], corners[1], corners[2]}, 3};
    cut_to_slab(&part, vector_make(0, 1, 0), half_height);
    cut_to_slab(&part, vector_make(1, 0, 0), radius);
    cut_to_slab(&part, vector_make(0, 0, 1), radius);
    if (body->shape == AMBLE_CHARACTER_BOX) {
        return part.count > 0;
    }
    /* What is left lies between the ends, so only its distance from the axis counts. */
    for (size_t i = 0; i < part.count; i++) {
        const amble_vec3 fan[3] = {part.corners[0], part.corners[i],
                                   part.corners[(i + 1) % part.count]};
        if (segment_triangle_distance(vector_make(0, -2 * half_height, 0),
                                      vector_make(0, 2 * half_height, 0), fan) <= radius) {
            return true;
        }
    }
    return false;
}

static double flat_gap(const figure *body, const amble_vec3 corners[3], double reach) {
    const amble_vec3 center = vector_add_scaled(body->foot, body->up, body->height / 2);
    amble_vec3 own[3];
    for (size_t i = 0; i < 3; i++) {
        own[i] = own_vector(body, vector_subtract(corners[i], center));
    }
    if (!flat_figure_touches(body, own, reach)) {
        return HUGE_VAL;
    }
    double clear = -body->radius, touching = reach;
    while (touching - clear > RESOLUTION) {
        const double middle = (clear + touching) / 2;
        *(flat_figure_touches(body, own, middle) ? &touching : &clear) = middle;
    }
    return (clear + touching) / 2;
}

static bool is_clear_of_plane(const figure *body, const amble_vec3 corners[3]) {
    const amble_vec3 normal = vector_unit(triangle_normal(corners));
    const amble_vec3 center = vector_add_scaled(body->foot, body->up, body->height / 2);
    return fabs(vector_dot(vector_subtract(center, corners[0]), normal)) >
           figure_extent(body, normal);
}

double figure_gap_to_triangle(const figure *body, const amble_vec3 corners[3], double reach) {
    const figure grown = figure_grow(body, reach);
    if (is_clear_of_plane(&grown, corners)) {
        return HUGE_VAL;
    }
    if (body->shape != AMBLE_CHARACTER_CAPSULE) {
        return flat_gap(body, corners, reach);
    }
    amble_vec3 ends[2];
    find_axis(body, ends);
    const double gap = segment_triangle_distance(ends[0], ends[1], corners) - body->radius;
    return gap < reach ? gap : HUGE_VAL;
}

double figure_gap_to_twin(const figure *body, amble_vec3 foot, amble_vec3 facing) {
    figure twin = *body;
    twin.foot = foot;
    twin.facing = facing;
    if (body->shape == AMBLE_CHARACTER_CAPSULE) {
        amble_vec3 ours[2], theirs[3];
        find_axis(body, ours);
        find_axis(&twin, theirs);
        theirs[2] = theirs[1];
        return segment_triangle_distance(ours[0], ours[1], theirs) - 2 * body->radius;
    }
    /* Two upright prisms are apart along up, or along a level axis of either. */
    const amble_vec3 offset = vector_subtract(foot, body->foot);
    const double rise = vector_dot(offset, body->up);
    const amble_vec3 axes[] = {vector_unit(vector_add_scaled(offset, body->up, -rise)),
                               body->facing, vector_cross(body->up, body->facing), facing,
                               vector_cross(body->up, facing)};
    double gap = fabs(rise) - body->height;
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++) {
        if (vector_length(axes[i]) > 0) {
            gap = fmax(gap, fabs(vector_dot(offset, axes[i])) - figure_extent(body, axes[i]) -
                                figure_extent(&twin, axes[i]));
        }
    }
    return gap;
}
