/* Polygons in the plane as half-edges, for the steps that reshape the sweep's triangles. All of it is scratch. */
#pragma once

#include "tess/job.h"

enum { QN_OUTSIDE = INT32_MIN };

/* One side of an edge, with its face on the left. Those of edge i are numbered 2i and 2i + 1, so h ^ 1 is the twin. */
typedef struct qn_half_edge {
    int32_t from;
    int32_t next, previous; /* round the face; need not be set outside */
    int32_t owner;          /* the contour of the face, or QN_OUTSIDE, which removed edges have too */
} qn_half_edge;

typedef struct qn_plane_mesh {
    qn_context *ctx;
    const qn_point2 *points;
    qn_half_edge *halves;
    bool *walls; /* per edge, whether it must stay; true of every edge with a side outside */
    int32_t point_count, half_count;
    int32_t first_removed; /* a list through `next`, which ends in -1 */
    qn_pace pace;
} qn_plane_mesh;

/* The most edges that the mesh can have. */
static inline size_t qn_mesh_room(const qn_plane_mesh *mesh)
{
    return 3 * (size_t)mesh->point_count;
}

static inline void qn_mesh_clear(qn_plane_mesh *mesh)
{
    mesh->half_count = 0;
    mesh->first_removed = -1;
}

qn_status qn_mesh_of_triangles(const qn_tess_job *job, qn_plane_mesh *mesh);

/* Sets faces[h] for each half-edge, to -1 outside, and `count`. Faces are in the order of their first half-edges. */
qn_status qn_mesh_number_faces(qn_plane_mesh *mesh, int32_t *faces, int32_t *count);

/* Counts a step of work, and fails on a cancel or past the deadline. */
QN_INLINE qn_status qn_mesh_step(qn_plane_mesh *mesh)
{
    return qn_pace_allows(&mesh->pace, 1) ? QN_OK : qn_fail_stopped(mesh->ctx, mesh->pace.stopped);
}

QN_INLINE int32_t qn_mesh_next(const qn_plane_mesh *mesh, int32_t half)
{
    return mesh->halves[half].next;
}

QN_INLINE int32_t qn_mesh_previous(const qn_plane_mesh *mesh, int32_t half)
{
    return mesh->halves[half].previous;
}

/* The next half-edge that leaves the same point, counter-clockwise. */
QN_INLINE int32_t qn_mesh_turn_left(const qn_plane_mesh *mesh, int32_t half)
{
    return qn_mesh_previous(mesh, half) ^ 1;
}

QN_INLINE int32_t qn_mesh_turn_right(const qn_plane_mesh *mesh, int32_t half)
{
    return qn_mesh_next(mesh, half ^ 1);
}

QN_INLINE qn_point2 qn_mesh_tail(const qn_plane_mesh *mesh, int32_t half)
{
    return mesh->points[mesh->halves[half].from];
}

QN_INLINE qn_point2 qn_mesh_head(const qn_plane_mesh *mesh, int32_t half)
{
    return qn_mesh_tail(mesh, half ^ 1);
}

/* The third corner of the triangle on the left. */
QN_INLINE qn_point2 qn_mesh_apex(const qn_plane_mesh *mesh, int32_t half)
{
    return qn_mesh_tail(mesh, qn_mesh_previous(mesh, half));
}

/* 1 if the point is left of the half-edge, -1 if right, and 0 if in line with it. */
QN_INLINE int32_t qn_mesh_side(const qn_plane_mesh *mesh, int32_t half, qn_point2 point)
{
    return qn_orient2d(qn_mesh_tail(mesh, half), qn_mesh_head(mesh, half), point);
}

QN_INLINE void qn_mesh_chain(qn_plane_mesh *mesh, int32_t half, int32_t next)
{
    mesh->halves[half].next = next;
    mesh->halves[next].previous = half;
}

/* Adds a wall that is joined to nothing, and returns its half that leaves `from`. */
QN_INLINE int32_t qn_mesh_add(qn_plane_mesh *mesh, int32_t from, int32_t to)
{
    int32_t half = mesh->first_removed;
    if (half >= 0) {
        mesh->first_removed = qn_mesh_next(mesh, half);
    } else {
        half = mesh->half_count;
        mesh->half_count += 2;
    }
    mesh->halves[half] = (qn_half_edge){from, half ^ 1, half ^ 1, QN_OUTSIDE};
    mesh->halves[half ^ 1] = (qn_half_edge){to, half, half, QN_OUTSIDE};
    mesh->walls[half >> 1] = true;
    return half;
}

/* Lays `half` across a face, from the tail of `a` to the tail of `b`, which then follows it. */
QN_INLINE void qn_mesh_attach(qn_plane_mesh *mesh, int32_t half, int32_t a, int32_t b)
{
    mesh->halves[half].from = mesh->halves[a].from;
    mesh->halves[half ^ 1].from = mesh->halves[b].from;
    qn_mesh_chain(mesh, qn_mesh_previous(mesh, a), half);
    qn_mesh_chain(mesh, qn_mesh_previous(mesh, b), half ^ 1);
    qn_mesh_chain(mesh, half, b);
    qn_mesh_chain(mesh, half ^ 1, a);
}

QN_INLINE void qn_mesh_detach(qn_plane_mesh *mesh, int32_t half)
{
    qn_mesh_chain(mesh, qn_mesh_previous(mesh, half), qn_mesh_next(mesh, half ^ 1));
    qn_mesh_chain(mesh, qn_mesh_previous(mesh, half ^ 1), qn_mesh_next(mesh, half));
}

/* Adds a wall as qn_mesh_attach() lays one. */
QN_INLINE int32_t qn_mesh_connect(qn_plane_mesh *mesh, int32_t a, int32_t b)
{
    int32_t half = qn_mesh_add(mesh, 0, 0);
    qn_mesh_attach(mesh, half, a, b);
    return half;
}

/* Makes one face of the two at an edge. */
QN_INLINE void qn_mesh_remove(qn_plane_mesh *mesh, int32_t half)
{
    qn_mesh_detach(mesh, half);
    mesh->halves[half].owner = mesh->halves[half ^ 1].owner = QN_OUTSIDE;
    mesh->halves[half].next = mesh->first_removed;
    mesh->first_removed = half;
}

/* Turns the edge between two triangles counter-clockwise, so that `half` ends at what was its apex. */
QN_INLINE void qn_mesh_flip(qn_plane_mesh *mesh, int32_t half)
{
    int32_t a = qn_mesh_previous(mesh, half ^ 1), b = qn_mesh_previous(mesh, half);
    qn_mesh_detach(mesh, half);
    qn_mesh_attach(mesh, half, a, b);
}

/* Makes the triangles a constrained Delaunay triangulation. */
qn_status qn_make_delaunay(qn_plane_mesh *mesh);

/* Merges the triangles into convex polygons. `max_corners` is 0 for no limit. */
qn_status qn_merge_convex(qn_plane_mesh *mesh, int32_t max_corners);

/* The simple loops between inside and outside. */
qn_status qn_trace_boundary(qn_plane_mesh *mesh, qn_polygons *loops);
