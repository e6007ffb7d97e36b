#include "ops/boolean/input.h"

#include "geo/members.h"
#include "geo/merge.h"
#include "geo/select.h"
#include "geo/solid.h"
#include "geo/subset.h"
#include "ops/boolean/boolean.h"
#include "ops/boolean/clusters.h"
#include "ops/builtin.h"

qn_status qn_open_boolean_input(qn_context *ctx, const qn_snapshot *geo, const char *what, qn_boolean_input *in)
{
    bool closed;
    QN_TRY(qn_is_closed(ctx, geo, &closed));
    if (closed) /* then nothing passes over it again */
        in->geo = qn_retain(geo);
    else
        QN_TRY(qn_require_solid(ctx, geo, what, &in->geo));
    QN_TRY(qn_solid_layers_of(ctx, in->geo, &in->layers));
    qn_vec3 at = in->layers->inside_out_at;
    if (in->layers->is_inside_out)
        return qn_fail(ctx, QN_ERROR_GEOMETRY,
                       "%s is inside out, in the shell with a point at {%g, %g, %g}; reverse turns it the right way",
                       what, at.x, at.y, at.z);
    return QN_OK;
}

/* `wanted` is a mask of bodies, or null for all. */
static qn_status extract_layer(qn_context *ctx, const qn_boolean_input *in, const uint8_t *wanted, int32_t layer,
                               qn_snapshot **part)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = in->geo->topology;
    const int32_t *bodies = in->layers->bodies;
    if (!bodies) {
        *part = qn_retain(in->geo);
        return QN_OK;
    }
    uint8_t *prims, *points, *on_faces;
    QN_SCRATCH(ctx, prims, t->prim_count);
    for (int32_t prim = 0; prim < t->prim_count; prim++)
        prims[prim] = in->layers->of_body[bodies[prim]] == layer && (!wanted || wanted[bodies[prim]]);
    points = prims;
    QN_TRY(qn_convert_mask(ctx, in->geo, QN_PRIM, QN_POINT, &points));
    if (layer == QN_REST) {
        QN_TRY(qn_points_on_faces(ctx, in->geo, &on_faces));
        for (int32_t point = 0; point < t->point_count; point++)
            points[point] |= !on_faces[point];
    }
    QN_TRY(qn_subset(ctx, in->geo, &(qn_kept){points, prims, NULL}, part));
    return layer < in->layers->count ? QN_OK : qn_op_run(ctx, &qn_op_reverse, part, NULL, 0, NULL);
}

qn_status qn_rest_of_input(qn_context *ctx, const qn_boolean_input *in, qn_snapshot **rest)
{
    return extract_layer(ctx, in, NULL, QN_REST, rest);
}

static bool has_any(const qn_solid_layers *layers, const uint8_t *wanted, qn_range among)
{
    for (int32_t body = 0; wanted && body < layers->body_count; body++)
        if (wanted[body] && layers->of_body[body] >= among.begin && layers->of_body[body] < among.end)
            return true;
    return !wanted;
}

static qn_combining within(const qn_boolean_input *in, qn_set_op op)
{
    return (qn_combining){op, .may_be_tangled = {!in->layers->are_stars, !in->layers->are_stars}};
}

/* By halves. */
static qn_status unite_layers(qn_context *ctx, const qn_boolean_input *in, const uint8_t *wanted, qn_range layers,
                              qn_snapshot **united)
{
    if (layers.end - layers.begin == 1)
        return extract_layer(ctx, in, wanted, layers.begin, united);
    int32_t middle = (layers.begin + layers.end) / 2;
    const qn_range halves[2] = {{layers.begin, middle}, {middle, layers.end}};
    for (int32_t i = 0; i < 2; i++)
        if (!has_any(in->layers, wanted, halves[i]))
            return unite_layers(ctx, in, wanted, halves[1 - i], united);
    QN_OWNED qn_snapshot *low = NULL, *high = NULL;
    QN_TRY(unite_layers(ctx, in, wanted, halves[0], &low));
    QN_TRY(unite_layers(ctx, in, wanted, halves[1], &high));
    return qn_combine_solids(ctx, low, high, within(in, QN_UNION), united);
}

static qn_status subtract_voids(qn_context *ctx, const qn_boolean_input *in, qn_snapshot **solids, int32_t count)
{
    const qn_range layers = {in->layers->count, in->layers->count + in->layers->void_count};
    if (layers.begin == layers.end)
        return QN_OK;
    QN_OWNED qn_snapshot *voids = NULL;
    QN_TRY(unite_layers(ctx, in, NULL, layers, &voids));
    for (int32_t i = 0; i < count; i++) {
        QN_OWNED qn_snapshot *whole = QN_TAKE(solids[i]);
        QN_TRY(qn_combine_solids(ctx, whole, voids, within(in, QN_SUBTRACT), &solids[i]));
    }
    return QN_OK;
}

qn_status qn_unite_input(qn_context *ctx, const qn_boolean_input *in, qn_snapshot **solid)
{
    QN_TRY(unite_layers(ctx, in, NULL, (qn_range){0, in->layers->count}, solid));
    return subtract_voids(ctx, in, solid, 1);
}

/* Clusters of one colour do not touch, so to unite their bodies joins no two of them. */
qn_status qn_separate_input(qn_context *ctx, const qn_boolean_input *in, qn_snapshot **solids, int32_t *count)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_solid_layers *layers = in->layers;
    *count = 1;
    if (layers->count == 1)
        return qn_unite_input(ctx, in, solids);
    int32_t *roots, *colours;
    uint8_t *wanted;
    QN_SCRATCH(ctx, roots, layers->body_count);
    QN_SCRATCH(ctx, colours, layers->body_count);
    QN_SCRATCH(ctx, wanted, layers->body_count);
    QN_TRY(qn_find_clusters(ctx, in->geo, layers, roots));
    QN_TRY(qn_colour_clashes(ctx, layers->clashes, layers->clash_count, roots, layers->body_count, colours));
    for (int32_t colour = 0; colour < *count; colour++) {
        for (int32_t body = 0; body < layers->body_count; body++) {
            wanted[body] = colours[roots[body]] == colour;
            *count = QN_MAX(*count, colours[body] + 1);
        }
        QN_TRY(unite_layers(ctx, in, wanted, (qn_range){0, layers->count}, &solids[colour]));
    }
    return subtract_voids(ctx, in, solids, *count);
}
