#include "roam/crowd.h"

#include <time.h>

enum { TRACK_STRIDE = 3, TRACK_SECONDS = 60 };

double read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static amble_pose level_pose_in(const crowd *herd, double tick) {
    return voyage_pose(&herd->def.course, tick / herd->def.work.tick_rate);
}

static amble_result move_level(crowd *herd, uint32_t tick) {
    if (!voyage_moves(&herd->def.course)) {
        return AMBLE_OK;
    }
    herd->level_pose = level_pose_in(herd, tick);
    return amble_body_move(herd->world, herd->level_body, herd->level_pose.position,
                           herd->level_pose.rotation);
}

/* A level that moves comes from where it was a tick ago, so that it is under way from the start. */
static bool create_level(crowd *herd, const level *mesh, problem *error) {
    herd->level_pose = level_pose_in(herd, -1);
    amble_body_def body;
    amble_body_def_init(&body, sizeof body);
    const bool moves = voyage_moves(&herd->def.course);
    if (moves) {
        body.position = herd->level_pose.position;
        body.rotation = herd->level_pose.rotation;
        body.center_of_mass = herd->def.course.pivot;
    }
    return level_create_shape(mesh, false, herd->world, &body.shape, error) &&
           problem_check(error, amble_body_create(herd->world, &body, &herd->level_body),
                         herd->world) &&
           problem_check(error, move_level(herd, 0), herd->world) &&
           (!moves ||
            problem_check(error, amble_world_step(herd->world, 1 / herd->def.work.tick_rate),
                          herd->world));
}

static bool create_world(crowd *herd, const level *mesh, problem *error) {
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    def.simd = herd->def.simd;
    if (herd->def.thread_count > 1) {
        if (!problem_check(error, amble_pool_create(herd->def.thread_count, &herd->pool), NULL)) {
            return PROBLEM_IN(error, "cannot start %u threads", herd->def.thread_count);
        }
        def.parallel_for = amble_pool_parallel_for;
        def.parallel_for_context = herd->pool;
    }
    return problem_check(error, amble_world_create(&def, &herd->world), NULL) &&
           create_level(herd, mesh, error);
}

/* With its position, up and facing in the level's frame. */
static amble_character_state state_in_level(const crowd *herd, amble_character_state state) {
    state.position = voyage_to_level(&herd->level_pose, state.position);
    state.up = rotation_apply(rotation_inverse(herd->level_pose.rotation), state.up);
    state.facing = rotation_apply(rotation_inverse(herd->level_pose.rotation), state.facing);
    return state;
}

static amble_character_state read_state(const crowd *herd, uint32_t character) {
    amble_character_state state = {0};
    amble_character_get_state(herd->world, herd->characters[character], &state, sizeof state);
    return state;
}

/* The foot in the world. However the level leans, the lower sphere is where the start has it. */
static amble_vec3 next_start(crowd *herd, uint32_t character) {
    const amble_vec3 lift = {0, herd->def.work.radius, 0};
    const amble_vec3 lean = vector_subtract(rotation_apply(herd->level_pose.rotation, lift), lift);
    return vector_add(voyage_to_world(&herd->level_pose, workload_start(herd->work, character)),
                      lean);
}

static amble_vec3 start_facing(const crowd *herd) {
    return rotation_apply(herd->level_pose.rotation, vector_make(0, 0, 1));
}

/* Brings one that has just been placed to rest in the level. */
static amble_result embark(crowd *herd, uint32_t character) {
    amble_vec3 velocity = {0};
    if (voyage_moves(&herd->def.course)) {
        /* A leaning level may have had no room at the start itself. */
        const amble_character_state state = state_in_level(herd, read_state(herd, character));
        workload_place_tilted(herd->work, character, state.position, state.up);
        const amble_pose before = level_pose_in(herd, herd->tick - 1.0);
        velocity = vector_scale(vector_subtract(voyage_to_world(&herd->level_pose, state.position),
                                                voyage_to_world(&before, state.position)),
                                herd->def.work.tick_rate);
    }
    return amble_character_set_velocity(herd->world, herd->characters[character], velocity);
}

static bool create_characters(crowd *herd, problem *error) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.radius = herd->def.work.radius;
    def.height = herd->def.work.height;
    def.shape = herd->def.work.shape;
    def.length = herd->def.work.length;
    def.facing = start_facing(herd);
    def.solid = herd->def.collide;
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        amble_character_id *handle = &herd->characters[i];
        def.position = next_start(herd, i);
        if (!problem_check(error, amble_character_create(herd->world, &def, handle), herd->world) ||
            (voyage_moves(&herd->def.course) &&
             !problem_check(error, embark(herd, i), herd->world))) {
            return false;
        }
        index_count = handle->index >= index_count ? handle->index + 1 : index_count;
    }
    herd->names = array_create(index_count, sizeof *herd->names);
    for (uint32_t i = 0; herd->names && i < herd->def.work.character_count; i++) {
        (void)snprintf(herd->names[herd->characters[i].index], sizeof *herd->names, "%u", i);
    }
    return herd->names || OUT_OF_MEMORY(error);
}

