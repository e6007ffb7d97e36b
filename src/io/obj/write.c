/* Writes OBJ: every point, then the texture coordinates and normals, then every primitive, all in order. */
#include "base/number.h"
#include "io/file.h"
#include "io/format.h"
#include "io/losses.h"
#include "io/obj/writer.h"
#include "io/records.h"

/* The most text, with its separator. */
enum { FLOAT_SIZE = 17, INDEX_SIZE = 10, KEYWORD_SIZE = 3 };
enum { LINES_PER_CHUNK = 4096, CORNERS_PER_CHUNK = 16384 };

/* The lists whose numbers stand side by side on a `v` line. */
enum { POSITIONS, COLORS, ALPHAS, POINT_LISTS };

typedef struct list_job {
    const char *keyword;
    const qn_obj_list *lists;
    int32_t list_count, width;
    qn_simd simd;
} list_job;

static size_t list_room(const void *user, qn_range lines)
{
    const list_job *job = user;
    return (size_t)(lines.end - lines.begin) * (KEYWORD_SIZE + (size_t)job->width * FLOAT_SIZE) + QN_NUMBER_ROOM;
}

/* Four floats at a time: a list has slack after it, and what is too many is overwritten or ignored. */
QN_INLINE float *copy_line(float *to, const qn_obj_list *list, int32_t line)
{
    memcpy(to, list->values + (size_t)(list->sources ? list->sources[line] : line) * list->stride, sizeof(float[4]));
    return to + list->width;
}

static char *print_list(const void *user, qn_range lines, char *to)
{
    const list_job *job = user;
    for (int32_t first = lines.begin, step = QN_MAX_PRINTED_FLOATS / job->width; first < lines.end; first += step) {
        float values[QN_MAX_PRINTED_FLOATS + 4], *next = values;
        int32_t rows = QN_MIN(lines.end - first, step);
        for (int32_t line = first; line < first + rows; line++)
            for (int32_t i = 0; i < job->list_count; i++)
                next = copy_line(next, &job->lists[i], line);
        to = QN_PICK(job->simd, qn_print_rows)(to, job->keyword, "  \n", values, job->width, rows);
    }
    return to;
}

static qn_status write_lists(qn_context *ctx, const qn_sink *sink, const char *keyword, const qn_obj_list *lists,
                             int32_t list_count)
{
    list_job job = {.keyword = keyword, .lists = lists, .simd = ctx->def.simd};
    while (job.list_count < list_count && lists[job.list_count].width > 0)
        job.width += lists[job.list_count++].width;
    return qn_write_records(ctx, sink, &(qn_records){&job, list_room, print_list, lists->count, LINES_PER_CHUNK});
}

static size_t prims_room(const void *user, qn_range prims)
{
    const qn_obj_prims *job = user;
    size_t corners = (size_t)(job->topology->offsets[prims.end] - job->topology->offsets[prims.begin]);
    size_t indices = job->normals.attrib ? 3 : job->uvs.attrib ? 2 : 1;
    size_t labels =
        qn_obj_heading_from(job->headings, prims.end)->offset - qn_obj_heading_from(job->headings, prims.begin)->offset;
    return (size_t)(prims.end - prims.begin) * KEYWORD_SIZE + corners * indices * INDEX_SIZE + labels + QN_NUMBER_ROOM;
}

static qn_status write_prims(qn_context *ctx, const qn_sink *sink, const qn_obj_prims *job)
{
    int64_t prims = job->topology->prim_count;
    int64_t work = job->topology->vertex_count + prims + (int64_t)(job->headings->size / INDEX_SIZE);
    int32_t grain = (int32_t)(CORNERS_PER_CHUNK * prims / (work + 1)) + 1;
    QN_TRY(qn_sink_write(ctx, sink, job->headings->text, job->headings->items[0].offset));
    return qn_write_records(
        ctx, sink, &(qn_records){job, prims_room, QN_PICK(ctx->def.simd, qn_obj_print_prims), (int32_t)prims, grain});
}

