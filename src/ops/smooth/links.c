/* The edges of a level: found in any mesh, or worked out from the level before.
 * Dupuy and Vanhoey 2021, "A Halfedge Refinement Rule for Parallel Catmull-Clark Subdivision". */
#include "ops/smooth/level.h"

#include "base/parallel.h"
#include "geo/neighbours.h"
#include "geo/scattered.h"

typedef struct find_job {
    qn_level *level;
    const qn_half_edge *half_edges;
    int32_t *firsts; /* per chunk, its count of edges and then its first */
    atomic_bool is_tangled;
} find_job;

static uint8_t fate_at(const qn_level *level, int32_t vertex)
{
    return level->fates ? level->fates[level->adjacency.vertex_prims[vertex]] : QN_SPLIT_FACE;
}

/* The lowest half-edge of an edge owns it, if any primitive along it is split. */
QN_INLINE bool owns_edge(const find_job *job, int32_t vertex)
{
    if (job->half_edges[vertex].primary != vertex)
        return false;
    int32_t side = vertex;
    do {
        if (fate_at(job->level, side) != QN_KEEP_PRIM)
            return true;
        side = job->half_edges[side].next_equivalent;
    } while (side != vertex);
    return false;
}

static void count_edges(void *user, qn_chunk chunk)
{
    const find_job *job = user;
    int32_t count = 0;
    for (int32_t v = chunk.begin; v < chunk.end; v++) {
        count += owns_edge(job, v);
        job->level->vertex_edges[v] = -1;
    }
    job->firsts[chunk.index] = count;
}

static void number_edges(void *user, qn_chunk chunk)
{
    find_job *job = user;
    const qn_level *level = job->level;
    const int32_t *points = level->geo->topology->vertex_points;
    for (int32_t v = chunk.begin, edge = job->firsts[chunk.index]; v < chunk.end; v++) {
        if (!owns_edge(job, v))
            continue;
        int32_t other = job->half_edges[v].next_equivalent;
        bool are_twins = job->half_edges[v].count == 2 && points[other] != points[v] &&
                         fate_at(level, v) == QN_SPLIT_FACE && fate_at(level, other) == QN_SPLIT_FACE;
        if (!are_twins && (other != v || points[qn_level_next(level, v)] == points[v]))
            atomic_store_explicit(&job->is_tangled, true, memory_order_relaxed);
        level->edges[edge] = (qn_edge_sides){v, are_twins ? other : -1};
        for (; other != v; other = job->half_edges[other].next_equivalent)
            level->vertex_edges[other] = edge;
        level->vertex_edges[v] = edge++;
    }
}

/* For a point with twins all round. Two closed fans may also touch at one. */
static int32_t fan_size(const find_job *job, int32_t start)
{
    int32_t size = 0, vertex = start;
    do {
        vertex = qn_level_next(job->level, job->half_edges[vertex].next_equivalent);
        size++;
    } while (vertex != start);
    return size;
}

static uint8_t kind_of_point(const find_job *job, int32_t point)
{
    const qn_level *level = job->level;
    const int32_t *corners = level->adjacency.point_vertices + level->adjacency.point_offsets[point];
    int32_t count = level->adjacency.point_offsets[point + 1] - level->adjacency.point_offsets[point];
    if (count == 0)
        return QN_PINNED_POINT;
    uint8_t fate = fate_at(level, corners[0]);
    bool on_border = false, is_creased = qn_weight_at(level->corner_weights, point) > 0;
    for (int32_t i = 0; i < count; i++) {
        if (fate == QN_KEEP_PRIM || fate_at(level, corners[i]) != fate)
            return QN_PINNED_POINT;
        if (fate == QN_SPLIT_FACE) {
            qn_edge_sides edge = level->edges[level->vertex_edges[corners[i]]];
            on_border |= edge.twin < 0;
            is_creased |= qn_sharpness_of(level, edge) > 0;
        }
    }
    if (fate == QN_SPLIT_CURVE)
        return QN_CREASED_POINT;
    if (on_border ? count == 1 : fan_size(job, corners[0]) < count)
        return QN_PINNED_POINT;
    return is_creased ? QN_CREASED_POINT : QN_SMOOTH_POINT;
}

