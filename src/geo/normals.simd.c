/* Angle weighting is from Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998. */
#include "geo/normals_kernels.h"

#include "base/simd.h"
#include "geo/adjacency.h"
#include "geo/measure.h"
#include "geo/members.h"
#include "geo/scattered.h"

/* So that a point with only slivers or repeated corners still gets its faces' direction. */
#define LEAST_ANGLE 1e-6F

/* The angle of (x, y) from 0 to two pi, within 2e-7. The polynomial is 4.4.49 of Abramowitz and Stegun. */
QN_INLINE qn_f8 full_angle(qn_f8 y, qn_f8 x)
{
    const qn_f8 zero = qn_f8_splat(0);
    qn_f8 ax = qn_f8_abs(x), ay = qn_f8_abs(y);
    qn_f8 t = qn_f8_min(ax, ay) / qn_f8_max(ax, ay), t2 = t * t, t4 = t2 * t2;
    qn_f8 low = (1.0F - 0.3333314528F * t2) + t4 * (0.1999355085F - 0.1420889944F * t2);
    qn_f8 high = (0.1065626393F - 0.0752896400F * t2) + t4 * (0.0429096138F - 0.0161657367F * t2 + 0.0028662257F * t4);
    qn_f8 angle = t * (low + (t4 * t4) * high);
    angle = qn_f8_select(qn_f8_less(ax, ay), (float)(QN_PI / 2) - angle, angle);
    angle = qn_f8_select(qn_f8_less(x, zero), (float)QN_PI - angle, angle);
    /* A spike that rounding tipped over is not a corner that goes all the way round. */
    angle = qn_f8_select(qn_f8_less(y, -1e-5F * ax), (float)(2 * QN_PI) - angle, angle);
    return qn_f8_max(angle, qn_f8_splat(LEAST_ANGLE)); /* which is also what 0 / 0 becomes */
}

/* Division, unlike a reciprocal, makes an axis come out as exactly 1. */
QN_INLINE qn_v8 divided(qn_v8 v, qn_f8 length)
{
    return (qn_v8){v.x / length, v.y / length, v.z / length};
}

QN_INLINE qn_v8 unit_or(qn_v8 v, qn_v8 fallback)
{
    qn_f8 square = qn_v8_dot(v, v);
    return qn_v8_select(qn_f8_less(qn_f8_splat(1e-20F), square), divided(v, qn_f8_sqrt(square)), fallback);
}

/* Eight rows of four floats, to and from four vectors. */
QN_INLINE void store_rows(float *rows, qn_f8 columns[4])
{
    qn_f8_transpose_halves(columns);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        qn_f4_store(rows + 4 * i, qn_f8_low(columns[i]));
        qn_f4_store(rows + 4 * i + 16, qn_f8_high(columns[i]));
    }
}

QN_INLINE void load_rows(const float *rows, qn_f8 columns[4])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        columns[i] = qn_f8_join(qn_f4_load(rows + 4 * i), qn_f4_load(rows + 4 * i + 16));
    qn_f8_transpose_halves(columns);
}

static qn_dvec3 edge_after(const qn_normals_job *job, qn_range face, int32_t v)
{
    const int32_t *points = job->topology->vertex_points;
    return qn_dvec3_between(job->positions[points[v]], job->positions[points[v + 1 < face.end ? v + 1 : face.begin]]);
}

static void measure_corners(const qn_normals_job *job, qn_range face, qn_dvec3 normal)
{
    /* Repeated positions are stepped over, and the last of them gets the angle. */
    qn_dvec3 in = {0};
    for (int32_t v = face.end - 1; v >= face.begin && qn_dvec3_dot(in, in) == 0; v--)
        in = edge_after(job, face, v);

    for (int32_t first = face.begin; first < face.end; first += QN_LANES) {
        int32_t count = QN_MIN(face.end - first, QN_LANES);
        float sines[QN_LANES] = {0}, cosines[QN_LANES] = {0}, angles[QN_LANES];
        for (int32_t i = 0; i < count; i++) {
            qn_dvec3 out = edge_after(job, face, first + i);
            double sine = qn_dvec3_dot(qn_dvec3_cross(in, out), normal), cosine = -qn_dvec3_dot(in, out);
            double size = fabs(sine) + fabs(cosine);
            sines[i] = size > 0 ? (float)(sine / size) : 0;
            cosines[i] = size > 0 ? (float)(cosine / size) : 0;
            in = qn_dvec3_dot(out, out) > 0 ? out : in;
        }
        qn_f8_store(angles, full_angle(qn_f8_load(sines), qn_f8_load(cosines)));
        memcpy(job->angles + first, angles, (size_t)count * sizeof *angles);
    }
}

