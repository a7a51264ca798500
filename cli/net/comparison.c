#include "net/comparison.h"

#include <math.h>
#include <stdlib.h>

#include "algebra/vector.h"

static amble_vec3 to_local(amble_pose frame, amble_vec3 position) {
    return rotation_apply(rotation_inverse(frame.rotation),
                          vector_subtract(position, frame.position));
}

static amble_pose body_pose(const stage *live, uint32_t body) {
    amble_body_motion motion = {0};
    amble_body_get_motion(live->world, live->bodies[body], &motion);
    return (amble_pose){motion.position, motion.rotation};
}

static void remember_server(comparison *record, const stage *live) {
    size_t slot = live->tick % record->length;
    for (uint32_t i = 0; i < live->script->body_count; i++)
        if (live->script->bodies[i].kind != AMBLE_BODY_STATIC)
            record->body_poses[slot * record->moving_count + record->moving_index[i]] =
                body_pose(live, i);
    for (uint32_t i = 0; i < record->client_count; i++)
        record->positions[slot * record->client_count + i] =
            stage_character_state(live, i).position;
}

bool comparison_create(comparison *record, const peer *host, problem *error) {
    const scene *script = host->rules->script;
    record->length = (uint32_t)ceil(2 * host->rules->history * script->tick_rate) + 64;
    record->client_count = host->rules->client_count;
    record->moving_index = calloc((size_t)script->body_count + 1, sizeof *record->moving_index);
    if (record->moving_index == NULL)
        return OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < script->body_count; i++)
        if (script->bodies[i].kind != AMBLE_BODY_STATIC)
            record->moving_index[i] = record->moving_count++;

    size_t length = record->length;
    record->body_poses = calloc(length * record->moving_count + 1, sizeof *record->body_poses);
    record->positions = calloc(length * record->client_count + 1, sizeof *record->positions);
    record->drawn = calloc(length * record->client_count + 1, sizeof *record->drawn);
    record->latest = calloc((size_t)record->client_count + 1, sizeof *record->latest);
    if (!record->body_poses || !record->positions || !record->drawn || !record->latest)
        return OUT_OF_MEMORY(error);

    remember_server(record, &host->live);
    for (uint32_t i = 0; i < record->client_count; i++) {
        amble_character_state start = stage_character_state(&host->live, i);
        record->latest[i] = (drawn_character){
            .view = {.pose = {start.position, start.rotation}, .ground = start.ground},
            .local = start.position};
    }
    return true;
}

void comparison_destroy(comparison *record) {
    free(record->moving_index);
    free(record->body_poses);
    free(record->positions);
    free(record->drawn);
    free(record->latest);
}

void comparison_add_client(comparison *record, const peer *guest, uint32_t character) {
    drawn_character drawn = {.tick = guest->live.tick};
    amble_net_client_get_view(guest->client, character + 1, 1, &drawn.view, sizeof drawn.view);
    drawn.view.pose.position = vector_subtract(drawn.view.pose.position, drawn.view.step_offset);
    drawn.shown_tick = fmax(0, drawn.view.tick - guest->rules->start_tick);
    drawn.local = drawn.view.pose.position;
    if (drawn.view.frame != 0)
        drawn.local = to_local(body_pose(&guest->live, drawn.view.frame - 1), drawn.local);
    record->drawn[(size_t)(drawn.tick % record->length) * record->client_count + character] = drawn;
}

static amble_vec3 server_position(const comparison *record, uint32_t character, uint32_t frame,
                                  double tick) {
    size_t slot = (uint32_t)tick % record->length;
    amble_vec3 position = record->positions[slot * record->client_count + character];
    if (frame == 0)
        return position;
    return to_local(
        record->body_poses[slot * record->moving_count + record->moving_index[frame - 1]],
        position);
}

void comparison_add_server(comparison *record, const peer *host) {
    uint32_t tick = host->live.tick;
    remember_server(record, &host->live);
    for (uint32_t i = 0; i < record->client_count; i++) {
        drawn_character *drawn = &record->latest[i];
        const drawn_character *fresh =
            &record->drawn[(size_t)(tick % record->length) * record->client_count + i];
        if (fresh->tick == tick)
            *drawn = *fresh;
        else
            drawn->shown_tick++; /* a client that skipped this tick still shows the old picture */

        double shown = drawn->shown_tick;
        amble_vec3 truth = vector_mix(server_position(record, i, drawn->view.frame, floor(shown)),
                                      server_position(record, i, drawn->view.frame, ceil(shown)),
                                      shown - floor(shown));
        record->max_error = fmax(record->max_error, vector_distance(drawn->local, truth));
    }
}
