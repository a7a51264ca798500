// The benchmark's levels: files, and generated ones that are the same on every run.
#ifndef BENCH_LEVELS_H
#define BENCH_LEVELS_H

#include "levels/level.h"

#include <string>
#include <vector>

struct Level {
    std::string name;
    level mesh{};

    explicit Level(std::string level_name) : name(std::move(level_name)) {}
    Level(Level &&other) noexcept : name(std::move(other.name)), mesh(other.mesh) {
        other.mesh = {};
    }
    ~Level() {
        level_free(&mesh);
    }
};

// Wound outwards. A corner's bits 0, 1 and 2 say whether it is on the high side in X, Y and Z.
constexpr uint32_t box_faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

const std::vector<std::string> &generated_level_names();

// A generated level's name, or else the path of a file.
Level open_level(const std::string &name_or_path);

double hill_height(double x, double z); // m

// Walled, rolling terrain, `size` metres square, with two triangles in each of `cells` squared.
Level generate_hills(double size, uint32_t cells);

// The same triangles in no order, which is the harder input for a tree builder.
void shuffle_triangles(level &mesh);

#endif
