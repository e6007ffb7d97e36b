/* Accessors: typed arrays that stay in their buffers. Only a sparse one is copied. */
#include "io/gltf/reader.h"

static size_t element_size(const qn_gltf_accessor *accessor)
{
    return (size_t)accessor->columns * qn_gltf_column_size(accessor);
}

static qn_status parse_storage(const qn_gltf_reader *r, const qn_json_value *object, qn_gltf_storage *storage)
{
    int64_t code;
    QN_TRY(qn_gltf_need_whole(r->json, object, "componentType", &code));
    *storage = (qn_gltf_storage)QN_MIN(code, INT16_MAX);
    if (qn_gltf_storage_size(*storage) == 0)
        return qn_gltf_fail(r->json, object, "%lld is no 'componentType' of glTF", (long long)code);
    return QN_OK;
}

static qn_status parse_shape(const qn_gltf_reader *r, const qn_json_value *object, qn_gltf_accessor *accessor)
{
    static const char *const names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"};
    const qn_json_value *type;
    QN_TRY(qn_gltf_need(r->json, object, "type", &type));
    for (int32_t i = 0; i < QN_COUNT_OF(names); i++) {
        if (qn_json_is(type, names[i])) {
            accessor->rows = i < 4 ? i + 1 : i - 2;
            accessor->columns = i < 4 ? 1 : accessor->rows;
            return QN_OK;
        }
    }
    return qn_gltf_fail(r->json, type, "'%s' is no type of accessor", qn_quote_word(qn_gltf_word(type)).text);
}

/* Sets where the elements are, from the `bufferView` and `byteOffset` of `object`. */
static qn_status locate(qn_gltf_reader *r, const qn_json_value *object, int64_t count, qn_gltf_accessor *accessor)
{
    const qn_json_value *reference;
    const qn_gltf_view *view;
    int64_t offset = 0, size = (int64_t)element_size(accessor);
    QN_TRY(qn_gltf_need(r->json, object, "bufferView", &reference));
    QN_TRY(qn_gltf_whole(r->json, qn_gltf_get(object, "byteOffset"), &offset));
    QN_TRY(qn_gltf_read_view(r, reference, &view));
    int64_t stride = view->stride ? view->stride : size, room = (int64_t)qn_word_size(view->bytes) - offset;
    if (stride < size)
        return qn_gltf_fail(r->json, object, "elements of %d bytes do not fit in a 'byteStride' of %d", (int32_t)size,
                            (int32_t)stride);
    if (room < 0 || (count > 0 && (room < size || count - 1 > (room - size) / stride)))
        return qn_gltf_fail(r->json, object, "these %lld elements run past the end of their buffer view",
                            (long long)count);
    QN_TRY(qn_check_count(r->ctx, (double)count, "elements"));
    accessor->data = view->bytes.begin + offset;
    accessor->stride = (size_t)stride;
    accessor->count = (int32_t)count;
    return QN_OK;
}

/* Nothing backs these, but the arrays that go with them are as long, and do take up room. */
static qn_status locate_zeros(const qn_gltf_reader *r, const qn_json_value *object, int64_t count,
                              qn_gltf_accessor *accessor)
{
    static const char zeros[sizeof(float) * QN_MAX_COMPONENTS];
    if (count > r->bytes_seen)
        return qn_gltf_fail(r->json, object, "%lld elements with no 'bufferView' are too many for a file of this size",
                            (long long)count);
    QN_TRY(qn_check_count(r->ctx, (double)count, "elements"));
    accessor->data = zeros;
    accessor->count = (int32_t)count;
    return QN_OK;
}

static qn_status apply_sparse(qn_gltf_reader *r, const qn_json_value *sparse, qn_gltf_accessor *accessor)
{
    QN_SCRATCH_SCOPE(r->ctx);
    const qn_json_value *indices_object, *values_object;
    qn_gltf_accessor indices = {.rows = 1, .columns = 1}, values = *accessor;
    int64_t count;
    QN_TRY(qn_gltf_need_whole(r->json, sparse, "count", &count));
    QN_TRY(qn_gltf_need(r->json, sparse, "indices", &indices_object));
    QN_TRY(qn_gltf_need(r->json, sparse, "values", &values_object));
    QN_TRY(parse_storage(r, indices_object, &indices.storage));
    if (indices.storage == QN_GLTF_FLOAT32)
        return qn_gltf_fail(r->json, indices_object, "indices cannot be floats");
    QN_TRY(locate(r, indices_object, count, &indices));
    QN_TRY(locate(r, values_object, count, &values));

    size_t size = element_size(accessor);
    uint32_t *places;
    char *dense;
    QN_SCRATCH(r->ctx, places, count);
    QN_TRY(qn_gltf_gather(r->ctx, &indices, (qn_gltf_picks){.count = indices.count}, 0, QN_INT, places));
    QN_TRY_ALLOC(dense, qn_arena_alloc(r->ctx, &r->arena, (size_t)accessor->count, size));
    for (size_t i = 0; i < (size_t)accessor->count; i++)
        memcpy(dense + i * size, accessor->data + i * accessor->stride, size);
    for (size_t i = 0; i < (size_t)count; i++) {
        if (places[i] >= (uint32_t)accessor->count)
            return qn_gltf_fail(r->json, sparse, "the sparse index %u is past the accessor's %d elements", places[i],
                                accessor->count);
        memcpy(dense + places[i] * size, values.data + i * values.stride, size);
    }
    accessor->data = dense;
    accessor->stride = size;
    return QN_OK;
}

static qn_status parse_accessor(qn_gltf_reader *r, qn_gltf_entry *entry)
{
    const qn_json_value *object = entry->object, *sparse = qn_gltf_get(object, "sparse");
    qn_gltf_accessor *accessor;
    int64_t count;
    QN_GLTF_NEW(r, accessor, 1);
    *accessor = (qn_gltf_accessor){.is_normalized = qn_json_is(qn_gltf_get(object, "normalized"), "true")};
    QN_TRY(parse_storage(r, object, &accessor->storage));
    QN_TRY(parse_shape(r, object, accessor));
    QN_TRY(qn_gltf_need_whole(r->json, object, "count", &count));
    QN_TRY(qn_gltf_get(object, "bufferView") ? locate(r, object, count, accessor)
                                             : locate_zeros(r, object, count, accessor));
    if (sparse)
        QN_TRY(apply_sparse(r, sparse, accessor));
    entry->parsed = accessor;
    return QN_OK;
}

qn_status qn_gltf_read_accessor(qn_gltf_reader *r, const qn_json_value *reference, const qn_gltf_accessor **accessor)
{
    qn_gltf_entry *entry;
    QN_TRY(qn_gltf_follow(r, reference, QN_GLTF_ACCESSORS, &entry));
    if (!entry->parsed)
        QN_TRY(parse_accessor(r, entry));
    *accessor = entry->parsed;
    return QN_OK;
}

qn_status qn_gltf_read_shaped(qn_gltf_reader *r, const qn_json_value *reference, const char *what, int32_t components,
                              int32_t count, const qn_gltf_accessor **accessor)
{
    QN_TRY(qn_gltf_read_accessor(r, reference, accessor));
    int32_t found = (*accessor)->rows * (*accessor)->columns;
    if (components > 0 && found != components)
        return qn_gltf_fail(r->json, reference, "the accessor of '%s' has %d components, but needs %d", what, found,
                            components);
    if ((*accessor)->count < count)
        return qn_gltf_fail(r->json, reference, "the accessor of '%s' has %d elements, but needs %d", what,
                            (*accessor)->count, count);
    return QN_OK;
}
