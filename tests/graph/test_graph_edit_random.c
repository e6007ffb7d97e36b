/* Random edits go both to a draft and to a plain model of the graph. */
#include "support/cook.h"
#include "support/files.h"

#include <stdio.h>

enum { MOST_NODES = 64, MOST_INPUTS = 8 };

static const char *const layouts[] = {
    "a = box() # c1\nb = a\n  | transform(translate: 1) # c2\n  # c3\n  | merge(box(size: 2), a) # c4\nout b\n",
    "\xef\xbb\xbfquoin 1\r\n# c1\r\n\r\nout merge( # c2\r\n\tbox(), # c3\r\n\ttransform(box(size: 3),),\r\n) # c4",
    "a=box();b=(a|transform())|merge(a);;c = merge(a\n, # c1\nb) ; out c # c2\n# c3\n# c4",
    "# c1\rbox() | # c2\r transform() | merge( # c3\r) #@ 1 2 # c4\r",
    "a = box()\xc2\xa0# c1\nb = ((a) | merge( # c2\n(box()) # c3\n))\nmerge((b), a) | transform() # c4\n",
    ("out merge(merge(box() | merge(box(size: 2) # c1\n| transform()), transform(transform(box()))) # c2\n"
     "| transform() | transform() # c3\n, merge(box(), merge(box(), box()) | merge())) | transform() # c4\n"),
};

typedef struct node {
    int32_t id; /* 0 once it is removed */
    char op[16], name[16], value[16];
    int32_t inputs[MOST_INPUTS], input_count;
    bool is_bypassed, has_position;
    float x;
} node;

typedef struct model {
    qn_context *ctx;
    qn_graph_draft *draft;
    node nodes[MOST_NODES];
    int32_t count, output;
    uint64_t seed;
} model;

static node *find(model *m, int32_t id)
{
    int32_t i = 0;
    while (i < m->count - 1 && m->nodes[i].id != id)
        i++;
    assert_int_equal(m->nodes[i].id, id);
    return &m->nodes[i];
}

static bool is(const node *n, const char *op)
{
    return strcmp(n->op, op) == 0;
}

static bool depends_on(model *m, int32_t id, int32_t other)
{
    bool depends = id == other;
    for (int32_t i = 0; id && !depends && i < find(m, id)->input_count; i++)
        depends = depends_on(m, find(m, id)->inputs[i], other);
    return depends;
}

static int32_t pick(model *m)
{
    for (;;) {
        int32_t id = m->nodes[random_below(&m->seed, m->count)].id;
        if (id)
            return id;
    }
}

static void close_gaps(node *n)
{
    int32_t kept = n->is_bypassed && n->input_count > 0;
    for (int32_t i = kept; i < n->input_count; i++)
        if (n->inputs[i])
            n->inputs[kept++] = n->inputs[i];
    n->input_count = kept;
}

static int32_t add_node(model *m, const char *op)
{
    node *n = &m->nodes[m->count++];
    assert_ok(m->ctx, qn_draft_add(m->ctx, m->draft, 0, QN_DRAFT_NODE, "", op, &n->id));
    (void)snprintf(n->op, sizeof n->op, "%s", op);
    return n->id;
}

static void connect(model *m, node *n, int32_t input, int32_t source)
{
    bool is_cycle = source && depends_on(m, source, n->id);
    qn_status status = qn_draft_connect(m->ctx, m->draft, n->id, input, source);
    assert_fails(m->ctx, status, is_cycle ? QN_ERROR_ARGUMENT : QN_OK, is_cycle ? "cycle" : "");
    if (is_cycle || (!source && input == n->input_count))
        return;
    n->inputs[input] = source;
    n->input_count += input == n->input_count;
    close_gaps(n);
}

/* Gives how many nodes it picked, which is often just one. */
static int32_t pick_some(model *m, int32_t *ids)
{
    int32_t count = 1, odds = random_below(&m->seed, 3);
    ids[0] = pick(m);
    for (const node *n = m->nodes; n < m->nodes + m->count; n++)
        if (n->id && n->id != ids[0] && random_below(&m->seed, 4) < odds)
            ids[count++] = n->id;
    return count;
}

static int32_t heir_of(model *m, int32_t id, const int32_t *removed, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        if (removed[i] == id)
            return find(m, id)->input_count > 0 ? heir_of(m, find(m, id)->inputs[0], removed, count) : 0;
    return id;
}

