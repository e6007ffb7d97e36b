/* The layout: which GPU vertex each corner uses. It holds no values, so it outlives most changes to them. */
#pragma once

#include "bake/match.h"

enum { QN_MOST_SHORT_VERTICES = 65535 }; /* some GPUs drop a triangle that uses the index 0xffff */

/* The loose points come first, and then the corners' vertices in order of first use. Zero is empty. */
typedef struct qn_layout {
    int32_t *corner_vertices;
    /* One of the corners that use each vertex. A spare vertex has the complement of the next spare one plus one. */
    int32_t *vertex_corners;
    int32_t *loose_points; /* ascending */
    int32_t loose_count;
    int32_t vertex_count, capacity;
    int32_t first_spare, spare_count;

    /* Working memory, kept so that packing again allocates nothing. */
    int32_t *heads;
    qn_rank *ranks;
    int32_t *crowd;
    qn_matcher matcher;
} qn_layout;

/* Makes the layout with the fewest vertices. */
qn_status qn_layout_pack(qn_context *ctx, const qn_sources *sources, bool with_loose_points, qn_layout *layout);
void qn_layout_clear(qn_layout *layout);

/* A vertex to use, or -1 if the layout is full. */
int32_t qn_layout_take_vertex(qn_layout *layout);
void qn_layout_spare_vertex(qn_layout *layout, int32_t vertex);

static inline bool qn_layout_is_wasteful(const qn_layout *layout)
{
    return layout->spare_count > (layout->vertex_count - layout->spare_count) / 4;
}

/* The vertex of the first loose point that is not below `point`, or the count of loose points. */
int32_t qn_layout_loose_from(const qn_layout *layout, int32_t point);
