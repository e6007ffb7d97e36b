/* A detail's attributes and resources. */
#include "geo/detail/detail.h"

#include "base/parallel.h"

static qn_status find_attrib(const qn_detail *d, qn_attrib_id id, qn_field **attrib)
{
    *attrib = qn_table_get(&d->attribs, id);
    if (!*attrib)
        return qn_fail(d->ctx, QN_ERROR_NOT_FOUND, "the detail has no attribute with that id; add it first");
    return QN_OK;
}

static qn_status find_slot(const qn_detail *d, const qn_field *attrib, qn_handle element, int32_t *slot)
{
    *slot = attrib->domain == QN_DETAIL ? 0 : qn_slot_in(element);
    if (attrib->domain != QN_DETAIL)
        return qn_require_living(d, attrib->domain, element);
    return element == 0
               ? QN_OK
               : qn_fail(d->ctx, QN_ERROR_ARGUMENT, "'%s' is a detail attribute, so its element is zero", attrib->name);
}

static qn_status find_span(const qn_detail *d, qn_attrib_id id, qn_type type, qn_field **attrib)
{
    QN_TRY(find_attrib(d, id, attrib));
    QN_TRY(qn_attrib_require_type(d->ctx, *attrib, type));
    if ((*attrib)->blobs)
        return qn_fail(d->ctx, QN_ERROR_ARGUMENT, "attribute '%s' holds strings or arrays, which have no span",
                       (*attrib)->name);
    return QN_OK;
}

qn_status qn_detail_add_attrib(qn_detail *detail, const qn_attrib_def *def, qn_attrib_id *id)
{
    const qn_field *existing = def->name ? qn_table_find(&detail->attribs, def->domain, def->name) : NULL;
    if (existing) {
        QN_TRY(qn_attrib_require_type(detail->ctx, existing, def->type));
    } else {
        QN_OWNED_FIELD attrib = {0};
        QN_TRY(qn_attrib_create(detail->ctx, def, qn_detail_slot_count(detail, def->domain), &attrib));
        QN_TRY(qn_table_reserve(detail->ctx, &detail->attribs, 1, QN_MAX_ATTRIBS, "attributes"));
        qn_attrib_fill_initial(detail->ctx, &attrib);
        qn_detail_forget_packed(detail);
        qn_table_put(&detail->attribs, &attrib);
        if (def->domain != QN_DETAIL)
            detail->slots[def->domain].room = 0;
    }
    if (id)
        *id = qn_attrib_id_of(def->domain, def->name);
    return QN_OK;
}

qn_status qn_detail_remove_attrib(qn_detail *detail, qn_attrib_id id)
{
    qn_field *attrib;
    QN_TRY(find_attrib(detail, id, &attrib));
    if (attrib == detail->attribs.fields)
        return qn_fail(detail->ctx, QN_ERROR_ARGUMENT, "the point attribute 'P' cannot be removed");
    qn_detail_forget_packed(detail);
    qn_table_remove(&detail->attribs, id);
    return QN_OK;
}

qn_status qn_detail_set(qn_detail *detail, qn_attrib_id id, qn_handle element, const qn_value *value)
{
    qn_field *attrib;
    int32_t slot, encoded[QN_MAX_COMPONENTS];
    QN_TRY(find_attrib(detail, id, &attrib));
    QN_TRY(find_slot(detail, attrib, element, &slot));
    QN_OWNED const char *may_hold_value = attrib->blobs ? qn_retain(attrib->blobs->bytes) : NULL;
    QN_TRY(qn_attrib_sweep(detail->ctx, attrib));
    QN_TRY(qn_attrib_encode(detail->ctx, attrib, value, encoded));
    QN_TRY(qn_column_own(detail->ctx, &attrib->values, 0));
    memcpy(qn_column_at(attrib->values, slot), encoded, (size_t)attrib->values->stride);
    qn_column_touch(detail->ctx, attrib->values, (qn_range){slot, slot + 1});
    return QN_OK;
}

qn_status qn_detail_get(const qn_detail *detail, qn_attrib_id id, qn_handle element, qn_value *value)
{
    qn_field *attrib;
    int32_t slot;
    QN_TRY(find_attrib(detail, id, &attrib));
    QN_TRY(find_slot(detail, attrib, element, &slot));
    *value = qn_attrib_value(attrib, slot);
    return QN_OK;
}

qn_status qn_detail_read_span(const qn_detail *detail, qn_attrib_id id, qn_type type, const void **values)
{
    qn_field *attrib;
    QN_TRY(find_span(detail, id, type, &attrib));
    *values = attrib->values->data;
    return QN_OK;
}

qn_status qn_detail_write_span(qn_detail *detail, qn_attrib_id id, qn_type type, int32_t first, int32_t count,
                               void **values)
{
    qn_field *attrib;
    QN_TRY(find_span(detail, id, type, &attrib));
    int32_t slots = attrib->values->count;
    if (first < 0 || count < 0 || count > slots - first)
        return qn_fail(detail->ctx, QN_ERROR_ARGUMENT, "%d slots from %d are outside the %d of attribute '%s'", count,
                       first, slots, attrib->name);
    QN_TRY(qn_column_own(detail->ctx, &attrib->values, 0));
    if (count == slots)
        qn_column_touch_all(attrib->values);
    else if (count > 0)
        qn_column_touch(detail->ctx, attrib->values, (qn_range){first, first + count});
    *values = qn_column_at(attrib->values, first);
    return QN_OK;
}

qn_status qn_detail_set_resource(qn_detail *detail, const qn_resource *resource)
{
    QN_OWNED_FIELD field = {0};
    QN_TRY(qn_field_named(detail->ctx, QN_DETAIL, resource->name, &field));
    if (resource->size < 0 || (resource->size > 0 && !resource->data))
        return qn_fail(detail->ctx, QN_ERROR_ARGUMENT, "resource '%s' has no data, or a negative size", resource->name);
    field.type = resource->type;
    QN_TRY(qn_column_create(detail->ctx, resource->size, 1, &field.values));
    qn_parallel_copy(detail->ctx, field.values->data, resource->data, (size_t)resource->size);
    if (!qn_table_get(&detail->resources, field.id))
        QN_TRY(qn_table_reserve(detail->ctx, &detail->resources, 1, QN_MAX_RESOURCES, "resources"));
    qn_table_put(&detail->resources, &field);
    return QN_OK;
}

int32_t qn_detail_resource(const qn_detail *detail, const char *name, qn_resource *resource)
{
    return qn_describe_resource(qn_table_find(&detail->resources, QN_DETAIL, name), resource);
}

qn_status qn_detail_remove_resource(qn_detail *detail, const char *name)
{
    if (!qn_table_find(&detail->resources, QN_DETAIL, name))
        return qn_fail(detail->ctx, QN_ERROR_NOT_FOUND, "there is no resource '%s'", name);
    qn_table_remove(&detail->resources, qn_attrib_id_of(QN_DETAIL, name));
    return QN_OK;
}
