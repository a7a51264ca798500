/* A whole game, written against the installed headers alone: jump a pit, ride a lift, and collect
 * a coin on the balcony. A bot plays it, and the program succeeds if the bot wins. */
#include <amble/amble.h>

#include <stdio.h>
#include <stdlib.h>

enum { TICK_RATE = 60, TIME_LIMIT = 20 * TICK_RATE, MOST_EVENTS = 32 };

static const double balcony_height = 3, lift_x = 11, walking_speed = 4;

typedef struct game {
    amble_world *world;
    amble_character_id player;
    amble_body_id lift, coin;
    int jumps, coins;
} game;

static void check(amble_result result) {
    if (result != AMBLE_OK) {
        fprintf(stderr, "%s\n", amble_result_message(result));
        exit(EXIT_FAILURE);
    }
}

static amble_body_id add_box(game *play, amble_vec3 size, amble_vec3 position, amble_body_kind kind,
                             amble_bool sensor) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    check(amble_shape_create_box(play->world, size, &def.shape));
    def.position = position;
    def.kind = kind;
    def.sensor = sensor;
    amble_body_id body;
    check(amble_body_create(play->world, &def, &body));
    check(amble_shape_destroy(play->world, def.shape));
    return body;
}

/* Along X: floor to 4, a pit to 6, floor to 10, the lift to 12, and the balcony to 16. */
static void start(game *play) {
    const amble_vec3 slab = {4, 1, 4};
    check(amble_world_create(NULL, &play->world));
    add_box(play, slab, (amble_vec3){2, -0.5, 0}, AMBLE_BODY_STATIC, 0);
    add_box(play, slab, (amble_vec3){8, -0.5, 0}, AMBLE_BODY_STATIC, 0);
    add_box(play, slab, (amble_vec3){14, balcony_height - 0.5, 0}, AMBLE_BODY_STATIC, 0);
    play->lift = add_box(play, (amble_vec3){2, 1, 4}, (amble_vec3){lift_x, -0.5, 0},
                         AMBLE_BODY_KINEMATIC, 0);
    play->coin = add_box(play, (amble_vec3){0.3, 0.3, 0.3}, (amble_vec3){15, balcony_height + 1, 0},
                         AMBLE_BODY_STATIC, 1);

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = (amble_vec3){1, 0, 0};
    check(amble_character_create(play->world, &def, &play->player));
}

static amble_bool sees_pit(const game *play, amble_vec3 foot) {
    amble_vec3 ahead = {foot.x + 0.4, foot.y + 1, foot.z};
    amble_bool found;
    check(amble_world_cast_ray(play->world, ahead, (amble_vec3){0, -2, 0}, NULL, NULL, 0, &found));
    return !found;
}

static void play_tick(game *play) {
    amble_character_state player;
    check(amble_character_get_state(play->world, play->player, &player, sizeof player));
    amble_bool standing = player.ground == AMBLE_GROUND_STABLE;
    amble_bool riding =
        standing && player.position.x > lift_x && player.position.y < balcony_height;

    amble_command command = {0};
    command.move.x = riding ? 0 : walking_speed;
    command.jump = standing && sees_pit(play, player.position);
    check(amble_walker_set_command(play->world, play->player, &command, sizeof command));
    check(amble_body_set_velocity(play->world, play->lift, (amble_vec3){0, riding ? 2 : 0, 0},
                                  (amble_vec3){0, 0, 0}));
    check(amble_world_step(play->world, 1.0 / TICK_RATE));
}

static void read_events(game *play) {
    amble_event events[MOST_EVENTS];
    uint32_t count;
    check(amble_world_get_events(play->world, events, sizeof *events, MOST_EVENTS, &count));
    for (uint32_t i = 0; i < count && i < MOST_EVENTS; i++) {
        play->jumps += events[i].type == AMBLE_EVENT_JUMPED;
        if (events[i].type == AMBLE_EVENT_SENSOR_ENTERED &&
            AMBLE_SAME(events[i].other_body, play->coin)) {
            check(amble_body_destroy(play->world, play->coin));
            play->coins++;
        }
    }
}

int main(void) {
    game play = {0};
    start(&play);
    for (int tick = 0; tick < TIME_LIMIT && play.coins == 0; tick++) {
        play_tick(&play);
        read_events(&play);
    }
    check(amble_world_destroy(play.world));
    printf("Amble %s: %d jump, %d coin\n", amble_version(), play.jumps, play.coins);
    return play.jumps == 1 && play.coins == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
