#include "ops/boolean/clusters.h"

#include "base/numbering.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "geo/connected.h"
#include "geo/measure.h"
#include "geo/merge.h"
#include "geo/pieces.h"
#include "ops/boolean/boolean.h"
#include "ops/boolean/shells.h"

typedef struct search {
    const qn_solid_layers *layers;
    qn_snapshot **bodies;
    int32_t *roots;
} search;

/* A connected part of what two bodies share. */
typedef struct lump {
    double volume, area;
    int32_t other; /* the body whose faces it has, plus one */
} lump;

static void join_if_thick(const search *s, int32_t own, int32_t other, const lump *shared)
{
    const qn_box both = qn_box_union(s->layers->boxes[own], s->layers->boxes[other]);
    int32_t a = qn_root_of(s->roots, own), b = qn_root_of(s->roots, other);
    if (shared->volume > QN_SOLID_ROUNDING * qn_largest_coordinate(&both) * shared->area / 2)
        s->roots[QN_MAX(a, b)] = QN_MIN(a, b);
}

/* A lump with no face of another body is `own` itself, and lies within `holder`, if that is not -1. */
static qn_status weigh_lumps(qn_context *ctx, const search *s, int32_t own, int32_t holder, const qn_snapshot *shared)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = shared->topology;
    const qn_vec3 *positions = qn_positions(shared);
    const int32_t *others = qn_table_find(&shared->attribs, QN_PRIM, "other")->values->data;
    int32_t *roots;
    lump *lumps;
    QN_SCRATCH(ctx, roots, t->point_count);
    QN_SCRATCH_ZEROS(ctx, lumps, t->point_count);
    QN_TRY(qn_find_roots(ctx, t, NULL, roots));
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        int32_t root = roots[t->vertex_points[t->offsets[prim]]];
        qn_dvec3 normal = qn_area_vector(t, positions, prim), at = qn_face_centroid(t, positions, prim);
        lumps[root].volume += qn_dvec3_dot(normal, qn_dvec3_sub(at, qn_dvec3_of(positions[root]))) / 6;
        lumps[root].area += qn_dvec3_length(normal) / 2;
        lumps[root].other = QN_MAX(lumps[root].other, others[prim]);
    }
    for (const lump *l = lumps; l < lumps + t->point_count; l++)
        if (l->volume > 0 && (l->other > 0 || holder >= 0))
            join_if_thick(s, own, l->other > 0 ? l->other - 1 : holder, l);
    return QN_OK;
}

/* `others` are of one layer, and so can be met all at once: a wall is not passed over for each piece of debris. */
static qn_status try_others(qn_context *ctx, const search *s, int32_t own, const uint64_t *others, int32_t count)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_snapshot **parts;
    QN_SCRATCH(ctx, parts, count);
    for (int32_t i = 0; i < count; i++)
        parts[i] = s->bodies[(uint32_t)others[i]];
    QN_OWNED qn_snapshot *merged = NULL, *shared = NULL;
    qn_field *field;
    QN_TRY(qn_merge_snapshots(ctx, parts, count, &merged));
    QN_TRY(qn_add_attrib(ctx, merged, &(qn_attrib_def){.name = "other", .domain = QN_PRIM, .type = QN_INT}, &field));
    for (int32_t i = 0, at = 0; i < count; at += parts[i++]->topology->prim_count)
        qn_fill(qn_column_at(field->values, at), &(int32_t){(int32_t)(uint32_t)others[i] + 1}, sizeof(int32_t),
                (size_t)parts[i]->topology->prim_count);
    QN_TRY(qn_combine_solids(ctx, merged, s->bodies[own], (qn_combining){.op = QN_INTERSECT}, &shared));
    return weigh_lumps(ctx, s, own, count == 1 ? (int32_t)(uint32_t)others[0] : -1, shared);
}

/* Those that may hold all of `own` are tried alone, and the rest by layers. */
static qn_status try_neighbours(qn_context *ctx, const search *s, int32_t own, uint64_t *others, uint64_t *spare,
                                int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t other = (int32_t)(uint32_t)others[i];
        bool may_hold = qn_box_holds(&s->layers->boxes[other], &s->layers->boxes[own]);
        others[i] = qn_pack_key(may_hold ? s->layers->count + i : s->layers->of_body[other], other);
    }
    qn_sort_keys(others, spare, count);
    for (int32_t first = 0, end; first < count; first = end) {
        end = qn_end_of_run(others, first, count);
        if (end - first > 1 || qn_root_of(s->roots, own) != qn_root_of(s->roots, (int32_t)(uint32_t)others[first]))
            QN_TRY(try_others(ctx, s, own, others + first, end - first));
    }
    return QN_OK;
}

/* Those that clash with another, with their shapes and nothing else. */
static qn_status extract_bodies(qn_context *ctx, const qn_snapshot *geo, const search *s)
{
    QN_OWNED qn_snapshot *bare = NULL;
    QN_OWNED qn_pieces *pieces = NULL;
    QN_TRY(qn_snapshot_over(ctx, geo->topology, &bare));
    QN_TRY(qn_put_attrib(ctx, bare, &geo->attribs.fields[0]));
    QN_TRY(qn_pieces_from_numbers(ctx, bare, s->layers->bodies, s->layers->body_count, &pieces));
    for (int32_t i = 0; i < 2 * s->layers->clash_count; i++) {
        int32_t body = (int32_t)(uint32_t)(s->layers->clashes[i / 2] >> i % 2 * 32);
        if (!s->bodies[body])
            QN_TRY(qn_extract_piece(ctx, pieces, body, &s->bodies[body]));
    }
    return QN_OK;
}

qn_status qn_find_clusters(qn_context *ctx, const qn_snapshot *geo, const qn_solid_layers *layers, int32_t *roots)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_snapshot **bodies = NULL;
    QN_TRY(qn_alloc_parts(ctx, layers->body_count, &bodies));
    const search s = {layers, bodies, roots};
    QN_TRY(extract_bodies(ctx, geo, &s));
    qn_count_up(roots, 0, layers->body_count);

    uint64_t *pairs; /* with the body of more corners high */
    int32_t count = layers->clash_count;
    QN_SCRATCH(ctx, pairs, 2 * (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        int32_t a = (int32_t)(layers->clashes[i] >> 32), b = (int32_t)(uint32_t)layers->clashes[i];
        bool is_larger = bodies[a]->topology->vertex_count > bodies[b]->topology->vertex_count;
        pairs[i] = is_larger ? qn_pack_key(a, b) : qn_pack_key(b, a);
    }
    qn_sort_keys(pairs, pairs + count, count);
    for (int32_t first = 0, end; first < count; first = end) {
        end = qn_end_of_run(pairs, first, count);
        QN_TRY(try_neighbours(ctx, &s, (int32_t)(pairs[first] >> 32), pairs + first, pairs + count, end - first));
    }
    for (int32_t body = 0; body < layers->body_count; body++)
        roots[body] = roots[roots[body]]; /* a parent is lower than its child */
    return QN_OK;
}
