/* One character's tick, and the parts that it is made of. */
#ifndef AMBLE_CHARACTER_TICK_H
#define AMBLE_CHARACTER_TICK_H

#include "base/trig.h"
#include "character/lookahead.h"
#include "character/population.h"
#include "collision/movers.h"

/* How a tick sees other characters. */
typedef enum company {
    COMPANY_NONE,
    COMPANY_CROWD, /* as the pairs of a world step */
    COMPANY_FIXED  /* as capsules that stand where they are */
} company;

typedef struct tick_context {
    amble_world *world;
    character *self;
    character_state *state; /* its own, but for a dry run */
    tick_memo *memo;
    tick_output *out;        /* null: the tick has no effect on anything else */
    const character *coming; /* the one after next in a world step, for lookahead.h; or null */
    uint32_t index;
    company others;
    bool is_move; /* the game owns the velocity */
    double dt;
    double push_budget;    /* N s that its legs can still give in this tick */
    vec3 arrival_velocity; /* in world axes, before the move met anything */
    capsule_motor motor;
    double closing_speeds[MAX_HITS];
    grid_notes neighbors;
} tick_context;

/* What is nearer than this many skins is touching. */
#define TOUCHING_SKINS 2.5

void amble_find_other_characters(const search_scope *search, probe *query);

ALWAYS_INLINE void prepare_search(search_scope *search, const amble_world *world, uint32_t index,
                                  const character *self, const stance *at) {
    search->world = world;
    search->cache = NULL;
    search->velocity = &self->state.velocity;
    search->mask = self->def.mask;
    search->flags = SEARCH_SOLIDS;
    search->only_collider = NO_COLLIDER;
    search->skip_collider = NO_COLLIDER;
    search->shift_count = 0;
    search->find_capsules = NULL;
    search->capsule_notes = NULL;
    search->own_collider = COLLIDER_CHARACTER | index;
    search->filter = self->def.filter;
    search->filter_context = self->def.context;
    search->asker_foot = &at->foot;
    search->asker_up = &at->up;
    search->asker_radius = at->radius;
    search->asker_height = at->height;
    search->asker = world_character_id(world, index);
    search->asker_user_data = self->def.user_data;
}

ALWAYS_INLINE void prepare_motor(capsule_motor *motor, const amble_world *world, uint32_t index,
                                 const character *self, stance *at) {
    prepare_search(&motor->search, world, index, self, at);
    motor->at = at;
    motor->settings = &self->settings;
    motor->flags = 0;
    motor->slide_reach = 2.0 * self->settings.skin;
    motor->fence_count = 0;
    motor->worn = false;
    motor->landed = false;
    motor->hit_count = 0;
    motor->step_count = 0;
}

ALWAYS_INLINE void prepare_tick(tick_context *tick, amble_world *world, uint32_t index,
                                tick_output *out, company others) {
    character *self = world->population->characters[index];
    tick->world = world;
    tick->self = self;
    tick->state = &self->state;
    tick->memo = &self->memo;
    tick->out = out;
    tick->coming = NULL;
    tick->index = index;
    tick->others = others;
    tick->is_move = false;
    tick->dt = self->memo.dt;
    prepare_motor(&tick->motor, world, index, self, &self->state.stance);
    tick->motor.search.cache = &self->cache;
    tick->motor.search.asker_foot = &self->memo.filter_foot;
    tick->motor.search.shifts = self->memo.shifts;
    tick->motor.search.shift_count = self->memo.begun ? self->memo.shift_count : 0;
    if (others == COMPANY_FIXED && self->def.solid) {
        tick->motor.search.find_capsules = amble_find_other_characters;
        tick->motor.search.capsule_notes = &tick->neighbors;
        tick->neighbors.revision = 0;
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
void amble_tick_begin(tick_context *tick, double dt, uint32_t flags);
void amble_tick_plan(tick_context *tick);
void amble_tick_finish(tick_context *tick);
void amble_tick_whole(tick_context *tick, double dt, uint32_t flags);

/* The parts of those that the move level shares. */
void amble_tick_open(tick_context *tick, double dt, uint32_t flags, bool rides);
void amble_tick_move(tick_context *tick, vec3 displacement);

/* riding.c */
void amble_ride_ground(tick_context *tick);
void amble_board_ground(tick_context *tick);
void amble_give_way_to_movers(tick_context *tick);
void amble_adopt_ground_frame(const amble_world *world, character_state *state);
vec3 amble_collider_velocity(const amble_world *world, uint32_t collider, vec3 point);

/* standing.c */
void amble_check_place(tick_context *tick);
void amble_resolve_overlap(tick_context *tick);
void amble_put_down(amble_world *world, uint32_t index, vec3 foot);
bool amble_try_resize(capsule_motor *motor, character_state *state, double radius, double height);

/* gravity.c */
vec3 amble_gravity_at(const amble_world *world, const character *self, amble_character_id id,
                      vec3 point);
void amble_turn_up(tick_context *tick, vec3 target, double most_radians);

/* forces.c */
void amble_apply_forces(tick_context *tick);
void amble_knock_back(tick_context *tick, const contact *by, double speed);

/* impact.c and weight.c */
void amble_exchange_impulses(tick_context *tick);
void amble_press_on_ground(tick_context *tick, bool boarded);
void amble_give_impulse(tick_context *tick, uint32_t body_index, vec3 impulse, vec3 point,
                        vec3 shift);

/* events.c and touching.c */
amble_event *amble_raise_event(tick_context *tick, amble_event_type type, collider_id other,
                               const contact *where);
amble_hit amble_describe_hit(const tick_context *tick, uint32_t index);
void amble_raise_move_events(tick_context *tick, const ground_contact *before);
void amble_update_contacts(tick_context *tick, bool moved);
void amble_update_sensors(tick_context *tick);
bool amble_was_touching(const character_state *state, uint32_t collider);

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
