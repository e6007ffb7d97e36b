/* Every ring is the same, so each knot knows where its points and faces go, and knots are filled in parallel. */
#include "ops/curves/skin.h"

#include "base/simd.h"

/* Of half a turn of 30 degrees. At sharper corners the texture is cut along the mitre, as it would shear otherwise. */
#define SHARP_COSINE 0.9659F

typedef struct skin_job {
    qn_skinning how;
    qn_path_start *starts; /* per primitive */
    qn_topology *topology;
    qn_vec3 *positions;
    qn_uv *uvs;             /* or null */
    int32_t *sources[2][3]; /* null where not wanted */
    int32_t *ring_knots;
    int32_t first_cap;
} skin_job;

static void trace(const skin_job *job, qn_domain domain, int32_t element, int32_t in_path, int32_t in_profile)
{
    if (job->sources[QN_FROM_PATH][domain])
        job->sources[QN_FROM_PATH][domain][element] = in_path;
    if (job->sources[QN_FROM_PROFILE][domain])
        job->sources[QN_FROM_PROFILE][domain][element] = in_profile;
}

static bool is_traced(const skin_job *job, qn_domain domain)
{
    return job->sources[QN_FROM_PATH][domain] || job->sources[QN_FROM_PROFILE][domain];
}

static void write_ring(const skin_job *job, int32_t k, int32_t first_point)
{
    const qn_profile profile = *job->how.profile;
    const qn_knot *knot = &job->how.paths->knots[k];
    const qn_section *section = &job->how.sections[k];
    const qn_i4 xyz = {-1, -1, -1, 0};
    qn_f4 center = {knot->position.x, knot->position.y, knot->position.z, 0};
    qn_f4 x = (qn_f4)((qn_i4)qn_f4_load(&section->axes[0]) & xyz),
          y = (qn_f4)((qn_i4)qn_f4_load(&section->axes[1]) & xyz);
    qn_vec3 *positions = job->positions + first_point;
    for (int32_t i = 0; i < profile.ring_size; i++) {
        qn_f4 p = center + (x * profile.ring[i].u + y * profile.ring[i].v);
        memcpy(&positions[i], &p, sizeof *positions);
    }
    for (int32_t i = 0, count = is_traced(job, QN_POINT) ? profile.ring_size : 0; i < count; i++)
        trace(job, QN_POINT, first_point + i, knot->point, profile.ring_points[i]);
}

/* A quad's lanes are its wall's two ends on the near ring, and then the same two, the other way, on the far one. */
QN_INLINE qn_f4 near_and_far(float near_value, float far_value)
{
    return (qn_f4){near_value, near_value, far_value, far_value};
}

QN_INLINE qn_f4 there_and_back(float a, float b)
{
    return (qn_f4){a, b, b, a};
}

/* How far a step of 1 along an axis of the section goes along an edge, if the corner is sharp. */
static float slant(const qn_section *section, int32_t axis, qn_vec3 direction)
{
    return section->cosine < SHARP_COSINE ? qn_vec3_dot(section->axes[axis], direction) : 0;
}

/* How much longer the profile is here: exact for an even scale and for a flat ribbon. */
static float length_scale(const qn_profile *profile, const qn_section *section)
{
    return section->scales[1] + (section->scales[0] - section->scales[1]) * profile->level_share;
}

