/* Reads OBJ: cuts the text, runs the two passes, and turns the lists that corners index into attributes. */
#include "geo/normals.h"

#include "base/text.h"
#include "io/format.h"
#include "io/obj/reader.h"
#include "io/words.h"

enum { PIECE_SIZE = 128 << 10 };

static qn_status cut_pieces(qn_obj_reader *reader)
{
    QN_SCRATCH(reader->ctx, reader->pieces, (reader->end - reader->text) / PIECE_SIZE + 1);
    for (const char *at = reader->text; at < reader->end;) {
        const char *cut = reader->end - at > PIECE_SIZE ? qn_obj_next_cut(at + PIECE_SIZE, reader->end) : reader->end;
        reader->pieces[reader->piece_count++] = (qn_obj_piece){.begin = at, .end = cut};
        at = cut;
    }
    return QN_OK;
}

static qn_status sum_counts(qn_obj_reader *reader)
{
    qn_obj_counts *total = &reader->total;
    for (int32_t i = 0; i < reader->piece_count; i++) {
        qn_obj_counts own = reader->pieces[i].counts;
        reader->pieces[i].counts = *total;
        for (int32_t list = 0; list < QN_OBJ_LISTS; list++)
            total->lists[list] += own.lists[list];
        total->vertices += own.vertices;
        total->prims += own.prims;
        total->polylines += own.polylines;
        total->labels += own.labels;
        total->colored += own.colored;
        total->painted += own.painted;
        total->widest_point = QN_MAX(total->widest_point, own.widest_point);
    }
    QN_TRY(qn_check_count(reader->ctx, (double)total->lists[QN_OBJ_VT], "texture coordinates"));
    QN_TRY(qn_check_count(reader->ctx, (double)total->lists[QN_OBJ_VN], "normals"));
    return qn_check_count(reader->ctx, (double)total->labels, "names");
}

static qn_status add_point_colors(qn_obj_reader *reader)
{
    static const float opaque = 1;
    static const qn_attrib_def color = {.name = "Cd", .domain = QN_POINT, .type = QN_FLOAT3};
    static const qn_attrib_def alpha = {
        .name = "Alpha", .domain = QN_POINT, .type = QN_FLOAT, .initial = {.type = QN_FLOAT, .data = &opaque}};
    qn_field *attrib;
    bool on_lines = reader->total.widest_point >= QN_OBJ_XYZRGB;
    if (on_lines || (reader->total.painted > 0 && reader->total.painted == reader->total.lists[QN_OBJ_V])) {
        QN_TRY(qn_add_attrib(reader->ctx, reader->geo, &color, &attrib));
        *(on_lines ? &reader->colors : &reader->paint) = attrib->values->data;
    }
    if (reader->total.widest_point >= QN_OBJ_XYZRGBA) {
        QN_TRY(qn_add_attrib(reader->ctx, reader->geo, &alpha, &attrib));
        reader->alphas = attrib->values->data;
    }
    return QN_OK;
}

static void scale_if_bytes(float *values, int64_t count)
{
    bool any_over_one = false;
    for (int64_t i = 0; i < count; i++) {
        if (values[i] < 0 || values[i] > UINT8_MAX || values[i] != (float)(int32_t)values[i])
            return;
        any_over_one |= values[i] > 1;
    }
    for (int64_t i = 0; any_over_one && i < count; i++)
        values[i] /= UINT8_MAX;
}

/* Some programs write colours from 0 to 255. In a file of ours, such numbers are colours brighter than white. */
static void scale_colors(const qn_obj_reader *reader)
{
    int64_t points = reader->total.lists[QN_OBJ_V];
    if (reader->total.colored < points ||
        qn_starts_with(reader->text, (size_t)(reader->end - reader->text), QN_OBJ_BANNER))
        return;
    scale_if_bytes((float *)reader->colors, 3 * points);
    if (reader->alphas)
        scale_if_bytes(reader->alphas, points);
}

static qn_status make_room(qn_obj_reader *reader)
{
    qn_context *ctx = reader->ctx;
    const qn_obj_counts *total = &reader->total;
    qn_topology *topology = reader->geo->topology;
    if (total->polylines > 0)
        QN_NEW(ctx, topology->open, total->prims);
    reader->lists[QN_OBJ_V] = qn_position_column(reader->geo)->data;
    reader->corners[QN_OBJ_V] = topology->vertex_points;
    for (int32_t list = QN_OBJ_VT; list <= QN_OBJ_VN; list++) {
        if (total->lists[list] == 0)
            continue;
        QN_SCRATCH(ctx, reader->lists[list], total->lists[list] * (list == QN_OBJ_VT ? 2 : 3));
        QN_SCRATCH(ctx, reader->corners[list], total->vertices);
    }
    QN_SCRATCH(ctx, reader->labels, total->labels);
    return add_point_colors(reader);
}

typedef struct spread_job {
    const int32_t *corners;
    const float *list;
    const float *fallbacks; /* per vertex; null for zeros */
    float *values;
    int32_t width;
    atomic_bool any_given, any_missing;
} spread_job;

