/* A crowd that does everything at random, and a few characters with jobs of their own. */
#include "scene.h"

enum { CROWD_COLUMNS = 12 };

static amble_character_def character_at(double x, double y, double z) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = place(x, y, z);
    return def;
}

static amble_character_id add(scene *stage, amble_character_def def) {
    amble_character_id character;
    MUST(amble_character_create(stage->world, &def, &character));
    return character;
}

static void walk_in_wind(void *context, const amble_tick *tick) {
    amble_walker_update_velocity(context, tick);
    MUST(amble_character_add_force(tick->world, tick->character, (amble_vec3){90, 0, 0},
                                   AMBLE_FORCE));
}

static void face_away(void *context, const amble_tick *tick) {
    (void)context;
    amble_vec3 normal = tick->hit->normal;
    if (normal.y > -0.5 && normal.y < 0.5)
        MUST(amble_character_set_facing(tick->world, tick->character, normal));
}

/* Down leans a little across the yard, so that nobody's up is an axis. */
static amble_vec3 leaning_gravity(void *context, amble_character_id character,
                                  amble_vec3 position) {
    (void)context;
    (void)character;
    return (amble_vec3){0.05 * (position.x - place(0, 0, 0).x), -9.81, 0.2};
}

static amble_character_def crowd_member(scene *stage, uint32_t number) {
    uint32_t row = number / CROWD_COLUMNS;
    amble_character_def def = character_at(2.6 * (number % CROWD_COLUMNS) - 14, 1, 2.6 * row - 14);
    def.radius = 0.2 + 0.05 * roll(stage, 6);
    def.mass = 40 + roll(stage, 160);
    def.max_jumps = 1 + number % 2;
    def.face_mode = number % 3;
    def.mask = number % 7 ? 3 : 1;
    def.slide_uphill = number % 5 == 0;
    def.fixed_push_force = number % 6 == 0;
    def.solid = number % 13 != 0;
    def.impact_threshold = 5;
    def.air_braking = number % 4;
    def.project_on_landing = number % 3 == 0;
    def.mantle_height = number % 2;
    def.center_offset.y = number % 11 ? 0 : -0.9;
    def.shape = number % 10 < 3 ? number % 10 : AMBLE_CHARACTER_CAPSULE;
    def.length = number % 10 == 3 ? 1.2 : 0;
    def.resize_anchor = number % 3;
    def.guard_ledges = number % 7 == 1;
    def.ground_hold = number % 2 ? 2 : def.ground_hold;
    def.min_step_mass = number % 4 == 1 ? 50 : 0;
    def.plane_normal.z = number % 17 == 5;
    if (number % 8 == 0)
        def.update_velocity = walk_in_wind;
    if (number % 9 == 0)
        def.on_collide = face_away;
    return def;
}

void scene_add_characters(scene *stage) {
    for (uint32_t i = 0; i < CROWD_SIZE; i++)
        stage->crowd[i] = add(stage, crowd_member(stage, i));
    add(stage, character_at(14, 0, 5)); /* stands where the door closes */

    stage->astronaut = add(stage, character_at(0, 44.1, 0));
    MUST(amble_character_set_point_gravity(stage->world, stage->astronaut, place(0, 40, 0), 9.81));
    amble_command stride = {.forward = 4};
    MUST(amble_walker_set_command(stage->world, stage->astronaut, &stride, sizeof stride));
    stage->climber = add(stage, character_at(-8, 0, 8));
    MUST(amble_walker_set_command(stage->world, stage->climber, &stride, sizeof stride));

    amble_character_def def = character_at(8, 0, 8);
    def.manual = true;
    stage->mover = add(stage, def);
    def.position = place(-10, 0.3, 2);
    stage->ticked = add(stage, def);
    scene_add_abilities(stage);
}

static void give_random_command(scene *stage, amble_character_id character) {
    amble_command command = {0};
    command.move = roll_vector(stage, 6);
    command.look = roll_vector(stage, 1);
    command.root_motion = roll_vector(stage, 0.1);
    command.use_root_motion = roll(stage, 10) == 0;
    command.height = roll(stage, 5) == 0 ? 1.1 : 0;
    command.jump = roll(stage, 3) == 0;
    command.release_jump = roll(stage, 3) == 0;
    if (roll(stage, 8) == 0)
        command = (amble_command){0};
    MUST(amble_walker_set_command(stage->world, character, &command, sizeof command));
}

static void disturb(scene *stage, amble_character_id character) {
    amble_vec3 amount = roll_vector(stage, 8);
    uint32_t choice = roll(stage, 8);
    if (choice <= AMBLE_VELOCITY_CHANGE)
        MUST(amble_character_add_force(stage->world, character, amount, choice));
    else if (choice == 4)
        MUST(amble_character_teleport(stage->world, character, place(amount.x, 0.2, amount.z)));
    else if (choice == 5)
        MUST(amble_character_set_velocity(stage->world, character, amount));
    else if (choice == 6)
        MUST(amble_character_leave_ground(stage->world, character));
    else
        MUST(amble_character_set_up(stage->world, character, (amble_vec3){amount.x, 20, amount.z}));
}

void scene_steer_characters(scene *stage, uint32_t tick) {
    for (uint32_t i = 0; i < CROWD_SIZE; i++)
        if (roll(stage, 30) == 0)
            give_random_command(stage, stage->crowd[i]);
    disturb(stage, stage->crowd[roll(stage, CROWD_SIZE)]);
    scene_use_an_ability(stage, stage->crowd[roll(stage, CROWD_SIZE)]);

    if (tick % 50 == 0) {
        give_random_command(stage, stage->ticked);
        uint32_t number = roll(stage, CROWD_SIZE);
        MUST(amble_character_destroy(stage->world, stage->crowd[number]));
        stage->crowd[number] = add(stage, crowd_member(stage, number));
    }
    if (tick == 120)
        MUST(amble_character_set_gravity(stage->world, stage->climber, (amble_vec3){0, 9.81, 0}));
    if (tick == 160)
        MUST(amble_world_set_gravity_field(stage->world, leaning_gravity, NULL));
}

void scene_run_manual_characters(scene *stage, double dt) {
    amble_vec3 displacement = roll_vector(stage, 0.05);
    displacement.y -= 0.06;
    displacement.z += 0.03;
    MUST(amble_character_move(stage->world, stage->mover, displacement, 0, NULL));
    MUST(amble_character_tick(stage->world, stage->ticked, dt, 0));
}
