/* Gives a live server and client forged packets, and lets them play on.
 *
 * The input is a series of steps: a control byte, a length byte and that many bytes. Bit 0 of the
 * control picks the end. With bit 1 the bytes are XORed into the packet that the other end has just
 * written, which gets past the header; without it they are the whole packet. Bits 2 to 4 count the
 * honest ticks that follow. Then the same bytes are XORed into the moment of a shot. In an input of
 * odd length the characters have abilities, and the server changes their settings. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../net/athlete.h"
#include "../net/pair.h"

enum { MAX_STEPS = 24 };

/* m. The pair's rewind and a client's guess last 0.5 s together, and nobody makes 30 m/s. */
#define FURTHEST_BELIEVED 15.0

static void require(bool condition) {
    if (!condition) {
        abort();
    }
}

/* A forged packet may claim that the other end has declared other fields. */
static void require_play(amble_result result) {
    require(result == AMBLE_OK || result == AMBLE_ERROR_DECLARATION_MISMATCH);
}

static void train_all(const pair *p) {
    for (int i = 0; i < PAIR_CHARACTERS; i++) {
        require(athlete_train(p->host.world, p->host.characters[i]) == AMBLE_OK &&
                athlete_train(p->guest.world, p->guest.characters[i]) == AMBLE_OK);
    }
}

static void use_abilities(const pair *p, int step) {
    int index = step % PAIR_CHARACTERS;
    const pair_end *steerer = index < 3 ? &p->guest : &p->host;
    athlete_press(steerer->world, steerer->characters[index],
                  (athlete_input){step % 2, true, true});
    amble_character_def def;
    require(amble_character_get_def(p->host.world, p->host.characters[index], &def, sizeof def) ==
            AMBLE_OK);
    def.shape = (amble_character_shape)step % 3;
    def.ground_hold = 2 + step;
    amble_character_set_def(p->host.world, p->host.characters[index], &def);
}

static void forge(datagram *packet, bool edit, const uint8_t *bytes, size_t count) {
    if (!edit) {
        packet->size = 0;
    }
    for (size_t i = 0; i < count; i++) {
        packet->bytes[i] = (uint8_t)(bytes[i] ^ (i < packet->size ? packet->bytes[i] : 0));
    }
    packet->size = count > packet->size ? count : packet->size;
}

/* From the heap, so that a read past the end is seen. */
static void deliver(pair *p, bool to_server, const datagram *packet) {
    uint8_t *exact = malloc(packet->size + (packet->size == 0));
    require(exact != NULL);
    memcpy(exact, packet->bytes, packet->size);
    amble_result result = to_server ? amble_net_server_receive(p->server, 1, exact, packet->size)
                                    : amble_net_client_receive(p->client, exact, packet->size);
    require(result == AMBLE_OK || result == AMBLE_ERROR_CORRUPT_DATA ||
            result == AMBLE_ERROR_DECLARATION_MISMATCH || result == AMBLE_ERROR_NEWER_VERSION ||
            result == AMBLE_ERROR_PACKET_REJECTED ||
            (result == AMBLE_ERROR_OLDER_VERSION && !to_server));
    free(exact);
}

static bool is_finite_vector(amble_vec3 v) {
    return isfinite(v.x + v.y + v.z);
}

static void check_sanity(const pair *p) {
    for (uint32_t id = 1; id <= PAIR_CHARACTERS; id++) {
        amble_net_view view;
        amble_character_state state;
        require(amble_net_client_get_view(p->client, id, 0.5, &view, sizeof view) == AMBLE_OK);
        require(is_finite_vector(view.pose.position) && is_finite_vector(view.velocity) &&
                isfinite(view.pose.rotation.w));
        require(amble_character_get_state(p->host.world, p->host.characters[id - 1], &state,
                                          sizeof state) == AMBLE_OK);
        /* In these few seconds no packet may take a character far, or put it through the deck. */
        require(fabs(state.position.x) < 100 && fabs(state.position.z) < 100 &&
                state.position.y < 20);
        require(state.position.y > -0.05 || hypot(state.position.x, state.position.z) > 20);
    }
}

static amble_vec3 position_on_server(const pair *p, uint32_t id) {
    amble_character_state state;
    require(amble_character_get_state(p->host.world, p->host.characters[id - 1], &state,
                                      sizeof state) == AMBLE_OK);
    return state.position;
}

static const amble_vec3 downward = {0, -100, 0};

static amble_vec3 high_above(amble_vec3 foot) {
    return (amble_vec3){foot.x, foot.y + 50, foot.z};
}

static void shoot_down_at(const pair *p, const amble_net_moment *moment, amble_vec3 foot) {
    amble_net_hit hit;
    amble_result result =
        amble_net_server_cast_ray(p->server, 1, moment, sizeof *moment, high_above(foot), downward,
                                  UINT64_MAX, &hit, sizeof hit);
    require(result == AMBLE_OK || result == AMBLE_ERROR_NOT_FINITE || result == AMBLE_ERROR_LIMIT);
    if (result == AMBLE_OK && hit.id != 0) {
        /* The shooter owns 1 and 3 throughout. */
        require(hit.id <= PAIR_CHARACTERS && hit.id != 1 && hit.id != 3);
        amble_vec3 truth = position_on_server(p, hit.id);
        require(hypot(hit.point.x - truth.x, hit.point.z - truth.z) < FURTHEST_BELIEVED &&
                fabs(hit.point.y - truth.y) < FURTHEST_BELIEVED && is_finite_vector(hit.normal));
    }
}

/* Once where the target is, and once where the moment claims it to be. */
static void shoot(const pair *p, uint32_t target, const uint8_t *bytes, size_t count) {
    amble_vec3 foot = position_on_server(p, target);
    amble_net_moment moment;
    require(amble_net_client_aim_ray(p->client, 0.5, high_above(foot), downward, UINT64_MAX,
                                     &moment, sizeof moment) == AMBLE_OK);
    for (size_t i = 0; i < count && i < sizeof moment; i++) {
        ((uint8_t *)&moment)[i] ^= bytes[i];
    }
    shoot_down_at(p, &moment, foot);
    shoot_down_at(p, &moment, moment.target_foot);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pair p;
    require(pair_create(&p, NULL) == AMBLE_OK);
    bool has_abilities = size % 2 != 0;
    if (has_abilities) {
        train_all(&p);
    }
    require(pair_play(&p, size > 0 ? data[0] >> 5U : 0) == AMBLE_OK);
    for (int step = 0; step < MAX_STEPS && size >= 2; step++) {
        if (has_abilities) {
            use_abilities(&p, step);
        }
        unsigned control = data[0];
        size_t count = data[1] < size - 2 ? data[1] : size - 2;
        bool to_server = (control & 1U) != 0;
        require_play(to_server ? pair_tick_client(&p) : pair_tick_server(&p));
        datagram *packet = to_server ? &p.up : &p.down;
        forge(packet, (control & 2U) != 0, data + 2, count);
        deliver(&p, to_server, packet);
        require_play(pair_play(&p, (int)(control >> 2U & 7U)));
        check_sanity(&p);
        shoot(&p, PAIR_CHARACTERS - (uint32_t)step % 2, data + 2, count);
        data += 2 + count;
        size -= 2 + count;
    }
    pair_destroy(&p);
    return 0;
}
