/* `amble roam`. */
#include <math.h>
#include <unistd.h>

#include "commands.h"
#include "level_options.h"
#include "roam/map.h"
#include "roam/report.h"

#define MAX_CHARACTERS 1000000
#define LYING_LENGTH 1.6 /* m */

/* The words of --shape are the library's shapes, and then this one. */
enum { SHAPE_LYING = AMBLE_CHARACTER_BOX + 1 };

typedef struct roam {
    const char *path;
    level_options reading;
    uint64_t characters, threads;
    double seconds;
    int shape;
    bool no_check;
    crowd_def def;
    outputs out;

    uint32_t tick_count;
    level mesh;
    crowd herd;
} roam;

/* A terminal gets one line that is redrawn, and a log a new line now and then. */
typedef struct progress {
    bool on_terminal;
    double due; /* on read_clock */
} progress;

static void show_progress(progress *meter, const roam *job) {
    const double now = read_clock();
    if (now < meter->due) {
        return;
    }
    meter->due = now + (meter->on_terminal ? 0.1 : 2);
    fprintf(stderr, "%sRoaming: %3.0f%%, tick %u of %u%s", meter->on_terminal ? "\r" : "",
            100.0 * job->herd.tick / job->tick_count, job->herd.tick, job->tick_count,
            meter->on_terminal ? "" : "\n");
}

static bool wander(roam *job, problem *error) {
    progress meter = {.on_terminal = isatty(STDERR_FILENO) && job->out.results == stdout};
    bool done = crowd_observe(&job->herd, &job->out.csv, error);
    while (done && job->herd.tick < job->tick_count) {
        show_progress(&meter, job);
        done = crowd_step(&job->herd, error) && crowd_observe(&job->herd, &job->out.csv, error);
    }
    if (meter.on_terminal) {
        fputs("\r\033[K", stderr);
    }
    findings_sort(job->herd.found);
    return done;
}

static bool settle_shape(roam *job, problem *error) {
    workload_def *work = &job->def.work;
    const bool lies = job->shape == SHAPE_LYING || work->length > 0;
    work->shape = job->shape == SHAPE_LYING ? AMBLE_CHARACTER_CAPSULE : (uint32_t)job->shape;
    if (lies && work->shape != AMBLE_CHARACTER_CAPSULE) {
        return PROBLEM(error, "only a capsule can lie down, so this --shape takes no --length");
    }
    if (lies) {
        work->length = work->length > 0 ? work->length : LYING_LENGTH;
        work->height = 2 * work->radius;
    }
    const double size = lies ? work->length : work->height;
    return size >= 2 * work->radius ||
           PROBLEM(error, "a %s of %g m is less than two radii, with a --radius of %g m",
                   lies ? "--length" : "--height", size, work->radius);
}

static bool settle_options(roam *job, problem *error) {
    workload_def *work = &job->def.work;
    if (job->seconds * work->tick_rate > SCENE_MAX_TICKS) {
        return PROBLEM(error, "%g --seconds at %g Hz are more than the limit of %.0f ticks",
                       job->seconds, work->tick_rate, (double)SCENE_MAX_TICKS);
    }
    job->tick_count = (uint32_t)ceil(job->seconds * work->tick_rate - 1e-6);
    work->character_count = (uint32_t)job->characters;
    work->check = !job->no_check;
    job->def.thread_count = (uint32_t)job->threads;
    job->def.keep_tracks = job->out.picture_path != NULL;
    if ((double)job->tick_count * work->character_count > SCENE_MAX_STEPS) {
        return PROBLEM(error, "%u ticks of %u characters are more than the limit of %.0f steps",
                       job->tick_count, work->character_count, SCENE_MAX_STEPS);
    }
    return settle_shape(job, error) && options_read_simd(&job->def.simd, error);
}

static bool create_crowd(roam *job, problem *error) {
    job->def.course.pivot = vector_mix(job->mesh.bounds.min, job->mesh.bounds.max, 0.5);
    return crowd_create(&job->herd, &job->mesh, &job->def, error) ||
           PROBLEM_IN(error, "%s", job->path);
}

