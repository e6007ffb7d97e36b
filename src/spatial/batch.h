/* What batch queries share: an order that keeps the tree in the cache, and lists of unknown length. */
#pragma once

#include "base/parallel.h"
#include "spatial/rules.h"

/* An order of `count` places, three finite floats every `stride` bytes, in which neighbours come together. It is
 * scratch of the caller's scope, or null if they are too few to be worth it. */
qn_status qn_batch_order(qn_context *ctx, const void *places, size_t stride, int32_t count, const int32_t **order);

/* Checks that the `floats` floats every `stride` bytes are finite, and that the count is not negative. The error
 * names the first that is not as `what` and its number. */
qn_status qn_batch_check(qn_context *ctx, const char *what, const void *values, size_t stride, int32_t floats,
                         int32_t count);

/* That check and then that order, for spheres or for points. */
qn_status qn_batch_spheres(qn_context *ctx, const qn_sphere *spheres, int32_t count, const int32_t **order);
qn_status qn_batch_points(qn_context *ctx, const float *points, int32_t count, float max_distance,
                          const int32_t **order);

qn_status qn_batch_check_answers(qn_context *ctx, const void *answers, int32_t count);

/* Writes one query's list if it fits in `capacity` items, and returns its length; or else returns a capacity that will
 * do, which is larger. It is called from many threads. */
typedef int32_t qn_list_query(const void *job, int32_t query, void *items, int32_t capacity);

/* Runs every query, in `order` unless that is null. `item_size` is a multiple of four. */
qn_status qn_batch_lists(qn_context *ctx, int32_t count, const int32_t *order, size_t item_size, qn_list_query *query,
                         const void *job, qn_lists **lists);

/* The same, for queries that share work with their neighbours. The one to answer is at rest.begin in the order, and its
 * worker, which is below the context's thread count, is likely to answer the rest next. */
typedef int32_t qn_list_turn(const void *job, qn_chunk rest, void *items, int32_t capacity);
qn_status qn_batch_lists_in_turns(qn_context *ctx, int32_t count, const int32_t *order, size_t item_size,
                                  qn_list_turn *turn, const void *job, qn_lists **lists);
