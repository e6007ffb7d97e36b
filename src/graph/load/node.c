/* Makes a node of a call, checked against its descriptor. */
#include "graph/load/loader.h"
#include "ops/args.h"

static bool is_loop(const qn_item *node)
{
    return node->kind == QN_ITEM_FOREACH || node->kind == QN_ITEM_REPEAT;
}

const qn_op *qn_find_callee(const qn_loader *l, const char *name)
{
    const qn_name *def = qn_names_find(&l->defs, name);
    return def ? &def->def->op : qn_find_built_in(l->ctx, name);
}

static qn_status fail_unknown_callee(const qn_loader *l, const char *name, bool only_defs)
{
    if (only_defs && qn_find_built_in(l->ctx, name))
        return qn_fail(l->ctx, QN_ERROR_ARGUMENT,
                       "'%s' is an operator, but 'body' needs a def; write one that calls it", name);
    qn_suggestion suggestion = {.typed = name};
    for (int32_t i = 0; i < l->defs.capacity; i++)
        if (l->defs.slots[i].text)
            qn_suggestion_offer(&suggestion, l->defs.slots[i].text);
    for (int32_t i = 0; !only_defs && qn_graph_op_at(l->ctx, i); i++)
        qn_suggestion_offer(&suggestion, qn_graph_op_at(l->ctx, i)->name);
    qn_set_error(l->ctx, QN_ERROR_NOT_FOUND, "unknown %s '%s'%s", only_defs ? "def" : "operator", name,
                 suggestion.offered ? "" : "; define it before its use");
    return qn_error_suggest(l->ctx, &suggestion);
}

static qn_status find_body(qn_loader *l, const qn_syntax *call, qn_item *node)
{
    const qn_syntax *argument = call->first;
    while (argument && (argument->kind != QN_S_LABEL || strcmp(argument->name, "body") != 0))
        argument = argument->next;
    if (!argument || argument->first->kind != QN_S_NAME)
        return qn_fail(l->ctx, QN_ERROR_ARGUMENT, "'%s' needs 'body:' and the name of a def", call->name);
    const qn_name *def = qn_names_find(&l->defs, argument->first->name);
    if (!def)
        return qn_locate(l->ctx, l->source, argument->first->at, fail_unknown_callee(l, argument->first->name, true));
    node->def = def->def;
    return QN_OK;
}

static qn_status identify(qn_loader *l, const qn_syntax *call, qn_item *node)
{
    node->op = qn_find_callee(l, call->name);
    if (!node->op)
        return fail_unknown_callee(l, call->name, false);
    const qn_name *def = qn_names_find(&l->defs, call->name);
    node->def = def ? def->def : NULL;
    node->kind = def                          ? QN_ITEM_CALL
                 : node->op == &qn_switch_op  ? QN_ITEM_SWITCH
                 : node->op == &qn_foreach_op ? QN_ITEM_FOREACH
                 : node->op == &qn_repeat_op  ? QN_ITEM_REPEAT
                                              : QN_ITEM_OP;
    return is_loop(node) ? find_body(l, call, node) : QN_OK;
}

static qn_status find_param(qn_context *ctx, const qn_item *node, const char *name, int32_t *param)
{
    bool has_own = node->kind >= QN_ITEM_SWITCH, has_channels = false;
    *param = QN_LINK_OWN;
    if (has_own && strcmp(node->op->params[0].name, name) == 0)
        return QN_OK;
    if (is_loop(node) && strcmp(name, "index") == 0)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "'%s' sets 'index' itself", node->op->name);
    const qn_op *op = node->def ? &node->def->op : node->op;
    for (*param = 0; *param < op->param_count; ++*param) {
        has_channels |= op->params[*param].kind == QN_PARAM_CHANNELS;
        if (op->params[*param].kind != QN_PARAM_CHANNELS && strcmp(op->params[*param].name, name) == 0)
            return QN_OK;
    }
    *param = QN_LINK_CHANNEL;
    if (has_channels)
        return QN_OK;
    qn_suggestion suggestion = {.typed = name};
    for (int32_t i = 0; i < op->param_count; i++)
        qn_suggestion_offer(&suggestion, op->params[i].name);
    if (is_loop(node))
        qn_suggestion_offer(&suggestion, node->op->params[0].name);
    qn_set_error(ctx, QN_ERROR_NOT_FOUND, "'%s' has no parameter '%s'", op->name, name);
    return qn_error_suggest(ctx, &suggestion);
}

