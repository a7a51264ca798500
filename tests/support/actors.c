#include <stdio.h>

#include "support/scene.h"

enum { MAX_EVENTS = 4096 };

void refresh(actor *a) {
    const scene *s = a->scene;
    amble_character_state *now = &a->now;
    EXPECT_OK(amble_character_get_state(s->world, a->id, now, sizeof *now));
    now->position = scene_point(s, now->position);
    now->rotation = combine(undo(s->frame.rotation), now->rotation);
    now->up = scene_vector(s, now->up);
    now->facing = scene_vector(s, now->facing);
    now->velocity = scene_velocity(s, now->velocity);
    now->ground_velocity = scene_velocity(s, now->ground_velocity);
    now->gravity = scene_vector(s, now->gravity);
}

void set_outline(scene *s, outline shape) {
    s->def.shape = shape == LYING ? AMBLE_CHARACTER_CAPSULE : (amble_character_shape)shape;
    s->def.length = shape == LYING ? LYING_LENGTH : 0;
}

void make_weightless(scene *s) {
    s->def.gravity_enabled = false;
    s->def.up = AXIS_Y;
}

void make_instant(scene *s) {
    s->def.ground_response = 0;
}

actor *spawn(scene *s, amble_vec3 position) {
    EXPECT(s->actor_count < MAX_ACTORS);
    amble_character_def def = s->def;
    def.position = world_point(s, position);
    def.up = world_vector(s, def.up);
    def.facing = world_vector(s, def.facing);
    actor *a = &s->actors[s->actor_count];
    *a = (actor){.scene = s, .highest = -INFINITY};
    EXPECT_OK(amble_character_create(s->world, &def, &a->id));
    s->actor_count++;
    refresh(a);
    if (a->now.ground == AMBLE_GROUND_AIR) {
        set_velocity(a, ZERO);
    }
    a->before = a->now;
    return a;
}

bool has_room(const scene *s, amble_vec3 foot) {
    amble_capsule body = {along(foot, AXIS_Y, s->def.radius),
                          along(foot, AXIS_Y, s->def.height - s->def.radius), s->def.radius + 0.01};
    body.radius +=
        s->def.length / 2 + (s->def.shape == AMBLE_CHARACTER_CAPSULE ? 0 : 0.75 * s->def.radius);
    body = world_capsule(s, body);
    amble_query_def def;
    amble_query_def_init(&def, sizeof def);
    def.include_characters = true;
    amble_bool found = false;
    EXPECT_OK(amble_world_find_penetration(s->world, &body, &def, NULL, 0, &found));
    return !found;
}

actor *spawn_at(scene *s, double x, double z) {
    return spawn(s, vec(x, SKIN, z));
}

void command(actor *a, amble_command wanted) {
    wanted.move = world_vector(a->scene, wanted.move);
    wanted.look = world_vector(a->scene, wanted.look);
    wanted.root_motion = world_vector(a->scene, wanted.root_motion);
    EXPECT_OK(amble_walker_set_command(a->scene->world, a->id, &wanted, sizeof wanted));
}

void walk(actor *a, amble_vec3 velocity) {
    command(a, (amble_command){.move = velocity});
}

void jump(actor *a) {
    amble_command wanted;
    EXPECT_OK(amble_walker_get_command(a->scene->world, a->id, &wanted, sizeof wanted));
    wanted.jump = true;
    EXPECT_OK(amble_walker_set_command(a->scene->world, a->id, &wanted, sizeof wanted));
}

void set_velocity(actor *a, amble_vec3 velocity) {
    EXPECT_OK(
        amble_character_set_velocity(a->scene->world, a->id, world_velocity(a->scene, velocity)));
    refresh(a);
}

void add_force(actor *a, amble_vec3 amount, amble_force_mode mode) {
    EXPECT_OK(
        amble_character_add_force(a->scene->world, a->id, world_vector(a->scene, amount), mode));
}

void teleport(actor *a, amble_vec3 position) {
    EXPECT_OK(amble_character_teleport(a->scene->world, a->id, world_point(a->scene, position)));
    refresh(a);
}

void launch(actor *a, amble_vec3 velocity) {
    EXPECT_OK(amble_character_launch(a->scene->world, a->id, world_vector(a->scene, velocity)));
}

void set_mode(actor *a, amble_mode mode) {
    EXPECT_OK(amble_character_set_mode(a->scene->world, a->id, mode));
}

