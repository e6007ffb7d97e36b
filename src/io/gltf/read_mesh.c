/* A mesh's primitives as geometry. Many may draw from one long list of vertices, so each takes only those that it uses,
 * in time that depends on its own size alone. */
#include "base/numbering.h"
#include "base/parallel.h"
#include "geo/members.h"
#include "geo/merge.h"
#include "io/gltf/reader.h"

typedef enum draw_mode { POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } draw_mode;

enum { GRAIN = 8 * QN_GRAIN };

/* The arrays are scratch. */
typedef struct primitive {
    qn_gltf_reader *r;
    const qn_json_value *object;
    const qn_gltf_accessor *positions;
    draw_mode mode;
    int32_t *corners; /* the vertex of the file at each: at first as they are listed, then primitive by primitive */
    int32_t corner_count, prim_count;
    int32_t *line_starts;
    qn_range drawn; /* holds every corner's vertex */
    qn_gltf_picks picks;
    int32_t *points; /* for each vertex in `drawn`; null if each corner has a point of its own, or all are used */
} primitive;

typedef struct extent_job {
    const uint32_t *indices;
    struct extent {
        uint32_t lowest, highest;
    } * extents; /* per chunk */
} extent_job;

static void find_extent(void *user, qn_chunk chunk)
{
    const extent_job *job = user;
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        lowest = QN_MIN(lowest, job->indices[i]);
        highest = QN_MAX(highest, job->indices[i]);
    }
    job->extents[chunk.index] = (struct extent){lowest, highest};
}

static qn_status check_indices(primitive *p, const qn_json_value *reference)
{
    qn_context *ctx = p->r->ctx;
    extent_job job = {.indices = (uint32_t *)p->corners};
    int32_t chunks = qn_chunk_count(p->corner_count, GRAIN);
    QN_SCRATCH(ctx, job.extents, chunks);
    QN_TRY(qn_parallel_for(ctx, p->corner_count, GRAIN, find_extent, &job));
    p->drawn = (qn_range){p->positions->count, 0};
    for (const struct extent *extent = job.extents; extent < job.extents + chunks; extent++) {
        if (extent->highest >= (uint32_t)p->positions->count)
            return qn_gltf_fail(p->r->json, reference, "the index %u is past this primitive's %d vertices",
                                extent->highest, p->positions->count);
        p->drawn.begin = QN_MIN(p->drawn.begin, (int32_t)extent->lowest);
        p->drawn.end = QN_MAX(p->drawn.end, (int32_t)extent->highest + 1);
    }
    return QN_OK;
}

static qn_status read_indices(primitive *p)
{
    qn_gltf_reader *r = p->r;
    const qn_json_value *reference = qn_gltf_get(p->object, "indices");
    const qn_gltf_accessor *indices = NULL;
    if (reference)
        QN_TRY(qn_gltf_read_shaped(r, reference, "indices", 1, 0, &indices));
    if (indices && indices->storage == QN_GLTF_FLOAT32)
        return qn_gltf_fail(r->json, reference, "indices cannot be floats");
    p->corner_count = indices ? indices->count : p->positions->count;
    r->corners_made += p->corner_count;
    QN_TRY(qn_check_count(r->ctx, (double)r->corners_made, "vertices"));
    QN_SCRATCH(r->ctx, p->corners, p->corner_count + 1); /* a loop ends with its first again */
    if (!indices) {
        p->drawn = (qn_range){0, p->corner_count};
        return qn_parallel_for(r->ctx, p->corner_count, GRAIN, qn_number_chunk, p->corners);
    }
    QN_TRY(qn_gltf_gather(r->ctx, indices, (qn_gltf_picks){.count = indices->count}, 0, QN_INT, p->corners));
    return check_indices(p, reference);
}

typedef struct unroll_job {
    const int32_t *listed;
    int32_t *corners;
    bool is_fan;
} unroll_job;

static void unroll_triangles(void *user, qn_chunk chunk)
{
    const unroll_job job = *(unroll_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        int32_t *corners = job.corners + 3 * (size_t)i;
        corners[0] = job.listed[job.is_fan ? i + 1 : i];
        corners[1] = job.listed[job.is_fan ? i + 2 : i + 1 + i % 2];
        corners[2] = job.listed[job.is_fan ? 0 : i + 2 - i % 2];
    }
}

