// An Amble world as the benchmark makes it, with errors as exceptions.
#ifndef BENCH_AMBLE_WORLD_H
#define BENCH_AMBLE_WORLD_H

#include "amble/pool.h"
#include "controllers/controller.h"

struct MemoryMeter {
    size_t bytes = 0; // held now
    size_t peak_bytes = 0;
    size_t allocations = 0; // ever made
};

void require(amble_result result);

class AmbleWorld {
public:
    explicit AmbleWorld(const AmbleOptions &options);

    amble_world *get() const {
        return world.get();
    }
    amble_shape_id create_shape(const level &mesh);
    amble_shape_id create_shape(const WorldShape &shape);
    amble_body_id create_body(amble_shape_id shape, const amble_pose &pose);

private:
    std::unique_ptr<amble_pool, decltype(&amble_pool_destroy)> pool{nullptr, amble_pool_destroy};
    std::unique_ptr<amble_world, decltype(&amble_world_destroy)> world{nullptr,
                                                                       amble_world_destroy};
};

#endif
