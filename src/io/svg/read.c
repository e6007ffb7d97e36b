/* Reads SVG: filled shapes and their strokes become faces that do not overlap, and other strokes become polylines. */
#include "geo/snapshot.h"
#include "io/format.h"
#include "io/latin1.h"
#include "io/srgb.h"
#include "io/svg/walker.h"

/* A face that comes back to a place, as over a bridge to a hole, has one point there. */
static qn_status number_face(qn_context *ctx, const qn_point2 *points, int32_t count, int32_t *numbers, int32_t *next)
{
    qn_map places = {0}; /* to points, counted from 1 */
    QN_TRY(qn_map_reserve(ctx, &places, count));
    for (int32_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &points[i], sizeof bits);
        qn_map_entry *place = qn_map_put(&places, qn_mix64(~bits));
        if (place->number == 0)
            place->number = ++*next;
        numbers[i] = (int32_t)place->number - 1;
    }
    qn_release(places.entries);
    return QN_OK;
}

static void number_polyline(const qn_point2 *points, int32_t count, int32_t *numbers, int32_t *next)
{
    for (int32_t i = 0; i < count - 1; i++)
        numbers[i] = (*next)++;
    numbers[count - 1] = qn_point2_equal(points[0], points[count - 1]) ? numbers[0] : (*next)++;
}

/* A primitive for each run. No two share a point, so each face extrudes to a solid of its own. */
static qn_status make_geometry(qn_context *ctx, const qn_svg_drawing *drawing, int32_t face_count, qn_snapshot **geo)
{
    int32_t *numbers, point_count = 0;
    QN_SCRATCH(ctx, numbers, drawing->point_count);
    for (int32_t run = 0; run < drawing->run_count; run++) {
        int32_t start = qn_svg_run_start(drawing, run), count = drawing->run_ends[run] - start;
        if (run < face_count)
            QN_TRY(number_face(ctx, drawing->points + start, count, numbers + start, &point_count));
        else
            number_polyline(drawing->points + start, count, numbers + start, &point_count);
    }
    QN_TRY(qn_snapshot_alloc(ctx, point_count, drawing->point_count, drawing->run_count, geo));
    qn_topology *topology = (*geo)->topology;
    for (int32_t i = 0; i < drawing->point_count; i++) {
        topology->vertex_points[i] = numbers[i];
        qn_positions(*geo)[numbers[i]] = (qn_vec3){drawing->points[i].x, drawing->points[i].y, 0};
    }
    if (face_count < drawing->run_count)
        QN_NEW(ctx, topology->open, drawing->run_count);
    for (int32_t run = 0; run < drawing->run_count; run++) {
        topology->offsets[run + 1] = drawing->run_ends[run];
        if (topology->open)
            topology->open[run] = run >= face_count;
    }
    return QN_OK;
}

/* Gives null unless it is needed. */
static qn_status add_floats(qn_context *ctx, qn_snapshot *geo, bool is_needed, qn_attrib_def def, float **values)
{
    qn_field *attrib = NULL;
    def.domain = QN_PRIM;
    if (is_needed)
        QN_TRY(qn_add_attrib(ctx, geo, &def, &attrib));
    *values = attrib ? attrib->values->data : NULL;
    return QN_OK;
}

