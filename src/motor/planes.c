/* Planes are taken in turn. If the answer so far is behind one, the new answer lies on that plane,
 * which leaves the same problem with a dimension less. */
#include "motor/planes.h"

#define SLACK 1e-9
#define PARALLEL_SINE_SQUARED 1e-10

/* Unit normals that came from floats disagree by this share of the wish. */
#define NORMAL_NOISE 1e-6

static double shortfall(const plane *limit, vec3 x) {
    return limit->offset - vec3_dot(limit->normal, x);
}

static bool solve_on_line(const plane *planes, uint32_t count, vec3 direction, double noise,
                          vec3 *x) {
    double low = -1e300;
    double high = 1e300;
    for (uint32_t i = 0; i < count; i++) {
        double rate = vec3_dot(planes[i].normal, direction);
        double missing = shortfall(&planes[i], *x);
        if (rate * rate < PARALLEL_SINE_SQUARED) {
            if (missing > noise) {
                return false;
            }
        } else if (rate > 0.0) {
            low = max_of(low, (missing - SLACK) / rate);
        } else {
            high = min_of(high, (missing - SLACK) / rate);
        }
    }
    *x = vec3_add_scaled(*x, direction, clamp(0.0, low, high));
    return low <= high + noise;
}

static bool solve_on_plane(const plane *planes, uint32_t index, vec3 wish, vec3 *x) {
    const plane *on = &planes[index];
    vec3 nearest = vec3_add_scaled(wish, on->normal, shortfall(on, wish));
    double noise = SLACK + NORMAL_NOISE * vec3_largest(wish);
    *x = nearest;
    for (uint32_t i = 0; i < index; i++) {
        if (shortfall(&planes[i], *x) <= noise) {
            continue;
        }
        vec3 across = vec3_flatten(planes[i].normal, on->normal);
        double sine_squared = vec3_length_squared(across);
        if (sine_squared < PARALLEL_SINE_SQUARED) {
            if (vec3_dot(planes[i].normal, on->normal) < 0.0) {
                return false;
            }
            continue;
        }
        *x = vec3_add_scaled(nearest, across, shortfall(&planes[i], nearest) / sine_squared);
        vec3 crease = vec3_scale(vec3_cross(on->normal, across), 1.0 / sqrt(sine_squared));
        if (!solve_on_line(planes, i, crease, noise, x)) {
            return false;
        }
    }
    return true;
}

bool amble_planes_solve(const plane *planes, uint32_t count, vec3 wish, vec3 *solution) {
    *solution = wish;
    for (uint32_t i = 0; i < count; i++) {
        if (shortfall(&planes[i], *solution) > SLACK &&
            !solve_on_plane(planes, i, wish, solution)) {
            return false;
        }
    }
    return true;
}

bool amble_planes_solve_along(const plane *planes, uint32_t count, vec3 ground, vec3 wish,
                              vec3 *solution) {
    plane upright[PLANES_WITH_SPARES];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec3 normal = vec3_flatten(planes[i].normal, ground);
        double squared = vec3_length_squared(normal);
        if (squared > 1e-8) {
            double scale = 1.0 / sqrt(squared);
            upright[kept++] = (plane){vec3_scale(normal, scale), planes[i].offset * scale};
        }
    }
    *solution = wish;
    return kept == 0 || amble_planes_solve(upright, kept, wish, solution);
}
