/* The natives that search primitives. */
#include "lang/library/attribs.h"
#include "lang/library/spatial/patches.h"
#include "lang/library/spatial/targets.h"
#include "spatial/closest.h"
#include "spatial/ray.h"
#include "spatial/scout.h"

#include <float.h>

enum { PER_SEARCH = 2000 }; /* rough nanoseconds */

static const qn_hit miss = {.prim = -1};

static qn_status find_uv(qn_machine *m, qn_call *call, const qn_target *target, const qn_hit *hit, qn_vec3 *uvw)
{
    *uvw = (qn_vec3){0};
    if (hit->prim < 0)
        return QN_OK;
    qn_patch patch = qn_patch_of(target->geo, target->triangles, hit->prim);
    qn_patch_plane plane;
    if (qn_patch_is_fan(&patch))
        QN_TRY(qn_lend_plane(m, call, target->geo, &patch, &plane));
    qn_uv uv = qn_patch_locate(&patch, hit);
    *uvw = (qn_vec3){uv.u, uv.v, 0};
    return QN_OK;
}

/* The rows of a call that finds one place, before the primitive that it returns. `_locate` takes the first ones. */
enum { TARGET, FACE, VERTICES, WEIGHTS = VERTICES + 3, HIT_ROWS = WEIGHTS + 3 };
enum {
    DISTANCE = HIT_ROWS,
    POSITION,
    ORIGIN = POSITION + 3,
    REACH = ORIGIN + 3,
    DIRECTION = REACH,
    FARTHEST = DIRECTION + 3
};

static void give_hit(const qn_call *call, const qn_target *target, int32_t lane, const qn_hit *hit)
{
    qn_ints(call, FACE)[lane] = hit->prim;
    for (int32_t i = 0; i < 3; i++)
        qn_ints(call, VERTICES + i)[lane] = hit->vertices[i];
    qn_set_vector(call, WEIGHTS, lane, qn_vec3_at(hit->weights));
    qn_floats(call, DISTANCE)[lane] = hit->distance;
    qn_set_vector(call, POSITION, lane, qn_vec3_at(hit->position));
    qn_ints(call, call->row_count - 1)[lane] = qn_target_number(target, hit->prim);
}

static qn_hit take_hit(const qn_call *call, int32_t lane)
{
    qn_hit hit = {.prim = qn_ints(call, FACE)[lane]};
    for (int32_t i = 0; i < 3; i++) {
        hit.vertices[i] = qn_ints(call, VERTICES + i)[lane];
        hit.weights[i] = qn_floats(call, WEIGHTS + i)[lane];
    }
    return hit;
}

/* Locating reads a chain of arrays. Each pass starts one link of it for all the lanes. */
QN_INLINE void prefetch_patches(const qn_call *call, const qn_target *target, qn_party party)
{
    const qn_topology *topology = target->geo->topology;
    const int32_t *faces = qn_ints(call, FACE), *vertices = qn_ints(call, VERTICES);
    for (const uint8_t *lane = party.lanes; lane < party.lanes + party.count; lane++) {
        __builtin_prefetch(topology->offsets + QN_MAX(faces[*lane], 0));
        __builtin_prefetch(topology->vertex_points + QN_MAX(vertices[*lane], 0));
    }
    for (const uint8_t *lane = party.lanes; lane < party.lanes + party.count; lane++) {
        if (faces[*lane] < 0)
            continue;
        qn_patch patch = qn_patch_of(target->geo, target->triangles, faces[*lane]);
        __builtin_prefetch(patch.triangles);
        __builtin_prefetch(patch.positions + patch.points[0]);
        __builtin_prefetch(patch.positions + patch.points[patch.size / 2]);
    }
}

static qn_status locate_hits(qn_machine *m, qn_call *call, const qn_target *target, qn_party party)
{
    if (target->bvh)
        prefetch_patches(call, target, party);
    for (const uint8_t *lane = party.lanes; lane < party.lanes + party.count; lane++) {
        qn_hit hit = take_hit(call, *lane);
        qn_vec3 uvw;
        QN_TRY(find_uv(m, call, target, &hit, &uvw));
        qn_set_vector(call, HIT_ROWS, *lane, uvw);
    }
    return QN_OK;
}

QN_NATIVE(surface_locate)
{
    return qn_serve_targets(m, call, locate_hits);
}

/* A block: what one machine has lost for want of a tree's discs, and once that has paid for them, the discs. */
typedef struct account {
    qn_bvh *bvh; /* a reference, so that no other tree gets its address */
    double needless_steps;
    qn_node_discs *discs;
} account;

static void finalize_account(void *block)
{
    const account *a = block;
    qn_release(a->bvh);
    qn_release(a->discs);
}

static uint64_t account_key(const qn_machine *m, const qn_bvh *bvh)
{
    return qn_cache_key("discs", qn_mix64((uintptr_t)m) ^ (uintptr_t)bvh);
}

