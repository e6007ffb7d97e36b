#include "bench.h"

#include <stdlib.h>
#include <string.h>

bool shuffle_inputs;

uint32_t hash(uint32_t i)
{
    uint32_t x = i + 1;
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

float rnd(uint32_t i)
{
    return (float)(hash(i) >> 8) / (1 << 24);
}

qn_snapshot *fresh_copy(qn_context *ctx, const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot *copy;
    qn_snapshot_mesh(geo, &mesh);
    must(ctx, qn_snapshot_create(ctx, &mesh, &copy));
    return copy;
}

static int32_t *random_order(int32_t count)
{
    int32_t *order = must_allocate((size_t)count, sizeof *order);
    for (int32_t i = 0; i < count; i++) {
        uint32_t other = hash((uint32_t)i) % (uint32_t)(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

static qn_snapshot *shuffled_if_asked(qn_context *ctx, qn_snapshot *geo)
{
    if (!shuffle_inputs)
        return geo;
    qn_mesh old;
    qn_snapshot_mesh(geo, &old);
    int32_t *places = random_order(old.point_count), *prims = random_order(old.prim_count);
    float *positions = must_allocate((size_t)old.point_count, sizeof(float[3]));
    int32_t *offsets = must_allocate((size_t)old.prim_count + 1, sizeof *offsets);
    int32_t *points = must_allocate((size_t)old.offsets[old.prim_count], sizeof *points);
    for (int32_t i = 0; i < old.point_count; i++)
        memcpy(positions + 3 * places[i], old.positions + 3 * i, sizeof(float[3]));
    for (int32_t i = 0, next = 0; i < old.prim_count; offsets[++i] = next)
        for (int32_t v = old.offsets[prims[i]]; v < old.offsets[prims[i] + 1]; v++)
            points[next++] = places[old.vertex_points[v]];

    qn_snapshot *shuffled;
    must(ctx, qn_snapshot_create(ctx, &(qn_mesh){positions, offsets, points, NULL, old.point_count, old.prim_count},
                                 &shuffled));
    qn_snapshot_release(geo);
    free(places);
    free(prims);
    free(positions);
    free(offsets);
    free(points);
    return shuffled;
}

qn_snapshot *make_grid(qn_context *ctx, int32_t n)
{
    qn_snapshot *geo;
    must(ctx, qn_run_grid(ctx, &geo, &(qn_grid_params){.size = {2, 2}, .rows = n, .columns = n}));
    return shuffled_if_asked(ctx, geo);
}

qn_snapshot *make_sphere(qn_context *ctx, int32_t segments, int32_t rings)
{
    qn_snapshot *geo;
    must(ctx, qn_run_sphere(ctx, &geo, &(qn_sphere_params){.radius = 1, .rows = rings, .columns = segments}));
    return shuffled_if_asked(ctx, geo);
}
