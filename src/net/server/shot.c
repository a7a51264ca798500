/* A ray at the characters as a client saw them. */
#include <float.h>

#include "net/endpoint/ray.h"
#include "net/server/rewind.h"
#include "net/server/server.h"
#include "net/server/sighting.h"

static bool find_seen_shape(const amble_net_server *server, const server_character *subject,
                            const amble_net_moment *moment, capsule_shape *outline) {
    double tick = amble_rewind_within_memory(
        server, subject->interpolate ? moment->interpolated_tick : moment->extrapolated_tick,
        subject->first_past_tick);
    stance seen;
    if (!amble_rewind_find_stance(server, subject, tick, moment->tick, &seen)) {
        return false;
    }
    if (subject->member.id == moment->target && server->end.def.max_rewind > 0.0) {
        seen.foot = amble_sighting_believe(server, subject, moment, tick, &seen);
    }
    *outline = stance_capsule(&seen);
    return true;
}

/* Its interests may be older than the latest removal. */
static const server_character *find_target(const amble_net_server *server, uint32_t client,
                                           const interest *entry, uint64_t mask) {
    const endpoint *end = &server->end;
    const server_character *subject =
        (const server_character *)amble_roster_find(&end->characters, entry->key);
    if (!subject || !entry->member || subject->added_at != entry->added_at ||
        subject->owner == client || subject->first_past_tick == 0) {
        return NULL;
    }
    const character *self = world_find_character(end->world, member_character(&subject->member));
    return self && (self->def.layers & mask) != 0 ? subject : NULL;
}

amble_result amble_net_server_cast_ray(const amble_net_server *server, uint32_t client,
                                       const amble_net_moment *given, size_t moment_size,
                                       amble_vec3 origin, amble_vec3 displacement, uint64_t mask,
                                       amble_net_hit *hit, size_t size) {
    if (!server) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    amble_world *world = server->end.world;
    CHECK_ARGUMENT(world, amble_server_check_client(server, client), "client");
    CHECK_ARGUMENT(world, check_struct(given, moment_size, FIRST_MOMENT_SIZE), "moment");
    amble_net_moment moment;
    copy_struct(&moment, sizeof moment, given, moment_size);
    CHECK_ARGUMENT(
        world,
        check_vector((vec3){moment.tick, moment.extrapolated_tick, moment.interpolated_tick},
                     DBL_MAX),
        "moment");
    CHECK_ARGUMENT(world, check_vector(moment.target_foot, DBL_MAX), "moment");
    CHECK_ARGUMENT(world, check_vector(origin, AMBLE_MAX_COORDINATE), "origin");
    CHECK_ARGUMENT(world, check_vector(displacement, AMBLE_MAX_DISTANCE), "displacement");
    CHECK_ARGUMENT(world, check_struct(hit, size, SIZE_THROUGH(amble_net_hit, reserved)), "hit");
    const server_peer *peer = &server->peers[client - 1];
    vec3 way = vec3_normalize_or(displacement, VEC3_ZERO);
    amble_net_hit nearest = {.distance = vec3_length(displacement)};
    for (uint32_t i = 0; i < peer->interests.count; i++) {
        const server_character *subject =
            find_target(server, client, &peer->interests.items[i], mask);
        capsule_shape seen;
        if (subject && find_seen_shape(server, subject, &moment, &seen)) {
            amble_ray_cast_at_shape(&seen, subject->member.id, origin, way, &nearest);
        }
    }
    copy_struct(hit, size, &nearest, sizeof nearest);
    return AMBLE_OK;
}
