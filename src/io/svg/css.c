#include "io/svg/css.h"

const char *const qn_css_names[QN_CSS_PROPERTY_COUNT] = {"fill",
                                                         "stroke",
                                                         "fill-opacity",
                                                         "stroke-opacity",
                                                         "fill-rule",
                                                         "stroke-width",
                                                         "color",
                                                         "stop-color",
                                                         "stop-opacity",
                                                         "opacity",
                                                         "display",
                                                         "visibility",
                                                         "transform",
                                                         "transform-origin",
                                                         "transform-box",
                                                         "clip-path",
                                                         "clip-rule",
                                                         "mask",
                                                         "mask-type",
                                                         "overflow",
                                                         "stroke-linecap",
                                                         "stroke-linejoin",
                                                         "stroke-miterlimit",
                                                         "stroke-dasharray",
                                                         "stroke-dashoffset",
                                                         "paint-order",
                                                         "vector-effect",
                                                         "marker-start",
                                                         "marker-mid",
                                                         "marker-end",
                                                         "filter"};

enum { MAX_SELECTOR_PARTS = 16, WORK_PER_STEP = 16, FREE_WORK = 1 << 27, WORK_PER_BYTE = 256 };

/* A rank holds, from the top: importance, being in `style`, specificity, and the order of rules. */
#define IMPORTANT ((int64_t)1 << 62)
#define INLINE ((int64_t)1 << 61)
#define ONE_ID ((int64_t)1 << 48)
#define ONE_CLASS ((int64_t)1 << 40)
#define ONE_NAME ((int64_t)1 << 32)

/* `kind` is '#', '.', 'n' for an element's name, '*', or one of the combinators ' ' and '>'. */
typedef struct part {
    qn_word name;
    char kind;
} part;

typedef struct qn_css_rule {
    const part *parts;
    int32_t part_count;
    int32_t earlier; /* with the same key, counted from 1 */
    qn_word declarations;
    int64_t rank;
} rule;

static bool skip_blanks(qn_word *text)
{
    while (qn_skip_spaces(text) && qn_take(text, "/*"))
        qn_skip_past(text, "*/");
    return text->begin != text->end;
}

/* Eats up to the first `stop` outside brackets, strings and comments, and that too. Returns what was before it. */
static qn_word take_item(qn_word *text, char stop)
{
    const char *start = text->begin;
    for (int64_t depth = 0; skip_blanks(text);) {
        char c = *text->begin++;
        if (c == stop && depth <= 0)
            return (qn_word){start, text->begin - 1};
        if (c == '"' || c == '\'')
            qn_skip_past(text, c == '"' ? "\"" : "'");
        depth += (c == '{' || c == '(') - (c == '}' || c == ')');
    }
    return (qn_word){start, text->begin};
}

static qn_word take_identifier(qn_word *text)
{
    return qn_take_until(text, QN_SPACES ".#*>+~:[(|\\/");
}

/* Returns the number of parts, or 0 if it is not supported. */
static int32_t parse_selector(qn_word text, part parts[MAX_SELECTOR_PARTS])
{
    int32_t count = 0;
    for (skip_blanks(&text); text.begin != text.end; count++) {
        const char *start = text.begin;
        if (!skip_blanks(&text))
            break;
        if (count == MAX_SELECTOR_PARTS)
            return 0;
        part *next = &parts[count];
        *next = (part){.kind = *text.begin};
        if (qn_take(&text, ">")) {
            skip_blanks(&text);
        } else if (text.begin != start) {
            next->kind = ' ';
        } else if (!qn_take(&text, "*")) {
            if (!qn_take(&text, ".") && !qn_take(&text, "#"))
                next->kind = 'n';
            next->name = take_identifier(&text);
            if (qn_word_size(next->name) == 0)
                return 0;
        }
    }
    return count > 0 && parts[count - 1].kind != '>' ? count : 0;
}

static void warn_of_rule(const qn_xml *xml, qn_word start)
{
    start = qn_trimmed(start);
    qn_warn(xml->ctx, "%s: skipped the style rule '%s', which is not supported", xml->name, qn_quote_word(start).text);
}

static qn_status add_rule(qn_css *css, const qn_xml *xml, qn_word selector, qn_word declarations)
{
    part parts[MAX_SELECTOR_PARTS], *kept;
    int32_t count = parse_selector(selector, parts);
    if (count == 0) {
        warn_of_rule(xml, selector);
        return QN_OK;
    }
    int64_t rank = css->rule_count + 1;
    for (int32_t i = 0; i < count; i++)
        rank += parts[i].kind == '#' ? ONE_ID : parts[i].kind == '.' ? ONE_CLASS : parts[i].kind == 'n' ? ONE_NAME : 0;
    QN_SCRATCH(xml->ctx, kept, count);
    memcpy(kept, parts, (size_t)count * sizeof *kept);
    QN_TRY(qn_check_count(xml->ctx, css->rule_count + 1.0, "style rules"));
    QN_RESERVE(xml->ctx, css->rules, css->rule_count + 1);
    QN_TRY(qn_map_reserve(xml->ctx, &css->latest_rules, 1));
    qn_map_entry *latest = qn_map_put(&css->latest_rules, qn_word_key(kept[count - 1].name, kept[count - 1].kind));
    css->rules[css->rule_count++] = (rule){kept, count, (int32_t)latest->number, declarations, rank};
    latest->number = css->rule_count;
    return QN_OK;
}

