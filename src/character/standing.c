/* Keeps a character in a place where it can be: clear of the world, and on the ground it claims. */
#include "character/tick.h"

/* In skins. Moves keep more room than this, so a check of an undisturbed character changes nothing,
 * and it cannot matter whether one was made. */
#define OVERLAP_SKINS 0.25

/* In skins: an overlap that is left at this depth is a squeeze. */
#define CRUSH_SKINS (-0.1)

/* m/s upwards that are only the rounding of a level velocity. */
#define LEVEL_SPEED_ERROR 1e-4

static bool is_rising(const character_state *state) {
    return vec3_dot(state->velocity, state->stance.up) > LEVEL_SPEED_ERROR;
}

typedef struct place_survey {
    vec3 up;
    double least_gap;
    bool supported;
    const ground_contact *ground;
    double skin;
    uint32_t material; /* now at the ground's point; the lowest, if its own is no longer there */
} place_survey;

static void survey_contact(void *context, const contact *found) {
    place_survey *survey = context;
    survey->least_gap = min_of(survey->least_gap, found->gap);
    survey->supported |= vec3_dot(found->normal, survey->up) > 0.01;
    const ground_contact *ground = survey->ground;
    if (found->collider == ground->collider && survey->material != ground->material &&
        (found->material == ground->material || found->material < survey->material) &&
        vec3_largest(vec3_sub(found->point, ground->point)) < survey->skin) {
        survey->material = found->material;
    }
}

static place_survey survey_place(const capsule_motor *motor) {
    place_survey survey = {motor->at->up,         1e300,   false, &motor->at->ground,
                           motor->settings->skin, NO_INDEX};
    capsule_shape capsule = stance_capsule(motor->at);
    amble_touch(&motor->search, &capsule, TOUCHING_SKINS * motor->settings->skin, survey_contact,
                &survey);
    return survey;
}

static bool overlaps(const capsule_motor *motor, double skins) {
    capsule_shape capsule = stance_capsule(motor->at);
    contact deepest;
    return amble_touch_deepest(&motor->search, &capsule, skins * motor->settings->skin, &deepest);
}

/* Only fixed geometry can show that a new place is a bad one. Searching on from a place that a
 * mover or a neighbour has since closed in on would lead through the nearest wall. */
static bool is_misplaced(capsule_motor *motor, const character_state *state) {
    if (!(state->flags & STATE_PLACED)) {
        return false;
    }
    uint32_t flags = motor->search.flags;
    motor->search.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    bool misplaced = overlaps(motor, CRUSH_SKINS);
    motor->search.flags = flags;
    return misplaced;
}

static void recover(tick_context *tick) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    bool clear = is_misplaced(motor, state) ? amble_motor_place(motor) : amble_motor_recover(motor);
    /* Other characters give way in their own time, and never crush. */
    if (!clear && motor->search.find_capsules) {
        motor->search.flags |= SEARCH_SKIP_CAPSULES;
        clear = amble_motor_recover(motor);
    }
    bool crushed = !clear && overlaps(motor, CRUSH_SKINS);
    motor->search.flags = SEARCH_SOLIDS;
    state->flags &= ~(uint32_t)(STATE_CRUSHED | STATE_SQUEEZED);
    state->flags |= (crushed ? STATE_CRUSHED : 0) | (clear ? 0 : STATE_SQUEEZED);
    tick->memo->disturbed = true;
}

static void look_for_ground(const amble_world *world, capsule_motor *motor, character_state *state,
                            double reach) {
    amble_motor_find_ground(motor, reach);
    if (is_grounded(state) && (state->stance.ground.collider != state->frame_body.collider ||
                               !collider_is_alive(world, state->frame_body))) {
        amble_adopt_ground_frame(world, state);
    }
}

void amble_resolve_overlap(tick_context *tick) {
    vec3 from = tick->state->stance.foot;
    recover(tick);
    if (is_grounded(tick->state) && !vec3_equal(from, tick->state->stance.foot)) {
        amble_motor_find_ground(&tick->motor, tick->self->settings.snap_distance);
    }
}

