#include "ops/attrib/narrow.h"

#include "base/parallel.h"
#include "geo/adjacency.h"
#include "geo/edges.h"
#include "geo/measure.h"
#include "geo/neighbours.h"
#include "geo/normals.h"
#include "geo/select.h"

/* The angle between unit vectors, as the range of their squared distance, which unlike a cosine is exact near 0. */
typedef struct angle_range {
    double low, high;
} angle_range;

typedef struct narrow_job {
    const qn_topology *topology;
    const qn_vec3 *positions;
    const qn_edge_list *edges;
    qn_domain domain;
    uint8_t *passed;

    qn_dvec3 center, reach;
    double radius;

    qn_vec3 direction;
    angle_range angles;
    const qn_vec3 *normals; /* of points, or of primitives for the test of edges */
    const qn_half_edge *half_edges;
    const int32_t *vertex_prims;
} narrow_job;

/* With enough slack that a box's edges count as 90 degrees however it is turned. */
static angle_range range_of(float min_degrees, float max_degrees)
{
    double low = fmax(2 * qn_sincos_degrees(min_degrees / 2).sin - 1e-5, 0);
    double high = 2 * qn_sincos_degrees(max_degrees / 2).sin + 1e-5;
    return (angle_range){low * low, high * high};
}

/* False if either is zero. */
static bool are_within(angle_range angles, qn_vec3 a, qn_vec3 b)
{
    double square = qn_squared_distance(a, b);
    return square >= angles.low && square <= angles.high && !qn_vec3_is_zero(a) && !qn_vec3_is_zero(b);
}

static int32_t count_of(const narrow_job *job, qn_domain domain)
{
    return domain == QN_EDGE ? job->edges->count : qn_topology_count(job->topology, domain);
}

/* The test marks elements of job->domain, which are then converted to those of the selection. */
static qn_status narrow(qn_context *ctx, const qn_selection *selection, narrow_job *job, qn_kernel *test)
{
    QN_SCRATCH_SCOPE(ctx);
    job->topology = selection->geo->topology;
    job->positions = qn_positions(selection->geo);
    if (job->domain == QN_EDGE || selection->domain == QN_EDGE)
        QN_TRY(qn_edges_of(ctx, selection->geo, &job->edges));
    int32_t count = count_of(job, job->domain);
    QN_SCRATCH_ZEROS(ctx, job->passed, count);
    QN_TRY(qn_parallel_for(ctx, job->half_edges ? job->topology->vertex_count : count, QN_GRAIN, test, job));
    QN_TRY(qn_convert_mask(ctx, selection->geo, job->domain, selection->domain, &job->passed));
    for (int32_t i = 0, end = count_of(job, selection->domain); i < end; i++)
        selection->mask[i] &= job->passed[i];
    return QN_OK;
}

/* The mean of its points; not a number if it has none. */
static qn_dvec3 centre_of(const narrow_job *job, int32_t element)
{
    int32_t ends[2] = {element}, count = 1;
    const int32_t *points = ends;
    if (job->domain == QN_EDGE) {
        ends[0] = job->edges->edges[element].a;
        ends[count++] = job->edges->edges[element].b;
    } else if (job->domain == QN_PRIM) {
        points = job->topology->vertex_points + job->topology->offsets[element];
        count = job->topology->offsets[element + 1] - job->topology->offsets[element];
    }
    qn_dvec3 sum = {0};
    for (int32_t i = 0; i < count; i++)
        sum = qn_dvec3_add(sum, qn_dvec3_of(job->positions[points[i]]));
    return (qn_dvec3){sum.x / count, sum.y / count, sum.z / count};
}

static void test_bounds(void *user, qn_chunk chunk)
{
    const narrow_job job = *(narrow_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        qn_dvec3 gap = qn_dvec3_sub(centre_of(&job, i), job.center);
        job.passed[i] = fabs(gap.x) <= job.reach.x && fabs(gap.y) <= job.reach.y && fabs(gap.z) <= job.reach.z &&
                        qn_dvec3_dot(gap, gap) <= job.radius * job.radius;
    }
}

/* A point that was meant to be on the limit is inside, though rounding has moved one or the other. */
static double with_slack(double reach, double center)
{
    return reach + (reach + fabs(center)) * 0x1p-22;
}