void start_move(actor *a, amble_timed_move_def def) {
    const scene *s = a->scene;
    def.struct_size = sizeof def;
    def.vector =
        def.path == AMBLE_PATH_TO ? world_point(s, def.vector) : world_vector(s, def.vector);
    EXPECT_OK(amble_timed_move_start(s->world, a->id, &def));
}

amble_ground ground_of(const actor *a) {
    amble_ground ground;
    EXPECT_OK(amble_character_get_ground(a->scene->world, a->id, &ground, sizeof ground));
    if (ground.state != AMBLE_GROUND_AIR) {
        ground.point = scene_point(a->scene, ground.point);
    }
    ground.normal = scene_vector(a->scene, ground.normal);
    ground.contact_normal = scene_vector(a->scene, ground.contact_normal);
    return ground;
}

amble_character_def def_of(const actor *a) {
    amble_character_def def;
    EXPECT_OK(amble_character_get_def(a->scene->world, a->id, &def, sizeof def));
    return def;
}

static actor *actor_with(scene *s, amble_character_id id) {
    for (int i = 0; i < s->actor_count; i++) {
        if (AMBLE_SAME(s->actors[i].id, id)) {
            return &s->actors[i];
        }
    }
    return NULL;
}

static void count_events(scene *s) {
    static amble_event events[MAX_EVENTS];
    uint32_t count = 0;
    EXPECT_OK(amble_world_get_events(s->world, events, sizeof events[0], MAX_EVENTS, &count));
    EXPECT_AT_MOST(count, MAX_EVENTS);
    for (uint32_t i = 0; i < count; i++) {
        amble_event event = events[i];
        actor *a = actor_with(s, event.character);
        if (!a) {
            continue;
        }
        EXPECT(event.type < EVENT_TYPES);
        event.point = scene_point(s, event.point);
        event.normal = scene_vector(s, event.normal);
        a->events[event.type]++;
        a->latest[event.type] = event;
        if (s->traces) {
            printf("      #%d %s\n", (int)(a - s->actors), amble_event_name(event.type));
        }
    }
}

static void trace(const actor *a) {
    static const char *const grounds[] = {"air", "sliding", "stable"};
    const amble_character_state *now = &a->now;
    printf("%5d #%d at %9.5f %9.5f %9.5f  v %8.4f %8.4f %8.4f  up %6.3f %6.3f %6.3f  %-7s "
           "touched %u %s%s\n",
           a->scene->tick, (int)(a - a->scene->actors), now->position.x, now->position.y,
           now->position.z, now->velocity.x, now->velocity.y, now->velocity.z, now->up.x, now->up.y,
           now->up.z, grounds[now->ground % 3], now->touched,
           amble_world_get_mode_name(a->scene->world, now->mode), now->crushed ? " crushed" : "");
}

static bool is_beyond(double a, double b, double limit) {
    return (a > limit && b > limit) || (a < -limit && b < -limit);
}

static void expect_clear_of(const scene *s, const scene_part *p, const amble_capsule *capsules) {
    amble_body_motion motion;
    if ((p->moves && s->squeezes) ||
        amble_body_get_motion(s->world, p->body, &motion) != AMBLE_OK) {
        return;
    }
    amble_pose pose = {motion.position, motion.rotation};
    for (int i = 0; i < s->actor_count; i++) {
        double radius = capsules[i].radius;
        amble_vec3 a = into_frame(pose, capsules[i].a);
        amble_vec3 b = into_frame(pose, capsules[i].b);
        const amble_character_state *now = &s->actors[i].now;
        double girth = now->shape == AMBLE_CHARACTER_CAPSULE ? radius : 2 * radius;
        if (is_beyond(a.x, b.x, p->extent.x + girth) || is_beyond(a.y, b.y, p->extent.y + girth) ||
            is_beyond(a.z, b.z, p->extent.z + girth)) {
            continue;
        }
        double depth = radius - segment_to_figure(a, b, p->shape, radius);
        const prism shrunk = {{times(plus(a, b), 0.5),
                               combine(undo(pose.rotation), world_rotation(s, now->rotation))},
                              radius - MILLIMETRE,
                              now->height / 2 - MILLIMETRE,
                              now->shape == AMBLE_CHARACTER_CYLINDER};
        if (depth > MILLIMETRE ||
            (now->shape != AMBLE_CHARACTER_CAPSULE && prism_meets_figure(&shrunk, p->shape))) {
            amble_vec3 at = s->actors[i].now.position;
            fail_at(HERE("character"),
                    "#%d at (%.4f, %.4f, %.4f) is at least %.4f m inside part %d", i, at.x, at.y,
                    at.z, fmax(depth, MILLIMETRE), (int)(p - s->parts));
        }
    }
}

