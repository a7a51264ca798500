/* One character's tick, and the parts that it is made of. */
#ifndef AMBLE_CHARACTER_TICK_H
#define AMBLE_CHARACTER_TICK_H

#include "base/trig.h"
#include "character/lookahead.h"
#include "character/population.h"
#include "world/movers.h"

/* How a tick sees other characters. */
typedef enum company {
    COMPANY_NONE,
    COMPANY_CROWD, /* as the pairs of a world step */
    COMPANY_FIXED  /* as capsules that stand where they are */
} company;

typedef struct tick {
    amble_world *world;
    character *self;
    character_state *state; /* its own, but for a dry run */
    tick_memo *memo;
    outbox *out;             /* null: the tick has no effect on anything else */
    const character *coming; /* the one after next in a world step, for lookahead.h; or null */
    uint32_t index;
    company others;
    bool is_move; /* the game owns the velocity */
    double dt;
    double push_budget;    /* N s that its legs can still give in this tick */
    vec3 arrival_velocity; /* in world axes, before the move met anything */
    motor motor;
    double closing_speeds[MAX_HITS];
    grid_notes neighbors;
} tick;

/* What is nearer than this many skins is touching. */
#define TOUCHING_SKINS 2.5

void amble_find_other_characters(const search *how, probe *query);

ALWAYS_INLINE void prepare_search(search *how, const amble_world *world, uint32_t index,
                                  const character *self, const stance *at) {
    how->world = world;
    how->near = NULL;
    how->velocity = &self->state.velocity;
    how->mask = self->def.mask;
    how->flags = SEARCH_SOLIDS;
    how->only_party = NO_PARTY;
    how->skip_party = NO_PARTY;
    how->shift_count = 0;
    how->find_capsules = NULL;
    how->capsule_notes = NULL;
    how->own_party = PARTY_CAPSULE | index;
    how->filter = self->def.filter;
    how->filter_context = self->def.context;
    how->asker_foot = &at->foot;
    how->asker_up = &at->up;
    how->asker_radius = at->radius;
    how->asker_height = at->height;
    how->asker = world_character_id(world, index);
    how->asker_user_data = self->def.user_data;
}

ALWAYS_INLINE void prepare_motor(motor *mover, const amble_world *world, uint32_t index,
                                 const character *self, stance *at) {
    prepare_search(&mover->how, world, index, self, at);
    mover->at = at;
    mover->settings = &self->settings;
    mover->flags = 0;
    mover->slide_reach = 2.0 * self->settings.skin;
    mover->fence_count = 0;
    mover->worn = false;
    mover->landed = false;
    mover->hit_count = 0;
    mover->step_count = 0;
}

ALWAYS_INLINE void prepare_tick(tick *now, amble_world *world, uint32_t index, outbox *out,
                                company others) {
    character *self = world->population->characters[index];
    now->world = world;
    now->self = self;
    now->state = &self->state;
    now->memo = &self->memo;
    now->out = out;
    now->coming = NULL;
    now->index = index;
    now->others = others;
    now->is_move = false;
    now->dt = self->memo.dt;
    prepare_motor(&now->motor, world, index, self, &self->state.stance);
    now->motor.how.near = &self->near;
    now->motor.how.asker_foot = &self->memo.filter_foot;
    now->motor.how.shifts = self->memo.shifts;
    now->motor.how.shift_count = self->memo.begun ? self->memo.shift_count : 0;
    if (others == COMPANY_FIXED && self->def.solid) {
        now->motor.how.find_capsules = amble_find_other_characters;
        now->motor.how.capsule_notes = &now->neighbors;
        now->neighbors.revision = 0;
    }
}

ALWAYS_INLINE bool is_grounded(const character_state *state) {
    return state->stance.ground.state != AMBLE_GROUND_AIR;
}

/* Stable, and not about to take off. */
ALWAYS_INLINE bool is_standing(const character_state *state) {
    return state->stance.ground.state == AMBLE_GROUND_STABLE &&
           !(state->flags & STATE_LEAVING_GROUND);
}

