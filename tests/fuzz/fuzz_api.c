/* Random sequences of calls, also from hooks. Whatever they are, a refused call changes nothing,
 * every character stays finite, a saved state restores, and all memory comes back. */
#include "amble/amble.h"
#include "fuzz/input_reader.h"
#include "support/counting_allocator.h"

enum { SLOTS = 4, MAX_CALLS = 200, MAX_POINTS = 12, STATE_CAPACITY = 1 << 16, OWN_SIZE = 96 };

/* The slots keep handles after their objects are gone, so stale ones are tried too. */
typedef struct session {
    input_reader input;
    amble_world *world;
    counting_allocator allocator;
    amble_shape_id shapes[SLOTS];
    amble_body_id bodies[SLOTS];
    amble_character_id characters[SLOTS];
    amble_mode modes[SLOTS];
    uint8_t saved[STATE_CAPACITY];
    size_t saved_size;
    int calls;
    bool may_change_anyway; /* a step that runs out of memory for its events still completes */
} session;

static void make_a_call(session *s);

static uint8_t pick(session *s, int count) {
    return (uint8_t)(read_byte(&s->input) % count);
}

static void call_from_hook(void *context, const amble_tick *tick) {
    (void)tick;
    make_a_call(context);
}

static void emit_pieces(void *context, const amble_bounds *bounds, amble_sink *sink) {
    (void)bounds;
    const session *s = context;
    amble_vec3 corners[] = {{-2, 0, -2}, {0, 1, 2}, {2, 0, -2}};
    amble_pose pose = {{1, 1, 0}, UNTURNED};
    amble_sink_add_triangle(sink, 0, corners, 3);
    amble_sink_add_shape(sink, 1, s->shapes[0], &pose, AMBLE_BODY_MATERIAL);
}

static amble_result create_surface(session *s, amble_shape_id *shape) {
    float numbers[MAX_POINTS];
    uint32_t indices[MAX_POINTS];
    for (int i = 0; i < MAX_POINTS; i++) {
        double number = read_number(&s->input);
        numbers[i] = fabs(number) > 1e38 ? INFINITY : (float)number;
        indices[i] = pick(s, 5);
    }
    if (pick(s, 2)) {
        amble_mesh_def def;
        amble_mesh_def_init(&def, sizeof def);
        def.vertices = numbers;
        def.vertex_count = 4;
        def.indices = indices;
        def.triangle_count = pick(s, 5);
        def.one_sided = pick(s, 2);
        return amble_shape_create_mesh(s->world, &def, shape);
    }
    amble_height_field_def def;
    amble_height_field_def_init(&def, sizeof def);
    def.heights = numbers;
    def.columns = pick(s, 5);
    def.rows = pick(s, 4);
    def.spacing_x = read_number(&s->input);
    def.other_diagonal = pick(s, 2);
    return amble_shape_create_height_field(s->world, &def, shape);
}

static amble_result shape_call(session *s) {
    amble_shape_id *shape = &s->shapes[pick(s, SLOTS)];
    amble_vec3 points[MAX_POINTS] = {read_vector(&s->input)};
    amble_vec3 size = points[0];
    switch (pick(s, 10)) {
    case 0:
        return amble_shape_create_box(s->world, size, shape);
    case 1:
        return amble_shape_create_sphere(s->world, size.x, shape);
    case 2:
        return amble_shape_create_capsule(s->world, size.x, size.y, shape);
    case 3:
        return amble_shape_create_cylinder(s->world, size.x, size.y, shape);
    case 4: {
        uint32_t count = pick(s, MAX_POINTS + 1);
        for (uint32_t i = 1; i < count; i++) {
            points[i] = read_vector(&s->input);
        }
        return amble_shape_create_hull(s->world, points, count, read_number(&s->input), shape);
    }
    case 5:
        return create_surface(s, shape);
    case 6: {
        amble_pose poses[] = {{size, read_rotation(&s->input)}, {ZERO, UNTURNED}};
        amble_shape_id children[] = {*shape, s->shapes[pick(s, SLOTS)]};
        return amble_shape_create_compound(s->world, children, poses, pick(s, 3), shape);
    }
    case 7: {
        amble_source_def def;
        amble_source_def_init(&def, sizeof def);
        def.emit = emit_pieces;
        def.context = s;
        return amble_shape_create_source(s->world, &def, shape);
    }
    case 8:
        return amble_shape_invalidate(s->world, *shape, &(amble_bounds){ZERO, size});
    default:
        return amble_shape_destroy(s->world, *shape);
    }
}

