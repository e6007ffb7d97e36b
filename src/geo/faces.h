/* Cutting many faces at once, with no cache: what qn_snapshot_triangles() and the operator are made of. */
#pragma once

#include "base/isa.h"
#include "base/parallel.h"
#include "geo/triangles.h"
#include "tess/cut.h"

/* How many triangles a primitive stands for. */
static inline int32_t qn_prim_triangle_count(const qn_topology *topology, int32_t prim)
{
    int32_t size = topology->offsets[prim + 1] - topology->offsets[prim];
    return size < 3 || qn_prim_is_open(topology, prim) ? 0 : size - 2;
}

/* Sets `count` and `firsts`, which the caller releases. */
qn_status qn_count_triangles(qn_context *ctx, const qn_topology *topology, qn_triangles *layout);

typedef struct qn_cutting {
    const qn_snapshot *geo;
    const qn_triangles *layout;
    qn_cut_mode mode;
    bool as_points;   /* write point numbers in place of vertex numbers */
    int32_t *corners; /* three per triangle */
} qn_cutting;

typedef struct qn_face_list {
    int32_t *prims;
    int32_t count;
} qn_face_list;

qn_status qn_cut_all_faces(qn_context *ctx, const qn_cutting *cutting);

/* The triangles of face i go to places[i] onwards, or where the layout has them if `places` is null. */
qn_status qn_cut_listed_faces(qn_context *ctx, const qn_cutting *cutting, qn_face_list faces, const int32_t *places);

/* Lists, in scratch of the caller's scope, the faces whose vertex numbers in cutting->corners may be out of date. */
qn_status qn_list_doubtful_faces(qn_context *ctx, const qn_cutting *cutting, qn_face_list *faces);

/* Writes a mask of the primitives that are faces and cross themselves. */
qn_status qn_mark_tangled_faces(qn_context *ctx, const qn_snapshot *geo, uint8_t *tangled);

/* The pass that deals with triangles and plainly convex quads, and lists the other faces. */
typedef struct qn_sift_job {
    const qn_cutting *cutting;
    bool check_only; /* write no corners, and also list the quads that are not cut from their first corner */
    int32_t *listed; /* each chunk's list starts at its first primitive */
    int32_t *counts; /* per chunk */
} qn_sift_job;

QN_DECLARE_KERNEL(void, qn_sift_faces, (void *user, qn_chunk chunk));
QN_DECLARE_KERNEL(bool, qn_has_short_prim, (const qn_topology *topology));
