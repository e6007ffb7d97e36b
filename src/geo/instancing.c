#include "geo/instancing.h"

#include "base/map.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "geo/bounds.h"
#include "geo/merge.h"
#include "geo/transfer.h"

#include <float.h>

qn_status qn_points_of(qn_context *ctx, const qn_snapshot *from, qn_snapshot **points)
{
    QN_OWNED qn_topology *loose = NULL;
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_topology_create(ctx, from->topology->point_count, 0, 0, &loose));
    QN_TRY(qn_snapshot_over(ctx, loose, &made));
    for (int32_t i = 0; i < from->attribs.count; i++)
        if (from->attribs.fields[i].domain == QN_POINT)
            QN_TRY(qn_put_attrib(ctx, made, &from->attribs.fields[i]));
    *points = QN_TAKE(made);
    return QN_OK;
}

qn_status qn_pick_points(qn_context *ctx, const qn_snapshot *from, const int32_t *numbers, int32_t count,
                         qn_snapshot **points)
{
    QN_OWNED qn_snapshot *all = NULL;
    QN_OWNED qn_topology *loose = NULL;
    QN_TRY(qn_points_of(ctx, from, &all));
    QN_TRY(qn_topology_create(ctx, count, 0, 0, &loose));
    return qn_transfer(ctx, all, loose, (qn_origins[3]){{.sources = numbers}}, points);
}

qn_status qn_snapshot_sample(qn_context *ctx, const qn_snapshot *geo, qn_snapshot **sample)
{
    QN_ENTER(ctx);
    QN_OWNED qn_snapshot *few = NULL;
    QN_TRY(qn_without_instances(ctx, geo, &few));
    for (int32_t i = 0; i < geo->instance_count; i++) {
        const qn_instances *set = &geo->instances[i];
        QN_OWNED qn_snapshot *first = NULL;
        QN_TRY(qn_pick_points(ctx, set->copies, (int32_t[]){0}, set->copies->topology->point_count > 0, &first));
        QN_TRY(qn_put_instances(ctx, few, &(qn_instances){set->source, first}));
    }
    const qn_snapshot *real;
    QN_TRY(qn_snapshot_expanded(ctx, few, &real));
    *sample = qn_retain(real);
    return QN_OK;
}

typedef struct place_job {
    qn_placer *place;
    const void *user;
    qn_vec3 *origins, *axes;
    atomic_int not_finite;
} place_job;

static void place_chunk(void *user, qn_chunk chunk)
{
    place_job *job = user;
    for (int32_t copy = chunk.begin; copy < chunk.end; copy++) {
        qn_affine affine = job->place(job->user, copy);
        qn_vec3 *axes = job->axes + 3 * (size_t)copy;
        job->origins[copy] = qn_vec3_of(affine.origin);
        bool finite = qn_vec3_is_finite(job->origins[copy]);
        for (int32_t k = 0; k < 3; k++) {
            axes[k] = qn_vec3_of(affine.axes[k]);
            finite &= qn_vec3_is_finite(axes[k]);
        }
        if (!finite)
            qn_note_lowest(&job->not_finite, copy);
    }
}

qn_status qn_place_copies(qn_context *ctx, qn_snapshot *copies, qn_placer *place, const void *user)
{
    int32_t count = copies->topology->point_count;
    QN_OWNED qn_column *origins = NULL;
    QN_OWNED_FIELD transforms = {0};
    QN_TRY(qn_column_create(ctx, count, sizeof(qn_vec3), &origins));
    QN_TRY(qn_attrib_create(ctx, &(qn_attrib_def){.name = "transform", .type = QN_MATRIX3}, count, &transforms));
    place_job job = {place, user, origins->data, transforms.values->data, INT32_MAX};
    QN_TRY(qn_parallel_for(ctx, count, QN_GRAIN / 4, place_chunk, &job));
    if (job.not_finite < count)
        return qn_fail(ctx, QN_ERROR_GEOMETRY, "the place or size of copy %d is not finite", (int32_t)job.not_finite);
    QN_REPLACE(copies->attribs.fields[0].values, QN_TAKE(origins));
    return qn_put_attrib(ctx, copies, &transforms);
}

typedef struct placed {
    const qn_snapshot *copies;
    const qn_field *transforms;
} placed;

static qn_affine as_placed(const void *user, int32_t copy)
{
    const placed *old = user;
    return qn_copy_affine(old->copies, old->transforms, copy);
}

/* The same copies in a form that can be moved like any points: loose, and with a matrix3 that follows. */
static qn_status movable_copies(qn_context *ctx, const qn_snapshot *from, qn_snapshot **copies)
{
    const qn_field *transforms = qn_copy_transforms(from);
    QN_TRY(qn_points_of(ctx, from, copies));
    if (transforms && transforms->type == QN_MATRIX3 && transforms->meaning == QN_MEANING_TRANSFORM)
        return QN_OK;
    return qn_place_copies(ctx, *copies, as_placed, &(placed){from, transforms});
}

