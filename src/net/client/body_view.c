#include "net/client/body_view.h"

#include "net/client/fading.h"

/* Smaller jumps are not seen. Leaving them keeps riders on a body that is drawn as it is. */
#define LEAST_FADED_SHIFT 0.02 /* m */
#define LEAST_FADED_TURN 0.004 /* rad */

static amble_pose with_error(const body_display *display, const amble_pose *pose) {
    if (vec3_is_zero(display->shift) && vec3_is_zero(display->turn)) {
        return *pose;
    }
    return (amble_pose){
        vec3_add(pose->position, display->shift),
        quat_multiply(amble_quat_from_rotation_vector(display->turn), pose->rotation)};
}

void amble_body_view_add_error(const endpoint *end, body_display *display,
                               const amble_pose *believed, const amble_pose *known) {
    amble_pose shown = with_error(display, believed);
    vec3 shift = vec3_sub(shown.position, known->position);
    vec3 turn =
        amble_quat_to_rotation_vector(quat_multiply(shown.rotation, quat_inverse(known->rotation)));
    if (vec3_length(shift) > end->def.snap_distance) {
        *display = (body_display){.current = *known};
    } else if (vec3_length(shift) > LEAST_FADED_SHIFT || vec3_length(turn) > LEAST_FADED_TURN) {
        display->shift = shift;
        display->turn = turn;
    }
}

void amble_body_view_update(const endpoint *end, body_display *display, const amble_pose *pose) {
    double kept = fade_factor(end);
    display->shift = fade(display->shift, kept);
    display->turn = fade(display->turn, kept);
    display->previous = display->current;
    display->current = with_error(display, pose);
}

amble_pose amble_body_view_shown(const amble_net_client *client, const net_frame *frame) {
    const client_body *subject = (client_body *)amble_roster_find(&client->end.bodies, frame->id);
    return subject ? with_error(&subject->display, &frame->pose) : frame->pose;
}

static vec3 way_out_of(const endpoint *end, const client_body *subject, capsule_shape drawn) {
    const amble_pose *pose = &end->world->bodies[subject->member.index].pose;
    amble_pose shown = with_error(&subject->display, pose);
    quat turn = quat_multiply(pose->rotation, quat_inverse(shown.rotation));
    drawn.center = pose_to_world(pose, pose_to_local(&shown, drawn.center));
    drawn.axis = quat_rotate(turn, drawn.axis);
    vec3_to_floats(quat_rotate(turn, vec3_from_floats(drawn.front)), drawn.front);
    search_scope search = {.world = end->world,
                           .mask = UINT64_MAX,
                           .flags = SEARCH_SOLIDS,
                           .only_body = subject->member.index,
                           .asker_foot = &drawn.center,
                           .asker_up = &drawn.axis};
    contact deepest;
    return amble_touch_deepest(&search, &drawn, 0.0, &deepest)
               ? vec3_scale(quat_unrotate(turn, deepest.normal), -deepest.gap)
               : VEC3_ZERO;
}

vec3 amble_body_view_way_out(const amble_net_client *client, const net_member *member,
                             capsule_shape drawn) {
    vec3 start = drawn.center;
    for (uint32_t i = 0; i < client->end.bodies.by_id.count; i++) {
        const client_body *subject = client_body_at(client, i);
        if (subject->pusher == member) {
            drawn.center = vec3_add(drawn.center, way_out_of(&client->end, subject, drawn));
        }
    }
    return vec3_sub(drawn.center, start);
}

amble_result amble_net_client_get_body_view(const amble_net_client *client, uint32_t id,
                                            double alpha, amble_pose *pose) {
    if (!client || !pose) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(check_range(alpha, 0.0, 1.0));
    const client_body *subject = (client_body *)amble_roster_find(&client->end.bodies, id);
    if (!subject) {
        return AMBLE_ERROR_STALE_HANDLE;
    }
    const body_display *display = &subject->display;
    *pose =
        (amble_pose){vec3_lerp(display->current.position, display->previous.position, 1.0 - alpha),
                     blend_rotations(display->previous.rotation, display->current.rotation, alpha)};
    return AMBLE_OK;
}
