/* meshoptimizer tells only which wedges a triangle joins. Each of its corners takes after the old corner at that node
 * whose triangle lies most nearly under it, and the triangle after the best of those three. */
#include "base/numbering.h"
#include "base/parallel.h"
#include "base/union_find.h"
#include "extras/reduce/surface.h"
#include "geo/emit.h"
#include "geo/normals.h"

enum { MOST_TRIED = 48, ANY_CHART = -1 };

/* A chart may meet itself, as round a tube. Across that seam a UV is this many times further off than is its due. */
#define SEAM_LEAP 3

typedef struct rebuild_job {
    const qn_surface *surface;
    const uint8_t *faces;
    int32_t (*triangles)[3];
    int32_t *leads;  /* per new triangle, the old one that it takes after */
    int32_t *charts; /* per old triangle, its island of UVs; null if their seams were kept */
    const qn_field *uvs;
    qn_reduced_points points;
    uint8_t *kept_points;
    int32_t *copies; /* their numbers in the result */
} rebuild_job;

static double cosine(qn_dvec3 a, qn_dvec3 b)
{
    double lengths = qn_dvec3_length(a) * qn_dvec3_length(b);
    return lengths > 0 ? qn_dvec3_dot(a, b) / lengths : 0;
}

/* Moves *corner to the best of its wedge that is in the chart, if any is, and returns how well that fits. */
static double choose_corner(const rebuild_job *job, const qn_facet *new, int32_t chart, int32_t *corner)
{
    const qn_surface *s = job->surface;
    uint32_t key = s->keys[*corner];
    int32_t begin = s->rings.firsts[s->nodes[*corner]], end = s->rings.firsts[s->nodes[*corner] + 1];
    qn_dvec3 at = qn_dvec3_of(qn_corner_position(s, *corner));
    double best = -3;
    for (int32_t i = begin; i < end; i += 1 + (end - begin) / MOST_TRIED) {
        int32_t other = s->rings.corners[i], first = other / 3 * 3;
        if (s->keys[other] != key || (chart != ANY_CHART && job->charts[other / 3] != chart))
            continue;
        qn_facet old = qn_facet_of(s, first, first + 1, first + 2);
        double fit =
            cosine(old.normal, new->normal) + cosine(qn_dvec3_sub(old.middle, at), qn_dvec3_sub(new->middle, at));
        if (fit > best) {
            best = fit;
            *corner = other;
        }
    }
    return best;
}

static void choose_parents(void *user, qn_chunk chunk)
{
    const rebuild_job *job = user;
    for (int32_t t = chunk.begin; t < chunk.end; t++) {
        int32_t *corners = job->triangles[t], lead = 0;
        qn_facet new = qn_facet_of(job->surface, corners[0], corners[1], corners[2]);
        double fits[3];
        for (int32_t i = 0; i < 3; i++)
            fits[i] = choose_corner(job, &new, ANY_CHART, &corners[i]);
        for (int32_t i = 0; i < 3 && job->charts; i++)
            if (job->charts[corners[i] / 3] == job->charts[corners[(i + 1) % 3] / 3])
                fits[i] += 4; /* two in one chart outvote the third */
        for (int32_t i = 1; i < 3; i++)
            lead = fits[i] > fits[lead] ? i : lead;
        job->leads[t] = corners[lead] / 3;
        for (int32_t i = 0; i < 3 && job->charts; i++)
            choose_corner(job, &new, job->charts[job->leads[t]], &corners[i]);
    }
}

