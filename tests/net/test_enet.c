/* The demo's way of sending loses nothing on a link that loses nothing. Two hosts talk over
 * loopback, and ENet's clock is moved on by hand for each leg of a round trip. */
#include "examples/net/demo.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SHORT_TRIP = 40, LONG_TRIP = 150, RISE_AT = 12000, END = 20000 }; /* ms */

typedef void (*send_fn)(ENetPeer *peer, const void *bytes, size_t size);

static void send_plainly(ENetPeer *peer, const void *bytes, size_t size) {
    enet_peer_send(peer, 0, enet_packet_create(bytes, size, ENET_PACKET_FLAG_UNSEQUENCED));
}

/* Returns how many packets arrived. */
static int serve(ENetHost *host, enet_uint32 time) {
    int count = 0;
    ENetEvent event;
    enet_time_set(time);
    while (enet_host_service(host, &event, 0) > 0) {
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            enet_packet_destroy(event.packet);
            count++;
        }
    }
    return count;
}

static int count_lost(send_fn send_packet) {
    ENetAddress loopback = {0};
    assert_int_equal(enet_address_set_host_ip(&loopback, "127.0.0.1"), 0);
    ENetHost *sender = enet_host_create(&loopback, 1, 1, 0, 0);
    ENetHost *receiver = enet_host_create(&loopback, 1, 1, 0, 0);
    assert_true(sender && receiver);
    ENetPeer *peer = enet_host_connect(sender, &receiver->address, 1, 0);
    int sent = 0, arrived = 0;
    for (enet_uint32 now = 1, trip = SHORT_TRIP; now < END + 1000; now += trip) {
        trip = now < RISE_AT ? SHORT_TRIP : LONG_TRIP;
        serve(sender, now);
        for (int i = 0; i < 8 && now < END && peer->state == ENET_PEER_STATE_CONNECTED; i++) {
            send_packet(peer, &sent, sizeof sent);
            sent++;
        }
        enet_host_flush(sender);
        arrived += serve(receiver, now + trip / 2);
    }
    enet_host_destroy(sender);
    enet_host_destroy(receiver);
    assert_true(sent > 1000);
    return sent - arrived;
}

static void a_rise_in_the_round_trip_loses_nothing(void **state) {
    (void)state;
    assert_int_equal(enet_initialize(), 0);
    assert_int_equal(count_lost(demo_send), 0);
    assert_true(count_lost(send_plainly) > 0);
    enet_deinitialize();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_rise_in_the_round_trip_loses_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
