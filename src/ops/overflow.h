/* Keeping operators from leaving positions that have overflowed, without reading every result. Each result carries a
 * generous guess at its largest coordinate. Only when that nears danger is anything measured. */
#pragma once

#include "ops/op.h"

typedef struct qn_overflow_watch {
    double reach;     /* of the inputs */
    double growth;    /* a guess at the factor by which the arguments can raise that */
    uint64_t version; /* of the first input's `P` */
} qn_overflow_watch;

/* Before the operator runs. If it might overflow, its input is no longer spare, so that it can still fail. */
qn_overflow_watch qn_watch_overflow(qn_cook *cook, const qn_op *op);

/* After it has run. Fails if finite inputs gave a position that is not. *reach is the guess for the output. */
qn_status qn_check_overflow(const qn_cook *cook, const qn_overflow_watch *watch, float *reach);
