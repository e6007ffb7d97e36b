/* The graphs that ship with the library, for tests that go through them all. */
#pragma once

#include "support/cook.h"

typedef void example_visitor(const char *name, const char *text);

/* The example of each operator, with those that only graphs have. */
void for_each_op_example(qn_context *ctx, example_visitor *visit);

/* The graphs in examples/ and its gallery. */
void for_each_example_file(example_visitor *visit);

/* The files that the operators' examples read, and drawing.svg. */
qn_files example_files(void);

/* A name for each format that can be both written and read, up to a null. */
extern const char *const round_trip_names[];

/* Writes `geo` to memory in the format of `name`, and reads that back. Does not use cmocka. */
qn_status round_trip(qn_context *ctx, const qn_snapshot *geo, const char *name, qn_snapshot **copy);
