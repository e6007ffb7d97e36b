/* Each cell starts as the box, and is cut until no corner is nearer to another seed. Three edges meet at every corner,
 * which a cut preserves whatever rounding says; after Sugihara, "A robust and consistent algorithm for intersecting
 * convex polyhedra", 1994. */
#include "ops/clip/voronoi.h"

#include "base/calls.h"
#include "ops/clip/seeds.h"

#include <float.h>

enum { FIRST_NEIGHBOURS = 24 };

/* Half-edge 3c + k is the kth to leave corner c. */
typedef struct corner {
    qn_dvec3 place;
    double height; /* over the plane in hand; a corner with any is cut off */
    int32_t twins[3];
    int32_t faces[3]; /* beside each half-edge: a place in `tried`, or -1 for the box */
    bool is_settled;
} corner;

typedef struct polyhedron {
    corner *corners; /* a block, as is the next */
    int32_t *tried;  /* the seeds that it was cut by */
    int32_t count, tried_count;
    double tolerance;
} polyhedron;

typedef struct cells_job {
    qn_voronoi *voronoi;
    qn_seeds seeds;
    qn_box box;
} cells_job;

static void clear_polyhedron(polyhedron *p)
{
    qn_release(p->corners);
    qn_release(p->tried);
}

static int32_t *twin_of(const polyhedron *p, int32_t edge)
{
    return &p->corners[edge / 3].twins[edge % 3];
}

