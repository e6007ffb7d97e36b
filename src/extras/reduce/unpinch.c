/* meshoptimizer does not check the link condition (Dey et al. 1999), so a collapse can pinch a surface until four
 * triangles share an edge. The triangles round each end of such an edge then form several loops, and each loop gets a
 * point of its own. */
#include "extras/reduce/surface.h"

typedef struct ring {
    int32_t *points; /* of all corners */
    const int32_t *corners;
    int32_t count;
} ring;

/* Seen from the ring's point, the far edge of triangle i runs from its end 1 to its end 2. */
static int32_t end_of(const ring *r, int32_t i, int32_t end)
{
    return r->points[qn_corner_after(r->corners[i], end)];
}

static bool is_pinched(const ring *r)
{
    for (int32_t i = 0; i < r->count; i++)
        for (int32_t k = 0; k < i; k++)
            if (end_of(r, i, 1) == end_of(r, k, 1))
                return true;
    return false;
}

/* Walks from triangle to triangle among those in `left`, until it meets itself or a border. Returns the loop, if any.
 */
static uint64_t find_loop(const ring *r, uint64_t *left)
{
    int32_t path[QN_LARGEST_RING], length = 0, next = __builtin_ctzll(*left);
    uint64_t unseen = *left;
    do {
        path[length++] = next;
        unseen &= ~(1ULL << next);
        int32_t reached = end_of(r, next, 2);
        uint64_t loop = 0;
        for (int32_t i = length - 1; i >= 0; i--) {
            loop |= 1ULL << path[i];
            if (end_of(r, path[i], 1) == reached) {
                *left &= ~loop;
                return loop;
            }
        }
        for (next = 0; next < r->count && !(unseen >> next & 1 && end_of(r, next, 1) == reached);)
            next++;
    } while (next < r->count);
    *left &= ~(1ULL << path[length - 1]);
    return 0;
}

static void split_point(const ring *r, int32_t point, int32_t point_count, qn_reduced_points *result)
{
    uint64_t left = ~0ULL >> (QN_LARGEST_RING - r->count), on_point = left;
    while (left) {
        uint64_t loop = find_loop(r, &left);
        if (!loop || loop == on_point)
            continue;
        on_point &= ~loop;
        for (; loop; loop &= loop - 1)
            r->points[r->corners[__builtin_ctzll(loop)]] = point_count + result->copy_count;
        result->originals[result->copy_count++] = point;
    }
}

qn_status qn_unpinch(qn_context *ctx, const qn_surface *s, const qn_reduced *reduced, qn_reduced_points *result)
{
    const qn_topology *t = s->geo->topology;
    int32_t corners = 3 * reduced->count, pinch_count = 0, *pinches;
    *result = (qn_reduced_points){0};
    QN_SCRATCH(ctx, result->points, corners);
    QN_SCRATCH(ctx, result->originals, corners / 2);
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, pinches, corners / 2);
    for (int32_t i = 0; i < corners; i++)
        result->points[i] = t->vertex_points[s->vertices[reduced->corners[i]]];
    qn_rings rings;
    QN_TRY(qn_find_rings(ctx, result->points, corners, t->point_count, &rings));

    /* All are found first: once one end of an edge is split, the other no longer looks pinched. */
    for (int32_t point = 0; point < t->point_count; point++) {
        ring r = {result->points, rings.corners + rings.firsts[point], rings.firsts[point + 1] - rings.firsts[point]};
        if (r.count <= QN_LARGEST_RING && !s->pinned[point] && is_pinched(&r))
            pinches[pinch_count++] = point;
    }
    for (int32_t i = 0; i < pinch_count; i++) {
        const int32_t *first = &rings.firsts[pinches[i]];
        split_point(&(ring){result->points, rings.corners + first[0], first[1] - first[0]}, pinches[i], t->point_count,
                    result);
    }
    return QN_OK;
}