static int perform(roam *job) {
    problem error;
    const bool done = settle_options(job, &error) &&
                      load_level_with_advice(job->path, &job->reading, &job->mesh, &error) &&
                      create_crowd(job, &error) &&
                      outputs_open(&job->out, job->path, crowd_name_other, &job->herd, &error) &&
                      wander(job, &error) && trace_finish(&job->out.csv, &error) &&
                      (!job->out.picture_path ||
                       map_write(job->path, &job->mesh, &job->herd, &job->out.picture, &error)) &&
                      roam_report(job->path, &job->mesh, &job->herd, &job->out, &error);
    const workload_tally tally = done ? workload_get_tally(job->herd.work) : (workload_tally){0};
    outputs_discard(&job->out);
    crowd_destroy(&job->herd);
    level_free(&job->mesh);
    if (!done) {
        return report_problem(&error);
    }
    const bool falsely_crushed = tally.false_crushes && voyage_moves(&job->def.course);
    return tally.penetrations || tally.crossings || falsely_crushed ? STATUS_FAULT_FOUND
                                                                    : STATUS_DONE;
}

int roam_command(int argc, char **argv) {
    roam job = {
        .reading.up = UP_NOT_GIVEN,
        .characters = 256,
        .threads = 1,
        .seconds = 60,
        .def.work = {.seed = 1, .radius = 0.3, .height = 1.8, .tick_rate = WORKLOAD_TICK_RATE}};
    workload_def *work = &job.def.work;
    const option options[] = {
        {"--characters", "N", "how many (256)", .whole = &job.characters, .min = 1,
         .max = MAX_CHARACTERS},
        {"--seconds", "S", "for how long (60)", .number = &job.seconds, .min = 0.001,
         .max = floor((double)SCENE_MAX_TICKS / WORKLOAD_TICK_RATE)},
        {"--tick-rate", "HZ", "steps in a second (60)", .number = &work->tick_rate, .min = 1,
         .max = 10000},
        {"--seed", "N", "picks the starts and turns (1)", .whole = &work->seed,
         .max = (double)UINT64_MAX},
        {"--threads", "N", "to step on; the result is the same (1)", .whole = &job.threads,
         .min = 1, .max = AMBLE_MAX_POOL_THREADS},
        {"--collide", NULL, "characters meet each other", .flag = &job.def.collide},
        {"--shape", "capsule|cylinder|box|lying", "of a character (capsule)", .choice = &job.shape},
        {"--radius", "R", "of a character, in metres (0.3)", .number = &work->radius, .min = 0.01,
         .max = 100},
        {"--height", "H", "of a character, in metres (1.8)", .number = &work->height, .min = 0.02,
         .max = 1000},
        {"--length", "L", "of a capsule that lies down, in metres (1.6)", .number = &work->length,
         .max = 1000},
        {"--sail", "M/S", "the level moves along +X (0)", .number = &job.def.course.sail,
         .min = -1000, .max = 1000},
        {"--turn", "DEGREES/S", "the level turns about its centre (0)",
         .number = &job.def.course.turn, .min = -360, .max = 360},
        {"--roll", "DEGREES", "the level rolls to each side in 8 s (0)",
         .number = &job.def.course.roll, .max = 90},
        scale_option(&job.reading),
        up_option(&job.reading),
        {"--no-check", NULL, "skip the search for overlaps and crossings", .flag = &job.no_check},
        trace_option(&job.out),
        picture_option(&job.out),
        json_option(&job.out.json),
    };
    const command_line line = {
        "roam",
        "LEVEL",
        "Lets a crowd run, turn and jump at random all over a level. It times the steps, checks\n"
        "each one independently, and lists where characters fell out or got stuck. The exit\n"
        "status is 1 if one ended a step over 1 mm inside the level or passed through it,\n"
        "or if one claimed falsely that a moving level was crushing it.\n",
        "  amble roam castle.glb --picture map.png\n"
        "  amble roam terrain.obj --scale 0.01 --up z --shape box --radius 0.5\n"
        "  amble roam ship.glb --sail 20 --turn 5 --roll 15 --tick-rate 30 --collide\n"
        "  amble roam castle.glb --characters 4096 --collide --threads 4 --no-check --json\n",
        options,
        COUNT_OF(options)};
    int status = STATUS_DONE;
    job.path = options_parse(&line, argc, argv, &status);
    return job.path ? perform(&job) : status;
}
