#include "ops/spatial/samples.h"

#include "geo/triangles.h"
#include "spatial/point_triangle.h"

typedef struct places_job {
    const qn_snapshot *geo, *source;
    const qn_triangles *triangles;
    qn_vec3 *places;
    qn_nearest of_points, of_vertices;
} places_job;

static qn_vec3 position_of(const qn_snapshot *geo, int32_t vertex)
{
    return qn_positions(geo)[geo->topology->vertex_points[vertex]];
}

/* More than rounding can have moved a position. */
static double slack_of(qn_vec3 p)
{
    return 4 * FLT_EPSILON * ((double)fabsf(p.x) + fabsf(p.y) + fabsf(p.z));
}

static qn_vec3 rounded(qn_dvec3 a, double factor)
{
    return (qn_vec3){(float)(a.x * factor), (float)(a.y * factor), (float)(a.z * factor)};
}

static void find_centres(void *user, qn_chunk chunk)
{
    const places_job *job = user;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range vertices = qn_prim_vertices(job->geo->topology, prim);
        qn_dvec3 sum = {0};
        for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++)
            sum = qn_dvec3_add(sum, qn_dvec3_of(position_of(job->geo, vertex)));
        job->places[prim] = rounded(sum, 1.0 / QN_MAX(vertices.end - vertices.begin, 1));
    }
}

/* A short step, but one that rounding does not undo. */
static qn_vec3 step_toward(qn_vec3 from, qn_vec3 to)
{
    double length = qn_distance_between(from, to), least = 4 * slack_of(from);
    if (length <= least)
        return to;
    double share = QN_MAX(least / length, 1.0 / 256), rest = 1 - share;
    return rounded((qn_dvec3){rest * from.x + share * to.x, rest * from.y + share * to.y, rest * from.z + share * to.z},
                   1);
}

static void step_into_triangle(const places_job *job, const int32_t corners[3])
{
    qn_dvec3 a = qn_dvec3_of(position_of(job->geo, corners[0])), b = qn_dvec3_of(position_of(job->geo, corners[1]));
    qn_dvec3 c = qn_dvec3_of(position_of(job->geo, corners[2]));
    qn_dvec3 area = qn_dvec3_cross(qn_dvec3_sub(b, a), qn_dvec3_sub(c, a));
    qn_vec3 middle = rounded(qn_dvec3_add(qn_dvec3_add(a, b), c), 1.0 / 3);
    for (int32_t i = 0; i < 3 && qn_dvec3_dot(area, area) > 0; i++)
        job->places[corners[i]] = step_toward(position_of(job->geo, corners[i]), middle);
}

/* Gives each vertex a place just inside its face, or just along its polyline. */
static void step_into_prims(void *user, qn_chunk chunk)
{
    const places_job *job = user;
    const qn_topology *topology = job->geo->topology;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range vertices = qn_prim_vertices(topology, prim);
        for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
            int32_t beside = vertex + 1 < vertices.end ? vertex + 1 : QN_MAX(vertex - 1, vertices.begin);
            job->places[vertex] = step_toward(position_of(job->geo, vertex), position_of(job->geo, beside));
        }
        int32_t end = qn_first_triangle(job->triangles, topology, prim + 1);
        for (int32_t triangle = qn_first_triangle(job->triangles, topology, prim); triangle < end; triangle++)
            step_into_triangle(job, qn_column_at(job->triangles->corners, triangle));
    }
}

/* Moves `inside`, the hit from just inside a primitive, to `exact` if its triangle holds that place too. */
static bool slide_to(const qn_snapshot *source, const qn_hit *exact, qn_hit *inside)
{
    if (exact->prim < 0 || inside->prim < 0)
        return false;
    qn_vec3 place = {exact->position[0], exact->position[1], exact->position[2]};
    qn_vec3 a = position_of(source, inside->vertices[0]), b = position_of(source, inside->vertices[1]);
    qn_nearest_place on = qn_nearest_on_triangle(place, a, b, position_of(source, inside->vertices[2]));
    for (int32_t i = 0; i < 3; i++)
        inside->weights[i] = (float)on.weights[i];
    return sqrt(on.squared_distance) <= slack_of(place) + slack_of(a);
}

static void choose_sides(void *user, qn_chunk chunk)
{
    const places_job *job = user;
    for (int32_t vertex = chunk.begin; vertex < chunk.end; vertex++) {
        int32_t point = job->geo->topology->vertex_points[vertex];
        const qn_hit *exact = &job->of_points.hits[point];
        qn_hit *hit = &job->of_vertices.hits[vertex];
        /* Within a triangle there is no seam, and the vertices of a point should agree to the bit. */
        bool may_be_seam = memcmp(exact->vertices, hit->vertices, sizeof hit->vertices) != 0;
        if (!may_be_seam || !slide_to(job->source, exact, hit))
            *hit = *exact;
        if (job->of_points.loose)
            job->of_vertices.loose[vertex] = job->of_points.loose[point];
    }
}

