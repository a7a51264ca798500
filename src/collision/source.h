/* Asks a geometry source for its pieces, and keeps them if the searcher has somewhere to. */
#ifndef AMBLE_COLLISION_SOURCE_H
#define AMBLE_COLLISION_SOURCE_H

#include "collision/scope.h"

typedef void (*visit_shape_fn)(const search_scope *search, probe *query, const shape *geometry,
                               const placement *at);

/* Triangles go to the probe's visitor, and shapes to `visit_shape`. */
void amble_search_source(const search_scope *search, probe *query, const shape *geometry,
                         const placement *at, visit_shape_fn visit_shape);

#endif
