#include "support/busy_scene.h"

uint64_t digest(uint64_t so_far, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        so_far = (so_far ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return so_far;
}

uint64_t event_digest(const scene *s) {
    amble_event events[256];
    uint32_t count = 0;
    EXPECT_OK(amble_world_get_events(s->world, events, sizeof events[0], 256, &count));
    EXPECT_AT_MOST(count, 256);
    return digest(count, events, count * sizeof events[0]);
}

static void take_impulse(void *context, const amble_impulse *impulse) {
    busy_scene *busy = context;
    busy->impulse_digest = digest(busy->impulse_digest + 1, impulse, sizeof *impulse);
}

static void add_fixed_parts(scene *s) {
    add_floor(s);
    for (int side = -1; side <= 1; side += 2) {
        add_block(s, vec(side * 6 - 0.5, 0, -7), vec(side * 6 + 0.5, 30, 7));
        add_block(s, vec(-7, 0, side * 6 - 0.5), vec(7, 30, side * 6 + 0.5));
    }
    for (int i = 0; i < 4; i++) {
        add_block(s, vec(3 + 0.3 * i, 0, 2), vec(6, 0.18 * (i + 1), 6));
    }
    add_body(s, face_def(s, vec(4.7, 0.5, -4), slope_normal(60), 3));
    add_body(s, shape_def(sphere_shape(s, 1), vec(-4, -0.4, 4)));
    add_block(s, vec(-6, 1.5, -1), vec(-4, 1.7, 1));
    amble_body_def sensor = block_def(s, vec(-1, 0, -6), vec(1, 2, 6));
    sensor.sensor = true;
    add_body(s, sensor);
}

static void add_moving_parts(busy_scene *busy) {
    scene *s = busy->scene;
    busy->lift = add_kinematic(s, block_def(s, vec(-5, -1, -5), vec(-2, 0.1, -2)), ZERO);
    busy->pusher = add_kinematic(s, block_def(s, vec(-1, 0, 4), vec(2, 2, 4.5)), ZERO);
    busy->swing = add_body(s, block_def(s, vec(2.5, 0, -0.5), vec(4.5, 0.3, 0.5)));
    s->parts[s->part_count - 1].moves = true;

    amble_body_def turntable = block_def(s, vec(-1.5, 0, -1.5), vec(1.5, 0.2, 1.5));
    turntable.angular_velocity = vec(0, 1.5, 0);
    add_kinematic(s, turntable, ZERO);

    amble_body_def conveyor = block_def(s, vec(-1.5, 0, -5), vec(2, 0.1, -3));
    conveyor.surface_velocity = vec(2, 0, 0);
    add_body(s, conveyor);

    amble_body_def crate = block_def(s, vec(-3.5, 0, 1.5), vec(-2.5, 0.6, 2.5));
    crate.kind = AMBLE_BODY_DYNAMIC;
    crate.mass = 300;
    crate.context = busy;
    crate.take_impulse = take_impulse;
    add_body(s, crate);
}

busy_scene *busy_scene_create(scene *s) {
    busy_scene *busy = scene_allocate(s, sizeof *busy);
    busy->scene = s;
    s->squeezes = true;
    add_fixed_parts(s);
    add_moving_parts(busy);
    s->def.ground_response = 0.06;
    s->def.max_jumps = 2;
    for (int i = 0; i < BUSY_CHARACTERS; i++) {
        int row = i / 4;
        s->def.mass = 50 + 15 * i;
        spawn(s, vec(2 * (i % 4) - 3, 0.7, 3 * row - 3));
    }
    return busy;
}

static void steer_character(actor *a, uint64_t number) {
    const scene *s = a->scene;
    dice slow = {number * 1000 + (uint64_t)(s->tick / ticks_in(s, 0.7))};
    dice quick = {number * 1000000 + (uint64_t)s->tick};
    amble_command wanted = {0};
    if (random_below(&slow, 5) > 0) {
        wanted.move = horizontal(random_within(&slow, 5));
    }
    wanted.height = random_below(&slow, 4) == 0 ? 1.1 : 0;
    wanted.jump = random_below(&quick, ticks_in(s, 1.5)) == 0;
    wanted.release_jump = random_below(&quick, ticks_in(s, 1)) == 0;
    command(a, wanted);
    if (random_below(&quick, ticks_in(s, 4)) == 0) {
        add_force(a, random_within(&quick, 6), AMBLE_VELOCITY_CHANGE);
    }
    if (random_below(&quick, ticks_in(s, 12)) == 0) {
        teleport(a, random_in_box(&quick, vec(-3, 1, -3), vec(3, 2, 3)));
    }
}

void busy_scene_steer(busy_scene *busy) {
    scene *s = busy->scene;
    double way = s->tick / ticks_in(s, 1.5) % 2 == 0 ? 1 : -1;
    set_body_velocity(s, busy->lift, vec(0, 0.5 * way, 0), ZERO);
    set_body_velocity(s, busy->pusher, vec(0, 0, -1.5 * way), ZERO);
    move_body(s, busy->swing, vec(3.5, 0.15, 0), turn(AXIS_Y, 40 * s->tick * s->dt));
    if (s->tick % ticks_in(s, 2) == ticks_in(s, 1)) {
        set_gravity(s, vec(2 * way, -GRAVITY, 1));
    }
    for (int i = 0; i < s->actor_count; i++) {
        steer_character(&s->actors[i], (uint64_t)i);
    }
}

void busy_scene_run(busy_scene *busy, int ticks) {
    for (int i = 0; i < ticks; i++) {
        busy_scene_steer(busy);
        step(busy->scene);
    }
}
