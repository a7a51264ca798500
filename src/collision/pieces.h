/* Takes a placed shape of any kind apart into the blocks of triangles that a region may touch. */
#ifndef AMBLE_COLLISION_PIECES_H
#define AMBLE_COLLISION_PIECES_H

#include "collision/placement.h"

void amble_visit_pieces(piece_search *walk, const shape *geometry, const placement *at);

#endif
