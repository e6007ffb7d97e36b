/* The cached normals of geometry with no `N`. When a few points move, the faces around them are copied into a patch
 * and go through the same code as a whole mesh, in the same order, so the bits are those of starting afresh. */
#include "base/sort.h"
#include "geo/normals.h"

/* Past this share of the mesh, a patch is slower than starting afresh. */
enum { LARGEST_PATCH_SHARE = 32, SMALLEST_BUDGET = 256 };

/* Ascending point or primitive numbers. */
typedef struct index_set {
    uint64_t *keys;
    int32_t count;
} index_set;

typedef struct patch {
    const qn_snapshot *geo;
    qn_adjacency adjacency;
    int32_t budget; /* entries per set */
    uint64_t *spare;
    bool too_large;
} patch;

static void add(patch *p, index_set *set, int32_t index)
{
    p->too_large |= set->count == p->budget;
    if (!p->too_large)
        set->keys[set->count++] = (uint64_t)index;
}

static void settle(const patch *p, index_set *set)
{
    qn_sort_keys(set->keys, p->spare, set->count);
    set->count = qn_unique_keys(set->keys, set->count);
}

static int32_t place_in(const index_set *set, int32_t index)
{
    int32_t low = 0;
    for (int32_t high = set->count; high - low > 1;) {
        int32_t middle = low + (high - low) / 2;
        *(set->keys[middle] <= (uint64_t)index ? &low : &high) = middle;
    }
    return low;
}

/* Finds the primitives around some points, and all the points of those. */
static void grow(patch *p, const index_set *points, index_set *prims, index_set *grown)
{
    const qn_topology *t = p->geo->topology;
    prims->count = grown->count = 0;
    for (int32_t i = 0; i < points->count && !p->too_large; i++)
        for (int32_t k = p->adjacency.point_offsets[points->keys[i]];
             k < p->adjacency.point_offsets[points->keys[i] + 1]; k++)
            add(p, prims, p->adjacency.vertex_prims[p->adjacency.point_vertices[k]]);
    settle(p, prims);
    for (int32_t i = 0; i < prims->count && !p->too_large; i++)
        for (int32_t v = t->offsets[prims->keys[i]]; v < t->offsets[prims->keys[i] + 1]; v++)
            add(p, grown, t->vertex_points[v]);
    settle(p, grown);
}

/* `vertices` gets the whole mesh's number for each vertex of the copy. */
static qn_status copy_patch(qn_context *ctx, const patch *p, const index_set *prims, const index_set *points,
                            uint64_t *vertices, qn_snapshot **copy)
{
    const qn_topology *whole = p->geo->topology;
    int32_t count = 0;
    for (int32_t i = 0; i < prims->count; i++)
        for (int32_t v = whole->offsets[prims->keys[i]]; v < whole->offsets[prims->keys[i] + 1]; v++)
            vertices[count++] = (uint64_t)v;

    QN_TRY(qn_snapshot_alloc(ctx, points->count, count, prims->count, copy));
    qn_topology *t = (*copy)->topology;
    QN_NEW(ctx, t->open, prims->count);
    for (int32_t i = 0; i < prims->count; i++) {
        qn_range prim = qn_prim_vertices(whole, (int32_t)prims->keys[i]);
        t->offsets[i + 1] = t->offsets[i] + prim.end - prim.begin;
        t->open[i] = qn_prim_is_open(whole, (int32_t)prims->keys[i]);
    }
    for (int32_t v = 0; v < count; v++)
        t->vertex_points[v] = place_in(points, whole->vertex_points[vertices[v]]);
    for (int32_t i = 0; i < points->count; i++)
        qn_positions(*copy)[i] = qn_positions(p->geo)[points->keys[i]];
    return QN_OK;
}

static void write_normal(qn_context *ctx, qn_column *values, int32_t element, const qn_vec3 *normal)
{
    if (memcmp(qn_column_at(values, element), (const void *)normal, sizeof *normal) != 0) {
        memcpy(qn_column_at(values, element), normal, sizeof *normal);
        qn_column_touch(ctx, values, (qn_range){element, element + 1});
    }
}

/* Sets *done unless the change is too large, or splits a point of normals that are stored on points. */
static qn_status update_patch(qn_context *ctx, patch *p, int32_t writes, qn_shading_normals *normals, bool *done)
{
    uint64_t *room;
    QN_SCRATCH(ctx, room, 4 * (size_t)p->budget);
    index_set points = {room, 0}, affected = {room + p->budget, 0}, prims = {room + 2 * (size_t)p->budget, 0};
    p->spare = room + 3 * (size_t)p->budget;
    for (int32_t age = 0; age < writes; age++) {
        qn_range moved = qn_column_write(qn_position_column(p->geo), age);
        for (int32_t point = moved.begin; point < moved.end && !p->too_large; point++)
            add(p, &points, point);
    }
    if (p->too_large)
        return QN_OK;
    QN_TRY(qn_snapshot_adjacency(ctx, p->geo, &p->adjacency));
    grow(p, &points, &prims, &affected);
    grow(p, &affected, &prims, &points);
    if (p->too_large)
        return QN_OK;

    QN_OWNED qn_snapshot *copy = NULL;
    qn_shading_normals fresh;
    uint64_t *vertices = p->spare;
    QN_TRY(copy_patch(ctx, p, &prims, &points, vertices, &copy));
    QN_TRY(qn_corner_normals(ctx, copy, QN_DEFAULT_CUSP, NULL, &fresh));
    QN_OWNED qn_column *fresh_values = fresh.values;
    if (fresh.domain == QN_VERTEX && normals->domain == QN_POINT)
        return QN_OK;

    QN_TRY(qn_column_own(ctx, &normals->values, 0));
    for (int32_t v = 0; v < copy->topology->vertex_count; v++) {
        int32_t local = copy->topology->vertex_points[v], point = (int32_t)points.keys[local];
        if (affected.keys[place_in(&affected, point)] == (uint64_t)point)
            write_normal(ctx, normals->values, normals->domain == QN_POINT ? point : (int32_t)vertices[v],
                         qn_column_at(fresh_values, fresh.domain == QN_POINT ? local : v));
    }
    *done = true;
    return QN_OK;
}

static void finalize(void *block)
{
    qn_release(((qn_shading_normals *)block)->values);
}

static qn_status build(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions, void **data)
{
    QN_OWNED qn_shading_normals *normals = NULL;
    QN_TRY_ALLOC(normals, qn_alloc_object(ctx, sizeof *normals, finalize));
    int32_t writes = stale ? qn_column_writes_since(qn_position_column(geo), stale_positions) : -1;
    bool done = false;
    if (writes >= 0) {
        qn_shading_normals *old = stale;
        normals->domain = old->domain;
        normals->values = qn_is_shared(old) ? qn_retain(old->values) : QN_TAKE(old->values);
        patch p = {.geo = geo, .budget = geo->topology->vertex_count / LARGEST_PATCH_SHARE + SMALLEST_BUDGET};
        QN_TRY(update_patch(ctx, &p, writes, normals, &done));
    }
    if (!done) {
        qn_release_at(&normals->values);
        QN_TRY(qn_corner_normals(ctx, geo, QN_DEFAULT_CUSP, NULL, normals));
    }
    *data = QN_TAKE(normals);
    return QN_OK;
}

qn_status qn_default_normals(qn_context *ctx, const qn_snapshot *geo, const qn_shading_normals **normals)
{
    return qn_derive(ctx, geo, QN_DERIVED_NORMALS, build, normals);
}
