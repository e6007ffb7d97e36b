/* Gives a syntax tree its meaning: looks names up, folds constants, and makes nodes and formulas of the rest. */
#include "graph/graph.h"

enum { STEPS_PER_CHECK = 4096 };

typedef struct binder {
    qn_context *ctx;
    qn_graph *graph;
    const qn_source *source;
    qn_arena *arena;
    bool only_reads; /* takes the graph's values as constants, and adds nothing to it */
    const qn_expr *tree_end;
    qn_operand *stack;
    qn_value *values; /* room for one step's operands */
} binder;

static qn_status fail_unknown_name(const binder *b, const char *name)
{
    if (qn_op_find(b->ctx, name))
        return qn_fail(b->ctx, QN_ERROR_NOT_FOUND, "'%s' is an operator; call it as '%s()'", name, name);
    qn_suggestion suggestion = {.typed = name};
    const qn_names *names = &b->graph->names;
    for (int32_t i = 0; i < names->capacity; i++)
        if (names->slots[i].name)
            qn_suggestion_offer(&suggestion, names->slots[i].name);
    qn_suggestion_offer(&suggestion, "true");
    qn_suggestion_offer(&suggestion, "false");
    if (!suggestion.best)
        return qn_fail(b->ctx, QN_ERROR_NOT_FOUND, "unknown name '%s'; define a name before its use, and quote text",
                       name);
    qn_set_error(b->ctx, QN_ERROR_NOT_FOUND, "unknown name '%s'", name);
    return qn_error_suggest(b->ctx, &suggestion);
}

static qn_status bind_name(const binder *b, const char *name, qn_operand *result)
{
    const qn_binding *binding = qn_names_find(&b->graph->names, name);
    if (!binding)
        return fail_unknown_name(b, name);
    result->node = binding->node;
    result->term = binding->term;
    if (!b->only_reads)
        return QN_OK;
    if (binding->node != QN_NONE)
        return qn_fail(b->ctx, QN_ERROR_ARGUMENT, "'%s' is geometry, not a value", name);
    QN_TRY(qn_refresh_formulas(b->ctx, b->graph));
    result->term = (qn_term){.constant = qn_term_value(&binding->term)};
    return QN_OK;
}

static qn_status bind_operation(const binder *b, const qn_expr *expr, const qn_operand *operands, qn_term *term)
{
    bool varies = false;
    for (int32_t i = 0; i < expr->operand_count; i++) {
        if (operands[i].node != QN_NONE)
            return qn_fail(b->ctx, QN_ERROR_ARGUMENT, "'%s%s' applies to values, not to geometry; pipe with '|'",
                           expr->kind == QN_EXPR_MEMBER ? "." : "", expr->token.text);
        varies |= operands[i].term.formula != NULL;
        b->values[i] = operands[i].term.constant;
    }
    if (varies)
        return qn_add_formula(b->ctx, b->graph, expr, QN_NONE, operands, term);
    return qn_evaluate(b->ctx, b->arena, expr, b->values, &term->constant);
}

/* Whether only a value can stand where `expr` does. It searches, so it is for errors only. */
static bool stands_for_value(const qn_expr *expr, const qn_expr *end)
{
    int32_t height = 1; /* of the stack, from the result of `expr` up */
    while (++expr < end && expr->operand_count < height)
        height += 1 - expr->operand_count;
    return expr < end && expr->kind != QN_EXPR_CALL;
}

static qn_status bind_call(const binder *b, const qn_expr *call, const qn_operand *operands, qn_operand *result)
{
    const char *name = call->token.text;
    if (b->only_reads || (!qn_op_find(b->ctx, name) && stands_for_value(call, b->tree_end)))
        return qn_fail(b->ctx, QN_ERROR_NOT_FOUND, "'%s' cannot give a value: functions are not supported yet", name);
    result->node = b->graph->node_count;
    return qn_add_node(b->ctx, b->graph, call, operands);
}

static qn_status bind_step(const binder *b, const qn_expr *expr, const qn_operand *operands, qn_operand *result)
{
    switch (expr->kind) {
    case QN_EXPR_NAME:
        return bind_name(b, expr->token.text, result);
    case QN_EXPR_LABEL:
        *result = operands[0];
        result->label = expr->token.text;
        result->label_offset = expr->token.begin;
        return QN_OK;
    case QN_EXPR_CALL:
        return bind_call(b, expr, operands, result);
    default:
        return bind_operation(b, expr, operands, &result->term);
    }
}

static qn_status refuse_reserved(const binder *b, const qn_token *call)
{
    static const char *const reserved[] = {"switch", "foreach", "repeat"};
    for (int32_t i = 0; i < QN_COUNT_OF(reserved); i++)
        if (strcmp(call->text, reserved[i]) == 0)
            return qn_syntax_error(b->ctx, b->source, call->begin, "'%s' is not supported yet", call->text);
    return QN_OK;
}

static qn_status bind_tree(binder *b, const qn_expr *tree, int32_t tree_size)
{
    int32_t height = 0, greatest_height = 0;
    for (int32_t i = 0; i < tree_size; i++) {
        if (tree[i].kind == QN_EXPR_CALL)
            QN_TRY(refuse_reserved(b, &tree[i].token));
        height += 1 - tree[i].operand_count;
        greatest_height = QN_MAX(greatest_height, height);
    }
    QN_SCRATCH(b->ctx, b->stack, greatest_height + 1);
    QN_SCRATCH(b->ctx, b->values, greatest_height + 1);

    b->tree_end = tree + tree_size;
    qn_operand *top = b->stack;
    for (int32_t i = 0; i < tree_size; i++) {
        const qn_expr *expr = &tree[i];
        if (i % STEPS_PER_CHECK == STEPS_PER_CHECK - 1)
            QN_TRY(qn_check_budget(b->ctx));
        top -= expr->operand_count;
        qn_operand result = {.node = QN_NONE, .offset = expr->token.begin};
        if (expr->operand_count > 0)
            result.offset = QN_MIN(result.offset, top->offset);
        QN_TRY(qn_locate(b->ctx, b->source, expr->token.begin, bind_step(b, expr, top, &result)));
        *top++ = result;
    }
    return QN_OK;
}

qn_status qn_bind(qn_context *ctx, qn_graph *graph, const qn_expr *tree, int32_t tree_size, qn_operand **roots)
{
    binder b = {.ctx = ctx, .graph = graph, .source = &graph->source, .arena = &graph->arena};
    QN_TRY(bind_tree(&b, tree, tree_size));
    *roots = b.stack;
    return QN_OK;
}

qn_status qn_evaluate_in_graph(qn_context *ctx, qn_graph *graph, const qn_parser *parser, qn_value *value)
{
    binder b = {.ctx = ctx, .graph = graph, .source = parser->lexer.source, .arena = &ctx->scratch, .only_reads = true};
    QN_TRY(bind_tree(&b, parser->tree, parser->tree_size));
    *value = b.stack->term.constant;
    return QN_OK;
}
