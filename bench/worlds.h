// The kinds of world that games build, described once for every engine.
#ifndef BENCH_WORLDS_H
#define BENCH_WORLDS_H

#include "amble/amble.h"
#include "levels.h"

#include <deque>

// Boxes and cylinders are centred on their origin, and a cylinder lies along Y.
struct WorldShape {
    enum Kind { MESH, HEIGHT_FIELD, BOX, CYLINDER, HULL } kind = BOX;
    amble_vec3 size{};              // m; of a box or cylinder
    const level *mesh = nullptr;    // must outlive the controllers
    std::vector<amble_vec3> points; // m; of a hull
    std::vector<float> heights;     // m; field_samples squared, 1 m apart; must outlive them too
};

constexpr uint32_t field_samples = 256;

struct WorldBody {
    size_t shape;
    amble_pose pose;
};

// What the game does to a world in each tick.
struct WorldChanges {
    bool sails = false;  // the only body moves to frame_at
    bool churns = false; // a box of churn_size at churn_pose is destroyed and made again
};

constexpr amble_vec3 churn_size = {1, 1, 1};
constexpr amble_pose churn_pose = {{5000, 0, 0}, {0, 0, 0, 1}};

inline amble_character_def default_character() {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    return def;
}

struct World {
    amble_character_def character = default_character(); // Bullet's controller ignores its shape
    std::vector<WorldShape> shapes;
    std::vector<WorldBody> bodies;
    WorldChanges changes;
    bool filtered = false; // characters have a filter that always says yes
    double heading = 0;    // degrees about Y
    // Triangles on which the workload finds starts, in the frame. Props are their boxes here.
    const level *survey = nullptr;
    std::deque<Level> owned;

    // Where the workload's frame is after so many ticks.
    amble_pose frame_at(uint32_t tick) const;
};

struct WorldKind {
    const char *name, *summary;
    World (*make)(const level &mesh); // some kinds have no use for the level
};

const std::vector<WorldKind> &all_world_kinds();

World make_one_mesh(const level &mesh);

#endif
