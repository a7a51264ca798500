#include <math.h>
#include <stdlib.h>

#include "scene/reader.h"
#include "support/array.h"
#include "support/input_file.h"
#include "support/json_text.h"

#define MAX_TICK_RATE 10000.0 /* Hz */

static bool read_time(const field *root, scene *script) {
    const field place = field_member(root, "seconds");
    double seconds = 0;
    script->tick_rate = 60;
    if (!field_read_number(field_member(root, "tick_rate"), 1 / AMBLE_MAX_TICK, MAX_TICK_RATE,
                           &script->tick_rate) ||
        !field_require(place) || !field_read_number(place, 0, HUGE_VAL, &seconds)) {
        return false;
    }
    if (tick_at(script, seconds) > SCENE_MAX_TICKS) {
        return FIELD_PROBLEM(place, "%g s at %g Hz is more than the limit of %d ticks", seconds,
                             script->tick_rate, SCENE_MAX_TICKS);
    }
    script->tick_count = (uint32_t)tick_at(script, seconds);
    return true;
}

static bool read_bodies(scene_reader *reader, field list) {
    scene *script = reader->script;
    uint32_t count = 0;
    if (!field_read_list(list, SCENE_MAX_BODIES, &count)) {
        return false;
    }
    script->bodies = array_create(count, sizeof *script->bodies);
    bool done = script->bodies || OUT_OF_MEMORY(list.error);
    for (uint32_t i = 0; done && i < count; i++) {
        script->body_count++;
        done = read_body(reader, field_item(&list, i), &script->bodies[i]);
        script->dynamic_body_count += script->bodies[i].kind == AMBLE_BODY_DYNAMIC;
    }
    return done;
}

static bool read_characters(scene_reader *reader, field list) {
    scene *script = reader->script;
    uint32_t count = 0;
    if (!field_read_list(list, SCENE_MAX_CHARACTERS, &count)) {
        return false;
    }
    script->characters = array_create(count, sizeof *script->characters);
    bool done = script->characters || OUT_OF_MEMORY(list.error);
    while (done && script->character_count < count) {
        const uint32_t i = script->character_count++;
        done = read_character(reader, field_item(&list, i), &script->characters[i]);
    }
    return done;
}

static bool check_work(const scene_reader *reader, field seconds) {
    const size_t movers = json_object_size(reader->traced_names);
    return (double)movers * reader->script->tick_count <= SCENE_MAX_STEPS ||
           FIELD_PROBLEM(seconds,
                         "%u ticks of %zu characters and moving bodies are more than the limit of "
                         "%.0f steps",
                         reader->script->tick_count, movers, SCENE_MAX_STEPS);
}

static bool read_root(scene_reader *reader, field root) {
    static const char *const keys[] = {"seconds", "tick_rate",  "gravity",
                                       "bodies",  "characters", NULL};
    reader->script->gravity.vector.y = -9.81;
    return field_check_keys(root, keys, false) && read_time(&root, reader->script) &&
           read_gravity(field_member(&root, "gravity"), &reader->script->gravity) &&
           read_bodies(reader, field_member(&root, "bodies")) &&
           read_characters(reader, field_member(&root, "characters")) &&
           check_work(reader, field_member(&root, "seconds"));
}

bool scene_parse(const char *text, size_t size, const char *path, scene *result, problem *error) {
    static const json_list_limit lists[] = {
        {"bodies", SCENE_MAX_BODIES},       {"characters", SCENE_MAX_CHARACTERS},
        {"input", SCENE_MAX_INPUTS},        {"hull", AMBLE_MAX_HULL_POINTS},
        {"triangles", LEVEL_MAX_TRIANGLES}, {NULL, 0}};
    *result = (scene){0};
    json_t *root = json_text_parse(text, size, JSON_REJECT_DUPLICATES,
                                   (json_limits){SCENE_MAX_NESTING, lists}, error);
    scene_reader reader = {result, path, json_object(), json_object(), 0};
    const bool done = root &&
                      ((reader.traced_names && reader.mesh_users) || OUT_OF_MEMORY(error)) &&
                      read_root(&reader, (field){.value = root, .error = error});
    json_decref(root);
    json_decref(reader.traced_names);
    json_decref(reader.mesh_users);
    if (done) {
        return true;
    }
    scene_free(result);
    return PROBLEM_IN(error, "%s", path ? path : "scene");
}

bool scene_load(const char *path, scene *result, problem *error) {
    *result = (scene){0};
    input_file file;
    const bool done = input_file_read(path, SCENE_MAX_FILE_SIZE, &file, error) &&
                              input_file_make_utf8(&file, error)
                          ? scene_parse(file.bytes, file.size, path, result, error)
                          : PROBLEM_IN(error, "%s", path);
    free(file.bytes);
    return done;
}

void scene_free(scene *script) {
    for (uint32_t i = 0; i < script->body_count; i++) {
        free(script->bodies[i].name);
        free(script->bodies[i].shape.points);
    }
    for (uint32_t i = 0; i < script->character_count; i++) {
        free(script->characters[i].name);
        free(script->characters[i].inputs);
    }
    while (script->meshes) {
        struct scene_mesh *mesh = script->meshes;
        script->meshes = mesh->next;
        level_free(&mesh->triangles);
        free(mesh);
    }
    free(script->bodies);
    free(script->characters);
    *script = (scene){0};
}
