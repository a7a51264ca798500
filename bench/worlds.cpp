#include "worlds.h"

#include "algebra/vector.h"
#include "levels/workload.h"
#include "support/random.h"

#include <array>
#include <cmath>
#include <map>
#include <stdexcept>

namespace {

constexpr amble_pose at_origin = {{0, 0, 0}, {0, 0, 0, 1}};
constexpr amble_vec3 up = {0, 1, 0};

void add_triangle(level &mesh, const std::array<amble_vec3, 3> &corners) {
    problem error{};
    if (!level_add_triangle(&mesh, corners.data(), &error))
        throw std::runtime_error(error.message);
}

WorldShape mesh_shape(const level &mesh) {
    WorldShape shape;
    shape.kind = WorldShape::MESH;
    shape.mesh = &mesh;
    return shape;
}

World make_turned(const level &mesh) {
    World world = make_one_mesh(mesh);
    world.heading = 30;
    world.bodies[0].pose = world.frame_at(0);
    return world;
}

World make_filtered(const level &mesh) {
    World world = make_one_mesh(mesh);
    world.filtered = true;
    return world;
}

World make_sailing(const level &mesh) {
    World world = make_one_mesh(mesh);
    world.changes.sails = true;
    return world;
}

// Vertices stay shared, since engines find a mesh's inner edges by them.
void copy_triangles(const level &from, const std::vector<uint32_t> &triangles, level &to) {
    std::map<uint32_t, uint32_t> copies;
    problem error{};
    for (const size_t triangle : triangles) {
        uint32_t face[3];
        for (size_t i = 0; i < 3; i++) {
            const uint32_t index = from.indices[3 * triangle + i];
            const float *v = from.vertices + 3 * size_t(index);
            const auto [copy, is_new] = copies.emplace(index, to.vertex_count);
            if (is_new && !level_add_vertex(&to, {v[0], v[1], v[2]}, &error))
                throw std::runtime_error(error.message);
            face[i] = copy->second;
        }
        if (!level_add_face(&to, face[0], face[1], face[2], &error))
            throw std::runtime_error(error.message);
    }
}

World make_chunks(const level &mesh) {
    constexpr double chunk_size = 3;    // m
    constexpr double least_area = 1e-6; // m^2; Jolt refuses a mesh of slivers alone
    std::map<std::array<double, 3>, std::vector<uint32_t>> cells;
    for (uint32_t i = 0; i < mesh.triangle_count; i++) {
        amble_vec3 c[3];
        level_get_triangle(&mesh, i, c);
        const amble_vec3 normal =
            vector_cross(vector_subtract(c[1], c[0]), vector_subtract(c[2], c[0]));
        const amble_vec3 cell =
            vector_scale(vector_add(vector_add(c[0], c[1]), c[2]), 1 / (3 * chunk_size));
        if (vector_length(normal) / 2 >= least_area)
            cells[{std::floor(cell.x), std::floor(cell.y), std::floor(cell.z)}].push_back(i);
    }
    World world;
    world.survey = &mesh;
    for (const auto &cell : cells) {
        level &chunk = world.owned.emplace_back("chunk").mesh;
        copy_triangles(mesh, cell.second, chunk);
        world.bodies.push_back({world.shapes.size(), at_origin});
        world.shapes.push_back(mesh_shape(chunk));
    }
    return world;
}

// Places shapes, and keeps the survey in step.
class Yard {
public:
    Yard() {
        world.survey = &world.owned.emplace_back("survey").mesh;
    }

    World finish() {
        return std::move(world);
    }

    double between(double low, double high) {
        return random_between(&dice, low, high);
    }

    size_t solid(WorldShape::Kind kind, amble_vec3 size) {
        WorldShape &shape = world.shapes.emplace_back();
        shape.kind = kind;
        shape.size = size;
        for (int i = 0; kind == WorldShape::HULL && i < 16; i++) {
            const amble_vec3 way = vector_unit({between(-1, 1), between(-1, 1), between(-1, 1)});
            shape.points.push_back({way.x * size.x / 2, way.y * size.y / 2, way.z * size.z / 2});
        }
        return world.shapes.size() - 1;
    }

    // `base` is the middle of its underside.
    void place(size_t shape, amble_vec3 base, double degrees = 0) {
        const amble_vec3 size = world.shapes[shape].size;
        const amble_pose pose = {vector_add_scaled(base, up, size.y / 2),
                                 rotation_about(up, degrees)};
        world.bodies.push_back({shape, pose});
        const auto corner = [&](int i) {
            const amble_vec3 local = {size.x * (i & 1 ? 0.5 : -0.5), size.y * (i & 2 ? 0.5 : -0.5),
                                      size.z * (i & 4 ? 0.5 : -0.5)};
            return vector_add(pose.position, rotation_apply(pose.rotation, local));
        };
        for (const auto &face : box_faces)
            survey_quad(corner(int(face[0])), corner(int(face[1])), corner(int(face[2])),
                        corner(int(face[3])));
    }