qn_status qn_css_add_sheet(qn_css *css, const qn_xml *xml, const qn_xml_element *style)
{
    qn_word text;
    QN_TRY(qn_xml_text(xml, style, &text));
    while (skip_blanks(&text)) {
        QN_TRY(qn_check_budget(xml->ctx));
        if (qn_take(&text, "<!--") || qn_take(&text, "-->"))
            continue;
        qn_word selectors = take_item(&text, '{');
        while (skip_blanks(&selectors) && *selectors.begin == '@')
            warn_of_rule(xml, take_item(&selectors, ';'));
        qn_word declarations = take_item(&text, '}');
        while (skip_blanks(&selectors))
            QN_TRY(add_rule(css, xml, take_item(&selectors, ','), declarations));
    }
    return QN_OK;
}

typedef struct cascade {
    qn_css *css;
    const qn_xml *xml;
    qn_css_values *values;
} cascade;

static bool is_spent(const cascade *c)
{
    return c->css->work > FREE_WORK + WORK_PER_BYTE * (int64_t)qn_word_size(c->xml->file);
}

static bool has_part(const cascade *c, const qn_xml_element *element, const part *wanted)
{
    if (wanted->kind == 'n' || wanted->kind == '*')
        return wanted->kind == '*' || qn_words_equal(element->name, wanted->name);
    qn_word words = qn_xml_value(c->xml, element, wanted->kind == '#' ? "id" : "class");
    c->css->work += element->attribute_count + (int64_t)qn_word_size(words);
    while (qn_skip_spaces(&words))
        if (qn_words_equal(qn_take_until(&words, QN_SPACES), wanted->name))
            return true;
    return false;
}

/* Recurses once per combinator. */
static bool matches(const cascade *c, const qn_xml_element *element, const part *parts, int32_t count)
{
    c->css->work += WORK_PER_STEP;
    for (; count > 0 && parts[count - 1].kind != ' ' && parts[count - 1].kind != '>'; count--)
        if (!has_part(c, element, &parts[count - 1]))
            return false;
    if (count == 0)
        return true;
    while (element->parent >= 0 && !is_spent(c)) {
        element = &c->xml->elements[element->parent];
        if (matches(c, element, parts, count - 1))
            return true;
        if (parts[count - 1].kind == '>')
            break;
    }
    return false;
}

static void set_value(qn_css_values *values, int32_t property, qn_word value, int64_t rank)
{
    if (rank < values->ranks[property] || !qn_skip_spaces(&value))
        return;
    value = qn_trimmed(value);
    values->of[property] = qn_word_is(value, "inherit") || qn_word_is(value, "unset") ? (qn_word){0} : value;
    values->ranks[property] = rank;
}

static void declare(qn_css_values *values, qn_word name, qn_word value, int64_t rank)
{
    if (name.begin == name.end)
        return;
    for (int32_t i = 0; i < QN_CSS_PROPERTY_COUNT; i++)
        if (qn_css_names[i][0] == qn_lower(*name.begin) && qn_word_is(name, qn_css_names[i]))
            set_value(values, i, value, rank);
}

static void declare_all(qn_css_values *values, qn_word text, int64_t rank)
{
    while (skip_blanks(&text)) {
        qn_word rest = take_item(&text, ';'), name = qn_trimmed(qn_take_until(&rest, ":"));
        qn_take(&rest, ":");
        skip_blanks(&rest);
        qn_word value = qn_take_until(&rest, "!"), comment = value;
        if (qn_skip_past(&comment, "/*"))
            value.end = comment.begin - 2;
        int64_t own_rank = rest.begin == rest.end ? rank : rank + IMPORTANT;
        declare(values, name, value, own_rank);
        for (int32_t i = QN_CSS_MARKER_START; i <= QN_CSS_MARKER_END && qn_word_is(name, "marker"); i++)
            set_value(values, i, value, own_rank);
    }
}

static void apply_rules(const cascade *c, const qn_xml_element *element, qn_word name, char kind)
{
    const qn_map_entry *latest = qn_map_find(&c->css->latest_rules, qn_word_key(name, kind));
    for (int64_t number = latest ? latest->number : 0; number > 0 && !is_spent(c);) {
        const rule *r = &c->css->rules[number - 1];
        if (matches(c, element, r->parts, r->part_count)) {
            c->css->work += (int64_t)qn_word_size(r->declarations);
            declare_all(c->values, r->declarations, r->rank);
        }
        number = r->earlier;
    }
}

qn_status qn_css_cascade(qn_css *css, const qn_xml *xml, const qn_xml_element *element, qn_css_values *values)
{
    memset(values, 0, sizeof *values);
    for (int32_t i = element->first_attribute; i < element->first_attribute + element->attribute_count; i++)
        declare(values, xml->attributes[i].name, xml->attributes[i].value, 0);
    declare_all(values, qn_xml_value(xml, element, "style"), INLINE);
    if (css->rule_count == 0)
        return QN_OK;

    const cascade c = {css, xml, values};
    apply_rules(&c, element, (qn_word){0}, '*');
    apply_rules(&c, element, element->name, 'n');
    apply_rules(&c, element, qn_xml_value(xml, element, "id"), '#');
    for (qn_word words = qn_xml_value(xml, element, "class"); qn_skip_spaces(&words);)
        apply_rules(&c, element, qn_take_until(&words, QN_SPACES), '.');
    if (!is_spent(&c))
        return QN_OK;
    qn_set_error(xml->ctx, QN_ERROR_LIMIT, "matching the style rules passes the limit of work for a file of this size");
    return qn_xml_place_error(xml, element, NULL);
}

void qn_css_release(qn_css *css)
{
    qn_release(css->rules);
    qn_release(css->latest_rules.entries);
}
