#include "engines/simulation.h"

#include "algebra/vector.h"

#include <stdlib.h>

/* m. The engines find a contact only once bodies overlap, so a tick is divided until no body moves
 * further than this in a step, or than a quarter of its thickness. */
#define SUBSTEP_TRAVEL 0.015
enum { MAX_SUBSTEPS = 32 };

/* m from the engine's origin. ODE aborts on a body that is much further out. */
#define RANGE 1e8

static bool is_dynamic(const simulated_body *body) {
    return body->def && body->def->kind == AMBLE_BODY_DYNAMIC;
}

static void get_traits(void *context, amble_host_object object, amble_host_traits *traits) {
    const simulation *physics = context;
    const uint32_t number = physics->def.type->get_number(physics->solver, object);
    if (number >= physics->body_count) {
        return;
    }
    const simulated_body *body = &physics->bodies[number];
    traits->ignored = physics->def.dynamic_only && !is_dynamic(body);
    traits->key = body->def->key;
    traits->volume = body->def->volume;
    traits->one_way = body->def->one_way;
    traits->layers = body->def->layers;
    traits->material = body->def->material;
    traits->surface_velocity =
        rotation_apply(rotation_inverse(body->shape.frame.rotation), body->def->surface_velocity);
}

bool simulation_create(const simulation_def *def, amble_world *world, simulation *result,
                       problem *error) {
    const amble_vec3 gravity = def->gravity.towards_point ? (amble_vec3){0} : def->gravity.vector;
    *result = (simulation){.def = *def};
    result->bodies = calloc(def->body_capacity + 1, sizeof *result->bodies);
    result->solver = def->type->create(def->body_capacity + def->character_capacity, gravity);
    amble_host_def host;
    amble_host_def_init(&host, sizeof host);
    host.origin = def->origin;
    host.get_traits = get_traits;
    host.context = result;
    const amble_result created =
        result->bodies && result->solver
            ? def->type->create_host(result->solver, world, &host, &result->host)
            : AMBLE_ERROR_OUT_OF_MEMORY;
    if (created != AMBLE_OK) {
        simulation_destroy(result);
    }
    return problem_check(error, created, NULL);
}

void simulation_destroy(simulation *physics) {
    amble_host_destroy(physics->host);
    for (uint32_t i = physics->body_count; physics->bodies && i-- > 0;) {
        simulation_remove(physics, i);
    }
    if (physics->solver) {
        physics->def.type->destroy(physics->solver);
    }
    free(physics->bodies);
    *physics = (simulation){0};
}

static amble_body_motion to_engine(const simulation *physics, const solid *shape,
                                   amble_body_motion motion) {
    motion.position = vector_add(vector_subtract(motion.position, physics->def.origin),
                                 rotation_apply(motion.rotation, shape->frame.position));
    motion.rotation = rotation_multiply(motion.rotation, shape->frame.rotation);
    return motion;
}

amble_body_motion simulation_get_motion(const simulation *physics, uint32_t body) {
    const simulated_body *found = &physics->bodies[body];
    const amble_pose *frame = &found->shape.frame;
    amble_body_motion motion = physics->def.type->get_motion(physics->solver, found->object);
    motion.rotation = rotation_multiply(motion.rotation, rotation_inverse(frame->rotation));
    motion.position = vector_subtract(vector_add(motion.position, physics->def.origin),
                                      rotation_apply(motion.rotation, frame->position));
    return motion;
}

amble_body_motion simulation_get_shown_motion(const simulation *physics, uint32_t body) {
    const simulated_body *found = &physics->bodies[body];
    amble_body_motion motion = simulation_get_motion(physics, body);
    if (found->held) {
        motion.linear_velocity = found->stepped.linear_velocity;
        motion.angular_velocity = found->stepped.angular_velocity;
    }
    return motion;
}

void simulation_set_motion(simulation *physics, uint32_t body, const amble_body_motion *motion) {
    simulated_body *found = &physics->bodies[body];
    const solver_type *type = physics->def.type;
    found->stepped = to_engine(physics, &found->shape, *motion);
    const amble_pose pose = {found->stepped.position, found->stepped.rotation};
    type->set_pose(physics->solver, found->object, &pose);
    type->set_velocity(physics->solver, found->object, motion->linear_velocity,
                       motion->angular_velocity);
}

static bool check_range(const simulated_body *body, problem *error) {
    return vector_length(body->stepped.position) < RANGE ||
           PROBLEM(error, "it is over %.0f km from the other bodies with a mass", RANGE / 1000);
}

bool simulation_add(simulation *physics, const scene_body *body, problem *error) {
    const uint32_t number = physics->body_count;
    if (number == physics->def.body_capacity) {
        return PROBLEM(error, "the engine has no room for it");
    }
    simulated_body *added = &physics->bodies[number];
    if (!solid_create(&body->shape, body->kind == AMBLE_BODY_DYNAMIC, &added->shape, error)) {
        return false;
    }
    added->stepped = to_engine(physics, &added->shape, body->start);
    solver_body def = {&added->shape,  body->kind, added->stepped, body->mass,
                       body->friction, number,     body->hinge};
    def.hinge.point = vector_subtract(body->hinge.point, physics->def.origin);
    if (!check_range(added, error) ||
        !physics->def.type->add(physics->solver, &def, &added->object, error)) {
        solid_free(&added->shape);
        return false;
    }
    added->def = body;
    physics->body_count++;
    return true;
}

