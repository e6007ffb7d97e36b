#include "geo/neighbours.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "geo/adjacency.h"
#include "geo/scattered.h"

/* A counting sort, by point, of the two points beside each vertex. Then each point's list is sorted and thinned. */
typedef struct sides_job {
    const qn_topology *topology;
    int32_t *starts; /* per point and one more, in vertices; shifted up by one while they serve as cursors */
    int32_t *sides;  /* two per vertex */
    qn_neighbours *neighbours;
} sides_job;

/* Marks a side along a polyline, which is never a border. */
enum { ON_CURVE = QN_MAX_ELEMENTS, SMALL_FAN = 8 };

QN_INLINE void put_sides(const sides_job *job, qn_range points, int32_t point, int32_t before, int32_t after)
{
    if (!qn_range_has(points, point))
        return;
    int32_t *sides = job->sides + 2 * (size_t)job->starts[point + 1]++;
    sides[0] = before;
    sides[1] = after;
}

static void list_sides(void *user, qn_range prims, qn_range points)
{
    const sides_job job = *(sides_job *)user;
    const int32_t *vertex_points = job.topology->vertex_points;
    qn_fetch_list_ends(job.topology, prims, points, job.starts + 1, job.sides, sizeof(int32_t[2]));
    for (int32_t prim = prims.begin; prim < prims.end; prim++) {
        qn_range own = qn_prim_vertices(job.topology, prim);
        if (own.begin == own.end)
            continue;
        int32_t mark = qn_prim_is_open(job.topology, prim) ? ON_CURVE : 0;
        int32_t first = vertex_points[own.begin], point = first, before = mark ? first : vertex_points[own.end - 1];
        for (int32_t v = own.begin + 1; v < own.end; v++) {
            int32_t after = vertex_points[v];
            put_sides(&job, points, point, before | mark, after | mark);
            before = point;
            point = after;
        }
        put_sides(&job, points, point, before | mark, (mark ? point : first) | mark);
    }
}

/* Sorts `sides`, and writes the distinct neighbours to `list`, which may start at or before them. */
static int32_t thin_out(int32_t point, int32_t *sides, int32_t count, int32_t *list, uint8_t *on_border)
{
    for (int32_t i = 0; i < count; i++)
        sides[i] = sides[i] % ON_CURVE * 2 + sides[i] / ON_CURVE;
    qn_sort_in_place(sides, count);
    int32_t kept = 0;
    bool is_open = false;
    for (int32_t i = 0, last = -2; i < count; i++) {
        int32_t side = sides[i], other = side >> 1;
        is_open |= (side != last) & (i + 1 == count || side != sides[i + 1]) & !(side & 1) & (other != point);
        list[kept] = other;
        kept += other != last >> 1 && other != point;
        last = side;
    }
    *on_border = is_open || kept == 1;
    return kept;
}

/* The usual point lies inside a surface, where each neighbour comes once before it and once after. If so, writes them
 * in order, with no branch on their values. Reads the sides of a whole small fan. */
static bool list_closed_fan(int32_t point, const int32_t *sides, int32_t size, int32_t *list)
{
    qn_i4 afters[2], ranks[2] = {{0}, {0}}, matches[2] = {{0}, {0}};
    for (ptrdiff_t half = 0; half < 2; half++)
        afters[half] =
            (qn_i4)__builtin_shufflevector(qn_f4_load(sides + 8 * half), qn_f4_load(sides + 8 * half + 4), 1, 3, 5, 7);
    for (ptrdiff_t i = 0; i < size; i++) {
        QN_UNROLLED(int32_t half = 0; half < 2; half++) {
            ranks[half] -= afters[half] > sides[2 * i + 1];
            matches[half] |= (afters[half] == sides[2 * i]) & (afters[half] != point) & (afters[half] < ON_CURVE);
        }
    }
    uint32_t all = (1U << size) - 1, taken = 0;
    for (int32_t i = 0; i < size; i++)
        taken |= 1U << ranks[i >> 2][i & 3];
    if (size < 2 || taken != all || ((qn_i4_bits(matches[0]) | qn_i4_bits(matches[1]) << 4) & all) != all)
        return false;
    for (int32_t i = 0; i < size; i++)
        list[ranks[i >> 2][i & 3]] = afters[i >> 2][i & 3];
    return true;
}