static qn_status find_charts(qn_context *ctx, rebuild_job *job)
{
    qn_surface s = *job->surface;
    QN_SCRATCH(ctx, job->charts, s.count);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, s.keys, 3 * (size_t)s.count);
    QN_TRY(qn_mark_seams(ctx, &s, QN_UV_SEAMS));
    int32_t *charts = job->charts;
    const int32_t *firsts = s.rings.firsts, *ring = s.rings.corners;
    qn_count_up(charts, 0, s.count);
    for (int32_t node = 0; node < s.geo->topology->point_count; node++)
        for (int32_t i = firsts[node]; i < firsts[node + 1]; i++) {
            int32_t k = i - 1, last = QN_MAX(firsts[node], i - MOST_TRIED);
            while (k >= last && s.keys[ring[k]] != s.keys[ring[i]])
                k--;
            if (k >= last)
                charts[qn_root_of(charts, ring[i] / 3)] = qn_root_of(charts, ring[k] / 3);
        }
    for (int32_t t = 0; t < s.count; t++)
        charts[t] = qn_root_of(charts, t);
    return QN_OK;
}

static float squared_gap(qn_uv a, qn_uv b)
{
    return (a.u - b.u) * (a.u - b.u) + (a.v - b.v) * (a.v - b.v);
}

/* The texture of an old triangle, carried on in its plane as far as a corner. */
static qn_uv continued_uv(const rebuild_job *job, int32_t triangle, int32_t corner)
{
    const qn_surface *s = job->surface;
    qn_dvec3 gaps[3], normal = qn_facet_of(s, 3 * triangle, 3 * triangle + 1, 3 * triangle + 2).normal;
    for (int32_t i = 0; i < 3; i++)
        gaps[i] = qn_dvec3_between(qn_corner_position(s, corner), qn_corner_position(s, 3 * triangle + i));
    double u = 0, v = 0;
    for (int32_t i = 0; i < 3; i++) {
        qn_uv uv = qn_corner_uv(job->surface, job->uvs, 3 * triangle + i);
        double weight =
            qn_dvec3_dot(qn_dvec3_cross(gaps[(i + 1) % 3], gaps[(i + 2) % 3]), normal) / qn_dvec3_dot(normal, normal);
        u += weight * uv.u;
        v += weight * uv.v;
    }
    return (qn_uv){(float)u, (float)v};
}

static void emit_uv_across_seam(const rebuild_job *job, int32_t lead, int32_t corner, qn_emitter *out)
{
    qn_uv start = qn_corner_uv(job->surface, job->uvs, 3 * lead), continued = continued_uv(job, lead, corner);
    float due =
        fmaxf(squared_gap(start, continued), squared_gap(start, qn_corner_uv(job->surface, job->uvs, 3 * lead + 1)));
    bool is_across = job->charts[corner / 3] != job->charts[lead] ||
                     (corner / 3 != lead &&
                      squared_gap(start, qn_corner_uv(job->surface, job->uvs, corner)) > SEAM_LEAP * SEAM_LEAP * due);
    if (is_across && isfinite(continued.u) && isfinite(continued.v))
        qn_emit_uv(out, continued.u, continued.v);
}

static void emit_copy(void *user, int32_t copy, qn_emitter *out)
{
    const rebuild_job *job = user;
    int32_t point = job->points.originals[copy];
    job->copies[copy] = qn_emit_point(out, qn_positions(out->source)[point], QN_FROM(point));
}

static void emit_other(void *user, int32_t prim, qn_emitter *out)
{
    if (!((const rebuild_job *)user)->faces[prim])
        qn_emit_unchanged(out, prim);
}

static void emit_triangle(void *user, int32_t t, qn_emitter *out)
{
    const rebuild_job *job = user;
    const qn_surface *s = job->surface;
    for (int32_t i = 0; i < 3; i++) {
        int32_t corner = job->triangles[t][i], point = job->points.points[3 * t + i];
        int32_t copy = point - s->geo->topology->point_count;
        qn_emit_vertex(out, copy < 0 ? qn_kept_point(out, point) : job->copies[copy], QN_FROM(s->vertices[corner]));
        if (job->charts && !qn_is_counting(out))
            emit_uv_across_seam(job, job->leads[t], corner, out);
    }
    qn_emit_prim(out, s->prims[job->leads[t]], 0);
}

