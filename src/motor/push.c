/* Floors, walls and pushers are all planes with velocities. The capsule moves as little as those
 * that it has met allow, and that move is swept for the next. */
#include "motor/push.h"

#include "collision/scenery.h"

enum { MAX_PUSHES = MAX_PLANES / 2, MAX_ROUNDS = 2 * MAX_PUSHES };

/* Planes that leave a way out only at more than this many times their speed would shoot the capsule
 * out like a pip. They count as closed. */
#define FASTEST_ESCAPE 3.2

typedef struct push {
    plane limit; /* on the foot at the passage's end, measured from where the frame takes it */
    vec3 motion; /* of its body in the whole passage */
    uint32_t collider;
} push;

typedef struct pushing {
    capsule_motor *motor;
    passage span;
    push_log *log;
    exception_list exceptions; /* the log's shifts, and bodies that were given up on */
    vec3 origin;
    uint32_t count;
    push pushes[MAX_PUSHES];
} pushing;

static const body_object *pusher_body(const pushing *state, uint32_t collider) {
    return &state->motor->search.world->bodies[collider];
}

static double shortfall(const pushing *state, const push *by) {
    return by->limit.offset -
           vec3_dot(by->limit.normal, vec3_sub(state->motor->at->foot, state->origin));
}

/* With `level`, steep planes push only along the ground, so that a wedge cannot lift the capsule.
 */
static bool solve_pushes(const pushing *state, bool level, vec3 *move) {
    const capsule_motor *motor = state->motor;
    plane planes[PLANES_WITH_SPARES];
    uint32_t count = 0;
    double fastest = 0.0;
    for (uint32_t i = 0; i < state->count; i++) {
        const push *by = &state->pushes[i];
        plane limit = {by->limit.normal, shortfall(state, by)};
        planes[count++] = limit;
        fastest = max_of(fastest, vec3_length(by->motion));
        vec3 along = vec3_flatten(limit.normal, motor->at->ground.normal);
        double share = vec3_length(along);
        if (level && share > 1e-4 && !is_walkable(motor, limit.normal)) {
            planes[count++] = (plane){vec3_scale(along, 1.0 / share), limit.offset / share};
        }
    }
    return amble_planes_solve(planes, confine_to_plane(motor->settings, planes, count), VEC3_ZERO,
                              move) &&
           vec3_length(*move) <=
               FASTEST_ESCAPE * (fastest * state->span.left + motor->settings->skin);
}

static pusher *find_pusher(push_log *log, uint32_t collider) {
    for (uint32_t i = 0; i < log->count; i++) {
        if (log->pushers[i].collider == collider) {
            return &log->pushers[i];
        }
    }
    return NULL;
}

/* The game's solver let a dynamic body run on as if nobody were there, and can put it back. */
static bool put_back(pushing *state, uint32_t collider, vec3 normal, double distance) {
    const body_object *body = pusher_body(state, collider);
    if (body->kind != AMBLE_BODY_DYNAMIC || !body->take_impulse || body->mass == 0.0) {
        return false;
    }
    collider_exception *seen = claim_exception(&state->exceptions, collider);
    collider_exception *logged = seen ? claim_exception(&state->log->shifts, collider) : NULL;
    if (logged) {
        seen->shift = logged->shift = vec3_add_scaled(logged->shift, normal, -distance);
    }
    return logged != NULL;
}

/* False if the plane tells nothing new. */
static bool add_push(pushing *state, const contact *hit, const push_rider *rider) {
    const body_object *body = pusher_body(state, hit->collider);
    double skin = state->motor->settings->skin;
    vec3 motion = amble_passage_motion(&state->span, body);
    double depth = vec3_dot(hit->normal, motion) * state->span.left;
    if (depth > 0.0) {
        depth += clamp(skin - hit->gap, 0.0, skin);
        /* The capsule takes the share of the overrun that their masses give it. */
        double fleeing = max_of(vec3_dot(rider->own_motion, hit->normal), 0.0);
        double shift = max_of(depth - fleeing, 0.0) * rider->mass / (rider->mass + body->mass);
        depth -=
            shift > SAME_MOTION && put_back(state, hit->collider, hit->normal, shift) ? shift : 0.0;
        push_log *log = state->log;
        if (!find_pusher(log, hit->collider) && log->count < MAX_PUSHERS) {
            log->pushers[log->count++] =
                (pusher){hit->point, hit->normal, hit->collider, hit->piece, hit->material, false};
        }
    }
    double offset = depth + vec3_dot(hit->normal, vec3_sub(state->motor->at->foot, state->origin));
    for (uint32_t i = 0; i < state->count; i++) {
        const plane *known = &state->pushes[i].limit;
        if (vec3_length_squared(vec3_sub(known->normal, hit->normal)) < 1e-12 &&
            known->offset >= offset - 1e-7) {
            return false;
        }
    }
    if (state->count == MAX_PUSHES) {
        return false;
    }
    state->pushes[state->count++] = (push){{hit->normal, offset}, motion, hit->collider};
    return true;
}

