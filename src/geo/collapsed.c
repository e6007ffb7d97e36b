#include "geo/collapsed.h"

#include "base/parallel.h"
#include "geo/members.h"

typedef struct collapse_job {
    const qn_topology *topology;
    const uint8_t *selected;
    uint8_t *points, *vertices, *prims; /* what stays */
    int32_t *trail;                     /* per vertex */
    uint8_t any_doubtful, mark;
} collapse_job;

/* Whether a primitive is short, or comes back to a point within two steps. No other can lose anything. */
QN_INLINE bool is_doubtful(const int32_t *points, int32_t size)
{
    if (size < 3)
        return true;
    int32_t before = points[size - 2], last = points[size - 1], repeats = 0;
    for (int32_t i = 0; i < size; i++) {
        repeats |= (points[i] == last) | (points[i] == before);
        before = last;
        last = points[i];
    }
    return repeats;
}

static void look_for_doubt(void *user, qn_chunk chunk)
{
    collapse_job *job = user;
    const int32_t *offsets = job->topology->offsets, *points = job->topology->vertex_points;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        if (is_doubtful(points + offsets[prim], offsets[prim + 1] - offsets[prim])) {
            qn_mark(&job->any_doubtful, 0, 1);
            return;
        }
    }
}

/* Walks round a face, and rubs out each step that the next takes back. */
static bool only_retraces(const int32_t *points, int32_t size, int32_t *trail)
{
    int32_t length = 0;
    for (int32_t i = 0; i < size; i++) {
        if (length > 1 && trail[length - 2] == points[i])
            length--;
        else if (length == 0 || trail[length - 1] != points[i])
            trail[length++] = points[i];
    }
    return length < 3;
}

static bool has_selected_point(const uint8_t *selected, const int32_t *points, int32_t size)
{
    for (int32_t i = 0; selected && i < size; i++)
        if (selected[points[i]])
            return true;
    return !selected;
}

/* Clears the repeats in `stays`, and returns how many vertices are left. The first always is. */
static int32_t drop_repeats(const int32_t *points, int32_t size, bool open, uint8_t *stays)
{
    int32_t left = size;
    for (; !open && size > 1 && points[size - 1] == points[0]; left--)
        stays[--size] = 0;
    for (int32_t i = 1; i < size; i++) {
        stays[i] = points[i] != points[i - 1];
        left -= !stays[i];
    }
    return left;
}

static void decide_prims(void *user, qn_chunk chunk)
{
    const collapse_job job = *(collapse_job *)user;
    const qn_topology *t = job.topology;
    memset(job.vertices + t->offsets[chunk.begin], 1, (size_t)(t->offsets[chunk.end] - t->offsets[chunk.begin]));
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        int32_t first = t->offsets[prim], size = t->offsets[prim + 1] - first;
        const int32_t *points = t->vertex_points + first;
        job.prims[prim] = 1;
        if (!is_doubtful(points, size) || !has_selected_point(job.selected, points, size))
            continue;
        bool open = qn_prim_is_open(t, prim);
        int32_t left = drop_repeats(points, size, open, job.vertices + first);
        job.prims[prim] = open ? left >= 2 : !only_retraces(points, size, job.trail + first);
    }
}

/* Gives `mark` to the points of the primitives whose own fate is `mark`. */
static void mark_points(void *user, qn_chunk chunk)
{
    const collapse_job job = *(collapse_job *)user;
    const int32_t *offsets = job.topology->offsets, *points = job.topology->vertex_points;
    for (qn_range run = {0, chunk.begin}; qn_next_run(job.prims, job.mark, chunk.end, &run);)
        for (int32_t v = offsets[run.begin], end = offsets[run.end]; v < end; v++)
            qn_mark(job.points, points[v], job.mark);
}

qn_status qn_find_collapsed(qn_context *ctx, const qn_topology *topology, const uint8_t *selected, qn_kept *kept)
{
    collapse_job job = {.topology = topology, .selected = selected};
    *kept = (qn_kept){0};
    QN_TRY(qn_parallel_for(ctx, topology->prim_count, QN_GRAIN, look_for_doubt, &job));
    if (!job.any_doubtful)
        return QN_OK;

    QN_SCRATCH(ctx, job.points, topology->point_count);
    QN_SCRATCH(ctx, job.vertices, topology->vertex_count);
    QN_SCRATCH(ctx, job.prims, topology->prim_count);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, job.trail, topology->vertex_count);
    QN_TRY(qn_parallel_for(ctx, topology->prim_count, QN_GRAIN, decide_prims, &job));
    memset(job.points, 1, (size_t)topology->point_count);
    for (job.mark = 0; job.mark <= 1; job.mark++)
        QN_TRY(qn_parallel_for(ctx, topology->prim_count, QN_GRAIN, mark_points, &job));
    *kept = (qn_kept){job.points, job.prims, job.vertices};
    return QN_OK;
}
