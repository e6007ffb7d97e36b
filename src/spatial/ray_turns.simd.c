/* Rays that have little in common take turns. Each does one step, starts loading what its next will need and joins the
 * queue for that step. So cache misses overlap, and a loop over one queue has no jump that is hard to predict. */
#include "spatial/ray_hit.h"
#include "spatial/ray_walk.h"

enum { RAYS_AHEAD = 128 };

typedef struct flight {
    qn_slabs slabs;
    qn_ray_stack *stack; /* its bottom link is 0, which means that the ray is done */
    int32_t height;
    qn_link link;
    uint32_t suspects; /* in the leaf `link` */
    int32_t ray;
    qn_nearest_hit best;
    qn_ray_frame frame;
} flight;

/* A flight is written to the end of every queue that it might join, and only one of them grows. */
typedef struct queue {
    flight **end;
} queue;

typedef struct queues {
    queue at_node, at_leaf, done;
} queues;

QN_INLINE void join_if(queue *q, flight *f, bool joins)
{
    *q->end = f;
    q->end += joins;
}

QN_INLINE void take_next_branch(const qn_bvh *bvh, flight *f, queues *next)
{
    qn_link link = f->link = f->stack->links[--f->height];
    int32_t node = QN_MAX(link, 0);
    qn_prefetch(bvh->boxes + node, 3);
    qn_prefetch(bvh->hierarchy->links + node, 1);
    join_if(&next->at_node, f, link > 0);
    join_if(&next->at_leaf, f, link < 0);
    join_if(&next->done, f, link == 0);
}

QN_INLINE void launch(const qn_ray_batch *batch, int32_t ray, flight *f)
{
    f->ray = ray;
    f->frame = qn_ray_frame_of(&batch->rays[ray]);
    qn_slabs_set(&f->slabs, batch->bvh, &batch->rays[ray], f->frame.length);
    f->best = qn_no_hit_yet(&batch->rays[ray]);
    f->link = f->stack->links[0] = 0;
    f->height = 1;
}

/* Short loops let the processor work on several flights at once. */
QN_INLINE void open_nodes(const qn_bvh *bvh, flight **flights, ptrdiff_t count, queues *next)
{
    qn_f8 keys[QN_FLIGHTS];
    int32_t entered[QN_FLIGHTS];
    for (ptrdiff_t i = 0; i < count; i++)
        entered[i] = qn_entry_keys(&flights[i]->slabs, flights[i]->link, flights[i]->best.crossing.distance, &keys[i]);
    for (ptrdiff_t i = 0; i < count; i++)
        keys[i] = qn_sort_descending(keys[i]);
    for (ptrdiff_t i = 0; i < count; i++) {
        flight *f = flights[i];
        qn_i8 links = qn_i8_permute(qn_i8_load(bvh->hierarchy->links + f->link), (qn_i8)keys[i]);
        qn_ray_stack *stack = f->stack;
        int32_t height = f->height;
        f->height = height + entered[i];
        qn_f8_store(stack->entries + height, keys[i]);
        qn_i8_store(stack->links + height, links);
    }
    for (ptrdiff_t i = 0; i < count; i++)
        take_next_branch(bvh, flights[i], next);
}

QN_INLINE void prefetch_leaves(const qn_bvh *bvh, flight **begin, flight **end)
{
    for (flight **at = begin; at < end; at++)
        qn_prefetch(qn_slot_points(bvh, qn_leaf_slots((*at)->link).begin), 3);
}

QN_INLINE void prefetch_corners(const qn_bvh *bvh, qn_link leaf)
{
    int32_t first = qn_leaf_slots(leaf).begin;
    const int32_t *points = qn_slot_points(bvh, first);
#pragma GCC unroll 24
    for (int32_t i = 0; i < 3 * QN_LEAF_ITEMS; i++)
        __builtin_prefetch(bvh->positions + points[i]);
}

