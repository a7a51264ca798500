/* `amble run`. */
#include <inttypes.h>

#include "amble/mode.h"
#include "amble/state.h"
#include "commands.h"
#include "levels/advice.h"
#include "outputs.h"
#include "run/illustration.h"
#include "support/json_output.h"

typedef struct run {
    const char *path;
    stage_options staging;
    outputs out;
    scene script;
    stage live;
    timeline story;
    recording film;
} run;

static void print_advice(const scene *script) {
    for (uint32_t i = 0; i < script->body_count; i++) {
        const scene_shape *shape = &script->bodies[i].shape;
        if (shape->from_file && shape->first_user == i) {
            level_print_advice(stderr, script->bodies[i].name, shape->mesh);
        }
    }
}

static bool observe(run *job, problem *error) {
    timeline_record(&job->story, &job->live);
    return trace_write_stage(&job->out.csv, &job->live, error) &&
           (!job->out.picture_path || recording_add(&job->film, &job->live, error));
}

static bool play(run *job, problem *error) {
    bool done = observe(job, error);
    while (done && job->live.tick < job->script.tick_count) {
        done = (stage_step(&job->live, error) || PROBLEM_IN(error, "%s", job->path)) &&
               observe(job, error);
    }
    return done;
}

static json_t *describe(const run *job, uint64_t hash) {
    const stage *live = &job->live;
    json_t *characters = json_array();
    for (uint32_t i = 0; i < job->script.character_count; i++) {
        const amble_character_state state = stage_character_state(live, i);
        json_array_append_new(characters,
                              json_pack("{sssososssssf}", "name", job->script.characters[i].name,
                                        "position", json_output_vector(state.position), "velocity",
                                        json_output_vector(state.velocity), "ground",
                                        ground_name(state.ground), "mode",
                                        amble_world_get_mode_name(live->world, state.mode),
                                        "hardest_impact", job->story.hardest_impacts[i].speed));
    }
    return json_pack("{sosIssss?so}", "hash", json_output_hash(hash), "ticks",
                     (json_int_t)live->tick, "simd",
                     amble_simd_name(amble_world_get_simd(live->world)), "engine",
                     live->engine ? engine_get_name(live->engine) : NULL, "characters", characters);
}

static bool report(const run *job, problem *error) {
    const stage *live = &job->live;
    FILE *out = job->out.results;
    uint64_t hash = 0;
    if (!problem_check(error, amble_world_hash(live->world, &hash), NULL)) {
        return false;
    }
    if (job->out.json) {
        return json_output_print(out, describe(job, hash), error);
    }
    if (out != stdout) {
        return true;
    }
    fprintf(out, "%s: %u ticks at %g Hz", job->path, live->tick, job->script.tick_rate);
    if (live->engine) {
        fprintf(out, ", with rigid bodies run by %s", engine_get_name(live->engine));
    }
    fputs("\n\n", out);
    timeline_print(&job->story, live, out);
    fprintf(out, "\nFinal state: %016" PRIx64 "\n", hash);
    if (job->out.picture_path) {
        fprintf(out, "Picture: %s\n", job->out.picture_path);
    }
    return true;
}

static bool prepare(run *job, problem *error) {
    if (!options_read_simd(&job->staging.simd, error) ||
        !scene_load(job->path, &job->script, error)) {
        return false;
    }
    print_advice(&job->script);
    return (stage_create(&job->script, &job->staging, &job->live, error) ||
            PROBLEM_IN(error, "%s", job->path)) &&
           timeline_create(&job->story, &job->script, error) &&
           outputs_open(&job->out, job->path, stage_name_other, &job->live, error);
}

static bool perform(run *job, problem *error) {
    const bool done =
        prepare(job, error) && play(job, error) && trace_finish(&job->out.csv, error) &&
        (!job->out.picture_path || illustration_write(job->path, &job->live, &job->film,
                                                      &job->story, &job->out.picture, error)) &&
        report(job, error);
    outputs_discard(&job->out);
    recording_free(&job->film);
    timeline_free(&job->story);
    stage_destroy(&job->live);
    scene_free(&job->script);
    return done;
}

int run_command(int argc, char **argv) {
    run job = {0};
    const option options[] = {
        {"--engine", ENGINE_NAMES, "what runs the bodies that have a mass (ode)",
         .text = &job.staging.engine},
        trace_option(&job.out),
        picture_option(&job.out),
        json_option(&job.out.json),
    };
    const command_line line = {
        "run",
        "SCENE.json",
        "Plays a scene and prints a timeline of what happened to its characters. A small scene:\n\n"
        "  {\"seconds\": 3,\n"
        "   \"bodies\": [{\"box\": [40, 1, 40], \"position\": [0, -0.5, 0]}],\n"
        "   \"characters\": [{\"position\": [0, 0, 0],\n"
        "     \"input\": [{\"at\": 0, \"move\": [4, 0, 0]}, {\"at\": 1, \"jump\": true}]}]}\n",
        "  amble run scenes/course.json --picture course.png\n"
        "  amble run scenes/course.json --engine bullet --trace course.csv\n"
        "  amble run scenes/planet.json --trace - | grep landed\n",
        options,
        COUNT_OF(options)};
    int status = STATUS_DONE;
    job.path = options_parse(&line, argc, argv, &status);
    problem error;
    return !job.path || perform(&job, &error) ? status : report_problem(&error);
}
