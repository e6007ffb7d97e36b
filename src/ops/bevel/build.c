/* The result: the points of each fan, then the old faces drawn back, the strips and the patches. */
#include "ops/bevel/parents.h"
#include "ops/bevel/surface.h"

#include <stdlib.h>

enum { EDGE_GROUP = QN_IN_GROUP, CORNER_GROUP = QN_IN_GROUP << 1 };

typedef struct builder {
    qn_bevel b;
    qn_bevel_values values;
    const qn_vec3 *shading; /* the source's `N` on vertices, or null */
} builder;

static bool wants(const builder *m, const qn_emitter *out, qn_domain domain)
{
    return m->values.needed[domain] && !qn_is_counting(out);
}

/* A count of parents is all that is looked at until they are wanted. */
static const qn_three_parents no_parents;
#define UNSEEN_PARENTS ((qn_parents){no_parents.sources, no_parents.weights, 3})

static void emit_vertex(const builder *m, int32_t point, int32_t corner, qn_vec3 flat, qn_emitter *out)
{
    qn_three_parents from = qn_bevel_parents(&m->values, QN_VERTEX, corner, flat);
    qn_emit_vertex(out, point, (qn_parents){from.sources, from.weights, 3});
}

static void count_elements(qn_emitter *out, qn_domain domain, int64_t count)
{
    out->next.elements[domain] += count;
    if (domain != QN_PRIM)
        out->next.terms[domain] += 3 * count;
}

/* While filling, if vertices have no values. */
QN_INLINE void emit_bare_quad(const int32_t points[4], qn_emitter *out)
{
    int32_t *vertices = out->arrays->topology->vertex_points + out->next.elements[QN_VERTEX];
#pragma GCC unroll 4
    for (int32_t i = 0; i < 4; i++)
        vertices[i] = points[i];
    count_elements(out, QN_VERTEX, 4);
}

/* Where the points of one fan go. */
typedef struct fan_writer {
    const builder *m;
    qn_emitter *out;
    qn_vec3 *positions;
    qn_f4 origin;
    float width;
    int32_t next;
    bool has_values;
} fan_writer;

QN_INLINE int32_t emit_point(fan_writer *w, qn_spot spot)
{
    qn_vec3 position = qn_vec3_of_lanes(w->origin + qn_lanes_of(spot.offset) * w->width);
    if (w->has_values) {
        qn_three_parents from = qn_bevel_parents(&w->m->values, QN_POINT, spot.corner, spot.flat);
        qn_emit_point(w->out, position, (qn_parents){from.sources, from.weights, 3});
    } else {
        w->positions[w->next] = position;
    }
    return w->next++;
}

QN_INLINE void emit_patch_points(fan_writer *w, qn_bevel_fan *fan, const qn_border_sums *border)
{
    const qn_bevel *b = &w->m->b;
    qn_spot centre = qn_centre_within(border, b->rails[fan->first].corner);
    fan->patch = w->next;
    for (int32_t ring = 1; 2 * ring < b->segments; ring++) {
        const qn_spot goal = centre;
        for (int32_t rail = fan->first; rail < fan->first + fan->count; rail++) {
            qn_side side = qn_side_from(b, rail);
            for (int32_t step = 0; step < b->segments - 2 * ring; step++)
                emit_point(w, qn_patch_spot(b, &side, &goal, ring, step));
        }
    }
    if (b->segments % 2 == 0)
        emit_point(w, centre);
}

/* Compiled twice, since points seldom have values. */
QN_INLINE void fill_fan_points(const builder *m, qn_bevel_fan *fan, bool has_values, qn_emitter *out)
{
    const qn_bevel *b = &m->b;
    int32_t point = qn_fan_point(b, fan), first = (int32_t)out->next.elements[QN_POINT];
    fan_writer w = {m,     out,       out->arrays->positions, qn_lanes_of(b->positions[point]), b->widths[point],
                    first, has_values};
    qn_border_sums border = {0};
    for (int32_t i = 0; i < fan->count; i++) {
        qn_rail *rail = &b->rails[fan->first + i];
        qn_spot own = {.offset = rail->slide, .flat = rail->slide, .corner = rail->corner};
        rail->point = rail->is_pivot ? qn_kept_point(out, point) : emit_point(&w, own);
        rail->inner = w.next;
        if (fan->count == 2 && i == 1) {
            rail->inner = -(rail[-1].inner + b->segments - 2);
        } else if (b->segments > 1) {
            qn_side side = qn_side_from(b, fan->first + i);
            qn_border_add_ends(&border, &side);
            for (int32_t step = 1; step < b->segments; step++) {
                qn_border_add(&border, qn_side_place_at(b, &side, step), 1);
                emit_point(&w, qn_side_spot(b, &side, step));
            }
        }
    }
    if (fan->count > 2 && !fan->is_one_face)
        emit_patch_points(&w, fan, &border);
    if (!has_values)
        count_elements(out, QN_POINT, w.next - first);
}

