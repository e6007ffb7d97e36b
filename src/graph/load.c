/* Reads a graph's statements. Each is parsed and bound before the next, so a name is known from its line on. */
#include "graph/graph.h"
#include "io/file.h"

enum { FORMAT_VERSION = 1 };

typedef struct loader {
    qn_context *ctx;
    qn_graph *graph;
    qn_parser parser;
    qn_names output_names;
    int32_t statement_count;
    int32_t main_output;       /* the node of the `out` that has no name */
    int32_t last_node;         /* of the last statement, other than an `out`, that gave geometry */
    bool last_node_is_unnamed; /* that statement was a bare expression */
} loader;

#define refuse(l, offset, ...) qn_syntax_error((l)->ctx, &(l)->graph->source, offset, __VA_ARGS__)

static bool is_word(const qn_token *token, const char *word)
{
    return token->kind == QN_TOKEN_NAME && strcmp(token->text, word) == 0;
}

static qn_status read_expression(loader *l, qn_operand **result)
{
    QN_TRY(qn_parse_expression(&l->parser));
    return qn_bind(l->ctx, l->graph, l->parser.tree, l->parser.tree_size, result);
}

/* Passes `name =`. The name must not be among `taken`. */
static qn_status read_new_name(loader *l, const qn_names *taken, qn_token *name)
{
    *name = l->parser.token;
    QN_TRY(qn_expect(&l->parser, QN_TOKEN_NAME, "a name"));
    if (is_word(name, "out") || is_word(name, "param"))
        return refuse(l, name->begin, "'%s' is a keyword, so it cannot be a name; leave out the '=' or rename it",
                      name->text);
    if (qn_names_find(taken, name->text))
        return refuse(l, name->begin, "'%s' is already defined; choose another name", name->text);
    return qn_expect(&l->parser, '=', "'=' and a value");
}

static qn_status define(loader *l, const char *name, const qn_operand *meaning)
{
    if (meaning->node != QN_NONE && !l->graph->nodes[meaning->node].info.name[0])
        l->graph->nodes[meaning->node].info.name = name;
    return qn_names_add(l->ctx, &l->graph->names, &(qn_binding){name, meaning->term, meaning->node});
}

static qn_status read_header(loader *l)
{
    const qn_token *version = &l->parser.next; /* judged before any more is read, which may be in a newer syntax */
    if (l->statement_count > 0)
        return refuse(l, l->parser.token.begin, "the version line must come first");
    if (qn_is_number(&version->value) && qn_component(&version->value, 0) > FORMAT_VERSION)
        return refuse(l, version->begin, "the graph needs format version %g, and this Quoin reads version %d",
                      qn_component(&version->value, 0), FORMAT_VERSION);
    if (!qn_is_number(&version->value) || qn_component(&version->value, 0) != FORMAT_VERSION)
        return refuse(l, version->begin, "the format version must be %d", FORMAT_VERSION);
    QN_TRY(qn_advance(&l->parser));
    return qn_advance(&l->parser);
}

static qn_status read_param(loader *l)
{
    qn_token name;
    qn_operand param = {.node = QN_NONE};
    QN_TRY(qn_advance(&l->parser));
    QN_TRY(read_new_name(l, &l->graph->names, &name));
    QN_TRY(
        qn_locate(l->ctx, &l->graph->source, name.begin, qn_declare_param(l->graph, &l->parser, &name, &param.term)));
    return define(l, name.text, &param);
}

static qn_status add_output(loader *l, const char *name, int32_t node)
{
    qn_graph *graph = l->graph;
    QN_RESERVE(l->ctx, graph->outputs, graph->output_count + 1);
    graph->outputs[graph->output_count++] = (qn_graph_output){name, node};
    return QN_OK;
}

static qn_status read_output(loader *l)
{
    int32_t offset = l->parser.token.begin;
    QN_TRY(qn_advance(&l->parser));
    qn_token name = {0};
    if (l->parser.next.kind == '=')
        QN_TRY(read_new_name(l, &l->output_names, &name));
    else if (l->main_output != QN_NONE)
        return refuse(l, offset, "the graph has a main output already; name this one, as in 'out extra = ...'");

    qn_operand *result;
    QN_TRY(read_expression(l, &result));
    if (result->node == QN_NONE)
        return refuse(l, result->offset, "an output must be geometry, not a value");
    if (!name.text) {
        l->main_output = result->node;
        return QN_OK;
    }
    QN_TRY(qn_names_add(l->ctx, &l->output_names, &(qn_binding){.name = name.text}));
    QN_TRY(add_output(l, name.text, result->node));
    return qn_names_find(&l->graph->names, name.text) ? QN_OK : define(l, name.text, result);
}

