#include "net/endpoint/body_push.h"

#include "collision/movers.h"

void amble_push_add(body_push *push, const amble_world *world, const amble_impulse *impulse) {
    const body_object *body = &world->bodies[impulse->body.index];
    if (body->kind != AMBLE_BODY_DYNAMIC) {
        return;
    }
    vec3 moment = quat_unrotate(
        body->pose.rotation,
        vec3_cross(vec3_sub(impulse->point, body_world_center(body)), impulse->impulse));
    const double *m = body->inverse_inertia;
    vec3 spin = {vec3_dot((vec3){m[0], m[1], m[2]}, moment),
                 vec3_dot((vec3){m[3], m[4], m[5]}, moment),
                 vec3_dot((vec3){m[6], m[7], m[8]}, moment)};
    push->linear = vec3_limit(
        vec3_add_scaled(push->linear, impulse->impulse, body->mass > 0.0 ? 1.0 / body->mass : 0.0),
        AMBLE_MAX_SPEED);
    push->angular = vec3_limit(vec3_add(push->angular, quat_rotate(body->pose.rotation, spin)),
                               AMBLE_MAX_SPEED);
}
