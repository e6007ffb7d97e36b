/* Checking geometry, and making snapshots from arrays that a caller hands in. */
#include "base/parallel.h"
#include "geo/edges.h"
#include "geo/members.h"
#include "geo/transfer.h"

typedef struct range_job {
    const int32_t *values;
    int32_t lowest, bound;
    atomic_int fault;
} range_job;

static void find_out_of_range(void *user, qn_chunk chunk)
{
    range_job *job = user;
    const int32_t *values = job->values;
    const uint32_t lowest = (uint32_t)job->lowest, span = (uint32_t)job->bound - lowest;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        if ((uint32_t)values[i] - lowest >= span) {
            qn_note_lowest(&job->fault, i);
            return;
        }
    }
}

/* Each of the values, called `what`, must be at least `lowest` and below `bound`. */
static qn_status check_range(qn_context *ctx, const char *what, const int32_t *values, int32_t count, int32_t lowest,
                             int32_t bound)
{
    range_job job = {values, lowest, bound, INT32_MAX};
    QN_TRY(qn_parallel_for(ctx, count, 8 * QN_GRAIN, find_out_of_range, &job));
    int32_t fault = job.fault;
    if (fault != INT32_MAX)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "%s[%d] is %d, but there are %d to choose from", what, fault,
                       values[fault], bound);
    return QN_OK;
}

static qn_status check_offsets(qn_context *ctx, const int32_t *offsets, int32_t count)
{
    if (offsets[0] != 0)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "offsets[0] is %d, not 0", offsets[0]);
    for (int32_t i = 1; i <= count; i++)
        if (offsets[i] < offsets[i - 1])
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "offsets[%d] is below the offset before it", i);
    return QN_OK;
}

static qn_status check_mesh(qn_context *ctx, const qn_mesh *mesh)
{
    if (mesh->point_count < 0 || mesh->prim_count < 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the mesh has a negative count");
    if (mesh->prim_count == 0)
        return QN_OK;
    QN_TRY(qn_check_count(ctx, mesh->prim_count, "primitives"));
    if (!mesh->offsets || !mesh->vertex_points)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the mesh has primitives, but no offsets or no vertex_points");
    QN_TRY(check_offsets(ctx, mesh->offsets, mesh->prim_count));
    return check_range(ctx, "vertex_points", mesh->vertex_points, mesh->offsets[mesh->prim_count], 0,
                       mesh->point_count);
}

static qn_status copy_mesh(qn_context *ctx, const qn_mesh *mesh, qn_snapshot **geo)
{
    QN_TRY(check_mesh(ctx, mesh));
    size_t prims = (size_t)mesh->prim_count;
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_snapshot_alloc(ctx, mesh->point_count, prims ? mesh->offsets[prims] : 0, mesh->prim_count, &made));
    qn_topology *t = made->topology;
    qn_parallel_copy(ctx, t->offsets, mesh->offsets, prims * sizeof *t->offsets);
    qn_parallel_copy(ctx, t->vertex_points, mesh->vertex_points, (size_t)t->vertex_count * sizeof *t->vertex_points);
    if (mesh->open) {
        QN_NEW(ctx, t->open, prims);
        for (size_t prim = 0; prim < prims; prim++)
            t->open[prim] = mesh->open[prim] != 0;
    }
    if (mesh->positions)
        qn_parallel_copy(ctx, qn_positions(made), mesh->positions, (size_t)t->point_count * sizeof(qn_vec3));
    *geo = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_snapshot_create(qn_context *ctx, const qn_mesh *mesh, qn_snapshot **geo)
{
    if (mesh->point_count > 0 && !mesh->positions)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "the mesh has points, but no positions");
    return copy_mesh(ctx, mesh, geo);
}

static qn_status check_origins(qn_context *ctx, const qn_origins *origins, int32_t count, int32_t source_count)
{
    if (!origins->sources) {
        if (origins->first < 0 || origins->first > source_count)
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "first is %d, but the source has %d", origins->first, source_count);
        return QN_OK;
    }
    if (!origins->offsets)
        return check_range(ctx, "sources", origins->sources, count, -1, source_count);
    if (!origins->weights)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "there are offsets, but no weights");
    QN_TRY(check_offsets(ctx, origins->offsets, count));
    return check_range(ctx, "sources", origins->sources, origins->offsets[count], 0, source_count);
}

