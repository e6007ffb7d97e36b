/* meshoptimizer knows nothing of the texture, and now and then lets a triangle turn over in space too. Such a one is
 * mostly a sliver lying on its neighbour, and the other diagonal of the two undoes the fold. */
#include "base/parallel.h"
#include "extras/reduce/surface.h"

enum { MOST_PASSES = 4 };

typedef struct unfolder {
    const qn_surface *surface;
    const qn_field *uvs;      /* null if there are none, or their seams were given up */
    int32_t *corners, *nodes; /* of the new triangles */
    qn_rings rings;
    uint8_t *suspects; /* per new triangle: it was folded at the start */
    uint8_t *changed;  /* per node: its ring is out of date */
} unfolder;

/* How many triangles run from one node to another. *found is the corner that the last leaves from. */
static int32_t count_edges(const unfolder *u, int32_t from, int32_t to, int32_t *found)
{
    int32_t count = 0;
    for (int32_t i = u->rings.firsts[from]; i < u->rings.firsts[from + 1]; i++)
        if (u->nodes[qn_corner_after(u->rings.corners[i], 1)] == to) {
            *found = u->rings.corners[i];
            count++;
        }
    return count;
}

static bool is_free(const unfolder *u, int32_t node)
{
    return !u->changed[node] && u->rings.firsts[node + 1] - u->rings.firsts[node] <= QN_LARGEST_RING;
}

static bool may_join(const unfolder *u, int32_t a, int32_t b)
{
    int32_t found;
    return a != b && is_free(u, a) && is_free(u, b) && !(u->surface->pinned[a] && u->surface->pinned[b]) &&
           count_edges(u, a, b, &found) + count_edges(u, b, a, &found) == 0;
}

typedef struct fold {
    int32_t winding; /* that the triangle should have in the texture; 0 for either */
    bool is_in_space;
} fold;

static bool faces_back(const qn_surface *s, const int32_t own[3])
{
    qn_dvec3 normal = qn_facet_of(s, own[0], own[1], own[2]).normal;
    for (int32_t i = 0; i < 3; i++) {
        int32_t old = own[i] / 3 * 3;
        if (qn_dvec3_dot(normal, qn_facet_of(s, old, old + 1, old + 2).normal) >= 0)
            return false;
    }
    return true;
}

/* Replaces the edge from a to b by that from c to d, if it is no seam and that leaves nothing turned over. */
static bool try_diagonal(const unfolder *u, int32_t edge, fold found)
{
    const qn_surface *s = u->surface;
    int32_t a = u->corners[edge], b = u->corners[qn_corner_after(edge, 1)], c = u->corners[qn_corner_after(edge, 2)],
            twin;
    if (!is_free(u, s->nodes[a]) || !is_free(u, s->nodes[b]) || count_edges(u, s->nodes[b], s->nodes[a], &twin) != 1 ||
        u->corners[twin] != b || u->corners[qn_corner_after(twin, 1)] != a)
        return false;
    int32_t d = u->corners[qn_corner_after(twin, 2)];
    if (!may_join(u, s->nodes[c], s->nodes[d]))
        return false;
    if (found.winding != 0 &&
        (qn_uv_winding(s, u->uvs, a, d, c) != found.winding || qn_uv_winding(s, u->uvs, b, c, d) != found.winding))
        return false;
    qn_dvec3 own = qn_facet_of(s, a, b, c).normal, normal = qn_dvec3_add(own, qn_facet_of(s, b, a, d).normal);
    if ((found.is_in_space && qn_dvec3_dot(own, normal) >= 0) ||
        qn_dvec3_dot(qn_facet_of(s, a, d, c).normal, normal) <= 0 ||
        qn_dvec3_dot(qn_facet_of(s, b, c, d).normal, normal) <= 0)
        return false;
    u->corners[qn_corner_after(edge, 1)] = d;
    u->corners[qn_corner_after(twin, 1)] = c;
    u->changed[s->nodes[a]] = u->changed[s->nodes[b]] = u->changed[s->nodes[c]] = u->changed[s->nodes[d]] = 1;
    return true;
}

static bool is_folded_in_texture(const unfolder *u, const int32_t own[3])
{
    return u->uvs &&
           qn_lost_winding(u->surface, u->uvs, own, qn_uv_winding(u->surface, u->uvs, own[0], own[1], own[2]));
}

static bool is_folded(const unfolder *u, const int32_t own[3])
{
    return is_folded_in_texture(u, own) || faces_back(u->surface, own);
}

static void find_suspects(void *user, qn_chunk chunk)
{
    const unfolder *u = user;
    for (int32_t t = chunk.begin; t < chunk.end; t++)
        u->suspects[t] = is_folded(u, u->corners + 3 * t);
}

static qn_status unfold_once(qn_context *ctx, unfolder *u, const qn_reduced *reduced, bool *changed_any)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH_ZEROS(ctx, u->changed, u->surface->geo->topology->point_count);
    QN_TRY(qn_find_new_rings(ctx, u->surface, reduced, &u->nodes, &u->rings));
    *changed_any = false;
    for (int32_t t = 0; t < reduced->count; t++) {
        const int32_t *own = u->corners + 3 * t;
        if (!u->suspects[t] || !is_folded(u, own))
            continue;
        fold found = {u->uvs ? qn_old_winding(u->surface, u->uvs, own) : 0, !is_folded_in_texture(u, own)};
        *changed_any |=
            try_diagonal(u, 3 * t, found) || try_diagonal(u, 3 * t + 1, found) || try_diagonal(u, 3 * t + 2, found);
    }
    return qn_check_budget(ctx);
}

qn_status qn_unfold(qn_context *ctx, const qn_surface *surface, const qn_reduced *reduced, bool kept_uv_seams)
{
    unfolder u = {
        .surface = surface, .uvs = kept_uv_seams ? qn_surface_uvs(surface) : NULL, .corners = reduced->corners};
    QN_SCRATCH_SCOPE(ctx);
    QN_SCRATCH(ctx, u.suspects, reduced->count);
    QN_TRY(qn_parallel_for(ctx, reduced->count, QN_GRAIN / 4, find_suspects, &u));
    bool goes_on = memchr(u.suspects, 1, (size_t)reduced->count) != NULL;
    for (int32_t pass = 0; pass < MOST_PASSES && goes_on; pass++)
        QN_TRY(unfold_once(ctx, &u, reduced, &goes_on));
    return QN_OK;
}
