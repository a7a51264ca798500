// A world's bodies in Bullet.
#ifndef BENCH_BULLET_STAGE_H
#define BENCH_BULLET_STAGE_H

#include "controllers/controller.h"

#include <btBulletDynamicsCommon.h>

class BulletStage final : public Stage {
    WorldChanges changes;
    std::deque<btTriangleIndexVertexArray> meshes;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    btBoxShape churned_shape;
    std::deque<btRigidBody> bodies;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broad_phase;
    btSequentialImpulseConstraintSolver solver;

    std::unique_ptr<btCollisionShape> make_shape(const WorldShape &shape);
    void add_body(btCollisionShape *shape, const btTransform &pose);

public:
    explicit BulletStage(const World &source);
    void change(const amble_pose &frame); // without a step
    void step(const amble_pose &frame) override;
    amble_result create_host(amble_world *amble, const amble_host_def &settings,
                             amble_host **host) override;

    // Last, so that it lets go of the objects before they die.
    btDiscreteDynamicsWorld world{&dispatcher, &broad_phase, &solver, &configuration};
};

#endif
