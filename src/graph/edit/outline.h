/* An outline is one version of a draft's text, with where everything in it is. Each step of an edit makes a new one. */
#pragma once

#include "base/map.h"
#include "base/random.h"
#include "graph/load/grammar.h"
#include "lang/syntax/literal.h"
#include "quoin/graph_edit.h"

enum { QN_ABSENT = -1 }; /* for an index or an offset; as a scope, the top level */

typedef struct qn_position {
    float x, y;
    int32_t is_set;
} qn_position;

/* In the trees of an outline, geometry has QN_IS_GEOMETRY. The `sign` of a name is its mention, and that of a call
 * which is geometry is its entry. */
typedef struct qn_entry {
    qn_draft_item item;
    int32_t anchor;  /* the offset that the id goes with from one outline to the next */
    int32_t name_at; /* or absent */
    int32_t scope;   /* the entry of its def */
    int32_t statement;
    int32_t help_at;  /* where the comment that is its help would follow */
    qn_range inner;   /* a param's clauses, or what is between a def's parentheses */
    qn_syntax *tree;  /* a node's call, or the expression of another kind */
    qn_syntax *outer; /* the `switch` that bypasses a node, or else `tree` */
    qn_position position, written;
    bool is_wired;     /* a node that is written where an input is, rather than in an expression */
    bool has_new_gaps; /* for qn_close_gaps() */
} qn_entry;

/* A name that refers to something: in an expression, as a callee or as the label of a def's parameter. */
typedef struct qn_mention {
    const char *name;
    int32_t at;
    int32_t target; /* an entry, or absent */
    int32_t space;  /* where to look for it */
    int32_t reader; /* the entry whose input it is, or absent */
} qn_mention;

typedef struct qn_statement {
    qn_range text, mentions; /* a def's include those of its body */
    int32_t scope;
    int32_t entry; /* what it declares, or the node at its root; absent for the version line */
    qn_keyword keyword;
} qn_statement;

/* A line break inside a string ends no line. Each offset is `end` if the line lacks that part. */
typedef struct qn_line {
    int32_t begin, comment, positions, end;
    int32_t item_count;   /* of those that take a position */
    int32_t former_count; /* that its positions were written for, earlier in this edit */
} qn_line;

typedef struct qn_outline {
    qn_arena arena;
    const char *bytes; /* the source, with any byte order mark */
    qn_source source;
    const char *line_break;

    /* Blocks. Entries are in the loader's order. */
    qn_entry *entries;
    qn_mention *mentions;
    qn_statement *statements;
    qn_line *lines;
    qn_range *strings;
    int32_t entry_count, mention_count, statement_count, line_count, string_count;

    uint64_t *by_anchor; /* anchor and entry, packed and sorted */
    qn_map names, ids;   /* to entries */
    int32_t last_id;
} qn_outline;

/* Spaces of names, besides the scopes. The last holds every name that the text declares or mentions. */
enum { QN_SPACE_OF_DEFS = -2, QN_SPACE_OF_OUTPUTS = -3, QN_SPACE_OF_ALL = -4 };

typedef struct qn_outliner {
    qn_context *ctx;
    qn_outline *outline;
    const qn_outline *previous; /* may be null */
    qn_parser parser;
    int32_t scope, statement;
    int32_t graph_nodes;
} qn_outliner;

/* outline.c */

/* Gives a block whose entries have no ids yet. */
qn_status qn_read_outline(qn_context *ctx, const char *name, const char *text, size_t size, const qn_outline *previous,
                          qn_outline **outline);
qn_status qn_add_entry(qn_outliner *o, qn_draft_kind kind, int32_t anchor, int32_t *index);

/* mentions.c */

/* Each gives an entry, or absent. The second goes on from a def's scope to the top level. */
int32_t qn_declared(const qn_outline *outline, int32_t space, const char *name);
int32_t qn_resolve(const qn_outline *outline, int32_t space, const char *name);

/* The first to take a name keeps it. */
qn_status qn_declare(qn_outliner *o, int32_t space, const char *name, int32_t entry);

/* Finds the nodes and the mentions in a tree. */
qn_status qn_outline_tree(qn_outliner *o, qn_syntax *tree);
void qn_note_wire(qn_outline *outline, const qn_syntax *input, int32_t reader);

/* The entry that a name or a node's call stands for, or absent. */
int32_t qn_entry_of_tree(const qn_outline *outline, const qn_syntax *tree);

/* What is written for that input, or null. */
qn_syntax *qn_input_tree(const qn_entry *entry, int32_t input);

/* lines.c */

qn_status qn_read_lines(qn_context *ctx, qn_outline *outline);
const qn_line *qn_line_at(const qn_outline *outline, int32_t offset);

/* Both pass spaces and tabs. */
int32_t qn_skip_spaces(const qn_outline *outline, int32_t offset);
int32_t qn_skip_spaces_back(const qn_outline *outline, int32_t offset);

/* The offset of the first token from `offset` on. */
int32_t qn_token_after(const qn_outline *outline, int32_t offset);

/* list.c */

/* Gives ids to the entries that have none, and fills in the lists of all. */
qn_status qn_finish_outline(qn_context *ctx, qn_outline *outline);
qn_entry *qn_entry_with_id(const qn_outline *outline, int32_t id);
int32_t qn_main_output(const qn_outline *outline, int32_t def);

struct qn_graph_draft {
    qn_outline *outline;
};

static inline int32_t qn_id_of(const qn_outline *outline, int32_t entry)
{
    return entry == QN_ABSENT ? 0 : outline->entries[entry].item.id;
}

static inline int32_t qn_index_of(const qn_outline *outline, const qn_entry *entry)
{
    return entry ? (int32_t)(entry - outline->entries) : QN_ABSENT;
}

/* Where the name of such an item must be the only one. */
static inline int32_t qn_space_of(qn_draft_kind kind, int32_t scope)
{
    return kind == QN_DRAFT_DEF ? QN_SPACE_OF_DEFS : kind == QN_DRAFT_OUTPUT ? QN_SPACE_OF_OUTPUTS : scope;
}

static inline bool qn_gives_geometry(const qn_entry *entry)
{
    return entry->item.kind <= QN_DRAFT_ALIAS;
}

static inline bool qn_takes_position(const qn_entry *entry)
{
    return entry->item.kind <= QN_DRAFT_OUTPUT;
}

/* Whether it is all of a statement, or the root of one. */
static inline bool qn_has_statement(const qn_outline *outline, const qn_entry *entry)
{
    return outline->statements[entry->statement].entry == qn_index_of(outline, entry);
}

/* An input that is not connected is a name of underscores that stands for nothing. */
static inline bool qn_is_gap(const qn_outline *outline, const qn_syntax *tree)
{
    return tree->kind == QN_S_NAME && !tree->name[strspn(tree->name, "_")] &&
           outline->mentions[tree->sign].target == QN_ABSENT;
}
