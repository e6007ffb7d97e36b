/* The sweep knows places, not corners. Where several corners share a place, its triangles are handed to them by
 * clipping ears off the ring, taking only ears that the sweep made. So each goes to the corner whose wedge holds it,
 * the cut closes up with the ring, and what has no area is left to the empty triangles that make up the count. */
#include "tess/swept_ring.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "tess/sweep.h"

typedef struct swept_ring {
    qn_plane_graph graph;
    qn_triangle_list made;
    int32_t count;
    int32_t *places; /* per corner, its point of the graph */
    void *spare;     /* for one step at a time */
} swept_ring;

/* The sides of the sweep's triangles, and what is left of the ring. */
typedef struct dealer {
    const swept_ring *ring;
    int32_t *firsts;     /* per point, and two more: where the sides that leave it start */
    int32_t (*sides)[2]; /* the point that it leads to, ascending; and the third of the triangle, or -1 once dealt */
    int32_t *previous, *next;
} dealer;

/* Room for two triangles per corner, rounded up so that what follows suits 64-bit keys. */
static size_t fixed_size(size_t count)
{
    return (count * (sizeof(qn_point2) + sizeof(qn_graph_edge) + 7 * sizeof(int32_t)) + 7) / 8 * 8;
}

size_t qn_swept_ring_scratch_size(int32_t count)
{
    size_t sorting = qn_sort_points_scratch_size(count), sweeping = qn_sweep_scratch_size(count, count);
    size_t dealing = (15 * (size_t)count + 2) * sizeof(int32_t), clipping = qn_ears_scratch_size(count);
    return fixed_size((size_t)count) + QN_MAX(QN_MAX(sorting, sweeping), QN_MAX(dealing, clipping));
}

static swept_ring make_graph(const qn_point2 *ring, int32_t count, void *scratch, qn_simd simd)
{
    swept_ring s = {.graph.points = scratch, .count = count, .spare = (char *)scratch + fixed_size((size_t)count)};
    s.graph.edges = (qn_graph_edge *)(s.graph.points + count);
    s.places = (int32_t *)(s.graph.edges + count);
    s.made.corners = s.places + count;
    qn_sort_points(simd, ring, count, s.spare, &s.graph, s.places);

    qn_graph_edge *edge = s.graph.edges;
    for (int32_t from = count - 1, to = 0; to < count; from = to++)
        edge = qn_graph_connect(edge, s.places[from], s.places[to], &(qn_graph_edge){.winding = 1});
    s.graph.edge_count = (int32_t)(edge - s.graph.edges);
    return s;
}

/* For a ring that touches itself nowhere, which shows in each of its edges being a side of a triangle. */
static bool rename_points(const swept_ring *s, int32_t *triangles)
{
    if (s->graph.point_count != s->count || s->made.count != s->count - 2)
        return false;
    int32_t *corners = s->spare, edges = 0;
    for (int32_t corner = 0; corner < s->count; corner++)
        corners[s->places[corner]] = corner;
    for (int32_t first = 0; first < 3 * s->made.count; first += 3) {
        int32_t *triangle = triangles + first;
        for (int32_t i = 0; i < 3; i++)
            triangle[i] = corners[s->made.corners[first + i]];
        for (int32_t from = 2, to = 0; to < 3; from = to++)
            edges += (triangle[to] == triangle[from] + 1) | (triangle[from] - triangle[to] == s->count - 1);
    }
    return edges == s->count;
}

static dealer start_dealer(const swept_ring *s)
{
    dealer d = {.ring = s, .previous = s->spare};
    d.next = d.previous + s->count;
    d.firsts = d.next + s->count;
    d.sides = (void *)(d.firsts + s->count + 2);
    for (int32_t from = s->count - 1, to = 0; to < s->count; from = to++) {
        d.next[from] = to;
        d.previous[to] = from;
    }

    /* Filling moves each start up to the next one, so they are counted one place late. */
    const int32_t *corners = s->made.corners;
    memset(d.firsts, 0, (size_t)(s->count + 2) * sizeof *d.firsts);
    for (int32_t i = 0; i < 3 * s->made.count; i++)
        d.firsts[corners[i] + 1]++;
    qn_prefix_sum(d.firsts + 1, s->count);
    for (int32_t triangle = 0; triangle < s->made.count; triangle++, corners += 3) {
        for (int32_t i = 0; i < 3; i++) {
            int32_t *side = d.sides[d.firsts[corners[i] + 1]++];
            side[0] = corners[(i + 1) % 3];
            side[1] = corners[(i + 2) % 3];
        }
    }
    for (int32_t point = 0; point < s->count; point++)
        qn_sort_pairs_in_place((int32_t *)(d.sides + d.firsts[point]), d.firsts[point + 1] - d.firsts[point]);
    return d;
}