static qn_status arrange_triangles(primitive *p)
{
    qn_context *ctx = p->r->ctx;
    int32_t listed = p->corner_count;
    p->prim_count = p->mode == TRIANGLES ? listed / 3 : QN_MAX(listed - 2, 0);
    p->corner_count = 3 * p->prim_count;
    p->r->has_partial_prims |= p->corner_count < listed;
    if (p->mode == TRIANGLES)
        return QN_OK;
    unroll_job job = {.listed = p->corners, .is_fan = p->mode == TRIANGLE_FAN};
    QN_TRY(qn_check_count(ctx, p->corner_count, "vertices"));
    QN_SCRATCH(ctx, job.corners, p->corner_count);
    p->corners = job.corners;
    return qn_parallel_for(ctx, p->prim_count, GRAIN, unroll_triangles, &job);
}

/* A line that starts where the one before it ended carries on its polyline. */
static qn_status arrange_lines(primitive *p)
{
    int32_t listed = p->corner_count, *corners = p->corners;
    p->r->has_partial_prims |= p->mode == LINES ? listed % 2 : listed == 1;
    QN_SCRATCH_ZEROS(p->r->ctx, p->line_starts, p->mode == LINES ? listed / 2 : 1);
    if (p->mode != LINES) {
        p->prim_count = listed > 1;
        p->corner_count = listed > 1 ? listed : 0;
        if (p->mode == LINE_LOOP && listed > 1)
            corners[p->corner_count++] = corners[0];
        return QN_OK;
    }
    p->corner_count = 0;
    for (int32_t i = 0; i + 1 < listed; i += 2) {
        if (i == 0 || corners[i] != corners[p->corner_count - 1]) {
            p->line_starts[p->prim_count++] = p->corner_count;
            corners[p->corner_count++] = corners[i];
        }
        corners[p->corner_count++] = corners[i + 1];
    }
    return QN_OK;
}

typedef struct mark_job {
    const primitive *p;
    uint8_t *used;
} mark_job;

static void mark_used(void *user, qn_chunk chunk)
{
    const mark_job job = *(mark_job *)user;
    const int32_t *corners = job.p->corners, first = job.p->drawn.begin;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        qn_mark(job.used, corners[i] - first, 1);
}

/* Vertices that are scattered thinly are taken once for each corner, and joined later with all others. */
static qn_status pick_vertices(primitive *p)
{
    qn_context *ctx = p->r->ctx;
    int32_t span = p->drawn.end - p->drawn.begin, count = 0, *numbers;
    if (p->mode == POINTS || span > p->corner_count) {
        p->picks = (qn_gltf_picks){p->corners, p->corner_count};
        return QN_OK;
    }
    mark_job job = {.p = p};
    QN_SCRATCH_ZEROS(ctx, job.used, span);
    QN_TRY(qn_parallel_for(ctx, p->corner_count, GRAIN, mark_used, &job));
    if (p->drawn.begin == 0 && !memchr(job.used, 0, (size_t)span)) {
        p->picks = (qn_gltf_picks){.count = span};
        return QN_OK;
    }
    QN_SCRATCH(ctx, numbers, span);
    QN_SCRATCH(ctx, p->points, span);
    for (int32_t i = 0; i < span; count += job.used[i++]) {
        p->points[i] = count;
        numbers[count] = p->drawn.begin + i;
    }
    p->picks = (qn_gltf_picks){numbers, count};
    return QN_OK;
}

typedef struct topology_job {
    const primitive *p;
    qn_topology *topology;
} topology_job;

static void number_points(void *user, qn_chunk chunk)
{
    const topology_job *job = user;
    const primitive p = *job->p;
    int32_t *points = job->topology->vertex_points;
    if (!p.picks.numbers)
        memcpy(points + chunk.begin, p.corners + chunk.begin, (size_t)(chunk.end - chunk.begin) * sizeof *points);
    else if (!p.points)
        qn_number_chunk(points, chunk);
    else
        for (int32_t i = chunk.begin; i < chunk.end; i++)
            points[i] = p.points[p.corners[i] - p.drawn.begin];
}

static void start_triangles(void *offsets, qn_chunk chunk)
{
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        ((int32_t *)offsets)[i] = 3 * i;
}

