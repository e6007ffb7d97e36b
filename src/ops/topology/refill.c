#include "ops/topology/refill.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "geo/normals.h"
#include "geo/transfer.h"
#include "tess/graph.h"

static void clear_blends(qn_blends *blends)
{
    qn_release(blends->offsets);
    qn_release(blends->sources);
    qn_release(blends->weights);
}

void qn_refill_clear(qn_refill *refill)
{
    qn_release(refill->positions);
    qn_release(refill->refilled);
    qn_release(refill->vertex_points);
    qn_release(refill->offsets);
    qn_release(refill->prim_origins);
    qn_release(refill->pieces);
    clear_blends(&refill->points);
    clear_blends(&refill->vertices);
}

static qn_status reserve_blends(qn_context *ctx, qn_blends *blends, int32_t elements, int64_t sources)
{
    int32_t used = blends->offsets ? blends->offsets[blends->count] : 0;
    QN_TRY(qn_check_count(ctx, (double)(used + sources), "blended values"));
    QN_RESERVE(ctx, blends->offsets, blends->count + elements + 1);
    QN_RESERVE(ctx, blends->sources, used + sources + 1);
    QN_RESERVE(ctx, blends->weights, used + sources + 1);
    blends->offsets[blends->count] = used;
    return QN_OK;
}

static void add_copy(qn_blends *blends, int32_t source)
{
    int32_t at = blends->offsets[blends->count];
    blends->sources[at] = source;
    blends->weights[at] = 1;
    blends->offsets[++blends->count] = at + (source >= 0);
}

/* Blends as a point of the tessellation does. `elements` has the one for each input. */
static void add_blend(qn_blends *blends, const qn_tessellation *made, int32_t point, const int32_t *elements)
{
    int32_t at = blends->offsets[blends->count];
    for (int32_t k = made->source_offsets[point]; k < made->source_offsets[point + 1]; k++, at++) {
        blends->sources[at] = elements[made->sources[k]];
        blends->weights[at] = made->weights[k];
    }
    blends->offsets[++blends->count] = at;
}

static int32_t source_count(const qn_tessellation *made, int32_t point)
{
    return made->source_offsets[point + 1] - made->source_offsets[point];
}

static qn_status reserve_points(qn_refill *r, int32_t points, int32_t sources)
{
    QN_TRY(qn_check_count(r->ctx, (double)r->point_count + points, "points"));
    QN_RESERVE(r->ctx, r->positions, r->point_count + points + 1);
    QN_RESERVE(r->ctx, r->refilled, r->point_count + points + 1);
    return reserve_blends(r->ctx, &r->points, points, sources);
}

static qn_status reserve_prims(qn_refill *r, int32_t prims, int32_t vertices)
{
    QN_TRY(qn_check_count(r->ctx, (double)r->vertex_count + vertices, "vertices"));
    QN_RESERVE(r->ctx, r->offsets, r->prim_count + prims + 1);
    QN_RESERVE(r->ctx, r->prim_origins, r->prim_count + prims + 1);
    QN_RESERVE(r->ctx, r->vertex_points, r->vertex_count + vertices + 1);
    return QN_OK;
}

qn_status qn_refill_start(qn_context *ctx, const qn_snapshot *source, qn_refill *refill)
{
    int32_t points = source->topology->point_count;
    *refill = (qn_refill){.ctx = ctx, .source = source, .needs_vertices = qn_transfer_needs(source, QN_VERTEX)};
    for (int32_t i = 0; i < source->groups.count; i++)
        if (source->groups.fields[i].domain == QN_EDGE && !refill->edges)
            QN_TRY(qn_edges_of(ctx, source, &refill->edges));
    QN_TRY(reserve_points(refill, points, points));
    memcpy(refill->positions, qn_positions(source), (size_t)points * sizeof(qn_vec3));
    memset(refill->refilled, 0, (size_t)points);
    while (refill->point_count < points)
        add_copy(&refill->points, refill->point_count++);
    return QN_OK;
}

qn_status qn_refill_keep(qn_refill *refill, int32_t prim)
{
    const qn_topology *topology = refill->source->topology;
    qn_range vertices = qn_prim_vertices(topology, prim);
    int32_t count = vertices.end - vertices.begin;
    QN_TRY(reserve_prims(refill, 1, count));
    if (refill->needs_vertices)
        QN_TRY(reserve_blends(refill->ctx, &refill->vertices, count, count));
    refill->offsets[refill->prim_count] = refill->vertex_count;
    refill->prim_origins[refill->prim_count++] = prim;
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
        refill->vertex_points[refill->vertex_count++] = topology->vertex_points[vertex];
        if (refill->needs_vertices)
            add_copy(&refill->vertices, vertex);
    }
    return QN_OK;
}

