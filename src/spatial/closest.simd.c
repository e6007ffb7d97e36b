/* The closest place: depth first, nearest branch first. Boxes and filters never hide an item that is as near as the
 * best so far, so the answer does not depend on the tree. */
#include "spatial/closest.h"
#include "spatial/point_triangle.h"
#include "spatial/ray_hit.h"

#include <float.h>

typedef struct search {
    const qn_bvh *bvh;
    const qn_node_discs *discs; /* may be null */
    qn_vec3 point;
    double distance; /* until there is a slot, the limit */
    double weights[3];
    int32_t slot; /* -1 for none */
    int32_t left_out;

    /* Floats see lengths times `scale`, a power of two that keeps the squares that matter in range. */
    float scale, limit;

    /* From afar, floats cannot tell the distances of boxes apart. So nodes are ranked by their excess: how much their
     * squared distance is above that of the tree's bounds, whose nearest place is the gate. */
    qn_vec3 gate;
    qn_vec3 approach;       /* twice the scaled way from the point to the gate */
    float squared_approach; /* that way's scaled length squared, rounded up */
    float most_excess;

    int32_t steps; /* nodes and leaves visited */
    bool rescaled; /* so the walk starts again */
} search;

QN_INLINE void limit_excess(search *s)
{
    /* Room for the rounding of a distance, which for a sliver goes with its size. */
    const qn_box *b = &s->bvh->bounds;
    double size = (b->max[0] - b->min[0]) + (b->max[1] - b->min[1]) + (b->max[2] - b->min[2]);
    double reach = s->distance * (1 + 0x1p-43) + QN_MIN(size * 0x1p-30, s->distance * 0x1p-20);
    double excess = (reach * reach - qn_squared_distance(s->point, s->gate)) * s->scale * s->scale;
    s->most_excess = s->limit < INFINITY ? (float)(excess * (1 + 0x1p-19) + 0x1p-100) : INFINITY;
}

/* Sets the limits from the distance. `detail` is the length that floats must still be able to square. */
QN_INLINE void tighten(search *s, double detail)
{
    if ((detail > 0 && detail * s->scale < 0x1p-16) || (s->slot >= 0 && s->distance * s->scale > 0x1p16)) {
        int exponent;
        frexp(detail * s->scale < 1 ? detail : s->distance, &exponent);
        float scale = ldexpf(1, QN_MIN(QN_MAX(-exponent, -126), 126));
        s->rescaled |= scale != s->scale;
        s->scale = scale;
    }
    double limit = s->distance * s->scale;
    s->limit = limit < 0x1p30 ? (float)(limit * (1 + 0x1p-20) + 0x1p-50) : INFINITY;
    limit_excess(s);
}

/* Drops the last bits, which are noise, so that faces in one plane tie. */
QN_INLINE double settled_root(double squared)
{
    double root = sqrt(squared);
    uint64_t bits;
    memcpy(&bits, &root, sizeof bits);
    bits = (bits + 0x80) & ~(uint64_t)0xff;
    memcpy(&root, &bits, sizeof bits);
    return root;
}

QN_INLINE qn_vec3 clamped(qn_vec3 p, qn_vec3 low, qn_vec3 high)
{
    return (qn_vec3){QN_MIN(QN_MAX(p.x, low.x), high.x), QN_MIN(QN_MAX(p.y, low.y), high.y),
                     QN_MIN(QN_MAX(p.z, low.z), high.z)};
}

static void decide(search *s, int32_t slot)
{
    const qn_bvh *bvh = s->bvh;
    const int32_t *points = qn_slot_points(bvh, slot), *items = bvh->hierarchy->items;
    if (s->left_out >= 0 && qn_bvh_prim(bvh, items[slot]) == s->left_out)
        return;
    qn_vec3 a = bvh->positions[points[0]], b = bvh->positions[points[1]], c = bvh->positions[points[2]];
    if (bvh->holds_boxes)
        a = b = c = clamped(s->point, a, b);
    qn_nearest_place place = qn_nearest_on_triangle(s->point, a, b, c);
    double distance = settled_root(place.squared_distance);
    if (distance > s->distance || (distance == s->distance && s->slot >= 0 && items[slot] >= items[s->slot]))
        return;
    __builtin_prefetch(items + slot);
    s->distance = distance;
    s->slot = slot;
    memcpy(s->weights, place.weights, sizeof s->weights);
    tighten(s, distance + fabs((double)a.x - b.x) + fabs((double)a.y - b.y) + fabs((double)a.z - b.z));
}