static void emit_fan_points(void *user, int32_t item, qn_emitter *out)
{
    const builder *m = user;
    qn_bevel_fan *fan = &m->b.fans[item];
    if (qn_is_counting(out))
        count_elements(out, QN_POINT, qn_fan_point_count(&m->b, fan));
    else if (wants(m, out, QN_POINT))
        fill_fan_points(m, fan, true, out);
    else
        fill_fan_points(m, fan, false, out);
}

QN_INLINE int32_t side_point(const qn_bevel *b, const qn_rail *rail, int32_t step)
{
    if (step == 0)
        return rail->point;
    if (step == b->segments)
        return b->rails[rail->next].point;
    return abs(rail->inner + (step - 1));
}

QN_INLINE void emit_corner(const builder *m, int32_t corner, qn_emitter *out)
{
    const qn_bevel *b = &m->b;
    int32_t first = b->first_rail[corner];
    if (first < 0) {
        qn_emit_vertex(out, qn_kept_point(out, b->links.points[corner]), QN_FROM(corner));
        return;
    }
    const qn_rail *rail = &b->rails[first];
    int32_t steps = qn_last_rail(b, corner) == first ? 0 : b->segments;
    if (qn_is_counting(out)) {
        count_elements(out, QN_VERTEX, steps + 1);
        return;
    }
    if (!wants(m, out, QN_VERTEX)) {
        for (int32_t step = steps; step >= 0; step--)
            qn_emit_vertex(out, side_point(b, rail, step), UNSEEN_PARENTS);
        return;
    }
    if (steps > 0) {
        qn_side side = qn_side_from(b, first);
        for (int32_t step = steps; step > 0; step--)
            emit_vertex(m, side_point(b, rail, step), corner, qn_side_spot(b, &side, step).offset, out);
    }
    emit_vertex(m, rail->point, corner, rail->slide, out);
}

static void emit_old_prim(const builder *m, int32_t prim, qn_emitter *out)
{
    qn_range face = qn_prim_vertices(m->b.topology, prim);
    for (int32_t v = face.begin; v < face.end; v++)
        emit_corner(m, v, out);
    qn_emit_prim(out, prim, qn_prim_is_open(m->b.topology, prim) ? QN_OPEN : 0);
}

/* A chamfer is flat across, and a round strip turns from the `N` of one face to that of the other. */
static qn_vec3 strip_normal(const builder *m, qn_side side, int32_t step)
{
    qn_side_set_normals(&side, qn_dvec3_unit(qn_dvec3_of(m->shading[side.corners[0]])),
                        qn_dvec3_unit(qn_dvec3_of(m->shading[side.corners[1]])));
    if (m->b.segments == 1)
        return qn_vec3_of_lanes(side.middle_normal);
    return qn_bevel_unit(qn_side_spot(&m->b, &side, step).normal);
}

/* `half` is the side of the old edge that its face takes its values from, if the two do not blend. */
static void emit_strip_vertex(const builder *m, int32_t rail, int32_t step, int32_t half, bool blends, qn_emitter *out)
{
    qn_side side = qn_side_from(&m->b, rail);
    qn_spot spot = qn_side_spot(&m->b, &side, step);
    if (!blends && spot.corner != side.corners[half]) {
        spot.corner = side.corners[half];
        spot.flat = qn_vec3_of_lanes(side.control);
    }
    emit_vertex(m, side_point(&m->b, &m->b.rails[rail], step), spot.corner, spot.flat, out);
    if (m->shading)
        qn_emit_normal(out, strip_normal(m, side, step));
}

