/* Runs the suite that is named, or else all of them. support/runner.h lists the switches. */
#include <stdio.h>
#include <string.h>

#include "suites.h"
#include "support/runner.h"

#define DECLARE(name) extern const suite name##_suite;
#define ADDRESS(name) &name##_suite,

SUITES(DECLARE)

int main(int argc, char **argv) {
    static const suite *const suites[] = {SUITES(ADDRESS) NULL};
    int failures = 0;
    bool found = false;
    for (int i = 0; suites[i]; i++) {
        if (argc < 2 || strcmp(argv[1], suites[i]->name) == 0) {
            found = true;
            failures += run_suite(suites[i]);
        }
    }
    if (!found) {
        (void)fprintf(stderr, "There is no suite named %s.\n", argv[1]);
    }
    return failures > 0 || !found;
}
