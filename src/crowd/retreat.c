#include "crowd/retreat.h"

#include "character/reshape.h"
#include "collision/scenery.h"
#include "motor/recover.h"

enum { MOST_RETREATING = 32 };

typedef struct retreat {
    uint32_t count;
    uint32_t indices[MOST_RETREATING];
    vec3 feet[MOST_RETREATING], headings[MOST_RETREATING]; /* from which they go back */
} retreat;

static uint32_t rank_in(const retreat *all, uint32_t index) {
    uint32_t rank = 0;
    while (rank < all->count && all->indices[rank] != index) {
        rank++;
    }
    return rank;
}

/* One that has yet to follow the step has not left its place. */
static bool join(retreat *all, const amble_world *world, uint32_t index) {
    const character_state *state = &character_at(world, index)->state;
    if (all->count == MOST_RETREATING || (state->flags & (STATE_BEHIND | STATE_CRUSHED))) {
        return false;
    }
    all->feet[all->count] = state->stance.foot;
    all->headings[all->count] = state->stance.heading;
    all->indices[all->count++] = index;
    return true;
}

/* How far the step has taken the place where it was. */
static vec3 drift_of_place(const tick_context *tick, const capsule_shape *capsule) {
    uint32_t ground = tick->state->stance.ground.collider;
    return collider_is_body(ground) && collider_is_alive(tick->world, tick->state->frame_body)
               ? amble_body_motion_of(&tick->world->bodies[ground], tick->state->previous_foot, 0.0,
                                      1.0)
               : vec3_scale(amble_scenery_velocity(&tick->motor.search, capsule, NO_COLLIDER),
                            tick->world->dt);
}

static bool go_back(tick_context *tick) {
    character_state *state = tick->state;
    stance *at = &state->stance;
    const stance stuck = *at;
    capsule_shape from = stance_capsule(&stuck);
    at->foot = vec3_add(state->previous_foot, drift_of_place(tick, &from));
    if (stance_turns(at) && vec3_equal(at->up, state->previous_up)) {
        at->heading = state->previous_facing;
    }
    if (!amble_motor_recover(&tick->motor)) {
        return false;
    }
    vec3 way = vec3_sub(stance_capsule(at).center, from.center);
    return vec3_length(way) < at->height && !amble_is_parted_by_a_wall(&tick->motor, &stuck, at);
}

/* Those who have gone back before it cannot give way again. */
static bool clear_place(retreat *all, const room_making *room, uint32_t rank) {
    tick_context tick;
    prepare_errand(&tick, room->world, all->indices[rank]);
    if (!go_back(&tick)) {
        return false;
    }
    amble_population_track(room->world, tick.index);
    uint32_t crushers = amble_count_crushers(room, &tick, tick.index);
    for (uint32_t i = 0; i < crushers; i++) {
        uint32_t other = crusher_of(&tick, i);
        uint32_t other_rank = rank_in(all, other);
        if (other_rank < rank || (other_rank == all->count && !join(all, room->world, other))) {
            return false;
        }
    }
    return true;
}

bool amble_retreat(const room_making *room, uint32_t index) {
    retreat all = {0};
    bool possible = join(&all, room->world, index);
    for (uint32_t rank = 0; possible && rank < all.count; rank++) {
        possible = clear_place(&all, room, rank);
    }
    for (uint32_t rank = 0; rank < all.count; rank++) {
        tick_context tick;
        prepare_errand(&tick, room->world, all.indices[rank]);
        stance *at = &tick.state->stance;
        if (possible) {
            tick.state->facing = stance_turns(at) ? at->heading : tick.state->facing;
            amble_note_displaced(&tick, all.feet[rank]);
        } else {
            at->foot = all.feet[rank];
            at->heading = all.headings[rank];
            amble_population_track(room->world, tick.index);
        }
    }
    return possible;
}