/* Any primitive, at any scale. */
static void measure_face(const qn_normals_job *job, int32_t prim)
{
    qn_range face = qn_prim_vertices(job->topology, prim);
    qn_vec3 normal = qn_dvec3_unit(qn_area_vector(job->topology, job->positions, prim));
    bool has_normal = qn_vec3_dot(normal, normal) > 0;
    job->faces[prim] = (qn_face_normal){normal, has_normal ? 0 : 4};
    if (has_normal)
        measure_corners(job, face, qn_dvec3_of(normal));
    else
        memset(job->angles + face.begin, 0, (size_t)(face.end - face.begin) * sizeof *job->angles);
}

/* Eight faces with `size` points each: 3, or 4, where a triangle's fourth repeats its first. Writes a normal and `size`
 * angles for each, and returns a bit for each that floats could not measure. */
QN_INLINE uint32_t measure_eight(const qn_vec3 *positions, const int32_t *points, int32_t size, qn_i8 is_triangle,
                                 qn_face_normal *faces, float *angles)
{
    qn_v8 p0 = qn_v8_gather(positions, points, size), p1 = qn_v8_gather(positions, points + 1, size);
    qn_v8 p2 = qn_v8_gather(positions, points + 2, size), p3 = size == 4 ? qn_v8_gather(positions, points + 3, 4) : p0;
    qn_v8 area = qn_v8_cross(qn_v8_sub(p2, p0), qn_v8_sub(p3, p1));
    qn_f8 square = qn_v8_dot(area, area);
    qn_v8 normal = divided(area, qn_f8_sqrt(square));
    qn_i8 sound = qn_f8_less(qn_f8_splat(1e-30F), square) & qn_f8_less(square, qn_f8_splat(1e30F));

    qn_v8 edges[4] = {qn_v8_sub(p1, p0), qn_v8_sub(p2, p1), qn_v8_sub(p3, p2), qn_v8_sub(p0, p3)};
    edges[3] = size == 4 ? qn_v8_select(is_triangle, edges[2], edges[3]) : edges[2];
    qn_f8 corners[4];
#pragma GCC unroll 4
    for (int32_t k = 0; k < 4; k++) {
        qn_v8 in = edges[(k + 3) % 4], out = edges[k];
        qn_f8 sine = qn_v8_dot(qn_v8_cross(in, out), normal), cosine = -qn_v8_dot(in, out);
        sound &= qn_f8_less(qn_f8_splat(0), qn_f8_abs(sine) + qn_f8_abs(cosine));
        corners[k] = full_angle(sine, cosine);
    }
    if (size == 4)
        store_rows(angles, corners);
    else
        qn_v8_store((qn_vec3 *)angles, (qn_v8){corners[0], corners[1], corners[2]});
    store_rows((float *)faces, (qn_f8[4]){normal.x, normal.y, normal.z, qn_f8_splat(0)});
    return ~qn_i8_bits(sound) & 0xff;
}

/* Up to eight primitives of any kind. Returns a bit for each that is still to be measured. */
static uint32_t measure_mixed(const qn_normals_job *job, int32_t first, int32_t count)
{
    const qn_topology *t = job->topology;
    int32_t points[4 * QN_LANES] = {0}, sizes[QN_LANES] = {0};
    uint32_t wanted = (1U << count) - 1, left = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t *face = t->vertex_points + t->offsets[first + i];
        sizes[i] = qn_prim_is_open(t, first + i) ? 0 : t->offsets[first + i + 1] - t->offsets[first + i];
        if (sizes[i] == 3 || sizes[i] == 4)
            memcpy(points + 4 * i, (int32_t[4]){face[0], face[1], face[2], face[sizes[i] == 4 ? 3 : 0]},
                   sizeof(int32_t[4]));
        else
            left |= 1U << i;
    }
    if (left == wanted)
        return left;

    qn_face_normal faces[QN_LANES];
    float angles[4 * QN_LANES];
    left |= measure_eight(job->positions, points, 4, qn_i8_equal(qn_i8_load(sizes), qn_i8_splat(3)), faces, angles);
    for (uint32_t done = wanted & ~left; done; done &= done - 1) {
        int32_t i = __builtin_ctz(done);
        float *to = job->angles + t->offsets[first + i];
        job->faces[first + i] = faces[i];
        memcpy(to, angles + 4 * i, sizeof(float[3]));
        to[sizes[i] - 1] = angles[4 * i + sizes[i] - 1];
    }
    return left & wanted;
}

