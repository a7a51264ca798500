/* Reads and pushes the links of a btMultiBody.
 *
 * Amble knows only free bodies. A link is shown to it as the free body that answers impulses most
 * nearly as the link does with all that is joined to it. That is exact for a lone or welded link
 * and for a door on a hinge. Impulses go through the joints in any case. */
#ifndef AMBLE_BULLET_MULTIBODY_HPP
#define AMBLE_BULLET_MULTIBODY_HPP

#include "amble/adapter.h"

#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

namespace amble_bullet {

/* It holds only room to work in. */
class multibody_solver {
public:
    /* Its velocity and mass. */
    void read(btMultiBodyLinkCollider &link, amble_object_state *state);
    void push(btMultiBodyLinkCollider &link, const amble_impulse &impulse);

private:
    /* In world axes; `linear` is that of a point of the link. */
    struct velocity {
        btVector3 linear, angular;
    };

    struct free_body {
        btVector3 center; /* in the world */
        btScalar inverse_mass;
        btMatrix3x3 inverse_inertia; /* in world axes */
    };

    void prepare(btMultiBody &body);
    void find_change(const btMultiBodyLinkCollider &link, const btVector3 &point,
                     const btVector3 &impulse, const btVector3 &twist);
    velocity velocity_at(const btMultiBodyLinkCollider &link, const btVector3 &point,
                         const btScalar *rates);
    velocity respond(const btMultiBodyLinkCollider &link, const btVector3 &point,
                     const btVector3 &impulse, const btVector3 &twist);
    btVector3 find_center(const btMultiBodyLinkCollider &link, const btMatrix3x3 &inverse_inertia);
    free_body fit(const btMultiBodyLinkCollider &link);

    /* Each has an entry for the base's six freedoms and for each of the joints'. */
    btAlignedObjectArray<btScalar> jacobian, change;

    btAlignedObjectArray<btMultiBodyJointFeedback *> feedback;
    btAlignedObjectArray<btScalar> scalars;
    btAlignedObjectArray<btVector3> vectors;
    btAlignedObjectArray<btMatrix3x3> matrices;
    btAlignedObjectArray<btQuaternion> rotations;
};

} // namespace amble_bullet

#endif
