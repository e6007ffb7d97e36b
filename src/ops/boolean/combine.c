/* Runs the stages of one boolean. */
#include "base/crew.h"
#include "base/sort.h"
#include "geo/members.h"
#include "geo/merge.h"
#include "ops/boolean/untangling.h"

enum { FACES_PER_CHUNK = 128 };

static int32_t triangle_of_pair(qn_pair pair, int32_t side)
{
    return side ? pair.second : pair.first;
}

/* Sorts the segments by their triangle on one side, which brings those of each face together. */
static qn_status share_out_segments(qn_context *ctx, qn_boolean *b, int32_t side)
{
    QN_SCRATCH_SCOPE(ctx);
    uint64_t *keys;
    QN_SCRATCH(ctx, keys, 2 * (size_t)b->segment_count);
    for (int32_t i = 0; i < b->segment_count; i++)
        keys[i] = qn_pack_key(b->segments[i].triangles[side], i);
    if (side == 1) /* the pairs came sorted by the first */
        qn_sort_keys(keys, keys + b->segment_count, b->segment_count);
    for (int32_t i = 0, at = side * b->segment_count; i < b->segment_count; i++, at++) {
        qn_range *own = &b->faces[b->face_numbers[side][b->solids[side].prims[keys[i] >> 32]]].segments;
        *own = (qn_range){own->end > 0 ? own->begin : at, at + 1};
        b->segments_by_face[at] = (int32_t)(uint32_t)keys[i];
    }
    return QN_OK;
}

static qn_status list_touched_faces(qn_context *ctx, qn_boolean *b, int32_t sides)
{
    QN_SCRATCH(ctx, b->faces, 2 * (size_t)b->pair_count);
    QN_SCRATCH(ctx, b->segments_by_face, 2 * (size_t)b->segment_count);
    for (int32_t side = 0; side < sides; side++) {
        const qn_operand *solid = &b->solids[side];
        QN_SCRATCH(ctx, b->face_numbers[side], solid->topology->prim_count);
        qn_parallel_fill(ctx, b->face_numbers[side], &(int32_t){-1}, sizeof(int32_t), solid->topology->prim_count);
        for (int32_t i = 0; i < b->pair_count; i++) {
            int32_t prim = solid->prims[triangle_of_pair(b->pairs[i], side)];
            if (b->face_numbers[side][prim] < 0) {
                b->face_numbers[side][prim] = b->face_count;
                b->faces[b->face_count++] = (qn_touched_face){.side = side, .prim = prim};
            }
        }
        QN_TRY(share_out_segments(ctx, b, side));
    }
    return QN_OK;
}

typedef struct face_job {
    qn_boolean *b;
    qn_crew *crew;
    qn_face_task *task;
    const void *job;
} face_job;

static void run_faces(void *user, qn_chunk chunk)
{
    const face_job *job = user;
    qn_context *ctx = qn_crew_context(job->crew, chunk.worker);
    qn_arena arena = job->b->arenas[chunk.worker]; /* apart in the cache */
    qn_status status = QN_OK;
    if (!qn_crew_wants(job->crew, chunk.index))
        return;
    for (int32_t i = chunk.begin; i < chunk.end && status == QN_OK; i++)
        status = job->task(ctx, job->job, &job->b->faces[i], &arena);
    job->b->arenas[chunk.worker] = arena;
    qn_crew_report(job->crew, chunk.worker, chunk.index, status);
}

qn_status qn_for_touched_faces(qn_context *ctx, qn_boolean *b, qn_face_task *task, const void *job)
{
    QN_OWNED qn_crew *crew = NULL;
    QN_TRY(qn_crew_open(ctx, QN_MAX(qn_worker_count(ctx, b->face_count, FACES_PER_CHUNK), 1), false, &crew));
    face_job faces = {b, crew, task, job};
    return qn_crew_finish(crew, qn_parallel_for(ctx, b->face_count, FACES_PER_CHUNK, run_faces, &faces));
}

static void clear_boolean(qn_boolean *b)
{
    qn_release(b->edge_numbers.entries);
    for (int32_t side = 0; side < 2; side++) {
        qn_release(b->near_points[side]);
        qn_release(b->near_prims[side]);
    }
    for (int32_t i = 0; i < QN_MAX_THREADS; i++)
        qn_arena_clear(&b->arenas[i]);
}

/* Whether the other solid winds round some of this one twice, or backwards. */
static bool is_miscounted(const qn_boolean *b, int32_t side)
{
    const qn_column *points = b->near_points[side];
    for (const qn_range *run = points->data, *end = run + points->count; run < end; run++)
        for (int32_t point = run->begin; point < run->end; point++)
            if ((uint32_t)b->windings[side][point] > 1)
                return true;
    for (const qn_touched_face *face = b->faces; face < b->faces + b->face_count; face++)
        if (face->side == side && face->overlaps_itself)
            return true;
    return false;
}

