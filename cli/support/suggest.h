/* Finds the known word that a mistyped one is nearest to. */
#ifndef TOOL_SUGGEST_H
#define TOOL_SUGGEST_H

#include <stddef.h>

/* Set `typed`, zero the rest, and offer each known word. */
typedef struct suggestion {
    const char *typed;
    const char *nearest;
    size_t cost;
} suggestion;

void suggestion_offer(suggestion *best, const char *known);

#endif
