/* Sweep and slide. Every plane met on the way is kept, and what is left of the wish is solved
 * against all of them together. */
#include "motor/slide.h"

#include "collision/movers.h"
#include "motor/ground.h"
#include "motor/step.h"

enum { MAX_SLIDES = 12 };

/* A solved move shorter than this share of the wish is rounding: the capsule is at rest. */
#define RESTING_SHARE 1e-5

typedef struct slide {
    vec3 origin; /* the planes' offsets are measured from here */
    uint32_t count;
    plane planes[MAX_PLANES];
    double restore[MAX_PLANES]; /* m of worn skin to win back, if there is room */
} slide;

/* The planes of neighbours that move are known beforehand. */
ALWAYS_INLINE void start_slide(slide *path, const capsule_motor *motor) {
    path->origin = motor->at->foot;
    path->count = 0;
    for (uint32_t i = 0; i < motor->neighbors.count; i++) {
        const neighbor *other = &motor->neighbors.items[i];
        if (!other->stays_put) {
            plane limit = other->separation;
            limit.offset -= vec3_dot(
                limit.normal, vec3_sub(stance_capsule(motor->at).center, motor->neighbors.origin));
            path->restore[path->count] = 0.0;
            path->planes[path->count++] = limit;
        }
    }
}

/* False if the plane was known already, so that adding it can change nothing. */
static bool add_plane(slide *path, const capsule_motor *motor, const contact *hit) {
    double skin = motor->settings->skin;
    plane added = {hit->normal, vec3_dot(hit->normal, vec3_sub(motor->at->foot, path->origin))};
    for (uint32_t i = 0; i < path->count; i++) {
        if (vec3_length_squared(vec3_sub(path->planes[i].normal, added.normal)) < 1e-12 &&
            path->planes[i].offset >= added.offset - 1e-7) {
            return false;
        }
    }
    if (path->count == MAX_PLANES - 1) {
        return false;
    }
    bool wall = fabs(vec3_dot(hit->normal, motor->at->up)) < 0.9;
    path->restore[path->count] =
        hit->on_face && wall && hit->gap < 0.9 * skin ? min_of(skin - hit->gap, skin) : 0.0;
    path->planes[path->count++] = added;
    return true;
}

typedef enum slide_mode { SLIDE_FREELY, SLIDE_WITHOUT_CLIMBING, SLIDE_ALONG_GROUND } slide_mode;

NEVER_INLINE vec3 solve_slide(const slide *path, const capsule_motor *motor, vec3 wish,
                              slide_mode mode) {
    const stance *at = motor->at;
    vec3 moved = vec3_sub(at->foot, path->origin);
    plane planes[PLANES_WITH_SPARES];
    vec3 move = VEC3_ZERO;
    for (int restoring = 1; restoring >= 0; restoring--) {
        uint32_t count = path->count;
        for (uint32_t i = 0; i < count; i++) {
            double offset = path->planes[i].offset - vec3_dot(path->planes[i].normal, moved);
            planes[i] = (plane){path->planes[i].normal, restoring && path->restore[i] > 0.0
                                                            ? offset + path->restore[i]
                                                            : min_of(offset, 0.0)};
        }
        if (mode == SLIDE_WITHOUT_CLIMBING) {
            planes[count++] = (plane){vec3_negate(at->up), -max_of(vec3_dot(wish, at->up), 0.0)};
        }
        count = confine_to_plane(motor->settings, planes, count);
        bool solved = mode == SLIDE_ALONG_GROUND
                          ? amble_planes_solve_along(planes, count, at->ground.normal, wish, &move)
                          : amble_planes_solve(planes, count, wish, &move);
        /* Winning back skin in a narrow wedge could otherwise throw it a long way. */
        if (solved && vec3_length(move) <= vec3_length(wish) + motor->settings->skin) {
            return vec3_length_squared(move) <
                           RESTING_SHARE * RESTING_SHARE * vec3_length_squared(wish)
                       ? VEC3_ZERO
                       : move;
        }
    }
    return VEC3_ZERO;
}

