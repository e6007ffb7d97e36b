/* The calls that ask what overlaps a box, a sphere or a frustum. */
#include "spatial/overlap.h"

#include "spatial/batch.h"

static const struct {
    const char *name;
    int32_t floats;
} kinds[] = {[QN_REGION_BOX] = {"box", 6}, [QN_REGION_SPHERE] = {"sphere", 4}, [QN_REGION_FRUSTUM] = {"frustum", 24}};

static qn_status find(const qn_bvh *bvh, qn_region_kind kind, const float *shape, qn_found *found)
{
    qn_gatherer gatherer = {.found = found};
    QN_PICK(bvh->simd, qn_bvh_gather_overlaps)(bvh, kind, shape, &gatherer);
    return qn_gather_finish(&gatherer);
}

static qn_status overlap_one(const qn_bvh *bvh, qn_region_kind kind, const float *shape, qn_found *found)
{
    QN_STANDARD_FLOATS;
    for (int32_t i = 0; i < kinds[kind].floats; i++)
        if (!isfinite(shape[i]))
            return QN_ERROR_ARGUMENT;
    if ((kind == QN_REGION_SPHERE && !qn_is_sphere((const qn_sphere *)shape)) ||
        !qn_is_room(found->items, found->capacity))
        return QN_ERROR_ARGUMENT;
    return find(bvh, kind, shape, found);
}

typedef struct overlap_job {
    const qn_bvh *bvh;
    qn_region_kind kind;
    const float *shapes;
} overlap_job;

static const float *shape_of(const overlap_job *job, int32_t query)
{
    return job->shapes + (size_t)query * (size_t)kinds[job->kind].floats;
}

static int32_t answer(const void *user, int32_t query, void *items, int32_t capacity)
{
    const overlap_job *job = user;
    qn_found found = {items, capacity, 0};
    find(job->bvh, job->kind, shape_of(job, query), &found);
    return found.count;
}

static qn_status overlap_many(qn_context *ctx, const overlap_job *job, int32_t count, qn_lists **lists)
{
    QN_ENTER(ctx);
    int32_t floats = kinds[job->kind].floats;
    size_t stride = (size_t)floats * sizeof(float);
    const int32_t *order = NULL;
    QN_TRY(job->kind == QN_REGION_SPHERE
               ? qn_batch_spheres(ctx, (const qn_sphere *)job->shapes, count, &order)
               : qn_batch_check(ctx, kinds[job->kind].name, job->shapes, stride, floats, count));
    if (job->kind == QN_REGION_BOX)
        QN_TRY(qn_batch_order(ctx, job->shapes, stride, count, &order));
    return qn_batch_lists(ctx, count, order, sizeof(int32_t), answer, job, lists);
}

qn_status qn_bvh_overlap_box(const qn_bvh *bvh, const qn_box *box, qn_found *found)
{
    return overlap_one(bvh, QN_REGION_BOX, (const float *)box, found);
}

qn_status qn_bvh_overlap_sphere(const qn_bvh *bvh, const qn_sphere *sphere, qn_found *found)
{
    return overlap_one(bvh, QN_REGION_SPHERE, (const float *)sphere, found);
}

qn_status qn_bvh_overlap_frustum(const qn_bvh *bvh, const qn_frustum *frustum, qn_found *found)
{
    return overlap_one(bvh, QN_REGION_FRUSTUM, (const float *)frustum, found);
}

qn_status qn_bvh_overlap_box_many(qn_context *ctx, const qn_bvh *bvh, const qn_box *boxes, int32_t count,
                                  qn_lists **lists)
{
    return overlap_many(ctx, &(overlap_job){bvh, QN_REGION_BOX, (const float *)boxes}, count, lists);
}

qn_status qn_bvh_overlap_sphere_many(qn_context *ctx, const qn_bvh *bvh, const qn_sphere *spheres, int32_t count,
                                     qn_lists **lists)
{
    return overlap_many(ctx, &(overlap_job){bvh, QN_REGION_SPHERE, (const float *)spheres}, count, lists);
}

qn_status qn_bvh_overlap_frustum_many(qn_context *ctx, const qn_bvh *bvh, const qn_frustum *frusta, int32_t count,
                                      qn_lists **lists)
{
    return overlap_many(ctx, &(overlap_job){bvh, QN_REGION_FRUSTUM, (const float *)frusta}, count, lists);
}
