/* Splits runs of Morton codes at their highest differing bit, as in Lauterbach and others, "Fast BVH Construction on
 * GPUs" (2009). A run is sorted only when its codes no longer tell its items apart, and then over its own bounds, so
 * a dense cluster in a large scene gets as good a tree as it would alone. */
#include "spatial/hierarchy.h"

enum {
    BOUGH_ITEMS = QN_MORTON_FEW,
    TWIG_ITEMS = 44, /* about what a node of leaves holds; splitting these early would leave such nodes half empty */
    HALVING_DEPTH = QN_TREE_DEPTH - 12, /* from here on runs are halved, which ends any run within the limit */
};

/* A run of slots that is to become a node. */
typedef struct run {
    qn_range slots;
    int32_t depth;
    int32_t node;
} run;

typedef struct bough {
    qn_range slots;
    int32_t depth;
    qn_link *link;   /* to it from the trunk; null if there is no trunk */
    qn_links *links; /* its nodes, numbered from 0 */
} bough;

typedef struct builder {
    qn_context *ctx;
    qn_hierarchy *tree;
    qn_seed *seeds, *spare;   /* per slot */
    uint16_t *codes;          /* per slot */
    qn_morton_scratch *rooms; /* per worker */
    bough *boughs;
} builder;

/* Grows the trunk, or one bough. */
typedef struct grower {
    builder *builder;
    const qn_morton_scratch *room; /* null for the trunk */
    qn_links *links;
    int32_t node_count;
} grower;

static int32_t length_of(qn_range slots)
{
    return slots.end - slots.begin;
}

static bool is_one_cell(const builder *b, qn_range slots)
{
    return b->codes[slots.begin] == b->codes[slots.end - 1];
}

static qn_status sort_on_all_threads(builder *b, qn_range slots)
{
    int32_t count = length_of(slots);
    qn_seed *seeds = b->seeds + slots.begin, *sorted = b->spare + slots.begin;
    QN_TRY(QN_PICK(b->ctx->def.simd, qn_morton_sort_many)(b->ctx, seeds, count, b->codes + slots.begin, sorted));
    if (count == b->tree->item_count) {
        b->seeds = sorted;
        b->spare = seeds;
    } else {
        qn_parallel_copy(b->ctx, seeds, sorted, (size_t)count * sizeof *seeds);
    }
    return QN_OK;
}

