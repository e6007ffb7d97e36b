/* What spatial queries ask and answer. bvh.h, kd_tree.h and octree.h have the queries, and these rules hold for all:
 *
 * - A single query takes no context and allocates nothing, and any number of threads may run them at once. It returns
 *   QN_ERROR_ARGUMENT if what it is asked is not finite.
 * - A batch query, named `..._many`, gives the same answers on the context's threads. Its errors name the query.
 * - Touching counts. Answers never depend on the shape of a tree: ties go to the lower number. */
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

typedef struct qn_sphere {
    float center[3];
    float radius;
} qn_sphere;

/* The caller's room for the numbers that one query finds. They come ascending, each once. If they do not fit, the query
 * returns QN_ERROR_TOO_SMALL, and `count` is a capacity that will do. */
typedef struct qn_found {
    int32_t *items; /* may be null with no capacity */
    int32_t capacity;
    int32_t count;
} qn_found;

/* The answers of a batch whose queries each find a list. Those of query q are from offsets[q] up to offsets[q + 1]. */
typedef struct qn_lists {
    const int32_t *offsets;
    const void *items; /* int32_t, unless the query says otherwise */
    int32_t query_count;
    int32_t item_count;
} qn_lists;

/* `lists` may be null. */
QN_API void qn_lists_release(qn_lists *lists);

#endif
