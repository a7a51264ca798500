#include "run/recording.h"

enum { MAX_POINTS = 6000 };

bool recording_add(recording *film, const stage *live, problem *error) {
    const scene *script = live->script;
    const bool due =
        live->tick % (1 + script->tick_count / MAX_POINTS) == 0 || live->tick == script->tick_count;
    bool done = true;
    for (uint32_t i = 0; done && i < script->character_count && i < RECORDED_TRACKS; i++) {
        track *way = &film->characters[i];
        if (live->tick > 0 && scene_input_at(&script->characters[i], live->tick - 1).has_teleport) {
            way->teleported = true;
        }
        if (due) {
            const amble_character_state state = stage_character_state(live, i);
            done = track_add_character(way, &state, error);
        }
    }
    for (uint32_t i = 0; done && due && i < live->mover_count && i < RECORDED_TRACKS; i++) {
        const amble_body_motion motion = stage_body_motion(live, live->movers[i]);
        done = track_add(&film->movers[i],
                         (track_point){.pose = {motion.position, motion.rotation}}, error);
    }
    return done;
}

void recording_free(recording *film) {
    for (size_t i = 0; i < RECORDED_TRACKS; i++) {
        free(film->characters[i].points);
        free(film->movers[i].points);
    }
}