static amble_body_def read_body_def(session *s) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.shape = s->shapes[pick(s, SLOTS)];
    def.kind = pick(s, 3);
    def.sensor = pick(s, 8) == 7;
    def.one_way = pick(s, 4) == 3;
    def.volume = pick(s, 2) ? pick(s, 4) : AMBLE_VOLUME_NONE;
    def.key = pick(s, SLOTS);
    def.mass = read_number(&s->input);
    def.inverse_inertia[4 * pick(s, 3)] = read_number(&s->input);
    if (pick(s, 2)) {
        def.surface_velocity = read_vector(&s->input);
        def.center_of_mass = read_vector(&s->input);
    }
    return def;
}

static amble_result body_call(session *s) {
    amble_body_id *body = &s->bodies[pick(s, SLOTS)];
    amble_body_motion motion = {.position = read_vector(&s->input)};
    motion.rotation = read_rotation(&s->input);
    amble_body_def def;
    switch (pick(s, 7)) {
    case 0:
        def = read_body_def(s);
        def.position = motion.position;
        def.rotation = motion.rotation;
        return amble_body_create(s->world, &def, body);
    case 1:
        def = read_body_def(s);
        return amble_body_set_def(s->world, *body, &def);
    case 2:
        return amble_body_move(s->world, *body, motion.position, motion.rotation);
    case 3:
        return amble_body_teleport(s->world, *body, motion.position, motion.rotation);
    case 4:
        return amble_body_set_velocity(s->world, *body, motion.position, read_vector(&s->input));
    case 5:
        motion.linear_velocity = read_vector(&s->input);
        return amble_body_set_motion(s->world, *body, &motion);
    default:
        return amble_body_destroy(s->world, *body);
    }
}

static amble_character_def read_character_def(session *s, amble_vec3 position) {
    amble_character_def def;
    amble_character_def_init(&def, sizeof def);
    def.position = position;
    def.context = s;
    def.manual = pick(s, 4) == 3;
    def.key = pick(s, SLOTS);
    amble_hook_fn *hooks[] = {&def.before_update,   &def.on_ground_hit, &def.update_rotation,
                              &def.update_velocity, &def.on_collide,    &def.after_update};
    int hook = pick(s, 16) - 10;
    if (hook >= 0) {
        *hooks[hook] = call_from_hook;
    }
    for (int changes = pick(s, 4); changes > 0; changes--) {
        const amble_setting *setting = amble_character_def_setting(pick(s, 64), sizeof def);
        double number = read_number(&s->input);
        uint32_t whole = pick(s, 4);
        if (!setting) {
            *(whole % 2 ? &def.plane_normal : &def.center_offset) = read_vector(&s->input);
        } else if (setting->type == AMBLE_SETTING_DOUBLE) {
            memcpy((char *)&def + setting->offset, &number, sizeof number);
        } else {
            memcpy((char *)&def + setting->offset, &whole, sizeof whole);
        }
    }
    return def;
}

static amble_result character_call(session *s) {
    amble_character_id *id = &s->characters[pick(s, SLOTS)];
    amble_vec3 vector = read_vector(&s->input);
    amble_character_def def;
    switch (pick(s, 16)) {
    case 0:
        def = read_character_def(s, vector);
        return amble_character_create(s->world, &def, id);
    case 1:
        def = read_character_def(s, vector);
        return amble_character_set_def(s->world, *id, &def);
    case 2:
        return amble_character_destroy(s->world, *id);
    case 3:
        return amble_character_teleport(s->world, *id, vector);
    case 4:
        return amble_character_set_velocity(s->world, *id, vector);
    case 5:
        return amble_character_leave_ground(s->world, *id);
    case 6:
        return amble_character_set_facing(s->world, *id, vector);
    case 7:
        return amble_character_set_up(s->world, *id, vector);
    case 8:
        return amble_character_resize(s->world, *id, vector.x, vector.y);
    case 9:
        return amble_character_add_force(s->world, *id, vector, pick(s, 5));
    case 10:
        return amble_character_set_gravity(s->world, *id, vector);
    case 11:
        return amble_character_set_point_gravity(s->world, *id, vector, read_number(&s->input));
    case 12:
        s->may_change_anyway = true;
        return amble_character_move(s->world, *id, vector, pick(s, 9), NULL);
    case 13:
        s->may_change_anyway = true;
        return amble_character_begin_tick(s->world, *id, vector.x / 16, pick(s, 3));
    case 14:
        s->may_change_anyway = true;
        return amble_character_finish_tick(s->world, *id);
    default: {
        amble_command command = {.move = vector, .look = vector, .root_motion = vector};
        command.height = read_number(&s->input);
        command.jump = pick(s, 2);
        command.use_root_motion = pick(s, 8) == 7;
        return amble_walker_set_command(s->world, *id, &command, sizeof command);
    }
    }
}

