/* What only Bullet has. These use a world as a game would make it, and not the tool's. */
#include "amble/bullet.h"
#include "native_bullet.hpp"
#include "rig.h"

#include <BulletDynamics/Featherstone/btMultiBodyConstraintSolver.h>
#include <BulletDynamics/Featherstone/btMultiBodyDynamicsWorld.h>
#include <BulletDynamics/Featherstone/btMultiBodyJointFeedback.h>
#include <BulletDynamics/Featherstone/btMultiBodyLinkCollider.h>

namespace {

const btQuaternion NO_TURN(0, 0, 0, 1);

/* Takes the place of the rig's engine and host. */
class game {
public:
    explicit game(rig *tests_rig) : r(tests_rig) {
        world.setGravity({0, -btScalar(GRAVITY), 0});
        amble_bullet_def def;
        amble_bullet_def_init(&def, sizeof def);
        def.collision_world = &world;
        EXPECT_OK(amble_bullet_create(r->world, &def, nullptr, &r->host));
    }

    ~game() {
        amble_host_destroy(r->host);
    }

    template <typename Thing> Thing *own(Thing *thing) {
        owned.emplace_back(std::unique_ptr<Thing>(thing));
        return thing;
    }

    btRigidBody *add_box(btScalar mass, const btVector3 &half, const btVector3 &at) {
        auto *shape = own(new btBoxShape(half));
        auto *body = own(new btRigidBody(mass, nullptr, shape, inertia_of(*shape, mass)));
        body->translate(at);
        body->setInterpolationWorldTransform(body->getWorldTransform());
        world.addRigidBody(body);
        return body;
    }

    void add_floor() {
        add_box(0, {50, 1, 50}, {0, -1, 0});
    }

    /* Its links must be set up, and then it needs `finish`. */
    btMultiBody *new_multibody(int links, btScalar mass, const btVector3 &inertia,
                               const btVector3 &at) {
        auto *body = own(new btMultiBody(links, mass, inertia, mass == 0, false));
        body->setBasePos(at);
        body->setLinearDamping(0);
        body->setAngularDamping(0);
        return body;
    }

    /* Gives one link a shape, or the base for -1. */
    void finish(btMultiBody *body, int link, btCollisionShape *shape) {
        body->finalizeMultiDof();
        world.addMultiBody(body);
        auto *collider = own(new btMultiBodyLinkCollider(body, link));
        collider->setCollisionShape(shape);
        if (link < 0) {
            body->setBaseCollider(collider);
        } else {
            body->getLink(link).m_collider = collider;
        }
        btAlignedObjectArray<btQuaternion> rotations;
        btAlignedObjectArray<btVector3> origins;
        body->updateCollisionObjectWorldTransforms(rotations, origins);
        world.addCollisionObject(collider, btBroadphaseProxy::DefaultFilter,
                                 btBroadphaseProxy::AllFilter);
    }

    static btVector3 inertia_of(const btCollisionShape &shape, btScalar mass) {
        btVector3 inertia(0, 0, 0);
        shape.calculateLocalInertia(mass, inertia);
        return inertia;
    }

    void step() {
        world.stepSimulation(btScalar(r->dt), 0);
        step_amble(r);
    }

    void run_for(double seconds) {
        for (long i = std::lround(seconds / r->dt); i > 0; i--) {
            step();
        }
    }