/* Each chunk packs its lists at the start of its own sides. A point whose sides are one higher than those of the point
 * before has neighbours that are too, which spares sorting most of a mesh that was made in rows. */
static void list_neighbours(void *user, qn_chunk chunk)
{
    const sides_job job = *(sides_job *)user;
    uint8_t *on_border = job.neighbours->on_border;
    int32_t *firsts = job.neighbours->firsts, *list = job.sides + 2 * (size_t)job.starts[chunk.begin], kept = 0;
    bool repeats = false;
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        int32_t *sides = job.sides + 2 * (size_t)job.starts[point];
        int32_t count = 2 * (job.starts[point + 1] - job.starts[point]);
        /* Reading whole vectors must not reach the sides that another thread is sorting. */
        bool has_slack = job.starts[point + 1] + SMALL_FAN + count / 2 <= job.starts[chunk.end];
        bool next_repeats = has_slack && 2 * (job.starts[point + 2] - job.starts[point + 1]) == count &&
                            qn_are_one_higher(sides + count, sides, count);
        if (repeats) {
            for (int32_t i = 0; i < kept; i++)
                list[i] = list[i - kept] + 1;
            on_border[point] = on_border[point - 1];
        } else if (has_slack && count <= 2 * SMALL_FAN && list_closed_fan(point, sides, count / 2, list)) {
            kept = count / 2;
            on_border[point] = 0;
        } else {
            kept = thin_out(point, sides, count, list, on_border + point);
        }
        firsts[point] = kept;
        list += kept;
        repeats = next_repeats;
    }
}

static void pack_neighbours(void *user, qn_chunk chunk)
{
    const sides_job *job = user;
    const int32_t *firsts = job->neighbours->firsts;
    memcpy(job->neighbours->points + firsts[chunk.begin], job->sides + 2 * (size_t)job->starts[chunk.begin],
           (size_t)(firsts[chunk.end] - firsts[chunk.begin]) * sizeof(int32_t));
}

static void finalize_neighbours(void *block)
{
    const qn_neighbours *neighbours = block;
    qn_release(neighbours->firsts);
    qn_release(neighbours->points);
    qn_release(neighbours->on_border);
}

static qn_status build_neighbours(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t positions, void **data)
{
    (void)stale, (void)positions;
    int32_t points = geo->topology->point_count;
    QN_OWNED qn_neighbours *neighbours = NULL;
    QN_TRY_ALLOC(neighbours, qn_alloc_object(ctx, sizeof *neighbours, finalize_neighbours));
    sides_job job = {.topology = geo->topology, .neighbours = neighbours};
    QN_SCRATCH(ctx, job.starts, points + 2);
    QN_SCRATCH(ctx, job.sides, 2 * (size_t)geo->topology->vertex_count);
    job.starts[0] = 0;
    QN_TRY(qn_count_uses(ctx, geo, job.starts + 1));
    qn_prefix_sum(job.starts + 1, points);
    QN_TRY(qn_scatter_to_points(ctx, geo, list_sides, &job));
    QN_NEW(ctx, neighbours->on_border, points);
    QN_NEW(ctx, neighbours->firsts, points + 1);
    QN_TRY(qn_parallel_for(ctx, points, QN_GRAIN, list_neighbours, &job));
    int64_t total = qn_prefix_sum(neighbours->firsts, points);
    if (total > INT32_MAX)
        return qn_check_count(ctx, (double)total, "neighbours");
    QN_NEW(ctx, neighbours->points, total);
    QN_TRY(qn_parallel_for(ctx, points, QN_GRAIN, pack_neighbours, &job));
    *data = QN_TAKE(neighbours);
    return QN_OK;
}

qn_status qn_neighbours_of(qn_context *ctx, const qn_snapshot *geo, const qn_neighbours **neighbours)
{
    return qn_derive(ctx, geo, QN_DERIVED_NEIGHBOURS, build_neighbours, neighbours);
}

typedef struct walk_job {
    const qn_topology *topology;
    qn_adjacency adjacency;
    qn_half_edge *half_edges;
    int32_t *room;
    size_t room_per_worker;
} walk_job;

