/* The result of a boolean, as new topology over the merge of both solids. If they have nothing to carry but their
 * shapes, the first stands in for that merge, and the second is emitted as new. */
#include "base/simd.h"
#include "base/sort.h"
#include "geo/emit.h"
#include "geo/members.h"
#include "geo/merge.h"
#include "geo/promote.h"
#include "ops/boolean/boolean.h"
#include "ops/builtin.h"

enum { PRIMS_PER_BLOCK = 1024 };

/* Anything but the first two is special: a face that was touched, or one that is kept twice or backwards. */
enum { DROPPED, KEPT, SPECIAL };

typedef struct result_job {
    const qn_boolean *b;
    uint8_t *fates;       /* per primitive of the merge */
    uint8_t *used;        /* per node */
    int32_t source_nodes; /* those that the source has as points */
    int32_t *new_numbers; /* of the rest, in the result */
    int32_t prim_count;   /* of both solids */
    uint64_t *seam;       /* keys of edges, between nodes and then between points */
    int32_t seam_count;
} result_job;

/* The solid that a primitive of the merge came from, and what its own numbers must have added to them. */
typedef struct origin {
    int32_t item, side, prim, first_vertex;
    const qn_operand *solid;
} origin;

static int32_t untouched_weight(const qn_boolean *b, int32_t side, int32_t prim)
{
    const qn_topology *t = b->solids[side].topology;
    return qn_weight_at(b, side, b->windings[side][t->vertex_points[t->offsets[prim]]]);
}

/* Away from the other solid, all has one fate. */
static void decide_side(const result_job *job, int32_t side)
{
    const qn_boolean *b = job->b;
    const qn_topology *t = b->solids[side].topology;
    const qn_column *prims = b->near_prims[side], *points = b->near_points[side];
    uint8_t *fates = job->fates + (side ? b->solids[0].topology->prim_count : 0);
    uint8_t *used = job->used + b->first_node[side];
    memset(fates, qn_weight_at(b, side, 0), (size_t)t->prim_count);
    memset(used, qn_weight_at(b, side, 0), (size_t)t->point_count);
    for (const qn_range *run = prims->data, *end = run + prims->count; run < end; run++)
        for (int32_t prim = run->begin; prim < run->end; prim++)
            fates[prim] = (uint8_t)QN_MIN((uint32_t)untouched_weight(b, side, prim), SPECIAL);
    for (const qn_range *run = points->data, *end = run + points->count; run < end; run++)
        for (int32_t point = run->begin; point < run->end; point++)
            used[point] = qn_weight_at(b, side, b->windings[side][point]) != 0;
}

/* A point goes by its winding number, unless it lies on the other solid. */
static qn_status decide_fates(qn_context *ctx, result_job *job)
{
    const qn_boolean *b = job->b;
    QN_SCRATCH(ctx, job->fates, job->prim_count);
    QN_SCRATCH(ctx, job->used, qn_node_count(b));
    decide_side(job, 0);
    decide_side(job, 1);
    qn_clear_meeting_nodes(b, job->used);
    for (const qn_touched_face *face = b->faces; face < b->faces + b->face_count; face++) {
        job->fates[face->side * b->solids[0].topology->prim_count + face->prim] = SPECIAL;
        for (const qn_patch *patch = face->patches; patch; patch = patch->next)
            for (int32_t k = 0; k < patch->count; k++)
                job->used[patch->edges[k].a] = 1;
    }
    return QN_OK;
}

/* Points */

static int32_t point_of_node(const result_job *job, const qn_emitter *out, int32_t node)
{
    return node < job->source_nodes ? qn_kept_point(out, node) : job->new_numbers[node - job->source_nodes];
}

