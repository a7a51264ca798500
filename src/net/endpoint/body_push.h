/* What the characters' impulses of one tick do to a dynamic body. */
#ifndef AMBLE_NET_ENDPOINT_BODY_PUSH_H
#define AMBLE_NET_ENDPOINT_BODY_PUSH_H

#include "net/endpoint/endpoint.h"

typedef struct body_push {
    vec3 linear, angular; /* m/s and rad/s that they add */
} body_push;

void amble_push_add(body_push *push, const amble_world *world, const amble_impulse *impulse);

static inline bool push_is_zero(const body_push *push) {
    return vec3_is_zero(push->linear) && vec3_is_zero(push->angular);
}

#endif
