/* Chooses the forks that become nodes by dynamic programming, as in Ylitie, Karras and Laine, "Efficient Incoherent
 * Ray Traversal on GPUs Through Compressed Wide BVHs" (2017). On a surface, the chance that a ray visits a node goes
 * with the number of items under it, so that number stands in for its area. */
#include "spatial/collapse.h"

/* What a node costs for the room that it takes in the cache, in items. */
#define NODE_COST 24.0F

/* The lowest bits of a cost say how it came about: the branches that the left child takes, or 0 for a node. */
enum { CHOICE_BITS = QN_BRANCHES - 1 };

/* Every tree has the same leaves, so any cost will do. */
static const qn_fork_costs leaf_costs = {{1, 1, 1, 1, 1, 1, 1, 1}};

QN_INLINE const float *costs_of(const qn_fork_costs *costs, qn_link child)
{
    const qn_fork_costs *const either[2] = {&costs[QN_MAX(child, 0)], &leaf_costs};
    return either[child < 0]->spread_over;
}

QN_INLINE qn_f8 with_choice(qn_f8 cost, int32_t choice)
{
    return (qn_f8)(((qn_i8)cost & ~CHOICE_BITS) | choice);
}

QN_INLINE int32_t choice_of(const float *cost)
{
    int32_t bits;
    memcpy(&bits, cost, sizeof bits);
    return bits & CHOICE_BITS;
}

QN_INLINE void price(const qn_fork *fork, const qn_fork_costs *costs, qn_fork_costs *result)
{
    const float *left = costs_of(costs, fork->children[0]);
    qn_f8 right = qn_f8_load(costs_of(costs, fork->children[1])), never = qn_f8_splat(0x1p100F), best = never;
#pragma GCC unroll 8
    for (int32_t share = 1; share < QN_BRANCHES; share++) {
        right = __builtin_shufflevector(right, never, 8, 0, 1, 2, 3, 4, 5, 6);
        best = qn_f8_min(best, with_choice(right + left[share - 1], share));
    }
    float as_node = best[QN_BRANCHES - 1] + ((float)(fork->slots.end - fork->slots.begin) + NODE_COST);
    qn_f8_store(result, qn_f8_min(best, with_choice(qn_f8_splat(as_node), 0)));
}

/* Lists what hangs from the node that `fork` becomes, in the order of their slots. */
QN_INLINE qn_links open_fork(const qn_fork *forks, const qn_fork_costs *costs, qn_link fork)
{
    qn_links node = {0};
    struct {
        qn_link link;
        int32_t branches;
    } pending[QN_BRANCHES] = {{fork, QN_BRANCHES}};
    for (int32_t waiting = 1, used = 0; waiting > 0;) {
        qn_link link = pending[--waiting].link;
        int32_t branches = pending[waiting].branches;
        for (int32_t share; (share = choice_of(costs_of(costs, link) + branches - 1)) > 0; branches = share) {
            pending[waiting].link = forks[link].children[1];
            pending[waiting++].branches = branches - share;
            link = forks[link].children[0];
        }
        node.to[used++] = link;
    }
    return node;
}

int32_t QN_KERNEL(qn_collapse)(const qn_fork *forks, int32_t count, qn_fork_costs *costs, qn_links *nodes)
{
    for (int32_t fork = count - 1; fork >= 0; fork--)
        price(&forks[fork], costs, &costs[fork]);

    /* Depth first, so that nodes and slots run in much the same order. A waiting node holds the number of its fork. */
    int32_t node_count = 1, pending[QN_TREE_STACK];
    pending[0] = nodes[0].to[0] = 0;
    for (int32_t waiting = 1; waiting > 0;) {
        qn_links *node = &nodes[pending[--waiting]];
        *node = open_fork(forks, costs, node->to[0]);
        uint32_t inner = qn_i8_bits(qn_i8_less(qn_i8_splat(0), qn_i8_load(node)));
        for (; inner; inner &= inner - 1) {
            qn_link *link = &node->to[__builtin_ctz(inner)];
            nodes[node_count].to[0] = *link;
            pending[waiting++] = *link = node_count++;
        }
    }
    return node_count;
}
