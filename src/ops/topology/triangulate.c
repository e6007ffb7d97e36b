/* Triangulate: replaces faces by triangles between their own corners. */
#include "ops/topology/triangulate.h"

#include "base/simd.h"
#include "geo/faces.h"
#include "geo/transfer.h"
#include "ops/op.h"
#include "ops/topology/refill.h"

enum { SWEEP = QN_CUT_EARS + 1 };
static const char *const modes[] = {
    [QN_CUT_AUTO] = "auto", [QN_CUT_FAN] = "fan", [QN_CUT_EARS] = "ear", [SWEEP] = "sweep", NULL};

enum { GROUP, MODE, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("faces to cut"),
    [MODE] = {.name = "mode",
              .kind = QN_PARAM_MENU,
              .menu = modes,
              .initial_text = "auto",
              .help = "\"auto\" cuts as a bake does, \"ear\" always clips ears, \"fan\" is right only for convex "
                      "faces, and \"sweep\" adds points where a face crosses itself."},
};

typedef struct triangulation {
    const qn_topology *from;
    qn_topology *to;
    const uint8_t *selected; /* null for all */
    qn_triangles layout;
    const int32_t *corners;                 /* vertex numbers; null if the points were cut straight into `to` */
    int32_t *vertex_origins, *prim_origins; /* null if nothing needs them */
    int32_t *chunk_prims, *chunk_vertices;  /* where each chunk's output starts */
} triangulation;

/* When every primitive is a face to cut, the output is the list of triangles itself. */

static void fill_triangles(void *user, qn_chunk chunk)
{
    const triangulation *job = user;
    int32_t *offsets = job->to->offsets, *points = job->to->vertex_points, at = chunk.begin;
    for (qn_i4 four = (qn_i4){0, 3, 6, 9} + 3 * at; at + 4 <= chunk.end; at += 4, four += 12)
        qn_f4_store(offsets + at, (qn_f4)four);
    for (; at < chunk.end; at++)
        offsets[at] = 3 * at;
    if (job->corners)
        for (int32_t vertex = 3 * chunk.begin; vertex < 3 * chunk.end; vertex++)
            points[vertex] = job->from->vertex_points[job->corners[vertex]];
}

static void fill_prim_origins(void *user, qn_chunk chunk)
{
    const triangulation *job = user;
    int32_t triangle = qn_first_triangle(&job->layout, job->from, chunk.begin);
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        for (int32_t end = qn_first_triangle(&job->layout, job->from, prim + 1); triangle < end; triangle++)
            job->prim_origins[triangle] = prim;
}

/* Otherwise, triangles take their face's place among the primitives that stay. */

/* Zero for a primitive that stays. */
static int32_t pieces_of(const triangulation *job, int32_t prim)
{
    int32_t triangles = qn_prim_triangle_count(job->from, prim);
    return triangles > 1 && (!job->selected || job->selected[prim]) ? triangles : 0;
}

static void count_mixed(void *user, qn_chunk chunk)
{
    const triangulation *job = user;
    int32_t diagonals = 0;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        diagonals += QN_MAX(pieces_of(job, prim) - 1, 0);
    job->chunk_prims[chunk.index] = chunk.end - chunk.begin + diagonals;
    job->chunk_vertices[chunk.index] = job->from->offsets[chunk.end] - job->from->offsets[chunk.begin] + 2 * diagonals;
}

static void start_prim(const triangulation *job, int32_t prim, int32_t first_vertex, int32_t origin)
{
    job->to->offsets[prim] = first_vertex;
    if (job->to->open)
        job->to->open[prim] = job->from->open[origin];
    if (job->prim_origins)
        job->prim_origins[prim] = origin;
}

static void set_vertex(const triangulation *job, int32_t vertex, int32_t origin)
{
    job->to->vertex_points[vertex] = job->from->vertex_points[origin];
    if (job->vertex_origins)
        job->vertex_origins[vertex] = origin;
}

