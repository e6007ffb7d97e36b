/* A parallel loop whose steps are whole calls: they may allocate, take scratch and fail. */
#pragma once

#include "base/parallel.h"

/* `ctx` is the worker's own, and its scratch is freed after each call. Its loops may use threads that are idle. */
typedef qn_status qn_call(qn_context *ctx, void *job, int32_t index);

/* Makes the calls from 0 up to `count`. If any fails, the error is that of the first. */
qn_status qn_parallel_calls(qn_context *ctx, int32_t count, qn_call *call, void *job);
