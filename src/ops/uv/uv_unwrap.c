/* UV unwrap: cuts a surface into charts, flattens them and packs them. A chart that is not sound when flat, or would
 * pack badly, is cut and tried again. */
#include "base/union_find.h"
#include "geo/faces.h"
#include "ops/uv/atlas.h"
#include "ops/uv/stand_in.h"
#include "ops/uv/target.h"
#include "quoin/tess.h"

enum { GROUP, SEAMS, ANGLE, PADDING, NAME, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [GROUP] = QN_GROUP_PARAM("faces to unwrap"),
    [SEAMS] = {.name = "seams", .kind = QN_PARAM_PATTERN, .help = "Pattern of edges that must be cut; empty for none."},
    [ANGLE] =
        {.name = "angle",
         .kind = QN_PARAM_FLOAT,
         .initial = {60},
         .min = 1,
         .max = 80,
         .help = "About how far a face may lean from its chart, in degrees. Less gives more charts and less stretch."},
    [PADDING] = {.name = "padding",
                 .kind = QN_PARAM_FLOAT,
                 .presence = QN_OPTIONAL,
                 .max = 0.25,
                 .help =
                     "The least gap between charts, in UV units; if left out 1/256, or less with hundreds of charts."},
    [NAME] = QN_UV_NAME_PARAM,
};

enum { FACES_PER_CELL = 2000 };

/* A triangle may be seen up to 100 degrees from its front: relaxing unfolds a small overhang. */
#define GRAZING_COSINE (-0.17364818F)
#define GRAZING_SINE 0.98480775F

static qn_vec3 triangle_area_vector(const qn_atlas *atlas, const int32_t *corners)
{
    return qn_vec3_scale(
        qn_vec3_cross(qn_atlas_span(atlas, corners[0], corners[1]), qn_atlas_span(atlas, corners[0], corners[2])),
        0.5F);
}

static void measure_faces(void *user, qn_chunk chunk)
{
    const qn_atlas atlas = *(qn_atlas *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        int32_t prim = atlas.faces[i], count = qn_prim_triangle_count(atlas.geo->topology, prim);
        const int32_t *corners = qn_face_triangles(&atlas, prim);
        qn_dvec3 sum = {0};
        double area = 0;
        for (int32_t k = 0; k < count; k++) {
            qn_dvec3 part = qn_dvec3_of(triangle_area_vector(&atlas, corners + 3 * k));
            sum = qn_dvec3_add(sum, part);
            area += qn_dvec3_length(part);
        }
        qn_vec3 normal = atlas.normals[prim] = qn_dvec3_unit(sum);
        float cosine = 1; /* of the triangle that leans most */
        for (int32_t k = 0; k < count && count > 1; k++) {
            qn_dvec3 part = qn_dvec3_of(triangle_area_vector(&atlas, corners + 3 * k));
            if (qn_dvec3_dot(part, part) > 1e-10 * area * area)
                cosine = fminf(cosine, qn_vec3_dot(normal, qn_dvec3_unit(part)));
        }
        float least = GRAZING_COSINE * cosine + GRAZING_SINE * sqrtf(fmaxf(1 - cosine * cosine, 0));
        atlas.areas[prim] = (float)area;
        atlas.least_facing[prim] = area == 0 ? -2 : cosine > 0 ? least : 2;
    }
}

/* Leaves twins only on the edges that a chart may cross, and numbers the fans of corners that those edges join. */
static qn_status cut_seams(qn_atlas *atlas, const uint8_t *seams, int32_t *wedges)
{
    const qn_links *links = &atlas->links;
    int32_t vertices = atlas->geo->topology->vertex_count;
    for (int32_t edge = 0; edge < vertices; edge++) {
        wedges[edge] = edge;
        if (!qn_twin_agrees(links, edge) || (seams && seams[edge]) || atlas->chart_of[links->prims[edge]] < 0 ||
            atlas->chart_of[qn_face_across(atlas, edge)] < 0)
            links->twins[edge] = QN_UNPAIRED;
    }
    for (int32_t edge = 0; edge < vertices; edge++)
        if (links->twins[edge] >= 0)
            wedges[qn_root_of(wedges, edge)] = qn_root_of(wedges, links->next[links->twins[edge]]);
    for (int32_t edge = 0; edge < vertices; edge++)
        wedges[edge] = qn_root_of(wedges, edge);
    return qn_check_budget(atlas->ctx);
}

