/* Sweeps, touches and rays in world coordinates. */
#ifndef AMBLE_COLLISION_CONTACT_H
#define AMBLE_COLLISION_CONTACT_H

#include "collision/search.h"

typedef struct contact {
    vec3 point;
    vec3 normal;      /* towards the capsule */
    vec3 face_normal; /* on the capsule's side */
    double time;      /* share of the motion */
    double gap;       /* m between the surfaces; negative inside */
    double face_top;  /* m; how far the triangle reaches above the point, along the axis */
    uint32_t collider, piece, material;
    uint32_t part, triangle_id; /* these break ties */
    bool on_face;               /* not on an edge or corner */
    bool pierced;               /* the axis is inside, or goes through */
    bool tall;                  /* the face goes on well above a step */
} contact;

typedef struct sweep {
    probe query;
    /* A walk also measures steps and looks for the ground at its end, and sets these five. */
    bool walks;
    float rest_cosine;        /* as in local_capsule */
    const vec3 *ground_point; /* a face that goes on well above a step from here is a wall */
    double step_height;
    const vec3 *up;
    const vec3 *guides[MAX_GUIDES]; /* unit normals of what it slides along, up to the first null */
    float rank;
    bool found;
    bool worn;  /* it started too near something */
    bool rests; /* with no hit, it ends on the face `rest`, of which only the normal and labels are
                   set */
    bool travels; /* a free space may spare it */
    bool ran;     /* none did */
    contact hit, rest;
    bool came_through; /* it may end up overlapping a one-sided face that it passed from behind */
} sweep;

static inline gap_limits gap_limits_for(double skin) {
    float tolerance = (float)max_of(0.02 * skin, 2e-5);
    return (gap_limits){(float)skin, (float)skin - tolerance, (float)(0.8 * skin) - tolerance,
                        (float)(WORN_SKINS * skin), tolerance};
}

/* Fill in query.capsule, .motion and .limits, and `walks`. Returns `found`. */
bool amble_sweep(const search_scope *search, sweep *cast);

/* The same for the sweeps by which a capsule really travels, which a free space may spare. */
bool amble_sweep_travel(const search_scope *search, sweep *cast);

/* The same against one body alone, as if it had this pose. */
bool amble_sweep_body(const search_scope *search, uint32_t index, const amble_pose *pose,
                      sweep *cast);

typedef void (*contact_fn)(void *context, const contact *found);

/* Reports every triangle or solid within `range`, in no fixed order. */
void amble_touch(const search_scope *search, const capsule_shape *capsule, double range,
                 contact_fn found, void *context);

/* Whether anything has a gap below zero. It spares the search for the way out of a solid. */
bool amble_overlaps(const search_scope *search, const capsule_shape *capsule);

/* The one with the least gap below `range`. */
bool amble_touch_deepest(const search_scope *search, const capsule_shape *capsule, double range,
                         contact *deepest);

ALWAYS_INLINE bool contact_precedes(const contact *a, const contact *b) {
    return triangle_precedes(&(triangle_owner){a->collider, a->part, 0}, a->triangle_id,
                             &(triangle_owner){b->collider, b->part, 0}, b->triangle_id);
}

static inline bool contact_is_deeper(const contact *a, const contact *b) {
    return a->gap < b->gap || (a->gap == b->gap && contact_precedes(a, b));
}

/* The public form of a contact; its distance and closing speed are left at zero. */
static inline amble_hit public_hit(const amble_world *world, const contact *found) {
    collider_id id = collider_identify(world, found->collider);
    amble_hit hit = {.point = found->point,
                     .normal = found->normal,
                     .surface_normal = found->face_normal,
                     .user_data = collider_user_data(world, id),
                     .material = found->material,
                     .piece = found->piece};
    collider_handles(id, &hit.body, &hit.character);
    return hit;
}

#define FIRST_HIT_SIZE SIZE_THROUGH(amble_hit, piece)

/* Fills in whose triangle it is. */
ALWAYS_INLINE void contact_label(contact *found, const gathered_set *set, uint32_t triangle) {
    const triangle_owner *owner = gathered_owner(set, triangle);
    found->collider = owner->collider;
    found->part = owner->part;
    found->triangle_id = gathered_id(set, triangle);
    found->piece = owner->piece == NO_INDEX ? found->triangle_id : owner->piece;
    found->material = gathered_block_of(set, triangle)->material[triangle % BLOCK_SIZE];
}

#endif
