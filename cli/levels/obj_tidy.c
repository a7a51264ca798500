/* Assimp skips, without a word, OBJ lines that are indented or that it cannot parse, which shifts
 * every later index. It also opens material files. So it is given only checked, plain geometry. */
#include <math.h>
#include <string.h>

#include "levels/readers.h"
#include "support/array.h"

/* Cutting a polygon into triangles takes time that grows with the square of its corners. */
#define MAX_POLYGON_CORNERS 4096
#define BLANKS " \t\f\v"

typedef struct tidier {
    input_file out;
    size_t capacity;
    size_t line;
    long vertex_count;
    long highest_index; /* a face may name a vertex that comes later */
    size_t highest_index_line;
    double triangle_count;
    level *mesh;
    problem *error;
} tidier;

static bool emit(tidier *state, const char *word, char separator) {
    const size_t length = strlen(word);
    char *bytes =
        array_reserve(state->out.bytes, &state->capacity, state->out.size + length + 2, 1);
    if (!bytes) {
        return OUT_OF_MEMORY(state->error);
    }
    state->out.bytes = bytes;
    memcpy(bytes + state->out.size, word, length + 1);
    state->out.size += length;
    bytes[state->out.size++] = separator;
    bytes[state->out.size] = '\0';
    return true;
}

static bool emit_coordinate(tidier *state, const char *word, char separator) {
    char *end = NULL;
    const double value = strtod(word, &end);
    if (*end != '\0' || !isfinite(value) || strpbrk(word, "xX")) {
        return PROBLEM(state->error, "\"%.40s\" is not a finite number%s", word,
                       *end == ',' ? "; write decimals with a point" : "");
    }
    /* Assimp miscounts numbers that start with a point. */
    const size_t sign = word[0] == '-' || word[0] == '+';
    if (word[sign] == '.') {
        return emit(state, word[0] == '-' ? "-" : "", '0') && emit(state, word + sign, separator);
    }
    return emit(state, word, separator);
}

static bool tidy_vertex(tidier *state, char **rest) {
    if (++state->vertex_count > (long)LEVEL_MAX_VERTICES) {
        return PROBLEM(state->error, "more vertices than the limit of %d", LEVEL_MAX_VERTICES);
    }
    bool done = emit(state, "v", ' ');
    for (int axis = 0; done && axis < 3; axis++) {
        const char *word = strtok_r(NULL, BLANKS, rest);
        done = word ? emit_coordinate(state, word, axis == 2 ? '\n' : ' ')
                    : PROBLEM(state->error, "a vertex needs three numbers, with spaces between");
    }
    return done;
}

static bool emit_corner(tidier *state, char *word) {
    char *end = NULL;
    const long index = strtol(word, &end, 10);
    if (index == 0 || (*end != '\0' && *end != '/')) {
        return PROBLEM(state->error, "\"%.40s\" is not a vertex's number; they count from 1", word);
    }
    if (index < -state->vertex_count) {
        return PROBLEM(state->error, "vertex %ld does not exist: only %ld come before this line",
                       index, state->vertex_count);
    }
    if (index > state->highest_index) {
        state->highest_index = index;
        state->highest_index_line = state->line;
    }
    *end = '\0';
    /* Assimp also miscounts leading zeros. */
    return (index > 0 || emit(state, "", '-')) && emit(state, word + strspn(word, "+-0"), ' ');
}

static bool tidy_face(tidier *state, char **rest) {
    const size_t start = state->out.size;
    if (!emit(state, "f", ' ')) {
        return false;
    }
    int corners = 0;
    for (char *word; (word = strtok_r(NULL, BLANKS, rest)) != NULL; corners++) {
        if (corners == MAX_POLYGON_CORNERS) {
            return PROBLEM(state->error, "a face has more corners than the limit of %d", corners);
        }
        if (!emit_corner(state, word)) {
            return false;
        }
    }
    if (corners < 3) {
        state->out.size = start;
        state->mesh->points_and_lines++;
        return true;
    }
    state->triangle_count += corners - 2;
    return level_check_triangle_count(state->triangle_count, state->error) && emit(state, "", '\n');
}

static bool tidy_line(tidier *state, char *line) {
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL;
    const char *keyword = strtok_r(line, BLANKS, &rest);
    if (!keyword) {
        return true;
    }
    if (strcmp(keyword, "v") == 0) {
        return tidy_vertex(state, &rest);
    }
    if (strcmp(keyword, "f") == 0 || strcmp(keyword, "fo") == 0) {
        return tidy_face(state, &rest);
    }
    if (strcmp(keyword, "surf") == 0) {
        return PROBLEM(state->error, "free-form surfaces cannot be read; export them as a mesh");
    }
    if (strcmp(keyword, "V") == 0 || strcmp(keyword, "F") == 0) {
        return PROBLEM(state->error, "\"%s\" must be in lower case", keyword);
    }
    state->mesh->points_and_lines += strcmp(keyword, "l") == 0 || strcmp(keyword, "p") == 0;
    return true;
}

/* Joined files have byte-order marks in the middle, and pasted text has no-break spaces. */
static void blank_out(char *text, const char *sequence) {
    const size_t length = strlen(sequence);
    for (char *at = strchr(text, sequence[0]); at; at = strchr(at + 1, sequence[0])) {
        if (strncmp(at, sequence, length) == 0) {
            memset(at, ' ', length);
        }
    }
}

/* Ends the statement at `text`, joining lines that end in a backslash, and returns the next. */
static char *cut_statement(tidier *state, char *text) {
    for (;;) {
        char *end = text + strcspn(text, "\r\n");
        const size_t break_size = strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0';
        state->line++;
        if (end == text || end[-1] != '\\' || memchr(text, '#', (size_t)(end - text))) {
            *end = '\0';
            return end + break_size;
        }
        memset(end - 1, ' ', break_size + 1);
        text = end + break_size;
    }
}

static bool tidy_text(tidier *state, char *text) {
    while (*text) {
        char *next = cut_statement(state, text);
        if (!tidy_line(state, text)) {
            return PROBLEM_IN(state->error, "line %zu", state->line);
        }
        text = next;
    }
    if (state->highest_index > state->vertex_count) {
        return PROBLEM(state->error, "line %zu: vertex %ld does not exist: the file has %ld",
                       state->highest_index_line, state->highest_index, state->vertex_count);
    }
    return state->triangle_count > 0 ||
           PROBLEM(state->error, "it has no triangles: no \"f\" line has three corners");
}

bool obj_tidy(input_file *file, level *mesh, problem *error) {
    while (file->size > 0 && file->bytes[file->size - 1] == '\0') {
        file->size--;
    }
    if (strlen(file->bytes) != file->size) {
        return PROBLEM(error, "it is not OBJ text: it holds zero bytes; save it as UTF-8");
    }
    blank_out(file->bytes, "\xef\xbb\xbf");
    blank_out(file->bytes, "\xc2\xa0");
    tidier state = {.mesh = mesh, .error = error};
    const bool done = tidy_text(&state, file->bytes);
    free(file->bytes);
    *file = state.out;
    return done;
}
