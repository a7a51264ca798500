#include "collision/passage.h"

#include "base/trig.h"

vec3 amble_passage_motion(const passage *span, const body_object *body) {
    vec3 motion = amble_body_motion_of(body, span->anchor, span->from, span->to);
    return is_same_motion(motion, span->carry)
               ? VEC3_ZERO
               : vec3_limit(vec3_sub(motion, span->carry), AMBLE_MAX_DISTANCE);
}

static bool sweep_in_pieces(const search_scope *search, uint32_t index, const amble_pose *pose,
                            sweep *cast) {
    uint32_t pieces = 1 + (uint32_t)(vec3_largest(cast->query.motion) / LONGEST_SWEEP);
    cast->query.motion = vec3_scale(cast->query.motion, 1.0 / pieces);
    for (uint32_t i = 0; i < pieces; i++) {
        if (amble_sweep_body(search, index, pose, cast)) {
            cast->hit.time = (i + cast->hit.time) / pieces;
            return true;
        }
        cast->query.capsule.center = vec3_add(cast->query.capsule.center, cast->query.motion);
    }
    return false;
}

bool amble_passage_sweep(const search_scope *search, const passage *span,
                         const capsule_shape *capsule, vec3 motion, gap_limits limits,
                         contact *hit) {
    const amble_world *world = search->world;
    bounds box = bounds_sweep(bounds_sweep(capsule_bounds(capsule, 2.0 * limits.skin), motion),
                              vec3_scale(span->carry, -span->left));
    bool found = false;
    box_walk walk;
    box_walk_start(&walk, world->mover_root, world->fixed_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &box)) != NO_INDEX;) {
        const body_object *body = &world->bodies[index];
        vec3 to_come = vec3_scale(amble_passage_motion(span, body), span->left);
        sweep cast;
        cast.query.motion = vec3_sub(motion, to_come);
        if (vec3_is_zero(cast.query.motion) || !bounds_overlap(&body->swept_box, &box)) {
            continue;
        }
        cast.query.capsule = *capsule;
        cast.query.capsule.center = vec3_add(capsule->center, to_come);
        cast.query.limits = limits;
        cast.walks = false;
        amble_pose pose = amble_body_pose_at(body, span->to);
        if (sweep_in_pieces(search, index, &pose, &cast) &&
            (!found || cast.hit.time < hit->time ||
             (cast.hit.time == hit->time && contact_precedes(&cast.hit, hit)))) {
            *hit = cast.hit;
            found = true;
        }
    }
    return found;
}

uint32_t amble_passage_count(const search_scope *search, const bounds *box) {
    const amble_world *world = search->world;
    double half_sine = 0.0;
    box_walk walk;
    box_walk_start(&walk, world->mover_root, 0);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, box)) != NO_INDEX;) {
        const body_object *body = &world->bodies[index];
        if (body->turned_in_step && !body->sensor && (body->layers & search->mask) &&
            bounds_overlap(&body->swept_box, box)) {
            half_sine = max_of(half_sine, vec3_length(quat_vector(body->turn_in_step)));
        }
    }
    /* An angle is at most pi times the sine of its half. */
    return half_sine < 0.5 * MOST_PASSAGE_TURN ? 1
                                               : 1 + (uint32_t)(PI * half_sine / MOST_PASSAGE_TURN);
}
