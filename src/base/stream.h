/* Reads, writes, measures or hashes values in a fixed byte order. One function then describes a
 * format for all four. */
#ifndef AMBLE_BASE_STREAM_H
#define AMBLE_BASE_STREAM_H

#include "base/rotation.h"

#include <string.h>

typedef struct stream {
    const unsigned char *input; /* set for reading */
    unsigned char *output;      /* set for writing */
    size_t size, at;
    uint64_t hash; /* 64-bit FNV-1a of the bytes so far */
    bool failed;   /* it read past the end, or a value that cannot be */
} stream;

#define STREAM_FIRST_HASH 0xcbf29ce484222325u

static inline unsigned char stream_byte(stream *flow, unsigned char byte) {
    if (flow->input) {
        flow->failed |= flow->at >= flow->size;
        byte = flow->failed ? 0 : flow->input[flow->at];
    } else if (flow->output) {
        flow->output[flow->at] = byte;
    }
    flow->at++;
    flow->hash = (flow->hash ^ byte) * 0x100000001b3u;
    return byte;
}

/* Least significant byte first. */
static inline uint64_t stream_integer(stream *flow, uint64_t value, int bytes) {
    uint64_t result = 0;
    for (int i = 0; i < bytes; i++) {
        result |= (uint64_t)stream_byte(flow, (unsigned char)(value >> (8 * i))) << (8 * i);
    }
    return result;
}

static inline void stream_u32(stream *flow, uint32_t *value) {
    *value = (uint32_t)stream_integer(flow, *value, 4);
}

/* No state holds a number anywhere near this, and squares of it are still finite. */
#define STREAM_LARGEST_NUMBER 1e30

static inline void stream_double(stream *flow, double *value) {
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    bits = stream_integer(flow, bits, 8);
    memcpy(value, &bits, sizeof bits);
    flow->failed |= flow->input && !(fabs(*value) <= STREAM_LARGEST_NUMBER);
}

static inline void stream_vec3(stream *flow, vec3 *value) {
    stream_double(flow, &value->x);
    stream_double(flow, &value->y);
    stream_double(flow, &value->z);
}

static inline void stream_pose(stream *flow, amble_pose *pose) {
    stream_vec3(flow, &pose->position);
    stream_double(flow, &pose->rotation.x);
    stream_double(flow, &pose->rotation.y);
    stream_double(flow, &pose->rotation.z);
    stream_double(flow, &pose->rotation.w);
}

#endif