    void lay_terrain() {
        world.bodies.push_back({world.shapes.size(), at_origin});
        WorldShape &field = world.shapes.emplace_back();
        field.kind = WorldShape::HEIGHT_FIELD;
        for (uint32_t z = 0; z < field_samples; z++)
            for (uint32_t x = 0; x < field_samples; x++) {
                field.heights.push_back(float(hill_height(x, z)));
                if (x > 0 && z > 0)
                    survey_quad(on_terrain(x - 1, z - 1), on_terrain(x - 1, z), on_terrain(x, z),
                                on_terrain(x, z - 1));
            }
    }

    static amble_vec3 on_terrain(double x, double z) {
        return {x, hill_height(x, z), z};
    }

private:
    void survey_quad(amble_vec3 a, amble_vec3 b, amble_vec3 c, amble_vec3 d) {
        add_triangle(world.owned[0].mesh, {a, b, c});
        add_triangle(world.owned[0].mesh, {a, c, d});
    }

    World world;
    random_stream dice{1};
};

World make_kit(const level &) {
    constexpr int tiles = 64, body_count = 5400;
    constexpr double tile_size = 2, side = tiles * tile_size;
    Yard kit;
    const size_t tile = kit.solid(WorldShape::BOX, {tile_size, 0.2, tile_size});
    const size_t wall = kit.solid(WorldShape::BOX, {tile_size, 3, 0.2});
    const size_t fittings[] = {wall, wall, kit.solid(WorldShape::BOX, {tile_size, 0.2, 1}),
                               kit.solid(WorldShape::CYLINDER, {0.6, 3, 0.6})};
    for (int row = 0; row < tiles; row++) {
        const double along = (row + 0.5) * tile_size;
        for (int column = 0; column < tiles; column++)
            kit.place(tile, {(column + 0.5) * tile_size, -0.2, along});
        for (const double edge : {0.0, side}) {
            kit.place(wall, {along, 0, edge});
            kit.place(wall, {edge, 0, along}, 90);
        }
    }
    for (int i = tiles * (tiles + 4); i < body_count; i++) {
        const amble_vec3 base = {std::floor(kit.between(1, side)), 0,
                                 std::floor(kit.between(1, side))};
        kit.place(fittings[i % 4], base, kit.between(0, 1) < 0.5 ? 0 : 90);
    }
    return kit.finish();
}

World make_terrain(const level &) {
    Yard land;
    land.lay_terrain();
    return land.finish();
}

World make_props(const level &) {
    constexpr size_t prop_count = 6000;
    constexpr double sunk = 0.2; // m
    Yard land;
    land.lay_terrain();
    std::vector<size_t> props;
    for (int i = 0; i < 8; i++) {
        const double scale = 0.6 + 0.1 * i;
        props.push_back(land.solid(WorldShape::HULL, {1.5 * scale, scale, 1.2 * scale}));
        props.push_back(land.solid(WorldShape::BOX, {scale, scale, scale}));
        props.push_back(land.solid(WorldShape::CYLINDER, {0.4 * scale, 5, 0.4 * scale}));
    }
    for (size_t i = 0; i < prop_count; i++) {
        const double x = land.between(1, field_samples - 2), z = land.between(1, field_samples - 2);
        land.place(props[i % props.size()], vector_add_scaled(Yard::on_terrain(x, z), up, -sunk),
                   land.between(0, 360));
    }
    return land.finish();
}

World make_streaming(const level &mesh) {
    World world = make_props(mesh);
    world.changes.churns = true;
    return world;
}

} // namespace

amble_pose World::frame_at(uint32_t tick) const {
    constexpr double speed = 5, turn_rate = 3; // m/s, degrees/s
    const double seconds = changes.sails ? double(tick) / WORKLOAD_TICK_RATE : 0;
    return {{speed * seconds, 0, 0}, rotation_about(up, heading + turn_rate * seconds)};
}

World make_one_mesh(const level &mesh) {
    World world;
    world.survey = &mesh;
    world.shapes.push_back(mesh_shape(mesh));
    world.bodies.push_back({0, at_origin});
    return world;
}

const std::vector<WorldKind> &all_world_kinds() {
    static const std::vector<WorldKind> kinds = {
        {"mesh", "the level as one mesh", make_one_mesh},
        {"turned", "the same, turned about Y", make_turned},
        {"filtered", "the same, with a filter that always says yes", make_filtered},
        {"chunks", "the same, in mesh bodies of 3 m", make_chunks},
        {"sailing", "the same, as one sailing, turning body", make_sailing},
        {"kit", "5,400 floor tiles, walls, steps and round pillars", make_kit},
        {"terrain", "a height field of 256 by 256", make_terrain},
        {"props", "that, with 6,000 rocks, crates and trunks", make_props},
        {"streaming", "that, with one far body made and destroyed each tick", make_streaming},
    };
    return kinds;
}
