/* The cells are halved again and again, and each set takes from the one before only the part of the solid that it can
 * reach. So a cell is cut from little more than its own piece. What is trimmed off lies clear of the set's cells, and
 * leaves no trace in them. */
#include "ops/clip/shards.h"

#include "base/calls.h"
#include "base/random.h"
#include "base/sort.h"
#include "geo/merge.h"
#include "ops/clip/section.h"

enum { WORTH_TRIMMING = 32, SAMPLES = 64, AXES = 6, MOST_PLANES = AXES + 18 };
enum { SETS_PER_THREAD = 8, MOST_LEVELS = 32 };

typedef struct level_job {
    const qn_shards_def *def;
    int32_t *order; /* of the cells that are not empty; each set is a range of it */
    int32_t count, depth;
    qn_snapshot **parts; /* per set of this level */
    qn_snapshot **shards;
} level_job;

/* Replaces *part by what is below the plane. */
static qn_status cut_down(qn_context *ctx, qn_snapshot **part, const qn_plane *plane, uint8_t flat_side, qn_range *caps)
{
    QN_SCRATCH_SCOPE(ctx);
    const qn_section_def def = {
        .plane = *plane, .keep = QN_BELOW, .flat_side = flat_side, .caps = true, .is_closed = true};
    qn_section section;
    qn_half_ranges halves[2];
    qn_snapshot *rest;
    QN_TRY(qn_plan_section(ctx, *part, &def, &section));
    QN_TRY(qn_build_section(ctx, &section, halves, &rest));
    QN_REPLACE(*part, rest);
    *caps = halves[1].caps;
    return QN_OK;
}

static qn_status cut_cell(qn_context *ctx, const qn_shards_def *def, int32_t own, qn_snapshot **part)
{
    const qn_voronoi_cell *cell = def->voronoi->cells[own];
    for (int32_t i = 0; i < cell->neighbour_count && (*part)->topology->point_count > 0; i++) {
        int32_t other = cell->neighbours[i];
        qn_plane plane = qn_bisector(def->voronoi->seeds[own], def->voronoi->seeds[other]);
        plane.origin = qn_dvec3_add_scaled(plane.origin, plane.normal, -def->inset);
        qn_range caps;
        QN_TRY(cut_down(ctx, part, &plane, own < other ? QN_BELOW : QN_ABOVE, &caps));
        int32_t *across =
            qn_table_find(&(*part)->attribs, QN_PRIM, def->across)->values->data; /* new, if it has caps */
        for (int32_t prim = caps.begin; prim < caps.end; prim++)
            across[prim] = other;
    }
    return QN_OK;
}

/* Moves the plane out until all the set's cells are well below it. */
static qn_plane plane_past(const level_job *job, qn_range set, qn_dvec3 normal)
{
    double low = INFINITY, high = -INFINITY, size = 0;
    for (int32_t i = set.begin; i < set.end; i++) {
        const qn_voronoi_cell *cell = job->def->voronoi->cells[job->order[i]];
        for (const qn_vec3 *p = cell->corners; p < cell->corners + cell->corner_count; p++) {
            double height = qn_dvec3_dot(qn_dvec3_of(*p), normal), far = fabs((double)p->x) + fabsf(p->y) + fabsf(p->z);
            low = QN_MIN(height, low);
            high = QN_MAX(height, high);
            size = QN_MAX(far, size);
        }
    }
    double margin = 0.01 * (high - low) + 32 * QN_PLANE_THICKNESS * size;
    return (qn_plane){qn_dvec3_add_scaled((qn_dvec3){0}, normal, high + margin), normal};
}

/* Along the axes, and along the walls of one cell: where cells are long and slanted, those around it are too. */
static int32_t list_planes(const level_job *job, qn_range set, qn_plane planes[MOST_PLANES])
{
    static const qn_dvec3 axes[AXES] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const qn_voronoi *voronoi = job->def->voronoi;
    int32_t own = job->order[set.begin + (set.end - set.begin) / 2];
    const qn_voronoi_cell *cell = voronoi->cells[own];
    int32_t count = QN_MIN(AXES + cell->neighbour_count, MOST_PLANES);
    for (int32_t i = 0; i < count; i++)
        planes[i] = plane_past(
            job, set,
            i < AXES ? axes[i] : qn_bisector(voronoi->seeds[own], voronoi->seeds[cell->neighbours[i - AXES]]).normal);
    return count;
}

/* The plane that would take off the most points, judging by a sample; or null if none takes enough to pay. */
static qn_plane *best_plane(const qn_snapshot *part, qn_plane *planes, int32_t count)
{
    qn_dvec3 samples[SAMPLES];
    for (int32_t i = 0; i < SAMPLES; i++)
        samples[i] = qn_dvec3_of(qn_positions(part)[qn_spread_sample(i, part->topology->point_count)]);
    qn_plane *best = NULL;
    for (int32_t i = 0, most = SAMPLES / 4; i < count; i++) {
        int32_t lost = 0;
        for (int32_t k = 0; k < SAMPLES; k++)
            lost += qn_height_over(&planes[i], samples[k]) > 0;
        best = lost > most ? &planes[i] : best;
        most = QN_MAX(lost, most);
    }
    return best;
}