static void note_pinned(pushing *state, const push *by) {
    pusher *logged = find_pusher(state->log, by->collider);
    if (logged) {
        logged->pinned = shortfall(state, by) > 0.5 * by->limit.offset;
    }
}

static squeeze_roles judge(const pushing *state) {
    body_set bodies = {0};
    for (uint32_t i = 0; i < state->count; i++) {
        amble_body_set_add(&bodies, state->pushes[i].collider);
    }
    capsule_shape capsule = stance_capsule(state->motor->at);
    return amble_scenery_judge_squeeze(state->motor->search.world, &capsule, &bodies);
}

/* When the planes cannot all be met, one body has to go. False if they all move as one. */
static bool give_up_on_a_body(pushing *state) {
    for (uint32_t i = 0; i < state->count; i++) {
        push *by = &state->pushes[i];
        double missing = shortfall(state, by);
        if (missing > SAME_MOTION && put_back(state, by->collider, by->limit.normal, missing)) {
            note_pinned(state, by);
            by->limit.offset -= missing;
            return true;
        }
    }
    uint32_t intruder = judge(state).intruder;
    if (intruder == NO_COLLIDER || !ignore_collider(&state->exceptions, intruder)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->count; i++) {
        const push *by = &state->pushes[i];
        state->log->overrun |= shortfall(state, by) > 2.0 * state->motor->at->radius;
        if (by->collider == intruder) {
            note_pinned(state, by);
        } else {
            state->pushes[kept++] = *by;
        }
    }
    state->count = kept;
    return true;
}

static bool choose_move(pushing *state, vec3 *move) {
    bool standing = state->motor->at->ground.state == AMBLE_GROUND_STABLE;
    while (!(standing && solve_pushes(state, true, move)) && !solve_pushes(state, false, move)) {
        if (!give_up_on_a_body(state)) {
            return false;
        }
    }
    return true;
}

bool amble_motor_pass(capsule_motor *motor, passage span, const push_rider *rider, push_log *log) {
    stance *at = motor->at;
    pushing state;
    state.motor = motor;
    state.span = span;
    state.log = log;
    state.origin = at->foot = vec3_add(at->foot, span.carry);
    state.count = 0;
    state.exceptions.count = log->shifts.count;
    memcpy(state.exceptions.items, log->shifts.items,
           log->shifts.count * sizeof *log->shifts.items);
    search_scope search = motor->search;
    search.exceptions = &state.exceptions;
    vec3 move = VEC3_ZERO;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        capsule_shape capsule = stance_capsule(at);
        contact hit;
        if (!amble_passage_sweep(&search, &state.span, &capsule, move, motor->settings->gaps,
                                 &hit)) {
            at->foot = round > 0 ? vec3_add(at->foot, move) : at->foot;
            return round > 0;
        }
        at->foot = vec3_add_scaled(at->foot, move, hit.time);
        state.span.left *= 1.0 - hit.time;
        if (!add_push(&state, &hit, rider) || !choose_move(&state, &move)) {
            break;
        }
    }
    /* Going along with the firmest body cannot lead into it, or into any that moves with it. */
    if (state.count > 0) {
        vec3 motion = amble_passage_motion(&state.span, pusher_body(&state, judge(&state).firmest));
        at->foot =
            vec3_add_scaled(at->foot, keep_to_plane(motor->settings, motion), state.span.left);
    }
    return true;
}
