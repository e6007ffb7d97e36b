/* The concave places of a bevelled surface, as segments. */
#pragma once

#include "ops/bevel/bites.h"

/* Only those at crowded points. */
qn_status qn_find_hollows(const qn_bevel *b, qn_segments *hollows);
