/* The figures and lists that `roam` prints. */
#ifndef TOOL_ROAM_REPORT_H
#define TOOL_ROAM_REPORT_H

#include "outputs.h"
#include "roam/crowd.h"

bool roam_report(const char *level_path, const level *mesh, const crowd *herd, const outputs *out,
                 problem *error);

#endif
