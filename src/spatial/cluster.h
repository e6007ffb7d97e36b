/* Greedy clustering. Points are taken in order: each joins the lowest-numbered survivor within the distance, that
 * distance included, or else survives. So survivors are further apart than the distance, and no chain collapses. */
#pragma once

#include "base/context.h"
#include "base/maths.h"

typedef struct qn_clustering {
    const qn_vec3 *points;   /* finite */
    const uint8_t *eligible; /* null for all; the rest survive, and are joined by none */
    int32_t count;
    float distance; /* zero or more */
} qn_clustering;

/* The arrays are scratch of the caller's scope. */
typedef struct qn_clusters {
    int32_t *survivors; /* per cluster, ascending */
    int32_t *numbers;   /* per point, its cluster */
    int32_t count;
    bool spread; /* whether any point lies apart from its survivor */
} qn_clusters;

qn_status qn_cluster_points(qn_context *ctx, const qn_clustering *input, qn_clusters *clusters);

/* Sets only `survivors` and `count`, which is quicker. */
qn_status qn_thin_points(qn_context *ctx, const qn_clustering *input, qn_clusters *clusters);
