/* A walled yard with stairs, slopes, movers of each kind, a sensor and a few characters. Its inputs
 * depend only on the scene's tick, so any stretch of it can be played again. */
#ifndef AMBLE_TESTS_BUSY_SCENE_H
#define AMBLE_TESTS_BUSY_SCENE_H

#include "support/scene.h"

enum { BUSY_CHARACTERS = 10 };

typedef struct busy_scene {
    scene *scene;
    amble_body_id lift, pusher, swing;
    uint64_t impulse_digest; /* of every impulse that the crate took, in order */
} busy_scene;

busy_scene *busy_scene_create(scene *s);

/* Gives the inputs of the next tick. */
void busy_scene_steer(busy_scene *busy);

void busy_scene_run(busy_scene *busy, int ticks);

/* Folds bytes into a running FNV-1a hash. */
uint64_t digest(uint64_t so_far, const void *bytes, size_t size);

/* Of the events of the latest step, in order. */
uint64_t event_digest(const scene *s);

#endif
