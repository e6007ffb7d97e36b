#include "geo/select.h"

#include "base/parallel.h"
#include "geo/edges.h"
#include "geo/members.h"
#include "geo/pattern.h"
#include "geo/piece_groups.h"

typedef struct selection {
    qn_context *ctx;
    const qn_snapshot *geo;
    qn_domain domain;
    int32_t count;
    uint8_t *mask;
    bool forgiving; /* a term that makes no sense here selects nothing */
} selection;

bool qn_pattern_is_everything(const char *pattern)
{
    static const char spaces[] = " \t\r\n\v\f";
    pattern += strspn(pattern, spaces);
    pattern += *pattern == '*';
    return pattern[strspn(pattern, spaces)] == '\0';
}

/* An empty one, in scratch. */
static qn_status start_selection(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, selection *s)
{
    *s = (selection){.ctx = ctx, .geo = geo, .domain = domain};
    return qn_empty_mask(ctx, geo, domain, &s->mask, &s->count);
}

/* Sets the selection to `value` wherever `mask`, on its own domain, equals `wanted`. */
static qn_status paint_mask(const selection *s, qn_domain domain, uint8_t *mask, uint8_t wanted, uint8_t value)
{
    QN_TRY(qn_convert_mask(s->ctx, s->geo, domain, s->domain, &mask));
    const uint64_t ones = 0x0101010101010101U, flip = wanted ? 0 : ones;
    int32_t i = 0;
    for (uint64_t where, bytes; i + 8 <= s->count; i += 8) {
        memcpy(&where, mask + i, sizeof where);
        memcpy(&bytes, s->mask + i, sizeof bytes);
        bytes = value ? bytes | (where ^ flip) : bytes & ~(where ^ flip);
        memcpy(s->mask + i, &bytes, sizeof bytes);
    }
    for (; i < s->count; i++)
        s->mask[i] = mask[i] == wanted ? value : s->mask[i];
    return QN_OK;
}

static void paint_numbers(const selection *s, const qn_term *term, uint8_t value)
{
    int64_t direction = term->last < term->first ? -1 : 1;
    for (int32_t i = QN_MIN(term->first, term->last); i <= QN_MAX(term->first, term->last) && i < s->count; i++)
        if (term->keep >= term->step || (i - term->first) * direction % term->step < term->keep)
            s->mask[i] = value;
}

static qn_status paint_edge(const selection *s, int32_t a, int32_t b, uint8_t value)
{
    const qn_edge_list *edges;
    QN_TRY(qn_edges_of(s->ctx, s->geo, &edges));
    int32_t number = QN_MAX(a, b) < s->geo->topology->point_count ? qn_edge_number(edges, a, b) : -1;
    if (number >= 0)
        s->mask[number] = value;
    return QN_OK;
}

static qn_status paint_part_of_prim(const selection *s, const qn_term *term, uint8_t value)
{
    const qn_topology *t = s->geo->topology;
    if (term->first >= t->prim_count || term->last >= t->offsets[term->first + 1] - t->offsets[term->first])
        return QN_OK;
    int32_t v = t->offsets[term->first] + term->last, next = qn_next_vertex(t, term->first, v);
    if (term->kind == QN_TERM_PRIM_EDGE)
        return next < 0 ? QN_OK : paint_edge(s, t->vertex_points[v], t->vertex_points[next], value);
    s->mask[v] = value;
    return QN_OK;
}

static bool is_plain_name(const qn_term *term)
{
    return term->kind == QN_TERM_NAME && !strpbrk(term->text, "*?[");
}

/* The places in the table of the groups on `domain` that a term might name, and maybe of others. */
static qn_range candidates(const qn_table *groups, const qn_term *term, qn_domain domain)
{
    if (!is_plain_name(term))
        return (qn_range){0, term->kind == QN_TERM_NAME || term->kind == QN_TERM_NAME_SET ? groups->count : 0};
    const qn_field *group = qn_table_find(groups, domain, term->text);
    int32_t place = group ? (int32_t)(group - groups->fields) : 0;
    return (qn_range){place, place + (group != NULL)};
}

/* Where one name is a group on several domains, the one on the selection's own domain wins. */
static bool term_picks(const qn_snapshot *geo, const qn_term *term, const qn_field *group, qn_domain own)
{
    return qn_term_names(term, group->name) && (group->domain == own || !qn_table_find(&geo->groups, own, group->name));
}

/* The first group on `domain` that the term picks, or null. */
static const qn_field *first_picked(const qn_snapshot *geo, const qn_term *term, qn_domain domain, qn_domain own)
{
    qn_range places = candidates(&geo->groups, term, domain);
    for (int32_t i = places.begin; i < places.end; i++)
        if (geo->groups.fields[i].domain == domain && term_picks(geo, term, &geo->groups.fields[i], own))
            return &geo->groups.fields[i];
    return NULL;
}

