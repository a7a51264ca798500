/* Bit packing. One function both writes and reads each field, so the two cannot drift apart. */
#ifndef AMBLE_NET_WIRE_BITS_H
#define AMBLE_NET_WIRE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Whole numbers on the wire are smaller than 2 to this power, so sums of them cannot overflow. */
#define WIRE_MAGNITUDE_BITS 48

typedef struct int_vec3 {
    int64_t x, y, z;
} int_vec3;

/* Bits fill each byte from its lowest. To take back what was written, restore a copy. */
typedef struct bit_stream {
    uint8_t *output; /* null when reading */
    const uint8_t *input;
    size_t position, end; /* bits */
    bool failed;          /* it ran out, or met a value that is not allowed; reads then give 0 */
} bit_stream;

bit_stream amble_bits_writer(void *buffer, size_t size);
bit_stream amble_bits_reader(const void *buffer, size_t size);

/* Pads to a byte and returns the size. A reader fails unless only zero padding was left. */
size_t amble_bits_finish(bit_stream *stream);

/* Writes `value` and returns it, or ignores it and returns what was read. */
uint64_t amble_bits_fixed(bit_stream *stream, uint64_t value, unsigned count);
bool amble_bits_flag(bit_stream *stream, bool value);

/* Writes the first `count` bits that another writer left in `bytes`. */
void amble_bits_append(bit_stream *stream, const uint8_t *bytes, size_t count);

/* Exponential Golomb codes: values below 2 to the power `order` take order + 1 bits. */
uint64_t amble_bits_unsigned(bit_stream *stream, uint64_t value, unsigned order, uint64_t max);
int64_t amble_bits_signed(bit_stream *stream, int64_t value, unsigned order);

/* One bit for zero. Otherwise a width, and for each component a bit for zero or a sign and size. */
int_vec3 amble_bits_vector(bit_stream *stream, int_vec3 value);

/* The same, of the difference from a base that the reader knows. */
int_vec3 amble_bits_vector_from(bit_stream *stream, int_vec3 value, int_vec3 base);

/* Any finite number: exactly if `steps` to the unit is 0, and otherwise rounded. */
double amble_bits_number(bit_stream *stream, double value, double steps);

/* Bits whose meaning depends on what a game has declared. They travel with their length, so a
 * packet can be read without knowing that. A span that was read points into its packet. */
typedef struct bit_span {
    const uint8_t *bytes;
    uint32_t first, count;
} bit_span;

enum { MAX_KEPT_BYTES = 576, MAX_KEPT_BITS = 8 * MAX_KEPT_BYTES };

typedef struct kept_bits {
    uint32_t count;
    uint8_t bytes[MAX_KEPT_BYTES];
} kept_bits;

bit_span amble_bits_span(bit_stream *stream, bit_span value, uint32_t max_count);

/* What a writer has written; empty if that is all zeros, which is how an empty one reads. */
bit_span amble_span_written(const bit_stream *stream);
bit_stream amble_span_reader(bit_span span);
void amble_span_keep(kept_bits *kept, bit_span span);
bool amble_span_equals_kept(const kept_bits *kept, bit_span written);

static inline bit_span kept_span(const kept_bits *kept) {
    return (bit_span){kept->bytes, 0, kept->count};
}

static inline bit_stream kept_writer(kept_bits *kept) {
    return amble_bits_writer(kept->bytes, sizeof kept->bytes);
}

static inline void bits_require(bit_stream *stream, bool condition) {
    stream->failed = stream->failed || !condition;
}

/* The bits up to its highest, which a double holds as its exponent. */
static inline unsigned bit_length(uint32_t value) {
    double above = value + 0.5;
    uint64_t bits;
    memcpy(&bits, &above, sizeof bits);
    return (unsigned)(bits >> 52U) - 1022U;
}

static inline int_vec3 int_vec3_add(int_vec3 a, int_vec3 b) {
    return (int_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline int_vec3 int_vec3_subtract(int_vec3 a, int_vec3 b) {
    return (int_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bool int_vec3_equal(int_vec3 a, int_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline uint64_t int_magnitude(int64_t value) {
    return (uint64_t)(value < 0 ? -value : value);
}

/* The size of the largest component. */
static inline uint64_t int_vec3_reach(int_vec3 a) {
    uint64_t x = int_magnitude(a.x), y = int_magnitude(a.y), z = int_magnitude(a.z);
    uint64_t larger = x > y ? x : y;
    return larger > z ? larger : z;
}

#endif