static void classify_points(void *user, qn_chunk chunk)
{
    const find_job *job = user;
    const qn_level *level = job->level;
    const qn_adjacency *a = &level->adjacency;
    bool is_scattered = qn_has_scattered_uses(a, chunk);
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        if (is_scattered) {
            qn_fetch_uses_ahead(a, chunk, point, level->vertex_edges, sizeof(int32_t));
            qn_fetch_uses_ahead(a, chunk, point, a->vertex_prims, sizeof(int32_t));
            qn_fetch_uses_ahead(a, chunk, point, job->half_edges, sizeof *job->half_edges);
            for (qn_range uses = qn_later_uses(a, chunk, point, 6); uses.begin < uses.end; uses.begin++) {
                int32_t v = a->point_vertices[uses.begin];
                __builtin_prefetch(level->edges + QN_MAX(level->vertex_edges[v], 0));
                __builtin_prefetch(level->geo->topology->offsets + a->vertex_prims[v]);
            }
        }
        level->point_kinds[point] = kind_of_point(job, point);
    }
}

static qn_status make_room(qn_context *ctx, qn_level *level, int32_t edge_count)
{
    level->edge_count = edge_count;
    QN_NEW(ctx, level->edges, edge_count);
    QN_NEW(ctx, level->point_kinds, level->geo->topology->point_count);
    return QN_OK;
}

qn_status qn_find_links(qn_context *ctx, qn_level *level)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = level->geo->topology;
    int32_t chunks = qn_chunk_count(t->vertex_count, QN_GRAIN);
    find_job job = {.level = level};
    QN_TRY(qn_snapshot_adjacency(ctx, level->geo, &level->adjacency));
    QN_TRY(qn_half_edges_of(ctx, level->geo, &job.half_edges));
    QN_SCRATCH(ctx, job.firsts, chunks + 1);
    QN_NEW(ctx, level->vertex_edges, t->vertex_count);
    QN_TRY(qn_parallel_for(ctx, t->vertex_count, QN_GRAIN, count_edges, &job));
    QN_TRY(make_room(ctx, level, (int32_t)qn_prefix_sum(job.firsts, chunks)));
    QN_TRY(qn_parallel_for(ctx, t->vertex_count, QN_GRAIN, number_edges, &job));
    level->is_manifold = !job.is_tangled;
    return qn_parallel_for(ctx, t->point_count, QN_GRAIN / 4, classify_points, &job);
}

/* Vertex v becomes a quad with the vertices from 4v on: at its point, the middle of its edge, the centre of its face
 * and the middle of the edge before. Edge e becomes the edges 2e and 2e + 1, and those inside faces follow them. */
enum { AT_POINT, AT_EDGE, AT_CENTRE, AT_EDGE_BEFORE };

typedef struct inherit_job {
    qn_level parent, child;
    int32_t *offsets, *corners; /* the child's adjacency */
    int32_t *firsts;            /* per chunk of edges, the corners at the middles of those before */
} inherit_job;

static void count_middle_corners(void *user, qn_chunk chunk)
{
    const inherit_job *job = user;
    int32_t count = 0;
    for (int32_t e = chunk.begin; e < chunk.end; e++)
        count += job->parent.edges[e].twin < 0 ? 2 : 4;
    job->firsts[chunk.index] = count;
}

static void inherit_from_points(void *user, qn_chunk chunk)
{
    const inherit_job *job = user;
    const qn_adjacency old = job->parent.adjacency;
    size_t count = (size_t)(chunk.end - chunk.begin);
    memcpy(job->offsets + chunk.begin, old.point_offsets + chunk.begin, count * sizeof(int32_t));
    memcpy(job->child.point_kinds + chunk.begin, job->parent.point_kinds + chunk.begin, count);
    for (int32_t i = old.point_offsets[chunk.begin], end = old.point_offsets[chunk.end]; i < end; i++)
        job->corners[i] = 4 * old.point_vertices[i] + AT_POINT;
}

