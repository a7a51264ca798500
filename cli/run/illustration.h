/* The picture of a run: the scene, the ways taken through it, and labels. */
#ifndef TOOL_ILLUSTRATION_H
#define TOOL_ILLUSTRATION_H

#include "run/recording.h"
#include "run/timeline.h"
#include "support/output_file.h"

bool illustration_write(const char *scene_path, const stage *live, const recording *film,
                        const timeline *story, output_file *file, problem *error);

#endif
