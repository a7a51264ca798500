/* Seeded random numbers (SplitMix64) that are the same on every platform. */
#ifndef TOOL_RANDOM_H
#define TOOL_RANDOM_H

#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

static inline uint64_t random_bits(random_stream *stream) {
    stream->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = stream->state;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/* One of many unrelated streams from the same seed. */
static inline random_stream random_make(uint64_t seed, uint64_t number) {
    random_stream stream = {seed};
    stream.state = random_bits(&stream) ^ number;
    stream.state = random_bits(&stream);
    return stream;
}

/* From `low` up to, but not including, `high`. */
static inline double random_between(random_stream *stream, double low, double high) {
    return low + (high - low) * ((double)(random_bits(stream) >> 11U) / 9007199254740992.0);
}

#endif
