#include "modes/timed.h"

/* One that was held up makes for its goal at most this many times as fast as it set out. */
#define MOST_HURRY 2.0

/* m/s off the ground at which a move takes off. */
#define LEAST_LIFT 1e-3

static bool has_tag(const timed_move *move, uint32_t tag) {
    return tag == 0 || move->tag == tag;
}

double amble_timed_time_left(const character_state *state, uint32_t tag) {
    double left = 0.0;
    for (uint32_t i = 0; i < state->move_count; i++) {
        const timed_move *move = &state->moves[i];
        left = has_tag(move, tag) ? max_of(left, move->delay + move->left) : left;
    }
    return left;
}

static void remove_ended(character_state *state) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->move_count; i++) {
        state->moves[kept] = state->moves[i];
        kept += state->moves[i].left > TIME_SLACK;
    }
    state->move_count = kept;
}

void amble_timed_drop(character_state *state, uint32_t tag) {
    for (uint32_t i = 0; i < state->move_count; i++) {
        state->moves[i].left = has_tag(&state->moves[i], tag) ? 0.0 : state->moves[i].left;
    }
    remove_ended(state);
}

/* Null if it has none, or that has gone. */
static const body_object *body_of(const amble_world *world, const timed_move *move) {
    return collider_is_body(move->body.collider) && collider_is_alive(world, move->body)
               ? &world->bodies[move->body.collider]
               : NULL;
}

static bool has_lost_its_goal(const amble_world *world, const timed_move *move) {
    return move->body.collider != NO_COLLIDER && !body_of(world, move);
}

/* Its velocity, or the way from `foot` to its goal. */
static vec3 way_of(const amble_world *world, const character_state *state, const timed_move *move,
                   vec3 foot) {
    const body_object *body = body_of(world, move);
    vec3 way = move->has_goal
                   ? vec3_sub(body ? pose_to_world(&body->pose, move->vector) : move->vector, foot)
                   : move->vector;
    return move->blend == AMBLE_BLEND_REPLACE_LEVEL ? vec3_flatten(way, state->stance.up) : way;
}

/* What a move at `own` velocity makes of the character's. */
static vec3 blend(const character_state *state, const timed_move *move, vec3 velocity, vec3 own) {
    if (move->blend == AMBLE_BLEND_ADD) {
        return vec3_add(velocity, own);
    }
    return move->blend == AMBLE_BLEND_REPLACE || is_standing(state)
               ? own
               : vec3_add_scaled(own, state->stance.up, vec3_dot(velocity, state->stance.up));
}

static vec3 end_velocity(const timed_move *move, vec3 way) {
    return vec3_scale(vec3_normalize_or(way, VEC3_ZERO), move->end_speed);
}

void amble_timed_stop(const amble_world *world, character_state *state, uint32_t tag) {
    for (uint32_t i = 0; i < state->move_count; i++) {
        const timed_move *move = &state->moves[i];
        if (has_tag(move, tag) && move->delay <= TIME_SLACK && !has_lost_its_goal(world, move)) {
            state->velocity =
                blend(state, move, state->velocity,
                      end_velocity(move, way_of(world, state, move, state->stance.foot)));
        }
    }
    amble_timed_drop(state, tag);
}

static vec3 velocity_to_goal(const tick_context *tick, timed_move *move, vec3 way) {
    const body_object *body = body_of(tick->world, move);
    vec3 goal_velocity =
        body ? body_velocity_at(body, pose_to_world(&body->pose, move->vector)) : VEC3_ZERO;
    vec3 velocity = vec3_limit(vec3_scale(way, 1.0 / move->left), AMBLE_MAX_SPEED);
    move->first_speed = move->first_speed < 0.0 ? min_of(vec3_length(velocity), AMBLE_MAX_SPEED)
                                                : move->first_speed;
    /* A goal that moves in its frame gains on it by that much, which the last tick must make up. */
    double drift = vec3_length(vec3_sub(goal_velocity, tick->state->frame_velocity));
    return vec3_limit(velocity,
                      MOST_HURRY * move->first_speed + drift * (16.0 + tick->dt / move->left));
}

