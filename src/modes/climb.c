#include "modes/climb.h"

#include "character/frame.h"
#include "modes/legs.h"
#include "motor/ground.h"
#include "motor/ledge.h"

/* In radii: how near the wall must be to take hold from the front, and to keep hold. */
#define GRABBING_REACH 0.1
#define HOLDING_REACH 2.0

/* Input that meets the wall at a flatter angle than this passes the ladder by. */
#define LEAST_FACING_COSINE 0.5

/* A wall that overhangs by more than this sine cannot be climbed. */
#define MOST_OVERHANG 0.7

#define REGRAB_DELAY 0.4 /* s after letting go */
#define LEAST_CONTROL 0.5

/* A jump off a ladder rises this share of jump_height, and leaves as fast as it rises. */
#define JUMP_SHARE 0.25

/* m/s at which it draws itself back to the wall. */
#define FASTEST_PULL 4.0

/* A flat base or a fast foot leaves a wall's top just above it, and feels this many skins lower. */
#define FEELING_SKINS 3.0

/* `distance` is how far the wall is along the way. `lift` moves the look up, in metres. */
static bool find_wall(tick_context *tick, vec3 direction, double radii, double lift, contact *wall,
                      double *distance) {
    const stance *at = &tick->state->stance;
    double reach = min_of(radii * at->radius + tick->self->settings.skin, LONGEST_SWEEP);
    sweep cast;
    if (!motor_probe(&tick->motor, vec3_add_scaled(at->foot, at->up, lift),
                     vec3_scale(direction, reach), &cast)) {
        return false;
    }
    *wall = cast.hit;
    *distance = reach * cast.hit.time;
    return vec3_dot(wall->normal, at->up) > -MOST_OVERHANG;
}

static bool find_held_wall(tick_context *tick, vec3 direction, bool may_be_below, contact *wall,
                           double *distance) {
    return find_wall(tick, direction, HOLDING_REACH, 0.0, wall, distance) ||
           (may_be_below && find_wall(tick, direction, HOLDING_REACH,
                                      -FEELING_SKINS * tick->self->settings.skin, wall, distance));
}

/* A flat base has nothing to roll over the top with, so it stops just above that. */
static double limit_climb(tick_context *tick, vec3 inward, double climb) {
    contact wall;
    double distance;
    ledge_way way;
    double rise = climb * tick->dt;
    double spare = FEELING_SKINS * tick->self->settings.skin;
    return stance_is_flat(&tick->state->stance) && climb > 0.0 &&
                   !find_wall(tick, inward, HOLDING_REACH, rise, &wall, &distance) &&
                   amble_motor_find_ledge(&tick->motor, inward, tick->state->stance.radius,
                                          rise + spare, &way)
               ? min_of(climb, (way.height + spare) / tick->dt)
               : climb;
}

static bool is_floor(const tick_context *tick, const contact *found) {
    return found->on_face && is_walkable(&tick->motor, found->normal);
}

/* Its foot rolls over the top edge, where the volume may have ended. */
static bool is_top(const tick_context *tick, const contact *wall) {
    return is_floor(tick, wall) ||
           (!wall->on_face &&
            vec3_dot(wall->normal, tick->state->stance.up) > LEAST_SUPPORT_COSINE);
}

static bool find_top(tick_context *tick, vec3 direction, contact *wall, double *distance) {
    double above = FEELING_SKINS * tick->self->settings.skin;
    return stance_is_flat(&tick->state->stance)
               ? !find_wall(tick, direction, HOLDING_REACH, above, wall, distance) &&
                     find_held_wall(tick, direction, true, wall, distance)
               : find_held_wall(tick, direction, true, wall, distance) && is_top(tick, wall);
}

/* One tick's run off the top can clear a thin ladder, so its place at the wall counts too. */
static bool is_at_ladder(tick_context *tick, vec3 way_to_wall) {
    if (tick->memo->immersion.at_ladder) {
        return true;
    }
    capsule_shape at_wall = stance_capsule(&tick->state->stance);
    at_wall.center = vec3_add(at_wall.center, way_to_wall);
    return amble_measure_immersion(&tick->motor.search, &at_wall).at_ladder;
}

static bool is_afloat(const tick_context *tick) {
    return tick->state->mode == AMBLE_MODE_SWIM ||
           tick->state->submersion >= tick->self->def.float_depth;
}

static bool has_just_walked_off(const tick_context *tick) {
    const character_state *state = tick->state;
    return !is_grounded(state) && !(state->flags & STATE_PLACED) && state->jumps_used == 0 &&
           state->air_time <= 2.0 * tick->dt;
}

/* m/s up the wall, whose level normal is `outward`. */
static double wanted_climb(const character_state *state, vec3 outward) {
    return vec3_dot(wish_of(state), vec3_sub(state->stance.up, outward));
}

