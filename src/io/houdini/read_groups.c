/* Groups, in each of their encodings. */
#include "geo/edges.h"
#include "geo/members.h"
#include "io/houdini/reader.h"

static qn_status read_flags(const qn_hou_reader *r, const qn_hou_value *list, int32_t count, qn_column **runs)
{
    int32_t *flags;
    uint8_t *mask;
    QN_TRY(qn_hou_expect_numbers(r->doc, list, count));
    QN_TRY(qn_hou_indices(r->doc, list, 2, &flags));
    QN_SCRATCH(r->ctx, mask, count);
    for (int32_t i = 0; i < count; i++)
        mask[i] = (uint8_t)flags[i];
    return qn_runs_from_mask(r->ctx, mask, count, runs);
}

/* Pairs of a length and a flag. */
static qn_status read_repeated_flags(const qn_hou_reader *r, const qn_hou_value *list, int32_t count, qn_column **runs)
{
    int32_t *pairs;
    QN_TRY(qn_hou_indices(r->doc, list, INT32_MAX, &pairs));
    QN_TRY(qn_members_create(r->ctx, (int32_t)(list->numbers / 2), runs));
    int64_t end = 0;
    for (int64_t i = 0; i + 1 < list->numbers; i += 2) {
        end += pairs[i];
        if (pairs[i + 1] && end <= count)
            qn_runs_append(*runs, (qn_range){(int32_t)end - pairs[i], (int32_t)end});
    }
    if (end > count || list->numbers % 2 != 0)
        return qn_hou_fail(r->doc, list, "these are not pairs of a length and a flag for %d elements", count);
    return QN_OK;
}

static qn_status read_listed(const qn_hou_reader *r, const qn_hou_value *list, qn_domain domain, qn_column **runs)
{
    int32_t *members;
    uint64_t *keys;
    QN_TRY(qn_hou_indices(r->doc, list, r->counts[domain], &members));
    QN_SCRATCH(r->ctx, keys, list->numbers);
    for (int64_t i = 0; i < list->numbers; i++)
        keys[i] = (uint64_t)members[i];
    return qn_members_from_keys(r->ctx, domain, keys, (int32_t)list->numbers, runs);
}

static qn_status read_selection(const qn_hou_reader *r, const qn_hou_value *body, qn_domain domain, qn_column **runs)
{
    const qn_hou_value *selection, *unordered, *list;
    QN_TRY(qn_hou_need(r->doc, body, "selection", &selection));
    unordered = qn_hou_get(selection, "unordered");
    list = qn_hou_get(unordered, "boolRLE");
    if (list)
        return read_repeated_flags(r, list, r->counts[domain], runs);
    if (unordered) {
        QN_TRY(qn_hou_need(r->doc, unordered, "i8", &list));
        return read_flags(r, list, r->counts[domain], runs);
    }
    QN_TRY(qn_hou_need(r->doc, selection, "ordered", &list));
    return read_listed(r, list, domain, runs);
}

static qn_status read_edges(const qn_hou_reader *r, const qn_hou_value *body, const char *name, const qn_snapshot *geo,
                            qn_column **edges)
{
    const qn_hou_value *list;
    const qn_edge_list *all;
    int32_t *points, count = 0;
    uint64_t *keys;
    QN_TRY(qn_hou_need(r->doc, body, "points", &list));
    QN_TRY(qn_hou_expect_numbers(r->doc, list, list->numbers + list->numbers % 2));
    QN_TRY(qn_hou_indices(r->doc, list, r->counts[QN_POINT], &points));
    QN_TRY(qn_edges_of(r->ctx, geo, &all));
    QN_SCRATCH(r->ctx, keys, list->numbers / 2);
    for (int64_t i = 0; i < list->numbers; i += 2) {
        int32_t a = QN_MIN(points[i], points[i + 1]), b = QN_MAX(points[i], points[i + 1]);
        if (a != b && qn_edge_number(all, a, b) >= 0)
            keys[count++] = qn_edge_key(a, b);
    }
    if (count < list->numbers / 2)
        qn_warn(r->ctx, "left out of the edge group '%s' the pairs of points that are no edge", name);
    return qn_members_from_keys(r->ctx, QN_EDGE, keys, count, edges);
}

qn_status qn_hou_read_groups(const qn_hou_reader *r, qn_domain domain, qn_snapshot *geo)
{
    QN_HOU_EACH(pair, qn_hou_get(r->root, qn_hou_domains[domain].groups)) {
        QN_SCRATCH_SCOPE(r->ctx);
        QN_OWNED qn_column *members = NULL;
        const qn_hou_value *header, *body;
        QN_TRY(qn_check_budget(r->ctx));
        QN_TRY(qn_hou_split(r->doc, pair, &header, &body));
        const char *name = qn_hou_text(qn_hou_get(header, "name"));
        if (!name[0])
            return qn_hou_fail(r->doc, header, "this group has no name");
        QN_TRY(domain == QN_EDGE ? read_edges(r, body, name, geo, &members)
                                 : read_selection(r, body, domain, &members));
        QN_TRY(qn_put_group(r->ctx, geo, domain, name, members));
    }
    return QN_OK;
}
