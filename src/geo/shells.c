#include "geo/shells.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "base/union_find.h"
#include "geo/adjacency.h"
#include "geo/connected.h"
#include "geo/edges.h"
#include "geo/measure.h"
#include "geo/piece_numbers.h"
#include "geo/solid.h"

/* Faces that are closer than this share of a turn, out of 2^32, lie against each other. */
enum { TOUCHING_TURN = 1 << 20 };

typedef struct seams {
    const qn_topology *topology;
    const qn_snapshot *welded;
    const int32_t *vertex_prims;
    int32_t *parents; /* per point before the weld */
} seams;

/* Leaves out the attributes, which would be most of the work. */
static qn_status weld_shape(qn_context *ctx, const qn_snapshot *geo, const qn_snapshot **welded)
{
    QN_OWNED qn_snapshot *bare = NULL;
    QN_TRY(qn_snapshot_over(ctx, geo->topology, &bare));
    QN_TRY(qn_put_attrib(ctx, bare, &geo->attribs.fields[0]));
    return qn_weld_seams(ctx, bare, welded);
}

qn_status qn_is_solid(qn_context *ctx, const qn_snapshot *geo, bool *is_solid)
{
    QN_TRY(qn_is_closed(ctx, geo, is_solid));
    if (*is_solid)
        return QN_OK;
    QN_OWNED const qn_snapshot *welded = NULL;
    QN_TRY(weld_shape(ctx, geo, &welded));
    return qn_is_closed(ctx, welded, is_solid);
}

static void join(const seams *s, int32_t vertex, int32_t other)
{
    int32_t a = qn_root_of(s->parents, s->topology->vertex_points[vertex]);
    int32_t b = qn_root_of(s->parents, s->topology->vertex_points[other]);
    s->parents[QN_MAX(a, b)] = QN_MIN(a, b);
}

/* Rises with the angle of a direction, by 2^31 for any half turn. */
static uint32_t turn_of(double x, double y)
{
    double size = fabs(x) + fabs(y), quarters = size > 0 ? copysign(1 - x / size, y) : 0;
    return (uint32_t)(int64_t)(quarters * 0x1p30);
}

uint32_t qn_turn_round_edge(const qn_vec3 *positions, qn_edge edge, qn_dvec3 normal, bool runs_down)
{
    qn_dvec3 axis = qn_dvec3_between(positions[edge.a], positions[edge.b]);
    qn_dvec3 aside = fabs(axis.x) < fabs(axis.y) ? (qn_dvec3){1, 0, 0} : (qn_dvec3){0, 1, 0};
    qn_dvec3 across = qn_dvec3_of(qn_dvec3_unit(qn_dvec3_cross(axis, aside)));
    qn_dvec3 up = qn_dvec3_of(qn_dvec3_unit(qn_dvec3_cross(axis, across)));
    return turn_of(qn_dvec3_dot(normal, across), qn_dvec3_dot(normal, up)) +
           (runs_down ? 0x80000000U + TOUCHING_TURN : 0);
}

static bool leads_in(const seams *s, qn_edge edge, int32_t vertex)
{
    return s->welded->topology->vertex_points[vertex] == edge.b;
}

/* Joins each face round an edge to the next one on its inner side. */
static qn_status join_round_edge(qn_context *ctx, const seams *s, qn_edge edge, const int32_t *vertices, int32_t count)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_vec3 *positions = qn_positions(s->welded);
    uint64_t *keys;
    QN_SCRATCH(ctx, keys, 2 * (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        qn_dvec3 normal = qn_area_vector(s->welded->topology, positions, s->vertex_prims[vertices[i]]);
        uint32_t turn = qn_turn_round_edge(positions, edge, normal, leads_in(s, edge, vertices[i]));
        keys[i] = qn_pack_key((int32_t)turn, vertices[i]);
    }
    qn_sort_keys(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++) {
        int32_t vertex = (int32_t)(uint32_t)keys[i], next = (int32_t)(uint32_t)keys[(i + 1) % count];
        if (leads_in(s, edge, vertex) || !leads_in(s, edge, next))
            join(s, vertex, next);
    }
    return QN_OK;
}

static qn_status join_across_seams(qn_context *ctx, const seams *s)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = s->welded->topology;
    const qn_edge_list *list;
    int32_t *edges, *starts, *vertices;
    QN_TRY(qn_edges_of(ctx, s->welded, &list));
    QN_SCRATCH(ctx, edges, t->vertex_count);
    QN_SCRATCH(ctx, vertices, t->vertex_count);
    QN_SCRATCH_ZEROS(ctx, starts, (size_t)list->count + 2);
    for (int32_t v = 0; v < t->vertex_count; v++) {
        int32_t prim = s->vertex_prims[v];
        edges[v] = qn_prim_is_open(t, prim)
                       ? -1
                       : qn_edge_number(list, t->vertex_points[v], t->vertex_points[qn_next_vertex(t, prim, v)]);
    }
    qn_sort_by_number(edges, t->vertex_count, list->count, starts, vertices);
    for (int32_t edge = 0; edge < list->count; edge++) {
        const int32_t *own = vertices + starts[edge], count = starts[edge + 1] - starts[edge];
        if (edge % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        if (count == 2)
            join(s, own[0], own[1]);
        else if (count > 2)
            QN_TRY(join_round_edge(ctx, s, list->edges[edge], own, count));
    }
    for (int32_t point = 0; point < s->topology->point_count; point++)
        s->parents[point] = s->parents[s->parents[point]]; /* a parent is lower, and so is done already */
    return QN_OK;
}

qn_status qn_number_shells(qn_context *ctx, const qn_snapshot *geo, int32_t *numbers, int32_t *count)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED const qn_snapshot *welded = NULL;
    QN_TRY(weld_shape(ctx, geo, &welded));
    seams s = {.topology = geo->topology, .welded = welded};
    QN_SCRATCH(ctx, s.parents, geo->topology->point_count);
    QN_TRY(qn_find_roots(ctx, geo->topology, NULL, s.parents));
    if (welded->topology != geo->topology) {
        QN_TRY(qn_vertex_prims(ctx, geo, &s.vertex_prims));
        QN_TRY(join_across_seams(ctx, &s));
    }
    return qn_number_by_roots(ctx, geo->topology, NULL, s.parents, numbers, count);
}
