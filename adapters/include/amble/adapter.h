/* For writing an adapter. It answers a few questions about one engine, and the host (host.h) does
 * the rest. The adapters for ODE, Bullet and Jolt are built on this header. Positions here are the
 * engine's own: the host adds and takes away amble_host_def.origin. */
#ifndef AMBLE_ADAPTER_H
#define AMBLE_ADAPTER_H

#include "amble/body.h"
#include "amble/character.h"
#include "amble/host.h"
#include "amble/shape.h"

/* ---- Finding objects ---- */

/* In place of a part: the object with all its shapes. */
#define AMBLE_WHOLE_OBJECT 0xffffffffu

/* A fixed compound with more children than this is best offered child by child. */
#define AMBLE_MAX_WHOLE_CHILDREN 16

typedef struct amble_finder amble_finder;

/* Offers an object, or one `part` of a large fixed one. `order` must not depend on addresses or
 * threads: new bodies are made in that order, and ties in the order offered. `collides` says
 * whether the engine's filters let it meet the stand-in. Stand-ins may be offered too. */
AMBLE_API void amble_finder_add(amble_finder *finder, amble_host_object object, uint32_t part,
                                uint64_t order, amble_bool collides);

/* The same, for an object that the engine never moves. It is read again only when `stamp` changes,
 * so that must cover all that `read` gives. */
AMBLE_API void amble_finder_add_fixed(amble_finder *finder, amble_host_object object, uint32_t part,
                                      uint64_t order, amble_bool collides, uint64_t stamp);

/* For find_moving. `speed` is in m/s, of its fastest point or more; infinity if that is unknown. */
AMBLE_API void amble_finder_add_moving(amble_finder *finder, amble_host_object object,
                                       const amble_bounds *bounds, double speed);

/* ---- Reading an object ---- */

typedef struct amble_object_state {
    amble_body_motion motion; /* default at rest at the origin; no velocity while it sleeps */
    /* Changes whenever its shape does, or another object takes its handle; default 0. */
    uint64_t shape_stamp;
    amble_bool dynamic; /* the engine simulates it; default false */
    amble_bool sensor;  /* default false */

    /* For a dynamic one, as in amble_body_def; default zero. */
    amble_vec3 center_of_mass;
    double mass;
    double inverse_inertia[9];
    /* For each world axis, 1 if it can turn about it and 0 if that is locked; default ones. */
    amble_vec3 turn_freedom;

    /* For one that is not dynamic; default false. The engine may have put it at once where its
     * velocity takes it in several ticks, and then leaves it there. Its mirror spreads that move.
     */
    amble_bool placed_ahead;
    uint32_t reserved;
} amble_object_state;

/* Folds bytes into a shape_stamp. */
AMBLE_API uint64_t amble_stamp_add(uint64_t stamp, const void *data, size_t size);

/* ---- Describing its shape ---- */

/* Collects an object's pieces, each at a pose in the object's frame and with any scale already
 * applied. Sizes are as in shape.h. The host reports a piece that is refused. */
typedef struct amble_builder amble_builder;

AMBLE_API void amble_builder_add_box(amble_builder *builder, const amble_pose *pose,
                                     amble_vec3 size);
AMBLE_API void amble_builder_add_sphere(amble_builder *builder, const amble_pose *pose,
                                        double radius);

/* `axis` is 0, 1 or 2: the X, Y or Z of the pose. */
AMBLE_API void amble_builder_add_capsule(amble_builder *builder, const amble_pose *pose,
                                         uint32_t axis, double radius, double height);
AMBLE_API void amble_builder_add_cylinder(amble_builder *builder, const amble_pose *pose,
                                          uint32_t axis, double radius, double height);

/* Give a hull's points one by one, then add it. */
AMBLE_API void amble_builder_add_point(amble_builder *builder, amble_vec3 point);
AMBLE_API void amble_builder_add_hull(amble_builder *builder, const amble_pose *pose,
                                      double margin);

