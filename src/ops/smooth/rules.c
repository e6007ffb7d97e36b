/* The values at the points of the next level.
 * Catmull and Clark 1978; Loop 1987; DeRose, Kass and Truong 1998 for creases, in the variant that OpenSubdiv calls
 * uniform. Every rule adds up differences, so flat faces stay flat and equal values stay equal to the last bit. */
#include "ops/smooth/level.h"

#include "base/parallel.h"
#include "base/simd.h"
#include "geo/scattered.h"

/* Up to four components of one attribute. Lanes past the last read the next element, or the column's slack. */
typedef struct rule_job {
    qn_level level;
    const int32_t *elements; /* where each vertex finds its value; null for a vertex attribute */
    const float *from;
    float *to; /* per new point */
    size_t stride, lanes;
    bool is_scattered;
} rule_job;

QN_INLINE qn_f4 value_at(const rule_job *job, int32_t vertex)
{
    return qn_f4_load(job->from + job->stride * (size_t)(job->elements ? job->elements[vertex] : vertex));
}

QN_INLINE void put(const rule_job *job, int32_t point, qn_f4 value)
{
    float *to = job->to + job->stride * (size_t)point;
    if (job->lanes == 3)
        memcpy(to, &value, 3 * sizeof(float));
    else
        for (size_t i = 0; i < job->lanes; i++)
            to[i] = value[i];
}

QN_INLINE qn_f4 centre_at(const rule_job *job, int32_t vertex)
{
    return qn_f4_load(job->to +
                      job->stride * (size_t)qn_offspring_of(&job->level, qn_level_prim(&job->level, vertex)).centre);
}

QN_INLINE void face_rule(const rule_job *job, int32_t prim)
{
    if (qn_fate_of(&job->level, prim) != QN_SPLIT_FACE)
        return;
    qn_range face = qn_prim_vertices(job->level.geo->topology, prim);
    qn_f4 first = value_at(job, face.begin), sum = {0};
    for (int32_t v = face.begin + 1; v < face.end; v++)
        sum += value_at(job, v) - first;
    put(job, qn_offspring_of(&job->level, prim).centre, first + sum / (float)(face.end - face.begin));
}

/* What a face adds to the rule for one of its edges, at a weight of a quarter. */
QN_INLINE qn_f4 pull_of_face(const rule_job *job, int32_t half_edge, qn_f4 middle)
{
    if (job->level.scheme == QN_LOOP)
        return (value_at(job, qn_level_previous(&job->level, half_edge)) - middle) * 0.5F;
    return centre_at(job, half_edge) - middle;
}

QN_INLINE void edge_rule(const rule_job *job, int32_t e)
{
    const qn_level *level = &job->level;
    qn_edge_sides edge = level->edges[e];
    qn_f4 value = value_at(job, edge.own);
    value += (value_at(job, qn_level_next(level, edge.own)) - value) * 0.5F;
    float sharpness = qn_sharpness_of(level, edge);
    if (sharpness < 1 && level->scheme != QN_LINEAR)
        value += (pull_of_face(job, edge.own, value) + pull_of_face(job, edge.twin, value)) * (0.25F * (1 - sharpness));
    put(job, level->geo->topology->point_count + e, value);
}

static float loop_weight(int32_t valence)
{
    if (valence == 6)
        return 1.0F / 16;
    double beta = 0.375 + 0.25 * qn_sincos_degrees(360.0 / valence).cos;
    return (float)((0.625 - beta * beta) / valence);
}

QN_INLINE qn_f4 smooth_shift(const rule_job *job, qn_range uses, qn_f4 own)
{
    qn_f4 sum = {0};
    for (int32_t i = uses.begin; i < uses.end; i++) {
        int32_t v = job->level.adjacency.point_vertices[i];
        qn_f4 along = value_at(job, qn_level_next(&job->level, v)) - own;
        sum += job->level.scheme == QN_LOOP ? along : along + (centre_at(job, v) - own);
    }
    float valence = (float)(uses.end - uses.begin);
    return job->level.scheme == QN_LOOP ? sum * loop_weight(uses.end - uses.begin) : sum / (valence * valence);
}

