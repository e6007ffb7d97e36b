/* What is kept is not linear in the winding number here, so it closes only if all the stops are in their true order.
 * An unlucky shake leaves a tie. So the outlines are checked, and the solid is shaken again if they do not close. */
#include "ops/boolean/untangling.h"

#include "base/random.h"
#include "base/sort.h"
#include "geo/connected.h"
#include "ops/boolean/crossing.h"
#include "ops/boolean/depths.h"

enum { MOST_SHAKES = 8 };

typedef struct outliner {
    const qn_arrangement *a;
    const int32_t *depths;
    qn_untangling *made;
    uint64_t loose_ends;  /* a sum of hashes, which is 0 if the outline of each triangle closes */
    uint64_t loose_edges; /* the same, if each edge has one that runs back */
} outliner;

/* How many times the result has a triangle of this weight at this depth. */
static int32_t times_kept(int32_t depth, int32_t weight)
{
    return (depth + weight > 0) - (depth > 0);
}

/* Nodes */

/* Neighbours on a line that only the shake had parted become one. */
static qn_status join_nodes(qn_context *ctx, const qn_arrangement *a, qn_untangling *made)
{
    int32_t nodes = a->shaken.solid->topology->point_count + a->junction_count;
    QN_NEW(ctx, made->roots, nodes);
    QN_TRY(qn_start_sets(ctx, made->roots, nodes));
    for (int32_t line = 0; line < qn_line_of_seam(a, a->seam_count); line++) {
        int32_t first = a->stop_offsets[line], last = a->stop_offsets[line + 1];
        if (!qn_has_stops(a, line) && line < qn_line_of_seam(a, 0))
            continue;
        const qn_edge ends = qn_ends_of_line(a, line);
        for (int32_t i = first, from = ends.a, to; i <= last; i++, from = to) {
            to = i < last ? a->stops[i].node : ends.b;
            if (qn_squared_distance(qn_arranged_position(a, from), qn_arranged_position(a, to)) <=
                a->shaken.rounding * a->shaken.rounding)
                qn_join_sets(made->roots, from, to);
        }
    }
    for (int32_t node = 0; node < nodes; node++)
        made->roots[node] = made->roots[made->roots[node]]; /* a parent is lower than its child */
    return qn_check_budget(ctx);
}

/* Outlines */

/* A line, as part of one triangle. */
typedef struct stroke {
    int32_t triangle, line;
    uint8_t start, between, end; /* the corners that it takes to get there */
    int32_t crossed;             /* for a seam, the weight of the other triangle */
    int32_t way;                 /* -1 if a seam has the deeper side on its right */
} stroke;

static void add_piece(outliner *o, const qn_segment *piece)
{
    uint64_t weight = (uint64_t)piece->weights[0];
    const int32_t *ends = piece->ends;
    o->loose_ends += weight * (qn_mix64(qn_pack_key(piece->triangles[0], ends[1])) -
                               qn_mix64(qn_pack_key(piece->triangles[0], ends[0])));
    o->loose_edges += weight * (qn_mix64(qn_pack_key(ends[0], ends[1])) - qn_mix64(qn_pack_key(ends[1], ends[0])));
    o->made->segments[o->made->segment_count++] = *piece;
}

static qn_status add_stroke(qn_context *ctx, outliner *o, const stroke *s)
{
    const qn_arrangement *a = o->a;
    const qn_edge ends = qn_ends_of_line(a, s->line);
    int32_t first = a->stop_offsets[s->line], last = a->stop_offsets[s->line + 1];
    int32_t depth = o->depths[s->line], weight = a->weights[s->triangle];
    QN_TRY(qn_check_count(ctx, o->made->segment_count + (last - first + 1.0), "crossings"));
    QN_RESERVE(ctx, o->made->segments, o->made->segment_count + (last - first + 1));
    qn_segment piece = {.ends = {ends.a}, .places = {{{s->start}}}, .triangles = {s->triangle}};
    for (int32_t i = first; i <= last; i++) {
        piece.ends[1] = i < last ? a->stops[i].node : ends.b;
        piece.places[1].corners[0] = i < last ? s->between : s->end;
        piece.weights[0] =
            s->way * (times_kept(depth + s->crossed, weight) - (s->crossed ? times_kept(depth, weight) : 0));
        if (piece.weights[0] != 0)
            add_piece(o, &piece);
        depth += i < last ? a->stops[i].step : 0;
        piece.ends[0] = piece.ends[1];
        piece.places[0] = piece.places[1];
    }
    return QN_OK;
}

