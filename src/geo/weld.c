#include "geo/weld.h"

#include "base/parallel.h"
#include "geo/collapsed.h"
#include "geo/members.h"
#include "geo/normals.h"
#include "geo/promote.h"
#include "geo/transfer.h"
#include "spatial/cluster.h"

typedef struct welding {
    const qn_snapshot *source;
    qn_clusters clusters;
    /* Masks of the joined points, which are null unless there is an `N` to keep true. */
    uint8_t *bent;     /* a face at it has changed shape */
    uint8_t *disputed; /* that, or its parts had different normals */
} welding;

typedef struct renumber_job {
    const int32_t *from, *numbers;
    int32_t *to;
} renumber_job;

static void renumber_vertices(void *user, qn_chunk chunk)
{
    const renumber_job job = *(renumber_job *)user;
#pragma GCC unroll 4
    for (int32_t v = chunk.begin; v < chunk.end; v++)
        job.to[v] = job.numbers[job.from[v]];
}

static qn_status join_topology(qn_context *ctx, const welding *w, qn_topology **topology)
{
    const qn_topology *old = w->source->topology;
    QN_OWNED qn_topology *made = NULL;
    QN_TRY(qn_topology_create(ctx, w->clusters.count, old->vertex_count, old->prim_count, &made));
    QN_REPLACE(made->offsets, qn_retain(old->offsets));
    made->open = qn_retain(old->open);
    QN_TRY(qn_parallel_for(ctx, old->vertex_count, 4 * QN_GRAIN, renumber_vertices,
                           &(renumber_job){old->vertex_points, w->clusters.numbers, made->vertex_points}));
    QN_REPLACE(*topology, QN_TAKE(made));
    return QN_OK;
}

static qn_status join_group(qn_context *ctx, const int32_t *numbers, qn_field *group)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_column *old = group->values;
    uint64_t *keys;
    int32_t count = 0;
    QN_TRY(qn_check_budget(ctx));
    QN_SCRATCH(ctx, keys, group->domain == QN_EDGE ? old->count : qn_runs_total(old));
    for (int32_t i = 0; i < old->count; i++) {
        if (group->domain == QN_EDGE) {
            const qn_edge *edge = qn_column_at(old, i);
            keys[count] = qn_edge_key(numbers[edge->a], numbers[edge->b]);
            count += numbers[edge->a] != numbers[edge->b];
            continue;
        }
        const qn_range *run = qn_column_at(old, i);
        for (int32_t point = run->begin; point < run->end; point++)
            keys[count++] = (uint64_t)numbers[point];
    }
    qn_column *members;
    QN_TRY(qn_members_from_keys(ctx, group->domain, keys, count, &members));
    QN_REPLACE(group->values, members);
    return QN_OK;
}

/* `geo` starts as a copy of the source. */
static qn_status join_points(qn_context *ctx, const welding *w, qn_snapshot *geo)
{
    QN_TRY(join_topology(ctx, w, &geo->topology));
    for (int32_t i = 0; i < geo->attribs.count; i++) {
        if (geo->attribs.fields[i].domain != QN_POINT)
            continue;
        QN_OWNED_FIELD joined = {0};
        QN_TRY(qn_transfer_attrib(ctx, &geo->attribs.fields[i], &(qn_origins){.sources = w->clusters.survivors},
                                  w->clusters.count, &joined));
        qn_table_put(&geo->attribs, &joined);
    }
    for (int32_t i = 0; i < geo->groups.count; i++)
        if (geo->groups.fields[i].domain == QN_POINT || geo->groups.fields[i].domain == QN_EDGE)
            QN_TRY(join_group(ctx, w->clusters.numbers, &geo->groups.fields[i]));
    return QN_OK;
}

