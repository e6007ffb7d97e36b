/* meshoptimizer never moves a node where three seams meet, so with many seams it would stop short of the target, or
 * ruin whatever has none. Here seams are given up one rank at a time, when keeping them costs too much of the shape. */
#include "base/map.h"
#include "base/numbering.h"
#include "base/random.h"
#include "extras/extras.h"
#include "extras/reduce/surface.h"

#include <float.h>

/* Seams are always worth this error, as a part of the surface's size, and otherwise a multiple of the error without. */
static const float worth[QN_NO_SEAMS] = {
    [QN_SHADING_SEAMS] = 0.002F, [QN_OTHER_SEAMS] = 0.005F, [QN_UV_SEAMS] = 0.02F, [QN_MATERIAL_SEAMS] = 0.03F};
#define WORTH_IN_ERRORS 3

enum { MOST_COMPARED = 64, MOST_RETRIES = 4 };

static void start_over(const qn_surface *s, qn_reduced *reduced)
{
    reduced->count = s->count;
    qn_count_up(reduced->corners, 0, 3 * s->count);
}

static qn_status find_error_without_seams(qn_context *ctx, const qn_surface *s, int32_t target, float *error)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_reduced trial;
    QN_SCRATCH(ctx, trial.corners, 3 * (size_t)s->count);
    start_over(s, &trial);
    QN_TRY(qn_mark_seams(ctx, s, QN_NO_SEAMS));
    return qn_simplify(ctx, s, target, FLT_MAX, &trial, error);
}

static bool can_move(const qn_surface *s, int32_t node)
{
    const int32_t *ring = s->rings.corners + s->rings.firsts[node];
    int32_t count = s->rings.firsts[node + 1] - s->rings.firsts[node], other = 0;
    for (int32_t i = 1; i < count; i++) {
        if (s->keys[ring[i]] == s->keys[ring[0]] || s->keys[ring[i]] == s->keys[ring[other]])
            continue;
        if (other > 0)
            return false;
        other = i;
    }
    return count > 0;
}

/* A node that moves takes two triangles with it, at most. */
static bool could_lose(const qn_surface *s, int32_t triangles)
{
    for (int32_t node = 0; node < s->geo->topology->point_count && triangles > 0; node++)
        triangles -= 2 * can_move(s, node);
    return triangles <= 0;
}

static qn_status keep_seams(qn_context *ctx, const qn_surface *s, qn_seam_rank rank, int32_t target, float limit,
                            qn_reduced *reduced)
{
    QN_TRY(qn_mark_seams(ctx, s, rank));
    if (rank < QN_NO_SEAMS && !could_lose(s, reduced->count - target))
        return QN_OK;
    return qn_simplify(ctx, s, target, limit, reduced, &(float){0});
}

/* *rank is the first that was kept. */
static qn_status collapse(qn_context *ctx, const qn_surface *s, int32_t target, qn_reduced *reduced, qn_seam_rank *rank)
{
    float least = -1;
    start_over(s, reduced);
    for (*rank = 0; *rank < QN_NO_SEAMS; ++*rank) {
        if (!qn_may_have_seams(s, *rank))
            continue;
        if (least < 0) {
            QN_TRY(keep_seams(ctx, s, *rank, target, worth[*rank], reduced));
            if (reduced->count <= target)
                return QN_OK;
            QN_TRY(find_error_without_seams(ctx, s, target, &least));
            if (WORTH_IN_ERRORS * least <= worth[*rank])
                continue;
            start_over(s, reduced);
        }
        QN_TRY(keep_seams(ctx, s, *rank, target, fmaxf(worth[*rank], WORTH_IN_ERRORS * least), reduced));
        if (reduced->count <= target)
            return QN_OK;
    }
    return keep_seams(ctx, s, QN_NO_SEAMS, target, FLT_MAX, reduced);
}

/* The same from whichever corner it starts, and never zero. */
static uint64_t triangle_key(const qn_surface *s, int32_t a, int32_t b, int32_t c)
{
    uint64_t x = (uint64_t)s->nodes[a], y = (uint64_t)s->nodes[b], z = (uint64_t)s->nodes[c];
    return (qn_mix64(x << 32 | y) + qn_mix64(y << 32 | z) + qn_mix64(z << 32 | x)) | 1;
}

