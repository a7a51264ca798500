#include "world/movers.h"

enum { STEPS_UNTIL_FIXED = 64, MOVERS_AHEAD = 2 };

/* A mover's box in the tree has this much to spare, and room for a few more steps. */
#define MOVER_BOX_MARGIN 0.1
#define MOVER_BOX_STEPS 4.0

double amble_body_inverse_mass_at(const body *thing, vec3 point, vec3 direction) {
    if (thing->kind != AMBLE_BODY_DYNAMIC) {
        return 0.0;
    }
    vec3 arm = quat_unrotate(thing->pose.rotation,
                             vec3_cross(vec3_sub(point, body_world_center(thing)), direction));
    const double *m = thing->inverse_inertia;
    vec3 spin = {vec3_dot((vec3){m[0], m[1], m[2]}, arm), vec3_dot((vec3){m[3], m[4], m[5]}, arm),
                 vec3_dot((vec3){m[6], m[7], m[8]}, arm)};
    return (thing->mass > 0.0 ? 1.0 / thing->mass : 0.0) + max_of(vec3_dot(arm, spin), 0.0);
}

void amble_body_unfile(amble_world *world, uint32_t index) {
    body *thing = &world->bodies[index];
    if (body_is_mover(thing)) {
        uint32_t last = world->movers.items[--world->movers.count];
        world->movers.items[thing->mover_index] = last;
        world->bodies[last].mover_index = thing->mover_index;
        thing->mover_index = NO_INDEX;
        amble_box_tree_remove(&world->forest, &world->mover_root, thing->leaf);
    } else if (thing->leaf) {
        amble_box_tree_remove(&world->forest, &world->fixed_root, thing->leaf);
    }
    thing->leaf = 0;
    world->revision++;
}

void amble_body_file(amble_world *world, uint32_t index, bool moving) {
    body *thing = &world->bodies[index];
    thing->turned = !quat_is_identity(thing->pose.rotation);
    thing->box = bounds_to_world(thing->shape->box, &thing->pose);
    thing->quiet_steps = 0;
    if (!moving) {
        amble_body_unfile(world, index);
        thing->leaf = amble_box_tree_insert(&world->forest, &world->fixed_root, thing->box, index);
        return;
    }
    bounds swept =
        bounds_union(thing->box, bounds_to_world(thing->shape->box, &thing->travel.start));
    if (!body_is_mover(thing)) {
        amble_body_unfile(world, index);
        thing->mover_index = world->movers.count;
        world->movers.items[world->movers.count++] = index;
    } else if (bounds_contain(&world->forest.nodes.items[thing->leaf].box, &swept)) {
        return;
    } else {
        amble_box_tree_remove(&world->forest, &world->mover_root, thing->leaf);
    }
    vec3 ahead = vec3_limit(
        vec3_scale(vec3_sub(thing->pose.position, thing->travel.start.position), MOVER_BOX_STEPS),
        4.0);
    bounds roomy = bounds_sweep(bounds_grow(swept, MOVER_BOX_MARGIN), ahead);
    thing->leaf = amble_box_tree_insert(&world->forest, &world->mover_root, roomy, index);
    world->mover_revision++;
}

void amble_body_override_travel(amble_world *world, uint32_t index, const body_travel *travel) {
    body *thing = &world->bodies[index];
    thing->travel = *travel;
    thing->pose = travel->end;
    amble_body_file(world, index, true);
    /* Even a character that it has left far behind must look at its ground again. */
    world->revision++;
}

void amble_body_shift(amble_world *world, uint32_t index, vec3 shift) {
    body *thing = &world->bodies[index];
    thing->pose.position = vec3_add(thing->pose.position, shift);
    thing->travel.end.position = vec3_add(thing->travel.end.position, shift);
    thing->has_moved = true;
    amble_body_file(world, index, true);
}

amble_result amble_body_check_motion(amble_world *world, const amble_body_motion *motion) {
    CHECK_POINTER(world, motion);
    CHECK_ARGUMENT(world, check_vector(motion->position, AMBLE_MAX_COORDINATE), "position");
    CHECK_ARGUMENT(world, check_rotation(motion->rotation), "rotation");
    CHECK_ARGUMENT(world, check_vector(motion->linear_velocity, AMBLE_MAX_SPEED),
                   "linear_velocity");
    return world_blame(world, check_vector(motion->angular_velocity, AMBLE_MAX_SPEED),
                       "angular_velocity");
}

