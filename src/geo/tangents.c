/* Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited", whose conventions texture bakers know as MikkTSpace.
 * Corners share a tangent if they have the same position, normal and uv, and their faces mirror the texture alike. */
#include "geo/tangents.h"

#include "geo/equals.h"
#include "geo/members.h"
#include "geo/promote.h"
#include "geo/scattered.h"
#include "geo/select.h"

/* The unit vector perpendicular to `normal` that is nearest `wanted`; or if there is none, one that `normal` picks. */
QN_INLINE qn_vec3 perpendicular(qn_vec3 wanted, qn_vec3 normal)
{
    qn_dvec3 n = qn_dvec3_of(normal);
    qn_vec3 unit = qn_dvec3_unit(qn_dvec3_cross(qn_dvec3_cross(n, qn_dvec3_of(wanted)), n));
    if (qn_vec3_is_zero(unit)) {
        qn_dvec3 axis = fabs(n.x) > QN_MAX(fabs(n.y), fabs(n.z)) ? (qn_dvec3){0, 0, 1} : (qn_dvec3){1, 0, 0};
        unit = qn_dvec3_unit(qn_dvec3_cross(qn_dvec3_cross(n, axis), n));
    }
    return qn_vec3_is_zero(unit) ? (qn_vec3){1, 0, 0} : unit;
}

typedef struct pool_job {
    qn_adjacency adjacency; /* with equal positions as one point */
    const int32_t *firsts;  /* per vertex, the lowest with its position, normal and uv */
    const qn_vec3 *normals;
    qn_tangent *tangents; /* at first each vertex's own sum */
    qn_vec3 *pools[2];    /* at first vertices: for plain and for mirrored faces */
} pool_job;

static void gather_pools(const pool_job *job, const int32_t *vertices, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t v = vertices[i], first = job->firsts[v];
        if (first == v)
            job->pools[0][v] = job->pools[1][v] = (qn_vec3){0};
        qn_vec3 *pool = &job->pools[job->tangents[v].sign < 0][first];
        *pool = qn_vec3_add(*pool, job->tangents[v].direction);
    }
}

static void pool_tangents(void *user, qn_chunk chunk)
{
    const pool_job job = *(pool_job *)user;
    bool is_scattered = qn_has_scattered_uses(&job.adjacency, chunk);
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        if (is_scattered) {
            qn_fetch_uses_ahead(&job.adjacency, chunk, point, job.firsts, sizeof *job.firsts);
            qn_fetch_uses_ahead(&job.adjacency, chunk, point, job.tangents, sizeof *job.tangents);
            qn_fetch_uses_ahead(&job.adjacency, chunk, point, job.normals, sizeof *job.normals);
        }
        const int32_t *vertices = job.adjacency.point_vertices + job.adjacency.point_offsets[point];
        int32_t count = job.adjacency.point_offsets[point + 1] - job.adjacency.point_offsets[point];
        gather_pools(&job, vertices, count);
        int32_t last = -1; /* the pool that `unit` is from */
        qn_vec3 unit = {0};
        for (int32_t i = 0; i < count; i++) {
            int32_t v = vertices[i], first = job.firsts[v];
            /* A corner with no area in the texture joins whichever pool there is. */
            bool is_mirrored = job.tangents[v].sign == 0
                                   ? qn_vec3_is_zero(job.pools[0][first]) && !qn_vec3_is_zero(job.pools[1][first])
                                   : job.tangents[v].sign < 0;
            if (2 * first + is_mirrored != last)
                unit = perpendicular(job.pools[is_mirrored][first], job.normals[first]);
            last = 2 * first + is_mirrored;
            job.tangents[v] = (qn_tangent){unit, is_mirrored ? -1 : 1};
        }
    }
}

/* For adjacency alone. */
static qn_status join_equal_positions(qn_context *ctx, const qn_snapshot *geo, qn_snapshot **joined)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = geo->topology;
    QN_OWNED qn_column *firsts = NULL;
    QN_TRY(qn_column_create(ctx, t->point_count, sizeof(int32_t), &firsts));
    QN_TRY(qn_first_equal_points(ctx, geo, firsts->data));
    int32_t point = 0;
    while (point < t->point_count && ((const int32_t *)firsts->data)[point] == point)
        point++;
    if (point == t->point_count) {
        *joined = qn_retain(geo);
        return QN_OK;
    }
    QN_OWNED qn_column *vertex_points = NULL;
    QN_TRY(qn_column_gather(ctx, firsts, t->vertex_points, t->vertex_count, NULL, &vertex_points));
    return qn_rewired(ctx, geo, vertex_points->data, t->point_count, joined);
}