/* Whether the eight primitives from `first` exist, and are all faces of `size` vertices. */
QN_INLINE bool all_of_size(const qn_topology *t, int32_t first, int32_t end, int32_t size)
{
    if (first + QN_LANES > end)
        return false;
    uint64_t open = 0;
    if (t->open)
        memcpy(&open, t->open + first, sizeof open);
    qn_i8 sizes = qn_i8_load(t->offsets + first + 1) - qn_i8_load(t->offsets + first);
    return !open && qn_i8_bits(qn_i8_equal(sizes, qn_i8_splat(size))) == 0xff;
}

/* Out of line, which leaves the registers to the loop over quads. */
__attribute__((noinline)) static uint32_t measure_others(const qn_normals_job *job, int32_t first, int32_t end)
{
    const qn_topology *t = job->topology;
    if (!all_of_size(t, first, end, 3))
        return measure_mixed(job, first, QN_MIN(end - first, QN_LANES));
    int32_t v = t->offsets[first];
    return measure_eight(job->positions, t->vertex_points + v, 3, qn_i8_splat(-1), job->faces + first, job->angles + v);
}

void QN_KERNEL(qn_measure_faces)(void *user, qn_chunk chunk)
{
    const qn_normals_job *job = user;
    const qn_topology *t = job->topology;
    bool is_scattered = qn_has_scattered_points(t, (qn_range){chunk.begin, chunk.end});
    for (int32_t first = chunk.begin; first < chunk.end; first += QN_LANES) {
        if (is_scattered)
            qn_fetch_points_ahead(t, (qn_range){first, QN_MIN(first + QN_LANES, chunk.end)}, job->positions);
        int32_t v = t->offsets[first];
        uint32_t left = all_of_size(t, first, chunk.end, 4)
                            ? measure_eight(job->positions, t->vertex_points + v, 4, qn_i8_splat(0), job->faces + first,
                                            job->angles + v)
                            : measure_others(job, first, chunk.end);
        for (; left; left &= left - 1)
            measure_face(job, first + __builtin_ctz(left));
    }
}

/* Whose a point is cannot be predicted here, so there is no branch: those of other threads add to a sum that is lost.
 */
static void sum_scattered_corners(qn_normals_job job, qn_range prims, qn_range points)
{
    const int32_t *offsets = job.topology->offsets, *vertex_points = job.topology->vertex_points;
    int32_t last = job.topology->vertex_count - 1;
    qn_face_normal lost = {0};
    for (int32_t prim = prims.begin, v = offsets[prim]; prim < prims.end; prim++) {
        qn_f4 face = qn_f4_load(job.faces + prim);
        for (int32_t end = offsets[prim + 1]; v < end; v++) {
            int32_t point = vertex_points[v], coming = vertex_points[QN_MIN(v + QN_FETCH_LEAD, last)];
            __builtin_prefetch(job.sums + (qn_range_has(points, coming) ? coming : points.begin), 1);
            qn_face_normal *sum = (qn_face_normal *[]){&lost, job.sums + point}[qn_range_has(points, point)];
            qn_f4_store(sum, qn_f4_load(sum) + face * job.angles[v]);
        }
    }
}

void QN_KERNEL(qn_sum_corners)(void *user, qn_range prims, qn_range points)
{
    const qn_normals_job job = *(qn_normals_job *)user;
    if (qn_has_scattered_points(job.topology, prims)) {
        sum_scattered_corners(job, prims, points);
        return;
    }
    const int32_t *offsets = job.topology->offsets, *vertex_points = job.topology->vertex_points;
    for (int32_t prim = prims.begin, v = offsets[prim]; prim < prims.end; prim++) {
        qn_f4 face = qn_f4_load(job.faces + prim);
        for (int32_t end = offsets[prim + 1]; v < end; v++) {
            int32_t point = vertex_points[v];
            if (qn_range_has(points, point))
                qn_f4_store(job.sums + point, qn_f4_load(job.sums + point) + face * job.angles[v]);
        }
    }
}

void QN_KERNEL(qn_normalise_sums)(void *user, qn_chunk chunk)
{
    const qn_normals_job job = *(qn_normals_job *)user;
    for (int32_t point = chunk.begin; point < chunk.end; point += QN_LANES) {
        qn_f8 sums[4];
        load_rows((const float *)(job.sums + point), sums);
        qn_v8 normals = unit_or((qn_v8){sums[0], sums[1], sums[2]}, qn_v8_splat((qn_vec3){0, 1, 0}));
        qn_v8_store_some(job.point_normals + point, normals, chunk.end - point);
    }
}