/* The third point of the triangle on the left of a side, or null if there is none still to deal. */
static int32_t *third_point(const dealer *d, int32_t from, int32_t to)
{
    for (int32_t low = d->firsts[from], high = d->firsts[from + 1]; low < high;) {
        int32_t middle = low + (high - low) / 2, *side = d->sides[middle];
        if (side[0] == to)
            return side[1] >= 0 ? &side[1] : NULL;
        if (side[0] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* Whether the path through three points is a triangle of the sweep, which is then dealt, or may go as an empty one. */
static bool take_ear(const dealer *d, int32_t a, int32_t b, int32_t c)
{
    if (a == b || b == c)
        return true;
    int32_t *third = third_point(d, a, b);
    if (third && *third == c) {
        *third = *third_point(d, b, c) = *third_point(d, c, a) = -1;
        return true;
    }
    /* The tip of a slit looks like that of a spike, but has triangles beside it. */
    const qn_point2 *points = d->ring->graph.points;
    return !third && (a < b) == (c < b) && qn_orient2d(points[a], points[b], points[c]) == 0 && !third_point(d, b, c);
}

/* Where a corner touches an edge from outside, the sweep splits that edge, and the triangles there fit no ear. They are
 * all that is left by now, with those between such places, so plain ear clipping is quick. */
static bool clip_the_rest(const dealer *d, int32_t first, int32_t count, qn_pace *pace, int32_t *triangles)
{
    const swept_ring *s = d->ring;
    qn_point2 *rest = (qn_point2 *)s->graph.edges;
    int32_t *corners = s->made.corners;
    for (int32_t i = 0, corner = first; i < count; i++, corner = d->next[corner]) {
        corners[i] = corner;
        rest[i] = s->graph.points[s->places[corner]];
    }
    qn_clip_ears(rest, count, s->spare, pace, triangles);
    for (int32_t triangle = 0; triangle < count - 2; triangle++, triangles += 3) {
        if (qn_orient2d(rest[triangles[0]], rest[triangles[1]], rest[triangles[2]]) < 0)
            return false;
        for (int32_t i = 0; i < 3; i++)
            triangles[i] = corners[triangles[i]];
    }
    return true;
}

static bool deal_triangles(const swept_ring *s, qn_pace *pace, int32_t *triangles)
{
    const dealer d = start_dealer(s);
    int32_t left = s->count - 2, tip = 0;

    /* A lap, with a step back for each ear, takes three steps a corner. Folded spikes may need a few laps more. */
    for (int64_t steps = 8 * (int64_t)s->count; left > 0 && steps > 0 && qn_pace_allows(pace, 1); steps--) {
        int32_t previous = d.previous[tip], next = d.next[tip];
        if (!take_ear(&d, s->places[previous], s->places[tip], s->places[next])) {
            tip = next;
            continue;
        }
        *triangles++ = previous;
        *triangles++ = tip;
        *triangles++ = next;
        d.next[previous] = next;
        d.previous[next] = previous;
        tip = previous;
        left--;
    }
    return left == 0 || clip_the_rest(&d, tip, left + 2, pace, triangles);
}

bool qn_cut_by_sweep(const qn_point2 *ring, int32_t count, void *scratch, qn_pace *pace, int32_t *triangles)
{
    swept_ring s = make_graph(ring, count, scratch, pace->ctx->def.simd);
    return qn_sweep(&s.graph, QN_WINDING_POSITIVE, s.spare, pace, &s.made) &&
           (rename_points(&s, triangles) || deal_triangles(&s, pace, triangles));
}

bool qn_ring_is_tangled(const qn_point2 *ring, int32_t count, void *scratch, qn_pace *pace)
{
    swept_ring s = make_graph(ring, count, scratch, pace->ctx->def.simd);
    return !qn_sweep(&s.graph, QN_WINDING_NEGATIVE, s.spare, pace, &s.made) || s.made.count > 0 ||
           !qn_sweep(&s.graph, QN_WINDING_ABS_GEQ_TWO, s.spare, pace, &s.made) || s.made.count > 0;
}
