/* Whole files in memory. */
#ifndef TOOL_INPUT_FILE_H
#define TOOL_INPUT_FILE_H

#include "support/problem.h"

typedef struct input_file {
    char *bytes; /* followed by a zero; the caller frees them */
    size_t size;
} input_file;

/* Refuses a file of more than `limit` bytes. Messages leave the path to the caller. */
bool input_file_read(const char *path, size_t limit, input_file *file, problem *error);

bool input_file_has_byte_order_mark(const input_file *file);

/* Drops a byte-order mark, and turns UTF-16 into UTF-8. */
bool input_file_make_utf8(input_file *file, problem *error);

static inline uint32_t read_little_endian(const unsigned char *bytes, size_t size) {
    uint32_t value = 0;
    while (size > 0) {
        value = value << 8U | bytes[--size];
    }
    return value;
}

/* What follows the last dot of the file's name, or "". */
const char *path_extension(const char *path);

/* Where `name` leads from the folder of the file `beside`; the caller frees it. Backslashes count
 * as slashes, so that files written on Windows work. Null if memory ran out. */
char *path_resolve(const char *beside, const char *name);

#endif