/* Seconds into the tick at which a later move takes over from this one. */
static double time_of_takeover(const character_state *state, uint32_t index) {
    const timed_move *move = &state->moves[index];
    double time = ENDLESS;
    for (uint32_t i = 0; i < state->move_count && move->blend != AMBLE_BLEND_ADD; i++) {
        const timed_move *other = &state->moves[i];
        bool later = other->delay > move->delay || (other->delay == move->delay && i > index);
        time = later && other->blend != AMBLE_BLEND_ADD ? min_of(time, other->delay) : time;
    }
    return time;
}

/* The tick so far. */
typedef struct layering {
    vec3 displacement;
    vec3 base; /* m/s that fill what no move has replaced */
    bool lifts;
} layering;

static void lay_over(tick_context *tick, uint32_t index, layering *sum) {
    character_state *state = tick->state;
    timed_move *move = &state->moves[index];
    double dt = tick->dt;
    double takeover = time_of_takeover(state, index);
    double end = min_of(min_of(move->delay + move->left, takeover), dt);
    double time = end - move->delay;
    if (has_lost_its_goal(tick->world, move)) {
        state->velocity =
            move->delay > 0.0 ? state->velocity : blend(state, move, state->velocity, VEC3_ZERO);
        move->left = 0.0;
    } else if (time > TIME_SLACK) {
        /* Where it is as this move begins. One that adds makes for its goal as if it were alone. */
        vec3 before = vec3_add_scaled(sum->displacement, sum->base, move->delay - dt);
        vec3 foot = vec3_add(vec3_add(state->stance.foot, tick->memo->owed),
                             move->blend == AMBLE_BLEND_ADD ? VEC3_ZERO : before);
        vec3 way = way_of(tick->world, state, move, foot);
        vec3 own = vec3_limit(move->has_goal ? velocity_to_goal(tick, move, way) : way,
                              tick->self->def.max_speed);
        sum->lifts |= min_of(vec3_dot(own, state->stance.up),
                             vec3_dot(own, state->stance.ground.normal)) > LEAST_LIFT;
        sum->displacement = vec3_add_scaled(
            sum->displacement, vec3_sub(blend(state, move, sum->base, own), sum->base), time);
        move->left = move->left == ENDLESS ? ENDLESS : move->left - time;
        if (move->left <= TIME_SLACK) {
            vec3 base = blend(state, move, sum->base, end_velocity(move, way));
            sum->displacement =
                vec3_add_scaled(sum->displacement, vec3_sub(base, sum->base), dt - end);
            sum->base = base;
            state->velocity = blend(state, move, state->velocity, end_velocity(move, way));
        } else if (move->blend != AMBLE_BLEND_ADD) {
            state->velocity = blend(state, move, state->velocity, own);
        }
        if (move->blend == AMBLE_BLEND_REPLACE) {
            disown_velocity(state);
        }
    }
    move->left = takeover < dt - TIME_SLACK ? 0.0 : move->left;
}

static double rank_of(const timed_move *move) {
    return move->blend == AMBLE_BLEND_ADD ? ENDLESS : move->delay;
}

void amble_timed_follow(tick_context *tick) {
    character_state *state = tick->state;
    layering sum = {tick->memo->displacement, vec3_scale(tick->memo->displacement, 1.0 / tick->dt),
                    false};
    /* Those that replace come in the order in which they begin, and those that add go on top. */
    uint32_t order[AMBLE_MAX_TIMED_MOVES];
    for (uint32_t i = 0; i < state->move_count; i++) {
        uint32_t at = i;
        for (; at > 0 && rank_of(&state->moves[i]) < rank_of(&state->moves[order[at - 1]]); at--) {
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
    for (uint32_t i = 0, count = state->move_count; i < count; i++) {
        lay_over(tick, order[i], &sum);
    }
    for (uint32_t i = 0; i < state->move_count; i++) {
        double delay = state->moves[i].delay - tick->dt;
        state->moves[i].delay = delay > TIME_SLACK ? delay : 0.0;
    }
    remove_ended(state);
    state->flags |= sum.lifts ? STATE_LEAVING_GROUND : 0;
    tick->memo->displacement = keep_to_plane(&tick->self->settings, sum.displacement);
    state->velocity = keep_to_plane(&tick->self->settings, state->velocity);
}
