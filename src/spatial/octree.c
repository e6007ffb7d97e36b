/* An octree's memory, and the numbers of its items. */
#include "spatial/octree.h"

static void finalize_tree(void *block)
{
    qn_release(((qn_octree *)block)->nodes);
    qn_release(((qn_octree *)block)->slots);
}

qn_status qn_octree_create(qn_context *ctx, qn_octree **tree)
{
    QN_OWNED qn_octree *made = NULL;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize_tree));
    QN_NEW(ctx, made->nodes, 1);
    *made->nodes = (qn_octree_node){0};
    qn_octree_clear_node(made->nodes, QN_SIGN_LEVEL);
    made->node_count = 1;
    made->free_slot = -1;
    made->first_generation = (uint32_t)(qn_fresh_version(ctx) >> 32) & ~1U; /* so other trees' handles are stale */
    made->simd = ctx->def.simd;
    *tree = QN_TAKE(made);
    return QN_OK;
}

void qn_octree_release(qn_octree *tree)
{
    qn_release(tree);
}

static size_t nodes_needed(const qn_octree *tree, int32_t filings)
{
    return (size_t)(tree->node_count - tree->free_node_count) + (size_t)filings * QN_NODES_PER_FILING;
}

qn_status qn_octree_reserve(qn_context *ctx, qn_octree *tree, int32_t filings)
{
    QN_RESERVE(ctx, tree->nodes, nodes_needed(tree, filings));
    return QN_OK;
}

static void tell_items_their_places(qn_octree *tree)
{
    for (int32_t index = 0; index < tree->node_count; index++) {
        const qn_octree_node *node = &tree->nodes[index];
        for (int32_t lane = 0; node->count > 0 && lane <= (node->count - 1) % QN_LANES; lane++)
            tree->slots[node->links[lane]].place = index * QN_LANES + lane;
    }
}

/* Copies the nodes in use, breadth first, and returns how many they are. */
static int32_t pack_nodes(const qn_octree_node *from, qn_octree_node *to)
{
    int32_t count = 1;
    to[0] = from[0];
    for (int32_t index = 0; index < count; index++) {
        qn_octree_node *node = &to[index];
        if (node->next) {
            to[count] = from[node->next];
            to[count].parent = node->parent;
            node->next = count++;
        }
        for (int32_t lane = 0; node->level != QN_BUCKET && lane < QN_LANES; lane++) {
            if (!node->links[lane])
                continue;
            to[count] = from[node->links[lane]];
            to[count].parent = index * QN_LANES + lane;
            node->links[lane] = count++;
        }
    }
    return count;
}

void qn_octree_shrink(qn_context *ctx, qn_octree *tree)
{
    size_t size = nodes_needed(tree, qn_octree_few(tree)) * sizeof *tree->nodes;
    qn_octree_node *nodes = qn_block_size(tree->nodes) / 4 > size ? qn_pool_alloc(ctx->pool, size) : NULL;
    if (!nodes)
        return;
    tree->node_count = pack_nodes(tree->nodes, nodes);
    tree->free_node = tree->free_node_count = 0;
    QN_REPLACE(tree->nodes, nodes);
    tell_items_their_places(tree);
}

qn_status qn_octree_save(qn_context *ctx, const qn_octree *tree, qn_octree *saved)
{
    *saved = *tree;
    QN_SCRATCH(ctx, saved->nodes, tree->node_count);
    qn_parallel_copy(ctx, saved->nodes, tree->nodes, (size_t)tree->node_count * sizeof *tree->nodes);
    return QN_OK;
}

void qn_octree_restore(qn_octree *tree, const qn_octree *saved)
{
    memcpy(tree->nodes, saved->nodes, (size_t)saved->node_count * sizeof *tree->nodes);
    tree->node_count = saved->node_count;
    tree->free_node = saved->free_node;
    tree->free_node_count = saved->free_node_count;
    tell_items_their_places(tree);
}

qn_octree_handle qn_octree_at(const qn_octree *tree, int32_t number)
{
    if (number < 0 || number >= tree->slot_count || tree->slots[number].generation % 2 == 0)
        return 0;
    return (uint64_t)tree->slots[number].generation << 32 | (uint32_t)number;
}

int32_t qn_octree_number(const qn_octree *tree, qn_octree_handle item)
{
    return item != 0 && qn_octree_at(tree, (int32_t)item) == item ? (int32_t)item : -1;
}

void qn_octree_item_box(const qn_octree *tree, int32_t number, qn_box *box)
{
    *box = qn_box_empty();
    if (qn_octree_at(tree, number)) {
        int32_t place = tree->slots[number].place;
        *box = qn_lane_box(&tree->nodes[place / QN_LANES], place % QN_LANES);
    }
}

int32_t qn_octree_count(const qn_octree *tree)
{
    return tree->item_count;
}

int32_t qn_octree_slot_count(const qn_octree *tree)
{
    return tree->slot_count;
}
