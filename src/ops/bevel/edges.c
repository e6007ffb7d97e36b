/* Measuring the source, and choosing the edges to bevel. */
#include "ops/bevel/bevel.h"

#include "geo/measure.h"
#include "geo/members.h"

/* Faces that are meant to meet at exactly `angle` are left alone, however their positions were rounded. */
#define ANGLE_ALLOWANCE 0.02

QN_INLINE qn_bevel_line line_of(const qn_bevel *b, int32_t edge)
{
    const int32_t *points = b->links.points;
    qn_dvec3 way = qn_dvec3_between(b->positions[points[edge]], b->positions[points[b->links.next[edge]]]);
    double length = qn_dvec3_length(way);
    return (qn_bevel_line){qn_vec3_of(qn_dvec3_add_scaled((qn_dvec3){0}, way, length > 0 ? 1 / length : 0)),
                           (float)length};
}

qn_bevel_line qn_bevel_measure_line(const qn_bevel *b, int32_t edge)
{
    return line_of(b, edge);
}

QN_INLINE bool has_own_plane(qn_vec3 own, qn_vec3 face)
{
    float square = qn_vec3_dot(own, own), along = qn_vec3_dot(own, face);
    return !(along * along > square * 0.9999F || along * along < square * 0.5F || square < 0.1F);
}

qn_vec3 qn_bevel_measure_normal(const qn_bevel *b, int32_t corner)
{
    qn_vec3 own = qn_vec3_cross(qn_bevel_direction(b, qn_bevel_previous(b, corner)), qn_bevel_direction(b, corner));
    qn_vec3 face = b->face_normals[b->links.prims[corner]];
    if (!has_own_plane(own, face))
        return face;
    return qn_vec3_scale(own, copysignf(1 / sqrtf(qn_vec3_dot(own, own)), qn_vec3_dot(own, face)));
}

static void measure_faces(void *user, qn_chunk chunk)
{
    const qn_bevel b = *(qn_bevel *)user;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        b.face_normals[prim] = qn_dvec3_unit(qn_area_vector(b.topology, b.positions, prim));
    for (int32_t edge = b.topology->offsets[chunk.begin]; edge < b.topology->offsets[chunk.end]; edge++)
        if (b.links.twins[edge] >= 0 && !qn_twin_agrees(&b.links, edge))
            b.links.twins[edge] = QN_UNPAIRED;
}

qn_status qn_bevel_measure(qn_bevel *b)
{
    const qn_topology *t = b->topology = b->source->topology;
    b->positions = qn_positions(b->source);
    QN_TRY(qn_snapshot_adjacency(b->ctx, b->source, &b->adjacency));
    QN_TRY(qn_link_faces(b->ctx, b->source, &b->links));
    QN_SCRATCH(b->ctx, b->face_normals, t->prim_count);
    return qn_parallel_for(b->ctx, t->prim_count, QN_GRAIN / 4, measure_faces, b);
}

static void measure_corners(void *user, qn_chunk chunk)
{
    const qn_bevel b = *(qn_bevel *)user;
    for (int32_t edge = b.topology->offsets[chunk.begin]; edge < b.topology->offsets[chunk.end]; edge++)
        b.lines[edge] = line_of(&b, edge);
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(b.topology, prim);
        bool is_flat = true;
        for (int32_t from = face.end - 1, to = face.begin; to < face.end; from = to++)
            is_flat &=
                !has_own_plane(qn_vec3_cross(b.lines[from].direction, b.lines[to].direction), b.face_normals[prim]);
        b.is_flat[prim] = is_flat;
    }
}

qn_status qn_bevel_measure_corners(qn_bevel *b)
{
    QN_SCRATCH_ZEROS(b->ctx, b->is_flat, b->topology->prim_count);
    if (b->strip_count < b->topology->vertex_count / 6)
        return QN_OK;
    QN_NEW(b->ctx, b->lines, b->topology->vertex_count);
    return qn_parallel_for(b->ctx, b->topology->prim_count, QN_GRAIN / 4, measure_corners, b);
}

