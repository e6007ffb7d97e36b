#include "bake/layout.h"

#include "base/sort.h"
#include "geo/adjacency.h"

enum { RANKS_PER_CHUNK = 1024, LEAST_GROWTH = 64 };

static qn_status match_crowded_point(qn_context *ctx, const qn_sources *sources, qn_layout *layout, int32_t last)
{
    int32_t *links = layout->corner_vertices, count = 0;
    for (int32_t corner = last; corner >= 0; corner = ~links[corner] - 1)
        count++;
    QN_RESERVE(ctx, layout->crowd, count);
    QN_TRY(qn_matcher_reserve(ctx, &layout->matcher, count));
    for (int32_t corner = last, i = count; corner >= 0; corner = ~links[corner] - 1)
        layout->crowd[--i] = corner;

    qn_match_at_point(sources, layout->crowd, count, &layout->matcher);
    for (int32_t i = 0; i < count; i++)
        if (layout->matcher.leaders[i] != i)
            links[layout->crowd[i]] = layout->crowd[layout->matcher.leaders[i]];
    return qn_check_budget(ctx);
}

/* Leaves links in `corner_vertices`. */
static qn_status match(qn_context *ctx, const qn_sources *sources, qn_layout *layout)
{
    int32_t point_count = sources->topology->point_count;
    QN_RESERVE(ctx, layout->heads, point_count);
    qn_parallel_fill(ctx, layout->heads, &(int32_t){0}, sizeof(int32_t), point_count);
    qn_match_job job = {.sources = sources, .heads = layout->heads, .links = layout->corner_vertices};
    QN_TRY(qn_scatter_to_points(ctx, sources->geo, QN_PICK(ctx->def.simd, qn_match_corners), &job));
    if (!atomic_load(&job.any_crowded))
        return QN_OK;
    for (int32_t point = 0; point < point_count; point++)
        if (job.heads[point] & QN_CROWDED)
            QN_TRY(match_crowded_point(ctx, sources, layout, (job.heads[point] & ~QN_CROWDED) - 1));
    return QN_OK;
}

static qn_status list_loose_points(qn_context *ctx, int32_t point_count, qn_layout *layout)
{
    int32_t count = 0;
    for (int32_t point = 0; point < point_count; point++)
        count += layout->heads[point] == 0;
    QN_RESERVE(ctx, layout->loose_points, count);
    for (int32_t point = 0, listed = 0; listed < count; point++) {
        layout->loose_points[listed] = point;
        listed += layout->heads[point] == 0;
    }
    layout->loose_count = count;
    return QN_OK;
}

static qn_status number(qn_context *ctx, int32_t rank_count, qn_layout *layout)
{
    QN_RESERVE(ctx, layout->ranks, rank_count);
    qn_number_job job = {layout->corner_vertices, layout->ranks, layout->vertex_corners};
    QN_TRY(qn_parallel_for(ctx, rank_count, RANKS_PER_CHUNK, QN_PICK(ctx->def.simd, qn_find_leaders), &job));
    int32_t total = layout->loose_count;
    for (int32_t rank = 0; rank < rank_count; rank++) {
        int32_t own = job.ranks[rank].before;
        job.ranks[rank].before = total;
        total += own;
    }
    layout->vertex_count = total;
    return qn_parallel_for(ctx, rank_count, RANKS_PER_CHUNK, QN_PICK(ctx->def.simd, qn_number_corners), &job);
}

qn_status qn_layout_pack(qn_context *ctx, const qn_sources *sources, bool with_loose_points, qn_layout *layout)
{
    int32_t corner_count = sources->topology->vertex_count, rank_count = qn_chunk_count(corner_count, QN_RANK_WIDTH);
    QN_RESERVE(ctx, layout->corner_vertices, rank_count * QN_RANK_WIDTH);
    for (int32_t corner = corner_count; corner < rank_count * QN_RANK_WIDTH; corner++)
        layout->corner_vertices[corner] = 0;
    QN_TRY(match(ctx, sources, layout));

    layout->loose_count = 0;
    if (with_loose_points)
        QN_TRY(list_loose_points(ctx, sources->topology->point_count, layout));
    int32_t most = layout->loose_count + corner_count;
    QN_RESERVE(ctx, layout->vertex_corners, most);
    QN_TRY(number(ctx, rank_count, layout));

    /* Spare vertices must never be the reason for wider indices. */
    int32_t count = layout->vertex_count;
    if (count <= QN_MOST_SHORT_VERTICES)
        most = QN_MIN(most, QN_MOST_SHORT_VERTICES);
    layout->capacity = sources->key_count == 0 ? count : QN_MIN(most, count + count / 4 + LEAST_GROWTH);
    layout->first_spare = -1;
    layout->spare_count = 0;
    return QN_OK;
}

void qn_layout_clear(qn_layout *layout)
{
    qn_release(layout->corner_vertices);
    qn_release(layout->vertex_corners);
    qn_release(layout->loose_points);
    qn_release(layout->heads);
    qn_release(layout->ranks);
    qn_release(layout->crowd);
    qn_matcher_clear(&layout->matcher);
}

int32_t qn_layout_take_vertex(qn_layout *layout)
{
    int32_t vertex = layout->first_spare;
    if (vertex < 0)
        return layout->vertex_count < layout->capacity ? layout->vertex_count++ : -1;
    layout->first_spare = ~layout->vertex_corners[vertex] - 1;
    layout->spare_count--;
    return vertex;
}

void qn_layout_spare_vertex(qn_layout *layout, int32_t vertex)
{
    layout->vertex_corners[vertex] = ~(layout->first_spare + 1);
    layout->first_spare = vertex;
    layout->spare_count++;
}

int32_t qn_layout_loose_from(const qn_layout *layout, int32_t point)
{
    return qn_lower_bound(layout->loose_points, layout->loose_count, point);
}
