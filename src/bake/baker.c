/* The public calls, and the choice between mending the last bake and starting again. */
#include "bake/baker.h"

enum { LEAST_ROOM = 256, CORNERS_PER_NOTE = 32 };

static void finalize_baker(void *block)
{
    qn_baker *baker = block;
    qn_vertex_format_clear(&baker->format);
    qn_layout_clear(&baker->layout);
    qn_submeshes_clear(&baker->submeshes);
    qn_release(baker->stale_vertices.keys);
    qn_release(baker->stale_places.keys);
    qn_release(baker->changed_corners.keys);
    qn_release(baker->sort_spare);
    qn_release(baker->chosen_vertices);
    for (int32_t i = 0; i < QN_COUNT_OF(baker->written); i++)
        qn_release(baker->written[i]);
}

qn_status qn_baker_create(qn_context *ctx, const qn_baker_def *def, qn_baker **baker)
{
    QN_OWNED qn_baker *made = NULL;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made, finalize_baker));
    made->ctx = ctx;
    QN_TRY(qn_vertex_format_settle(ctx, def, &made->format));
    *baker = QN_TAKE(made);
    return QN_OK;
}

void qn_baker_destroy(qn_baker *baker)
{
    qn_release(baker);
}

/* Stamps */

static bool same_kind(qn_stamp a, qn_stamp b)
{
    return a.domain == b.domain && a.type == b.type && a.meaning == b.meaning && a.is_column == b.is_column;
}

static bool same_values(qn_stamp a, qn_stamp b)
{
    return same_kind(a, b) && a.version == b.version;
}

static bool parts_match(const qn_baker *baker, bool (*same)(qn_stamp a, qn_stamp b))
{
    bool match = baker->measured.part_count == baker->sources.part_count;
    for (int32_t i = 0; match && i < baker->sources.part_count; i++)
        match = same(baker->measured.parts[i], baker->sources.parts[i].stamp);
    return match;
}

static qn_stamp material_stamp(const qn_sources *sources)
{
    const qn_field *material = sources->material;
    return material ? (qn_stamp){.version = material->values->version, .domain = material->domain} : (qn_stamp){0};
}

static void remember_sources(qn_baker *baker)
{
    const qn_sources *sources = &baker->sources;
    qn_measured *measured = &baker->measured;
    measured->topology = sources->topology->version;
    measured->positions = qn_position_column(sources->geo)->version;
    measured->triangles = sources->triangles->corners->version;
    measured->material = material_stamp(sources);
    measured->part_count = sources->part_count;
    for (int32_t i = 0; i < sources->part_count; i++)
        measured->parts[i] = sources->parts[i].stamp;
    baker->is_measured = true;
}

/* Measuring */

/* Whether the log of `P` shows that every position written since `version` is finite. */
static bool stayed_finite(const qn_snapshot *geo, uint64_t version)
{
    const qn_column *column = qn_position_column(geo);
    int32_t writes = qn_column_writes_since(column, version), budget = QN_GRAIN;
    for (int32_t age = 0; age < writes; age++) {
        qn_range points = qn_column_write(column, age);
        for (int32_t point = points.begin; point < points.end; point++)
            if (budget-- == 0 || !qn_vec3_is_finite(qn_positions(geo)[point]))
                return false;
    }
    return writes >= 0;
}

/* All that mending will ever need, so that it never allocates. */
static qn_status make_room(qn_baker *baker)
{
    qn_context *ctx = baker->ctx;
    int32_t room = LEAST_ROOM + (baker->sources.topology->vertex_count + baker->layout.loose_count) / CORNERS_PER_NOTE;
    baker->room = room;
    QN_RESERVE(ctx, baker->stale_vertices.keys, room);
    QN_RESERVE(ctx, baker->stale_places.keys, room);
    QN_RESERVE(ctx, baker->changed_corners.keys, room);
    QN_RESERVE(ctx, baker->sort_spare, room);
    QN_RESERVE(ctx, baker->chosen_vertices, room);
    for (int32_t i = 0; i < QN_COUNT_OF(baker->written); i++)
        QN_RESERVE(ctx, baker->written[i], i == QN_MAX_STREAMS || baker->format.strides[i] ? room : 0);
    return qn_matcher_reserve(ctx, &baker->layout.matcher, room);
}

static qn_status pack(qn_baker *baker)
{
    bool with_loose_points = qn_bakes_loose_points(&baker->format, baker->sources.topology);
    QN_TRY(qn_layout_pack(baker->ctx, &baker->sources, with_loose_points, &baker->layout));
    bool fits_short = baker->layout.vertex_count <= QN_MOST_SHORT_VERTICES;
    if (baker->format.index_size == 2 && !fits_short)
        return qn_fail(baker->ctx, QN_ERROR_LIMIT, "the bake has %d vertices, but 16-bit indices reach only %d",
                       baker->layout.vertex_count, QN_MOST_SHORT_VERTICES);
    baker->index_size = baker->format.index_size == 4 || !fits_short ? 4 : 2;
    return QN_OK;
}