static qn_status charge_account(qn_machine *m, const qn_bvh *bvh, double needless_steps)
{
    account *a = qn_cache_find(m, account_key(m, bvh));
    QN_OWNED account *opened = NULL;
    if (!a) {
        QN_TRY_ALLOC(opened, qn_alloc_object(m->ctx, sizeof *opened, finalize_account));
        opened->bvh = qn_retain(bvh);
        QN_TRY(qn_cache_add(m, account_key(m, bvh), a = opened));
    }
    if (!qn_discs_may_pay(bvh, a->needless_steps += needless_steps))
        return QN_OK;
    QN_OWNED qn_node_discs *discs = NULL;
    QN_NEW(m->ctx, discs, bvh->hierarchy->node_count);
    QN_TRY(QN_PICK(bvh->simd, qn_bvh_fit_discs)(m->ctx, bvh, discs));
    a->discs = QN_TAKE(discs);
    return QN_OK;
}

static qn_status find_closest(qn_machine *m, qn_call *call, const qn_target *target, qn_party party)
{
    const qn_bvh *bvh = target->bvh;
    qn_vec3 places[QN_BATCH];
    for (int32_t i = 0; i < party.count; i++)
        places[i] = qn_get_vector(call, ORIGIN, party.lanes[i]);
    if (bvh && party.count > 0)
        QN_PICK(bvh->simd, qn_bvh_scout)(bvh, places, party.count);
    const account *a = qn_cache_find(m, account_key(m, bvh));
    qn_closest_series series = {bvh, .left_out = target->left_out, .discs = a ? a->discs : NULL};
    for (int32_t i = 0; i < party.count; i++) {
        float reach = qn_floats(call, REACH)[party.lanes[i]];
        qn_hit hit = miss;
        if (bvh && reach >= 0 && qn_vec3_is_finite(places[i])) {
            QN_PICK(bvh->simd, qn_bvh_closest_place)
            (&series, places[i], QN_MAX(reach, FLT_TRUE_MIN), &hit);
            /* One query can be long: from the middle of a sphere it looks at all of it. */
            qn_spend(m, PER_SEARCH + bvh->hierarchy->item_count / 256);
        }
        give_hit(call, target, party.lanes[i], &hit);
        QN_TRY(qn_poll(m));
    }
    double needless = qn_needless_steps((double)series.steps, party.count);
    return bvh && needless > 0 && !series.discs ? charge_account(m, bvh, needless) : QN_OK;
}

QN_NATIVE(surface_closest)
{
    return qn_serve_targets(m, call, find_closest);
}

/* Returns false if the ray can hit nothing. */
static bool aim(const qn_target *target, qn_vec3 from, qn_vec3 along, qn_ray *ray)
{
    float length = (float)sqrt(qn_squared_distance(along, (qn_vec3){0}));
    *ray = (qn_ray){{from.x, from.y, from.z}, {along.x, along.y, along.z}, length};
    return target->bvh && length > 0 && qn_vec3_is_finite(from) && qn_vec3_is_finite(along);
}

qn_status qn_cast_through_target(qn_machine *m, const qn_target *target, const qn_ray *ray, qn_hit **hits,
                                 int32_t *count)
{
    for (int32_t capacity = 32;; capacity = *count) {
        QN_SCRATCH(m->ctx, *hits, capacity);
        *count = QN_PICK(target->bvh->simd, qn_cast_through)(target->bvh, ray, *hits, capacity);
        qn_spend(m, PER_SEARCH + 100 * (int64_t)*count);
        if (*count <= capacity)
            break;
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < *count; i++)
        if ((*hits)[i].prim != target->left_out)
            (*hits)[kept++] = (*hits)[i];
    *count = kept;
    return qn_poll(m);
}

static qn_status choose_among_all(qn_machine *m, const qn_call *call, const qn_target *target, int32_t lane,
                                  const qn_ray *ray)
{
    QN_SCRATCH_SCOPE(m->ctx);
    qn_hit *hits;
    int32_t count;
    QN_TRY(qn_cast_through_target(m, target, ray, &hits, &count));
    count = qn_ints(call, FARTHEST)[lane] ? count : QN_MIN(count, 1);
    while (count > 1 && hits[count - 2].distance == hits[count - 1].distance)
        count--;
    give_hit(call, target, lane, count > 0 ? &hits[count - 1] : &miss);
    return QN_OK;
}

