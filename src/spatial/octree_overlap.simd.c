/* The items in a box or a sphere. In a batch, neighbouring queries walk the tree once, with a box round them all. What
 * that finds is sorted once too, and then each query only has to sieve it. */
#include "spatial/octree_search.h"

#include "base/sort.h"
#include "spatial/morton.h"

#include <float.h>

/* Functions take it as a constant, which leaves only their code for that kind. */
typedef enum shape_kind { BOX, SPHERE } shape_kind;

QN_INLINE uint32_t touch_box(const qn_box *box, const qn_octree_node *node)
{
    qn_i8 apart = {0};
#pragma GCC unroll 3
    for (int32_t axis = 0; axis < 3; axis++)
        apart |= qn_f8_less(qn_f8_splat(box->max[axis]), node->planes[0][axis]) |
                 qn_f8_less(node->planes[1][axis], qn_f8_splat(box->min[axis]));
    return qn_i8_bits(apart) ^ 0xff;
}

QN_INLINE uint32_t touch_sphere(const qn_sphere *sphere, const qn_octree_node *node)
{
    float margins[QN_LANES]; /* only their signs matter, and those survive rounding */
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        margins[lane] =
            (float)((double)sphere->radius * sphere->radius - qn_lane_squared_distance(node, lane, sphere->center));
    return qn_i8_bits(qn_i8_load(margins)) ^ 0xff;
}

/* A bit for each box of the node that the shape touches. */
QN_INLINE uint32_t touch(shape_kind kind, const void *shape, const qn_octree_node *node)
{
    return kind == BOX ? touch_box(shape, node) : touch_sphere(shape, node);
}

/* Counts the items that touch the shape, and lists those that fit, in any order. */
QN_INLINE int32_t find_all(shape_kind kind, const void *shape, const qn_octree *tree, int32_t *numbers,
                           int32_t capacity)
{
    int32_t stack[QN_OCTREE_STACK + QN_LANES], top = 1, count = 0;
    for (stack[0] = 0; top > 0;) {
        const qn_octree_node *node = &tree->nodes[stack[--top]];
        uint32_t touched = touch(kind, shape, node);
        if (node->level != QN_BUCKET) {
            top += qn_i8_store_chosen(stack + top, qn_i8_load(node->links), touched);
            continue;
        }
        for (; touched && count < capacity; touched &= touched - 1)
            numbers[count++] = node->links[__builtin_ctz(touched)];
        count += __builtin_popcount(touched);
        stack[top] = node->next;
        top += node->next != 0;
    }
    return count;
}

/* The same for few items, and then faster: going breadth first, no node waits for the one before it, and no jump
 * depends on a test. Both lists need a vector to spare, and `places` may be null. Past `most`, it gives up. */
QN_INLINE int32_t find_few(shape_kind kind, const void *shape, const qn_octree *tree, int32_t *numbers, int32_t *places,
                           int32_t most)
{
    int32_t queue[2 * QN_GROUP_ITEMS + QN_LANES + 1], queued = 1, count = 0;
    queue[0] = 0;
    for (int32_t done = 0; done < queued; done++) {
        if (count > most || queued > 2 * QN_GROUP_ITEMS)
            return INT32_MAX;
        const qn_octree_node *node = &tree->nodes[queue[done]];
        uint32_t touched = touch(kind, shape, node);
        int32_t is_bucket = -(node->level == QN_BUCKET), found = __builtin_popcount(touched);
        qn_i8_store_chosen(numbers + count, qn_i8_load(node->links), touched);
        qn_i8_store_chosen(queue + queued, qn_i8_load(node->links), touched);
        if (places)
            qn_i8_store_chosen(places + count, queue[done] * QN_LANES + (qn_i8){0, 1, 2, 3, 4, 5, 6, 7}, touched);
        count += found & is_bucket;
        queued += found & ~is_bucket;
        queue[queued] = node->next;
        queued += node->next != 0;
    }
    return count;
}

QN_INLINE bool is_empty(const qn_box *box)
{
    return (box->min[0] > box->max[0]) | (box->min[1] > box->max[1]) | (box->min[2] > box->max[2]);
}

QN_INLINE int32_t list_alone(shape_kind kind, const void *shape, const qn_octree *tree, int32_t *numbers,
                             int32_t capacity)
{
    int32_t few[QN_GROUP_ITEMS + QN_LANES], count = find_few(kind, shape, tree, few, NULL, QN_GROUP_ITEMS);
    if (count > QN_GROUP_ITEMS)
        count = find_all(kind, shape, tree, numbers, capacity);
    else if (count > 0 && count <= capacity)
        memcpy(numbers, few, (size_t)count * sizeof *few);
    if (count > 1 && count <= capacity)
        qn_sort_in_place(numbers, count);
    return count;
}

