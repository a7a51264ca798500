/* A predicted player pushes a crate that the server's engine, ODE, runs. */
#include "net/rig.h"

#include <ode/ode.h>

enum { CRATE = DECK + 1, MOST_CONTACTS = 4 };
#define YARD_X 1000.0 /* m; the middle of a plain, clear of the rig's deck */
#define RADIUS 0.3    /* m; the hero's */

typedef struct crate_kind {
    double mass, friction; /* kg, and a coefficient */
    bool wanders;          /* the player comes and goes, and does not just push */
} crate_kind;

/* A cube of 1 m on a plane. */
typedef struct engine {
    dWorldID world;
    dBodyID body;
    dGeomID box, floor;
    dJointGroupID joints;
    amble_body_id crate;
} engine;

static crate_kind kind;
static engine engines[2]; /* the client's, then the server's */

static amble_vec3 from_ode(const dReal *v) {
    return vec(v[0], v[1], v[2]);
}

static amble_body_motion get_motion(const engine *physics) {
    const dReal *q = dBodyGetQuaternion(physics->body);
    return (amble_body_motion){from_ode(dBodyGetPosition(physics->body)),
                               {q[1], q[2], q[3], q[0]},
                               from_ode(dBodyGetLinearVel(physics->body)),
                               from_ode(dBodyGetAngularVel(physics->body))};
}

static void set_motion(const engine *physics, const amble_body_motion *motion) {
    amble_vec3 at = motion->position, linear = motion->linear_velocity,
               angular = motion->angular_velocity;
    amble_quat q = motion->rotation;
    dBodySetPosition(physics->body, at.x, at.y, at.z);
    dBodySetQuaternion(physics->body, (dQuaternion){q.w, q.x, q.y, q.z});
    dBodySetLinearVel(physics->body, linear.x, linear.y, linear.z);
    dBodySetAngularVel(physics->body, angular.x, angular.y, angular.z);
}

static void step_engine(const engine *physics) {
    dContact found[MOST_CONTACTS] = {0};
    int count = dCollide(physics->box, physics->floor, MOST_CONTACTS, &found->geom, sizeof *found);
    for (int i = 0; i < count; i++) {
        found[i].surface.mode = dContactApprox1;
        found[i].surface.mu = kind.friction;
        dJointAttach(dJointCreateContact(physics->world, physics->joints, &found[i]), physics->body,
                     NULL);
    }
    dWorldQuickStep(physics->world, 1 / 60.0);
    dJointGroupEmpty(physics->joints);
}

static void step_and_report(void *context, amble_body_id body, amble_body_motion *motion) {
    (void)body;
    step_engine(context);
    *motion = get_motion(context);
}

/* A cube's inertia is a sixth of its mass about any axis. */
static void take_impulse(void *context, const amble_impulse *given) {
    amble_body_motion motion = get_motion(context);
    amble_vec3 moment = cross(minus(given->point, motion.position), given->impulse);
    motion.linear_velocity = along(motion.linear_velocity, given->impulse, 1 / kind.mass);
    motion.angular_velocity = along(motion.angular_velocity, moment, 6 / kind.mass);
    motion.position = plus(motion.position, given->shift);
    set_motion(context, &motion);
}

static void add_crate(rig_end *end) {
    engine *physics = &engines[end->is_server];
    physics->world = dWorldCreate();
    dWorldSetGravity(physics->world, 0, -9.81, 0);
    dWorldSetContactSurfaceLayer(physics->world, 0.001);
    physics->joints = dJointGroupCreate(0);
    physics->floor = dCreatePlane(NULL, 0, 1, 0, 0);
    physics->box = dCreateBox(NULL, 1, 1, 1);
    physics->body = dBodyCreate(physics->world);
    dMass mass;
    dMassSetBoxTotal(&mass, kind.mass, 1, 1, 1);
    dBodySetMass(physics->body, &mass);
    dBodySetPosition(physics->body, YARD_X + 2, 0.5, 0);
    dGeomSetBody(physics->box, physics->body);

    level_add_box(end, vec(25, -1, -YARD_X), vec(2 * YARD_X, 0, YARD_X), false);
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    OK(amble_shape_create_box(end->world, vec(1, 1, 1), &def.shape));
    def.kind = AMBLE_BODY_DYNAMIC;
    def.position = get_motion(physics).position;
    def.mass = kind.mass;
    def.inverse_inertia[0] = def.inverse_inertia[4] = def.inverse_inertia[8] = 6 / kind.mass;
    if (end->is_server) {
        def.context = physics;
        def.read_motion = step_and_report;
        def.take_impulse = take_impulse;
    }
    OK(amble_body_create(end->world, &def, &physics->crate));
}

