/* Reads the vertices and faces of OBJ text. Assimp 5.2 skips, without a word, a line that is
 * indented or follows a byte-order mark, which shifts every later index. */
#include <string.h>

#include "algebra/vector.h"
#include "levels/polygon.h"
#include "levels/readers.h"
#include "support/array.h"

#define BLANKS " \t\f\v"
#define END_OF_FACE 0U

typedef struct obj_reader {
    amble_vec3 *vertices;
    size_t vertex_count, vertex_capacity;
    /* Vertex numbers from 1, kept until the end because a face may name a later vertex. */
    uint32_t *faces;
    size_t face_size, face_capacity;
    long highest_index;
    size_t line, highest_index_line;
    double triangle_count;
    level *mesh;
    problem *error;
} obj_reader;

static bool read_coordinate(char **rest, double *value, problem *error) {
    const char *word = strtok_r(NULL, BLANKS, rest);
    if (!word) {
        return PROBLEM(error, "a vertex needs three numbers, with spaces between");
    }
    char *end = NULL;
    *value = strtod(word, &end);
    return (*end == '\0' && isfinite(*value)) ||
           PROBLEM(error, "\"%.40s\" is not a finite number%s", word,
                   *end == ',' ? "; write decimals with a point" : "");
}

static bool read_vertex(obj_reader *state, char **rest) {
    if (!level_check_vertex_count((double)state->vertex_count + 1, state->error)) {
        return false;
    }
    amble_vec3 *vertices = array_reserve(state->vertices, &state->vertex_capacity,
                                         state->vertex_count + 1, sizeof *vertices);
    if (!vertices) {
        return OUT_OF_MEMORY(state->error);
    }
    state->vertices = vertices;
    amble_vec3 *vertex = &vertices[state->vertex_count++];
    return read_coordinate(rest, &vertex->x, state->error) &&
           read_coordinate(rest, &vertex->y, state->error) &&
           read_coordinate(rest, &vertex->z, state->error);
}

static bool append_index(obj_reader *state, uint32_t index) {
    uint32_t *faces =
        array_reserve(state->faces, &state->face_capacity, state->face_size + 1, sizeof *faces);
    if (!faces) {
        return OUT_OF_MEMORY(state->error);
    }
    state->faces = faces;
    faces[state->face_size++] = index;
    return true;
}

static bool read_corner(obj_reader *state, const char *word) {
    char *end = NULL;
    const long index = strtol(word, &end, 10);
    const long count = (long)state->vertex_count;
    if (index == 0 || (*end != '\0' && *end != '/')) {
        return PROBLEM(state->error, "\"%.40s\" is not a vertex's number; they count from 1", word);
    }
    if (index < -count) {
        return PROBLEM(state->error, "vertex %ld does not exist: only %ld come before this line",
                       index, count);
    }
    if (index > state->highest_index) {
        state->highest_index = index;
        state->highest_index_line = state->line;
    }
    return append_index(state, (uint32_t)(index > 0 ? index : count + 1 + index));
}

static bool read_face(obj_reader *state, char **rest) {
    size_t corners = 0;
    for (const char *word; (word = strtok_r(NULL, BLANKS, rest)) != NULL;) {
        if (!polygon_check_size(++corners, state->error) || !read_corner(state, word)) {
            return false;
        }
    }
    if (corners < 3) {
        return PROBLEM(state->error, "a face needs at least three corners; is the file cut short?");
    }
    state->triangle_count += (double)corners - 2;
    return level_check_triangle_count(state->triangle_count, state->error) &&
           append_index(state, END_OF_FACE);
}

static bool read_line(obj_reader *state, char *line) {
    line[strcspn(line, "#")] = '\0';
    char *rest = NULL;
    const char *keyword = strtok_r(line, BLANKS, &rest);
    if (!keyword) {
        return true;
    }
    if (strcmp(keyword, "v") == 0) {
        return read_vertex(state, &rest);
    }
    if (strcmp(keyword, "f") == 0 || strcmp(keyword, "fo") == 0) {
        return read_face(state, &rest);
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
static char *cut_statement(obj_reader *state, char *text) {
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

static bool read_text(obj_reader *state, char *text) {
    while (*text) {
        char *next = cut_statement(state, text);
        if (!read_line(state, text)) {
            return PROBLEM_IN(state->error, "line %zu", state->line);
        }
        text = next;
    }
    if (state->highest_index > (long)state->vertex_count) {
        return PROBLEM(state->error, "line %zu: vertex %ld does not exist: the file has %zu",
                       state->highest_index_line, state->highest_index, state->vertex_count);
    }
    return state->triangle_count > 0 ||
           PROBLEM(state->error, "it has no triangles: no \"f\" line has three corners");
}

static bool add_faces(const obj_reader *state, const placement *root) {
    polygon_corner *corners = array_create(POLYGON_MAX_CORNERS, sizeof *corners);
    bool done = corners || OUT_OF_MEMORY(state->error);
    for (size_t i = 0, count = 0; done && i < state->face_size; i++) {
        if (state->faces[i] != END_OF_FACE) {
            corners[count++].position = state->vertices[state->faces[i] - 1];
        } else {
            done = polygon_add(corners, count, root, state->mesh, state->error);
            count = 0;
        }
    }
    free(corners);
    return done;
}

bool obj_read(input_file *file, const placement *root, level *mesh, problem *error) {
    while (file->size > 0 && file->bytes[file->size - 1] == '\0') {
        file->size--;
    }
    if (strlen(file->bytes) != file->size) {
        return PROBLEM(error, "it is not OBJ text: it holds zero bytes; save it as UTF-8");
    }
    blank_out(file->bytes, "\xef\xbb\xbf");
    blank_out(file->bytes, "\xc2\xa0");
    obj_reader state = {.mesh = mesh, .error = error};
    const bool done = read_text(&state, file->bytes) && add_faces(&state, root);
    free(state.vertices);
    free(state.faces);
    return done;
}