/* The shares, of two or three corners, in the nearest place to `p` on their line or plane. */
static void weigh(const qn_vec3 *corners, int32_t count, qn_vec3 p, float weights[3])
{
    qn_dvec3 spokes[3];
    double shares[3] = {1, 0, 0}, sum = 0;
    for (int32_t i = 0; i < count; i++)
        spokes[i] = qn_dvec3_between(p, corners[i]);
    if (count == 2) {
        qn_dvec3 along = qn_dvec3_sub(spokes[1], spokes[0]);
        shares[0] = qn_dvec3_dot(spokes[1], along);
        shares[1] = -qn_dvec3_dot(spokes[0], along);
    } else if (count == 3) {
        qn_dvec3 normal = qn_dvec3_cross(qn_dvec3_sub(spokes[1], spokes[0]), qn_dvec3_sub(spokes[2], spokes[0]));
        for (int32_t i = 0; i < 3; i++)
            shares[i] = qn_dvec3_dot(qn_dvec3_cross(spokes[(i + 1) % 3], spokes[(i + 2) % 3]), normal);
    }
    for (int32_t i = 0; i < count; i++)
        sum += shares[i] = QN_MAX(shares[i], 0);
    for (int32_t i = 0; i < count; i++)
        weights[i] = sum > 0 ? (float)(shares[i] / sum) : (float)(i == 0);
}

/* A new point has the values of the first solid there. */
static int32_t emit_junction(const qn_boolean *b, int32_t junction, qn_emitter *out)
{
    qn_simplex on = b->junctions[junction].on[0];
    qn_triangle corners = qn_simplex_corners(&b->solids[0], on);
    int32_t count = on.b < 0 ? 3 : 2;
    float weights[3] = {0};
    if (!qn_is_counting(out))
        weigh(corners.at, count, b->junction_positions[junction], weights);
    return qn_emit_point(out, b->junction_positions[junction], (qn_parents){corners.points, weights, count});
}

static void emit_new_point(void *user, int32_t item, qn_emitter *out)
{
    const result_job *job = user;
    int32_t node = job->source_nodes + item, junction = node - job->b->first_node[2];
    if (job->used[node])
        job->new_numbers[item] = junction < 0 ? qn_emit_point(out, qn_node_position(job->b, node), QN_FROM_NOTHING)
                                              : emit_junction(job->b, junction, out);
}

/* Primitives */

static void emit_corner(const result_job *job, const origin *o, int32_t node, qn_footing footing, qn_emitter *out)
{
    const qn_topology *t = o->solid->topology;
    qn_vec3 corners[3];
    int32_t count = 0;
    for (int32_t *v = footing.vertices; count < 3 && *v >= 0; v++) {
        corners[count++] = o->solid->positions[t->vertex_points[*v]];
        *v = o->first_vertex + (qn_is_turned(job->b, o->side) ? qn_reversed_vertex(t, o->prim, *v) : *v);
    }
    float weights[3] = {0};
    if (!qn_is_counting(out) && out->arrays->blends[QN_VERTEX].offsets)
        weigh(corners, count, qn_node_position(job->b, node), weights);
    qn_emit_vertex(out, point_of_node(job, out, node), (qn_parents){footing.vertices, weights, count});
}

/* It starts where its face did, if it can, because that decides the diagonal of a bent quad. */
static void emit_polygon(const result_job *job, const origin *o, const qn_patch *patch, int32_t polygon,
                         qn_emitter *out)
{
    const int32_t *offsets = patch->polygons.offsets + polygon, *corners = patch->polygons.corners + offsets[0];
    int32_t count = offsets[1] - offsets[0], start = 0;
    for (int32_t i = count - 1; i >= 0; i--) {
        const int32_t *on = patch->footings[corners[i]].vertices;
        start = on[0] == o->solid->topology->offsets[o->prim] && on[1] < 0 ? i : start;
    }
    for (int32_t i = 0, at = start; i < count; i++, at = at + 1 < count ? at + 1 : 0)
        emit_corner(job, o, patch->edges[corners[at]].a, patch->footings[corners[at]], out);
    qn_emit_prim(out, o->item, QN_IN_GROUP << o->side);
}

