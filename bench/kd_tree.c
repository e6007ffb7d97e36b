/* kd_build, kd_knn and kd_radius, on a million random points and as many queries. */
#include "bench.h"

#include <stdlib.h>

enum { POINT_COUNT = 1000000, K = 8 };

typedef struct cloud {
    qn_context *ctx;
    float *positions, *places;
    qn_kd_tree *tree;
    qn_neighbour *nearest;
    qn_sphere *spheres;
    qn_lists *lists;
} cloud;

static cloud open_cloud(qn_context *ctx)
{
    cloud c = {.ctx = ctx,
               .positions = must_allocate(POINT_COUNT, sizeof(float[3])),
               .places = must_allocate(POINT_COUNT, sizeof(float[3]))};
    for (uint32_t i = 0; i < 3 * POINT_COUNT; i++) {
        c.positions[i] = rnd(i);
        c.places[i] = rnd(3 * POINT_COUNT + i);
    }
    return c;
}

static void drop_tree(void *user)
{
    cloud *c = user;
    qn_kd_tree_release(c->tree);
    c->tree = NULL;
}

static void drop_lists(void *user)
{
    cloud *c = user;
    qn_lists_release(c->lists);
    c->lists = NULL;
}

static void close_cloud(cloud *c)
{
    drop_tree(c);
    drop_lists(c);
    free(c->positions);
    free(c->places);
    free(c->nearest);
    free(c->spheres);
}

static void build(void *user)
{
    cloud *c = user;
    must(c->ctx, qn_kd_tree_create(c->ctx, c->positions, POINT_COUNT, &c->tree));
}

void bench_kd_build(qn_context *ctx)
{
    cloud c = open_cloud(ctx);
    double ms = best_ms(ctx, drop_tree, build, &c);
    qn_found all = {must_allocate(POINT_COUNT, sizeof(int32_t)), POINT_COUNT, 0};
    must(ctx, qn_kd_tree_overlap_box(c.tree, &(qn_box){{0, 0, 0}, {1, 1, 1}}, &all));
    report(ctx, "kd_build", "quoin", ms, "points=%d", all.count);
    free(all.items);
    close_cloud(&c);
}

static void find_nearest(void *user)
{
    cloud *c = user;
    must(c->ctx, qn_kd_tree_k_nearest_many(c->ctx, c->tree, c->places, POINT_COUNT, K, 0, c->nearest));
}

void bench_kd_knn(qn_context *ctx)
{
    cloud c = open_cloud(ctx);
    build(&c);
    c.nearest = must_allocate(POINT_COUNT, K * sizeof *c.nearest);
    double ms = best_ms(ctx, NULL, find_nearest, &c), sum = 0;
    for (size_t i = 0; i < POINT_COUNT; i++)
        sum += c.nearest[K * i + K - 1].distance;
    report(ctx, "kd_knn", "quoin", ms, "queries=%d mean_8th_dist=%.6f", POINT_COUNT, sum / POINT_COUNT);
    close_cloud(&c);
}

static void find_in_spheres(void *user)
{
    cloud *c = user;
    must(c->ctx, qn_kd_tree_overlap_sphere_many(c->ctx, c->tree, c->spheres, POINT_COUNT, &c->lists));
}

void bench_kd_radius(qn_context *ctx)
{
    cloud c = open_cloud(ctx);
    build(&c);
    c.spheres = must_allocate(POINT_COUNT, sizeof *c.spheres);
    for (size_t i = 0; i < POINT_COUNT; i++)
        c.spheres[i] = (qn_sphere){{c.places[3 * i], c.places[3 * i + 1], c.places[3 * i + 2]}, 0.015F};
    double ms = best_ms(ctx, drop_lists, find_in_spheres, &c);
    report(ctx, "kd_radius", "quoin", ms, "queries=%d mean_found=%.6f", POINT_COUNT,
           (double)c.lists->item_count / POINT_COUNT);
    close_cloud(&c);
}