static void fill_mixed(void *user, qn_chunk chunk)
{
    const triangulation *job = user;
    int32_t prim = job->chunk_prims[chunk.index], vertex = job->chunk_vertices[chunk.index];
    for (int32_t origin = chunk.begin; origin < chunk.end; origin++) {
        int32_t pieces = pieces_of(job, origin);
        if (pieces == 0) {
            start_prim(job, prim++, vertex, origin);
            for (int32_t i = job->from->offsets[origin]; i < job->from->offsets[origin + 1]; i++)
                set_vertex(job, vertex++, i);
        }
        const int32_t *corners = job->corners + 3 * (size_t)qn_first_triangle(&job->layout, job->from, origin);
        for (int32_t piece = 0; piece < pieces; piece++) {
            start_prim(job, prim++, vertex, origin);
            for (int32_t i = 0; i < 3; i++)
                set_vertex(job, vertex++, *corners++);
        }
    }
}

/* The cached triangles, or else scratch of the caller's scope. */
static qn_status find_corners(qn_context *ctx, qn_cutting cutting, const int32_t **corners)
{
    if (cutting.mode == QN_CUT_AUTO) {
        const qn_triangles *triangles;
        QN_TRY(qn_snapshot_triangles(ctx, cutting.geo, &triangles));
        *corners = triangles->corners->data;
        return QN_OK;
    }
    QN_SCRATCH(ctx, cutting.corners, 3 * (size_t)cutting.layout->count);
    *corners = cutting.corners;
    return qn_cut_all_faces(ctx, &cutting);
}

static qn_status finish(qn_cook *cook, const triangulation *job, const int32_t *vertex_origins)
{
    const qn_origins origins[3] = {
        [QN_VERTEX] = {.sources = vertex_origins}, [QN_PRIM] = {.sources = job->prim_origins}};
    return qn_transfer(cook->ctx, cook->inputs[0], job->to, origins, &cook->output);
}

static qn_status cut_everything(qn_cook *cook, qn_cutting cutting, triangulation job)
{
    qn_context *ctx = cook->ctx;
    int32_t count = job.layout.count;
    if (count == job.from->prim_count)
        return qn_cook_copy_input(cook);
    QN_OWNED qn_topology *to = NULL;
    QN_TRY(qn_topology_create(ctx, job.from->point_count, 3 * (int64_t)count, count, &to));
    job.to = to;

    if (qn_transfer_needs(cutting.geo, QN_VERTEX)) {
        QN_TRY(find_corners(ctx, cutting, &job.corners));
    } else {
        /* Going by way of vertex numbers would double the memory traffic. */
        cutting.as_points = true;
        cutting.corners = to->vertex_points;
        QN_TRY(qn_cut_all_faces(ctx, &cutting));
    }
    QN_TRY(qn_parallel_for(ctx, count, 4 * QN_GRAIN, fill_triangles, &job));
    if (qn_transfer_needs(cutting.geo, QN_PRIM)) {
        QN_SCRATCH(ctx, job.prim_origins, count);
        QN_TRY(qn_parallel_for(ctx, job.from->prim_count, QN_GRAIN, fill_prim_origins, &job));
    }
    return finish(cook, &job, job.corners);
}

static qn_status cut_some(qn_cook *cook, qn_cutting cutting, triangulation job)
{
    qn_context *ctx = cook->ctx;
    int32_t chunks = qn_chunk_count(job.from->prim_count, QN_GRAIN);
    QN_SCRATCH(ctx, job.chunk_prims, chunks + 1);
    QN_SCRATCH(ctx, job.chunk_vertices, chunks + 1);
    QN_TRY(qn_parallel_for(ctx, job.from->prim_count, QN_GRAIN, count_mixed, &job));
    int64_t prims = qn_prefix_sum(job.chunk_prims, chunks), vertices = qn_prefix_sum(job.chunk_vertices, chunks);
    if (prims == job.from->prim_count)
        return qn_cook_copy_input(cook);

    QN_OWNED qn_topology *to = NULL;
    QN_TRY(qn_topology_create(ctx, job.from->point_count, vertices, prims, &to));
    job.to = to;
    if (job.from->open)
        QN_NEW(ctx, to->open, prims);
    if (qn_transfer_needs(cutting.geo, QN_VERTEX))
        QN_SCRATCH(ctx, job.vertex_origins, vertices);
    if (qn_transfer_needs(cutting.geo, QN_PRIM))
        QN_SCRATCH(ctx, job.prim_origins, prims);
    QN_TRY(find_corners(ctx, cutting, &job.corners));
    QN_TRY(qn_parallel_for(ctx, job.from->prim_count, QN_GRAIN, fill_mixed, &job));
    return finish(cook, &job, job.vertex_origins);
}

