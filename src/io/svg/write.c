/* Writes SVG: faces as filled paths, and polylines as stroked ones. */
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "geo/promote.h"
#include "io/losses.h"
#include "io/records.h"
#include "io/srgb.h"
#include "quoin/query.h"
#include "tess/projection.h"

enum { LOOPS_PER_CHUNK = 1024, TAG_ROOM = 256, LONGEST_ESCAPE = 6, POINT_ROOM = 2 * QN_NUMBER_ROOM };

#define FLATNESS 1e-5F      /* the most depth for a size of 1 */
#define STROKE_WIDTH 0.002F /* where none is given, for a size of 1 */

/* A subpath. */
typedef struct loop {
    int32_t end;  /* in `points` */
    int32_t prim; /* for a hole, that of its outline */
} loop;

typedef struct style {
    const char *name;
    int32_t color; /* -1 for none */
    float alpha, width;
    bool is_open;
} style;

typedef struct writer {
    const qn_snapshot *geo;
    const qn_field *color, *alpha, *width, *name; /* each may be null */
    qn_vec3 right, down;                          /* the page's axes */
    bool is_flat;
    float size; /* the longest side of the bounds */
    float halfways[256];
    float *areas; /* per primitive, twice that on the page; most of it is positive */
    int32_t *points;
    loop *loops;
    int32_t loop_count;
} writer;

static int32_t loop_start(const writer *w, int32_t i)
{
    return i > 0 ? w->loops[i - 1].end : 0;
}

static void add_loop(writer *w, int32_t prim, const int32_t *points, int32_t count)
{
    if (count < (qn_prim_is_open(w->geo->topology, prim) ? 2 : 3))
        return;
    int32_t start = loop_start(w, w->loop_count);
    memcpy(w->points + start, points, (size_t)count * sizeof *points);
    w->loops[w->loop_count++] = (loop){start + count, prim};
}

static qn_status measure_faces(qn_context *ctx, writer *w)
{
    const qn_topology *t = w->geo->topology;
    qn_dvec3 toward = qn_dvec3_of(qn_vec3_cross(w->down, w->right));
    double total = 0;
    QN_SCRATCH(ctx, w->areas, t->prim_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        const qn_ring ring = {qn_positions(w->geo), t->vertex_points + t->offsets[prim],
                              t->offsets[prim + 1] - t->offsets[prim]};
        w->areas[prim] =
            qn_prim_is_open(t, prim) || ring.count < 3 ? 0 : (float)qn_dvec3_dot(qn_ring_normal(&ring), toward);
        total += w->areas[prim];
    }
    for (int32_t prim = 0; prim < t->prim_count && total < 0; prim++)
        w->areas[prim] = -w->areas[prim];
    return QN_OK;
}

/* A face that runs the other way is a hole in the smallest larger one round it. Leaves *outline alone if there is none.
 */
static qn_status find_outline(qn_context *ctx, const writer *w, int32_t hole, int32_t *outline)
{
    const int32_t *points = w->geo->topology->vertex_points + w->geo->topology->offsets[hole];
    qn_vec3 toward = qn_vec3_cross(w->down, w->right);
    qn_vec3 on_edge =
        qn_vec3_scale(qn_vec3_add(qn_positions(w->geo)[points[0]], qn_positions(w->geo)[points[1]]), 0.5F);
    qn_vec3 above = qn_vec3_add(on_edge, qn_vec3_scale(toward, w->size));
    const qn_ray ray = {.origin = {above.x, above.y, above.z}, .direction = {-toward.x, -toward.y, -toward.z}};
    const qn_bvh *tree;
    QN_OWNED qn_lists *hits = NULL;
    QN_TRY(qn_snapshot_bvh(ctx, w->geo, &tree));
    QN_TRY(qn_bvh_raycast_all_many(ctx, tree, &ray, 1, &hits));
    for (int32_t i = 0; i < hits->item_count; i++) {
        int32_t prim = ((const qn_hit *)hits->items)[i].prim;
        if (w->areas[prim] > -w->areas[hole] && (*outline == hole || w->areas[prim] < w->areas[*outline]))
            *outline = prim;
    }
    return QN_OK;
}

/* Each key is an outline and then a primitive, which is that outline or a hole in it. In flat geometry the top bit puts
 * polylines last, where no face hides them. */