static void emit_special(const result_job *job, int32_t item, qn_emitter *out)
{
    const qn_boolean *b = job->b;
    const qn_topology *first = b->solids[0].topology;
    int32_t side = item >= first->prim_count;
    const origin o = {item, side, item - side * first->prim_count, side * first->vertex_count, &b->solids[side]};
    int32_t face = b->face_numbers[side][o.prim], weight = face < 0 ? untouched_weight(b, side, o.prim) : 0;
    for (int32_t left = QN_MAX(weight, -weight); left > 0; left--) {
        const qn_topology *t = o.solid->topology;
        for (int32_t at = t->offsets[o.prim]; at < t->offsets[o.prim + 1]; at++) {
            int32_t back = qn_reversed_vertex(t, o.prim, at), own = (weight < 0) != qn_is_turned(b, side) ? back : at;
            qn_emit_vertex(out, point_of_node(job, out, b->first_node[side] + t->vertex_points[own]),
                           QN_FROM(o.first_vertex + (weight > 0 ? at : back)));
        }
        qn_emit_prim(out, item, QN_IN_GROUP << side);
    }
    for (const qn_patch *patch = face < 0 ? NULL : b->faces[face].patches; patch; patch = patch->next) {
        for (int32_t polygon = 0; polygon < patch->polygons.count; polygon++)
            emit_polygon(job, &o, patch, polygon, out);
    }
}

static int32_t end_of_kept(const uint8_t *fates, int32_t at, int32_t end)
{
    for (; at < end; at += 16) {
        uint32_t kept = qn_bytes_equal(fates + at, KEPT);
        if (kept != 0xffff)
            return QN_MIN(at + __builtin_ctz(~kept), end);
    }
    return end;
}

static void emit_block(void *user, int32_t block, qn_emitter *out)
{
    const result_job *job = user;
    int32_t border = job->b->solids[0].topology->prim_count, at = block * PRIMS_PER_BLOCK;
    for (int32_t end = QN_MIN(at + PRIMS_PER_BLOCK, job->prim_count); at < end;) {
        bool is_copied = job->fates[at] == KEPT && at < out->source->topology->prim_count;
        if (!is_copied && job->fates[at] != DROPPED)
            emit_special(job, at, out);
        if (!is_copied) {
            at++;
            continue;
        }
        qn_range run = {at, end_of_kept(job->fates, at, at < border ? QN_MIN(end, border) : end)};
        qn_emit_unchanged_run(out, run, QN_IN_GROUP << (at >= border));
        at = run.end;
    }
}

/* Groups */

/* The edges that have a face of each solid. */
static qn_status find_seam(qn_context *ctx, result_job *job)
{
    const qn_boolean *b = job->b;
    size_t room = 0;
    for (int32_t i = 0; i < b->face_count; i++)
        for (const qn_patch *patch = b->faces[i].patches; patch; patch = patch->next)
            room += (size_t)patch->count;
    uint64_t *keys;
    int32_t count = 0;
    QN_SCRATCH(ctx, keys, 2 * room);
    for (int32_t i = 0; i < b->face_count; i++)
        for (const qn_patch *patch = b->faces[i].patches; patch; patch = patch->next)
            for (const qn_edge *edge = patch->edges; edge < patch->edges + patch->count; edge++)
                keys[count++] = qn_edge_key(edge->a, edge->b) << 1 | b->faces[i].side;
    qn_sort_keys(keys, keys + count, count);
    for (int32_t i = 1; i < count; i++)
        if ((keys[i - 1] ^ keys[i]) == 1)
            keys[job->seam_count++] = keys[i] >> 1;
    job->seam = keys;
    return QN_OK;
}

static void renumber_seam(void *user, int32_t edge, qn_emitter *out)
{
    const result_job *job = user;
    uint64_t key = job->seam[edge];
    if (!qn_is_counting(out))
        job->seam[edge] =
            qn_edge_key(point_of_node(job, out, (int32_t)(key >> 32)), point_of_node(job, out, (int32_t)(uint32_t)key));
}

static qn_status put_seam(qn_context *ctx, const result_job *job, qn_snapshot *geo)
{
    QN_OWNED qn_column *members = NULL;
    QN_TRY(qn_members_from_keys(ctx, QN_EDGE, job->seam, job->seam_count, &members));
    return qn_put_group(ctx, geo, QN_EDGE, "seam", members);
}

