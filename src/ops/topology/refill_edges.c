/* Edge groups after tessellating. Origins cannot tell them: a crossing comes from several edges, and a point that
 * touches an edge from none. So the points along each old edge are looked up, and joined in order. */
#include "base/sort.h"
#include "geo/members.h"
#include "ops/topology/refill.h"
#include "tess/corner_tree.h"

typedef struct tracer {
    qn_refill *refill;
    const qn_patch *patch;
    qn_corner_tree tree; /* of the new points */
    int32_t *made_at;    /* per place of the input, its new point or -1 */
    uint64_t *meetings;  /* sorted keys: the input that starts an edge, and a crossing on it */
    int32_t meeting_count, next_meeting;
    uint64_t *stops; /* keys: how far along the edge in hand, and a new point */
    int32_t stop_room;
} tracer;

static qn_status start_tracer(tracer *t)
{
    qn_context *ctx = t->refill->ctx;
    const qn_tessellation *made = t->patch->made;
    int32_t sources = made->source_offsets[made->point_count];
    char *memory;
    t->stop_room = made->point_count + sources + 2;
    QN_SCRATCH(ctx, memory, qn_corner_tree_size(made->point_count));
    QN_SCRATCH(ctx, t->made_at, t->patch->input_count);
    QN_SCRATCH(ctx, t->meetings, sources);
    QN_SCRATCH(ctx, t->stops, 2 * (size_t)t->stop_room);
    t->tree = qn_corner_tree_build(t->patch->flat_out, made->point_count, memory);
    memset(t->made_at, -1, (size_t)t->patch->input_count * sizeof *t->made_at);
    for (int32_t point = 0; point < made->point_count; point++) {
        int32_t first = made->source_offsets[point], end = made->source_offsets[point + 1];
        qn_corner_tree_mark(&t->tree, point, true);
        if (end - first == 1)
            t->made_at[t->patch->places[made->sources[first]]] = point;
        for (int32_t k = first; k + 1 < end; k += 2)
            t->meetings[t->meeting_count++] = qn_pack_key(made->sources[k], point);
    }
    qn_sort_keys(t->meetings, t->stops, t->meeting_count);
    return QN_OK;
}

/* Fills `stops` for the edge between two inputs, and returns their count. Edges must come in order. */
static int32_t find_stops(tracer *t, int32_t from, int32_t to)
{
    const qn_point2 a = t->patch->flat_in[from], b = t->patch->flat_in[to], *points = t->patch->flat_out;
    int32_t count = 0;
    for (int32_t i = 0; i < 2; i++) {
        int32_t end = t->made_at[t->patch->places[i ? to : from]];
        if (end >= 0)
            t->stops[count++] = (uint64_t)end;
    }
    for (; t->next_meeting < t->meeting_count && (int32_t)(t->meetings[t->next_meeting] >> 32) <= from;
         t->next_meeting++)
        if ((int32_t)(t->meetings[t->next_meeting] >> 32) == from)
            t->stops[count++] = (uint32_t)t->meetings[t->next_meeting];

    const qn_point2 segment[3] = {a, b, b};
    qn_corner_search search = qn_corner_search_start(&t->tree, segment);
    for (int32_t point; (point = qn_corner_search_next(&search)) >= 0;) {
        qn_point2 p = points[point];
        if (((a.x < p.x) != (b.x < p.x) || (a.y < p.y) != (b.y < p.y)) && qn_orient2d(a, b, p) == 0)
            t->stops[count++] = (uint64_t)point;
    }

    bool is_level = fabs((double)b.x - a.x) >= fabs((double)b.y - a.y);
    for (int32_t i = 0; i < count; i++) {
        qn_point2 p = points[t->stops[i]];
        t->stops[i] = qn_pack_key(qn_float_order(is_level ? p.x : p.y) ^ INT32_MIN, (int32_t)t->stops[i]);
    }
    qn_sort_keys(t->stops, t->stops + t->stop_room, count);
    return qn_unique_keys(t->stops, count);
}

