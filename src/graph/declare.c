/* Reads a param's default, and what may follow it: range(low, high), menu("a", "b") and `as` with a role. */
#include "graph/graph.h"

typedef struct declaration {
    qn_context *ctx;
    qn_graph *graph;
    qn_parser *parser;
    qn_param def;
} declaration;

static qn_param_kind kind_of(const qn_value *value, const qn_expr *root)
{
    switch (value->type) {
    case QN_INT:
        return qn_gives_truth(root) ? QN_PARAM_BOOL : QN_PARAM_INT;
    case QN_FLOAT:
        return QN_PARAM_FLOAT;
    case QN_FLOAT2:
        return QN_PARAM_VECTOR2;
    case QN_FLOAT3:
        return QN_PARAM_VECTOR;
    case QN_STRING:
        return QN_PARAM_STRING;
    case QN_FLOAT3 | QN_ARRAY:
        return QN_PARAM_POINTS;
    default:
        return QN_PARAM_ANY;
    }
}

static qn_status refuse(const declaration *d, const char *advice)
{
    return qn_fail(d->ctx, QN_ERROR_ARGUMENT, "param '%s': %s", d->def.name, advice);
}

/* The arguments of range() or menu(), in scratch. */
static qn_status read_constants(const declaration *d, qn_operand **constants, int32_t *count)
{
    qn_parser *parser = d->parser;
    QN_TRY(qn_parse_call(parser));
    *count = parser->tree[parser->tree_size - 1].operand_count;
    QN_TRY(qn_bind(d->ctx, d->graph, parser->tree, parser->tree_size - 1, constants));
    for (int32_t i = 0; i < *count; i++)
        if (!(*constants)[i].term.constant.type || (*constants)[i].label)
            return refuse(d, "a range or a menu holds only constants, without names");
    return QN_OK;
}

static qn_status read_range(declaration *d)
{
    qn_param_kind kind = d->def.kind;
    if (kind != QN_PARAM_INT && kind != QN_PARAM_FLOAT && kind != QN_PARAM_VECTOR2 && kind != QN_PARAM_VECTOR)
        return refuse(d, "only an int, a float, or a vector of two or three can have a range");
    if (d->def.min != d->def.max)
        return refuse(d, "it has a range already");
    qn_operand *ends;
    int32_t count;
    QN_TRY(read_constants(d, &ends, &count));
    if (count != 2 || !qn_is_number(&ends[0].term.constant) || !qn_is_number(&ends[1].term.constant))
        return refuse(d, "a range is two numbers, as in range(1, 40)");
    d->def.min = qn_component(&ends[0].term.constant, 0);
    d->def.max = qn_component(&ends[1].term.constant, 0);
    return d->def.min < d->def.max ? QN_OK : refuse(d, "a range must start below its end");
}

static qn_status read_menu(declaration *d)
{
    if (d->def.kind != QN_PARAM_STRING)
        return refuse(d, "only a string can have a menu, and only one");
    qn_operand *items;
    int32_t count;
    QN_TRY(read_constants(d, &items, &count));
    if (count == 0)
        return refuse(d, "a menu needs at least one item");
    const char **menu;
    QN_TRY_ALLOC(menu, qn_arena_alloc(d->ctx, &d->graph->arena, (size_t)count + 1, sizeof *menu));
    for (int32_t i = 0; i < count; i++) {
        if (items[i].term.constant.type != QN_STRING)
            return refuse(d, "a menu holds strings, as in menu(\"a\", \"b\")");
        menu[i] = items[i].term.constant.data;
    }
    menu[count] = NULL;
    d->def.menu = menu;
    d->def.kind = QN_PARAM_MENU;
    return QN_OK;
}

