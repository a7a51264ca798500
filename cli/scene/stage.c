#include "scene/stage.h"

#include "algebra/vector.h"
#include "amble/mode.h"
#include "amble/timed_move.h"

enum { ROOT_MOTION_TAG = 1 };

static amble_result apply_settings(amble_world *world, amble_character_id character,
                                   const scene_input *input) {
    amble_result result = AMBLE_OK;
    const scene_gravity *gravity = &input->gravity;
    if (input->has_gravity) {
        result = gravity->towards_point
                     ? amble_character_set_point_gravity(world, character, gravity->vector,
                                                         gravity->strength)
                     : amble_character_set_gravity(world, character, gravity->vector);
    }
    if (result == AMBLE_OK && input->has_up) {
        result = amble_character_set_up(world, character, input->up);
    }
    if (result == AMBLE_OK && input->has_teleport) {
        result = amble_character_teleport(world, character, input->teleport);
    }
    return result;
}

static amble_result follow_root_motion(amble_world *world, amble_character_id character,
                                       amble_vec3 velocity) {
    amble_timed_move_def def;
    amble_timed_move_def_init(&def, sizeof def);
    def.path = AMBLE_PATH_VELOCITY;
    def.tag = ROOT_MOTION_TAG;
    def.vector = velocity;
    return amble_timed_move_start(world, character, &def);
}

/* Root motion starts afresh in each tick, since a teleport or a launch stops timed moves. */
static amble_result apply_abilities(amble_world *world, amble_character_id character,
                                    const scene_input *input) {
    amble_result result = AMBLE_OK;
    if (input->has_mode) {
        result = amble_character_set_mode(world, character, input->mode);
    }
    if (result == AMBLE_OK && input->drop_through) {
        result = amble_character_drop_through(world, character);
    }
    if (result == AMBLE_OK && input->has_launch) {
        result = amble_character_launch(world, character, input->launch);
    }
    if (result != AMBLE_OK) {
        return result;
    }
    return input->has_root_motion ? follow_root_motion(world, character, input->root_motion)
                                  : amble_timed_move_stop(world, character, ROOT_MOTION_TAG);
}

static amble_result apply_push(amble_world *world, amble_character_id character, amble_vec3 amount,
                               amble_force_mode mode) {
    return vector_length(amount) > 0 ? amble_character_add_force(world, character, amount, mode)
                                     : AMBLE_OK;
}

bool stage_apply_input(stage *live, uint32_t character, const scene_input *input, problem *error) {
    amble_world *world = live->world;
    const amble_character_id handle = live->characters[character];
    const amble_command *command = &input->command;
    return (problem_check(error, apply_settings(world, handle, input), world) &&
            problem_check(error, apply_abilities(world, handle, input), world) &&
            problem_check(error, amble_walker_set_command(world, handle, command, sizeof *command),
                          world) &&
            problem_check(error, apply_push(world, handle, input->force, AMBLE_FORCE), world) &&
            problem_check(error, apply_push(world, handle, input->impulse, AMBLE_IMPULSE),
                          world)) ||
           PROBLEM_IN(error, "characters[%u].input at %g s", character,
                      input->tick / live->script->tick_rate);
}

bool stage_move_bodies(stage *live, problem *error) {
    for (uint32_t i = 0; i < live->mover_count; i++) {
        const uint32_t index = live->movers[i];
        const scene_body *body = &live->script->bodies[index];
        if (body->kind != AMBLE_BODY_KINEMATIC || body->reverse_every == 0) {
            continue;
        }
        const amble_body_motion motion = scene_body_motion_at(live->script, body, live->tick);
        const amble_result result = amble_body_set_velocity(
            live->world, live->bodies[index], motion.linear_velocity, motion.angular_velocity);
        if (!problem_check(error, result, live->world)) {
            return PROBLEM_IN(error, "bodies[%u]", index);
        }
    }
    return !live->engine || engine_step(live->engine, live->tick, error);
}

bool stage_finish_tick(stage *live, problem *error) {
    live->tick++;
    return (!live->engine || engine_finish_step(live->engine, error)) &&
           event_list_read(&live->events, live->world, error);
}

bool stage_step(stage *live, problem *error) {
    const scene *script = live->script;
    for (uint32_t i = 0; i < script->character_count; i++) {
        const scene_input input = scene_input_at(&script->characters[i], live->tick);
        if (!stage_apply_input(live, i, &input, error)) {
            return false;
        }
    }
    return stage_move_bodies(live, error) &&
           problem_check(error, amble_world_step(live->world, 1 / script->tick_rate),
                         live->world) &&
           stage_finish_tick(live, error);
}

amble_character_state stage_character_state(const stage *live, uint32_t character) {
    amble_character_state state = {0};
    amble_character_get_state(live->world, live->characters[character], &state, sizeof state);
    return state;
}

amble_body_motion stage_body_motion(const stage *live, uint32_t body) {
    if (live->engine && live->script->bodies[body].kind == AMBLE_BODY_DYNAMIC) {
        return engine_get_motion(live->engine, body);
    }
    amble_body_motion motion = live->script->bodies[body].start;
    amble_body_get_motion(live->world, live->bodies[body], &motion);
    return motion;
}

const char *stage_name_body(const stage *live, amble_body_id body) {
    if (body.generation && body.index < live->body_name_count) {
        return live->body_names[body.index];
    }
    return live->engine ? engine_name_body(live->engine, body) : NULL;
}

const char *stage_name_other(const void *context, const amble_event *event) {
    const stage *live = context;
    if (event->type == AMBLE_EVENT_MODE_CHANGED) {
        return amble_world_get_mode_name(live->world, event->mode);
    }
    amble_character_def other;
    if (event->other_character.generation &&
        amble_character_get_def(live->world, event->other_character, &other, sizeof other) ==
            AMBLE_OK &&
        other.user_data - 1 < live->script->character_count) {
        return live->script->characters[other.user_data - 1].name;
    }
    return stage_name_body(live, event->other_body);
}
