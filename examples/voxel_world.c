/* An endless world of blocks that is never built. A geometry source emits the few blocks near the
 * character when Amble asks, and digging one out invalidates just that place. */
#include <math.h>
#include <stdbool.h>

#include "setup.h"

enum { BEDROCK = -16, SKY = 8, MAX_HOLES = 256 };

/* Fills the cubic metre from these coordinates upwards. */
typedef struct block {
    int32_t x, y, z;
} block;

typedef struct terrain {
    amble_shape_id cube, source;
    block holes[MAX_HOLES]; /* a game would keep its edits in chunks */
    int hole_count;
} terrain;

/* Terraces 8 m wide, which climb to 3 m and come down again every 48 m along X. */
static int32_t surface_height(int32_t x) {
    int32_t terrace = (x % 48 + 48) % 48 / 8;
    return terrace <= 3 ? terrace : 6 - terrace;
}

static bool is_solid(const terrain *land, block at) {
    for (int i = 0; i < land->hole_count; i++) {
        if (land->holes[i].x == at.x && land->holes[i].y == at.y && land->holes[i].z == at.z) {
            return false;
        }
    }
    return at.y >= BEDROCK && at.y < surface_height(at.x);
}

/* Always the same for a block, and different for any two within 4 km of one another. */
static uint32_t id_of(block at) {
    return ((uint32_t)at.x & 0xfffU) << 20U | ((uint32_t)at.z & 0xfffU) << 8U |
           ((uint32_t)at.y & 0xffU);
}

static block block_at(amble_vec3 point) {
    return (block){(int32_t)floor(point.x), (int32_t)floor(point.y), (int32_t)floor(point.z)};
}

static void emit_blocks(void *context, const amble_bounds *bounds, amble_sink *sink) {
    const terrain *land = context;
    block low = block_at(bounds->min);
    block high = block_at(bounds->max);
    for (int32_t x = low.x; x <= high.x; x++) {
        for (int32_t z = low.z; z <= high.z; z++) {
            for (int32_t y = low.y; y <= high.y; y++) {
                block at = {x, y, z};
                amble_pose pose = {{x + 0.5, y + 0.5, z + 0.5}, {0, 0, 0, 1}};
                if (is_solid(land, at)) {
                    check(amble_sink_add_shape(sink, id_of(at), land->cube, &pose,
                                               AMBLE_BODY_MATERIAL));
                }
            }
        }
    }
}

static void add_terrain(amble_world *world, terrain *land) {
    check(amble_shape_create_box(world, (amble_vec3){1, 1, 1}, &land->cube));
    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    source.bounds.min.y = BEDROCK;
    source.bounds.max.y = SKY;
    source.emit = emit_blocks;
    source.context = land;
    check(amble_shape_create_source(world, &source, &land->source));

    amble_body_def body;
    amble_body_def_init(&body, sizeof body);
    body.shape = land->source;
    add_body(world, body);
}

static void dig_underfoot(amble_world *world, terrain *land, amble_character_id hero) {
    amble_vec3 below = state_of(world, hero).position;
    below.y -= 0.5;
    block at = block_at(below);
    if (land->hole_count < MAX_HOLES && is_solid(land, at)) {
        land->holes[land->hole_count++] = at;
        amble_bounds changed = {{at.x, at.y, at.z}, {at.x + 1, at.y + 1, at.z + 1}};
        check(amble_shape_invalidate(world, land->source, &changed));
    }
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    terrain land = {0};
    add_terrain(world, &land);

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = (amble_vec3){0.5, 0, 0.5};
    def.step_height = def.snap_distance = 1.05; /* one block */
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));

    const amble_vec3 east = {4, 0, 0};
    const amble_vec3 still = {0, 0, 0};
    play(world, hero, "climbed three terraces", east, 7);
    play(world, hero, "stopped", still, 1);
    check(amble_character_teleport(world, hero, (amble_vec3){4800012.5, 1, 0.5}));
    play(world, hero, "4,800 km further on", still, 1);
    for (int i = 0; i < 2; i++) {
        dig_underfoot(world, &land, hero);
        play(world, hero, "dug", still, 1);
    }
    play(world, hero, "cannot climb out", east, 1);
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