static qn_status read_role(declaration *d, qn_type type)
{
    static const char *const roles[] = {[QN_ROLE_POSITION] = "position",
                                        [QN_ROLE_DIRECTION] = "direction",
                                        [QN_ROLE_ROTATION] = "rotation",
                                        [QN_ROLE_COLOR] = "color"};
    const qn_token *word = &d->parser->token;
    if (word->kind != QN_TOKEN_NAME || word->starts_line)
        return qn_fail_expected(d->parser, "color, position, direction or rotation after 'as'");
    if (d->def.role != QN_ROLE_NONE)
        return refuse(d, "it has a role already");

    qn_suggestion suggestion = {.typed = word->text};
    for (int32_t role = QN_ROLE_POSITION; role < QN_COUNT_OF(roles); role++) {
        qn_suggestion_offer(&suggestion, roles[role]);
        if (strcmp(word->text, roles[role]) == 0)
            d->def.role = (qn_role)role;
    }
    if (d->def.role == QN_ROLE_NONE) {
        qn_set_error(d->ctx, QN_ERROR_NOT_FOUND, "param '%s': unknown role '%s'", d->def.name, word->text);
        return qn_error_suggest(d->ctx, &suggestion);
    }
    if ((type & ~(qn_type)QN_ARRAY) != QN_FLOAT3 && type != QN_FLOAT4)
        return refuse(d, "only a vector, such as {1, 1, 1}, can have a role");
    return qn_advance(d->parser);
}

static qn_status read_clause(declaration *d, qn_type type)
{
    qn_parser *parser = d->parser;
    bool after_as = strcmp(parser->token.text, "as") == 0;
    if (after_as)
        QN_TRY(qn_advance(parser));
    int32_t offset = parser->token.begin;
    qn_status status;
    if (strcmp(parser->token.text, "menu") == 0)
        status = read_menu(d);
    else if (after_as)
        status = read_role(d, type);
    else if (strcmp(parser->token.text, "range") == 0)
        status = read_range(d);
    else
        status = qn_fail_expected(parser, "'range', 'menu', 'as' or the end of the line");
    return qn_locate(d->ctx, &d->graph->source, offset, status);
}

/* The descriptor keeps a copy of the default, since one that follows other params is overwritten. */
static qn_status record_default(qn_context *ctx, qn_graph *graph, qn_graph_param *param)
{
    qn_value *initial = &param->initial;
    QN_TRY_ALLOC(initial->data, qn_arena_text(ctx, &graph->arena, initial->data, qn_value_size(initial)));
    if (initial->type == QN_STRING)
        param->def.initial_text = initial->data;
    else if (param->def.kind != QN_PARAM_POINTS && param->def.kind != QN_PARAM_ANY)
        for (int32_t i = 0; i < qn_width_of(initial); i++)
            param->def.initial[i] = qn_component(initial, i);
    return QN_OK;
}

qn_status qn_declare_param(qn_graph *graph, qn_parser *parser, const qn_token *name, qn_term *term)
{
    qn_context *ctx = parser->lexer.ctx;
    declaration d = {ctx, graph, parser, {.name = name->text}};
    qn_operand *initial;
    QN_TRY(qn_parse_expression(parser));
    QN_TRY(qn_bind(ctx, graph, parser->tree, parser->tree_size, &initial));
    if (initial->node != QN_NONE)
        return refuse(&d, "the default must be a value, not geometry");
    qn_value value = qn_term_value(&initial->term);
    d.def.kind = kind_of(&value, &parser->tree[parser->tree_size - 1]);

    while (parser->token.kind == QN_TOKEN_NAME && !parser->token.starts_line)
        QN_TRY(read_clause(&d, value.type));
    QN_TRY(qn_comment_after(&parser->lexer, parser->previous_end, &d.def.help));

    QN_RESERVE(ctx, graph->params, graph->param_count + 1);
    int32_t id = graph->param_count++;
    graph->params[id] = (qn_setting){.info = {d.def, value}};
    QN_TRY(record_default(ctx, graph, &graph->params[id].info));
    return qn_add_formula(ctx, graph, &(qn_expr){QN_EXPR_NAME, 1, *name}, id, initial, term);
}
