/* The points of a KD-tree in a sphere or a box. Leaves are listed first and tested afterwards, so that their tests
 * overlap and few branches depend on the data. */
#include "spatial/found.h"
#include "spatial/kd_distance.h"

enum { MOST_LISTED = 64 };

typedef struct region {
    bool is_sphere;
    qn_v8 low, high; /* a sphere's centre is in both */
    qn_dvec3 centre;
    double limit;
} region;

/* Bit i tells whether lane i is inside. */
QN_INLINE uint32_t holds(const region *r, qn_v8 p)
{
    if (r->is_sphere)
        return qn_kd_within(qn_kd_eight_squares(p, r->centre), r->limit);
    return qn_i8_bits(qn_f8_less_equal(r->low.x, p.x) & qn_f8_less_equal(p.x, r->high.x) &
                      qn_f8_less_equal(r->low.y, p.y) & qn_f8_less_equal(p.y, r->high.y) &
                      qn_f8_less_equal(r->low.z, p.z) & qn_f8_less_equal(p.z, r->high.z));
}

QN_INLINE void test_leaves(const qn_kd_tree *tree, const region *r, const qn_link *leaves, int32_t count,
                           qn_gatherer *gatherer)
{
    int32_t numbers[(MOST_LISTED + QN_BRANCHES) * QN_LEAF_ITEMS], found = 0;
    for (int32_t i = 0; i < count; i++) {
        qn_range slots = qn_leaf_slots(leaves[i]);
        uint32_t inside = holds(r, qn_kd_points(tree, slots.begin)) & qn_slot_bits(slots);
        found += qn_i8_store_chosen(numbers + found, qn_i8_load(tree->numbers + slots.begin), inside);
    }
    for (int32_t i = 0; i < found; i++)
        qn_gather(gatherer, numbers[i]);
}

QN_INLINE qn_status search(const qn_kd_tree *tree, const region *r, qn_found *found)
{
    qn_gatherer gatherer = {.found = found};
    qn_link stack[QN_TREE_STACK + QN_BRANCHES], leaves[MOST_LISTED + QN_BRANCHES];
    stack[0] = 0;
    for (int32_t waiting = 1, listed = 0; waiting > 0;) {
        const qn_kd_node *node = &tree->nodes[stack[--waiting]];
        /* Two boxes meet if one holds the place in the other that is nearest to its own corner. */
        uint32_t met = holds(r, qn_kd_clamp(node, r->low)), is_leaf = qn_i8_bits(node->links);
        waiting += qn_i8_store_chosen(stack + waiting, node->links, met & ~is_leaf);
        listed += qn_i8_store_chosen(leaves + listed, node->links, met & is_leaf);
        if (waiting == 0 || listed >= MOST_LISTED) {
            test_leaves(tree, r, leaves, listed, &gatherer);
            listed = 0;
        }
    }
    return qn_gather_finish(&gatherer);
}

qn_status QN_KERNEL(qn_kd_in_sphere)(const qn_kd_tree *tree, const qn_sphere *sphere, qn_found *found)
{
    qn_vec3 centre = qn_vec3_at(sphere->center);
    region r = {true, qn_v8_splat(centre), qn_v8_splat(centre), qn_dvec3_of(centre),
                (double)sphere->radius * sphere->radius};
    return search(tree, &r, found);
}

qn_status QN_KERNEL(qn_kd_in_box)(const qn_kd_tree *tree, const qn_box *box, qn_found *found)
{
    region r = {.low = qn_v8_splat(qn_vec3_at(box->min)), .high = qn_v8_splat(qn_vec3_at(box->max))};
    return search(tree, &r, found);
}
