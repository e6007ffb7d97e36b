/* rays_coherent and rays_random. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>

enum { RAY_COUNT = 1000000 };

typedef struct volley {
    scene scene;
    qn_ray *rays;
    qn_hit *hits;
} volley;

/* The pixels of a camera, in tiles of four by four. */
static qn_ray camera_ray(uint32_t k)
{
    uint32_t x = k / 16 % 250 * 4 + k % 4, y = k / 16 / 250 * 4 + k % 16 / 4;
    return (qn_ray){.origin = {0, 0, 3},
                    .direction = {0.8F * ((float)x + 0.5F) / 1000 - 0.4F, 0.8F * ((float)y + 0.5F) / 1000 - 0.4F, -1}};
}

/* From a sphere of radius 3 to a place in the cube round the mesh. */
static qn_ray random_ray(uint32_t k)
{
    double y = 2.0 * rnd(5 * k) - 1, angle = 2 * M_PI * rnd(5 * k + 1), ring = sqrt(1 - y * y);
    qn_ray ray = {.origin = {3 * (float)(ring * cos(angle)), 3 * (float)y, 3 * (float)(ring * sin(angle))}};
    for (uint32_t axis = 0; axis < 3; axis++)
        ray.direction[axis] = 2 * rnd(5 * k + 2 + axis) - 1 - ray.origin[axis];
    return ray;
}

static void cast_all(void *user)
{
    volley *v = user;
    must(v->scene.ctx, qn_bvh_raycast_many(v->scene.ctx, v->scene.bvh, v->rays, RAY_COUNT, v->hits));
}

static void time_rays(qn_context *ctx, const char *name, qn_ray (*make_ray)(uint32_t k))
{
    volley v = {.rays = must_allocate(RAY_COUNT, sizeof *v.rays), .hits = must_allocate(RAY_COUNT, sizeof *v.hits)};
    open_scene(ctx, &v.scene);
    build_tree(&v.scene);
    for (uint32_t k = 0; k < RAY_COUNT; k++) {
        v.rays[k] = make_ray(k);
        float *d = v.rays[k].direction, scale = 1 / sqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
        for (int32_t axis = 0; axis < 3; axis++)
            d[axis] *= scale;
    }

    double ms = best_ms(ctx, NULL, cast_all, &v), total = 0;
    int32_t hits = 0;
    for (int32_t i = 0; i < RAY_COUNT; i++) {
        hits += v.hits[i].prim >= 0;
        total += v.hits[i].distance;
    }
    report(ctx, name, "quoin", ms, "queries=%d hits=%d mean_dist=%.5f", RAY_COUNT, hits, total / hits);
    close_scene(&v.scene);
    free(v.rays);
    free(v.hits);
}

void bench_rays_coherent(qn_context *ctx)
{
    time_rays(ctx, "rays_coherent", camera_ray);
}

void bench_rays_random(qn_context *ctx)
{
    time_rays(ctx, "rays_random", random_ray);
}