bool crowd_create(crowd *herd, const level *mesh, const crowd_def *def, problem *error) {
    *herd = (crowd){.def = *def};
    herd->characters = array_create(def->work.character_count, sizeof *herd->characters);
    herd->fallen = array_create(def->work.character_count, sizeof *herd->fallen);
    herd->neighbours = array_create(def->work.character_count, sizeof *herd->neighbours);
    herd->neighbour_facings =
        array_create(def->work.character_count, sizeof *herd->neighbour_facings);
    herd->found = array_create(1, sizeof *herd->found);
    return ((herd->characters && herd->fallen && herd->neighbours && herd->neighbour_facings &&
             herd->found) ||
            OUT_OF_MEMORY(error)) &&
           workload_create(mesh, &def->work, &herd->work, error) &&
           create_world(herd, mesh, error) && create_characters(herd, error);
}

void crowd_destroy(crowd *herd) {
    amble_world_destroy(herd->world);
    amble_pool_destroy(herd->pool);
    workload_destroy(herd->work);
    event_list_free(&herd->events);
    free(herd->characters);
    free(herd->names);
    free(herd->fallen);
    free(herd->neighbours);
    free(herd->neighbour_facings);
    free(herd->found);
    for (size_t i = 0; i < CROWD_TRACKS; i++) {
        free(herd->tracks[i].points);
    }
}

static amble_result start_again(crowd *herd, uint32_t character) {
    const amble_character_id handle = herd->characters[character];
    herd->fallen[character] = false;
    if (character < CROWD_TRACKS) {
        herd->tracks[character].teleported = true;
    }
    const bool turns = herd->def.work.shape == AMBLE_CHARACTER_BOX || herd->def.work.length > 0;
    amble_result result =
        turns ? amble_character_set_facing(herd->world, handle, start_facing(herd)) : AMBLE_OK;
    if (result == AMBLE_OK) {
        result = amble_character_teleport(herd->world, handle, next_start(herd, character));
    }
    return result == AMBLE_OK ? embark(herd, character) : result;
}

static amble_result steer(crowd *herd, uint32_t character, amble_quat heading) {
    const amble_result result = herd->fallen[character] ? start_again(herd, character) : AMBLE_OK;
    const workload_input input = workload_next_input(herd->work, character);
    const amble_command command = {.move = rotation_apply(heading, input.move), .jump = input.jump};
    return result == AMBLE_OK ? amble_walker_set_command(herd->world, herd->characters[character],
                                                         &command, sizeof command)
                              : result;
}

bool crowd_step(crowd *herd, problem *error) {
    const amble_quat heading =
        voyage_heading(&herd->def.course, herd->tick / herd->def.work.tick_rate);
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        if (!problem_check(error, steer(herd, i, heading), herd->world)) {
            return false;
        }
    }
    if (!problem_check(error, move_level(herd, herd->tick + 1), herd->world)) {
        return false;
    }
    const double start = read_clock();
    const amble_result result = amble_world_step(herd->world, 1 / herd->def.work.tick_rate);
    herd->step_seconds += read_clock() - start;
    herd->tick++;
    return problem_check(error, result, herd->world) &&
           event_list_read(&herd->events, herd->world, error);
}

static size_t list_neighbours(crowd *herd, uint32_t character, amble_vec3 foot) {
    size_t count = 0;
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        const amble_character_state other = state_in_level(herd, read_state(herd, i));
        if (i != character &&
            vector_distance(other.position, foot) < 2 * fmax(other.height, other.length)) {
            herd->neighbour_facings[count] = other.facing;
            herd->neighbours[count++] = other.position;
        }
    }
    return count;
}

/* The state is in the level's frame. */
static void judge(crowd *herd, uint32_t character, const amble_character_state *state,
                  event_span events) {
    const workload_outcome outcome = {state->position, state->ground != AMBLE_GROUND_AIR,
                                      event_span_has(events, AMBLE_EVENT_JUMPED)};
    workload_posture posture = {.up = state->up,
                                .crushed = state->crushed,
                                .rolls = herd->def.course.roll != 0,
                                .other_feet = herd->neighbours,
                                .facing = state->facing,
                                .other_facings = herd->neighbour_facings};
    if (state->crushed && herd->def.collide && herd->def.work.check) {
        posture.other_count = list_neighbours(herd, character, state->position);
    }
    const workload_verdict verdict =
        workload_observe_posture(herd->work, character, &outcome, &posture);
    findings_add(herd->found, character, herd->tick, state->position, &verdict);
    herd->fallen[character] = verdict.fell_out;
}

bool crowd_observe(crowd *herd, trace *csv, problem *error) {
    const bool tracked = herd->def.keep_tracks && herd->tick % TRACK_STRIDE == 0 &&
                         herd->tick <= TRACK_SECONDS * herd->def.work.tick_rate;
    if (voyage_moves(&herd->def.course)) {
        amble_body_motion motion = {0};
        amble_body_get_motion(herd->world, herd->level_body, &motion);
        trace_write_body(csv, herd->tick, "level", &motion);
    }
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        const amble_character_id handle = herd->characters[i];
        const amble_character_state state = read_state(herd, i);
        const amble_character_state aboard = state_in_level(herd, state);
        const event_span events = event_list_find(&herd->events, handle);
        if (herd->tick > 0) {
            judge(herd, i, &aboard, events);
        }
        trace_write_character(csv, herd->tick, herd->names[handle.index], &state, events);
        if (tracked && i < CROWD_TRACKS && !track_add_character(&herd->tracks[i], &aboard, error)) {
            return false;
        }
    }
    return output_file_check(&csv->file, error);
}

const char *crowd_name_other(const void *context, const amble_event *event) {
    const crowd *herd = context;
    if (event->other_character.generation) {
        return herd->names[event->other_character.index];
    }
    return event->other_body.generation ? "level" : NULL;
}
