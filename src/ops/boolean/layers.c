#include "ops/boolean/layers.h"

#include "base/simd.h"
#include "base/sort.h"
#include "geo/promote.h"
#include "ops/boolean/operand.h"
#include "ops/boolean/shells.h"

typedef struct shell {
    qn_vec3 sample; /* one of its points */
    float reach;    /* how far along +X from there the bounds of another shell go on, if they hold it */
    double volume;
    double rounding;   /* how much of that may be due to it */
    int32_t host;      /* itself, unless it is a cavity */
    int32_t winding;   /* round the sample that is being looked at */
    int32_t taken_for; /* the cavity in hand, plus one, if another in its way has this host */
    bool meets_larger, is_void;
} shell;

typedef struct survey {
    qn_operand solid;
    int32_t *of_prim; /* its shell, or -1 */
    shell *shells;
    qn_box *boxes;
    int32_t count;
    uint64_t *clashes; /* a block, of pairs of shells */
    int32_t clash_count;
    atomic_bool any_looks_in; /* some triangle does not look away from the middle of its shell */
} survey;

typedef struct measure_job {
    survey *s;
    struct share {
        double volume, rounding;
    } * shares; /* per primitive */
} measure_job;

/* By their triangles, since those of a bent face may look in where the face as a whole does not. */
static void measure_faces(void *user, qn_chunk chunk)
{
    const measure_job job = *(const measure_job *)user;
    const qn_operand solid = job.s->solid;
    int32_t triangle = qn_lower_bound(solid.prims, solid.tree.hierarchy->item_count, chunk.begin);
    bool any_looks_in = false;
    for (int32_t prim = chunk.begin; prim < chunk.end; prim++) {
        int32_t own = job.s->of_prim[prim];
        if (own < 0)
            continue;
        const qn_dvec3 sample = qn_dvec3_of(job.s->shells[own].sample), middle = qn_box_middle(&job.s->boxes[own]);
        struct share sum = {0};
        for (int32_t end = triangle + qn_prim_triangle_count(solid.topology, prim); triangle < end; triangle++) {
            const qn_triangle t = qn_triangle_of(&solid, triangle);
            const qn_dvec3 area = qn_triangle_normal(&t), at = qn_dvec3_of(t.at[0]);
            sum.volume += qn_dvec3_dot(area, qn_dvec3_sub(at, sample));
            sum.rounding += fabs(area.x * at.x) + fabs(area.y * at.y) + fabs(area.z * at.z);
            any_looks_in |= qn_dvec3_dot(area, qn_dvec3_sub(at, middle)) <= 0;
        }
        job.shares[prim] = sum;
    }
    if (any_looks_in)
        job.s->any_looks_in = true;
}

