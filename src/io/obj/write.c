/* Writes OBJ: every point, then the texture coordinates and normals, then every primitive, all in order. */
#include "base/number.h"
#include "io/obj/writer.h"
#include "io/records.h"

#include <stdio.h>

/* The most text, with its separator. */
enum { FLOAT_SIZE = 17, INDEX_SIZE = 10, KEYWORD_SIZE = 3 };
enum { LINES_PER_CHUNK = 4096, CORNERS_PER_CHUNK = 16384 };

typedef struct list_job {
    const char *keyword;
    int32_t width;
    const qn_obj_list *list;
    const qn_obj_list *colors; /* null if the lines have none */
    qn_simd simd;
} list_job;

static size_t list_room(const void *user, qn_range lines)
{
    const list_job *job = user;
    size_t floats = (size_t)job->width + (job->colors ? 3 : 0);
    return (size_t)(lines.end - lines.begin) * (KEYWORD_SIZE + floats * FLOAT_SIZE) + QN_NUMBER_ROOM;
}

QN_INLINE float *copy_line(float *to, const qn_obj_list *list, int32_t line, int32_t width)
{
    const float *values = list->values + (size_t)(list->sources ? list->sources[line] : line) * list->stride;
    memcpy(to, values, 2 * sizeof(float));
    to[width - 1] = values[width - 1];
    return to + width;
}

static char *print_list(const void *user, qn_range lines, char *to)
{
    enum { ROWS = QN_MAX_PRINTED_FLOATS / 6 };
    const list_job *job = user;
    for (int32_t first = lines.begin; first < lines.end; first += ROWS) {
        float values[QN_MAX_PRINTED_FLOATS], *next = values;
        int32_t rows = QN_MIN(lines.end - first, ROWS);
        for (int32_t line = first; line < first + rows; line++) {
            next = copy_line(next, job->list, line, job->width);
            if (job->colors)
                next = copy_line(next, job->colors, line, 3);
        }
        to = QN_PICK(job->simd, qn_print_rows)(to, job->keyword, values, job->width + (job->colors ? 3 : 0), rows);
    }
    return to;
}

static qn_status write_list(qn_context *ctx, const qn_sink *sink, const list_job *job)
{
    return qn_write_records(ctx, sink, &(qn_records){job, list_room, print_list, job->list->count, LINES_PER_CHUNK});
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

static void add_to_list(char *list, size_t size, const qn_field *field, const char *kind)
{
    size_t used = strlen(list);
    (void)snprintf(list + used, size - used, "%s%s %s '%s'", used ? ", " : "", qn_domain_name(field->domain), kind,
                   field->name);
}

static void warn_of_losses(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_obj_prims *prims,
                           const qn_obj_list *colors)
{
    char lost[QN_WARNING_SIZE] = "";
    for (int32_t i = 1; i < geo->attribs.count; i++) {
        const qn_field *attrib = &geo->attribs.fields[i];
        if (attrib != colors->attrib && attrib != prims->uvs.attrib && attrib != prims->normals.attrib &&
            attrib != prims->headings->objects && attrib != prims->headings->materials)
            add_to_list(lost, sizeof lost, attrib, "attribute");
    }
    for (int32_t i = 0; i < geo->groups.count; i++)
        if (geo->groups.fields[i].domain != QN_PRIM)
            add_to_list(lost, sizeof lost, &geo->groups.fields[i], "group");
    if (prims->normals.attrib && geo->topology->open)
        add_to_list(lost, sizeof lost, prims->normals.attrib, "attribute of polylines");
    if (lost[0])
        qn_warn(ctx, "%s: left out what OBJ cannot hold: %s", name, lost);
}

qn_status qn_write_obj(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink)
{
    static const char banner[] = "# Made with Quoin\n";
    __attribute__((cleanup(qn_obj_clear_headings))) qn_obj_headings headings = {0};
    qn_obj_prims prims = {.topology = geo->topology, .headings = &headings};
    qn_obj_list points = {.values = qn_position_column(geo)->data, .count = geo->topology->point_count, .stride = 3};
    qn_obj_list colors;
    QN_TRY(qn_require_finite(ctx, geo));
    QN_TRY(qn_obj_color_list(ctx, geo, name, &colors));
    QN_TRY(qn_obj_indexed_list(ctx, geo, "uv", 2, &prims.uvs));
    QN_TRY(qn_obj_indexed_list(ctx, geo, "N", 3, &prims.normals));
    QN_TRY(qn_obj_make_headings(ctx, geo, name, &headings));
    warn_of_losses(ctx, geo, name, &prims, &colors);

    QN_TRY(qn_sink_write(ctx, sink, banner, sizeof banner - 1));
    QN_TRY(write_list(ctx, sink, &(list_job){"v", 3, &points, colors.attrib ? &colors : NULL, ctx->def.simd}));
    QN_TRY(write_list(ctx, sink, &(list_job){"vt", 2, &prims.uvs, NULL, ctx->def.simd}));
    QN_TRY(write_list(ctx, sink, &(list_job){"vn", 3, &prims.normals, NULL, ctx->def.simd}));
    return write_prims(ctx, sink, &prims);
}
