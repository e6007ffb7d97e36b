/* Each tree's build, per primitive, and its batch queries, per probe. */
#include "sweep.h"

#include <stdlib.h>
#include <string.h>

enum { NEIGHBOURS = 8 };

typedef struct batch {
    qn_context *ctx;
    const qn_bvh *bvh;
    const qn_kd_tree *kd_tree;
    const qn_octree *octree;
    int32_t count;
    const qn_snapshot *geo;
    const float *points;
    qn_ray *rays;
    qn_box *boxes;
    qn_sphere *spheres;
    qn_frustum *frusta;
    void *answers; /* room for any kind */
    qn_lists *lists;
} batch;

/* X(tree, name, call on the batch `b`) */
#define QUERIES(X)                                                                                                  \
    X(bvh, build, qn_snapshot_bvh(b->ctx, b->geo, &b->bvh))                                                         \
    X(kd_tree, build, qn_snapshot_kd_tree(b->ctx, b->geo, &b->kd_tree))                                             \
    X(octree, build, qn_snapshot_octree(b->ctx, b->geo, &b->octree))                                                \
    X(bvh, pairs, qn_bvh_pairs_threaded(b->ctx, b->bvh, NULL, &b->lists))                                           \
    X(bvh, raycast, qn_bvh_raycast_many(b->ctx, b->bvh, b->rays, b->count, b->answers))                             \
    X(bvh, raycast_any, qn_bvh_raycast_any_many(b->ctx, b->bvh, b->rays, b->count, b->answers))                     \
    X(bvh, raycast_all, qn_bvh_raycast_all_many(b->ctx, b->bvh, b->rays, b->count, &b->lists))                      \
    X(bvh, ray_candidates, qn_bvh_ray_candidates_many(b->ctx, b->bvh, b->rays, b->count, &b->lists))                \
    X(bvh, contains, qn_bvh_contains_many(b->ctx, b->bvh, b->points, b->count, b->answers))                         \
    X(bvh, closest, qn_bvh_closest_many(b->ctx, b->bvh, b->points, b->count, 0, b->answers))                        \
    X(bvh, overlap_box, qn_bvh_overlap_box_many(b->ctx, b->bvh, b->boxes, b->count, &b->lists))                     \
    X(bvh, overlap_sphere, qn_bvh_overlap_sphere_many(b->ctx, b->bvh, b->spheres, b->count, &b->lists))             \
    X(bvh, overlap_frustum, qn_bvh_overlap_frustum_many(b->ctx, b->bvh, b->frusta, b->count, &b->lists))            \
    X(kd_tree, nearest, qn_kd_tree_nearest_many(b->ctx, b->kd_tree, b->points, b->count, 0, b->answers))            \
    X(kd_tree, k_nearest,                                                                                           \
      qn_kd_tree_k_nearest_many(b->ctx, b->kd_tree, b->points, b->count, NEIGHBOURS, 0, b->answers))                \
    X(kd_tree, overlap_box, qn_kd_tree_overlap_box_many(b->ctx, b->kd_tree, b->boxes, b->count, &b->lists))         \
    X(kd_tree, overlap_sphere, qn_kd_tree_overlap_sphere_many(b->ctx, b->kd_tree, b->spheres, b->count, &b->lists)) \
    X(octree, raycast, qn_octree_raycast_many(b->ctx, b->octree, b->rays, b->count, b->answers))                    \
    X(octree, raycast_all, qn_octree_raycast_all_many(b->ctx, b->octree, b->rays, b->count, &b->lists))             \
    X(octree, nearest, qn_octree_nearest_many(b->ctx, b->octree, b->points, b->count, 0, b->answers))               \
    X(octree, overlap_box, qn_octree_overlap_box_many(b->ctx, b->octree, b->boxes, b->count, &b->lists))            \
    X(octree, overlap_sphere, qn_octree_overlap_sphere_many(b->ctx, b->octree, b->spheres, b->count, &b->lists))

#define DEFINE_QUERY(tree, name, call)       \
    static qn_status tree##_##name(batch *b) \
    {                                        \
        return call;                         \
    }
QUERIES(DEFINE_QUERY)

typedef struct query {
    const char *name;
    qn_status (*build)(batch *b), (*ask)(batch *b);
} query;

#define LIST_QUERY(tree, name, call) {#tree " " #name, tree##_build, tree##_##name},
static const query queries[] = {QUERIES(LIST_QUERY)};
enum { QUERY_COUNT = sizeof queries / sizeof *queries };

static void aim_query(batch *b, int32_t i, float reach)
{
    const float *at = b->points + 3 * (size_t)i;
    b->rays[i] = ray_through(at);
    b->spheres[i] = (qn_sphere){{at[0], at[1], at[2]}, reach};
    for (int32_t axis = 0; axis < 3; axis++) {
        b->boxes[i].min[axis] = at[axis] - reach;
        b->boxes[i].max[axis] = at[axis] + reach;
        b->frusta[i].planes[axis][axis] = 1;
        b->frusta[i].planes[axis][3] = reach - at[axis];
        b->frusta[i].planes[3 + axis][axis] = -1;
        b->frusta[i].planes[3 + axis][3] = reach + at[axis];
    }
}

void run_query(job *j)
{
    const query *q = queries;
    while (q < queries + QUERY_COUNT - 1 && strcmp(q->name, j->argument) != 0)
        q++;
    qn_mesh probes;
    qn_snapshot_mesh(cook_output(j, PROBES), &probes);
    batch b = {.ctx = j->ctx, .geo = cook_output(j, DRESSED), .points = probes.positions, .count = probes.point_count};
    size_t count = (size_t)b.count;
    b.rays = must_allocate(count, sizeof *b.rays);
    b.boxes = must_allocate(count, sizeof *b.boxes);
    b.spheres = must_allocate(count, sizeof *b.spheres);
    b.frusta = must_allocate(count, sizeof *b.frusta);
    b.answers = must_allocate(count, sizeof(qn_neighbour[NEIGHBOURS]));
    for (int32_t i = 0; i < b.count; i++)
        aim_query(&b, i, j->reach);
    if (q->ask != q->build)
        must(b.ctx, q->build(&b));

    start_clock(j);
    must(b.ctx, q->ask(&b));
    stop_clock(j);
    j->elements = q->ask == q->build || q->ask == bvh_pairs ? qn_snapshot_count(b.geo, QN_PRIM) : b.count;
    j->check = b.lists ? (uint64_t)b.lists->item_count : 0;
    qn_lists_release(b.lists);
    free(b.rays);
    free(b.boxes);
    free(b.spheres);
    free(b.frusta);
    free(b.answers);
}

void list_queries(void)
{
    for (int32_t i = 0; i < QUERY_COUNT; i++)
        list_job("query", queries[i].name);
}