static qn_box box_of_vertices(const qn_operand *solid, qn_range vertices)
{
    qn_f4 low = qn_f4_splat(INFINITY), high = -low;
    for (int32_t v = vertices.begin; v < vertices.end; v++) {
        qn_f4 p = qn_f4_load(&solid->positions[solid->topology->vertex_points[v]]);
        low = qn_f4_min(low, p);
        high = qn_f4_max(high, p);
    }
    return (qn_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static qn_status start_shells(qn_context *ctx, survey *s)
{
    const qn_topology *t = s->solid.topology;
    QN_SCRATCH(ctx, s->shells, s->count);
    QN_SCRATCH(ctx, s->boxes, s->count);
    for (int32_t prim = 0, end, seen = 0; prim < t->prim_count; prim = end) {
        int32_t own = s->of_prim[prim];
        for (end = prim + 1; end < t->prim_count && s->of_prim[end] == own;)
            end++;
        if (own < 0)
            continue;
        qn_vec3 first = s->solid.positions[t->vertex_points[t->offsets[prim]]];
        qn_box box = s->count > 1 ? box_of_vertices(&s->solid, (qn_range){t->offsets[prim], t->offsets[end]})
                                  : s->solid.tree.bounds;
        s->boxes[own] = own == seen ? box : qn_box_union(s->boxes[own], box);
        if (own == seen)
            s->shells[seen++] = (shell){.sample = first, .host = own};
    }
    return QN_OK;
}

static qn_status measure_shells(qn_context *ctx, survey *s)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_topology *t = s->solid.topology;
    measure_job job = {.s = s};
    QN_SCRATCH(ctx, job.shares, t->prim_count);
    QN_TRY(qn_parallel_for(ctx, t->prim_count, QN_GRAIN, measure_faces, &job));
    for (int32_t prim = 0; prim < t->prim_count;) {
        struct share sum = {0};
        int32_t own = s->of_prim[prim];
        for (; prim < t->prim_count && s->of_prim[prim] == own; prim++)
            if (own >= 0)
                sum = (struct share){sum.volume + job.shares[prim].volume, sum.rounding + job.shares[prim].rounding};
        if (own >= 0) {
            s->shells[own].volume += sum.volume / 6;
            s->shells[own].rounding += QN_SOLID_ROUNDING * sum.rounding;
        }
    }
    return QN_OK;
}

/* How far a sample is from the +X side of another shell's bounds. If it is 0, that shell does not wind round it. */
static float way_out(const survey *s, int32_t inner, int32_t outer)
{
    const qn_vec3 p = s->shells[inner].sample;
    const qn_box *bounds = &s->boxes[outer];
    return qn_box_holds(bounds, &(qn_box){{p.x, p.y, p.z}, {p.x, p.y, p.z}}) ? bounds->max[0] - p.x : 0;
}

static qn_status find_near_shells(qn_context *ctx, const survey *s, bool *any)
{
    QN_OWNED qn_bvh *tree = NULL;
    QN_OWNED qn_lists *pairs = NULL;
    QN_TRY(qn_bvh_create_boxes(ctx, s->boxes, s->count, &tree));
    QN_TRY(qn_bvh_pairs_threaded(ctx, tree, NULL, &pairs));
    *any = pairs->item_count > 0;
    for (const qn_pair *pair = pairs->items, *end = pair + pairs->item_count; pair < end; pair++) {
        shell *one = &s->shells[pair->first], *other = &s->shells[pair->second];
        one->reach = QN_MAX(one->reach, way_out(s, pair->first, pair->second));
        other->reach = QN_MAX(other->reach, way_out(s, pair->second, pair->first));
    }
    return QN_OK;
}

static qn_status add_clash(qn_context *ctx, survey *s, int32_t one, int32_t other)
{
    QN_TRY(qn_check_count(ctx, s->clash_count + 1.0, "pairs of overlapping shells"));
    QN_RESERVE(ctx, s->clashes, 2 * ((size_t)s->clash_count + 1)); /* with room to sort them */
    s->clashes[s->clash_count++] = qn_pack_key(one, other);
    return QN_OK;
}

/* The shell with most of the triangles, or 0. Here shells count from 1. After Boyer and Moore's majority vote. */
static int32_t dominant_shell(const int32_t *shells, int32_t triangles)
{
    int32_t leader = 0, lead = 0, share = 0;
    for (int32_t i = 0; i < triangles; i++) {
        leader = lead == 0 ? shells[i] : leader;
        lead += shells[i] == leader ? 1 : -1;
    }
    for (int32_t i = 0; i < triangles; i++)
        share += shells[i] == leader;
    return share > triangles / 8 * 7 ? leader : 0;
}

static qn_status tree_of_others(qn_context *ctx, const survey *s, const int32_t *shells, int32_t left_out,
                                qn_bvh **tree)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t triangles = s->solid.tree.hierarchy->item_count, count = 0, *points, *kept;
    QN_SCRATCH(ctx, points, 3 * (size_t)triangles);
    QN_SCRATCH(ctx, kept, triangles);
    for (int32_t i = 0; i < triangles; i++) {
        if (shells[i] != left_out) {
            memcpy(points + 3 * (size_t)count, qn_triangle_of(&s->solid, i).points, 3 * sizeof *points);
            kept[count++] = shells[i];
        }
    }
    const qn_triangle_mesh mesh = {&s->solid.positions->x, points, s->solid.topology->point_count, count, kept};
    return qn_bvh_make(ctx, NULL, &mesh, tree);
}

