#include "ops/curves/lathe.h"

qn_motion qn_lathe_motion(const qn_lathe_axis *axis, qn_sincos turn)
{
    qn_affine affine = {.origin = axis->origin};
    const double origin[3] = {axis->origin.x, axis->origin.y, axis->origin.z};
    for (int32_t i = 0; i < 3; i++) {
        qn_dvec3 unit = {i == 0, i == 1, i == 2};
        double height = qn_dvec3_dot(unit, axis->direction);
        qn_dvec3 spoke = qn_dvec3_add_scaled(unit, axis->direction, -height);
        affine.axes[i] = qn_dvec3_add_scaled(qn_turned_spoke(axis, spoke, turn), axis->direction, height);
        affine.origin = qn_dvec3_add_scaled(affine.origin, affine.axes[i], -origin[i]);
    }
    return qn_motion_of(&affine);
}

bool qn_lay_by_axis(const qn_lathe_axis *axis, const qn_curves *curves, qn_curve curve, double *offsets,
                    qn_dvec3 *near_way)
{
    qn_dvec3 side = {0};
    for (int32_t k = curve.first; k <= curve.last; k++) {
        qn_dvec3 spoke = qn_spoke_to(axis, curves->knots[k].position);
        side = qn_dvec3_dot(spoke, spoke) > qn_dvec3_dot(side, side) ? spoke : side;
    }
    if (qn_dvec3_dot(side, side) == 0)
        return false;
    /* Curves in one plane must agree on which side is near. No usual plane is perpendicular to this. */
    double sign = qn_dvec3_dot(side, (qn_dvec3){1, 0.31, 0.097}) < 0 ? -1 : 1;
    *near_way = side = qn_dvec3_scale(side, sign / qn_dvec3_length(side));
    qn_dvec3 normal = qn_dvec3_cross(side, axis->direction);
    for (int32_t k = curve.first; k <= curve.last; k++) {
        qn_dvec3 spoke = qn_spoke_to(axis, curves->knots[k].position);
        double rounding = qn_axis_rounding(qn_dvec3_of(curves->knots[k].position), curve);
        if (fabs(qn_dvec3_dot(spoke, normal)) > rounding + QN_FLATNESS * curve.length)
            return false;
        offsets[k] = fabs(qn_dvec3_dot(spoke, side)) > rounding ? qn_dvec3_dot(spoke, side) : 0;
    }
    return true;
}
