/* The calls that write the server's packets: one client's, or everyone's on the world's threads. */
#include "net/server/prefetch.h"
#include "net/server/server.h"
#include "net/server/snapshot.h"

enum { LEAST_CLIENTS_IN_A_TASK = 8 };

amble_result amble_net_server_write(amble_net_server *server, uint32_t client, void *packet,
                                    size_t capacity, size_t *size) {
    server_peer *peer;
    RETURN_IF_FAILED(check_packet_buffer(server, packet, capacity, size));
    RETURN_IF_FAILED(amble_server_find_peer(server, client, &peer));
    RETURN_IF_FAILED(amble_snapshot_plan(server, client));
    if (!peer->packet_due) {
        *size = 0;
        return AMBLE_OK;
    }
    world_activity activity = world_hold(server->end.world);
    amble_result result = amble_snapshot_write(server, client, server->scratch, packet, size);
    world_release(server->end.world, activity);
    return result;
}

typedef struct writing_job {
    amble_net_server *server;
    uint8_t *packets;
    uint32_t *sizes;
    uint32_t task_count;
} writing_job;

/* Clients are dealt out in turn, since a server that is not full has mostly low numbers. */
static void write_share(void *context, uint32_t task) {
    const writing_job *job = context;
    packet_scratch *scratch = &job->server->scratch[task];
    scratch->result = AMBLE_OK;
    for (uint32_t i = task; i < job->server->end.def.max_clients; i += job->task_count) {
        if (i + job->task_count < job->server->end.def.max_clients) {
            prefetch_for_packet(job->server, &job->server->peers[i + job->task_count]);
        }
        size_t size = 0;
        if (job->server->peers[i].packet_due) {
            amble_result result =
                amble_snapshot_write(job->server, i + 1, scratch,
                                     job->packets + (size_t)i * AMBLE_NET_MAX_PACKET, &size);
            scratch->result = result == AMBLE_OK ? scratch->result : result;
        }
        job->sizes[i] = (uint32_t)size;
    }
}

amble_result amble_net_server_write_all(amble_net_server *server, void *packets, size_t capacity,
                                        uint32_t *sizes, uint32_t size_count) {
    if (!server || !packets || !sizes) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    RETURN_IF_FAILED(amble_endpoint_enter(&server->end));
    amble_world *world = server->end.world;
    uint32_t count = server->end.def.max_clients;
    if (capacity / AMBLE_NET_MAX_PACKET < count || size_count < count) {
        return world_blame(world, AMBLE_ERROR_BUFFER_TOO_SMALL,
                           size_count < count ? "sizes" : "packets");
    }
    for (uint32_t client = 1; client <= count; client++) {
        RETURN_IF_FAILED(amble_snapshot_plan(server, client));
    }
    uint32_t tasks = count / LEAST_CLIENTS_IN_A_TASK;
    writing_job job = {server, packets, NULL, (uint32_t)clamp(tasks, 1, MAX_WRITING_TASKS)};
    job.sizes = sizes;
    world_activity activity = world_hold(world);
    if (world->parallel_for && job.task_count > 1) {
        world->parallel_for(world->parallel_for_context, job.task_count, write_share, &job);
    } else {
        job.task_count = 1;
        write_share(&job, 0);
    }
    world_release(world, activity);
    for (uint32_t task = 0; task < job.task_count; task++) {
        RETURN_IF_FAILED(server->scratch[task].result);
    }
    return AMBLE_OK;
}