static void read_mover(amble_world *world, uint32_t index) {
    body *thing = &world->bodies[index];
    amble_body_motion motion = {thing->pose.position, thing->pose.rotation,
                                thing->given_linear_velocity, thing->given_angular_velocity};
    thing->read_motion(thing->context, world_body_id(world, index), &motion);
    if (amble_body_check_motion(world, &motion) != AMBLE_OK) {
        return;
    }
    thing->pose = (amble_pose){motion.position, quat_normalize(motion.rotation)};
    if (thing->kind == AMBLE_BODY_DYNAMIC) {
        thing->given_linear_velocity = motion.linear_velocity;
        thing->given_angular_velocity = motion.angular_velocity;
    }
}

static void advance_kinematic(body *thing, double dt) {
    amble_pose *pose = &thing->pose;
    if (!vec3_is_zero(thing->given_angular_velocity)) {
        vec3 center = body_world_center(thing);
        quat turn = amble_quat_from_rotation_vector(vec3_scale(thing->given_angular_velocity, dt));
        pose->rotation = quat_normalize(quat_multiply(turn, pose->rotation));
        pose->position = vec3_sub(center, quat_rotate(pose->rotation, thing->center_of_mass));
    }
    vec3 moved = vec3_add_scaled(pose->position, thing->given_linear_velocity, dt);
    pose->position = vec3_min(vec3_max(moved, vec3_splat(-AMBLE_MAX_COORDINATE)),
                              vec3_splat(AMBLE_MAX_COORDINATE));
}

static void measure_travel(body *thing, double dt) {
    body_travel *travel = &thing->travel;
    travel->start = travel->end;
    travel->end = thing->pose;
    travel->linear_velocity = thing->given_linear_velocity;
    travel->angular_velocity = thing->given_angular_velocity;
    if (thing->kind != AMBLE_BODY_DYNAMIC && body_travelled(thing)) {
        vec3 moved = vec3_sub(body_world_center(thing),
                              pose_to_world(&travel->start, thing->center_of_mass));
        vec3 turned = VEC3_ZERO;
        if (!quat_equal(travel->start.rotation, travel->end.rotation)) {
            turned = amble_quat_to_rotation_vector(
                quat_multiply(travel->end.rotation, quat_inverse(travel->start.rotation)));
        }
        double rate = 1.0 / max_of(dt, 1e-9);
        travel->linear_velocity = vec3_limit(vec3_scale(moved, rate), AMBLE_MAX_SPEED);
        travel->angular_velocity = vec3_limit(vec3_scale(turned, rate), AMBLE_MAX_SPEED);
    }
}

void amble_movers_advance(amble_world *world, double dt) {
    /* Backwards, since a mover that comes to rest gives its place to the last. */
    for (uint32_t i = world->movers.count; i-- > 0;) {
        uint32_t index = world->movers.items[i];
        body *thing = &world->bodies[index];
        if (i >= 2 * MOVERS_AHEAD) {
            const body *coming = &world->bodies[world->movers.items[i - MOVERS_AHEAD]];
            prefetch(&world->forest.nodes.items[coming->leaf]);
            prefetch_bytes(&world->bodies[world->movers.items[i - 2 * MOVERS_AHEAD]], sizeof(body));
        }
        if (thing->read_motion) {
            read_mover(world, index);
        }
        bool driven = !vec3_is_zero(thing->given_linear_velocity) ||
                      !vec3_is_zero(thing->given_angular_velocity);
        if (driven && thing->kind == AMBLE_BODY_KINEMATIC) {
            advance_kinematic(thing, dt);
        }
        measure_travel(thing, dt);
        if (body_travelled(thing)) {
            thing->has_moved = true;
            amble_body_file(world, index, true);
        } else if (!driven && !thing->read_motion && ++thing->quiet_steps >= STEPS_UNTIL_FIXED) {
            amble_body_file(world, index, false);
        }
    }
}
