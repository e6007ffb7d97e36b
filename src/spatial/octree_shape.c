/* Filing and unfiling items: leaves split when they overflow, and join again when half as many are left. */
#include "spatial/octree.h"

enum { JOIN_ITEMS = QN_FULL_LEAF / 2 };

typedef struct entry {
    qn_box box;
    qn_octree_key key;
} entry;

void qn_octree_clear_node(qn_octree_node *node, int32_t level)
{
    for (int32_t axis = 0; axis < 3; axis++) {
        node->planes[0][axis] = qn_f8_splat(INFINITY);
        node->planes[1][axis] = qn_f8_splat(-INFINITY);
    }
    memset(node->links, 0, sizeof node->links);
    node->next = 0;
    node->count = 0;
    node->lowest = -1; /* so that its first fit is a change */
    node->level = (int16_t)level;
}

static int32_t *link_at(const qn_octree *tree, int32_t place)
{
    return &tree->nodes[place / QN_LANES].links[place % QN_LANES];
}

/* The new node takes over `place` from whatever was there. */
static int32_t add_node(qn_octree *tree, int32_t place, int32_t level, const qn_octree_key *key)
{
    int32_t index = tree->free_node ? tree->free_node : tree->node_count++;
    qn_octree_node *node = &tree->nodes[index];
    if (tree->free_node) {
        tree->free_node = node->next;
        tree->free_node_count--;
    }
    qn_octree_clear_node(node, level);
    node->key = *key;
    node->parent = place;
    return *link_at(tree, place) = index;
}

static void free_node(qn_octree *tree, int32_t index)
{
    tree->nodes[index].next = tree->free_node;
    tree->nodes[index].count = 0;
    tree->free_node = index;
    tree->free_node_count++;
}

static void vacate(qn_octree *tree, int32_t place)
{
    const qn_box empty = qn_box_empty();
    qn_set_lane_box(&tree->nodes[place / QN_LANES], place % QN_LANES, &empty);
    *link_at(tree, place) = 0;
}

/* Hangs a branch or leaf at another place. */
static void rehang(qn_octree *tree, int32_t node, int32_t place)
{
    *link_at(tree, place) = node;
    for (; node; node = tree->nodes[node].next)
        tree->nodes[node].parent = place;
}

static void put_item(qn_octree *tree, int32_t place, int32_t number, const qn_box *box)
{
    qn_set_lane_box(&tree->nodes[place / QN_LANES], place % QN_LANES, box);
    *link_at(tree, place) = number;
    tree->slots[number].place = place;
}

/* Adds to the leaf at `place`, starting one if need be. Returns its first bucket. */
static int32_t append(qn_octree *tree, int32_t place, const entry *item)
{
    int32_t first = *link_at(tree, place), count = first ? tree->nodes[first].count : 0;
    if (count % QN_LANES == 0) {
        int32_t next = first;
        first = add_node(tree, place, QN_BUCKET, &item->key);
        tree->nodes[first].next = next;
    }
    tree->nodes[first].count = (int16_t)(count + 1);
    put_item(tree, first * QN_LANES + count % QN_LANES, item->key.number, &item->box);
    return first;
}

/* Frees a leaf, and returns the end of the entries that it added at `to`. */
static entry *take_leaf(qn_octree *tree, int32_t bucket, entry *to)
{
    while (bucket) {
        const qn_octree_node *node = &tree->nodes[bucket];
        for (int32_t lane = 0; lane <= (node->count - 1) % QN_LANES; lane++, to++) {
            to->box = qn_lane_box(node, lane);
            to->key = qn_octree_key_of(&to->box, node->links[lane]);
        }
        int32_t next = node->next;
        free_node(tree, bucket);
        bucket = next;
    }
    return to;
}

static int32_t split(qn_octree *tree, int32_t place, const entry *newcomer)
{
    entry items[QN_FULL_LEAF + 1] = {*newcomer};
    const entry *end = take_leaf(tree, *link_at(tree, place), items + 1);
    int32_t level = 0;
    for (const entry *item = items + 1; item < end; item++) {
        int32_t parting = qn_parting_level(&item->key, &newcomer->key);
        level = QN_MAX(level, parting);
    }
    int32_t branch = add_node(tree, place, level, &newcomer->key);
    for (const entry *item = items; item < end; item++)
        append(tree, branch * QN_LANES + qn_octant(&item->key, level), item);
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        if (tree->nodes[branch].links[lane])
            qn_octree_fit(tree, tree->nodes[branch].links[lane]);
    return branch;
}

