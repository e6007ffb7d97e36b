/* The columns of groups: runs of elements, or edges. See qn_group. */
#pragma once

#include "geo/column.h"
#include "quoin/attrib.h"

/* Room for `capacity` runs or edges, and none yet. */
qn_status qn_members_create(qn_context *ctx, int32_t capacity, qn_column **members);

/* Into room that is there. `run` may be empty or touch the last one, but not start before its end. */
void qn_runs_append(qn_column *runs, qn_range run);

qn_status qn_runs_from_range(qn_context *ctx, qn_range range, qn_column **runs);
qn_status qn_runs_from_mask(qn_context *ctx, const uint8_t *mask, int32_t count, qn_column **runs);

/* From element numbers, or edges as qn_edge_key() packs them, in any order. Reorders `keys`. */
qn_status qn_members_from_keys(qn_context *ctx, qn_domain domain, uint64_t *keys, int32_t count, qn_column **members);

/* Sets the mask to `value` at every member. */
void qn_runs_paint(const qn_column *runs, uint8_t *mask, uint8_t value);

/* Announces that the members of `column` were written; all of it if `runs` is null. */
void qn_touch_members(qn_context *ctx, qn_column *column, const qn_column *runs);

/* These write the members of *to, first making it a column that nothing shares. They change nothing if they fail. */
qn_status qn_copy_members(qn_context *ctx, qn_column **to, const qn_column *from, const qn_column *runs);
qn_status qn_fill_members(qn_context *ctx, qn_column **to, const void *value, const qn_column *runs);

int32_t qn_runs_total(const qn_column *runs);

/* The first run that ends after `element`, or the count of runs. */
int32_t qn_runs_search(const qn_column *runs, int32_t element);
bool qn_runs_contain(const qn_column *runs, int32_t element);

static inline uint64_t qn_edge_key(int32_t a, int32_t b)
{
    return (uint64_t)QN_MIN(a, b) << 32 | (uint64_t)QN_MAX(a, b);
}

/* The place of the edge between two points, in either order, or -1. */
int32_t qn_find_edge(const qn_edge *edges, int32_t count, int32_t a, int32_t b);

void qn_invert_mask(uint8_t *mask, int32_t count);

/* Moves `run` to the next run of `value` in the mask, from run->end up to `end`. Returns false if there is none. */
bool qn_next_run(const uint8_t *mask, uint8_t value, int32_t end, qn_range *run);

/* Numbers the set bytes of a mask. Both arrays are blocks. */
typedef struct qn_packing {
    int32_t *sources; /* per kept element, its old number */
    int32_t *numbers; /* per old element, its new number or -1 */
    int32_t count;
} qn_packing;

qn_status qn_pack_mask(qn_context *ctx, const uint8_t *mask, int32_t count, qn_packing *packing);
void qn_packing_clear(qn_packing *packing);

#define QN_OWNED_PACKING __attribute__((cleanup(qn_packing_clear))) qn_packing

/* Sets a byte that other threads may be setting to the same value. */
static inline void qn_mark(uint8_t *mask, int32_t element, uint8_t value)
{
    __atomic_store_n(&mask[element], value, __ATOMIC_RELAXED);
}