qn_status qn_snapshot_transfer(qn_context *ctx, const qn_snapshot *source, const qn_mesh *mesh,
                               const qn_origins *origins, qn_snapshot **geo)
{
    QN_ENTER(ctx);
    QN_OWNED qn_snapshot *bare = NULL;
    QN_TRY(qn_snapshot_expanded(ctx, source, &source));
    QN_TRY(copy_mesh(ctx, mesh, &bare));
    for (qn_domain d = QN_POINT; d <= QN_PRIM; d++)
        if (check_origins(ctx, &origins[d], qn_snapshot_count(bare, d), qn_snapshot_count(source, d)) != QN_OK)
            return qn_error_prefix(ctx, "%s origins: ", qn_domain_name(d));
    QN_TRY(qn_transfer(ctx, source, bare->topology, origins, geo));
    if (mesh->positions)
        qn_table_put(&(*geo)->attribs, &bare->attribs.fields[0]);
    return QN_OK;
}

static qn_status check_attrib(qn_context *ctx, const qn_snapshot *geo, const qn_field *attrib)
{
    const qn_column *values = attrib->values;
    int32_t wanted = qn_snapshot_count(geo, attrib->domain);
    if (values->count != wanted)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "%d values for %d elements", values->count, wanted);
    if (values->stride != qn_type_stride(attrib->type) || !attrib->blobs == qn_type_uses_blobs(attrib->type))
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the storage does not match the type");
    return attrib->blobs ? check_range(ctx, "values", values->data, wanted, 0, attrib->blobs->count) : QN_OK;
}

static qn_status check_runs(qn_context *ctx, const qn_snapshot *geo, const qn_field *group)
{
    const qn_range *runs = group->values->data;
    for (int32_t i = 0, previous_end = -1; i < group->values->count; previous_end = runs[i++].end)
        if (runs[i].begin <= previous_end || runs[i].end <= runs[i].begin ||
            runs[i].end > qn_snapshot_count(geo, group->domain))
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "run %d is empty, out of order or out of range", i);
    return QN_OK;
}

static qn_status check_edges(qn_context *ctx, const qn_snapshot *geo, const qn_field *group)
{
    const qn_edge_list *all;
    QN_TRY(qn_edges_of(ctx, geo, &all));
    const qn_edge *edges = group->values->data;
    for (int32_t i = 0, previous = -1; i < group->values->count; i++) {
        qn_edge e = edges[i];
        int32_t number = e.a >= 0 && e.a < e.b && e.b < geo->topology->point_count ? qn_edge_number(all, e.a, e.b) : -1;
        if (number <= previous)
            return qn_fail(ctx, QN_ERROR_GEOMETRY, "points %d and %d are no edge, or out of order", e.a, e.b);
        previous = number;
    }
    return QN_OK;
}

static qn_status check_own_geometry(qn_context *ctx, const qn_snapshot *geo)
{
    qn_mesh mesh;
    qn_snapshot_mesh(geo, &mesh);
    if (mesh.offsets[mesh.prim_count] != geo->topology->vertex_count)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the last offset is not the vertex count");
    QN_TRY(check_mesh(ctx, &mesh));
    for (int32_t i = 0; i < geo->attribs.count; i++) {
        const qn_field *attrib = &geo->attribs.fields[i];
        if (check_attrib(ctx, geo, attrib) != QN_OK)
            return qn_error_prefix(ctx, "%s attribute '%s': ", qn_domain_name(attrib->domain), attrib->name);
    }
    for (int32_t i = 0; i < geo->groups.count; i++) {
        const qn_field *group = &geo->groups.fields[i];
        if ((group->domain == QN_EDGE ? check_edges : check_runs)(ctx, geo, group) != QN_OK)
            return qn_error_prefix(ctx, "%s group '%s': ", qn_domain_name(group->domain), group->name);
    }
    return qn_require_finite(ctx, geo);
}

qn_status qn_snapshot_validate(qn_context *ctx, const qn_snapshot *geo)
{
    QN_ENTER(ctx);
    for (int32_t i = 0; i < geo->instance_count; i++)
        if (check_own_geometry(ctx, geo->instances[i].source) || check_own_geometry(ctx, geo->instances[i].copies))
            return qn_error_prefix(ctx, "instances %d: ", i);
    return check_own_geometry(ctx, geo);
}
