/* Folds what a game could see into one number. */
#include "scene.h"

#include <string.h>

enum { MOST_EVENTS = 4096, MOST_OVERLAPS = 16 };

static void digest_word(scene *stage, uint64_t word) {
    stage->digest = (stage->digest ^ word) * 0x9e3779b97f4a7c15U;
    stage->digest ^= stage->digest >> 32U;
}

static void digest_number(scene *stage, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    digest_word(stage, bits);
}

static void digest_vector(scene *stage, amble_vec3 vector) {
    digest_number(stage, vector.x);
    digest_number(stage, vector.y);
    digest_number(stage, vector.z);
}

static void digest_hit(scene *stage, const amble_hit *hit) {
    digest_vector(stage, hit->point);
    digest_vector(stage, hit->normal);
    digest_vector(stage, hit->surface_normal);
    digest_number(stage, hit->distance);
    digest_word(stage, hit->body.index);
    digest_word(stage, hit->character.index);
    digest_word(stage, hit->piece);
}

static void digest_events(scene *stage) {
    static amble_event events[MOST_EVENTS];
    uint32_t count;
    MUST(amble_world_get_events(stage->world, events, sizeof *events, MOST_EVENTS, &count));
    digest_word(stage, count);
    for (uint32_t i = 0; i < count && i < MOST_EVENTS; i++) {
        stage->event_types |= 1U << events[i].type;
        if (events[i].type == AMBLE_EVENT_MODE_CHANGED && events[i].mode <= AMBLE_MODE_MANTLE)
            stage->modes |= 1U << events[i].mode;
        digest_word(stage, events[i].type);
        digest_word(stage, events[i].character.index);
        digest_word(stage, events[i].other_body.index);
        digest_word(stage, events[i].other_character.index);
        digest_vector(stage, events[i].point);
        digest_vector(stage, events[i].normal);
        digest_number(stage, events[i].closing_speed);
        digest_number(stage, events[i].height);
    }
}

static void digest_queries(scene *stage) {
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    def.include_characters = def.include_sensors = true;
    amble_vec3 spot = roll_vector(stage, 15), travel = roll_vector(stage, 6);
    amble_capsule capsule = {place(spot.x, 0.6, spot.z), place(spot.x + 0.3, 1.4, spot.z), 0.5};

    amble_hit hits[MOST_OVERLAPS] = {0};
    amble_bool found;
    MUST(amble_world_cast_ray(stage->world, capsule.b, travel, &def, &hits[0], sizeof *hits,
                              &found));
    MUST(amble_world_cast_capsule(stage->world, &capsule, travel, &def, &hits[1], sizeof *hits,
                                  &found));
    MUST(
        amble_world_find_penetration(stage->world, &capsule, &def, &hits[2], sizeof *hits, &found));
    uint32_t count;
    MUST(amble_world_find_overlaps(stage->world, &capsule, &def, &hits[3], sizeof *hits,
                                   MOST_OVERLAPS - 3, &count));
    for (int i = 0; i < MOST_OVERLAPS; i++)
        digest_hit(stage, &hits[i]);
}

static void digest_character(scene *stage, amble_character_id character) {
    amble_ground ground;
    MUST(amble_character_get_ground(stage->world, character, &ground, sizeof ground));
    digest_vector(stage, ground.point);
    digest_vector(stage, ground.normal);
    digest_word(stage, ground.on_ledge);

    amble_pose pose;
    MUST(amble_character_get_draw_pose(stage->world, character, 0.4, &pose));
    digest_vector(stage, pose.position);
    digest_number(stage, pose.rotation.w);
}

void scene_observe(scene *stage) {
    uint64_t hash;
    MUST(amble_world_hash(stage->world, &hash));
    digest_word(stage, hash);
    digest_events(stage);
    digest_queries(stage);
    for (int i = 0; i < CROWD_SIZE; i++)
        digest_character(stage, stage->crowd[i]);
}