/* The same on any domain. A piece may lack the groups that have no members in it, so those of its whole count too. */
static const qn_field *first_named(const qn_context *ctx, const qn_snapshot *geo, const qn_term *term, qn_domain own)
{
    const qn_field *first = NULL;
    for (const qn_whole *whole = &(qn_whole){geo, ctx->whole}; whole && !first; whole = whole->outer) {
        for (qn_domain domain = QN_POINT; domain <= QN_EDGE; domain++) {
            const qn_field *group = first_picked(whole->geo, term, domain, own);
            if (group && (!first || group < first))
                first = group;
        }
    }
    return first;
}

static qn_status paint_groups(const selection *s, const qn_term *term, qn_domain own, uint8_t value)
{
    qn_range places = candidates(&s->geo->groups, term, s->domain);
    for (int32_t place = places.begin; place < places.end; place++) {
        const qn_field *group = &s->geo->groups.fields[place];
        if (group->domain != s->domain || !term_picks(s->geo, term, group, own))
            continue;
        const qn_edge *edges = group->values->data;
        if (s->domain != QN_EDGE)
            qn_runs_paint(group->values, s->mask, value);
        else
            for (int32_t i = 0; i < group->values->count; i++)
                QN_TRY(paint_edge(s, edges[i].a, edges[i].b, value));
    }
    return QN_OK;
}

/* Paints what the term says about the selection's domain. `own` is the domain of the whole pattern. */
static qn_status paint_directly(const selection *s, const qn_term *term, qn_domain own, uint8_t value)
{
    switch (term->kind) {
    case QN_TERM_ALL:
        memset(s->mask, value, (size_t)s->count);
        return QN_OK;
    case QN_TERM_NUMBERS:
        paint_numbers(s, term, value);
        return QN_OK;
    case QN_TERM_POINT_PAIR:
        return paint_edge(s, term->first, term->last, value);
    case QN_TERM_PRIM_EDGE:
    case QN_TERM_PRIM_VERTEX:
        return paint_part_of_prim(s, term, value);
    default:
        return paint_groups(s, term, own, value);
    }
}

/* A bit for each domain that the term speaks of. */
static qn_status domains_of(const selection *s, const qn_term *term, uint32_t *domains)
{
    if (term->kind != QN_TERM_NAME && term->kind != QN_TERM_NAME_SET) {
        bool of_edges = term->kind == QN_TERM_POINT_PAIR || term->kind == QN_TERM_PRIM_EDGE;
        *domains = 1U << (of_edges ? QN_EDGE : term->kind == QN_TERM_PRIM_VERTEX ? QN_VERTEX : s->domain);
        return QN_OK;
    }
    const qn_table *groups = &s->geo->groups;
    *domains = 0;
    for (qn_domain domain = QN_POINT; domain <= QN_EDGE; domain++)
        *domains |= (uint32_t)(first_picked(s->geo, term, domain, s->domain) != NULL) << domain;
    if (*domains || s->forgiving || first_named(s->ctx, s->geo, term, s->domain))
        return QN_OK;
    qn_suggestion suggestion = {.typed = term->text};
    for (int32_t i = 0; i < groups->count; i++)
        qn_suggestion_offer(&suggestion, groups->fields[i].name);
    qn_set_error(s->ctx, QN_ERROR_NOT_FOUND, "there is no group '%s'", term->text);
    return qn_error_suggest(s->ctx, &suggestion);
}

static qn_status paint_test(const selection *s, const qn_term *term, uint8_t value)
{
    QN_SCRATCH_SCOPE(s->ctx);
    qn_domain domain = s->domain;
    uint8_t *mask;
    qn_status status = qn_run_test(s->ctx, s->geo, term->text, &domain, &mask);
    if (s->forgiving && (status == QN_ERROR_NOT_FOUND || status == QN_ERROR_SYNTAX || status == QN_ERROR_ARGUMENT))
        return QN_OK;
    QN_TRY(status);
    return paint_mask(s, domain, mask, 1, value);
}

/* Paints what was gathered on another domain, and empties that. */
static qn_status paint_gathered(const selection *s, const selection *gathered, uint8_t value)
{
    QN_SCRATCH_SCOPE(s->ctx);
    QN_TRY(paint_mask(s, gathered->domain, gathered->mask, 1, value));
    memset(gathered->mask, 0, (size_t)gathered->count);
    return QN_OK;
}

/* What the term says about other domains goes into `gathered`, which has a selection for each. */
static qn_status paint_term(const selection *s, const qn_term *term, uint8_t value, selection *gathered)
{
    uint32_t domains;
    QN_TRY(domains_of(s, term, &domains));
    for (qn_domain domain = QN_POINT; domain <= QN_EDGE; domain++) {
        if (!(domains >> domain & 1))
            continue;
        if (domain == s->domain) {
            QN_TRY(paint_directly(s, term, s->domain, value));
            continue;
        }
        if (!gathered[domain].mask)
            QN_TRY(start_selection(s->ctx, s->geo, domain, &gathered[domain]));
        QN_TRY(paint_directly(&gathered[domain], term, s->domain, 1));
        /* An edge needs both of its points from one term. */
        if (domain == QN_POINT && s->domain == QN_EDGE)
            QN_TRY(paint_gathered(s, &gathered[domain], value));
    }
    return QN_OK;
}