void amble_check_place(tick_context *tick) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    /* It may come to lean on another character, whom the next tick need not see. */
    tick->memo->checked_revision = motor->search.find_capsules ? 0 : tick->world->revision;
    tick->memo->disturbed = true;
    place_survey survey = survey_place(motor);
    bool overlapping =
        survey.least_gap < OVERLAP_SKINS * motor->settings->skin || (state->flags & STATE_SQUEEZED);
    if (overlapping) {
        recover(tick);
    }
    bool placed = (state->flags & STATE_PLACED) != 0;
    if (!is_grounded(state)) {
        /* The floor may have been created after the character. */
        if (placed && !is_rising(state)) {
            look_for_ground(tick->world, motor, state, 0.0);
            state->reported_ground = (state->flags & STATE_TELEPORTED) ? state->reported_ground
                                                                       : state->stance.ground.state;
        }
        return;
    }
    if (survey.material != NO_INDEX) {
        state->stance.ground.material = survey.material;
    }
    bool alive = collider_is_alive(tick->world, state->frame_body);
    bool shifted = overlapping || (state->flags & STATE_UNSETTLED);
    if (overlapping || !survey.supported || !alive) {
        look_for_ground(tick->world, motor, state,
                        shifted && alive ? motor->settings->snap_distance : 0.0);
    }
}

void amble_put_down(amble_world *world, uint32_t index, vec3 foot) {
    character *self = world->population->characters[index];
    character_state *state = &self->state;
    capsule_motor motor;
    state->stance.foot = foot;
    state->stance.ground = NO_GROUND;
    state->velocity = world_velocity(state);
    state->frame_velocity = VEC3_ZERO;
    state->frame_body = NO_COLLIDER_ID;
    prepare_motor(&motor, world, index, self, &state->stance);
    motor.search.asker_foot = &foot;
    motor.search.cache = &self->cache;
    bool clear = amble_motor_place(&motor);
    if (!is_rising(state)) {
        look_for_ground(world, &motor, state, 0.0);
    }
    state->flags &= ~(uint32_t)(STATE_CRUSHED | STATE_SQUEEZED | STATE_CONTACTS_CHECKED);
    state->flags |= STATE_PLACED | (clear ? 0 : STATE_SQUEEZED);
    state->step_offset = state->previous_step_offset = 0.0;
    self->memo.filter_foot = state->previous_foot = state->stance.foot;
    self->memo.owed = VEC3_ZERO;
    self->memo.pusher_count = 0;
    self->memo.disturbed = true;
    self->memo.checked_revision = 0;
}

static bool is_parted_by_a_wall(const capsule_motor *motor, const stance *from, const stance *to) {
    search_scope fixed = motor->search;
    fixed.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    vec3 start = stance_capsule(from).center;
    contact wall;
    return amble_ray(&fixed, start, vec3_sub(stance_capsule(to).center, start), &wall);
}

bool amble_try_resize(capsule_motor *motor, character_state *state, double radius, double height) {
    stance *at = &state->stance;
    stance before = *at;
    at->radius = radius;
    at->height = height;
    /* With the same foot, a smaller capsule lies within the old one. */
    bool fits =
        (radius <= before.radius && height <= before.height) || !overlaps(motor, OVERLAP_SKINS);
    if (!fits && radius != before.radius) {
        /* A foot of another width meets slopes and walls elsewhere, and may shift for them. */
        fits = amble_motor_recover(motor) &&
               vec3_length(vec3_sub(at->foot, before.foot)) <=
                   2.0 * fabs(radius - before.radius) + motor->settings->skin &&
               !is_parted_by_a_wall(motor, &before, at);
    }
    if (!fits) {
        *at = before;
        return false;
    }
    /* Its centre has moved, and may now be in front of a one-sided face. */
    state->flags |= STATE_UNSETTLED | STATE_SQUEEZED;
    return true;
}