static qn_status add_inks(qn_context *ctx, const qn_svg_drawing *drawing, qn_snapshot *geo)
{
    bool any_color = false, any_alpha = false;
    for (int32_t i = 0; i < drawing->count; i++) {
        any_color |= drawing->shapes[i].ink.has_color;
        any_alpha |= drawing->shapes[i].ink.alpha < 1;
    }
    float *colors, *alphas, *widths;
    const qn_value opaque = {.type = QN_FLOAT, .data = &(float){1}};
    QN_TRY(add_floats(ctx, geo, any_color, (qn_attrib_def){.name = "Cd", .type = QN_FLOAT3}, &colors));
    QN_TRY(add_floats(ctx, geo, any_alpha, (qn_attrib_def){.name = "Alpha", .type = QN_FLOAT, .initial = opaque},
                      &alphas));
    QN_TRY(add_floats(ctx, geo, geo->topology->open != NULL, (qn_attrib_def){.name = "stroke_width", .type = QN_FLOAT},
                      &widths));
    for (int32_t i = 0; i < drawing->count; i++) {
        const qn_svg_shape *shape = &drawing->shapes[i];
        qn_vec3 code = shape->ink.color;
        qn_vec3 color = {(float)qn_linear_of_srgb(code.x), (float)qn_linear_of_srgb(code.y),
                         (float)qn_linear_of_srgb(code.z)};
        for (int32_t prim = shape->runs.begin; prim < shape->runs.end; prim++) {
            if (colors)
                ((qn_vec3 *)colors)[prim] = color;
            if (alphas)
                alphas[prim] = shape->ink.alpha;
            if (widths)
                widths[prim] = shape->width;
        }
    }
    return QN_OK;
}

static void release_map(qn_map *map)
{
    qn_release(map->entries);
}

/* All the shapes of a group have its name, so `known` finds one by its address. */
static qn_status intern_name(qn_context *ctx, qn_field *names, qn_word name, qn_map *known, int32_t *number)
{
    QN_TRY(qn_map_reserve(ctx, known, 1));
    qn_map_entry *entry = qn_map_put(known, qn_mix64((uintptr_t)name.begin));
    *number = (int32_t)entry->number;
    if (*number > 0)
        return QN_OK;
    QN_SCRATCH_SCOPE(ctx);
    char *text;
    QN_SCRATCH(ctx, text, 2 * qn_word_size(name) + 1);
    char *end = qn_copy_as_utf8(text, name.begin, name.end);
    *end++ = '\0';
    QN_TRY(qn_blobs_intern(ctx, &names->blobs, text, (size_t)(end - text), number));
    entry->number = *number;
    return QN_OK;
}

static qn_status add_names(qn_context *ctx, const qn_svg_drawing *drawing, qn_snapshot *geo)
{
    qn_field *names = NULL;
    __attribute__((cleanup(release_map))) qn_map known = {0};
    for (int32_t i = 0; i < drawing->count; i++) {
        const qn_svg_shape *shape = &drawing->shapes[i];
        if (qn_word_size(shape->name) == 0)
            continue;
        if (!names) {
            QN_TRY(qn_add_attrib(ctx, geo, &(qn_attrib_def){.name = "name", .domain = QN_PRIM, .type = QN_STRING},
                                 &names));
            qn_attrib_fill_initial(ctx, names);
        }
        int32_t number;
        QN_TRY(intern_name(ctx, names, shape->name, &known, &number));
        for (int32_t prim = shape->runs.begin; prim < shape->runs.end; prim++)
            ((int32_t *)names->values->data)[prim] = number;
    }
    return QN_OK;
}

/* Faces come first. */
static qn_status draw_file(const qn_xml *xml, qn_svg_drawing *drawing, int32_t *face_count)
{
    QN_OWNED_DRAWING polylines = {0};
    QN_TRY(qn_svg_draw(xml, drawing, &polylines));
    *face_count = drawing->run_count;
    return qn_svg_replace_tail(xml->ctx, drawing, drawing->count, &polylines);
}

qn_status qn_read_svg(qn_context *ctx, const char *name, const char *data, size_t size, qn_snapshot **geo)
{
    __attribute__((cleanup(qn_xml_release))) qn_xml xml = {.ctx = ctx, .name = name};
    QN_OWNED_DRAWING drawing = {0};
    QN_OWNED qn_snapshot *result = NULL;
    int32_t face_count;
    QN_TRY(qn_xml_parse(&xml, data, size));
    QN_TRY(draw_file(&xml, &drawing, &face_count));
    if (drawing.count == 0)
        qn_warn(ctx, "%s: the file draws no shapes", name);
    QN_TRY(make_geometry(ctx, &drawing, face_count, &result));
    QN_TRY(add_inks(ctx, &drawing, result));
    QN_TRY(add_names(ctx, &drawing, result));
    *geo = QN_TAKE(result);
    return QN_OK;
}
