#include "collision/movers.h"

enum { STEPS_UNTIL_FIXED = 64, MOVERS_AHEAD = 2 };

/* A mover's box in the tree has this much to spare, and room for a few more steps. */
#define MOVER_BOX_MARGIN 0.1
#define MOVER_BOX_STEPS 4.0

double amble_body_inverse_mass_at(const body_object *body, vec3 point, vec3 direction) {
    if (body->kind != AMBLE_BODY_DYNAMIC) {
        return 0.0;
    }
    vec3 arm = quat_unrotate(body->pose.rotation,
                             vec3_cross(vec3_sub(point, body_world_center(body)), direction));
    const double *m = body->inverse_inertia;
    vec3 spin = {vec3_dot((vec3){m[0], m[1], m[2]}, arm), vec3_dot((vec3){m[3], m[4], m[5]}, arm),
                 vec3_dot((vec3){m[6], m[7], m[8]}, arm)};
    return (body->mass > 0.0 ? 1.0 / body->mass : 0.0) + max_of(vec3_dot(arm, spin), 0.0);
}

amble_pose amble_body_pose_at(const body_object *body, double time) {
    const body_travel *travel = &body->travel;
    if (time == 0.0 || time == 1.0 || !body->travelled) {
        return time == 0.0 ? travel->start : travel->end;
    }
    vec3 center = vec3_lerp(pose_to_world(&travel->start, body->center_of_mass),
                            pose_to_world(&travel->end, body->center_of_mass), time);
    quat rotation = travel->start.rotation;
    if (body->turned_in_step) {
        vec3 turn = vec3_scale(amble_quat_to_rotation_vector(body->turn_in_step), time);
        rotation = quat_normalize(quat_multiply(amble_quat_from_rotation_vector(turn), rotation));
    }
    return (amble_pose){vec3_sub(center, quat_rotate(rotation, body->center_of_mass)), rotation};
}

vec3 amble_body_motion_of(const body_object *body, vec3 point, double from, double to) {
    if (!body->turned_in_step) {
        return vec3_scale(vec3_sub(body->travel.end.position, body->travel.start.position),
                          to - from);
    }
    if (from == 0.0 && to == 1.0) {
        vec3 arm = vec3_sub(point, body->travel.start.position);
        return vec3_add(vec3_sub(quat_rotate(body->turn_in_step, arm), arm),
                        vec3_sub(body->travel.end.position, body->travel.start.position));
    }
    amble_pose start = amble_body_pose_at(body, from);
    amble_pose end = amble_body_pose_at(body, to);
    return vec3_sub(pose_to_world(&end, pose_to_local(&start, point)), point);
}

static bounds measure_swept_box(const body_object *body) {
    const bounds *own = &body->shape->box;
    bounds box = body->box;
    if (!pose_equal(&body->pose, &body->travel.end)) {
        box = bounds_union(box, bounds_to_world(*own, &body->travel.end));
    }
    if (body->travelled) {
        box = bounds_union(box, bounds_to_world(*own, &body->travel.start));
    }
    if (!body->turned_in_step) {
        return box;
    }
    /* A turning corner bulges out of the straight line between its two ends. */
    vec3 arm = vec3_max(vec3_abs(vec3_sub(own->min, body->center_of_mass)),
                        vec3_abs(vec3_sub(own->max, body->center_of_mass)));
    double half_sine = vec3_length(quat_vector(body->turn_in_step));
    return bounds_grow(box, 1.25 * vec3_length(arm) * half_sine * half_sine);
}

void amble_body_unfile(amble_world *world, uint32_t index) {
    body_object *body = &world->bodies[index];
    if (body->leaf) {
        world_note_change(world, &world->forest.nodes.items[body->leaf].box);
    }
    if (body_is_filed_as_mover(body)) {
        uint32_t last = world->movers.items[--world->movers.count];
        world->movers.items[body->mover_index] = last;
        world->bodies[last].mover_index = body->mover_index;
        body->mover_index = NO_INDEX;
        amble_box_tree_remove(&world->forest, &world->mover_root, body->leaf);
        world->mover_revision++;
    } else if (body->leaf) {
        amble_box_tree_remove(&world->forest, &world->fixed_root, body->leaf);
    }
    body->leaf = 0;
}

void amble_body_file(amble_world *world, uint32_t index, bool moving) {
    body_object *body = &world->bodies[index];
    body->turned = !quat_is_identity(body->pose.rotation);
    body->turn = matrix_of(body->pose.rotation);
    body->box = bounds_to_world(body->shape->box, &body->pose);
    body->swept_box = measure_swept_box(body);
    body->quiet_steps = 0;
    if (!moving) {
        ASSERT(!body->in_motion);
        amble_body_unfile(world, index);
        body->leaf = amble_box_tree_insert(&world->forest, &world->fixed_root, body->box, index);
        world_note_change(world, &body->box);
        return;
    }

    if (!body_is_filed_as_mover(body)) {
        amble_body_unfile(world, index);
        world_note_change(world, &body->swept_box);
        body->mover_index = world->movers.count;
        world->movers.items[world->movers.count++] = index;
    } else if (bounds_contain(&world->forest.nodes.items[body->leaf].box, &body->swept_box)) {
        return;
    } else {
        amble_box_tree_remove(&world->forest, &world->mover_root, body->leaf);
    }
    vec3 ahead = vec3_limit(
        vec3_scale(vec3_sub(body->pose.position, body->travel.start.position), MOVER_BOX_STEPS),
        4.0);
    bounds roomy = bounds_sweep(bounds_grow(body->swept_box, MOVER_BOX_MARGIN), ahead);
    body->leaf = amble_box_tree_insert(&world->forest, &world->mover_root, roomy, index);
    world->mover_revision++;
}