static void remove_nodes(model *m, const int32_t *ids, int32_t count)
{
    if (!heir_of(m, m->output, ids, count))
        return;
    assert_ok(m->ctx, qn_draft_remove_many(m->ctx, m->draft, ids, count));
    m->output = heir_of(m, m->output, ids, count);
    for (node *reader = m->nodes; reader < m->nodes + m->count; reader++)
        for (int32_t i = 0; reader->id && i < reader->input_count; i++)
            reader->inputs[i] = heir_of(m, reader->inputs[i], ids, count);
    for (int32_t i = 0; i < count; i++)
        find(m, ids[i])->id = 0;
    for (node *reader = m->nodes; reader < m->nodes + m->count; reader++)
        close_gaps(reader);
}

static void bypass_nodes(model *m, const int32_t *ids, int32_t count)
{
    bool is_bypassed = !find(m, ids[0])->is_bypassed;
    assert_ok(m->ctx, qn_draft_bypass_many(m->ctx, m->draft, ids, count, is_bypassed));
    for (int32_t i = 0; i < count; i++) {
        find(m, ids[i])->is_bypassed = is_bypassed;
        close_gaps(find(m, ids[i]));
    }
}

static void rename_nodes(model *m, const int32_t *ids, int32_t count)
{
    const char *names[MOST_NODES];
    for (int32_t i = 0; i < count; i++) {
        node *n = find(m, ids[i]);
        (void)snprintf(n->name, sizeof n->name, "n%u", random_bits(&m->seed));
        names[i] = n->name;
    }
    assert_ok(m->ctx, qn_draft_rename_many(m->ctx, m->draft, ids, count, names));
}

static void move_nodes(model *m, const int32_t *ids, int32_t count)
{
    float positions[MOST_NODES][2];
    for (int32_t i = 0; i < count; i++) {
        node *n = find(m, ids[i]);
        n->has_position = true;
        positions[i][0] = n->x = random_between(&m->seed, -500, 500);
        positions[i][1] = -n->x;
    }
    assert_ok(m->ctx, qn_draft_move_many(m->ctx, m->draft, ids, count, (const float *)positions));
}

static void set_value(model *m, node *n)
{
    int32_t number = random_below(&m->seed, 5);
    const char *argument = is(n, "box") ? "size" : "translate";
    assert_ok(m->ctx,
              qn_draft_set_value(m->ctx, m->draft, n->id, argument, &(qn_value){number ? QN_INT : 0, 0, &number}));
    (void)snprintf(n->value, sizeof n->value, number ? "%s: %d" : "%.0s", argument, number);
}

static void edit_at_random(model *m)
{
    static const char *const ops[] = {"box", "merge", "transform"};
    static void (*const bulk_edits[])(model * m, const int32_t *ids, int32_t count) = {remove_nodes, bypass_nodes,
                                                                                       rename_nodes, move_nodes};
    int32_t ids[MOST_NODES], count = pick_some(m, ids);
    node *n = find(m, ids[0]);
    int32_t input = is(n, "merge") ? random_below(&m->seed, n->input_count + 1) % MOST_INPUTS : 0;
    int32_t choice = random_below(&m->seed, 10);
    if (choice == 0) {
        add_node(m, ops[random_below(&m->seed, COUNT_OF(ops))]);
    } else if (choice <= 4) {
        bulk_edits[choice - 1](m, ids, count);
    } else if (is(n, "box") || (choice == 5 && is(n, "transform"))) {
        set_value(m, n);
    } else {
        connect(m, n, input, choice == 6 ? 0 : pick(m));
    }
}

static void fill_gaps(model *m)
{
    for (node *n = m->nodes; n < m->nodes + m->count; n++)
        if (n->id && (n->input_count > 0 ? !n->inputs[0] : is(n, "transform")))
            connect(m, n, 0, add_node(m, "box"));
}

/* The model as one nested expression. */
static char *write_model(model *m, char *to, const node *n)
{
    if (n->is_bypassed)
        return n->input_count > 0 ? write_model(m, to, find(m, n->inputs[0])) : stpcpy(to, "merge()");
    to = stpcpy(stpcpy(to, n->op), "(");
    for (int32_t i = 0; i < n->input_count; i++)
        to = stpcpy(write_model(m, to, find(m, n->inputs[i])), ",");
    return stpcpy(stpcpy(to, n->value), ")");
}

