#include "collision/free_space.h"

/* A free space pays for itself if it lasts this many moves. Otherwise none is tried for a while. */
#define WORTHWHILE_MOVES 2.5
enum { PAUSE_SWEEPS = 16 };

/* A thinner skin leaves too little between the limits of a sweep. In metres. */
#define THINNEST_SKIN 1e-3f

/* False if rounding could make the kernel judge the gap to this face otherwise than doubles do. */
static bool describe_floor(free_space *open, const piece_view *view, const sweep *cast) {
    const local_capsule *capsule = &view->capsule;
    vec3 corner = block_vertex(&view->set.blocks[cast->rest_triangle / BLOCK_SIZE],
                               cast->rest_triangle % BLOCK_SIZE, 0);
    vec3 offset = vec3_sub(view->center, corner);
    double span = open->capsule.half_length * vec3_dot(cast->rest.normal, open->capsule.axis);
    open->normal = cast->rest.normal;
    open->gap_error = vec3_dot(open->normal, offset) - span - capsule->reach - capsule->limits.skin;
    open->rest_cosine = cast->rest_cosine;
    open->piece = cast->rest.piece;
    open->material = cast->rest.material;
    return 6e-7 *
               (vec3_dot(vec3_abs(open->normal), vec3_abs(offset)) + span + 2.0 * LONGEST_SWEEP) <
           open->most_gap_error;
}

void amble_free_space_measure(const search_scope *search, const sweep *cast) {
    local_cache *cache = search->cache;
    if (!search_is_lone(search) || cache->cuts[0].block_count == NO_INDEX ||
        cache->lone.shape->sides != SIDES_BOTH || cast->walks != cast->rests ||
        cast->query.limits.skin < THINNEST_SKIN) {
        return;
    }
    probe still = cast->query;
    still.capsule.center = vec3_add(still.capsule.center, still.motion);
    still.motion = VEC3_ZERO;
    piece_view view;
    view_piece(&view, &still, cache->lone.shape, &cache->lone.at, VEC3_ZERO);
    view_cut(&view, cache, &cache->cuts[0]);
    free_space *open = &cache->lone.open;
    *open = (free_space){.capsule = still.capsule,
                         .most_gap_error = 0.5 * still.limits.tolerance,
                         .skin = still.limits.skin,
                         .rests = cast->rests};
    double room = 0.0;
    if (!cast->rests || describe_floor(open, &view, cast)) {
        float normal[3];
        vec3_to_floats(open->normal, normal);
        WITHOUT_TRAPS(
            room = search->world->lanes->measure_room(
                &view.capsule, &view.set, cast->rests ? cast->rest_triangle : NO_INDEX, normal));
    }
    room = clamp(room, 0.0, 0.5 * LONGEST_SWEEP);
    open->room_squared = room * room;
    cache->free_space_pause = open->room_squared < WORTHWHILE_MOVES * WORTHWHILE_MOVES *
                                                       vec3_length_squared(cast->query.motion)
                                  ? PAUSE_SWEEPS
                                  : 0;

    /* Nothing is known of the triangles beyond the gathered ones' box. */
    const float_box *known = &cache->lone.box;
    const float_box *own = &view.capsule.box;
    vec3 low = vec3_sub(vec3_from_floats(known->min), vec3_from_floats(own->min));
    vec3 high = vec3_sub(vec3_from_floats(known->max), vec3_from_floats(own->max));
    open->centers = bounds_grow(
        (bounds){vec3_add(still.capsule.center, low), vec3_add(still.capsule.center, high)},
        -1e-6 * vec3_largest(view.center));
}