static void emit_strip(const builder *m, int32_t strip, qn_emitter *out)
{
    const qn_bevel *b = &m->b;
    int32_t n = b->segments;
    if (qn_is_counting(out)) {
        count_elements(out, QN_VERTEX, 4 * (int64_t)n);
        count_elements(out, QN_PRIM, n);
        return;
    }
    /* The near side runs from the twin's face to the edge's own, and the far side the other way. */
    int32_t edge = b->strip_edges[strip], twin = b->links.twins[edge];
    int32_t near_rail = qn_strip_rail(b, edge), far_rail = qn_strip_rail(b, twin);
    bool has_values = wants(m, out, QN_VERTEX);
    bool is_seamless = has_values && qn_bevel_uvs_agree(&m->values, edge, b->links.next[twin]) &&
                       qn_bevel_uvs_agree(&m->values, twin, b->links.next[edge]);
    for (int32_t step = 0; step < n; step++) {
        const int32_t rails[4] = {near_rail, near_rail, far_rail, far_rail};
        const int32_t steps[4] = {step + 1, step, n - step, n - step - 1};
        int32_t half = 2 * step + 1 >= n;
        int32_t points[4];
#pragma GCC unroll 4
        for (int32_t i = 0; i < 4; i++)
            points[i] = side_point(b, &b->rails[rails[i]], steps[i]);
        if (!has_values)
            emit_bare_quad(points, out);
        for (int32_t i = 0; has_values && i < 4; i++)
            emit_strip_vertex(m, rails[i], steps[i], i < 2 ? half : !half, is_seamless && 2 * step + 1 == n, out);
        qn_emit_prim(out, b->links.prims[half ? edge : twin], EDGE_GROUP | QN_RESHAPED);
    }
}

typedef struct patch {
    const builder *m;
    const qn_bevel_fan *fan;
    qn_spot centre; /* only if vertices have values */
    bool has_values, is_seamless;
} patch;

QN_INLINE int32_t patch_point(const patch *p, int32_t ring, int32_t side, int32_t step)
{
    const qn_bevel *b = &p->m->b;
    if (ring == 0)
        return side_point(b, &b->rails[p->fan->first + side], step);
    int32_t steps = b->segments - 2 * ring, place = side * steps + step;
    return p->fan->patch + (int32_t)qn_patch_points_outside(b, p->fan, ring) +
           (place < p->fan->count * steps ? place : 0);
}

/* `corner` is that of the old face which the new one takes its values from, if they do not blend. */
static void emit_patch_values(const patch *p, int32_t point, qn_patch_place at, int32_t corner, qn_emitter *out)
{
    const qn_bevel *b = &p->m->b;
    qn_side border = qn_side_from(b, p->fan->first + at.side);
    qn_spot spot = qn_patch_spot(b, &border, &p->centre, at.ring, at.step);
    emit_vertex(p->m, point, p->is_seamless ? spot.corner : corner, spot.flat, out);
    qn_emit_normal(out, b->segments == 1 ? p->centre.normal : qn_bevel_unit(spot.normal));
}

QN_INLINE void emit_patch_vertex(const patch *p, int32_t ring, int32_t side, int32_t step, int32_t corner,
                                 qn_emitter *out)
{
    int32_t point = patch_point(p, ring, side, step);
    if (!p->has_values) {
        qn_emit_vertex(out, point, UNSEEN_PARENTS);
        return;
    }
    emit_patch_values(p, point, (qn_patch_place){ring, side, step}, corner, out);
}

static bool is_seamless_fan(const builder *m, const qn_bevel_fan *fan)
{
    const qn_rail *rails = &m->b.rails[fan->first];
    for (int32_t i = 0; i < fan->count; i++)
        if (!qn_bevel_uvs_agree(&m->values, rails[0].corner, rails[i].corner) ||
            !qn_bevel_uvs_agree(&m->values, rails[0].corner, rails[i].owner))
            return false;
    return true;
}

/* The quads between a ring and the next, from the corner before a side up to the corner after it. */
static void emit_patch_row(const patch *p, int32_t ring, int32_t side, qn_emitter *out)
{
    const qn_bevel *b = &p->m->b;
    const qn_rail *rail = &b->rails[p->fan->first + side];
    int32_t steps = b->segments - 2 * ring;
    for (int32_t step = 0; step < steps - 1; step++) {
        int32_t corner = 2 * step < steps ? rail->corner : b->rails[rail->next].corner;
        qn_patch_place quad[4];
        qn_patch_quad(b, p->fan, (qn_patch_place){ring, side, step}, quad);
        int32_t points[4];
#pragma GCC unroll 4
        for (int32_t i = 0; i < 4; i++)
            points[i] = patch_point(p, quad[i].ring, quad[i].side, quad[i].step);
        if (!p->has_values)
            emit_bare_quad(points, out);
        for (int32_t i = 0; p->has_values && i < 4; i++)
            emit_patch_values(p, points[i], quad[i], corner, out);
        qn_emit_prim(out, b->links.prims[corner], CORNER_GROUP | QN_RESHAPED);
    }
}