ALWAYS_INLINE vec3 world_velocity(const character_state *state) {
    return vec3_add(state->velocity, state->frame_velocity);
}

/* A shorter tick, in seconds, counts as none. */
#define SHORTEST_TICK 1e-9

#define MAX_CAPSULE_SIZE 1000.0
#define FIRST_CHARACTER_DEF_SIZE SIZE_THROUGH(amble_character_def, reserved_pointer)

/* In m/s or m/s^2, on each axis. */
#define MAX_PENDING_FORCE 1e9

ALWAYS_INLINE double ground_grip(const amble_world *world, const character_state *state) {
    uint32_t material = state->stance.ground.material;
    return material < world->slips.capacity ? 1.0 - world->slips.items[material] : 1.0;
}

/* tick.c: the first phase, then the second up to the move, then the rest. */
void amble_tick_begin(tick *now, double dt, uint32_t flags);
void amble_tick_plan(tick *now);
void amble_tick_finish(tick *now);
void amble_tick_whole(tick *now, double dt, uint32_t flags);

/* The parts of those that the move level shares. */
void amble_tick_open(tick *now, double dt, uint32_t flags, bool rides);
void amble_tick_move(tick *now, vec3 displacement);

/* riding.c */
void amble_ride_ground(tick *now);
void amble_board_ground(tick *now);
void amble_give_way_to_movers(tick *now);
void amble_adopt_ground_frame(const amble_world *world, character_state *state);
vec3 amble_party_velocity(const amble_world *world, uint32_t party, vec3 point);

/* standing.c */
void amble_check_place(tick *now);
void amble_resolve_overlap(tick *now);
void amble_put_down(amble_world *world, uint32_t index, vec3 foot);
bool amble_try_resize(motor *mover, character_state *state, double radius, double height);

/* gravity.c */
vec3 amble_gravity_at(const amble_world *world, const character *self, amble_character_id id,
                      vec3 point);
void amble_turn_up(tick *now, vec3 target, double most_radians);

/* forces.c */
void amble_apply_forces(tick *now);
void amble_knock_back(tick *now, const contact *by, double speed);

/* impact.c and weight.c */
void amble_exchange_impulses(tick *now);
void amble_press_on_ground(tick *now, bool boarded);
void amble_give_impulse(tick *now, uint32_t body_index, vec3 impulse, vec3 point, vec3 shift);

/* events.c and touching.c */
amble_event *amble_raise_event(tick *now, amble_event_type type, party_id other,
                               const contact *where);
amble_hit amble_describe_hit(const tick *now, uint32_t index);
void amble_raise_move_events(tick *now, const footing *before);
void amble_update_contacts(tick *now, bool moved);
void amble_update_sensors(tick *now);
bool amble_was_touching(const character_state *state, uint32_t party);

/* walker.c */
void amble_walker_turn(character *self);
amble_result amble_walker_check_command(amble_world *world, const amble_command *command);
void amble_walker_steer(amble_world *world, uint32_t index, character *self);

/* settings.c */
amble_result amble_settings_read(amble_world *world, const amble_character_def *given,
                                 amble_character_def *def);
void amble_settings_apply(character *self, const amble_character_def *def);
void amble_settings_update_rates(character *self, double dt);

/* Between the foot and the position that the game sees. */
ALWAYS_INLINE vec3 center_offset_of(const character *self, vec3 up, vec3 facing) {
    vec3 offset = self->def.center_offset;
    return vec3_is_zero(offset)
               ? VEC3_ZERO
               : vec3_add_scaled(vec3_add_scaled(vec3_scale(up, offset.y), facing, offset.z),
                                 vec3_cross(up, facing), offset.x);
}

ALWAYS_INLINE vec3 public_position(const character *self, const character_state *state) {
    return vec3_sub(state->stance.foot, center_offset_of(self, state->stance.up, state->facing));
}

#endif
