#include "collision/source.h"

/* A triangle's floats start at the nearest point of this grid, so that they are small and are the
 * same whatever box was asked for. */
#define ORIGIN_SPACING 256.0

/* m. Asking the game is dear, so more is remembered of a source than of other shapes. */
#define EMISSION_MARGIN 0.2

struct amble_sink {
    const search_scope *search;
    piece_search *walk;
    const shape *source;
    const placement *at;
    visit_shape_fn visit_shape;
    bounds box;
    emission *kept; /* null: each piece is visited as it comes */
    bool overflowed;
    uint32_t filled; /* lanes of the open block */
    triangle_block block;
    emitted_frame frame;
};

static void visit_blocks(const amble_sink *sink, const triangle_block *blocks,
                         const emitted_frame *frames, uint32_t count) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && vec3_equal(frames[end].origin, frames[first].origin)) {
            end++;
        }
        piece part = piece_of(sink->source, sink->at, &sink->box, frames[first].origin);
        part.set = (block_set){.blocks = blocks + first, .count = end - first};
        part.emitted = frames + first;
        sink->walk->visit(sink->walk, &part);
    }
}

static void visit_emitted_shape(const amble_sink *sink, const emitted_shape *placed) {
    const shape *geometry = world_find_shape(sink->search->world, placed->shape);
    if (geometry && bounds_overlap(&placed->box, &sink->box)) {
        placement at = place_child(sink->at, &placed->pose, placed->id);
        at.material = placed->material == AMBLE_BODY_MATERIAL ? at.material : placed->material;
        sink->visit_shape(sink->walk, geometry, &at);
    }
}

static void close_block(amble_sink *sink) {
    if (sink->filled == 0) {
        return;
    }
    sink->filled = 0;
    emission *kept = sink->kept;
    allocator *memory = world_memory(sink->search->world);
    if (!kept) {
        visit_blocks(sink, &sink->block, &sink->frame, 1);
    } else if (LIST_RESERVE(memory, kept->blocks, kept->blocks.count + 1) &&
               LIST_RESERVE(memory, kept->frames, kept->blocks.count + 1)) {
        kept->frames.items[kept->blocks.count] = sink->frame;
        kept->blocks.items[kept->blocks.count++] = sink->block;
    } else {
        sink->overflowed = true;
    }
}

static amble_result check_material(uint32_t material) {
    return material == AMBLE_BODY_MATERIAL ? AMBLE_OK : check_number(material, AMBLE_MAX_MATERIAL);
}

static double snap_origin(double coordinate) {
    return ORIGIN_SPACING * floor(coordinate / ORIGIN_SPACING + 0.5);
}

amble_result amble_sink_add_triangle(amble_sink *sink, uint32_t id, const amble_vec3 vertices[3],
                                     uint32_t material) {
    if (!sink || !vertices) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(check_material(material));
    bounds box = BOUNDS_EMPTY;
    for (int i = 0; i < 3; i++) {
        RETURN_IF_FAILED(check_vector(vertices[i], AMBLE_MAX_COORDINATE));
        box = bounds_include(box, vertices[i]);
    }
    RETURN_IF_FAILED(check_vector(bounds_size(box), 2.0 * AMBLE_MAX_SHAPE_COORDINATE));
    if (!bounds_overlap(&box, &sink->box)) {
        return AMBLE_OK;
    }
    vec3 middle = bounds_center(box);
    vec3 origin = {snap_origin(middle.x), snap_origin(middle.y), snap_origin(middle.z)};
    if (sink->filled == BLOCK_SIZE || !vec3_equal(origin, sink->frame.origin)) {
        close_block(sink);
    }
    if (sink->filled == 0) {
        amble_block_clear(&sink->block);
        sink->frame.origin = origin;
    }
    const vec3 corners[3] = {vec3_sub(vertices[0], origin), vec3_sub(vertices[1], origin),
                             vec3_sub(vertices[2], origin)};
    sink->frame.materials[sink->filled] = material;
    amble_block_set(&sink->block, sink->filled++, corners, id);
    return AMBLE_OK;
}

