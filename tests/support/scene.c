#include "support/scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct scene_memory {
    struct scene_memory *next;
    max_align_t bytes[];
} scene_memory;

static void *zeroed(size_t size) {
    void *memory = calloc(1, size);
    if (!memory) {
        abort();
    }
    return memory;
}

static uint64_t seed_of(variant v, int case_index) {
    const char *text = getenv("AMBLE_SEED");
    dice mixer = {text ? strtoull(text, NULL, 10) : 0};
    mixer.state = random_bits(&mixer) + (uint64_t)case_index;
    mixer.state = random_bits(&mixer) + (uint64_t)(v.rate * 16 + v.turned * 8 + v.far * 4);
    return random_bits(&mixer) + v.geometry;
}

scene *scene_create(variant v, int case_index) {
    scene *s = zeroed(sizeof *s);
    s->variant = v;
    s->case_index = case_index;
    s->dice.state = seed_of(v, case_index);
    s->frame.rotation = v.turned ? random_turn(&s->dice) : UNTURNED;
    s->frame.position = v.far ? vec(612345.678, -523456.789, 593210.987) : ZERO;
    s->dt = 1.0 / v.rate;
    s->traces = getenv("AMBLE_TRACE") != NULL;
    amble_world_def_init(&s->world_def, sizeof s->world_def);
    s->world_def.gravity = world_vector(s, vec(0, -GRAVITY, 0));
    counting_allocator_attach(&s->allocator, &s->world_def);
    amble_character_def_init(&s->def, sizeof s->def);
    s->def.ground_response = v.eased ? s->def.ground_response : 0;
    set_outline(s, v.outline);
    s->def.face_mode = v.outline >= CUBOID ? AMBLE_FACE_NEITHER : AMBLE_FACE_MOTION;
    dice own = {s->dice.state + v.drift};
    s->drift =
        v.drift == STILL ? ZERO : times(random_direction(&own), v.drift == RACING ? 100 : 0.01);
    return s;
}

void scene_open(scene *s) {
    EXPECT_OK(amble_world_create(&s->world_def, &s->world));
}

static void close_world(scene *s) {
    EXPECT_OK(amble_world_destroy(s->world));
    s->world = NULL;
    EXPECT_EQUAL(s->allocator.live_bytes, 0);
    EXPECT_EQUAL(s->allocator.wrong_sizes, 0);
}

void scene_close(scene *s) {
    for (; s; s = s->twin) {
        close_world(s);
    }
}

void scene_free(scene *s) {
    while (s) {
        amble_world_destroy(s->world);
        while (s->memory) {
            scene_memory *next = s->memory->next;
            free(s->memory);
            s->memory = next;
        }
        scene *twin = s->twin;
        free(s);
        s = twin;
    }
}

void scene_reopen(scene *s) {
    close_world(s);
    s->actor_count = s->part_count = s->tick = 0;
    s->time = 0;
    memset((void *)s->figures, 0, sizeof s->figures);
    scene_open(s);
}

bool scene_reopen_with_simd(scene *s, amble_simd simd) {
    amble_world_def def = s->world_def;
    def.simd = simd;
    amble_world *trial = NULL;
    amble_result result = amble_world_create(&def, &trial);
    if (result == AMBLE_ERROR_UNSUPPORTED) {
        return false;
    }
    EXPECT_OK(result);
    EXPECT_OK(amble_world_destroy(trial));
    s->world_def = def;
    scene_reopen(s);
    EXPECT_EQUAL(amble_world_get_simd(s->world), simd);
    return true;
}

scene *scene_twin(scene *s) {
    scene *twin = scene_create(s->variant, s->case_index);
    twin->twin = s->twin;
    s->twin = twin;
    scene_open(twin);
    return twin;
}

void *scene_allocate(scene *s, size_t size) {
    scene_memory *block = zeroed(sizeof *block + size);
    block->next = s->memory;
    s->memory = block;
    return block->bytes;
}

void describe(scene *s, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(s->description, sizeof s->description, format, arguments);
    va_end(arguments);
}

amble_vec3 world_point(const scene *s, amble_vec3 point) {
    return out_of_frame(s->frame, point);
}

amble_vec3 world_vector(const scene *s, amble_vec3 vector) {
    return rotate(s->frame.rotation, vector);
}

amble_quat world_rotation(const scene *s, amble_quat rotation) {
    return combine(s->frame.rotation, rotation);
}

amble_vec3 scene_point(const scene *s, amble_vec3 point) {
    return into_frame(s->frame, point);
}

amble_vec3 scene_vector(const scene *s, amble_vec3 vector) {
    return rotate(undo(s->frame.rotation), vector);
}

amble_vec3 world_velocity(const scene *s, amble_vec3 velocity) {
    return plus(world_vector(s, velocity), s->drift);
}

amble_vec3 scene_velocity(const scene *s, amble_vec3 velocity) {
    return scene_vector(s, minus(velocity, s->drift));
}

amble_hit scene_hit(const scene *s, amble_hit hit) {
    hit.point = scene_point(s, hit.point);
    hit.normal = scene_vector(s, hit.normal);
    hit.surface_normal = scene_vector(s, hit.surface_normal);
    return hit;
}

amble_capsule world_capsule(const scene *s, amble_capsule capsule) {
    return (amble_capsule){world_point(s, capsule.a), world_point(s, capsule.b), capsule.radius};
}

void set_gravity(scene *s, amble_vec3 acceleration) {
    EXPECT_OK(amble_world_set_gravity(s->world, world_vector(s, acceleration)));
}

void set_planet_gravity(scene *s, double strength) {
    s->planet_gravity = strength;
    EXPECT_OK(amble_world_set_point_gravity(s->world, s->frame.position, strength));
}

uint64_t world_hash(const scene *s) {
    uint64_t hash = 0;
    EXPECT_OK(amble_world_hash(s->world, &hash));
    return hash;
}
