#include "modes/command.h"

#include "character/population.h"

#define FIRST_COMMAND_SIZE SIZE_THROUGH(amble_command, reserved)

amble_result amble_walker_check_command(amble_world *world, const amble_command *command) {
    CHECK_ARGUMENT(world, check_vector(command->move, AMBLE_MAX_SPEED), "move");
    CHECK_ARGUMENT(world, check_vector(command->look, MAX_LOOK), "look");
    CHECK_ARGUMENT(world, check_number(command->forward, AMBLE_MAX_SPEED), "forward");
    CHECK_ARGUMENT(
        world, command->height == 0.0 ? AMBLE_OK : check_size(command->height, MAX_CAPSULE_SIZE),
        "height");
    return world_blame(world, check_vector(command->root_motion, AMBLE_MAX_DISTANCE),
                       "root_motion");
}

amble_result amble_walker_set_command(amble_world *world, amble_character_id id,
                                      const amble_command *given, size_t size) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    CHECK_ARGUMENT(world, check_struct(given, size, FIRST_COMMAND_SIZE), "command");
    amble_command command;
    copy_struct(&command, sizeof command, given, size);
    RETURN_IF_FAILED(amble_walker_check_command(world, &command));
    CHECK_ARGUMENT(world,
                   command.height == 0.0 || command.height >= 2.0 * self->def.radius
                       ? AMBLE_OK
                       : AMBLE_ERROR_HEIGHT_TOO_SMALL,
                   "height");
    const amble_command *waiting = &self->state.command;
    command.release_jump = command.release_jump || (waiting->release_jump && !command.jump);
    command.jump = command.jump || waiting->jump;
    command.root_motion = command.use_root_motion ? command.root_motion : waiting->root_motion;
    command.use_root_motion = command.use_root_motion || waiting->use_root_motion;
    command.reserved = 0;
    self->state.command = command;
    self->was_commanded = true;
    return AMBLE_OK;
}

amble_result amble_walker_get_command(const amble_world *world, amble_character_id id,
                                      amble_command *command, size_t size) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(check_struct(command, size, FIRST_COMMAND_SIZE));
    copy_struct(command, size, &self->state.command, sizeof *command);
    return AMBLE_OK;
}
