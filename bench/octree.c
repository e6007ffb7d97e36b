/* Things that move: each frame, every box drifts a little and then asks what is round it. */
#include "bench.h"

#include <stdlib.h>

enum { BOXES = 100000, FRAMES = 16 };

/* The world is a unit cube. A box moves by up to a quarter of the largest size on each axis, and a query finds about
 * seven. */
static const float LARGEST = 0.01F, REACH = 0.014F;

typedef struct crowd {
    qn_context *ctx;
    qn_box *boxes, *queries;
    qn_octree *tree;
    qn_octree_handle *items;
    qn_lists *lists;
    int32_t frame;
    int32_t found_in_first_frame;
} crowd;

/* Frames run forwards and then backwards, so that the crowd stays as dense however many are timed. */
static void next_frame(void *user)
{
    crowd *c = user;
    if (c->frame == 2)
        c->found_in_first_frame = c->lists->item_count;
    qn_lists_release(c->lists);
    c->lists = NULL;
    float time = (float)abs(c->frame++ % (2 * FRAMES) - FRAMES);
    for (uint32_t i = 0; i < BOXES; i++)
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t seed = 9 * i + 3 * axis;
            float low = rnd(seed) + time * (rnd(seed + 1) - 0.5F) * 0.5F * LARGEST;
            float high = low + (0.5F + 0.5F * rnd(seed + 2)) * LARGEST;
            c->boxes[i].min[axis] = low;
            c->boxes[i].max[axis] = high;
            c->queries[i].min[axis] = low - REACH;
            c->queries[i].max[axis] = high + REACH;
        }
}

static void move_and_query(void *user)
{
    crowd *c = user;
    must(c->ctx, qn_octree_move_many(c->ctx, c->tree, c->items, c->boxes, BOXES));
    must(c->ctx, qn_octree_overlap_box_many(c->ctx, c->tree, c->queries, BOXES, &c->lists));
}

static void rebuild_and_query(void *user)
{
    crowd *c = user;
    qn_bvh *bvh;
    must(c->ctx, qn_bvh_create_boxes(c->ctx, c->boxes, BOXES, &bvh));
    must(c->ctx, qn_bvh_overlap_box_many(c->ctx, bvh, c->queries, BOXES, &c->lists));
    qn_bvh_release(bvh);
}

static void time_frames(crowd *c, const char *who, void (*work)(void *user))
{
    c->frame = 1;
    double ms = best_ms(c->ctx, next_frame, work, c);
    report(c->ctx, "octree_move", who, ms, "boxes=%d found=%d", BOXES, c->found_in_first_frame);
}

void bench_octree_move(qn_context *ctx)
{
    crowd c = {.ctx = ctx,
               .boxes = must_allocate(BOXES, sizeof(qn_box)),
               .queries = must_allocate(BOXES, sizeof(qn_box)),
               .items = must_allocate(BOXES, sizeof(qn_octree_handle))};
    next_frame(&c);
    must(ctx, qn_octree_create(ctx, &c.tree));
    must(ctx, qn_octree_insert_many(ctx, c.tree, c.boxes, BOXES, c.items));
    time_frames(&c, "quoin", move_and_query);
    qn_octree_release(c.tree);
    time_frames(&c, "bvh", rebuild_and_query);
    qn_lists_release(c.lists);
    free(c.boxes);
    free(c.queries);
    free(c.items);
}
