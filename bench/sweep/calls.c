/* Single calls, one for each probe, where an interface's own cost shows most. */
#include "sweep.h"

#include <string.h>

typedef struct calling {
    qn_context *ctx;
    const qn_snapshot *geo;
    const qn_bvh *bvh;
    const qn_kd_tree *kd_tree;
    qn_detail *detail;
    qn_attrib_id color;
    qn_snapshot *box;
} calling;

/* Each gives a number for the check. */

static int32_t raycast(calling *c, const float at[3], int32_t point)
{
    (void)point;
    qn_hit hit;
    const qn_ray ray = ray_through(at);
    must(c->ctx, qn_bvh_raycast(c->bvh, &ray, &hit));
    return hit.prim + 1;
}

static int32_t closest(calling *c, const float at[3], int32_t point)
{
    (void)point;
    qn_hit hit;
    must(c->ctx, qn_bvh_closest(c->bvh, at, 0, &hit));
    return hit.prim + 1;
}

static int32_t nearest(calling *c, const float at[3], int32_t point)
{
    (void)point;
    qn_neighbour found;
    must(c->ctx, qn_kd_tree_nearest(c->kd_tree, at, 0, &found));
    return found.point + 1;
}

static int32_t value(calling *c, const float at[3], int32_t point)
{
    (void)at;
    qn_value found;
    qn_snapshot_value(c->geo, c->color, point, &found);
    return ((const float *)found.data)[0] > 0.5F;
}

static int32_t set(calling *c, const float at[3], int32_t point)
{
    const qn_value color = {.type = QN_FLOAT3, .data = at};
    must(c->ctx, qn_detail_set(c->detail, c->color, qn_detail_at(c->detail, QN_POINT, point), &color));
    return 1;
}

static int32_t transform(calling *c, const float at[3], int32_t point)
{
    (void)point;
    must(c->ctx, qn_run_transform(c->ctx, &c->box, &(qn_transform_params){.translate = {at[0], at[1], at[2]}}));
    return 1;
}

static const struct {
    const char *name;
    int32_t (*make)(calling *c, const float at[3], int32_t point);
} calls[] = {{"raycast", raycast}, {"closest", closest}, {"nearest", nearest},
             {"value", value},     {"set", set},         {"transform", transform}};
enum { CALL_COUNT = sizeof calls / sizeof *calls };

void list_calls(void)
{
    for (int32_t i = 0; i < CALL_COUNT; i++)
        list_job("call", calls[i].name);
}

void run_call(job *j)
{
    int32_t chosen = 0;
    while (chosen < CALL_COUNT - 1 && strcmp(calls[chosen].name, j->argument) != 0)
        chosen++;
    calling c = {.ctx = j->ctx, .geo = cook_output(j, DRESSED), .color = qn_attrib_id_of(QN_POINT, "Cd")};
    must(c.ctx, qn_snapshot_bvh(c.ctx, c.geo, &c.bvh));
    must(c.ctx, qn_snapshot_kd_tree(c.ctx, c.geo, &c.kd_tree));
    must(c.ctx, qn_snapshot_thaw(c.ctx, c.geo, &c.detail));
    must(c.ctx, qn_run_box(c.ctx, &c.box, NULL));
    qn_mesh probes;
    qn_snapshot_mesh(cook_output(j, PROBES), &probes);
    int32_t points = qn_snapshot_count(c.geo, QN_POINT);
    set(&c, probes.positions, 0); /* the first edit copies the column */

    j->elements = probes.point_count;
    start_clock(j);
    for (int32_t i = 0; i < probes.point_count; i++)
        j->check += (uint64_t)calls[chosen].make(&c, probes.positions + 3 * (size_t)i, i % points);
    stop_clock(j);
    qn_snapshot_release(c.box);
    qn_detail_destroy(c.detail);
}
