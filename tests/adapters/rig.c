#include "rig.h"

#include <stdio.h>
#include <stdlib.h>

static amble_vec3 world_vector(const rig *r, amble_vec3 vector) {
    return rotation_apply(r->frame.rotation, vector);
}

static amble_vec3 world_point(const rig *r, amble_vec3 point) {
    return vector_add(r->frame.position, world_vector(r, point));
}

static amble_vec3 rig_vector(const rig *r, amble_vec3 vector) {
    return rotation_apply(rotation_inverse(r->frame.rotation), vector);
}

static amble_vec3 rig_point(const rig *r, amble_vec3 point) {
    return rig_vector(r, vector_subtract(point, r->frame.position));
}

static amble_vec3 world_velocity(const rig *r, amble_vec3 velocity) {
    return vector_add(world_vector(r, velocity), r->drift);
}

static amble_vec3 rig_velocity(const rig *r, amble_vec3 velocity) {
    return rig_vector(r, vector_subtract(velocity, r->drift));
}

static amble_vec3 draw_drift(variant v, int case_index) {
    static const double speeds[] = {[STILL] = 0, [CREEPING] = 0.01, [RACING] = 100};
    const char *seed = getenv("AMBLE_SEED");
    random_stream dice = {(seed ? strtoull(seed, NULL, 10) : 1) * 10000 +
                          (uint64_t)(case_index * 1000 + v.rate) + v.geometry};
    amble_vec3 direction;
    direction.x = random_between(&dice, -1, 1);
    direction.y = random_between(&dice, -1, 1);
    direction.z = random_between(&dice, -1, 1);
    return vector_scale(vector_unit(direction), speeds[v.drift]);
}

static void expect_success(bool ok, const problem *error) {
    expect_at(__FILE__, __LINE__, ok ? "" : error->message, ok, true, true);
}

void rig_open(rig *r, const amble_world_def *def) {
    rig_close(r);
    const variant v = r->variant;
    *r = (rig){.variant = v, .case_index = r->case_index, .dt = 1.0 / v.rate};
    r->frame.position = v.far ? V(600e3, -300e3, 750e3) : ZERO;
    r->frame.rotation = v.turned ? rotation_about(vector_unit(V(1, 2, 3)), 131) : UNTURNED;
    r->drift = r->frame_velocity = draw_drift(v, r->case_index);
    amble_character_def_init(&r->def, sizeof r->def);
    r->def.ground_response = 0;
    r->blocks = calloc(MAX_BODIES, sizeof *r->blocks);
    const simulation_def physics = {.type = &native()->solver,
                                    .body_capacity = MAX_BODIES,
                                    .character_capacity = 64,
                                    .gravity.vector = world_vector(r, V(0, -GRAVITY, 0)),
                                    .origin = r->frame.position,
                                    .single_step = v.single_step};
    problem error;
    EXPECT_OK(amble_world_create(def, &r->world));
    EXPECT_OK(amble_world_set_gravity(r->world, physics.gravity.vector));
    expect_success(simulation_create(&physics, r->world, &r->physics, &error), &error);
    r->host = r->physics.host;
    r->engine = physics.type->get_world(r->physics.solver);
}

void rig_close(rig *r) {
    const uint32_t count = r->physics.body_count;
    if (r->physics.solver) {
        amble_host_destroy(r->physics.host);
        r->physics.host = NULL;
        native()->clear(r->engine);
        simulation_destroy(&r->physics);
    }
    for (uint32_t i = 0; r->blocks && i <= count && i < MAX_BODIES; i++) {
        level_free(&r->blocks[i].faces);
    }
    free(r->blocks);
    amble_world_destroy(r->world);
    if (r->clean_up) {
        r->clean_up(r->data);
    }
    r->blocks = NULL;
    r->world = NULL;
    r->clean_up = NULL;
}