static void inherit_from_edges(void *user, qn_chunk chunk)
{
    const inherit_job job = *(inherit_job *)user;
    const qn_topology *t = job.parent.geo->topology;
    int32_t place = t->vertex_count + job.firsts[chunk.index], first_middle = t->point_count;
    for (int32_t e = chunk.begin; e < chunk.end; e++) {
        qn_edge_sides edge = job.parent.edges[e], *halves = job.child.edges + 2 * (size_t)e;
        halves[0] = (qn_edge_sides){4 * edge.own + AT_POINT, -1};
        halves[1] = (qn_edge_sides){4 * qn_level_next(&job.parent, edge.own) + AT_EDGE_BEFORE, -1};
        job.offsets[first_middle + e] = place;
        job.child.point_kinds[first_middle + e] =
            qn_sharpness_of(&job.parent, edge) > 1 ? QN_CREASED_POINT : QN_SMOOTH_POINT;
        job.corners[place++] = 4 * edge.own + AT_EDGE;
        job.corners[place++] = halves[1].own;
        if (edge.twin < 0)
            continue;
        halves[0].twin = 4 * qn_level_next(&job.parent, edge.twin) + AT_EDGE_BEFORE;
        halves[1].twin = 4 * edge.twin + AT_POINT;
        job.corners[place++] = 4 * edge.twin + AT_EDGE;
        job.corners[place++] = halves[0].twin;
    }
}

/* The half of its edge that a half-edge starts on. */
static inline int32_t first_half(const qn_level *level, int32_t vertex)
{
    int32_t edge = level->vertex_edges[vertex];
    return 2 * edge + (level->edges[edge].own != vertex);
}

static void inherit_from_faces(void *user, qn_chunk chunk)
{
    const inherit_job job = *(inherit_job *)user;
    const qn_topology *t = job.parent.geo->topology;
    int32_t first_inner = 2 * job.parent.edge_count, first_centre = t->point_count + job.parent.edge_count;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        qn_range face = qn_prim_vertices(t, prim);
        job.offsets[first_centre + prim] = 3 * t->vertex_count + face.begin;
        job.child.point_kinds[first_centre + prim] = QN_SMOOTH_POINT;
        int32_t before = face.end - 1, half_before = first_half(&job.parent, before);
        for (int32_t v = face.begin; v < face.end; before = v++) {
            int32_t half = first_half(&job.parent, v), *edges = job.child.vertex_edges + 4 * (size_t)v;
            edges[AT_POINT] = half;
            edges[AT_EDGE] = first_inner + v;
            edges[AT_CENTRE] = first_inner + before;
            edges[AT_EDGE_BEFORE] = half_before ^ 1;
            job.child.edges[first_inner + before] = (qn_edge_sides){4 * before + AT_EDGE, 4 * v + AT_CENTRE};
            job.corners[3 * t->vertex_count + v] = 4 * v + AT_CENTRE;
            half_before = half;
        }
    }
}

qn_status qn_inherit_links(qn_context *ctx, const qn_level *parent, qn_level *child)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *old = parent->geo->topology, *t = child->geo->topology;
    QN_TRY(make_room(ctx, child, 2 * parent->edge_count + old->vertex_count));
    QN_NEW(ctx, child->vertex_edges, t->vertex_count);
    QN_NEW(ctx, child->inherited, (size_t)t->point_count + 1 + (size_t)t->vertex_count);
    inherit_job job = {*parent, *child, child->inherited, child->inherited + t->point_count + 1, NULL};
    child->adjacency = (qn_adjacency){.point_offsets = job.offsets, .point_vertices = job.corners};
    child->is_manifold = true;
    job.offsets[t->point_count] = t->vertex_count;

    int32_t chunks = qn_chunk_count(parent->edge_count, QN_GRAIN);
    QN_SCRATCH(ctx, job.firsts, chunks + 1);
    QN_TRY(qn_parallel_for(ctx, parent->edge_count, QN_GRAIN, count_middle_corners, &job));
    qn_prefix_sum(job.firsts, chunks);
    QN_TRY(qn_parallel_for(ctx, old->point_count, QN_GRAIN, inherit_from_points, &job));
    QN_TRY(qn_parallel_for(ctx, parent->edge_count, QN_GRAIN, inherit_from_edges, &job));
    return qn_parallel_for(ctx, old->prim_count, QN_GRAIN / 2, inherit_from_faces, &job);
}
