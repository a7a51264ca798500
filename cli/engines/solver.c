#include "engines/solver.h"

#include <string.h>

typedef struct known_solver {
    const char *name;
    const char *how_to_get;
    const solver_type *type; /* null if it was not built */
} known_solver;

/* The first is the default. */
static const known_solver known[] = {
    {.name = "ode",
     .how_to_get = "install ODE (on Debian, libode-dev)",
#ifdef HAVE_ODE
     .type = &ode_solver
#endif
    },
    {.name = "bullet",
     .how_to_get = "install Bullet (on Debian, libbullet-dev)",
#ifdef HAVE_BULLET
     .type = &bullet_solver
#endif
    },
    {.name = "jolt",
     .how_to_get = "run scripts/install-jolt, or put a Jolt 5 on CMAKE_PREFIX_PATH",
#ifdef HAVE_JOLT
     .type = &jolt_solver
#endif
    },
};

bool solver_find(const char *name, const solver_type **type, problem *error) {
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (!name || strcmp(name, known[i].name) == 0) {
            *type = known[i].type;
            return *type ||
                   PROBLEM(error, "the engine '%s' was not built: %s, then run `make build` again",
                           known[i].name, known[i].how_to_get);
        }
    }
    return PROBLEM(error, "there is no engine '%s': use ode, bullet or jolt", name);
}