/* If it shows that a solid passes through itself, this replaces that and gives no result. */
static qn_status try_to_combine(qn_context *ctx, qn_snapshot *solids[2], qn_combining how, qn_snapshot **geo)
{
    QN_OWNED const qn_snapshot *first = qn_retain(solids[0]), *second = qn_retain(solids[1]);
    QN_SCRATCH_SCOPE(ctx);
    __attribute__((cleanup(clear_boolean))) qn_boolean b = {
        .op = how.op,
        .may_be_tangled = {how.may_be_tangled[0], how.may_be_tangled[1]},
        .first_node = {0, first->topology->point_count, first->topology->point_count + second->topology->point_count},
    };
    QN_TRY(qn_open_operand(ctx, first, &b.solids[0]));
    QN_TRY(qn_open_operand(ctx, second, &b.solids[1]));
    QN_OWNED qn_lists *pairs = NULL;
    QN_TRY(qn_bvh_pairs_threaded(ctx, &b.solids[0].tree, &b.solids[1].tree, &pairs));
    b.pairs = pairs->items;
    b.pair_count = pairs->item_count;

    QN_TRY(qn_find_junctions(ctx, &b));
    QN_TRY(qn_order_stops(ctx, &b));
    QN_TRY(list_touched_faces(ctx, &b, 2));
    QN_TRY(qn_find_windings(ctx, &b, 0));
    QN_TRY(qn_find_windings(ctx, &b, 1));
    QN_TRY(qn_outline_patches(ctx, &b));
    QN_TRY(qn_finish_patches(ctx, &b));
    for (int32_t side = 0; side < 2; side++)
        if (how.may_be_tangled[side] && is_miscounted(&b, 1 - side))
            QN_TRY(qn_untangle_solid(ctx, &solids[side]));
    return solids[0] == first && solids[1] == second ? qn_emit_boolean(ctx, &b, how.makes_groups, geo) : QN_OK;
}

qn_status qn_combine_solids(qn_context *ctx, const qn_snapshot *first, const qn_snapshot *second, qn_combining how,
                            qn_snapshot **geo)
{
    QN_OWNED qn_snapshot **solids = NULL, *made = NULL;
    QN_TRY(qn_alloc_parts(ctx, 2, &solids));
    solids[0] = qn_retain(first);
    solids[1] = qn_retain(second);
    QN_TRY(try_to_combine(ctx, solids, how, &made));
    if (!made)
        QN_TRY(try_to_combine(ctx, solids, (qn_combining){how.op, how.makes_groups, {false, false}}, &made));
    *geo = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_untangle_solid(qn_context *ctx, qn_snapshot **geo)
{
    const qn_snapshot *solid = *geo;
    QN_SCRATCH_SCOPE(ctx);
    const qn_untangling *u;
    QN_TRY(qn_untangling_of(ctx, solid, &u));
    if (u->is_needed && !u->is_closed)
        qn_warn(ctx, "a solid passes through itself in a way that could not be untangled");
    if (!u->is_closed)
        return QN_OK;
    QN_OWNED qn_snapshot *nothing = NULL, *made = NULL;
    int32_t points = solid->topology->point_count;
    __attribute__((cleanup(clear_boolean))) qn_boolean b = {
        .op = QN_UNION,
        .first_node = {0, points, points},
        .pairs = u->pairs,
        .pair_count = u->pair_count,
        .junctions = u->junctions,
        .junction_positions = u->junction_positions,
        .junction_count = u->junction_count,
        .segments = u->segments,
        .segment_count = u->segment_count,
        .has_whole_outlines = true,
        .roots = u->roots,
        .windings = {u->windings},
    };
    QN_TRY(qn_snapshot_alloc(ctx, 0, 0, 0, &nothing));
    QN_TRY(qn_open_operand(ctx, solid, &b.solids[0]));
    QN_TRY(qn_open_operand(ctx, nothing, &b.solids[1]));
    for (int32_t side = 0; side < 2; side++) {
        QN_TRY(qn_runs_from_range(ctx, (qn_range){0, side ? 0 : points}, &b.near_points[side]));
        QN_TRY(qn_runs_from_range(ctx, (qn_range){0}, &b.near_prims[side]));
    }
    QN_TRY(list_touched_faces(ctx, &b, 1));
    QN_TRY(qn_outline_patches(ctx, &b));
    QN_TRY(qn_finish_patches(ctx, &b));
    QN_TRY(qn_emit_boolean(ctx, &b, false, &made));
    QN_REPLACE(*geo, QN_TAKE(made));
    return QN_OK;
}
