/* How errors leave the screen. */
#ifndef AMBLE_NET_CLIENT_FADING_H
#define AMBLE_NET_CLIENT_FADING_H

#include "base/trig.h"
#include "net/endpoint/endpoint.h"

#define FADE_EXPONENT 2.995732 /* ln 20: 5% is left after the fade time */

/* The share of an error on screen that outlasts a tick. */
static inline double fade_factor(const endpoint *end) {
    return end->def.fade_time == 0.0
               ? 0.0
               : amble_decay(FADE_EXPONENT * end->timing.dt / end->def.fade_time);
}

static inline vec3 fade(vec3 error, double kept) {
    return vec3_largest(error) < 1e-6 ? VEC3_ZERO : vec3_scale(error, kept);
}

#endif
