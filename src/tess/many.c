/* A batch of shapes, each tessellated whole by one thread. */
#include "base/parallel.h"
#include "quoin/tess.h"

enum { MOST_SHAPES_PER_CHUNK = 32, CHUNKS_PER_THREAD = 8 };

typedef struct batch {
    const qn_contours *shapes;
    const qn_tess_def *def;
    qn_tessellation **results;
    qn_context *children[QN_MAX_THREADS];
    int32_t failures[QN_MAX_THREADS]; /* per worker, the shape that its error is about, or -1 */
    atomic_int first_failure;
} batch;

static void tessellate_chunk(void *user, qn_chunk chunk)
{
    batch *b = user;
    for (int32_t i = chunk.begin; i < chunk.end && i < atomic_load(&b->first_failure); i++) {
        if (qn_tessellate(b->children[chunk.worker], &b->shapes[i], b->def, &b->results[i]) != QN_OK) {
            b->failures[chunk.worker] = i;
            qn_note_lowest(&b->first_failure, i);
        }
    }
}

static qn_status run(qn_context *ctx, batch *b, int32_t count)
{
    int32_t share = count / (CHUNKS_PER_THREAD * ctx->def.threads);
    int32_t grain = QN_MAX(1, QN_MIN(share, MOST_SHAPES_PER_CHUNK)), workers = qn_worker_count(ctx, count, grain);
    for (int32_t worker = 0; worker < workers; worker++) {
        b->failures[worker] = -1;
        QN_TRY(qn_context_open_child(ctx, &b->children[worker]));
    }
    QN_TRY(qn_parallel_for(ctx, count, grain, tessellate_chunk, b));
    for (int32_t worker = 0; worker < workers; worker++) {
        const qn_error *error = &b->children[worker]->messages.error;
        if (b->failures[worker] == atomic_load(&b->first_failure))
            return qn_fail(ctx, error->status, "shape %d: %s", b->failures[worker], error->cause);
    }
    return QN_OK;
}

qn_status qn_tessellate_many(qn_context *ctx, const qn_contours *shapes, int32_t count, const qn_tess_def *def,
                             qn_tessellation **results)
{
    if (count < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the count of shapes is negative");
    for (int32_t i = 0; i < count; i++)
        results[i] = NULL;
    batch b = {.shapes = shapes, .def = def, .results = results, .first_failure = INT32_MAX};
    qn_status status = run(ctx, &b, count);
    for (int32_t worker = 0; worker < ctx->def.threads; worker++)
        qn_release(b.children[worker]);
    for (int32_t i = 0; i < count && status != QN_OK; i++)
        qn_release_at(&results[i]);
    return status;
}
