/* Where the source is near enough to itself for a bevel to run into it. A surface that enters what a convex bevel cuts
 * off must turn back there, at a concave edge, and the reverse holds too. Most bevels are far from any such edge. */
#include "ops/bevel/bites.h"

#include "geo/members.h"

enum { GRAIN = QN_GRAIN / 8 };

enum { CONVEX = 1, CONCAVE = 2, EITHER = CONVEX | CONCAVE };

/* An edge with no twin may bend either way, and so may a strip from a point that is crowded already. */
typedef struct bends {
    uint8_t *of_edges;                          /* per half-edge; set for the lower of two */
    uint8_t *of_strips;                         /* the same */
    atomic_int edge_counts[2], strip_counts[2]; /* of those that may be convex, and concave */
} bends;

typedef struct crowd_job {
    const qn_bevel *b;
    bends *bends;
    uint8_t bend; /* of the strips in hand */
    qn_segments obstacles;
} crowd_job;

static void find_bends(void *user, qn_chunk chunk)
{
    const crowd_job *job = user;
    const qn_bevel b = *job->b;
    uint8_t *of_edges = job->bends->of_edges, *of_strips = job->bends->of_strips;
    int32_t edges[EITHER + 1] = {0}, strips[EITHER + 1] = {0};
    for (int32_t edge = chunk.begin; edge < chunk.end; edge++) {
        int32_t twin = b.links.twins[edge];
        of_edges[edge] = 0;
        if (twin < 0 && !qn_vec3_is_zero(b.face_normals[b.links.prims[edge]]))
            edges[of_edges[edge] = EITHER]++;
        if (twin < edge)
            continue;
        float sine = qn_bevel_bend(&b, edge);
        uint8_t bend = sine > QN_BEVEL_LEAST_BEND ? CONVEX : sine < -QN_BEVEL_LEAST_BEND ? CONCAVE : 0;
        int32_t from = b.links.points[edge], to = b.links.points[twin];
        bool is_spoke = qn_bevel_is_hub(&b, from) || qn_bevel_is_hub(&b, to);
        if (b.is_bevelled[edge])
            strips[of_strips[edge] = (b.crowded[from] | b.crowded[to]) && !is_spoke ? EITHER : bend]++;
        edges[of_edges[edge] = is_spoke ? bend & CONCAVE : bend]++; /* walls are spared even there */
    }
    for (int32_t i = 0; i < 2; i++) {
        job->bends->edge_counts[i] += edges[1 << i] + edges[EITHER];
        job->bends->strip_counts[i] += strips[1 << i] + strips[EITHER];
    }
}

/* Items are the strips and then the fans. Returns false for one that does not bend the way in hand. */
static bool find_bite(const crowd_job *job, int32_t item, qn_bite *bite)
{
    const qn_bevel *b = job->b;
    const uint8_t *of_strips = job->bends->of_strips;
    if (item < b->strip_count) {
        if (!(of_strips[b->strip_edges[item]] & job->bend))
            return false;
        *bite = qn_strip_bite(b, b->strip_edges[item]);
        return true;
    }
    const qn_bevel_fan *fan = &b->fans[item - b->strip_count];
    for (int32_t rail = fan->first; fan->count > 2 && rail < fan->first + fan->count; rail++) {
        int32_t edge = b->rails[rail].owner;
        if (b->rails[rail].kind == QN_SIDE_ARC && of_strips[QN_MIN(edge, b->links.twins[edge])] & job->bend) {
            *bite = qn_patch_bite(b, fan);
            return true;
        }
    }
    return false;
}

static qn_status bound_bites(const crowd_job *job, qn_bvh **bounds)
{
    const qn_bevel *b = job->b;
    QN_OWNED qn_box *boxes = NULL;
    int32_t count = 0;
    qn_bite bite;
    for (int32_t item = 0; item < b->strip_count + b->fan_count; item++) {
        if (find_bite(job, item, &bite)) {
            QN_RESERVE(b->ctx, boxes, count + 1);
            boxes[count++] = qn_bite_bounds(b, &bite, &QN_WORLD_FRAME);
        }
    }
    return qn_bvh_create_boxes(b->ctx, boxes, count, bounds);
}

