/* The unit and axes that an FBX file declares, which Assimp reports and leaves to its caller. */
#ifndef TOOL_ASSIMP_FBX_H
#define TOOL_ASSIMP_FBX_H

#include <assimp/scene.h>

#include "levels/placement.h"

/* From the file's frame to metres with Y up. What `units` gives replaces what the file declares. */
bool fbx_place_root(const struct aiScene *source, level_units units, placement *root,
                    problem *error);

#endif
