/* Every kind of shape and of body, in a yard 40 m square. */
#include "scene.h"

enum { ICE = 1, TERRAIN_SAMPLES = 17, STAIR_COUNT = 8, VOXELS_A_SIDE = 6 };

static const amble_quat no_rotation = AMBLE_NO_ROTATION;

static amble_body_def body_at(amble_shape_id shape, double x, double y, double z) {
    amble_body_def def;
    amble_body_def_init(&def, sizeof def);
    def.shape = shape;
    def.position = place(x, y, z);
    return def;
}

static amble_body_id add(scene *stage, amble_body_def def) {
    amble_body_id body;
    MUST(amble_body_create(stage->world, &def, &body));
    return body;
}

static amble_shape_id box(scene *stage, double x, double y, double z) {
    amble_shape_id shape;
    MUST(amble_shape_create_box(stage->world, (amble_vec3){x, y, z}, &shape));
    return shape;
}

static void add_stairs(scene *stage) {
    float vertices[2 * (2 * STAIR_COUNT + 1)][3];
    uint32_t indices[2 * STAIR_COUNT][6];
    for (uint32_t i = 0; i < 2 * (2 * STAIR_COUNT + 1); i++) {
        uint32_t treads = i / 4, risers = (i + 2) / 4;
        vertices[i][0] = i % 2 ? 6.0F : -6.0F;
        vertices[i][1] = 0.18F * (float)risers;
        vertices[i][2] = 0.28F * (float)treads;
    }
    for (uint32_t face = 0; face < 2 * STAIR_COUNT; face++) {
        static const uint32_t corners[6] = {0, 2, 1, 1, 2, 3};
        for (int i = 0; i < 6; i++)
            indices[face][i] = 2 * face + corners[i];
    }
    amble_mesh_def mesh;
    amble_mesh_def_init(&mesh, sizeof mesh);
    mesh.vertices = vertices[0];
    mesh.vertex_count = sizeof vertices / sizeof *vertices;
    mesh.indices = indices[0];
    mesh.triangle_count = 4 * STAIR_COUNT;

    for (mesh.one_sided = 0; mesh.one_sided < 2; mesh.one_sided++) {
        amble_shape_id shape;
        MUST(amble_shape_create_mesh(stage->world, &mesh, &shape));
        amble_body_def def = body_at(shape, mesh.one_sided ? 8 : -8, 0, 10);
        def.rotation = (amble_quat){0, 0.1, 0, 1};
        add(stage, def);
    }
}

static void add_terrain(scene *stage) {
    float heights[TERRAIN_SAMPLES * TERRAIN_SAMPLES];
    uint8_t holes[(TERRAIN_SAMPLES - 1) * (TERRAIN_SAMPLES - 1)];
    uint16_t materials[sizeof holes];
    for (size_t i = 0; i < sizeof heights / sizeof *heights; i++)
        heights[i] = (float)roll(stage, 100) / 128;
    for (size_t i = 0; i < sizeof holes; i++) {
        holes[i] = roll(stage, 30) == 0;
        materials[i] = (uint16_t)roll(stage, 2);
    }
    amble_height_field_def field;
    amble_height_field_def_init(&field, sizeof field);
    field.columns = field.rows = TERRAIN_SAMPLES;
    field.spacing_x = field.spacing_z = 0.6;
    field.heights = heights;
    field.holes = holes;
    field.materials = materials;
    amble_shape_id shape;
    MUST(amble_shape_create_height_field(stage->world, &field, &shape));
    add(stage, body_at(shape, -16, -0.1, -16));
}

static void add_solids(scene *stage) {
    amble_vec3 points[12];
    for (int i = 0; i < 12; i++)
        points[i] = roll_vector(stage, 1.2);

    amble_shape_id shapes[6] = {stage->cube};
    MUST(amble_shape_create_sphere(stage->world, 1, &shapes[1]));
    MUST(amble_shape_create_capsule(stage->world, 0.4, 3, &shapes[2]));
    MUST(amble_shape_create_cylinder(stage->world, 0.8, 1, &shapes[3]));
    MUST(amble_shape_create_hull(stage->world, points, 12, 0.04, &shapes[4]));
    const amble_pose poses[2] = {{{0, 0, 0}, {0.2, 0, 0, 1}}, {{1, 0, 0}, {0, 0, 0, 1}}};
    MUST(amble_shape_create_compound(stage->world, shapes, poses, 2, &shapes[5]));

    for (int i = 0; i < 24; i++) {
        amble_vec3 spot = roll_vector(stage, 14), turn = roll_vector(stage, 1);
        amble_body_def def = body_at(shapes[i % 6], spot.x, 0, spot.z);
        def.rotation = (amble_quat){turn.x, turn.y, turn.z, 1};
        def.layers = i % 5 ? 1 : 2;
        add(stage, def);
    }
    MUST(amble_shape_create_sphere(stage->world, 4, &shapes[1]));
    add(stage, body_at(shapes[1], 0, 40, 0));
}