static amble_result add_mode(session *s) {
    static const char *const names[] = {"a", "b", "c", "swim", "", NULL};
    amble_mode_def def;
    amble_mode_def_init(&def, sizeof def);
    def.name = names[pick(s, 6)];
    def.motion = pick(s, 4);
    def.gravity_scale = read_number(&s->input);
    def.context = s;
    amble_hook_fn *hooks[] = {&def.enter, &def.turn, &def.update, &def.leave};
    for (int i = 0; i < 4; i++) {
        const amble_hook_fn choices[] = {*hooks[i], call_from_hook, amble_walker_update_velocity};
        *hooks[i] = choices[pick(s, 3)];
    }
    return amble_world_add_mode(s->world, &def, &s->modes[pick(s, SLOTS)]);
}

static amble_result start_timed_move(session *s, amble_character_id id, amble_vec3 vector) {
    amble_timed_move_def def;
    amble_timed_move_def_init(&def, sizeof def);
    def.vector = vector;
    def.path = pick(s, 4);
    def.blend = pick(s, 4);
    def.tag = pick(s, 3);
    def.duration = read_number(&s->input);
    def.delay = read_number(&s->input);
    def.end_speed = read_number(&s->input);
    def.body = pick(s, 2) ? s->bodies[pick(s, SLOTS)] : def.body;
    return amble_timed_move_start(s->world, id, &def);
}

static amble_result find_ledge(session *s, amble_character_id id, amble_vec3 direction) {
    double reach = read_number(&s->input);
    amble_ledge ledge = {0};
    amble_bool found;
    amble_result result = amble_character_find_ledge(
        s->world, id, direction, reach, read_number(&s->input), &ledge, sizeof ledge, &found);
    REQUIRE(is_finite(ledge.position) && is_finite(ledge.wall_normal) && isfinite(ledge.height));
    return result;
}

static amble_result mode_call(session *s) {
    amble_character_id id = s->characters[pick(s, SLOTS)];
    amble_vec3 vector = read_vector(&s->input);
    switch (pick(s, 12)) {
    case 0:
        return amble_character_set_mode(s->world, id, pick(s, 6));
    case 1:
        return amble_character_set_mode(s->world, id, s->modes[pick(s, SLOTS)]);
    case 2:
        return add_mode(s);
    case 3:
        return amble_character_hold_on(s->world, id, s->bodies[pick(s, SLOTS)]);
    case 4:
        return amble_character_launch(s->world, id, vector);
    case 5:
        return amble_character_drop_through(s->world, id);
    case 6:
        return start_timed_move(s, id, vector);
    case 7:
        return amble_timed_move_stop(s->world, id, pick(s, 3));
    case 8:
        return amble_walker_report_jump(s->world, id);
    case 9: {
        const amble_walker_state state = {vector.x / 32, vector.y, pick(s, 3), 0};
        return amble_walker_set_state(s->world, id, &state, sizeof state);
    }
    case 10:
        return amble_character_teleport_within(s->world, id, vector, read_number(&s->input));
    default:
        return find_ledge(s, id, vector);
    }
}

