/* A ray against a solid box. Every tree of boxes decides here, so all give the same bits. */
#pragma once

#include "quoin/spatial.h"
#include "spatial/morton.h"

/* Where the ray first touches a solid box, in lengths of its direction, or infinity. Equal quotients round alike, so
 * a ray through an edge or a corner touches it. */
QN_INLINE double qn_touch_box(const qn_ray *ray, qn_box4 box)
{
    double entry = 0, exit = INFINITY;
    for (int32_t axis = 0; axis < 3; axis++) {
        double low = (double)box.low[axis] - ray->origin[axis], high = (double)box.high[axis] - ray->origin[axis];
        double step = ray->direction[axis];
        if (box.low[axis] > box.high[axis] || (step == 0 && (low > 0 || high < 0)))
            return INFINITY;
        if (step == 0)
            continue;
        double first = (step > 0 ? low : high) / step, last = (step > 0 ? high : low) / step;
        entry = QN_MAX(first, entry);
        exit = QN_MIN(last, exit);
    }
    return entry <= exit ? entry : INFINITY;
}

QN_INLINE qn_hit qn_hit_on_box(const qn_ray *ray, qn_box4 box, int32_t prim, float distance)
{
    double steps = qn_touch_box(ray, box);
    qn_hit hit = {.prim = prim, .distance = distance, .vertices = {-1, -1, -1}};
    for (int32_t axis = 0; axis < 3; axis++) {
        float place = (float)(ray->origin[axis] + steps * ray->direction[axis]);
        hit.position[axis] = QN_MIN(QN_MAX(place, box.low[axis]), box.high[axis]);
    }
    return hit;
}
