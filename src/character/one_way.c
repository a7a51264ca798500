#include "character/one_way.h"

/* m. The search for a body's nearest point widens from the first of these to the second. */
#define FIRST_RANGE 0.5
#define LAST_RANGE 512.0

/* A capsule that is deeper in than this is passing through. */
#define PASSING_SKINS 1.0

/* The answer holds for a whole tick: the body is solid if the character began it above, as the body
 * saw it, and clear. */
bool amble_one_way_holds_up(const search_scope *search, uint32_t index) {
    const character *self = character_at(search->world, search->asker.index);
    const tick_memo *memo = search->asker_memo;
    if (memo && memo->drops) {
        return false;
    }
    stance at = {.foot = memo ? memo->first_foot : *search->asker_foot,
                 .up = *search->asker_up,
                 .radius = search->asker_radius,
                 .height = search->asker_height,
                 .form = self->state.stance.form,
                 .length = self->state.stance.length,
                 .heading = vec3_level_direction(memo && memo->begun ? self->state.previous_facing
                                                                     : self->state.facing,
                                                 *search->asker_up)};
    const body_object *body = &search->world->bodies[index];
    if (memo && memo->rides) {
        at.foot = vec3_add(at.foot, amble_body_motion_of(body, stance_anchor(&at), 0.0, 1.0));
    }
    const search_scope only = {.world = search->world,
                               .mask = UINT64_MAX,
                               .flags = SEARCH_SOLIDS | SEARCH_UNFILTERED,
                               .only_body = index,
                               .asker_foot = &at.foot,
                               .asker_up = &at.up};
    capsule_shape capsule = stance_capsule(&at);
    contact nearest;
    double range = FIRST_RANGE;
    while (!amble_touch_deepest(&only, &capsule, range, &nearest)) {
        range *= 4.0;
        if (range > LAST_RANGE) {
            return false;
        }
    }
    /* An edge holds it up as far out as it could stand on that. */
    double overhang =
        min_of((self->settings.ledge_overhang + self->settings.skin) / at.radius, 1.0);
    double least_cosine = min_of(self->settings.walkable_cosine, sqrt(1.0 - overhang * overhang));
    return nearest.gap > -PASSING_SKINS * self->settings.skin &&
           vec3_dot(nearest.normal, at.up) >= max_of(least_cosine, LEAST_SUPPORT_COSINE);
}

void amble_drop_through(tick_context *tick) {
    character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    set_flags(state, STATE_DROPS, false);
    tick->memo->drops = true;
    tick->self->cache.asked = false;
    if (collider_is_body(ground->collider) && tick->world->bodies[ground->collider].one_way) {
        /* Gravity alone would leave it on top as the next tick begins. */
        state->flags |= STATE_LEAVING_GROUND;
        state->air_time = max_of(state->air_time, tick->self->def.coyote_time + 1.0);
        tick->memo->owed = vec3_add_scaled(tick->memo->owed, ground->contact_normal,
                                           -(2.0 + PASSING_SKINS) * tick->self->settings.skin);
    }
}
