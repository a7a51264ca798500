/* What a client tells the server of its picture, with a shot. */
#include "net/client/records.h"
#include "net/endpoint/ray.h"

static amble_net_moment moment_shown(const amble_net_client *client, double alpha) {
    double tick = client->ticked_to - 1.0 + alpha;
    return (amble_net_moment){.tick = tick,
                              .extrapolated_tick = tick - client->clock.extrapolation_delay,
                              .interpolated_tick = tick - client->clock.interpolation_delay};
}

amble_result amble_net_client_get_moment(const amble_net_client *client, double alpha,
                                         amble_net_moment *moment, size_t size) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(check_range(alpha, 0.0, 1.0));
    RETURN_IF_FAILED(check_struct(moment, size, FIRST_MOMENT_SIZE));
    const amble_net_moment shown = moment_shown(client, alpha);
    copy_struct(moment, size, &shown, sizeof shown);
    return AMBLE_OK;
}

static bool is_target(const amble_net_client *client, const client_character *subject,
                      uint64_t mask) {
    const character *self =
        world_find_character(client->end.world, member_character(&subject->member));
    return self && (self->def.layers & mask) != 0 && !subject->owned && !subject->absent &&
           subject->display.settled;
}

static stance drawn_stance(const amble_net_client *client, const client_character *subject,
                           double alpha) {
    amble_net_view view;
    amble_net_client_get_view(client, subject->member.id, alpha, &view, sizeof view);
    const pose_sample *shown = &subject->display.shown;
    stance drawn = subject->latest.state.stance;
    drawn.up = shown->up;
    drawn.height = max_of(view.height, 2.0 * drawn.radius);
    drawn.heading = vec3_level_direction(drawn.heading, drawn.up);
    drawn.foot =
        vec3_add_scaled(vec3_sub(view.pose.position, shown->to_origin), drawn.up, -drawn.radius);
    return drawn;
}

/* Those that are hit rank by how soon, and all others after them, by how narrowly they are missed.
 */
static double rank_on_ray(const stance *drawn, uint32_t id, vec3 origin, vec3 displacement) {
    capsule_shape outline = stance_capsule(drawn);
    vec3 way = vec3_normalize_or(displacement, VEC3_ZERO);
    amble_net_hit hit = {.distance = vec3_length(displacement)};
    amble_ray_cast_at_shape(&outline, id, origin, way, &hit);
    if (hit.id != 0) {
        return hit.distance;
    }
    vec3 offset = vec3_sub(outline.center, origin);
    double along = clamp(vec3_dot(offset, way), 0.0, hit.distance);
    return hit.distance + vec3_length(vec3_add_scaled(offset, way, -along));
}

amble_result amble_net_client_aim_ray(const amble_net_client *client, double alpha,
                                      amble_vec3 origin, amble_vec3 displacement, uint64_t mask,
                                      amble_net_moment *moment, size_t size) {
    if (!client) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_world *world = client->end.world;
    CHECK_ARGUMENT(world, check_vector(origin, AMBLE_MAX_COORDINATE), "origin");
    CHECK_ARGUMENT(world, check_vector(displacement, AMBLE_MAX_DISTANCE), "displacement");
    CHECK_ARGUMENT(world, check_struct(moment, size, FIRST_MOMENT_SIZE), "moment");
    CHECK_ARGUMENT(world, check_range(alpha, 0.0, 1.0), "alpha");
    amble_net_moment shown = moment_shown(client, alpha);
    double best_rank = INFINITY;
    for (uint32_t i = 0; i < client->end.characters.by_id.count; i++) {
        const client_character *subject = client_character_at(client, i);
        if (!is_target(client, subject, mask)) {
            continue;
        }
        stance drawn = drawn_stance(client, subject, alpha);
        double rank = rank_on_ray(&drawn, subject->member.id, origin, displacement);
        if (rank < best_rank) {
            best_rank = rank;
            shown.target = subject->member.id;
            shown.target_foot = drawn.foot;
        }
    }
    copy_struct(moment, size, &shown, sizeof shown);
    return AMBLE_OK;
}