void amble_body_override_travel(amble_world *world, uint32_t index, const body_travel *travel) {
    body_object *body = &world->bodies[index];
    /* Even a character that it leaves far behind must look at its ground again. */
    world_note_change(world, &body->swept_box);
    body->travel = *travel;
    body->pose = travel->end;
    body_note_travel(body);
    amble_body_file(world, index, true);
    world_note_change(world, &body->swept_box);
}

void amble_body_shift(amble_world *world, uint32_t index, vec3 shift) {
    body_object *body = &world->bodies[index];
    body->pose.position = vec3_add(body->pose.position, shift);
    body->travel.end.position = vec3_add(body->travel.end.position, shift);
    body->has_moved = true;
    body_note_travel(body);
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
    body_object *body = &world->bodies[index];
    amble_body_motion motion = {body->pose.position, body->pose.rotation,
                                body->given_linear_velocity, body->given_angular_velocity};
    body->read_motion(body->context, world_body_id(world, index), &motion);
    if (amble_body_check_motion(world, &motion) != AMBLE_OK) {
        return;
    }
    body->pose = (amble_pose){motion.position, quat_normalize(motion.rotation)};
    if (body->kind == AMBLE_BODY_DYNAMIC) {
        body->given_linear_velocity = motion.linear_velocity;
        body->given_angular_velocity = motion.angular_velocity;
    }
}

static void advance_kinematic(body_object *body, double dt) {
    amble_pose *pose = &body->pose;
    if (!vec3_is_zero(body->given_angular_velocity)) {
        vec3 center = body_world_center(body);
        quat turn = amble_quat_from_rotation_vector(vec3_scale(body->given_angular_velocity, dt));
        pose->rotation = quat_normalize(quat_multiply(turn, pose->rotation));
        pose->position = vec3_sub(center, quat_rotate(pose->rotation, body->center_of_mass));
    }
    vec3 moved = vec3_add_scaled(pose->position, body->given_linear_velocity, dt);
    pose->position = vec3_min(vec3_max(moved, vec3_splat(-AMBLE_MAX_COORDINATE)),
                              vec3_splat(AMBLE_MAX_COORDINATE));
}

static void measure_travel(body_object *body, double dt) {
    body_travel *travel = &body->travel;
    travel->start = travel->end;
    travel->end = body->pose;
    travel->linear_velocity = body->given_linear_velocity;
    travel->angular_velocity = body->given_angular_velocity;
    body_note_travel(body);
    if (body->kind != AMBLE_BODY_DYNAMIC && body->travelled) {
        vec3 moved =
            vec3_sub(body_world_center(body), pose_to_world(&travel->start, body->center_of_mass));
        vec3 turned =
            body->turned_in_step ? amble_quat_to_rotation_vector(body->turn_in_step) : VEC3_ZERO;
        double rate = 1.0 / max_of(dt, 1e-9);
        travel->linear_velocity = vec3_limit(vec3_scale(moved, rate), AMBLE_MAX_SPEED);
        travel->angular_velocity = vec3_limit(vec3_scale(turned, rate), AMBLE_MAX_SPEED);
    }
}

void amble_movers_advance(amble_world *world, double dt) {
    /* Backwards, since a mover that comes to rest gives its place to the last. */
    for (uint32_t i = world->movers.count; i-- > 0;) {
        uint32_t index = world->movers.items[i];
        body_object *body = &world->bodies[index];
        if (i >= 2 * MOVERS_AHEAD) {
            const body_object *coming = &world->bodies[world->movers.items[i - MOVERS_AHEAD]];
            prefetch(&world->forest.nodes.items[coming->leaf]);
            prefetch_bytes(&world->bodies[world->movers.items[i - 2 * MOVERS_AHEAD]],
                           sizeof(body_object));
        }
        if (body->read_motion) {
            read_mover(world, index);
        }
        bool driven = !vec3_is_zero(body->given_linear_velocity) ||
                      !vec3_is_zero(body->given_angular_velocity);
        if (driven && body->kind == AMBLE_BODY_KINEMATIC) {
            advance_kinematic(body, dt);
        }
        measure_travel(body, dt);
        if (body->travelled) {
            body->has_moved = true;
            amble_body_file(world, index, true);
        } else if (!driven && !body->read_motion && ++body->quiet_steps >= STEPS_UNTIL_FIXED) {
            amble_body_file(world, index, false);
        } else {
            body->swept_box = body->box;
        }
    }
}
