/* A detail's life, and looking around in it. */
#include "geo/detail/detail.h"

static void finalize(void *block)
{
    qn_detail *detail = block;
    qn_detail_forget_compile(detail);
    qn_detail_clear_groups(detail);
    qn_table_clear(&detail->attribs);
    qn_table_clear(&detail->resources);
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++)
        qn_release(detail->slots[domain].generations);
    qn_release(detail->first_uses);
    qn_release(detail->vertex_points);
    qn_release(detail->vertices);
    qn_release(detail->prims);
}

qn_status qn_snapshot_thaw(qn_context *ctx, const qn_snapshot *geo, qn_detail **detail)
{
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    QN_OWNED qn_detail *made = NULL;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize));
    made->ctx = ctx;
    made->first_generation = made->last_generation = (uint32_t)qn_fresh_version(ctx) | 1;
    made->topology = qn_retain(geo->topology);
    for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
        int32_t count = qn_snapshot_count(geo, domain);
        made->slots[domain] = (qn_slots){.count = count, .alive = count, .first_free = -1};
    }
    QN_TRY(qn_table_share(ctx, &geo->attribs, &made->attribs));
    QN_TRY(qn_table_share(ctx, &geo->resources, &made->resources));
    QN_NEW(ctx, made->group_edits, geo->groups.count);
    QN_TRY(qn_table_share(ctx, &geo->groups, &made->groups));
    for (int32_t i = 0; i < geo->groups.count; i++)
        made->group_edits[i] = (qn_group_edits){.compiled = qn_retain(geo->groups.fields[i].values)};
    *detail = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_detail_create(qn_context *ctx, qn_detail **detail)
{
    QN_OWNED qn_snapshot *empty = NULL;
    QN_TRY(qn_snapshot_alloc(ctx, 0, 0, 0, &empty));
    return qn_snapshot_thaw(ctx, empty, detail);
}

void qn_detail_destroy(qn_detail *detail)
{
    qn_release(detail);
}

qn_domain qn_handle_domain(qn_handle handle)
{
    return qn_domain_in(handle);
}

int32_t qn_handle_slot(qn_handle handle)
{
    return qn_slot_in(handle);
}

qn_status qn_refuse_handle(const qn_detail *detail, qn_domain domain, qn_handle handle)
{
    const char *wanted = qn_domain_name(domain);
    if (handle == 0)
        return qn_fail(detail->ctx, QN_ERROR_STALE, "the %s handle is zero", wanted);
    if (qn_domain_in(handle) != domain)
        return qn_fail(detail->ctx, QN_ERROR_ARGUMENT, "a %s handle was given where a %s is needed",
                       qn_domain_name(qn_domain_in(handle)), wanted);
    return qn_fail(detail->ctx, QN_ERROR_STALE, "the handle of %s %d is stale: it was removed, or is of another detail",
                   wanted, qn_slot_in(handle));
}

qn_status qn_require_all_living(const qn_detail *detail, qn_domain domain, const qn_handle *handles, int64_t count)
{
    if (count < 0)
        return qn_fail(detail->ctx, QN_ERROR_ARGUMENT, "the count of handles is negative");
    for (int64_t i = 0; i < count; i++)
        QN_TRY(qn_require_living(detail, domain, handles[i]));
    return QN_OK;
}

int32_t qn_detail_is_alive(const qn_detail *detail, qn_handle element)
{
    return qn_domain_in(element) <= QN_PRIM && qn_is_living(detail, qn_domain_in(element), element);
}

int32_t qn_detail_count(const qn_detail *detail, qn_domain domain)
{
    return domain <= QN_PRIM ? detail->slots[domain].alive : domain == QN_DETAIL;
}

int32_t qn_detail_slot_count(const qn_detail *detail, qn_domain domain)
{
    return domain <= QN_PRIM ? detail->slots[domain].count : domain == QN_DETAIL;
}

qn_handle qn_detail_at(const qn_detail *detail, qn_domain domain, int32_t slot)
{
    if (domain > QN_PRIM || slot < 0 || slot >= detail->slots[domain].count)
        return 0;
    return qn_generation_at(detail, domain, slot) & 1 ? qn_handle_at(detail, domain, slot) : 0;
}

qn_handle qn_detail_next(const qn_detail *detail, qn_domain domain, qn_handle previous)
{
    qn_handle found = 0;
    for (int32_t slot = previous ? qn_slot_in(previous) + 1 : 0; !found && slot < qn_detail_slot_count(detail, domain);
         slot++)
        found = qn_detail_at(detail, domain, slot);
    return found;
}

qn_handle qn_detail_vertex_point(const qn_detail *detail, qn_handle vertex)
{
    if (!qn_is_living(detail, QN_VERTEX, vertex))
        return 0;
    const int32_t *points = detail->unfolded ? detail->vertex_points : detail->topology->vertex_points;
    return qn_handle_at(detail, QN_POINT, points[qn_slot_in(vertex)]);
}

qn_handle qn_detail_vertex_prim(const qn_detail *detail, qn_handle vertex)
{
    if (!qn_is_living(detail, QN_VERTEX, vertex))
        return 0;
    int32_t slot = qn_slot_in(vertex);
    return qn_handle_at(detail, QN_PRIM,
                        detail->unfolded ? detail->vertices[slot].prim : qn_topology_prim_of(detail->topology, slot));
}

qn_prim_kind qn_detail_prim_kind(const qn_detail *detail, qn_handle prim)
{
    if (!qn_is_living(detail, QN_PRIM, prim))
        return QN_FACE;
    int32_t slot = qn_slot_in(prim);
    return (detail->unfolded ? detail->prims[slot].open : qn_prim_is_open(detail->topology, slot)) ? QN_POLYLINE
                                                                                                   : QN_FACE;
}

qn_status qn_detail_vertices(qn_detail *detail, qn_handle prim_or_point, qn_handle *vertices, int32_t capacity,
                             int32_t *count)
{
    bool of_point = qn_domain_in(prim_or_point) == QN_POINT;
    QN_TRY(qn_require_living(detail, of_point ? QN_POINT : QN_PRIM, prim_or_point));
    QN_TRY(qn_detail_unfold(detail));
    qn_settle_uses(detail);

    int32_t slot = qn_slot_in(prim_or_point), found = 0;
    int32_t v = of_point ? detail->first_uses[slot] : detail->prims[slot].first;
    for (; of_point ? v >= 0 : found < detail->prims[slot].size; found++) {
        if (found < capacity)
            vertices[found] = qn_handle_at(detail, QN_VERTEX, v);
        v = of_point ? detail->vertices[v].next_use : detail->vertices[v].next;
    }
    *count = found;
    return QN_OK;
}
