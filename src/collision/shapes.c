/* The lifetime of shapes, and those that are made of others. */
#include "collision/shapes.h"

#include "collision/movers.h"

/* It recurses no deeper than AMBLE_MAX_NESTING. */
static void free_contents(amble_world *world, shape *owner) {
    allocator *memory = world_memory(world);
    amble_memory_free(memory, owner->materials);
    switch (owner->kind) {
    case SHAPE_BAKED:
        amble_mesh_free(&owner->as.mesh, memory);
        break;
    case SHAPE_HEIGHT_FIELD:
        amble_memory_free(memory, owner->as.field.heights);
        amble_memory_free(memory, owner->as.field.holes);
        break;
    case SHAPE_COMPOUND:
        for (uint32_t i = 0; i < owner->as.children.count; i++) {
            amble_shape_release(world, owner->as.children.items[i].shape);
        }
        amble_memory_free(memory, owner->as.children.items);
        amble_mesh_free(&owner->as.children.tree, memory);
        break;
    case SHAPE_SOURCE:
        amble_memory_free(memory, owner->as.source);
        break;
    }
}

/* It recurses no deeper than AMBLE_MAX_NESTING. */
void amble_shape_release(amble_world *world, shape *released) {
    if (--released->references == 0) {
        free_contents(world, released);
        amble_memory_free(world_memory(world), released);
    }
}

amble_result amble_shape_check_creation(amble_world *world, const amble_shape_id *id) {
    RETURN_IF_FAILED(world_check_idle(world));
    return world_blame(world, id ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, "shape");
}

amble_result amble_shape_register(amble_world *world, shape *made, bool complete,
                                  amble_shape_id *id) {
    allocator *memory = world_memory(world);
    uint32_t index = 0;
    amble_result result =
        complete ? slots_prepare(&world->shape_slots, memory, &index) : AMBLE_ERROR_OUT_OF_MEMORY;
    shape *kept = NULL;
    if (result == AMBLE_OK && amble_memory_reserve(memory, &world->shapes, &world->shape_capacity,
                                                   index + 1, sizeof(shape *))) {
        kept = amble_memory_allocate(memory, 1, sizeof *kept);
    }
    if (!kept) {
        free_contents(world, made);
        return world_blame(world, result == AMBLE_OK ? AMBLE_ERROR_OUT_OF_MEMORY : result, "shape");
    }
    *kept = *made;
    kept->references = 1;
    world->has_had_one_sided |= made->sides == SIDES_FRONT;
    kept->serial = ++world->shape_serial;
    kept->id = *id = (amble_shape_id){index, slots_take(&world->shape_slots, index)};
    world->shapes[index] = kept;
    return AMBLE_OK;
}

amble_result amble_shape_destroy(amble_world *world, amble_shape_id id) {
    RETURN_IF_FAILED(world_check_idle(world));
    shape *found = world_find_shape(world, id);
    if (!found) {
        return world_blame(world, AMBLE_ERROR_STALE_HANDLE, "shape");
    }
    slots_release(&world->shape_slots, id.index);
    if (found->emitted) {
        world->source_revision++;
        world_note_change(world, &BOUNDS_EVERYWHERE);
    }
    amble_shape_release(world, found);
    return AMBLE_OK;
}

/* Shared children multiply, so a few small compounds could otherwise stand for billions. */
#define MOST_PARTS (16.0 * AMBLE_MAX_CHILDREN)

static void span_child(const void *context, uint32_t index, vec3 corners[3]) {
    const bounds *box = &((const shape_child *)context)[index].box;
    /* Floats must round it outwards. */
    bounds wider = bounds_grow(*box, 2e-7 * max_of(vec3_largest(box->min), vec3_largest(box->max)));
    corners[0] = wider.min;
    corners[1] = corners[2] = wider.max;
}

