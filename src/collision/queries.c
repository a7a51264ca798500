/* The public queries. */
#include "amble/query.h"
#include "collision/fetch.h"
#include "collision/long_cast.h"

enum { OVERLAP_BATCH = 64 };

#define THINNEST_BOX 1e-6 /* m */

void amble_query_def_init(amble_query_def *def, size_t size) {
    const amble_query_def defaults = {.mask = UINT64_MAX};
    write_def(def, size, &defaults, sizeof defaults);
}

amble_result amble_world_set_fetch(amble_world *world, amble_fetch_fn fetch, void *context) {
    RETURN_IF_FAILED(world_check_idle(world));
    CHECK_ARGUMENT(world, fetch && world->fetch ? AMBLE_ERROR_LIMIT : AMBLE_OK, "fetch");
    world->fetch = fetch;
    world->fetch_context = context;
    return AMBLE_OK;
}

typedef struct query_setup {
    search_scope search;
    exception_list ignored;
    capsule_shape capsule;
    vec3 foot;
} query_setup;

static amble_result read_capsule(const amble_capsule *capsule, capsule_shape *read) {
    RETURN_IF_FAILED(check_vector(capsule->a, AMBLE_MAX_COORDINATE));
    RETURN_IF_FAILED(check_vector(capsule->b, AMBLE_MAX_COORDINATE));
    vec3 span = vec3_sub(capsule->b, capsule->a);
    RETURN_IF_FAILED(check_vector(span, MAX_CAPSULE_SIZE));
    *read = round_capsule(vec3_add_scaled(capsule->a, span, 0.5),
                          vec3_normalize_or(span, (vec3){0.0, 1.0, 0.0}), 0.5 * vec3_length(span),
                          capsule->radius);
    return AMBLE_OK;
}

/* Its longest side becomes the axis, and its shortest the radius. */
static amble_result read_box(const amble_box *box, capsule_shape *read) {
    RETURN_IF_FAILED(box ? check_pose(&box->pose, AMBLE_MAX_COORDINATE)
                         : AMBLE_ERROR_NULL_ARGUMENT);
    const double sizes[] = {box->size.x, box->size.y, box->size.z};
    static const vec3 axes[] = {{1.0, 0.0, 0.0}, {0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}};
    int longest = 1;
    for (int i = 0; i < 3; i++) {
        RETURN_IF_FAILED(check_size(sizes[i], MAX_CAPSULE_SIZE));
        RETURN_IF_FAILED(check_range(sizes[i], THINNEST_BOX, MAX_CAPSULE_SIZE));
    }
    for (int i = 0; i < 3; i++) {
        longest = sizes[i] > sizes[longest] ? i : longest;
    }
    int middle = (longest + (sizes[(longest + 1) % 3] >= sizes[(longest + 2) % 3] ? 1 : 2)) % 3;
    double radius = 0.5 * sizes[3 - longest - middle];
    quat rotation = quat_normalize(box->pose.rotation);
    *read = round_capsule(box->pose.position, quat_rotate(rotation, axes[longest]),
                          0.5 * sizes[longest] - radius, radius);
    read->form = FORM_BOX;
    vec3_to_floats(vec3_scale(quat_rotate(rotation, axes[middle]), 0.5 * sizes[middle]),
                   read->front);
    return AMBLE_OK;
}

/* Its shape has been read. */
static amble_result set_up_query(query_setup *setup, const amble_world *world,
                                 const amble_query_def *given) {
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    RETURN_IF_FAILED(world ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT);
    RETURN_IF_FAILED(given
                         ? read_def(&def, sizeof def, given, SIZE_THROUGH(amble_query_def, context))
                         : AMBLE_OK);
    const capsule_shape *capsule = &setup->capsule;
    setup->foot =
        vec3_add_scaled(capsule->center, capsule->axis, -capsule->half_length - capsule->radius);
    setup->ignored.count = 0;
    if (world_find_body(world, def.ignore_body)) {
        ignore_collider(&setup->ignored, def.ignore_body.index);
    }
    if (slots_hold(&world->character_slots, def.ignore_character.index,
                   def.ignore_character.generation)) {
        ignore_collider(&setup->ignored, COLLIDER_CHARACTER | def.ignore_character.index);
    }
    setup->search =
        (search_scope){.world = world,
                       .mask = def.mask,
                       .flags = SEARCH_SOLIDS | (def.include_sensors ? SEARCH_SENSORS : 0) |
                                (def.include_characters ? SEARCH_CHARACTERS : 0),
                       .only_body = NO_COLLIDER,
                       .exceptions = &setup->ignored,
                       .filter = def.filter,
                       .filter_context = def.context,
                       .asker_foot = &setup->foot,
                       .asker_up = &setup->capsule.axis};
    return AMBLE_OK;
}

