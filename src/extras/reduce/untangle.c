/* A fold that no diagonal mends is undone in the texture alone: one corner's UV moves just across the opposite edge,
 * with those that share it. The place is found by projecting onto one limit after another (Agmon 1954). */
#include "extras/reduce/surface.h"

#include <float.h>

enum { MOST_PASSES = 4, MOST_STEPS = 64 };

#define THICKNESS 0.02 /* the most height that a mended triangle is given, as a part of its base */

typedef struct untangler {
    const qn_surface *surface;
    const qn_field *old_uvs;
    const int32_t *old_corners; /* per new corner */
    const qn_topology *topology;
    qn_field *uvs;
    int32_t first_vertex;
    int32_t *nodes; /* per new corner */
    qn_rings rings;
} untangler;

/* The corners that share a node and a UV, and where that could go. */
typedef struct wedge {
    int32_t corners[QN_LARGEST_RING], count;
    bool is_on_border;
    qn_uv place;
    double distance; /* infinite if it can go nowhere */
} wedge;

static qn_uv *uv_of(const untangler *u, int32_t corner)
{
    int32_t vertex = u->first_vertex + corner;
    return qn_column_at(u->uvs->values, u->uvs->domain == QN_VERTEX ? vertex : u->topology->vertex_points[vertex]);
}

static double distance_between(qn_uv a, qn_uv b)
{
    return qn_dvec3_length((qn_dvec3){(double)b.u - a.u, (double)b.v - a.v, 0});
}

static bool is_folded(const untangler *u, int32_t triangle)
{
    int32_t first = 3 * triangle;
    return qn_lost_winding(u->surface, u->old_uvs, u->old_corners + first,
                           qn_uv_area(*uv_of(u, first), *uv_of(u, first + 1), *uv_of(u, first + 2)));
}

static void gather_wedge(const untangler *u, int32_t corner, wedge *w)
{
    const int32_t *first = &u->rings.firsts[u->nodes[corner]];
    w->count = 0;
    for (int32_t i = first[0]; i < first[1]; i++)
        if (distance_between(*uv_of(u, u->rings.corners[i]), *uv_of(u, corner)) == 0)
            w->corners[w->count++] = u->rings.corners[i];
    int64_t balance = 0; /* round an inner node, each neighbour comes once before it and once after it */
    for (int32_t i = 0; i < w->count; i++)
        balance += u->nodes[qn_corner_after(w->corners[i], 1)] - u->nodes[qn_corner_after(w->corners[i], 2)];
    w->is_on_border = balance != 0;
}

/* Moves *place as little as gives a corner's triangle its least height. Returns whether it had that already. */
static bool keep_height(const untangler *u, int32_t corner, bool is_mended, qn_uv *place)
{
    qn_uv a = *uv_of(u, qn_corner_after(corner, 1)), b = *uv_of(u, qn_corner_after(corner, 2));
    int32_t winding = qn_old_winding(u->surface, u->old_uvs, u->old_corners + corner / 3 * 3);
    double base = distance_between(a, b);
    if (base == 0 || winding == 0)
        return true;
    double rounding = 4 * FLT_EPSILON * (fabsf(place->u) + fabsf(place->v) + base);
    double before = winding * qn_uv_area(*uv_of(u, corner), a, b) / base;
    double least = fmin(is_mended ? -before : fmin(before, before / 4), THICKNESS * base);
    double lack = least - winding * qn_uv_area(*place, a, b) / base;
    if (lack <= 0)
        return true;
    double step = winding * (1.25 * lack + rounding) / base;
    *place = (qn_uv){(float)(place->u + step * ((double)a.v - b.v)), (float)(place->v + step * ((double)b.u - a.u))};
    return false;
}

/* A move longer than most edges there does more harm than the fold, as where UVs leap from 1 back to 0. */
static bool moves_too_far(const untangler *u, const wedge *w)
{
    int32_t shorter_edges = 0;
    for (const int32_t *corner = w->corners; corner < w->corners + w->count; corner++)
        for (int32_t end = 1; end < 3; end++)
            shorter_edges +=
                distance_between(*uv_of(u, *corner), *uv_of(u, qn_corner_after(*corner, end))) < w->distance;
    return shorter_edges > w->count;
}

static void find_place(const untangler *u, int32_t corner, wedge *w)
{
    const int32_t *first = &u->rings.firsts[u->nodes[corner]];
    w->distance = INFINITY;
    if (first[1] - first[0] > QN_LARGEST_RING || u->surface->pinned[u->nodes[corner]])
        return;
    gather_wedge(u, corner, w);
    w->place = *uv_of(u, corner);
    for (int32_t step = 0; step < MOST_STEPS && isinf(w->distance); step++) {
        bool fits = true;
        for (int32_t i = 0; i < w->count; i++)
            fits &= keep_height(u, w->corners[i], w->corners[i] == corner, &w->place);
        w->distance = fits ? distance_between(w->place, *uv_of(u, corner)) : INFINITY;
    }
    w->distance = moves_too_far(u, w) ? INFINITY : w->distance;
}

/* The outline of a chart moves only if nothing inside it can. */
static bool mend(const untangler *u, int32_t triangle)
{
    wedge best = {.is_on_border = true, .distance = INFINITY}, other = best;
    for (int32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        find_place(u, corner, &other);
        if (isfinite(other.distance) &&
            (other.is_on_border == best.is_on_border ? other.distance < best.distance : best.is_on_border))
            best = other;
    }
    for (int32_t i = 0; i < best.count; i++)
        *uv_of(u, best.corners[i]) = best.place;
    return best.count > 0;
}

qn_status qn_untangle_uvs(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = reduced->count, first = 0;
    untangler u = {.surface = surface,
                   .old_uvs = qn_surface_uvs(surface),
                   .old_corners = reduced->corners,
                   .topology = geo->topology,
                   .uvs = qn_lookup_attrib(geo, "uv"),
                   .first_vertex = geo->topology->vertex_count - 3 * count};
    if (!u.old_uvs)
        return QN_OK;
    while (first < count && !is_folded(&u, first))
        first++;
    if (first == count)
        return QN_OK;
    QN_TRY(qn_find_new_rings(ctx, surface, reduced, &u.nodes, &u.rings));
    QN_TRY(qn_column_own(ctx, &u.uvs->values, u.uvs->values->count));
    qn_column_touch_all(u.uvs->values);
    bool goes_on = true;
    for (int32_t pass = 0; pass < MOST_PASSES && goes_on; pass++) {
        goes_on = false;
        for (int32_t triangle = first; triangle < count; triangle++) {
            if (triangle % 1024 == 0)
                QN_TRY(qn_check_budget(ctx));
            goes_on |= is_folded(&u, triangle) && mend(&u, triangle);
        }
    }
    return QN_OK;
}
