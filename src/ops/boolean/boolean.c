/* Boolean: what is inside either of two solids, both, or only the first. */
#include "ops/boolean/boolean.h"

#include "geo/measure.h"
#include "geo/members.h"
#include "geo/merge.h"
#include "ops/boolean/crossing.h"
#include "ops/boolean/input.h"
#include "ops/op.h"
#include "ops/topology/triangulate.h"
#include "quoin/query.h"

enum { SHATTER = QN_SUBTRACT + 1 };
static const char *const op_names[] = {"union", "intersect", "subtract", "shatter", NULL};

enum { OP, PARAM_COUNT };
static const qn_param params[PARAM_COUNT] = {
    [OP] = {.name = "op",
            .kind = QN_PARAM_MENU,
            .menu = op_names,
            .initial_text = "union",
            .help = "What to keep. Shatter keeps all of the first, as pieces outside and inside the second."},
};

static void close_input(qn_boolean_input *in)
{
    qn_release(in->geo);
}

/* The cutter's faces close the pieces that they cut, so they take their numbers. No two pieces of `solid` touch, so the
 * nearest face is of the right one. */
static qn_status pass_on_numbers(qn_context *ctx, const qn_snapshot *solid, const qn_field *numbers, qn_snapshot *cut)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = cut->topology;
    int32_t count = qn_runs_total(qn_table_find(&cut->groups, QN_PRIM, "from_b")->values);
    int32_t first = t->prim_count - count; /* they come last */
    qn_vec3 *corners;
    qn_hit *hits;
    const qn_bvh *tree;
    QN_SCRATCH(ctx, corners, count);
    QN_SCRATCH(ctx, hits, count);
    for (int32_t i = 0; i < count; i++)
        corners[i] = qn_positions(cut)[t->vertex_points[t->offsets[first + i]]];
    QN_TRY(qn_snapshot_bvh(ctx, solid, &tree));
    QN_TRY(qn_bvh_closest_many(ctx, tree, &corners->x, count, 0, hits));
    qn_column **values = &qn_table_get(&cut->attribs, numbers->id)->values;
    QN_TRY(qn_column_own(ctx, values, t->prim_count));
    for (int32_t i = 0; i < count; i++)
        if (hits[i].prim >= 0)
            ((int32_t *)(*values)->data)[first + i] = ((const int32_t *)numbers->values->data)[hits[i].prim];
    qn_column_touch_all(*values);
    return QN_OK;
}

static qn_status combine(qn_context *ctx, const qn_snapshot *solid, const qn_snapshot *cutter, qn_combining how,
                         qn_snapshot **cut)
{
    static const char *const names[] = {"piece", "class"};
    QN_TRY(qn_combine_solids(ctx, solid, cutter, how, cut));
    for (int32_t i = 0; i < QN_COUNT_OF(names) && how.op != QN_UNION; i++) {
        const qn_field *numbers = qn_table_find(&solid->attribs, QN_PRIM, names[i]);
        const qn_field *carried = qn_table_find(&(*cut)->attribs, QN_PRIM, names[i]);
        if (numbers && numbers->type == QN_INT && carried && !qn_lookup_attrib(cutter, names[i]))
            QN_TRY(pass_on_numbers(ctx, solid, numbers, *cut));
    }
    return QN_OK;
}

/* Gives one part, or two if it shatters. */
static qn_status cut_piece(qn_context *ctx, const qn_snapshot *piece, const qn_snapshot *cutter, int32_t op,
                           const bool may_be_tangled[2], qn_snapshot **parts)
{
    qn_combining how = {op == SHATTER ? QN_SUBTRACT : (qn_set_op)op, true, {may_be_tangled[0], may_be_tangled[1]}};
    QN_TRY(combine(ctx, piece, cutter, how, &parts[0]));
    if (op != SHATTER)
        return QN_OK;
    how.op = QN_INTERSECT;
    QN_TRY(combine(ctx, piece, cutter, how, &parts[1]));
    for (int32_t half = 0; half < 2; half++) {
        QN_OWNED qn_column *members = NULL;
        QN_TRY(qn_runs_from_range(ctx, (qn_range){0, half * parts[half]->topology->prim_count}, &members));
        QN_TRY(qn_put_group(ctx, parts[half], QN_PRIM, "inside_b", members));
    }
    return QN_OK;
}

