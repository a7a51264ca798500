#include "collision/search.h"

#include "geometry/shell.h"

/* Gathers what no cache holds, and visits it a bufferful at a time. */
typedef struct stream {
    piece_search walk;
    gathering into;
    probe *query;
    frame_view view;
    triangle_owner owners[2 * BLOCK_SIZE];
    gathered_block blocks[MAX_GATHERED_BLOCKS];
} stream;

static void drain_stream(gathering *into) {
    stream *flow = (stream *)((unsigned char *)into - offsetof(stream, into));
    flow->query->visit(flow->query, &flow->view);
}

static void add_to_stream(piece_search *walk, const piece *part) {
    stream *flow = (stream *)walk;
    probe *query = flow->query;
    if (part->shape->sides != SIDES_SOLID || !query->visit_solid ||
        !query->visit_solid(query, &flow->view, part)) {
        amble_gather_piece(walk, part, &flow->into);
    }
}

ALWAYS_INLINE void open_stream(stream *flow, const search_scope *search, probe *query,
                               const triangle_frame *frame) {
    flow->query = query;
    view_from(&flow->view, query, frame);
    flow->view.set = &flow->into.set;
    flow->walk = (piece_search){search, frame, region_of_view(query, &flow->view),
                                false,  false, add_to_stream};
    flow->view.box = &flow->walk.within.box;
    flow->into = (gathering){.set = {.blocks = flow->blocks, .owners = flow->owners},
                             .capacity = MAX_GATHERED_BLOCKS * BLOCK_SIZE,
                             .owner_capacity = COUNT_OF(flow->owners),
                             .drain = drain_stream};
}

ALWAYS_INLINE void close_stream(stream *flow) {
    if (flow->into.set.count > 0) {
        drain_stream(&flow->into);
    }
}

ALWAYS_INLINE void stream_body(stream *flow, uint32_t index) {
    const body_object *body = &flow->walk.search->world->bodies[index];
    placement at = place_body(flow->walk.frame, body, index);
    amble_visit_pieces(&flow->walk, body->shape, &at);
}

NEVER_INLINE void stream_in_frame(const search_scope *search, probe *query, uint32_t index,
                                  const triangle_frame *frame) {
    stream flow;
    open_stream(&flow, search, query, frame);
    stream_body(&flow, index);
    close_stream(&flow);
}

/* A few triangles are gathered as fast as they are looked up. */
ALWAYS_INLINE bool is_worth_a_group(const search_scope *search, const body_object *body) {
    return search->cache && !body->sensor && keeps_own_frame(search, body) &&
           (body->shape->kind != SHAPE_BAKED || body->shape->as.mesh.node_count > 1 ||
            !search->cache->moving.group.current ||
            search->cache->moving.shape_serial == body->shape->serial);
}

ALWAYS_INLINE void visit_in_own_frame(const search_scope *search, probe *query, uint32_t index,
                                      triangle_frame frame) {
    const body_object *body = &search->world->bodies[index];
    vec3 in_base = point_in_base(&frame, query->capsule.center);
    if (body->large) {
        frame.origin = origin_in_body(search, &frame, query->capsule.center, in_base);
    }
    if (is_worth_a_group(search, body)) {
        frame_view view;
        view_at(&view, query, &frame, in_base);
        bounds box = box_of_view(query, &view);
        const cached_group *group = find_body_group(search, index, &frame, &box);
        if (group && !(query->visit_solid && group->has_solids)) {
            view.box = &box;
            view.set = &group->set;
            view.open = &search->cache->open;
            if (group->set.count > 0) {
                query->visit(query, &view);
            }
            return;
        }
    }
    stream_in_frame(search, query, index, &frame);
}

/* Bodies in the world's frame share one stream, which is opened for the first. */
typedef struct body_visit {
    const search_scope *search;
    probe *query;
    bool opened;
    triangle_frame frame;
    stream flow;
} body_visit;

ALWAYS_INLINE void start_visit(body_visit *visit, const search_scope *search, probe *query) {
    visit->search = search;
    visit->query = query;
    visit->opened = false;
}

ALWAYS_INLINE void visit_body(body_visit *visit, uint32_t index) {
    const body_object *body = &visit->search->world->bodies[index];
    if (keeps_own_frame(visit->search, body)) {
        visit_in_own_frame(visit->search, visit->query, index, frame_of_body(body));
        return;
    }
    if (!visit->opened) {
        visit->opened = true;
        visit->frame = world_frame(visit->search, visit->query->capsule.center);
        open_stream(&visit->flow, visit->search, visit->query, &visit->frame);
    }
    stream_body(&visit->flow, index);
}

ALWAYS_INLINE void finish_visit(body_visit *visit) {
    if (visit->opened) {
        close_stream(&visit->flow);
    }
}

typedef struct character_search {
    const search_scope *search;
    probe *query;
} character_search;

