#include "collision/free_space.h"

/* A free space pays for itself if it lasts this many moves. Otherwise none is tried for a while. */
#define WORTHWHILE_MOVES 2.5
enum { PAUSE_SWEEPS = 16 };

/* A thinner skin leaves too little between the limits of a sweep. In metres. */
#define THINNEST_SKIN 1e-3f

/* False if rounding could make the kernel judge the gap to this face otherwise than doubles do. */
static bool describe_floor(free_space *open, const gathered_set *set, double tolerance) {
    vec3 normal = gathered_normal(set, open->floor);
    vec3 offset = vec3_sub(open->capsule.center, gathered_vertex(set, open->floor, 0));
    open->normal = vec3_dot(normal, open->capsule.axis) < 0.0 ? vec3_negate(normal) : normal;
    double span = open->capsule.half_length * vec3_dot(open->normal, open->capsule.axis) +
                  open->capsule.radius + gathered_margin(set, open->floor);
    open->gap_error = vec3_dot(open->normal, offset) - span - open->skin;
    return 6e-7 * (vec3_dot(vec3_abs(normal), vec3_abs(offset)) + span + 2.0 * LONGEST_SWEEP) <
           0.5 * tolerance;
}

void amble_free_space_measure(const probe *query, const frame_view *view, uint32_t floor) {
    if ((query->rest_cosine > 0.0f) != (floor != NO_INDEX) || query->limits.skin < THINNEST_SKIN) {
        return;
    }
    frame_view still = *view;
    still.capsule.center = vec3_add(view->capsule.center, view->motion);
    still.motion = VEC3_ZERO;
    free_space *open = view->open;
    *open = (free_space){.blocks = view->set->blocks,
                         .capsule = still.capsule,
                         .skin = query->limits.skin,
                         .rest_cosine = query->rest_cosine,
                         .floor = floor};
    double room = 0.0;
    if (floor == NO_INDEX || describe_floor(open, view->set, query->limits.tolerance)) {
        local_capsule capsule;
        localize(&capsule, query, &still);
        float normal[3];
        vec3_to_floats(open->normal, normal);
        WITHOUT_TRAPS(room = query->lanes->measure_room(&capsule, view->set, floor, normal));
    }
    room = clamp(room, 0.0, 0.5 * LONGEST_SWEEP);
    open->room_squared = room * room;
    if (open->room_squared <
        WORTHWHILE_MOVES * WORTHWHILE_MOVES * vec3_length_squared(view->motion)) {
        open->pause = PAUSE_SWEEPS;
    }
}