static amble_result declare_fields(session *s, amble_character_id id, amble_field_set set) {
    static const char *const names[] = {"a", "b", "c", "d", NULL};
    amble_field fields[3] = {0};
    uint32_t count = pick(s, 4);
    for (uint32_t i = 0; i < count; i++) {
        fields[i].name = names[(i + pick(s, 5)) % 5];
        fields[i].type = pick(s, 8);
        fields[i].offset = 24 * i + pick(s, 32);
        fields[i].count = pick(s, 4);
        fields[i].flags = pick(s, 5);
        fields[i].min = -read_number(&s->input);
        fields[i].max = read_number(&s->input);
        fields[i].initial = read_number(&s->input);
    }
    return amble_character_declare_fields(s->world, id, set, fields, sizeof *fields, count,
                                          OWN_SIZE);
}

static amble_result field_call(session *s) {
    amble_character_id id = s->characters[pick(s, SLOTS)];
    amble_field_set set = pick(s, 3);
    if (pick(s, 2)) {
        return declare_fields(s, id, set);
    }
    uint8_t values[OWN_SIZE] = {0};
    if (amble_character_get_fields(s->world, id, set, values, OWN_SIZE) == AMBLE_OK) {
        /* Whatever it holds is within its own ranges. */
        amble_result result = amble_character_set_fields(s->world, id, set, values, OWN_SIZE);
        REQUIRE(result == AMBLE_OK || result == AMBLE_ERROR_BUSY);
    }
    double number = read_number(&s->input);
    const void *bytes = pick(s, 2) ? (const void *)&number : &s->bodies[pick(s, SLOTS)];
    memcpy(values + pick(s, OWN_SIZE - 7), bytes, sizeof number);
    return amble_character_set_fields(s->world, id, set, values, OWN_SIZE - (pick(s, 16) == 15));
}

static amble_result query_call(session *s) {
    amble_capsule capsule = {.a = read_vector(&s->input)};
    capsule.b = read_vector(&s->input);
    capsule.radius = read_number(&s->input);
    amble_vec3 travel = read_vector(&s->input);
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    def.include_characters = def.include_sensors = true;
    amble_hit hit = {0};
    uint32_t found = 0;
    int kind = pick(s, 4);
    amble_result result =
        kind == 0
            ? amble_world_cast_ray(s->world, capsule.a, travel, &def, &hit, sizeof hit, &found)
        : kind == 1
            ? amble_world_cast_capsule(s->world, &capsule, travel, &def, &hit, sizeof hit, &found)
        : kind == 2
            ? amble_world_find_penetration(s->world, &capsule, &def, &hit, sizeof hit, &found)
            : amble_world_find_overlaps(s->world, &capsule, &def, &hit, sizeof hit, 1, &found);
    REQUIRE(is_finite(hit.point) && is_finite(hit.normal) && isfinite(hit.distance));
    return result;
}

static amble_result save_and_restore(session *s) {
    amble_result result =
        amble_world_save(s->world, NULL, 0, s->saved, STATE_CAPACITY, &s->saved_size);
    if (result != AMBLE_OK) {
        s->saved_size = 0;
        return result;
    }
    result = amble_world_restore(s->world, s->saved, s->saved_size);
    REQUIRE(result == AMBLE_OK || result == AMBLE_ERROR_BUSY ||
            result == AMBLE_ERROR_OUT_OF_MEMORY);
    return result;
}

static amble_result restore_and_compare(session *s) {
    uint32_t count = 0;
    amble_difference first;
    amble_result compared = amble_world_find_differences(s->world, s->saved, s->saved_size, &first,
                                                         sizeof first, 1, &count);
    amble_result result = amble_world_restore(s->world, s->saved, s->saved_size);
    REQUIRE(compared != AMBLE_OK || result == AMBLE_ERROR_BUSY ||
            result == (count == 0 ? AMBLE_OK : AMBLE_ERROR_STATE_MISMATCH));
    return result;
}

static amble_result world_call(session *s) {
    switch (pick(s, 10)) {
    case 0:
        return amble_world_set_gravity(s->world, read_vector(&s->input));
    case 1:
        return amble_world_set_point_gravity(s->world, read_vector(&s->input), 9.81);
    case 2:
        return amble_world_set_material_grip(s->world, 0, read_number(&s->input));
    case 3:
        return amble_world_drop_caches(s->world);
    case 4:
        s->may_change_anyway = true;
        return amble_world_begin_step(s->world, read_number(&s->input));
    case 5:
        s->may_change_anyway = true;
        return amble_world_finish_step(s->world);
    case 6:
        return save_and_restore(s);
    case 7:
        return restore_and_compare(s);
    case 8:
        return amble_world_restore_matching(s->world, s->saved, s->saved_size);
    default:
        s->allocator.failing_request = s->allocator.requests + 1 + pick(s, 8);
        return AMBLE_OK;
    }
}

