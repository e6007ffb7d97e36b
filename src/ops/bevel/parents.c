#include "ops/bevel/parents.h"

#include "geo/transfer.h"

QN_INLINE qn_dvec3 way_between(const qn_bevel *b, int32_t from, int32_t to)
{
    return qn_dvec3_between(b->positions[b->links.points[from]], b->positions[b->links.points[to]]);
}

/* The corner that is furthest from `from` or, given a `line` through it, from that. */
static int32_t furthest_corner(const qn_bevel *b, qn_range face, int32_t from, const qn_dvec3 *line)
{
    int32_t best = from;
    double most = 0;
    for (int32_t v = face.begin; v < face.end; v++) {
        qn_dvec3 way = line ? qn_dvec3_cross(way_between(b, from, v), *line) : way_between(b, from, v);
        if (qn_dvec3_dot(way, way) > most) {
            most = qn_dvec3_dot(way, way);
            best = v;
        }
    }
    return best;
}

static void find_anchors(void *user, qn_chunk chunk)
{
    const qn_bevel_values *values = user;
    const qn_bevel *b = values->b;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(b->topology, prim);
        int32_t *anchors = values->anchors + 3 * (size_t)prim;
        if (face.begin == face.end)
            continue;
        anchors[0] = furthest_corner(b, face, face.begin, NULL);
        anchors[1] = furthest_corner(b, face, anchors[0], NULL);
        qn_dvec3 line = way_between(b, anchors[0], anchors[1]);
        anchors[2] = furthest_corner(b, face, anchors[0], &line);
    }
}

qn_status qn_bevel_find_values(const qn_bevel *b, qn_bevel_values *values)
{
    *values = (qn_bevel_values){.b = b, .uvs = qn_source_uvs_of(b->source)};
    for (qn_domain domain = QN_POINT; domain <= QN_VERTEX; domain++)
        values->needed[domain] = qn_transfer_placed_needs(b->source, domain);
    if (!values->needed[QN_POINT] && !values->needed[QN_VERTEX])
        return QN_OK;
    QN_SCRATCH(b->ctx, values->anchors, 3 * (size_t)b->topology->prim_count);
    return qn_parallel_for(b->ctx, b->topology->prim_count, QN_GRAIN / 4, find_anchors, values);
}

/* Exact zeros let an edge that was only shortened stay in its groups. */
static float snapped(double weight, double other)
{
    return fabs(weight) < 1e-4 * fabs(other) ? 0 : (float)weight;
}

qn_three_parents qn_bevel_parents(const qn_bevel_values *values, qn_domain domain, int32_t corner, qn_vec3 flat)
{
    const qn_bevel *b = values->b;
    const int32_t *anchors = values->anchors + 3 * (size_t)b->links.prims[corner];
    const int32_t others[5] = {b->links.next[corner], qn_bevel_previous(b, corner), anchors[0], anchors[1], anchors[2]};
    qn_dvec3 offset = qn_dvec3_of(qn_vec3_scale(flat, b->widths[b->links.points[corner]]));

    /* The first triangle at the corner that holds the place, or else the one that is stretched least to reach it. */
    qn_three_parents best = {{corner, corner, corner}, {1, 0, 0}};
    double least = 1e3;
    for (int32_t i = 0; i < 4 && least > 1.001; i++) {
        for (int32_t k = i + 1; k < 5 && least > 1.001; k++) {
            qn_dvec3 first = way_between(b, corner, others[i]), second = way_between(b, corner, others[k]);
            qn_dvec3 normal = qn_dvec3_cross(first, second);
            double size = qn_dvec3_dot(normal, normal);
            if (!(size > 1e-6 * qn_dvec3_dot(first, first) * qn_dvec3_dot(second, second)))
                continue;
            double u = qn_dvec3_dot(qn_dvec3_cross(offset, second), normal) / size;
            double v = qn_dvec3_dot(qn_dvec3_cross(first, offset), normal) / size;
            double stretch = fabs(1 - u - v) + fabs(u) + fabs(v);
            if (stretch < least) {
                least = stretch;
                best = (qn_three_parents){{corner, others[i], others[k]}, {0, snapped(u, v), snapped(v, u)}};
                best.weights[0] = 1 - best.weights[1] - best.weights[2];
            }
        }
    }
    for (int32_t i = 0; domain == QN_POINT && i < 3; i++)
        best.sources[i] = b->links.points[best.sources[i]];
    return best;
}

bool qn_bevel_uvs_agree(const qn_bevel_values *values, int32_t a, int32_t b)
{
    if (!values->uvs.values)
        return false;
    qn_uv first = qn_source_uv(values->b->source, values->uvs, a);
    qn_uv second = qn_source_uv(values->b->source, values->uvs, b);
    return fabsf(first.u - second.u) + fabsf(first.v - second.v) < 1e-5F;
}