/* Eight faces of one size. */
QN_INLINE void test_batch(const qn_normals_job *job, int32_t first, int32_t size)
{
    const int32_t *points = job->topology->vertex_points + job->topology->offsets[first];
    qn_f8 faces[4];
    load_rows((const float *)(job->faces + first), faces);
#pragma GCC unroll 4
    for (int32_t k = 0; k < size; k++) {
        qn_f8 cosine =
            qn_v8_dot((qn_v8){faces[0], faces[1], faces[2]}, qn_v8_gather(job->point_normals, points + k, size));
        uint32_t far = qn_i8_bits(qn_f8_less(cosine + faces[3], qn_f8_splat(job->least_smooth_cosine)));
        for (; far; far &= far - 1)
            qn_mark(job->sharp, points[__builtin_ctz(far) * size + k], 1);
    }
}

static void test_face(const qn_normals_job *job, int32_t prim)
{
    const qn_topology *t = job->topology;
    qn_face_normal face = job->faces[prim];
    for (int32_t v = t->offsets[prim]; v < t->offsets[prim + 1]; v++)
        if (qn_vec3_dot(face.direction, job->point_normals[t->vertex_points[v]]) + face.slack <
            job->least_smooth_cosine)
            qn_mark(job->sharp, t->vertex_points[v], 1);
}

void QN_KERNEL(qn_find_sharp_points)(void *user, qn_chunk chunk)
{
    const qn_normals_job job = *(qn_normals_job *)user;
    bool is_scattered = qn_has_scattered_points(job.topology, (qn_range){chunk.begin, chunk.end});
    for (int32_t first = chunk.begin; first < chunk.end; first += QN_LANES) {
        if (is_scattered)
            qn_fetch_points_ahead(job.topology, (qn_range){first, QN_MIN(first + QN_LANES, chunk.end)},
                                  job.point_normals);
        if (all_of_size(job.topology, first, chunk.end, 4))
            test_batch(&job, first, 4);
        else if (all_of_size(job.topology, first, chunk.end, 3))
            test_batch(&job, first, 3);
        else
            for (int32_t prim = first; prim < QN_MIN(first + QN_LANES, chunk.end); prim++)
                test_face(&job, prim);
    }
}

/* A corner in each lane. */
typedef struct corner_lanes {
    qn_v8 face;
    qn_f8 slack, angle;
    qn_i8 shell;
} corner_lanes;

QN_INLINE qn_v8 add_if_near(qn_v8 sum, const corner_lanes *own, const corner_lanes *other, float least_cosine)
{
    qn_i8 near = qn_f8_less_equal(qn_f8_splat(least_cosine), qn_v8_dot(own->face, other->face) + own->slack) &
                 qn_i8_equal(own->shell, other->shell);
    return qn_v8_add(sum, qn_v8_scale(other->face, (qn_f8)(near & (qn_i8)other->angle)));
}

QN_INLINE qn_v8 blended_normal(qn_v8 sum, const corner_lanes *own)
{
    return unit_or(sum, qn_v8_select(qn_f8_equal(own->slack, (qn_f8){0}), own->face, qn_v8_splat((qn_vec3){0, 1, 0})));
}

void QN_KERNEL(qn_blend_corners)(const qn_corner *corners, int32_t count, float least_cosine, qn_vec3 *normals)
{
    for (int32_t first = 0; first < count; first += QN_LANES) {
        const qn_corner *c = corners + first;
        qn_f8 rows[4];
#pragma GCC unroll 4
        for (int32_t i = 0; i < 4; i++)
            rows[i] = qn_f8_join(qn_f4_load(&c[i].face), qn_f4_load(&c[i + 4].face));
        qn_f8_transpose_halves(rows);
        qn_i8 shell = {c[0].shell, c[1].shell, c[2].shell, c[3].shell, c[4].shell, c[5].shell, c[6].shell, c[7].shell};
        corner_lanes own = {{rows[0], rows[1], rows[2]}, rows[3], .shell = shell};
        qn_v8 sum = {0};
        for (const qn_corner *one = corners; one < corners + count; one++) {
            corner_lanes other = {qn_v8_splat(one->face.direction), .angle = qn_f8_splat(one->angle),
                                  .shell = qn_i8_splat(one->shell)};
            sum = add_if_near(sum, &own, &other, least_cosine);
        }
        qn_v8_store(normals + first, blended_normal(sum, &own));
    }
}

