#include "support/cook.h"

#include <math.h>
#include <stdio.h>

static qn_context *ctx;
static qn_graph_draft *draft;

#define DRAFT_TEST(name) cmocka_unit_test_setup_teardown(name, open_draft, close_draft)
#define assert_text(wanted) assert_string_equal(qn_draft_text(draft), wanted)
#define EDIT(verb, ...) assert_ok(ctx, qn_draft_##verb(ctx, draft, __VA_ARGS__))

/* A failed edit must leave the very same text. */
#define REFUSED(status, words, verb, ...)                                           \
    do {                                                                            \
        const char *before = qn_draft_text(draft);                                  \
        assert_fails(ctx, qn_draft_##verb(ctx, draft, __VA_ARGS__), status, words); \
        assert_ptr_equal(qn_draft_text(draft), before);                             \
    } while (0)

static int open_draft(void **state)
{
    int result = open_test_context(state);
    ctx = *state;
    assert_ok(ctx, qn_draft_create(ctx, "g.quoin", NULL, 0, &draft));
    return result;
}

static int close_draft(void **state)
{
    qn_draft_destroy(draft);
    return close_test_context(state);
}

static void start(const char *text)
{
    EDIT(set_text, text, strlen(text));
}

static int32_t named(const char *name)
{
    return qn_draft_find(draft, 0, name);
}

/* The item where `words` first stand. */
static int32_t at(const char *words)
{
    return qn_draft_find_offset(draft, (int32_t)(strstr(qn_draft_text(draft), words) - qn_draft_text(draft)));
}

static qn_draft_item get(int32_t id)
{
    qn_draft_item item;
    assert_true(qn_draft_get(draft, id, &item));
    return item;
}

static int32_t add(int32_t def, qn_draft_kind kind, const char *name, const char *text)
{
    int32_t id;
    EDIT(add, def, kind, name, text, &id);
    return id;
}

static qn_graph *load(void)
{
    qn_graph *graph;
    assert_ok(ctx, qn_graph_load_text(ctx, "g.quoin", qn_draft_text(draft), strlen(qn_draft_text(draft)), &graph));
    return graph;
}

static void assert_cooks_like(const char *text)
{
    assert_int_equal(hash_of(ctx, cook(ctx, qn_draft_text(draft))), hash_of(ctx, cook(ctx, text)));
}

static void a_draft_lists_what_it_holds(void **state)
{
    (void)state;
    start("use \"parts.quoin\"\nparam n = 4 range(1, 40) # How many. #@ 1 2\ninput lot #@ 5 -6.5\n"
          "def f(g, h: 3.0) { out g | transform(scale: h) }\nbase = box()\n"
          "top = base\n  | merge(lot, _, x: npoints(base) + n) #@ 7 8\nout top");
    qn_draft_item item;
    assert_true(qn_draft_item_at(draft, 0, &item));
    assert_int_equal(item.kind, QN_DRAFT_USE);
    assert_string_equal(item.name, "parts.quoin");
    item = get(named("n"));
    assert_string_equal(item.help, "How many.");
    assert_string_equal(item.clauses, "range(1, 40)");
    assert_string_equal(item.arguments[0].expression, "4");
    assert_true(get(named("lot")).position[1] == -6.5F);
    assert_int_equal(get(at("transform")).def, named("f"));
    assert_int_equal(get(at("transform")).reads[0], qn_draft_find(draft, named("f"), "h"));
    item = get(named("top"));
    assert_string_equal(item.op, "merge");
    assert_int_equal(item.line, 7);
    assert_true(item.has_position && item.position[0] == 7);
    assert_int_equal(item.input_count, 3);
    assert_memory_equal(item.inputs, ((int32_t[]){named("base"), named("lot"), 0}), 3 * sizeof(int32_t));
    assert_int_equal(item.read_count, 2);
    assert_memory_equal(item.reads, ((int32_t[]){named("n"), named("base")}), 2 * sizeof(int32_t));
    assert_string_equal(item.arguments[0].name, "x");
    assert_string_equal(item.arguments[0].expression, "npoints(base) + n");
    assert_int_equal(get(qn_draft_main_output(draft, 0)).inputs[0], item.id);
    assert_false(qn_draft_item_at(draft, 11, &item));
}

static void an_argument_that_is_spelt_out_has_its_value(void **state)
{
    (void)state;
    start("w = wrangle(a: -2, b: {1, -0.5}, c: 'x\\n', d: true, e: ramp({0, 1}, {1, -3}), f: 1 + 1, g: {1, PI})");
    const qn_draft_argument *arguments = get(named("w")).arguments;
    const qn_param_kind kinds[] = {QN_PARAM_INT,  QN_PARAM_VECTOR2, QN_PARAM_STRING, QN_PARAM_BOOL,
                                   QN_PARAM_RAMP, QN_PARAM_ANY,     QN_PARAM_ANY};
    const qn_type types[] = {QN_INT, QN_FLOAT2, QN_STRING, QN_INT, QN_FLOAT2 | QN_ARRAY, 0, 0};
    for (int32_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_int_equal(arguments[i].kind, kinds[i]);
        assert_int_equal(arguments[i].value.type, types[i]);
    }
    assert_int_equal(*(const int32_t *)arguments[0].value.data, -2);
    assert_memory_equal(arguments[1].value.data, ((float[]){1, -0.5F}), 2 * sizeof(float));
    assert_string_equal(arguments[2].value.data, "x\n");
    assert_int_equal(arguments[4].value.count, 2);
    assert_memory_equal(arguments[4].value.data, ((float[]){0, 1, 1, -3}), 4 * sizeof(float));
}

static void nodes_and_errors_of_the_loaded_graph_map_to_items(void **state)
{
    (void)state;
    start("a = merge(sphere(), box() | transform(scale: npoints(grid())))\nout a | normals()");
    EDIT(bypass, at("box"), true);
    EDIT(bypass, at("normals"), true);
    qn_graph *graph = load();
    qn_draft_item item;
    qn_graph_node node;
    for (int32_t i = 0; qn_draft_item_at(draft, i, &item) && item.kind == QN_DRAFT_NODE; i++) {
        assert_true(qn_graph_node_at(graph, item.graph_node, &node));
        assert_string_equal(node.op->name, item.is_bypassed ? "switch" : item.op);
        assert_int_equal(qn_draft_find_offset(draft, node.offset), item.id);
    }
    const char *text = "a = box()\r\nb = a | group(name: \"éééé\") | transform(sale: 2) | normals()";
    start(text);
    assert_fails(ctx, qn_graph_reload(ctx, graph, text, strlen(text)), QN_ERROR_NOT_FOUND, "sale");
    const qn_error *error = qn_context_error(ctx);
    assert_int_equal(qn_draft_find_place(draft, error->line, error->column), at("transform"));
    qn_graph_destroy(graph);
}

static void a_whole_graph_is_built_from_nothing(void **state)
{
    (void)state;
    start("quoin 1\n");
    int32_t out = add(0, QN_DRAFT_OUTPUT, "", NULL), collider = add(0, QN_DRAFT_OUTPUT, "collider", NULL);
    int32_t both = add(0, QN_DRAFT_NODE, "", "merge"), paint = add(0, QN_DRAFT_NODE, "tower", "wrangle");
    int32_t loop = add(0, QN_DRAFT_NODE, "", "repeat"), base = add(0, QN_DRAFT_NODE, "base", "box");
    int32_t def = add(0, QN_DRAFT_DEF, "storey", NULL), lot = add(0, QN_DRAFT_INPUT, "lot", NULL);
    int32_t floors = add(0, QN_DRAFT_PARAM, "floors", "4");
    add(0, QN_DRAFT_PARAM, "width", "6.0");
    EDIT(set_clauses, add(0, QN_DRAFT_PARAM, "tint", "{1, 1, 1}"), &(qn_param){.role = QN_ROLE_COLOR});
    EDIT(set_clauses, floors, &(qn_param){.min = 1, .max = 40});
    EDIT(set_help, floors, "How many storeys.");
    int32_t below = add(def, QN_DRAFT_INPUT, "below", NULL), lift = add(def, QN_DRAFT_NODE, "", "transform");
    add(def, QN_DRAFT_PARAM, "height", "3.0");
    add(def, QN_DRAFT_PARAM, "index", "0");
    EDIT(connect, lift, 0, below);
    EDIT(set_expression, lift, "translate", "{0, height, 0}");
    EDIT(set_expression, base, "size", "{width, 1, width * 0.6}");
    EDIT(set_expression, loop, "body", "storey");
    EDIT(set_expression, loop, "count", "floors");
    EDIT(set_value, loop, "height", &(qn_value){QN_FLOAT, 0, &(float){2.8F}});
    EDIT(set_value, paint, "code", &(qn_value){QN_STRING, 0, "float y = @P.y;\n@Cd = y;"});
    EDIT(connect, both, 1, lot);
    EDIT(connect, both, 0, paint);
    EDIT(connect, paint, 0, loop);
    EDIT(connect, loop, 0, base);
    EDIT(connect, out, 0, both);
    EDIT(connect, collider, 0, paint);
    add(0, QN_DRAFT_USE, "parts.quoin", NULL);
    assert_text("quoin 1\nuse \"parts.quoin\"\nparam floors = 4 range(1, 40) # How many storeys.\nparam width = 6.0\n"
                "param tint = {1, 1, 1} as color\ninput lot\n"
                "def storey(below, height: 3.0, index: 0) {\n"
                "    transform1 = transform(below, translate: {0, height, 0})\n}\n"
                "base = box(size: {width, 1, width * 0.6})\n"
                "repeat1 = repeat(base, body: storey, count: floors, height: 2.8)\n"
                "tower = wrangle(repeat1, code: \"\"\"float y = @P.y;\n@Cd = y;\"\"\")\n"
                "merge1 = merge(tower, lot)\nout merge1\nout collider = tower\n");
    EDIT(remove, at("use"));
    assert_int_equal(qn_snapshot_count(cook(ctx, qn_draft_text(draft)), QN_POINT), 8);
}

static void connecting_splits_a_pipe_and_keeps_what_was_there(void **state)
{
    (void)state;
    start("s = sphere()\r\nout box() # first #@ 1 1, 2 2\r\n  | normals() # second #@ 3 3\r\n  | fuse()\r\n");
    int32_t box = at("box"), normals = at("normals");
    EDIT(connect, at("fuse"), 0, named("s"));
    assert_text("s = sphere()\r\nnormals1 = box() # first #@ 2 2\r\n  | normals() # second #@ 3 3\r\n"
                "out s #@ 1 1\r\n  | fuse()\r\n");
    assert_int_equal(named("normals1"), normals);
    assert_int_equal(get(normals).inputs[0], box);

    start("out merge(box(), normals(grid()))");
    EDIT(connect, at("merge"), 2, at("grid"));
    assert_text("grid1 = grid()\nout merge(box(), normals(grid1), grid1)");
}

static void connecting_moves_up_what_is_needed(void **state)
{
    (void)state;
    start("# Title\na = merge()\nother = grid()\nparam p = 1\n# Round.\nb = sphere() # here\nc = b | fuse(); out a\n");
    EDIT(connect, named("a"), 0, named("c"));
    assert_text(
        "# Title\nparam p = 1\n# Round.\nb = sphere() # here\nc = b | fuse()\na = merge(c)\nother = grid()\nout a\n");

    start("def f() { out merge() }\nb = box()\nout f()");
    EDIT(connect, at("merge"), 0, named("b"));
    assert_text("b = box()\ndef f() { out merge(b) }\nout f()");
}

static void cycles_and_hidden_names_are_refused(void **state)
{
    (void)state;
    start("a = merge() | fuse()\nb = box(size: npoints(a))\ndef f(b) { x = merge(b) }\nout f(b)");
    REFUSED(QN_ERROR_ARGUMENT, "cycle", connect, at("merge"), 0, named("a"));
    REFUSED(QN_ERROR_ARGUMENT, "cycle", connect, at("merge"), 0, named("b"));
    REFUSED(QN_ERROR_ARGUMENT, "cycle", connect, at("merge"), 0, at("merge"));
    REFUSED(QN_ERROR_ARGUMENT, "cycle", connect, at("merge(b"), 1, get(at("out")).inputs[0]);
    REFUSED(QN_ERROR_ARGUMENT, "cycle", set_expression, named("a"), "distance", "npoints(b)");
    REFUSED(QN_ERROR_ARGUMENT, "something else", connect, at("merge(b"), 1, named("b"));
    REFUSED(QN_ERROR_ARGUMENT, "inside a def", connect, at("merge"), 0, at("merge(b"));
    REFUSED(QN_ERROR_NOT_FOUND, "no item", connect, 999, 0, 0);
}

static void disconnecting_leaves_a_gap_only_where_order_matters(void **state)
{
    (void)state;
    start("a = box()\nm = a | merge(a, a)\nr = ray(a, a, samples: 1)\nout m");
    EDIT(connect, named("m"), 0, 0);
    EDIT(connect, named("r"), 0, 0);
    assert_text("a = box()\nm = merge(a, a)\nr = ray(_, a, samples: 1)\nout m");
    EDIT(connect, named("m"), 1, 0);
    EDIT(connect, named("r"), 1, 0);
    EDIT(connect, at("out"), 0, 0);
    assert_text("a = box()\nm = merge(a)\nr = ray(samples: 1)\nout _");
}

static void removing_heals_the_wire(void **state)
{
    (void)state;
    start("a = box()\n  | fuse() # why #@ 1 2\n  | normals()\nb = merge(a, grid()) # both\nout sphere(radius: "
          "npoints(b))");
    EDIT(remove, at("fuse"));
    EDIT(remove, named("b"));
    assert_text("a = box()\n  # why\n  | normals()\ngrid1 = grid()\n# both\nout sphere(radius: npoints(a))");
    EDIT(remove, named("a"));
    assert_text("a = box()\n  # why\ngrid1 = grid()\n# both\nout sphere(radius: npoints(a))");
    REFUSED(QN_ERROR_IN_USE, "g.quoin:5:28", remove, named("a"));

    start("a = box(); out merge(a, fuse(grid()), a)");
    EDIT(remove, named("a"));
    EDIT(remove, at("fuse"));
    assert_text("out merge(grid())");
    start("a = box() | fuse(distance: npoints(a))");
    EDIT(remove, named("a"));
    assert_text("a = box()");
    start("box(size: npoints(grid()))");
    REFUSED(QN_ERROR_IN_USE, "expression", remove, at("grid"));
}

#define IDS(...) (int32_t[]){__VA_ARGS__}, COUNT_OF(((int32_t[]){__VA_ARGS__}))

static void items_that_use_each_other_are_removed_together(void **state)
{
    (void)state;
    start("param k = 1\nh = k * 2\na = box() | wrangle(code: '@P *= ch(\"k\");') | fuse()\nb = normals(a)\n"
          "c = transform(b, translate: h)\nout merge(c, b)\n");
    REFUSED(QN_ERROR_IN_USE, "'k' is still read", remove_many, IDS(named("k"), named("h"), named("c")));
    REFUSED(QN_ERROR_NOT_FOUND, "99", remove_many, IDS(named("c"), 99));
    EDIT(remove_many, IDS(named("k"), named("b"), named("h"), at("wrangle"), named("c"), named("a"), named("b")));
    assert_text("a = box()\nout merge(a, a)\n");

    start("def f(a, b, k: 1, # help\n m: 2) {\n    c = fuse(a)\n    grid()\n    normals(c)\n}\ndef g(x) { fuse(x) }\n");
    EDIT(remove_many, IDS(at("k:"), at("b,"), at("m:"), at("normals"), named("g"), at("fuse(x)")));
    assert_text("def f(a\n ) {\n    c = fuse(a)\n    grid()\n    out c\n}\n");

    start("a = fuse(b)\nb = fuse(a)\nout merge(a, box())");
    EDIT(remove_many, IDS(named("a"), named("b")));
    assert_text("out merge(box())");
}

static void a_bulk_edit_changes_all_or_none(void **state)
{
    (void)state;
    start("a = box()\nb = grid()\n");
    REFUSED(QN_ERROR_ARGUMENT, "'c' is already", rename_many, IDS(named("a"), named("b")), (const char *[]){"c", "c"});
    REFUSED(QN_ERROR_ARGUMENT, "one new name", rename_many, IDS(named("a"), named("a")), (const char *[]){"c", "d"});
    REFUSED(QN_ERROR_ARGUMENT, "finite", move_many, IDS(named("a"), named("b")), (float[]){1, 2, 3, INFINITY});
    assert_false(get(named("a")).has_position);
    REFUSED(QN_ERROR_ARGUMENT, "negative", bypass_many, NULL, -1, true);
    EDIT(remove_many, NULL, 0);
    EDIT(add_text, 0, "");
    assert_text("a = box()\nb = grid()\n");
}

static void statements_are_added_as_text(void **state)
{
    (void)state;
    start("def f(a) {\r\n    b = fuse(a); out b\r\n}\r\n");
    EDIT(add_text, named("f"), "c = merge(b, d) #@ 1 2\n\nd = box()\n  | fuse() # why\n");
    assert_text(
        "def f(a) {\r\n    b = fuse(a)\r\n    d = box()\r\n      | fuse() # why\r\n    c = merge(b, d) #@ 1 2\r\n"
        "; out b\r\n}\r\n");
    REFUSED(QN_ERROR_ARGUMENT, "'b' is already", add_text, named("f"), "b = box()");
    REFUSED(QN_ERROR_ARGUMENT, "'x' is already", add_text, 0, "x = box()\nx = box()");
    REFUSED(QN_ERROR_ARGUMENT, "cycle", add_text, 0, "x = fuse(y)\ny = fuse(x)");
    REFUSED(QN_ERROR_ARGUMENT, "text:2:1", add_text, 0, "x = box()\nout x");
    REFUSED(QN_ERROR_SYNTAX, "text:1:", add_text, named("f"), "} def g() {");
}

static void an_implied_output_stays_the_output(void **state)
{
    (void)state;
    start("box() | fuse()\n");
    add(0, QN_DRAFT_NODE, "", "grid");
    assert_text("fuse1 = box() | fuse()\ngrid1 = grid()\nout fuse1\n");
    start("a = box()\nb = grid()\nc = fuse(a)\n");
    EDIT(remove, named("c"));
    assert_text("a = box()\nb = grid()\nout a\n");
}

static void bypass_is_a_switch_that_comes_off_cleanly(void **state)
{
    (void)state;
    const char *text = "a = box()\nout a | transform(scale: 2) | merge(grid())";
    start(text);
    int32_t transform = at("transform"), grid = at("grid");
    EDIT(bypass, transform, true);
    EDIT(bypass, grid, true);
    assert_text("a = box()\nout switch(a, a | transform(scale: 2), index: false) | "
                "merge(switch(merge(), grid(), index: false))");
    assert_cooks_like("box() | merge(merge())");
    assert_true(get(transform).is_bypassed);
    EDIT(bypass, transform, false);
    EDIT(bypass, grid, false);
    assert_text(text);
}

static void arguments_are_set_and_cleared_in_place(void **state)
{
    (void)state;
    const qn_value none = {0};
    start("a = box(\n    size: 1 + # one\n        1,\n    center: 0,\n)\nparam p = 2.0\nb = a | transform(scale: 1, "
          "rotate: 2)");
    EDIT(set_value, named("a"), "center", &none);
    EDIT(set_expression, named("a"), "size", " p * 2 # dropped");
    EDIT(set_value, named("b"), "rotate", &none);
    EDIT(set_value, named("p"), "", &(qn_value){QN_FLOAT, 0, &(float){3}});
    assert_text("param p = 3.0\na = box(\n    # one\n    size: p * 2,\n)\nb = a | transform(scale: 1)");
    static const char *const not_one[] = {"", "1, center: 2", "1) | fuse(", "1\nout grid()", "1; 2", "\"open"};
    for (int32_t i = 0; i < COUNT_OF(not_one); i++)
        REFUSED(QN_ERROR_SYNTAX, "<expression>", set_expression, named("a"), "size", not_one[i]);
    REFUSED(QN_ERROR_ARGUMENT, "cannot be a name", set_expression, named("a"), "size: 1, center", "1");
    REFUSED(QN_ERROR_ARGUMENT, "finite", set_value, named("a"), "size", &(qn_value){QN_FLOAT, 0, &(float){NAN}});
}

static void a_param_keeps_its_kind(void **state)
{
    (void)state;
    start("param on = true\nparam r = ramp({0, 0}, {1, 1})");
    EDIT(set_value, named("on"), "", &(qn_value){QN_INT, 0, &(int32_t){0}});
    EDIT(set_value, named("r"), "", &(qn_value){QN_FLOAT2 | QN_ARRAY, 2, (float[]){0, 1, 1, 0.5F}});
    assert_text("param on = false\nparam r = ramp({0, 1}, {1, 0.5})");
}

static void renaming_respects_scopes(void **state)
{
    (void)state;
    start("param h = 1\nparam w = 2\ndef f(g, h: 2) { g | transform(scale: h * w) }\n"
          "box(size: h) | f(h: h) | repeat(body: f, count: 1, h: 3) # h");
    EDIT(rename, named("h"), "tall");
    EDIT(rename, qn_draft_find(draft, named("f"), "h"), "k");
    EDIT(rename, named("f"), "grow");
    EDIT(rename, at("box"), "base");
    assert_text("param tall = 1\nparam w = 2\ndef grow(g, k: 2) { g | transform(scale: k * w) }\n"
                "base = box(size: tall)\nbase | grow(k: tall) | repeat(body: grow, count: 1, k: 3) # h");
    REFUSED(QN_ERROR_ARGUMENT, "something else", rename, named("w"), "k");
    REFUSED(QN_ERROR_ARGUMENT, "something else", rename, at("k: 2"), "w");
    REFUSED(QN_ERROR_ARGUMENT, "something else", rename, at("k: 2"), "count");
    REFUSED(QN_ERROR_ARGUMENT, "already", rename, named("w"), "base");
    REFUSED(QN_ERROR_ARGUMENT, "already", rename, named("grow"), "box");
    REFUSED(QN_ERROR_ARGUMENT, "cannot be a name", rename, named("w"), "out");
    REFUSED(QN_ERROR_IN_USE, "'grow'", remove, named("grow"));
    REFUSED(QN_ERROR_IN_USE, "'k'", remove, at("k: 2"));
}

static void a_param_that_code_reads_stays(void **state)
{
    (void)state;
    start("param up = 1.0\nparam u = 1 # Unused.\nbox() | wrangle(code: \"@P.y += chf(\\\"up\\\");\")");
    REFUSED(QN_ERROR_IN_USE, "'up'", rename, named("up"), "lift");
    REFUSED(QN_ERROR_IN_USE, "'up'", remove, named("up"));
    EDIT(remove, named("u"));
    assert_null(strstr(qn_draft_text(draft), "Unused"));
}

static void positions_share_a_line_and_stay_out_of_help(void **state)
{
    (void)state;
    start("def f(g, h: 1) { # Help.\n  g | wrangle(code: \"\"\"\n# x\n\"\"\") | fuse()\n}\nbox()  #@P is no position");
    EDIT(move, at("g,"), 0.5F, -40);
    EDIT(move, at("fuse"), 120, 1e-7F);
    EDIT(move, at("box"), 1, 2);
    EDIT(set_help, named("f"), "Other.");
    assert_text(
        "def f(g, h: 1) { # Other. #@ 0.5 -40\n  g | wrangle(code: \"\"\"\n# x\n\"\"\") | fuse() #@ _, 120 1e-7\n}\n"
        "box()  #@P is no position #@ 1 2");
    assert_string_equal(get(named("f")).help, "Other.");
    REFUSED(QN_ERROR_ARGUMENT, "one line", set_help, named("f"), "a\nout box()");
    REFUSED(QN_ERROR_ARGUMENT, "position", set_help, named("f"), "a #@ 1 2");
}

static void the_parameters_of_a_def_keep_their_help(void **state)
{
    (void)state;
    start("def f(a: 1, b: \"x\") { box() }\nparam p = 1; f()");
    EDIT(set_help, at("b:"), "Second.");
    add(named("f"), QN_DRAFT_PARAM, "c", "2");
    EDIT(set_clauses, at("b:"), &(qn_param){.menu = (const char *[]){"x", "y\"", NULL}});
    EDIT(set_help, named("p"), "Top.");
    assert_text(
        "def f(a: 1, b: \"x\" menu(\"x\", \"y\\\"\"), # Second.\n    c: 2) { box() }\nparam p = 1; # Top.\nf()");
    qn_graph_destroy(load());
    EDIT(remove, at("b:"));
    EDIT(set_help, named("p"), "");
    assert_text("def f(a: 1,\n    c: 2) { box() }\nparam p = 1;\nf()");
}

static void typing_keeps_ids(void **state)
{
    (void)state;
    start("a = box()\nb = grid() | fuse()\nout merge(a, b)");
    int32_t a = named("a"), b = named("b"), merge = at("merge");
    start("b = sphere() | fuse()\na = box(size: 2)\nout merge(a, b)");
    assert_true(named("a") == a && named("b") == b && at("merge") == merge);
    REFUSED(QN_ERROR_SYNTAX, "version 2", set_text, "quoin 2", 7);
}

static void assert_reads_back(qn_value value, size_t size)
{
    EDIT(set_value, named("p"), "", &value);
    qn_graph *graph = load();
    qn_graph_param param;
    assert_true(qn_graph_param_at(graph, 0, &param));
    assert_int_equal(param.initial.type, value.type);
    assert_memory_equal(param.initial.data, value.data, size);
    qn_graph_destroy(graph);
}

static void values_read_back_to_the_same_bits(void **state)
{
    (void)state;
    static const char *const pieces[] = {"\"", "\"\"\"", "\\", "\n",   "\n", "\r", "#@ 1 2",
                                         "'",  "\x01",   "7",  "\xff", "é",  "\t", ")"};
    uint64_t seed = 1;
    start("param p = 0\r\nbox()");
    for (int32_t round = 0; round < 400; round++) {
        char text[64] = "", *end = text;
        for (int32_t count = random_below(&seed, 6); count > 0; count--)
            end = stpcpy(end, pieces[random_below(&seed, COUNT_OF(pieces))]);
        assert_reads_back((qn_value){QN_STRING, 0, text}, strlen(text) + 1);
        uint32_t bits[6];
        for (int32_t i = 0; i < COUNT_OF(bits); i++)
            bits[i] = random_bits(&seed) & ~(1U << (23 + round % 8));
        assert_reads_back((qn_value){QN_INT, 0, bits}, 4);
        assert_reads_back((qn_value){QN_FLOAT, 0, bits}, 4);
        assert_reads_back((qn_value){QN_FLOAT3 | QN_ARRAY, 2, bits}, 24);
    }
    assert_reads_back((qn_value){QN_INT, 0, &(int32_t){INT32_MIN}}, 4);
    assert_reads_back((qn_value){QN_FLOAT3, 0, (float[]){-0.0F, 3e9F, 16777216}}, 12);
    assert_reads_back((qn_value){QN_MATRIX3, 0, (float[9]){1, 2}}, 36);
    assert_reads_back((qn_value){QN_FLOAT | QN_ARRAY, 3, (float[]){1, 2, 3}}, 12);
    assert_reads_back((qn_value){QN_INT | QN_ARRAY, 2, (int32_t[]){1, INT32_MAX}}, 8);
    assert_reads_back((qn_value){QN_STRING | QN_ARRAY, 2, "a\0b"}, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DRAFT_TEST(a_draft_lists_what_it_holds),
        DRAFT_TEST(an_argument_that_is_spelt_out_has_its_value),
        DRAFT_TEST(nodes_and_errors_of_the_loaded_graph_map_to_items),
        DRAFT_TEST(a_whole_graph_is_built_from_nothing),
        DRAFT_TEST(connecting_splits_a_pipe_and_keeps_what_was_there),
        DRAFT_TEST(connecting_moves_up_what_is_needed),
        DRAFT_TEST(cycles_and_hidden_names_are_refused),
        DRAFT_TEST(disconnecting_leaves_a_gap_only_where_order_matters),
        DRAFT_TEST(removing_heals_the_wire),
        DRAFT_TEST(items_that_use_each_other_are_removed_together),
        DRAFT_TEST(a_bulk_edit_changes_all_or_none),
        DRAFT_TEST(statements_are_added_as_text),
        DRAFT_TEST(an_implied_output_stays_the_output),
        DRAFT_TEST(bypass_is_a_switch_that_comes_off_cleanly),
        DRAFT_TEST(arguments_are_set_and_cleared_in_place),
        DRAFT_TEST(a_param_keeps_its_kind),
        DRAFT_TEST(renaming_respects_scopes),
        DRAFT_TEST(a_param_that_code_reads_stays),
        DRAFT_TEST(positions_share_a_line_and_stay_out_of_help),
        DRAFT_TEST(the_parameters_of_a_def_keep_their_help),
        DRAFT_TEST(typing_keeps_ids),
        DRAFT_TEST(values_read_back_to_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