static qn_status order_prims(qn_context *ctx, const writer *w, uint64_t **keys)
{
    int32_t count = w->geo->topology->prim_count;
    uint64_t *spare;
    QN_SCRATCH(ctx, *keys, count);
    QN_SCRATCH(ctx, spare, count);
    for (int32_t prim = 0; prim < count; prim++) {
        int32_t outline = prim;
        if (w->is_flat && w->areas[prim] < 0)
            QN_TRY(find_outline(ctx, w, prim, &outline));
        (*keys)[prim] = qn_pack_key(outline, prim) | (uint64_t)(w->is_flat && qn_prim_is_open(w->geo->topology, prim))
                                                         << 63;
    }
    qn_sort_keys(*keys, spare, count);
    return QN_OK;
}

/* A face is parted wherever it comes back to a point. That frees its holes, and leaves their bridges too short to keep.
 */
static qn_status find_loops(qn_context *ctx, writer *w)
{
    const qn_topology *t = w->geo->topology;
    int32_t *trail, *places; /* per point, where it last was on the trail */
    uint64_t *order;
    QN_TRY(order_prims(ctx, w, &order));
    QN_SCRATCH(ctx, w->points, t->vertex_count);
    QN_SCRATCH(ctx, w->loops, t->vertex_count / 2);
    QN_SCRATCH(ctx, trail, t->vertex_count);
    QN_SCRATCH_ZEROS(ctx, places, t->point_count);
    for (int32_t i = 0; i < t->prim_count; i++) {
        int32_t outline = (int32_t)(order[i] >> 32 & INT32_MAX), prim = (int32_t)order[i], length = 0;
        for (int32_t vertex = t->offsets[prim]; vertex < t->offsets[prim + 1]; vertex++) {
            int32_t point = t->vertex_points[vertex], place = places[point];
            if (place < length && trail[place] == point && !qn_prim_is_open(t, prim)) {
                add_loop(w, outline, trail + place, length - place);
                length = place;
            }
            places[point] = length;
            trail[length++] = point;
        }
        add_loop(w, outline, trail, length);
    }
    return QN_OK;
}

static int32_t element_at(const writer *w, const qn_field *attrib, int32_t prim, int32_t vertex)
{
    return attrib->domain == QN_POINT    ? w->geo->topology->vertex_points[vertex]
           : attrib->domain == QN_VERTEX ? vertex
           : attrib->domain == QN_PRIM   ? prim
                                         : 0;
}

static const float *floats_at(const writer *w, const qn_field *attrib, int32_t prim, int32_t vertex)
{
    return (const float *)attrib->values->data +
           (ptrdiff_t)qn_type_components(attrib->type) * element_at(w, attrib, prim, vertex);
}

/* Values on points and vertices are those of the first corner. */
static style style_of(const writer *w, int32_t prim)
{
    int32_t vertex = w->geo->topology->offsets[prim];
    style s = {"", -1, 1, 0, qn_prim_is_open(w->geo->topology, prim)};
    if (w->name)
        s.name = qn_attrib_string(w->name, element_at(w, w->name, prim, vertex));
    if (w->color) {
        const float *rgba = floats_at(w, w->color, prim, vertex);
        s.color = qn_nearest_byte(w->halfways, rgba[0]) << 16 | qn_nearest_byte(w->halfways, rgba[1]) << 8 |
                  qn_nearest_byte(w->halfways, rgba[2]);
        s.alpha = w->color->type == QN_FLOAT4 ? rgba[3] : 1;
    }
    if (w->alpha)
        s.alpha *= *floats_at(w, w->alpha, prim, vertex);
    s.alpha = fmaxf(fminf(s.alpha, 1), 0);
    if (s.is_open) {
        float width = w->width ? *floats_at(w, w->width, prim, vertex) : 0;
        s.width = width > 0 && isfinite(width) ? width : STROKE_WIDTH * w->size;
    }
    return s;
}

/* Faces that look alike share a path, so that no seams show between them, unless they would cancel. */
static bool starts_path(const writer *w, int32_t i)
{
    if (i == 0 || i == w->loop_count)
        return true;
    if (w->loops[i - 1].prim == w->loops[i].prim)
        return false;
    if ((w->areas[w->loops[i - 1].prim] < 0) != (w->areas[w->loops[i].prim] < 0))
        return true;
    style a = style_of(w, w->loops[i - 1].prim), b = style_of(w, w->loops[i].prim);
    return a.name != b.name || a.color != b.color || a.alpha != b.alpha || a.width != b.width || a.is_open != b.is_open;
}

