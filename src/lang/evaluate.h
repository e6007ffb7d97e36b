/* What the language's operators mean for single values, by VEX's rules. */
#pragma once

#include "geo/attrib.h"
#include "lang/parser.h"

enum { QN_MAX_JOINED_SIZE = 1 << 20 };

/* Applies one node of a tree, other than a name, a call or a label, to its operands' values. The result points into
 * `arena`, the node or an operand. An error has no place yet. */
qn_status qn_evaluate(qn_context *ctx, qn_arena *arena, const qn_expr *expr, const qn_value *operands,
                      qn_value *result);

/* Whether the node is a comparison, logic, `true` or `false`. */
bool qn_gives_truth(const qn_expr *expr);

/* Nested braces make a list of vectors. Where a matrix fits, a square list is one; any other value stays as it is. */
qn_value qn_square_list_as_matrix(qn_value value);

static inline int32_t qn_width_of(const qn_value *value)
{
    return qn_type_components(value->type);
}

static inline bool qn_is_number(const qn_value *value)
{
    return value->type == QN_INT || value->type == QN_FLOAT;
}

/* A component of a value made of ints or floats. */
static inline double qn_component(const qn_value *value, int32_t index)
{
    if (value->type & QN_INTS)
        return ((const int32_t *)value->data)[index];
    return ((const float *)value->data)[index];
}
