/* Cases that join or make points. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

/* Gives every vertex a point of its own, and takes over `geo`. */
static qn_snapshot *split_faces(qn_context *ctx, qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    int32_t count = mesh.offsets[mesh.prim_count];
    float *positions = must_allocate((size_t)count, sizeof(float[3]));
    int32_t *points = must_allocate((size_t)count, sizeof *points);
    for (int32_t v = 0; v < count; v++) {
        memcpy(positions + 3 * v, mesh.positions + 3 * mesh.vertex_points[v], sizeof(float[3]));
        points[v] = v;
    }
    qn_snapshot *split;
    must(ctx,
         qn_snapshot_create(ctx, &(qn_mesh){positions, mesh.offsets, points, NULL, count, mesh.prim_count}, &split));
    qn_snapshot_release(geo);
    free(positions);
    free(points);
    return split;
}

static qn_status fuse(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_fuse(ctx, geo, NULL);
}

void bench_fuse(qn_context *ctx)
{
    time_operator(ctx, "fuse", split_faces(ctx, make_grid(ctx, 500)), fuse);
}

static qn_status scatter(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_scatter(ctx, geo, &(qn_scatter_params){.count = 1000000, .attribs = 0});
}

void bench_scatter(qn_context *ctx)
{
    time_operator(ctx, "scatter", make_sphere(ctx, 1000, 1000), scatter);
}