static void warn_of_losses(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_obj_prims *prims,
                           const qn_obj_list *points)
{
    qn_losses lost = {0};
    for (int32_t i = 1; i < geo->attribs.count; i++) {
        const qn_field *attrib = &geo->attribs.fields[i];
        if (attrib != points[COLORS].attrib && attrib != points[ALPHAS].attrib && attrib != prims->uvs.attrib &&
            attrib != prims->normals.attrib && attrib != prims->headings->objects &&
            attrib != prims->headings->materials && attrib != prims->headings->smoothing)
            qn_note_loss(&lost, attrib, "attribute");
    }
    for (int32_t i = 0; i < geo->groups.count; i++)
        if (geo->groups.fields[i].domain != QN_PRIM)
            qn_note_loss(&lost, &geo->groups.fields[i], "group");
    if (prims->normals.attrib && geo->topology->open)
        qn_note_loss(&lost, prims->normals.attrib, "attribute of polylines");
    qn_warn_of_losses(ctx, name, "OBJ", &lost);
}

/* Colours that would bleed on points are left to a library that holds them. */
static void settle_colors(qn_context *ctx, const char *name, const qn_obj_library *library, qn_obj_list *points)
{
    if (library->holds_colors && (points[COLORS].is_blended || points[ALPHAS].is_blended)) {
        points[COLORS].width = points[ALPHAS].width = 0;
        return;
    }
    for (const qn_obj_list *list = &points[COLORS]; list <= &points[ALPHAS]; list++)
        if (list->is_blended)
            qn_warn(ctx, "%s: OBJ has one colour per point, so the %s attribute '%s' was averaged there; .glb keeps it",
                    name, qn_domain_name(list->attrib->domain), list->attrib->name);
}

static qn_status write_head(qn_context *ctx, const qn_sink *sink, const char *library)
{
    const char *parts[] = {QN_OBJ_BANNER "\n", "mtllib ", library, "\n"};
    for (int32_t i = 0; i < (library ? QN_COUNT_OF(parts) : 1); i++)
        QN_TRY(qn_sink_write(ctx, sink, parts[i], strlen(parts[i])));
    return QN_OK;
}

static qn_status write_geometry(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink,
                                const qn_obj_library *library)
{
    __attribute__((cleanup(qn_obj_clear_headings))) qn_obj_headings headings = {0};
    qn_obj_prims prims = {.topology = geo->topology, .headings = &headings};
    qn_obj_list points[POINT_LISTS] = {
        {.values = qn_position_column(geo)->data, .count = geo->topology->point_count, .width = 3, .stride = 3}};
    QN_TRY(qn_require_finite(ctx, geo));
    QN_TRY(qn_obj_color_lists(ctx, geo, &points[COLORS], &points[ALPHAS]));
    settle_colors(ctx, name, library, points);
    QN_TRY(qn_obj_indexed_list(ctx, geo, "uv", 2, &prims.uvs));
    QN_TRY(qn_obj_indexed_list(ctx, geo, "N", 3, &prims.normals));
    QN_TRY(qn_obj_make_headings(ctx, geo, name, &headings));
    warn_of_losses(ctx, geo, name, &prims, points);

    QN_TRY(write_head(ctx, sink, library->name));
    QN_TRY(write_lists(ctx, sink, "v", points, POINT_LISTS));
    QN_TRY(write_lists(ctx, sink, "vt", &prims.uvs, 1));
    QN_TRY(write_lists(ctx, sink, "vn", &prims.normals, 1));
    return write_prims(ctx, sink, &prims);
}

qn_status qn_write_obj(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink)
{
    return write_geometry(ctx, geo, name, sink, &(qn_obj_library){0});
}

static qn_status write_file(qn_context *ctx, const qn_snapshot *geo, const char *path, const qn_obj_library *library)
{
    qn_output output;
    QN_TRY(qn_output_open(ctx, path, &output));
    qn_status status = write_geometry(ctx, geo, path, &output.sink, library);
    return qn_output_close(ctx, &output, status == QN_OK ? QN_OK : qn_error_in_file(ctx, path));
}

qn_status qn_write_obj_files(qn_context *ctx, const qn_snapshot *geo, const char *path)
{
    qn_obj_library library = {0};
    if (!qn_disk_is_special(path))
        QN_TRY(qn_obj_make_library(ctx, geo, path, &library));
    if (library.size == 0)
        return write_file(ctx, geo, path, &library);

    /* Neither file takes its place until both are written. */
    qn_output output;
    if (qn_output_open(ctx, library.path, &output) != QN_OK)
        return qn_error_in_file(ctx, path);
    qn_status status = qn_sink_write(ctx, &output.sink, library.text, library.size);
    return qn_output_close(
        ctx, &output, status == QN_OK ? write_file(ctx, geo, path, &library) : qn_error_in_file(ctx, library.path));
}
