/* Feeds arbitrary text to the scene reader, and plays a little of whatever it accepts. */
#include <math.h>
#include <stdlib.h>

#include "scene/stage.h"

enum { MAX_TICKS = 4, MAX_THINGS = 40 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool holds) {
    if (!holds) {
        abort();
    }
}

static void play(const scene *script) {
    /* The host engines are not ours to fuzz. */
    const stage_options options = {.without_dynamic_bodies = true};
    stage live;
    problem error = {""};
    bool going = stage_create(script, &options, &live, &error);
    while (going && live.tick < MAX_TICKS) {
        going = stage_step(&live, &error);
        for (uint32_t i = 0; going && i < script->character_count; i++) {
            const amble_vec3 at = stage_character_state(&live, i).position;
            require(isfinite(at.x + at.y + at.z));
        }
    }
    require(going || error.message[0] != '\0');
    stage_destroy(&live);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    scene script;
    problem error = {""};
    if (!scene_parse((const char *)data, size, NULL, &script, &error)) {
        require(error.message[0] != '\0' && !script.bodies && !script.characters);
        return 0;
    }
    require(script.tick_count <= SCENE_MAX_TICKS);
    for (uint32_t i = 0; i < script.character_count; i++) {
        const scene_character *character = &script.characters[i];
        for (uint32_t j = 1; j < character->input_count; j++) {
            require(character->inputs[j - 1].tick < character->inputs[j].tick);
        }
    }
    if (script.body_count + script.character_count <= MAX_THINGS) {
        play(&script);
    }
    scene_free(&script);
    return 0;
}
