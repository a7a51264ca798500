/* The readers behind level_load. Each adds to `mesh` and leaves the file's name out of messages. */
#ifndef TOOL_READERS_H
#define TOOL_READERS_H

#include "levels/placement.h"
#include "support/input_file.h"

/* With a null path, buffers in other files are refused. */
bool gltf_read(const char *path, const input_file *file, const placement *root, level *mesh,
               problem *error);

/* Unless `from_memory`, Assimp opens the path again, and only then can it follow links to files. */
bool assimp_read(const char *path, const input_file *file, bool from_memory, level_units units,
                 level *mesh, problem *error);
bool assimp_knows_extension(const char *extension);

bool ply_read(const input_file *file, const placement *root, level *mesh, problem *error);

/* Overwrites the text. */
bool obj_read(input_file *file, const placement *root, level *mesh, problem *error);

#endif
