#include "bullet/rigid_body.hpp"

#include "algebra/vector.h"
#include "bullet/convert.hpp"

#include <BulletDynamics/Dynamics/btRigidBody.h>

namespace {

/* One that is left out of the simulation would keep every impulse for when it returns. */
bool is_simulated(const btRigidBody &body) {
    return !body.isStaticOrKinematicObject() && body.getInvMass() > 0 &&
           body.getActivationState() != DISABLE_SIMULATION;
}

/* Before its first substep, Bullet puts a kinematic body where it will be after the last, and notes
 * that pose and the velocity. If either differs now, the game moves the body in each substep. */
bool was_placed_for_all_substeps(const btRigidBody &body) {
    return body.isKinematicObject() &&
           body.getWorldTransform() == body.getInterpolationWorldTransform() &&
           body.getLinearVelocity() == body.getInterpolationLinearVelocity();
}

} // namespace

/* Bullet keeps a body's centre of mass at its origin, and its inertia along its axes. */
void amble_bullet::read_rigid_body(const btRigidBody &body, amble_object_state *state) {
    state->dynamic = is_simulated(body);
    if (body.isActive() && (state->dynamic || body.isKinematicObject())) {
        state->motion.linear_velocity = from_bullet(body.getLinearVelocity());
        state->motion.angular_velocity = from_bullet(body.getAngularVelocity());
        state->placed_ahead = was_placed_for_all_substeps(body);
    }
    if (state->dynamic) {
        state->mass = body.getLinearFactor().isZero() ? 0 : 1 / double(body.getInvMass());
        state->turn_freedom = from_bullet(body.getAngularFactor());
        for (int i = 0; i < 3; i++) {
            state->inverse_inertia[4 * i] = body.getInvInertiaDiagLocal()[i];
        }
    }
}

void amble_bullet::push_rigid_body(btRigidBody &body, const amble_impulse &impulse) {
    const amble_vec3 arm =
        vector_subtract(impulse.point, from_bullet(body.getCenterOfMassPosition()));
    body.activate();
    body.applyImpulse(to_bullet(impulse.impulse), to_bullet(arm));
    body.translate(to_bullet(impulse.shift) * body.getLinearFactor());
}
