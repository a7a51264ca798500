#include "roam/crowd.h"

#include <time.h>

enum { TRACK_STRIDE = 3, TRACK_TICKS = 60 * WORKLOAD_TICK_RATE };

double read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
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
    amble_body_def body;
    amble_body_def_init(&body, sizeof body);
    amble_body_id handle;
    return problem_check(error, amble_world_create(&def, &herd->world), NULL) &&
           level_create_shape(mesh, false, herd->world, &body.shape, error) &&
           problem_check(error, amble_body_create(herd->world, &body, &handle), herd->world);
}

static bool create_characters(crowd *herd, problem *error) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.radius = herd->def.work.radius;
    def.height = herd->def.work.height;
    def.solid = herd->def.collide;
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        amble_character_id *handle = &herd->characters[i];
        def.position = workload_start(herd->work, i);
        if (!problem_check(error, amble_character_create(herd->world, &def, handle), herd->world)) {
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
    herd->found = array_create(1, sizeof *herd->found);
    return ((herd->characters && herd->fallen && herd->found) || OUT_OF_MEMORY(error)) &&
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
    const amble_result result =
        amble_character_teleport(herd->world, handle, workload_start(herd->work, character));
    return result == AMBLE_OK ? amble_character_set_velocity(herd->world, handle, (amble_vec3){0})
                              : result;
}

static amble_result steer(crowd *herd, uint32_t character) {
    const amble_result result = herd->fallen[character] ? start_again(herd, character) : AMBLE_OK;
    const workload_input input = workload_next_input(herd->work, character);
    const amble_command command = {.move = input.move, .jump = input.jump};
    return result == AMBLE_OK ? amble_walker_set_command(herd->world, herd->characters[character],
                                                         &command, sizeof command)
                              : result;
}

bool crowd_step(crowd *herd, problem *error) {
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        if (!problem_check(error, steer(herd, i), herd->world)) {
            return false;
        }
    }
    const double start = read_clock();
    const amble_result result = amble_world_step(herd->world, 1.0 / WORKLOAD_TICK_RATE);
    herd->step_seconds += read_clock() - start;
    herd->tick++;
    return problem_check(error, result, herd->world) &&
           event_list_read(&herd->events, herd->world, error);
}

static void judge(crowd *herd, uint32_t character, const amble_character_state *state,
                  event_span events) {
    const workload_outcome outcome = {state->position, state->ground != AMBLE_GROUND_AIR,
                                      event_span_has(events, AMBLE_EVENT_JUMPED)};
    const workload_verdict verdict = workload_observe(herd->work, character, &outcome);
    findings_add(herd->found, character, herd->tick, state->position, &verdict);
    herd->fallen[character] = verdict.fell_out;
}

bool crowd_observe(crowd *herd, trace *csv, problem *error) {
    const bool tracked =
        herd->def.keep_tracks && herd->tick % TRACK_STRIDE == 0 && herd->tick <= TRACK_TICKS;
    for (uint32_t i = 0; i < herd->def.work.character_count; i++) {
        const amble_character_id handle = herd->characters[i];
        amble_character_state state = {0};
        amble_character_get_state(herd->world, handle, &state, sizeof state);
        const event_span events = event_list_find(&herd->events, handle);
        if (herd->tick > 0) {
            judge(herd, i, &state, events);
        }
        trace_write_character(csv, herd->tick, herd->names[handle.index], &state, events);
        if (tracked && i < CROWD_TRACKS && !track_add_character(&herd->tracks[i], &state, error)) {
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
