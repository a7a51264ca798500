#include "demo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void demo_fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

void demo_check(amble_result result) {
    if (result != AMBLE_OK)
        demo_fail(amble_result_message(result));
}

static double parse_number(const char *text, double max, const char *complaint) {
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end != '\0' || !(number >= 0 && number <= max))
        demo_fail(complaint);
    return number;
}

demo_options demo_start(int argc, char **argv) {
    if (enet_initialize() != 0)
        demo_fail("ENet could not start");
    atexit(enet_deinitialize);
    enet_time_set(0);
    setvbuf(stdout, NULL, _IONBF, 0);

    demo_options options = {.address.port = 27960, .seconds = 10, .bots = 1};
    const char *host = "127.0.0.1";
    for (int i = 1; i < argc; i++) {
        bool has_value = i + 1 < argc;
        if (strcmp(argv[i], "--once") == 0)
            options.once = true;
        else if (has_value && strcmp(argv[i], "--address") == 0)
            host = argv[++i];
        else if (has_value && strcmp(argv[i], "--port") == 0)
            options.address.port =
                (enet_uint16)parse_number(argv[++i], 65535, "--port must be from 0 to 65535");
        else if (has_value && strcmp(argv[i], "--seconds") == 0)
            options.seconds = parse_number(argv[++i], 1e6, "--seconds must be from 0 to 1000000");
        else if (has_value && strcmp(argv[i], "--bots") == 0)
            options.bots =
                (uint32_t)parse_number(argv[++i], PLAYER_COUNT, "--bots must be from 0 to 64");
        else
            demo_fail(
                "options: [--address 127.0.0.1] [--port 27960] [--seconds 10] [--once] [--bots 1]");
    }
    if (enet_address_set_host_ip(&options.address, host) != 0)
        demo_fail("--address must be an IPv4 address, such as 127.0.0.1");
    return options;
}

void demo_send(ENetPeer *peer, const void *bytes, size_t size) {
    if (size == 0)
        return;
    /* ENet takes a rise in the round trip for congestion, and would drop packets unsent. */
    if (peer->packetThrottleDeceleration != 0)
        enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                     ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    /* Amble does its own ordering and repeating. */
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != NULL && enet_peer_send(peer, 0, packet) != 0)
        enet_packet_destroy(packet);
}

double demo_seconds(void) {
    return enet_time_get() / 1000.0;
}
