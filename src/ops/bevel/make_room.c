/* Edges that only divide a flat surface give it no shape, so they should not hold a bevel back. Where they would, they
 * are dissolved, and the bevel is planned anew. */
#include "ops/bevel/bevel.h"

#include "geo/members.h"
#include "geo/select.h"
#include "ops/topology/dissolve.h"

#define STRAIGHT 0.999998F

static bool same_value(const qn_field *field, int32_t a, int32_t b)
{
    const float *x = qn_column_at(field->values, a), *y = qn_column_at(field->values, b);
    if (field->type < QN_FLOAT || field->type > QN_FLOAT4)
        return memcmp(x, y, (size_t)field->values->stride) == 0;
    for (int32_t i = 0; i < qn_type_components(field->type); i++)
        if (!(fabsf(x[i] - y[i]) <= 1e-4F * (1 + fabsf(x[i]))))
            return false;
    return true;
}

static bool same_on_both(const qn_snapshot *geo, qn_domain domain, int32_t a, int32_t b)
{
    for (int32_t i = 0; i < geo->attribs.count; i++)
        if (geo->attribs.fields[i].domain == domain && !same_value(&geo->attribs.fields[i], a, b))
            return false;
    for (int32_t i = 0; i < geo->groups.count; i++) {
        const qn_field *group = &geo->groups.fields[i];
        if (group->domain == domain && qn_runs_contain(group->values, a) != qn_runs_contain(group->values, b))
            return false;
    }
    return true;
}

static bool is_in_a_group(const qn_snapshot *geo, int32_t from, int32_t to)
{
    for (int32_t i = 0; i < geo->groups.count; i++) {
        const qn_field *group = &geo->groups.fields[i];
        if (group->domain == QN_EDGE && qn_find_edge(group->values->data, group->values->count, from, to) >= 0)
            return true;
    }
    return false;
}

bool qn_bevel_can_dissolve(const qn_bevel *b, int32_t edge)
{
    const qn_links *links = &b->links;
    int32_t twin = links->twins[edge];
    return twin >= 0 && !b->is_bevelled[edge] && !qn_bevel_is_bridge(b, edge) &&
           qn_bevel_flatness(b, edge) >= QN_BEVEL_FLAT &&
           !is_in_a_group(b->source, links->points[edge], links->points[twin]) &&
           same_on_both(b->source, QN_PRIM, links->prims[edge], links->prims[twin]) &&
           same_on_both(b->source, QN_VERTEX, edge, links->next[twin]) &&
           same_on_both(b->source, QN_VERTEX, twin, links->next[edge]);
}

bool qn_bevel_can_clear(const qn_bevel *b, int32_t corner)
{
    if (b->first_rail[corner] >= 0)
        return false;
    int32_t before = qn_bevel_previous(b, corner), twin = b->links.twins[corner];
    bool is_on_two_edges = twin >= 0 ? b->links.next[twin] == b->links.twins[before]
                                     : twin == QN_ON_BORDER && b->links.twins[before] == QN_ON_BORDER;
    return (is_on_two_edges && qn_vec3_dot(qn_bevel_direction(b, before), qn_bevel_direction(b, corner)) > STRAIGHT) ||
           qn_bevel_can_dissolve(b, corner) || qn_bevel_can_dissolve(b, before);
}

/* Adds the faces that it reaches to `cramped`. */
static qn_status mark_clutter(const qn_bevel *b, uint8_t *cramped, int32_t reach, uint8_t *edges, uint8_t *points)
{
    int32_t *queue, count = 0;
    QN_SCRATCH(b->ctx, queue, b->topology->prim_count);
    for (int32_t prim = 0; prim < b->topology->prim_count; prim++)
        if (cramped[prim])
            queue[count++] = prim;
    for (int32_t i = 0, step_end = count; i < count; i++) {
        if (i == step_end) {
            step_end = count;
            reach--;
        }
        qn_range face = qn_prim_vertices(b->topology, queue[i]);
        for (int32_t edge = face.begin; edge < face.end; edge++) {
            points[b->links.points[edge]] = 1;
            if (!qn_bevel_is_bridge(b, edge) && !qn_bevel_can_dissolve(b, edge))
                continue;
            int32_t other = b->links.prims[b->links.twins[edge]];
            if (reach > 0 && !cramped[other]) {
                cramped[other] = 1;
                queue[count++] = other;
            }
            edges[edge] = cramped[other];
        }
    }
    return qn_check_budget(b->ctx);
}

qn_status qn_bevel_find_clutter(const qn_bevel *b, uint8_t *cramped, int32_t reach, qn_bevel_clutter *clutter)
{
    QN_TRY_ALLOC(clutter->edges, qn_alloc_object(b->ctx, (size_t)b->topology->vertex_count, NULL));
    QN_TRY_ALLOC(clutter->points, qn_alloc_object(b->ctx, (size_t)b->topology->point_count, NULL));
    QN_NEW(b->ctx, clutter->strips, b->strip_count);
    QN_TRY(mark_clutter(b, cramped, reach, clutter->edges, clutter->points));
    clutter->strip_count = b->strip_count;
    for (int32_t strip = 0; strip < b->strip_count; strip++) {
        int32_t edge = b->strip_edges[strip], from = b->links.points[edge], to = b->links.points[b->links.next[edge]];
        clutter->strips[strip] = (qn_edge){from, to};
        clutter->points[from] = clutter->points[to] = 0;
    }
    return QN_OK;
}

/* Under the numbers that their points have, once only those in `kept` are left. */
static qn_status list_strips(qn_context *ctx, const qn_bevel_clutter *clutter, const uint8_t *kept, int32_t points,
                             qn_column **members)
{
    QN_OWNED_PACKING packing = {0};
    uint64_t *keys;
    QN_TRY(qn_pack_mask(ctx, kept, points, &packing));
    QN_SCRATCH(ctx, keys, clutter->strip_count);
    for (int32_t i = 0; i < clutter->strip_count; i++)
        keys[i] = qn_edge_key(packing.numbers[clutter->strips[i].a], packing.numbers[clutter->strips[i].b]);
    return qn_members_from_keys(ctx, QN_EDGE, keys, clutter->strip_count, members);
}

qn_status qn_bevel_make_room(qn_context *ctx, const qn_bevel_clutter *clutter, const qn_snapshot **source,
                             uint8_t **chosen)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t points = (*source)->topology->point_count;
    qn_dissolving how = {.source = *source,
                         .chosen = clutter->edges,
                         .inline_points = clutter->points,
                         .least_cosine = QN_BEVEL_FLAT,
                         .inline_cosine = STRAIGHT};
    QN_SCRATCH(ctx, how.kept, points);
    qn_snapshot *made;
    QN_TRY(qn_dissolve(ctx, &how, &made));
    QN_REPLACE(*source, made);
    QN_OWNED qn_column *strips = NULL;
    QN_TRY(list_strips(ctx, clutter, how.kept, points, &strips));
    return qn_bevel_mask_edges(ctx, made, strips, chosen);
}
