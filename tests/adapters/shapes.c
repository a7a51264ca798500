/* Every kind of shape that an engine has is the right size in Amble, or is reported by name. */
#include "rig.h"

#include <string.h>

#define RAY_START 6.0 /* m out along an axis */

static const specimen *begin(rig *r, bool supported) {
    const specimen *kind = native()->get_specimen(r->case_index);
    if (!kind || !kind->unsupported != supported) {
        skip_variant();
    }
    return kind;
}

static void expect_surface(rig *r, const specimen *kind, const amble_pose *pose, amble_vec3 axis,
                           double surface, amble_host_object object) {
    if (isnan(surface)) {
        return;
    }
    const amble_vec3 local =
        vector_add_scaled(kind->through, axis, RAY_START - vector_dot(kind->through, axis));
    const amble_vec3 from = vector_add(pose->position, rotation_apply(pose->rotation, local));
    const amble_vec3 travel = rotation_apply(pose->rotation, vector_scale(axis, -2 * RAY_START));
    amble_hit hit;
    amble_bool found;
    EXPECT_OK(amble_world_cast_ray(r->world, from, travel, NULL, &hit, sizeof hit, &found));
    expect_at(__FILE__, __LINE__, kind->name, found ? RAY_START - hit.distance : NAN,
              surface - kind->tolerance - MILLIMETRE, surface + kind->tolerance + MILLIMETRE);
    EXPECT(hit.user_data == object);

    /* The engine must agree, or the expected value rests on a wrong idea of it. */
    amble_vec3 point;
    EXPECT(native()->cast_ray(r->engine, from, vector_add(from, travel), &point) == object);
    if (!kind->rays_miss_margin) {
        EXPECT_NEAR(RAY_START - vector_distance(from, point), surface, 0.01);
    }
}

static void shape_has_its_size(rig *r) {
    const specimen *kind = begin(r, true);
    const amble_pose pose = {{30, -20, 10}, rotation_about(vector_unit(V(3, 1, -2)), 50)};
    const amble_host_object object = native()->add_specimen(r->engine, r->case_index, &pose);
    const amble_bounds around = {V(22, -28, 2), V(38, -12, 18)};
    EXPECT_OK(amble_host_include(r->host, (amble_character_id){0}, &around));
    expect_surface(r, kind, &pose, V(1, 0, 0), kind->surface.x, object);
    expect_surface(r, kind, &pose, V(0, 1, 0), kind->surface.y, object);
    expect_surface(r, kind, &pose, V(0, 0, 1), kind->surface.z, object);
}

static void shape_holds_a_character(rig *r) {
    const specimen *kind = begin(r, true);
    const amble_host_object object =
        native()->add_specimen(r->engine, r->case_index, &(amble_pose){ZERO, UNTURNED});
    spawn(r, V(kind->through.x, kind->surface.y + 0.5, kind->through.z));
    while (r->now.ground == AMBLE_GROUND_AIR && step(r)) {
        expect_at(__FILE__, __LINE__, kind->name, r->now.position.y,
                  kind->surface.y - kind->tolerance - 0.01, INFINITY);
    }
    amble_host_object ground;
    EXPECT_OK(amble_host_get_object(r->host, r->latest[AMBLE_EVENT_LANDED].other_body, &ground));
    EXPECT(ground == object);
    EXPECT_AT_MOST(r->now.position.y, kind->surface.y + 0.1);
    run_for(r, 0.1);
    EXPECT_EQUAL(counters_of(r).shapes_built, 1);
}

static void unsupported_shape_is_named(rig *r) {
    const specimen *kind = begin(r, false);
    add_floor(r);
    const amble_host_object object =
        native()->add_specimen(r->engine, r->case_index, &(amble_pose){{0, 0, 3}, UNTURNED});
    walk(r, spawn(r, ZERO), V(0, 0, -WALK));
    for (int i = 1; i <= 3; i++) {
        amble_host_object culprit;
        EXPECT_EQUAL(amble_host_step(r->host, r->dt), AMBLE_ERROR_UNSUPPORTED);
        EXPECT(strstr(amble_host_last_error(r->host, &culprit), kind->unsupported));
        EXPECT(culprit == object);
        EXPECT_NEAR(state_of(r, r->hero).position.z, -WALK * r->dt * i, MILLIMETRE);
    }
    EXPECT_OK(amble_character_teleport(r->world, r->hero, V(0, SKIN, -25)));
    EXPECT_OK(amble_host_step(r->host, r->dt));
}

static void resized_shape_is_noticed(rig *r) {
    add_floor(r);
    const uint32_t wall = add_block(r, V(3, 1, 0), V(1, 2, 4));
    spawn(r, ZERO);
    step(r);
    native()->resize_box(r->engine, object_of(r, wall), V(3, 2, 4));
    walk(r, r->hero, V(WALK, 0, 0));
    run_for(r, 1);
    EXPECT_NEAR(r->now.position.x, 1.5 - RADIUS - SKIN, MILLIMETRE);
}

static void large_compound_is_walked(rig *r) {
    /* Far out, floats lie 64 m apart. The row starts on one, and has its centre on one. */
    const amble_vec3 start = V(r->case_index ? 0x1p29 : 0, 0, 0);
    native()->add_row_of_cubes(r->engine, start, 1025);
    walk(r, spawn(r, V(start.x, 0.5, 0)), V(2 * WALK, 0, 0));
    DURING(r, 4) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        EXPECT_AT_MOST(counters_of(r).bodies, 16);
    }
    EXPECT_NEAR(r->now.position.x - start.x, 32, 0.02);
    EXPECT_NEAR(r->now.position.y, 0.5 + SKIN, MILLIMETRE);
}

static void triangles_have_their_materials(rig *r) {
    native()->add_two_floors(r->engine, r->case_index);
    walk(r, spawn(r, V(-3, 0, 0.3)), V(WALK, 0, 0));
    DURING(r, 1.5) {
        EXPECT_EQUAL(r->now.ground, AMBLE_GROUND_STABLE);
        if (fabs(r->now.position.x) > RADIUS) {
            amble_ground ground;
            EXPECT_OK(amble_character_get_ground(r->world, r->hero, &ground, sizeof ground));
            EXPECT_EQUAL(ground.material, r->now.position.x < 0 ? LEFT_MATERIAL : 0);
        }
    }
    EXPECT_NEAR(r->now.position.x, 3, MILLIMETRE);
}

enum { MAX_SPECIMENS = 32 };

const rig_test shape_tests[] = {
    PLAIN(shape_has_its_size, MAX_SPECIMENS),
    PLAIN(shape_holds_a_character, MAX_SPECIMENS),
    PLAIN(unsupported_shape_is_named, MAX_SPECIMENS),
    PLAIN(resized_shape_is_noticed, 1),
    PLAIN(large_compound_is_walked, 2),
    PLAIN(triangles_have_their_materials, 2),
    {0},
};