static void step_bodies(void *context, uint32_t tick, amble_net_body_step *bodies, uint32_t count) {
    (void)context;
    (void)tick;
    assert_true(count == 1 && bodies->id == CRATE);
    set_motion(&engines[0], &bodies->motion);
    step_engine(&engines[0]);
    bodies->motion = get_motion(&engines[0]);
}

static void use_engine(amble_net_def *def) {
    def->step_bodies = step_bodies;
}

static rig *create_yard(bool client_has_engine, uint64_t seed) {
    dRandSetSeed(0);
    rig *r = rig_create((rig_options){.mode = AMBLE_NET_PREDICT,
                                      .seed = seed,
                                      .start = vec(YARD_X, 0, 0),
                                      .furnish = add_crate,
                                      .adjust_net = client_has_engine ? use_engine : NULL});
    OK(amble_net_server_add_body(r->server, CRATE, engines[1].crate, AMBLE_NET_BODY_REPLICATED));
    OK(amble_net_client_add_body(r->client, CRATE, engines[0].crate, AMBLE_NET_BODY_REPLICATED));
    rig_run(r, 1);
    rig_reset_measures(r);
    return r;
}

static void destroy_yard(rig *r) {
    rig_destroy(r);
    for (int i = 0; i < 2; i++) {
        dGeomDestroy(engines[i].box);
        dGeomDestroy(engines[i].floor);
        dJointGroupDestroy(engines[i].joints);
        dWorldDestroy(engines[i].world);
    }
}

static amble_pose drawn_crate(const rig *r) {
    amble_pose pose;
    OK(amble_net_client_get_body_view(r->client, CRATE, 1, &pose));
    return pose;
}

/* Of the drawn capsule in the drawn cube, from points 2 cm apart on its axis. */
static double drawn_depth(const rig *r) {
    double gap = INFINITY;
    for (int i = 0; i <= 60; i++) {
        amble_vec3 at =
            into_frame(drawn_crate(r), plus(rig_drawn(r, HERO), vec(0, RADIUS + 0.02 * i, 0)));
        gap = fmin(gap, length(vec(fmax(fabs(at.x) - 0.5, 0), fmax(fabs(at.y) - 0.5, 0),
                                   fmax(fabs(at.z) - 0.5, 0))));
    }
    return RADIUS - gap;
}

/* Four times a second the player steers for the crate as it is drawn. */
static void steer(rig *r, dice *luck) {
    amble_vec3 way = unit(horizontal(minus(drawn_crate(r).position, rig_drawn(r, HERO))));
    r->command.move = times(way, 4);
    if (kind.wanders) {
        way = rotate(turn(vec(0, 1, 0), random_between(luck, -30, 30)), way);
        r->command.move = times(way, random_below(luck, 5) ? random_between(luck, 1, 5) : 0);
    }
}

static void check_pushing(bool client_has_engine) {
    static const crate_kind kinds[] = {
        {20, 0.5, false}, {20, 0.5, true}, {5, 0.3, true}, {60, 0.4, false}, {60, 0.4, true}};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        kind = kinds[i];
        rig *r = create_yard(client_has_engine, i);
        dice luck = {i};
        double minutes = LONG_PLAY / 300, depth = 0, travel = 0;
        for (int tick = 0; tick < 3600 * minutes; tick++) {
            if (tick % 15 == 0) {
                steer(r, &luck);
            }
            rig_step(r);
            depth = fmax(depth, drawn_depth(r));
            travel += length(get_motion(&engines[1]).linear_velocity) * r->dt;
        }
        double corrections = (double)rig_server_stats(r).corrections / minutes;
        print_message("%g kg, %s: moved %.0f m; %.1f corrections a minute; %.1f cm inside\n",
                      kind.mass, kind.wanders ? "nudged" : "pushed", travel, corrections,
                      100 * depth);
        AT_LEAST(travel, 50 * minutes);
        AT_MOST(corrections, 30);
        AT_MOST(depth, 0.05);
        destroy_yard(r);
    }
}

static void a_client_that_steps_its_own_engine_is_seldom_corrected(void **state) {
    (void)state;
    check_pushing(true);
}

static void nor_is_one_that_lets_the_crate_slide(void **state) {
    (void)state;
    check_pushing(false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_steps_its_own_engine_is_seldom_corrected),
        cmocka_unit_test(nor_is_one_that_lets_the_crate_slide),
    };
    cmocka_set_test_filter(getenv("AMBLE_TEST"));
    dInitODE();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    dCloseODE();
    return failures;
}
