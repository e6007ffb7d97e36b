#include "lang/lexer.h"

#include "lang/literal.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* Longer signs come first. */
static const struct {
    char text[3];
    qn_token_kind kind;
} signs[] = {
    /* clang-format off */
    {"==", QN_TOKEN_EQUAL}, {"!=", QN_TOKEN_NOT_EQUAL}, {"<=", QN_TOKEN_LESS_EQUAL}, {">=", QN_TOKEN_GREATER_EQUAL},
    {"&&", QN_TOKEN_AND}, {"||", QN_TOKEN_OR},
    {",", ','}, {"(", '('}, {")", ')'}, {"{", '{'}, {"}", '}'}, {":", ':'}, {";", ';'}, {"|", '|'}, {"=", '='},
    {".", '.'}, {"+", '+'}, {"-", '-'}, {"*", '*'}, {"/", '/'}, {"%", '%'}, {"<", '<'}, {">", '>'}, {"!", '!'},
    {"?", '?'},
    /* clang-format on */
};

static bool looks_at(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Skips spaces and comments, and returns whether a line ended among them. */
static bool skip_blanks(qn_lexer *lexer)
{
    bool line_ended = false;
    for (;;) {
        const char *at = lexer->source->text + lexer->offset;
        line_ended |= *at == '\n' || *at == '\r';
        if (qn_is_space(*at))
            lexer->offset++;
        else if (*at == '#')
            lexer->offset += (int32_t)strcspn(at, "\r\n");
        else if (looks_at(at, NO_BREAK_SPACE))
            lexer->offset += 2;
        else
            return line_ended;
    }
}

static qn_status refuse_character(const qn_lexer *lexer, const char *at)
{
    static const struct {
        const char *text, *advice;
    } mistakes[] = {
        {"\u201c", "is a smart quote; type a plain \" instead"},
        {"\u201d", "is a smart quote; type a plain \" instead"},
        {"\u201e", "is a smart quote; type a plain \" instead"},
        {"\u2018", "is a smart quote; type a plain ' instead"},
        {"\u2019", "is a smart quote; type a plain ' instead"},
        {"\u2013", "is a dash; type a plain - instead"},
        {"\u2014", "is a dash; type a plain - instead"},
        {"\u2212", "is a typeset minus; type a plain - instead"},
        {"\ufeff", "is a byte order mark, which belongs only at the start of the text"},
        {"\u200b", "is a zero-width space; delete it"},
        {"//", "does not start a comment here; use #"},
        {"/*", "does not start a comment here; use #"},
        {"[", "does not start a vector or a list; use braces, as in {1, 2, 3}"},
        {"@", "belongs inside a string, as in \"@P.y>0\""},
    };
    for (int32_t i = 0; i < QN_COUNT_OF(mistakes); i++)
        if (looks_at(at, mistakes[i].text))
            return qn_lexer_error(lexer, at, "'%s' %s", mistakes[i].text, mistakes[i].advice);

    int32_t size = qn_utf8_size(at, lexer->source->text + lexer->source->size);
    if (size == 0 || qn_is_control(*at))
        return qn_lexer_error(lexer, at, "unexpected byte 0x%02x; save the text as plain UTF-8", (uint8_t)*at);
    return qn_lexer_error(lexer, at, "unexpected character '%.*s'%s", size, at,
                          size > 1 ? "; outside strings and comments, only ASCII is allowed" : "");
}

static qn_status read_sign(qn_lexer *lexer, const char *at, qn_token *token)
{
    if (looks_at(at, "//") || looks_at(at, "/*"))
        return refuse_character(lexer, at);
    for (int32_t i = 0; i < QN_COUNT_OF(signs); i++) {
        if (looks_at(at, signs[i].text)) {
            token->kind = signs[i].kind;
            token->text = signs[i].text;
            lexer->offset += (int32_t)strlen(signs[i].text);
            return QN_OK;
        }
    }
    return refuse_character(lexer, at);
}

static qn_status read_word(qn_lexer *lexer, const char *at, qn_token *token)
{
    static const int32_t truths[] = {0, 1};
    int32_t size = 0;
    while (qn_is_name_character(at[size]))
        size++;
    lexer->offset += size;
    QN_TRY_ALLOC(token->text, qn_arena_text(lexer->ctx, lexer->arena, at, (size_t)size));

    bool is_true = strcmp(token->text, "true") == 0;
    if (is_true || strcmp(token->text, "false") == 0)
        token->value = (qn_value){.type = QN_INT, .data = &truths[is_true]};
    else
        token->kind = QN_TOKEN_NAME;
    return QN_OK;
}

qn_status qn_next_token(qn_lexer *lexer, qn_token *token)
{
    bool starts_line = skip_blanks(lexer);
    *token = (qn_token){.kind = QN_TOKEN_LITERAL, .begin = lexer->offset, .starts_line = starts_line, .text = ""};
    const char *at = lexer->source->text + lexer->offset;
    if (!*at)
        token->kind = QN_TOKEN_END;
    else if (qn_is_digit(at[0]) || (at[0] == '.' && qn_is_digit(at[1])))
        QN_TRY(qn_read_number(lexer, &token->value));
    else if (*at == '"' || *at == '\'')
        QN_TRY(qn_read_string(lexer, &token->value));
    else if (qn_is_name_character(*at))
        QN_TRY(read_word(lexer, at, token));
    else
        QN_TRY(read_sign(lexer, at, token));
    token->end = lexer->offset;
    qn_token_kind kind = token->kind;
    lexer->after_negation = kind == '-' && !lexer->after_operand;
    lexer->after_operand = kind == QN_TOKEN_NAME || kind == QN_TOKEN_LITERAL || kind == ')' || kind == '}';
    return QN_OK;
}

qn_status qn_comment_after(const qn_lexer *lexer, int32_t offset, const char **comment)
{
    const char *at = lexer->source->text + offset;
    at += strspn(at, " \t;" NO_BREAK_SPACE);
    size_t size = 0;
    if (*at == '#') {
        at += strspn(at, "# \t");
        size = strcspn(at, "\r\n");
    }
    while (size > 0 && qn_is_space(at[size - 1]))
        size--;
    QN_TRY_ALLOC(*comment, qn_arena_text(lexer->ctx, lexer->arena, at, size));
    return QN_OK;
}