/* U is centred on the middle of each curve of the profile, so that a taper shears both sides alike. */
static void write_band_uvs(const skin_job *job, int32_t edge, qn_curve path, qn_uv *uvs)
{
    const qn_profile profile = *job->how.profile;
    const qn_knot *knot = &job->how.paths->knots[edge];
    const qn_section *s = &job->how.sections[edge];
    bool is_sharp = s[0].cosine < SHARP_COSINE || s[1].cosine < SHARP_COSINE;
    qn_vec3 direction = is_sharp ? qn_edge_direction(job->how.paths, edge) : (qn_vec3){0};
    qn_f4 distances = near_and_far((float)knot[0].distance, (float)knot[1].distance);
    qn_f4 x_slants = near_and_far(slant(s, 0, direction), slant(s + 1, 0, direction));
    qn_f4 y_slants = near_and_far(slant(s, 1, direction), slant(s + 1, 1, direction));
    qn_f4 scales = near_and_far(length_scale(&profile, s), length_scale(&profile, s + 1));
    qn_f4 shifts = length_scale(&profile, &job->how.sections[path.first]) - scales;
    for (const qn_wall *wall = profile.walls; wall < profile.walls + profile.wall_count; wall++, uvs += 4) {
        qn_f4 us = there_and_back(wall->us[0], wall->us[1]) * scales + wall->middle_u * shifts, vs = distances;
        if (is_sharp) {
            qn_uv a = profile.ring[wall->ends[0]], b = profile.ring[wall->ends[1]];
            vs += there_and_back(a.u, b.u) * x_slants + there_and_back(a.v, b.v) * y_slants;
        }
        qn_f4_store(uvs, __builtin_shufflevector(us, vs, 0, 4, 1, 5));
        qn_f4_store(uvs + 2, __builtin_shufflevector(us, vs, 2, 6, 3, 7));
    }
}

static void write_band(const skin_job *job, int32_t edge, int32_t first_face, qn_i4 rings)
{
    const qn_profile profile = *job->how.profile;
    const qn_knot *knot = &job->how.paths->knots[edge];
    int32_t *offsets = job->topology->offsets, *points = job->topology->vertex_points;
    for (int32_t i = 0, face = first_face; i < profile.wall_count; i++, face++) {
        const int32_t *ends = profile.walls[i].ends;
        offsets[face] = 4 * face;
        qn_f4_store(points + 4 * face, (qn_f4)(rings + (qn_i4){ends[0], ends[1], ends[1], ends[0]}));
    }
    for (int32_t i = 0, count = is_traced(job, QN_PRIM) ? profile.wall_count : 0; i < count; i++)
        trace(job, QN_PRIM, first_face + i, knot->prim, profile.walls[i].prim);
    for (int32_t i = 0, count = is_traced(job, QN_VERTEX) ? 4 * profile.wall_count : 0; i < count; i++)
        trace(job, QN_VERTEX, 4 * first_face + i, knot[i / 2 % 2].vertex,
              profile.walls[i / 4].vertices[(i + 1) / 2 % 2]);
}

/* The cap at the start is seen from behind, so its corners and its U run backwards. */
static void write_cap(const skin_job *job, int32_t k, int32_t cap, int32_t first_point, bool is_start)
{
    const qn_profile *profile = job->how.profile;
    const qn_knot *knot = &job->how.paths->knots[k];
    const float *scales = job->how.sections[k].scales;
    int32_t first_vertex = 4 * job->first_cap + cap * profile->cap_offsets[profile->cap_count];
    for (int32_t i = 0; i < profile->cap_count; i++) {
        int32_t face = job->first_cap + cap * profile->cap_count + i;
        int32_t begin = profile->cap_offsets[i], end = profile->cap_offsets[i + 1];
        job->topology->offsets[face] = first_vertex + begin;
        trace(job, QN_PRIM, face, knot->prim, profile->cap_prims[i]);
        for (int32_t c = begin; c < end; c++) {
            qn_cap_corner corner = profile->cap_corners[is_start ? begin + end - 1 - c : c];
            qn_uv p = profile->ring[corner.place];
            job->topology->vertex_points[first_vertex + c] = first_point + corner.place;
            trace(job, QN_VERTEX, first_vertex + c, knot->vertex, corner.vertex);
            if (job->uvs)
                job->uvs[first_vertex + c] = (qn_uv){(is_start ? -p.u : p.u) * scales[0], p.v * scales[1]};
        }
    }
}

