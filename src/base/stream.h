/* Reads, writes, measures or hashes values in a fixed byte order. One function then describes a
 * format for all four. */
#ifndef AMBLE_BASE_STREAM_H
#define AMBLE_BASE_STREAM_H

#include "base/rotation.h"

#include <string.h>

typedef struct byte_stream {
    const unsigned char *input; /* set for reading */
    unsigned char *output;      /* set for writing */
    size_t size, at;
    uint64_t hash;    /* 64-bit FNV-1a of the bytes so far */
    uint32_t version; /* of the format */
    bool failed;      /* it read past the end, or a value that cannot be */
} byte_stream;

#define STREAM_FIRST_HASH 0xcbf29ce484222325u

static inline unsigned char stream_byte(byte_stream *stream, unsigned char byte) {
    if (stream->input) {
        stream->failed |= stream->at >= stream->size;
        byte = stream->failed ? 0 : stream->input[stream->at];
    } else if (stream->output) {
        stream->output[stream->at] = byte;
    }
    stream->at++;
    stream->hash = (stream->hash ^ byte) * 0x100000001b3u;
    return byte;
}

/* Least significant byte first. */
static inline uint64_t stream_integer(byte_stream *stream, uint64_t value, int bytes) {
    uint64_t result = 0;
    for (int i = 0; i < bytes; i++) {
        result |= (uint64_t)stream_byte(stream, (unsigned char)(value >> (8 * i))) << (8 * i);
    }
    return result;
}

static inline void stream_u32(byte_stream *stream, uint32_t *value) {
    *value = (uint32_t)stream_integer(stream, *value, 4);
}

/* No state holds a number anywhere near this, and squares of it are still finite. */
#define STREAM_LARGEST_NUMBER 1e30

static inline void stream_double(byte_stream *stream, double *value) {
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    bits = stream_integer(stream, bits, 8);
    memcpy(value, &bits, sizeof bits);
    stream->failed |= stream->input && !(fabs(*value) <= STREAM_LARGEST_NUMBER);
}

static inline void stream_vec3(byte_stream *stream, vec3 *value) {
    stream_double(stream, &value->x);
    stream_double(stream, &value->y);
    stream_double(stream, &value->z);
}

static inline void stream_pose(byte_stream *stream, amble_pose *pose) {
    stream_vec3(stream, &pose->position);
    stream_double(stream, &pose->rotation.x);
    stream_double(stream, &pose->rotation.y);
    stream_double(stream, &pose->rotation.z);
    stream_double(stream, &pose->rotation.w);
}

/* The number by which saved states and packets know a name. */
static inline uint32_t hash_of_name(const char *name) {
    byte_stream stream = {.hash = STREAM_FIRST_HASH};
    for (; *name; name++) {
        stream_byte(&stream, (unsigned char)*name);
    }
    return (uint32_t)(stream.hash ^ stream.hash >> 32U);
}

#endif