static qn_status cut_selected(qn_cook *cook, const uint8_t *selected, qn_cut_mode mode)
{
    triangulation job = {.from = cook->inputs[0]->topology, .selected = selected};
    QN_TRY(qn_count_triangles(cook->ctx, job.from, &job.layout));
    QN_OWNED int32_t *firsts = job.layout.firsts;
    qn_cutting cutting = {.geo = cook->inputs[0], .layout = &job.layout, .mode = mode};
    return selected || firsts ? cut_some(cook, cutting, job) : cut_everything(cook, cutting, job);
}

qn_status qn_triangulate_faces(qn_context *ctx, const uint8_t *selected, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_cook cook = {.ctx = ctx, .inputs = (const qn_snapshot *[]){*geo}, .input_count = 1};
    qn_status status = cut_selected(&cook, selected, QN_CUT_AUTO);
    QN_OWNED qn_snapshot *cut = cook.output;
    QN_TRY(status);
    QN_REPLACE(*geo, QN_TAKE(cut));
    return QN_OK;
}

/* Puts triangles in the place of the tangled faces, and carries the mask over to the result. */
static qn_status untangle(qn_context *ctx, const qn_snapshot *geo, const uint8_t *tangled, const uint8_t **selected,
                          qn_snapshot **untangled)
{
    QN_OWNED_REFILL refill = {0};
    QN_TRY(qn_refill_start(ctx, geo, &refill));
    for (int32_t prim = 0; prim < geo->topology->prim_count; prim++) {
        if (tangled[prim])
            QN_TRY(qn_refill_add(&refill, &(qn_outlines){.prims = &prim, .prim_count = 1},
                                 &(qn_tess_def){.rule = QN_WINDING_NONZERO}));
        else
            QN_TRY(qn_refill_keep(&refill, prim));
    }
    if (*selected) {
        uint8_t *mask;
        QN_SCRATCH(ctx, mask, refill.prim_count);
        for (int32_t prim = 0; prim < refill.prim_count; prim++)
            mask[prim] = (*selected)[refill.prim_origins[prim]];
        *selected = mask;
    }
    return qn_refill_finish(&refill, untangled);
}

/* Only faces that cross themselves go to the tessellator, which would drop the others' repeated points and spikes. */
static qn_status cut_with_crossings(qn_cook *cook, const uint8_t *selected)
{
    int32_t prims = cook->inputs[0]->topology->prim_count;
    uint8_t *tangled;
    QN_SCRATCH(cook->ctx, tangled, prims);
    QN_TRY(qn_mark_tangled_faces(cook->ctx, cook->inputs[0], tangled));
    for (int32_t prim = 0; selected && prim < prims; prim++)
        tangled[prim] &= selected[prim];
    if (!memchr(tangled, 1, (size_t)prims))
        return cut_selected(cook, selected, QN_CUT_AUTO);

    QN_TRY(untangle(cook->ctx, cook->inputs[0], tangled, &selected, &cook->output));
    return qn_triangulate_faces(cook->ctx, selected, &cook->output);
}

static qn_status triangulate_cook(qn_cook *cook)
{
    const char *pattern = qn_cook_string(cook, GROUP);
    uint8_t *selected = NULL;
    if (!qn_pattern_is_everything(pattern))
        QN_TRY(qn_select_mask(cook->ctx, cook->inputs[0], QN_PRIM, pattern, &selected));
    int32_t mode = qn_cook_int(cook, MODE);
    return mode == SWEEP ? cut_with_crossings(cook, selected) : cut_selected(cook, selected, (qn_cut_mode)mode);
}

const qn_op qn_op_triangulate = {
    .name = "triangulate",
    .help = "Cuts each face of n corners into n - 2 triangles. Only the mode \"sweep\" adds points.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .cook = triangulate_cook,
    .example = "box() | triangulate()",
};