/* Makes chart 0, of every chosen face. */
static qn_status start_atlas(qn_atlas *atlas, const uint8_t *chosen)
{
    qn_context *ctx = atlas->ctx;
    const qn_topology *t = atlas->geo->topology;
    qn_box box;
    QN_TRY(qn_snapshot_bounds(ctx, atlas->geo, &box));
    QN_TRY(qn_snapshot_triangles(ctx, atlas->geo, &atlas->triangles));
    QN_TRY(qn_link_faces(ctx, atlas->geo, &atlas->links));
    atlas->unit = 1024 / (sqrt(qn_squared_distance(qn_vec3_at(box.min), qn_vec3_at(box.max))) + FLT_MIN);
    QN_SCRATCH_ZEROS(ctx, atlas->normals, t->prim_count);
    QN_SCRATCH(ctx, atlas->areas, t->prim_count);
    QN_SCRATCH(ctx, atlas->least_facing, t->prim_count);
    QN_SCRATCH(ctx, atlas->chart_of, t->prim_count);
    QN_SCRATCH(ctx, atlas->labels, t->prim_count);
    QN_SCRATCH(ctx, atlas->faces, t->prim_count);
    QN_SCRATCH(ctx, atlas->outlines, t->vertex_count);

    QN_SCRATCH(ctx, atlas->loop_offsets, t->vertex_count);
    QN_RESERVE(ctx, atlas->charts, 1);
    qn_chart *all = &atlas->charts[atlas->chart_count++];
    *all = (qn_chart){0};
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        atlas->chart_of[prim] = chosen[prim] && qn_prim_triangle_count(t, prim) > 0 ? 0 : -1;
        if (atlas->chart_of[prim] == 0)
            atlas->faces[all->face_count++] = prim;
    }
    return qn_parallel_for(ctx, all->face_count, QN_GRAIN / 4, measure_faces, atlas);
}

/* With no triangle flipped, a chart covers a place as many times as its outline winds round it. */
static qn_status overlaps_itself(const qn_atlas *atlas, const qn_chart *chart, bool *overlaps)
{
    if (chart->corner_count - 2 * chart->face_count <= 2)
        return QN_OK;
    const qn_contours outline = {&atlas->outlines[chart->first_corner].u, atlas->loop_offsets + chart->first_corner,
                                 chart->loop_count, 2};
    QN_OWNED qn_tessellation *twice = NULL;
    QN_TRY(qn_tessellate(atlas->ctx, &outline, &(qn_tess_def){.rule = QN_WINDING_ABS_GEQ_TWO}, &twice));
    *overlaps = twice->polygon_count > 0;
    return QN_OK;
}

/* One long strip would set the scale for all, and a large ring or hook would keep much room empty. */
static bool packs_badly(const qn_chart *chart, double total_area)
{
    double box = (double)chart->width * chart->height;
    return chart->face_count > 1 && total_area > 0 &&
           ((double)chart->width * chart->width > 1.7 * total_area ||
            (chart->area < 0.5 * box && box - chart->area > 0.03 * total_area));
}

/* Labels the faces by the cells of a grid over the flat chart. Returns how many are in the first face's. */
static int32_t label_by_cell(const qn_atlas *atlas, const qn_chart *chart, int32_t columns, int32_t rows)
{
    const int32_t *faces = atlas->faces + chart->first_face;
    int32_t count = 0;
    for (int32_t i = 0; i < chart->face_count; i++) {
        qn_range face = qn_chart_face(atlas, chart, i);
        double u = 0, v = 0, size = 1.002 * (face.end - face.begin); /* a row of faces on a line all goes one way */
        for (int32_t corner = face.begin; corner < face.end; corner++) {
            u += qn_uv_at(atlas->uvs, corner)->u;
            v += qn_uv_at(atlas->uvs, corner)->v;
        }
        atlas->labels[faces[i]] = (int32_t)(columns * u / (size * chart->width + FLT_MIN)) +
                                  columns * (int32_t)(rows * v / (size * chart->height + FLT_MIN));
        count += atlas->labels[faces[i]] == atlas->labels[faces[0]];
    }
    return count;
}

/* In two across its length, or failing that by the order of its faces. A large chart that is not sound seldom has only
 * one fault, so it is diced at once. */