static int32_t turned(int32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static void join(const polyhedron *p, int32_t edge, int32_t twin)
{
    *twin_of(p, edge) = twin;
    *twin_of(p, twin) = edge;
}

static bool is_cut_off(const polyhedron *p, int32_t edge)
{
    return p->corners[edge / 3].height > p->tolerance;
}

static void start_as_box(polyhedron *p, const qn_box *box)
{
    for (int32_t c = 0; c < 8; c++) {
        qn_dvec3 place = {(c & 1 ? box->max : box->min)[0], (c & 2 ? box->max : box->min)[1],
                          (c & 4 ? box->max : box->min)[2]};
        p->corners[c] = (corner){.place = place, .faces = {-1, -1, -1}};
        p->tolerance = QN_MAX(p->tolerance, 0x1p-44 * (fabs(place.x) + fabs(place.y) + fabs(place.z)));
        for (int32_t k = 0; k < 3; k++) { /* neighbouring corners take the axes in opposite orders */
            int32_t back = (3 - k) % 3, axis = __builtin_parity((unsigned)c) ? back : k;
            p->corners[c].twins[k] = 3 * (c ^ 1 << axis) + back;
        }
    }
    p->count = 8;
}

/* `edge` leaves a corner that is cut off for one that is not. Both ends are left pointing at the new corner. */
static void add_corner(polyhedron *p, int32_t edge, int32_t face)
{
    int32_t twin = *twin_of(p, edge), made = 3 * p->count++;
    const corner *lost = &p->corners[edge / 3], *kept = &p->corners[twin / 3];
    double t = kept->height < 0 ? kept->height / (kept->height - lost->height) : 0;
    p->corners[made / 3] =
        (corner){.place = qn_dvec3_add_scaled(kept->place, qn_dvec3_sub(lost->place, kept->place), t),
                 .twins = {twin, edge, -1},
                 .faces = {lost->faces[edge % 3], kept->faces[twin % 3], face}};
    *twin_of(p, twin) = *twin_of(p, edge) = made;
}

static void drop_lost_corners(polyhedron *p)
{
    for (int32_t c = p->count - 1; c >= 0; c--) {
        if (!is_cut_off(p, 3 * c) || c == --p->count)
            continue;
        p->corners[c] = p->corners[p->count];
        for (int32_t k = 0; k < 3; k++)
            *twin_of(p, p->corners[c].twins[k]) = 3 * c + k;
    }
}

static qn_status cut_polyhedron(qn_context *ctx, polyhedron *p, const qn_plane *plane, int32_t face)
{
    int32_t old = p->count, lost = 0;
    for (corner *c = p->corners; c < p->corners + old; c++) {
        c->height = qn_height_over(plane, c->place);
        lost += c->height > p->tolerance;
    }
    if (lost == 0)
        return QN_OK;
    QN_RESERVE(ctx, p->corners, old + 3 * (size_t)lost);
    for (int32_t c = 0; c < old; c++)
        for (int32_t edge = 3 * c; is_cut_off(p, 3 * c) && edge < 3 * c + 3; edge++)
            if (!is_cut_off(p, *twin_of(p, edge)))
                add_corner(p, edge, face);
    for (int32_t c = old; c < p->count; c++) { /* round a face, through what is lost, to the next new corner */
        int32_t edge = p->corners[c].twins[1];
        do
            edge = *twin_of(p, turned(edge));
        while (is_cut_off(p, edge));
        join(p, 3 * c + 1, edge + 2);
    }
    drop_lost_corners(p);
    return QN_OK;
}

static bool is_new_neighbour(const polyhedron *p, const qn_vec3 *seeds, int32_t own, int32_t other)
{
    for (int32_t i = 0; i < p->tried_count; i++)
        if (p->tried[i] == other)
            return false;
    return !qn_vec3_equal(seeds[own], seeds[other]);
}

static qn_status cut_by_neighbour(qn_context *ctx, polyhedron *p, const qn_vec3 *seeds, int32_t own, int32_t other)
{
    QN_RESERVE(ctx, p->tried, p->tried_count + 1);
    p->tried[p->tried_count] = other;
    qn_plane plane = qn_bisector(seeds[own], seeds[other]);
    return cut_polyhedron(ctx, p, &plane, p->tried_count++);
}

/* All seeds within `known` of its own have been tried, and no other can cut a corner within half of that. */
static qn_status settle_corners(qn_context *ctx, const cells_job *job, polyhedron *p, int32_t own, double known)
{
    for (int32_t c = 0; c < p->count; c++) {
        qn_vec3 place = qn_vec3_of(p->corners[c].place);
        if (p->corners[c].is_settled || 4 * qn_squared_distance(place, job->voronoi->seeds[own]) < known * known)
            continue;
        int32_t nearest;
        QN_TRY(qn_nearest_seed(&job->seeds, place, &nearest));
        p->corners[c].is_settled = true;
        if (is_new_neighbour(p, job->voronoi->seeds, own, nearest)) {
            QN_TRY(qn_check_budget(ctx));
            QN_TRY(cut_by_neighbour(ctx, p, job->voronoi->seeds, own, nearest));
            c = -1;
        }
    }
    return QN_OK;
}

static qn_status keep_cell(qn_context *ctx, const polyhedron *p, qn_voronoi_cell **kept)
{
    uint8_t *bounds_it;
    QN_SCRATCH_ZEROS(ctx, bounds_it, p->tried_count + 1);
    qn_voronoi_cell *cell;
    size_t size = sizeof *cell + (size_t)p->count * sizeof(qn_vec3) + (size_t)p->tried_count * sizeof(int32_t);
    QN_TRY_ALLOC(cell, qn_alloc(ctx, size, 1));
    *cell = (qn_voronoi_cell){.corner_count = p->count, .neighbours = (int32_t *)(cell->corners + p->count)};
    for (int32_t c = 0; c < p->count; c++) {
        cell->corners[c] = qn_vec3_of(p->corners[c].place);
        for (int32_t k = 0; k < 3; k++)
            bounds_it[p->corners[c].faces[k] + 1] = 1;
    }
    for (int32_t i = 0; i < p->tried_count; i++)
        if (bounds_it[i + 1])
            cell->neighbours[cell->neighbour_count++] = p->tried[i];
    *kept = cell;
    return QN_OK;
}

static qn_status find_cell(qn_context *ctx, void *user, int32_t own)
{
    const cells_job *job = user;
    const qn_vec3 *seeds = job->voronoi->seeds;
    qn_neighbour nearest[FIRST_NEIGHBOURS];
    int32_t found;
    QN_TRY(qn_kd_tree_k_nearest(job->seeds.tree, (const float *)&seeds[own], FIRST_NEIGHBOURS, 0, nearest, &found));
    if (nearest[0].point != own)
        return QN_OK;
    __attribute__((cleanup(clear_polyhedron))) polyhedron p = {0};
    QN_NEW(ctx, p.corners, 4 * FIRST_NEIGHBOURS);
    QN_NEW(ctx, p.tried, 4 * FIRST_NEIGHBOURS);
    start_as_box(&p, &job->box);
    for (int32_t i = 1; i < found; i++)
        if (!qn_vec3_equal(seeds[own], seeds[nearest[i].point]))
            QN_TRY(cut_by_neighbour(ctx, &p, seeds, own, nearest[i].point));
    if (found < job->voronoi->count)
        QN_TRY(settle_corners(ctx, job, &p, own, QN_MIN(nearest[found - 1].distance, FLT_MAX)));
    return p.count > 0 ? keep_cell(ctx, &p, &job->voronoi->cells[own]) : QN_OK;
}

static void release_cells(void *block)
{
    const qn_voronoi *voronoi = block;
    for (int32_t i = 0; i < voronoi->count; i++)
        qn_release(voronoi->cells[i]);
}

/* So that a cell that only touches the box is not lost to rounding. */
static qn_box loosened(qn_box box)
{
    double margin = 1e-30;
    for (int32_t axis = 0; axis < 3; axis++)
        margin += 1e-3 * ((double)box.max[axis] - box.min[axis]) + 1e-6 * fabs((double)box.max[axis]);
    for (int32_t axis = 0; axis < 3; axis++) {
        box.min[axis] = (float)QN_MAX(box.min[axis] - margin, -FLT_MAX);
        box.max[axis] = (float)QN_MIN(box.max[axis] + margin, FLT_MAX);
    }
    return box;
}

qn_status qn_find_voronoi_cells(qn_context *ctx, const qn_snapshot *seeds, const qn_box *box, qn_voronoi **voronoi)
{
    int32_t count = seeds->topology->point_count;
    QN_OWNED qn_voronoi *made = NULL;
    QN_TRY_ALLOC(made, qn_alloc_object(ctx, sizeof *made + (size_t)count * sizeof(void *), release_cells));
    made->seeds = qn_positions(seeds);
    made->count = count;
    cells_job job = {.voronoi = made, .box = loosened(*box)};
    QN_TRY(qn_index_seeds(ctx, seeds, &job.seeds));
    QN_TRY(qn_parallel_calls(ctx, count, find_cell, &job));
    *voronoi = QN_TAKE(made);
    return QN_OK;
}
