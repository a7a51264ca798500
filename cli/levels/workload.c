#include "levels/workload.h"

#include "algebra/vector.h"
#include "levels/squeeze.h"
#include "levels/starts.h"
#include "support/array.h"

#define FALL_DEPTH 2.0   /* m below the level's lowest point */
#define STUCK_REACH 1.0  /* m, level */
#define FLICKER_TICKS 3U /* the longest time in the air that is a flicker */
#define STUCK_TIME 5.0   /* s */
#define QUARTER_TIME 0.5 /* s spent on a direction before it counts as tried */
#define LEVEL_UP ((amble_vec3){0, 1, 0})

/* What is remembered of a character since it was last placed. */
typedef struct history {
    amble_vec3 foot, up, last_ground;
    uint32_t air_ticks;
    bool air_is_excused; /* by a jump, or by not having landed yet */
    amble_vec3 anchor;   /* where it last made progress */
    uint32_t quarter_ticks[4];
    bool stuck;
} history;

typedef struct wanderer {
    random_stream start_stream, input_stream;
    amble_vec3 move;
    uint32_t ticks_to_turn, ticks_to_jump;
    history past;
} wanderer;

struct workload {
    workload_def def;
    const level *mesh;
    checker *check;
    start_picker starts;
    wanderer *wanderers;
    workload_tally tally;
    double distance; /* m, level, of all characters */
};

static uint32_t random_ticks(const workload *work, random_stream *stream, double least_seconds,
                             double most_seconds) {
    return (uint32_t)fmax(random_between(stream, least_seconds, most_seconds) * work->def.tick_rate,
                          1);
}

/* Points in a disc, since sines differ between C libraries. */
static amble_vec3 random_heading(random_stream *stream) {
    for (;;) {
        const double x = random_between(stream, -1, 1);
        const amble_vec3 point = {x, 0, random_between(stream, -1, 1)};
        if (vector_length(point) > 0.1 && vector_length(point) <= 1) {
            return vector_unit(point);
        }
    }
}

static figure figure_at(const workload_def *def, amble_vec3 foot, const workload_posture *posture) {
    const amble_vec3 given =
        vector_length(posture->facing) > 0 ? posture->facing : vector_make(0, 0, 1);
    const amble_vec3 facing =
        vector_unit(vector_add_scaled(given, posture->up, -vector_dot(given, posture->up)));
    return (figure){def->shape, def->radius, def->height, def->length, foot, posture->up, facing};
}

bool workload_create(const level *mesh, const workload_def *def, workload **result,
                     problem *error) {
    workload *work = array_create(1, sizeof *work);
    if (!work) {
        return OUT_OF_MEMORY(error);
    }
    work->def = *def;
    work->def.tick_rate = def->tick_rate > 0 ? def->tick_rate : WORKLOAD_TICK_RATE;
    work->mesh = mesh;
    work->wanderers = array_create(def->character_count, sizeof *work->wanderers);
    const figure body = figure_at(def, vector_make(0, 0, 0), &(workload_posture){.up = LEVEL_UP});
    if (!(work->wanderers || OUT_OF_MEMORY(error)) || !checker_create(mesh, &work->check, error) ||
        !start_picker_create(&work->starts, mesh, work->check, &body, error)) {
        workload_destroy(work);
        return false;
    }
    for (uint64_t i = 0; i < def->character_count; i++) {
        wanderer *one = &work->wanderers[i];
        one->start_stream = random_make(def->seed, 2 * i);
        one->input_stream = random_make(def->seed, 2 * i + 1);
        one->ticks_to_jump = random_ticks(work, &one->input_stream, 2, 4);
    }
    *result = work;
    return true;
}

void workload_destroy(workload *work) {
    if (work) {
        start_picker_free(&work->starts);
        checker_destroy(work->check);
        free(work->wanderers);
        free(work);
    }
}

void workload_place(workload *work, uint32_t character, amble_vec3 foot) {
    workload_place_tilted(work, character, foot, LEVEL_UP);
}

void workload_place_tilted(workload *work, uint32_t character, amble_vec3 foot, amble_vec3 up) {
    work->wanderers[character].past = (history){
        .foot = foot, .up = up, .last_ground = foot, .anchor = foot, .air_is_excused = true};
}

amble_vec3 workload_start(workload *work, uint32_t character) {
    const amble_vec3 foot =
        start_picker_pick(&work->starts, &work->wanderers[character].start_stream);
    workload_place(work, character, foot);
    return foot;
}

workload_input workload_next_input(workload *work, uint32_t character) {
    wanderer *one = &work->wanderers[character];
    if (one->ticks_to_turn == 0) {
        one->move = vector_scale(random_heading(&one->input_stream), WORKLOAD_SPEED);
        one->ticks_to_turn = random_ticks(work, &one->input_stream, 0.5, 2);
    }
    const workload_input input = {one->move, one->ticks_to_jump == 0};
    if (input.jump) {
        one->ticks_to_jump = random_ticks(work, &one->input_stream, 2, 4);
    }
    one->ticks_to_turn--;
    one->ticks_to_jump--;
    return input;
}

