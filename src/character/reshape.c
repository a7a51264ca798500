#include "character/reshape.h"

#include "character/ride.h"
#include "collision/long_cast.h"
#include "motor/ground.h"
#include "motor/guard.h"
#include "motor/recover.h"

enum { MOST_TURN_PARTS = 64, MOST_LEVEL_PUSHES = 3 };

/* In radii. No part of a turn swings an end further, so that it cannot pass through anything. */
#define LONGEST_SWING 0.5

static bool overlaps(const capsule_motor *motor, double skins) {
    capsule_shape capsule = stance_capsule(motor->at);
    contact deepest;
    return amble_touch_deepest(&motor->search, &capsule, skins * motor->settings->skin, &deepest);
}

/* A one-sided face that an end has passed no longer shows as an overlap. */
static bool end_can_go(capsule_motor *motor, double rise) {
    sweep cast = {
        .query = {.capsule = stance_capsule(motor->at),
                  .motion = vec3_scale(motor->at->up, clamp(rise, -LONGEST_SWEEP, LONGEST_SWEEP)),
                  .limits = gap_limits_for(0.0)}};
    return !motor->search.world->has_had_one_sided || !amble_sweep(&motor->search, &cast);
}

bool amble_is_parted_by_a_wall(const capsule_motor *motor, const stance *from, const stance *to) {
    vec3 start = stance_capsule(from).center;
    contact wall;
    return amble_ray(&motor->search, start, vec3_sub(stance_capsule(to).center, start), &wall);
}

typedef struct room_search {
    const tick_context *tick;
    capsule_shape now, changed;
    double share; /* of the room between two that must be left, as the other may want it too */
    bool taken;
} room_search;

/* In a batch the others are in motion, and the grid has them where the step found them. */
static capsule_shape capsule_of_neighbor(const tick_context *tick, uint32_t index) {
    if (tick->in_batch) {
        return tick->world->grid.entries.items[index].capsule;
    }
    const character *other = character_at(tick->world, index);
    const stance *at = &other->state.stance;
    const character_state *own = tick->state;
    /* Its own rider will come just as far as it has. */
    bool follows = (other->state.flags & ~own->flags & STATE_BEHIND) &&
                   carrier_of(&other->state) == tick->index;
    vec3 carry = follows ? vec3_sub(own->stance.foot, own->previous_foot)
                         : carry_to_come(tick->world, other);
    return stance_capsule_at(at, vec3_add(at->foot, carry));
}

static void consider_neighbor(void *context, uint32_t index) {
    room_search *room = context;
    const character *self = room->tick->self;
    const grid_entry *other = &room->tick->world->grid.entries.items[index];
    if (index != room->tick->index && (other->layers & self->def.mask) &&
        (other->mask & self->def.layers)) {
        capsule_shape capsule = capsule_of_neighbor(room->tick, index);
        double gap = capsule_touch(&room->now, &capsule).gap;
        double least = min_of(gap - 1e-9, room->share * max_of(gap, 0.0) - self->settings.skin);
        room->taken |= capsule_touch(&room->changed, &capsule).gap < least;
    }
}

bool amble_meets_somebody(const tick_context *tick, const stance *now, const stance *changed,
                          double share) {
    if (!tick->self->def.solid || tick->world->population->solid_count < 2) {
        return false;
    }
    const character_state *state = tick->state;
    vec3 back = vec3_sub(state->previous_foot, now->foot);
    vec3 shift = tick->in_batch ? back : carry_to_come(tick->world, tick->self);
    room_search room = {tick, stance_capsule_at(now, vec3_add(now->foot, shift)),
                        stance_capsule_at(changed, vec3_add(changed->foot, shift)), share, false};
    bounds box = capsule_bounds(&room.changed, share > 0.0 ? LONGEST_SWING * now->radius : 0.0);
    if (!tick->in_batch) {
        box = bounds_sweep(box, (state->flags & STATE_BEHIND) ? vec3_negate(shift) : back);
    }
    amble_grid_visit(&tick->world->grid, &box, consider_neighbor, &room);
    return room.taken;
}

/* The stance that it would have, about its anchor. */
static stance reshaped(const tick_context *tick, const stance *wanted) {
    stance at = tick->state->stance;
    double share = is_standing(tick->state) ? 0.0 : 0.5 * tick->self->def.resize_anchor;
    at.foot = vec3_add_scaled(at.foot, at.up, share * (at.height - wanted->height));
    at.form = wanted->form;
    at.radius = wanted->radius;
    at.height = wanted->height;
    at.length = wanted->length;
    at.heading = tick->state->facing;
    return at;
}