static char *print_text(char *to, const char *text)
{
    while (*text)
        *to++ = *text++;
    return to;
}

/* What XML cannot hold becomes U+FFFD. */
static char *print_escaped(char *to, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        int32_t size = qn_utf8_size(text, end), code = size > 0 ? qn_utf8_decode(text, size) : 0;
        if (strchr("<>&\"\t\n\r", *text))
            to = print_text(qn_print_int(print_text(to, "&#"), code), ";");
        else
            to += qn_utf8_encode(to, code < ' ' || code == 0xfffe || code == 0xffff ? 0xfffd : code);
        text += QN_MAX(size, 1);
    }
    return to;
}

static char *print_color(char *to, int32_t color)
{
    if (color < 0)
        return print_text(to, "currentColor");
    *to++ = '#';
    for (int32_t shift = 20; shift >= 0; shift -= 4)
        *to++ = "0123456789abcdef"[color >> shift & 15];
    return to;
}

static char *print_path_start(char *to, style s)
{
    to = print_color(print_text(to, s.is_open ? "<path fill=\"none\" stroke=\"" : "<path fill=\""), s.color);
    if (s.is_open)
        to = qn_print_float(print_text(to, "\" stroke-width=\""), s.width);
    if (s.alpha < 1)
        to = qn_print_float(print_text(to, "\" opacity=\""), s.alpha);
    if (s.name[0])
        to = print_escaped(print_text(to, "\" data-name=\""), s.name);
    return print_text(to, "\" d=\"");
}

static char *print_pair(char *to, float x, float y)
{
    return qn_print_float(print_text(qn_print_float(to, x + 0.0F), " "), y + 0.0F); /* never -0 */
}

static char *print_loop(const writer *w, int32_t i, char *to)
{
    int32_t begin = loop_start(w, i), end = w->loops[i].end;
    bool is_ring = w->points[begin] == w->points[end - 1]; /* only a polyline can be */
    for (int32_t k = begin; k < end - is_ring; k++) {
        qn_vec3 p = qn_positions(w->geo)[w->points[k]];
        *to++ = k == begin ? 'M' : 'L';
        to = print_pair(to, qn_vec3_dot(p, w->right), qn_vec3_dot(p, w->down));
    }
    return is_ring || !qn_prim_is_open(w->geo->topology, w->loops[i].prim) ? print_text(to, "Z") : to;
}

static size_t loops_room(const void *job, qn_range loops)
{
    const writer *w = job;
    size_t room = (size_t)(loop_start(w, loops.end) - loop_start(w, loops.begin)) * POINT_ROOM;
    for (int32_t i = loops.begin; i < loops.end; i++)
        room +=
            TAG_ROOM + (w->name && starts_path(w, i) ? LONGEST_ESCAPE * strlen(style_of(w, w->loops[i].prim).name) : 0);
    return room;
}

static char *print_loops(const void *job, qn_range loops, char *to)
{
    const writer *w = job;
    bool starts = starts_path(w, loops.begin);
    for (int32_t i = loops.begin; i < loops.end; i++) {
        if (starts)
            to = print_path_start(to, style_of(w, w->loops[i].prim));
        to = print_loop(w, i, to);
        starts = starts_path(w, i + 1);
        to = print_text(to, starts ? "\"/>\n" : "\n");
    }
    return to;
}

/* Flat geometry is seen squarely, and any other from +Z. */
static void choose_view(writer *w, qn_vec3 size)
{
    float largest = fmaxf(size.x, fmaxf(size.y, size.z)), thin = FLATNESS * largest;
    bool is_from_above = size.z > thin && size.y <= thin,
         is_from_side = size.z > thin && size.y > thin && size.x <= thin;
    w->right = is_from_side ? (qn_vec3){0, 0, -1} : (qn_vec3){1, 0, 0};
    w->down = is_from_above ? (qn_vec3){0, 0, 1} : (qn_vec3){0, -1, 0};
    w->is_flat = size.z <= thin || is_from_above || is_from_side;
    w->size = largest > 0 ? largest : 1;
}

