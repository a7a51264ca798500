/* The adapter for Bullet. Link amble::bullet, and see host.h for the rest.
 *
 * An object is a pointer to a btCollisionObject. One without contact response is a sensor. */
#ifndef AMBLE_BULLET_H
#define AMBLE_BULLET_H

#include "amble/host.h"

#ifdef __cplusplus
class btCollisionShape;
class btCollisionWorld;
#else
typedef struct btCollisionShape btCollisionShape;
typedef struct btCollisionWorld btCollisionWorld;
#endif

/* Amble's material for a triangle of a mesh or height field; see "Materials" in host.h. `part` and
 * `index` are as a btTriangleCallback gets them: for a height field, the cell's column and row. */
typedef uint32_t (*amble_bullet_material_fn)(void *context, const btCollisionShape *shape,
                                             int32_t part, int32_t index);

typedef struct amble_bullet_def {
    uint32_t struct_size;
    /* The filter of a new stand-in; default btBroadphaseProxy::CharacterFilter and AllFilter. */
    int32_t character_group;
    int32_t character_mask;
    uint32_t reserved;
    /* Required; usually a btDiscreteDynamicsWorld. It must outlive the host. */
    btCollisionWorld *collision_world;

    amble_bullet_material_fn get_material; /* default null: triangles have their body's */
    void *context;                         /* default null */
} amble_bullet_def;

AMBLE_API void amble_bullet_def_init(amble_bullet_def *def, size_t size);

/* `host_def` may be null. The adapter and the game must be built with the same Bullet, in the same
 * precision. */
AMBLE_API amble_result amble_bullet_create(amble_world *world, const amble_bullet_def *def,
                                           const amble_host_def *host_def, amble_host **host);

#endif