/* Converting a domain goes over the whole mesh, so the terms share one conversion. */
static qn_status paint_terms(const selection *s, const qn_term *terms, int32_t count, uint8_t value)
{
    QN_SCRATCH_SCOPE(s->ctx);
    selection gathered[QN_EDGE + 1] = {0};
    for (const qn_term *term = terms; term < terms + count; term++) {
        QN_TRY(qn_check_budget(s->ctx));
        QN_TRY(term->kind == QN_TERM_TEST ? paint_test(s, term, value) : paint_term(s, term, value, gathered));
    }
    for (qn_domain domain = QN_POINT; domain <= QN_EDGE; domain++)
        if (gathered[domain].mask)
            QN_TRY(paint_gathered(s, &gathered[domain], value));
    return QN_OK;
}

/* One inverted term, or any number that all add or all remove. */
static qn_status apply_terms(const selection *s, const qn_term *terms, int32_t count)
{
    if (!terms->inverts)
        return paint_terms(s, terms, count, !terms->removes);
    QN_SCRATCH_SCOPE(s->ctx);
    selection matched;
    QN_TRY(start_selection(s->ctx, s->geo, s->domain, &matched));
    matched.forgiving = s->forgiving;
    QN_TRY(paint_terms(&matched, terms, count, 1));
    return paint_mask(s, s->domain, matched.mask, 0, !terms->removes);
}

static int32_t count_alike(const qn_term *terms, int32_t most)
{
    int32_t count = 1;
    while (count < most && !terms->inverts && !terms[count].inverts && terms[count].removes == terms->removes)
        count++;
    return count;
}

static qn_status apply_pattern(const selection *s, const char *pattern)
{
    QN_SCRATCH_SCOPE(s->ctx);
    qn_pattern parsed;
    QN_TRY(qn_parse_pattern(s->ctx, qn_pattern_is_everything(pattern) ? "*" : pattern, &parsed));
    for (int32_t i = 0, count; i < parsed.count; i += count) {
        count = count_alike(parsed.terms + i, parsed.count - i);
        QN_TRY(apply_terms(s, parsed.terms + i, count));
    }
    return QN_OK;
}

qn_status qn_select_mask(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern, uint8_t **mask)
{
    selection s;
    QN_TRY(start_selection(ctx, geo, domain, &s));
    *mask = s.mask;
    return apply_pattern(&s, pattern);
}

static qn_status select_members(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern,
                                bool forgiving, qn_column **members)
{
    QN_SCRATCH_SCOPE(ctx);
    if (domain != QN_EDGE && (domain == QN_DETAIL || qn_pattern_is_everything(pattern)))
        return qn_runs_from_range(ctx, (qn_range){0, qn_snapshot_count(geo, domain)}, members);

    qn_pattern parsed;
    QN_TRY(qn_parse_pattern(ctx, pattern, &parsed));
    const qn_term *term = parsed.terms;
    if (parsed.count == 1 && is_plain_name(term) && !term->inverts && !term->removes) {
        const qn_field *group = qn_table_find(&geo->groups, domain, term->text);
        if (group) {
            *members = qn_retain(group->values);
            return QN_OK;
        }
    }
    selection s;
    QN_TRY(start_selection(ctx, geo, domain, &s));
    s.forgiving = forgiving;
    QN_TRY(apply_pattern(&s, pattern));
    return qn_members_from_mask(ctx, geo, domain, s.mask, members);
}

qn_status qn_select(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern, qn_column **members)
{
    return select_members(ctx, geo, domain, pattern, false, members);
}

qn_status qn_select_forgiving(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern,
                              qn_column **members)
{
    return select_members(ctx, geo, domain, pattern, true, members);
}

qn_status qn_pattern_domain(qn_context *ctx, const qn_snapshot *geo, const char *pattern, qn_domain *domain)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_pattern parsed;
    QN_TRY(qn_parse_pattern(ctx, pattern, &parsed));
    const qn_field *first = NULL;
    for (const qn_term *term = parsed.terms; !first && term < parsed.terms + parsed.count; term++)
        first = first_named(ctx, geo, term, *domain);
    if (first)
        *domain = first->domain;
    return QN_OK;
}

qn_status qn_snapshot_select(qn_context *ctx, const qn_snapshot *geo, qn_domain domain, const char *pattern,
                             uint8_t *selected)
{
    QN_ENTER(ctx);
    if (domain > QN_PRIM)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "only points, vertices and prims can be selected into a mask");
    uint8_t *mask;
    QN_TRY(qn_select_mask(ctx, geo, domain, pattern, &mask));
    qn_parallel_copy(ctx, selected, mask, (size_t)qn_snapshot_count(geo, domain));
    return QN_OK;
}