/* Eight lengths in a queue. Each has its lane in its last bits, and is infinite once it has left. */

static const qn_i8 lanes = {0, 1, 2, 3, 4, 5, 6, 7};

/* Rounds down. What is not a number counts as zero. */
QN_INLINE qn_f8 queue_of(qn_f8 lengths, qn_i8 used)
{
    qn_i8 bits = (qn_i8)qn_f8_min(qn_f8_max(lengths, qn_f8_splat(0x1p-120F)), qn_f8_splat(FLT_MAX));
    return qn_f8_select(used, (qn_f8)(((bits & -QN_LANES) - QN_LANES) | lanes), qn_f8_splat(INFINITY));
}

/* The lane of the least, or -1 if that is not under `limit`. */
QN_INLINE int32_t take_least(qn_f8 *queue, float limit)
{
    qn_f4 least = qn_f8_least(*queue);
    if (!(least[0] < limit))
        return -1;
    *queue = qn_f8_select(qn_f8_equal(*queue, qn_f8_join(least, least)), qn_f8_splat(INFINITY), *queue);
    return ((qn_i4)least)[0] & (QN_LANES - 1);
}

/* From a place to eight boxes, scaled. */
QN_INLINE qn_v8 gaps_from(const search *s, qn_vec3 place, qn_v8 low, qn_v8 high)
{
    qn_v8 point = qn_v8_splat(place);
    qn_v8 inside = {qn_f8_min(qn_f8_max(point.x, low.x), high.x), qn_f8_min(qn_f8_max(point.y, low.y), high.y),
                    qn_f8_min(qn_f8_max(point.z, low.z), high.z)};
    return qn_v8_scale(qn_v8_sub(inside, point), qn_f8_splat(s->scale));
}

QN_INLINE qn_v8 corners_of(const search *s, const int32_t *points)
{
    return qn_v8_scale(qn_v8_sub(qn_v8_gather(s->bvh->positions, points, 3), qn_v8_splat(s->point)),
                       qn_f8_splat(s->scale));
}

QN_INLINE void visit_leaf(search *s, qn_link leaf)
{
    const qn_bvh *bvh = s->bvh;
    qn_range slots = qn_leaf_slots(leaf);
    const int32_t *points = qn_slot_points(bvh, slots.begin);
    qn_i8 used = qn_i8_less(lanes, qn_i8_splat(slots.end - slots.begin));
    qn_f8 bounds;
    if (bvh->holds_boxes) {
        qn_v8 low = qn_v8_gather(bvh->positions, points, 3), high = qn_v8_gather(bvh->positions, points + 1, 3);
        qn_v8 gaps = gaps_from(s, s->point, low, high);
        bounds = qn_f8_sqrt(qn_v8_dot(gaps, gaps));
    } else {
        /* From afar, the way to a triangle's middle is nearly that to its nearest place, and most leaves end here. */
        qn_triangles8 t = {corners_of(s, points), corners_of(s, points + 1), corners_of(s, points + 2)};
        bounds = qn_distance_at_least(&t, qn_v8_add(qn_v8_add(t.a, t.b), t.c));
        used &= ~qn_f8_less(qn_f8_splat(s->limit), bounds);
        if (!qn_i8_bits(used))
            return;
        bounds = qn_distance_at_least(&t, qn_toward_nearest(&t));
    }
    qn_f8 queue = queue_of(bounds, used);
    for (int32_t lane; !s->rescaled && (lane = take_least(&queue, s->limit)) >= 0;)
        decide(s, slots.begin + lane);
}

