/* The outline of what is kept of each touched face: pieces of its own edges, and the segments that lie in it. */
#include "base/sort.h"
#include "geo/measure.h"
#include "ops/boolean/boolean.h"

/* How far from flat a face may be and still be cut as one: a share of its size, and of its distance from the origin. */
#define FLAT_FOR_SIZE 0x1p-16
#define FLAT_FOR_PLACE 0x1p-20

qn_status qn_cancel_edges(qn_context *ctx, qn_patch *patch)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = patch->count, *open;
    uint64_t *keys;
    qn_edge *edges;
    qn_footing *footings;
    QN_SCRATCH(ctx, keys, 2 * (size_t)count);
    QN_SCRATCH(ctx, open, count);
    QN_SCRATCH(ctx, edges, count);
    QN_SCRATCH(ctx, footings, count);
    for (int32_t i = 0; i < count; i++)
        keys[i] = qn_pack_key(patch->edges[i].a, i);
    qn_sort_keys(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++) {
        edges[i] = patch->edges[(uint32_t)keys[i]];
        footings[i] = patch->footings[(uint32_t)keys[i]];
        open[i] = edges[i].a != edges[i].b;
    }
    patch->count = 0;
    for (int32_t i = 0; i < count; i++) {
        int32_t back = open[i] && edges[i].a < edges[i].b ? qn_first_edge_from(edges, count, edges[i].b) : count;
        for (; open[i] && back < count && edges[back].a == edges[i].b; back++)
            if (open[back] && edges[back].b == edges[i].a)
                open[i] = open[back] = false;
        if (open[i]) {
            patch->edges[patch->count] = edges[i];
            patch->footings[patch->count++] = footings[i];
        }
    }
    return QN_OK;
}

/* A patch is gathered twice: with no arrays to count its edges, and then to list them. */
typedef struct gatherer {
    const qn_boolean *b;
    int32_t side;
    qn_patch *patch;
} gatherer;

static void add_edge(const gatherer *g, const int32_t nodes[2], const qn_footing footings[2], int32_t weight)
{
    int32_t start = (weight < 0) != qn_is_turned(g->b, g->side);
    qn_edge edge = {g->b->roots[nodes[start]], g->b->roots[nodes[1 - start]]};
    qn_patch *patch = g->patch;
    for (int32_t left = edge.a == edge.b ? 0 : QN_MAX(weight, -weight); left > 0; left--, patch->count++) {
        if (patch->edges) {
            patch->edges[patch->count] = edge;
            patch->footings[patch->count] = footings[start];
        }
    }
}

/* The pieces of the edge between two vertices. */
static void add_side(const gatherer *g, int32_t from, int32_t to)
{
    const qn_boolean *b = g->b;
    if (b->has_whole_outlines)
        return;
    const int32_t *points = b->solids[g->side].topology->vertex_points;
    int32_t start = b->first_node[g->side] + points[from], end = b->first_node[g->side] + points[to];
    int32_t winding = b->windings[g->side][points[from]], way = start < end ? 1 : -1, nodes[2] = {start};
    qn_range stops = qn_stops_between(b, start, end);
    qn_footing footings[2] = {{{from, -1, -1}}};
    for (int32_t i = 0; i <= stops.end - stops.begin; i++) {
        int32_t stop = i == stops.end - stops.begin ? -1 : b->stops[way > 0 ? stops.begin + i : stops.end - 1 - i];
        nodes[1] = stop < 0 ? end : b->first_node[2] + stop;
        int32_t root = b->roots[nodes[1]];
        footings[1] = root == b->roots[end]     ? (qn_footing){{to, -1, -1}}
                      : root == b->roots[start] ? (qn_footing){{from, -1, -1}}
                                                : (qn_footing){{from, to, -1}};
        add_edge(g, nodes, footings, qn_weight_at(b, g->side, winding));
        winding += stop < 0 ? 0 : way * b->junctions[stop].step;
        nodes[0] = nodes[1];
        footings[0] = footings[1];
    }
}

static void add_segment(const gatherer *g, const qn_segment *segment)
{
    qn_footing footings[2] = {{{-1, -1, -1}}, {{-1, -1, -1}}};
    for (int32_t end = 0; end < 2; end++)
        for (int32_t corner = 0, count = 0; corner < 3; corner++)
            if (segment->places[end].corners[g->side] >> corner & 1)
                footings[end].vertices[count++] =
                    qn_bvh_vertex(&g->b->solids[g->side].tree, segment->triangles[g->side], corner);
    add_edge(g, segment->ends, footings, segment->weights[g->side]);
}

/* A whole face if `triangle` is -1. */
static void gather(const gatherer *g, int32_t prim, int32_t triangle, qn_range segments)
{
    const qn_operand *solid = &g->b->solids[g->side];
    qn_range vertices = qn_prim_vertices(solid->topology, prim);
    for (int32_t v = vertices.begin; v < vertices.end && triangle < 0; v++)
        add_side(g, v, v + 1 < vertices.end ? v + 1 : vertices.begin);
    for (int32_t i = 0; i < 3 && triangle >= 0; i++)
        add_side(g, qn_bvh_vertex(&solid->tree, triangle, i), qn_bvh_vertex(&solid->tree, triangle, (i + 1) % 3));
    for (int32_t i = segments.begin; i < segments.end; i++)
        add_segment(g, &g->b->segments[g->b->segments_by_face[i]]);
}