scene_body *new_block(rig *r, amble_vec3 center, amble_vec3 size) {
    static char name[] = "block";
    block *next = &r->blocks[r->physics.body_count];
    for (int i = 0; i < 8; i++) {
        next->corners[i] =
            V(size.x * ((i & 1) - 0.5), size.y * ((i >> 1 & 1) - 0.5), size.z * ((i >> 2) - 0.5));
    }
    next->def = (scene_body){.name = name, .friction = 0.5, .layers = 1};
    next->def.start = (amble_body_motion){.position = center, .rotation = UNTURNED};
    next->def.shape = (scene_shape){
        .kind = r->variant.geometry, .size = size, .points = next->corners, .point_count = 8};
    return &next->def;
}

scene_body *new_crate(rig *r, amble_vec3 center, amble_vec3 size, double mass) {
    scene_body *crate = new_block(r, center, size);
    crate->kind = AMBLE_BODY_DYNAMIC;
    crate->mass = mass;
    if (crate->shape.kind == SCENE_MESH) {
        crate->shape.kind = r->variant.far ? SCENE_HULL : SCENE_BOX;
    }
    return crate;
}

uint32_t add_body(rig *r, scene_body *body) {
    block *next = &r->blocks[r->physics.body_count];
    problem error;
    if (body->shape.kind == SCENE_MESH && !body->shape.mesh) {
        expect_success(solid_hull(next->corners, 8, &next->faces, &error), &error);
        body->shape.mesh = &next->faces;
    }
    amble_body_motion *start = &body->start;
    *start = (amble_body_motion){
        world_point(r, start->position), rotation_multiply(r->frame.rotation, start->rotation),
        world_velocity(r, start->linear_velocity), world_vector(r, start->angular_velocity)};
    body->hinge.point = world_point(r, body->hinge.point);
    body->hinge.axis = world_vector(r, body->hinge.axis);
    if (r->variant.drift != STILL && body->kind == AMBLE_BODY_STATIC) {
        body->kind = AMBLE_BODY_KINEMATIC;
        if (!r->anchored) {
            r->anchored = true;
            r->anchor = r->physics.body_count;
            r->anchor_offset = vector_subtract(start->position, r->frame.position);
        }
    }
    expect_success(simulation_add(&r->physics, body, &error), &error);
    return r->physics.body_count - 1;
}

uint32_t add_block(rig *r, amble_vec3 center, amble_vec3 size) {
    return add_body(r, new_block(r, center, size));
}

uint32_t add_floor(rig *r) {
    return add_block(r, V(0, -0.5, 0), V(60, 1, 60));
}

amble_host_object object_of(const rig *r, uint32_t body) {
    return r->physics.bodies[body].object;
}

amble_character_id spawn(rig *r, amble_vec3 foot) {
    amble_character_def def = r->def;
    def.facing = world_vector(r, def.facing);
    def.plane_normal = world_vector(r, def.plane_normal);
    def.position = world_point(r, vector_add(foot, V(0, SKIN, 0)));
    const amble_vec3 room = {3, 3, 3};
    const amble_bounds around = {vector_subtract(def.position, room),
                                 vector_add(def.position, room)};
    amble_character_id character;
    amble_host_include(r->host, (amble_character_id){0}, &around);
    EXPECT_OK(amble_character_create(r->world, &def, &character));
    if (r->variant.drift != STILL) {
        EXPECT_OK(amble_character_set_velocity(r->world, character, r->drift));
    }
    EXPECT_OK(amble_host_add_character(r->host, character));
    if (!r->hero.generation) {
        r->hero = character;
        r->now = state_of(r, character);
    }
    return character;
}

void walk(rig *r, amble_character_id character, amble_vec3 velocity) {
    const amble_command command = {.move = world_vector(r, velocity)};
    EXPECT_OK(amble_walker_set_command(r->world, character, &command, sizeof command));
}

void press_jump(rig *r) {
    amble_command command;
    EXPECT_OK(amble_walker_get_command(r->world, r->hero, &command, sizeof command));
    command.jump = true;
    EXPECT_OK(amble_walker_set_command(r->world, r->hero, &command, sizeof command));
}

