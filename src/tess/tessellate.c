/* The tessellator's steps. Most input has no crossings, so the sweep is simply tried first. */
#include "tess/job.h"

/* Bending edges to rounded crossings may make a few new ones, and those are rounded in turn. */
enum { MOST_ROUNDS = 4 };

/* Sets *done unless two edges cross. */
static qn_status try_sweep(qn_tess_job *job, bool *done)
{
    qn_context *ctx = job->ctx;
    size_t points = (size_t)job->graph.point_count;
    qn_arena before = ctx->scratch;
    QN_SCRATCH(ctx, job->triangles.corners, 6 * points);
    QN_SCRATCH(ctx, job->triangles.owners, 2 * points);
    if (qn_needs_walls(&job->def))
        QN_SCRATCH(ctx, job->triangles.walls, 3 * points);

    qn_arena with_results = ctx->scratch;
    char *scratch;
    QN_SCRATCH(ctx, scratch, qn_sweep_scratch_size(job->graph.point_count, job->graph.edge_count));
    qn_pace pace = {.ctx = ctx};
    *done = qn_sweep(&job->graph, job->def.rule, scratch, &pace, &job->triangles);
    qn_arena_rewind(&ctx->scratch, *done ? with_results : before);
    return pace.stopped == QN_OK ? QN_OK : qn_fail_stopped(ctx, pace.stopped);
}

static qn_status round_and_sweep(qn_tess_job *job, const qn_crossings *crossings, qn_rounding rounding, bool *done)
{
    const qn_plane_graph crossed = job->graph;
    QN_TRY(qn_round_crossings(job->ctx, &crossed, crossings, rounding, job->numbers, job->input_count, &job->graph));
    return try_sweep(job, done);
}

/* Gives up unless each round leaves far fewer crossings than the last, so the work is bounded by the first. */
static qn_status try_rounding(qn_tess_job *job, const qn_crossings *crossings, bool *done)
{
    QN_TRY(round_and_sweep(job, crossings, job->rounding, done));
    for (int32_t round = 1, last = crossings->pair_count; round < MOST_ROUNDS && !*done; round++) {
        QN_OWNED_CROSSINGS fresh = {0};
        int32_t most = last / 4 + 4;
        QN_TRY(qn_find_crossings(job->ctx, &job->graph, most, &fresh));
        if (fresh.pair_count > most)
            break;
        QN_TRY(round_and_sweep(job, &fresh, QN_ROUND_PAIRS, done));
        last = fresh.pair_count;
    }
    return QN_OK;
}

/* Each way of rounding starts from the input, and disturbs it more than the one before. The sweep checks the result. */
static qn_status resolve_crossings(qn_tess_job *job)
{
    qn_context *ctx = job->ctx;
    QN_OWNED_CROSSINGS crossings = {0};
    QN_TRY(qn_find_crossings(ctx, &job->graph, INT32_MAX, &crossings));
    const qn_plane_graph input = job->graph;
    const int32_t *input_numbers = job->numbers;
    QN_SCRATCH(ctx, job->numbers, job->input_count);

    const qn_arena mark = ctx->scratch;
    for (job->rounding = QN_ROUND_PAIRS; job->rounding <= QN_SNAP_TO_GRID; job->rounding++) {
        bool done;
        job->graph = input;
        memcpy(job->numbers, input_numbers, (size_t)job->input_count * sizeof *job->numbers);
        QN_TRY(try_rounding(job, &crossings, &done));
        if (done)
            return QN_OK;
        qn_arena_rewind(&ctx->scratch, mark);
    }
    return qn_fail(ctx, QN_ERROR_GEOMETRY, "snap rounding left edges that cross, which is a fault in Quoin");
}

static qn_status sweep_contours(qn_tess_job *job)
{
    bool done;
    QN_TRY(qn_connect_contours(job));
    QN_TRY(try_sweep(job, &done));
    if (!done)
        QN_TRY(resolve_crossings(job));
    QN_TRY(qn_check_count(job->ctx, job->triangles.count, "triangles"));
    return qn_shape_polygons(job);
}

static qn_status check_def(qn_context *ctx, const qn_tess_def *def)
{
    if (def->rule > QN_WINDING_ABS_GEQ_TWO || def->orientation > QN_CLOCKWISE || def->output > QN_TESS_BOUNDARY)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the rule, orientation or output is not a known one");
    if (def->max_corners != 0 && def->max_corners < 3)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "max_corners is %d, but must be at least 3", def->max_corners);
    if (!qn_vec3_is_finite((qn_vec3){def->normal[0], def->normal[1], def->normal[2]}))
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the normal is not finite");
    return QN_OK;
}

qn_status qn_tessellate(qn_context *ctx, const qn_contours *contours, const qn_tess_def *def, qn_tessellation **result)
{
    QN_ENTER(ctx);
    qn_tess_job job = {.ctx = ctx, .contours = contours, .def = def ? *def : (qn_tess_def){0}};
    bool done;
    QN_TRY(check_def(ctx, &job.def));
    QN_TRY(qn_check_budget(ctx));
    QN_TRY(qn_flatten_contours(&job));
    QN_TRY(qn_try_fan(&job, &done));
    if (!done)
        QN_TRY(sweep_contours(&job));
    return qn_make_tessellation(&job, result);
}

void qn_tessellation_release(qn_tessellation *result)
{
    qn_release(result);
}
