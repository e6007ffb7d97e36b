/* From polygons over a graph to what the caller gets: numbered points, and where each came from. */
#include "base/simd.h"
#include "base/sort.h"
#include "tess/job.h"

enum { UNUSED = -1, WANTED = -2 };

typedef struct numbering {
    int32_t *numbers; /* per point of the graph */
    int32_t
        *inputs; /* per output point: the input point that it is or, from `input_count` on, its place in the graph */
    int32_t input_count, count;
    uint64_t *meetings; /* keys: a crossing's number, and the origin of an edge at it */
    int32_t meeting_count;
} numbering;

static int32_t corner_count(const qn_polygons *polygons)
{
    return polygons->offsets ? polygons->offsets[polygons->count] : 3 * polygons->count;
}

static qn_status list_meetings(const qn_tess_job *job, numbering *n)
{
    uint64_t *spare;
    QN_SCRATCH(job->ctx, n->meetings, 2 * (size_t)job->graph.edge_count);
    QN_SCRATCH(job->ctx, spare, 2 * (size_t)job->graph.edge_count);
    for (const qn_graph_edge *edge = job->graph.edges; edge < job->graph.edges + job->graph.edge_count; edge++) {
        if (n->numbers[edge->from] >= n->input_count)
            n->meetings[n->meeting_count++] = qn_pack_key(n->numbers[edge->from], edge->origin);
        if (n->numbers[edge->to] >= n->input_count)
            n->meetings[n->meeting_count++] = qn_pack_key(n->numbers[edge->to], edge->origin);
    }
    QN_TRY(qn_check_budget(job->ctx));
    qn_sort_keys(n->meetings, spare, n->meeting_count);
    n->meeting_count = qn_unique_keys(n->meetings, n->meeting_count);
    return qn_check_budget(job->ctx);
}

static qn_status number_points(const qn_tess_job *job, numbering *n)
{
    int32_t points = job->graph.point_count;
    QN_SCRATCH(job->ctx, n->numbers, points);
    QN_SCRATCH(job->ctx, n->inputs, points);
    memset(n->numbers, UNUSED, (size_t)points * sizeof *n->numbers);
    int32_t *numbers = n->numbers, count = 0;
    int32_t corners = corner_count(&job->polygons);
#pragma GCC unroll 6
    for (int32_t i = 0; i < corners; i++)
        numbers[job->polygons.corners[i]] = WANTED;
    for (int32_t input = 0, inputs = job->input_count; input < inputs; input++) {
        if (numbers[job->numbers[input]] == WANTED) {
            n->inputs[count] = input;
            numbers[job->numbers[input]] = count++;
        }
    }
    n->input_count = count;
    for (int32_t point = 0; point < points && n->input_count < points; point++) {
        if (numbers[point] == WANTED) {
            n->inputs[count] = point;
            numbers[point] = count++;
        }
    }
    n->count = count;
    return count > n->input_count ? list_meetings(job, n) : QN_OK;
}

/* The arrays of a qn_tessellation, while they can still be written. */
typedef struct arrays {
    float *points, *weights;
    int32_t *offsets, *corners, *source_offsets, *sources, *contours, *neighbours;
} arrays;

/* 0, `step`, twice that, and so on. */
static void write_steps(int32_t *values, int32_t count, int32_t step)
{
    int32_t i = 0;
    for (qn_i4 four = (qn_i4){0, 1, 2, 3} * step; i + 4 <= count; i += 4, four += 4 * step)
        memcpy(values + i, &four, sizeof four);
    for (; i < count; i++)
        values[i] = i * step;
}

static int32_t next_on_contour(const qn_contours *contours, int32_t input)
{
    int32_t contour = qn_lower_bound(contours->offsets, contours->count + 1, input + 1) - 1;
    return input + 1 < contours->offsets[contour + 1] ? input + 1 : contours->offsets[contour];
}

static double fraction_along(qn_point2 a, qn_point2 b, qn_point2 p)
{
    double dx = (double)b.x - a.x, dy = (double)b.y - a.y;
    double fraction = (((double)p.x - a.x) * dx + ((double)p.y - a.y) * dy) / (dx * dx + dy * dy);
    return fraction > 0 ? QN_MIN(fraction, 1) : 0;
}

/* Each edge that meets at a crossing has an equal share, split between its ends. */
static void write_crossing(const qn_tess_job *job, const numbering *n, qn_range meetings, const arrays *out)
{
    int32_t point = (int32_t)(n->meetings[meetings.begin] >> 32), at = n->input_count + 2 * meetings.begin;
    size_t dimensions = (size_t)job->contours->dimensions, third = (size_t)(3 - job->projection.x - job->projection.y);
    double height = 0, edges = meetings.end - meetings.begin;
    out->source_offsets[point] = at;
    for (int32_t i = meetings.begin; i < meetings.end; i++, at += 2) {
        int32_t from = (int32_t)n->meetings[i], to = next_on_contour(job->contours, from);
        double t = fraction_along(job->flat[from], job->flat[to], job->graph.points[n->inputs[point]]);
        out->sources[at] = from;
        out->sources[at + 1] = to;
        out->weights[at] = (float)((1 - t) / edges);
        out->weights[at + 1] = (float)(t / edges);
        if (dimensions == 3) {
            double start = job->contours->points[3 * (size_t)from + third];
            height += start + t * (job->contours->points[3 * (size_t)to + third] - start);
        }
    }
    if (dimensions == 3)
        out->points[3 * (size_t)point + third] = (float)(height / edges);
}

