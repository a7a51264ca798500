#include "net/replicas.h"

#include "algebra/vector.h"
#include "engines/solid.h"

static bool set_mass(amble_body_def *def, const scene_body *body, problem *error) {
    solid measured;
    if (!solid_create(&body->shape, true, &measured, error))
        return false;
    def->mass = body->mass;
    def->center_of_mass = measured.frame.position;
    const double moments[3] = {measured.inertia.x, measured.inertia.y, measured.inertia.z};
    for (int i = 0; i < 3; i++) {
        amble_vec3 axis =
            rotation_apply(measured.frame.rotation, vector_make(i == 0, i == 1, i == 2));
        const double parts[3] = {axis.x, axis.y, axis.z};
        for (int cell = 0; cell < 9 && moments[i] > 0; cell++)
            def->inverse_inertia[cell] +=
                parts[cell / 3] * parts[cell % 3] / (moments[i] * body->mass);
    }
    solid_free(&measured);
    return true;
}

static bool create_replica(stage *live, uint32_t index, problem *error) {
    const scene_body *body = &live->script->bodies[index];
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.kind = AMBLE_BODY_DYNAMIC;
    def.position = body->start.position;
    def.rotation = body->start.rotation;
    def.surface_velocity = body->surface_velocity;
    def.layers = live->engine != NULL ? 0 : body->layers;
    def.material = body->material;
    def.one_way = body->one_way;
    return set_mass(&def, body, error) &&
           stage_create_shape(live->world, &body->shape, &def.shape, error) &&
           problem_check(error, amble_body_create(live->world, &def, &live->bodies[index]),
                         live->world);
}

bool replicas_create(stage *live, problem *error) {
    for (uint32_t i = 0; i < live->script->body_count; i++)
        if (live->script->bodies[i].kind == AMBLE_BODY_DYNAMIC && !create_replica(live, i, error))
            return PROBLEM_IN(error, "bodies[%u]", i);
    return true;
}

bool replicas_follow_engine(stage *live, amble_net_server *server, problem *error) {
    for (uint32_t i = 0; i < live->script->body_count; i++) {
        if (live->script->bodies[i].kind != AMBLE_BODY_DYNAMIC)
            continue;
        amble_body_motion motion = stage_body_motion(live, i);
        if (!problem_check(error, amble_body_set_motion(live->world, live->bodies[i], &motion),
                           live->world))
            return PROBLEM_IN(error, "bodies[%u]", i);
        amble_result named =
            amble_net_server_add_body_alias(server, i + 1, engine_get_handle(live->engine, i));
        if (named != AMBLE_ERROR_STALE_HANDLE && !problem_check(error, named, live->world))
            return false;
    }
    return true;
}