qn_status qn_narrow_by_bounds(qn_context *ctx, const qn_selection *selection, qn_vec3 center, qn_vec3 size,
                              float radius)
{
    narrow_job job = {
        .domain = selection->domain == QN_VERTEX ? QN_POINT : selection->domain,
        .center = qn_dvec3_of(center),
        .reach = {with_slack(size.x / 2, center.x), with_slack(size.y / 2, center.y), with_slack(size.z / 2, center.z)},
        .radius = with_slack(radius, sqrt(qn_squared_distance(center, (qn_vec3){0}))),
    };
    return narrow(ctx, selection, &job, test_bounds);
}

static qn_vec3 face_normal(const narrow_job *job, int32_t prim)
{
    return qn_dvec3_unit(qn_area_vector(job->topology, job->positions, prim));
}

static void test_normals(void *user, qn_chunk chunk)
{
    const narrow_job job = *(narrow_job *)user;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        job.passed[i] = are_within(job.angles, job.direction,
                                   job.normals ? qn_dvec3_unit(qn_dvec3_of(job.normals[i])) : face_normal(&job, i));
}

qn_status qn_narrow_by_normal(qn_context *ctx, const qn_selection *selection, qn_vec3 direction, float degrees)
{
    QN_OWNED qn_column *normals = NULL;
    narrow_job job = {.domain = QN_PRIM, .direction = direction, .angles = range_of(0, degrees)};
    if (selection->domain == QN_POINT) {
        QN_TRY(qn_point_normals(ctx, selection->geo, &normals));
        job.domain = QN_POINT;
        job.normals = normals->data;
    }
    return narrow(ctx, selection, &job, test_normals);
}

/* Round the half-edges from `first`: how many are on faces, and whether any two in a row meet within the angles. */
static int32_t count_faces(const narrow_job *job, int32_t first, bool *meet)
{
    int32_t count = 0, before = 0;
    for (int32_t i = 0, v = first; i < job->half_edges[first].count; i++, v = job->half_edges[v].next_equivalent) {
        int32_t prim = job->vertex_prims[v];
        if (qn_prim_is_open(job->topology, prim))
            continue;
        if (count++ > 0 && job->normals)
            *meet |= are_within(job->angles, job->normals[before], job->normals[prim]);
        before = prim;
    }
    return count;
}

/* Runs over vertices. With no normals, it tests for the border. */
static void test_edges(void *user, qn_chunk chunk)
{
    const narrow_job job = *(narrow_job *)user;
    const int32_t *points = job.topology->vertex_points;
    for (int32_t v = chunk.begin; v < chunk.end; v++) {
        if (job.half_edges[v].primary != v)
            continue;
        bool meet = false;
        int32_t faces = count_faces(&job, v, &meet);
        if (job.normals ? !meet : faces != 1)
            continue;
        int32_t edge =
            qn_edge_number(job.edges, points[v], points[qn_next_vertex(job.topology, job.vertex_prims[v], v)]);
        if (edge >= 0)
            job.passed[edge] = 1;
    }
}

static qn_status narrow_by_edges(qn_context *ctx, const qn_selection *selection, narrow_job *job)
{
    job->domain = QN_EDGE;
    QN_TRY(qn_half_edges_of(ctx, selection->geo, &job->half_edges));
    QN_TRY(qn_vertex_prims(ctx, selection->geo, &job->vertex_prims));
    return narrow(ctx, selection, job, test_edges);
}

typedef struct face_job {
    narrow_job faces;
    qn_vec3 *normals;
} face_job;

static void find_face_normals(void *user, qn_chunk chunk)
{
    const face_job *job = user;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++)
        job->normals[prim] = face_normal(&job->faces, prim);
}

qn_status qn_narrow_by_angle(qn_context *ctx, const qn_selection *selection, float min_degrees, float max_degrees)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = selection->geo->topology;
    face_job job = {.faces = {.topology = t, .positions = qn_positions(selection->geo)}};
    QN_SCRATCH(ctx, job.normals, t->prim_count);
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN, find_face_normals, &job));
    return narrow_by_edges(ctx, selection,
                           &(narrow_job){.normals = job.normals, .angles = range_of(min_degrees, max_degrees)});
}

qn_status qn_narrow_to_border(qn_context *ctx, const qn_selection *selection)
{
    return narrow_by_edges(ctx, selection, &(narrow_job){0});
}