qn_status qn_compute_tangents(qn_context *ctx, const qn_snapshot *geo, const qn_field *normals, const qn_field *uvs,
                              qn_column **tangents)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = geo->topology;
    QN_OWNED_FIELD vertex_normals = {0};
    QN_OWNED_FIELD vertex_uvs = {0};
    QN_OWNED qn_snapshot *joined = NULL;
    int32_t *firsts;
    QN_TRY(qn_promote_attrib(ctx, geo, normals, QN_VERTEX, QN_FLOAT3, &vertex_normals));
    QN_TRY(qn_promote_attrib(ctx, geo, uvs, QN_VERTEX, uvs->type, &vertex_uvs));
    QN_TRY(join_equal_positions(ctx, geo, &joined));
    QN_SCRATCH(ctx, firsts, t->vertex_count);
    QN_TRY(qn_first_equal_vertices(ctx, joined, (qn_compared){{vertex_normals.values, vertex_uvs.values}}, firsts));

    QN_OWNED qn_column *made = NULL;
    QN_TRY(qn_column_create(ctx, t->vertex_count, sizeof(qn_tangent), &made));
    qn_tangent_job faces = {geo, NULL, vertex_normals.values, vertex_uvs.values, made->data};
    QN_TRY(qn_snapshot_triangles(ctx, geo, &faces.triangles));
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN / 8, QN_PICK(ctx->def.simd, qn_sum_face_tangents), &faces));

    pool_job job = {.firsts = firsts, .normals = vertex_normals.values->data, .tangents = made->data};
    QN_TRY(qn_snapshot_adjacency(ctx, joined, &job.adjacency));
    QN_SCRATCH(ctx, job.pools[0], t->vertex_count);
    QN_SCRATCH(ctx, job.pools[1], t->vertex_count);
    QN_TRY(qn_parallel_for(ctx, t->point_count, QN_GRAIN / 4, pool_tangents, &job));
    *tangents = QN_TAKE(made);
    return QN_OK;
}

typedef struct turn_job {
    const qn_tangent *old;
    const qn_vec3 *normals;
    qn_tangent *turned;
} turn_job;

static void turn_tangents(void *user, qn_chunk chunk)
{
    const turn_job *job = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        job->turned[i] =
            (qn_tangent){perpendicular(job->old[i].direction, job->normals[i]), job->old[i].sign < 0 ? -1 : 1};
}

static qn_status fresh_tangents(qn_context *ctx, const qn_snapshot *geo, const qn_field *normals, const qn_field *old,
                                qn_column **fresh)
{
    const qn_field *uvs = qn_lookup_attrib(geo, "uv");
    if (qn_table_find(&geo->attribs, QN_VERTEX, "tangent") && qn_holds_uvs(uvs))
        return qn_compute_tangents(ctx, geo, normals, uvs, fresh);
    QN_OWNED_FIELD spread = {0};
    QN_TRY(qn_promote_attrib(ctx, geo, normals, old->domain, QN_FLOAT3, &spread));
    QN_TRY(qn_column_create(ctx, old->values->count, sizeof(qn_tangent), fresh));
    turn_job job = {old->values->data, spread.values->data, (*fresh)->data};
    return qn_parallel_for(ctx, old->values->count, QN_GRAIN / 4, turn_tangents, &job);
}

qn_status qn_refresh_tangents(qn_context *ctx, qn_snapshot *geo, qn_domain domain, uint8_t *mask)
{
    const qn_field *normals = qn_lookup_attrib(geo, "N"), *old = qn_lookup_attrib(geo, "tangent");
    if (!normals || !old || normals->type != QN_FLOAT3 || old->meaning != QN_MEANING_TANGENT)
        return QN_OK;
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED_FIELD tangents = {0};
    QN_OWNED qn_column *fresh = NULL;
    QN_TRY(qn_promote_attrib(ctx, geo, old, qn_common_domain(old->domain, normals->domain), QN_FLOAT4, &tangents));
    QN_TRY(fresh_tangents(ctx, geo, normals, &tangents, &fresh));
    if (mask && tangents.domain != QN_DETAIL) {
        QN_OWNED qn_column *stale = NULL;
        QN_TRY(qn_convert_mask(ctx, geo, domain, QN_POINT, &mask));
        QN_TRY(qn_convert_mask(ctx, geo, QN_POINT, tangents.domain, &mask));
        QN_TRY(qn_runs_from_mask(ctx, mask, fresh->count, &stale));
        QN_TRY(qn_copy_members(ctx, &tangents.values, fresh, stale));
    } else {
        QN_REPLACE(tangents.values, QN_TAKE(fresh));
    }
    if (tangents.domain != old->domain)
        qn_remove_attribs_named(geo, "tangent");
    return qn_put_attrib(ctx, geo, &tangents);
}