/* With straight sides, each of these faces is flat. */
static void emit_spoked_patch(const patch *p, qn_emitter *out)
{
    const qn_bevel *b = &p->m->b;
    int32_t count = p->fan->count, pivot = qn_fan_pivot(b, p->fan);
    for (int32_t i = 1; i + 1 < count; i++) {
        const int32_t sides[3] = {pivot, (pivot + i) % count, (pivot + i + 1) % count};
        const bool is_on_border[3] = {i == 1, true, i + 2 == count};
        int32_t corner = b->rails[p->fan->first + sides[1]].corner;
        for (int32_t k = 0; k < 3; k++)
            for (int32_t step = 0; step < (is_on_border[k] ? b->segments : 1); step++)
                emit_patch_vertex(p, 0, sides[k], step, corner, out);
        qn_emit_prim(out, b->links.prims[corner], CORNER_GROUP | QN_RESHAPED);
    }
}

static void emit_patch(const builder *m, const qn_bevel_fan *fan, qn_emitter *out)
{
    const qn_bevel *b = &m->b;
    int32_t rings = qn_patch_rings(b, fan), inner_steps = b->segments - 2 * rings;
    if (qn_is_counting(out)) {
        int64_t quads = (int64_t)fan->count * rings * (b->segments - rings),
                spokes = fan->is_spoked ? fan->count - 3 : 0;
        count_elements(out, QN_VERTEX, 4 * quads + (int64_t)fan->count * inner_steps + 2 * spokes);
        count_elements(out, QN_PRIM, quads + (inner_steps > 0) + spokes);
        return;
    }
    patch p = {.m = m, .fan = fan, .has_values = wants(m, out, QN_VERTEX)};
    if (p.has_values) {
        p.centre = qn_patch_centre(b, fan);
        p.is_seamless = inner_steps > 0 && is_seamless_fan(m, fan);
    }
    for (int32_t ring = 0; ring < rings; ring++)
        for (int32_t side = 0; side < fan->count; side++)
            emit_patch_row(&p, ring, side, out);
    if (fan->is_spoked) {
        emit_spoked_patch(&p, out);
    } else if (inner_steps > 0) {
        int32_t corner = b->rails[fan->first].corner;
        for (int32_t side = 0; side < fan->count; side++)
            for (int32_t step = 0; step < inner_steps; step++)
                emit_patch_vertex(&p, rings, side, step, corner, out);
        qn_emit_prim(out, b->links.prims[corner], CORNER_GROUP | QN_RESHAPED);
    }
}

static void emit_old_prim_or_strip(void *user, int32_t item, qn_emitter *out)
{
    const builder *m = user;
    int32_t prims = m->b.topology->prim_count;
    item < prims ? emit_old_prim(m, item, out) : emit_strip(m, item - prims, out);
}

static void emit_fan_faces(void *user, int32_t item, qn_emitter *out)
{
    const builder *m = user;
    if (m->b.fans[item].count > 2)
        emit_patch(m, &m->b.fans[item], out);
}

qn_status qn_bevel_build(const qn_bevel *b, const qn_snapshot *values, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(b->ctx);
    int32_t n = b->segments, grain = QN_MAX(QN_GRAIN / 4 / n, 1);
    builder m = {.b = *b};
    m.b.source = values;
    QN_TRY(qn_bevel_find_values(&m.b, &m.values));
    const qn_field *normals = qn_table_find(&values->attribs, QN_VERTEX, "N");
    if (normals && normals->type == QN_FLOAT3)
        m.shading = normals->values->data;
    qn_emission emission = {
        .source = values,
        .job = &m,
        .stages = {{emit_fan_points, b->fan_count, QN_MAX(grain / n, 1)},
                   {emit_old_prim_or_strip, b->topology->prim_count + b->strip_count, grain},
                   {emit_fan_faces, b->fan_count, QN_MAX(grain / n, 1)}},
        .kept_points = b->kept,
        .groups = {QN_BEVEL_EDGE_GROUP, QN_BEVEL_CORNER_GROUP},
        .makes_normals = m.shading != NULL,
    };
    return qn_emit_geometry(b->ctx, &emission, geo);
}
