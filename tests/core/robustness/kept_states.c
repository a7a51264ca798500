/* States that earlier versions saved must always load. Each version of the format keeps a pair of
 * samples, made by this scene with AMBLE_RECORD_STATES=1, which never replaces a released one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/runner.h"

#define SAVED_AT 0.25 /* s into a running jump from a moving deck */
#define EXTRA "the game's own"

enum { FORMAT_VERSIONS = 2, CAPACITY = 8192 };

typedef struct sample {
    char path[1024];
    uint8_t bytes[CAPACITY];
    size_t size;
} sample;

static void transfer(sample *kept, bool writing) {
    FILE *file = fopen(kept->path, writing ? "wbx" : "rb");
    EXPECT(file || writing);
    if (file) {
        kept->size = writing ? fwrite(kept->bytes, 1, kept->size, file)
                             : fread(kept->bytes, 1, CAPACITY, file);
        EXPECT(fclose(file) == 0);
    }
}

static void record(actor *hero, sample *kept, bool whole_world) {
    scene *s = hero->scene;
    command(hero, (amble_command){.move = {0, 0, WALK}, .jump = true, .height = 1.2});
    run_for(s, SAVED_AT);
    EXPECT_OK(whole_world ? amble_world_save(s->world, EXTRA, sizeof EXTRA, kept->bytes, CAPACITY,
                                             &kept->size)
                          : amble_character_save(s->world, hero->id, EXTRA, sizeof EXTRA,
                                                 kept->bytes, CAPACITY, &kept->size));
    transfer(kept, true);
}

static void kept_sample_loads(scene *s) {
    bool whole_world = s->case_index % 2 == 1;
    sample *kept = scene_allocate(s, sizeof *kept);
    (void)snprintf(kept->path, sizeof kept->path, "%s/%s_%d.state", SAMPLE_FOLDER,
                   whole_world ? "world" : "character", 1 + s->case_index / 2);
    amble_body_id deck = add_kinematic(s, face_def(s, ZERO, AXIS_Y, 20), vec(2, 0, 0));
    actor *hero = spawn_at(s, 0, 0);
    if (getenv("AMBLE_RECORD_STATES")) {
        record(hero, kept, whole_world);
    }
    transfer(kept, false);
    EXPECT_OK(whole_world ? amble_world_restore(s->world, kept->bytes, kept->size)
                          : amble_character_restore(s->world, hero->id, kept->bytes, kept->size));
    const void *extra = NULL;
    size_t extra_size = 0;
    EXPECT_OK(amble_state_get_extra(kept->bytes, kept->size, &extra, &extra_size));
    EXPECT(extra_size == sizeof EXTRA && memcmp(extra, EXTRA, sizeof EXTRA) == 0);

    refresh(hero);
    amble_vec3 takeoff = vec(2, sqrt(2 * GRAVITY * JUMP_HEIGHT), WALK);
    amble_vec3 velocity = along(takeoff, AXIS_Y, -GRAVITY * SAVED_AT);
    EXPECT_VECTOR(hero->now.velocity, velocity, 0.001);
    EXPECT_VECTOR(hero->now.position, along(vec(0, SKIN, 0), plus(takeoff, velocity), SAVED_AT / 2),
                  MILLIMETRE);
    EXPECT_NEAR(hero->now.height, 1.2, 1e-6);
    if (whole_world) {
        EXPECT_NEAR(body_pose(s, deck).position.x, 2 * SAVED_AT, 1e-6);
    }
    run_for(s, 1);
    EXPECT_NEAR(hero->highest - SKIN, JUMP_HEIGHT, 0.01);
    EXPECT_EQUAL(hero->now.ground, AMBLE_GROUND_STABLE);
    EXPECT_VECTOR(hero->now.velocity, vec(2, 0, WALK), 0.001);
}

SUITE(kept_states, TEST(kept_sample_loads, 2 * FORMAT_VERSIONS, ONE_VARIANT));
