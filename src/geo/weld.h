/* Welding: joining points that lie close together, by the rule of spatial/cluster.h. */
#pragma once

#include "geo/snapshot.h"

typedef struct qn_weld_def {
    float distance;          /* 0 joins only equal positions */
    const uint8_t *selected; /* a mask of the points that may join; null for all */
    bool keep_collapsed;     /* every vertex and primitive stays, and keeps its number */
} qn_weld_def;

/* A joined point is at the mean of its parts, in all of their groups, and has its survivor's attributes. `N` is made
 * again where it no longer holds. Then repeated neighbouring vertices go, as do collapsed primitives and the points
 * that they leave unused. Fails if a position is not finite. */
qn_status qn_weld(qn_context *ctx, const qn_snapshot *source, const qn_weld_def *def, qn_snapshot **geo);

/* Replaces *geo with one in which each point has joined its target, and what collapsed has gone. A target is -1 or the
 * point itself for one that survives. Survivors stay where they are, and `N` is not made again. */
qn_status qn_weld_into(qn_context *ctx, const int32_t *targets, qn_snapshot **geo);

/* Joins the points in a mask, or all if that is null, whose positions are equal. Every vertex and primitive stays, and
 * a point attribute moves to the vertices if its values differed. It also stays on points if some are loose. */
qn_status qn_weld_losslessly(qn_context *ctx, const qn_snapshot *source, const uint8_t *selected, qn_snapshot **geo);

/* The same for all but loose points: for formats that repeat a position wherever other values differ. */
qn_status qn_weld_corners(qn_context *ctx, const qn_snapshot *source, qn_snapshot **geo);
