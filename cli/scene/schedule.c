/* What a scene asks for in any one tick. */
#include "algebra/vector.h"
#include "scene/scene.h"

scene_input scene_input_at(const scene_character *character, uint32_t tick) {
    uint32_t begun = 0;
    for (uint32_t high = character->input_count; begun < high;) {
        const uint32_t middle = begun + (high - begun) / 2;
        if (character->inputs[middle].tick <= tick) {
            begun = middle + 1;
        } else {
            high = middle;
        }
    }
    if (begun == 0) {
        return (scene_input){.tick = tick};
    }
    const scene_input *latest = &character->inputs[begun - 1];
    if (latest->tick == tick) {
        return *latest;
    }
    scene_input held = {.tick = tick,
                        .command = latest->command,
                        .force = latest->force,
                        .root_motion = latest->root_motion,
                        .has_root_motion = latest->has_root_motion};
    held.command.jump = false;
    held.command.release_jump = false;
    return held;
}

amble_pose scene_body_start_pose(const scene_body *body) {
    return (amble_pose){body->start.position, body->start.rotation};
}

/* How many ticks' travel from its start the body is. */
static double ticks_travelled(double ticks_each_way, double tick) {
    return ticks_each_way > 0 ? fabs(remainder(tick, 2 * ticks_each_way)) : tick;
}

amble_body_motion scene_body_motion_at(const scene *script, const scene_body *body, uint32_t tick) {
    const amble_body_motion *start = &body->start;
    const double ticks_each_way = body->reverse_every * script->tick_rate;
    const double travelled = ticks_travelled(ticks_each_way, tick);
    /* Between -1 and 1 only in a tick during which it turns back. */
    const double direction = ticks_travelled(ticks_each_way, tick + 1.0) - travelled;
    const double seconds = travelled / script->tick_rate;
    const double degrees = vector_length(start->angular_velocity) * seconds / RADIANS_PER_DEGREE;
    return (amble_body_motion){
        vector_add_scaled(start->position, start->linear_velocity, seconds),
        rotation_multiply(rotation_about(vector_unit(start->angular_velocity), degrees),
                          start->rotation),
        vector_scale(start->linear_velocity, direction),
        vector_scale(start->angular_velocity, direction)};
}