static amble_result set_up_capsule_query(query_setup *setup, const amble_world *world,
                                         const amble_capsule *capsule, const amble_query_def *def) {
    RETURN_IF_FAILED(capsule ? check_size(capsule->radius, MAX_CAPSULE_SIZE)
                             : AMBLE_ERROR_NULL_ARGUMENT);
    RETURN_IF_FAILED(read_capsule(capsule, &setup->capsule));
    return set_up_query(setup, world, def);
}

static amble_result set_up_box_query(query_setup *setup, const amble_world *world,
                                     const amble_box *box, const amble_query_def *def) {
    RETURN_IF_FAILED(read_box(box, &setup->capsule));
    return set_up_query(setup, world, def);
}

static amble_result check_outputs(const amble_hit *hit, size_t hit_size, const void *required) {
    RETURN_IF_FAILED(hit ? check_struct(hit, hit_size, FIRST_HIT_SIZE) : AMBLE_OK);
    return required ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT;
}

static void write_hit(const amble_world *world, const contact *found, double distance, void *out,
                      size_t size) {
    if (out) {
        amble_hit hit = public_hit(world, found);
        hit.distance = distance;
        copy_struct(out, size, &hit, sizeof hit);
    }
}

static amble_result cast(const query_setup *setup, vec3 travel, amble_hit *hit, size_t hit_size,
                         amble_bool *found) {
    RETURN_IF_FAILED(check_outputs(hit, hit_size, found));
    RETURN_IF_FAILED(check_vector(travel, AMBLE_MAX_DISTANCE));
    contact met;
    begin_fetched_query(setup->search.world, capsule_bounds(&setup->capsule, 0.0), travel);
    *found = setup->capsule.radius == 0.0
                 ? amble_ray(&setup->search, setup->capsule.center, travel, &met)
                 : amble_sweep_far(&setup->search, &setup->capsule, travel, &met);
    if (*found) {
        write_hit(setup->search.world, &met, met.time * vec3_length(travel), hit, hit_size);
    }
    end_fetched_query(setup->search.world);
    return AMBLE_OK;
}

amble_result amble_world_cast_ray(const amble_world *world, amble_vec3 origin, amble_vec3 travel,
                                  const amble_query_def *def, amble_hit *hit, size_t hit_size,
                                  amble_bool *found) {
    query_setup setup;
    RETURN_IF_FAILED(read_capsule(&(amble_capsule){origin, origin, 0.0}, &setup.capsule));
    RETURN_IF_FAILED(set_up_query(&setup, world, def));
    return cast(&setup, travel, hit, hit_size, found);
}

amble_result amble_world_cast_capsule(const amble_world *world, const amble_capsule *capsule,
                                      amble_vec3 travel, const amble_query_def *def, amble_hit *hit,
                                      size_t hit_size, amble_bool *found) {
    query_setup setup;
    RETURN_IF_FAILED(set_up_capsule_query(&setup, world, capsule, def));
    return cast(&setup, travel, hit, hit_size, found);
}

amble_result amble_world_cast_box(const amble_world *world, const amble_box *box, amble_vec3 travel,
                                  const amble_query_def *def, amble_hit *hit, size_t hit_size,
                                  amble_bool *found) {
    query_setup setup;
    RETURN_IF_FAILED(set_up_box_query(&setup, world, box, def));
    return cast(&setup, travel, hit, hit_size, found);
}