typedef struct edge_use {
    int32_t other_point, half_edge;
} edge_use;

/* In a mesh with no order, each use of a point is far in memory from the last. */
QN_INLINE void fetch_later_uses(const walk_job *job, int32_t use)
{
    enum { AHEAD = 24 };
    if (use + 2 * AHEAD >= job->topology->vertex_count)
        return;
    int32_t far = job->adjacency.point_vertices[use + 2 * AHEAD], near = job->adjacency.point_vertices[use + AHEAD];
    __builtin_prefetch(job->adjacency.vertex_prims + far);
    __builtin_prefetch(job->topology->vertex_points + far);
    __builtin_prefetch(job->half_edges + near, 1);
    __builtin_prefetch(job->topology->offsets + job->adjacency.vertex_prims[near]);
}

/* Lists the half-edges whose lower end is `point`, and settles `onward` for its vertices. */
static int32_t list_uses(const walk_job *job, int32_t point, edge_use *uses)
{
    const int32_t *points = job->topology->vertex_points;
    int32_t count = 0, onward = -1;
    for (int32_t i = job->adjacency.point_offsets[point + 1] - 1; i >= job->adjacency.point_offsets[point]; i--) {
        fetch_later_uses(job, i);
        int32_t v = job->adjacency.point_vertices[i], prim = job->adjacency.vertex_prims[v];
        int32_t before = qn_previous_vertex(job->topology, prim, v), after = qn_next_vertex(job->topology, prim, v);
        if (after < 0)
            job->half_edges[v] = (qn_half_edge){.next_equivalent = -1, .primary = -1, .count = -1};
        else if (points[after] >= point)
            uses[count++] = (edge_use){points[after], v};
        if (before >= 0 && points[before] > point)
            uses[count++] = (edge_use){points[before], before};
        onward = after < 0 ? onward : v;
        job->half_edges[v].onward = onward;
    }
    return count;
}

static void link_half_edges(void *user, qn_chunk chunk)
{
    const walk_job job = *(walk_job *)user;
    int32_t *room = job.room + job.room_per_worker * (size_t)chunk.worker;
    edge_use *uses = (edge_use *)room;
    for (int32_t point = chunk.begin; point < chunk.end; point++) {
        int32_t count = list_uses(&job, point, uses);
        qn_sort_pairs_in_place(room, count);
        for (int32_t first = 0, end = 0; first < count; first = end) {
            while (end < count && uses[end].other_point == uses[first].other_point)
                end++;
            for (int32_t i = first; i < end; i++) {
                qn_half_edge *half_edge = &job.half_edges[uses[i].half_edge];
                half_edge->next_equivalent = uses[i + 1 < end ? i + 1 : first].half_edge;
                half_edge->primary = uses[first].half_edge;
                half_edge->count = end - first;
            }
        }
    }
}

qn_status qn_find_half_edges(qn_context *ctx, const qn_snapshot *geo, qn_half_edge *half_edges)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t points = geo->topology->point_count;
    walk_job job = {.topology = geo->topology, .half_edges = half_edges};
    QN_TRY(qn_snapshot_adjacency(ctx, geo, &job.adjacency));
    job.room_per_worker = 4 * (size_t)qn_most_uses(&job.adjacency, points) + QN_BLOCK_ALIGNMENT; /* apart in cache */
    QN_SCRATCH(ctx, job.room, job.room_per_worker * (size_t)qn_worker_count(ctx, points, QN_GRAIN));
    return qn_parallel_for(ctx, points, QN_GRAIN, link_half_edges, &job);
}

static qn_status build_half_edges(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t positions, void **data)
{
    (void)stale, (void)positions;
    QN_OWNED qn_half_edge *half_edges = NULL;
    QN_NEW(ctx, half_edges, geo->topology->vertex_count);
    QN_TRY(qn_find_half_edges(ctx, geo, half_edges));
    *data = QN_TAKE(half_edges);
    return QN_OK;
}

qn_status qn_half_edges_of(qn_context *ctx, const qn_snapshot *geo, const qn_half_edge **half_edges)
{
    return qn_derive(ctx, geo, QN_DERIVED_HALF_EDGES, build_half_edges, half_edges);
}
