/* What spatial queries ask and answer. */
#ifndef QUOIN_SPATIAL_H
#define QUOIN_SPATIAL_H

#include "base.h"

typedef struct qn_ray {
    float origin[3];
    float direction[3]; /* of any length but zero */
    float max_distance; /* a hit at exactly this distance counts; 0 for no limit */
} qn_ray;

/* To interpolate an attribute at a hit, sum its values at `vertices`, or at their points, times `weights`.
 * After a miss `prim` and `vertices` are -1, and the rest is zero. */
typedef struct qn_hit {
    int32_t prim;
    float distance; /* a true length, whatever the direction's */
    float position[3];
    int32_t vertices[3]; /* the corners of the triangle that was hit */
    float weights[3];    /* from 0 to 1, and summing to 1 */
} qn_hit;

#endif
