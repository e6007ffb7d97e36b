/* The k nearest points to one place: the depth-first search of Friedman, Bentley and Finkel, "An Algorithm for Finding
 * Best Matches in Logarithmic Expected Time" (1977). */
#include "spatial/kd_distance.h"

/* Up to this `k` the best so far are kept in order, and above it in a heap with the worst on top. */
enum { MOST_IN_ORDER = 48 };

/* While the search runs, an entry of the caller's array holds a slot and its squared distance rounded to a float. */
typedef struct search {
    const qn_kd_tree *tree;
    qn_dvec3 place;
    qn_neighbour *best;
    int32_t k, count;
    double limit; /* with `limit_number`, what a point has to beat */
    int32_t limit_number;
} search;

QN_INLINE bool can_improve(const search *s, double square, int32_t number)
{
    return square < s->limit || (square == s->limit && number < s->limit_number);
}

QN_INLINE bool comes_before(const search *s, qn_neighbour a, qn_neighbour b)
{
    if (__builtin_expect(a.distance != b.distance, 1))
        return a.distance < b.distance;
    double first = qn_kd_square(s->tree, a.point, s->place), second = qn_kd_square(s->tree, b.point, s->place);
    return first != second ? first < second : s->tree->numbers[a.point] < s->tree->numbers[b.point];
}

/* Puts `entry` in the hole at `at`, or below it, in a heap of `count`. */
static void sift_down(const search *s, qn_neighbour entry, int32_t at, int32_t count)
{
    for (int32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(s, s->best[child], s->best[child + 1]);
        if (!comes_before(s, entry, s->best[child]))
            break;
        s->best[at] = s->best[child];
    }
    s->best[at] = entry;
}

static void make_heap(const search *s)
{
    for (int32_t at = s->count / 2 - 1; at >= 0; at--)
        sift_down(s, s->best[at], at, s->count);
}

static void add_to_heap(search *s, qn_neighbour entry)
{
    if (s->count == s->k) {
        sift_down(s, entry, 0, s->count);
        return;
    }
    s->best[s->count++] = entry;
    if (s->count == s->k)
        make_heap(s);
}

static void sort_heap(const search *s)
{
    if (s->count < s->k)
        make_heap(s);
    for (int32_t last = s->count - 1; last > 0; last--) {
        qn_neighbour worst = s->best[0];
        sift_down(s, s->best[last], 0, last);
        s->best[last] = worst;
    }
}

QN_INLINE void add_in_order(search *s, qn_neighbour entry)
{
    s->count += s->count < s->k;
    int32_t at = s->count - 1;
    for (; at > 0 && comes_before(s, entry, s->best[at - 1]); at--)
        s->best[at] = s->best[at - 1];
    s->best[at] = entry;
}

QN_INLINE void search_leaf(search *s, qn_range slots)
{
    qn_kd_squares squares = qn_kd_eight_squares(qn_kd_points(s->tree, slots.begin), s->place);
    for (uint32_t near = qn_kd_within(squares, s->limit) & qn_slot_bits(slots); near; near &= near - 1) {
        int32_t lane = __builtin_ctz(near), slot = slots.begin + lane;
        if (!can_improve(s, squares.lane[lane], s->tree->numbers[slot]))
            continue;
        qn_neighbour entry = {slot, (float)squares.lane[lane]};
        if (s->k <= MOST_IN_ORDER)
            add_in_order(s, entry);
        else
            add_to_heap(s, entry);
        if (s->count == s->k) {
            int32_t worst = s->best[s->k <= MOST_IN_ORDER ? s->k - 1 : 0].point;
            s->limit = qn_kd_square(s->tree, worst, s->place);
            s->limit_number = s->tree->numbers[worst];
        }
    }
}

typedef struct branch {
    double square;
    int32_t lowest;
    qn_link link;
} branch;

/* Lets the misses of all the branches that wait overlap. */
QN_INLINE void prefetch_branch(const qn_kd_tree *tree, qn_link link)
{
    if (link > 0) {
        const qn_kd_node *node = &tree->nodes[link];
        __builtin_prefetch(&node->low.x);
        __builtin_prefetch(&node->low.z);
        __builtin_prefetch(&node->high.y);
        __builtin_prefetch(&node->links);
        return;
    }
    int32_t slot = qn_leaf_slots(link).begin;
    __builtin_prefetch(tree->x + slot);
    __builtin_prefetch(tree->y + slot);
    __builtin_prefetch(tree->z + slot);
    __builtin_prefetch(tree->numbers + slot);
}

/* Pushes the branches that are near enough, the most promising last, and returns the new top. */
QN_INLINE branch *open_node(const search *s, const qn_kd_node *node, qn_v8 place, branch *bottom)
{
    qn_kd_squares squares = qn_kd_eight_squares(qn_kd_clamp(node, place), s->place);
    branch *top = bottom;
    for (uint32_t near = qn_kd_within(squares, s->limit); near; near &= near - 1) {
        int32_t lane = __builtin_ctz(near);
        branch next = {squares.lane[lane], node->lowest[lane], node->links[lane]}, *at = top++;
        prefetch_branch(s->tree, next.link);
        for (; at > bottom &&
               (at[-1].square < next.square || (at[-1].square == next.square && at[-1].lowest < next.lowest));
             at--)
            *at = at[-1];
        *at = next;
    }
    return top;
}

int32_t QN_KERNEL(qn_kd_nearest)(qn_kd_wish wish, qn_vec3 place, qn_neighbour *nearest)
{
    search s = {wish.tree, qn_dvec3_of(place), nearest, wish.k, 0, wish.limit, INT32_MAX};
    branch stack[QN_TREE_STACK];
    stack[0] = (branch){0};
    for (branch *top = stack + 1; top > stack;) {
        branch next = *--top;
        if (!can_improve(&s, next.square, next.lowest))
            continue;
        if (next.link < 0)
            search_leaf(&s, qn_leaf_slots(next.link));
        else
            top = open_node(&s, &s.tree->nodes[next.link], qn_v8_splat(place), top);
    }
    if (s.k > MOST_IN_ORDER)
        sort_heap(&s);
    for (qn_neighbour *entry = nearest; entry < nearest + s.count; entry++)
        *entry =
            (qn_neighbour){s.tree->numbers[entry->point], (float)sqrt(qn_kd_square(s.tree, entry->point, s.place))};
    return s.count;
}
