/* The parts of qn_make_delaunay(). */
#pragma once

#include "base/in_circle.h"
#include "tess/mesh.h"

/* For an edge between two triangles: whether the circle round one holds the apex of the other. */
QN_INLINE bool qn_wants_flip(const qn_plane_mesh *mesh, int32_t half)
{
    return qn_in_circle(qn_mesh_tail(mesh, half), qn_mesh_head(mesh, half), qn_mesh_apex(mesh, half),
                        qn_mesh_apex(mesh, half ^ 1)) > 0;
}

/* Edges that may not be Delaunay. Both arrays have qn_mesh_room(). */
typedef struct qn_suspects {
    int32_t *stack;
    bool *listed; /* per edge */
    int32_t count;
} qn_suspects;

QN_INLINE void qn_suspect(const qn_plane_mesh *mesh, qn_suspects *suspects, int32_t half)
{
    if (!mesh->walls[half >> 1] && !suspects->listed[half >> 1]) {
        suspects->listed[half >> 1] = true;
        suspects->stack[suspects->count++] = half;
    }
}

/* Flips until no suspect is left, or `most_flips` are made. */
qn_status qn_flip_suspects(qn_plane_mesh *mesh, qn_suspects *suspects, int64_t most_flips);

/* Fills a mesh that has no edges with the Delaunay triangulation of its points, of which there are at least two.
 * Every edge is marked as a wall and as outside, and the face round the hull is linked like any other. */
qn_status qn_triangulate_points(qn_plane_mesh *mesh);

/* An edge that a triangulation must have. It passes through no point, and crosses no other. */
typedef struct qn_wall {
    int32_t ends[2];
    int32_t owners[2]; /* of the half that leaves each end */
} qn_wall;

/* Forces walls into what qn_triangulate_points() made, and gives them their owners. It spoils `walls`, and needs
 * `suspects` to be empty. */
qn_status qn_insert_walls(qn_plane_mesh *mesh, qn_wall *walls, int32_t count, qn_suspects *suspects);