/* A hit drops the branches behind it at once, so that taking the next needs no test. */
QN_INLINE void try_suspects(const qn_ray_batch *batch, flight *f)
{
    int32_t first = qn_leaf_slots(f->link).begin;
    for (uint32_t left = f->suspects; left; left &= left - 1)
        qn_try_triangle(batch->bvh, &f->frame, first + __builtin_ctz(left), &f->best);
    if (batch->answers.flags) {
        f->height = f->best.slot >= 0 ? 1 : f->height;
        return;
    }
    qn_prefetch(batch->bvh->hierarchy->items + QN_MAX(f->best.slot, 0), 1);
    qn_ray_stack *stack = f->stack;
    float limit = f->best.crossing.distance + FLT_MIN;
    int32_t kept = 1;
    for (int32_t i = 1, height = f->height; i < height; i++) {
        float entry = stack->entries[kept] = stack->entries[i];
        stack->links[kept] = stack->links[i];
        kept += entry <= limit;
    }
    f->height = kept;
}

QN_INLINE void test_leaves(const qn_ray_batch *batch, flight **begin, flight **end, queues *next)
{
    flight *suspicious[QN_FLIGHTS + 1];
    queue exact = {suspicious};
    for (flight **at = begin; at < end; at++) {
        (*at)->suspects = qn_leaf_suspects(batch->bvh, &(*at)->frame, qn_leaf_slots((*at)->link));
        join_if(&exact, *at, (*at)->suspects != 0);
    }
    for (flight **at = suspicious; at < exact.end; at++)
        try_suspects(batch, *at);
    for (flight **at = begin; at < end; at++)
        take_next_branch(batch->bvh, *at, next);
}

/* The caller's arrays are read out of order, and seldom have large pages. In one burst, their page walks overlap. */
QN_INLINE void prefetch_rays(const qn_ray_batch *batch, const int32_t *numbers, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        __builtin_prefetch(&batch->rays[numbers[i]]);
        if (batch->answers.hits)
            __builtin_prefetch(&batch->answers.hits[numbers[i]]);
    }
    for (int32_t i = 0; i < count; i++) {
        __builtin_prefetch(&batch->rays[numbers[i]].max_distance);
        if (batch->answers.hits)
            __builtin_prefetch(&batch->answers.hits[numbers[i]].weights[2]);
    }
}

void QN_KERNEL(qn_cast_in_turns)(const qn_ray_batch *batch, const int32_t *numbers, int32_t count, qn_ray_stack *stacks)
{
    const qn_bvh *bvh = batch->bvh;
    flight flights[QN_FLIGHTS], *at_node[2][QN_FLIGHTS + 1], *at_leaf[2][QN_FLIGHTS + 1], *done[QN_FLIGHTS + 1];
    queues next = {{at_node[0]}, {at_leaf[0]}, {done}};
    int32_t launched = 0;
    prefetch_rays(batch, numbers, QN_MIN(count, RAYS_AHEAD));
    for (; launched < QN_MIN(count, QN_FLIGHTS); launched++) {
        flights[launched].stack = &stacks[launched];
        launch(batch, numbers[launched], &flights[launched]);
        join_if(&next.at_node, &flights[launched], true);
    }
    for (int32_t side = 0, landed = 0; landed < count; side ^= 1) {
        const queues now = next;
        next = (queues){{at_node[!side]}, {at_leaf[!side]}, {done}};
        for (flight **at = at_leaf[side]; at < now.at_leaf.end; at++)
            prefetch_corners(bvh, (*at)->link);
        open_nodes(bvh, at_node[side], now.at_node.end - at_node[side], &next);
        prefetch_leaves(bvh, at_leaf[!side], next.at_leaf.end);
        flight **from_leaves = next.at_leaf.end;
        test_leaves(batch, at_leaf[side], now.at_leaf.end, &next);
        prefetch_leaves(bvh, from_leaves, next.at_leaf.end);

        for (flight **at = done; at < next.done.end; at++, landed++) {
            qn_answer_ray(bvh, &(*at)->best, batch->answers, (*at)->ray);
            if (launched == count)
                continue;
            if (launched % RAYS_AHEAD == 0)
                prefetch_rays(batch, numbers + launched, QN_MIN(count - launched, RAYS_AHEAD));
            launch(batch, numbers[launched++], *at);
            join_if(&next.at_node, *at, true);
        }
    }
}