static qn_status find_kept_points(qn_context *ctx, rebuild_job *job, int32_t count)
{
    const qn_surface *s = job->surface;
    const uint8_t *outside;
    QN_TRY(qn_points_outside(ctx, s->geo, job->faces, &outside));
    job->kept_points = (uint8_t *)outside;
    for (int32_t t = 0; t < count; t++)
        for (int32_t i = 0; i < 3; i++)
            job->kept_points[s->geo->topology->vertex_points[s->vertices[job->triangles[t][i]]]] = 1;
    return QN_OK;
}

/* A refresh shares a normal among the corners that had the same one, so each flat-shaded triangle first gets its own.
 */
static qn_status keep_facets(qn_context *ctx, const rebuild_job *job, int32_t count, qn_snapshot *geo)
{
    const qn_surface *s = job->surface;
    const qn_field *old = qn_table_find(&s->geo->attribs, QN_VERTEX, "N");
    if (!old || old->type != QN_FLOAT3)
        return QN_OK;
    qn_column **column = &qn_table_find(&geo->attribs, QN_VERTEX, "N")->values;
    QN_TRY(qn_column_own(ctx, column, (*column)->count));
    qn_column_touch_all(*column);
    const qn_vec3 *before = old->values->data;
    qn_vec3 *after = qn_column_at(*column, (*column)->count - 3 * count);
    for (int32_t t = 0; t < count; t++, after += 3) {
        const int32_t *vertices = s->vertices + 3 * (size_t)job->leads[t], *own = job->triangles[t];
        qn_vec3 first = before[vertices[0]];
        if (fminf(qn_vec3_dot(first, before[vertices[1]]), qn_vec3_dot(first, before[vertices[2]])) <
            qn_vec3_dot(first, first) - 3e-7F)
            continue;
        after[0] = after[1] = after[2] = qn_dvec3_unit(qn_facet_of(s, own[0], own[1], own[2]).normal);
    }
    return QN_OK;
}

static qn_status refresh_normals(qn_context *ctx, int32_t count, qn_snapshot *geo)
{
    const qn_topology *t = geo->topology;
    uint8_t *points;
    QN_SCRATCH_ZEROS(ctx, points, t->point_count);
    for (int32_t v = t->vertex_count - 3 * count; v < t->vertex_count; v++)
        points[t->vertex_points[v]] = 1;
    return qn_refresh_deformed_normals(ctx, geo, points);
}

qn_status qn_rebuild_reduced(qn_context *ctx, const qn_surface *surface, const uint8_t *faces,
                             const qn_reduced *reduced, qn_seam_rank rank, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_snapshot *source = surface->geo;
    const qn_field *uvs = qn_surface_uvs(surface);
    rebuild_job job = {.surface = surface, .faces = faces, .triangles = (int32_t(*)[3])reduced->corners, .uvs = uvs};
    QN_SCRATCH(ctx, job.leads, reduced->count);
    if (rank > QN_UV_SEAMS && uvs && qn_may_have_seams(surface, QN_UV_SEAMS))
        QN_TRY(find_charts(ctx, &job));
    QN_TRY(qn_parallel_for(ctx, reduced->count, QN_GRAIN / 16, choose_parents, &job));
    QN_TRY(qn_unpinch(ctx, surface, reduced, &job.points));
    QN_SCRATCH(ctx, job.copies, job.points.copy_count);
    QN_TRY(find_kept_points(ctx, &job, reduced->count));

    const qn_emission emission = {.source = source,
                                  .job = &job,
                                  .stages = {{emit_copy, .count = job.points.copy_count},
                                             {emit_other, .count = source->topology->prim_count},
                                             {emit_triangle, .count = reduced->count}},
                                  .kept_points = job.kept_points,
                                  .makes_uvs = job.charts != NULL};
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_emit_geometry(ctx, &emission, &made));
    QN_TRY(qn_untangle_uvs(ctx, surface, reduced, made));
    if (rank > QN_SHADING_SEAMS)
        QN_TRY(keep_facets(ctx, &job, reduced->count, made));
    QN_TRY(refresh_normals(ctx, reduced->count, made));
    *geo = QN_TAKE(made);
    return QN_OK;
}