/* The view box holds the strokes too, whose miters reach up to two widths. */
static qn_status write_header(qn_context *ctx, const writer *w, qn_vec3 low, qn_vec3 high, const qn_sink *sink)
{
    float margin = 0;
    for (int32_t i = 0; i < w->loop_count; i++)
        if (qn_prim_is_open(w->geo->topology, w->loops[i].prim))
            margin = fmaxf(margin, 2 * style_of(w, w->loops[i].prim).width);
    float left = fminf(qn_vec3_dot(low, w->right), qn_vec3_dot(high, w->right)) - margin;
    float top = fminf(qn_vec3_dot(low, w->down), qn_vec3_dot(high, w->down)) - margin;
    float width = fabsf(qn_vec3_dot(qn_vec3_sub(high, low), w->right)) + 2 * margin;
    float height = fabsf(qn_vec3_dot(qn_vec3_sub(high, low), w->down)) + 2 * margin;
    if (!isfinite(left + top + width + height))
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the size of the geometry is not finite as a float");

    char text[TAG_ROOM];
    char *to = print_pair(print_text(text, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\""), left, top);
    to = print_text(print_pair(print_text(to, " "), width > 0 ? width : 1, height > 0 ? height : 1), "\">\n");
    return qn_sink_write(ctx, sink, text, (size_t)(to - text));
}

static bool varies_within_a_primitive(const writer *w, const qn_field *attrib)
{
    const qn_topology *t = w->geo->topology;
    for (int32_t prim = 0; prim < t->prim_count && attrib->domain <= QN_VERTEX; prim++)
        for (int32_t vertex = t->offsets[prim] + 1; vertex < t->offsets[prim + 1]; vertex++)
            if (memcmp(floats_at(w, attrib, prim, vertex), floats_at(w, attrib, prim, vertex - 1),
                       (size_t)qn_type_stride(attrib->type)) != 0)
                return true;
    return false;
}

static qn_status warn_of_losses(qn_context *ctx, const writer *w, const char *name)
{
    qn_losses lost = {0};
    bool has_loose_points;
    QN_TRY(qn_has_loose_points(ctx, w->geo, &has_loose_points));
    if (!w->is_flat)
        qn_note_other_loss(&lost, "depth along Z");
    if (has_loose_points)
        qn_note_other_loss(&lost, "loose points");
    for (int32_t i = 1; i < w->geo->attribs.count; i++) {
        const qn_field *attrib = &w->geo->attribs.fields[i];
        if (attrib != w->color && attrib != w->alpha && attrib != w->width && attrib != w->name)
            qn_note_loss(&lost, attrib, "attribute");
        else if (varies_within_a_primitive(w, attrib))
            qn_note_loss(&lost, attrib, "values after a primitive's first in");
    }
    for (int32_t i = 0; i < w->geo->groups.count; i++)
        qn_note_loss(&lost, &w->geo->groups.fields[i], "group");
    qn_warn_of_losses(ctx, name, "SVG", &lost);
    return QN_OK;
}

static const qn_field *find_attrib(const qn_snapshot *geo, const char *name, qn_type type)
{
    const qn_field *attrib = qn_lookup_attrib(geo, name);
    return attrib && attrib->type == type ? attrib : NULL;
}

qn_status qn_write_svg(qn_context *ctx, const qn_snapshot *geo, const char *name, const qn_sink *sink)
{
    const qn_field *rgb = find_attrib(geo, "Cd", QN_FLOAT3);
    writer w = {geo, .color = rgb ? rgb : find_attrib(geo, "Cd", QN_FLOAT4),
                .alpha = find_attrib(geo, "Alpha", QN_FLOAT), .width = find_attrib(geo, "stroke_width", QN_FLOAT),
                .name = find_attrib(geo, "name", QN_STRING)};
    for (int32_t i = 0; i < QN_COUNT_OF(w.halfways); i++)
        w.halfways[i] = (float)qn_linear_of_srgb((i - 0.5) / 255);
    qn_box box = {0};
    QN_TRY(qn_require_finite(ctx, geo));
    if (geo->topology->point_count > 0)
        QN_TRY(qn_snapshot_bounds(ctx, geo, &box));
    qn_vec3 low = qn_vec3_at(box.min), high = qn_vec3_at(box.max);
    choose_view(&w, qn_vec3_sub(high, low));
    QN_TRY(measure_faces(ctx, &w));
    QN_TRY(find_loops(ctx, &w));
    QN_TRY(warn_of_losses(ctx, &w, name));

    QN_TRY(write_header(ctx, &w, low, high, sink));
    QN_TRY(qn_write_records(ctx, sink, &(qn_records){&w, loops_room, print_loops, w.loop_count, LOOPS_PER_CHUNK}));
    return qn_sink_write(ctx, sink, "</svg>\n", strlen("</svg>\n"));
}
