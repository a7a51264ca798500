#include "levels/gltf/accessor.h"

#include <math.h>
#include <string.h>

#include "levels/gltf/buffers.h"

enum {
    TYPE_BYTE = 5120,
    TYPE_UNSIGNED_BYTE = 5121,
    TYPE_SHORT = 5122,
    TYPE_UNSIGNED_SHORT = 5123,
    TYPE_UNSIGNED_INT = 5125,
    TYPE_FLOAT = 5126
};

static bool read_type(const gltf_document *document, const json_t *object, gltf_array *array) {
    if (!gltf_get_size(document, object, "componentType", &array->component_type)) {
        return false;
    }
    const size_t type = array->component_type;
    if (type >= TYPE_BYTE && type <= TYPE_UNSIGNED_SHORT) {
        array->component_size = type < TYPE_SHORT ? 1 : 2;
        return true;
    }
    array->component_size = 4;
    return type == TYPE_UNSIGNED_INT || type == TYPE_FLOAT ||
           PROBLEM(document->error, "componentType %zu is not one of glTF's", type);
}

static bool locate(gltf_document *document, const json_t *object, size_t count, size_t width,
                   gltf_array *array) {
    gltf_bytes bytes;
    if (!gltf_get_view(document, object, &bytes, &array->stride)) {
        return false;
    }
    const size_t element_size = width * array->component_size;
    array->stride = array->stride ? array->stride : element_size;
    array->data = bytes.data;
    return count == 0 || (uint64_t)(count - 1) * array->stride + element_size <= bytes.size ||
           PROBLEM(document->error, "it runs past the end of its buffer view");
}

static bool open_sparse(gltf_document *document, const json_t *sparse, gltf_accessor *accessor) {
    const json_t *indices = json_object_get(sparse, "indices");
    accessor->sparse_values = accessor->values;
    return gltf_get_size(document, sparse, "count", &accessor->sparse_count) &&
           read_type(document, indices, &accessor->sparse_indices) &&
           locate(document, indices, accessor->sparse_count, 1, &accessor->sparse_indices) &&
           locate(document, json_object_get(sparse, "values"), accessor->sparse_count,
                  accessor->width, &accessor->sparse_values);
}

static bool open_parts(gltf_document *document, const json_t *object, gltf_accessor *accessor) {
    static const char *const shapes[] = {"", "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    const char *shape = json_string_value(json_object_get(object, "type"));
    if (!shape || strcmp(shape, shapes[accessor->width]) != 0) {
        return PROBLEM(document->error, "its type must be %s", shapes[accessor->width]);
    }
    accessor->normalized = json_is_true(json_object_get(object, "normalized"));
    const json_t *sparse = json_object_get(object, "sparse");
    return gltf_get_size(document, object, "count", &accessor->count) &&
           read_type(document, object, &accessor->values) &&
           (!json_object_get(object, "bufferView") ||
            locate(document, object, accessor->count, accessor->width, &accessor->values)) &&
           (!sparse || open_sparse(document, sparse, accessor));
}

bool gltf_accessor_open(gltf_document *document, const json_t *index, size_t width,
                        gltf_accessor *accessor) {
    *accessor = (gltf_accessor){.width = width};
    json_t *object = NULL;
    return gltf_look_up(document, "accessors", index, &object) &&
           (open_parts(document, object, accessor) ||
            PROBLEM_IN(document->error, "accessors[%.0f]", json_number_value(index)));
}

gltf_accessor gltf_accessor_of_floats(const float *numbers, size_t count, size_t width) {
    const gltf_array values = {(const unsigned char *)numbers, width * sizeof *numbers, TYPE_FLOAT,
                               sizeof *numbers};
    return (gltf_accessor){.count = count, .width = width, .values = values};
}

bool gltf_accessor_check_data(const gltf_accessor *accessor, problem *error) {
    return accessor->count == 0 || accessor->values.data || accessor->sparse_count > 0 ||
           PROBLEM(error,
                   "an accessor has no data; if the file is compressed, export it uncompressed");
}

static double read_number(const gltf_array *array, size_t element, size_t component,
                          bool normalized) {
    if (!array->data) {
        return 0;
    }
    const size_t size = array->component_size;
    const uint32_t bits =
        read_little_endian(array->data + element * array->stride + component * size, size);
    if (array->component_type == TYPE_FLOAT) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    const double range = (double)(UINT64_C(1) << (8 * size));
    if (array->component_type == TYPE_BYTE || array->component_type == TYPE_SHORT) {
        const double number = bits < range / 2 ? bits : bits - range;
        return normalized ? fmax(number / (range / 2 - 1), -1) : number;
    }
    return normalized ? bits / (range - 1) : bits;
}

/* The place of `element` among the sparse indices, which rise; or their count. */
static size_t find_sparse(const gltf_accessor *accessor, size_t element) {
    size_t low = 0;
    size_t high = accessor->sparse_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const double index = read_number(&accessor->sparse_indices, middle, 0, false);
        if (index == (double)element) {
            return middle;
        }
        if (index < (double)element) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return accessor->sparse_count;
}

void gltf_accessor_get(const gltf_accessor *accessor, size_t element, double *numbers) {
    const size_t place = find_sparse(accessor, element);
    const bool replaced = place < accessor->sparse_count;
    for (size_t i = 0; i < accessor->width; i++) {
        numbers[i] = read_number(replaced ? &accessor->sparse_values : &accessor->values,
                                 replaced ? place : element, i, accessor->normalized);
    }
}
