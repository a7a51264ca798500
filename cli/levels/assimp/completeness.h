/* Finds the cut-off files that Assimp 5.2 would take for whole, inventing or losing triangles. */
#ifndef TOOL_ASSIMP_COMPLETENESS_H
#define TOOL_ASSIMP_COMPLETENESS_H

#include "support/input_file.h"

/* Any other fault is left for Assimp to name. */
bool check_completeness(const char *extension, const input_file *file, problem *error);

#endif