static qn_status sample_vertices(qn_context *ctx, places_job *job)
{
    const qn_topology *topology = job->geo->topology;
    int32_t count = topology->vertex_count;
    const qn_bvh *bvh;
    QN_TRY(qn_snapshot_bvh(ctx, job->source, &bvh));
    QN_TRY(qn_snapshot_triangles(ctx, job->geo, &job->triangles));
    QN_SCRATCH(ctx, job->of_vertices.hits, count);
    if (job->of_points.loose)
        QN_SCRATCH(ctx, job->of_vertices.loose, count);
    QN_TRY(qn_parallel_for(ctx, topology->prim_count, QN_GRAIN / 8, step_into_prims, job));
    QN_TRY(qn_bvh_closest_many(ctx, bvh, (const float *)job->places, count, 0, job->of_vertices.hits));
    return qn_parallel_for(ctx, count, QN_GRAIN / 4, choose_sides, job);
}

qn_status qn_sample_nearest(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const qn_snapshot *source,
                            float reach, qn_nearest *nearest)
{
    int32_t count = qn_snapshot_count(geo, domain);
    if (domain == QN_POINT)
        return qn_find_nearest(ctx, source, qn_positions(geo), count, reach, nearest);

    places_job job = {.geo = geo, .source = source};
    QN_SCRATCH(ctx, job.places, count);
    if (domain == QN_VERTEX) {
        QN_TRY(qn_find_nearest(ctx, source, qn_positions(geo), geo->topology->point_count, reach, &job.of_points));
        QN_TRY(sample_vertices(ctx, &job));
        *nearest = job.of_vertices;
        return QN_OK;
    }
    if (domain == QN_PRIM) {
        QN_TRY(qn_parallel_for(ctx, count, QN_GRAIN, find_centres, &job));
    } else {
        qn_box box;
        QN_TRY(qn_snapshot_bounds(ctx, geo, &box));
        job.places[0] = (qn_vec3){box.min[0] / 2 + box.max[0] / 2, box.min[1] / 2 + box.max[1] / 2,
                                  box.min[2] / 2 + box.max[2] / 2};
    }
    return qn_find_nearest(ctx, source, job.places, count, reach, nearest);
}

typedef struct origins_job {
    qn_nearest nearest;
    qn_domain domain;
    const int32_t *vertex_points;
    int32_t *offsets, *sources;
    float *weights;
    uint8_t *missed;
} origins_job;

/* Returns how many sources an element has. Those of no weight are left out, for their values may not be finite. */
static int32_t list_sources(const origins_job *job, int32_t element, int32_t sources[3], float weights[3])
{
    const qn_hit *hit = &job->nearest.hits[element];
    int32_t loose = job->nearest.loose ? job->nearest.loose[element] : -1, count = 0;
    weights[0] = 1;
    if (job->domain == QN_DETAIL) {
        sources[0] = 0;
        return hit->prim >= 0 || loose >= 0;
    }
    if (job->domain == QN_PRIM || (job->domain == QN_POINT && loose >= 0)) {
        sources[0] = job->domain == QN_PRIM ? hit->prim : loose;
        return sources[0] >= 0;
    }
    for (int32_t i = 0; i < 3; i++) {
        if (hit->weights[i] > 0) {
            sources[count] = job->domain == QN_POINT ? job->vertex_points[hit->vertices[i]] : hit->vertices[i];
            weights[count++] = hit->weights[i];
        }
    }
    return count;
}

static void count_sources(void *user, qn_chunk chunk)
{
    const origins_job job = *(const origins_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        int32_t sources[3];
        float weights[3];
        job.offsets[i] = list_sources(&job, i, sources, weights);
        job.missed[i] = job.offsets[i] == 0;
    }
}

static void fill_sources(void *user, qn_chunk chunk)
{
    const origins_job job = *(const origins_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        if (!job.missed[i])
            list_sources(&job, i, job.sources + job.offsets[i], job.weights + job.offsets[i]);
}

qn_status qn_samples_on(qn_context *ctx, const qn_snapshot *source, qn_domain domain, const qn_nearest *nearest,
                        int32_t count, qn_samples *samples)
{
    origins_job job = {.nearest = *nearest, .domain = domain, .vertex_points = source->topology->vertex_points};
    QN_SCRATCH(ctx, job.offsets, (size_t)count + 1);
    QN_SCRATCH(ctx, job.missed, count);
    QN_TRY(qn_parallel_for(ctx, count, QN_GRAIN, count_sources, &job));
    int64_t total = qn_prefix_sum(job.offsets, count);
    if (total > INT32_MAX)
        return qn_fail(ctx, QN_ERROR_LIMIT, "%d elements are past the limit of one transfer", count);
    QN_SCRATCH(ctx, job.sources, total);
    QN_SCRATCH(ctx, job.weights, total);
    *samples = (qn_samples){{.sources = job.sources, .offsets = job.offsets, .weights = job.weights},
                            memchr(job.missed, 1, (size_t)count) ? job.missed : NULL};
    return qn_parallel_for(ctx, count, QN_GRAIN, fill_sources, &job);
}
