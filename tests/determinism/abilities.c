/* Every mode, timed moves, declared fields and one-way bodies, in among the crowd. */
#include "scene.h"

static void add_block(scene *stage, amble_vec3 size, amble_vec3 position, amble_volume volume) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    MUST(amble_shape_create_box(stage->world, size, &def.shape));
    def.position = position;
    def.volume = volume;
    def.one_way = size.y < 0.2;
    def.surface_velocity.x = volume == AMBLE_VOLUME_WATER ? 0.5 : 0;
    MUST(amble_body_create(stage->world, &def, &(amble_body_id){0}));
}

/* Glides until its declared fuel is spent. */
static void glide(void *context, const amble_tick *tick) {
    double fuel = 0;
    MUST(amble_character_get_fields(tick->world, tick->character, AMBLE_OWN_STATE, &fuel,
                                    sizeof fuel));
    fuel = fuel > tick->dt ? fuel - tick->dt : 0;
    MUST(amble_character_set_fields(tick->world, tick->character, AMBLE_OWN_STATE, &fuel,
                                    sizeof fuel));
    amble_walker_update_velocity(context, tick);
    if (fuel == 0)
        MUST(amble_character_set_mode(tick->world, tick->character, AMBLE_MODE_WALK));
}

static amble_character_id add_walker(scene *stage, amble_vec3 position) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = position;
    def.mantle_height = 1;
    def.key = 1 + roll(stage, 1000000);
    amble_character_id id;
    MUST(amble_character_create(stage->world, &def, &id));
    const amble_command command = {.move = {0, 0, 2}, .jump = true};
    MUST(amble_walker_set_command(stage->world, id, &command, sizeof command));
    return id;
}

void scene_add_abilities(scene *stage) {
    add_block(stage, (amble_vec3){6, 3, 6}, place(-11, 1, -11), AMBLE_VOLUME_WATER);
    add_block(stage, (amble_vec3){10, 0.1, 6}, place(4, 1, -11), AMBLE_VOLUME_NONE);
    add_block(stage, (amble_vec3){8, 1, 12}, place(0, 19.5, 0), AMBLE_VOLUME_NONE);
    add_block(stage, (amble_vec3){8, 2, 4}, place(0, 21, 3), AMBLE_VOLUME_NONE);
    add_block(stage, (amble_vec3){1, 2, 0.2}, place(2, 21, 0.9), AMBLE_VOLUME_LADDER);
    add_walker(stage, place(-2, 20, 0.4));
    add_walker(stage, place(2, 20, 0.4));

    amble_mode_def def;
    amble_mode_def_init(&def, sizeof def);
    def.name = "glide";
    def.gravity_scale = 0.2;
    def.update = glide;
    amble_mode mode;
    MUST(amble_world_add_mode(stage->world, &def, &mode));
    amble_character_id glider = add_walker(stage, place(0, 6, -5));
    const amble_field fuel = {.name = "fuel", .type = AMBLE_FIELD_DOUBLE, .initial = 2};
    MUST(amble_character_declare_fields(stage->world, glider, AMBLE_OWN_STATE, &fuel, sizeof fuel,
                                        1, sizeof(double)));
    MUST(amble_character_set_mode(stage->world, glider, mode));
}

void scene_use_an_ability(scene *stage, amble_character_id character) {
    amble_timed_move_def move;
    amble_timed_move_def_init(&move, sizeof move);
    move.vector = roll_vector(stage, 3);
    move.blend = roll(stage, 3);
    move.tag = 1 + roll(stage, 2);
    move.duration = 0.31;
    move.end_speed = 2;
    uint32_t choice = roll(stage, 5);
    if (choice == 0)
        MUST(amble_character_set_mode(stage->world, character,
                                      roll(stage, 2) ? AMBLE_MODE_FLY : AMBLE_MODE_WALK));
    else if (choice == 1)
        MUST(amble_character_launch(stage->world, character, (amble_vec3){move.vector.x, 7, 0}));
    else if (choice == 2)
        MUST(amble_character_drop_through(stage->world, character));
    else
        MUST(amble_timed_move_start(stage->world, character, &move));
}