/* Sums offsets from the survivor, so a coordinate that all parts share stays exact. */
static qn_status move_to_means(qn_context *ctx, const welding *w, qn_vec3 *joined)
{
    QN_SCRATCH_SCOPE(ctx);
    struct {
        qn_dvec3 offset;
        double parts;
    } * sums;
    QN_SCRATCH(ctx, sums, w->clusters.count);
    memset(sums, 0, (size_t)w->clusters.count * sizeof *sums);
    const qn_vec3 *old = qn_positions(w->source);
    for (int32_t i = 0; i < w->source->topology->point_count; i++) {
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        int32_t number = w->clusters.numbers[i];
        qn_dvec3 offset = qn_dvec3_between(joined[number], old[i]);
        sums[number].offset = qn_dvec3_add(sums[number].offset, offset);
        sums[number].parts++;
    }
    for (int32_t i = 0; i < w->clusters.count; i++) {
        qn_dvec3 sum = sums[i].offset;
        if (qn_dvec3_dot(sum, sum) > 0)
            joined[i] =
                (qn_vec3){(float)(joined[i].x + sum.x / sums[i].parts), (float)(joined[i].y + sum.y / sums[i].parts),
                          (float)(joined[i].z + sum.z / sums[i].parts)};
    }
    return QN_OK;
}

typedef struct bent_job {
    const welding *w;
    const qn_snapshot *joined;
} bent_job;

static void mark_bent(void *user, qn_chunk chunk)
{
    const bent_job *job = user;
    const qn_topology *old = job->w->source->topology;
    const qn_vec3 *before = qn_positions(job->w->source), *after = qn_positions(job->joined);
    const int32_t *points = job->joined->topology->vertex_points;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(old, prim);
        bool moved = false;
        for (int32_t v = face.begin; v < face.end && !qn_prim_is_open(old, prim); v++)
            moved |= !qn_vec3_equal(before[old->vertex_points[v]], after[points[v]]);
        for (int32_t v = face.begin; v < face.end && moved; v++)
            qn_mark(job->w->bent, points[v], 1);
    }
}

static qn_status find_stale_normals(qn_context *ctx, welding *w, const qn_snapshot *joined)
{
    size_t count = (size_t)w->clusters.count;
    QN_SCRATCH(ctx, w->bent, count);
    QN_SCRATCH(ctx, w->disputed, count);
    memset(w->bent, 0, count);
    if (w->clusters.spread)
        QN_TRY(qn_parallel_for(ctx, joined->topology->prim_count, QN_GRAIN, mark_bent, &(bent_job){w, joined}));
    memcpy(w->disputed, w->bent, count);

    const qn_field *old = qn_table_find(&w->source->attribs, QN_POINT, "N");
    const qn_vec3 *normals = old && old->type == QN_FLOAT3 ? old->values->data : NULL;
    for (int32_t i = 0; normals && i < old->values->count; i++) {
        int32_t number = w->clusters.numbers[i];
        w->disputed[number] |= !qn_vec3_equal(normals[i], normals[w->clusters.survivors[number]]);
    }
    return QN_OK;
}

/* Closes up a mask over the points that stay. */
static void pack_in_place(uint8_t *mask, const uint8_t *stays, int32_t count)
{
    for (int32_t i = 0, next = 0; mask && i < count; next += stays[i++])
        mask[next] = mask[i];
}

static qn_status drop_collapsed(qn_context *ctx, const welding *w, const uint8_t *selected, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    uint8_t *still_selected = NULL;
    if (selected) {
        QN_SCRATCH(ctx, still_selected, w->clusters.count);
        for (int32_t i = 0; i < w->clusters.count; i++)
            still_selected[i] = selected[w->clusters.survivors[i]];
    }
    qn_kept kept;
    QN_TRY(qn_find_collapsed(ctx, (*geo)->topology, still_selected, &kept));
    if (!kept.prims)
        return QN_OK;
    qn_snapshot *rest;
    QN_TRY(qn_subset(ctx, *geo, &kept, &rest));
    QN_REPLACE(*geo, rest);
    pack_in_place(w->bent, kept.points, w->clusters.count);
    pack_in_place(w->disputed, kept.points, w->clusters.count);
    return QN_OK;
}

