#include "net/wire/bits.h"

#include <math.h>
#include <string.h>

#include "base/assert.h"

/* A vector's width takes four bits; the last value says that six more follow. */
enum { WIDTH_ESCAPE = 15 };

bit_stream amble_bits_writer(void *buffer, size_t size) {
    return (bit_stream){.output = buffer, .end = size * 8};
}

bit_stream amble_bits_reader(const void *buffer, size_t size) {
    return (bit_stream){.input = buffer, .end = size * 8};
}

size_t amble_bits_finish(bit_stream *stream) {
    unsigned padding = (unsigned)((8 - stream->position % 8) % 8);
    bits_require(stream, amble_bits_fixed(stream, 0, padding) == 0);
    bits_require(stream, stream->output != NULL || stream->position == stream->end);
    return stream->position / 8;
}

uint64_t amble_bits_fixed(bit_stream *stream, uint64_t value, unsigned count) {
    bits_require(stream, stream->position + count <= stream->end);
    if (stream->failed)
        return stream->output != NULL ? value : 0;
    uint64_t result = 0;
    for (unsigned done = 0; done < count;) {
        size_t byte = stream->position / 8;
        unsigned shift = (unsigned)(stream->position % 8);
        unsigned taken = count - done < 8 - shift ? count - done : 8 - shift;
        ASSERT(taken <= 8 && (stream->output != NULL || stream->input != NULL));
        unsigned mask = (1U << taken) - 1;
        unsigned chunk;
        if (stream->output != NULL) {
            chunk = (unsigned)(value >> done) & mask;
            unsigned kept = shift == 0 ? 0 : stream->output[byte] & ((1U << shift) - 1);
            stream->output[byte] = (uint8_t)(kept | chunk << shift);
        } else {
            chunk = (unsigned)stream->input[byte] >> shift & mask;
        }
        result |= (uint64_t)chunk << done;
        done += taken;
        stream->position += taken;
    }
    return result;
}

void amble_bits_append(bit_stream *stream, const uint8_t *bytes, size_t count) {
    bits_require(stream, stream->position + count <= stream->end);
    if (stream->failed) {
        return;
    }
    uint8_t *output = stream->output + stream->position / 8;
    unsigned shift = (unsigned)(stream->position % 8);
    unsigned carried = shift == 0 ? 0 : *output & ((1U << shift) - 1);
    for (size_t i = 0; i < (shift + count + 7) / 8; i++) {
        carried |= i < (count + 7) / 8 ? (unsigned)bytes[i] << shift : 0;
        output[i] = (uint8_t)carried;
        carried >>= 8U;
    }
    stream->position += count;
}

bool amble_bits_flag(bit_stream *stream, bool value) {
    return amble_bits_fixed(stream, value, 1) != 0;
}

uint64_t amble_bits_unsigned(bit_stream *stream, uint64_t value, unsigned order, uint64_t max) {
    /* A writer knows the length, and puts a short code down whole: ones, a zero and the rest. */
    if (stream->output != NULL && value <= UINT16_MAX && order <= 16) {
        uint32_t raised = (uint32_t)value + (1U << order);
        unsigned rest = bit_length(raised) - 1, ones = rest - order;
        uint64_t code = (uint64_t)(raised - (1U << rest)) << (ones + 1) | ((1U << ones) - 1);
        amble_bits_fixed(stream, code, ones + 1 + rest);
        bits_require(stream, value <= max);
        return value;
    }
    uint64_t floor = 0;
    unsigned width = order;
    while (width <= WIRE_MAGNITUDE_BITS &&
           amble_bits_flag(stream, value - floor >= (uint64_t)1 << width))
        floor += (uint64_t)1 << width++;
    uint64_t result = floor + amble_bits_fixed(stream, value - floor, width);
    bits_require(stream, result <= max);
    return stream->failed && stream->output == NULL ? 0 : result;
}

int64_t amble_bits_signed(bit_stream *stream, int64_t value, unsigned order) {
    uint64_t folded = 2 * int_magnitude(value) - (value > 0);
    folded = amble_bits_unsigned(stream, folded, order, (uint64_t)1 << WIRE_MAGNITUDE_BITS);
    int64_t magnitude = (int64_t)((folded + 1) / 2);
    return folded % 2 == 1 ? magnitude : -magnitude;
}