/* Gives a run of equal codes new ones that differ. Only the trunk can fail. */
static qn_status refine(const grower *g, qn_range slots)
{
    builder *b = g->builder;
    int32_t count = length_of(slots);
    uint16_t *codes = b->codes + slots.begin;
    if (g->room)
        QN_PICK(b->ctx->def.simd, qn_morton_sort_few)(b->seeds + slots.begin, count, codes, *g->room);
    else
        QN_TRY(sort_on_all_threads(b, slots));

    /* The centres coincide, so any even split is as good as another. */
    if (is_one_cell(b, slots))
        for (int32_t i = 0; i < count; i++)
            codes[i] = (uint16_t)(((int64_t)i << 16) / count);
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

/* The longest of `parts` that holds more than `keep` items, or -1. The trunk leaves small sorts to the boughs. */
static int32_t part_to_split(const grower *g, const qn_range *parts, int32_t count, int32_t keep)
{
    int32_t longest = keep * QN_BRANCHES + QN_BRANCHES - 1;
    for (int32_t i = 0; i < count; i++) {
        int32_t length = length_of(parts[i]);
        if (!g->room && length <= BOUGH_ITEMS && is_one_cell(g->builder, parts[i]))
            continue;
        longest = QN_MAX(longest, (int32_t)QN_MIN(length, INT32_MAX / QN_BRANCHES) * QN_BRANCHES + i);
    }
    return longest / QN_BRANCHES > keep ? longest % QN_BRANCHES : -1;
}

/* Cuts a run into the parts that its node's branches hold. */
static qn_status divide(const grower *g, run whole, qn_range parts[QN_BRANCHES], int32_t *count)
{
    int32_t keep = length_of(whole.slots) > TWIG_ITEMS * 5 / 4 ? TWIG_ITEMS : QN_LEAF_ITEMS;
    parts[0] = whole.slots;
    for (*count = length_of(whole.slots) > 0; *count < QN_BRANCHES; ++*count) {
        int32_t chosen = part_to_split(g, parts, *count, keep);
        if (chosen < 0)
            break;
        qn_range part = parts[chosen];
        int32_t split = part.begin + length_of(part) / 2;
        if (whole.depth < HALVING_DEPTH) {
            if (is_one_cell(g->builder, part))
                QN_TRY(refine(g, part));
            split = find_split(g->builder->codes, part);
        }
        parts[chosen].end = split;
        parts[*count] = (qn_range){split, part.end};
    }
    return QN_OK;
}

static void settle_items(const builder *b, qn_range slots)
{
    for (int32_t slot = slots.begin; slot < slots.end; slot++)
        b->tree->items[slot] = b->seeds[slot].item;
}

static qn_status grow(grower *g, qn_range slots, int32_t depth)
{
    builder *b = g->builder;
    run pending[QN_TREE_STACK];
    pending[0] = (run){slots, depth, g->node_count++};
    for (int32_t waiting = 1; waiting > 0;) {
        run whole = pending[--waiting];
        qn_range parts[QN_BRANCHES];
        int32_t count;
        QN_TRY(divide(g, whole, parts, &count));

        qn_link *links = memset(&g->links[whole.node], 0, sizeof *g->links);
        for (int32_t i = 0; i < count; i++) {
            if (length_of(parts[i]) <= QN_LEAF_ITEMS) {
                links[i] = qn_leaf_link(parts[i]);
                if (!g->room)
                    settle_items(b, parts[i]);
            } else if (!g->room && length_of(parts[i]) <= BOUGH_ITEMS) {
                b->boughs[b->tree->bough_count++] = (bough){parts[i], whole.depth + 1, &links[i], NULL};
            } else {
                links[i] = g->node_count++;
                pending[waiting++] = (run){parts[i], whole.depth + 1, links[i]};
            }
        }
    }
    return QN_OK;
}

static void grow_bough(void *user, qn_chunk chunk)
{
    builder *b = user;
    const bough *limb = &b->boughs[chunk.index];
    grower g = {.builder = b, .room = &b->rooms[chunk.worker], .links = limb->links};
    grow(&g, limb->slots, limb->depth);
    settle_items(b, limb->slots);
    b->tree->boughs[chunk.index] = g.node_count;
}

static qn_status grow_boughs(builder *b)
{
    qn_context *ctx = b->ctx;
    int32_t count = b->tree->bough_count, workers = qn_worker_count(ctx, count, 1);
    QN_NEW(ctx, b->tree->boughs, count + 1);
    QN_SCRATCH(ctx, b->rooms, workers);
    for (int32_t i = 0; i < workers; i++) {
        QN_SCRATCH(ctx, b->rooms[i].seeds, QN_MIN(b->tree->item_count, BOUGH_ITEMS));
        QN_SCRATCH(ctx, b->rooms[i].keys, QN_MIN(b->tree->item_count, BOUGH_ITEMS));
    }
    /* A node has eight branches, or more than a leaf of items, or a child of that kind. So there is at most one for
     * every four items, and they fit where the bough's spare seeds were. */
    for (int32_t i = 0; i < count; i++)
        b->boughs[i].links = (qn_links *)(b->spare + b->boughs[i].slots.begin);
    return qn_parallel_for(ctx, count, 1, grow_bough, b);
}

static void graft_bough(void *user, qn_chunk chunk)
{
    const builder *b = user;
    const bough *limb = &b->boughs[chunk.index];
    int32_t first = b->tree->boughs[chunk.index], count = b->tree->boughs[chunk.index + 1] - first;
    for (int32_t node = 0; node < count; node++) {
        qn_i8 links = qn_i8_load(&limb->links[node]);
        qn_i8_store(&b->tree->links[first + node], links + (qn_i8_less(qn_i8_splat(0), links) & first));
    }
    if (limb->link)
        *limb->link = first;
}

/* Numbers the nodes of the trunk and the boughs in one sequence. */
static qn_status graft(builder *b, const grower *trunk)
{
    qn_hierarchy *tree = b->tree;
    tree->node_count = trunk->node_count + (int32_t)qn_prefix_sum(tree->boughs, tree->bough_count);
    for (int32_t i = 0; i <= tree->bough_count; i++)
        tree->boughs[i] += trunk->node_count;
    QN_NEW(b->ctx, tree->links, tree->node_count);
    QN_TRY(qn_parallel_for(b->ctx, tree->bough_count, 1, graft_bough, b));
    memcpy(tree->links, trunk->links, (size_t)trunk->node_count * sizeof *tree->links);
    return QN_OK;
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
    grower trunk = {.builder = &b};
    int32_t most_in_trunk = count / BOUGH_ITEMS * QN_TREE_DEPTH;
    QN_SCRATCH(ctx, trunk.links, most_in_trunk + 1);
    QN_SCRATCH(ctx, b.boughs, most_in_trunk * QN_BRANCHES + 1);
    QN_SCRATCH(ctx, b.spare, count + sizeof(qn_links) / sizeof(qn_seed)); /* even no items have a root */
    QN_SCRATCH(ctx, b.codes, count + 1);
    memset(b.codes, 0, (size_t)count * sizeof *b.codes);

    if (count > BOUGH_ITEMS)
        QN_TRY(grow(&trunk, (qn_range){0, count}, 0));
    else
        b.boughs[tree->bough_count++] = (bough){.slots = {0, count}};
    QN_TRY(grow_boughs(&b));
    QN_TRY(graft(&b, &trunk));
    *hierarchy = QN_TAKE(tree);
    return QN_OK;
}
