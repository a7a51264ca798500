/* A character pushes a crate across a floor that Bullet holds. */
#include "hero.h"

#include <amble/bullet.h>
#include <btBulletDynamicsCommon.h>

int main() {
    /* The game's own world. */
    btStaticPlaneShape plane({0, 1, 0}, 0);
    btRigidBody floor(0, nullptr, &plane);
    btBoxShape cube({0.5, 0.5, 0.5});
    btVector3 inertia;
    cube.calculateLocalInertia(20, inertia);
    btRigidBody crate(20, nullptr, &cube, inertia);
    crate.translate({CRATE_START, 0.5, 0});

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld physics(&dispatcher, &broadphase, &solver, &configuration);
    physics.setGravity({0, -9.81F, 0});
    physics.addRigidBody(&floor);
    physics.addRigidBody(&crate);

    /* Amble joins it. */
    amble_world *world;
    check(amble_world_create(nullptr, &world));
    amble_bullet_def def;
    amble_bullet_def_init(&def, sizeof def);
    def.collision_world = &physics;
    amble_host *host;
    check(amble_bullet_create(world, &def, nullptr, &host));
    add_hero(world, host);

    for (int tick = 0; tick < TICK_COUNT; tick++) {
        physics.stepSimulation(TICK, 0); /* 0: exactly one step of that length */
        check(amble_host_step(host, TICK));
    }

    amble_host_destroy(host);
    amble_world_destroy(world);
    return report(crate.getCenterOfMassPosition().x());
}
