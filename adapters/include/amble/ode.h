/* The adapter for the Open Dynamics Engine. Link amble::ode, and see host.h for the rest.
 *
 * An object is a dGeomID. The geoms of one dBodyID that have the same category and collide bits,
 * in spaces that do too, make one compound, which the first of them names. */
#ifndef AMBLE_ODE_H
#define AMBLE_ODE_H

#include "amble/host.h"

struct dxGeom;  /* a dGeomID points to one */
struct dxSpace; /* a dSpaceID points to one */

/* What the game gave to dGeomHeightfieldDataBuild, which ODE cannot give back. */
typedef struct amble_ode_height_field {
    double width, depth;                  /* m along X and Z; required */
    double scale, offset;                 /* applied to each sample; default 1 and 0 */
    int32_t width_samples, depth_samples; /* at least 2; required */
    amble_bool wrap;                      /* it repeats without end; default false */
    amble_bool placeable;                 /* as given to dCreateHeightfield; default true */
    /* Required. Asked for samples within the grid, whenever Amble needs them. */
    double (*get_sample)(void *context, int32_t x, int32_t z);
    void *context; /* default null */
} amble_ode_height_field;

/* Asked in each tick for a height field near a character. `field` arrives holding the defaults.
 * Returns whether it was filled in. */
typedef amble_bool (*amble_ode_describe_fn)(void *context, struct dxGeom *geom,
                                            amble_ode_height_field *field);

/* Amble's material for a triangle of a mesh or height field; see "Materials" in host.h. A height
 * field's cell (x, z) has the triangles 2 * (z * (width_samples - 1) + x) and the next. */
typedef uint32_t (*amble_ode_material_fn)(void *context, struct dxGeom *geom, uint32_t triangle);

typedef struct amble_ode_def {
    uint32_t struct_size;
    uint32_t space_count; /* at least 1; default 0 */
    /* The spaces that characters collide with; those nested in them count too. The array is
     * copied, and the spaces must outlive the host. */
    struct dxSpace *const *spaces;

    /* Where stand-ins are put; default null: in no space. Give them a space of their own, and test
     * rays and sensors against it. If it is one that makes contact joints, its near callback must
     * skip the geoms for which amble_host_find_character finds a character. */
    struct dxSpace *character_space;
    uint64_t character_category; /* the bits of a new stand-in; default all */
    uint64_t character_collide;  /* default all */

    /* A geom whose category bits all lie within these is a sensor; default 0: none is. */
    uint64_t sensor_categories;

    /* Default null: a height field is reported as unsupported. */
    amble_ode_describe_fn describe_height_field;
    void *context; /* default null */

    amble_ode_material_fn get_material; /* default null: triangles have their body's */
    void *material_context;             /* default null */
} amble_ode_def;

AMBLE_API void amble_ode_def_init(amble_ode_def *def, size_t size);

/* `host_def` may be null. Gives AMBLE_ERROR_UNSUPPORTED if the ODE that is running has another
 * precision than the one that the adapter was built for. */
AMBLE_API amble_result amble_ode_create(amble_world *world, const amble_ode_def *def,
                                        const amble_host_def *host_def, amble_host **host);

#endif
