/* A bridge to a hole never holds a bevel back. Where one ends up crossing its face's outline, the face gets new ones.
 */
#include "ops/bevel/bevel.h"

#include "geo/emit.h"
#include "geo/measure.h"
#include "tess/outline.h"
#include "tess/projection.h"

typedef struct rebridging {
    const qn_snapshot *geo;
    qn_links links;
    int32_t *sizes;   /* per face that has new bridges, or 0 */
    int32_t *corners; /* of those, from twice the place of their old ones */
    uint8_t *seen;    /* per corner */
} rebridging;

static bool is_bridge(const qn_links *links, int32_t edge)
{
    return qn_twin_agrees(links, edge) && links->prims[links->twins[edge]] == links->prims[edge];
}

static qn_status rebridge_face(qn_context *ctx, rebridging *r, int32_t prim)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_links *links = &r->links;
    qn_range face = qn_prim_vertices(r->geo->topology, prim);
    int32_t *offsets, *corners, loops = 0, count = 0;
    qn_point2 *points;
    qn_projection view = qn_projection_along(qn_area_vector(r->geo->topology, qn_positions(r->geo), prim));
    QN_SCRATCH(ctx, offsets, face.end - face.begin + 1);
    QN_SCRATCH(ctx, corners, face.end - face.begin);
    QN_SCRATCH(ctx, points, face.end - face.begin);
    offsets[0] = 0;
    for (int32_t start = face.begin; start < face.end; start++) {
        if (r->seen[start] || is_bridge(links, start))
            continue;
        for (int32_t edge = start; !r->seen[edge];) {
            r->seen[edge] = 1;
            corners[count] = edge;
            points[count++] = qn_seen_in(view, qn_positions(r->geo)[links->points[edge]]);
            for (edge = links->next[edge]; is_bridge(links, edge);)
                edge = links->next[links->twins[edge]];
        }
        offsets[++loops] = count;
    }
    if (loops == 0)
        return QN_OK;
    qn_bridged bridged;
    QN_TRY(qn_bridge_loops(ctx, &(qn_contours){&points->x, offsets, loops, 2}, &bridged));
    r->sizes[prim] = bridged.is_tangled ? 0 : bridged.size;
    for (int32_t i = 0; i < r->sizes[prim]; i++)
        r->corners[2 * (size_t)face.begin + i] = corners[bridged.corners[i]];
    return QN_OK;
}

static void emit_face(void *user, int32_t prim, qn_emitter *out)
{
    const rebridging *r = user;
    if (r->sizes[prim] == 0) {
        qn_emit_unchanged(out, prim);
        return;
    }
    const int32_t *ring = r->corners + 2 * (size_t)r->geo->topology->offsets[prim];
    for (int32_t i = 0; i < r->sizes[prim]; i++)
        qn_emit_vertex(out, qn_kept_point(out, r->links.points[ring[i]]), QN_FROM(ring[i]));
    qn_emit_prim(out, prim, 0);
}

/* A point part of the way along an old bridge goes with it. */
static qn_status find_kept_points(qn_context *ctx, const rebridging *r, const uint8_t **points)
{
    const qn_topology *t = r->geo->topology;
    uint8_t *kept;
    QN_SCRATCH(ctx, kept, t->point_count);
    memset(kept, 1, (size_t)t->point_count);
    for (int32_t v = 0; v < t->vertex_count; v++)
        kept[t->vertex_points[v]] = 0;
    for (int32_t v = 0; v < t->vertex_count; v++)
        kept[t->vertex_points[v]] |= r->sizes[r->links.prims[v]] == 0 || r->seen[v];
    *points = kept;
    return QN_OK;
}

qn_status qn_bevel_rebridge(qn_context *ctx, const uint8_t *crossed, int32_t count, qn_snapshot **geo)
{
    if (!memchr(crossed, 1, (size_t)count))
        return QN_OK;
    const qn_topology *t = (*geo)->topology;
    rebridging r = {.geo = *geo};
    QN_TRY(qn_link_faces(ctx, r.geo, &r.links));
    QN_SCRATCH_ZEROS(ctx, r.sizes, t->prim_count);
    QN_SCRATCH_ZEROS(ctx, r.seen, t->vertex_count);
    QN_SCRATCH(ctx, r.corners, 2 * (size_t)t->offsets[count]);
    for (int32_t prim = 0; prim < count; prim++)
        if (crossed[prim])
            QN_TRY(rebridge_face(ctx, &r, prim));
    qn_emission emission = {.source = r.geo, .job = &r, .stages = {{emit_face, .count = t->prim_count}}};
    QN_TRY(find_kept_points(ctx, &r, &emission.kept_points));
    qn_snapshot *made;
    QN_TRY(qn_emit_geometry(ctx, &emission, &made));
    QN_REPLACE(*geo, made);
    return QN_OK;
}
