#include "crowd/room.h"

#include "motor/recover.h"

crowd_plan amble_plan_of(const room_making *room, uint32_t index) {
    const character *self = character_at(room->world, index);
    crowd_plan plan;
    amble_plan_describe(&plan, room->world, self, &self->state,
                        is_ticking(room, index) ? &self->memo : NULL);
    return plan;
}

void amble_note_displaced(const tick_context *tick, vec3 from) {
    tick->state->flags |= STATE_UNSETTLED;
    tick->memo->checked_revision = 0;
    wake(tick->self);
    if (tick->memo->begun) {
        tick->memo->owed = vec3_add(tick->memo->owed, vec3_sub(from, tick->state->stance.foot));
    }
    amble_population_track(tick->world, tick->index);
}

/* A manual one that has yet to follow the step is only expected where its plan has it. If it is
 * likely to be ticked, or stands on another, the last word waits until then. */
static bool counts_as_there(const room_making *room, uint32_t index, const crowd_plan *plan) {
    bool is_guess =
        plan->behind && (plan->carrier != NO_INDEX ||
                         (character_at(room->world, index)->state.flags & STATE_WAS_TICKED));
    return !comes_later(room, plan) && !(room->all_have_moved && is_guess);
}

typedef struct enclosure {
    const room_making *room;
    tick_context *tick;
    crowd_plan own;
} enclosure;

static void note_enclosing(void *context, uint32_t index) {
    enclosure *around = context;
    crowd_plan other = amble_plan_of(around->room, index);
    if (index != around->tick->index && counts_as_there(around->room, index, &other) &&
        plans_collide(&around->own, around->tick->index, &other, index)) {
        capsule_contact nearest = capsule_touch(&around->own.capsule, &other.capsule);
        neighbor added = {.separation = {nearest.normal, -nearest.gap},
                          .capsule = other.capsule,
                          .collider = COLLIDER_CHARACTER | index,
                          .stays_put = true};
        amble_neighbors_add(&around->tick->motor.neighbors, &added);
    }
}

void amble_find_enclosing(const room_making *room, tick_context *tick) {
    enclosure around = {room, tick, amble_plan_of(room, tick->index)};
    /* A way out may be a radius long. */
    bounds box = bounds_grow(search_box(room, &around.own), around.own.capsule.radius);
    amble_grid_visit(&room->world->grid, &box, note_enclosing, &around);
}

uint32_t amble_count_crushers(const room_making *room, tick_context *tick, uint32_t index) {
    prepare_errand(tick, room->world, index);
    amble_find_enclosing(room, tick);
    const neighbor_list *around = &tick->motor.neighbors;
    uint32_t count = 0;
    while (count < around->count && around->items[count].separation.offset > TOO_DEEP) {
        count++;
    }
    return count;
}

bool amble_slip_out(tick_context *tick) {
    vec3 from = tick->state->stance.foot;
    if (!amble_motor_squeeze_out(&tick->motor, SHOVE_MARGIN - ALLOWED_OVERLAP)) {
        return false;
    }
    amble_note_displaced(tick, from);
    return true;
}