/* Positions are checked in a fresh draft, which has only the text to go by. */
static void check_items(model *m)
{
    const char *text = qn_draft_text(m->draft);
    qn_graph_draft *fresh;
    assert_ok(m->ctx, qn_draft_create(m->ctx, "", text, strlen(text), &fresh));
    int32_t alive = 0;
    qn_draft_item item, read;
    for (int32_t i = 0; qn_draft_item_at(m->draft, i, &item) && qn_draft_item_at(fresh, i, &read); i++) {
        if (item.kind != QN_DRAFT_NODE)
            continue;
        const node *n = find(m, item.id);
        alive++;
        assert_true(!n->name[0] || strcmp(n->name, item.name) == 0);
        assert_int_equal(item.input_count, n->input_count);
        assert_memory_equal(item.inputs, n->inputs, (size_t)n->input_count * sizeof(int32_t));
        assert_true(read.is_bypassed == n->is_bypassed && read.has_position == n->has_position);
        assert_true(read.position[0] == n->x && read.position[1] == -n->x);
    }
    qn_draft_destroy(fresh);
    for (int32_t i = 0; i < m->count; i++)
        alive -= m->nodes[i].id != 0;
    assert_int_equal(alive, 0);
    for (char comment[] = "# c1"; comment[3] <= '4'; comment[3]++)
        assert_true(strstr(text, comment) && !strstr(strstr(text, comment) + 1, comment));
}

