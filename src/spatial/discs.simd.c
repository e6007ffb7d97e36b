/* Fits discs from the leaves up: a leaf's to its triangles, and a node's to the discs of its branches. */
#include "spatial/discs.h"

typedef struct discs_job {
    const qn_bvh *bvh;
    qn_node_discs *discs;
} discs_job;

/* What a disc must hold, in eight parts. */
typedef struct extent {
    qn_f8 bottom, top, radius;
} extent;

QN_INLINE extent extent_of(qn_v8 axis, qn_v8 offsets)
{
    qn_about_axis p = qn_measure_about(axis, offsets);
    return (extent){p.height - p.doubt, p.height + p.doubt, p.radius + p.doubt};
}

QN_INLINE extent unite(extent a, extent b)
{
    return (extent){qn_f8_min(a.bottom, b.bottom), qn_f8_max(a.top, b.top), qn_f8_max(a.radius, b.radius)};
}

QN_INLINE float sum_of(qn_f8 values, qn_i8 used)
{
    values = (qn_f8)((qn_i8)values & used);
    qn_f4 four = qn_f8_low(values) + qn_f8_high(values);
    return (four[0] + four[2]) + (four[1] + four[3]);
}

/* Faces may be wound either way. Any axis gives a true bound. */
QN_INLINE qn_vec3 mean_axis(qn_v8 normals, qn_i8 used)
{
    qn_f8 agreement = qn_v8_dot(normals, qn_v8_splat((qn_vec3){normals.x[0], normals.y[0], normals.z[0]}));
    normals =
        qn_v8_scale(normals, qn_f8_select(qn_f8_less(agreement, qn_f8_splat(0)), qn_f8_splat(-1), qn_f8_splat(1)));
    qn_vec3 axis = qn_dvec3_unit((qn_dvec3){sum_of(normals.x, used), sum_of(normals.y, used), sum_of(normals.z, used)});
    return qn_vec3_is_zero(axis) ? (qn_vec3){0, 1, 0} : axis;
}

QN_INLINE float greatest_of(qn_f8 values, qn_i8 used)
{
    return -qn_f8_least(qn_f8_select(used, -values, qn_f8_splat(INFINITY)))[0];
}

QN_INLINE void set_disc(qn_node_discs *discs, int32_t branch, qn_vec3 axis, extent parts, qn_i8 used)
{
    discs->axis.x[branch] = axis.x, discs->axis.y[branch] = axis.y, discs->axis.z[branch] = axis.z;
    discs->bottom[branch] = -greatest_of(-parts.bottom, used);
    discs->top[branch] = greatest_of(parts.top, used);
    discs->radius[branch] = greatest_of(parts.radius, used);
}

QN_INLINE void fit_to_leaf(const qn_bvh *bvh, qn_link leaf, qn_v8 middle, qn_node_discs *discs, int32_t branch)
{
    qn_range slots = qn_leaf_slots(leaf);
    const int32_t *points = bvh->slot_points + 3 * (size_t)slots.begin;
    qn_i8 used = qn_i8_less((qn_i8){0, 1, 2, 3, 4, 5, 6, 7}, qn_i8_splat(slots.end - slots.begin));
    qn_v8 a = qn_v8_sub(qn_v8_gather(bvh->positions, points, 3), middle);
    qn_v8 b = qn_v8_sub(qn_v8_gather(bvh->positions, points + 1, 3), middle);
    qn_v8 c = qn_v8_sub(qn_v8_gather(bvh->positions, points + 2, 3), middle);
    qn_vec3 axis = mean_axis(qn_v8_cross(qn_v8_sub(b, a), qn_v8_sub(c, a)), used);
    qn_v8 axes = qn_v8_splat(axis);
    set_disc(discs, branch, axis, unite(unite(extent_of(axes, a), extent_of(axes, b)), extent_of(axes, c)), used);
}

QN_INLINE void fit_to_node(const discs_job *job, int32_t node, qn_v8 middle, qn_node_discs *discs, int32_t branch)
{
    const qn_node_discs *parts = &job->discs[node];
    qn_i8 used = ~qn_i8_equal(qn_i8_load(job->bvh->hierarchy->links + node), qn_i8_splat(0));
    qn_vec3 axis = mean_axis(qn_v8_scale(parts->axis, parts->radius * parts->radius), used);
    qn_v8 axes = qn_v8_splat(axis), offsets = qn_v8_sub(qn_middles_of(&job->bvh->boxes[node]), middle);

    /* Each part's axis from end to end, and then what its rim adds to that. */
    extent all = unite(extent_of(axes, qn_v8_add(offsets, qn_v8_scale(parts->axis, parts->bottom))),
                       extent_of(axes, qn_v8_add(offsets, qn_v8_scale(parts->axis, parts->top))));
    qn_about_axis tilt = qn_measure_about(axes, parts->axis);
    qn_f8 doubt = (qn_f8_abs(parts->bottom) + qn_f8_abs(parts->top) + parts->radius) * 0x1p-19F;
    qn_f8 rise = parts->radius * tilt.radius + doubt;
    set_disc(discs, branch, axis, (extent){all.bottom - rise, all.top + rise, all.radius + parts->radius + doubt},
             used);
}

/* The children of these nodes are among them, or fitted already. */
static void fit_nodes(const discs_job *job, qn_range nodes)
{
    const qn_bvh *bvh = job->bvh;
    for (int32_t node = nodes.end - 1; node >= nodes.begin; node--) {
        const qn_link *links = bvh->hierarchy->links[node].to;
        const qn_v8 middles = qn_middles_of(&bvh->boxes[node]);
        qn_node_discs *discs = &job->discs[node];
        *discs = (qn_node_discs){0};
        for (int32_t i = 0; i < QN_BRANCHES && links[i] != 0; i++) {
            qn_v8 middle = qn_v8_splat((qn_vec3){middles.x[i], middles.y[i], middles.z[i]});
            if (links[i] < 0)
                fit_to_leaf(bvh, links[i], middle, discs, i);
            else
                fit_to_node(job, links[i], middle, discs, i);
        }
    }
}

static void fit_bough(void *user, qn_chunk chunk)
{
    const discs_job *job = user;
    const int32_t *boughs = job->bvh->hierarchy->boughs;
    fit_nodes(job, (qn_range){boughs[chunk.index], boughs[chunk.index + 1]});
}

qn_status QN_KERNEL(qn_bvh_fit_discs)(qn_context *ctx, const qn_bvh *bvh, qn_node_discs *discs)
{
    discs_job job = {bvh, discs};
    QN_TRY(qn_parallel_for(ctx, bvh->hierarchy->bough_count, 1, fit_bough, &job));
    fit_nodes(&job, (qn_range){0, bvh->hierarchy->boughs[0]});
    return QN_OK;
}
