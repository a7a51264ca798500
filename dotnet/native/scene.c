/* The scene that Tests/SharedScene.cs also plays. Both commands print the hash at its end.
 *
 *   scene save FILE      plays it all, and writes the state half way
 *   scene resume FILE    plays the second half from that state */
#include "amble/amble.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WALKERS = 12, SAVED_TICK = 150, LAST_TICK = 300 };

typedef struct scene {
    amble_world *world;
    amble_body_id lift;
    amble_mode rocket;
    amble_character_id walkers[WALKERS];
} scene;

static void check(amble_result result) {
    if (result != AMBLE_OK) {
        fprintf(stderr, "scene: %s\n", amble_result_message(result));
        exit(1);
    }
}

static void tether(void *context, const amble_tick *tick) {
    amble_walker_update_velocity(context, tick);
    amble_character_state state;
    check(amble_character_get_state(tick->world, tick->character, &state, sizeof state));
    const amble_vec3 at = state.position;
    const amble_vec3 pull = {at.x * -0.3, at.y * -0.3, at.z * -0.3};
    check(amble_character_add_force(tick->world, tick->character, pull, AMBLE_ACCELERATION));
}

static void burn_fuel(void *context, const amble_tick *tick) {
    (void)context;
    amble_world *world = tick->world;
    double fuel;
    check(amble_character_get_fields(world, tick->character, AMBLE_OWN_STATE, &fuel, sizeof fuel));
    if (fuel < tick->dt / 2) {
        check(amble_character_set_mode(world, tick->character, AMBLE_MODE_WALK));
        return;
    }
    fuel = fuel > tick->dt ? fuel - tick->dt : 0;
    check(amble_character_set_fields(world, tick->character, AMBLE_OWN_STATE, &fuel, sizeof fuel));
    check(amble_character_set_velocity(world, tick->character, (amble_vec3){0, 4, 0}));
}

static void add_rocket(scene *s) {
    amble_mode_def def;
    amble_mode_def_init(&def, sizeof def);
    def.name = "rocket";
    def.motion = AMBLE_MOTION_EXACT;
    def.update = burn_fuel;
    check(amble_world_add_mode(s->world, &def, &s->rocket));
    const amble_field fuel = {.name = "fuel", .type = AMBLE_FIELD_DOUBLE, .max = 1, .initial = 1};
    check(amble_character_declare_fields(s->world, s->walkers[0], AMBLE_OWN_STATE, &fuel,
                                         sizeof fuel, 1, sizeof(double)));
}

static void use_abilities(scene *s) {
    check(amble_character_set_mode(s->world, s->walkers[0], s->rocket));
    amble_timed_move_def dash;
    amble_timed_move_def_init(&dash, sizeof dash);
    dash.vector = (amble_vec3){0, 0, 5};
    dash.duration = 1;
    check(amble_timed_move_start(s->world, s->walkers[2], &dash));
}

static void build_level(scene *s) {
    static const float hill[6][3] = {{-30, 0, -30}, {-30, 0, 30}, {30, 6, 30},
                                     {-30, 0, -30}, {30, 6, 30},  {30, 3, -30}};
    amble_mesh_def mesh;
    amble_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = &hill[0][0];
    mesh.vertex_count = 6;
    mesh.triangle_count = 2;

    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    amble_body_id body;
    check(amble_shape_create_mesh(s->world, &mesh, &def.shape));
    def.position = (amble_vec3){0, -4, 0};
    check(amble_body_create(s->world, &def, &body));

    check(amble_shape_create_box(s->world, (amble_vec3){6, 0.5, 6}, &def.shape));
    def.position = (amble_vec3){-4, 0, 0};
    check(amble_body_create(s->world, &def, &s->lift));

    def.kind = AMBLE_BODY_KINEMATIC;
    def.position = (amble_vec3){4, 0, 0};
    def.rotation = amble_quat_from_axis_angle((amble_vec3){1, 0, 0}, 10);
    def.angular_velocity = (amble_vec3){0, 1, 0};
    check(amble_body_create(s->world, &def, &body));
}

static void add_walkers(scene *s) {
    for (int i = 0; i < WALKERS; i++) {
        amble_character_def def;
        amble_character_def_init(&def, sizeof def);
        def.position = (amble_vec3){i - 6, 1, i % 3 - 1};
        def.mass = 50 + 5 * i;
        def.update_velocity = i % 2 == 1 ? tether : def.update_velocity;
        check(amble_character_create(s->world, &def, &s->walkers[i]));
    }
}

static void play(scene *s, int from, int to) {
    const amble_quat level = AMBLE_NO_ROTATION;
    for (int tick = from; tick < to; tick++) {
        check(amble_body_move(s->world, s->lift, (amble_vec3){-4, tick / 256.0, 0}, level));
        for (int i = 0; i < WALKERS; i++) {
            const int turn = tick / 40 + i;
            const amble_command command = {.move = {turn % 5 - 2, 0, turn % 3 - 1},
                                           .jump = (tick + 7 * i) % 90 == 0};
            check(amble_walker_set_command(s->world, s->walkers[i], &command, sizeof command));
        }
        if (tick == SAVED_TICK - 20) {
            use_abilities(s);
        }
        check(amble_world_step(s->world, 1.0 / 60));
    }
}

int main(int count, char **arguments) {
    const int saves = count == 3 && strcmp(arguments[1], "save") == 0;
    FILE *file = count == 3 ? fopen(arguments[2], saves ? "wb" : "rb") : NULL;
    if (!file) {
        fputs("usage: scene save|resume FILE\n", stderr);
        return 2;
    }
    static unsigned char state[1 << 16];
    scene s;
    check(amble_world_create(NULL, &s.world));
    build_level(&s);
    add_walkers(&s);
    add_rocket(&s);
    if (saves) {
        size_t size;
        play(&s, 0, SAVED_TICK);
        check(amble_world_save(s.world, NULL, 0, state, sizeof state, &size));
        fwrite(state, 1, size, file);
    } else {
        check(amble_world_restore(s.world, state, fread(state, 1, sizeof state, file)));
    }
    fclose(file);
    play(&s, SAVED_TICK, LAST_TICK);
    uint64_t hash;
    check(amble_world_hash(s.world, &hash));
    printf("%016" PRIx64 "\n", hash);
    return amble_world_destroy(s.world);
}
