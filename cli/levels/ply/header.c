#include "levels/ply/header.h"

#include <strings.h>

#include "levels/level.h"
#include "support/array.h"

static ply_type find_type(text_span word) {
    static const struct {
        const char *name, *sized_name;
        ply_type type;
    } types[] = {{"char", "int8", {PLY_SIGNED, 1}},    {"uchar", "uint8", {PLY_UNSIGNED, 1}},
                 {"short", "int16", {PLY_SIGNED, 2}},  {"ushort", "uint16", {PLY_UNSIGNED, 2}},
                 {"int", "int32", {PLY_SIGNED, 4}},    {"uint", "uint32", {PLY_UNSIGNED, 4}},
                 {"float", "float32", {PLY_REAL, 4}},  {"double", "float64", {PLY_REAL, 8}},
                 {"double", "double64", {PLY_REAL, 8}}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (span_is(word, types[i].name) || span_is(word, types[i].sized_name)) {
            return types[i].type;
        }
    }
    return (ply_type){PLY_REAL, 0};
}

static ply_role find_role(text_span element, text_span name, bool is_list) {
    if (span_is(element, "vertex") && !is_list) {
        return span_is(name, "x")   ? PLY_X
               : span_is(name, "y") ? PLY_Y
               : span_is(name, "z") ? PLY_Z
                                    : PLY_UNUSED;
    }
    if (!is_list || !(span_is(name, "vertex_indices") || span_is(name, "vertex_index"))) {
        return PLY_UNUSED;
    }
    return span_is(element, "face")        ? PLY_FACE
           : span_is(element, "tristrips") ? PLY_STRIPS
                                           : PLY_UNUSED;
}

static bool add_property(ply_header *header, text_span line, problem *error) {
    if (header->element_count == 0) {
        return PROBLEM(error, "its header has a property before any element");
    }
    ply_property *properties = array_reserve(header->properties, &header->property_capacity,
                                             header->property_count + 1, sizeof *properties);
    if (!properties) {
        return OUT_OF_MEMORY(error);
    }
    header->properties = properties;
    ply_element *element = &header->elements[header->element_count - 1];
    ply_property *property = &properties[header->property_count++];
    element->property_count++;
    text_span word;
    span_take_word(&line, &word);
    *property = (ply_property){.is_list = span_is(word, "list")};
    if (property->is_list) {
        span_take_word(&line, &word);
        property->count_type = find_type(word);
        span_take_word(&line, &word);
    }
    property->type = find_type(word);
    span_take_word(&line, &word);
    property->role = find_role(element->name, word, property->is_list);
    return header->format == PLY_TEXT ||
           (property->type.size && (!property->is_list || property->count_type.size)) ||
           PROBLEM(error, "the type of \"%.*s\" is not one of PLY's", span_shown_length(word),
                   word.at);
}

static bool add_element(ply_header *header, text_span line, problem *error) {
    ply_element *elements = array_reserve(header->elements, &header->element_capacity,
                                          header->element_count + 1, sizeof *elements);
    if (!elements) {
        return OUT_OF_MEMORY(error);
    }
    header->elements = elements;
    text_span name;
    span_take_word(&line, &name);
    const double count = span_number(line);
    elements[header->element_count++] = (ply_element){name, count, header->property_count, 0};
    return (!span_is(name, "vertex") || level_check_vertex_count(count, error)) &&
           (!span_is(name, "face") || level_check_triangle_count(count, error));
}

static bool read_format(ply_header *header, text_span line, problem *error) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    text_span word;
    span_take_word(&line, &word);
    for (size_t i = 0; header->element_count == 0 && i < COUNT_OF(names); i++) {
        if (span_is(word, names[i])) {
            header->format = (ply_format)i;
            return true;
        }
    }
    return PROBLEM(error, "its header must start with one of PLY's three formats");
}

bool ply_header_read(text_span file, ply_header *header, problem *error) {
    *header = (ply_header){0};
    if (!span_skip_blanks(&file) || strncasecmp(file.at, "ply", 3) != 0) {
        return PROBLEM(error, "it is not a PLY file: it does not start with \"ply\"");
    }
    for (text_span line; span_take_line(&file, &line);) {
        text_span word;
        span_take_word(&line, &word);
        if (span_is(word, "end_header")) {
            file.at += strncmp(file.at, "\r\n", 2) == 0 ? 2 : file.at < file.end;
            header->body = file;
            return true;
        }
        if ((span_is(word, "format") && !read_format(header, line, error)) ||
            (span_is(word, "element") && !add_element(header, line, error)) ||
            (span_is(word, "property") && !add_property(header, line, error))) {
            return false;
        }
    }
    return PROBLEM(error, "the file is cut short: its header has no \"end_header\" line");
}

void ply_header_free(ply_header *header) {
    free(header->elements);
    free(header->properties);
}
