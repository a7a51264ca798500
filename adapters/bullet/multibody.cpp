#include "bullet/multibody.hpp"

#include "bullet/convert.hpp"

using amble_bullet::multibody_solver;

namespace {

/* A response this small beside the others is rounding. */
constexpr btScalar NEGLIGIBLE = 1e-4F;

btVector3 none() {
    return {0, 0, 0};
}

btVector3 axis(int index) {
    return btMatrix3x3::getIdentity()[index];
}

btScalar trace(const btMatrix3x3 &matrix) {
    return matrix[0][0] + matrix[1][1] + matrix[2][2];
}

btScalar largest_eigenvalue(btMatrix3x3 symmetric) {
    btMatrix3x3 axes;
    symmetric.diagonalize(axes, NEGLIGIBLE, 20);
    return btMax(symmetric[0][0], btMax(symmetric[1][1], symmetric[2][2]));
}

void wake(btMultiBody &body) {
    body.wakeUp();
    for (int i = -1; i < body.getNumLinks(); i++) {
        if (auto *collider = i < 0 ? body.getBaseCollider() : body.getLinkCollider(i)) {
            collider->activate();
        }
    }
}

} // namespace

/* Bullet's answers rest on what it worked out as its last step began, and on nothing before the
 * first. A step of no length brings that up to date, but would overwrite the joints' readings. */
void multibody_solver::prepare(btMultiBody &body) {
    jacobian.resize(6 + body.getNumDofs());
    change.resize(jacobian.size());
    feedback.resize(body.getNumLinks());
    for (int i = 0; i < body.getNumLinks(); i++) {
        feedback[i] = body.getLink(i).m_jointFeedback;
        body.getLink(i).m_jointFeedback = nullptr;
    }
    body.computeAccelerationsArticulatedBodyAlgorithmMultiDof(0, scalars, vectors, matrices, false,
                                                              false, false);
    for (int i = 0; i < body.getNumLinks(); i++) {
        body.getLink(i).m_jointFeedback = feedback[i];
    }
}

/* Sets `change` to what an impulse at the point and an angular one would do to all the rates. */
void multibody_solver::find_change(const btMultiBodyLinkCollider &link, const btVector3 &point,
                                   const btVector3 &impulse, const btVector3 &twist) {
    const btMultiBody &body = *link.m_multiBody;
    body.fillConstraintJacobianMultiDof(link.m_link, point, twist, impulse, &jacobian[0], scalars,
                                        vectors, matrices);
    body.calcAccelerationDeltasMultiDof(&jacobian[0], &change[0], scalars, vectors);
}

multibody_solver::velocity multibody_solver::velocity_at(const btMultiBodyLinkCollider &link,
                                                         const btVector3 &point,
                                                         const btScalar *rates) {
    const auto component = [&](const btVector3 &angular, const btVector3 &linear) {
        link.m_multiBody->fillConstraintJacobianMultiDof(link.m_link, point, angular, linear,
                                                         &jacobian[0], scalars, vectors, matrices);
        btScalar sum = 0;
        for (int i = 0; i < jacobian.size(); i++) {
            sum += jacobian[i] * rates[i];
        }
        return sum;
    };
    velocity result = {none(), none()};
    for (int i = 0; i < 3; i++) {
        result.linear[i] = component(none(), axis(i));
        result.angular[i] = component(axis(i), none());
    }
    return result;
}

multibody_solver::velocity multibody_solver::respond(const btMultiBodyLinkCollider &link,
                                                     const btVector3 &point,
                                                     const btVector3 &impulse,
                                                     const btVector3 &twist) {
    find_change(link, point, impulse, twist);
    return velocity_at(link, point, &change[0]);
}

/* The point at which an impulse turns the link least, by least squares. On a hinge every point of
 * the axis would do, and a slight pull towards the link's origin picks the nearest. */
