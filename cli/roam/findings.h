/* The places where roaming characters came to grief, with those close together as one. */
#ifndef TOOL_FINDINGS_H
#define TOOL_FINDINGS_H

#include <jansson.h>
#include <stdio.h>

#include "levels/workload.h"

typedef enum finding_kind {
    FINDING_FLICKER,
    FINDING_FELL_OUT,
    FINDING_STUCK,
    FINDING_FALSE_CRUSH,
    FINDING_PENETRATION,
    FINDING_CROSSING,
    FINDING_KINDS
} finding_kind;

enum { MAX_FINDINGS = 500 }; /* of each kind */

typedef struct finding {
    uint64_t count;

    /* Of the first time. */
    amble_vec3 position; /* m; for a fall, where it last had ground */
    uint32_t character, tick;
    workload_verdict verdict;
} finding;

/* All zeros is none. */
typedef struct findings {
    finding places[FINDING_KINDS][MAX_FINDINGS];
    size_t counts[FINDING_KINDS];
} findings;

void findings_add(findings *found, uint32_t character, uint32_t tick, amble_vec3 foot,
                  const workload_verdict *verdict);

/* The most frequent first. */
void findings_sort(findings *found);

/* Penetrations and crossings come with all their digits, so that they can be replayed. */
void findings_print(const findings *found, const level *mesh, FILE *out);
json_t *findings_describe(const findings *found);

#endif