void simulation_remove(simulation *physics, uint32_t body) {
    simulated_body *removed = &physics->bodies[body];
    if (removed->def) {
        physics->def.type->remove(physics->solver, removed->object);
        solid_free(&removed->shape);
        removed->def = NULL;
    }
}

static amble_vec3 gravity_at(const simulation *physics, amble_vec3 position) {
    const scene_gravity *gravity = &physics->def.gravity;
    const amble_vec3 center = vector_subtract(gravity->vector, physics->def.origin);
    return gravity->towards_point
               ? vector_scale(vector_unit(vector_subtract(center, position)), gravity->strength)
               : gravity->vector;
}

/* That of a slab with the same inertia. */
static double thickness_of(const solid *shape) {
    const amble_vec3 moments = shape->inertia;
    const double largest = fmax(moments.x, fmax(moments.y, moments.z));
    return sqrt(6 * fmax(moments.x + moments.y + moments.z - 2 * largest, 0));
}

static int count_substeps(const simulation *physics, double dt) {
    double most = 0;
    for (uint32_t i = 0; !physics->def.single_step && i < physics->body_count; i++) {
        const simulated_body *body = &physics->bodies[i];
        if (is_dynamic(body)) {
            const amble_body_motion now =
                physics->def.type->get_motion(physics->solver, body->object);
            const double speed = vector_length(now.linear_velocity);
            const double fall = vector_length(gravity_at(physics, now.position)) * dt;
            most = fmax(most,
                        (speed + fall) * dt / fmin(SUBSTEP_TRAVEL, thickness_of(&body->shape) / 4));
        }
    }
    return (int)fmin(1 + floor(most), MAX_SUBSTEPS);
}

/* A character's push on a body at rest is a steady force. Given all in the first substep, it would
 * break the friction that holds the body, so it is taken back and dealt out over the tick. */
static void spread_push(simulation *physics, simulated_body *body, int substeps, double dt) {
    const solver_type *type = physics->def.type;
    const amble_body_motion *before = &body->stepped;
    const amble_body_motion now = type->get_motion(physics->solver, body->object);
    body->pushed_velocity = now.linear_velocity;
    body->push = vector_subtract(now.linear_velocity, before->linear_velocity);
    body->linear_share = body->angular_share = (amble_vec3){0};
    if (substeps > 1 && vector_length(body->push) > 0 &&
        (body->held || vector_length(before->linear_velocity) * dt < SUBSTEP_TRAVEL)) {
        const amble_vec3 angular = vector_subtract(now.angular_velocity, before->angular_velocity);
        body->linear_share = vector_scale(body->push, 1.0 / substeps);
        body->angular_share = vector_scale(angular, 1.0 / substeps);
        type->set_velocity(physics->solver, body->object, before->linear_velocity,
                           before->angular_velocity);
    }
}

static void note_step(const simulation *physics, simulated_body *body, double dt) {
    body->stepped = physics->def.type->get_motion(physics->solver, body->object);
    const amble_vec3 if_free =
        vector_add_scaled(body->pushed_velocity, gravity_at(physics, body->stepped.position), dt);
    const amble_vec3 undone = vector_subtract(if_free, body->stepped.linear_velocity);
    body->held = vector_dot(undone, body->push) > vector_dot(body->push, body->push) / 2;
}

static void accelerate(simulation *physics, const simulated_body *body, double dt) {
    const scene_gravity *gravity = &physics->def.gravity;
    if (!gravity->towards_point && vector_length(body->linear_share) == 0) {
        return;
    }
    const amble_body_motion now = physics->def.type->get_motion(physics->solver, body->object);
    amble_vec3 linear = vector_add(now.linear_velocity, body->linear_share);
    if (gravity->towards_point) {
        linear = vector_add_scaled(linear, gravity_at(physics, now.position), dt);
    }
    physics->def.type->set_velocity(physics->solver, body->object, linear,
                                    vector_add(now.angular_velocity, body->angular_share));
}

bool simulation_step(simulation *physics, double dt, problem *error) {
    const int substeps = count_substeps(physics, dt);
    simulated_body *const end = physics->bodies + physics->body_count;
    for (simulated_body *body = physics->bodies; body < end; body++) {
        if (is_dynamic(body)) {
            spread_push(physics, body, substeps, dt);
        }
    }
    for (int step = 0; step < substeps; step++) {
        for (const simulated_body *body = physics->bodies; body < end; body++) {
            if (is_dynamic(body)) {
                accelerate(physics, body, dt / substeps);
            }
        }
        physics->def.type->step(physics->solver, dt / substeps);
    }
    for (simulated_body *body = physics->bodies; body < end; body++) {
        if (body->def && body->def->kind != AMBLE_BODY_STATIC) {
            note_step(physics, body, dt);
            if (!check_range(body, error)) {
                return PROBLEM_IN(error, "body '%s'", body->def->name);
            }
        }
    }
    return true;
}