static qn_status outline_triangle(qn_context *ctx, outliner *o, int32_t triangle)
{
    const qn_arrangement *a = o->a;
    for (int32_t i = 0; i < 3; i++) {
        uint8_t start = (uint8_t)(1 << i), end = (uint8_t)(1 << (i + 1) % 3);
        QN_TRY(add_stroke(ctx, o, &(stroke){triangle, 3 * triangle + i, start, start | end, end, .way = 1}));
    }
    for (int32_t i = a->seam_offsets[triangle]; i < a->seam_offsets[triangle + 1]; i++) {
        const qn_seam *seam = &a->seams[a->seams_by_triangle[i]];
        int32_t side = seam->triangles[1] == triangle;
        QN_TRY(add_stroke(ctx, o,
                          &(stroke){triangle, qn_line_of_seam(a, a->seams_by_triangle[i]),
                                    seam->places[0].corners[side], QN_INSIDE, seam->places[1].corners[side],
                                    a->weights[seam->triangles[1 - side]], side ? -1 : 1}));
    }
    return QN_OK;
}

static bool stays(const outliner *o, int32_t triangle)
{
    const qn_arrangement *a = o->a;
    const qn_triangle t = qn_triangle_of(a->shaken.solid, triangle);
    for (int32_t i = 0; i < 3; i++)
        if (o->made->roots[t.points[i]] != t.points[i] || qn_has_stops(a, 3 * triangle + i))
            return false;
    return a->seam_offsets[triangle] == a->seam_offsets[triangle + 1] &&
           times_kept(o->depths[3 * triangle], a->weights[triangle]) == 1;
}

/* A face that stays as it is needs its outline only for the check. */
static qn_status outline_face(qn_context *ctx, outliner *o, int32_t prim, qn_range triangles)
{
    const qn_topology *t = o->a->shaken.solid->topology;
    qn_untangling *made = o->made;
    int32_t before = made->segment_count;
    bool is_whole = true;
    for (int32_t i = triangles.begin; i < triangles.end; i++) {
        QN_TRY(outline_triangle(ctx, o, i));
        is_whole &= stays(o, i);
    }
    if (!is_whole) {
        QN_RESERVE(ctx, made->pairs, made->pair_count + 1);
        made->pairs[made->pair_count++] = (qn_pair){triangles.begin, 0};
        return qn_check_budget(ctx);
    }
    made->segment_count = before;
    for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1]; v++)
        made->windings[t->vertex_points[v]] = 0;
    return prim % QN_GRAIN == 0 ? qn_check_budget(ctx) : QN_OK;
}

static qn_status untangle(qn_context *ctx, const qn_operand *solid, int32_t seed, qn_untangling *made)
{
    QN_SCRATCH_SCOPE(ctx);
    __attribute__((cleanup(qn_arrangement_clear))) qn_arrangement a = {0};
    int32_t *depths;
    QN_TRY(qn_arrange(ctx, solid, seed, &a));
    QN_SCRATCH(ctx, depths, qn_line_of_seam(&a, a.seam_count));
    QN_TRY(qn_find_depths(ctx, &a, depths));
    QN_TRY(join_nodes(ctx, &a, made));

    outliner o = {.a = &a, .depths = depths, .made = made};
    QN_NEW(ctx, made->windings, solid->topology->point_count);
    qn_parallel_fill(ctx, made->windings, &(int32_t){1}, sizeof(int32_t), solid->topology->point_count);
    for (qn_range own = {0}; own.end < a.triangle_count;) {
        int32_t prim = solid->prims[own.end];
        own = (qn_range){own.end, own.end + qn_prim_triangle_count(solid->topology, prim)};
        QN_TRY(outline_face(ctx, &o, prim, own));
    }
    made->is_closed = o.loose_ends == 0 && o.loose_edges == 0;
    made->junctions = QN_TAKE(a.junctions);
    made->junction_positions = QN_TAKE(a.junction_positions);
    made->junction_count = a.junction_count;
    return QN_OK;
}

static void finalize_untangling(void *block)
{
    const qn_untangling *u = block;
    qn_release(u->pairs);
    qn_release(u->junctions);
    qn_release(u->junction_positions);
    qn_release(u->segments);
    qn_release(u->roots);
    qn_release(u->windings);
}

static qn_status find_untangling(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    qn_operand solid;
    QN_TRY(qn_open_operand(ctx, geo, &solid));
    bool is_needed;
    QN_TRY(qn_is_tangled(ctx, &solid, &is_needed));
    for (int32_t seed = 0;; seed++) {
        QN_OWNED qn_untangling *made = NULL;
        QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize_untangling));
        made->is_needed = is_needed;
        if (is_needed)
            QN_TRY(untangle(ctx, &solid, seed, made));
        if (!is_needed || made->is_closed || seed + 1 == MOST_SHAKES) {
            *data = QN_TAKE(made);
            return QN_OK;
        }
    }
}

qn_status qn_untangling_of(qn_context *ctx, const qn_snapshot *geo, const qn_untangling **untangling)
{
    return qn_derive(ctx, geo, QN_DERIVED_UNTANGLING, find_untangling, untangling);
}