static qn_status trim(qn_context *ctx, const level_job *job, qn_range set, qn_snapshot **part)
{
    qn_plane planes[MOST_PLANES], *best;
    int32_t count = list_planes(job, set, planes);
    while ((*part)->topology->point_count > WORTH_TRIMMING && (best = best_plane(*part, planes, count))) {
        QN_TRY(cut_down(ctx, part, best, QN_BELOW, &(qn_range){0}));
        *best = planes[--count];
    }
    return QN_OK;
}

static qn_status sort_along_longest_side(qn_context *ctx, const level_job *job, qn_range set)
{
    const qn_vec3 *seeds = job->def->voronoi->seeds;
    int32_t *order = job->order + set.begin, count = set.end - set.begin, axis = 0;
    qn_box box = qn_box_empty();
    for (int32_t i = 0; i < count; i++) {
        qn_vec3 p = seeds[order[i]];
        qn_box_include(&box, p);
    }
    for (int32_t other = 1; other < 3; other++)
        axis = box.max[other] - box.min[other] > box.max[axis] - box.min[axis] ? other : axis;
    uint64_t *keys;
    QN_SCRATCH(ctx, keys, 2 * (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        qn_vec3 p = seeds[order[i]];
        keys[i] = qn_pack_key(qn_float_order(axis == 0 ? p.x : axis == 1 ? p.y : p.z) ^ INT32_MIN, order[i]);
    }
    qn_sort_keys(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++)
        order[i] = (int32_t)(keys[i] & INT32_MAX);
    return QN_OK;
}

/* Replaces *part by what the set leaves for its two halves, or by null if it leaves nothing. */
static qn_status narrow(qn_context *ctx, const level_job *job, qn_range set, qn_snapshot **part)
{
    QN_SCRATCH_SCOPE(ctx);
    if (set.begin == set.end)
        qn_release_at(part);
    if (!*part)
        return QN_OK;
    bool is_one_cell = set.end - set.begin == 1;
    if (is_one_cell) {
        QN_TRY(cut_cell(ctx, job->def, job->order[set.begin], part));
    } else if ((*part)->topology->point_count > WORTH_TRIMMING) {
        QN_TRY(sort_along_longest_side(ctx, job, set));
        QN_TRY(trim(ctx, job, set, part));
    }
    if ((*part)->topology->point_count == 0)
        qn_release_at(part);
    else if (is_one_cell)
        job->shards[job->order[set.begin]] = QN_TAKE(*part);
    return QN_OK;
}

static qn_range set_at(const level_job *job, int32_t depth, int64_t index)
{
    return (qn_range){(int32_t)(job->count * index >> depth), (int32_t)(job->count * (index + 1) >> depth)};
}

static qn_status narrow_one_level(qn_context *ctx, void *user, int32_t index)
{
    const level_job *job = user;
    return narrow(ctx, job, set_at(job, job->depth, index), &job->parts[index]);
}

/* Depth first, so that only one part per level is held, and only until its second half has it. */
static qn_status narrow_to_cells(qn_context *ctx, void *user, int32_t index)
{
    const level_job *job = user;
    QN_OWNED qn_snapshot **path = NULL;
    QN_TRY(qn_alloc_parts(ctx, MOST_LEVELS, &path));
    path[0] = QN_TAKE(job->parts[index]);
    for (int32_t level = 0;; index++) {
        QN_TRY(narrow(ctx, job, set_at(job, job->depth + level, index), &path[level]));
        while (path[level]) {
            level++;
            index *= 2;
            path[level] = qn_retain(path[level - 1]);
            QN_TRY(narrow(ctx, job, set_at(job, job->depth + level, index), &path[level]));
        }
        for (; level > 0 && index % 2 == 1; level--)
            index /= 2;
        if (level == 0)
            return QN_OK;
        path[level] = QN_TAKE(path[level - 1]);
    }
}

qn_status qn_cut_shards(qn_context *ctx, const qn_snapshot *solid, const qn_shards_def *def, qn_snapshot **shards)
{
    QN_SCRATCH_SCOPE(ctx);
    level_job job = {.def = def, .shards = shards};
    QN_SCRATCH(ctx, job.order, def->voronoi->count);
    for (int32_t i = 0; i < def->voronoi->count; i++)
        if (def->voronoi->cells[i])
            job.order[job.count++] = i;
    QN_OWNED qn_snapshot **parts = NULL;
    QN_TRY(qn_alloc_parts(ctx, 1, &parts));
    job.parts = parts;
    parts[0] = qn_retain(solid);
    int32_t sets = 1;
    for (; sets < SETS_PER_THREAD * (ctx->def.threads - 1); sets *= 2, job.depth++) {
        QN_TRY(qn_parallel_calls(ctx, sets, narrow_one_level, &job));
        QN_TRY(qn_alloc_parts(ctx, 2 * sets, &job.parts));
        for (int32_t i = 0; i < 2 * sets; i++)
            job.parts[i] = qn_retain(parts[i / 2]);
        QN_REPLACE(parts, job.parts);
    }
    return qn_parallel_calls(ctx, sets, narrow_to_cells, &job);
}