btVector3 multibody_solver::find_center(const btMultiBodyLinkCollider &link,
                                        const btMatrix3x3 &inverse_inertia) {
    const btVector3 &origin = link.getWorldTransform().getOrigin();
    const btScalar scale = trace(inverse_inertia);
    if (!(scale > 0)) {
        return origin;
    }
    btMatrix3x3 normal = btMatrix3x3::getIdentity() * NEGLIGIBLE;
    btVector3 target = none();
    for (int i = 0; i < 3; i++) {
        btMatrix3x3 cross;
        axis(i).getSkewSymmetricMatrix(&cross[0], &cross[1], &cross[2]);
        const btMatrix3x3 turn_by_offset = inverse_inertia * cross * (1 / scale);
        normal += turn_by_offset.transposeTimes(turn_by_offset);
        target += respond(link, origin, axis(i), none()).angular / scale * turn_by_offset;
    }
    return origin + normal.inverse() * target;
}

/* Its mass is the least felt in any direction, so no impulse throws the link harder than meant. */
multibody_solver::free_body multibody_solver::fit(const btMultiBodyLinkCollider &link) {
    const btVector3 &origin = link.getWorldTransform().getOrigin();
    free_body fitted;
    for (int i = 0; i < 3; i++) {
        fitted.inverse_inertia[i] = respond(link, origin, none(), axis(i)).angular;
    }
    fitted.center = find_center(link, fitted.inverse_inertia);
    btMatrix3x3 mobility;
    for (int i = 0; i < 3; i++) {
        mobility[i] = respond(link, fitted.center, axis(i), none()).linear;
    }
    const btScalar by_turning = trace(fitted.inverse_inertia) * fitted.center.distance2(origin);
    fitted.inverse_mass = largest_eigenvalue(mobility);
    fitted.inverse_mass = fitted.inverse_mass > NEGLIGIBLE * by_turning ? fitted.inverse_mass : 0;
    return fitted;
}

void multibody_solver::read(btMultiBodyLinkCollider &link, amble_object_state *state) {
    if (link.isStaticOrKinematicObject() || link.getActivationState() == DISABLE_SIMULATION) {
        return;
    }
    btMultiBody &body = *link.m_multiBody;
    prepare(body);
    const free_body fitted = fit(link);
    if (fitted.inverse_mass == 0 && trace(fitted.inverse_inertia) == 0) {
        return; /* it is welded to a fixed base */
    }
    if (link.isActive()) {
        const velocity now = velocity_at(link, fitted.center, body.getVelocityVector());
        state->motion.linear_velocity = from_bullet(now.linear);
        state->motion.angular_velocity = from_bullet(now.angular);
    }
    const btTransform &pose = link.getWorldTransform();
    const btMatrix3x3 local =
        pose.getBasis().transposeTimes(fitted.inverse_inertia) * pose.getBasis();
    state->dynamic = true;
    state->mass = fitted.inverse_mass > 0 ? 1 / double(fitted.inverse_mass) : 0;
    state->center_of_mass = from_bullet(pose.invXform(fitted.center));
    for (int i = 0; i < 9; i++) {
        const btScalar entry = local[i / 3][i % 3];
        state->inverse_inertia[i] = i % 4 == 0 ? btMax(entry, btScalar(0)) : entry;
    }
}

void multibody_solver::push(btMultiBodyLinkCollider &link, const amble_impulse &impulse) {
    btMultiBody &body = *link.m_multiBody;
    wake(body);
    prepare(body);
    find_change(link, to_bullet(impulse.point), to_bullet(impulse.impulse), none());
    body.applyDeltaVeeMultiDof(&change[0], 1);

    const btVector3 shift = to_bullet(impulse.shift);
    if (shift.isZero()) {
        return;
    }
    /* For a second, at the rates that would move a free body by the shift. */
    const free_body fitted = fit(link);
    if (fitted.inverse_mass > 0) {
        find_change(link, fitted.center, shift / fitted.inverse_mass, none());
        body.stepPositionsMultiDof(1, nullptr, &change[0]);
        body.updateCollisionObjectWorldTransforms(rotations, vectors);
    }
}