bool amble_starts_to_climb(tick_context *tick) {
    character_state *state = tick->state;
    vec3 up = state->stance.up;
    if (state->air_time > REGRAB_DELAY) {
        set_flags(state, STATE_LET_GO, false);
    }
    vec3 heading = vec3_normalize_or(vec3_flatten(wish_of(state), up), VEC3_ZERO);
    bool walked_off = tick->world->has_had_volumes && has_just_walked_off(tick);
    if (!(tick->memo->immersion.at_ladder || walked_off) || vec3_is_zero(heading) ||
        (state->flags & (STATE_LET_GO | STATE_LEAVING_GROUND)) || state->control < LEAST_CONTROL) {
        return false;
    }
    contact wall;
    double distance;
    bool from_above = (walked_off || amble_motor_is_on_ledge(&tick->motor)) &&
                      find_top(tick, vec3_negate(heading), &wall, &distance);
    if (!is_at_ladder(tick, vec3_scale(heading, from_above ? -distance : 0.0))) {
        return false;
    }
    /* What is low enough to step onto needs no ladder. */
    if (!from_above && !(find_wall(tick, heading, GRABBING_REACH, 0.0, &wall, &distance) &&
                         (wall.on_face || !is_standing(state)))) {
        return false;
    }
    vec3 outward = vec3_level_direction(wall.normal, up);
    if (is_floor(tick, &wall) || fabs(vec3_dot(outward, heading)) < LEAST_FACING_COSINE) {
        return false;
    }
    /* It does not take hold where it would let go at once. */
    double climb = wanted_climb(state, outward);
    bool goes_down = climb <= 0.0;
    if ((is_afloat(tick) && (goes_down || is_top(tick, &wall))) ||
        (from_above ? !goes_down : goes_down && is_standing(state))) {
        return false;
    }
    state->wall_normal = wall.normal;
    return true;
}

void amble_climb_turn(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    const stance *at = &tick->state->stance;
    vec3 inward = vec3_negate(tick->state->wall_normal);
    contact wall;
    double distance;
    /* A corner that swung round at the top would come to rest on it. */
    if (stance_turns(at) && !find_wall(tick, inward, HOLDING_REACH, at->radius, &wall, &distance)) {
        return;
    }
    if (tick->self->def.face_mode == AMBLE_FACE_MOTION) {
        amble_turn_towards(tick, inward);
    } else {
        amble_turn_as_commanded(tick);
    }
}

static void let_go(character_state *state) {
    state->flags |= STATE_LET_GO;
    state->jumps_used = 1;
    state->air_time = 0.0;
    state->wanted_mode = AMBLE_MODE_WALK;
}

/* At either end; `top` is null at the bottom. The walker then has the rest of the tick. */
static bool step_off(tick_context *tick, const contact *top, vec3 velocity) {
    character_state *state = tick->state;
    stance before = state->stance;
    amble_motor_find_ground(&tick->motor, top ? before.radius : 0.0);
    const ground_contact *ground = &state->stance.ground;
    /* Beside a low wall, the floor that it started from is within that reach too. */
    if (ground->state != AMBLE_GROUND_STABLE ||
        (top && vec3_dot(vec3_sub(top->point, ground->point), before.up) > 0.5 * before.radius)) {
        state->stance = before;
        return false;
    }
    amble_adopt_ground_frame(tick);
    set_flags(state, STATE_LEAVING_GROUND, false);
    state->velocity = velocity;
    state->wanted_mode = AMBLE_MODE_WALK;
    return true;
}

void amble_climb_update(void *context, const amble_tick *call) {
    (void)context;
    tick_context *tick = tick_of(call);
    character_state *state = tick->state;
    const amble_character_def *def = &tick->self->def;
    vec3 up = state->stance.up;
    contact wall;
    double distance;
    vec3 inward = vec3_normalize_or(vec3_negate(state->wall_normal), state->facing);
    vec3 wish = wish_of(state);
    bool rises = wanted_climb(state, vec3_level_direction(vec3_negate(inward), up)) > 0.0;
    if (state->control < LEAST_CONTROL || !find_held_wall(tick, inward, !rises, &wall, &distance)) {
        /* Where the wall ends, it goes on over the top. */
        state->velocity =
            rises && state->control >= LEAST_CONTROL ? vec3_flatten(wish, up) : state->velocity;
        let_go(state);
        return;
    }
    follow_wanted_height(tick);
    amble_hold_on(tick->world, state, wall.collider);
    vec3 outward =
        vec3_level_direction(is_floor(tick, &wall) ? state->wall_normal : wall.normal, up);
    vec3 side = vec3_cross(up, outward);
    double climb = limit_climb(tick, vec3_negate(outward), wanted_climb(state, outward));
    if (wants_to_jump(state) && def->max_jumps > 0) {
        amble_take_off(state);
        state->velocity = vec3_scale(vec3_add(up, outward),
                                     amble_jump_speed(state, JUMP_SHARE * def->jump_height));
        let_go(state);
        return;
    }
    bool on_top = is_top(tick, &wall);
    if (is_afloat(tick) && (on_top || climb < 0.0)) {
        state->wanted_mode = AMBLE_MODE_SWIM;
        return;
    }
    bool arrives =
        on_top ? climb > 0.0 || is_floor(tick, &wall)
               : climb < 0.0 && (state->touched & AMBLE_TOUCHED_BELOW) && state->mode_time > 0.0;
    if (arrives && step_off(tick, on_top ? &wall : NULL, vec3_flatten(wish, up))) {
        return;
    }
    if (!on_top && !is_at_ladder(tick, vec3_scale(inward, distance))) {
        state->wanted_mode = is_afloat(tick) ? AMBLE_MODE_SWIM : AMBLE_MODE_WALK;
        return;
    }
    state->wall_normal = wall.normal;
    vec3 uphill = vec3_cross(wall.normal, side);
    double gap = min_of(wall.gap - def->skin, 0.0) - distance * vec3_dot(inward, wall.normal);
    state->velocity = vec3_add_scaled(vec3_scale(uphill, climb), side, vec3_dot(wish, side));
    if (fabs(gap) > 0.3 * def->skin) {
        state->velocity =
            vec3_add_scaled(state->velocity, wall.normal, -min_of(gap / tick->dt, FASTEST_PULL));
    }
}
