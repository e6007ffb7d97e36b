#include "ops/boolean/depths.h"

static int32_t sum_of_steps(const qn_arrangement *a, int32_t line, double up_to_ratio)
{
    int32_t sum = 0;
    for (int32_t i = a->stop_offsets[line]; i < a->stop_offsets[line + 1] && a->stops[i].ratio.high <= up_to_ratio; i++)
        sum += a->stops[i].step;
    return sum;
}

/* From one side to the next, over the seams that end in the corner between them. */
static int32_t step_round_corner(const qn_arrangement *a, int32_t triangle, int32_t corner)
{
    int32_t step = 0;
    for (int32_t i = a->seam_offsets[triangle]; i < a->seam_offsets[triangle + 1]; i++) {
        const qn_seam *seam = &a->seams[a->seams_by_triangle[i]];
        int32_t side = seam->triangles[1] == triangle, weight = a->weights[seam->triangles[1 - side]];
        for (int32_t end = 0; end < 2; end++)
            if (seam->places[end].corners[side] == 1 << corner)
                step += end != side ? weight : -weight;
    }
    return step;
}

static void go_round(const qn_arrangement *a, int32_t side, int32_t depth, int32_t *depths)
{
    int32_t triangle = side / 3;
    for (int32_t i = 0; i < 3; i++) {
        int32_t next = (side + 1) % 3;
        depths[side] = depth;
        depth += sum_of_steps(a, side, INFINITY) + step_round_corner(a, triangle, next);
        side = 3 * triangle + next;
    }
}

/* Triangles that hang together by twins. Their depths count from the first side of the first. */
typedef struct sheets {
    int32_t *of_triangle; /* counting from 1 */
    int32_t *firsts;
    int32_t count;
} sheets;

static qn_status spread(qn_context *ctx, const qn_arrangement *a, sheets *s, int32_t *depths)
{
    int32_t *queue;
    QN_SCRATCH(ctx, queue, a->triangle_count);
    for (int32_t first = 0, done = 0, queued = 0; first < a->triangle_count; first++) {
        if (s->of_triangle[first] || a->weights[first] == 0)
            continue;
        s->firsts[s->count++] = queue[queued++] = first;
        s->of_triangle[first] = s->count;
        for (go_round(a, 3 * first, 0, depths); done < queued; done++) {
            if (done % QN_GRAIN == 0)
                QN_TRY(qn_check_budget(ctx));
            for (int32_t side = 3 * queue[done]; side < 3 * queue[done] + 3; side++) {
                int32_t twin = a->twins[side];
                if (twin < 0 || s->of_triangle[twin / 3])
                    continue;
                go_round(a, twin, depths[side] + sum_of_steps(a, side, INFINITY), depths);
                s->of_triangle[twin / 3] = s->count;
                queue[queued++] = twin / 3;
            }
        }
    }
    return QN_OK;
}

/* A ray along an axis would pass through every shell of a row, which takes time by the square of their number. */
static const qn_vec3 slant = {0.6931F, 0.5410F, 0.4765F};

static qn_dvec3 halfway(qn_dvec3 a, qn_dvec3 b)
{
    return (qn_dvec3){floor((a.x + b.x) / 2), floor((a.y + b.y) / 2), floor((a.z + b.z) / 2)};
}

static qn_dvec3 place_within(const qn_shaken_triangle *t)
{
    return halfway(halfway(t->at[0], t->at[1]), t->at[2]);
}

static int32_t step_through(const qn_arrangement *a, int32_t triangle, qn_dvec3 from, qn_dvec3 to)
{
    const qn_shaken_triangle t = qn_shaken_triangle_of(&a->shaken, triangle);
    return a->weights[triangle] ? a->weights[triangle] * qn_shaken_passage(&t, from, to) : 0;
}

/* From far along `slant` to a place within the triangle, from there to the middle of its first side, and back along
 * that. */
