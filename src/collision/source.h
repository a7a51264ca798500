/* Asks a geometry source for its pieces, and keeps them if the searcher has somewhere to. */
#ifndef AMBLE_COLLISION_SOURCE_H
#define AMBLE_COLLISION_SOURCE_H

#include "collision/placement.h"

typedef void (*visit_shape_fn)(piece_search *walk, const shape *geometry, const placement *at);

/* `box` is in the source's frame. Triangles go to the walk's visitor, and shapes to `visit_shape`.
 */
void amble_search_source(piece_search *walk, const shape *geometry, const placement *at,
                         const bounds *box, visit_shape_fn visit_shape);

#endif