bool amble_try_reshape(tick_context *tick, const stance *wanted) {
    capsule_motor *motor = &tick->motor;
    stance *at = motor->at;
    const stance before = *at;
    const stance after = reshaped(tick, wanted);
    double lift = vec3_dot(vec3_sub(after.foot, before.foot), before.up);
    double rise = lift + after.height - before.height;
    if ((rise > 1e-9 && !end_can_go(motor, rise)) || (lift < -1e-9 && !end_can_go(motor, lift))) {
        return false;
    }
    *at = after;
    bool same_outline = after.form == before.form && after.length == before.length;
    /* A smaller one of the same outline lies within the old one. */
    bool fits = (same_outline && after.radius <= before.radius && after.height <= before.height &&
                 after.form != STANCE_LYING) ||
                !overlaps(motor, OVERLAP_SKINS);
    if (!fits && (after.radius != before.radius || !same_outline)) {
        /* A foot of another outline meets slopes and walls elsewhere, and may shift for them. */
        double change = same_outline
                            ? fabs(after.radius - before.radius)
                            : 0.5 * max_of(stance_half_width(&after), stance_half_width(&before));
        fits =
            amble_motor_recover(motor) &&
            vec3_length(vec3_sub(at->foot, after.foot)) <= 2.0 * change + motor->settings->skin &&
            !amble_is_parted_by_a_wall(motor, &before, at);
    }
    /* One that only changes its size is eased out of others, as one that is created there is. */
    if (!fits || (!same_outline && amble_meets_somebody(tick, &before, at, 0.0))) {
        *at = before;
        return false;
    }
    character_state *state = tick->state;
    if (!vec3_equal(after.foot, before.foot)) {
        /* It has not travelled, so it is not drawn on its way there. */
        state->previous_foot = vec3_add_scaled(state->previous_foot, before.up, lift);
        state->flags |= is_grounded(state) ? STATE_LEAVING_GROUND : 0;
    }
    /* Its centre has moved, and may now be in front of a one-sided face. */
    state->flags |= STATE_UNSETTLED | STATE_SQUEEZED;
    return true;
}

void amble_try_height(tick_context *tick, double height) {
    const stance *at = &tick->state->stance;
    stance wanted = *at;
    wanted.height = height;
    wanted = reshaped(tick, &wanted);
    if (height < at->height || !amble_meets_somebody(tick, at, &wanted, 0.0)) {
        amble_try_reshape(tick, &wanted);
    }
}

/* A steep face pushes one who stands along its ground, as it does when that walks into it. */
static bool give_way(capsule_motor *motor) {
    stance *at = motor->at;
    double skin = motor->settings->skin;
    for (int i = 0; i < MOST_LEVEL_PUSHES; i++) {
        capsule_shape capsule = stance_capsule(at);
        contact deepest;
        if (!amble_touch_deepest(&motor->search, &capsule, 0.6 * skin, &deepest)) {
            return true;
        }
        vec3 level =
            keep_to_plane(motor->settings, vec3_flatten(deepest.normal, at->ground.normal));
        bool is_steep = at->ground.state == AMBLE_GROUND_STABLE &&
                        can_support(motor, deepest.normal) && !is_walkable(motor, deepest.normal) &&
                        !is_walkable(motor, deepest.face_normal) &&
                        vec3_dot(deepest.face_normal, at->up) > LEAST_SUPPORT_COSINE;
        if (!is_steep) {
            return amble_motor_recover(motor);
        }
        at->foot = vec3_add_scaled(at->foot, level,
                                   (skin - deepest.gap) / max_of(vec3_length_squared(level), 0.01));
    }
    return false;
}

static bool passes_its_guard(tick_context *tick, const stance *before) {
    stance *at = &tick->state->stance;
    const stance turned = *at;
    vec3 way = vec3_sub(turned.foot, before->foot);
    if (!tick->self->def.guard_ledges || !is_standing(tick->state) ||
        !collider_is_body(at->ground.collider)) {
        return false;
    }
    /* One that lies may have been held up by the end that it has swung away. */
    amble_motor_find_ground(
        &tick->motor, max_of(tick->self->settings.step_height, tick->self->settings.snap_distance));
    bool falls = at->ground.state != AMBLE_GROUND_STABLE;
    *at = *before;
    bool passes = amble_motor_guard_ledges(&tick->motor, &way) || falls;
    *at = turned;
    return passes;
}

/* It gives way to what it turns into, but by no more than a wall would have it. */
static bool turn_part(tick_context *tick, const stance *start, quat turn, double swing) {
    capsule_motor *motor = &tick->motor;
    stance *at = motor->at;
    const stance before = *at;
    at->heading = vec3_level_direction(quat_rotate(turn, at->heading), at->up);
    bool fits = give_way(motor) &&
                vec3_length(vec3_sub(at->foot, before.foot)) <= 2.0 * swing + motor->settings->skin;
    if (!fits || passes_its_guard(tick, &before) || amble_meets_somebody(tick, start, at, 0.5)) {
        *at = before;
        return false;
    }
    return true;
}

void amble_turn_shape(tick_context *tick) {
    character_state *state = tick->state;
    stance *at = &state->stance;
    const stance start = *at;
    vec3 rotation =
        amble_quat_to_rotation_vector(amble_quat_between(at->heading, state->facing, at->up));
    rotation = vec3_scale(at->up, vec3_dot(rotation, at->up));
    double swing = vec3_length(rotation) * stance_half_width(at);
    uint32_t parts = 1 + (uint32_t)(swing / (LONGEST_SWING * at->radius));
    quat turn = amble_quat_from_rotation_vector(vec3_scale(rotation, 1.0 / parts));
    uint32_t done = 0;
    while (done < parts && done < MOST_TURN_PARTS && turn_part(tick, &start, turn, swing / parts)) {
        done++;
    }
    state->facing = at->heading = done == parts ? state->facing : at->heading;
    state->flags |= done > 0 ? STATE_UNSETTLED : 0;
    if (!tick->self->tick) {
        /* No move follows, so the next tick must look at what it now stands on. */
        tick->memo->checked_revision = 0;
    }
}