static void write_knot(const skin_job *job, int32_t k, qn_curve path, qn_path_start start)
{
    const qn_profile *profile = job->how.profile;
    bool joined = qn_is_joined(&job->how, path);
    int32_t ring = (start.ring + k - path.first) * profile->ring_size;
    if (k < path.last || !joined) {
        write_ring(job, k, ring);
        job->ring_knots[start.ring + k - path.first] = k;
    }
    if (k < path.last) {
        int32_t next = joined && k + 1 == path.last ? start.ring * profile->ring_size : ring + profile->ring_size;
        int32_t face = (start.band + k - path.first) * profile->wall_count;
        write_band(job, k, face, (qn_i4){ring, ring, next, next});
        if (job->uvs)
            write_band_uvs(job, k, path, job->uvs + 4 * face);
    }
    if (profile->cap_count > 0 && !joined && (k == path.first || k == path.last))
        write_cap(job, k, start.cap + (k == path.last), ring, k == path.first);
}

static void write_knots(void *user, qn_chunk chunk)
{
    const skin_job *job = user;
    for (int32_t k = chunk.begin; k < chunk.end; k++) {
        int32_t prim = job->how.paths->knots[k].prim;
        if (qn_curve_edges(job->how.paths, prim) > 0)
            write_knot(job, k, qn_curve_of(job->how.paths, prim), job->starts[prim]);
    }
}

static qn_status allocate(qn_context *ctx, skin_job *job, qn_snapshot **geo)
{
    const qn_curves *paths = job->how.paths;
    const qn_profile *profile = job->how.profile;
    qn_path_start total = {0};
    QN_SCRATCH(ctx, job->starts, paths->prim_count);
    for (int32_t prim = 0; prim < paths->prim_count; prim++) {
        int32_t edges = qn_curve_edges(paths, prim),
                has_ends = edges > 0 && !qn_is_joined(&job->how, qn_curve_of(paths, prim));
        job->starts[prim] = total;
        total = (qn_path_start){total.ring + edges + has_ends, total.band + edges, total.cap + 2 * has_ends};
    }
    int64_t quads = (int64_t)total.band * profile->wall_count;
    int64_t cap_corners = profile->cap_count > 0 ? profile->cap_offsets[profile->cap_count] : 0;
    QN_TRY(qn_check_count(ctx, (double)quads, "primitives"));
    job->first_cap = (int32_t)quads;
    return qn_snapshot_alloc(ctx, (int64_t)total.ring * profile->ring_size, 4 * quads + total.cap * cap_corners,
                             quads + (int64_t)total.cap * profile->cap_count, geo);
}

qn_status qn_make_skin(qn_context *ctx, const qn_skinning *skinning, qn_skin *skin)
{
    skin_job job = {.how = *skinning};
    QN_TRY(allocate(ctx, &job, &skin->geo));
    job.topology = skin->geo->topology;
    job.positions = qn_positions(skin->geo);
    skin->first_cap = job.first_cap;
    skin->starts = job.starts;
    QN_SCRATCH(ctx, job.ring_knots, skinning->paths->knot_count);
    skin->ring_knots = job.ring_knots;
    if (skinning->makes_uvs) {
        qn_field *uvs;
        QN_TRY(qn_add_attrib(ctx, skin->geo, &(qn_attrib_def){"uv", QN_VERTEX, .type = QN_FLOAT2}, &uvs));
        skin->uvs = job.uvs = uvs->values->data;
    }
    for (int32_t input = 0; input < 2; input++) {
        for (qn_domain domain = QN_POINT; domain <= QN_PRIM; domain++) {
            if (skinning->traces[input][domain])
                QN_SCRATCH(ctx, job.sources[input][domain], qn_topology_count(job.topology, domain));
            skin->origins[input][domain] = (qn_origins){.sources = job.sources[input][domain]};
        }
    }
    int32_t grain = 1 + QN_GRAIN / (skinning->profile->wall_count + 1);
    return qn_parallel_for(ctx, skinning->paths->knot_count, grain, write_knots, &job);
}