amble_result amble_shape_create_compound(amble_world *world, const amble_shape_id *shapes,
                                         const amble_pose *poses, uint32_t count,
                                         amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    CHECK_ARGUMENT(world,
                   count == 0 ? AMBLE_ERROR_EMPTY_SHAPE : check_number(count, AMBLE_MAX_CHILDREN),
                   "count");
    CHECK_POINTER(world, shapes);
    CHECK_POINTER(world, poses);
    shape made = {.kind = SHAPE_COMPOUND, .box = BOUNDS_EMPTY};
    for (uint32_t i = 0; i < count; i++) {
        const shape *child = world_find_shape(world, shapes[i]);
        if (!child) {
            return world_blame(world, AMBLE_ERROR_STALE_HANDLE, "shapes");
        }
        made.part_count += child->kind == SHAPE_COMPOUND ? child->part_count : 1;
        CHECK_ARGUMENT(world, check_number(made.part_count, MOST_PARTS), "shapes");
        CHECK_ARGUMENT(world, check_number(child->nesting + 1, AMBLE_MAX_NESTING), "shapes");
        CHECK_ARGUMENT(world, check_pose(&poses[i], AMBLE_MAX_SHAPE_COORDINATE), "poses");
    }
    made.as.children.items = amble_memory_allocate(world_memory(world), count, sizeof(shape_child));
    CHECK_ARGUMENT(world, made.as.children.items ? AMBLE_OK : AMBLE_ERROR_OUT_OF_MEMORY, "shape");
    for (uint32_t i = 0; i < count; i++) {
        shape *child = world->shapes[shapes[i].index];
        amble_pose pose = {poses[i].position, quat_normalize(poses[i].rotation)};
        bounds box = bounds_to_world(child->box, &pose);
        made.as.children.items[made.as.children.count++] = (shape_child){box, pose, child};
        made.box = bounds_union(made.box, box);
        made.nesting = child->nesting >= made.nesting ? child->nesting + 1 : made.nesting;
        made.holds_source |= child->holds_source;
        child->references++;
    }
    bool baked = amble_mesh_bake(&made.as.children.tree, world_memory(world), count, span_child,
                                 made.as.children.items);
    return amble_shape_register(world, &made, baked, id);
}

void amble_source_def_init(amble_source_def *def, size_t size) {
    const amble_source_def defaults = {
        .bounds = bounds_around(VEC3_ZERO, vec3_splat(AMBLE_MAX_COORDINATE))};
    write_def(def, size, &defaults, sizeof defaults);
}

static amble_result check_bounds(const bounds *box) {
    RETURN_IF_FAILED(check_vector(box->min, AMBLE_MAX_COORDINATE));
    RETURN_IF_FAILED(check_vector(box->max, AMBLE_MAX_COORDINATE));
    return bounds_overlap(box, box) ? AMBLE_OK : AMBLE_ERROR_NEGATIVE_SIZE;
}

amble_result amble_shape_create_source(amble_world *world, const amble_source_def *given,
                                       amble_shape_id *id) {
    RETURN_IF_FAILED(amble_shape_check_creation(world, id));
    amble_source_def def;
    amble_source_def_init(&def, sizeof def);
    CHECK_ARGUMENT(
        world, read_def(&def, sizeof def, given, SIZE_THROUGH(amble_source_def, context)), "def");
    CHECK_ARGUMENT(world, def.emit ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, "emit");
    CHECK_ARGUMENT(world, check_bounds(&def.bounds), "bounds");
    shape made = {.kind = SHAPE_SOURCE,
                  .sides = def.one_sided ? SIDES_FRONT : SIDES_BOTH,
                  .box = def.bounds,
                  .holds_source = true};
    made.as.source = amble_memory_allocate(world_memory(world), 1, sizeof *made.as.source);
    if (made.as.source) {
        made.as.source->emit = def.emit;
        made.as.source->context = def.context;
        made.as.source->thread_safe = def.thread_safe != 0;
    }
    return amble_shape_register(world, &made, made.as.source != NULL, id);
}

amble_result amble_shape_invalidate(amble_world *world, amble_shape_id id,
                                    const amble_bounds *box) {
    RETURN_IF_FAILED(world_check_idle(world));
    shape *found = world_find_shape(world, id);
    if (!found || found->kind != SHAPE_SOURCE) {
        return world_blame(world, found ? AMBLE_ERROR_UNSUPPORTED : AMBLE_ERROR_STALE_HANDLE,
                           "shape");
    }
    CHECK_ARGUMENT(world, box ? check_bounds(box) : AMBLE_OK, "bounds");
    shape_source *source = found->as.source;
    box = box ? box : &found->box;
    source->changes[source->change_count++ % SOURCE_LOG_SIZE] = *box;
    world->source_revision++;
    /* Its handle is one user. With more than one other, it may be anywhere. */
    const body_object *body =
        source->body < world->body_slots.all.count && slots_in_use(&world->body_slots, source->body)
            ? &world->bodies[source->body]
            : NULL;
    bounds changed =
        found->references == 2 && body && body->shape == found && !body_is_filed_as_mover(body)
            ? bounds_to_world(*box, &body->pose)
            : BOUNDS_EVERYWHERE;
    if (found->references > 1) {
        world_note_change(world, &changed);
    }
    return AMBLE_OK;
}
