/* The calls by which a game starts and stops timed moves. */
#include "modes/timed.h"

#define FIRST_DEF_SIZE SIZE_THROUGH(amble_timed_move_def, body)
#define LONGEST_TIME 1e6 /* s */
#define SHORTEST_DURATION 1e-6

void amble_timed_move_def_init(amble_timed_move_def *def, size_t size) {
    const amble_timed_move_def defaults = {0};
    write_def(def, size, &defaults, sizeof defaults);
}

static amble_result read_move(amble_world *world, const amble_timed_move_def *given,
                              amble_timed_move_def *def) {
    static const double limits[] = {AMBLE_MAX_DISTANCE, AMBLE_MAX_COORDINATE, AMBLE_MAX_SPEED};
    amble_timed_move_def_init(def, sizeof *def);
    CHECK_ARGUMENT(world, read_def(def, sizeof *def, given, FIRST_DEF_SIZE), "def");
    CHECK_ARGUMENT(world, check_range(def->path, 0, AMBLE_PATH_VELOCITY), "path");
    CHECK_ARGUMENT(world, check_range(def->blend, 0, AMBLE_BLEND_ADD), "blend");
    CHECK_ARGUMENT(world, check_vector(def->vector, limits[def->path]), "vector");
    CHECK_ARGUMENT(world, check_range(def->duration, 0.0, LONGEST_TIME), "duration");
    bool endless = def->path == AMBLE_PATH_VELOCITY && def->duration == 0.0;
    CHECK_ARGUMENT(world,
                   endless ? AMBLE_OK : check_range(def->duration, SHORTEST_DURATION, LONGEST_TIME),
                   "duration");
    def->duration = endless ? ENDLESS : def->duration;
    CHECK_ARGUMENT(world, check_range(def->delay, 0.0, LONGEST_TIME), "delay");
    CHECK_ARGUMENT(world, check_range(def->end_speed, 0.0, AMBLE_MAX_SPEED), "end_speed");
    return world_blame(world,
                       AMBLE_IS_NULL(def->body) || world_find_body(world, def->body)
                           ? AMBLE_OK
                           : AMBLE_ERROR_STALE_HANDLE,
                       "body");
}

amble_result amble_timed_move_start(amble_world *world, amble_character_id id,
                                    const amble_timed_move_def *given) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    amble_timed_move_def def;
    RETURN_IF_FAILED(read_move(world, given, &def));
    character_state *state = &self->state;
    if (def.tag != 0) {
        amble_timed_drop(state, def.tag);
    }
    CHECK_ARGUMENT(world, state->move_count < AMBLE_MAX_TIMED_MOVES ? AMBLE_OK : AMBLE_ERROR_LIMIT,
                   "timed moves");
    timed_move move = {def.vector,    def.delay, def.duration,
                       def.end_speed, -1.0,      NO_COLLIDER_ID,
                       def.tag,       def.blend, def.path == AMBLE_PATH_TO};
    if (def.path == AMBLE_PATH_BY) {
        move.vector = vec3_limit(vec3_scale(def.vector, 1.0 / def.duration), AMBLE_MAX_SPEED);
    } else if (move.has_goal) {
        move.vector = vec3_add(def.vector, center_offset_of(self, state->stance.up, state->facing));
    }
    if (move.has_goal && !AMBLE_IS_NULL(def.body)) {
        move.body = collider_identify(world, def.body.index);
        move.vector = pose_to_local(&world->bodies[def.body.index].pose, move.vector);
    }
    state->moves[state->move_count++] = move;
    return AMBLE_OK;
}

amble_result amble_timed_move_stop(amble_world *world, amble_character_id id, uint32_t tag) {
    character *self;
    RETURN_IF_FAILED(world_steer_character(world, id, &self));
    amble_timed_stop(world, &self->state, tag);
    return AMBLE_OK;
}

amble_result amble_timed_move_get_time_left(const amble_world *world, amble_character_id id,
                                            uint32_t tag, double *seconds) {
    const character *self;
    RETURN_IF_FAILED(world_read_character(world, id, &self));
    RETURN_IF_FAILED(seconds ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT);
    *seconds = amble_timed_time_left(&self->state, tag);
    return AMBLE_OK;
}