qn_status qn_weld(qn_context *ctx, const qn_snapshot *source, const qn_weld_def *def, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    welding w = {.source = source};
    const qn_clustering input = {qn_positions(source), def->selected, source->topology->point_count, def->distance};
    QN_TRY(qn_require_finite(ctx, source));
    QN_TRY(qn_cluster_points(ctx, &input, &w.clusters));

    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_snapshot_copy(ctx, source, &made));
    if (w.clusters.count < input.count) {
        QN_TRY(join_points(ctx, &w, made));
        if (w.clusters.spread)
            QN_TRY(move_to_means(ctx, &w, qn_positions(made)));
        if (qn_lookup_attrib(source, "N"))
            QN_TRY(find_stale_normals(ctx, &w, made));
    }
    if (!def->keep_collapsed)
        QN_TRY(drop_collapsed(ctx, &w, def->selected, &made));
    for (qn_domain domain = QN_POINT; w.bent && domain <= QN_DETAIL; domain++)
        QN_TRY(qn_refresh_normals_at(ctx, made, domain, domain == QN_POINT ? w.disputed : w.bent));
    *geo = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_weld_into(qn_context *ctx, const int32_t *targets, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    welding w = {.source = *geo};
    int32_t count = (*geo)->topology->point_count;
    QN_SCRATCH(ctx, w.clusters.numbers, count);
    QN_SCRATCH(ctx, w.clusters.survivors, count);
    for (int32_t point = 0; point < count; point++) {
        if (targets[point] < 0 || targets[point] == point) {
            w.clusters.numbers[point] = w.clusters.count;
            w.clusters.survivors[w.clusters.count++] = point;
        }
    }
    for (int32_t point = 0; point < count; point++)
        if (targets[point] >= 0)
            w.clusters.numbers[point] = w.clusters.numbers[targets[point]];

    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_snapshot_copy(ctx, *geo, &made));
    QN_TRY(join_points(ctx, &w, made));
    QN_TRY(drop_collapsed(ctx, &w, NULL, &made));
    QN_REPLACE(*geo, QN_TAKE(made));
    return QN_OK;
}

static bool parts_agree(const qn_clusters *clusters, const qn_column *values)
{
    for (int32_t i = 0; i < values->count; i++) {
        int32_t survivor = clusters->survivors[clusters->numbers[i]];
        if (survivor != i &&
            memcmp(qn_column_at(values, i), qn_column_at(values, survivor), (size_t)values->stride) != 0)
            return false;
    }
    return true;
}

static qn_status keep_differences(qn_context *ctx, const welding *w, qn_snapshot *joined)
{
    const qn_table *attribs = &w->source->attribs;
    for (const qn_field *old = attribs->fields + 1; old < attribs->fields + attribs->count; old++) {
        QN_TRY(qn_check_budget(ctx));
        if (old->domain != QN_POINT || qn_table_find(attribs, QN_VERTEX, old->name) ||
            parts_agree(&w->clusters, old->values))
            continue;
        QN_OWNED_FIELD moved = {0};
        bool has_loose;
        QN_TRY(qn_promote_attrib(ctx, w->source, old, QN_VERTEX, old->type, &moved));
        QN_TRY(qn_has_loose_points(ctx, joined, &has_loose));
        if (!has_loose)
            qn_table_remove(&joined->attribs, old->id);
        QN_TRY(qn_put_attrib(ctx, joined, &moved));
    }
    return QN_OK;
}

qn_status qn_weld_losslessly(qn_context *ctx, const qn_snapshot *source, const uint8_t *selected, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    welding w = {.source = source};
    const qn_clustering input = {qn_positions(source), selected, source->topology->point_count, 0};
    QN_TRY(qn_require_finite(ctx, source));
    QN_TRY(qn_cluster_points(ctx, &input, &w.clusters));

    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_snapshot_copy(ctx, source, &made));
    if (w.clusters.count < input.count) {
        QN_TRY(join_points(ctx, &w, made));
        QN_TRY(keep_differences(ctx, &w, made));
    }
    *geo = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_weld_corners(qn_context *ctx, const qn_snapshot *source, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    uint8_t *used;
    QN_TRY(qn_mark_used_points(ctx, source->topology, &used));
    return qn_weld_losslessly(ctx, source, used, geo);
}