/* `all` is round them all. */
static bool is_in_bounds(const qn_bvh *bounds, const qn_box *all, const qn_segment *segment)
{
    const float *from = &segment->ends[0].x, *to = &segment->ends[1].x;
    qn_box box;
    for (int32_t axis = 0; axis < 3; axis++) {
        box.min[axis] = QN_MAX(QN_MIN(from[axis], to[axis]), all->min[axis]);
        box.max[axis] = QN_MIN(QN_MAX(from[axis], to[axis]), all->max[axis]);
        if (box.min[axis] > box.max[axis])
            return false;
    }
    return qn_bvh_overlap_box(bounds, &box, &(qn_found){0}) == QN_ERROR_TOO_SMALL;
}

static void mark_crowded(void *user, qn_chunk chunk)
{
    const crowd_job *job = user;
    uint8_t *crowded = job->b->crowded;
    qn_bite bite;
    for (int32_t item = chunk.begin; item < chunk.end; item++) {
        if (!find_bite(job, item, &bite))
            continue;
        qn_found met = qn_segments_in_bite(job->b, &job->obstacles, &bite, chunk.worker);
        for (int32_t i = 0; i < met.count; i++) {
            const int32_t *ends = job->obstacles.list[met.items[i]].points,
                          points[4] = {ends[0], ends[1], bite.from, bite.to};
            for (int32_t k = 0; k < 4; k++)
                qn_mark(crowded, points[k], 1);
        }
    }
}

/* Leaves no obstacles. */
static qn_status search_obstacles(crowd_job *job)
{
    qn_context *ctx = job->b->ctx;
    int32_t items = job->b->strip_count + job->b->fan_count;
    if (job->obstacles.count == 0)
        return QN_OK;
    QN_TRY(qn_index_segments(ctx, &job->obstacles, qn_worker_count(ctx, items, GRAIN)));
    QN_TRY(qn_parallel_for(ctx, items, GRAIN, mark_crowded, job));
    qn_segments_clear(&job->obstacles);
    return QN_OK;
}

static void job_clear(crowd_job *job)
{
    qn_segments_clear(&job->obstacles);
}

/* If the strips are few, most edges need no place in a tree. If not, a tree of them all could be larger than the
 * result, so they go in batches. */
static qn_status look_from(const qn_bevel *b, bends *all, uint8_t bend)
{
    __attribute__((cleanup(job_clear))) crowd_job job = {.b = b, .bends = all, .bend = bend};
    QN_OWNED qn_bvh *bounds = NULL;
    qn_box whole = qn_box_empty();
    if (all->strip_counts[bend == CONCAVE] < all->edge_counts[bend == CONVEX] / 8) {
        QN_TRY(bound_bites(&job, &bounds));
        qn_bvh_bounds(bounds, &whole);
    }
    int64_t batch = QN_GRAIN + (int64_t)b->strip_count * b->segments / 4;
    for (int32_t edge = 0; edge < b->topology->vertex_count; edge++) {
        if (edge % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(b->ctx));
        if (!(all->of_edges[edge] & ~bend))
            continue;
        int32_t from = b->links.points[edge], to = b->links.points[b->links.next[edge]];
        qn_segment segment = {{b->positions[from], b->positions[to]}, {from, to}};
        if (!bounds || is_in_bounds(bounds, &whole, &segment))
            QN_TRY(qn_add_segment(b->ctx, &job.obstacles, segment));
        if (job.obstacles.count == batch)
            QN_TRY(search_obstacles(&job));
    }
    return search_obstacles(&job);
}

qn_status qn_bevel_find_crowds(const qn_bevel *b)
{
    QN_SCRATCH_SCOPE(b->ctx);
    bends all = {0};
    QN_SCRATCH(b->ctx, all.of_edges, b->topology->vertex_count);
    QN_SCRATCH(b->ctx, all.of_strips, b->topology->vertex_count);
    QN_TRY(
        qn_parallel_for(b->ctx, b->topology->vertex_count, QN_GRAIN, find_bends, &(crowd_job){.b = b, .bends = &all}));
    for (int32_t i = 0; i < 2; i++)
        if (all.strip_counts[i] > 0 && all.edge_counts[!i] > 0)
            QN_TRY(look_from(b, &all, (uint8_t)(1 << i)));
    return QN_OK;
}
