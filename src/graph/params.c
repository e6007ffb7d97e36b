/* Listing and setting a graph's params. */
#include "graph/graph.h"
#include "ops/args.h"

qn_status qn_accept_setting(qn_context *ctx, qn_arena *arena, const qn_graph_param *param, qn_value given,
                            qn_value *accepted)
{
    qn_type wanted = qn_square_list_as_matrix(param->initial).type;
    bool fits = given.type == param->initial.type || qn_square_list_as_matrix(given).type == wanted;
    if (param->def.kind == QN_PARAM_ANY && !fits)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "'%s' must be %s, not %s", param->def.name, qn_type_text(wanted).text,
                       qn_type_text(given.type).text);
    qn_arg_storage *storage;
    QN_TRY_ALLOC(storage, qn_arena_alloc(ctx, arena, 1, sizeof *storage));
    qn_status status = qn_accept_arg(ctx, &param->def, &given, storage, accepted);
    if (status != QN_OK && param->def.kind == QN_PARAM_INT && given.type == QN_FLOAT)
        return qn_fail(ctx, status, "%s (it is an int, since its default has no decimal point)",
                       qn_context_error(ctx)->cause);
    QN_TRY(status);
    if (param->def.kind == QN_PARAM_MENU) /* in a graph, a menu's value is its text */
        *accepted = (qn_value){.type = QN_STRING, .data = param->def.menu[*(const int32_t *)accepted->data]};
    return QN_OK;
}

int32_t qn_graph_param_at(const qn_graph *graph, int32_t id, qn_graph_param *param)
{
    if (id < 0 || id >= graph->param_count)
        return 0;
    *param = graph->params[id].info;
    return 1;
}

qn_status qn_graph_find_param(qn_context *ctx, const qn_graph *graph, const char *name, int32_t *id)
{
    const qn_binding *binding = qn_names_find(&graph->names, name);
    const qn_formula *formula = binding ? binding->term.formula : NULL;
    /* Another name may hold the same formula, as in `alias = width`. */
    if (formula && formula->param != QN_NONE && strcmp(graph->params[formula->param].info.def.name, name) == 0) {
        *id = formula->param;
        return QN_OK;
    }
    qn_suggestion suggestion = {.typed = name};
    for (int32_t i = 0; i < graph->param_count; i++)
        qn_suggestion_offer(&suggestion, graph->params[i].info.def.name);
    return qn_fail_unknown_member(ctx, graph, "param", &suggestion);
}

static qn_status check_id(qn_context *ctx, const qn_graph *graph, int32_t id)
{
    if (id >= 0 && id < graph->param_count)
        return QN_OK;
    return qn_fail(ctx, QN_ERROR_NOT_FOUND, "the graph has no param with the id %d", id);
}

qn_status qn_graph_set(qn_context *ctx, qn_graph *graph, int32_t id, const qn_value *value)
{
    QN_ENTER(ctx);
    QN_TRY(check_id(ctx, graph, id));
    qn_setting *param = &graph->params[id];
    qn_value chosen = {0};
    if (value->type) {
        QN_TRY(qn_accept_setting(ctx, &ctx->scratch, &param->info, *value, &chosen));
        QN_TRY_ALLOC(chosen.data, qn_alloc_copy(ctx, chosen.data, qn_value_size(&chosen)));
    }
    qn_release(param->chosen.data);
    param->chosen = chosen;
    graph->formulas_are_stale = true;
    return QN_OK;
}

static qn_status evaluate_source(qn_context *ctx, qn_graph *graph, const qn_source *source, qn_parser *parser,
                                 qn_value *value)
{
    QN_TRY(qn_parser_start(parser, ctx, source, &ctx->scratch));
    QN_TRY(qn_parse_expression(parser));
    if (parser->token.kind == ',')
        return qn_syntax_error(ctx, source, parser->token.begin,
                               "unexpected ','; write a fraction as 1.5 and a vector as {1, 2, 3}");
    QN_TRY(qn_expect(parser, QN_TOKEN_END, "the end of the value"));
    return qn_evaluate_in_graph(ctx, graph, parser, value);
}

qn_status qn_graph_set_text(qn_context *ctx, qn_graph *graph, int32_t id, const char *text)
{
    QN_ENTER(ctx);
    QN_TRY(check_id(ctx, graph, id));
    const qn_graph_param *param = &graph->params[id].info;
    qn_value value = {.type = QN_STRING, .data = text};
    if (param->initial.type != QN_STRING) {
        qn_source source;
        QN_TRY(qn_source_copy(ctx, &ctx->scratch, "<value>", text, strlen(text), &source));
        qn_parser parser;
        qn_status status = evaluate_source(ctx, graph, &source, &parser, &value);
        qn_release(parser.tree);
        if (status != QN_OK)
            return qn_error_prefix(ctx, "param '%s': ", param->def.name);
    }
    return qn_graph_set(ctx, graph, id, &value);
}
