/* Air strafing and hopping, in the manner of Quake. In the air, input can raise only the part of
 * the velocity that lies along it, and only to a low limit. Steering sideways thus adds speed. A
 * hop in the tick after landing skips the ground's friction, and project_on_landing turns a fall
 * onto a slope into speed along it. */
#include "setup.h"

#define AIR_SPEED 0.75        /* m/s along the input, beyond which it adds nothing */
#define AIR_ACCELERATION 80.0 /* m/s^2 */
#define HOP_SPEED 5.0         /* m/s */

static const amble_field input_fields[] = {{.name = "hop", .type = AMBLE_FIELD_BOOL}};

static void strafe(const amble_tick *tick, const amble_character_state *state) {
    amble_vec3 wish = level(command_of(tick->world, tick->character).move);
    if (length(wish) > 0) {
        amble_vec3 heading = scale(wish, 1 / length(wish));
        double speed = dot(add_scaled(state->velocity, state->ground_velocity, -1), heading);
        double gain = fmin(fmax(AIR_SPEED - speed, 0), AIR_ACCELERATION * tick->dt);
        check(amble_character_set_velocity(tick->world, tick->character,
                                           add_scaled(state->velocity, heading, gain)));
    }
}

static void hop_or_walk(void *context, const amble_tick *tick) {
    amble_character_state state = state_of(tick->world, tick->character);
    amble_bool hops;
    GET(tick->world, tick->character, AMBLE_OWN_INPUT, &hops);
    if (hops && state.ground == AMBLE_GROUND_STABLE) {
        state.velocity.y = state.ground_velocity.y + HOP_SPEED;
        check(amble_character_set_velocity(tick->world, tick->character, state.velocity));
        check(amble_walker_report_jump(tick->world, tick->character));
    } else if (state.ground == AMBLE_GROUND_AIR) {
        strafe(tick, &state);
    }
    amble_walker_update_velocity(context, tick);
}

static double level_speed(const amble_world *world, amble_character_id hero) {
    return length(level(state_of(world, hero).velocity));
}

static void strafe_over_flat_ground(amble_world *world, amble_character_id hero) {
    const amble_bool hops = true;
    steer(world, hero, (amble_command){.move = {8, 0, 0}});
    run_for(world, 1);
    SET(world, hero, AMBLE_OWN_INPUT, &hops);
    run_for(world, 1.0 / TICK_RATE);
    printf("took off at %.2f m/s\n", level_speed(world, hero));
    for (int tick = 0; tick < 50; tick++) {
        amble_vec3 velocity = state_of(world, hero).velocity;
        steer(world, hero, (amble_command){.move = {-velocity.z, 0, velocity.x}});
        run_for(world, 1.0 / TICK_RATE);
    }
    printf("strafed for 50 ticks, to %.2f m/s\n", level_speed(world, hero));
}

static void hop_downhill(amble_world *world, amble_character_id hero, amble_vec3 start) {
    steer(world, hero, (amble_command){0});
    check(amble_character_teleport(world, hero, start));
    check(amble_character_set_velocity(world, hero, (amble_vec3){0, 0, 0}));
    for (int hop = 1; hop <= 3; hop++) {
        while (state_of(world, hero).ground == AMBLE_GROUND_AIR) {
            run_for(world, 1.0 / TICK_RATE);
        }
        run_for(world, 1.0 / TICK_RATE);
        printf("downhill, hop %d: %.1f m/s\n", hop, level_speed(world, hero));
    }
}

int main(void) {
    amble_world *world;
    check(amble_world_create(NULL, &world));
    add_box(world, (amble_vec3){-30, -1, -30}, (amble_vec3){30, 0, 30});
    amble_body_def hill = box_def(world, (amble_vec3){-50, -0.01, 95}, (amble_vec3){50, 0, 105});
    hill.rotation = amble_quat_from_axis_angle((amble_vec3){0, 0, -1}, 20);
    add_body(world, hill);

    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.air_acceleration = 0;
    def.project_on_landing = true;
    def.update_velocity = hop_or_walk;
    amble_character_id hero;
    check(amble_character_create(world, &def, &hero));
    DECLARE(world, hero, AMBLE_OWN_INPUT, input_fields, amble_bool);

    strafe_over_flat_ground(world, hero);
    hop_downhill(world, hero, (amble_vec3){0, 5, 100});
    check(amble_world_destroy(world));
    return EXIT_SUCCESS;
}
