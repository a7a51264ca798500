#include "support/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST = 40 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Letters added, dropped, changed or swapped, in either case. */
static size_t count_edits(const char *a, const char *b) {
    const size_t rows = strnlen(a, LONGEST);
    const size_t columns = strnlen(b, LONGEST);
    size_t edits[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t cost = i + j;
            if (i > 0 && j > 0) {
                cost = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                             edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                cost = least(cost, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = cost;
        }
    }
    return edits[rows][columns];
}

void suggestion_offer(suggestion *best, const char *known) {
    /* A shortened word, such as "pos", is nearer than one that is two edits away. */
    const size_t length = strlen(best->typed);
    const bool shortened = length >= 3 && strncmp(known, best->typed, length) == 0;
    const size_t cost = least(2 * count_edits(best->typed, known), shortened ? 3 : 2 * LONGEST);
    if (!best->nearest || cost < best->cost) {
        best->nearest = known;
        best->cost = cost;
    }
}
