/* Writes OBJ: every point, then the texture coordinates and normals, then every primitive, all in order. */
#include "base/digits.h"
#include "base/number.h"
#include "io/obj/writer.h"
#include "io/records.h"

#include <stdio.h>

/* The most text, with its separator. */
enum { FLOAT_SIZE = 17, INDEX_SIZE = 10, KEYWORD_SIZE = 3 };
enum { LINES_PER_CHUNK = 4096, CORNERS_PER_CHUNK = 16384 };

typedef struct list_job {
    char keyword[KEYWORD_SIZE];
    int32_t width;
    const qn_obj_list *list;
    const qn_obj_list *colors; /* null if the lines have none */
} list_job;

static size_t list_room(const void *user, qn_range lines)
{
    const list_job *job = user;
    size_t floats = (size_t)job->width + (job->colors ? 3 : 0);
    return (size_t)(lines.end - lines.begin) * (KEYWORD_SIZE + floats * FLOAT_SIZE) + QN_NUMBER_ROOM;
}

QN_INLINE char *print_floats(char *to, const qn_obj_list *list, int32_t line, int32_t width)
{
    const float *values = list->values + (size_t)(list->sources ? list->sources[line] : line) * list->stride;
    for (int32_t i = 0; i < width; i++) {
        *to = ' ';
        to = qn_print_float(to + 1, values[i]);
    }
    return to;
}

static char *print_list(const void *user, qn_range lines, char *to)
{
    const list_job job = *(const list_job *)user;
    size_t keyword_length = strlen(job.keyword);
    for (int32_t line = lines.begin; line < lines.end; line++) {
        memcpy(to, job.keyword, 2);
        to = print_floats(to + keyword_length, job.list, line, job.width);
        if (job.colors)
            to = print_floats(to, job.colors, line, 3);
        *to++ = '\n';
    }
    return to;
}

static qn_status write_list(qn_context *ctx, const qn_sink *sink, const list_job *job)
{
    return qn_write_records(ctx, sink, &(qn_records){job, list_room, print_list, job->list->count, LINES_PER_CHUNK});
}

typedef struct prims_job {
    const qn_topology *topology;
    qn_obj_list uvs, normals;
    const qn_obj_headings *headings;
} prims_job;

/* The first heading that stands at or after `prim`. */
static const qn_obj_heading *heading_from(const qn_obj_headings *headings, int32_t prim)
{
    int32_t low = 0, high = headings->count - 1;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (headings->items[middle].prim < prim)
            low = middle + 1;
        else
            high = middle;
    }
    return &headings->items[low];
}

static size_t prims_room(const void *user, qn_range prims)
{
    const prims_job *job = user;
    size_t corners = (size_t)(job->topology->offsets[prims.end] - job->topology->offsets[prims.begin]);
    size_t indices = job->normals.attrib ? 3 : job->uvs.attrib ? 2 : 1;
    size_t labels = heading_from(job->headings, prims.end)->offset - heading_from(job->headings, prims.begin)->offset;
    return (size_t)(prims.end - prims.begin) * KEYWORD_SIZE + corners * indices * INDEX_SIZE + labels + QN_NUMBER_ROOM;
}

QN_INLINE char *print_index(char *to, char separator, int32_t index)
{
    *to++ = separator;
    return index < 99999999 ? qn_print_short(to, (uint32_t)index + 1) : qn_print_int(to, index + 1);
}

QN_INLINE int32_t line_of(const qn_obj_list *list, int32_t prim, int32_t vertex)
{
    return list->corners ? list->corners[vertex] : list->attrib->domain == QN_PRIM ? prim : 0;
}

QN_INLINE char *print_prim(const prims_job *job, int32_t prim, char *to)
{
    bool open = qn_prim_is_open(job->topology, prim);
    bool has_normals = job->normals.attrib && !open; /* OBJ allows none on a line */
    const int32_t *points = job->topology->vertex_points;
    qn_range vertices = qn_prim_vertices(job->topology, prim);
    *to++ = open ? 'l' : 'f';
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
        to = print_index(to, ' ', points[vertex]);
        if (job->uvs.attrib)
            to = print_index(to, '/', line_of(&job->uvs, prim, vertex));
        else if (has_normals)
            *to++ = '/';
        if (has_normals)
            to = print_index(to, '/', line_of(&job->normals, prim, vertex));
    }
    *to++ = '\n';
    return to;
}

static char *print_prims(const void *user, qn_range prims, char *to)
{
    const prims_job job = *(const prims_job *)user;
    const qn_obj_heading *heading = heading_from(job.headings, prims.begin);
    for (int32_t prim = prims.begin; prim < prims.end; prim++) {
        if (heading->prim == prim) {
            size_t size = heading[1].offset - heading->offset;
            memcpy(to, job.headings->text + heading->offset, size);
            to += size;
            heading++;
        }
        to = print_prim(&job, prim, to);
    }
    return to;
}

static qn_status write_prims(qn_context *ctx, const qn_sink *sink, const prims_job *job)
{
    int64_t prims = job->topology->prim_count;
    int64_t work = job->topology->vertex_count + prims + (int64_t)(job->headings->size / INDEX_SIZE);
    int32_t grain = (int32_t)(CORNERS_PER_CHUNK * prims / (work + 1)) + 1;
    QN_TRY(qn_sink_write(ctx, sink, job->headings->text, job->headings->items[0].offset));
    return qn_write_records(ctx, sink, &(qn_records){job, prims_room, print_prims, (int32_t)prims, grain});
}

static void add_to_list(char *list, size_t size, const qn_field *field, const char *kind)
{
    size_t used = strlen(list);
    (void)snprintf(list + used, size - used, "%s%s %s '%s'", used ? ", " : "", qn_domain_name(field->domain), kind,
                   field->name);
}

static void warn_of_losses(qn_context *ctx, const qn_snapshot *geo, const char *name, const prims_job *prims,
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
    prims_job prims = {.topology = geo->topology, .headings = &headings};
    qn_obj_list points = {.values = qn_position_column(geo)->data, .count = geo->topology->point_count, .stride = 3};
    qn_obj_list colors;
    QN_TRY(qn_require_finite(ctx, geo));
    QN_TRY(qn_obj_color_list(ctx, geo, name, &colors));
    QN_TRY(qn_obj_indexed_list(ctx, geo, "uv", 2, &prims.uvs));
    QN_TRY(qn_obj_indexed_list(ctx, geo, "N", 3, &prims.normals));
    QN_TRY(qn_obj_make_headings(ctx, geo, name, &headings));
    warn_of_losses(ctx, geo, name, &prims, &colors);

    QN_TRY(qn_sink_write(ctx, sink, banner, sizeof banner - 1));
    QN_TRY(write_list(ctx, sink, &(list_job){"v", 3, &points, colors.attrib ? &colors : NULL}));
    QN_TRY(write_list(ctx, sink, &(list_job){"vt", 2, &prims.uvs, NULL}));
    QN_TRY(write_list(ctx, sink, &(list_job){"vn", 3, &prims.normals, NULL}));
    return write_prims(ctx, sink, &prims);
}