amble_result amble_sink_add_shape(amble_sink *sink, uint32_t id, amble_shape_id handle,
                                  const amble_pose *pose, uint32_t material) {
    if (!sink || !pose) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    shape *geometry = world_find_shape(sink->search->world, handle);
    if (!geometry || geometry->holds_source) {
        return geometry ? AMBLE_ERROR_UNSUPPORTED : AMBLE_ERROR_STALE_HANDLE;
    }
    RETURN_IF_FAILED(check_material(material));
    RETURN_IF_FAILED(check_pose(pose, AMBLE_MAX_COORDINATE));
    raise_flag(&geometry->emitted);
    emitted_shape placed = {.pose = {pose->position, quat_normalize(pose->rotation)},
                            .shape = handle,
                            .id = id,
                            .material = material};
    placed.box = bounds_to_world(geometry->box, &placed.pose);
    if (!sink->kept) {
        visit_emitted_shape(sink, &placed);
    } else if (bounds_overlap(&placed.box, &sink->box)) {
        emitted_shape *slot_for_placed =
            LIST_APPEND(world_memory(sink->search->world), sink->kept->shapes);
        if (slot_for_placed) {
            *slot_for_placed = placed;
        }
        sink->overflowed |= !slot_for_placed;
    }
    return AMBLE_OK;
}

static void ask_source(amble_sink *sink, bounds box, emission *kept) {
    const shape_source *source = sink->source->as.source;
    volatile long *lock = &sink->search->world->services->source_lock;
    bounds within = {vec3_max(box.min, sink->source->box.min),
                     vec3_min(box.max, sink->source->box.max)};
    sink->box = box;
    sink->kept = kept;
    if (bounds_overlap(&within, &within)) {
        if (!source->thread_safe) {
            spin_lock(lock);
        }
        source->emit(source->context, &within, sink);
        if (!source->thread_safe) {
            spin_unlock(lock);
        }
    }
    close_block(sink);
}

static bool is_current(emission *kept, const shape_source *source, const bounds *box) {
    bool current = source->change_count - kept->change_count <= SOURCE_LOG_SIZE &&
                   bounds_contain(&kept->box, box);
    for (; current && kept->change_count < source->change_count; kept->change_count++) {
        current =
            !bounds_overlap(&source->changes[kept->change_count % SOURCE_LOG_SIZE], &kept->box);
    }
    return current;
}

/* Null if there is no memory for it. */
static emission *claim_emission(const search_scope *search, const shape *source,
                                const placement *at) {
    local_cache *cache = search->cache;
    emission *spare = NULL;
    for (uint32_t i = 0; i < cache->emissions.count; i++) {
        emission *kept = &cache->emissions.items[i];
        if (kept->shape_serial == source->serial && kept->collider == at->owner.collider &&
            kept->part == at->owner.part) {
            return kept;
        }
        spare = cache->fill_count - kept->last_used > 1 ? kept : spare;
    }
    spare = spare ? spare : LIST_APPEND(world_memory(search->world), cache->emissions);
    if (spare) {
        spare->shape_serial = source->serial;
        spare->collider = at->owner.collider;
        spare->part = at->owner.part;
        spare->box = BOUNDS_EMPTY;
    }
    return spare;
}

void amble_search_source(piece_search *walk, const shape *geometry, const placement *at,
                         const bounds *wanted, visit_shape_fn visit_shape) {
    const search_scope *search = walk->search;
    amble_sink sink = {
        .search = search, .walk = walk, .source = geometry, .at = at, .visit_shape = visit_shape};
    /* The slack covers the rounding of triangles to floats. */
    bounds box = bounds_grow(*wanted, 0.01);
    emission *kept = search->cache ? claim_emission(search, geometry, at) : NULL;
    if (kept && !is_current(kept, geometry->as.source, &box)) {
        kept->box = bounds_grow(box_to_remember_in(walk, box, at), EMISSION_MARGIN);
        kept->change_count = geometry->as.source->change_count;
        kept->blocks.count = 0;
        kept->shapes.count = 0;
        ask_source(&sink, kept->box, kept);
        if (sink.overflowed) {
            kept->box = BOUNDS_EMPTY;
            kept = NULL;
        }
    }
    if (!kept) {
        ask_source(&sink, box, NULL);
        return;
    }
    kept->last_used = search->cache->fill_count;
    sink.box = box;
    visit_blocks(&sink, kept->blocks.items, kept->frames.items, kept->blocks.count);
    for (uint32_t i = 0; i < kept->shapes.count; i++) {
        visit_emitted_shape(&sink, &kept->shapes.items[i]);
    }
}
