/* One test serves branches and items alike, and never puts a box farther away than one inside it, so answers do not
 * depend on the tree. Distances are worked out in doubles, which no floats can overflow, and compared as floats. */
#include "spatial/octree_search.h"

#include "base/sort.h"

#include <float.h>

typedef enum probe_kind { BOX, POINT, RAY } probe_kind;

/* What is asked. Functions take its kind as a constant, which leaves only their code for that kind. */
typedef struct probe {
    qn_box box;
    double origin[3];
    double rates[3];  /* the distance along a ray for one unit on an axis */
    int32_t sides[3]; /* the plane through which a ray enters */
    float limit;
} probe;

QN_INLINE float limit_of(float max_distance)
{
    return max_distance > 0 ? QN_MIN(max_distance, FLT_MAX) : FLT_MAX;
}

QN_INLINE probe point_probe(const float point[3], float limit)
{
    return (probe){.origin = {point[0], point[1], point[2]}, .limit = limit};
}

QN_INLINE probe ray_probe(const qn_ray *ray)
{
    probe p = point_probe(ray->origin, limit_of(ray->max_distance));
    const qn_dvec3 direction = {ray->direction[0], ray->direction[1], ray->direction[2]};
    double length = sqrt(qn_dvec3_dot(direction, direction));
    for (int32_t axis = 0; axis < 3; axis++) {
        p.rates[axis] = length / ray->direction[axis];
        p.sides[axis] = p.rates[axis] < 0;
    }
    return p;
}

QN_INLINE qn_f8 distances_from_point(const probe *p, const qn_octree_node *node)
{
    const float *planes = (const float *)node->planes;
    float distances[QN_LANES];
    for (int32_t lane = 0; lane < QN_LANES; lane++) {
        double squared = 0;
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++) {
            float low = planes[8 * axis + lane], high = planes[8 * axis + 24 + lane], at = (float)p->origin[axis];
            at = QN_MAX(at, low);
            double gap = QN_MIN(at, high) - p->origin[axis];
            squared += gap * gap;
        }
        distances[lane] = (float)sqrt(squared);
    }
    return qn_f8_load(distances);
}

/* Infinite for a miss. A ray that runs in a plane gives that plane no number, and so no say. */
QN_INLINE qn_f8 distances_along_ray(const probe *p, const qn_octree_node *node)
{
    const float *planes = (const float *)node->planes;
    float entries[QN_LANES], spans[QN_LANES];
    for (int32_t lane = 0; lane < QN_LANES; lane++) {
        double entry = 0, exit = INFINITY;
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++) {
            double in = (planes[8 * axis + 24 * p->sides[axis] + lane] - p->origin[axis]) * p->rates[axis];
            double out = (planes[8 * axis + 24 * !p->sides[axis] + lane] - p->origin[axis]) * p->rates[axis];
            entry = QN_MAX(in, entry);
            exit = QN_MIN(out, exit);
        }
        entries[lane] = (float)entry;
        spans[lane] = (float)(exit * (1 + 0x1p-49) + 0.0 - entry); /* widened past rounding, since touching counts */
    }
    return qn_f8_select(qn_i8_less(qn_i8_load(spans), qn_i8_splat(0)), qn_f8_splat(INFINITY), qn_f8_load(entries));
}

/* A bit for each box of the node that the probe reaches. */
QN_INLINE uint32_t reach(probe_kind kind, const probe *p, const qn_octree_node *node, qn_f8 *distances)
{
    if (kind == BOX) {
        qn_i8 touching = qn_i8_splat(-1);
#pragma GCC unroll 3
        for (int32_t axis = 0; axis < 3; axis++)
            touching &= qn_f8_less_equal(node->planes[0][axis], qn_f8_splat(p->box.max[axis])) &
                        qn_f8_less_equal(qn_f8_splat(p->box.min[axis]), node->planes[1][axis]);
        return qn_i8_bits(touching);
    }
    *distances = kind == RAY ? distances_along_ray(p, node) : distances_from_point(p, node);
    return qn_i8_bits(qn_f8_less_equal(*distances, qn_f8_splat(p->limit)));
}

/* Lists what the probe reaches in any order: a ray's as hits with only `prim` and `distance`, others as numbers. */
QN_INLINE int32_t list_all(probe_kind kind, const probe *p, const qn_octree *tree, void *items, int32_t capacity)
{
    int32_t stack[QN_OCTREE_STACK], top = 0, count = 0;
    for (const qn_octree_node *node = tree->nodes;;) {
        qn_f8 distances = {0};
        uint32_t reached = reach(kind, p, node, &distances);
        for (; reached && node->level != QN_BUCKET; reached &= reached - 1)
            stack[top++] = node->links[__builtin_ctz(reached)];
        for (; reached; reached &= reached - 1, count++) {
            int32_t lane = __builtin_ctz(reached);
            if (count < capacity && kind == RAY)
                ((qn_hit *)items)[count] = (qn_hit){.prim = node->links[lane], .distance = distances[lane]};
            else if (count < capacity)
                ((int32_t *)items)[count] = node->links[lane];
        }
        if (!node->next && top == 0)
            return count;
        node = &tree->nodes[node->next ? node->next : stack[--top]];
    }
}

QN_INLINE int32_t list_numbers(probe_kind kind, const probe *p, const qn_octree *tree, int32_t *numbers,
                               int32_t capacity)
{
    int32_t count = list_all(kind, p, tree, numbers, capacity);
    if (count > 1 && count <= capacity)
        qn_sort_in_place(numbers, count);
    return count;
}

