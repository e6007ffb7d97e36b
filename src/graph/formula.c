/* The values that depend on params, and are worked out again when one changes. */
#include "graph/graph.h"

static qn_status evaluate(qn_context *ctx, qn_graph *graph, qn_formula *formula)
{
    if (formula->param != QN_NONE) {
        const qn_setting *param = &graph->params[formula->param];
        qn_value given = param->chosen.type ? param->chosen : qn_term_value(formula->operands);
        return qn_accept_setting(ctx, &graph->results, &param->info, given, &formula->value);
    }
    QN_SCRATCH_SCOPE(ctx);
    qn_value *operands;
    QN_SCRATCH(ctx, operands, formula->expr.operand_count);
    for (int32_t i = 0; i < formula->expr.operand_count; i++)
        operands[i] = qn_term_value(&formula->operands[i]);
    return qn_evaluate(ctx, &graph->results, &formula->expr, operands, &formula->value);
}

qn_status qn_add_formula(qn_context *ctx, qn_graph *graph, const qn_expr *expr, int32_t param,
                         const qn_operand *operands, qn_term *term)
{
    qn_formula *formula;
    size_t size = sizeof *formula + (size_t)expr->operand_count * sizeof(qn_term);
    QN_TRY_ALLOC(formula, qn_arena_alloc(ctx, &graph->arena, 1, size));
    *formula = (qn_formula){.expr = *expr, .param = param};
    for (int32_t i = 0; i < expr->operand_count; i++)
        formula->operands[i] = operands[i].term;

    *(graph->last_formula ? &graph->last_formula->next : &graph->first_formula) = formula;
    graph->last_formula = formula;
    *term = (qn_term){.formula = formula};
    return evaluate(ctx, graph, formula);
}

qn_status qn_refresh_formulas(qn_context *ctx, qn_graph *graph)
{
    if (!graph->formulas_are_stale)
        return QN_OK;
    qn_arena_clear(&graph->results);
    for (qn_formula *formula = graph->first_formula; formula; formula = formula->next)
        QN_TRY(qn_locate(ctx, &graph->source, formula->expr.token.begin, evaluate(ctx, graph, formula)));
    graph->formulas_are_stale = false;
    return QN_OK;
}
