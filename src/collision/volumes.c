#include "collision/volumes.h"

#include "collision/long_cast.h"

/* m. A ray goes on from this far behind a face, and a point is a ball of a quarter of that. */
#define PAST_FACE 0.002

/* m above a point from which the surface is looked for, if the volume reaches higher still. */
#define DEEPEST_WATER 1000.0

#define FOOT_DIP 0.2 /* radii */

enum { MOST_CROSSINGS = 16 };

static bool is_in_solid(const search_scope *only, vec3 point, vec3 up) {
    capsule_shape speck = round_capsule(point, up, 0.0, 0.25 * PAST_FACE);
    return amble_overlaps(only, &speck);
}

/* How far a point is below the volume's surface; 0 outside. A ray comes down from over the body. It
 * meets a solid only on the way in, and a mesh both ways. */
static double depth_at(const search_scope *only, vec3 point, vec3 up) {
    const bounds *box = &only->world->bodies[only->only_body].box;
    if (!bounds_overlap(box, &(bounds){point, point})) {
        return 0.0;
    }
    double left = min_of(vec3_dot(vec3_sub(vec3_lerp(box->min, box->max, 0.5), point), up) +
                             0.5 * vec3_dot(bounds_size(*box), vec3_abs(up)) + 1.0,
                         DEEPEST_WATER);
    double depth = left < DEEPEST_WATER ? 0.0 : left;
    bool in_mesh = false;
    contact face;
    for (int i = 0; i < MOST_CROSSINGS && left > 0.0 &&
                    amble_ray(only, vec3_add_scaled(point, up, left), vec3_scale(up, -left), &face);
         i++) {
        depth = left * (1.0 - face.time);
        left = depth - PAST_FACE;
        in_mesh ^= !is_in_solid(only, vec3_add_scaled(point, up, left), up);
    }
    return in_mesh || is_in_solid(only, point, up) ? depth : 0.0;
}

typedef struct volume_search {
    search_scope search;
    const capsule_shape *capsule;
    capsule_shape dipped;
    immersion found;
} volume_search;

/* From the head down, so that water which is built in layers has only one surface. */
static double depth_of_capsule(const search_scope *only, const capsule_shape *capsule) {
    vec3 up = *only->asker_up;
    double half_height = amble_shape_extent(capsule, up);
    for (int level = 1; level >= -1; level--) {
        double depth =
            depth_at(only, vec3_add_scaled(capsule->center, up, level * half_height), up);
        if (depth > 0.0) {
            return depth + (level + 1) * half_height;
        }
    }
    return 0.0;
}

static void consider_volume(void *context, uint32_t index) {
    volume_search *finding = context;
    immersion *found = &finding->found;
    const capsule_shape *capsule = finding->capsule;
    search_scope only = search_only(&finding->search, index);
    amble_volume volume = only.world->bodies[index].volume;
    if (volume == AMBLE_VOLUME_LADDER) {
        found->at_ladder = found->at_ladder || amble_overlaps(&only, &finding->dipped) ||
                           depth_at(&only, capsule->center, *only.asker_up) > 0.0;
    } else if (volume == AMBLE_VOLUME_WATER) {
        double depth = depth_of_capsule(&only, capsule);
        if (depth > found->depth || (depth > 0.0 && depth == found->depth && index < found->body)) {
            found->depth = depth;
            found->body = index;
        }
    }
}

immersion amble_measure_immersion(const search_scope *search, const capsule_shape *capsule) {
    volume_search finding = {*search, capsule, *capsule, {0.0, NO_COLLIDER, false}};
    finding.search.flags = SEARCH_SENSORS;
    /* One who walks off the top must notice a ladder that ends level with it. */
    double dip = FOOT_DIP * capsule->radius;
    finding.dipped.center = vec3_add_scaled(capsule->center, *search->asker_up, -dip);
    bounds box = capsule_bounds(capsule, dip);
    search_cover(search, &box);
    if (search->cache->kinds & NEAR_SENSOR) {
        amble_search_bodies(&finding.search, &box, consider_volume, &finding);
    }
    return finding.found;
}