static qn_status gather_inputs(const qn_refill *r, qn_patch *patch)
{
    const qn_topology *topology = r->source->topology;
    const qn_outlines *outlines = patch->outlines;
    int32_t contours = outlines->prim_count + outlines->loose_count;
    QN_SCRATCH(r->ctx, patch->offsets, contours + 1);
    for (int32_t c = 0; c < contours; c++) {
        qn_range face = c < outlines->prim_count ? qn_prim_vertices(topology, outlines->prims[c]) : (qn_range){0, 1};
        patch->offsets[c] = face.end - face.begin;
    }
    patch->input_count = (int32_t)qn_prefix_sum(patch->offsets, contours);
    QN_SCRATCH(r->ctx, patch->points, patch->input_count);
    QN_SCRATCH(r->ctx, patch->vertices, patch->input_count);
    QN_SCRATCH(r->ctx, patch->positions, patch->input_count);

    int32_t input = 0;
    for (int32_t c = 0; c < outlines->prim_count; c++) {
        for (int32_t vertex = topology->offsets[outlines->prims[c]]; input < patch->offsets[c + 1]; vertex++) {
            patch->vertices[input] = vertex;
            patch->points[input++] = topology->vertex_points[vertex];
        }
    }
    for (int32_t i = 0; i < outlines->loose_count; i++) {
        patch->vertices[input] = -1;
        patch->points[input++] = outlines->loose[i];
    }
    for (int32_t i = 0; i < input; i++)
        patch->positions[i] = qn_positions(r->source)[patch->points[i]];
    return QN_OK;
}

static qn_status add_points(qn_refill *r, qn_patch *patch)
{
    const qn_tessellation *made = patch->made;
    QN_SCRATCH(r->ctx, patch->numbers, made->point_count);
    QN_TRY(reserve_points(r, made->point_count, made->source_offsets[made->point_count]));
    for (int32_t point = 0; point < made->point_count; point++) {
        bool is_crossing = source_count(made, point) > 1;
        int32_t number = is_crossing ? r->point_count++ : patch->points[made->sources[made->source_offsets[point]]];
        if (is_crossing)
            add_blend(&r->points, made, point, patch->points);
        patch->numbers[point] = number;
        r->positions[number] = ((const qn_vec3 *)made->points)[point];
        r->refilled[number] = 1;
    }
    return QN_OK;
}

static qn_status add_polygons(qn_refill *r, const qn_patch *patch)
{
    const qn_tessellation *made = patch->made;
    int32_t corners = made->offsets[made->polygon_count];
    QN_TRY(reserve_prims(r, made->polygon_count, corners));
    for (int32_t polygon = 0; polygon < made->polygon_count; polygon++) {
        r->offsets[r->prim_count] = r->vertex_count + made->offsets[polygon];
        r->prim_origins[r->prim_count++] = patch->outlines->prims[made->contours[polygon]];
    }
    for (int32_t corner = 0; corner < corners; corner++)
        r->vertex_points[r->vertex_count++] = patch->numbers[made->corners[corner]];
    return QN_OK;
}

static qn_status flatten(qn_context *ctx, const float *normal, const float *points, int32_t count, qn_point2 **flat)
{
    qn_projection axes = qn_projection_along((qn_dvec3){normal[0], normal[1], normal[2]});
    QN_SCRATCH(ctx, *flat, count);
    for (int32_t i = 0; i < count; i++, points += 3)
        (*flat)[i] = (qn_point2){points[axes.x], points[axes.y]};
    return QN_OK;
}

/* The inputs that share each place, in order. */
typedef struct stacks {
    int32_t *firsts; /* per place, and one more */
    int32_t *inputs;
} stacks;

static qn_status stack_inputs(qn_context *ctx, qn_patch *patch, stacks *s)
{
    int32_t count = patch->input_count;
    qn_plane_graph graph = {0};
    char *scratch;
    QN_SCRATCH(ctx, patch->places, count);
    QN_SCRATCH(ctx, s->firsts, count + 2);
    QN_SCRATCH(ctx, s->inputs, count);
    QN_SCRATCH(ctx, graph.points, count);
    QN_SCRATCH(ctx, scratch, qn_sort_points_scratch_size(count));
    qn_sort_points(ctx->def.simd, patch->flat_in, count, scratch, &graph, patch->places);

    memset(s->firsts, 0, (size_t)(count + 2) * sizeof *s->firsts);
    for (int32_t input = 0; input < count; input++)
        s->firsts[patch->places[input] + 1]++;
    qn_prefix_sum(s->firsts + 1, count);
    for (int32_t input = 0; input < count; input++)
        s->inputs[s->firsts[patch->places[input] + 1]++] = input;
    return QN_OK;
}