/* Gives `own` the detail attributes of the sources of `geo`, which would otherwise neither move nor come first in a
 * merge. `Cd` and `material` belong to their own geometry. */
static qn_status adopt_details(qn_context *ctx, const qn_snapshot *geo, qn_snapshot *own)
{
    for (int32_t i = 0; i < geo->instance_count; i++) {
        const qn_table *attribs = &geo->instances[i].source->attribs;
        for (const qn_field *attrib = attribs->fields; attrib < attribs->fields + attribs->count; attrib++)
            if (attrib->domain == QN_DETAIL && strcmp(attrib->name, "Cd") != 0 &&
                strcmp(attrib->name, "material") != 0 && !qn_lookup_attrib(own, attrib->name) &&
                !qn_table_find(&geo->instances[i].copies->attribs, QN_POINT, attrib->name))
                QN_TRY(qn_put_attrib(ctx, own, attrib));
    }
    return QN_OK;
}

qn_status qn_move_instanced(qn_context *ctx, const qn_snapshot *from, const qn_motion *motion, qn_snapshot **geo)
{
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_without_instances(ctx, from, &made));
    QN_TRY(adopt_details(ctx, from, made));
    if (motion->mirrors) {
        QN_OWNED qn_snapshot *inside_out = QN_TAKE(made);
        QN_TRY(qn_reverse_faces(ctx, inside_out, NULL, &made));
    }
    QN_TRY(qn_move_geometry(ctx, made, motion, (qn_column *[4]){0}));
    for (int32_t i = 0; i < from->instance_count; i++) {
        QN_OWNED qn_snapshot *copies = NULL;
        QN_TRY(movable_copies(ctx, from->instances[i].copies, &copies));
        QN_TRY(qn_move_geometry(ctx, copies, motion, (qn_column *[4]){0}));
        QN_TRY(qn_put_instances(ctx, made, &(qn_instances){from->instances[i].source, copies}));
    }
    *geo = QN_TAKE(made);
    return QN_OK;
}

/* Raises *reach to that of the set. */
static qn_status check_reach(qn_context *ctx, const qn_instances *set, float *reach)
{
    double own = qn_instances_reach(ctx, set);
    if (own < FLT_MAX) {
        *reach = fmaxf(*reach, (float)own);
        return QN_OK;
    }
    QN_TRY(qn_require_finite(ctx, set->source));
    QN_TRY(qn_require_finite(ctx, set->copies));
    return qn_fail(ctx, QN_ERROR_GEOMETRY, "the copies would reach too far for their positions to be finite");
}

/* An instance within a copy is one more copy of its source, and its place is found by copying its point. */
static qn_status add_nested(qn_context *ctx, const qn_instances *outer, qn_snapshot *geo)
{
    for (int32_t i = 0; i < outer->source->instance_count; i++) {
        const qn_instances *inner = &outer->source->instances[i];
        QN_OWNED qn_snapshot *places = NULL;
        QN_OWNED qn_snapshot *copies = NULL;
        QN_TRY(movable_copies(ctx, inner->copies, &places));
        QN_TRY(qn_expand_instances(ctx, &(qn_instances){places, outer->copies}, &copies));
        QN_TRY(check_reach(ctx, &(qn_instances){inner->source, copies}, &geo->reach));
        QN_TRY(qn_put_instances(ctx, geo, &(qn_instances){inner->source, copies}));
    }
    return QN_OK;
}

qn_status qn_make_copies(qn_context *ctx, const qn_instances *sets, int32_t count, bool as_instances, qn_snapshot **geo)
{
    QN_OWNED qn_snapshot *made = NULL;
    float reach = 0;
    QN_TRY(qn_snapshot_alloc(ctx, 0, 0, 0, &made));
    for (int32_t i = 0; i < count; i++) {
        QN_OWNED qn_snapshot *own = NULL;
        QN_TRY(qn_without_instances(ctx, sets[i].source, &own));
        QN_TRY(check_reach(ctx, &sets[i], &reach));
        QN_TRY(qn_put_instances(ctx, made, &(qn_instances){own, sets[i].copies}));
    }
    if (!as_instances) {
        QN_OWNED qn_snapshot *holder = QN_TAKE(made);
        const qn_snapshot *real;
        QN_TRY(qn_snapshot_expanded(ctx, holder, &real));
        QN_TRY(qn_snapshot_copy(ctx, real, &made));
    }
    made->reach = reach;
    for (int32_t i = 0; i < count; i++)
        QN_TRY(add_nested(ctx, &sets[i], made));
    *geo = QN_TAKE(made);
    return QN_OK;
}