static void write_inputs(const qn_tess_job *job, const numbering *n, const arrays *out)
{
    const int32_t count = n->input_count;
    size_t dimensions = (size_t)job->contours->dimensions, size = dimensions * sizeof(float);
    if (count > 0 && count == job->input_count)
        memcpy(out->points, job->contours->points, (size_t)count * size);
    else
        for (size_t i = 0; i < (size_t)count; i++)
            for (size_t axis = 0; axis < dimensions; axis++)
                out->points[dimensions * i + axis] = job->contours->points[dimensions * (size_t)n->inputs[i] + axis];
    memcpy(out->sources, n->inputs, (size_t)count * sizeof *out->sources);
    write_steps(out->source_offsets, count, 1);
#pragma GCC unroll 4
    for (int32_t i = 0; i < count; i++)
        out->weights[i] = 1;
}

static void write_points(const qn_tess_job *job, const numbering *n, const arrays *out)
{
    size_t dimensions = (size_t)job->contours->dimensions;
    write_inputs(job, n, out);
    for (qn_range run = {0}; run.begin < n->meeting_count; run.begin = run.end) {
        while (run.end < n->meeting_count && n->meetings[run.end] >> 32 == n->meetings[run.begin] >> 32)
            run.end++;
        write_crossing(job, n, run, out);
    }
    out->source_offsets[n->count] = n->input_count + 2 * n->meeting_count;

    /* Only snapping to the grid and welding move input points. */
    for (int32_t point = job->rounding == QN_SNAP_TO_GRID || job->is_welded ? 0 : n->input_count; point < n->count;
         point++) {
        qn_point2 p = job->graph.points[point < n->input_count ? job->numbers[n->inputs[point]] : n->inputs[point]];
        out->points[dimensions * (size_t)point + (size_t)job->projection.x] = p.x;
        out->points[dimensions * (size_t)point + (size_t)job->projection.y] = p.y;
    }
}

static void write_polygons(const qn_polygons *polygons, const int32_t *numbers, const arrays *out)
{
    int32_t corners = corner_count(polygons);
    if (polygons->offsets)
        memcpy(out->offsets, polygons->offsets, ((size_t)polygons->count + 1) * sizeof *out->offsets);
    else
        write_steps(out->offsets, polygons->count + 1, 3);
#pragma GCC unroll 6
    for (int32_t i = 0; i < corners; i++)
        out->corners[i] = numbers[polygons->corners[i]];
    memcpy(out->contours, polygons->owners, (size_t)polygons->count * sizeof *out->contours);
    if (polygons->neighbours)
        memcpy(out->neighbours, polygons->neighbours, (size_t)corners * sizeof *out->neighbours);
}

qn_status qn_make_tessellation(const qn_tess_job *job, qn_tessellation **result)
{
    numbering n = {0};
    QN_TRY(number_points(job, &n));
    const qn_polygons *polygons = &job->polygons;
    size_t count = (size_t)polygons->count, corners = (size_t)corner_count(polygons), points = (size_t)n.count;
    size_t sources = (size_t)n.input_count + 2 * (size_t)n.meeting_count,
           coords = points * (size_t)job->contours->dimensions;
    size_t words = coords + 2 * sources + points + 2 * count + 2 + corners * (polygons->neighbours ? 2 : 1);

    /* One block, so that a small polygon costs one trip to the pool. */
    qn_tessellation *made;
    QN_TRY_ALLOC(made, qn_alloc(job->ctx, 1, sizeof *made + 4 * words));
    arrays out = {.points = (float *)(made + 1)};
    out.weights = out.points + coords;
    out.sources = (int32_t *)(out.weights + sources);
    out.source_offsets = out.sources + sources;
    out.offsets = out.source_offsets + points + 1;
    out.contours = out.offsets + count + 1;
    out.corners = out.contours + count;
    out.neighbours = polygons->neighbours ? out.corners + corners : NULL;
    write_points(job, &n, &out);
    write_polygons(polygons, n.numbers, &out);
    *made = (qn_tessellation){out.points,
                              out.offsets,
                              out.corners,
                              out.source_offsets,
                              out.sources,
                              out.weights,
                              out.contours,
                              out.neighbours,
                              n.count,
                              polygons->count,
                              job->contours->dimensions,
                              {job->normal.x, job->normal.y, job->normal.z}};
    *result = made;
    return QN_OK;
}
