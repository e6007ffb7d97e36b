/* Throws out most points first, after Akl and Toussaint, "A Fast Convex Hull Algorithm", 1978, and deals with input
 * that has no volume. */
#include "ops/hull/hull.h"

#include "base/numbering.h"
#include "base/random.h"
#include "geo/bounds.h"
#include "spatial/batch.h"
#include "tess/projection.h"

#include <float.h>

#define ROUNDING 0x1p-21   /* of the largest coordinate */
#define MOST_NOISE 0x1p-13 /* of the size */
#define MOST_BULGE 0x1p-10 /* of the thickness: how far a face may be from flat */

enum { SAMPLES = 4096, SIEVE_CORNERS = 40, FEWEST_TO_SIFT = 4 * SAMPLES };
enum { FEWEST_TO_ARRANGE = 1 << 15, POINTS_PER_SAMPLE = 128 };

static void clear_hull(const qn_hull *hull)
{
    qn_release(hull->triangles);
}
#define OWNED_HULL __attribute__((cleanup(clear_hull))) qn_hull

typedef struct cloud {
    qn_vec3 *points;  /* with room for one more */
    int32_t *numbers; /* in the input */
    int32_t count;
    double size, noise;
} cloud;

/* The hull of some of a cloud's points. It has no triangles if they have no volume. */
static qn_status wrap_sample(qn_context *ctx, const qn_vec3 *points, const cloud *c, int32_t count, int32_t limit,
                             qn_hull *hull)
{
    qn_vec3 *sample;
    int32_t span[4];
    QN_SCRATCH(ctx, sample, count);
    for (int32_t i = 0; i < count; i++)
        sample[i] = points[qn_spread_sample(i, c->count)];
    *hull = (qn_hull){.points = sample, .point_count = count, .size = c->size};
    return qn_hull_span(sample, count, c->noise, span) < 4 ? QN_OK : qn_grow_hull(ctx, hull, span, limit);
}

/* Leaves the sieve without planes if the sample is too thin for floats to be trusted. */
static qn_status make_sieve(qn_context *ctx, const cloud *c, qn_hull_sieve *sieve)
{
    OWNED_HULL hull = {0};
    QN_TRY(wrap_sample(ctx, sieve->points, c, SAMPLES, SIEVE_CORNERS, &hull));
    if (c->size > FLT_MAX / 4 || hull.triangle_count == 0)
        return QN_OK;
    const qn_vec3 *sample = hull.points;
    QN_SCRATCH(ctx, sieve->planes, hull.triangle_count);
    sieve->centre = sample[0];
    for (const qn_hull_triangle *t = hull.triangles; t < hull.triangles + hull.triangle_count; t++) {
        if (t->corners[0] < 0)
            continue;
        double length = qn_dvec3_length(t->normal);
        if (t->doubt > 0x1p-24 * length * c->size) {
            sieve->plane_count = 0;
            break;
        }
        qn_dvec3 corner = qn_dvec3_between(sieve->centre, sample[t->corners[0]]);
        double offset = qn_dvec3_dot(t->normal, corner) / length - 0x1p-20 * c->size;
        sieve->planes[sieve->plane_count++] = (struct qn_hull_plane){qn_dvec3_unit(t->normal), (float)offset};
    }
    return QN_OK;
}

static qn_status sift(qn_context *ctx, const qn_vec3 *points, cloud *c)
{
    QN_SCRATCH(ctx, c->numbers, c->count + 1);
    qn_hull_sieve sieve = {.points = points, .kept = c->numbers};
    if (c->count >= FEWEST_TO_SIFT)
        QN_TRY(make_sieve(ctx, c, &sieve));
    if (sieve.plane_count > 0) {
        int32_t chunks = qn_chunk_count(c->count, QN_GRAIN);
        QN_SCRATCH(ctx, sieve.counts, chunks);
        QN_TRY(qn_parallel_for(ctx, c->count, QN_GRAIN, QN_PICK(ctx->def.simd, qn_sift_hull_points), &sieve));
        c->count = 0;
        for (int32_t i = 0; i < chunks; c->count += sieve.counts[i++])
            memmove(c->numbers + c->count, c->numbers + (size_t)i * QN_GRAIN,
                    (size_t)sieve.counts[i] * sizeof(int32_t));
    } else {
        qn_count_up(c->numbers, 0, c->count);
    }
    QN_SCRATCH(ctx, c->points, c->count + 1);
    for (int32_t i = 0; i < c->count; i++)
        c->points[i] = points[c->numbers[i]];
    return QN_OK;
}

/* If a third of a sample are corners, the hull will outgrow the cache. Then this puts neighbours together, so that the
 * part that is being worked on stays there. */
static qn_status arrange(qn_context *ctx, const qn_vec3 *points, const cloud *c)
{
    QN_SCRATCH_SCOPE(ctx);
    OWNED_HULL hull = {0};
    QN_TRY(wrap_sample(ctx, c->points, c, c->count / POINTS_PER_SAMPLE, 0, &hull));
    if (hull.triangle_count / 2 < hull.point_count / 3)
        return QN_OK;
    const int32_t *order;
    int32_t *numbers;
    QN_TRY(qn_batch_order(ctx, c->points, sizeof *c->points, c->count, &order));
    QN_SCRATCH(ctx, numbers, c->count);
    memcpy(numbers, c->numbers, (size_t)c->count * sizeof *numbers);
    for (int32_t i = 0; i < c->count; i++) {
        c->numbers[i] = numbers[order[i]];
        c->points[i] = points[c->numbers[i]];
    }
    return QN_OK;
}

