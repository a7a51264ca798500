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
    const footing *ground;
    double skin;
    uint32_t material; /* now at the ground's point; the lowest, if its own is no longer there */
} place_survey;

static void survey_contact(void *context, const contact *found) {
    place_survey *survey = context;
    survey->least_gap = min_of(survey->least_gap, found->gap);
    survey->supported |= vec3_dot(found->normal, survey->up) > 0.01;
    const footing *ground = survey->ground;
    if (found->party == ground->party && survey->material != ground->material &&
        (found->material == ground->material || found->material < survey->material) &&
        vec3_largest(vec3_sub(found->point, ground->point)) < survey->skin) {
        survey->material = found->material;
    }
}

static place_survey survey_place(const motor *mover) {
    place_survey survey = {mover->at->up,         1e300,   false, &mover->at->ground,
                           mover->settings->skin, NO_INDEX};
    capsule_shape capsule = stance_capsule(mover->at);
    amble_touch(&mover->how, &capsule, TOUCHING_SKINS * mover->settings->skin, survey_contact,
                &survey);
    return survey;
}

static bool overlaps(const motor *mover, double skins) {
    capsule_shape capsule = stance_capsule(mover->at);
    contact deepest;
    return amble_touch_deepest(&mover->how, &capsule, skins * mover->settings->skin, &deepest);
}

/* Only fixed geometry can show that a new place is a bad one. Searching on from a place that a
 * mover or a neighbour has since closed in on would lead through the nearest wall. */
static bool is_misplaced(motor *mover, const character_state *state) {
    if (!(state->flags & STATE_PLACED)) {
        return false;
    }
    uint32_t flags = mover->how.flags;
    mover->how.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    bool misplaced = overlaps(mover, CRUSH_SKINS);
    mover->how.flags = flags;
    return misplaced;
}

static void recover(tick *now) {
    character_state *state = now->state;
    motor *mover = &now->motor;
    bool clear = is_misplaced(mover, state) ? amble_motor_place(mover) : amble_motor_recover(mover);
    /* Other characters give way in their own time, and never crush. */
    if (!clear && mover->how.find_capsules) {
        mover->how.flags |= SEARCH_SKIP_CAPSULES;
        clear = amble_motor_recover(mover);
    }
    bool crushed = !clear && overlaps(mover, CRUSH_SKINS);
    mover->how.flags = SEARCH_SOLIDS;
    state->flags &= ~(uint32_t)(STATE_CRUSHED | STATE_SQUEEZED);
    state->flags |= (crushed ? STATE_CRUSHED : 0) | (clear ? 0 : STATE_SQUEEZED);
    now->memo->disturbed = true;
}

static void look_for_ground(const amble_world *world, motor *mover, character_state *state,
                            double reach) {
    amble_motor_find_ground(mover, reach);
    if (is_grounded(state) && (state->stance.ground.party != state->frame_body.party ||
                               !party_is_alive(world, state->frame_body))) {
        amble_adopt_ground_frame(world, state);
    }
}

void amble_resolve_overlap(tick *now) {
    vec3 from = now->state->stance.foot;
    recover(now);
    if (is_grounded(now->state) && !vec3_equal(from, now->state->stance.foot)) {
        amble_motor_find_ground(&now->motor, now->self->settings.snap_distance);
    }
}

void amble_check_place(tick *now) {
    character_state *state = now->state;
    motor *mover = &now->motor;
    /* It may come to lean on another character, whom the next tick need not see. */
    now->memo->checked_revision = mover->how.find_capsules ? 0 : now->world->revision;
    now->memo->disturbed = true;
    place_survey survey = survey_place(mover);
    bool overlapping =
        survey.least_gap < OVERLAP_SKINS * mover->settings->skin || (state->flags & STATE_SQUEEZED);
    if (overlapping) {
        recover(now);
    }
    bool placed = (state->flags & STATE_PLACED) != 0;
    if (!is_grounded(state)) {
        /* The floor may have been created after the character. */
        if (placed && !is_rising(state)) {
            look_for_ground(now->world, mover, state, 0.0);
            state->reported_ground = (state->flags & STATE_TELEPORTED) ? state->reported_ground
                                                                       : state->stance.ground.state;
        }
        return;
    }
    if (survey.material != NO_INDEX) {
        state->stance.ground.material = survey.material;
    }
    bool alive = party_is_alive(now->world, state->frame_body);
    bool shifted = overlapping || (state->flags & STATE_UNSETTLED);
    if (overlapping || !survey.supported || !alive) {
        look_for_ground(now->world, mover, state,
                        shifted && alive ? mover->settings->snap_distance : 0.0);
    }
}

void amble_put_down(amble_world *world, uint32_t index, vec3 foot) {
    character *self = world->population->characters[index];
    character_state *state = &self->state;
    motor mover;
    state->stance.foot = foot;
    state->stance.ground = NO_FOOTING;
    state->velocity = world_velocity(state);
    state->frame_velocity = VEC3_ZERO;
    state->frame_body = NO_PARTY_ID;
    prepare_motor(&mover, world, index, self, &state->stance);
    mover.how.asker_foot = &foot;
    mover.how.near = &self->near;
    bool clear = amble_motor_place(&mover);
    if (!is_rising(state)) {
        look_for_ground(world, &mover, state, 0.0);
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

static bool is_parted_by_a_wall(const motor *mover, const stance *from, const stance *to) {
    search fixed = mover->how;
    fixed.flags |= SEARCH_SKIP_MOVERS | SEARCH_SKIP_CAPSULES;
    vec3 start = stance_capsule(from).center;
    contact wall;
    return amble_ray(&fixed, start, vec3_sub(stance_capsule(to).center, start), &wall);
}

bool amble_try_resize(motor *mover, character_state *state, double radius, double height) {
    stance *at = &state->stance;
    stance before = *at;
    at->radius = radius;
    at->height = height;
    /* With the same foot, a smaller capsule lies within the old one. */
    bool fits =
        (radius <= before.radius && height <= before.height) || !overlaps(mover, OVERLAP_SKINS);
    if (!fits && radius != before.radius) {
        /* A foot of another width meets slopes and walls elsewhere, and may shift for them. */
        fits = amble_motor_recover(mover) &&
               vec3_length(vec3_sub(at->foot, before.foot)) <=
                   2.0 * fabs(radius - before.radius) + mover->settings->skin &&
               !is_parted_by_a_wall(mover, &before, at);
    }
    if (!fits) {
        *at = before;
        return false;
    }
    /* Its centre has moved, and may now be in front of a one-sided face. */
    state->flags |= STATE_UNSETTLED | STATE_SQUEEZED;
    return true;
}
