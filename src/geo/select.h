/* Selections: the group pattern language, and the two forms that a set of elements takes.
 * A mask has a byte per element, 0 or 1; for edges, per entry of qn_snapshot_edges(). Members are a group's column. */
#pragma once

#include "geo/snapshot.h"

/* Whether the pattern is empty or `*`. */
bool qn_pattern_is_everything(const char *pattern);

/* The domain of the first group that the pattern names, or `otherwise`. */
qn_domain qn_pattern_domain(qn_context *ctx, const qn_snapshot *geo, const char *pattern, qn_domain otherwise);

/* The mask is scratch of the caller's scope. */
qn_status qn_select_mask(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern,
                         uint8_t **mask);

/* Takes constant time for everything, and for one group of the same domain. */
qn_status qn_select(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern,
                    qn_column **members);
