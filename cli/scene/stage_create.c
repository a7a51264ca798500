#include "amble/shape.h"
#include "scene/stage.h"
#include "support/array.h"

static bool create_world(stage *live, amble_simd simd, problem *error) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    def.simd = simd;
    if (!problem_check(error, amble_world_create(&def, &live->world), NULL)) {
        return false;
    }
    const scene_gravity *gravity = &live->script->gravity;
    const amble_result result =
        gravity->towards_point
            ? amble_world_set_point_gravity(live->world, gravity->vector, gravity->strength)
            : amble_world_set_gravity(live->world, gravity->vector);
    return problem_check(error, result, live->world) || PROBLEM_IN(error, "gravity");
}

bool stage_create_shape(amble_world *world, const scene_shape *shape, amble_shape_id *handle,
                        problem *error) {
    amble_result result = AMBLE_OK;
    switch (shape->kind) {
    case SCENE_BOX:
        result = amble_shape_create_box(world, shape->size, handle);
        break;
    case SCENE_SPHERE:
        result = amble_shape_create_sphere(world, shape->radius, handle);
        break;
    case SCENE_CAPSULE:
        result = amble_shape_create_capsule(world, shape->radius, shape->height, handle);
        break;
    case SCENE_CYLINDER:
        result = amble_shape_create_cylinder(world, shape->radius, shape->height, handle);
        break;
    case SCENE_HULL:
        result = amble_shape_create_hull(world, shape->points, shape->point_count, 0, handle);
        break;
    case SCENE_MESH:
        return level_create_shape(shape->mesh, shape->one_sided, world, handle, error);
    }
    return problem_check(error, result, world);
}

static bool create_body(stage *live, uint32_t index, amble_shape_id *shapes, problem *error) {
    const scene_body *body = &live->script->bodies[index];
    amble_world *world = live->world;
    if (!problem_check(error, amble_world_set_material_grip(world, body->material, body->grip),
                       world)) {
        return false;
    }
    if (body->kind == AMBLE_BODY_DYNAMIC) {
        return true;
    }
    amble_shape_id *shape = &shapes[body->shape.first_user];
    if (shape->generation == 0 && !stage_create_shape(world, &body->shape, shape, error)) {
        return false;
    }
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.kind = body->kind;
    def.shape = *shape;
    def.position = body->start.position;
    def.rotation = body->start.rotation;
    def.linear_velocity = body->start.linear_velocity;
    def.angular_velocity = body->start.angular_velocity;
    def.surface_velocity = body->surface_velocity;
    def.layers = body->layers;
    def.material = body->material;
    def.sensor = body->sensor;
    def.volume = body->volume;
    def.one_way = body->one_way;
    return problem_check(error, amble_body_create(world, &def, &live->bodies[index]), world);
}

static bool create_bodies(stage *live, problem *error) {
    amble_shape_id *shapes = array_create(live->script->body_count, sizeof *shapes);
    bool done = shapes || OUT_OF_MEMORY(error);
    for (uint32_t i = 0; done && i < live->script->body_count; i++) {
        done = create_body(live, i, shapes, error) || PROBLEM_IN(error, "bodies[%u]", i);
    }
    free(shapes);
    return done;
}

static bool create_engine(stage *live, const stage_options *options, problem *error) {
    const scene *script = live->script;
    const bool needed = script->dynamic_body_count > 0 && !options->without_dynamic_bodies;
    return needed ? engine_create(options->engine, script, live->world, &live->engine, error)
                  : !options->engine || engine_check_name(options->engine, error);
}

static bool index_bodies(stage *live, problem *error) {
    const scene *script = live->script;
    for (uint32_t i = 0; i < script->body_count; i++) {
        if (live->bodies[i].generation && live->bodies[i].index >= live->body_name_count) {
            live->body_name_count = live->bodies[i].index + 1;
        }
    }
    live->body_names = array_create(live->body_name_count, sizeof *live->body_names);
    live->movers = array_create(script->body_count, sizeof *live->movers);
    if (!live->body_names || !live->movers) {
        return OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < script->body_count; i++) {
        const amble_body_kind kind = script->bodies[i].kind;
        if (kind != AMBLE_BODY_DYNAMIC) {
            live->body_names[live->bodies[i].index] = script->bodies[i].name;
        }
        if (kind == AMBLE_BODY_KINEMATIC || (kind == AMBLE_BODY_DYNAMIC && live->engine)) {
            live->movers[live->mover_count++] = i;
        }
    }
    return true;
}

static bool create_characters(stage *live, bool manual, problem *error) {
    for (uint32_t i = 0; i < live->script->character_count; i++) {
        amble_character_def def = live->script->characters[i].def;
        def.manual = def.manual || manual;
        def.user_data = i + 1;
        if (!problem_check(error, amble_character_create(live->world, &def, &live->characters[i]),
                           live->world) ||
            (live->engine && !engine_add_character(live->engine, live->characters[i], error))) {
            return PROBLEM_IN(error, "characters[%u]", i);
        }
    }
    return true;
}

bool stage_create(const scene *script, const stage_options *options, stage *live, problem *error) {
    *live = (stage){.script = script};
    live->bodies = array_create(script->body_count, sizeof *live->bodies);
    live->characters = array_create(script->character_count, sizeof *live->characters);
    const bool done = ((live->bodies && live->characters) || OUT_OF_MEMORY(error)) &&
                      create_world(live, options->simd, error) && create_bodies(live, error) &&
                      create_engine(live, options, error) && index_bodies(live, error) &&
                      create_characters(live, options->manual_characters, error);
    if (!done) {
        stage_destroy(live);
    }
    return done;
}

void stage_destroy(stage *live) {
    engine_destroy(live->engine);
    amble_world_destroy(live->world);
    event_list_free(&live->events);
    free(live->bodies);
    free(live->characters);
    free(live->movers);
    free((void *)live->body_names);
    *live = (stage){0};
}
