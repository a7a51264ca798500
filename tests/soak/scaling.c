/* Shows what ten times the triangles, bodies, characters or ticks costs, in processor time and in
 * memory. Each figure is the best of three runs. It asserts nothing, since machines vary. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "amble/amble.h"
#include "support/counting_allocator.h"
#include "support/random.h"

static void check(amble_result result) {
    if (result != AMBLE_OK) {
        (void)fprintf(stderr, "scaling: %s\n", amble_result_message(result));
        exit(EXIT_FAILURE);
    }
}

/* Spreads things over a square at a fixed density. */
static amble_vec3 place_of(uint32_t index, uint32_t count, double spacing) {
    uint32_t side = (uint32_t)ceil(sqrt(count));
    uint32_t row = index / side;
    return vec(spacing * (index % side), 0, spacing * row);
}

static void step(amble_world *world, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++) {
        check(amble_world_step(world, 1.0 / 60));
    }
}

static void add_walkers(amble_world *world, uint32_t count) {
    dice d = {1};
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    for (uint32_t i = 0; i < count; i++) {
        def.position = plus(place_of(i, count, 3), vec(0, 0.3, 0));
        amble_character_id id;
        check(amble_character_create(world, &def, &id));
        amble_command command = {.move = horizontal(random_within(&d, 4))};
        check(amble_walker_set_command(world, id, &command, sizeof command));
    }
}

static void add_body(amble_world *world, amble_shape_id shape, amble_vec3 position, double spin) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.shape = shape;
    def.position = position;
    def.kind = spin != 0 ? AMBLE_BODY_KINEMATIC : AMBLE_BODY_STATIC;
    def.angular_velocity.y = spin;
    amble_body_id body;
    check(amble_body_create(world, &def, &body));
}

static void add_floor(amble_world *world) {
    amble_shape_id shape;
    check(amble_shape_create_box(world, vec(40000, 1, 40000), &shape));
    add_body(world, shape, vec(0, -0.5, 0), 0);
}

static void build_a_mesh(amble_world *world, uint32_t count) {
    float *vertices = malloc((size_t)count * 9 * sizeof *vertices);
    if (!vertices) {
        check(AMBLE_ERROR_OUT_OF_MEMORY);
        return;
    }
    dice d = {1};
    for (uint32_t i = 0; i < 3 * count; i++) {
        amble_vec3 corner = plus(place_of(i / 3, count, 1), random_within(&d, 0.7));
        vertices[3 * i] = (float)corner.x;
        vertices[3 * i + 1] = (float)corner.y;
        vertices[3 * i + 2] = (float)corner.z;
    }
    amble_mesh_def def;
    amble_mesh_def_init(&def, sizeof def);
    def.vertices = vertices;
    def.vertex_count = 3 * count;
    def.triangle_count = count;
    amble_shape_id shape;
    amble_result result = amble_shape_create_mesh(world, &def, &shape);
    free(vertices);
    check(result);
}

static void create_and_step_bodies(amble_world *world, uint32_t count) {
    amble_shape_id shape;
    check(amble_shape_create_box(world, vec(2, 0.2, 2), &shape));
    for (uint32_t i = 0; i < count; i++) {
        add_body(world, shape, place_of(i, count, 4), i % 10 == 0);
    }
    step(world, 60);
}

static void create_and_step_characters(amble_world *world, uint32_t count) {
    add_floor(world);
    add_walkers(world, count);
    step(world, 60);
}

static void step_for_long(amble_world *world, uint32_t count) {
    add_floor(world);
    add_walkers(world, 16);
    step(world, count);
}

typedef struct load {
    const char *name;
    void (*run)(amble_world *world, uint32_t count);
    uint32_t smallest;
} load;

static double measure(const load *job, uint32_t count, size_t *bytes) {
    double best = INFINITY;
    for (int round = 0; round < 3; round++) {
        counting_allocator allocator = {0};
        amble_world_def def;
        amble_world_def_init(&def, sizeof def);
        counting_allocator_attach(&allocator, &def);
        amble_world *world;
        check(amble_world_create(&def, &world));
        clock_t start = clock();
        job->run(world, count);
        best = fmin(best, (double)(clock() - start) / CLOCKS_PER_SEC);
        *bytes = allocator.live_bytes;
        check(amble_world_destroy(world));
    }
    return best;
}

int main(void) {
    const load loads[] = {
        {"triangles: build a mesh", build_a_mesh, 10000},
        {"bodies: create, a tenth turning, 60 ticks", create_and_step_bodies, 10000},
        {"characters: create, colliding, 60 ticks", create_and_step_characters, 1000},
        {"ticks: of 16 characters", step_for_long, 1000}};
    for (size_t i = 0; i < sizeof loads / sizeof loads[0]; i++) {
        printf("%s\n", loads[i].name);
        double previous = 0;
        for (uint32_t count = loads[i].smallest; count <= 100 * loads[i].smallest; count *= 10) {
            size_t bytes = 0;
            double seconds = measure(&loads[i], count, &bytes);
            printf("%10u %10.1f ms %10zu KiB", count, 1000 * seconds, bytes / 1024);
            if (previous > 0) {
                printf("   %4.1f times as long", seconds / previous);
            }
            printf("\n");
            previous = seconds;
        }
    }
    return EXIT_SUCCESS;
}