static amble_result step_call(session *s) {
    s->may_change_anyway = true;
    return amble_world_step(s->world, 1.0 / 30);
}

static void require_finite_characters(session *s) {
    for (int i = 0; i < SLOTS; i++) {
        amble_character_state state;
        if (amble_character_get_state(s->world, s->characters[i], &state, sizeof state) ==
            AMBLE_OK) {
            REQUIRE(is_finite(state.position) && is_finite(state.velocity));
            REQUIRE(fabs(length(state.up) - 1) < 1e-3 && fabs(length(state.facing) - 1) < 1e-3);
            /* A tick costs in proportion to its distance, so such a session is cut short. */
            s->calls += length(state.velocity) > 1000 ? MAX_CALLS / 8 : 0;
        }
    }
}

static void make_a_call(session *s) {
    static amble_result (*const calls[])(session *) = {
        step_call,  step_call,  shape_call, body_call, character_call, character_call,
        query_call, world_call, mode_call,  mode_call, field_call};
    if (s->input.left == 0 || ++s->calls > MAX_CALLS) {
        return;
    }
    uint64_t before = 0;
    uint64_t after = 0;
    bool outer_may_change = s->may_change_anyway;
    s->may_change_anyway = false;
    amble_world_hash(s->world, &before);
    amble_result result = calls[pick(s, sizeof calls / sizeof calls[0])](s);
    if (result != AMBLE_OK && !(result == AMBLE_ERROR_OUT_OF_MEMORY && s->may_change_anyway)) {
        amble_world_hash(s->world, &after);
        REQUIRE(before == after);
    }
    s->may_change_anyway = outer_may_change;
    require_finite_characters(s);
}

static void add_box(session *s, int slot, amble_volume volume, amble_vec3 center, amble_vec3 size) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    REQUIRE(amble_shape_create_box(s->world, size, &s->shapes[slot]) == AMBLE_OK);
    def.shape = s->shapes[slot];
    def.position = center;
    def.volume = volume;
    REQUIRE(amble_body_create(s->world, &def, &s->bodies[slot]) == AMBLE_OK);
}

/* A character on a floor, so that the shortest inputs already reach the tick; and in half of the
 * sessions a ledge, a ladder and water, so that they reach every mode. */
static void furnish(session *s) {
    add_box(s, 0, AMBLE_VOLUME_NONE, vec(0, -0.5, 0), vec(8, 1, 8));
    amble_character_def hero;
    amble_character_def_init(&hero, sizeof hero);
    if (pick(s, 2)) {
        add_box(s, 1, AMBLE_VOLUME_NONE, vec(1.35, 0.5, 0), vec(2, 1, 4));
        add_box(s, 2, AMBLE_VOLUME_LADDER, vec(0.25, 0.5, 0.75), vec(0.2, 1, 1));
        add_box(s, 3, AMBLE_VOLUME_WATER, vec(-2.1, 1, 0), vec(4, 2, 8));
        hero.mantle_height = 1;
    }
    REQUIRE(amble_character_create(s->world, &hero, &s->characters[0]) == AMBLE_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static session s;
    s = (session){.input = {data, size}, .allocator.byte_limit = 1 << 28};
    amble_world_def def;
    amble_world_def_init(&def, sizeof def);
    counting_allocator_attach(&s.allocator, &def);
    REQUIRE(amble_world_create(&def, &s.world) == AMBLE_OK);
    furnish(&s);
    while (s.input.left > 0 && s.calls < MAX_CALLS) {
        make_a_call(&s);
    }
    amble_world_finish_step(s.world);
    REQUIRE(amble_world_destroy(s.world) == AMBLE_OK);
    REQUIRE(s.allocator.live_bytes == 0 && s.allocator.wrong_sizes == 0);
    return 0;
}
