/* Searches Jolt's broad phase for the host. */
#ifndef AMBLE_JOLT_SEARCH_HPP
#define AMBLE_JOLT_SEARCH_HPP

#include "amble/adapter.h"
#include "jolt/convert.hpp"

#include <Jolt/Physics/PhysicsSystem.h>

namespace amble_jolt {

/* Which bodies are stand-ins, by index, so that a search can pass them without reading them. */
class stand_in_marks {
public:
    bool has(const JPH::BodyID &id) const {
        return id.GetIndex() < marks.size() && marks[id.GetIndex()];
    }

    void set(const JPH::BodyID &id, bool is_stand_in) {
        marks.resize(std::max(marks.size(), size_t(id.GetIndex()) + 1), false);
        marks[id.GetIndex()] = is_stand_in;
    }

private:
    JPH::Array<bool> marks;
};

struct body_search {
    const JPH::PhysicsSystem *system;
    stand_in_marks stand_ins;
    JPH::Array<JPH::uint> children; /* room for the parts of a compound */

    void find(const amble_host_object *stand_in, const amble_bounds *bounds, amble_finder *finder);
    void find_moving(const amble_bounds *boxes, uint32_t box_count, amble_finder *finder) const;
};

} // namespace amble_jolt

#endif