static const qn_link *find_link(const qn_item *node, const char *name)
{
    for (const qn_link *link = node->links + node->input_count; link < node->links + node->link_count; link++)
        if (strcmp(link->name, name) == 0)
            return link;
    return NULL;
}

/* Where loading cannot tell the value, it still can the type. */
static qn_status check_type(qn_loader *l, const qn_item *node, const qn_link *link)
{
    static const int32_t zeros[QN_MAX_COMPONENTS];
    const qn_param *param = qn_param_of_link(node, link);
    qn_vex_type type = qn_item_at(l, link->term.item)->type;
    if (!param || type == QN_T_GENERIC)
        return QN_OK;
    qn_param loose = {.name = param->name, .kind = param->kind == QN_PARAM_MENU ? QN_PARAM_STRING : param->kind};
    qn_arg_storage storage;
    qn_value given = {qn_vex_storage(type), 0, zeros}, accepted;
    return qn_locate(l->ctx, l->source, link->offset, qn_accept_arg(l->ctx, &loose, &given, &storage, &accepted));
}

static qn_status add_argument(qn_loader *l, qn_item *node, qn_syntax *label)
{
    qn_syntax *tree = label->first;
    bool names_a_body = strcmp(label->name, "body") == 0 && tree->kind == QN_S_NAME;
    if (names_a_body && is_loop(node))
        return QN_OK;
    if (names_a_body) /* binding left it alone */
        QN_TRY(qn_bind_tree(l, tree));
    qn_link link = {.name = label->name, .offset = tree->begin};
    QN_TRY(find_param(l->ctx, node, label->name, &link.param));
    if (find_link(node, link.name))
        return qn_fail(l->ctx, QN_ERROR_ARGUMENT, "the parameter '%s' is given twice", link.name);
    if (qn_is_geometry_tree(tree))
        return qn_fail(l->ctx, QN_ERROR_ARGUMENT, "the parameter '%s' takes a value, not geometry", link.name);
    const qn_param *param = qn_param_of_link(node, &link);
    if (param)
        link.name = param->name;
    else
        QN_TRY(qn_keep_text(l, &link.name));
    QN_TRY(qn_term_of_tree(l, tree, qn_hint_for(param), &link.term));
    node->links[node->link_count++] = link;

    /* A def's own defaults may be mere stand-ins, so only constants are held to their ranges there. */
    qn_value preview = l->scope == &l->file ? qn_preview_of(l, &link.term) : link.term.constant;
    return preview.type ? qn_check_link(l->ctx, node, &link, preview) : check_type(l, node, &link);
}

static qn_status add_input(qn_loader *l, qn_item *node, const qn_syntax *tree)
{
    const qn_op *op = node->op;
    if (qn_is_geometry_tree(tree)) {
        node->links[node->link_count++] = (qn_link){*qn_operand_term(tree), "", QN_LINK_OPERAND, tree->begin};
        node->input_count++;
        return QN_OK;
    }
    if (op->param_count == 0)
        return qn_fail(l->ctx, QN_ERROR_ARGUMENT, "'%s' takes geometry, not a value", op->name);
    qn_suggestion names = {.typed = ""};
    for (int32_t i = 0; i < op->param_count; i++)
        qn_suggestion_offer(&names, op->params[i].name);
    return qn_fail(l->ctx, QN_ERROR_ARGUMENT,
                   "a value for '%s' needs its parameter's name and ':' before it; known: %s", op->name, names.known);
}