static bool was_two_sided(const qn_surface *s, int32_t node)
{
    const int32_t *ring = s->rings.corners + s->rings.firsts[node];
    int32_t count = QN_MIN(s->rings.firsts[node + 1] - s->rings.firsts[node], MOST_COMPARED);
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < i; k++) {
            int32_t a = ring[i] / 3 * 3, b = ring[k] / 3 * 3;
            if (triangle_key(s, a, a + 1, a + 2) == triangle_key(s, b + 2, b + 1, b))
                return true;
        }
    return false;
}

/* Where something thin has collapsed, two triangles lie back to back. Without both, what was closed still is. */
static qn_status remove_fins(qn_context *ctx, const qn_surface *s, qn_reduced *reduced)
{
    qn_map waiting = {0};
    QN_TRY(qn_map_reserve(ctx, &waiting, reduced->count));
    int32_t(*triangles)[3] = (int32_t(*)[3])reduced->corners, kept = 0;
    for (int32_t t = 0; t < reduced->count; t++) {
        int32_t *own = triangles[t];
        qn_map_entry *back = qn_map_find(&waiting, triangle_key(s, own[2], own[1], own[0]));
        if (back && !was_two_sided(s, s->nodes[own[0]])) {
            own[0] = triangles[back->number][0] = -1;
            qn_map_remove(&waiting, back);
        } else {
            qn_map_put(&waiting, triangle_key(s, own[0], own[1], own[2]))->number = t;
        }
    }
    qn_release(waiting.entries);
    for (int32_t t = 0; t < reduced->count; t++)
        if (triangles[t][0] >= 0)
            memmove(triangles[kept++], triangles[t], sizeof *triangles);
    reduced->count = kept;
    return QN_OK;
}

/* Thin parts vanish many triangles at a time, so a result may fall far short, or be empty. A higher aim then does
 * better. */
static qn_status come_close(qn_context *ctx, const qn_surface *s, int32_t target, qn_reduced *best,
                            qn_seam_rank *best_rank)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_reduced trial;
    QN_SCRATCH(ctx, trial.corners, 3 * (size_t)s->count);
    qn_seam_rank rank = QN_NO_SEAMS;
    int32_t aim = QN_MAX(target, 2), low = aim, high = s->count;
    for (int32_t retries = 0; retries <= MOST_RETRIES; retries += best->count > 0) {
        QN_TRY(collapse(ctx, s, aim, &trial, &rank));
        if (aim < s->count)
            QN_TRY(remove_fins(ctx, s, &trial));
        if (best->count == 0 || (trial.count > best->count && trial.count <= target)) {
            memcpy(best->corners, trial.corners, 3 * (size_t)trial.count * sizeof *trial.corners);
            best->count = trial.count;
            *best_rank = rank;
        }
        if (aim >= s->count || (best->count > 0 && best->count >= target - target / 20 - 1))
            break;
        *(trial.count > target ? &high : &low) = aim;
        aim = QN_MIN(low + 1 + 2 * QN_MAX(target - best->count, best->count ? 0 : low / 2), (low + high + 1) / 2);
    }
    return rank == *best_rank ? QN_OK : qn_mark_seams(ctx, s, *best_rank);
}

qn_status qn_reduce(qn_context *ctx, const qn_snapshot *source, const uint8_t *faces, int32_t target, qn_snapshot **geo)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_surface surface;
    qn_reduced reduced = {0};
    qn_seam_rank rank = QN_NO_SEAMS;
    QN_TRY(qn_gather_surface(ctx, source, faces, &surface));
    QN_SCRATCH(ctx, reduced.corners, 3 * (size_t)surface.count);
    QN_TRY(come_close(ctx, &surface, target, &reduced, &rank));
    if (reduced.count > target + target / 20)
        qn_warn(ctx, "reduce stopped at %d triangles, not %d: the rest are needed to hold the surface together",
                reduced.count, target);
    QN_TRY(qn_unfold(ctx, &surface, &reduced, rank <= QN_UV_SEAMS || !qn_may_have_seams(&surface, QN_UV_SEAMS)));
    return qn_rebuild_reduced(ctx, &surface, faces, &reduced, rank, geo);
}
