#include "geo/faces.h"

enum { CORNERS_PER_CHUNK = 2048 };

qn_status qn_count_triangles(qn_context *ctx, const qn_topology *topology, qn_triangles *layout)
{
    if (!topology->open && !QN_PICK(ctx->def.simd, qn_has_short_prim)(topology)) {
        layout->count = topology->vertex_count - 2 * topology->prim_count;
        return QN_OK;
    }
    QN_NEW(ctx, layout->firsts, topology->prim_count + 1);
    for (int32_t prim = 0; prim < topology->prim_count; prim++)
        layout->firsts[prim] = qn_prim_triangle_count(topology, prim);
    layout->count = (int32_t)qn_prefix_sum(layout->firsts, topology->prim_count);
    return QN_OK;
}

typedef struct list_job {
    const qn_context *ctx;
    const qn_cutting *cutting;
    const int32_t *prims, *places;
    uint8_t *tangled; /* per primitive; if not null, the faces are judged and not cut */
    char *scratch;
    size_t scratch_size; /* per worker */
    _Atomic qn_status stopped;
} list_job;

static void cut_listed_chunk(void *user, qn_chunk chunk)
{
    list_job *job = user;
    const qn_cutting *cutting = job->cutting;
    const qn_topology *topology = cutting->geo->topology;
    qn_pace pace = {.ctx = job->ctx};
    for (int32_t i = chunk.begin; i < chunk.end && pace.stopped == QN_OK; i++) {
        qn_range vertices = qn_prim_vertices(topology, job->prims[i]);
        qn_ring face = {qn_positions(cutting->geo), topology->vertex_points + vertices.begin,
                        vertices.end - vertices.begin};
        char *scratch = job->scratch + (size_t)chunk.worker * job->scratch_size;
        if (job->tangled) {
            job->tangled[job->prims[i]] = qn_face_is_tangled(&face, scratch, &pace);
            continue;
        }
        int32_t place = job->places ? job->places[i] : qn_first_triangle(cutting->layout, topology, job->prims[i]);
        int32_t *corners = cutting->corners + 3 * (size_t)place;
        qn_cut_face(&face, cutting->mode, scratch, &pace, corners);
        for (int32_t k = 0; k < 3 * (face.count - 2); k++)
            corners[k] = cutting->as_points ? face.points[corners[k]] : vertices.begin + corners[k];
    }
    if (pace.stopped != QN_OK)
        job->stopped = pace.stopped;
}

static qn_status visit_listed(qn_context *ctx, list_job *job, qn_face_list faces)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t total = 0, largest = 0;
    for (int32_t i = 0; i < faces.count; i++) {
        qn_range vertices = qn_prim_vertices(job->cutting->geo->topology, faces.prims[i]);
        total += vertices.end - vertices.begin;
        largest = QN_MAX(largest, vertices.end - vertices.begin);
    }
    if (total == 0)
        return QN_OK;

    /* Every worker needs room for the largest face. Chunks grow with it, so that all that room follows the total. */
    int32_t grain = 1 + (int32_t)((int64_t)faces.count * QN_MAX(CORNERS_PER_CHUNK, largest / 4) / total);
    size_t workers = (size_t)qn_worker_count(ctx, faces.count, grain);
    job->scratch_size = qn_cut_scratch_size(largest);
    QN_TRY_ALLOC(job->scratch, qn_arena_alloc(ctx, &ctx->scratch, workers, job->scratch_size));
    QN_TRY(qn_parallel_for(ctx, faces.count, grain, cut_listed_chunk, job));
    return job->stopped == QN_OK ? QN_OK : qn_fail_stopped(ctx, job->stopped);
}

qn_status qn_cut_listed_faces(qn_context *ctx, const qn_cutting *cutting, qn_face_list faces, const int32_t *places)
{
    return visit_listed(ctx, &(list_job){ctx, cutting, faces.prims, .places = places}, faces);
}

static qn_status sift(qn_context *ctx, qn_sift_job job, qn_face_list *faces)
{
    int32_t prims = job.cutting->geo->topology->prim_count, chunks = qn_chunk_count(prims, QN_GRAIN);
    QN_SCRATCH(ctx, job.listed, prims);
    QN_SCRATCH(ctx, job.counts, chunks);
    QN_TRY(qn_parallel_for(ctx, prims, QN_GRAIN, QN_PICK(ctx->def.simd, qn_sift_faces), &job));

    *faces = (qn_face_list){job.listed, 0};
    for (int32_t i = 0; i < chunks; i++) {
        memmove(faces->prims + faces->count, job.listed + i * QN_GRAIN, (size_t)job.counts[i] * sizeof(int32_t));
        faces->count += job.counts[i];
    }
    return QN_OK;
}

qn_status qn_list_doubtful_faces(qn_context *ctx, const qn_cutting *cutting, qn_face_list *faces)
{
    return sift(ctx, (qn_sift_job){.cutting = cutting, .check_only = true}, faces);
}

qn_status qn_cut_all_faces(qn_context *ctx, const qn_cutting *cutting)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_face_list rest;
    QN_TRY(sift(ctx, (qn_sift_job){.cutting = cutting}, &rest));
    return qn_cut_listed_faces(ctx, cutting, rest, NULL);
}

qn_status qn_mark_tangled_faces(qn_context *ctx, const qn_snapshot *geo, uint8_t *tangled)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_triangles layout = {0};
    QN_TRY(qn_count_triangles(ctx, geo->topology, &layout));
    QN_OWNED int32_t *firsts = layout.firsts;
    qn_cutting cutting = {.geo = geo, .layout = &layout};
    qn_face_list rest;
    QN_SCRATCH(ctx, cutting.corners, 3 * (size_t)layout.count);
    QN_TRY(sift(ctx, (qn_sift_job){.cutting = &cutting}, &rest));
    memset(tangled, 0, (size_t)geo->topology->prim_count);
    return visit_listed(ctx, &(list_job){ctx, &cutting, rest.prims, .tangled = tangled}, rest);
}
