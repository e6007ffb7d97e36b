/* Reads PLY: makes points of `vertex`, and primitives of `face`, `tristrips` and `polyline` or `edge`, in that order.
 */
#include "base/parallel.h"
#include "io/format.h"
#include "io/ply/reader.h"

/* An element that makes primitives. */
typedef struct source {
    qn_ply_element *element;  /* null if it makes none */
    qn_ply_property *lists;   /* of points */
    qn_ply_property *ends[2]; /* of an edge that has no list */
    int64_t prims, vertices;
} source;

static qn_status fail_lacking(const qn_ply_reader *reader, const qn_ply_element *element, const char *what)
{
    qn_set_error(reader->ctx, QN_ERROR_SYNTAX, "the element '%s' has no %s", qn_quote_word(element->name).text, what);
    return qn_error_in_words(reader->ctx, reader->name, reader->file, element->name.begin);
}

static qn_ply_property *find_number(const qn_ply_reader *reader, const qn_ply_element *element, const char *name)
{
    qn_ply_property *property = qn_ply_find_property(reader, element, name);
    return property && !qn_ply_is_list(property) ? property : NULL;
}

static qn_ply_property *find_point_lists(const qn_ply_reader *reader, const qn_ply_element *element)
{
    static const char *const names[] = {"vertex_indices", "vertex_index", "vertex_indexes", "vertices"};
    for (int32_t i = 0; i < QN_COUNT_OF(names); i++) {
        qn_ply_property *property = qn_ply_find_property(reader, element, names[i]);
        if (property && qn_ply_is_list(property))
            return property;
    }
    return NULL;
}

static qn_status find_source(const qn_ply_reader *reader, const char *name, source *found)
{
    qn_ply_element *element = qn_ply_find_element(reader, name);
    *found = (source){0};
    if (!element || element->count == 0)
        return QN_OK;
    *found = (source){.element = element, .lists = find_point_lists(reader, element), .prims = element->count};
    if (found->lists) {
        found->vertices = found->lists->items;
        return QN_OK;
    }
    if (strcmp(name, "edge") != 0)
        return fail_lacking(reader, element, "list 'vertex_indices'");
    found->ends[0] = find_number(reader, element, "vertex1");
    found->ends[1] = find_number(reader, element, "vertex2");
    found->vertices = 2 * found->prims;
    if (!found->ends[0] || !found->ends[1])
        *found = (source){0}; /* some other kind of edge, which is skipped with a warning */
    return QN_OK;
}

/* We write polylines twice, and their edges are only for other programs. */
static qn_status find_polylines(const qn_ply_reader *reader, source *found)
{
    if (!find_point_lists(reader, qn_ply_find_element(reader, "polyline")))
        return find_source(reader, "edge", found);
    qn_ply_element *edges = qn_ply_find_element(reader, "edge");
    if (edges)
        edges->is_used = true;
    return find_source(reader, "polyline", found);
}

/* Makes triangles of strips, in which -1 starts another. With no topology, it only counts. */
static int64_t unroll_strips(const qn_ply_target *strips, int32_t count, qn_topology *topology, const source *before)
{
    const int32_t *points = strips->values;
    int64_t triangles = 0;
    for (int32_t strip = 0; strip < count; strip++) {
        for (int32_t i = strips->starts[strip], length = 0; i < strips->starts[strip + 1]; i++) {
            length = points[i] < 0 ? 0 : length + 1;
            /* A repeated point only stitches two strips together. */
            if (length < 3 || points[i] == points[i - 1] || points[i] == points[i - 2] ||
                points[i - 1] == points[i - 2])
                continue;
            if (topology) {
                int32_t vertex = (int32_t)(before->vertices + 3 * triangles), odd = length % 2;
                topology->offsets[before->prims + triangles] = vertex;
                memcpy(topology->vertex_points + vertex,
                       (int32_t[]){points[i - 1 - odd], points[i - 2 + odd], points[i]}, sizeof(int32_t[3]));
            }
            triangles++;
        }
    }
    return triangles;
}

static qn_status decode_strips(qn_ply_reader *reader, source *strips, qn_ply_target *lists)
{
    QN_TRY(qn_ply_aim_at_scratch(reader->ctx, strips->element, strips->lists, lists));
    QN_TRY(qn_ply_decode(reader, strips->element));
    strips->prims = unroll_strips(lists, strips->element->count, NULL, NULL);
    strips->vertices = 3 * strips->prims;
    if (strips->element->property_count > 1)
        qn_warn(reader->ctx, "%s: skipped the properties of triangle strips", reader->name);
    return QN_OK;
}