int32_t QN_KERNEL(qn_octree_in_box)(const qn_octree *tree, const qn_box *box, int32_t *numbers, int32_t capacity)
{
    const qn_box copy = *box;
    return is_empty(box) ? 0 : list_alone(BOX, &copy, tree, numbers, capacity);
}

int32_t QN_KERNEL(qn_octree_in_sphere)(const qn_octree *tree, const qn_sphere *sphere, int32_t *numbers,
                                       int32_t capacity)
{
    const qn_sphere copy = *sphere;
    return list_alone(SPHERE, &copy, tree, numbers, capacity);
}

/* Groups */

enum {
    /* With more items than these allow, the queries have too few in common. */
    ITEMS_PER_GROUP = 64,
    ITEMS_PER_QUERY = 16,
    FEWEST_QUERIES = 4, /* that a group tries to have */
};

/* A longer run wins while its bulk per query is within this of the least, since it shares more of the walk. */
static const float SLACK = 1.25F;

QN_INLINE const void *shape_at(shape_kind kind, const qn_overlap_batch *batch, int32_t turn)
{
    size_t query = (size_t)(batch->order ? batch->order[turn] : turn);
    return (const char *)batch->shapes + query * (kind == BOX ? sizeof(qn_box) : sizeof(qn_sphere));
}

QN_INLINE qn_box4 bounds_of(shape_kind kind, const float *shape)
{
    qn_f4 first = qn_f4_load(shape);
    if (kind == BOX) {
        qn_f4 last = qn_f4_load(shape + 2);
        return (qn_box4){first, __builtin_shufflevector(last, last, 1, 2, 3, 3)};
    }
    float reach = first[3] * (1 + 0x1p-20F);
    return (qn_box4){qn_f4_max(first - reach, qn_f4_splat(-FLT_MAX)), qn_f4_min(first + reach, qn_f4_splat(FLT_MAX))};
}

/* A number's rank is the count of those below it, which has no branch to mispredict. `numbers` is padded. */
QN_INLINE void rank_eight(const int32_t *numbers, int32_t count, int32_t first, int32_t ranks[QN_LANES])
{
    qn_i8 eight = qn_i8_load(numbers + first), below[2] = {0};
    for (int32_t i = 0; i < count; i += 4) {
        below[0] -= qn_i8_less(qn_i8_splat(numbers[i]), eight) + qn_i8_less(qn_i8_splat(numbers[i + 1]), eight);
        below[1] -= qn_i8_less(qn_i8_splat(numbers[i + 2]), eight) + qn_i8_less(qn_i8_splat(numbers[i + 3]), eight);
    }
    qn_i8_store(ranks, below[0] + below[1]);
}

/* Copies the items in `bounds` to the group, unless they are more than `most`. */
static bool fill_group(const qn_octree *tree, qn_box bounds, int32_t most, qn_query_group *group)
{
    int32_t numbers[QN_GROUP_ITEMS + QN_LANES], places[QN_GROUP_ITEMS + QN_LANES];
    int32_t count = find_few(BOX, &bounds, tree, numbers, places, most);
    if (count > most)
        return false;
    qn_i8_store(numbers + count, qn_i8_splat(INT32_MAX));
    group->bucket_count = (count + QN_LANES - 1) / QN_LANES;
    qn_octree_clear_node(&group->buckets[QN_MAX(group->bucket_count - 1, 0)], QN_BUCKET);
    for (int32_t first = 0; first < count; first += QN_LANES) {
        int32_t ranks[QN_LANES];
        rank_eight(numbers, count, first, ranks);
        for (int32_t i = first; i < QN_MIN(first + QN_LANES, count); i++) {
            uint32_t from = (uint32_t)places[i], to = (uint32_t)ranks[i - first];
            const qn_box box = qn_lane_box(&tree->nodes[from / QN_LANES], (int32_t)(from % QN_LANES));
            qn_set_lane_box(&group->buckets[to / QN_LANES], (int32_t)(to % QN_LANES), &box);
            group->buckets[to / QN_LANES].links[to % QN_LANES] = numbers[i];
        }
    }
    return true;
}

