/* Topology: which points each primitive visits. It never changes once it is made, and is shared by all geometry
 * that differs only in its values. So is the data derived from it. */
#pragma once

#include "base/context.h"
#include "quoin/attrib.h"

typedef enum qn_derived_kind {
    QN_DERIVED_VERTEX_PRIMS,
    QN_DERIVED_POINT_REACH,
    QN_DERIVED_POINT_VERTICES,
    QN_DERIVED_EDGES,
    QN_DERIVED_NEIGHBOURS,
    QN_DERIVED_HALF_EDGES,
    QN_DERIVED_CLOSEDNESS,
    /* From here on they depend on `P` too. */
    QN_DERIVED_TRIANGLES,
    QN_DERIVED_NORMALS,
    QN_DERIVED_BVH,
    QN_DERIVED_KD_TREE,
    QN_DERIVED_OCTREE,
    QN_DERIVED_SOLID_LAYERS,
    QN_DERIVED_TANGLE_GUESS,
    QN_DERIVED_UNTANGLING,
    QN_DERIVED_KIND_COUNT,
} qn_derived_kind;

/* A block, as are its arrays. */
typedef struct qn_topology {
    uint64_t version; /* no other topology has it */
    int32_t point_count, vertex_count, prim_count;
    int32_t *offsets;       /* prim_count + 1 */
    int32_t *vertex_points; /* vertex_count */
    uint8_t *open;          /* per primitive; null if all are faces */

    qn_mutex lock; /* over `latest` */
    struct qn_latest_derived {
        void *data;
        uint64_t positions; /* the version of `P` that it was made from */
    } latest[QN_DERIVED_KIND_COUNT];
} qn_topology;

/* Checks the counts against the limit, and sets the first and last offset. The caller fills in the rest, and may
 * allocate `open`. */
qn_status qn_topology_create(qn_context *ctx, int64_t points, int64_t vertices, int64_t prims, qn_topology **topology);

static inline int32_t qn_topology_count(const qn_topology *topology, qn_domain domain)
{
    return domain == QN_POINT    ? topology->point_count
           : domain == QN_VERTEX ? topology->vertex_count
           : domain == QN_PRIM   ? topology->prim_count
                                 : domain == QN_DETAIL;
}

static inline qn_range qn_prim_vertices(const qn_topology *topology, int32_t prim)
{
    return (qn_range){topology->offsets[prim], topology->offsets[prim + 1]};
}

static inline bool qn_prim_is_open(const qn_topology *topology, int32_t prim)
{
    return topology->open && topology->open[prim];
}

/* The vertex after or before `vertex` in its primitive, or -1 at the end of a polyline. */
static inline int32_t qn_next_vertex(const qn_topology *topology, int32_t prim, int32_t vertex)
{
    if (vertex + 1 < topology->offsets[prim + 1])
        return vertex + 1;
    return qn_prim_is_open(topology, prim) ? -1 : topology->offsets[prim];
}

static inline int32_t qn_previous_vertex(const qn_topology *topology, int32_t prim, int32_t vertex)
{
    if (vertex > topology->offsets[prim])
        return vertex - 1;
    return qn_prim_is_open(topology, prim) ? -1 : topology->offsets[prim + 1] - 1;
}

/* The vertex that takes this one's place when its face turns over. The first stays first, and so do the diagonals of
 * quads. A polyline has no front, and stays as it is. */
static inline int32_t qn_reversed_vertex(const qn_topology *topology, int32_t prim, int32_t vertex)
{
    qn_range face = qn_prim_vertices(topology, prim);
    return vertex == face.begin || qn_prim_is_open(topology, prim) ? vertex : face.end - (vertex - face.begin);
}

/* By binary search; for many vertices use qn_vertex_prims(). */
int32_t qn_topology_prim_of(const qn_topology *topology, int32_t vertex);
