/* From the caller's contours to a graph in the plane. */
#include "base/simd.h"
#include "tess/job.h"

static qn_dvec3 input_point(const qn_contours *contours, int32_t point)
{
    const float *p = contours->points + (size_t)point * (size_t)contours->dimensions;
    return (qn_dvec3){p[0], p[1], contours->dimensions == 3 ? p[2] : 0};
}

/* How many come before the first that is not finite. */
static int32_t count_finite(const float *values, int32_t count)
{
    int32_t whole = count / 4 * 4;
    qn_f4 zeros = {0};
    for (int32_t i = 0; i < whole; i += 4)
        zeros += 0 * qn_f4_load(values + i);
    int32_t finite = zeros[0] + zeros[1] + zeros[2] + zeros[3] == 0 ? whole : 0;
    while (finite < count && isfinite(values[finite]))
        finite++;
    return finite;
}

static qn_status check_contours(qn_context *ctx, const qn_contours *contours, int32_t *point_count)
{
    if (contours->dimensions != 2 && contours->dimensions != 3)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "contours have 2 or 3 dimensions, not %d", contours->dimensions);
    if (contours->count < 0 || (contours->count > 0 && (!contours->offsets || contours->offsets[0] != 0)))
        return qn_fail(ctx, QN_ERROR_ARGUMENT,
                       "contours need a count that is not negative, and offsets that start at 0");
    for (int32_t i = 1; i <= contours->count; i++)
        if (contours->offsets[i] < contours->offsets[i - 1])
            return qn_fail(ctx, QN_ERROR_ARGUMENT, "offsets[%d] is below the offset before it", i);
    *point_count = contours->count > 0 ? contours->offsets[contours->count] : 0;
    if (*point_count > 0 && !contours->points)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the contours have offsets, but no points");
    QN_TRY(qn_check_count(ctx, *point_count, "points"));
    int32_t floats = *point_count * contours->dimensions, finite = count_finite(contours->points, floats);
    if (finite < floats)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "point %d of the contours is not finite", finite / contours->dimensions);
    return QN_OK;
}

/* To either side. Each triangle of a fan is turned to agree with those before it, so areas cannot cancel. */
static qn_dvec3 plane_normal(const qn_contours *contours)
{
    qn_dvec3 sum = {0};
    for (int32_t c = 0; c < contours->count && contours->dimensions == 3; c++) {
        qn_dvec3 spoke = {0};
        for (int32_t i = contours->offsets[c] + 1; i < contours->offsets[c + 1]; i++) {
            qn_dvec3 next = qn_dvec3_sub(input_point(contours, i), input_point(contours, contours->offsets[c]));
            qn_dvec3 part = qn_dvec3_cross(spoke, next);
            sum = qn_dvec3_dot(sum, part) < 0 ? qn_dvec3_sub(sum, part) : qn_dvec3_add(sum, part);
            spoke = next;
        }
    }
    /* With no area to choose a side, the normal points up its main axis. */
    double main = fabs(sum.z) >= fmax(fabs(sum.x), fabs(sum.y)) ? sum.z : fabs(sum.x) > fabs(sum.y) ? sum.x : sum.y;
    return main > 0 ? sum : main < 0 ? qn_dvec3_sub((qn_dvec3){0}, sum) : (qn_dvec3){0, 0, 1};
}

static void project(qn_tess_job *job, qn_dvec3 normal)
{
    const float *points = job->contours->points;
    size_t step = (size_t)job->contours->dimensions;
    job->projection = qn_projection_along(normal);
    if (step == 2 && job->projection.x == 0 && job->input_count > 0) {
        memcpy(job->flat, points, (size_t)job->input_count * sizeof *job->flat);
        return;
    }
    for (int32_t i = 0; i < job->input_count; i++, points += step)
        job->flat[i] = (qn_point2){points[job->projection.x], points[job->projection.y]};
}

static double total_area(const qn_tess_job *job)
{
    double sum = 0, size = 0;
    for (int32_t c = 0; c < job->contours->count; c++) {
        const qn_point2 *first = job->flat + job->contours->offsets[c],
                        *end = job->flat + job->contours->offsets[c + 1];
        for (const qn_point2 *p = first + 1; p + 1 < end; p++) {
            double left = ((double)p[0].x - first->x) * ((double)p[1].y - first->y);
            double right = ((double)p[0].y - first->y) * ((double)p[1].x - first->x);
            sum += left - right;
            size += fabs(left) + fabs(right);
        }
    }
    return fabs(sum) > 0x1p-50 * size ? sum : 0;
}

static void choose_plane(qn_tess_job *job)
{
    qn_dvec3 given = {job->def.normal[0], job->def.normal[1], job->def.normal[2]};
    int32_t axes_given = (given.x != 0) + (given.y != 0) + (given.z != 0);

    /* A normal along an axis says how to look at contours that are not flat. Any other may only be roughly right, and
     * then it just picks the side. */
    qn_dvec3 normal = axes_given == 1 && job->contours->dimensions == 3 ? given : plane_normal(job->contours);
    if (qn_dvec3_dot(normal, given) < 0)
        normal = qn_dvec3_sub((qn_dvec3){0}, normal);
    project(job, normal);
    if (axes_given == 0 && total_area(job) < 0) {
        normal = qn_dvec3_sub((qn_dvec3){0}, normal);
        project(job, normal);
    }
    job->normal = qn_dvec3_unit(normal);
}

static void connect_contour(qn_tess_job *job, int32_t contour)
{
    int32_t first = job->contours->offsets[contour], end = job->contours->offsets[contour + 1];
    int32_t turn = qn_ring_orientation(job->flat + first, end - first);
    bool reversed = qn_winding_of_turn(&job->def, turn) != turn;
    qn_graph_edge like = {.winding = reversed ? -1 : 1, .owners = {turn < 0 ? contour : -1, turn < 0 ? -1 : contour}};
    qn_graph_edge *edge = job->graph.edges + job->graph.edge_count;
    const int32_t *numbers = job->numbers;
    like.origin = end - 1;
    for (int32_t next = first; next < end; like.origin = next++)
        edge = qn_graph_connect(edge, numbers[like.origin], numbers[next], &like);
    job->graph.edge_count = (int32_t)(edge - job->graph.edges);
}

qn_status qn_flatten_contours(qn_tess_job *job)
{
    QN_TRY(check_contours(job->ctx, job->contours, &job->input_count));
    QN_SCRATCH(job->ctx, job->flat, job->input_count);
    choose_plane(job);
    return QN_OK;
}

qn_status qn_connect_contours(qn_tess_job *job)
{
    qn_context *ctx = job->ctx;
    int32_t count = job->input_count;
    QN_SCRATCH(ctx, job->numbers, count);
    QN_SCRATCH(ctx, job->graph.points, count);
    QN_SCRATCH(ctx, job->graph.edges, count);

    QN_SCRATCH_SCOPE(ctx);
    char *scratch;
    QN_SCRATCH(ctx, scratch, qn_sort_points_scratch_size(count));
    qn_sort_points(ctx->def.simd, job->flat, count, scratch, &job->graph, job->numbers);
    for (int32_t contour = 0; contour < job->contours->count; contour++)
        connect_contour(job, contour);
    return QN_OK;
}
