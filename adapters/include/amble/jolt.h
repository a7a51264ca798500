/* The adapter for Jolt Physics 5. Link amble::jolt, and see host.h for the rest.
 *
 * An object is the result of JPH::BodyID::GetIndexAndSequenceNumber. */
#ifndef AMBLE_JOLT_H
#define AMBLE_JOLT_H

#include "amble/host.h"

#ifdef __cplusplus
namespace JPH {
class PhysicsMaterial;
class PhysicsSystem;
} // namespace JPH
typedef JPH::PhysicsMaterial amble_jolt_material;
typedef JPH::PhysicsSystem amble_jolt_system;
#else
typedef struct amble_jolt_material amble_jolt_material;
typedef struct amble_jolt_system amble_jolt_system;
#endif

/* Amble's material for a triangle of a mesh or height field; see "Materials" in host.h. */
typedef uint32_t (*amble_jolt_material_fn)(void *context, const amble_jolt_material *material);

typedef struct amble_jolt_def {
    uint32_t struct_size;
    /* The object layer of a new stand-in; default 0. Use the one for moving bodies, or one of the
     * characters' own: it decides what they collide with. */
    uint32_t character_layer;
    amble_jolt_system *system; /* required; it must outlive the host */

    amble_jolt_material_fn get_material; /* default null: triangles have their body's */
    void *context;                       /* default null */
} amble_jolt_def;

AMBLE_API void amble_jolt_def_init(amble_jolt_def *def, size_t size);

/* `host_def` may be null. Gives AMBLE_ERROR_UNSUPPORTED if the Jolt that is running has another
 * version or other compile definitions than the adapter was built with. */
AMBLE_API amble_result amble_jolt_create(amble_world *world, const amble_jolt_def *def,
                                         const amble_host_def *host_def, amble_host **host);

#endif
