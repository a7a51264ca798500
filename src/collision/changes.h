/* Where the world has lately changed, so that a change costs only those who are near it. */
#ifndef AMBLE_COLLISION_CHANGES_H
#define AMBLE_COLLISION_CHANGES_H

#include "base/bounds.h"
#include "geometry/kernels.h"

enum { REMEMBERED_CHANGES = 512 };

typedef struct change_log {
    tree_node boxes[REMEMBERED_CHANGES / BLOCK_SIZE]; /* a ring, by revision */
} change_log;

void amble_change_log_write(change_log *log, uint64_t revision, const bounds *box);

/* Whether any change from revision `since` up to `now` may overlap the box. 0 is before all. */
bool amble_change_log_touches(const change_log *log, const kernels *lanes, uint64_t since,
                              uint64_t now, const bounds *box);

#endif
