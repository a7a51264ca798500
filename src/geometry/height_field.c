#include "geometry/height_field.h"

static uint32_t cell_at(double cells, uint32_t samples) {
    return (uint32_t)clamp(cells, 0.0, samples - 1);
}

cell_range amble_height_field_cells(const height_field *field, const bounds *box) {
    return (cell_range){cell_at(box->min.x / field->spacing_x, field->columns),
                        cell_at(box->max.x / field->spacing_x + 1.0, field->columns),
                        cell_at(box->min.z / field->spacing_z, field->rows),
                        cell_at(box->max.z / field->spacing_z + 1.0, field->rows)};
}

uint32_t amble_height_field_add_cell(const height_field *field, uint32_t column, uint32_t row,
                                     const bounds *box, triangle_block *block, uint32_t count) {
    /* Corners are numbered by 1 for the next column and 2 for the next row. */
    static const uint32_t triangles[2][2][3] = {{{0, 2, 3}, {0, 3, 1}}, {{0, 2, 1}, {1, 2, 3}}};
    uint32_t cell = row * (field->columns - 1) + column;
    if (field->holes && field->holes[cell]) {
        return count;
    }
    for (uint32_t half = 0; half < 2; half++) {
        vec3 corners[3];
        double low = 1e300;
        double high = -1e300;
        for (int i = 0; i < 3; i++) {
            uint32_t corner = triangles[field->other_diagonal][half][i];
            uint32_t x = column + (corner & 1);
            uint32_t z = row + (corner >> 1);
            double height = field->heights[(size_t)z * field->columns + x];
            corners[i] =
                (vec3){(float)(x * field->spacing_x), height, (float)(z * field->spacing_z)};
            low = min_of(low, height);
            high = max_of(high, height);
        }
        if (low <= box->max.y && high >= box->min.y) {
            amble_block_set(block, count++, corners, 2 * cell + half);
        }
    }
    return count;
}
