/* The room that each strip and patch takes, and a search for the segments in it. */
#pragma once

#include "ops/bevel/bevel.h"
#include "ops/bevel/tree_frame.h"
#include "quoin/bvh.h"

/* What a bevel cuts off or fills in, from the point `from`, as a box along three axes. `to` is the other end of a
 * strip. */
typedef struct qn_bite {
    int32_t from, to;
    qn_vec3 axes[3];
    float low[3], high[3];
} qn_bite;

qn_bite qn_strip_bite(const qn_bevel *b, int32_t edge);
qn_bite qn_patch_bite(const qn_bevel *b, const qn_bevel_fan *fan);

qn_box qn_bite_bounds(const qn_bevel *b, const qn_bite *bite, const qn_tree_frame *frame);

typedef struct qn_segment {
    qn_vec3 ends[2];
    int32_t points[2]; /* of the source, that the ends are at or drew back from */
} qn_segment;

typedef struct qn_segments {
    qn_segment *list; /* a block, as are the next two */
    qn_bvh *tree;
    int32_t *found; /* room for all, per worker */
    int32_t count;
    qn_tree_frame frame;
} qn_segments;

qn_status qn_add_segment(qn_context *ctx, qn_segments *segments, qn_segment segment);
qn_status qn_index_segments(qn_context *ctx, qn_segments *segments, int32_t workers);
void qn_segments_clear(qn_segments *segments);

/* Leaves out those that share a point with it. */
qn_found qn_segments_in_bite(const qn_bevel *b, const qn_segments *segments, const qn_bite *bite, int32_t worker);

/* Narrows `span` to where a quantity that goes from `from` to `to` is not negative. */
static inline void qn_keep_positive(double span[2], double from, double to)
{
    if (from < 0 && to < 0)
        span[0] = 2;
    else if (from < 0)
        span[0] = QN_MAX(span[0], from / (from - to));
    else if (to < 0)
        span[1] = QN_MIN(span[1], from / (from - to));
}