qn_status qn_bevel_mask_edges(qn_context *ctx, const qn_snapshot *geo, const qn_column *members, uint8_t **chosen)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = geo->topology;
    const qn_edge *edges = members->data;
    uint8_t *is_end;
    QN_SCRATCH_ZEROS(ctx, is_end, t->point_count);
    for (int32_t i = 0; i < members->count; i++)
        is_end[edges[i].a] = is_end[edges[i].b] = 1;
    qn_release_at(chosen);
    QN_NEW(ctx, *chosen, t->vertex_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        qn_range face = qn_prim_vertices(t, prim);
        for (int32_t before = face.end - 1, v = face.begin; v < face.end; before = v++) {
            int32_t from = t->vertex_points[before], to = t->vertex_points[v];
            (*chosen)[before] = is_end[from] && is_end[to] && qn_find_edge(edges, members->count, from, to) >= 0;
        }
        if (prim % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
    }
    return QN_OK;
}

static bool can_bevel(const qn_bevel *b, int32_t edge, int32_t twin)
{
    int32_t from = b->links.points[edge], to = b->links.points[twin];
    return !qn_vec3_equal(b->positions[from], b->positions[to]) && !qn_bevel_is_bridge(b, edge) &&
           (b->widths[from] > 0 || b->widths[to] > 0) && !qn_vec3_is_zero(b->face_normals[b->links.prims[edge]]) &&
           !qn_vec3_is_zero(b->face_normals[b->links.prims[twin]]);
}

typedef struct choice {
    const qn_bevel *b;
    const uint8_t *edges;
    float sharp;
    int32_t *firsts; /* strips, per chunk */
} choice;

static void count_strips(void *user, qn_chunk chunk)
{
    const choice c = *(choice *)user;
    const qn_bevel b = *c.b;
    int32_t count = 0;
    for (int32_t edge = chunk.begin; edge < chunk.end; edge++) {
        int32_t twin = b.links.twins[edge];
        count += b.is_bevelled[edge] =
            twin > edge && (c.edges ? c.edges[edge] || c.edges[twin] : qn_bevel_flatness(&b, edge) < c.sharp) &&
            can_bevel(&b, edge, twin);
    }
    c.firsts[chunk.index] = count;
}

static void number_strips(void *user, qn_chunk chunk)
{
    const choice c = *(choice *)user;
    const qn_bevel b = *c.b;
    for (int32_t edge = chunk.begin, strip = c.firsts[chunk.index]; strip < c.firsts[chunk.index + 1]; edge++) {
        if (b.links.twins[edge] > edge && b.is_bevelled[edge]) {
            b.is_bevelled[b.links.twins[edge]] = 1;
            b.strip_edges[strip++] = edge;
        }
    }
}

qn_status qn_bevel_choose(qn_bevel *b, const uint8_t *edges, float angle)
{
    int32_t corners = b->topology->vertex_count, chunks = qn_chunk_count(corners, QN_GRAIN);
    choice c = {.b = b, .edges = edges};
    c.sharp = QN_MIN((float)qn_sincos_degrees(QN_MIN(angle + ANGLE_ALLOWANCE, 180)).cos, QN_BEVEL_FLAT);
    QN_SCRATCH(b->ctx, c.firsts, chunks + 1);
    QN_SCRATCH(b->ctx, b->is_bevelled, corners);
    QN_TRY(qn_parallel_for(b->ctx, corners, QN_GRAIN, count_strips, &c));
    b->strip_count = (int32_t)qn_prefix_sum(c.firsts, chunks);
    QN_SCRATCH(b->ctx, b->strip_edges, b->strip_count);
    return qn_parallel_for(b->ctx, corners, QN_GRAIN, number_strips, &c);
}
