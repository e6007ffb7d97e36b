/* bvh_build, bvh_refit and rays_random, on a bumpy sphere of two million triangles. */
#include "bench.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { RAY_COUNT = 1000000, RAYS_PER_TURN = 4000 };

typedef struct scene {
    qn_context *ctx;
    qn_triangle_mesh mesh;
    float *poses[2];
    int32_t *vertex_points;
    qn_bvh *bvh;
    qn_ray *rays;
    qn_hit *hits;
    atomic_int next_ray;
} scene;

static float *bumpy(const qn_mesh *sphere, double phase)
{
    float *pose = must_allocate(3 * (size_t)sphere->point_count, sizeof *pose);
    for (size_t at = 0; at < 3 * (size_t)sphere->point_count; at += 3) {
        const float *p = sphere->positions + at;
        double radius = 1;
        for (int32_t octave = 0; octave < 4; octave++) {
            double f = 5 << octave;
            radius += 0.1 / (1 << octave) * sin(f * p[0] + octave + phase) * sin(f * p[1] + 2 * octave) *
                      sin(f * p[2] + 3 * octave);
        }
        for (size_t axis = 0; axis < 3; axis++)
            pose[at + axis] = p[axis] * (float)radius;
    }
    return pose;
}

static void open_scene(qn_context *ctx, scene *s)
{
    qn_snapshot *geo = make_sphere(ctx, 1000, 1000);
    qn_mesh sphere;
    qn_snapshot_mesh(geo, &sphere);
    int32_t triangles = sphere.offsets[sphere.prim_count] - 2 * sphere.prim_count;
    *s = (scene){.ctx = ctx, .poses = {bumpy(&sphere, 0), bumpy(&sphere, 0.5)}};
    int32_t *to = s->vertex_points = must_allocate(3 * (size_t)triangles, sizeof *to);
    for (int32_t prim = 0; prim < sphere.prim_count; prim++) {
        for (int32_t vertex = sphere.offsets[prim] + 2; vertex < sphere.offsets[prim + 1]; vertex++) {
            *to++ = sphere.vertex_points[sphere.offsets[prim]];
            *to++ = sphere.vertex_points[vertex - 1];
            *to++ = sphere.vertex_points[vertex];
        }
    }
    s->mesh = (qn_triangle_mesh){s->poses[0], s->vertex_points, sphere.point_count, triangles, NULL};
    qn_snapshot_release(geo);
}

static void drop_tree(void *user)
{
    scene *s = user;
    qn_bvh_release(s->bvh);
    s->bvh = NULL;
}

static void close_scene(scene *s)
{
    drop_tree(s);
    free(s->poses[0]);
    free(s->poses[1]);
    free(s->vertex_points);
    free(s->rays);
    free(s->hits);
}

static void build(void *user)
{
    scene *s = user;
    must(s->ctx, qn_bvh_create(s->ctx, &s->mesh, &s->bvh));
}

static void report_tree(const scene *s, const char *name, double ms)
{
    qn_box bounds;
    qn_bvh_bounds(s->bvh, &bounds);
    report(s->ctx, name, "quoin", ms, "tris=%d max_x=%.5f", s->mesh.triangle_count, bounds.max[0]);
}

void bench_bvh_build(qn_context *ctx)
{
    scene s;
    open_scene(ctx, &s);
    report_tree(&s, "bvh_build", best_ms(ctx, drop_tree, build, &s));
    close_scene(&s);
}

static void refit_to(scene *s, const float *pose)
{
    qn_triangle_mesh moved = {pose, NULL, s->mesh.point_count, s->mesh.triangle_count, NULL};
    must(s->ctx, qn_bvh_refit(s->ctx, &s->bvh, &moved));
}

static void refit_back(void *user)
{
    refit_to(user, ((scene *)user)->poses[0]);
}

static void refit(void *user)
{
    refit_to(user, ((scene *)user)->poses[1]);
}

void bench_bvh_refit(qn_context *ctx)
{
    scene s;
    open_scene(ctx, &s);
    build(&s);
    report_tree(&s, "bvh_refit", best_ms(ctx, refit_back, refit, &s));
    close_scene(&s);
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

static void *take_rays(void *user)
{
    scene *s = user;
    for (int32_t first; (first = atomic_fetch_add(&s->next_ray, RAYS_PER_TURN)) < RAY_COUNT;)
        for (int32_t i = first; i < first + RAYS_PER_TURN; i++)
            qn_bvh_raycast(s->bvh, &s->rays[i], &s->hits[i]);
    return NULL;
}

static void cast_all(void *user)
{
    scene *s = user;
    pthread_t threads[QN_MAX_THREADS];
    int32_t started = 0;
    s->next_ray = 0;
    while (started < qn_context_threads(s->ctx) - 1 && pthread_create(&threads[started], NULL, take_rays, s) == 0)
        started++;
    take_rays(s);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

void bench_rays_random(qn_context *ctx)
{
    scene s;
    open_scene(ctx, &s);
    build(&s);
    s.rays = must_allocate(RAY_COUNT, sizeof *s.rays);
    s.hits = must_allocate(RAY_COUNT, sizeof *s.hits);
    for (uint32_t k = 0; k < RAY_COUNT; k++)
        s.rays[k] = random_ray(k);

    double ms = best_ms(ctx, NULL, cast_all, &s), total = 0;
    int32_t hits = 0;
    for (int32_t i = 0; i < RAY_COUNT; i++) {
        hits += s.hits[i].prim >= 0;
        total += s.hits[i].distance;
    }
    report(ctx, "rays_random", "quoin", ms, "queries=%d hits=%d mean_dist=%.5f", RAY_COUNT, hits, total / hits);
    close_scene(&s);
}