/* The sharp edges at a point, on this level and the next. */
typedef struct creases {
    qn_f4 pulls[2];
    int32_t counts[2];
    float fading_sum; /* of the weights that end here */
    int32_t fading_count;
} creases;

/* A corner weight counts as three edges, which is what makes a corner. */
static void add_crease(creases *c, float weight, int32_t edges, qn_f4 pull)
{
    if (weight <= 0)
        return;
    bool lasts = qn_faded(weight) > 0;
    for (int32_t i = 0; i <= lasts; i++) {
        c->pulls[i] += pull;
        c->counts[i] += edges;
    }
    c->fading_sum += lasts ? 0 : weight;
    c->fading_count += !lasts;
}

static void add_owned_edge(const rule_job *job, int32_t half_edge, int32_t far_end, qn_f4 own, creases *c)
{
    if (half_edge < 0 || far_end < 0)
        return;
    qn_edge_sides edge = job->level.edges[job->level.vertex_edges[half_edge]];
    if (edge.own == half_edge)
        add_crease(c, qn_sharpness_of(&job->level, edge), 1, value_at(job, far_end) - own);
}

static qn_f4 creased_shift(const rule_job *job, int32_t point, qn_range uses, qn_f4 own)
{
    const qn_level *level = &job->level;
    creases c = {0};
    add_crease(&c, qn_weight_at(level->corner_weights, point), 3, (qn_f4){0});
    for (int32_t i = uses.begin; i < uses.end; i++) {
        int32_t v = level->adjacency.point_vertices[i], before = qn_level_previous(level, v);
        add_owned_edge(job, v, qn_level_next(level, v), own, &c);
        add_owned_edge(job, before, before, own, &c);
    }
    bool on_curve =
        qn_fate_of(level, qn_level_prim(level, level->adjacency.point_vertices[uses.begin])) == QN_SPLIT_CURVE;
    qn_f4 shifts[2] = {{0}, {0}};
    for (int32_t i = 0; i < 2; i++) {
        if (c.counts[i] == 2)
            shifts[i] = c.pulls[i] * 0.125F;
        else if (c.counts[i] < 2 && !on_curve)
            shifts[i] = smooth_shift(job, uses, own);
    }
    float share = c.fading_count ? c.fading_sum / (float)c.fading_count : 0;
    return shifts[1] + (shifts[0] - shifts[1]) * share;
}

/* `whole` is the same job, but one that may be handed on without making the compiler forget what it knows of `job`. */
QN_INLINE void point_rule(const rule_job *job, const rule_job *whole, int32_t point)
{
    const qn_adjacency *adjacency = &job->level.adjacency;
    qn_range uses = {adjacency->point_offsets[point], adjacency->point_offsets[point + 1]};
    if (!job->elements && uses.begin == uses.end)
        return;
    qn_f4 own =
        qn_f4_load(job->from + job->stride * (size_t)(job->elements ? point : adjacency->point_vertices[uses.begin]));
    uint8_t kind = job->level.scheme == QN_LINEAR ? QN_PINNED_POINT : job->level.point_kinds[point];
    if (kind == QN_SMOOTH_POINT)
        own += smooth_shift(job, uses, own);
    else if (kind == QN_CREASED_POINT)
        own += creased_shift(whole, point, uses, own);
    put(job, point, own);
}

/* Asks for what a rule reads at a half-edge: for `far` the numbers, and for `near` the values that those lead to. */
QN_INLINE void fetch_half_edges(const rule_job *job, int32_t far, int32_t near)
{
    const qn_level *level = &job->level;
    const qn_topology *t = level->geo->topology;
    size_t size = job->stride * sizeof(float);
    int32_t prim = qn_level_prim(level, near);
    __builtin_prefetch(t->offsets + prim);
    qn_fetch_value(job->to, size, t->point_count + level->edge_count + prim);
    if (!level->inherited)
        __builtin_prefetch(level->adjacency.vertex_prims + far);
    if (job->elements) {
        __builtin_prefetch(job->elements + far);
        qn_fetch_value(job->from, size, job->elements[QN_MIN(near + 1, t->vertex_count - 1)]);
    } else {
        qn_fetch_value(job->from, size, far);
    }
}

