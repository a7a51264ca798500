/* Random play. */
#include "net/rig.h"

amble_vec3 random_heading(dice *luck) {
    double angle = random_between(luck, 0, radians(360));
    return vec(sin(angle), 0, cos(angle));
}

static void change_mind(player *self) {
    self->time_left = random_between(&self->luck, 0.1, 1.5);
    self->heading = random_between(&self->luck, 0, radians(360));
    self->turn_rate = random_between(&self->luck, -3, 3);
    int pace = random_below(&self->luck, 8);
    self->speed = pace == 0 ? 0 : pace < 4 ? RUN_SPEED : random_between(&self->luck, 1, RUN_SPEED);
    self->command.height = random_below(&self->luck, 8) == 0 ? 1.1 : 0;
}

amble_command player_next(player *self, play_style style, double dt) {
    self->time_left -= dt;
    if (self->time_left <= 0) {
        change_mind(self);
    }
    amble_vec3 direction = vec(sin(self->heading), 0, cos(self->heading));
    if (style == ANALOG) {
        self->heading += self->turn_rate * dt;
        self->command.look = direction;
    }
    self->command.move = times(direction, self->speed);
    self->command.jump = random_between(&self->luck, 0, 2.5) < dt;
    self->command.release_jump = random_between(&self->luck, 0, 2.5) < dt;
    return self->command;
}
