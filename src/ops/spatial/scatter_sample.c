/* Samples are first dealt to blocks, by exact binomial splits, and then drawn within each block. That is the same
 * distribution as drawing each from the whole surface, but it reads the surface in order. */
#include "ops/spatial/scatter_sample.h"

#include "base/random.h"

/* In the tree, node i has the children 2i and 2i + 1, and the blocks are the leaves. */
static qn_status deal_to_blocks(qn_context *ctx, qn_sampler *sampler, int32_t count)
{
    int32_t blocks = qn_chunk_count(sampler->piece_count, QN_SAMPLE_BLOCK), *dealt;
    double *totals;
    QN_SCRATCH(ctx, totals, 2 * blocks);
    QN_SCRATCH(ctx, dealt, 2 * blocks + 1);
    memcpy(totals + blocks, sampler->block_totals, (size_t)blocks * sizeof *totals);
    for (int32_t node = blocks - 1; node > 0; node--)
        totals[node] = totals[2 * node] + totals[2 * node + 1];

    uint64_t state = qn_random_key(sampler->seed, QN_STREAM_BLOCK);
    dealt[1] = count;
    for (int32_t node = 1; node < blocks; node++) {
        if (dealt[node] > QN_GRAIN)
            QN_TRY(qn_check_budget(ctx));
        double chance = dealt[node] ? totals[2 * node] / totals[node] : 0;
        dealt[2 * node] = QN_PICK(ctx->def.simd, qn_draw_binomial)(dealt[node], chance, &state);
        dealt[2 * node + 1] = dealt[node] - dealt[2 * node];
    }
    sampler->block_starts = dealt + blocks;
    qn_prefix_sum(sampler->block_starts, blocks);
    return QN_OK;
}

qn_status qn_weigh_pieces(qn_context *ctx, qn_sampler *sampler, bool *any)
{
    int32_t blocks = qn_chunk_count(sampler->piece_count, QN_SAMPLE_BLOCK);
    QN_SCRATCH(ctx, sampler->weights, (size_t)blocks * QN_SAMPLE_BLOCK);
    QN_SCRATCH(ctx, sampler->block_totals, blocks);
    QN_TRY(qn_parallel_for(ctx, blocks, 32, QN_PICK(ctx->def.simd, qn_weigh_blocks), sampler));
    *any = false;
    for (int32_t i = 0; i < blocks; i++)
        *any |= sampler->block_totals[i] > 0;
    return QN_OK;
}

qn_status qn_sample_pieces(qn_context *ctx, qn_sampler *sampler, int32_t count)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_TRY(deal_to_blocks(ctx, sampler, count));
    return qn_parallel_for(ctx, count, QN_GRAIN, QN_PICK(ctx->def.simd, qn_draw_samples), sampler);
}
