/* What the triangulation tests share. */
#pragma once

#include "support/support.h"

typedef struct corner {
    float x, y, z;
} corner;

static inline qn_status run_triangulate(qn_context *ctx, qn_snapshot **geo, const char *group, const char *mode)
{
    return qn_run_triangulate(ctx, geo, &(qn_triangulate_params){.group = group, .mode = mode});
}

/* Leaves `geo` with its owner. */
static inline qn_snapshot *triangulated(qn_context *ctx, const qn_snapshot *geo, const char *group, const char *mode)
{
    qn_snapshot *cut = qn_snapshot_retain(geo);
    assert_ok(ctx, run_triangulate(ctx, &cut, group, mode));
    return cut;
}

/* One face, whose corner i is point i. */
static inline qn_snapshot *face_of(qn_context *ctx, const corner *corners, int32_t count)
{
    int32_t *points = malloc((size_t)count * sizeof *points);
    for (int32_t i = 0; i < count; i++)
        points[i] = i;
    qn_snapshot *geo;
    const qn_mesh mesh = {(const float *)corners, (int32_t[]){0, count}, points, NULL, count, 1};
    assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &geo));
    free(points);
    return geo;
}

static inline qn_mesh mesh_of(const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    return mesh;
}