/* `name = expression`, or the expression alone. */
static qn_status read_definition(loader *l)
{
    qn_token name = {0};
    if (l->parser.next.kind == '=')
        QN_TRY(read_new_name(l, &l->graph->names, &name));
    qn_operand *result;
    QN_TRY(read_expression(l, &result));
    if (result->node != QN_NONE) {
        l->last_node = result->node;
        l->last_node_is_unnamed = !name.text;
    } else if (!name.text) {
        return refuse(l, result->offset, "this value is not used; a line of its own needs geometry or 'name ='");
    }
    return name.text ? define(l, name.text, result) : QN_OK;
}

/* A statement that starts with two words, or a word and a literal, starts with a keyword. */
static qn_status refuse_keyword(loader *l)
{
    const qn_token *word = &l->parser.token;
    if (is_word(word, "input") || is_word(word, "def") || is_word(word, "use"))
        return refuse(l, word->begin, "'%s' is not supported yet", word->text);
    qn_suggestion suggestion = {.typed = word->text};
    qn_suggestion_offer(&suggestion, "quoin");
    qn_suggestion_offer(&suggestion, "param");
    qn_suggestion_offer(&suggestion, "out");
    if (!suggestion.best)
        return refuse(l, word->end, "expected '=', '(' or '|' after '%s'", word->text);
    qn_set_error(l->ctx, QN_ERROR_SYNTAX, "unknown keyword '%s'", word->text);
    return qn_locate(l->ctx, &l->graph->source, word->begin, qn_error_suggest(l->ctx, &suggestion));
}

static qn_status read_statement(loader *l)
{
    QN_SCRATCH_SCOPE(l->ctx);
    const qn_token *first = &l->parser.token, *second = &l->parser.next;
    if (second->kind == '=')
        return read_definition(l);
    if (is_word(first, "param"))
        return read_param(l);
    if (is_word(first, "out"))
        return read_output(l);
    bool has_keyword = first->kind == QN_TOKEN_NAME && !second->starts_line &&
                       (second->kind == QN_TOKEN_NAME || second->kind == QN_TOKEN_LITERAL);
    if (has_keyword)
        return is_word(first, "quoin") ? read_header(l) : refuse_keyword(l);
    return read_definition(l);
}

/* Puts the main output first. If all outputs have names, the first is the main one. */
static qn_status settle_outputs(loader *l)
{
    qn_graph *graph = l->graph;
    if (l->main_output == QN_NONE && (graph->output_count == 0 || l->last_node_is_unnamed))
        l->main_output = l->last_node;
    if (l->main_output == QN_NONE)
        return graph->output_count > 0 ? QN_OK : refuse(l, 0, "the graph has no output: it makes no geometry");
    QN_TRY(add_output(l, "", l->main_output));
    memmove(graph->outputs + 1, graph->outputs, (size_t)(graph->output_count - 1) * sizeof *graph->outputs);
    graph->outputs[0] = (qn_graph_output){"", l->main_output};
    return QN_OK;
}

static qn_status read_graph(loader *l)
{
    qn_parser *parser = &l->parser;
    QN_TRY(qn_parser_start(parser, l->ctx, &l->graph->source, &l->graph->arena));
    while (parser->token.kind != QN_TOKEN_END) {
        if (parser->token.kind == ';') {
            QN_TRY(qn_advance(parser));
            continue;
        }
        QN_TRY(read_statement(l));
        l->statement_count++;
        if (!parser->token.starts_line && parser->token.kind != ';' && parser->token.kind != QN_TOKEN_END)
            return qn_fail_expected(parser, "'|' or the end of the line");
    }
    return settle_outputs(l);
}

static void finalize_graph(void *block)
{
    qn_graph *graph = block;
    for (int32_t i = 0; i < graph->param_count; i++)
        qn_release(graph->params[i].chosen.data);
    qn_release(graph->params);
    qn_release(graph->nodes);
    qn_release(graph->outputs);
    qn_release(graph->names.slots);
    qn_arena_clear(&graph->results);
    qn_arena_clear(&graph->arena);
}

qn_status qn_graph_load_text(qn_context *ctx, const char *name, const char *text, size_t size, qn_graph **graph)
{
    QN_ENTER(ctx);
    QN_OWNED qn_graph *loaded = NULL;
    QN_TRY_ALLOC(loaded, qn_alloc_object(ctx, sizeof *loaded, finalize_graph));
    QN_TRY(qn_source_copy(ctx, &loaded->arena, name, text, size, &loaded->source));

    loader l = {.ctx = ctx, .graph = loaded, .main_output = QN_NONE, .last_node = QN_NONE};
    qn_status status = read_graph(&l);
    qn_release(l.parser.tree);
    qn_release(l.output_names.slots);
    if (status == QN_OK)
        *graph = QN_TAKE(loaded);
    return status;
}

qn_status qn_graph_load_file(qn_context *ctx, const char *path, qn_graph **graph)
{
    qn_file file;
    QN_TRY(qn_file_open(ctx, path, &file));
    qn_status status = qn_graph_load_text(ctx, path, file.data, file.size, graph);
    qn_file_close(ctx, &file);
    return status;
}

void qn_graph_destroy(qn_graph *graph)
{
    qn_release(graph);
}