/* Moves up to the first hit, and takes the share of the way that was made off the wish. */
ALWAYS_INLINE bool advance(capsule_motor *motor, vec3 move, vec3 *wish, sweep *cast) {
    stance *at = motor->at;
    cast->query.capsule = stance_capsule(at);
    cast->query.motion = move;
    cast->query.limits = motor->settings->gaps;
    amble_sweep_travel(&motor->search, cast);
    motor->worn |= cast->worn || cast->came_through;
    /* The planes of those that move are in the solution already. */
    if (!(motor->neighbors.any_stay_put ? motor_heed_neighbors(motor, at->foot, cast)
                                        : cast->found)) {
        at->foot = vec3_add(at->foot, move);
        return false;
    }
    at->foot = vec3_add_scaled(at->foot, move, cast->hit.time);
    *wish = vec3_scale(*wish, 1.0 - cast->hit.time);
    return true;
}

/* Deals with something met while walking. False if the walk can go no further. */
NEVER_INLINE bool get_past(capsule_motor *motor, slide *path, const contact *hit, vec3 rest,
                           vec3 *wish) {
    stance *at = motor->at;
    if (is_kicked(motor, hit->collider)) {
        record_hit(motor, hit, HIT_WALL);
        return add_plane(path, motor, hit);
    }
    if (hit->on_face && is_walkable(motor, hit->normal) && can_support(motor, hit->normal)) {
        record_hit(motor, hit, HIT_GROUND);
        at->ground = ground_on(hit, hit->face_normal, AMBLE_GROUND_STABLE);
        *wish = lay_along(*wish, hit->face_normal, at->up);
        return true;
    }
    double share = 0.0;
    contact blocker;
    bool may_step = !(motor->flags & MOTOR_NO_STEP) || is_walkable(motor, hit->normal);
    step_outcome outcome =
        may_step ? amble_step_over(motor, hit, rest, &share, &blocker) : STEP_REFUSED;
    if (outcome == STEP_TAKEN) {
        record_hit(motor, hit, HIT_GROUND);
        *wish = lay_along(vec3_scale(*wish, 1.0 - share), at->ground.normal, at->up);
        return share < 1.0;
    }
    if (outcome == STEP_DEFLECTED && fabs(vec3_dot(blocker.normal, at->up)) < 0.1 &&
        add_plane(path, motor, &blocker)) {
        record_hit(motor, &blocker, HIT_WALL);
        return true;
    }
    record_hit(motor, hit, HIT_WALL);
    if (motor->settings->slide_uphill && hit->on_face && can_support(motor, hit->normal) &&
        collider_is_body(hit->collider) && !motor->landed) {
        at->ground = ground_on(hit, hit->normal, AMBLE_GROUND_SLIDING);
        motor->must_find_ground = false;
        return false;
    }
    return add_plane(path, motor, hit);
}

NEVER_INLINE vec3 lowest_point_of_flat(const stance *at, vec3 normal) {
    capsule_shape capsule = stance_capsule(at);
    flat_frame frame = amble_flat_frame(&capsule);
    return vec3_add(capsule.center,
                    out_of_flat(&frame, amble_flat_support(&frame, into_flat(&frame, normal))));
}

ALWAYS_INLINE void walk_path(capsule_motor *motor, slide *path, vec3 wish) {
    stance *at = motor->at;
    const motor_settings *settings = motor->settings;
    motor->must_find_ground = true;
    float rest_cosine = (float)(settings->ground_contact_height >= at->radius
                                    ? settings->walkable_cosine
                                    : max_of(settings->walkable_cosine,
                                             1.0 - settings->ground_contact_height / at->radius));
    for (int i = 0; i < MAX_SLIDES; i++) {
        vec3 move = path->count > 0 ? solve_slide(path, motor, wish, SLIDE_ALONG_GROUND) : wish;
        if (vec3_is_zero(move)) {
            break;
        }
        sweep cast;
        cast.walks = true;
        /* The kernels look for a floor along the axis. */
        cast.rest_cosine = at->form == STANCE_LYING ? 0.0f : rest_cosine;
        cast.up = &at->up;
        cast.guides[0] = &at->ground.normal;
        cast.guides[1] = path->count > 0 ? &path->planes[path->count - 1].normal : NULL;
        cast.ground_point = &at->ground.point;
        cast.step_height = settings->step_height;
        vec3 before = at->foot;
        bool blocked = advance(motor, move, &wish, &cast);
        motor->must_find_ground = motor->must_find_ground || !vec3_equal(before, at->foot);
        if (!blocked && cast.rests) {
            vec3 normal = cast.rest.normal;
            vec3 point = vec3_add_scaled(vec3_add_scaled(at->foot, at->up, at->radius), normal,
                                         -at->radius - settings->skin);
            if (at->form != STANCE_CAPSULE) {
                point = vec3_add_scaled(lowest_point_of_flat(at, normal), normal, -settings->skin);
            }
            at->ground = (ground_contact){point,
                                          normal,
                                          normal,
                                          AMBLE_GROUND_STABLE,
                                          cast.rest.collider,
                                          cast.rest.piece,
                                          cast.rest.material};
            return;
        }
        if (!blocked ||
            !get_past(motor, path, &cast.hit, vec3_scale(move, 1.0 - cast.hit.time), &wish)) {
            break;
        }
    }
    if (motor->must_find_ground) {
        amble_motor_find_ground(motor,
                                (motor->flags & MOTOR_NO_SNAP) ? 0.0 : settings->snap_distance);
    }
}

