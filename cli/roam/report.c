#include "roam/report.h"

#include <inttypes.h>

#include "amble/state.h"
#include "support/json_output.h"

typedef struct figures {
    workload_tally tally;
    uint64_t hash;
    double step_nanoseconds;
    const char *simd;
    bool checked;
} figures;

static json_t *describe(const figures *result, const crowd *herd) {
    const workload_tally *tally = &result->tally;
    json_t *object = json_pack(
        "{so sI sf ss sI sb sI sI so sI sI sI so so}", "hash", json_output_hash(result->hash),
        "steps", (json_int_t)tally->steps, "ns_per_step", result->step_nanoseconds, "simd",
        result->simd, "threads", (json_int_t)herd->def.thread_count, "checked", result->checked,
        "penetrations", (json_int_t)tally->penetrations, "crossings", (json_int_t)tally->crossings,
        "deepest_overlap", json_output_number(tally->deepest_overlap), "stuck",
        (json_int_t)tally->stuck, "fell_out", (json_int_t)tally->fell_out, "flickers",
        (json_int_t)tally->flickers, "mean_speed", json_output_number(tally->mean_speed), "places",
        findings_describe(herd->found));
    json_object_set_new(object, "crushes", json_integer((json_int_t)tally->crushes));
    json_object_set_new(object, "false_crushes", json_integer((json_int_t)tally->false_crushes));
    json_object_set_new(object, "deepest_pinch", json_output_number(tally->deepest_pinch));
    if (!result->checked) {
        /* Zero would claim that none were found. */
        json_object_set(object, "penetrations", json_null());
        json_object_set(object, "false_crushes", json_null());
        json_object_set(object, "deepest_pinch", json_null());
        json_object_set(object, "crossings", json_null());
        json_object_set(object, "deepest_overlap", json_null());
    }
    return object;
}

static void print_figures(const figures *result, const crowd *herd, FILE *out) {
    const workload_tally *tally = &result->tally;
    fprintf(out, "  steps         %" PRIu64 ", at %.0f ns each (%s, %u thread%s)\n", tally->steps,
            result->step_nanoseconds, result->simd, herd->def.thread_count,
            herd->def.thread_count == 1 ? "" : "s");
    if (result->checked) {
        fprintf(out, "  penetrations  %" PRIu64 " over 1 mm; the deepest overlap is %.3f mm\n",
                tally->penetrations, 1000 * tally->deepest_overlap);
        fprintf(out, "  crossings     %" PRIu64 "\n", tally->crossings);
        if (tally->crushes > 0 || voyage_moves(&herd->def.course)) {
            fprintf(out,
                    "  crushes       %" PRIu64 " steps, %" PRIu64
                    " of them false; the deepest pinch is %.3f mm\n",
                    tally->crushes, tally->false_crushes, 1000 * tally->deepest_pinch);
        }
    } else {
        fputs("  penetrations and crossings were not checked\n", out);
    }
    fprintf(out, "  flickers      %" PRIu64 ", or %.2f in a thousand steps\n", tally->flickers,
            1000.0 * (double)tally->flickers / (double)tally->steps);
    fprintf(out, "  mean speed    %.2f m/s of the %g asked for\n", tally->mean_speed,
            WORKLOAD_SPEED);
    fprintf(out, "  fell out      %" PRIu64 "\n  stuck         %" PRIu64 "\n", tally->fell_out,
            tally->stuck);
    fprintf(out, "  final state   %016" PRIx64 "\n", result->hash);
}

bool roam_report(const char *level_path, const level *mesh, const crowd *herd, const outputs *out,
                 problem *error) {
    const workload_def *def = &herd->def.work;
    figures result = {.tally = workload_get_tally(herd->work),
                      .simd = amble_simd_name(amble_world_get_simd(herd->world)),
                      .checked = def->check};
    result.step_nanoseconds = 1e9 * herd->step_seconds / (double)result.tally.steps;
    if (!problem_check(error, amble_world_hash(herd->world, &result.hash), NULL)) {
        return false;
    }
    if (out->json) {
        return json_output_print(out->results, describe(&result, herd), error);
    }
    static const char *const nouns[] = {[AMBLE_CHARACTER_CAPSULE] = "character",
                                        [AMBLE_CHARACTER_CYLINDER] = "cylindrical character",
                                        [AMBLE_CHARACTER_BOX] = "box-shaped character"};
    const bool lies = def->length > 0;
    fprintf(out->results, "%s: %u triangles; %u %s%s, %g m in radius and %g m %s; %g s\n",
            level_path, mesh->triangle_count, def->character_count,
            lies ? "lying character" : nouns[def->shape], def->character_count == 1 ? "" : "s",
            def->radius, lies ? def->length : def->height, lies ? "long" : "high",
            (double)herd->tick / def->tick_rate);
    print_figures(&result, herd, out->results);
    findings_print(herd->found, mesh, out->results);
    if (out->picture_path) {
        fprintf(out->results, "\nMap: %s\n", out->picture_path);
    }
    return true;
}
