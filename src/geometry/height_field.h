/* A grid of heights, turned into triangles as queries need them. */
#ifndef AMBLE_GEOMETRY_HEIGHT_FIELD_H
#define AMBLE_GEOMETRY_HEIGHT_FIELD_H

#include "base/bounds.h"
#include "geometry/block.h"

typedef struct height_field {
    float *heights;
    uint8_t *holes; /* may be null */
    uint32_t columns, rows;
    double spacing_x, spacing_z;
    bool other_diagonal;
} height_field;

/* Cells from the first up to, but without, the end. */
typedef struct cell_range {
    uint32_t first_column, end_column, first_row, end_row;
} cell_range;

cell_range amble_height_field_cells(const height_field *field, const bounds *box);

/* Writes those of a cell's two triangles that reach the box's heights, from
 * lane `count` on. Their ids are twice the cell's index, and one more. Returns the new count. */
uint32_t amble_height_field_add_cell(const height_field *field, uint32_t column, uint32_t row,
                                     const bounds *box, triangle_block *block, uint32_t count);

#endif
