/* Reads and pushes a btRigidBody. */
#ifndef AMBLE_BULLET_RIGID_BODY_HPP
#define AMBLE_BULLET_RIGID_BODY_HPP

#include "amble/adapter.h"

class btRigidBody;

namespace amble_bullet {

/* Its velocity and mass. */
void read_rigid_body(const btRigidBody &body, amble_object_state *state);
void push_rigid_body(btRigidBody &body, const amble_impulse &impulse);

} // namespace amble_bullet

#endif