static amble_result find_deepest(const query_setup *setup, amble_hit *hit, size_t hit_size,
                                 amble_bool *found) {
    const amble_world *world = setup->search.world;
    RETURN_IF_FAILED(check_outputs(hit, hit_size, found));
    contact deepest;
    begin_fetched_query(world, capsule_bounds(&setup->capsule, 0.0), VEC3_ZERO);
    *found = amble_touch_deepest(&setup->search, &setup->capsule, 0.0, &deepest);
    if (*found) {
        write_hit(world, &deepest, -deepest.gap, hit, hit_size);
    }
    end_fetched_query(world);
    return AMBLE_OK;
}

amble_result amble_world_find_penetration(const amble_world *world, const amble_capsule *capsule,
                                          const amble_query_def *def, amble_hit *hit,
                                          size_t hit_size, amble_bool *found) {
    query_setup setup;
    RETURN_IF_FAILED(set_up_capsule_query(&setup, world, capsule, def));
    return find_deepest(&setup, hit, hit_size, found);
}

amble_result amble_world_find_box_penetration(const amble_world *world, const amble_box *box,
                                              const amble_query_def *def, amble_hit *hit,
                                              size_t hit_size, amble_bool *found) {
    query_setup setup;
    RETURN_IF_FAILED(set_up_box_query(&setup, world, box, def));
    return find_deepest(&setup, hit, hit_size, found);
}

/* The deepest contact of each of the lowest colliders from `first` on, in order. */
typedef struct overlap_page {
    uint32_t first, count;
    contact deepest[OVERLAP_BATCH];
} overlap_page;

static void note_overlap(void *context, const contact *found) {
    overlap_page *page = context;
    uint32_t at = 0;
    while (at < page->count && page->deepest[at].collider < found->collider) {
        at++;
    }
    if (found->collider < page->first || at == OVERLAP_BATCH) {
        return;
    }
    if (at == page->count || page->deepest[at].collider != found->collider) {
        page->count += page->count < OVERLAP_BATCH;
        memmove(&page->deepest[at + 1], &page->deepest[at], (page->count - at - 1) * sizeof *found);
    } else if (!contact_is_deeper(found, &page->deepest[at])) {
        return;
    }
    page->deepest[at] = *found;
}

static amble_result find_overlaps(const query_setup *setup, amble_hit *hits, size_t hit_size,
                                  uint32_t capacity, uint32_t *count) {
    const amble_world *world = setup->search.world;
    RETURN_IF_FAILED(check_outputs(hits, hit_size, count));
    overlap_page page;
    page.first = 0;
    *count = 0;
    begin_fetched_query(world, capsule_bounds(&setup->capsule, 0.0), VEC3_ZERO);
    do {
        page.count = 0;
        amble_touch(&setup->search, &setup->capsule, 0.0, note_overlap, &page);
        for (uint32_t i = 0; i < page.count; i++, ++*count) {
            if (hits && *count < capacity) {
                write_hit(world, &page.deepest[i], -page.deepest[i].gap,
                          (unsigned char *)hits + *count * hit_size, hit_size);
            }
            page.first = page.deepest[i].collider + 1;
        }
    } while (page.count == OVERLAP_BATCH);
    end_fetched_query(world);
    return AMBLE_OK;
}

amble_result amble_world_find_overlaps(const amble_world *world, const amble_capsule *capsule,
                                       const amble_query_def *def, amble_hit *hits, size_t hit_size,
                                       uint32_t capacity, uint32_t *count) {
    query_setup setup;
    RETURN_IF_FAILED(set_up_capsule_query(&setup, world, capsule, def));
    return find_overlaps(&setup, hits, hit_size, capacity, count);
}

amble_result amble_world_find_box_overlaps(const amble_world *world, const amble_box *box,
                                           const amble_query_def *def, amble_hit *hits,
                                           size_t hit_size, uint32_t capacity, uint32_t *count) {
    query_setup setup;
    RETURN_IF_FAILED(set_up_box_query(&setup, world, box, def));
    return find_overlaps(&setup, hits, hit_size, capacity, count);
}
