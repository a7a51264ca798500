/* A client draws another player from poses that may be old, runs each on with its velocity and
 * wish, and fades from one such guess to the next. Its picture thus lies in the convex hull of the
 * true path and of where each point on that was heading, and never beyond a wall. */
#include "net/server/sighting.h"

#include "amble/query.h"
#include "net/server/rewind.h"

#define CLOSE_ENOUGH 1e-3 /* m */
#define SWEPT_RADII 0.9   /* so that the ground and the walls that it touches do not stop it */

enum { MOST_WAYPOINTS = 32, POINTS_OF_A_WAYPOINT = 3, MOST_ROUNDS = 128 };

/* Places of the foot, on its ground as the client had that. */
typedef struct waypoint {
    vec3 points[POINTS_OF_A_WAYPOINT]; /* the true one, and where its velocity and its wish lead */
    uint32_t frame;
} waypoint;

typedef struct path {
    waypoint waypoints[MOST_WAYPOINTS];
    uint32_t count;
    double longest_stride; /* m between two waypoints; any more is a teleport */
} path;

static void add_waypoint(const amble_net_server *server, const server_character *subject,
                         double tick, double frame_tick, double seconds, path *trail) {
    const past_capsule *past = past_capsule_at(server, subject, (uint32_t)tick);
    stance at;
    amble_pose frame;
    if (amble_rewind_find_stance(server, subject, tick, frame_tick, &at) &&
        amble_rewind_find_frame(server, past->frame, frame_tick, &frame)) {
        vec3 velocity = quat_rotate(frame.rotation, vec3_from_floats(past->velocity));
        vec3 wish = quat_rotate(frame.rotation, vec3_from_floats(past->wish));
        trail->waypoints[trail->count++] =
            (waypoint){{at.foot, vec3_add_scaled(at.foot, velocity, seconds),
                        vec3_add_scaled(at.foot, wish, seconds)},
                       past->frame};
    }
}

/* All that is remembered, since one who interpolates is on the way to a later pose. */
static void trace_path(const amble_net_server *server, const server_character *subject,
                       double shown_tick, double frame_tick, path *trail) {
    const net_timing *timing = &server->end.timing;
    double latest = server->latest_past_tick;
    double span = latest - amble_rewind_within_memory(server, 0.0, subject->first_past_tick);
    uint32_t strides = (uint32_t)clamp(ceil(span), 1.0, MOST_WAYPOINTS - 1.0);
    double longest_guess = subject->interpolate ? 0.0 : timing->max_extrapolation;
    trail->count = 0;
    trail->longest_stride = server->end.def.snap_distance +
                            subject->limits.max_move_speed * span / strides * timing->dt;
    for (uint32_t i = 0; i <= strides; i++) {
        double tick = amble_rewind_within_memory(server, latest - span * i / strides,
                                                 subject->first_past_tick);
        add_waypoint(server, subject, tick, frame_tick,
                     clamp(shown_tick - tick, 0.0, longest_guess) * timing->dt, trail);
    }
}

static double distance_to(const waypoint *from, vec3 foot) {
    return vec3_length(vec3_sub(foot, from->points[0]));
}

static uint32_t nearest_waypoint(const path *trail, vec3 foot) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < trail->count; i++) {
        if (distance_to(&trail->waypoints[i], foot) <
            distance_to(&trail->waypoints[nearest], foot)) {
            nearest = i;
        }
    }
    return nearest;
}

static bool walked_to(const path *trail, uint32_t i) {
    return i > 0 && i < trail->count &&
           distance_to(&trail->waypoints[i - 1], trail->waypoints[i].points[0]) <=
               trail->longest_stride;
}

/* Lists the points of the stretch about one waypoint that has no teleport in it. */
static uint32_t list_points(const path *trail, uint32_t about, vec3 *points) {
    uint32_t i = about;
    while (walked_to(trail, i)) {
        i--;
    }
    uint32_t count = 0;
    do {
        memcpy(points + count, trail->waypoints[i].points, sizeof trail->waypoints[i].points);
        count += POINTS_OF_A_WAYPOINT;
    } while (walked_to(trail, ++i));
    return count;
}

/* Each round moves weight from the point that helps least to the one that helps most. The result is
 * a weighted mean of the points however few rounds run. */
static vec3 nearest_in_hull(const vec3 *points, uint32_t count, vec3 goal) {
    double weights[MOST_WAYPOINTS * POINTS_OF_A_WAYPOINT] = {1.0};
    vec3 nearest = points[0];
    for (int round = 0; round < MOST_ROUNDS; round++) {
        vec3 way = vec3_sub(goal, nearest);
        uint32_t best = 0, worst = 0;
        double most = -INFINITY, least = INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            double help = vec3_dot(vec3_sub(points[i], nearest), way);
            if (help > most) {
                most = help;
                best = i;
            }
            if (help < least && weights[i] > 0.0) {
                least = help;
                worst = i;
            }
        }
        if (most - least <= CLOSE_ENOUGH * CLOSE_ENOUGH) {
            break;
        }
        vec3 shift = vec3_sub(points[best], points[worst]);
        double moved = min_of((most - least) / vec3_length_squared(shift), weights[worst]);
        weights[best] += moved;
        weights[worst] -= moved;
        nearest = vec3_add_scaled(nearest, shift, moved);
    }
    return nearest;
}

/* The sweep is in the world as it is now, from the same place on the same ground. */
static vec3 stop_at_walls(const amble_net_server *server, const server_character *subject,
                          const waypoint *from, vec3 foot, double frame_tick, const stance *truth) {
    const endpoint *end = &server->end;
    amble_pose seen_frame;
    amble_rewind_find_frame(server, from->frame, frame_tick, &seen_frame);
    amble_pose frame = amble_endpoint_frame(end, from->frame).pose;
    vec3 middle = vec3_add_scaled(from->points[0], truth->up, truth->height / 2.0);
    middle = pose_to_world(&frame, pose_to_local(&seen_frame, middle));
    vec3 way = vec3_sub(foot, from->points[0]);
    vec3 travel = quat_rotate(frame.rotation, quat_unrotate(seen_frame.rotation, way));

    amble_query_def query;
    amble_query_def_init(&query, sizeof query);
    query.mask = endpoint_character(end, &subject->member)->def.mask;
    amble_capsule ball = {middle, middle, SWEPT_RADII * truth->radius};
    amble_hit hit;
    amble_bool found;
    if (amble_world_cast_capsule(end->world, &ball, travel, &query, &hit, sizeof hit, &found) !=
        AMBLE_OK) {
        return from->points[0];
    }
    return found ? vec3_add(from->points[0], vec3_limit(way, hit.distance)) : foot;
}

vec3 amble_sighting_believe(const amble_net_server *server, const server_character *subject,
                            const amble_net_moment *moment, double shown_tick,
                            const stance *truth) {
    path trail;
    trace_path(server, subject, shown_tick, moment->tick, &trail);
    if (trail.count == 0) {
        return truth->foot;
    }
    vec3 told = keep_in_world(moment->target_foot);
    const uint32_t nearest = nearest_waypoint(&trail, told);
    vec3 points[MOST_WAYPOINTS * POINTS_OF_A_WAYPOINT];
    uint32_t count = list_points(&trail, nearest, points);
    return stop_at_walls(server, subject, &trail.waypoints[nearest],
                         nearest_in_hull(points, count, told), moment->tick, truth);
}
