/* Cases that are one operator on one input. */
#include "bench.h"

typedef struct operator_run {
    qn_context *ctx;
    const qn_snapshot *input;
    qn_status (*run)(qn_context *ctx, qn_snapshot **geo);
    qn_snapshot *geo;
} operator_run;

static void renew_input(void *user)
{
    operator_run *r = user;
    qn_snapshot_release(r->geo);
    r->geo = r->input ? fresh_copy(r->ctx, r->input) : NULL;
}

static void run_operator(void *user)
{
    operator_run *r = user;
    must(r->ctx, r->run(r->ctx, &r->geo));
}

void time_operator(qn_context *ctx, const char *name, qn_snapshot *input,
                   qn_status (*run)(qn_context *ctx, qn_snapshot **geo))
{
    /* The original lives in another context, so that the memory figures are the operator's own. */
    qn_context *other;
    must(ctx, qn_context_create(&(qn_context_def){.threads = 1}, &other));
    qn_snapshot *original = input ? fresh_copy(other, input) : NULL;
    qn_snapshot_release(input);
    qn_context_destroy(other);

    operator_run r = {ctx, original, run, NULL};
    double ms = best_ms(ctx, renew_input, run_operator, &r);
    qn_box bounds;
    must(ctx, qn_snapshot_bounds(ctx, r.geo, &bounds));
    report(ctx, name, "quoin", ms, "points=%d faces=%d y=%.5f..%.5f", qn_snapshot_count(r.geo, QN_POINT),
           qn_snapshot_count(r.geo, QN_PRIM), bounds.min[1], bounds.max[1]);
    qn_snapshot_release(r.geo);
    qn_snapshot_release(original);
}

static qn_status sphere(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_sphere(ctx, geo, &(qn_sphere_params){.radius = 1, .rows = 1000, .columns = 1000, .uv = 1});
}

void bench_sphere(qn_context *ctx)
{
    time_operator(ctx, "sphere", NULL, sphere);
}

static qn_status transform(qn_context *ctx, qn_snapshot **geo)
{
    const float tenth_radian = 5.729578F;
    qn_transform_params params = {
        .translate = {1, 2, 3}, .rotate = {tenth_radian, 2 * tenth_radian, 3 * tenth_radian}, .scale = {1, 2, 3}};
    return qn_run_transform(ctx, geo, &params);
}

void bench_transform(qn_context *ctx)
{
    time_operator(ctx, "transform", make_grid(ctx, 1000), transform);
}

static qn_status normals_point(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_normals(ctx, geo, &(qn_normals_params){.domain = "point"});
}

void bench_normals_point(qn_context *ctx)
{
    time_operator(ctx, "normals_point", make_sphere(ctx, 1000, 1000), normals_point);
}

static qn_status normals_cusp(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_normals(ctx, geo, NULL);
}

void bench_normals_cusp(qn_context *ctx)
{
    time_operator(ctx, "normals_cusp", make_sphere(ctx, 1000, 1000), normals_cusp);
}

static qn_status delete_half(qn_context *ctx, qn_snapshot **geo)
{
    return qn_run_delete(ctx, geo, &(qn_delete_params){.group = "@P.x>0"});
}

void bench_delete(qn_context *ctx)
{
    time_operator(ctx, "delete", make_grid(ctx, 1000), delete_half);
}