static amble_capsule capsule_in_the_world(const actor *a) {
    const amble_character_state *now = &a->now;
    amble_vec3 foot = plus(now->position, rotate(now->rotation, a->scene->def.center_offset));
    if (now->length > 0) {
        amble_vec3 center = along(foot, now->up, now->radius);
        double half = now->length / 2 - now->radius;
        return world_capsule(a->scene,
                             (amble_capsule){along(center, now->facing, -half),
                                             along(center, now->facing, half), now->radius});
    }
    return world_capsule(a->scene, (amble_capsule){along(foot, now->up, now->radius),
                                                   along(foot, now->up, now->height - now->radius),
                                                   now->radius});
}

double overlap_of(const actor *a, const actor *b) {
    amble_capsule one = capsule_in_the_world(a);
    amble_capsule other = capsule_in_the_world(b);
    triangle axis = {{ZERO, minus(other.b, other.a), minus(other.b, other.a)}};
    double reach = one.radius + other.radius;
    return reach - segment_to_figure(minus(one.a, other.a), minus(one.b, other.a),
                                     &(figure){&axis, 1, false, 0}, 2 * reach);
}

void expect_characters_apart(const scene *s) {
    for (int i = 0; i < s->actor_count; i++) {
        for (int k = 0; k < i; k++) {
            const actor *a = &s->actors[i];
            const actor *b = &s->actors[k];
            double overlap = a->now.crushed || b->now.crushed ? 0 : overlap_of(a, b);
            if (overlap > 0.02) {
                fail_at(HERE("characters"), "#%d and #%d overlap by %.4f m", k, i, overlap);
            }
        }
    }
}

void observe(scene *s) {
    amble_capsule capsules[MAX_ACTORS];
    count_events(s);
    for (int i = 0; i < s->actor_count; i++) {
        actor *a = &s->actors[i];
        a->before = a->now;
        refresh(a);
        a->moved = minus(a->now.position, a->before.position);
        a->highest = fmax(a->highest, a->now.position.y);
        if (s->traces) {
            trace(a);
        }
        EXPECT(is_finite(a->now.position) && is_finite(a->now.velocity));
        EXPECT(is_finite(a->now.up) && is_finite(a->now.facing));
        capsules[i] = capsule_in_the_world(a);
    }
    for (int i = 0; i < s->part_count; i++) {
        expect_clear_of(s, &s->parts[i], capsules);
    }
}

amble_move_report move_by(actor *a, amble_vec3 displacement, uint32_t flags) {
    scene *s = a->scene;
    amble_move_report report;
    amble_move_report_init(&report, sizeof report);
    EXPECT_OK(amble_world_clear_events(s->world));
    EXPECT_OK(amble_character_move(s->world, a->id, world_vector(s, displacement), flags, &report));
    s->tick++;
    observe(s);
    report.position = scene_point(s, report.position);
    report.displacement = scene_vector(s, report.displacement);
    report.ground_normal = scene_vector(s, report.ground_normal);
    if (report.ground != AMBLE_GROUND_AIR) {
        report.ground_point = scene_point(s, report.ground_point);
    }
    return report;
}

bool step(scene *s) {
    s->frame.position = along(s->frame.position, s->drift, s->dt);
    if (s->planet_gravity != 0) {
        set_planet_gravity(s, s->planet_gravity);
    }
    EXPECT_OK(amble_world_step(s->world, s->dt));
    for (int i = 0; s->ticks_manual && i < s->actor_count; i++) {
        if (def_of(&s->actors[i]).manual) {
            EXPECT_OK(amble_character_tick(s->world, s->actors[i].id, s->dt, 0));
        }
    }
    s->tick++;
    s->time += s->dt;
    observe(s);
    return true;
}

int ticks_in(const scene *s, double seconds) {
    return (int)lround(seconds / s->dt);
}

void run_for(scene *s, double seconds) {
    for (int i = ticks_in(s, seconds); i > 0; i--) {
        step(s);
    }
}

void run_until_ground(actor *a, amble_ground_state state, double seconds) {
    DURING(a->scene, seconds) {
        if (a->now.ground == state) {
            return;
        }
    }
    EXPECT_EQUAL(a->now.ground, state);
}
