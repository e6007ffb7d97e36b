/* Building and editing graphs. A draft holds the text of a graph, which must parse but need not load: a node may lack
 * an input while it is being wired. An edit changes only the text that it must, and one that fails changes nothing.
 * To cook, hand qn_draft_text() to qn_graph_reload(). docs/graph-editing.md has a whole program.
 * One caller uses a draft at a time. What a draft lends is valid until its next edit, and may be passed to that edit.
 */
#ifndef QUOIN_GRAPH_EDIT_H
#define QUOIN_GRAPH_EDIT_H

#include "op.h"

typedef struct qn_graph_draft qn_graph_draft;

/* `name` appears in errors. `text` is copied, needs no zero at its end, and may be null if `size` is 0. */
QN_API qn_status qn_draft_create(qn_context *ctx, const char *name, const char *text, size_t size,
                                 qn_graph_draft **draft);

/* `draft` may be null. */
QN_API void qn_draft_destroy(qn_graph_draft *draft);

/* Every byte, with any byte order mark. Offsets count from after that mark, as in qn_graph_text(). */
QN_API const char *qn_draft_text(const qn_graph_draft *draft);

/* For typing, undo and redo. An item keeps its id if it keeps its name, or lies outside the stretch that differs. */
QN_API qn_status qn_draft_set_text(qn_context *ctx, qn_graph_draft *draft, const char *text, size_t size);

/* Items. An id is above 0, lasts as long as its item, and is never used again. Where a def's id is asked for, 0 is the
 * top level. */

typedef uint32_t qn_draft_kind;
enum {
    QN_DRAFT_NODE,   /* a call of an operator or def, or `switch`, `foreach` or `repeat` */
    QN_DRAFT_INPUT,  /* of the graph or of a def */
    QN_DRAFT_OUTPUT, /* has one input */
    QN_DRAFT_ALIAS,  /* a second name for geometry, as in `b = a`; has one input */
    QN_DRAFT_PARAM,  /* of the graph or of a def; its one argument, named "", is its default */
    QN_DRAFT_VALUE,  /* as in `h = floors * 3`; has one argument, named "" */
    QN_DRAFT_DEF,
    QN_DRAFT_USE, /* its name is the path */
};

typedef struct qn_draft_argument {
    const char *name;
    const char *expression; /* as it is written */
    qn_value value;         /* if the expression only spells one out, so that a control can show it; else type 0 */
    qn_param_kind kind;     /* of a param with that default; QN_PARAM_ANY for type 0 */
    int32_t padding;
} qn_draft_argument;

/* No text is null; what an item lacks is empty. */
typedef struct qn_draft_item {
    const char *name;
    const char *op;      /* what a node calls */
    const char *help;    /* of a param or def */
    const char *clauses; /* of a param, as written: `range(1, 40)` and the like */
    const qn_draft_argument *arguments;
    const int32_t *inputs; /* ids; 0 for one that is not connected */
    const int32_t *reads;  /* ids of the geometry, params and values that the arguments read; unordered, may repeat */
    int32_t argument_count, input_count, read_count;
    int32_t id;
    int32_t def; /* the id of the one that it is in */
    qn_draft_kind kind;
    int32_t begin, end; /* of its text, which includes the nodes that are written inside it or piped into it */
    int32_t line;       /* from 1; for a node, that of its operator's name */
    int32_t graph_node; /* its index for qn_graph_node_at() once this text is loaded; -1 unless it is a node */
    int32_t is_bypassed;
    int32_t has_position;
    float position[2];
} qn_draft_item;

/* Both return 0, and write nothing, if there is no such item. Count `index` up from 0 to list all. */
QN_API int32_t qn_draft_item_at(const qn_graph_draft *draft, int32_t index, qn_draft_item *item);
QN_API int32_t qn_draft_get(const qn_graph_draft *draft, int32_t id, qn_draft_item *item);

/* Each of these gives an id, or 0. */

