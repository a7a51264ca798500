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
    uint32_t triangle_id;
    bool on_face; /* not on an edge or corner */
    bool pierced; /* the axis is inside, or goes through */
    bool tall;    /* the face goes on well above a step */
} contact;

typedef struct sweep {
    probe query;
    /* A walk also measures steps and looks for the ground at its end, and sets these three. */
    bool walks;
    float rest_cosine;        /* as in local_capsule */
    const vec3 *ground_point; /* a face that goes on well above a step from here is a wall */
    double step_height;
    float rank;
    bool found;
    bool worn;  /* it started too near something */
    bool rests; /* with no hit, it ends on the face `rest`, of which only the normal and labels are
                   set */
    uint32_t rest_triangle; /* its place among the blocks that were swept */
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

/* The order that breaks ties, so that the order of a search never shows. */
ALWAYS_INLINE bool contact_precedes(const contact *a, const contact *b) {
    if (a->collider != b->collider) {
        return a->collider < b->collider;
    }
    return a->piece != b->piece ? a->piece < b->piece : a->triangle_id < b->triangle_id;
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
ALWAYS_INLINE void contact_label(contact *found, const piece_view *view, uint32_t triangle) {
    uint32_t id = view->set.blocks[triangle / BLOCK_SIZE].id[triangle % BLOCK_SIZE];
    const shape *geometry = view->shape;
    found->collider = view->at->collider;
    found->triangle_id = id;
    found->piece = view->at->piece == NO_INDEX ? id : view->at->piece;
    found->material = view->at->material;
    if (geometry->materials) {
        found->material = geometry->materials[geometry->kind == SHAPE_HEIGHT_FIELD ? id / 2 : id];
    } else if (view->frames) {
        uint32_t own = view->frames[triangle / BLOCK_SIZE].materials[triangle % BLOCK_SIZE];
        found->material = own == AMBLE_BODY_MATERIAL ? found->material : own;
    }
}

#endif