/* A wall with a little debris is common, and then the wall need not meet itself. */
static qn_status find_touching(qn_context *ctx, survey *s)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_bvh by_shell = s->solid.tree;
    int32_t triangles = by_shell.hierarchy->item_count;
    QN_SCRATCH(ctx, by_shell.item_prims, triangles);
    for (int32_t i = 0; i < triangles; i++)
        by_shell.item_prims[i] = s->of_prim[s->solid.prims[i]] + 1;
    QN_OWNED qn_bvh *others = NULL;
    QN_OWNED qn_lists *found = NULL;
    int32_t dominant = dominant_shell(by_shell.item_prims, triangles);
    if (dominant > 0)
        QN_TRY(tree_of_others(ctx, s, by_shell.item_prims, dominant, &others));
    QN_TRY(qn_bvh_pairs_threaded(ctx, &by_shell, others, &found));
    const qn_pair *pairs = found->items;
    for (int32_t i = 0; i < found->item_count; i++)
        if (pairs[i].first > 0 && pairs[i].second > 0 && pairs[i].first != pairs[i].second)
            QN_TRY(add_clash(ctx, s, pairs[i].first - 1, pairs[i].second - 1));
    return QN_OK;
}

static qn_status find_shells_round(qn_context *ctx, survey *s, int32_t inner, const int32_t *triangles, qn_range ahead)
{
    for (int32_t i = ahead.begin; i < ahead.end; i++) {
        int32_t other = s->of_prim[s->solid.prims[triangles[i]]];
        if (other >= 0 && other != inner && way_out(s, inner, other) > 0)
            s->shells[other].winding += qn_winding_share(&s->solid, triangles[i], s->shells[inner].sample, 0, 1);
    }
    for (int32_t i = ahead.begin; i < ahead.end; i++) {
        int32_t other = s->of_prim[s->solid.prims[triangles[i]]];
        if (other >= 0 && s->shells[other].winding != 0) {
            s->shells[other].winding = 0;
            QN_TRY(add_clash(ctx, s, inner, other));
        }
    }
    return qn_check_budget(ctx);
}

/* Rays of no end would take time by the square of the number of shells in a row. */
static qn_status find_nested(qn_context *ctx, survey *s)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_ray *rays;
    QN_SCRATCH(ctx, rays, s->count);
    for (int32_t i = 0; i < s->count; i++)
        rays[i] = qn_ray_ahead(s->shells[i].sample, s->shells[i].reach);
    QN_OWNED qn_lists *ahead = NULL;
    QN_TRY(qn_bvh_ray_candidates_many(ctx, &s->solid.tree, rays, s->count, &ahead));
    for (int32_t i = 0; i < s->count; i++)
        QN_TRY(find_shells_round(ctx, s, i, ahead->items, (qn_range){ahead->offsets[i], ahead->offsets[i + 1]}));
    return QN_OK;
}

/* Triangles that all look away from the middle may still go round it twice. */
static qn_status find_stars(qn_context *ctx, const survey *s, bool *are_stars)
{
    QN_SCRATCH_SCOPE(ctx);
    if (s->any_looks_in)
        return QN_OK;
    qn_sounding *middles;
    QN_SCRATCH(ctx, middles, s->count);
    for (int32_t i = 0; i < s->count; i++)
        middles[i] = (qn_sounding){qn_vec3_of(qn_box_middle(&s->boxes[i])), .shell = i};
    QN_TRY(qn_sound_shells(ctx, &s->solid, s->of_prim, s->boxes, middles, s->count));
    *are_stars = true;
    for (int32_t i = 0; i < s->count; i++)
        *are_stars &= middles[i].winding == 1;
    return QN_OK;
}

/* A piece that just fills a cavity does not hold it. */
static bool can_hold(const survey *s, int32_t outer, int32_t cavity)
{
    return s->shells[outer].volume + s->shells[cavity].volume > s->shells[cavity].rounding &&
           qn_box_holds(&s->boxes[outer], &s->boxes[cavity]);
}

