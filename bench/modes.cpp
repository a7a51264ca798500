#include "modes.h"

#include "controllers/amble_world.h"
#include "table.h"

#include <cstdio>

Level begin_level(const std::string &name_or_path) {
    Level course = open_level(name_or_path);
    std::fprintf(stderr, "measuring %s\n", course.name.c_str());
    return course;
}

std::string describe_run(const Settings &settings) {
    const Schedule &schedule = settings.schedule;
    const AmbleWorld world({settings.simd});
    return format_count(settings.characters) + " characters, " + format_count(schedule.rounds) +
           " rounds of " + format_count(schedule.ticks_per_round) + " ticks after " +
           format_count(schedule.warm_up_ticks) + " to warm up, " +
           amble_simd_name(amble_world_get_simd(world.get())) + ".";
}
