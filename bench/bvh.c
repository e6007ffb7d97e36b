/* bvh_build and bvh_refit. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>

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

void open_scene(qn_context *ctx, scene *s)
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

void close_scene(scene *s)
{
    drop_tree(s);
    free(s->poses[0]);
    free(s->poses[1]);
    free(s->vertex_points);
}

void build_tree(void *user)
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
    report_tree(&s, "bvh_build", best_ms(ctx, drop_tree, build_tree, &s));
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
    build_tree(&s);
    report_tree(&s, "bvh_refit", best_ms(ctx, refit_back, refit, &s));
    close_scene(&s);
}