void set_velocity(rig *r, amble_vec3 velocity) {
    EXPECT_OK(amble_character_set_velocity(r->world, r->hero, world_velocity(r, velocity)));
}

/* Engines put a body to sleep by its speed in the world, and a creeping scene would leave it
 * behind. */
static void keep_awake(rig *r) {
    const solver_type *type = r->physics.def.type;
    for (uint32_t i = 0; i < r->physics.body_count; i++) {
        const simulated_body *body = &r->physics.bodies[i];
        if (body->def) {
            const amble_body_motion now = type->get_motion(r->physics.solver, body->object);
            type->set_velocity(r->physics.solver, body->object, now.linear_velocity,
                               now.angular_velocity);
        }
    }
}

void step_engine(rig *r) {
    problem error;
    if (r->variant.drift != STILL) {
        keep_awake(r);
    }
    expect_success(simulation_step(&r->physics, r->dt, &error), &error);
    const amble_vec3 before = r->frame.position;
    r->frame.position =
        r->anchored ? vector_subtract(simulation_get_motion(&r->physics, r->anchor).position,
                                      r->anchor_offset)
                    : vector_add_scaled(r->frame.position, r->drift, r->dt);
    r->frame_velocity = vector_scale(vector_subtract(r->frame.position, before), 1 / r->dt);
}

static void print_vector(const char *label, amble_vec3 vector) {
    printf(" %s %7.4f %7.4f %7.4f", label, vector.x, vector.y, vector.z);
}

static void print_tick(const rig *r) {
    printf("%4d ground %u", r->tick, r->now.ground);
    print_vector("at", r->now.position);
    print_vector("v", r->now.velocity);
    const uint32_t last = r->physics.body_count - 1;
    if (r->physics.body_count && r->physics.bodies[last].def) {
        const amble_body_motion body = motion_of(r, last);
        print_vector("| at", body.position);
        print_vector("v", body.linear_velocity);
        print_vector("spin", body.angular_velocity);
    }
    printf("\n");
}

void step_amble(rig *r) {
    r->tick++;
    EXPECT_OK(amble_host_step(r->host, r->dt));
    amble_event events[256];
    uint32_t count;
    EXPECT_OK(amble_world_get_events(r->world, events, sizeof *events, COUNT(events), &count));
    EXPECT_AT_MOST(count, COUNT(events));
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].character.index == r->hero.index) {
            r->events[events[i].type]++;
            r->latest[events[i].type] = events[i];
        }
    }
    if (r->hero.generation) {
        r->before = r->now;
        r->now = state_of(r, r->hero);
    }
    if (getenv("AMBLE_TRACE")) {
        print_tick(r);
    }
}

bool step(rig *r) {
    step_engine(r);
    step_amble(r);
    return true;
}

void run_for(rig *r, double seconds) {
    DURING(r, seconds) {}
}

amble_body_motion motion_of(const rig *r, uint32_t body) {
    const amble_body_motion motion = simulation_get_motion(&r->physics, body);
    return (amble_body_motion){
        rig_point(r, motion.position),
        rotation_multiply(rotation_inverse(r->frame.rotation), motion.rotation),
        rig_velocity(r, motion.linear_velocity), rig_vector(r, motion.angular_velocity)};
}

amble_vec3 shown_velocity_of(const rig *r, uint32_t body) {
    return rig_velocity(r, simulation_get_shown_motion(&r->physics, body).linear_velocity);
}

amble_character_state state_of(const rig *r, amble_character_id character) {
    amble_character_state state;
    EXPECT_OK(amble_character_get_state(r->world, character, &state, sizeof state));
    state.position = rig_point(r, state.position);
    state.velocity = rig_vector(r, vector_subtract(state.velocity, r->frame_velocity));
    return state;
}

amble_host_counters counters_of(const rig *r) {
    amble_host_counters counters;
    EXPECT_OK(amble_host_get_counters(r->host, &counters, sizeof counters));
    return counters;
}
