/* Makes a host from an adapter that is a C++ class, whose methods are those of amble_adapter_def.
 */
#ifndef AMBLE_HOST_BINDING_HPP
#define AMBLE_HOST_BINDING_HPP

#include "amble/adapter.h"

namespace amble_binding {

template <typename Object> void release(void *object) {
    delete static_cast<Object *>(object);
}

/* Takes over the adapter, which is null if there was no memory for it. */
template <typename Adapter>
amble_result create_host(amble_world *world, Adapter *adapter, const amble_host_def *def,
                         amble_host **host) {
    if (!adapter) {
        return AMBLE_ERROR_OUT_OF_MEMORY;
    }
    amble_adapter_def calls;
    amble_adapter_def_init(&calls, sizeof calls);
    calls.context = adapter;
    calls.find = [](void *self, auto... rest) { static_cast<Adapter *>(self)->find(rest...); };
    calls.read = [](void *self, auto... rest) { static_cast<Adapter *>(self)->read(rest...); };
    calls.build = [](void *self, auto... rest) { static_cast<Adapter *>(self)->build(rest...); };
    calls.push = [](void *self, auto... rest) { static_cast<Adapter *>(self)->push(rest...); };
    calls.create_stand_in = [](void *self, auto... rest) {
        return static_cast<Adapter *>(self)->create_stand_in(rest...);
    };
    calls.place_stand_in = [](void *self, auto... rest) {
        static_cast<Adapter *>(self)->place_stand_in(rest...);
    };
    calls.reshape_stand_in = [](void *self, auto... rest) {
        return static_cast<Adapter *>(self)->reshape_stand_in(rest...);
    };
    calls.destroy_stand_in = [](void *self, auto... rest) {
        static_cast<Adapter *>(self)->destroy_stand_in(rest...);
    };
    calls.find_moving = [](void *self, auto... rest) {
        static_cast<Adapter *>(self)->find_moving(rest...);
    };
    calls.release = release<Adapter>;
    const amble_result result = amble_host_create(world, &calls, def, host);
    if (result != AMBLE_OK) {
        delete adapter;
    }
    return result;
}

/* Takes over the source, which has a method emit(bounds, sink) and is null without memory. */
template <typename Source>
void add_source(amble_builder *builder, const amble_pose &pose, const amble_bounds &bounds,
                Source *source) {
    if (!source) {
        amble_builder_refuse(builder, AMBLE_ERROR_OUT_OF_MEMORY, "mesh");
        return;
    }
    amble_source_def def;
    amble_source_def_init(&def, sizeof def);
    def.bounds = bounds;
    def.context = source;
    def.emit = [](void *self, const amble_bounds *box, amble_sink *sink) {
        static_cast<Source *>(self)->emit(*box, sink);
    };
    amble_builder_add_source(builder, &pose, &def, release<Source>);
}

/* For values without padding. */
template <typename... Values> uint64_t stamp(uint64_t start, const Values &...values) {
    ((start = amble_stamp_add(start, &values, sizeof values)), ...);
    return start;
}

} // namespace amble_binding

#endif