static double level_distance(amble_vec3 a, amble_vec3 b) {
    return vector_distance(vector_make(a.x, 0, a.z), vector_make(b.x, 0, b.z));
}

static void judge_crush(const workload *work, amble_vec3 foot, const workload_posture *posture,
                        workload_verdict *verdict) {
    squeeze_query query = {.body = figure_at(&work->def, foot, posture)};
    if (!squeeze_has_room(work->check, &query)) {
        verdict->pinched = posture->rolls;
        return;
    }
    query.other_feet = posture->other_feet;
    query.other_facings = posture->other_facings;
    query.other_count = posture->other_count;
    verdict->false_crush = squeeze_has_room(work->check, &query);
}

static void judge_position(const workload *work, const history *past, amble_vec3 foot,
                           const workload_posture *posture, workload_verdict *verdict) {
    const amble_vec3 up = posture->up;
    const figure body = figure_at(&work->def, foot, posture);
    const double height = work->def.height;
    checker_hit hit;
    if (!isfinite(foot.x + foot.y + foot.z)) {
        verdict->crossed = true;
        return;
    }
    if (posture->crushed) {
        judge_crush(work, foot, posture, verdict);
    }
    if (checker_find_nearest(work->check, &body, 0, &hit)) {
        verdict->depth = -hit.distance;
        verdict->triangle = hit.triangle;
        verdict->penetrated = verdict->depth > WORKLOAD_OVERLAP_LIMIT && !verdict->pinched;
    }
    /* The centre, because the straight line under a lower point may cut the nose of a step. */
    if (checker_find_crossing(work->check, vector_add_scaled(past->foot, past->up, height / 2),
                              vector_add_scaled(foot, up, height / 2), &hit)) {
        verdict->crossed = true;
        verdict->triangle = hit.triangle;
    }
}

static bool watch_for_flicker(history *past, const workload_outcome *outcome) {
    if (!outcome->on_ground) {
        past->air_ticks++;
        past->air_is_excused = past->air_is_excused || outcome->jumped;
        return false;
    }
    const bool flickered =
        past->air_ticks > 0 && past->air_ticks <= FLICKER_TICKS && !past->air_is_excused;
    past->air_ticks = 0;
    past->air_is_excused = false;
    past->last_ground = outcome->foot;
    return flickered;
}

static bool watch_for_stuck(history *past, amble_vec3 move, amble_vec3 foot, double tick_rate) {
    if (level_distance(past->anchor, foot) > STUCK_REACH) {
        past->anchor = foot;
        past->stuck = false;
        for (size_t quarter = 0; quarter < COUNT_OF(past->quarter_ticks); quarter++) {
            past->quarter_ticks[quarter] = 0;
        }
    }
    past->quarter_ticks[2 * (move.x > 0) + (move.z > 0)]++;
    uint32_t ticks = 0;
    for (size_t quarter = 0; quarter < COUNT_OF(past->quarter_ticks); quarter++) {
        if (past->quarter_ticks[quarter] < QUARTER_TIME * tick_rate) {
            return false;
        }
        ticks += past->quarter_ticks[quarter];
    }
    const bool newly_stuck = ticks >= STUCK_TIME * tick_rate && !past->stuck;
    past->stuck = past->stuck || newly_stuck;
    return newly_stuck;
}

static void count_verdict(workload_tally *tally, const workload_verdict *verdict) {
    tally->steps++;
    tally->penetrations += verdict->penetrated;
    tally->crossings += verdict->crossed;
    tally->flickers += verdict->flickered;
    tally->stuck += verdict->stuck;
    tally->fell_out += verdict->fell_out;
    tally->crushes += verdict->crushed;
    tally->false_crushes += verdict->false_crush;
    double *deepest = verdict->pinched ? &tally->deepest_pinch : &tally->deepest_overlap;
    *deepest = fmax(*deepest, verdict->depth);
}

workload_verdict workload_observe(workload *work, uint32_t character,
                                  const workload_outcome *outcome) {
    return workload_observe_posture(work, character, outcome, &(workload_posture){.up = LEVEL_UP});
}

workload_verdict workload_observe_posture(workload *work, uint32_t character,
                                          const workload_outcome *outcome,
                                          const workload_posture *posture) {
    wanderer *one = &work->wanderers[character];
    workload_verdict verdict = {
        .from = one->past.foot, .last_ground = one->past.last_ground, .crushed = posture->crushed};
    if (work->def.check) {
        judge_position(work, &one->past, outcome->foot, posture, &verdict);
    }
    verdict.flickered = watch_for_flicker(&one->past, outcome);
    verdict.stuck = watch_for_stuck(&one->past, one->move, outcome->foot, work->def.tick_rate);
    verdict.fell_out = outcome->foot.y < work->mesh->bounds.min.y - FALL_DEPTH;
    work->distance += level_distance(verdict.from, outcome->foot);
    one->past.foot = outcome->foot;
    one->past.up = posture->up;
    count_verdict(&work->tally, &verdict);
    return verdict;
}

workload_tally workload_get_tally(const workload *work) {
    workload_tally tally = work->tally;
    tally.mean_speed = tally.steps ? work->distance * work->def.tick_rate / (double)tally.steps : 0;
    return tally;
}
