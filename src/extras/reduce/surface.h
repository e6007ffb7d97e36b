/* The faces to reduce, as triangles. Triangle t has the corners 3t, 3t + 1 and 3t + 2.
 *
 * A node is a place where corners meet: a point, or all the points of open borders that have one position. Those are
 * two sides of a seam, and must not drift apart. It has the number of its first point. */
#pragma once

#include "geo/emit.h"

/* What a seam separates, from the first to be given up to the last. */
typedef enum qn_seam_rank {
    QN_SHADING_SEAMS,
    QN_OTHER_SEAMS,
    QN_UV_SEAMS,
    QN_MATERIAL_SEAMS,
    QN_NO_SEAMS
} qn_seam_rank;

/* Above this many triangles they are in spatial order, so that any range of them is a patch. */
enum { QN_PATCH_SIZE = 1 << 15 };

/* A node with more corners than this is not mended. */
enum { QN_LARGEST_RING = 64 };

static inline int32_t qn_corner_after(int32_t corner, int32_t steps)
{
    return corner / 3 * 3 + (corner + steps) % 3;
}

/* The corners at node n are corners[firsts[n]] up to firsts[n + 1]. */
typedef struct qn_rings {
    int32_t *firsts, *corners;
} qn_rings;

/* From the node or point of each of `count` corners, in scratch of the caller's scope. */
qn_status qn_find_rings(qn_context *ctx, const int32_t *points, int32_t count, int32_t point_count, qn_rings *rings);

typedef struct qn_surface {
    const qn_snapshot *geo;
    int32_t count;
    int32_t *prims;            /* per triangle */
    int32_t *vertices, *nodes; /* per corner */
    uint32_t *keys;            /* per corner: those at a node differ if a seam lies between them */
    qn_vec3 *places;           /* per node: its position, nudged if another node has it too */
    uint8_t *pinned;           /* per node: something that is not being reduced uses it */
    qn_rings rings;
    qn_box bounds;
    bool has_split_points;
} qn_surface;

/* Triangles in the making, each of three corners of the surface. */
typedef struct qn_reduced {
    int32_t *corners;
    int32_t count;
} qn_reduced;

static inline qn_vec3 qn_corner_position(const qn_surface *surface, int32_t corner)
{
    return qn_positions(surface->geo)[surface->nodes[corner]];
}

typedef struct qn_facet {
    qn_dvec3 middle, normal;
} qn_facet;

static inline qn_facet qn_facet_of(const qn_surface *s, int32_t a, int32_t b, int32_t c)
{
    qn_dvec3 p = qn_dvec3_of(qn_corner_position(s, a));
    qn_dvec3 u = qn_dvec3_sub(qn_dvec3_of(qn_corner_position(s, b)), p);
    qn_dvec3 v = qn_dvec3_sub(qn_dvec3_of(qn_corner_position(s, c)), p);
    return (qn_facet){qn_dvec3_add_scaled(p, qn_dvec3_add(u, v), 1.0 / 3), qn_dvec3_cross(u, v)};
}

/* Null unless corners have a `uv`. */
static inline const qn_field *qn_surface_uvs(const qn_surface *surface)
{
    const qn_field *uvs = qn_lookup_attrib(surface->geo, "uv");
    return uvs && uvs->domain <= QN_VERTEX && (uvs->type == QN_FLOAT2 || uvs->type == QN_FLOAT3) ? uvs : NULL;
}

static inline qn_uv qn_corner_uv(const qn_surface *surface, const qn_field *uvs, int32_t corner)
{
    int32_t vertex = surface->vertices[corner];
    int32_t element = uvs->domain == QN_VERTEX ? vertex : surface->geo->topology->vertex_points[vertex];
    return *(const qn_uv *)qn_column_at(uvs->values, element);
}

/* Twice it, and positive if the corners run counter-clockwise. */
static inline double qn_uv_area(qn_uv p, qn_uv q, qn_uv r)
{
    return ((double)q.u - p.u) * ((double)r.v - p.v) - ((double)q.v - p.v) * ((double)r.u - p.u);
}

/* 1 or -1 by the way that three corners run round in the texture, or 0 if they are in line. */
static inline int32_t qn_uv_winding(const qn_surface *s, const qn_field *uvs, int32_t a, int32_t b, int32_t c)
{
    double area = qn_uv_area(qn_corner_uv(s, uvs, a), qn_corner_uv(s, uvs, b), qn_corner_uv(s, uvs, c));
    return (area > 0) - (area < 0);
}

/* The winding of the old triangles at three corners, or 0 if they disagree. A texture may well be mirrored. */
static inline int32_t qn_old_winding(const qn_surface *s, const qn_field *uvs, const int32_t corners[3])
{
    int32_t sum = 0;
    for (int32_t i = 0; i < 3; i++) {
        int32_t old = corners[i] / 3 * 3;
        sum += qn_uv_winding(s, uvs, old, old + 1, old + 2);
    }
    return sum / 3;
}

/* Whether a triangle on those corners, with this signed area in the texture, has turned over there. */
static inline bool qn_lost_winding(const qn_surface *s, const qn_field *uvs, const int32_t corners[3], double area)
{
    int32_t old = corners[0] / 3 * 3; /* nearly always settles it */
    return area * qn_uv_winding(s, uvs, old, old + 1, old + 2) < 0 && qn_old_winding(s, uvs, corners) != 0;
}

/* The arrays are scratch of the caller's scope, and `keys` are not yet set. */
qn_status qn_gather_surface(qn_context *ctx, const qn_snapshot *geo, const uint8_t *faces, qn_surface *surface);

/* Whether there is anything of this rank that could make a seam. */
bool qn_may_have_seams(const qn_surface *surface, qn_seam_rank rank);

/* Sets `keys` for the seams of this rank and those after it. */
qn_status qn_mark_seams(qn_context *ctx, const qn_surface *surface, qn_seam_rank rank);

/* Collapses edges, keeping the seams in `keys`, until `target` triangles are left or the error would pass `limit`.
 * Errors are parts of the surface's size. */
qn_status qn_simplify(qn_context *ctx, const qn_surface *surface, int32_t target, float limit, qn_reduced *reduced,
                      float *error);

/* Turns diagonals where a triangle has turned over in space or, if its seams were kept, in the texture. */
qn_status qn_unfold(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, bool kept_uv_seams);

typedef struct qn_reduced_points {
    int32_t *points;    /* per corner: one of the source's, or past those a copy */
    int32_t *originals; /* per copy */
    int32_t copy_count;
} qn_reduced_points;

/* Copies points where more than two triangles share an edge. The arrays are scratch of the caller's scope. */
qn_status qn_unpinch(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, qn_reduced_points *result);

/* Moves the UVs of the new triangles, which are the last primitives of `geo`, where they have turned over. */
qn_status qn_untangle_uvs(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, qn_snapshot *geo);

/* The node of each new corner and the rings of those, in scratch of the caller's scope. */
qn_status qn_find_new_rings(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, int32_t **nodes,
                            qn_rings *rings);

/* The result: the primitives outside `faces`, and then `reduced`, which kept the seams from `rank` on. */
qn_status qn_rebuild_reduced(qn_context *ctx, const qn_surface *surface, const uint8_t *faces,
                             const qn_reduced *reduced, qn_seam_rank rank, qn_snapshot **geo);
