/* Tighter bounds for the closest place. A box round a slanted patch is as thick as it is wide, so from afar hundreds of
 * boxes seem nearer than the surface. A thick disc that lies along the patch does not.
 *
 * Rays have no use for them, so they are made only for queries that prove costly. */
#pragma once

#include "spatial/bvh.h"

/* Round each branch of a node, a cylinder whose axis goes through the middle of the branch's box. */
typedef struct qn_node_discs {
    qn_v8 axis;        /* of length 1 */
    qn_f8 bottom, top; /* heights over that middle */
    qn_f8 radius;
} qn_node_discs;

/* Of the nodes and leaves that some queries visited, about how many discs could have spared them. */
static inline double qn_needless_steps(double steps, int32_t queries)
{
    return steps - 28.0 * queries;
}

/* Never for a tree of boxes, or one so vast that fitting would overflow. */
static inline bool qn_discs_may_pay(const qn_bvh *bvh, double needless_steps)
{
    enum { STEPS_TO_FIT_NODE = 24 };
    float furthest = 0;
    for (int32_t axis = 0; axis < 3; axis++)
        furthest = QN_MAX(furthest, QN_MAX(bvh->bounds.max[axis], -bvh->bounds.min[axis]));
    return !bvh->holds_boxes && furthest < 0x1p50F &&
           needless_steps > (double)STEPS_TO_FIT_NODE * bvh->hierarchy->node_count;
}

/* Writes one for each node. */
QN_DECLARE_KERNEL(qn_status, qn_bvh_fit_discs, (qn_context * ctx, const qn_bvh *bvh, qn_node_discs *discs));

QN_INLINE qn_v8 qn_middles_of(const qn_node_boxes *boxes)
{
    const qn_f8 *low = boxes->planes[0], *high = boxes->planes[1];
    return qn_v8_scale((qn_v8){low[0] + high[0], low[1] + high[1], low[2] + high[2]}, qn_f8_splat(0.5F));
}

/* Places as seen from an axis. */
typedef struct qn_about_axis {
    qn_f8 height, radius;
    qn_f8 doubt; /* over twice the error of either; not finite after an overflow */
} qn_about_axis;

QN_INLINE qn_about_axis qn_measure_about(qn_v8 axis, qn_v8 offset)
{
    qn_f8 height = qn_v8_dot(axis, offset);
    qn_v8 aside = qn_v8_sub(offset, qn_v8_scale(axis, height));
    qn_f8 radius = qn_f8_sqrt(qn_v8_dot(aside, aside));
    return (qn_about_axis){height, radius, (qn_f8_abs(height) + radius) * 0x1p-19F + 0x1p-60F};
}

/* No more than the squared distance to anything in each branch, with lengths times `scale`. */
QN_INLINE qn_f8 qn_squared_gaps_to_discs(const qn_node_discs *discs, const qn_node_boxes *boxes, qn_vec3 point,
                                         float scale)
{
    qn_about_axis p = qn_measure_about(discs->axis, qn_v8_sub(qn_v8_splat(point), qn_middles_of(boxes)));
    qn_f8 along = qn_f8_max(p.height - discs->top, discs->bottom - p.height), none = {0};
    along = qn_f8_max(along - p.doubt, none) * scale;
    qn_f8 across = qn_f8_max(p.radius - discs->radius - p.doubt, none) * scale;
    return along * along + across * across;
}