    rig *r;
    std::vector<std::shared_ptr<void>> owned; /* outlives the world */
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btMultiBodyConstraintSolver solver;
    btMultiBodyDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
};

/* The ball is a base, or a weightless link welded to a base that has all the mass. */
void multibody_ball_strikes_by_its_mass(rig *r) {
    game &play = *keep(new game(r));
    play.add_floor();
    const btScalar mass = r->case_index < 2 ? 0.5 : 200, speed = 10;
    const int links = r->case_index % 2;
    auto *shape = play.own(new btSphereShape(0.2F));
    btMultiBody *ball = play.new_multibody(links, mass, game::inertia_of(*shape, mass), {-2, 1, 0});
    if (links) {
        ball->setupFixed(0, 0, {0, 0, 0}, -1, NO_TURN, {0, 0, 0}, {0, 0, 0});
    }
    play.finish(ball, links - 1, shape);
    ball->setBaseVel({speed, 0, 0});
    play.world.setGravity({0, 0, 0});
    spawn(r, ZERO);
    while (r->now.velocity.x == 0 && r->tick < 30) {
        play.step();
    }
    /* Momentum is kept, and they part no faster than they met. */
    const double theirs = ball->getBaseVel().x(), ours = r->now.velocity.x;
    EXPECT_NEAR(mass * theirs + MASS * ours, mass * speed, 0.01 * mass * speed);
    EXPECT_BETWEEN(ours - theirs, -0.01, speed);
}

void multibody_crate_is_pushed(rig *r) {
    game &play = *keep(new game(r));
    play.add_floor();
    auto *shape = play.own(new btBoxShape({0.5, 0.5, 0.5}));
    btMultiBody *crate = play.new_multibody(0, 5, game::inertia_of(*shape, 5), {2, 0.5, 0});
    play.finish(crate, -1, shape);
    walk(r, spawn(r, ZERO), V(WALK, 0, 0));
    play.run_for(2);
    const double before = crate->getBasePos().x();
    play.run_for(1);
    EXPECT_NEAR(crate->getBasePos().x() - before, WALK, 0.3);
}

/* A door 1 m wide on a hinge along Y, whose middle is 0.5 m along Z. */
void multibody_door_is_met_as_hinged(rig *r) {
    game &play = *keep(new game(r));
    play.add_floor();
    constexpr btScalar mass = 30;
    auto *shape = play.own(new btBoxShape({0.05F, 1, 0.5}));
    const btVector3 inertia = game::inertia_of(*shape, mass);
    btMultiBody *door = play.new_multibody(1, 0, {0, 0, 0}, {2, 1.1F, 0});
    door->setupRevolute(0, mass, inertia, -1, NO_TURN, {0, 1, 0}, {0, 0, 0}, {0, 0, 0.5});
    auto *feedback = door->getLink(0).m_jointFeedback = play.own(new btMultiBodyJointFeedback);
    play.finish(door, 0, shape);
    walk(r, spawn(r, V(0, 0, 0.7)), V(2, 0, 0));

    amble_body_def def;
    const amble_body_id body = amble_host_find_body(r->host, uintptr_t(door->getLinkCollider(0)));
    EXPECT_OK(amble_body_get_def(r->world, body, &def, sizeof def));
    EXPECT_EQUAL(def.mass, 0);
    EXPECT_AT_MOST(vector_distance(def.center_of_mass, V(0, 0, -0.5)), MILLIMETRE);
    EXPECT_NEAR(def.inverse_inertia[4] * (inertia.y() + mass * 0.5 * 0.5), 1, 0.001);

    play.world.stepSimulation(btScalar(r->dt), 0);
    const btVector3 reading = feedback->m_reactionForces.getLinear();
    step_amble(r);
    EXPECT(reading == feedback->m_reactionForces.getLinear());

    play.run_for(1.5);
    EXPECT_AT_LEAST(door->getJointPos(0), PI / 4);
    EXPECT_AT_LEAST(r->now.position.x, 2.3);
}

/* Falling freely, it would be 4.9 m lower after a second. */
void multibody_crate_rests_on_a_character(rig *r) {
    game &play = *keep(new game(r));
    play.add_floor();
    auto *shape = play.own(new btBoxShape({0.5, 0.5, 0.5}));
    btMultiBody *crate = play.new_multibody(0, 5, game::inertia_of(*shape, 5), {0, 2.4F, 0});
    play.finish(crate, -1, shape);
    spawn(r, ZERO);
    play.run_for(1);
    EXPECT_NEAR(crate->getBasePos().y(), HEIGHT + 0.5 + 2 * SKIN, 0.01);
}

struct moved_by_hand final : btMotionState {
    btTransform pose = btTransform::getIdentity();

