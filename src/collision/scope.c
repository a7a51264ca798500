#include "collision/scope.h"

/* A remembered box reaches this far round the query that filled it, and this much further below,
 * where the ground is looked for. In metres. */
#define REMEMBERED_MARGIN 0.2
#define REMEMBERED_DEPTH 0.2

/* Caches are filled this many seconds ahead of the character for each step of their look-ahead,
 * and at most this many metres. */
#define LOOK_AHEAD_TIME 0.2
#define LOOK_AHEAD_DISTANCE 3.0

bounds amble_box_to_remember(const search_scope *search, bounds query_box, const amble_pose *pose) {
    vec3 foot = *search->asker_foot;
    vec3 up = *search->asker_up;
    vec3 ahead =
        vec3_limit(vec3_scale(*search->velocity, LOOK_AHEAD_TIME * (1 + search->cache->look_ahead)),
                   LOOK_AHEAD_DISTANCE);
    if (pose) {
        foot = pose_to_local(pose, foot);
        up = quat_unrotate(pose->rotation, up);
        ahead = quat_unrotate(pose->rotation, ahead);
    }
    bounds own =
        bounds_of_capsule(vec3_add_scaled(foot, up, 0.5 * search->asker_height), up,
                          0.5 * search->asker_height - search->asker_radius, search->asker_radius);
    bounds near_query = bounds_grow(query_box, 2.0 * search->asker_height);
    bounds box = bounds_overlap(&near_query, &own) ? bounds_union(query_box, own) : query_box;
    box = bounds_sweep(bounds_grow(box, REMEMBERED_MARGIN), vec3_scale(up, -REMEMBERED_DEPTH));
    return bounds_sweep(box, ahead);
}

bool amble_filters_allow(const search_scope *search, uint32_t index) {
    if (search->flags & SEARCH_UNFILTERED) {
        return true;
    }
    const body_object *body = &search->world->bodies[index];
    const amble_filter_query query = {*search->asker_foot,     *search->asker_up,
                                      search->asker,           world_body_id(search->world, index),
                                      search->asker_user_data, body->user_data};
    return (!search->filter || search->filter(search->filter_context, &query)) &&
           (!body->filter || body->filter(body->context, &query)) &&
           (!body->one_way || body->sensor || AMBLE_IS_NULL(search->asker) ||
            search->world->is_held_up(search, index));
}