/* The last cut's groups would be carried, and its seam traced along every edge, only to be replaced. */
static void drop_old_groups(qn_snapshot *geo)
{
    static const char *const names[] = {"from_a", "from_b", "seam"};
    for (int32_t i = 0; i < QN_COUNT_OF(names); i++) {
        const qn_field *old = qn_table_find(&geo->groups, i < 2 ? QN_PRIM : QN_EDGE, names[i]);
        if (old)
            qn_table_remove(&geo->groups, old->id);
    }
}

/* Points on the seam belong to both solids, so what is drawn must move to vertices or it would bleed across. */
static qn_status keep_looks_apart(qn_context *ctx, qn_snapshot *geo)
{
    static const char *const drawn[] = {"N", "uv", "tangent", "Cd", "Alpha"};
    for (int32_t i = 0; i < QN_COUNT_OF(drawn); i++) {
        const qn_field *old = qn_table_find(&geo->attribs, QN_POINT, drawn[i]);
        if (!old || qn_table_find(&geo->attribs, QN_VERTEX, drawn[i]))
            continue;
        bool is_still_needed;
        QN_OWNED_FIELD moved = {0};
        QN_TRY(qn_has_loose_points(ctx, geo, &is_still_needed));
        QN_TRY(qn_promote_attrib(ctx, geo, old, QN_VERTEX, old->type, &moved));
        if (!is_still_needed)
            qn_table_remove(&geo->attribs, old->id);
        QN_TRY(qn_put_attrib(ctx, geo, &moved));
    }
    return QN_OK;
}

static bool is_bare(const qn_snapshot *geo)
{
    return geo->attribs.count == 1 && geo->groups.count == 0 && geo->resources.count == 0;
}

static qn_status make_source(qn_context *ctx, const qn_boolean *b, bool makes_groups, qn_snapshot **source)
{
    QN_OWNED qn_snapshot *first = NULL, *second = NULL, *both = NULL;
    QN_TRY(qn_snapshot_copy(ctx, b->solids[0].geo, &first));
    QN_TRY(qn_snapshot_copy(ctx, b->solids[1].geo, &second));
    if (makes_groups) {
        drop_old_groups(first);
        drop_old_groups(second);
    }
    if (is_bare(first) && is_bare(second)) {
        *source = QN_TAKE(first);
        return QN_OK;
    }
    if (qn_is_turned(b, 1))
        QN_TRY(qn_op_run(ctx, &qn_op_reverse, &second, NULL, 0, NULL));
    QN_TRY(qn_merge_snapshots(ctx, (const qn_snapshot *[]){first, second}, 2, &both));
    QN_TRY(qn_snapshot_copy(ctx, both, source));
    return b->segment_count > 0 ? keep_looks_apart(ctx, *source) : QN_OK;
}

qn_status qn_emit_boolean(qn_context *ctx, const qn_boolean *b, bool makes_groups, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_snapshot *source = NULL, *made = NULL;
    QN_TRY(make_source(ctx, b, makes_groups, &source));
    result_job job = {.b = b,
                      .source_nodes = source->topology->point_count,
                      .prim_count = b->solids[0].topology->prim_count + b->solids[1].topology->prim_count};
    QN_TRY(decide_fates(ctx, &job));
    QN_SCRATCH_ZEROS(ctx, job.new_numbers, qn_node_count(b) - job.source_nodes);
    if (makes_groups)
        QN_TRY(find_seam(ctx, &job));
    const qn_emission emission = {
        .source = source,
        .job = &job,
        .stages = {{emit_new_point, .count = qn_node_count(b) - job.source_nodes},
                   {emit_block, qn_chunk_count(job.prim_count, PRIMS_PER_BLOCK), 2},
                   {renumber_seam, .count = job.seam_count}},
        .kept_points = job.used,
        .groups = {makes_groups ? "from_a" : NULL, "from_b"},
    };
    QN_TRY(qn_emit_geometry(ctx, &emission, &made));
    if (makes_groups)
        QN_TRY(put_seam(ctx, &job, made));
    *geo = QN_TAKE(made);
    return QN_OK;
}
