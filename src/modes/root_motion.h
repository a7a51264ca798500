/* Root motion: a clip that sets the velocity, one tick at a time. */
#ifndef AMBLE_MODES_ROOT_MOTION_H
#define AMBLE_MODES_ROOT_MOTION_H

#include "character/tick.h"

/* Uses up the command's root motion. */
void amble_follow_clip(tick_context *tick);

/* In the first tick without any, the speed that the clip gave ends with it. */
void amble_end_clip(character_state *state);

ALWAYS_INLINE void notice_end_of_clip(character_state *state) {
    if ((state->flags & STATE_CLIP_PLAYS) && !state->command.use_root_motion) {
        amble_end_clip(state);
    }
}

#endif
