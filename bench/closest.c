/* closest_point and closest_point_near, on the bumpy sphere. */
#include "scene.h"

#include <stdlib.h>

enum { QUERY_COUNT = 100000 };

typedef struct queries {
    scene scene;
    float *points;
    qn_hit *hits;
} queries;

static void find_all(void *user)
{
    queries *q = user;
    must(q->scene.ctx, qn_bvh_closest_many(q->scene.ctx, q->scene.bvh, q->points, QUERY_COUNT, 0, q->hits));
}

static void time_queries(qn_context *ctx, const char *name, float (*coordinate)(const scene *, uint32_t, uint32_t))
{
    queries q = {.points = must_allocate(QUERY_COUNT, 3 * sizeof *q.points),
                 .hits = must_allocate(QUERY_COUNT, sizeof *q.hits)};
    open_scene(ctx, &q.scene);
    build_tree(&q.scene);
    for (uint32_t i = 0; i < 3 * QUERY_COUNT; i++)
        q.points[i] = coordinate(&q.scene, i / 3, i % 3);

    double ms = best_ms(ctx, NULL, find_all, &q), total = 0;
    int32_t hits = 0;
    for (int32_t i = 0; i < QUERY_COUNT; i++) {
        hits += q.hits[i].prim >= 0;
        total += q.hits[i].distance;
    }
    report(ctx, name, "quoin", ms, "queries=%d hits=%d mean_dist=%.5f", QUERY_COUNT, hits, total / hits);
    close_scene(&q.scene);
    free(q.points);
    free(q.hits);
}

static float anywhere(const scene *s, uint32_t query, uint32_t axis)
{
    (void)s;
    return 3 * rnd(3 * query + axis) - 1.5F;
}

static float near_a_point(const scene *s, uint32_t query, uint32_t axis)
{
    size_t point = hash(2 * query) % (uint32_t)s->mesh.point_count;
    return s->mesh.positions[3 * point + axis] * (0.99F + 0.02F * rnd(2 * query + 1));
}

void bench_closest_point(qn_context *ctx)
{
    time_queries(ctx, "closest_point", anywhere);
}

void bench_closest_point_near(qn_context *ctx)
{
    time_queries(ctx, "closest_point_near", near_a_point);
}