typedef struct plan {
    int32_t triangle;
    qn_range segments;
    qn_dvec3 normal;
} plan;

/* Puts the patch first in the face's list. */
static qn_status add_patch(qn_context *ctx, const qn_boolean *b, qn_touched_face *face, const plan *p, qn_arena *arena)
{
    qn_patch counted = {0}, *patch;
    gather(&(gatherer){b, face->side, &counted}, face->prim, p->triangle, p->segments);
    if (counted.count == 0)
        return QN_OK;
    size_t size = sizeof *patch + (size_t)counted.count * (sizeof *patch->edges + sizeof *patch->footings);
    QN_TRY_ALLOC(patch, qn_arena_alloc(ctx, arena, 1, size));
    qn_dvec3 normal = qn_dvec3_scale(p->normal, qn_is_turned(b, face->side) ? -1 : 1);
    *patch = (qn_patch){.next = face->patches, .edges = (qn_edge *)(patch + 1), .view = qn_projection_along(normal)};
    patch->footings = (qn_footing *)(patch->edges + counted.count);
    gather(&(gatherer){b, face->side, patch}, face->prim, p->triangle, p->segments);
    face->patches = patch;
    return qn_cancel_edges(ctx, patch);
}

bool qn_face_is_flat(const qn_snapshot *geo, int32_t prim, qn_dvec3 normal)
{
    const qn_vec3 *positions = qn_positions(geo);
    qn_range vertices = qn_prim_vertices(geo->topology, prim);
    const int32_t *points = geo->topology->vertex_points;
    qn_dvec3 first = qn_dvec3_of(positions[points[vertices.begin]]);
    double height = 0, size = 0;
    for (int32_t v = vertices.begin + 1; v < vertices.end && vertices.end - vertices.begin > 3; v++) {
        qn_dvec3 spoke = qn_dvec3_sub(qn_dvec3_of(positions[points[v]]), first);
        height = QN_MAX(height, fabs(qn_dvec3_dot(spoke, normal)));
        size = QN_MAX(size, qn_dvec3_dot(spoke, spoke));
    }
    double allowed = FLAT_FOR_SIZE * sqrt(size) + FLAT_FOR_PLACE * qn_dvec3_length(first);
    return height <= allowed * qn_dvec3_length(normal);
}

/* Whether the outline has all the face's corners, and other nodes only on its edges. */
static bool may_be_whole(const qn_boolean *b, const qn_touched_face *face)
{
    const qn_topology *t = b->solids[face->side].topology;
    const qn_patch *patch = face->patches;
    for (int32_t v = t->offsets[face->prim]; v < t->offsets[face->prim + 1]; v++) {
        int32_t node = b->roots[b->first_node[face->side] + t->vertex_points[v]];
        int32_t found = qn_first_edge_from(patch->edges, patch->count, node);
        if (found == patch->count || patch->edges[found].a != node)
            return false;
    }
    for (int32_t i = 0; i < patch->count; i++) {
        const int32_t *on = patch->footings[i].vertices;
        if (on[2] >= 0 || (on[1] >= 0 && qn_next_vertex(t, face->prim, on[0]) != on[1]))
            return false;
    }
    return true;
}

qn_status qn_outline_triangles(qn_context *ctx, const qn_boolean *b, qn_touched_face *face, qn_arena *arena)
{
    const qn_operand *solid = &b->solids[face->side];
    int32_t first = qn_lower_bound(solid->prims, solid->tree.hierarchy->item_count, face->prim);
    plan p = {.segments = {face->segments.end, face->segments.end}};
    face->patches = NULL;
    for (p.triangle = first + qn_prim_triangle_count(solid->topology, face->prim); p.triangle-- > first;) {
        p.segments.end = p.segments.begin;
        while (p.segments.begin > face->segments.begin &&
               b->segments[b->segments_by_face[p.segments.begin - 1]].triangles[face->side] == p.triangle)
            p.segments.begin--;
        const qn_triangle t = qn_triangle_of(solid, p.triangle);
        p.normal = qn_ring_normal(&(qn_ring){solid->positions, t.points, 3});
        QN_TRY(add_patch(ctx, b, face, &p, arena));
    }
    return QN_OK;
}

static qn_status outline_face(qn_context *ctx, const void *job, qn_touched_face *face, qn_arena *arena)
{
    const qn_boolean *b = job;
    const qn_operand *solid = &b->solids[face->side];
    const plan whole = {-1, face->segments, qn_area_vector(solid->topology, solid->positions, face->prim)};
    QN_TRY(add_patch(ctx, b, face, &whole, arena));
    if (!face->patches || face->patches->count == 0 || qn_face_is_flat(solid->geo, face->prim, whole.normal))
        return QN_OK;
    /* In a tangle, a face may cross itself. That leaves no trace in the outline of the whole. */
    face->is_bent_and_whole = !b->has_whole_outlines && may_be_whole(b, face);
    return face->is_bent_and_whole ? QN_OK : qn_outline_triangles(ctx, b, face, arena);
}

qn_status qn_outline_patches(qn_context *ctx, qn_boolean *b)
{
    return qn_for_touched_faces(ctx, b, outline_face, b);
}
