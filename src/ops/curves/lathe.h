/* Places and curves in terms of the axis of a revolve. */
#pragma once

#include "geo/transform.h"
#include "ops/curves/curves.h"

#define QN_FLATNESS 1e-5 /* of a curve's length */
#define QN_LIKENESS 0.02 /* of a half's size: the sides of a polygon with an odd number of corners differ a little */

enum { QN_NEAR_SIDE = 1, QN_FAR_SIDE = 2, QN_BOTH_SIDES = 3 };

typedef struct qn_lathe_axis {
    qn_dvec3 origin, direction; /* of unit length */
    bool sides_meet;            /* the turn is over a half, so one side passes through the other */
} qn_lathe_axis;

/* A point no further than this from the axis is on it. */
static inline double qn_axis_rounding(qn_dvec3 position, qn_curve curve)
{
    return 2 * FLT_EPSILON * (qn_dvec3_length(position) + curve.length);
}

static inline double qn_height_on_axis(const qn_lathe_axis *axis, qn_vec3 position)
{
    return qn_dvec3_dot(qn_dvec3_sub(qn_dvec3_of(position), axis->origin), axis->direction);
}

static inline qn_dvec3 qn_spoke_to(const qn_lathe_axis *axis, qn_vec3 position)
{
    qn_dvec3 way = qn_dvec3_sub(qn_dvec3_of(position), axis->origin);
    return qn_dvec3_add_scaled(way, axis->direction, -qn_height_on_axis(axis, position));
}

static inline qn_dvec3 qn_turned_spoke(const qn_lathe_axis *axis, qn_dvec3 spoke, qn_sincos turn)
{
    return qn_dvec3_add_scaled(qn_dvec3_add_scaled((qn_dvec3){0}, spoke, turn.cos),
                               qn_dvec3_cross(axis->direction, spoke), turn.sin);
}

qn_motion qn_lathe_motion(const qn_lathe_axis *axis, qn_sincos turn);

/* Sets the `offsets` of a curve's knots from the axis, which are negative on the far side, and the unit vector to the
 * near side. Returns false if the curve and the axis are not in one plane, as where it winds round the axis. */
bool qn_lay_by_axis(const qn_lathe_axis *axis, const qn_curves *curves, qn_curve curve, double *offsets,
                    qn_dvec3 *near_way);
