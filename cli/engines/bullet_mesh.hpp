/* A level's triangles, as Bullet takes them. */
#ifndef TOOL_ENGINES_BULLET_MESH_HPP
#define TOOL_ENGINES_BULLET_MESH_HPP

#include "levels/level.h"

#include <BulletCollision/CollisionShapes/btTriangleIndexVertexArray.h>

/* It points into the level, which must outlive it. */
static inline btIndexedMesh to_bullet(const level &surface) {
    btIndexedMesh mesh;
    mesh.m_numTriangles = int(surface.triangle_count);
    mesh.m_triangleIndexBase = reinterpret_cast<const unsigned char *>(surface.indices);
    mesh.m_triangleIndexStride = 3 * sizeof *surface.indices;
    mesh.m_numVertices = int(surface.vertex_count);
    mesh.m_vertexBase = reinterpret_cast<const unsigned char *>(surface.vertices);
    mesh.m_vertexStride = 3 * sizeof *surface.vertices;
    mesh.m_vertexType = PHY_FLOAT;
    return mesh;
}

#endif