int32_t QN_KERNEL(qn_octree_in_box)(const qn_octree *tree, const qn_box *box, int32_t *numbers, int32_t capacity)
{
    if (box->min[0] > box->max[0] || box->min[1] > box->max[1] || box->min[2] > box->max[2])
        return 0;
    const probe p = {.box = *box};
    return list_numbers(BOX, &p, tree, numbers, capacity);
}

int32_t QN_KERNEL(qn_octree_in_sphere)(const qn_octree *tree, const qn_sphere *sphere, int32_t *numbers,
                                       int32_t capacity)
{
    const probe p = point_probe(sphere->center, sphere->radius);
    return list_numbers(POINT, &p, tree, numbers, capacity);
}

/* A distance, whose bits sort as it does, above a number or a node. */
QN_INLINE uint64_t rank_of(float distance, int32_t link)
{
    int32_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return qn_pack_key(bits, link);
}

/* Completes a hit that has its `prim` and `distance`. */
QN_INLINE void describe(probe_kind kind, const probe *p, const qn_octree *tree, qn_hit *hit)
{
    uint32_t place = (uint32_t)tree->slots[hit->prim].place;
    const qn_box box = qn_lane_box(&tree->nodes[place / QN_LANES], (int32_t)(place % QN_LANES));
    for (int32_t axis = 0; axis < 3; axis++) {
        double at = p->origin[axis] + (kind == RAY ? hit->distance / p->rates[axis] : 0);
        hit->position[axis] = (float)QN_MIN(QN_MAX(at, box.min[axis]), box.max[axis]);
        hit->vertices[axis] = -1;
    }
}

static void sift_down(qn_hit *heap, int32_t count, int32_t at, qn_hit hit)
{
    for (int32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && rank_of(heap[child].distance, heap[child].prim) <
                                          rank_of(heap[child + 1].distance, heap[child + 1].prim);
        if (rank_of(heap[child].distance, heap[child].prim) < rank_of(hit.distance, hit.prim))
            break;
        heap[at] = heap[child];
    }
    heap[at] = hit;
}

static void sort_hits(qn_hit *hits, int32_t count)
{
    for (int32_t at = count / 2 - 1; at >= 0; at--)
        sift_down(hits, count, at, hits[at]);
    for (int32_t end = count - 1; end > 0; end--) {
        qn_hit last = hits[end];
        hits[end] = hits[0];
        sift_down(hits, end, 0, last);
    }
}

int32_t QN_KERNEL(qn_octree_along_ray)(const qn_octree *tree, const qn_ray *ray, qn_hit *hits, int32_t capacity)
{
    const probe p = ray_probe(ray);
    int32_t count = list_all(RAY, &p, tree, hits, capacity);
    if (count > capacity)
        return count;
    sort_hits(hits, count);
    for (int32_t i = 0; i < count; i++)
        describe(RAY, &p, tree, &hits[i]);
    return count;
}

/* Stacks the `reached` branches with the nearest on top, and of equally near ones the first. */
QN_INLINE uint64_t *stack_branches(const qn_octree *tree, const qn_octree_node *node, uint32_t reached,
                                   const qn_f8 *distances, uint64_t *top)
{
    for (const uint64_t *bottom = top; reached; reached &= reached - 1) {
        int32_t lane = __builtin_ctz(reached);
        __builtin_prefetch(&tree->nodes[node->links[lane]].lowest);
        uint64_t rank = rank_of((*distances)[lane], node->links[lane]), *at = top++;
        for (; at > bottom && at[-1] >> 32 <= rank >> 32; at--)
            at[0] = at[-1];
        *at = rank;
    }
    return top;
}

QN_INLINE void find_nearest(probe_kind kind, probe p, const qn_octree *tree, qn_hit *hit)
{
    uint64_t stack[QN_OCTREE_STACK], *top = stack, best = rank_of(p.limit, -1);
    for (const qn_octree_node *node = tree->nodes; node;) {
        qn_f8 distances;
        uint32_t reached = reach(kind, &p, node, &distances);
        if (node->level != QN_BUCKET) {
            top = stack_branches(tree, node, reached, &distances, top);
            reached = 0;
        }
        for (; reached; reached &= reached - 1) {
            uint64_t rank = rank_of(distances[__builtin_ctz(reached)], node->links[__builtin_ctz(reached)]);
            best = QN_MIN(best, rank);
        }
        memcpy(&p.limit, &(uint32_t){(uint32_t)(best >> 32)}, sizeof p.limit);

        node = node->next ? &tree->nodes[node->next] : NULL;
        while (!node && top > stack) {
            const qn_octree_node *waiting = &tree->nodes[(uint32_t) * --top];
            if (*top >> 32 < best >> 32 || (*top >> 32 == best >> 32 && (uint32_t)waiting->lowest < (uint32_t)best))
                node = waiting;
        }
    }
    *hit = (qn_hit){.prim = (int32_t)best, .vertices = {-1, -1, -1}};
    if (hit->prim >= 0) {
        hit->distance = p.limit;
        describe(kind, &p, tree, hit);
    }
}

void QN_KERNEL(qn_octree_first_on_ray)(const qn_octree *tree, const qn_ray *ray, qn_hit *hit)
{
    find_nearest(RAY, ray_probe(ray), tree, hit);
}

void QN_KERNEL(qn_octree_nearest_to)(const qn_octree *tree, const float point[3], float max_distance, qn_hit *hit)
{
    find_nearest(POINT, point_probe(point, limit_of(max_distance)), tree, hit);
}
