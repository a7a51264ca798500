#include "levels/assimp/completeness.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "levels/level.h"
#include "levels/text_span.h"
#include "support/array.h"

enum { STL_HEADER_SIZE = 84, STL_TRIANGLE_SIZE = 50 };

/* Spaces and case aside. */
static bool begins_with(text_span line, const char *keyword) {
    for (; *keyword && line.at < line.end; line.at++) {
        if (!isspace((unsigned char)*line.at) && tolower((unsigned char)*line.at) != *keyword++) {
            return false;
        }
    }
    return *keyword == '\0';
}

static bool check_last_line(text_span text, const char *keyword, problem *error) {
    text_span last = {0};
    for (text_span line; span_take_line(&text, &line);) {
        if (!begins_with(line, "//") && !begins_with(line, "#")) {
            last = line;
        }
    }
    return begins_with(last, keyword) ||
           PROBLEM(error, "the file is cut short: its last line is not \"%s\"", keyword);
}

static bool check_stl(text_span text, problem *error) {
    const size_t size = (size_t)(text.end - text.at);
    /* A binary file's header may start with "solid" too, but the top byte of its count is no
     * letter. */
    if (begins_with(text, "solid") &&
        (size < STL_HEADER_SIZE || (unsigned char)text.at[STL_HEADER_SIZE - 1] >= '\t')) {
        return check_last_line(text, "endsolid", error);
    }
    if (size < STL_HEADER_SIZE) {
        return PROBLEM(error, "the file is cut short within its header");
    }
    const size_t count =
        read_little_endian((const unsigned char *)text.at + STL_HEADER_SIZE - 4, 4);
    const size_t present = (size - STL_HEADER_SIZE) / STL_TRIANGLE_SIZE;
    return level_check_triangle_count((double)count, error) &&
           (count <= present ||
            PROBLEM(error, "the file is cut short: it has %zu of its %zu triangles", present,
                    count));
}

static bool take_off_line(text_span *text, text_span *line) {
    while (span_take_line(text, line)) {
        if (!begins_with(*line, "#")) {
            return true;
        }
    }
    return false;
}

static bool has_all_corners(text_span *face) {
    text_span word;
    bool whole = span_take_word(face, &word);
    const double count = span_number(word);
    for (size_t i = 0; whole && (double)i < count; i++) {
        whole = span_take_word(face, &word);
    }
    return whole;
}

/* "OFF", the counts of vertices and faces, and a line for each. */
static bool check_off(text_span text, problem *error) {
    text_span line = {0};
    text_span word = {0};
    double counts[2];
    for (size_t found = 0; found < 2;) {
        if (!span_take_word(&line, &word) || *word.at == '#') {
            if (!take_off_line(&text, &line)) {
                return PROBLEM(error, "the file is cut short within its header");
            }
        } else if (word.end[-1] != 'F') {
            counts[found++] = span_number(word);
        } else if (word.end - word.at > 3 && word.end[-4] == 'n') {
            return true; /* it has another number of dimensions */
        }
    }
    if (!level_check_vertex_count(counts[0], error) ||
        !level_check_triangle_count(counts[1], error)) {
        return false;
    }
    bool whole = true;
    for (size_t i = 0; whole && (double)i < counts[0] + counts[1]; i++) {
        whole = take_off_line(&text, &line);
    }
    return (whole && (counts[1] == 0 || has_all_corners(&line))) ||
           PROBLEM(error, "the file is cut short: it lacks some of its %.0f faces", counts[1]);
}

bool check_completeness(const char *extension, const input_file *file, problem *error) {
    static const char *const last_lines[][2] = {{"dxf", "eof"}, {"smd", "end"}, {"ac", "kids"}};
    const text_span text = {file->bytes, file->bytes + file->size};
    if (strcasecmp(extension, "stl") == 0) {
        return check_stl(text, error);
    }
    if (strcasecmp(extension, "off") == 0) {
        return check_off(text, error);
    }
    for (size_t i = 0; i < COUNT_OF(last_lines); i++) {
        if (strcasecmp(extension, last_lines[i][0]) == 0) {
            return check_last_line(text, last_lines[i][1], error);
        }
    }
    return true;
}
