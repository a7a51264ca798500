#include "levels.h"

#include "support/random.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <stdexcept>

namespace {

constexpr double wall_height = 8; // m; above any jump from a hilltop

class Builder {
public:
    explicit Builder(const char *name) : made(name) {}

    Level finish() {
        return std::move(made);
    }

    double between(double low, double high) {
        return random_between(&dice, low, high);
    }

    uint32_t vertex(amble_vec3 position) {
        check(level_add_vertex(&made.mesh, position, &error));
        return made.mesh.vertex_count - 1;
    }

    void quad(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
        check(level_add_face(&made.mesh, a, b, c, &error));
        check(level_add_face(&made.mesh, a, c, d, &error));
    }

    // `base` is the middle of its underside. `tilt` raises its top towards +X, making a ramp.
    void block(amble_vec3 base, amble_vec3 size, double yaw = 0, double tilt = 0) {
        const uint32_t first = made.mesh.vertex_count;
        for (int corner = 0; corner < 8; corner++) {
            double x = size.x * (corner & 1 ? 0.5 : -0.5), z = size.z * (corner & 4 ? 0.5 : -0.5);
            double y = corner & 2 ? size.y + (corner & 1 ? tilt : 0) : 0;
            vertex({base.x + x * std::cos(yaw) + z * std::sin(yaw), base.y + y,
                    base.z + z * std::cos(yaw) - x * std::sin(yaw)});
        }
        for (const auto &face : box_faces)
            quad(first + face[0], first + face[1], first + face[2], first + face[3]);
    }

    template <typename Height> void walled_ground(double size, uint32_t cells, Height height) {
        const uint32_t first = made.mesh.vertex_count, stride = cells + 1;
        for (uint32_t row = 0; row <= cells; row++)
            for (uint32_t column = 0; column <= cells; column++) {
                double x = size * column / cells, z = size * row / cells;
                vertex({x, height(x, z), z});
            }
        for (uint32_t row = 0; row < cells; row++)
            for (uint32_t column = 0; column < cells; column++) {
                uint32_t corner = first + row * stride + column;
                quad(corner, corner + stride, corner + stride + 1, corner + 1);
            }
        wall({0, 0, 0}, {size, 0, 0});
        wall({size, 0, 0}, {size, 0, size});
        wall({size, 0, size}, {0, 0, size});
        wall({0, 0, size}, {0, 0, 0});
    }

private:
    void wall(amble_vec3 from, amble_vec3 to) {
        uint32_t first = vertex({from.x, -wall_height, from.z});
        vertex({to.x, -wall_height, to.z});
        vertex({to.x, wall_height, to.z});
        vertex({from.x, wall_height, from.z});
        quad(first, first + 1, first + 2, first + 3);
    }

    void check(bool added) const {
        if (!added)
            throw std::runtime_error(error.message);
    }

    Level made;
    problem error{};
    random_stream dice{1};
};

// A terrace with stairs up one side, a ramp up the other, and a pillar on top.
void add_terrace(Builder &town, double x, double z) {
    const int steps = int(town.between(3, 10));
    const double rise = 0.18, tread = 0.28, width = 4, top = steps * rise;
    town.block({x, 0, z}, {width, top, width});
    for (int step = 1; step < steps; step++)
        town.block({x, 0, z + width / 2 + (step - 0.5) * tread}, {3, top - step * rise, tread});
    town.block({x - width / 2 - 1.5, 0, z}, {3, 0.01, 2}, 0, top - 0.01);
    town.block({x + 1, top, z - 1}, {0.6, 3, 0.6}, town.between(0, 3));
}

Level generate_town() {
    constexpr int lots = 10;
    constexpr double lot_size = 11;
    Builder town("town");
    town.walled_ground(lots * lot_size, lots, [](double, double) { return 0.0; });
    for (int row = 0; row < lots; row++)
        for (int column = 0; column < lots; column++)
            add_terrace(town, (column + 0.6) * lot_size, (row + 0.4) * lot_size);
    return town.finish();
}

// A rough floor of 25 cm cells, strewn with stones from ankle to waist high.
Level generate_rubble() {
    constexpr double size = 30;
    Builder yard("rubble");
    yard.walled_ground(size, 120, [&](double, double) { return yard.between(0, 0.04); });
    for (int i = 0; i < 1500; i++) {
        amble_vec3 base = {yard.between(1, size - 1), 0, yard.between(1, size - 1)};
        double scale = i % 20 == 0 ? 1 : 0.25;
        amble_vec3 stone = {scale * yard.between(0.4, 1.5), scale * yard.between(0.2, 1),
                            scale * yard.between(0.4, 1.5)};
        double yaw = yard.between(0, 3);
        yard.block(base, stone, yaw, scale * yard.between(0, 0.3));
    }
    return yard.finish();
}

} // namespace

double hill_height(double x, double z) {
    return 2 * std::sin(x / 9) * std::cos(z / 7) + 0.5 * std::sin(x / 2.3 + z / 3.1);
}

Level generate_hills(double size, uint32_t cells) {
    Builder hills("hills");
    hills.walled_ground(size, cells, hill_height);
    return hills.finish();
}

const std::vector<std::string> &generated_level_names() {
    static const std::vector<std::string> names = {"hills", "town", "rubble"};
    return names;
}

Level open_level(const std::string &name_or_path) {
    if (name_or_path == "hills")
        return generate_hills(200, 100);
    if (name_or_path == "town")
        return generate_town();
    if (name_or_path == "rubble")
        return generate_rubble();

    Level loaded(std::filesystem::path(name_or_path).stem().string());
    problem error{};
    if (!level_load(name_or_path.c_str(), nullptr, &loaded.mesh, &error))
        throw std::runtime_error(error.message);
    return loaded;
}

void shuffle_triangles(level &mesh) {
    random_stream dice{1};
    for (size_t left = mesh.triangle_count; left > 1; left--) {
        uint32_t *last = mesh.indices + 3 * (left - 1),
                 *other = mesh.indices + 3 * (random_bits(&dice) % left);
        if (other != last)
            std::swap_ranges(last, last + 3, other);
    }
}
