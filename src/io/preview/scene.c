/* Projects the points, and notes which tiles each primitive and loose point may touch. */
#include "io/preview/raster.h"

static uint32_t tile_bits(float low, float high, int32_t size)
{
    int32_t first = (int32_t)QN_MAX(low, 0) / QN_TILE, last = (int32_t)QN_MIN(high, (float)size - 1) / QN_TILE;
    return first <= last ? (2U << last) - (1U << first) : 0;
}

QN_INLINE uint32_t footprint(const qn_scene *scene, qn_f4 low, qn_f4 high, float margin)
{
    return tile_bits(low[0] - margin, high[0] + margin, scene->width) |
           tile_bits(low[1] - margin, high[1] + margin, scene->height) << QN_FIRST_ROW_BIT;
}

static uint32_t prim_footprint(const qn_scene *scene, int32_t prim)
{
    const qn_topology *topology = scene->geo->topology;
    qn_range vertices = qn_prim_vertices(topology, prim);
    if (vertices.begin == vertices.end)
        return 0;
    qn_f4 low = qn_f4_splat(INFINITY), high = -low;
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
        qn_f4 at = qn_f4_load(&scene->points[topology->vertex_points[vertex]]);
        low = qn_f4_min(low, at);
        high = qn_f4_max(high, at);
    }
    if (qn_draws_as_line(scene, prim))
        return footprint(scene, low, high, scene->line_radius);
    bool is_large = high[0] - low[0] > 2 && high[1] - low[1] > 2;
    return footprint(scene, low, high, 0) | (is_large ? QN_SHOWS_EDGES : 0);
}

static void set_footprint(qn_footprints *footprints, int32_t element, uint32_t bits)
{
    footprints->elements[element] = bits;
    footprints->batches[element / QN_BATCH] |= bits;
}

static void project_points(void *job, qn_chunk chunk)
{
    qn_scene *scene = job;
    const qn_vec3 *positions = qn_positions(scene->geo);
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        qn_vec3 at = scene->points[point] = qn_project(&scene->view, positions[point]);
        qn_f4 spot = {at.x, at.y};
        set_footprint(&scene->dots, point, scene->is_used[point] ? 0 : footprint(scene, spot, spot, scene->dot_radius));
    }
}

static void place_prims(void *job, qn_chunk chunk)
{
    qn_scene *scene = job;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        set_footprint(&scene->prims, prim, prim_footprint(scene, prim));
}

static qn_status start_footprints(qn_context *ctx, int32_t count, qn_footprints *footprints)
{
    int32_t batches = qn_chunk_count(count, QN_BATCH);
    footprints->count = count;
    QN_SCRATCH(ctx, footprints->elements, batches * QN_BATCH);
    QN_SCRATCH(ctx, footprints->batches, batches);
    memset(footprints->elements + count, 0, (size_t)(batches * QN_BATCH - count) * sizeof(uint32_t));
    memset(footprints->batches, 0, (size_t)batches * sizeof(uint32_t));
    return QN_OK;
}

qn_status qn_scene_project(qn_context *ctx, qn_scene *scene)
{
    _Static_assert(QN_GRAIN % QN_BATCH == 0, "one thread fills a batch");
    const qn_topology *topology = scene->geo->topology;
    QN_SCRATCH(ctx, scene->points, topology->point_count);
    QN_TRY(start_footprints(ctx, topology->point_count, &scene->dots));
    QN_TRY(start_footprints(ctx, topology->prim_count, &scene->prims));
    QN_TRY(qn_parallel_for(ctx, topology->point_count, QN_GRAIN, project_points, scene));
    return qn_parallel_for(ctx, topology->prim_count, QN_GRAIN, place_prims, scene);
}
