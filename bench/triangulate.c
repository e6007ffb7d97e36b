/* The sphere's million faces to a triangle mesh, with no cached triangles. */
#include "bench.h"

static qn_status triangulate(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_triangulate(ctx, geo, NULL);
}

void bench_triangulate(qn_context *ctx)
{
    time_operator(ctx, "triangulate", make_sphere(ctx, 1000, 1000), triangulate);
}
