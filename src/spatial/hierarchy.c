/* Splits runs of Morton codes at their highest differing bit, as in Lauterbach and others, "Fast BVH Construction on
 * GPUs" (2009). A run is sorted only when its codes no longer tell its items apart, and then over its own bounds, so
 * a dense cluster in a large scene gets as good a tree as it would alone. */
#include "spatial/collapse.h"
#include "spatial/median.h"

enum {
    BOUGH_ITEMS = QN_MORTON_FEW,
    HALVING_DEPTH = QN_TREE_DEPTH - 26, /* from here on runs are split at the median, which ends them in time */
};

/* Scratch for growing the trunk, or one worker's for its boughs. */
typedef struct room {
    bool is_trunk;
    qn_morton_scratch sorting; /* the trunk needs none: it sorts on all threads */
    qn_fork *forks;
    qn_fork_costs *costs;
} room;

/* A run of slots that is still to be split. One that fits a leaf gets no nodes. */
typedef struct run {
    qn_range slots;
    int32_t depth;
} run;

typedef struct builder {
    qn_context *ctx;
    qn_hierarchy *tree;
    qn_seed *seeds, *spare; /* per slot */
    uint16_t *codes;        /* per slot */
    room *rooms;            /* per worker */
    run *boughs;
    qn_links *trunk; /* until grafting, a negative link here is the complement of a bough's number */
    int32_t trunk_count;
} builder;

static int32_t length_of(qn_range slots)
{
    return slots.end - slots.begin;
}

static bool is_one_cell(const builder *b, qn_range slots)
{
    return b->codes[slots.begin] == b->codes[slots.end - 1];
}

static qn_morton_run to_sort(const builder *b, qn_range slots)
{
    return (qn_morton_run){b->seeds + slots.begin, b->codes + slots.begin, length_of(slots),
                           qn_item_mask(b->tree->item_count)};
}

static qn_status sort_on_all_threads(builder *b, qn_range slots)
{
    int32_t count = length_of(slots);
    qn_seed *seeds = b->seeds + slots.begin, *sorted = b->spare + slots.begin;
    QN_TRY(QN_PICK(b->ctx->def.simd, qn_morton_sort_many)(b->ctx, to_sort(b, slots), sorted));
    if (count == b->tree->item_count) {
        b->seeds = sorted;
        b->spare = seeds;
    } else {
        qn_parallel_copy(b->ctx, seeds, sorted, (size_t)count * sizeof *seeds);
    }
    return QN_OK;
}

/* Gives a run of equal codes new ones, which differ unless its centres all but coincide. Only the trunk can fail. */
static qn_status refine(builder *b, const room *r, qn_range slots)
{
    if (r->is_trunk)
        return sort_on_all_threads(b, slots);
    QN_PICK(b->ctx->def.simd, qn_morton_sort_few)(to_sort(b, slots), r->sorting);
    return QN_OK;
}

/* The first slot in which the highest bit that varies is set. */
static int32_t find_split(const uint16_t *codes, qn_range slots)
{
    uint32_t bit = 0x80000000U >> __builtin_clz((uint32_t)(codes[slots.begin] ^ codes[slots.end - 1]));
    int32_t last_clear = slots.begin;
    for (int32_t left = length_of(slots); left > 1; left -= left / 2)
        last_clear += codes[last_clear + left / 2] & bit ? 0 : left / 2;
    return last_clear + 1;
}

static qn_link add_bough(builder *b, run bough)
{
    b->boughs[b->tree->bough_count] = bough;
    return ~b->tree->bough_count++;
}

/* Splits a run into boughs for the trunk, or into leaves for a bough, and gathers the splits into nodes. */
static qn_status grow(builder *b, const room *r, run whole, qn_links *nodes, int32_t *node_count)
{
    int32_t count = 1, most = r->is_trunk ? BOUGH_ITEMS : QN_LEAF_ITEMS;
    r->forks[0] = (qn_fork){.slots = whole.slots, .depth = whole.depth};
    for (qn_fork *fork = r->forks; fork < r->forks + count; fork++) {
        qn_range slots = fork->slots;
        int32_t split = slots.begin + length_of(slots) / 2, depth = fork->depth + 1;
        if (depth <= HALVING_DEPTH && is_one_cell(b, slots)) {
            QN_TRY(refine(b, r, slots));
            depth = is_one_cell(b, slots) ? HALVING_DEPTH + 1 : depth;
        }
        if (depth <= HALVING_DEPTH)
            split = find_split(b->codes, slots);
        else
            QN_TRY(qn_split_at_median(r->is_trunk ? b->ctx : NULL, b->seeds + slots.begin, length_of(slots)));
        const qn_range parts[2] = {{slots.begin, split}, {split, slots.end}};
#pragma GCC unroll 2
        for (int32_t i = 0; i < 2; i++) {
            bool goes_on = length_of(parts[i]) > most;
            qn_link end = r->is_trunk && !goes_on ? add_bough(b, (run){parts[i], depth}) : qn_leaf_link(parts[i]);
            r->forks[count] = (qn_fork){.slots = parts[i], .depth = depth};
            fork->children[i] = goes_on ? count : end;
            count += goes_on;
        }
    }
    *node_count = QN_PICK(b->ctx->def.simd, qn_collapse)(r->forks, count, r->costs, nodes);
    return QN_OK;
}

static qn_status make_room(qn_context *ctx, int32_t forks, room *r)
{
    QN_SCRATCH(ctx, r->forks, forks + 1);
    QN_SCRATCH(ctx, r->costs, forks);
    return QN_OK;
}

