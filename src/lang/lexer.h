/* Cuts text into tokens. Literals are spelt as in VEX. */
#pragma once

#include "lang/source.h"
#include "quoin/attrib.h"

/* A sign of one character, such as '+', is its own kind. */
typedef int32_t qn_token_kind;
enum {
    QN_TOKEN_END,
    QN_TOKEN_NAME = 256,
    QN_TOKEN_LITERAL,
    QN_TOKEN_EQUAL,
    QN_TOKEN_NOT_EQUAL,
    QN_TOKEN_LESS_EQUAL,
    QN_TOKEN_GREATER_EQUAL,
    QN_TOKEN_AND,
    QN_TOKEN_OR,
};

typedef struct qn_token {
    qn_token_kind kind;
    int32_t begin, end; /* offsets in the source */
    bool starts_line;
    const char *text; /* the spelling of a name or a sign */
    qn_value value;   /* a literal's */
} qn_token;

typedef struct qn_lexer {
    qn_context *ctx;
    const qn_source *source;
    qn_arena *arena; /* holds the text and values of tokens */
    int32_t offset;
    bool after_operand, after_negation; /* the lowest int can be written only after a negation */
} qn_lexer;

/* At the end of the text, gives QN_TOKEN_END again and again. */
qn_status qn_next_token(qn_lexer *lexer, qn_token *token);

/* The text of the comment that ends the line from `offset`, if no more than spaces and ';' come before it. */
qn_status qn_comment_after(const qn_lexer *lexer, int32_t offset, const char **comment);