static qn_status fill_topology(const primitive *p, qn_topology *t)
{
    qn_context *ctx = p->r->ctx;
    QN_TRY(qn_parallel_for(ctx, t->vertex_count, GRAIN, number_points, &(topology_job){p, t}));
    if (!p->line_starts)
        return qn_parallel_for(ctx, t->prim_count, GRAIN, start_triangles, t->offsets);
    QN_NEW(ctx, t->open, t->prim_count);
    memset(t->open, 1, (size_t)t->prim_count);
    memcpy(t->offsets, p->line_starts, (size_t)t->prim_count * sizeof *t->offsets);
    return QN_OK;
}

static qn_status read_positions(primitive *p, const qn_json_value *reference)
{
    qn_gltf_entry *entry;
    QN_TRY(qn_gltf_follow(p->r, reference, QN_GLTF_ACCESSORS, &entry));
    if (qn_gltf_extension(p->object, "KHR_draco_mesh_compression") && !qn_gltf_get(entry->object, "bufferView"))
        return qn_gltf_fail(p->r->json, p->object, "this primitive is compressed with Draco, which cannot be read");
    return qn_gltf_read_shaped(p->r, reference, "POSITION", 3, 0, &p->positions);
}

/* Leaves *geo null if nothing is drawn. */
static qn_status read_primitive(qn_gltf_reader *r, const qn_json_value *object, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(r->ctx);
    const qn_json_value *attributes;
    int64_t mode = TRIANGLES;
    QN_TRY(qn_gltf_need(r->json, object, "attributes", &attributes));
    QN_TRY(qn_gltf_whole(r->json, qn_gltf_get(object, "mode"), &mode));
    if (mode > TRIANGLE_FAN)
        return qn_gltf_fail(r->json, object, "%lld is no 'mode' of a primitive", (long long)mode);
    const qn_json_value *positions = qn_gltf_get(attributes, "POSITION");
    r->has_bare_prims |= !positions;
    if (!positions)
        return QN_OK;

    primitive p = {.r = r, .object = object, .mode = (draw_mode)mode};
    QN_TRY(read_positions(&p, positions));
    QN_TRY(read_indices(&p));
    if (mode != POINTS)
        QN_TRY(mode < TRIANGLES ? arrange_lines(&p) : arrange_triangles(&p));
    if (p.corner_count == 0)
        return QN_OK;
    QN_TRY(pick_vertices(&p));
    QN_TRY(qn_snapshot_alloc(r->ctx, p.picks.count, mode == POINTS ? 0 : p.corner_count, p.prim_count, geo));
    QN_TRY(fill_topology(&p, (*geo)->topology));
    QN_TRY(qn_gltf_gather(r->ctx, p.positions, p.picks, 0, QN_FLOAT3, qn_positions(*geo)));
    qn_status status = qn_require_finite(r->ctx, *geo);
    if (status == QN_ERROR_GEOMETRY)
        return qn_gltf_fail_as(r->json, QN_ERROR_GEOMETRY, positions->text,
                               "a position in this accessor is not finite");
    QN_TRY(status);
    return qn_gltf_read_attribs(r, object, p.positions->count, p.picks, *geo);
}

qn_status qn_gltf_merge(qn_context *ctx, qn_snapshot **parts, int32_t count, qn_snapshot **geo)
{
    if (count != 1)
        return qn_merge_snapshots(ctx, (const qn_snapshot *const *)parts, count, geo);
    *geo = QN_TAKE(parts[0]);
    return QN_OK;
}

qn_status qn_gltf_read_mesh(qn_gltf_reader *r, const qn_json_value *mesh, qn_snapshot **geo)
{
    const qn_json_value *primitives = qn_gltf_get(mesh, "primitives");
    QN_OWNED qn_snapshot **parts = NULL;
    int32_t count = 0;
    QN_TRY(qn_gltf_expect(r->json, primitives, QN_JSON_ARRAY));
    QN_TRY(qn_alloc_parts(r->ctx, primitives ? primitives->count : 0, &parts));
    QN_GLTF_ITEMS(object, primitives) {
        QN_TRY(qn_check_budget(r->ctx));
        QN_TRY(read_primitive(r, object, &parts[count]));
        count += parts[count] != NULL;
    }
    return qn_gltf_merge(r->ctx, parts, count, geo);
}