static qn_status grow_trunk(builder *b)
{
    run all = {.slots = {0, b->tree->item_count}};
    int32_t most_forks = all.slots.end / BOUGH_ITEMS * QN_TREE_DEPTH;
    room r = {.is_trunk = true};
    QN_SCRATCH(b->ctx, b->trunk, most_forks + 1);
    QN_SCRATCH(b->ctx, b->boughs, most_forks + 1);
    if (all.slots.end > BOUGH_ITEMS) {
        QN_TRY(make_room(b->ctx, most_forks, &r));
        return grow(b, &r, all, b->trunk, &b->trunk_count);
    }
    /* A lone bough is the whole tree, unless it has no node to be the root. */
    b->trunk[0] = (qn_links){{all.slots.end > 0 ? add_bough(b, all) : 0}};
    b->trunk_count = all.slots.end <= QN_LEAF_ITEMS;
    return QN_OK;
}

/* A bough's nodes, numbered from 0. A node holds more than a leaf, and has too many branches to join its parent. So
 * there is less than one for every two items, and they fit where the bough's spare seeds were. */
static qn_links *nodes_of(const builder *b, int32_t bough)
{
    return (qn_links *)(b->spare + b->boughs[bough].slots.begin);
}

static void grow_bough(void *user, qn_chunk chunk)
{
    builder *b = user;
    run bough = b->boughs[chunk.index];
    int32_t *node_count = &b->tree->boughs[chunk.index];
    *node_count = 0;
    if (length_of(bough.slots) > QN_LEAF_ITEMS)
        grow(b, &b->rooms[chunk.worker], bough, nodes_of(b, chunk.index), node_count);
    int32_t item_mask = qn_item_mask(b->tree->item_count);
    for (int32_t slot = bough.slots.begin; slot < bough.slots.end; slot++)
        b->tree->items[slot] = b->seeds[slot].tag & item_mask;
}

static qn_status grow_boughs(builder *b)
{
    qn_context *ctx = b->ctx;
    int32_t count = b->tree->bough_count, workers = qn_worker_count(ctx, count, 1);
    int32_t most_items = QN_MIN(b->tree->item_count, BOUGH_ITEMS);
    QN_NEW(ctx, b->tree->boughs, count + 1);
    QN_SCRATCH(ctx, b->rooms, workers);
    for (room *r = b->rooms; r < b->rooms + workers; r++) {
        r->is_trunk = false;
        QN_SCRATCH(ctx, r->sorting.seeds, most_items);
        QN_SCRATCH(ctx, r->sorting.places, most_items);
        QN_SCRATCH(ctx, r->sorting.cells, 1 << QN_MORTON_BITS);
        QN_TRY(make_room(ctx, most_items, r));
    }
    return qn_parallel_for(ctx, count, 1, grow_bough, b);
}

static void graft_bough(void *user, qn_chunk chunk)
{
    const builder *b = user;
    int32_t first = b->tree->boughs[chunk.index], count = b->tree->boughs[chunk.index + 1] - first;
    for (int32_t node = 0; node < count; node++) {
        qn_i8 links = qn_i8_load(nodes_of(b, chunk.index) + node);
        qn_i8_store(&b->tree->links[first + node], links + (qn_i8_less(qn_i8_splat(0), links) & first));
    }
}

static qn_link link_to_bough(const builder *b, int32_t bough)
{
    qn_range slots = b->boughs[bough].slots;
    return length_of(slots) > QN_LEAF_ITEMS ? b->tree->boughs[bough] : qn_leaf_link(slots);
}

/* Numbers the nodes of the trunk and the boughs in one sequence. */
static qn_status graft(builder *b)
{
    qn_hierarchy *tree = b->tree;
    tree->node_count = b->trunk_count + (int32_t)qn_prefix_sum(tree->boughs, tree->bough_count);
    for (int32_t i = 0; i <= tree->bough_count; i++)
        tree->boughs[i] += b->trunk_count;
    QN_NEW(b->ctx, tree->links, tree->node_count);
    for (int32_t node = 0; node < b->trunk_count; node++) {
        for (int32_t i = 0; i < QN_BRANCHES; i++) {
            qn_link link = b->trunk[node].to[i];
            tree->links[node].to[i] = link < 0 ? link_to_bough(b, ~link) : link;
        }
    }
    return qn_parallel_for(b->ctx, tree->bough_count, 1, graft_bough, b);
}

static void finalize_hierarchy(void *block)
{
    qn_hierarchy *tree = block;
    qn_release(tree->items);
    qn_release(tree->links);
    qn_release(tree->boughs);
}

qn_status qn_hierarchy_build(qn_context *ctx, qn_seed *seeds, int32_t count, qn_hierarchy **hierarchy)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_hierarchy *tree = NULL;
    QN_TRY_ALLOC(tree, qn_alloc_object(ctx, sizeof *tree, finalize_hierarchy));
    tree->item_count = count;
    QN_NEW(ctx, tree->items, count);

    builder b = {.ctx = ctx, .tree = tree, .seeds = seeds};
    QN_SCRATCH(ctx, b.spare, count);
    QN_SCRATCH(ctx, b.codes, count);
    memset(b.codes, 0, (size_t)count * sizeof *b.codes);
    QN_TRY(grow_trunk(&b));
    QN_TRY(grow_boughs(&b));
    QN_TRY(graft(&b));
    *hierarchy = QN_TAKE(tree);
    return QN_OK;
}