static void survey_corners(void *user, qn_chunk chunk)
{
    spread_job *job = user;
    int32_t missing = 0;
    for (int32_t vertex = chunk.begin; vertex < chunk.end; vertex++)
        missing += job->corners[vertex] < 0;
    if (missing > 0)
        job->any_missing = true;
    if (missing < chunk.end - chunk.begin)
        job->any_given = true;
}

QN_INLINE void spread_values_of(const spread_job *job, qn_chunk chunk, size_t width)
{
    static const float zeros[3] = {0};
    for (size_t vertex = (size_t)chunk.begin; vertex < (size_t)chunk.end; vertex++) {
        int32_t place = job->corners[vertex];
        const float *from = place >= 0       ? job->list + (size_t)place * width
                            : job->fallbacks ? job->fallbacks + vertex * width
                                             : zeros;
        memcpy(job->values + vertex * width, from, width * sizeof(float));
    }
}

static void spread_values(void *user, qn_chunk chunk)
{
    const spread_job *job = user;
    if (job->width == 2)
        spread_values_of(job, chunk, 2);
    else
        spread_values_of(job, chunk, 3);
}

static qn_status add_list_attrib(const qn_obj_reader *reader, qn_obj_keyword list, const char *name, qn_type type)
{
    qn_context *ctx = reader->ctx;
    qn_snapshot *geo = reader->geo;
    int32_t points = geo->topology->point_count, vertices = geo->topology->vertex_count;
    qn_field *attrib;
    if (reader->total.lists[list] == 0)
        return QN_OK;
    /* A point cloud has no corners to say so, but pairs the lists up. */
    if (vertices == 0 && reader->total.lists[list] == points) {
        QN_TRY(qn_add_attrib(ctx, geo, &(qn_attrib_def){.name = name, .domain = QN_POINT, .type = type}, &attrib));
        qn_parallel_copy(ctx, attrib->values->data, reader->lists[list], (size_t)points * qn_type_stride(type));
        return QN_OK;
    }

    spread_job job = {.corners = reader->corners[list], .list = reader->lists[list], .width = qn_type_components(type)};
    QN_TRY(qn_parallel_for(ctx, vertices, 8 * QN_GRAIN, survey_corners, &job));
    if (!job.any_given)
        return QN_OK;
    QN_OWNED qn_column *computed = NULL;
    if (job.any_missing && list == QN_OBJ_VN) {
        QN_TRY(qn_compute_normals(ctx, geo, QN_VERTEX, &(qn_creases){.cusp = QN_DEFAULT_CUSP}, &computed));
        job.fallbacks = computed->data;
    }
    QN_TRY(qn_add_attrib(ctx, geo, &(qn_attrib_def){.name = name, .domain = QN_VERTEX, .type = type}, &attrib));
    job.values = attrib->values->data;
    return qn_parallel_for(ctx, vertices, QN_GRAIN, spread_values, &job);
}

static qn_status add_smoothed_normals(qn_context *ctx, qn_snapshot *geo)
{
    const qn_creases creases = {.cusp = 180,
                                .smoothing = qn_table_find(&geo->attribs, QN_PRIM, QN_OBJ_SMOOTHING_ATTRIB)};
    if (!creases.smoothing || qn_lookup_attrib(geo, "N"))
        return QN_OK;
    QN_OWNED qn_column *normals = NULL;
    QN_TRY(qn_compute_normals(ctx, geo, QN_VERTEX, &creases, &normals));
    return qn_put_column(ctx, geo, &(qn_attrib_def){.name = "N", .domain = QN_VERTEX, .type = QN_FLOAT3}, normals);
}

qn_status qn_read_obj(qn_context *ctx, const char *name, const char *data, size_t size, qn_snapshot **geo)
{
    qn_word text;
    QN_TRY(qn_find_words(ctx, data, size, &text));
    qn_obj_reader reader = {.ctx = ctx, .name = name, .text = text.begin, .end = text.end};
    QN_TRY(cut_pieces(&reader));
    QN_TRY(qn_parallel_for(ctx, reader.piece_count, 1, QN_PICK(ctx->def.simd, qn_obj_survey), &reader));
    QN_TRY(sum_counts(&reader));

    QN_OWNED qn_snapshot *result = NULL;
    QN_TRY(qn_snapshot_alloc(ctx, reader.total.lists[QN_OBJ_V], reader.total.vertices, reader.total.prims, &result));
    reader.geo = result;
    QN_TRY(make_room(&reader));
    QN_TRY(qn_parallel_for(ctx, reader.piece_count, 1, QN_PICK(ctx->def.simd, qn_obj_parse), &reader));
    QN_TRY(qn_obj_report(&reader));

    scale_colors(&reader);
    QN_TRY(add_list_attrib(&reader, QN_OBJ_VT, "uv", QN_FLOAT2));
    QN_TRY(add_list_attrib(&reader, QN_OBJ_VN, "N", QN_FLOAT3));
    QN_TRY(qn_obj_apply_labels(&reader));
    QN_TRY(qn_obj_apply_materials(&reader));
    QN_TRY(add_smoothed_normals(ctx, result));
    *geo = QN_TAKE(result);
    return QN_OK;
}
