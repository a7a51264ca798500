/* Runs a reader in a process of its own. On damaged files, some of Assimp's parsers crash, loop for
 * ever, or take as much memory as a header claims. */
#ifndef TOOL_ASSIMP_ISOLATION_H
#define TOOL_ASSIMP_ISOLATION_H

#include <sys/resource.h>

#include "levels/level.h"

typedef bool (*isolated_reader)(const void *context, level *mesh, problem *error);

/* `mesh` must be empty, and needs freeing even after a failure. */
bool isolation_read(isolated_reader reader, const void *context, level *mesh, problem *error);

typedef struct process_limits {
    struct rlimit memory, time;
} process_limits;

/* For the reader to call: leaves it far more memory and processor time than an honest file of that
 * many bytes needs. Returns the limits as they were. */
process_limits isolation_tighten(size_t file_size);
void isolation_relax(const process_limits *before);

#endif