/* A flat hull is the base of a pyramid, whose apex is on the low side of the axis nearest to its normal. */
static qn_vec3 apex_under(const cloud *c, const int32_t span[3])
{
    qn_projection seen = qn_projection_along(qn_ring_normal(&(qn_ring){c->points, span, 3}));
    double apex[3] = {0};
    for (int32_t i = 0; i < 3; i++)
        for (int32_t axis = 0; axis < 3; axis++)
            apex[axis] += ((const float *)&c->points[span[i]])[axis] / 3.0;
    double *lowered = &apex[3 - seen.x - seen.y];
    *lowered = QN_MAX(-FLT_MAX, *lowered - QN_MAX(c->size, 0x1p-20 * fabs(*lowered)));
    return qn_vec3_of((qn_dvec3){apex[0], apex[1], apex[2]});
}

/* The rim of the base: each side of the pyramid is a triangle, with one edge of it. */
static qn_status keep_base(qn_context *ctx, int32_t apex, qn_hull_faces *faces)
{
    int32_t *following, first = 0, count = 0;
    QN_SCRATCH(ctx, following, apex);
    for (int32_t face = 0; face < faces->count; face++) {
        const int32_t *corners = faces->corners + faces->offsets[face];
        int32_t size = faces->offsets[face + 1] - faces->offsets[face], at = 0;
        while (at < size && corners[at] != apex)
            at++;
        if (at < size)
            following[first = corners[(at + size - 1) % size]] = corners[(at + 1) % size];
        count += at < size;
    }
    for (int32_t i = 0; i < count; i++, first = following[first])
        faces->corners[i] = first;
    faces->offsets[faces->count = 1] = count;
    return QN_OK;
}

/* How far the last of three or four spanning points is from the line or plane of the others. */
static double thickness_of(const qn_vec3 *points, const int32_t *span, int32_t spanning)
{
    qn_dvec3 ways[3];
    for (int32_t i = 1; i < spanning; i++)
        ways[i - 1] = qn_dvec3_between(points[span[0]], points[span[i]]);
    qn_dvec3 normal = qn_dvec3_cross(ways[0], ways[1]);
    double area = qn_dvec3_length(normal);
    return spanning == 3 ? area / qn_dvec3_length(ways[0]) : fabs(qn_dvec3_dot(normal, ways[2])) / area;
}

static qn_status wrap(qn_context *ctx, const cloud *c, int32_t limit, qn_hull_faces *faces)
{
    int32_t span[4], spanning = qn_hull_span(c->points, c->count, c->noise, span);
    const qn_vec3 *p = c->points;
    bool is_flat = spanning == 3;
    if (is_flat) {
        c->points[span[3] = c->count] = apex_under(c, span);
        limit += limit > 0;
    }
    if (spanning < 3 || qn_orient3d(p[span[0]], p[span[1]], p[span[2]], p[span[3]]) == 0) {
        QN_SCRATCH(ctx, faces->corners, 4);
        QN_SCRATCH_ZEROS(ctx, faces->offsets, 2);
        memcpy(faces->corners, span, (size_t)spanning * sizeof *span);
        faces->offsets[faces->count = 1] = QN_MIN(spanning, 3);
        return QN_OK;
    }
    double depth = is_flat ? sqrt(qn_squared_distance(p[span[0]], p[span[3]])) : 0;
    OWNED_HULL hull = {.points = p, .point_count = c->count + is_flat, .size = c->size + depth};
    QN_TRY(qn_grow_hull(ctx, &hull, span, limit));
    QN_TRY(qn_hull_faces_of(ctx, &hull, QN_MIN(c->noise, MOST_BULGE * thickness_of(p, span, spanning)), faces));
    return is_flat ? keep_base(ctx, c->count, faces) : QN_OK;
}

qn_status qn_convex_hull(qn_context *ctx, const qn_vec3 *points, int32_t count, int32_t limit, qn_hull_faces *faces)
{
    *faces = (qn_hull_faces){0};
    if (count == 0)
        return QN_OK;
    qn_box box;
    cloud c = {.count = count};
    QN_PICK(ctx->def.simd, qn_bound_points)(points, count, &box);
    for (int32_t axis = 0; axis < 3; axis++) {
        c.size = QN_MAX(c.size, (double)box.max[axis] - box.min[axis]);
        c.noise = QN_MAX(c.noise, ROUNDING * QN_MAX(box.max[axis], -box.min[axis]));
    }
    c.noise = QN_MIN(c.noise, MOST_NOISE * c.size);
    QN_TRY(sift(ctx, points, &c));
    limit = limit < c.count ? limit : 0;
    if (limit == 0 && c.count >= FEWEST_TO_ARRANGE)
        QN_TRY(arrange(ctx, points, &c));
    QN_TRY(wrap(ctx, &c, limit, faces));
    for (int32_t i = 0; i < faces->offsets[faces->count]; i++)
        faces->corners[i] = c.numbers[faces->corners[i]];
    return QN_OK;
}