/* Returns a point of a convex shape that is furthest along a unit direction. */
typedef amble_vec3 (*amble_support_fn)(const void *context, amble_vec3 direction);

/* Any other convex shape, as the hull of its support points in 482 directions or more. A curved
 * surface comes out at most 1% of its radius too small, and a corner 1% of the whole shape's. */
AMBLE_API void amble_builder_add_convex(amble_builder *builder, const amble_pose *pose,
                                        amble_support_fn support, const void *context,
                                        double margin);

/* Everything behind a plane: the points p with dot(normal, p) <= offset. */
AMBLE_API void amble_builder_add_half_space(amble_builder *builder, const amble_pose *pose,
                                            amble_vec3 normal, double offset);

typedef void (*amble_release_fn)(void *context);

/* Triangles that stay in the engine. `release` may be null; otherwise it is called once with the
 * source's context when that is no longer needed, even if the source is refused. */
AMBLE_API void amble_builder_add_source(amble_builder *builder, const amble_pose *pose,
                                        const amble_source_def *source, amble_release_fn release);

/* Reports a piece that cannot be described, such as AMBLE_ERROR_UNSUPPORTED and the name of its
 * kind. The name is copied. The other pieces still count. */
AMBLE_API void amble_builder_refuse(amble_builder *builder, amble_result why, const char *name);

/* ---- The adapter ---- */

/* Objects are only passed back between the search that offered them and the engine's next step. */
typedef struct amble_adapter_def {
    uint32_t struct_size;
    uint32_t reserved;
    void *context; /* default null */

    /* Offers at least the objects that touch `bounds`. With a null `stand_in` all collide. */
    void (*find)(void *context, const amble_host_object *stand_in, const amble_bounds *bounds,
                 amble_finder *finder);
    /* `state` arrives holding the defaults. */
    void (*read)(void *context, amble_host_object object, uint32_t part, amble_object_state *state);
    /* Called when an object comes near, and when its shape_stamp changes. */
    void (*build)(void *context, amble_host_object object, uint32_t part, amble_builder *builder);
    /* Wakes a dynamic object, moves it by the shift, and applies the impulse at the point. */
    void (*push)(void *context, amble_host_object object, const amble_impulse *impulse);

    /* A stand-in is a capsule along Y, centred on its pose, that no solver reacts to. Its height
     * includes the caps. place_stand_in is called in each tick, and the size may have changed. For
     * a character that lies, the pose is turned and the height is its length. */
    amble_result (*create_stand_in)(void *context, const amble_pose *pose, double radius,
                                    double height, amble_host_object *stand_in);
    void (*place_stand_in)(void *context, amble_host_object stand_in, const amble_pose *pose,
                           double radius, double height);
    void (*destroy_stand_in)(void *context, amble_host_object stand_in);

    /* Optional; default null. */
    amble_result (*prepare)(void *context); /* before each round of searches */
    amble_release_fn release;               /* as the host is destroyed */

    /* Optional; default null. Gives amble_finder_add_moving at least the objects that are awake and
     * touch any of the boxes. With it the host mirrors less in a tick and the rest on demand, so
     * prepare, find, read and build may then also run in a query on the world. */
    void (*find_moving)(void *context, const amble_bounds *boxes, uint32_t box_count,
                        amble_finder *finder);

    /* Optional; default null, and every stand-in stays a capsule. Makes it a cylinder along Y, a
     * box two radii square or a capsule again, and place_stand_in follows with the size. Returns
     * the stand-in, or a new object that has taken its place. */
    amble_host_object (*reshape_stand_in)(void *context, amble_host_object stand_in,
                                          amble_character_shape shape);
} amble_adapter_def;

AMBLE_API void amble_adapter_def_init(amble_adapter_def *def, size_t size);

/* A null `def` means the defaults. If it fails, the adapter is not released. */
AMBLE_API amble_result amble_host_create(amble_world *world, const amble_adapter_def *adapter,
                                         const amble_host_def *def, amble_host **host);

#endif
