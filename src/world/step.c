#include "world/step.h"

#include "character/confine.h"
#include "character/forces.h"
#include "character/gravity.h"
#include "character/impact.h"
#include "character/place.h"
#include "character/report.h"
#include "character/ride.h"
#include "character/travel.h"
#include "crowd/member.h"
#include "modes/mode.h"
#include "modes/timed.h"
#include "world/batches.h"
#include "world/prefetch.h"

ALWAYS_INLINE void run_each(tick_context *tick, uint32_t phases) {
#define RUN(phase, function)                                                                       \
    ((phases & (phase)) ? (function(tick), prefetch_after_phase(tick, phase)) : (void)0)
    RUN(PHASE_OPEN, open_tick); /* before_update */
    RUN(PHASE_RIDE, ride);
    RUN(PHASE_RECOVER, check_place);
    RUN(PHASE_GRAVITY, sample_gravity);
    RUN(PHASE_GROUND, report_ground); /* on_ground_hit, after_ground_update */
    RUN(PHASE_MODE, run_mode);        /* update_rotation, update_velocity */
    RUN(PHASE_FORCES, amble_apply_forces);
    RUN(PHASE_CONFINE, confine);
    RUN(PHASE_TIMED, follow_timed_moves);
    RUN(PHASE_CROWD, join_crowd);
    RUN(PHASE_MOVE, amble_travel);
    RUN(PHASE_PUSHES, meet_crowd);
    RUN(PHASE_EXCHANGE, amble_exchange);
    RUN(PHASE_REPORT, amble_report_move); /* on_collide, after_update */
#undef RUN
}

NEVER_INLINE void run_some(tick_context *tick, uint32_t phases) {
    run_each(tick, phases);
}

/* The usual sets are compiled each on its own. */
static void run_phases(tick_context *tick, uint32_t phases) {
    switch (phases) {
    case ALL_PHASES:
        run_each(tick, ALL_PHASES);
        break;
    case PLANNING_PHASES:
        run_each(tick, PLANNING_PHASES);
        break;
    case ALL_PHASES - PLANNING_PHASES:
        run_each(tick, ALL_PHASES - PLANNING_PHASES);
        break;
    default:
        run_some(tick, phases);
    }
}

bool amble_step(amble_world *world, tick_context *only, uint32_t phases) {
    bool complete = true;
    if (only) {
        run_tick(only, run_phases, phases);
    } else {
        /* Nobody in a crowd moves until all have said how they mean to. */
        const population *all = world->population;
        bool any_tick =
            all->step_is_chosen || all->manual_count < world->character_slots.live_count;
        bool crowded = (phases & PHASE_CROWD) && all->solid_count > 1 && any_tick;
        uint32_t planning = crowded ? phases & PLANNING_PHASES : 0;
        complete = !crowded || amble_batches_plan(world, run_phases, planning);
        amble_batches_tick(world, run_phases, phases - planning, crowded);
    }
    return complete;
}