static int32_t first_depth(const qn_arrangement *a, int32_t triangle, const int32_t *ahead, int32_t count)
{
    const qn_shaken_triangle t = qn_shaken_triangle_of(&a->shaken, triangle);
    const qn_dvec3 within = place_within(&t);
    const qn_dvec3 far = qn_dvec3_add_scaled(within, qn_dvec3_of(slant), 2 * QN_BEYOND_SHAKEN); /* whole numbers */
    int32_t depth = qn_shaken_height(&t, far).high < 0 ? -a->weights[triangle] : 0;
    for (int32_t i = 0; i < count; i++)
        depth += ahead[i] == triangle ? 0 : step_through(a, ahead[i], far, within);
    for (int32_t i = a->seam_offsets[triangle]; i < a->seam_offsets[triangle + 1]; i++)
        depth += step_through(a, qn_across_seam(&a->seams[a->seams_by_triangle[i]], triangle), within,
                              halfway(t.at[0], t.at[1]));
    return depth - sum_of_steps(a, 3 * triangle, 1);
}

static qn_status sound_sheets(qn_context *ctx, const qn_arrangement *a, const sheets *s, int32_t *depths)
{
    qn_ray *rays;
    int32_t *offsets;
    QN_SCRATCH(ctx, rays, s->count);
    QN_SCRATCH(ctx, offsets, s->count);
    for (int32_t i = 0; i < s->count; i++) {
        const qn_shaken_triangle t = qn_shaken_triangle_of(&a->shaken, s->firsts[i]);
        const qn_vec3 p = qn_vec3_of(qn_dvec3_scale(place_within(&t), a->shaken.unit));
        rays[i] = (qn_ray){.origin = {p.x, p.y, p.z}, .direction = {slant.x, slant.y, slant.z}};
    }
    QN_OWNED qn_lists *ahead = NULL;
    QN_TRY(qn_bvh_ray_candidates_many(ctx, a->tree, rays, s->count, &ahead));
    for (int32_t i = 0; i < s->count; i++) {
        const int32_t *list = ahead->offsets + i;
        offsets[i] = first_depth(a, s->firsts[i], (const int32_t *)ahead->items + list[0], list[1] - list[0]);
        QN_TRY(qn_check_budget(ctx));
    }
    for (int32_t side = 0; side < 3 * a->triangle_count; side++)
        depths[side] = a->weights[side / 3] ? depths[side] + offsets[s->of_triangle[side / 3] - 1] : 0;
    return QN_OK;
}

/* Every seam has an end on a side. */
static void pass_to_seams(const qn_arrangement *a, int32_t *depths)
{
    for (int32_t i = 0, depth = 0; i < a->stop_offsets[qn_line_of_seam(a, 0)]; depth += a->stops[i++].step) {
        const qn_stop *stop = &a->stops[i];
        const qn_seam *seam = &a->seams[stop->seam];
        int32_t line = qn_line_of_seam(a, stop->seam), pierced = qn_across_seam(seam, stop->line / 3);
        depth = i == a->stop_offsets[stop->line] ? depths[stop->line] : depth;
        if (stop->step == 0)
            continue;
        depths[line] = stop->step == a->weights[pierced] ? depth : depth + stop->step;
        depths[line] -= stop->node == seam->ends[1] ? sum_of_steps(a, line, INFINITY) : 0;
    }
}

qn_status qn_find_depths(qn_context *ctx, const qn_arrangement *a, int32_t *depths)
{
    QN_SCRATCH_SCOPE(ctx);
    sheets s = {0};
    QN_SCRATCH_ZEROS(ctx, s.of_triangle, a->triangle_count);
    QN_SCRATCH(ctx, s.firsts, a->triangle_count);
    QN_TRY(spread(ctx, a, &s, depths));
    QN_TRY(sound_sheets(ctx, a, &s, depths));
    pass_to_seams(a, depths);
    return QN_OK;
}
