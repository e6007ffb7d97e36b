/* What must be put right in the source before edges can be told from their neighbours: seams, and edges too short to
 * have a direction, such as a boolean may leave. */
#include "ops/bevel/bevel.h"

#include "geo/members.h"
#include "geo/select.h"
#include "geo/solid.h"
#include "geo/weld.h"

#define SPECK 0x1p-21F     /* of a point's largest coordinate */
#define CARRIER "to bevel" /* a name that no user's group can have */

QN_INLINE bool is_speck(const qn_bevel *b, int32_t edge)
{
    qn_vec3 p = b->positions[b->links.points[edge]], q = b->positions[b->links.points[b->links.next[edge]]];
    double most = SPECK * QN_MAX(QN_MAX(fabsf(p.x), fabsf(p.y)), fabsf(p.z));
    return qn_squared_distance(p, q) <= most * most && b->links.twins[edge] != QN_UNPAIRED;
}

typedef struct survey {
    const qn_bevel *b;
    uint8_t has_border, has_speck;
} survey;

static void survey_edges(void *user, qn_chunk chunk)
{
    survey *s = user;
    const qn_bevel b = *s->b;
    bool has_border = false, has_speck = false;
    for (int32_t edge = chunk.begin; edge < chunk.end; edge++) {
        has_border |= b.links.twins[edge] == QN_ON_BORDER;
        has_speck |= is_speck(&b, edge);
    }
    if (has_border)
        qn_mark(&s->has_border, 0, 1);
    if (has_speck)
        qn_mark(&s->has_speck, 0, 1);
}

/* Vertices go, so the chosen edges travel as a group. */
static qn_status weld_specks(const qn_bevel *b, uint8_t **chosen, qn_snapshot **geo)
{
    qn_context *ctx = b->ctx;
    uint8_t *ends;
    QN_SCRATCH_ZEROS(ctx, ends, b->topology->point_count);
    qn_weld_def def = {.selected = ends};
    for (int32_t edge = 0; edge < b->topology->vertex_count; edge++) {
        if (is_speck(b, edge)) {
            ends[b->links.points[edge]] = ends[b->links.points[b->links.next[edge]]] = 1;
            def.distance = QN_MAX(def.distance, 2 * qn_bevel_length(b, edge));
        }
    }
    if (!*chosen)
        return qn_weld(ctx, b->source, &def, geo);

    QN_OWNED qn_snapshot *marked = NULL;
    QN_OWNED qn_snapshot *welded = NULL;
    QN_OWNED qn_column *members = NULL;
    uint8_t *mask = *chosen;
    QN_TRY(qn_convert_mask(ctx, b->source, QN_VERTEX, QN_EDGE, &mask));
    QN_TRY(qn_members_from_mask(ctx, b->source, QN_EDGE, mask, &members));
    QN_TRY(qn_snapshot_copy(ctx, b->source, &marked));
    QN_TRY(qn_put_group(ctx, marked, QN_EDGE, CARRIER, members));
    QN_TRY(qn_weld(ctx, marked, &def, &welded));

    const qn_field *group = qn_table_find(&welded->groups, QN_EDGE, CARRIER);
    QN_TRY(qn_bevel_mask_edges(ctx, welded, group->values, chosen));
    qn_table_remove(&welded->groups, group->id);
    *geo = QN_TAKE(welded);
    return QN_OK;
}

qn_status qn_bevel_mend(const qn_bevel *b, uint8_t **chosen, const qn_snapshot **source)
{
    survey s = {.b = b};
    QN_TRY(qn_parallel_for(b->ctx, b->topology->vertex_count, QN_GRAIN, survey_edges, &s));
    if (s.has_speck) {
        qn_snapshot *welded;
        QN_TRY(weld_specks(b, chosen, &welded));
        QN_REPLACE(*source, welded);
    }
    if (s.has_border) {
        const qn_snapshot *welded;
        QN_TRY(qn_weld_seams(b->ctx, *source, &welded));
        QN_REPLACE(*source, welded);
    }
    return QN_OK;
}
