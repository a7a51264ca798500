/* The level from above, shaded by height, with paths and findings on it. */
#ifndef TOOL_MAP_H
#define TOOL_MAP_H

#include "roam/crowd.h"

/* The findings must be sorted, so that their numbers match the printed lists. */
bool map_write(const char *level_path, const level *mesh, const crowd *herd, output_file *file,
               problem *error);

#endif