static int64_t pack_component(bit_stream *stream, int64_t value, unsigned width) {
    if (!amble_bits_flag(stream, value != 0))
        return 0;
    bool negative = amble_bits_flag(stream, value < 0);
    int64_t magnitude = (int64_t)amble_bits_fixed(stream, int_magnitude(value) - 1, width) + 1;
    return negative ? -magnitude : magnitude;
}

int_vec3 amble_bits_vector(bit_stream *stream, int_vec3 value) {
    int_vec3 result = {0, 0, 0};
    uint64_t reach = int_vec3_reach(value);
    if (!amble_bits_flag(stream, reach != 0))
        return result;
    unsigned needed = 0;
    while (reach > (uint64_t)1 << needed)
        needed++;
    unsigned width =
        (unsigned)amble_bits_fixed(stream, needed < WIDTH_ESCAPE ? needed : WIDTH_ESCAPE, 4);
    if (width == WIDTH_ESCAPE)
        width += (unsigned)amble_bits_fixed(stream, needed - WIDTH_ESCAPE, 6);
    if (width > WIRE_MAGNITUDE_BITS) {
        stream->failed = true;
        return result;
    }
    result.x = pack_component(stream, value.x, width);
    result.y = pack_component(stream, value.y, width);
    result.z = pack_component(stream, value.z, width);
    return result;
}

int_vec3 amble_bits_vector_from(bit_stream *stream, int_vec3 value, int_vec3 base) {
    int_vec3 difference = {0, 0, 0};
    if (stream->output != NULL)
        difference = int_vec3_subtract(value, base);
    int_vec3 result = int_vec3_add(base, amble_bits_vector(stream, difference));
    bits_require(stream, int_vec3_reach(result) < (uint64_t)1 << (WIRE_MAGNITUDE_BITS - 1));
    return stream->failed && stream->output == NULL ? base : result;
}

double amble_bits_number(bit_stream *stream, double value, double steps) {
    if (!amble_bits_flag(stream, value != 0.0))
        return 0.0;
    if (steps != 0.0 && amble_bits_flag(stream, fabs(value * steps) < 1e12))
        return (double)amble_bits_signed(stream, (int64_t)floor(value * steps + 0.5), 6) / steps;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = amble_bits_fixed(stream, bits, 64);
    bits_require(stream, (bits >> 52U & 0x7ffU) != 0x7ffU);
    memcpy(&value, &bits, sizeof bits);
    return stream->failed ? 0.0 : value;
}

static void copy_span(bit_stream *stream, bit_span span) {
    bit_stream source = amble_span_reader(span);
    for (uint32_t left = span.count; left > 0;) {
        unsigned count = left < 64 ? left : 64;
        amble_bits_fixed(stream, amble_bits_fixed(&source, 0, count), count);
        left -= count;
    }
}

bit_span amble_bits_span(bit_stream *stream, bit_span value, uint32_t max_count) {
    if (!amble_bits_flag(stream, value.count != 0))
        return (bit_span){0};
    uint32_t count = 1 + (uint32_t)amble_bits_unsigned(stream, value.count - 1, 3, max_count - 1);
    if (stream->output != NULL) {
        copy_span(stream, value);
        return value;
    }
    bits_require(stream, stream->position + count <= stream->end);
    if (stream->failed)
        return (bit_span){0};
    stream->position += count;
    return (bit_span){stream->input, (uint32_t)stream->position - count, count};
}

bit_span amble_span_written(const bit_stream *stream) {
    for (size_t i = 0; i < (stream->position + 7) / 8; i++) {
        if (stream->output[i] != 0)
            return (bit_span){stream->output, 0, (uint32_t)stream->position};
    }
    return (bit_span){0};
}

bit_stream amble_span_reader(bit_span span) {
    static const uint8_t zeros[64];
    return span.count == 0 ? amble_bits_reader(zeros, sizeof zeros)
                           : (bit_stream){.input = span.bytes,
                                          .position = span.first,
                                          .end = (size_t)span.first + span.count};
}

void amble_span_keep(kept_bits *kept, bit_span span) {
    bit_stream stream = kept_writer(kept);
    copy_span(&stream, span);
    kept->count = (uint32_t)stream.position;
}

bool amble_span_equals_kept(const kept_bits *kept, bit_span written) {
    return kept->count == written.count &&
           (written.count == 0 || memcmp(kept->bytes, written.bytes, (written.count + 7) / 8) == 0);
}