/* The first input of a contour at the place of `input`, or else `input` itself. */
static int32_t own_input(const qn_patch *patch, const stacks *s, int32_t contour, int32_t input)
{
    int32_t first = s->firsts[patch->places[input]], count = s->firsts[patch->places[input] + 1] - first;
    int32_t at = qn_lower_bound(s->inputs + first, count, patch->offsets[contour]);
    return at < count && s->inputs[first + at] < patch->offsets[contour + 1] ? s->inputs[first + at] : input;
}

static qn_status add_vertex_origins(qn_refill *r, qn_patch *patch)
{
    const qn_tessellation *made = patch->made;
    int32_t corners = made->offsets[made->polygon_count];
    int64_t sources = 0;
    for (int32_t corner = 0; corner < corners; corner++)
        sources += source_count(made, made->corners[corner]);
    stacks s;
    QN_TRY(reserve_blends(r->ctx, &r->vertices, corners, sources));
    QN_TRY(stack_inputs(r->ctx, patch, &s));
    for (int32_t polygon = 0; polygon < made->polygon_count; polygon++) {
        for (int32_t corner = made->offsets[polygon]; corner < made->offsets[polygon + 1]; corner++) {
            int32_t point = made->corners[corner], input = made->sources[made->source_offsets[point]];
            if (source_count(made, point) > 1)
                add_blend(&r->vertices, made, point, patch->vertices);
            else
                add_copy(&r->vertices, patch->vertices[own_input(patch, &s, made->contours[polygon], input)]);
        }
    }
    return QN_OK;
}

qn_status qn_refill_add(qn_refill *refill, const qn_outlines *outlines, const qn_tess_def *def)
{
    qn_context *ctx = refill->ctx;
    QN_SCRATCH_SCOPE(ctx);
    qn_patch patch = {.outlines = outlines};
    QN_TRY(gather_inputs(refill, &patch));
    const qn_contours contours = {(const float *)patch.positions, patch.offsets,
                                  outlines->prim_count + outlines->loose_count, 3};
    QN_OWNED qn_tessellation *made = NULL;
    QN_TRY(qn_tessellate(ctx, &contours, def, &made));
    patch.made = made;
    QN_TRY(add_points(refill, &patch));
    QN_TRY(add_polygons(refill, &patch));
    if (!refill->needs_vertices)
        return QN_OK;

    QN_TRY(flatten(ctx, made->normal, contours.points, patch.input_count, &patch.flat_in));
    QN_TRY(add_vertex_origins(refill, &patch));
    if (!refill->edges || made->point_count == 0)
        return QN_OK;
    QN_TRY(flatten(ctx, made->normal, made->points, made->point_count, &patch.flat_out));
    return qn_refill_trace_edges(refill, &patch);
}

static qn_status make_topology(const qn_refill *r, qn_topology **topology)
{
    QN_TRY(qn_topology_create(r->ctx, r->point_count, r->vertex_count, r->prim_count, topology));
    qn_topology *to = *topology;
    memcpy(to->offsets, r->offsets, (size_t)r->prim_count * sizeof *to->offsets);
    memcpy(to->vertex_points, r->vertex_points, (size_t)r->vertex_count * sizeof *to->vertex_points);
    const uint8_t *open = r->source->topology->open;
    if (open) {
        QN_NEW(r->ctx, to->open, r->prim_count);
        for (int32_t prim = 0; prim < r->prim_count; prim++)
            to->open[prim] = open[r->prim_origins[prim]];
    }
    return QN_OK;
}

static qn_origins origins_of(const qn_blends *blends)
{
    return (qn_origins){.sources = blends->sources, .offsets = blends->offsets, .weights = blends->weights};
}

qn_status qn_refill_finish(qn_refill *refill, qn_snapshot **geo)
{
    qn_context *ctx = refill->ctx;
    QN_OWNED qn_topology *topology = NULL;
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(make_topology(refill, &topology));
    const qn_origins origins[3] = {
        origins_of(&refill->points), origins_of(&refill->vertices), {.sources = refill->prim_origins}};
    QN_TRY(qn_transfer(ctx, refill->source, topology, origins, &made));

    /* Blended positions are not the rounded ones that keep polygons apart. */
    memcpy(qn_positions(made), refill->positions, (size_t)refill->point_count * sizeof(qn_vec3));
    if (refill->piece_count > 0)
        QN_TRY(qn_refill_edge_groups(refill, made));
    for (qn_domain domain = QN_POINT; domain <= QN_DETAIL; domain++)
        QN_TRY(qn_refresh_normals_at(ctx, made, domain, refill->refilled));
    *geo = QN_TAKE(made);
    return QN_OK;
}
