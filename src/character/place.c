#include "character/place.h"

#include "character/frame.h"

#include "motor/ground.h"
#include "motor/recover.h"
#include "motor/slide.h"

/* m/s upwards that are only the rounding of a level velocity. */
#define LEVEL_SPEED_ERROR 1e-4

static bool is_rising(const character_state *state) {
    return vec3_dot(state->velocity, state->stance.up) > LEVEL_SPEED_ERROR;
}

typedef struct place_survey {
    vec3 up;
    double least_gap;
    bool supported, touches_ground;
    const ground_contact *ground;
    uint32_t
        material; /* that its piece of ground now has; the lowest, if its own is not among them */
} place_survey;

static void survey_contact(void *context, const contact *found) {
    place_survey *survey = context;
    survey->least_gap = min_of(survey->least_gap, found->gap);
    survey->supported |= vec3_dot(found->normal, survey->up) > 0.5 * LEAST_SUPPORT_COSINE;
    const ground_contact *ground = survey->ground;
    survey->touches_ground |= found->collider == ground->collider;
    /* A step as high as its radius is first met level with its side. */
    survey->supported |= found->collider == ground->collider &&
                         vec3_dot(found->normal, ground->contact_normal) > UNDERFOOT_COSINE;
    if (found->collider == ground->collider && found->piece == ground->piece &&
        survey->material != ground->material &&
        (found->material == ground->material || found->material < survey->material)) {
        survey->material = found->material;
    }
}

static place_survey survey_place(const capsule_motor *motor) {
    place_survey survey = {motor->at->up, 1e300, false, false, &motor->at->ground, NO_INDEX};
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

/* Only scenery can show that a new place is a bad one. Searching on from a place that a pusher has
 * since closed in on would lead through the nearest wall. */
static bool is_misplaced(const tick_context *tick) {
    return (tick->state->flags & STATE_PLACED) && tick->memo->pushes.count == 0 &&
           overlaps(&tick->motor, CRUSH_SKINS);
}

bool amble_is_in_a_crush(const tick_context *tick) {
    return overlaps(&tick->motor, CRUSH_SKINS);
}

static void recover(tick_context *tick) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    vec3 from = state->stance.foot;
    bool clear = is_misplaced(tick) ? amble_motor_place(motor) : amble_motor_recover(motor);
    if (!clear) {
        amble_motor_endure_squeeze(motor);
    }
    bool crushed = !clear && amble_is_in_a_crush(tick);
    state->flags &= ~(uint32_t)(STATE_CRUSHED | STATE_SQUEEZED);
    state->flags |= (crushed ? STATE_CRUSHED : 0) | (clear ? 0 : STATE_SQUEEZED);
    tick->memo->ejected |= vec3_length(vec3_sub(state->stance.foot, from)) > state->stance.radius;
    tick->memo->disturbed = true;
}

static void look_for_ground(tick_context *tick, double reach) {
    amble_motor_find_ground(&tick->motor, reach);
    amble_follow_ground_change(tick);
}

void amble_resolve_overlap(tick_context *tick) {
    vec3 from = tick->state->stance.foot;
    recover(tick);
    if (is_grounded(tick->state) && !vec3_equal(from, tick->state->stance.foot)) {
        amble_motor_find_ground(&tick->motor, tick->self->settings.snap_distance);
    }
}

bool amble_place_has_changed(const amble_world *world, const character *self, const stance *at,
                             tick_memo *memo) {
    /* Its ground may lie a step below what it touches. */
    const motor_settings *settings = &self->settings;
    capsule_shape capsule = stance_capsule(at);
    bounds box =
        bounds_sweep(capsule_bounds(&capsule, 2.0 * TOUCHING_SKINS * settings->skin),
                     vec3_scale(at->up, -max_of(settings->step_height, settings->snap_distance)));
    if (world_has_changed(world, memo->checked_revision, &box)) {
        return true;
    }
    memo->checked_revision = world->revision;
    return false;
}

bool amble_filters_have_changed(const tick_context *tick) {
    const search_scope *search = &tick->motor.search;
    capsule_shape capsule = stance_capsule(&tick->state->stance);
    bounds box = capsule_bounds(&capsule, TOUCHING_SKINS * tick->self->settings.skin);
    search_cover(search, &box);
    amble_search_ask_filters(search);
    /* With too many bodies near, it keeps no answers. */
    bool changed = search->cache->answers_changed || (search->cache->kinds & NEAR_TOO_MANY);
    search->cache->answers_changed = (search->cache->kinds & NEAR_TOO_MANY) != 0;
    return changed;
}

