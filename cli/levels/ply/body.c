/* Reads the vertices and faces of a PLY file. Assimp 5.2 invents triangles where the file is cut
 * short or has a blank line, and misreads binary data that starts with the byte of a line feed. */
#include <math.h>

#include "levels/ply/header.h"
#include "levels/polygon.h"
#include "levels/readers.h"
#include "support/array.h"

typedef struct ply_reader {
    ply_header header;
    text_span rest;
    text_span line; /* what is left of a text file's present item */
    /* The first pass keeps the vertices and counts the triangles; the second adds them. */
    bool adding;
    amble_vec3 *vertices;
    size_t vertex_count, vertex_capacity;
    double triangle_count;
    polygon_corner *corners; /* scratch */
    const placement *root;
    level *mesh;
    problem *error;
} ply_reader;

static double decode_number(const char *bytes, ply_type type, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < type.size; i++) {
        bits = bits << 8U | (unsigned char)bytes[big_endian ? i : type.size - 1 - i];
    }
    if (type.kind != PLY_REAL) {
        const double range = (double)(UINT64_C(1) << (8 * type.size));
        return (double)bits - (type.kind == PLY_SIGNED && (double)bits >= range / 2 ? range : 0);
    }
    float narrow;
    double wide;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type.size == sizeof narrow ? narrow : wide;
}

/* A null `value` passes over it. */
static bool take_value(ply_reader *reader, ply_type type, double *value) {
    text_span *rest = &reader->rest;
    if (reader->header.format != PLY_TEXT) {
        if (type.size > (size_t)(rest->end - rest->at)) {
            return PROBLEM(reader->error, "the file is cut short");
        }
        if (value) {
            *value = decode_number(rest->at, type, reader->header.format == PLY_BIG_ENDIAN);
        }
        rest->at += type.size;
        return true;
    }
    text_span word;
    if (!span_take_word(&reader->line, &word)) {
        return PROBLEM(reader->error,
                       span_skip_blanks(rest) ? "it has too few numbers" : "the file is cut short");
    }
    char *end = NULL;
    if (value) {
        *value = strtod(word.at, &end);
    }
    return !value || end == word.end ||
           PROBLEM(reader->error, "\"%.*s\" is not a number%s", span_shown_length(word), word.at,
                   *end == ',' ? "; write decimals with a point" : "");
}

static bool find_vertex(const ply_reader *reader, double index, polygon_corner *corner) {
    if (!(index >= 0 && index < (double)reader->vertex_count)) {
        return PROBLEM(reader->error, "vertex %g does not exist: there are %zu", index,
                       reader->vertex_count);
    }
    corner->position = reader->vertices[(size_t)index];
    return true;
}

static bool add_polygon(ply_reader *reader, size_t count) {
    if (reader->adding) {
        return polygon_add(reader->corners, count, reader->root, reader->mesh, reader->error);
    }
    reader->triangle_count += fmax((double)count - 2, 0);
    return level_check_triangle_count(reader->triangle_count, reader->error);
}

static bool read_face(ply_reader *reader, ply_type type, size_t count) {
    bool done = polygon_check_size(count, reader->error);
    for (size_t i = 0; done && i < count; i++) {
        double index = 0;
        done = take_value(reader, type, &index) &&
               (!reader->adding || find_vertex(reader, index, &reader->corners[i]));
    }
    return done && add_polygon(reader, count);
}

/* An index of -1 starts a new strip. */
static bool read_strips(ply_reader *reader, ply_type type, size_t count) {
    bool done = true;
    for (size_t i = 0, length = 0; done && i < count; i++) {
        double index = 0;
        done = take_value(reader, type, &index);
        if (index == -1) {
            length = 0;
            continue;
        }
        /* Replacing the first and second corner in turn keeps all triangles facing one way. */
        if (length > 2) {
            reader->corners[(length + 1) % 2] = reader->corners[2];
        }
        polygon_corner *corner = &reader->corners[length < 2 ? length : 2];
        done = done && (!reader->adding || find_vertex(reader, index, corner)) &&
               (++length < 3 || add_polygon(reader, 3));
    }
    return done;
}

static bool read_list(ply_reader *reader, const ply_property *property) {
    double length = 0;
    if (!take_value(reader, property->count_type, &length)) {
        return false;
    }
    if (!(length >= 0 && length <= UINT32_MAX)) {
        return PROBLEM(reader->error, "a list cannot have %g items", length);
    }
    const size_t count = (size_t)length;
    if (property->role != PLY_UNUSED) {
        return (property->role == PLY_FACE ? read_face : read_strips)(reader, property->type,
                                                                      count);
    }
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = take_value(reader, property->type, NULL);
    }
    return done;
}

static bool keep_vertex(ply_reader *reader, const double position[3]) {
    amble_vec3 *vertices = array_reserve(reader->vertices, &reader->vertex_capacity,
                                         reader->vertex_count + 1, sizeof *vertices);
    if (!vertices) {
        return OUT_OF_MEMORY(reader->error);
    }
    reader->vertices = vertices;
    vertices[reader->vertex_count++] = (amble_vec3){position[0], position[1], position[2]};
    return level_check_vertex_count((double)reader->vertex_count, reader->error);
}

static bool read_item(ply_reader *reader, const ply_element *element) {
    const bool text = reader->header.format == PLY_TEXT;
    if (text && !span_take_line(&reader->rest, &reader->line)) {
        return PROBLEM(reader->error, "the file is cut short");
    }
    const bool keep = !reader->adding && span_is(element->name, "vertex");
    double position[3] = {0};
    bool done = true;
    for (size_t i = 0; done && i < element->property_count; i++) {
        const ply_property *property = &reader->header.properties[element->first_property + i];
        /* Some exporters leave off colours that they declared. */
        if (text && property->role == PLY_UNUSED && !span_skip_blanks(&reader->line)) {
            continue;
        }
        done = property->is_list
                   ? read_list(reader, property)
                   : take_value(reader, property->type,
                                keep && property->role <= PLY_Z ? &position[property->role] : NULL);
    }
    return done && (!keep || keep_vertex(reader, position));
}

static bool read_elements(ply_reader *reader, bool adding) {
    reader->rest = reader->header.body;
    reader->adding = adding;
    for (size_t i = 0; i < reader->header.element_count; i++) {
        const ply_element *element = &reader->header.elements[i];
        for (size_t item = 0; element->property_count && (double)item < element->count; item++) {
            if (!read_item(reader, element)) {
                return PROBLEM_IN(reader->error, "%.*s %zu of %.0f",
                                  span_shown_length(element->name), element->name.at, item + 1,
                                  element->count);
            }
        }
    }
    return true;
}

bool ply_read(const input_file *file, const placement *root, level *mesh, problem *error) {
    ply_reader reader = {.root = root, .mesh = mesh, .error = error};
    reader.corners = array_create(POLYGON_MAX_CORNERS, sizeof *reader.corners);
    const text_span text = {file->bytes, file->bytes + file->size};
    const bool done =
        (reader.corners || OUT_OF_MEMORY(error)) && ply_header_read(text, &reader.header, error) &&
        read_elements(&reader, false) &&
        (reader.triangle_count > 0 ||
         PROBLEM(error,
                 "it has no triangles: no \"face\" element lists three \"vertex_indices\"")) &&
        read_elements(&reader, true);
    ply_header_free(&reader.header);
    free(reader.vertices);
    free(reader.corners);
    return done;
}