/* The smallest shell round a cavity that holds none in its way. `meetings` are its own, with the other shell low. */
static void choose_host(const survey *s, int32_t cavity, const uint64_t *meetings, int32_t count)
{
    shell *own = &s->shells[cavity];
    bool has_island = false; /* which would be subtracted with a void */
    for (int32_t i = 0; i < count; i++) {
        const shell *other = &s->shells[(uint32_t)meetings[i]];
        if (other->volume < 0)
            s->shells[other->host].taken_for = cavity + 1;
        own->meets_larger |= other->volume > -own->volume;
        has_island |= other->volume > 0 && qn_box_holds(&s->boxes[cavity], &s->boxes[(uint32_t)meetings[i]]);
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t outer = (int32_t)(uint32_t)meetings[i];
        const shell *other = &s->shells[outer];
        if (can_hold(s, outer, cavity) && (has_island || other->taken_for != cavity + 1) &&
            (own->host == cavity || other->volume < s->shells[own->host].volume))
            own->host = outer;
    }
    own->is_void = own->meets_larger && own->host == cavity;
}

static qn_status choose_hosts(qn_context *ctx, const survey *s)
{
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *meetings;
    int32_t count = 0;
    QN_SCRATCH(ctx, meetings, 4 * (size_t)s->clash_count);
    for (const uint64_t *clash = s->clashes; clash < s->clashes + s->clash_count; clash++) {
        if (s->shells[*clash >> 32].volume < 0)
            meetings[count++] = *clash;
        if (s->shells[(uint32_t)*clash].volume < 0)
            meetings[count++] = *clash << 32 | *clash >> 32;
    }
    qn_sort_keys(meetings, meetings + count, count);
    for (int32_t first = 0, end; first < count; first = end) {
        end = qn_end_of_run(meetings, first, count);
        choose_host(s, (int32_t)(meetings[first] >> 32), meetings + first, end - first);
    }
    return QN_OK;
}

/* Rounding can leave a sliver inside out, which does no harm. */
static void find_inside_out(const survey *s, qn_solid_layers *layers)
{
    double rounding = 0;
    for (const shell *own = s->shells; own < s->shells + s->count; own++)
        rounding += own->rounding;
    for (const shell *own = s->shells; own < s->shells + s->count && !layers->is_inside_out; own++) {
        layers->is_inside_out = own->volume < -rounding && !own->meets_larger;
        layers->inside_out_at = own->sample;
    }
}

qn_status qn_colour_clashes(qn_context *ctx, const uint64_t *clashes, int32_t clash_count, const int32_t *owners,
                            int32_t count, int32_t *colours)
{
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *keys;
    int32_t *barred_for; /* per colour; the first owner needs no mark */
    QN_SCRATCH(ctx, keys, 2 * (size_t)clash_count);
    QN_SCRATCH_ZEROS(ctx, barred_for, count);
    for (int32_t i = 0; i < clash_count; i++) {
        int32_t one = owners[clashes[i] >> 32], other = owners[(uint32_t)clashes[i]];
        keys[i] = qn_pack_key(QN_MAX(one, other), QN_MIN(one, other));
    }
    qn_sort_keys(keys, keys + clash_count, clash_count);
    memset(colours, 0, (size_t)count * sizeof *colours);
    for (int32_t i = 0; i < clash_count; i++) {
        int32_t later = (int32_t)(keys[i] >> 32), earlier = (int32_t)(uint32_t)keys[i];
        if (later == earlier)
            continue;
        barred_for[colours[earlier]] = later;
        while (barred_for[colours[later]] == later)
            colours[later]++;
    }
    return QN_OK;
}

/* From pairs of shells to pairs of bodies, each once. */
static void list_clashing_bodies(survey *s)
{
    int32_t count = 0;
    for (int32_t i = 0; i < s->clash_count; i++) {
        int32_t one = s->shells[s->clashes[i] >> 32].host, other = s->shells[(uint32_t)s->clashes[i]].host;
        if (one != other && s->shells[one].is_void == s->shells[other].is_void)
            s->clashes[count++] = qn_pack_key(QN_MAX(one, other), QN_MIN(one, other));
    }
    qn_sort_keys(s->clashes, s->clashes + count, count);
    s->clash_count = qn_unique_keys(s->clashes, count);
}

