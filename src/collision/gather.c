#include "collision/gather.h"

enum { LONGEST_LOOK_AHEAD = 2 };

void amble_gather_piece(const piece_search *walk, const piece *part, gathering *into) {
    if (part->set.count == 0) {
        return;
    }
    const placement *at = part->at;
    const shape *geometry = part->shape;
    gather_job job;
    job.from = part->set;
    job.from_box = part->box;
    job.turned = at->turned;
    job.sides = geometry->sides;
    job.margin = (float)geometry->margin;
    job.owner = at->owner;
    job.material = at->material;
    job.material_shift = geometry->kind == SHAPE_HEIGHT_FIELD;
    job.materials = geometry->materials;
    job.emitted = part->emitted;
    vec3 origin = vec3_sub(walk->frame->origin, at->pose.position);
    if (at->turned) {
        const bounds *box = &walk->within.box;
        job.box = float_box_around((bounds){vec3_sub(box->min, walk->frame->origin),
                                            vec3_sub(box->max, walk->frame->origin)},
                                   geometry->margin + GATHER_SLACK);
        const rotation_matrix turn = matrix_of(at->pose.rotation);
        for (int i = 0; i < 3; i++) {
            vec3_to_floats(turn.rows[i], job.turn[i]);
        }
        origin = matrix_unrotate(&turn, origin);
    }
    origin = vec3_sub(origin, part->origin);
    vec3_to_floats(origin, job.origin);
    vec3_to_floats(vec3_sub(origin, vec3_from_floats(job.origin)), job.origin_rest);
    WITHOUT_TRAPS(walk->search->world->lanes->gather(&job, into));
}

typedef struct group_filling {
    piece_search walk;
    gathering into;
} group_filling;

static void add_to_group(piece_search *walk, const piece *part) {
    gathering *into = &((group_filling *)walk)->into;
    if (!walk->done) {
        /* The box may lie within a solid, and hold none of its triangles. */
        into->has_solids |= part->shape->sides == SIDES_SOLID;
        amble_gather_piece(walk, part, into);
        walk->done = into->overflowed;
    }
}

/* The group takes what is left of the cache after so many blocks and owners. */
static void start_group(group_filling *filling, const search_scope *search,
                        const triangle_frame *frame, bounds box, uint32_t blocks, uint32_t owners) {
    local_cache *cache = search->cache;
    filling->walk = (piece_search){search, frame, region_of_box(box), true, false, add_to_group};
    filling->into =
        (gathering){.set = {.blocks = &cache->blocks[blocks], .owners = &cache->owners[owners]},
                    .capacity = (CACHED_BLOCKS - blocks) * BLOCK_SIZE,
                    .owner_capacity = CACHED_OWNERS - owners};
}

/* False, with the group as it was, if the body does not fit. */
static bool add_body(group_filling *filling, uint32_t index) {
    const body_object *body = &filling->walk.search->world->bodies[index];
    const gathering before = filling->into;
    placement at = place_body(filling->walk.frame, body, index);
    amble_visit_pieces(&filling->walk, body->shape, &at);
    if (!filling->walk.done) {
        return true;
    }
    filling->walk.done = false;
    filling->into = before;
    for (uint32_t spare = before.set.count; spare % BLOCK_SIZE != 0; spare++) {
        gathered_block *block = &before.set.blocks[spare / BLOCK_SIZE];
        for (int corner = 0; corner < 3; corner++) {
            block->triangles.vertices[corner][0][spare % BLOCK_SIZE] = NOWHERE;
        }
        block->solid_lanes &= (uint8_t) ~(1u << spare % BLOCK_SIZE);
        block->one_sided_lanes &= (uint8_t) ~(1u << spare % BLOCK_SIZE);
    }
    return false;
}

static cached_group finish_group(const group_filling *filling) {
    const gathering *into = &filling->into;
    return (cached_group){filling->walk.frame->origin, into->set, (uint8_t)into->owner_count,
                          into->has_solids, true};
}

/* Filling costs much the same anywhere, and a large box only costs among many triangles. */
static void plan_look_ahead(local_cache *cache, uint32_t triangles) {
    cache->look_ahead = triangles <= BLOCK_SIZE ? LONGEST_LOOK_AHEAD : 0;
}

void amble_gather_fixed_bodies(const search_scope *search, const vec3 *center) {
    local_cache *cache = search->cache;
    const triangle_frame frame = world_frame(search, *center);
    if (cache->fixed.current && cache->mask == search->mask &&
        vec3_equal(cache->fixed.origin, frame.origin)) {
        return;
    }
    group_filling filling;
    start_group(&filling, search, &frame, cache->box, 0, 0);
    bool overflowed = false;
    for (uint32_t i = 0; i < cache->fixed_count; i++) {
        const body_object *body = &search->world->bodies[cache->bodies[i]];
        bool wanted = (body->layers & search->mask) && !body->sensor && !(cache->refused >> i & 1);
        bool loose = wanted && keeps_own_frame(search, body);
        if (wanted && !loose && !add_body(&filling, cache->bodies[i])) {
            loose = overflowed = true;
        }
        cache->loose = (cache->loose & ~(UINT64_C(1) << i)) | (uint64_t)loose << i;
    }
    cache->fixed = finish_group(&filling);
    cache->mask = search->mask;
    if (overflowed || cache->fixed.set.count > 0 || !cache->loose) {
        cache->moving.group.current = false;
        cache->open.blocks = NULL;
        plan_look_ahead(cache, overflowed ? NO_INDEX : cache->fixed.set.count);
    }
}

void amble_gather_moving_body(const search_scope *search, uint32_t index,
                              const triangle_frame *frame, const bounds *box) {
    const body_object *body = &search->world->bodies[index];
    local_cache *cache = search->cache;
    body_group *kept = &cache->moving;
    COUNT_WORK(search, cache_fills);
    kept->body = index;
    kept->material = body->material;
    kept->shape_serial = body->shape->serial;
    kept->source_revision = search->world->source_revision;
    kept->box = amble_box_to_remember(search, *box, frame->base);
    group_filling filling;
    start_group(&filling, search, frame, kept->box,
                (cache->fixed.set.count + BLOCK_SIZE - 1) / BLOCK_SIZE, cache->fixed.owner_count);
    cache->open.blocks = cache->open.blocks == filling.into.set.blocks ? NULL : cache->open.blocks;
    kept->overflowed = !add_body(&filling, index);
    kept->group = finish_group(&filling);
    plan_look_ahead(cache,
                    kept->overflowed ? NO_INDEX : kept->group.set.count + cache->fixed.set.count);
}