    void getWorldTransform(btTransform &transform) const override {
        transform = pose;
    }
    void setWorldTransform(const btTransform &) override {}
};

/* Cases: it slides, or turns under a rider 3 m out; it is moved for each frame, or each substep. */
void platform_is_steady_from_the_tick_callback(rig *r) {
    static constexpr double SPEED = 3;
    static const auto pose_after = [](const rig *tests_rig, int ticks) {
        const auto distance = btScalar(SPEED * ticks * tests_rig->dt);
        return tests_rig->case_index % 2
                   ? btTransform(btQuaternion({0, 1, 0}, distance / 3), {0, -0.5, 0})
                   : btTransform(NO_TURN, {distance, -0.5, 0});
    };
    game &play = *keep(new game(r));
    btRigidBody *deck = play.add_box(0, {20, 0.5, 20}, {0, -0.5, 0});
    deck->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    deck->forceActivationState(DISABLE_DEACTIVATION);
    auto *mover = play.own(new moved_by_hand);
    mover->pose = pose_after(r, 0);
    if (r->case_index < 2) {
        deck->setMotionState(mover);
    } else {
        play.world.setInternalTickCallback(
            [](btDynamicsWorld *world, btScalar) {
                const auto *tests_rig = static_cast<rig *>(world->getWorldUserInfo());
                world->getCollisionObjectArray()[0]->setWorldTransform(
                    pose_after(tests_rig, tests_rig->tick + 1));
            },
            r, true);
    }
    spawn(r, V(0, 0, 3));
    play.world.setInternalTickCallback(
        [](btDynamicsWorld *world, btScalar) {
            auto *tests_rig = static_cast<rig *>(world->getWorldUserInfo());
            step_amble(tests_rig);
            if (tests_rig->tick > 1) {
                EXPECT_NEAR(vector_length(tests_rig->now.ground_velocity), SPEED, 0.01);
            }
        },
        r);
    for (const int substeps : {2, 2, 1, 3, 2, 4, 1, 1, 2, 8, 3}) {
        mover->pose = pose_after(r, r->tick + substeps);
        EXPECT_EQUAL(
            play.world.stepSimulation(btScalar((substeps + 0.001) * r->dt), 8, btScalar(r->dt)),
            substeps);
    }
    const btVector3 expected = pose_after(r, r->tick)({0, btScalar(0.5 + SKIN), 3});
    EXPECT_AT_MOST(vector_distance(r->now.position, from_bullet(expected)), MILLIMETRE);
}

void body_out_of_the_simulation_takes_no_impulse(rig *r) {
    game &play = *keep(new game(r));
    btRigidBody *crate = play.add_box(20, {0.5, 0.5, 0.5}, {0, -0.5, 0});
    crate->forceActivationState(DISABLE_SIMULATION);
    spawn(r, V(0.3, 0.2, 0));
    play.run_for(1);
    EXPECT_NEAR(r->now.position.y, SKIN, MILLIMETRE);
    EXPECT(crate->getLinearVelocity().isZero() && crate->getAngularVelocity().isZero());

    /* Back in it, both fall. */
    crate->forceActivationState(ACTIVE_TAG);
    play.run_for(0.5);
    EXPECT_NEAR(r->now.position.y, -GRAVITY * 0.5 * 0.5 / 2, 0.1);
}

void stand_in_makes_no_contacts_with_the_level(rig *r) {
    game &play = *keep(new game(r));
    play.add_floor();
    spawn(r, ZERO);
    play.run_for(0.1);
    EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_EQUAL(play.dispatcher.getNumManifolds(), 0);

    /* A game may still want to know what else it touches. */
    play.add_box(1, {0.2F, 0.2F, 0.2F}, {0, 2, 0});
    play.step();
    EXPECT_EQUAL(play.dispatcher.getNumManifolds(), 1);
}

} // namespace

const rig_test engine_tests[] = {
    PLAIN(multibody_ball_strikes_by_its_mass, 4),
    PLAIN(multibody_crate_is_pushed, 1),
    PLAIN(multibody_door_is_met_as_hinged, 1),
    PLAIN(multibody_crate_rests_on_a_character, 1),
    PLAIN(platform_is_steady_from_the_tick_callback, 4),
    PLAIN(body_out_of_the_simulation_takes_no_impulse, 1),
    PLAIN(stand_in_makes_no_contacts_with_the_level, 1),
    {},
};