static qn_status find_bodies(qn_context *ctx, survey *s)
{
    bool any_near = false;
    if (s->count > 1)
        QN_TRY(find_near_shells(ctx, s, &any_near));
    if (!any_near)
        return QN_OK;
    QN_RESERVE(ctx, s->clashes, 2);
    QN_TRY(find_touching(ctx, s));
    QN_TRY(find_nested(ctx, s));
    QN_TRY(choose_hosts(ctx, s));
    list_clashing_bodies(s);
    return QN_OK;
}

static qn_status sort_into_layers(qn_context *ctx, survey *s, qn_solid_layers *layers)
{
    int32_t *hosts;
    layers->body_count = s->count + 1;
    QN_SCRATCH(ctx, hosts, s->count);
    QN_NEW(ctx, layers->of_body, layers->body_count);
    for (int32_t i = 0; i < s->count; i++)
        hosts[i] = s->shells[i].host;
    QN_TRY(qn_colour_clashes(ctx, s->clashes, s->clash_count, hosts, s->count, layers->of_body));
    layers->count = 1;
    for (int32_t i = 0; i < s->count; i++) {
        int32_t *count = s->shells[i].is_void ? &layers->void_count : &layers->count;
        *count = QN_MAX(*count, layers->of_body[i] + 1);
    }
    for (int32_t i = 0; i < s->count; i++)
        layers->of_body[i] += s->shells[i].is_void ? layers->count : 0;
    layers->of_body[s->count] = QN_REST;
    if (layers->count + layers->void_count == 1 && !layers->has_rest)
        return QN_OK;

    QN_NEW(ctx, layers->bodies, s->solid.topology->prim_count);
    for (int32_t prim = 0; prim < s->solid.topology->prim_count; prim++)
        layers->bodies[prim] = s->of_prim[prim] < 0 ? s->count : hosts[s->of_prim[prim]];
    for (int32_t i = 0; i < s->clash_count; i++)
        if (!s->shells[s->clashes[i] >> 32].is_void)
            s->clashes[layers->clash_count++] = s->clashes[i];
    QN_TRY_ALLOC(layers->boxes, qn_alloc_copy(ctx, s->boxes, (size_t)s->count * sizeof *s->boxes));
    layers->clashes = QN_TAKE(s->clashes);
    return QN_OK;
}

static void clear_survey(survey *s)
{
    qn_release(s->clashes);
}

static void finalize_layers(void *block)
{
    const qn_solid_layers *layers = block;
    qn_release(layers->bodies);
    qn_release(layers->of_body);
    qn_release(layers->boxes);
    qn_release(layers->clashes);
}

static qn_status find_layers(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t version, void **data)
{
    (void)stale, (void)version;
    QN_OWNED qn_solid_layers *layers = NULL;
    QN_TRY_ALLOC(layers, qn_alloc_object(ctx, sizeof *layers, finalize_layers));
    __attribute__((cleanup(clear_survey))) survey s = {0};
    QN_TRY(qn_require_finite(ctx, geo));
    QN_TRY(qn_open_operand(ctx, geo, &s.solid));
    QN_SCRATCH(ctx, s.of_prim, geo->topology->prim_count);
    QN_TRY(qn_stitch_shells(ctx, geo, s.of_prim, &s.count));
    QN_TRY(qn_has_loose_points(ctx, geo, &layers->has_rest));
    for (int32_t prim = 0; prim < geo->topology->prim_count; prim++)
        layers->has_rest |= s.of_prim[prim] < 0;
    QN_TRY(start_shells(ctx, &s));
    QN_TRY(measure_shells(ctx, &s));
    QN_TRY(find_bodies(ctx, &s));
    find_inside_out(&s, layers);
    QN_TRY(find_stars(ctx, &s, &layers->are_stars));
    QN_TRY(sort_into_layers(ctx, &s, layers));
    *data = QN_TAKE(layers);
    return QN_OK;
}

qn_status qn_solid_layers_of(qn_context *ctx, const qn_snapshot *geo, const qn_solid_layers **layers)
{
    return qn_derive(ctx, geo, QN_DERIVED_SOLID_LAYERS, find_layers, layers);
}