/* What `name` stands for in `def`; failing that, the def or the output of that name. */
QN_API int32_t qn_draft_find(const qn_graph_draft *draft, int32_t def, const char *name);

/* The innermost item at an offset, such as that of a qn_graph_node, or at the line and column of a qn_error. */
QN_API int32_t qn_draft_find_offset(const qn_graph_draft *draft, int32_t offset);
QN_API int32_t qn_draft_find_place(const qn_graph_draft *draft, int32_t line, int32_t column);

/* An output, or the item that serves as one where there is no `out`. An edit that would make another item serve
 * writes an `out` for this one. */
QN_API int32_t qn_draft_main_output(const qn_graph_draft *draft, int32_t def);

/* Every edit reads the whole text again. A call whose name ends in `_many` does that as seldom for `count` items as for
 * one, and changes all or none. */

/* Adding and removing */

/* `text` is a node's operator, or the expression of a param or value; the other kinds ignore it, and it may be null.
 * With an empty `name`, a node is named after its operator, and an output is the main one. No alias can be added. */
QN_API qn_status qn_draft_add(qn_context *ctx, qn_graph_draft *draft, int32_t def, qn_draft_kind kind, const char *name,
                              const char *text, int32_t *id);

/* Adds statements that define nodes, aliases and values, with their comments and positions. Their names must be free.
 */
QN_API qn_status qn_draft_add_text(qn_context *ctx, qn_graph_draft *draft, int32_t def, const char *text);

/* What read the item reads its first input instead. If it has none, the inputs that it fed are disconnected, and any
 * other use of it fails with QN_ERROR_IN_USE. Comments stay, but for a param's help and those inside a def. */
QN_API qn_status qn_draft_remove(qn_context *ctx, qn_graph_draft *draft, int32_t id);

/* Readers get the nearest first input that stays. The items may use each other, and come in any order. */
QN_API qn_status qn_draft_remove_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count);

/* Wiring */

/* Feeds input number `input` of a node, output or alias from `source`, or disconnects it if that is 0. What fed it
 * before stays in the graph. A `merge` closes up; any other gap is written `_`. A cycle is QN_ERROR_ARGUMENT. */
QN_API qn_status qn_draft_connect(qn_context *ctx, qn_graph_draft *draft, int32_t id, int32_t input, int32_t source);

/* A bypassed node passes on its first input, or empty geometry if it has none. */
QN_API qn_status qn_draft_bypass(qn_context *ctx, qn_graph_draft *draft, int32_t id, int32_t is_bypassed);
QN_API qn_status qn_draft_bypass_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count,
                                      int32_t is_bypassed);

/* Changing */

/* Spells out the value, whose numbers must be finite, so that it reads back the same. Type 0 clears the argument. */
QN_API qn_status qn_draft_set_value(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *argument,
                                    const qn_value *value);

/* `text` must be exactly one expression. Comments before and after it are left out. */
QN_API qn_status qn_draft_set_expression(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *argument,
                                         const char *text);

/* Renames its uses too, and changes the path of a `use`. Fails with QN_ERROR_IN_USE for a param that ch() reads. */
QN_API qn_status qn_draft_rename(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *name);
QN_API qn_status qn_draft_rename_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count,
                                      const char *const *names);

/* For a node, an input or an output. `positions` has an x and a y for each. */
QN_API qn_status qn_draft_move(qn_context *ctx, qn_graph_draft *draft, int32_t id, float x, float y);
QN_API qn_status qn_draft_move_many(qn_context *ctx, qn_graph_draft *draft, const int32_t *ids, int32_t count,
                                    const float *positions);

/* Gives a param the `min`, `max`, `menu` and `role` of `like`, whose other fields are not read. */
QN_API qn_status qn_draft_set_clauses(qn_context *ctx, qn_graph_draft *draft, int32_t id, const qn_param *like);

/* For a param or a def: one line, which may be empty. */
QN_API qn_status qn_draft_set_help(qn_context *ctx, qn_graph_draft *draft, int32_t id, const char *help);

#endif