/* Queues a node's branches by their excess. No term of it is negative, so floats keep it precise. */
QN_INLINE qn_f8 open_node(const search *s, int32_t node)
{
    const qn_bvh *bvh = s->bvh;
    const qn_f8 *low = bvh->boxes[node].planes[0], *high = bvh->boxes[node].planes[1];
    qn_v8 gaps = gaps_from(s, s->gate, (qn_v8){low[0], low[1], low[2]}, (qn_v8){high[0], high[1], high[2]});
    qn_prefetch_leaves(bvh, node);
    qn_f8 excess = qn_v8_dot(gaps, qn_v8_add(gaps, qn_v8_splat(s->approach)));
    if (s->discs) {
        qn_f8 squares = qn_squared_gaps_to_discs(&s->discs[node], &bvh->boxes[node], s->point, s->scale);
        excess = qn_f8_max(squares - s->squared_approach, excess);
    }
    return queue_of(excess, ~qn_i8_equal(qn_i8_load(bvh->hierarchy->links + node), qn_i8_splat(0)));
}

static void walk(search *s)
{
    const qn_links *links = s->bvh->hierarchy->links;
    s->approach = qn_vec3_scale(qn_vec3_sub(s->gate, s->point), 2 * s->scale);
    s->squared_approach = qn_vec3_dot(s->approach, s->approach) * 0x1.00001p-2F;
    qn_f8 queues[QN_TREE_DEPTH], queue = open_node(s, 0);
    int32_t nodes[QN_TREE_DEPTH], node = 0, depth = 0;
    for (s->rescaled = false; !s->rescaled;) {
        int32_t lane = take_least(&queue, s->most_excess);
        if (lane < 0) {
            if (depth-- == 0)
                return;
            queue = queues[depth];
            node = nodes[depth];
            continue;
        }
        qn_link link = links[node].to[lane];
        s->steps++;
        if (link < 0) {
            visit_leaf(s, link);
        } else {
            queues[depth] = queue;
            nodes[depth++] = node;
            node = link;
            queue = open_node(s, node);
        }
    }
}

static void describe(const search *s, qn_hit *hit)
{
    const qn_bvh *bvh = s->bvh;
    if (s->slot < 0 || !bvh->holds_boxes) {
        const double *w = s->weights;
        qn_describe_hit(
            bvh, &(qn_nearest_hit){{.weights = {w[0], w[1], w[2]}, .distance = (float)s->distance}, s->slot}, hit);
        return;
    }
    const int32_t *points = qn_slot_points(bvh, s->slot);
    qn_vec3 p = clamped(s->point, bvh->positions[points[0]], bvh->positions[points[1]]);
    *hit = (qn_hit){
        qn_bvh_prim(bvh, bvh->hierarchy->items[s->slot]), (float)s->distance, {p.x, p.y, p.z}, {-1, -1, -1}, {0}};
}

void QN_KERNEL(qn_bvh_closest_place)(qn_closest_series *series, qn_vec3 point, float max_distance, qn_hit *hit)
{
    float reach = qn_reach_of(max_distance);
    qn_bvh view;
    const qn_bvh *bvh = series->left_out < 0 ? qn_bvh_for_best(series->bvh, &view) : series->bvh;
    /* A little further, for the distances that round to the reach. */
    search s = {.bvh = bvh, .point = point, .distance = reach * (1 + 0x1p-23) + FLT_TRUE_MIN, .slot = -1, .scale = 1};
    s.discs = series->discs;
    s.left_out = series->left_out;
    s.gate = clamped(point, qn_vec3_at(bvh->bounds.min), qn_vec3_at(bvh->bounds.max));
    tighten(&s, s.distance);
    /* After a short move the last answer is a good guess, and spares the branches that only seem near. */
    if (qn_squared_distance(point, series->last.point) < series->last.distance * series->last.distance)
        decide(&s, series->last.slot);
    do
        walk(&s);
    while (s.rescaled);
    series->steps += s.steps;
    series->last = (qn_last_answer){point, s.slot, s.slot < 0 ? 0 : s.distance};
    s.slot = (float)s.distance <= reach ? s.slot : -1;
    describe(&s, hit);
}
