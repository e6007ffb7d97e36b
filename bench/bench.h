/* The benchmark's harness and shared inputs. peers/README.md defines every input and case. */
#pragma once

#include "quoin/quoin.h"

#include <stdbool.h>

/* Every case. `X(name)` stands for `void bench_name(qn_context *ctx)`. */
/* clang-format off */
#define BENCH_CASES(X) \
    X(sphere) \
    X(transform) \
    X(normals_point) \
    X(normals_cusp) \
    X(triangulate) \
    X(delete) \
    X(bake) \
    X(bake_flat) \
    X(paint_frame) \
    X(edit_churn) \
    X(compile) \
    X(glb_write) \
    X(obj_read) \
    X(obj_write) \
    X(ply_read) \
    X(bvh_build) \
    X(bvh_refit) \
    X(rays_coherent) \
    X(rays_random) \
    X(closest_point) \
    X(closest_point_near) \
    X(fuse) \
    X(scatter) \
    X(kd_build) \
    X(kd_knn) \
    X(kd_radius) \
    X(octree_move) \
    X(tess_glyphs) \
    X(tess_large) \
    X(tess_crossing) \
    X(copy) \
    X(noise) \
    X(extrude) \
    X(inset) \
    X(bevel) \
    X(normals_cusp_sharp) \
    X(small_chain) \
    X(smooth) \
    X(subdivide) \
    X(bend) \
    X(clip) \
    X(boolean_spheres) \
    X(boolean_holes) \
    X(boolean_dent) \
    X(wrangle_maths) \
    X(wrangle_detail) \
    X(wrangle_compile) \
    X(graph_last) \
    X(foreach) \
    X(binding_paint) \
    X(binding_cook) \
    X(web_examples) \
    /* end */
/* clang-format on */

#define DECLARE_CASE(name) void bench_##name(qn_context *ctx);
BENCH_CASES(DECLARE_CASE)

/* Ends the program if the call failed. */
void must(qn_context *ctx, qn_status status);
void *must_allocate(size_t count, size_t size);

double now_ms(void);

/* The best milliseconds of up to 30 runs of `work`. `prepare` comes before each, is not timed and may be null; it is
 * where a case drops its last result and any cached data. */
double best_ms(qn_context *ctx, void (*prepare)(void *user), void (*work)(void *user), void *user);

/* Prints a row as the peers do: case, who, threads, milliseconds and result counts. `who` is "quoin", or the name of a
 * baseline that the case times as well. Quoin's rows add the memory in use before, at the peak of and after the last
 * run. */
__attribute__((format(printf, 5, 6))) void report(qn_context *ctx, const char *name, const char *who, double ms,
                                                  const char *counts, ...);

/* Times one operator on a fresh copy of `input`, which it takes over, and reports the counts of the result. */
void time_operator(qn_context *ctx, const char *name, qn_snapshot *input,
                   qn_status (*run)(qn_context *ctx, qn_snapshot **geo));

uint32_t hash(uint32_t i);
float rnd(uint32_t i);

/* Positions only. With --shuffle, points and faces come in a random order. */
qn_snapshot *make_grid(qn_context *ctx, int32_t n);
qn_snapshot *make_sphere(qn_context *ctx, int32_t segments, int32_t rings);
extern bool shuffle_inputs;

/* The input and the work of the case `copy`, which puts a unit cube on each point. */
qn_snapshot *make_cube_centres(qn_context *ctx, int32_t count);
qn_status copy_cubes(qn_context *ctx, qn_snapshot **geo);

/* The work of the case `noise`, whose result other cases start from. */
qn_status layered_noise(qn_context *ctx, qn_snapshot **geo);

/* Topology and positions in new memory, with no derived data. */
qn_snapshot *fresh_copy(qn_context *ctx, const qn_snapshot *geo);
