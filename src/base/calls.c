#include "base/calls.h"

#include "base/crew.h"

typedef struct batch {
    qn_crew *crew;
    qn_call *call;
    void *job;
} batch;

static void make_call(void *user, qn_chunk chunk)
{
    const batch *b = user;
    qn_context *ctx = qn_crew_context(b->crew, chunk.worker);
    QN_SCRATCH_SCOPE(ctx);
    if (qn_crew_wants(b->crew, chunk.index))
        qn_crew_report(b->crew, chunk.worker, chunk.index, b->call(ctx, b->job, chunk.index));
}

qn_status qn_parallel_calls(qn_context *ctx, int32_t count, qn_call *call, void *job)
{
    if (count == 0)
        return QN_OK;
    QN_OWNED qn_crew *crew = NULL;
    QN_TRY(qn_crew_open(ctx, qn_worker_count(ctx, count, 1), true, &crew));
    return qn_crew_finish(crew, qn_parallel_for(ctx, count, 1, make_call, &(batch){crew, call, job}));
}
