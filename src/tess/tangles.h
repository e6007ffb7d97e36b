/* Two kinds of input would take far more work than their result is worth. Both are moved by a few floats instead. */
#pragma once

#include "tess/graph.h"

/* Where hundreds of edges pass within rounding of one place, bends them all to one point. The new graph is in scratch
 * of the caller's scope. */
qn_status qn_tie_knots(qn_context *ctx, qn_numbered_graph target);

/* Makes one of the points in each cell that is sixteen floats wide, in place. */
qn_status qn_weld_near_points(qn_context *ctx, qn_numbered_graph target);
