/* A client's packet about one character, taken apart so that a test can change it. */
#ifndef AMBLE_TESTS_NET_FORGERY_H
#define AMBLE_TESTS_NET_FORGERY_H

#include "net/wire/packet.h"

typedef struct forgery {
    input_header header;
    input_entry entry;
    wire_command commands[MAX_COMMANDS_PER_PACKET];
} forgery;

static inline size_t forgery_pack(bit_stream stream, forgery *packet) {
    amble_pack_input_header(&stream, &packet->header);
    amble_pack_input_entry(&stream, &packet->entry);
    if (packet->entry.id != 0) {
        wire_command previous = {0};
        for (uint32_t i = 0; i < packet->header.command_count; i++) {
            packet->commands[i] = stream.output ? packet->commands[i] : previous;
            amble_command_pack(&stream, &packet->commands[i], &previous);
            previous = packet->commands[i];
        }
        amble_pack_input_entry(&stream, &(input_entry){0});
    }
    return amble_bits_finish(&stream);
}

static inline void forgery_read(forgery *packet, const uint8_t *bytes, size_t size) {
    packet->header = (input_header){0};
    packet->entry = (input_entry){0};
    forgery_pack(amble_bits_reader(bytes, size), packet);
}

static inline size_t forgery_write(forgery *packet, uint8_t *bytes) {
    return forgery_pack(amble_bits_writer(bytes, AMBLE_NET_MAX_PACKET), packet);
}

#endif