static void emit_voxels(void *context, const amble_bounds *bounds, amble_sink *sink) {
    const scene *stage = context;
    for (uint32_t id = 0; id < VOXELS_A_SIDE * VOXELS_A_SIDE; id++) {
        uint32_t row = id / VOXELS_A_SIDE;
        amble_pose pose = {{id % VOXELS_A_SIDE, 0.1 * (id % 4), row}, no_rotation};
        if (id != stage->missing_voxel && pose.position.x + 0.5 >= bounds->min.x)
            MUST(amble_sink_add_shape(sink, id, stage->cube, &pose, AMBLE_BODY_MATERIAL));
    }
    const amble_vec3 steep_face[3] = {{-2, 0, 0}, {-2, 0, 5}, {-0.5, 3, 2}};
    MUST(amble_sink_add_triangle(sink, 1000, steep_face, ICE));
}

static void add_voxels(scene *stage) {
    amble_source_def source;
    amble_source_def_init(&source, sizeof source);
    source.emit = emit_voxels;
    source.context = stage;
    MUST(amble_shape_create_source(stage->world, &source, &stage->voxels));
    add(stage, body_at(stage->voxels, 8, -0.3, -14));
}

static amble_bool is_above_platform(void *context, const amble_filter_query *query) {
    (void)context;
    return query->position.y > 0.85;
}

static void add_machines(scene *stage) {
    amble_shape_id deck = box(stage, 5, 0.2, 5), slab = box(stage, 0.5, 3, 6);

    amble_body_def def = body_at(deck, -10, 0.1, 2);
    def.kind = AMBLE_BODY_KINEMATIC;
    stage->lift = add(stage, def);
    def.position = place(-2, 0.1, -10);
    def.angular_velocity = (amble_vec3){0.03, 1.5, 0};
    add(stage, def);

    def = body_at(deck, 10, 0.05, 0);
    def.surface_velocity = (amble_vec3){0, 0, 2};
    add(stage, def);
    def = body_at(deck, 0, 0.8, 6);
    def.filter = is_above_platform;
    add(stage, def);
    def = body_at(slab, 3, 1.5, 0);
    def.sensor = true;
    add(stage, def);

    stage->trapdoor = add(stage, body_at(deck, 4, 0.2, -4));
    stage->door = add(stage, body_at(slab, 12, 1.5, 5));
    add(stage, body_at(slab, 16, 1.5, 5));
}

static void read_crate(void *context, amble_body_id body, amble_body_motion *motion) {
    (void)body;
    *motion = ((const crate *)context)->motion;
}

static void push_crate(void *context, const amble_impulse *push) {
    crate *pushed = context;
    pushed->motion.linear_velocity.x += push->impulse.x / pushed->mass;
    pushed->motion.linear_velocity.z += push->impulse.z / pushed->mass;
    pushed->motion.position.x += push->shift.x;
    pushed->motion.position.z += push->shift.z;
    pushed->impulses_taken++;
}

static void add_crates(scene *stage) {
    for (int i = 0; i < CRATE_COUNT; i++) {
        bool is_thrown = i % 2;
        amble_body_def def = body_at(stage->cube, is_thrown ? -19 : 2 * i - 5, 0.5, 2 * i - 6);
        def.kind = AMBLE_BODY_DYNAMIC;
        def.mass = is_thrown ? 500 : 5 + 10 * i;
        def.inverse_inertia[0] = def.inverse_inertia[4] = def.inverse_inertia[8] = 6 / def.mass;
        def.linear_velocity.x = is_thrown ? 10 : 0;
        def.context = &stage->crates[i];
        def.read_motion = read_crate;
        def.take_impulse = push_crate;
        stage->crates[i] =
            (crate){{def.position, no_rotation, def.linear_velocity, {0, 0, 0}}, def.mass, 0};
        add(stage, def);
    }
}

void scene_add_bodies(scene *stage) {
    MUST(amble_world_set_material_grip(stage->world, ICE, 0.1));
    stage->cube = box(stage, 1, 1, 1);
    add(stage, body_at(box(stage, 40, 1, 40), 0, -0.5, 0));
    add_stairs(stage);
    add_terrain(stage);
    add_solids(stage);
    add_voxels(stage);
    add_machines(stage);
    add_crates(stage);
}

void scene_move_bodies(scene *stage, uint32_t tick, double dt) {
    for (int i = 0; i < CRATE_COUNT; i++) {
        amble_body_motion *motion = &stage->crates[i].motion;
        motion->position.x += motion->linear_velocity.x * dt;
        motion->position.z += motion->linear_velocity.z * dt;
    }
    /* The door closes on the wall beside it, crushing whoever is between them. */
    if (tick <= 35)
        MUST(amble_body_move(stage->world, stage->door, place(12 + 0.1 * tick, 1.5, 5),
                             no_rotation));
    if (tick == 45)
        MUST(amble_body_teleport(stage->world, stage->door, place(12, 1.5, 5), no_rotation));
    if (tick % 60 == 0) {
        double way = tick % 120 ? -1 : 1;
        MUST(amble_body_set_velocity(stage->world, stage->lift, (amble_vec3){way, 2 * way, 0},
                                     (amble_vec3){0, 0, 0}));
        stage->missing_voxel = roll(stage, VOXELS_A_SIDE * VOXELS_A_SIDE);
        MUST(amble_shape_invalidate(stage->world, stage->voxels, NULL));
    }
    if (tick == 100) {
        MUST(amble_body_destroy(stage->world, stage->trapdoor));
        add(stage, body_at(stage->cube, 0, 0.3, 0));
    }
}