/* After a restore, the handle of its ground may mean a body that is somewhere else. */
static bool is_near_its_ground(const capsule_motor *motor) {
    const motor_settings *settings = motor->settings;
    capsule_shape capsule = stance_capsule(motor->at);
    search_scope only = search_only(&motor->search, motor->at->ground.collider);
    contact nearest;
    return amble_touch_deepest(
        &only, &capsule, max_of(settings->step_height, settings->snap_distance) + motor->at->radius,
        &nearest);
}

void amble_survey_place(tick_context *tick) {
    character_state *state = tick->state;
    capsule_motor *motor = &tick->motor;
    tick->memo->checked_revision = tick->world->revision;
    tick->memo->disturbed = true;
    place_survey survey = survey_place(motor);
    bool overlapping =
        survey.least_gap < OVERLAP_SKINS * motor->settings->skin || (state->flags & STATE_SQUEEZED);
    if (overlapping) {
        recover(tick);
        /* Its new place may be in front of one-sided faces that it was behind. */
        tick->memo->checked_revision = 0;
    }
    if (!is_grounded(state)) {
        /* The floor may have been created after the character. */
        if ((state->flags & STATE_PLACED) && !is_rising(state)) {
            look_for_ground(tick, 0.0);
        }
        return;
    }
    if (survey.material != NO_INDEX) {
        state->stance.ground.material = survey.material;
    }
    bool alive = collider_is_alive(tick->world, state->frame_body);
    bool shifted = overlapping || (state->flags & STATE_UNSETTLED);
    bool leans = carrier_of(state) != NO_INDEX || (state->flags & STATE_LEANING);
    if (!alive || (!leans && (overlapping || !survey.supported ||
                              (!survey.touches_ground && !is_near_its_ground(motor))))) {
        look_for_ground(tick, shifted && alive ? motor->settings->snap_distance : 0.0);
    }
}

void amble_put_down(amble_world *world, uint32_t index, vec3 foot, bool at_rest) {
    character *self = character_at(world, index);
    character_state *state = &self->state;
    bool stays_down = at_rest || is_standing(state);
    state->stance.foot = foot;

    tell_filters(&self->memo, foot);
    state->stance.ground = NO_GROUND;
    amble_adopt_frame(state, NO_COLLIDER_ID, VEC3_ZERO);
    tick_context tick;
    prepare_tick(&tick, world, index, NULL);
    tick.motor.search.exceptions = NULL;
    bool clear = amble_motor_place(&tick.motor);
    stance placed = state->stance;
    look_for_ground(&tick, 0.0);
    if (!stays_down && is_rising(state)) {
        state->stance = placed;
    }
    state->flags &= ~(uint32_t)(STATE_CRUSHED | STATE_SQUEEZED | STATE_CONTACTS_CHECKED |
                                STATE_BEHIND | STATE_LEANING);
    state->flags |= STATE_PLACED | STATE_RODE | (clear ? 0 : STATE_SQUEEZED);
    state->velocity = at_rest ? VEC3_ZERO : state->velocity;
    state->step_offset = state->previous_step_offset = state->missed_time = 0.0;
    state->previous_foot = state->stance.foot;
    state->plane_offset = vec3_dot(foot, self->settings.plane_normal);
    state->unheld = VEC3_ZERO;
    tell_filters(&self->memo, state->stance.foot);
    self->memo.only_shifted = false;
    self->memo.owed = VEC3_ZERO;
    self->memo.pushes.count = 0;
    self->memo.disturbed = true;
    self->memo.checked_revision = 0;
}

void amble_nudge(tick_context *tick, vec3 displacement) {
    capsule_motor *motor = &tick->motor;
    const stance *at = motor->at;
    float_motor(tick);
    displacement = keep_to_plane(motor->settings, displacement);
    if (at->ground.state == AMBLE_GROUND_STABLE) {
        double rise =
            -vec3_dot(displacement, at->ground.normal) / vec3_dot(at->up, at->ground.normal);
        displacement = vec3_add_scaled(displacement, at->up, rise);
        amble_motor_walk(motor, &displacement);
    } else {
        amble_motor_fly(motor, &displacement);
    }
    amble_follow_ground_change(tick);
    tick->state->flags |= motor->worn ? STATE_SQUEEZED : 0;
    motor->hit_count = motor->step_count = 0;
    motor->worn = motor->landed = false;
}