/* Sets can be joined if their sources are equal and the same attributes land. Sources are compared by content, since
 * which are one object depends on how a loop was shared between threads. */
static qn_status key_of_set(qn_context *ctx, const qn_instances *set, qn_map *hashes, uint64_t *key)
{
    qn_map_entry *known = qn_map_put(hashes, qn_mix64((uintptr_t)set->source));
    if (known->number == 0)
        QN_TRY(qn_snapshot_hash(ctx, set->source, (uint64_t *)&known->number));
    *key = (uint64_t)known->number;
    const qn_table *attribs = &set->copies->attribs;
    for (const qn_field *attrib = attribs->fields; attrib < attribs->fields + attribs->count; attrib++)
        *key += qn_lands_on_copy(attrib) ? qn_mix64(attrib->id + attrib->type) : 0;
    *key |= 1;
    return QN_OK;
}

static void release_map(qn_map *map)
{
    qn_release(map->entries);
}

/* Gives each set's number under that of the first like it, sorted. */
static qn_status sort_sets(qn_context *ctx, const qn_instances *sets, int32_t count, uint64_t *order)
{
    __attribute__((cleanup(release_map))) qn_map hashes = {0}, firsts = {0};
    uint64_t *spare;
    QN_SCRATCH(ctx, spare, count);
    QN_TRY(qn_map_reserve(ctx, &hashes, count));
    QN_TRY(qn_map_reserve(ctx, &firsts, count));
    for (int32_t i = 0; i < count; i++) {
        uint64_t key = 1;
        if (count > 1)
            QN_TRY(key_of_set(ctx, &sets[i], &hashes, &key));
        qn_map_entry *first = qn_map_put(&firsts, key);
        first->number = first->number ? first->number : i + 1;
        order[i] = qn_pack_key((int32_t)first->number, i);
    }
    qn_sort_keys(order, spare, count);
    return QN_OK;
}

static qn_status join_sets(qn_context *ctx, const qn_instances *sets, const uint64_t *order, int32_t count,
                           qn_snapshot *geo)
{
    const qn_instances *first = &sets[(uint32_t)order[0]];
    if (count == 1)
        return qn_put_instances(ctx, geo, first);
    QN_OWNED qn_snapshot **parts = NULL;
    QN_OWNED qn_snapshot *copies = NULL;
    QN_TRY(qn_alloc_parts(ctx, count, &parts));
    for (int32_t i = 0; i < count; i++) {
        QN_TRY(movable_copies(ctx, sets[(uint32_t)order[i]].copies, &parts[i]));
        qn_remove_attribs_named(parts[i], "N");
    }
    QN_TRY(qn_merge_snapshots(ctx, (const qn_snapshot *const *)parts, count, &copies));
    return qn_put_instances(ctx, geo, &(qn_instances){first->source, copies});
}

static qn_status gather_sets(qn_context *ctx, const qn_snapshot *const *parts, int32_t part_count, int32_t count,
                             qn_snapshot *geo)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_instances *sets;
    uint64_t *order;
    QN_SCRATCH(ctx, sets, count);
    QN_SCRATCH(ctx, order, count);
    for (int32_t i = 0, next = 0; i < part_count; i++)
        for (int32_t k = 0; k < parts[i]->instance_count; k++)
            sets[next++] = parts[i]->instances[k];
    QN_TRY(sort_sets(ctx, sets, count, order));
    for (int32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && order[end] >> 32 == order[begin] >> 32)
            end++;
        QN_TRY(join_sets(ctx, sets, order + begin, end - begin, geo));
    }
    return QN_OK;
}

qn_status qn_merge_instanced(qn_context *ctx, const qn_snapshot *const *parts, int32_t count, qn_snapshot **geo)
{
    double sets = 0;
    for (int32_t i = 0; i < count; i++)
        sets += parts[i]->instance_count;
    if (sets == 0)
        return qn_merge_snapshots(ctx, parts, count, geo);
    QN_TRY(qn_check_count(ctx, sets, "sets of instances"));

    QN_OWNED qn_snapshot **own = NULL;
    QN_OWNED qn_snapshot *made = NULL;
    QN_TRY(qn_alloc_parts(ctx, count, &own));
    for (int32_t i = 0; i < count; i++) {
        QN_TRY(qn_without_instances(ctx, parts[i], &own[i]));
        QN_TRY(adopt_details(ctx, parts[i], own[i]));
    }
    QN_TRY(qn_merge_snapshots(ctx, (const qn_snapshot *const *)own, count, &made));
    QN_TRY(gather_sets(ctx, parts, count, (int32_t)sets, made));
    *geo = QN_TAKE(made);
    return QN_OK;
}