/* Rising past the edge of a ledge is not landing on it. The ledge may be rising too. */
static bool may_land_on(const capsule_motor *motor, const contact *hit, vec3 move) {
    if (hit->on_face) {
        return true;
    }
    vec3 velocity =
        vec3_sub(body_velocity_at(&motor->search.world->bodies[hit->collider], hit->point),
                 *motor->frame_velocity);
    return vec3_dot(vec3_add_scaled(move, velocity, -motor->dt), motor->at->up) <= SAME_MOTION;
}

static void walk_part(capsule_motor *motor, const vec3 *displacement) {
    slide path;
    start_slide(&path, motor);
    walk_path(motor, &path, *displacement);
}

static void fly_part(capsule_motor *motor, const vec3 *displacement) {
    stance *at = motor->at;
    vec3 wish = *displacement;
    slide path;
    start_slide(&path, motor);
    bool supported = at->ground.state == AMBLE_GROUND_SLIDING;
    bool floats = (motor->flags & MOTOR_FLOATS) != 0;
    slide_mode mode =
        motor->settings->slide_uphill || floats ? SLIDE_FREELY : SLIDE_WITHOUT_CLIMBING;
    if (at->ground.state != AMBLE_GROUND_AIR) {
        at->ground = NO_GROUND;
    }
    for (int i = 0; i < MAX_SLIDES; i++) {
        vec3 move = path.count > 0 ? solve_slide(&path, motor, wish, mode) : wish;
        sweep cast;
        cast.walks = false;
        if (vec3_is_zero(move) || !advance(motor, move, &wish, &cast)) {
            break;
        }
        ground_contact ground;
        bool may_land = !floats && may_land_on(motor, &cast.hit, move);
        if (may_land && amble_ground_is_stable(motor, at->foot, &cast.hit, &ground)) {
            record_hit(motor, &cast.hit, HIT_GROUND);
            motor->landed = true;
            at->ground = ground;
            walk_path(motor, &path, left_after_landing(motor, wish, ground.normal));
            return;
        }
        record_hit(motor, &cast.hit, HIT_WALL);
        supported |= may_land && can_support(motor, cast.hit.normal);
        if (!add_plane(&path, motor, &cast.hit)) {
            break;
        }
    }
    if (supported && !floats) {
        amble_motor_find_ground(motor, 2.0 * motor->settings->skin);
        motor->landed = at->ground.state == AMBLE_GROUND_STABLE;
    }
}

/* Cuts a displacement into equal parts that are short enough to sweep. */
NEVER_INLINE void move_in_parts(capsule_motor *motor, vec3 displacement, bool walking) {
    displacement = vec3_limit(displacement, 2.0 * AMBLE_MAX_DISTANCE);
    uint32_t parts = 1 + (uint32_t)(vec3_largest(displacement) / LONGEST_SWEEP);
    vec3 part = vec3_scale(displacement, 1.0 / parts);
    for (uint32_t i = 0; i < parts; i++) {
        vec3 from = motor->at->foot;
        if (walking) {
            vec3 along = land_along(part, motor->at->ground.normal, motor->at->up);
            walk_part(motor, &along);
        } else {
            fly_part(motor, &part);
        }
        walking = motor->at->ground.state == AMBLE_GROUND_STABLE;
        if (vec3_equal(from, motor->at->foot)) {
            break;
        }
    }
}

void amble_motor_walk(capsule_motor *motor, const vec3 *displacement) {
    if (vec3_largest(*displacement) < LONGEST_SWEEP) {
        walk_part(motor, displacement);
    } else {
        move_in_parts(motor, *displacement, true);
    }
}

void amble_motor_fly(capsule_motor *motor, const vec3 *displacement) {
    if (vec3_largest(*displacement) < LONGEST_SWEEP) {
        fly_part(motor, displacement);
    } else {
        move_in_parts(motor, *displacement, false);
    }
}
