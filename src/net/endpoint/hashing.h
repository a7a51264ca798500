/* A quick hash, to notice differences. It stops no forger, and nothing relies on it to. */
#ifndef AMBLE_NET_ENDPOINT_HASHING_H
#define AMBLE_NET_ENDPOINT_HASHING_H

#include <stdint.h>
#include <string.h>

static inline uint64_t mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32U;
}

/* The last word is filled up with zeros. */
static inline uint64_t mix_words(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const unsigned char *)bytes + at,
               size - at < sizeof word ? size - at : sizeof word);
        hash = mix_word(hash, word);
    }
    return hash;
}

/* Into that many bits, and never 0. */
static inline uint32_t fold_hash(uint64_t hash, unsigned bits) {
    return 1 + (uint32_t)(mix_word(hash, 0) % ((1U << bits) - 1));
}

#endif
