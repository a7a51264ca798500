#include "engine.h"

#include "algebra/vector.h"
#include "engines/simulation.h"

#include <stdlib.h>

/* m. The engine's origin is the nearest point of this grid to the first body with a mass. */
#define ORIGIN_GRID 128.0

struct engine {
    const scene *script;
    simulation simulated;
    /* One of each for every body of the scene. */
    scene_body *bodies;     /* as the engine has them */
    uint32_t *numbers;      /* in the simulation */
    amble_body_id *handles; /* the latest, since a mirror lasts only while a character is near */
};

bool engine_check_name(const char *name, problem *error) {
    const solver_type *type;
    return solver_find(name, &type, error);
}

static amble_vec3 choose_origin(const scene *script) {
    for (uint32_t i = 0; i < script->body_count; i++) {
        if (script->bodies[i].kind == AMBLE_BODY_DYNAMIC) {
            const amble_vec3 at = vector_scale(script->bodies[i].start.position, 1 / ORIGIN_GRID);
            return vector_scale(vector_make(round(at.x), round(at.y), round(at.z)), ORIGIN_GRID);
        }
    }
    return vector_make(0, 0, 0);
}

/* To the engine a conveyor is a kinematic body that is put back before each tick. */
static bool add_bodies(engine *physics, problem *error) {
    for (uint32_t i = 0; i < physics->script->body_count; i++) {
        scene_body *body = &physics->bodies[i];
        *body = physics->script->bodies[i];
        if (body->kind == AMBLE_BODY_STATIC && vector_length(body->surface_velocity) > 0) {
            body->kind = AMBLE_BODY_KINEMATIC;
        }
        physics->numbers[i] = physics->simulated.body_count;
        if (!body->sensor && !simulation_add(&physics->simulated, body, error)) {
            return PROBLEM_IN(error, "bodies[%u]", i);
        }
    }
    return true;
}

static bool check_host(const engine *physics, amble_result result, problem *error) {
    return result == AMBLE_OK || PROBLEM(error, "%s: %s: %s", engine_get_name(physics),
                                         amble_host_last_error(physics->simulated.host, NULL),
                                         amble_result_message(result));
}

static bool mirror_starts(engine *physics, problem *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < physics->script->character_count; i++) {
        const amble_character_def *def = &physics->script->characters[i].def;
        const double room = 2 * fmax(def->height, def->length) + vector_length(def->center_offset);
        const amble_vec3 half = {room, room, room};
        const amble_bounds around = {vector_subtract(def->position, half),
                                     vector_add(def->position, half)};
        ok = check_host(
            physics, amble_host_include(physics->simulated.host, (amble_character_id){0}, &around),
            error);
    }
    return ok;
}

bool engine_create(const char *name, const scene *script, amble_world *world, engine **result,
                   problem *error) {
    simulation_def def = {.body_capacity = script->body_count,
                          .character_capacity = script->character_count,
                          .gravity = script->gravity,
                          .origin = choose_origin(script),
                          .dynamic_only = true};
    engine *physics = calloc(1, sizeof *physics);
    if (!physics) {
        return OUT_OF_MEMORY(error);
    }
    physics->script = script;
    physics->bodies = calloc(script->body_count, sizeof *physics->bodies);
    physics->numbers = calloc(script->body_count, sizeof *physics->numbers);
    physics->handles = calloc(script->body_count, sizeof *physics->handles);
    if (!((physics->bodies && physics->numbers && physics->handles) || OUT_OF_MEMORY(error)) ||
        !solver_find(name, &def.type, error) ||
        !simulation_create(&def, world, &physics->simulated, error) ||
        !add_bodies(physics, error) || !mirror_starts(physics, error)) {
        engine_destroy(physics);
        return false;
    }
    *result = physics;
    return true;
}

void engine_destroy(engine *physics) {
    if (physics) {
        simulation_destroy(&physics->simulated);
        free(physics->bodies);
        free(physics->numbers);
        free(physics->handles);
        free(physics);
    }
}

const char *engine_get_name(const engine *physics) {
    return physics->simulated.def.type->name;
}

bool engine_add_character(engine *physics, amble_character_id character, problem *error) {
    return check_host(physics, amble_host_add_character(physics->simulated.host, character), error);
}

static void place_kinematic_bodies(engine *physics, uint32_t tick) {
    const scene *script = physics->script;
    for (uint32_t i = 0; i < script->body_count; i++) {
        const scene_body *body = &script->bodies[i];
        if (physics->bodies[i].kind == AMBLE_BODY_KINEMATIC && !body->sensor) {
            amble_body_motion motion = scene_body_motion_at(script, body, tick);
            motion.linear_velocity = vector_add(
                motion.linear_velocity, rotation_apply(motion.rotation, body->surface_velocity));
            simulation_set_motion(&physics->simulated, physics->numbers[i], &motion);
        }
    }
}

static void note_handles(engine *physics) {
    const simulation *simulated = &physics->simulated;
    for (uint32_t i = 0; i < physics->script->body_count; i++) {
        if (physics->bodies[i].kind == AMBLE_BODY_DYNAMIC && !physics->bodies[i].sensor) {
            const amble_body_id handle = amble_host_find_body(
                simulated->host, simulated->bodies[physics->numbers[i]].object);
            physics->handles[i] = handle.generation ? handle : physics->handles[i];
        }
    }
}

bool engine_step(engine *physics, uint32_t tick, problem *error) {
    const double dt = 1 / physics->script->tick_rate;
    place_kinematic_bodies(physics, tick);
    if (!simulation_step(&physics->simulated, dt, error) ||
        !check_host(physics, amble_host_begin_tick(physics->simulated.host, dt), error)) {
        return false;
    }
    note_handles(physics);
    return true;
}

bool engine_finish_step(engine *physics, problem *error) {
    return check_host(physics, amble_host_finish_tick(physics->simulated.host), error);
}

amble_body_motion engine_get_motion(const engine *physics, uint32_t body) {
    return physics->bodies[body].sensor
               ? physics->bodies[body].start
               : simulation_get_shown_motion(&physics->simulated, physics->numbers[body]);
}

amble_body_id engine_get_handle(const engine *physics, uint32_t body) {
    return physics->handles[body];
}

const char *engine_name_body(const engine *physics, amble_body_id handle) {
    for (uint32_t i = 0; handle.generation && i < physics->script->body_count; i++) {
        if (physics->handles[i].index == handle.index &&
            physics->handles[i].generation == handle.generation) {
            return physics->bodies[i].name;
        }
    }
    return NULL;
}