int32_t qn_octree_file(qn_octree *tree, int32_t number, const qn_box *box)
{
    const entry item = {*box, qn_octree_key_of(box, number)};
    int32_t place = qn_octant(&item.key, QN_SIGN_LEVEL), index;
    for (int32_t above = QN_SIGN_LEVEL; (index = *link_at(tree, place)) != 0;) {
        const qn_octree_node *node = &tree->nodes[index];
        if (node->level == QN_BUCKET)
            return node->count < QN_FULL_LEAF ? append(tree, place, &item) : split(tree, place, &item);

        /* Where levels were skipped, the item may lie beside the branch. Then both go under a new one. */
        int32_t level = node->level + 1 == above ? 0 : qn_parting_level(&item.key, &node->key);
        if (level > node->level) {
            int32_t fork = add_node(tree, place, level, &item.key);
            rehang(tree, index, fork * QN_LANES + qn_octant(&node->key, level));
            qn_octree_fit(tree, index);
            index = fork;
        }
        above = tree->nodes[index].level;
        place = index * QN_LANES + qn_octant(&item.key, above);
    }
    return append(tree, place, &item);
}

static bool holds_few(const qn_octree *tree, const qn_octree_node *branch)
{
    for (int32_t lane = 0, items = 0; lane < QN_LANES; lane++) {
        const qn_octree_node *child = &tree->nodes[branch->links[lane]];
        items += child->count;
        if (items > JOIN_ITEMS || (branch->links[lane] && child->level != QN_BUCKET))
            return false;
    }
    return true;
}

/* Each of these replaces a branch if it can, and returns what took its place, or 0. */

static int32_t join_leaves(qn_octree *tree, int32_t index)
{
    const qn_octree_node *branch = &tree->nodes[index];
    if (!holds_few(tree, branch))
        return 0;
    entry items[JOIN_ITEMS], *end = items;
    for (int32_t lane = 0; lane < QN_LANES; lane++)
        end = take_leaf(tree, branch->links[lane], end);
    int32_t place = branch->parent;
    const qn_octree_key cell = branch->key; /* that of an item may have left the cell, and wait to be unfiled */
    free_node(tree, index);
    *link_at(tree, place) = 0;
    for (const entry *item = items; item < end; item++)
        tree->nodes[append(tree, place, item)].key = cell;
    return *link_at(tree, place);
}

static int32_t skip_to_only_child(qn_octree *tree, int32_t index)
{
    const qn_octree_node *branch = &tree->nodes[index];
    uint32_t used = qn_used_octants(branch);
    if (used & (used - 1))
        return 0;
    int32_t child = branch->links[__builtin_ctz(used)];
    rehang(tree, child, branch->parent);
    free_node(tree, index);
    tree->nodes[child].lowest = -1; /* so that fitting goes on to its new parent */
    return child;
}

/* Fills the item's lane with the leaf's last item. Returns the leaf's first bucket, or 0 if it is gone. */
static int32_t take_out(qn_octree *tree, int32_t place, int32_t leaf_place)
{
    int32_t first = *link_at(tree, leaf_place);
    qn_octree_node *bucket = &tree->nodes[first];
    int32_t lane = --bucket->count % QN_LANES;
    const qn_box last = qn_lane_box(bucket, lane);
    put_item(tree, place, bucket->links[lane], &last);
    vacate(tree, first * QN_LANES + lane);
    if (lane > 0)
        return first;
    int32_t next = bucket->next;
    free_node(tree, first);
    if (!next) {
        vacate(tree, leaf_place);
        return 0;
    }
    tree->nodes[next].lowest = -1;
    return *link_at(tree, leaf_place) = next;
}

int32_t qn_octree_unfile(qn_octree *tree, int32_t number)
{
    int32_t place = tree->slots[number].place, leaf_place = tree->nodes[place / QN_LANES].parent;
    int32_t leaf = take_out(tree, place, leaf_place), branch = leaf_place / QN_LANES;
    int32_t changed = leaf ? leaf : branch;
    while (branch != 0) {
        int32_t heir = skip_to_only_child(tree, branch);
        heir = heir ? heir : join_leaves(tree, branch);
        if (!heir)
            break;
        changed = heir;
        branch = tree->nodes[heir].parent / QN_LANES;
    }
    return changed;
}
