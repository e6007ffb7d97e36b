/* Of two branches that meet, the larger is opened, as in Ericson, "Real-Time Collision Detection" (2005), 6.3. */
#include "spatial/pairs.h"
#include "spatial/touch.h"

enum { LEAVES_PER_CHECK = 64 };

QN_INLINE qn_link link_of(const qn_bvh *bvh, int32_t branch)
{
    return bvh->hierarchy->links[(uint32_t)branch / QN_BRANCHES].to[(uint32_t)branch % QN_BRANCHES];
}

QN_INLINE qn_box box_of(const qn_bvh *bvh, int32_t branch)
{
    return qn_box8_lane(&bvh->boxes[(uint32_t)branch / QN_BRANCHES], (int32_t)((uint32_t)branch % QN_BRANCHES));
}

QN_INLINE float size_of(const qn_box *box)
{
    return (box->max[0] - box->min[0]) + (box->max[1] - box->min[1]) + (box->max[2] - box->min[2]);
}

QN_INLINE uint32_t branches_touching(const qn_bvh *bvh, int32_t node, const qn_box *box)
{
    return qn_box8_touching(&bvh->boxes[node], box) & qn_used_branches(bvh, node);
}

/* Every branch of a node of `a` with every branch of that node of `b`. In one tree, each meeting comes once. */
static int32_t open_both(const qn_tree_pair *trees, int32_t node, qn_meeting *parts)
{
    int32_t count = 0, first = node * QN_BRANCHES;
    for (uint32_t used = qn_used_branches(trees->a, node); used; used &= used - 1) {
        int32_t a = first + __builtin_ctz(used);
        qn_box box = box_of(trees->a, a);
        for (uint32_t lanes = branches_touching(trees->b, node, &box) & (trees->is_self ? used : 0xff); lanes;
             lanes &= lanes - 1)
            parts[count++] = (qn_meeting){a, first + __builtin_ctz(lanes)};
    }
    return count;
}

QN_INLINE bool is_between_leaves(const qn_tree_pair *trees, qn_meeting m)
{
    return (link_of(trees->a, m.a) & link_of(trees->b, m.b)) < 0;
}

QN_INLINE int32_t split(const qn_tree_pair *trees, qn_meeting m, qn_meeting *parts)
{
    qn_link a = link_of(trees->a, m.a), b = link_of(trees->b, m.b);
    if (trees->is_self && m.a == m.b)
        return open_both(trees, a, parts);
    qn_box a_box = box_of(trees->a, m.a), b_box = box_of(trees->b, m.b);
    int32_t count = 0;
    if (b < 0 || (a > 0 && size_of(&a_box) > size_of(&b_box))) {
        qn_prefetch_leaves(trees->a, a);
        for (uint32_t lanes = branches_touching(trees->a, a, &b_box); lanes; lanes &= lanes - 1)
            parts[count++] = (qn_meeting){a * QN_BRANCHES + __builtin_ctz(lanes), m.b};
    } else {
        qn_prefetch_leaves(trees->b, b);
        for (uint32_t lanes = branches_touching(trees->b, b, &a_box); lanes; lanes &= lanes - 1)
            parts[count++] = (qn_meeting){m.a, b * QN_BRANCHES + __builtin_ctz(lanes)};
    }
    return count;
}

int32_t QN_KERNEL(qn_meet_roots)(const qn_tree_pair *trees, qn_meeting *meetings)
{
    return open_both(trees, 0, meetings);
}

int32_t QN_KERNEL(qn_split_meetings)(const qn_tree_pair *trees, const qn_meeting *meetings, int32_t count,
                                     qn_meeting *parts)
{
    int32_t made = 0;
    for (int32_t i = 0; i < count; i++) {
        if (is_between_leaves(trees, meetings[i]))
            parts[made++] = meetings[i];
        else
            made += split(trees, meetings[i], parts + made);
    }
    return made;
}

QN_INLINE qn_box box_between(const qn_vec3 corners[2])
{
    return (qn_box){{corners[0].x, corners[0].y, corners[0].z}, {corners[1].x, corners[1].y, corners[1].z}};
}

/* For items whose boxes touch. */
QN_INLINE bool items_touch(const qn_tree_pair *trees, int32_t a_slot, int32_t b_slot)
{
    bool a_is_box = trees->a->holds_boxes, b_is_box = trees->b->holds_boxes;
    if (a_is_box && b_is_box)
        return true;
    qn_vec3 a[3], b[3];
    qn_slot_corners(trees->a, a_slot, a);
    qn_slot_corners(trees->b, b_slot, b);
    if (!a_is_box && !b_is_box)
        return qn_triangles_touch(a, b);
    qn_box box = box_between(a_is_box ? a : b);
    return qn_triangle_touches_box(a_is_box ? b : a, &box);
}

QN_INLINE void try_items(const qn_tree_pair *trees, int32_t a_slot, int32_t b_slot, qn_gatherer *gatherer)
{
    int32_t a = qn_slot_prim(trees->a, a_slot), b = qn_slot_prim(trees->b, b_slot);
    if ((trees->is_self && a == b) || !items_touch(trees, a_slot, b_slot))
        return;
    bool swapped = trees->is_self && a > b;
    qn_gather_pair(gatherer, swapped ? b : a, swapped ? a : b);
}

QN_INLINE void visit_leaves(const qn_tree_pair *trees, qn_meeting m, qn_gatherer *gatherer)
{
    qn_leaf a, b;
    qn_box b_box = box_of(trees->b, m.b);
    qn_leaf_load(trees->a, link_of(trees->a, m.a), &a);
    uint32_t near = qn_box8_touching(&a.boxes, &b_box) & a.used;
    if (!near)
        return;
    qn_leaf_load(trees->b, link_of(trees->b, m.b), &b);
    for (; near; near &= near - 1) {
        int32_t lane = __builtin_ctz(near);
        qn_box box = qn_box8_lane(&a.boxes, lane);
        uint32_t partners = trees->is_self && m.a == m.b ? near & (near - 1) : b.used;
        for (partners &= qn_box8_touching(&b.boxes, &box); partners; partners &= partners - 1)
            try_items(trees, a.first_slot + lane, b.first_slot + __builtin_ctz(partners), gatherer);
    }
}

qn_status QN_KERNEL(qn_gather_meeting)(const qn_tree_pair *trees, qn_meeting meeting, qn_gatherer *gatherer)
{
    /* A level costs most where a node meets itself: more than a level of each tree does otherwise. */
    qn_meeting stack[QN_MEETING_PARTS * QN_TREE_DEPTH];
    const qn_tree_pair both = *trees;
    uint32_t leaves = 0;
    stack[0] = meeting;
    for (int32_t waiting = 1; waiting > 0;) {
        qn_meeting m = stack[--waiting];
        if (!is_between_leaves(&both, m)) {
            waiting += split(&both, m, stack + waiting);
            continue;
        }
        if (both.ctx && leaves++ % LEAVES_PER_CHECK == 0)
            QN_TRY(gatherer->offered > both.ctx->def.max_elements ? QN_ERROR_LIMIT : qn_stop_reason(both.ctx));
        visit_leaves(&both, m, gatherer);
    }
    return QN_OK;
}
