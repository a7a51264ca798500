/* Turns an adapter's description of an object into one Amble shape. */
#ifndef AMBLE_HOST_BUILDER_H
#define AMBLE_HOST_BUILDER_H

#include "amble/adapter.h"
#include "host/containers.h"
#include "host/fault.h"
#include "host/shape_store.h"

typedef struct geometry {
    amble_shape_id shape; /* null if it has no pieces */
    stored_shape *stored; /* null if the shape is its own */
    list sources;         /* what the adapter lent, to be released with the shape */
    fault refusal;
} geometry;

/* The lists are kept from one object to the next. */
struct amble_builder {
    amble_world *world;
    geometry *output;
    shape_store store;
    list shapes, poses, stored; /* of the pieces so far */
    list points;
};

geometry amble_geometry_build(amble_builder *builder, const amble_adapter_def *adapter,
                              amble_host_object object, uint32_t part);

/* No body may use it any more. */
void amble_geometry_free(amble_builder *builder, geometry *built);

/* After every geometry. */
void amble_builder_free(amble_builder *builder);

#endif