static qn_status cut_chart(qn_atlas *atlas, int32_t index, bool is_sound)
{
    const qn_chart chart = atlas->charts[index];
    int32_t side = is_sound ? 1 : (int32_t)sqrt((double)chart.face_count / FACES_PER_CELL);
    int32_t together = label_by_cell(atlas, &chart, QN_MAX(side, 2), QN_MAX(side, 1));
    if (chart.face_count - together <= chart.face_count / 64 || (side < 2 && together <= chart.face_count / 64))
        for (int32_t i = 0; i < chart.face_count; i++)
            atlas->labels[atlas->faces[chart.first_face + i]] = i >= chart.face_count / 2;
    QN_TRY(qn_split_chart(atlas, index, NULL));
    atlas->charts[atlas->chart_count - 1].is_disc = chart.face_count == 1;
    return QN_OK;
}

static qn_status judge_chart(qn_atlas *atlas, int32_t index, double total_area)
{
    const qn_chart *chart = &atlas->charts[index];
    if (chart->is_disc)
        return QN_OK;
    bool fails = chart->is_spoilt;
    if (!fails)
        QN_TRY(overlaps_itself(atlas, chart, &fails));
    return fails || packs_badly(chart, total_area) ? cut_chart(atlas, index, !fails) : QN_OK;
}

static qn_status flatten_until_sound(qn_atlas *atlas, const int32_t *wedges)
{
    double total_area = 0;
    for (int32_t i = 1; i < atlas->chart_count; i++)
        total_area += atlas->charts[i].area;
    for (int32_t first = 1, end; first < atlas->chart_count; first = end) {
        end = atlas->chart_count;
        QN_TRY(qn_flatten_charts(atlas, first, wedges));
        for (int32_t i = first; i < end; i++)
            QN_TRY(judge_chart(atlas, i, total_area));
    }
    return QN_OK;
}

static void clear_atlas(const qn_atlas *atlas)
{
    qn_release(atlas->charts);
}

static qn_status unwrap(qn_context *ctx, const void *job, const qn_pelt *pelt)
{
    const qn_cook *cook = job;
    __attribute__((cleanup(clear_atlas))) qn_atlas atlas = {.ctx = ctx, .geo = pelt->geo, .uvs = pelt->uvs};
    QN_TRY(start_atlas(&atlas, pelt->chosen));
    int32_t *wedges;
    QN_SCRATCH(ctx, wedges, atlas.geo->topology->vertex_count);
    QN_TRY(cut_seams(&atlas, pelt->seams, wedges));
    if (atlas.charts[0].face_count == 0)
        return QN_OK;
    QN_TRY(qn_grow_charts(&atlas, qn_cook_float(cook, ANGLE)));
    QN_TRY(flatten_until_sound(&atlas, wedges));
    return qn_pack_charts(&atlas, qn_cook_has(cook, PADDING) ? qn_cook_float(cook, PADDING) : -1);
}

static qn_status cook_uv_unwrap(qn_cook *cook)
{
    qn_context *ctx = cook->ctx;
    qn_pelt pelt = {.geo = cook->inputs[0]};
    QN_TRY(qn_select_mask(ctx, pelt.geo, QN_PRIM, qn_cook_string(cook, GROUP), &pelt.chosen));
    QN_TRY(qn_cook_uv_target(cook, qn_cook_string(cook, NAME), &pelt.uvs));
    if (*qn_cook_string(cook, SEAMS)) {
        QN_TRY(qn_select_mask(ctx, pelt.geo, QN_EDGE, qn_cook_string(cook, SEAMS), &pelt.seams));
        QN_TRY(qn_convert_mask(ctx, pelt.geo, QN_EDGE, QN_VERTEX, &pelt.seams));
    }
    QN_TRY(qn_unwrap_in_good_order(ctx, &pelt, unwrap, cook));
    return qn_cook_uvs_written(cook, qn_cook_string(cook, NAME), pelt.chosen);
}

const qn_op qn_op_uv_unwrap = {
    .name = "uv_unwrap",
    .help = "Cuts the faces into charts, flattens them, and packs them into the unit square with no overlap.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 1,
    .max_inputs = 1,
    .cook = cook_uv_unwrap,
    .example = "torus(rows: 8, columns: 16) | uv_unwrap()",
};
