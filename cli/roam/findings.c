#include "roam/findings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "algebra/vector.h"
#include "support/json_output.h"

#define SAME_PLACE 2.0 /* m */

static const struct kind_description {
    const char *key, *heading;
    size_t lines;
} kinds[FINDING_KINDS] = {
    [FINDING_FLICKER] = {"flickers", "The ground flickered at", 3},
    [FINDING_FELL_OUT] = {"fell_out", "Fell out of the level after leaving the ground at", 10},
    [FINDING_STUCK] = {"stuck", "Got stuck at", 10},
    [FINDING_FALSE_CRUSH] = {"false_crushes", "Claimed to be crushed, with room to spare, at", 5},
    [FINDING_PENETRATION] = {"penetrations", "Ended a step inside the level at", 5},
    [FINDING_CROSSING] = {"crossings", "Passed through the level at", 5},
};

static void add_place(findings *found, finding_kind kind, const finding *fresh) {
    finding *places = found->places[kind];
    for (size_t i = 0; i < found->counts[kind]; i++) {
        if (vector_distance(places[i].position, fresh->position) < SAME_PLACE) {
            places[i].count++;
            return;
        }
    }
    if (found->counts[kind] < MAX_FINDINGS) {
        places[found->counts[kind]++] = *fresh;
    }
}

void findings_add(findings *found, uint32_t character, uint32_t tick, amble_vec3 foot,
                  const workload_verdict *verdict) {
    const bool happened[FINDING_KINDS] = {verdict->flickered,  verdict->fell_out,
                                          verdict->stuck,      verdict->false_crush,
                                          verdict->penetrated, verdict->crossed};
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        if (happened[kind]) {
            const bool from_ground = kind == FINDING_FELL_OUT || kind == FINDING_FLICKER;
            const finding fresh = {1, from_ground ? verdict->last_ground : foot, character, tick,
                                   *verdict};
            add_place(found, kind, &fresh);
        }
    }
}

static int compare_places(const void *first, const void *second) {
    const finding *a = first;
    const finding *b = second;
    if (a->count != b->count) {
        return a->count > b->count ? -1 : 1;
    }
    return a->tick != b->tick ? (a->tick > b->tick) - (a->tick < b->tick)
                              : (a->character > b->character) - (a->character < b->character);
}

void findings_sort(findings *found) {
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        qsort(found->places[kind], found->counts[kind], sizeof(finding), compare_places);
    }
}

static void print_fault(const finding *place, const level *mesh, FILE *out) {
    const workload_verdict *verdict = &place->verdict;
    const amble_vec3 from = verdict->from;
    const amble_vec3 to = place->position;
    fprintf(out, "      from (%.17g, %.17g, %.17g)\n      to   (%.17g, %.17g, %.17g)\n", from.x,
            from.y, from.z, to.x, to.y, to.z);
    fprintf(out, "      %.4f mm deep; triangle %u:", 1000 * verdict->depth, verdict->triangle);
    amble_vec3 corners[3];
    level_get_triangle(mesh, verdict->triangle, corners);
    for (size_t i = 0; i < 3; i++) {
        fprintf(out, " (%.9g, %.9g, %.9g)", corners[i].x, corners[i].y, corners[i].z);
    }
    putc('\n', out);
}

void findings_print(const findings *found, const level *mesh, FILE *out) {
    for (finding_kind kind = FINDING_KINDS; kind-- > 0;) {
        const size_t count = found->counts[kind];
        if (count > 0) {
            fprintf(out, "\n%s:\n", kinds[kind].heading);
        }
        for (size_t i = 0; i < count && i < kinds[kind].lines; i++) {
            const finding *place = &found->places[kind][i];
            fprintf(out, "  %2zu. (%.2f, %.2f, %.2f): character %u, tick %u", i + 1,
                    place->position.x, place->position.y, place->position.z, place->character,
                    place->tick);
            if (place->count > 1) {
                fprintf(out, ", and %" PRIu64 " more", place->count - 1);
            }
            putc('\n', out);
            if (kind >= FINDING_PENETRATION) {
                print_fault(place, mesh, out);
            }
        }
        if (count > kinds[kind].lines) {
            fprintf(out, "  %zu%s places in all; --json lists them.\n", count,
                    count == MAX_FINDINGS ? " or more" : "");
        }
    }
}

json_t *findings_describe(const findings *found) {
    json_t *object = json_object();
    for (finding_kind kind = 0; kind < FINDING_KINDS; kind++) {
        json_t *list = json_array();
        for (size_t i = 0; i < found->counts[kind]; i++) {
            const finding *place = &found->places[kind][i];
            json_array_append_new(
                list, json_pack("{sosIsIsI}", "position", json_output_vector(place->position),
                                "count", (json_int_t)place->count, "character",
                                (json_int_t)place->character, "tick", (json_int_t)place->tick));
        }
        json_object_set_new(object, kinds[kind].key, list);
    }
    return object;
}