/* The volume, but not zero for a flat box. */
QN_INLINE float bulk_of(qn_box4 box)
{
    qn_f4 size = box.high - box.low;
    size += (size[0] + size[1] + size[2]) / 32;
    return size[0] * size[1] * size[2];
}

/* How many of the next `most` queries to take. The order jumps now and then, and a group should end before it does. */
QN_INLINE int32_t tightest_run(shape_kind kind, const qn_overlap_batch *batch, int32_t first, int32_t most,
                               qn_box *bounds)
{
    qn_box4 runs[QN_GROUP_QUERIES], all = bounds_of(kind, shape_at(kind, batch, first));
    int32_t best = 1;
    float least = INFINITY;
    runs[0] = all;
    for (int32_t size = 2; size <= most; size++) {
        qn_box4 next = bounds_of(kind, shape_at(kind, batch, first + size - 1));
        runs[size - 1] = all = (qn_box4){qn_f4_min(all.low, next.low), qn_f4_max(all.high, next.high)};
        float each = bulk_of(all) / (float)size;
        best += (size - best) & -!(each > least * SLACK);
        least = size < FEWEST_QUERIES ? least : QN_MIN(each, least);
    }
    all = runs[best - 1];
    *bounds = (qn_box){{all.low[0], all.low[1], all.low[2]}, {all.high[0], all.high[1], all.high[2]}};
    return best;
}

/* Makes a group of the next few queries, if even two are worth it. Its size follows what went well before. */
QN_INLINE bool form_group(shape_kind kind, const qn_overlap_batch *batch, qn_chunk rest, qn_query_group *group)
{
    for (int32_t most; (most = QN_MIN(group->next_size, rest.end - rest.begin)) > 1;) {
        qn_box bounds;
        int32_t size = tightest_run(kind, batch, rest.begin, most, &bounds);
        if (fill_group(batch->tree, bounds, QN_MIN(size * ITEMS_PER_QUERY + ITEMS_PER_GROUP, QN_GROUP_ITEMS), group)) {
            group->queries = (qn_range){rest.begin, rest.begin + size};
            group->next_size = QN_MIN(2 * group->next_size, QN_GROUP_QUERIES);
            return true;
        }
        group->next_size = size / 2;
    }
    return false;
}

QN_INLINE int32_t sieve(shape_kind kind, const void *shape, const qn_query_group *group, int32_t *numbers,
                        int32_t capacity)
{
    int32_t count = 0, buckets = group->bucket_count;
    if (capacity < buckets * QN_LANES)
        return buckets * QN_LANES;
    const qn_box box = kind == BOX ? *(const qn_box *)shape : (qn_box){0}; /* a copy can stay in registers */
    for (const qn_octree_node *bucket = group->buckets; bucket < group->buckets + buckets; bucket++)
        count += qn_i8_store_chosen(numbers + count, qn_i8_load(bucket->links),
                                    touch(kind, kind == BOX ? &box : shape, bucket));
    return count;
}

QN_INLINE int32_t take_turn(shape_kind kind, const qn_overlap_batch *batch, qn_chunk rest, int32_t *numbers,
                            int32_t capacity)
{
    qn_query_group *group = &batch->groups[rest.worker];
    const void *shape = shape_at(kind, batch, rest.begin);
    const float *later = shape_at(kind, batch, QN_MIN(rest.begin + 2 * QN_GROUP_QUERIES, rest.end - 1));
    __builtin_prefetch(later);
    __builtin_prefetch(later + (kind == BOX ? 5 : 3));
    if (kind == BOX && is_empty(shape))
        return 0;
    if ((rest.begin >= group->queries.begin && rest.begin < group->queries.end) || form_group(kind, batch, rest, group))
        return sieve(kind, shape, group, numbers, capacity);
    if (rest.begin % QN_GROUP_QUERIES == 0) /* now and then, try again */
        group->next_size = QN_GROUP_QUERIES / 2;
    return kind == BOX ? QN_KERNEL(qn_octree_in_box)(batch->tree, shape, numbers, capacity)
                       : QN_KERNEL(qn_octree_in_sphere)(batch->tree, shape, numbers, capacity);
}

int32_t QN_KERNEL(qn_octree_box_turn)(const void *batch, qn_chunk rest, void *numbers, int32_t capacity)
{
    return take_turn(BOX, batch, rest, numbers, capacity);
}

int32_t QN_KERNEL(qn_octree_sphere_turn)(const void *batch, qn_chunk rest, void *numbers, int32_t capacity)
{
    return take_turn(SPHERE, batch, rest, numbers, capacity);
}