QN_INLINE void fetch_ahead(const rule_job *job, qn_domain domain, qn_chunk chunk, int32_t i)
{
    const int32_t *offsets = job->level.adjacency.point_offsets, *vertices = job->level.adjacency.point_vertices;
    const qn_edge_sides *edges = job->level.edges;
    if (domain == QN_POINT && offsets[chunk.end] - offsets[i + 1] > QN_FETCH_LEAD)
        for (int32_t use = offsets[i]; use < offsets[i + 1]; use++)
            fetch_half_edges(job, vertices[use + QN_FETCH_LEAD], vertices[use + QN_FETCH_LEAD / 2]);
    if (domain == QN_EDGE && chunk.end - i > QN_FETCH_LEAD / 2)
        fetch_half_edges(job, QN_MAX(edges[i + QN_FETCH_LEAD / 2].twin, 0),
                         QN_MAX(edges[i + QN_FETCH_LEAD / 4].twin, 0));
}

QN_INLINE void run_rule(const rule_job *job, const rule_job *whole, qn_domain domain, qn_chunk chunk)
{
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        if (job->is_scattered)
            fetch_ahead(job, domain, chunk, i);
        if (domain == QN_PRIM)
            face_rule(job, i);
        else if (domain == QN_EDGE)
            edge_rule(job, i);
        else
            point_rule(job, whole, i);
    }
}

/* Positions on inherited quads are most of all work, and get a copy of the loop in which that much is known. */
QN_INLINE void run_specialised(const rule_job *whole, qn_domain domain, qn_chunk chunk)
{
    rule_job job = *whole;
    if (!job.level.inherited || !job.elements || job.stride != 3 || job.level.scheme != QN_CATMULL_CLARK) {
        run_rule(&job, whole, domain, chunk);
        return;
    }
    job.lanes = 3;
    job.level.fates = NULL;
    job.level.offspring = NULL;
    run_rule(&job, whole, domain, chunk);
}

static void refine_faces(void *job, qn_chunk chunk)
{
    run_specialised(job, QN_PRIM, chunk);
}

static void refine_edges(void *job, qn_chunk chunk)
{
    run_specialised(job, QN_EDGE, chunk);
}

static void refine_points(void *job, qn_chunk chunk)
{
    run_specialised(job, QN_POINT, chunk);
}

static qn_status refine(qn_context *ctx, const qn_level *level, const qn_field *attrib, float *to)
{
    const qn_topology *t = level->geo->topology;
    rule_job job = {.level = *level,
                    .elements = attrib->domain == QN_POINT ? t->vertex_points : NULL,
                    .stride = (size_t)qn_type_components(attrib->type),
                    .is_scattered = qn_has_scattered_uses(&level->adjacency, (qn_chunk){.end = t->point_count})};
    for (size_t first = 0; first < job.stride; first += 4) {
        job.from = (const float *)attrib->values->data + first;
        job.to = to + first;
        job.lanes = QN_MIN(job.stride - first, 4);
        if (level->scheme != QN_LOOP)
            QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN, refine_faces, &job));
        QN_TRY(qn_parallel_for(ctx, level->edge_count, QN_GRAIN, refine_edges, &job));
        QN_TRY(qn_parallel_for(ctx, t->point_count, QN_GRAIN, refine_points, &job));
    }
    return QN_OK;
}

/* A vertex attribute follows the rules wherever it is continuous, so that a texture does not slide. On its seams it
 * stays linear, which keeps the outlines of islands. */
typedef struct seam_job {
    const qn_level *level;
    const qn_column *old;
    const int32_t *new_points;
    const qn_column *refined; /* per new point */
    qn_column *values;        /* per new vertex */
    uint8_t *on_seam;         /* per old point, and then per edge */
} seam_job;

