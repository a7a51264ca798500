#include "collision/changes.h"

void amble_change_log_write(change_log *log, uint64_t revision, const bounds *box) {
    tree_node *node = &log->boxes[revision % REMEMBERED_CHANGES / BLOCK_SIZE];
    float_box rounded = float_box_around(*box, 0.0);
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis][revision % BLOCK_SIZE] = rounded.min[axis];
        node->max[axis][revision % BLOCK_SIZE] = rounded.max[axis];
    }
}

bool amble_change_log_touches(const change_log *log, const kernels *lanes, uint64_t since,
                              uint64_t now, const bounds *box) {
    if (since == 0 || now - since > REMEMBERED_CHANGES) {
        return true;
    }
    float_box rounded = float_box_around(*box, 0.0);
    for (uint64_t first = since - since % BLOCK_SIZE; first < now; first += BLOCK_SIZE) {
        uint32_t bits =
            lanes->find_children(&log->boxes[first % REMEMBERED_CHANGES / BLOCK_SIZE], &rounded);
        bits &= now - first < BLOCK_SIZE ? (1u << (now - first)) - 1 : bits;
        if (bits >> (since > first ? since - first : 0)) {
            return true;
        }
    }
    return false;
}
