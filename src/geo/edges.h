/* The numbered edges, which are cached with the topology. qn_snapshot_edges() is in the public header. */
#pragma once

#include "geo/snapshot.h"

/* A block. The edges whose lower point is p are those from firsts[p] up to firsts[p + 1]. */
typedef struct qn_edge_list {
    qn_edge *edges;
    int32_t *firsts;
    int32_t count;
} qn_edge_list;

qn_status qn_edges_of(qn_context *ctx, const qn_snapshot *geo, const qn_edge_list **list);

/* The edge between two points, in either order, or -1. */
int32_t qn_edge_number(const qn_edge_list *list, int32_t a, int32_t b);