static qn_status trace_edge(tracer *t, int32_t from, int32_t to)
{
    qn_refill *r = t->refill;
    const qn_patch *patch = t->patch;
    if (patch->places[from] == patch->places[to])
        return QN_OK;
    int32_t stops = find_stops(t, from, to);
    QN_TRY(qn_check_count(r->ctx, (double)r->piece_count + stops, "pieces of edges"));
    QN_RESERVE(r->ctx, r->pieces, r->piece_count + stops + 1);
    int32_t edge = qn_edge_number(r->edges, patch->points[from], patch->points[to]);
    for (int32_t i = 1; i < stops; i++)
        r->pieces[r->piece_count++] =
            (qn_edge_piece){edge, patch->numbers[(int32_t)t->stops[i - 1]], patch->numbers[(int32_t)t->stops[i]]};
    return from % 256 == 0 ? qn_check_budget(r->ctx) : QN_OK;
}

qn_status qn_refill_trace_edges(qn_refill *refill, const qn_patch *patch)
{
    tracer t = {.refill = refill, .patch = patch};
    QN_TRY(start_tracer(&t));
    for (int32_t contour = 0; contour < patch->outlines->prim_count; contour++) {
        int32_t first = patch->offsets[contour], end = patch->offsets[contour + 1];
        for (int32_t from = first; from < end; from++)
            QN_TRY(trace_edge(&t, from, from + 1 < end ? from + 1 : first));
    }
    return QN_OK;
}

/* The pieces that are edges of the new geometry, as a list for each old edge. */
typedef struct heirs {
    int32_t *first; /* per old edge, or -1 */
    int32_t *next;  /* per piece */
} heirs;

static qn_status list_heirs(const qn_refill *r, const qn_snapshot *geo, heirs *h)
{
    const qn_edge_list *edges;
    QN_TRY(qn_edges_of(r->ctx, geo, &edges));
    QN_SCRATCH(r->ctx, h->first, r->edges->count);
    QN_SCRATCH(r->ctx, h->next, r->piece_count);
    memset(h->first, -1, (size_t)r->edges->count * sizeof *h->first);
    for (int32_t i = 0; i < r->piece_count; i++) {
        if (qn_edge_number(edges, r->pieces[i].from, r->pieces[i].to) >= 0) {
            h->next[i] = h->first[r->pieces[i].edge];
            h->first[r->pieces[i].edge] = i;
        }
    }
    return QN_OK;
}

static qn_status add_heirs(const qn_refill *r, const heirs *h, qn_field *group)
{
    QN_SCRATCH_SCOPE(r->ctx);
    const qn_column *old = qn_table_get(&r->source->groups, group->id)->values;
    const qn_edge *old_edges = old->data, *carried = group->values->data;
    uint64_t *keys;
    int32_t count = 0;
    QN_SCRATCH(r->ctx, keys, (size_t)group->values->count + (size_t)r->piece_count);
    for (; count < group->values->count; count++)
        keys[count] = qn_edge_key(carried[count].a, carried[count].b);
    for (int32_t i = 0; i < old->count; i++) {
        int32_t edge = qn_edge_number(r->edges, old_edges[i].a, old_edges[i].b);
        for (int32_t piece = edge < 0 ? -1 : h->first[edge]; piece >= 0; piece = h->next[piece])
            keys[count++] = qn_edge_key(r->pieces[piece].from, r->pieces[piece].to);
    }
    qn_column *members;
    QN_TRY(qn_members_from_keys(r->ctx, QN_EDGE, keys, count, &members));
    QN_REPLACE(group->values, members);
    return QN_OK;
}

qn_status qn_refill_edge_groups(const qn_refill *refill, qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(refill->ctx);
    heirs h;
    QN_TRY(list_heirs(refill, geo, &h));
    for (int32_t i = 0; i < geo->groups.count; i++)
        if (geo->groups.fields[i].domain == QN_EDGE)
            QN_TRY(add_heirs(refill, &h, &geo->groups.fields[i]));
    return QN_OK;
}