/* `starts` are places in point_vertices. */
QN_INLINE corner_lanes load_corners(const qn_split_job *job, const int32_t *starts, int32_t nth)
{
    int32_t v[QN_LANES];
    QN_UNROLLED(int32_t lane = 0; lane < QN_LANES; lane++)
        v[lane] = job->adjacency.point_vertices[starts[lane] + nth];
    const int32_t *prims = job->adjacency.vertex_prims, *s = job->shells;
    const qn_face_normal *faces = job->measured->faces;
    const float *a = job->measured->angles;
    qn_f8 rows[4];
    QN_UNROLLED(int32_t i = 0; i < 4; i++)
        rows[i] = qn_f8_join(qn_f4_load(faces + prims[v[i]]), qn_f4_load(faces + prims[v[i + 4]]));
    qn_f8_transpose_halves(rows);
    return (corner_lanes){{rows[0], rows[1], rows[2]},
                          rows[3],
                          {a[v[0]], a[v[1]], a[v[2]], a[v[3]], a[v[4]], a[v[5]], a[v[6]], a[v[7]]},
                          s ? (qn_i8){s[v[0]], s[v[1]], s[v[2]], s[v[3]], s[v[4]], s[v[5]], s[v[6]], s[v[7]]}
                            : (qn_i8){0}};
}

/* Eight points with `count` corners each. */
static void split_eight_points(const qn_split_job *job, const int32_t *starts, int32_t count)
{
    corner_lanes corners[QN_FEW_CORNERS];
    for (int32_t i = 0; i < count; i++)
        corners[i] = load_corners(job, starts, i);
    for (int32_t i = 0; i < count; i++) {
        qn_v8 sum = {0};
        for (int32_t j = 0; j < count; j++)
            sum = add_if_near(sum, &corners[i], &corners[j], job->least_cosine);
        qn_v8 normal = blended_normal(sum, &corners[i]);
        float rows[QN_LANES][4];
        store_rows(rows[0], (qn_f8[4]){normal.x, normal.y, normal.z, normal.z});
        const int32_t *vertices = job->adjacency.point_vertices + i;
        qn_vec3 *normals = job->normals;
        QN_UNROLLED(int32_t lane = 0; lane < QN_LANES; lane++)
            memcpy(normals + vertices[starts[lane]], rows[lane], sizeof *normals);
    }
}

/* While a point waits for seven others. The number of a corner's face is a cache miss too, so that comes earlier. */
QN_INLINE void fetch_corners(const qn_split_job *job, int32_t point)
{
    const qn_adjacency *a = &job->adjacency;
    int32_t end = QN_MIN(a->point_offsets[point + 1], job->measured->topology->vertex_count - QN_FETCH_LEAD);
    for (int32_t i = a->point_offsets[point]; i < end; i++) {
        int32_t far = a->point_vertices[i + QN_FETCH_LEAD], near = a->point_vertices[i];
        __builtin_prefetch(a->vertex_prims + far);
        __builtin_prefetch(job->measured->angles + near);
        __builtin_prefetch(job->measured->faces + a->vertex_prims[near]);
        __builtin_prefetch(job->normals + near, 1);
    }
}

bool QN_KERNEL(qn_split_small_points)(const qn_split_job *job, qn_range points)
{
    /* Points wait here for others with as many corners. */
    int32_t starts[QN_FEW_CORNERS + 1][QN_LANES] = {0}, waiting[QN_FEW_CORNERS + 1] = {0};
    const int32_t *offsets = job->adjacency.point_offsets;
    const uint8_t *sharp = job->measured->sharp;
    bool any_larger = false;
    bool is_scattered = qn_has_scattered_uses(&job->adjacency, (qn_chunk){.begin = points.begin, .end = points.end});
    for (int32_t point = points.begin; point < points.end; point++) {
        int32_t count = offsets[point + 1] - offsets[point];
        if (!sharp[point] || count == 0)
            continue;
        if (count > QN_FEW_CORNERS) {
            any_larger = true;
            continue;
        }
        if (is_scattered)
            fetch_corners(job, point);
        starts[count][waiting[count]++] = offsets[point];
        if (waiting[count] == QN_LANES) {
            split_eight_points(job, starts[count], count);
            waiting[count] = 0;
        }
    }
    for (int32_t count = 1; count <= QN_FEW_CORNERS; count++) {
        if (waiting[count] == 0)
            continue;
        for (int32_t lane = waiting[count]; lane < QN_LANES; lane++)
            starts[count][lane] = starts[count][0];
        split_eight_points(job, starts[count], count);
    }
    return any_larger;
}