static uint64_t hash_of_cook(qn_context *ctx, qn_graph *graph)
{
    qn_snapshot *geo;
    assert_ok(ctx, qn_graph_cook(ctx, graph, 0, &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static uint64_t hash_of_text(qn_context *ctx, const char *text)
{
    qn_graph *graph;
    assert_ok(ctx, qn_graph_load_text(ctx, "", text, strlen(text), &graph));
    uint64_t hash = hash_of_cook(ctx, graph);
    qn_graph_destroy(graph);
    return hash;
}

static void check_cook(model *m, qn_graph *graph)
{
    static char expression[1 << 20];
    const char *text = qn_draft_text(m->draft);
    assert_ok(m->ctx, qn_graph_reload(m->ctx, graph, text, strlen(text)));
    write_model(m, expression, find(m, m->output));
    assert_int_equal(hash_of_cook(m->ctx, graph), hash_of_text(m->ctx, text));
    assert_int_equal(hash_of_cook(m->ctx, graph), hash_of_text(m->ctx, expression));
}

static void start_model(model *m, const char *text)
{
    assert_ok(m->ctx, qn_draft_create(m->ctx, "", text, strlen(text), &m->draft));
    qn_draft_item item;
    for (int32_t i = 0; qn_draft_item_at(m->draft, i, &item) && item.kind == QN_DRAFT_NODE; i++) {
        node *n = &m->nodes[m->count++];
        *n = (node){item.id, .input_count = item.input_count};
        (void)snprintf(n->op, sizeof n->op, "%s", item.op);
        memcpy(n->inputs, item.inputs, (size_t)item.input_count * sizeof(int32_t));
        if (item.argument_count > 0)
            (void)snprintf(n->value, sizeof n->value, "%s: %s", item.arguments->name, item.arguments->expression);
        m->output = item.id;
    }
}

static void edits_agree_with_a_model_and_keep_comments_and_positions(void **state)
{
    for (int32_t round = 0; round < 300; round++) {
        const char *text = layouts[round % COUNT_OF(layouts)];
        model m = {*state, .seed = (uint64_t)round};
        qn_graph *graph;
        start_model(&m, text);
        assert_ok(m.ctx, qn_graph_load_text(m.ctx, "", text, strlen(text), &graph));
        for (int32_t step = 1; step <= 24; step++) {
            edit_at_random(&m);
            check_items(&m);
            if (step % 4 == 0) {
                fill_gaps(&m);
                check_cook(&m, graph);
            }
        }
        qn_graph_destroy(graph);
        qn_draft_destroy(m.draft);
    }
}

/* Renaming there and back goes through every step of an edit. */
static void assert_text_survives(qn_context *ctx, const char *text)
{
    qn_graph_draft *draft;
    qn_draft_item item;
    assert_ok(ctx, qn_draft_create(ctx, "", text, strlen(text), &draft));
    for (int32_t i = 0; i < 20 && qn_draft_item_at(draft, i, &item); i++) {
        char name[256];
        (void)snprintf(name, sizeof name, "%s", item.name);
        if (name[0] && item.kind == QN_DRAFT_NODE) {
            assert_ok(ctx, qn_draft_rename(ctx, draft, item.id, "another_name"));
            assert_ok(ctx, qn_draft_rename(ctx, draft, item.id, name));
        }
    }
    assert_string_equal(qn_draft_text(draft), text);
    qn_draft_destroy(draft);
}

static void text_comes_back_byte_for_byte(void **state)
{
    static const char *const wildcards[] = {"../examples/*.quoin", "graph/*/*.quoin", "graph/*/*/*.quoin"};
    for (int32_t i = 0; i < COUNT_OF(layouts); i++)
        assert_text_survives(*state, layouts[i]);
    for (int32_t i = 0; i < COUNT_OF(wildcards); i++) {
        glob_t files = test_files(wildcards[i]);
        for (size_t j = 0; j < files.gl_pathc; j++) {
            char *text = text_of_file(files.gl_pathv[j]);
            assert_text_survives(*state, text);
            free(text);
        }
        globfree(&files);
    }
}

static qn_status edit_in_turn(qn_context *ctx, qn_graph_draft *draft, int32_t turn)
{
    int32_t a = qn_draft_find(draft, 0, "a"), b = qn_draft_find(draft, 0, "b"), id;
    switch (turn) {
    case 0:
        return qn_draft_move(ctx, draft, b, 1, 2);
    case 1:
        return qn_draft_add(ctx, draft, 0, QN_DRAFT_PARAM, "p", "1 + 1", &id);
    case 2:
        return qn_draft_connect(ctx, draft, b, 0, a);
    case 3:
        return qn_draft_bypass(ctx, draft, b, true);
    case 4:
        return qn_draft_set_value(ctx, draft, a, "size", &(qn_value){QN_INT, 0, &turn});
    case 5:
        return qn_draft_add_text(ctx, draft, 0, "c = merge(d)\nd = box()");
    case 6:
        return qn_draft_rename(ctx, draft, a, "first");
    default:
        return qn_draft_remove(ctx, draft, b);
    }
}

static qn_status edit_all(qn_context *ctx, void *user)
{
    (void)user;
    qn_graph_draft *draft = NULL;
    qn_status status = qn_draft_create(ctx, "", layouts[0], strlen(layouts[0]), &draft);
    for (int32_t turn = 0; status == QN_OK && turn < 8; turn++) {
        const char *before = qn_draft_text(draft);
        status = edit_in_turn(ctx, draft, turn);
        assert_true(status == QN_OK || qn_draft_text(draft) == before);
    }
    qn_draft_destroy(draft);
    return status;
}

static void running_out_of_memory_changes_nothing(void **state)
{
    (void)state;
    fail_each_allocation(edit_all, NULL);
}

static void a_pipe_of_twenty_thousand_nodes_is_edited(void **state)
{
    enum { COUNT = 20000 };
    static char text[COUNT * 32];
    char *end = stpcpy(text, "out box()");
    for (int32_t i = 0; i < COUNT; i++)
        end = stpcpy(end, "\n | merge() #@ 1 2");
    qn_context *ctx = *state;
    qn_graph_draft *draft;
    qn_draft_item early, late;
    assert_ok(ctx, qn_draft_create(ctx, "", text, strlen(text), &draft));
    assert_true(qn_draft_item_at(draft, 5000, &early) && qn_draft_item_at(draft, 15000, &late));
    assert_ok(ctx, qn_draft_connect(ctx, draft, late.id, 0, early.id));
    assert_fails(ctx, qn_draft_connect(ctx, draft, early.id, 1, late.id), QN_ERROR_ARGUMENT, "cycle");
    assert_ok(ctx, qn_draft_remove(ctx, draft, early.id));
    assert_true(qn_draft_get(draft, late.id, &late));
    assert_int_equal(late.inputs[0], early.id - 1);

    /* All but the box and the last two. */
    static int32_t ids[COUNT];
    for (int32_t i = 0; i < COUNT - 3; i++)
        ids[i] = qn_draft_item_at(draft, i + 1, &late) ? late.id : 0;
    assert_ok(ctx, qn_draft_bypass_many(ctx, draft, ids, COUNT - 3, true));
    assert_ok(ctx, qn_draft_remove_many(ctx, draft, ids, COUNT - 3));
    assert_true(qn_draft_item_at(draft, 1, &late) && !qn_draft_item_at(draft, 4, &early));
    assert_int_equal(late.inputs[0], 1);
    qn_draft_destroy(draft);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(edits_agree_with_a_model_and_keep_comments_and_positions),
        TEST(text_comes_back_byte_for_byte),
        TEST(running_out_of_memory_changes_nothing),
        TEST(a_pipe_of_twenty_thousand_nodes_is_edited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