/* A tangle that is subtracted whole would not be noticed, and would be left inside out. */
static qn_status untangle_cutter(qn_context *ctx, qn_snapshot **cutter, bool *may_be_tangled)
{
    qn_tangle_guess guess;
    QN_TRY(qn_guess_tangle(ctx, *cutter, &guess));
    *may_be_tangled = guess == QN_MAYBE_TANGLED;
    return guess == QN_TANGLED ? qn_untangle_solid(ctx, cutter) : QN_OK;
}

/* Turned over, a bent face of over four corners would be drawn with other triangles, which are another shape. */
static qn_status triangulate_bent_polygons(qn_context *ctx, qn_snapshot **cutter)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = (*cutter)->topology;
    uint8_t *is_bent;
    QN_SCRATCH(ctx, is_bent, t->prim_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++)
        is_bent[prim] = t->offsets[prim + 1] - t->offsets[prim] > 4 &&
                        !qn_face_is_flat(*cutter, prim, qn_area_vector(t, qn_positions(*cutter), prim));
    return memchr(is_bent, 1, (size_t)t->prim_count) ? qn_triangulate_faces(ctx, is_bent, cutter) : QN_OK;
}

static qn_status cook_boolean(qn_cook *cook)
{
    qn_context *ctx = cook->ctx;
    int32_t op = qn_cook_int(cook, OP), piece_count = 1, count = 0;
    __attribute__((cleanup(close_input))) qn_boolean_input a = {0}, b = {0};
    QN_OWNED qn_snapshot *cutter = NULL, **pieces = NULL, **parts = NULL;
    QN_TRY(qn_open_boolean_input(ctx, cook->inputs[0], "the first input", &a));
    QN_TRY(qn_open_boolean_input(ctx, cook->inputs[1], "the second input", &b));
    QN_TRY(qn_alloc_parts(ctx, a.layers->body_count, &pieces));
    QN_TRY(op == QN_UNION ? qn_unite_input(ctx, &a, pieces) : qn_separate_input(ctx, &a, pieces, &piece_count));
    QN_TRY(qn_unite_input(ctx, &b, &cutter));
    bool may_be_tangled[2] = {!a.layers->are_stars, !b.layers->are_stars};
    if (op != QN_UNION && may_be_tangled[1])
        QN_TRY(untangle_cutter(ctx, &cutter, &may_be_tangled[1]));
    if (op == QN_SUBTRACT || op == SHATTER)
        QN_TRY(triangulate_bent_polygons(ctx, &cutter));

    QN_TRY(qn_alloc_parts(ctx, 2 * piece_count + 2, &parts));
    for (int32_t i = 0; i < piece_count; i++, count += op == SHATTER ? 2 : 1)
        QN_TRY(cut_piece(ctx, pieces[i], cutter, op, may_be_tangled, parts + count));
    if (a.layers->has_rest)
        QN_TRY(qn_rest_of_input(ctx, &a, &parts[count++]));
    if (b.layers->has_rest && op == QN_UNION)
        QN_TRY(qn_rest_of_input(ctx, &b, &parts[count++]));
    if (count > 1)
        return qn_merge_snapshots(ctx, (const qn_snapshot *const *)parts, count, &cook->output);
    cook->output = QN_TAKE(parts[0]);
    return QN_OK;
}

const qn_op qn_op_boolean = {
    .name = "boolean",
    .help = "Joins or cuts two closed solids. Makes the prim groups from_a and from_b, and the edge group seam.",
    .params = params,
    .param_count = PARAM_COUNT,
    .min_inputs = 2,
    .max_inputs = 2,
    .cook = cook_boolean,
    .example = "boolean(box(), sphere(radius: 0.65), op: \"subtract\")",
};