static qn_status read_prims(qn_ply_reader *reader, const source *from, int32_t first_prim, int32_t first_vertex)
{
    qn_topology *topology = reader->geo->topology;
    int32_t *points = topology->vertex_points + first_vertex, *offsets = topology->offsets + first_prim;
    qn_ply_target target = {.values = points, .stride = 1, .bound = topology->point_count, .rule = QN_PLY_INDEX};
    offsets[from->prims] = first_vertex + (int32_t)from->vertices;
    if (from->lists) {
        target.starts = offsets;
        target.base = first_vertex;
        from->lists->target = target;
        from->lists->is_used = true;
    } else {
        for (int32_t i = 0; i < from->prims; i++)
            offsets[i] = first_vertex + 2 * i;
        for (int32_t end = 0; end < 2; end++) {
            target.values = points + end;
            target.stride = 2;
            from->ends[end]->target = target;
            from->ends[end]->is_used = true;
        }
    }
    return qn_ply_read_attribs(reader, from->element, QN_PRIM, first_prim);
}

static qn_status read_points(qn_ply_reader *reader, qn_ply_element *element)
{
    float *positions = qn_position_column(reader->geo)->data;
    for (int32_t axis = 0; axis < 3; axis++) {
        qn_ply_property *property = find_number(reader, element, qn_ply_customs[QN_PLY_POSITION].properties[axis]);
        if (property) {
            property->target = (qn_ply_target){.values = positions + axis, .stride = 3, .rule = QN_PLY_FINITE};
            property->is_used = true;
        } else { /* `z`, in a flat drawing */
            qn_parallel_fill(reader->ctx, positions, &(qn_vec3){0}, sizeof(qn_vec3), element->count);
        }
    }
    return qn_ply_read_attribs(reader, element, QN_POINT, 0);
}

static qn_status read_geometry(qn_ply_reader *reader)
{
    qn_context *ctx = reader->ctx;
    qn_ply_element *points = qn_ply_find_element(reader, "vertex");
    if (!points)
        return qn_fail(ctx, QN_ERROR_SYNTAX, "the header has no element 'vertex'");
    if (points->count > 0 && (!find_number(reader, points, "x") || !find_number(reader, points, "y")))
        return fail_lacking(reader, points, "properties 'x' and 'y'");
    source faces, strips, edges;
    QN_TRY(find_source(reader, "face", &faces));
    QN_TRY(find_source(reader, "tristrips", &strips));
    QN_TRY(find_polylines(reader, &edges));
    qn_ply_target strip_lists = {.lowest = -1, .bound = points->count, .rule = QN_PLY_INDEX};
    if (strips.element)
        QN_TRY(decode_strips(reader, &strips, &strip_lists));

    int64_t closed = faces.prims + strips.prims, corners = faces.vertices + strips.vertices;
    QN_TRY(qn_snapshot_alloc(ctx, points->count, corners + edges.vertices, closed + edges.prims, &reader->geo));
    qn_topology *topology = reader->geo->topology;
    QN_TRY(read_points(reader, points));
    if (faces.element)
        QN_TRY(read_prims(reader, &faces, 0, 0));
    if (strips.element)
        unroll_strips(&strip_lists, strips.element->count, topology, &faces);
    if (edges.element) {
        QN_NEW(ctx, topology->open, topology->prim_count);
        memset(topology->open, 0, (size_t)closed);
        memset(topology->open + closed, 1, (size_t)edges.prims);
        QN_TRY(read_prims(reader, &edges, (int32_t)closed, (int32_t)corners));
    }
    qn_ply_element *detail = qn_ply_find_element(reader, "detail");
    return detail && detail->count == 1 ? qn_ply_read_attribs(reader, detail, QN_DETAIL, 0) : QN_OK;
}

static void release_reader(qn_ply_reader *reader)
{
    qn_release(reader->places.entries);
    qn_release(reader->geo);
}

qn_status qn_read_ply(qn_context *ctx, const char *name, const char *data, size_t size, qn_snapshot **geo)
{
    __attribute__((cleanup(release_reader))) qn_ply_reader reader = {.ctx = ctx, .name = name, .data = data};
    QN_TRY(qn_find_words(ctx, data, size, &reader.file));
    QN_TRY(qn_ply_read_header(&reader));
    if (reader.is_text)
        QN_TRY(qn_ply_parse_text(&reader));
    QN_TRY(qn_ply_measure(&reader));
    QN_TRY(read_geometry(&reader));
    for (const qn_ply_element *element = reader.elements; element < reader.elements + reader.element_count; element++)
        if (!element->is_used && element->count > 0)
            qn_warn(ctx, "%s: skipped the element '%s'", name, qn_quote_word(element->name).text);
    *geo = QN_TAKE(reader.geo);
    return QN_OK;
}