static qn_status add_links(qn_loader *l, qn_syntax *call, qn_item *node)
{
    for (const qn_syntax *argument = call->first; argument; argument = argument->next)
        if (argument->kind != QN_S_LABEL)
            QN_TRY(qn_locate(l->ctx, l->source, argument->begin, add_input(l, node, argument)));
    for (qn_syntax *argument = call->first; argument; argument = argument->next)
        if (argument->kind == QN_S_LABEL)
            QN_TRY(qn_locate(l->ctx, l->source, argument->at, add_argument(l, node, argument)));

    QN_TRY(qn_check_input_count(l->ctx, node->op, node->input_count));
    if (is_loop(node))
        QN_TRY(qn_check_input_count(l->ctx, &node->def->op, node->input_count));
    for (int32_t i = 0; i < (is_loop(node) ? 1 : node->op->param_count); i++)
        if (node->op->params[i].presence == QN_REQUIRED && !find_link(node, node->op->params[i].name))
            return qn_fail(l->ctx, QN_ERROR_ARGUMENT, "'%s' is required", node->op->params[i].name);
    return QN_OK;
}

/* A snippet that is spelt out is compiled now, which finds its errors and the params that it reads. */
static qn_status link_snippet(qn_loader *l, qn_item *node, const qn_link *code)
{
    QN_OWNED const qn_program *program = NULL;
    const qn_link *over = find_link(node, "over");
    if (code->term.item == QN_NONE && (!over || over->term.item == QN_NONE)) {
        qn_arg_storage domain = {0};
        qn_value accepted;
        if (over)
            QN_TRY(qn_accept_arg(l->ctx, qn_param_of_link(node, over), &over->term.constant, &domain, &accepted));
        QN_TRY(qn_locate_in_node(
            l->ctx, node, qn_compile_snippet(l->ctx, code->term.constant.data, (qn_domain)domain.ints[0], &program)));
    }
    /* `chi("count")` and `chs("group")` are common, and find the node's own. */
    for (int32_t i = node->input_count, count = node->link_count; i < count; i++) {
        qn_link channel = node->links[i];
        channel.param = QN_LINK_CHANNEL;
        if (node->links[i].param >= 0 && qn_reads_channel(program, channel.name))
            QN_TRY(qn_append_link(l, node, channel));
    }
    return qn_link_channels(l, program, node);
}

static qn_status link_files(qn_loader *l, qn_item *node)
{
    qn_link link = {.name = "", .param = QN_LINK_FILES, .offset = node->offset};
    QN_TRY(qn_reach_outer(l, l->plan->own[QN_FILES_VERSION]->item, &link.term));
    l->scope->body->reads_files = true;
    return qn_append_link(l, node, link);
}

/* What the node depends on besides its arguments. */
static qn_status add_hidden_links(qn_loader *l, qn_item *node)
{
    const qn_body *def = node->def;
    for (int32_t i = 0; def && def != l->scope->body && i < def->read_count; i++)
        QN_TRY(qn_note_read(l, def->reads[i]));
    l->scope->body->reads_files |= def && def->reads_files;
    for (int32_t i = node->input_count, count = node->link_count; node->kind == QN_ITEM_OP && i < count; i++) {
        const qn_param *param = qn_param_of_link(node, &node->links[i]);
        if (param && param->kind == QN_PARAM_CODE)
            QN_TRY(link_snippet(l, node, &node->links[i]));
        else if (param && param->kind == QN_PARAM_PATH)
            QN_TRY(link_files(l, node));
    }
    return QN_OK;
}

static qn_status add_node(qn_loader *l, qn_syntax *call, qn_item *node, qn_term *term)
{
    QN_TRY(identify(l, call, node));
    QN_NEW(l->ctx, node->links, call->count);
    QN_TRY(add_links(l, call, node));
    QN_TRY(add_hidden_links(l, node));
    qn_plan *plan = l->plan;
    node->number = l->depth == 0 ? plan->node_count : QN_NONE;
    QN_RESERVE(l->ctx, plan->nodes, plan->node_count + 1);
    QN_TRY(qn_add_item(l, node, term));
    if (l->depth == 0)
        plan->nodes[plan->node_count++] =
            (qn_node){.info = {.name = "", .op = node->op, .offset = node->offset, .def = l->scope->body->op.name},
                      .item = term->item};
    return QN_OK;
}

qn_status qn_add_node(qn_loader *l, qn_syntax *call, qn_term *term)
{
    qn_item node = {.is_geometry = true, .offset = call->at, .source = l->source};
    qn_status status = add_node(l, call, &node, term);
    qn_release(node.links);
    return status;
}