static bool differ(const seam_job *job, int32_t a, int32_t b)
{
    const float *first = qn_column_at(job->old, a), *second = qn_column_at(job->old, b);
    bool any = false;
    for (int32_t i = 0; i < job->old->stride / (int32_t)sizeof(float); i++)
        any |= first[i] != second[i];
    return any;
}

static bool is_on_seam(const seam_job *job, int32_t new_point)
{
    const qn_level *level = job->level;
    int32_t e = new_point - level->geo->topology->point_count;
    if (e >= 0) {
        qn_edge_sides edge = level->edges[e];
        return edge.twin < 0 || differ(job, edge.own, qn_level_next(level, edge.twin)) ||
               differ(job, edge.twin, qn_level_next(level, edge.own));
    }
    const qn_adjacency *adjacency = &level->adjacency;
    for (int32_t i = adjacency->point_offsets[new_point] + 1; i < adjacency->point_offsets[new_point + 1]; i++)
        if (differ(job, adjacency->point_vertices[i - 1], adjacency->point_vertices[i]))
            return true;
    return false;
}

static void find_seams(void *user, qn_chunk chunk)
{
    const seam_job *job = user;
    for (int32_t point = chunk.begin; point < chunk.end; point++)
        job->on_seam[point] = is_on_seam(job, point);
}

static void spread_off_seams(void *user, qn_chunk chunk)
{
    const seam_job job = *(seam_job *)user;
    int32_t first_centre = job.level->geo->topology->point_count + job.level->edge_count;
    int32_t components = job.values->stride / (int32_t)sizeof(float);
    for (int32_t v = chunk.begin; v < chunk.end; v++) {
        qn_fetch_value(job.refined->data, (size_t)job.refined->stride,
                       job.new_points[QN_MIN(v + QN_FETCH_LEAD, chunk.end - 1)]);
        int32_t point = job.new_points[v];
        if (point >= first_centre || job.on_seam[point])
            continue;
        const float *from = qn_column_at(job.refined, point);
        float *to = qn_column_at(job.values, v);
        for (int32_t i = 0; i < components; i++)
            to[i] = from[i];
    }
}

static qn_status refine_vertices(qn_context *ctx, const qn_level *level, const qn_field *attrib, const qn_topology *t,
                                 qn_column *values)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_column *refined = NULL;
    QN_TRY(qn_column_create(ctx, t->point_count, values->stride, &refined));
    QN_TRY(refine(ctx, level, attrib, refined->data));
    seam_job job = {level, attrib->values, t->vertex_points, refined, values, NULL};
    int32_t count = level->geo->topology->point_count + level->edge_count;
    QN_SCRATCH(ctx, job.on_seam, count);
    QN_TRY(qn_parallel_for(ctx, count, QN_GRAIN, find_seams, &job));
    return qn_parallel_for(ctx, t->vertex_count, QN_GRAIN, spread_off_seams, &job);
}

static bool follows_rules(const qn_field *attrib)
{
    return attrib->domain <= QN_VERTEX && (attrib->type & QN_FLOATS) && !attrib->blobs &&
           attrib->meaning != QN_MEANING_NORMAL && attrib->meaning != QN_MEANING_TANGENT &&
           attrib->meaning != QN_MEANING_QUATERNION;
}

qn_status qn_apply_rules(qn_context *ctx, const qn_level *parent, qn_snapshot *child)
{
    const qn_table *attribs = &parent->geo->attribs;
    for (int32_t i = 0; i < (parent->scheme == QN_LINEAR ? 1 : attribs->count); i++) {
        const qn_field *attrib = &attribs->fields[i];
        if (!follows_rules(attrib))
            continue;
        qn_column *values = qn_table_get(&child->attribs, attrib->id)->values; /* new, and seen by no one yet */
        QN_TRY(attrib->domain == QN_POINT ? refine(ctx, parent, attrib, values->data)
                                          : refine_vertices(ctx, parent, attrib, child->topology, values));
    }
    return QN_OK;
}