static void make_all_stale(qn_baker *baker)
{
    baker->stale = QN_STALE_ALL;
    baker->stale_vertices.count = baker->stale_places.count = 0;
}

/* After many values have changed, the layout often comes out as it was, and then only those values need writing. */
static qn_status pack_and_compare(qn_baker *baker)
{
    qn_layout *layout = &baker->layout;
    int32_t count = layout->vertex_count;
    QN_OWNED int32_t *before = QN_TAKE(layout->corner_vertices);
    QN_TRY(pack(baker));
    size_t size = (size_t)baker->sources.topology->vertex_count * sizeof *before;
    if (layout->vertex_count != count || memcmp(before, layout->corner_vertices, size) != 0)
        make_all_stale(baker);
    return QN_OK;
}

static qn_status sort_submeshes(qn_baker *baker)
{
    baker->stale |= QN_STALE_INDICES | QN_STALE_EXTENTS;
    baker->stale_places.count = 0;
    return qn_submeshes_sort(baker->ctx, &baker->sources, baker->layout.loose_count, &baker->submeshes);
}

static qn_status start_again(qn_baker *baker)
{
    make_all_stale(baker);
    QN_TRY(pack(baker));
    QN_TRY(make_room(baker));
    return sort_submeshes(baker);
}

static qn_status mend(qn_baker *baker)
{
    if (!same_values(baker->measured.material, material_stamp(&baker->sources)))
        QN_TRY(sort_submeshes(baker));
    bool needs_packing, is_intact;
    QN_TRY(qn_baker_patch(baker, &needs_packing, &is_intact));
    if (!needs_packing)
        return QN_OK;
    if (is_intact)
        return pack_and_compare(baker);
    make_all_stale(baker);
    return pack(baker);
}

qn_status qn_baker_measure(qn_baker *baker, const qn_snapshot *geo, qn_bake_size *size)
{
    qn_context *ctx = baker->ctx;
    QN_ENTER(ctx);
    bool was_measured = baker->is_measured;
    baker->is_measured = false; /* so a failure, wherever it comes, makes the next bake start again */
    QN_TRY(qn_check_budget(ctx));
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    bool same_topology = was_measured && baker->measured.topology == geo->topology->version;
    if (!same_topology || !stayed_finite(geo, baker->measured.positions))
        QN_TRY(qn_require_finite(ctx, geo));

    QN_TRY(qn_sources_bind(ctx, &baker->format, geo, &baker->sources));
    QN_TRY(same_topology && parts_match(baker, same_kind) ? mend(baker) : start_again(baker));
    remember_sources(baker);

    *size = (qn_bake_size){.vertex_count = baker->layout.vertex_count,
                           .vertex_capacity = baker->layout.capacity,
                           .index_count = baker->submeshes.index_count,
                           .index_size = baker->index_size};
    memcpy(size->strides, baker->format.strides, sizeof size->strides);
    return QN_OK;
}

/* Writing */

static qn_status bind_measured(qn_baker *baker, const qn_snapshot *geo)
{
    qn_context *ctx = baker->ctx;
    const qn_measured *measured = &baker->measured;
    if (!baker->is_measured)
        return qn_fail(ctx, QN_ERROR_ARGUMENT, "nothing to write: qn_baker_measure() must succeed first");
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    if (measured->topology == geo->topology->version && measured->positions == qn_position_column(geo)->version) {
        QN_TRY(qn_sources_bind(ctx, &baker->format, geo, &baker->sources));
        if (parts_match(baker, same_values) && same_values(measured->material, material_stamp(&baker->sources)))
            return QN_OK;
    }
    return qn_fail(ctx, QN_ERROR_ARGUMENT, "the geometry to write is not the geometry that was last measured");
}

static qn_status check_buffer(qn_context *ctx, qn_buffer buffer, int32_t count, int32_t item_size)
{
    unsigned long long needed = (unsigned long long)count * (unsigned long long)item_size;
    size_t size = buffer.data ? buffer.size : 0;
    if (size < needed)
        return qn_fail(ctx, QN_ERROR_TOO_SMALL, "the buffer has %zu bytes, but the bake needs %llu", size, needed);
    return QN_OK;
}

qn_status qn_baker_write(qn_baker *baker, const qn_snapshot *geo, const qn_bake_target *target, qn_bake_result *result)
{
    qn_context *ctx = baker->ctx;
    QN_ENTER(ctx);
    QN_TRY(bind_measured(baker, geo));
    for (int32_t i = 0; i < QN_MAX_STREAMS; i++)
        if (check_buffer(ctx, target->streams[i], baker->layout.vertex_count, baker->format.strides[i]) != QN_OK)
            return qn_error_prefix(ctx, "stream %d: ", i);
    if (check_buffer(ctx, target->indices, baker->submeshes.index_count, baker->index_size) != QN_OK)
        return qn_error_prefix(ctx, "indices: ");

    if (!target->holds_last_bake)
        baker->stale |= QN_STALE_STREAMS | QN_STALE_INDICES;
    return qn_baker_flush(baker, target, result);
}
