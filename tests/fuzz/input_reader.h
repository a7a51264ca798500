/* Turns a fuzzer's bytes into numbers that are mostly sensible and sometimes hostile. */
#ifndef AMBLE_TESTS_INPUT_READER_H
#define AMBLE_TESTS_INPUT_READER_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/vectors.h"

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

typedef struct input_reader {
    const uint8_t *next;
    size_t left;
} input_reader;

/* Zero once the input has run out. */
static inline uint8_t read_byte(input_reader *input) {
    if (input->left == 0) {
        return 0;
    }
    input->left--;
    return *input->next++;
}

static inline double read_number(input_reader *input) {
    static const double special[] = {NAN,  INFINITY, -INFINITY, 1e308, -1e308, 5e-324, 1e-30, 1e-7,
                                     1e-3, 100,      -100,      9e4,   1e6,    1e9,    -1e9};
    int code = read_byte(input);
    if (code < 240) {
        return (code < 120 ? code : 119 - code) / 32.0;
    }
    if (code < 255) {
        return special[code - 240];
    }
    uint8_t bytes[sizeof(double)];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = read_byte(input);
    }
    double number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static inline amble_vec3 read_vector(input_reader *input) {
    double x = read_number(input);
    double y = read_number(input);
    return vec(x, y, read_number(input));
}

static inline amble_quat read_rotation(input_reader *input) {
    if (read_byte(input) % 2 == 0) {
        return UNTURNED;
    }
    amble_vec3 part = read_vector(input);
    return (amble_quat){part.x, part.y, part.z, read_number(input)};
}

#endif