static void visit_character(void *context, uint32_t index) {
    const character_search *finding = context;
    const grid_entry *entry = &finding->search->world->grid.entries.items[index];
    const capsule_shape *capsule = &entry->capsule;
    uint32_t collider = COLLIDER_CHARACTER | index;
    if (!(entry->layers & finding->search->mask) ||
        find_exception(finding->search->exceptions, collider)) {
        return;
    }
    const amble_pose pose = {capsule->center, QUAT_IDENTITY};
    const triangle_frame frame = {&pose, NULL, VEC3_ZERO};
    const placement at = {{VEC3_ZERO, QUAT_IDENTITY}, false, {collider, 0, NO_INDEX}, 0};
    triangle_block blocks[MOST_SHELL_BLOCKS];
    stream flow;
    open_stream(&flow, finding->search, finding->query, &frame);
    /* A flat shape's shell is hollow, so the capsule within it stands for its inside. */
    const shape parts[] = {{.sides = SIDES_BOTH, .margin = capsule->radius},
                           {.sides = SIDES_FRONT}};
    for (int i = 0; i <= is_flat(capsule); i++) {
        piece part = piece_of(&parts[i], &at, &flow.walk.within.box, VEC3_ZERO);
        part.set = (block_set){.blocks = blocks,
                               .count = i ? amble_shell_of_flat(capsule, blocks)
                                          : amble_shell_of_axis(capsule, blocks)};
        add_to_stream(&flow.walk, &part);
    }
    close_stream(&flow);
}

void amble_search_characters(const search_scope *search, probe *query) {
    if (search->flags & SEARCH_CHARACTERS) {
        amble_grid_visit(&search->world->grid, &query->box, visit_character,
                         &(character_search){search, query});
    }
}

void amble_search_body(const search_scope *search, probe *query, uint32_t index,
                       const amble_pose *pose) {
    const collider_exception *exception = find_exception(search->exceptions, index);
    if ((exception && exception->ignored) || !may_meet(search, index)) {
        return;
    }
    amble_pose shifted = {exception ? vec3_add(pose->position, exception->shift) : pose->position,
                          pose->rotation};
    const rotation_matrix turn = matrix_of(pose->rotation);
    visit_in_own_frame(
        search, query, index,
        (triangle_frame){&shifted, quat_is_identity(pose->rotation) ? NULL : &turn, VEC3_ZERO});
}

void amble_search_uncached(const search_scope *search, probe *query) {
    const amble_world *world = search->world;
    if (search->only_body != NO_COLLIDER) {
        amble_search_body(search, query, search->only_body, &world->bodies[search->only_body].pose);
        return;
    }
    amble_search_characters(search, query);
    body_visit visit;
    start_visit(&visit, search, query);
    box_walk walk;
    box_walk_start(&walk, world->fixed_root, world->mover_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, &query->box)) != NO_INDEX;) {
        if (!find_exception(search->exceptions, index) &&
            bounds_overlap(&world->bodies[index].box, &query->box) && may_meet(search, index)) {
            visit_body(&visit, index);
        }
    }
    finish_visit(&visit);
    for (uint32_t i = 0; search->exceptions && i < search->exceptions->count; i++) {
        uint32_t index = search->exceptions->items[i].collider;
        if (collider_is_body(index)) {
            amble_search_body(search, query, index, &world->bodies[index].pose);
        }
    }
}

void amble_search_listed(const search_scope *search, probe *query, uint64_t bodies) {
    body_visit visit;
    start_visit(&visit, search, query);
    for (const uint32_t *index = search->cache->bodies; bodies; bodies >>= 1, index++) {
        const body_object *body = &search->world->bodies[*index];
        if ((bodies & 1) && bounds_overlap(&body->box, &query->box) &&
            has_kind_and_layer(search, body)) {
            visit_body(&visit, *index);
        }
    }
    finish_visit(&visit);
}

void amble_search_refresh(const search_scope *search, const bounds *box) {
    const amble_world *world = search->world;
    local_cache *cache = search->cache;
    if (!bounds_contain(&cache->box, box) ||
        (cache->revision != world->revision &&
         world_has_changed(world, cache->revision, &cache->box))) {
        COUNT_WORK(search, cache_fills);
        amble_local_cache_fill(cache, world, amble_box_to_remember(search, *box, NULL));
    } else if (cache->mover_revision != world->mover_revision) {
        amble_local_cache_fill_movers(cache, world);
    }
    cache->revision = world->revision;
}

void amble_search_ask_filters(const search_scope *search) {
    local_cache *cache = search->cache;
    if (cache->asked && vec3_equal(cache->asked_foot, *search->asker_foot) &&
        vec3_equal(cache->asked_up, *search->asker_up)) {
        return;
    }
    uint64_t refused = 0;
    for (uint32_t i = 0; i < cache->count; i++) {
        const body_object *body = &search->world->bodies[cache->bodies[i]];
        if ((body->layers & search->mask) && (search->filter || body->is_filtered)) {
            refused |= (uint64_t)!amble_filters_allow(search, cache->bodies[i]) << i;
        }
    }
    uint64_t changed = refused ^ cache->refused;
    cache->answers_changed |= changed != 0;
    cache->fixed.current &= (changed & ((UINT64_C(1) << cache->fixed_count) - 1)) == 0;
    cache->refused = refused;
    cache->asked = true;
    cache->asked_foot = *search->asker_foot;
    cache->asked_up = *search->asker_up;
}

void amble_search(const search_scope *search, probe *query) {
    search_with(search, query, query->visit);
}

void amble_search_bodies(const search_scope *search, const bounds *box, visit_body_fn visit,
                         void *context) {
    const amble_world *world = search->world;
    box_walk walk;
    box_walk_start(&walk, world->mover_root, world->fixed_root);
    for (uint32_t index; (index = box_walk_next(&walk, &world->forest, box)) != NO_INDEX;) {
        if (bounds_overlap(&world->bodies[index].swept_box, box) && may_meet(search, index)) {
            visit(context, index);
        }
    }
}