static qn_status cast_rays(qn_machine *m, qn_call *call, const qn_target *target, qn_party party)
{
    qn_ray *rays;
    qn_hit *hits;
    uint8_t lanes[QN_BATCH];
    int32_t count = 0;
    QN_SCRATCH(m->ctx, rays, party.count);
    QN_SCRATCH(m->ctx, hits, party.count);
    for (const uint8_t *lane = party.lanes; lane < party.lanes + party.count; lane++) {
        if (!aim(target, qn_get_vector(call, ORIGIN, *lane), qn_get_vector(call, DIRECTION, *lane), &rays[count]))
            give_hit(call, target, *lane, &miss);
        else if (qn_ints(call, FARTHEST)[*lane] || target->left_out >= 0)
            QN_TRY(choose_among_all(m, call, target, *lane, &rays[count]));
        else
            lanes[count++] = *lane;
    }
    if (count > 0)
        QN_TRY(count == 1 ? qn_bvh_raycast(target->bvh, rays, hits)
                          : qn_bvh_raycast_many(m->ctx, target->bvh, rays, count, hits));
    qn_spend(m, (int64_t)PER_SEARCH * count);
    for (int32_t i = 0; i < count; i++)
        give_hit(call, target, lanes[i], &hits[i]);
    return QN_OK;
}

QN_NATIVE(surface_cast)
{
    return qn_serve_targets(m, call, cast_rays);
}

/* Drops each hit that is within `gap` of the last one kept, and returns how many are left. */
static int32_t merge_hits(qn_hit *hits, int32_t count, float gap)
{
    int32_t kept = QN_MIN(count, 1);
    for (int32_t i = 1; i < count; i++)
        if (!(hits[i].distance - hits[kept - 1].distance <= gap))
            hits[kept++] = hits[i];
    return kept;
}

static qn_status list_hits(qn_machine *m, qn_call *call, const qn_target *target, int32_t lane)
{
    enum { FROM = TARGET + 1, ALONG = FROM + 3, GAP = ALONG + 3, POSITIONS, PRIMS, UVWS, COUNT };
    QN_SCRATCH_SCOPE(m->ctx);
    qn_ray ray;
    qn_hit *hits = NULL;
    int32_t count = 0;
    if (aim(target, qn_get_vector(call, FROM, lane), qn_get_vector(call, ALONG, lane), &ray)) {
        QN_TRY(qn_cast_through_target(m, target, &ray, &hits, &count));
        count = merge_hits(hits, count, qn_floats(call, GAP)[lane]);
    }
    qn_ints(call, COUNT)[lane] = count;

    qn_list *positions = &qn_lists_at(call, POSITIONS)[lane], *prims = &qn_lists_at(call, PRIMS)[lane];
    qn_list *uvws = &qn_lists_at(call, UVWS)[lane];
    QN_TRY(qn_list_start(m, positions, 3 * (int64_t)count));
    QN_TRY(qn_list_start(m, prims, count));
    QN_TRY(qn_list_start(m, uvws, 3 * (int64_t)count));
    for (ptrdiff_t i = 0; i < count; i++) {
        qn_vec3 uvw;
        QN_TRY(find_uv(m, call, target, &hits[i], &uvw));
        memcpy(positions->own + 3 * i, hits[i].position, sizeof hits[i].position);
        prims->own[i] = qn_target_number(target, hits[i].prim);
        memcpy(uvws->own + 3 * i, &uvw, sizeof uvw);
    }
    return QN_OK;
}

static qn_status list_hits_of_each(qn_machine *m, qn_call *call, const qn_target *target, qn_party party)
{
    for (int32_t i = 0; i < party.count; i++)
        QN_TRY(list_hits(m, call, target, party.lanes[i]));
    return QN_OK;
}

QN_NATIVE(surface_cast_all)
{
    return qn_serve_targets(m, call, list_hits_of_each);
}

/* Turns the target's numbers into the input's, and returns how many are left. */
static int32_t renumber(const qn_target *target, int32_t *prims, int32_t count)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (prims[i] != target->left_out)
            prims[kept++] = qn_target_number(target, prims[i]);
    return kept;
}

static qn_status list_in_box(qn_machine *m, qn_call *call, const qn_target *target, qn_party party)
{
    enum { LOW = TARGET + 1, HIGH = LOW + 3, PRIMS = HIGH + 3 };
    for (const uint8_t *lane = party.lanes; lane < party.lanes + party.count; lane++) {
        qn_box box;
        for (int32_t axis = 0; axis < 3; axis++) {
            float low = qn_floats(call, LOW + axis)[*lane], high = qn_floats(call, HIGH + axis)[*lane];
            box.min[axis] = low < -FLT_MAX ? -FLT_MAX : low;
            box.max[axis] = high > FLT_MAX ? FLT_MAX : high;
        }
        qn_list *prims = &qn_lists_at(call, PRIMS)[*lane];
        qn_found found = {.count = 32};
        qn_status status;
        do {
            QN_TRY(qn_list_start(m, prims, found.count));
            found = (qn_found){prims->own, found.count, 0};
            status = target->bvh ? qn_bvh_overlap_box(target->bvh, &box, &found) : QN_OK;
        } while (status == QN_ERROR_TOO_SMALL);
        prims->size = renumber(target, prims->own, found.count);
        qn_spend(m, PER_SEARCH + 50 * (int64_t)found.count);
        QN_TRY(qn_poll(m));
    }
    return QN_OK;
}

QN_NATIVE(surface_in_box)
{
    return qn_serve_targets(m, call, list_in_box);
}
