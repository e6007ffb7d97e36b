#include "ops/boolean/arrangement.h"

#include "base/sort.h"

#include <float.h>

enum { ALONE = -1, CROWDED = -2 }; /* in `twins` */

/* Seams */

/* Of two triangles whose boxes touch. */
typedef struct meeting {
    uint8_t shared;     /* corners of the first */
    qn_place places[2]; /* of the ends of their seam; zero if they have none */
} meeting;

typedef struct pairing {
    const qn_shaken *shaken;
    const qn_pair *pairs;
    meeting *meetings;
    int32_t count;
} pairing;

static qn_status build_tree(qn_context *ctx, qn_arrangement *a)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_box *boxes;
    QN_SCRATCH(ctx, boxes, a->triangle_count);
    for (int32_t i = 0; i < a->triangle_count; i++) {
        const qn_triangle t = qn_triangle_of(a->shaken.solid, i);
        boxes[i] = qn_box_of_corners(t.at);
        for (int32_t axis = 0; axis < 3; axis++) {
            boxes[i].min[axis] = (float)QN_MAX(boxes[i].min[axis] - a->shaken.rounding, -FLT_MAX);
            boxes[i].max[axis] = (float)QN_MIN(boxes[i].max[axis] + a->shaken.rounding, FLT_MAX);
        }
    }
    return qn_bvh_create_boxes(ctx, boxes, a->triangle_count, &a->tree);
}

static meeting meet(const qn_shaken *shaken, qn_pair pair)
{
    const qn_triangle first = qn_triangle_of(shaken->solid, pair.first);
    const qn_triangle second = qn_triangle_of(shaken->solid, pair.second);
    const qn_place corner = {{qn_shared_corners(&first, &second), qn_shared_corners(&second, &first)}};
    const meeting apart = {.shared = corner.corners[0]};
    if (__builtin_popcount(apart.shared) > 1)
        return apart;
    const qn_shaken_triangle both[2] = {qn_shaken_triangle_of(shaken, pair.first),
                                        qn_shaken_triangle_of(shaken, pair.second)};
    if (!qn_shaken_straddles(&both[0], corner.corners[0], &both[1]) ||
        !qn_shaken_straddles(&both[1], corner.corners[1], &both[0]))
        return apart;
    meeting m = {apart.shared, {corner, corner}};
    int32_t ends = apart.shared != 0;
    for (int32_t i = 0; i < 6; i++) {
        int32_t side = i / 3, from = i % 3, to = (i + 1) % 3, edge = 1 << from | 1 << to;
        int32_t step = edge & corner.corners[side]
                           ? 0
                           : qn_shaken_passage(&both[1 - side], both[side].at[from], both[side].at[to]);
        if (step != 0)
            m.places[(step > 0) == (side == 0)] = qn_place_at(side, edge, QN_INSIDE);
        ends += step != 0;
    }
    return ends == 2 && m.places[0].corners[0] && m.places[1].corners[0] ? m : apart;
}

static void meet_pairs(void *user, qn_chunk chunk)
{
    const pairing *p = user;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        p->meetings[i] = meet(p->shaken, p->pairs[i]);
}

/* The side of a triangle that runs from one point to another, or -1. */
static int32_t side_between(const qn_triangle *t, int32_t from, int32_t to)
{
    for (int32_t i = 0; i < 3; i++)
        if (t->points[i] == from && t->points[(i + 1) % 3] == to)
            return i;
    return -1;
}

/* The side that has two corners, given as bits. */
static int32_t side_with(int32_t corners)
{
    return corners == 3 ? 0 : corners == 6 ? 1 : 2;
}

/* No shake can part triangles that have the same points. */
static void weigh_triangles(const qn_arrangement *a, const pairing *p)
{
    const qn_operand *solid = a->shaken.solid;
    for (int32_t i = 0; i < a->triangle_count; i++) {
        const qn_triangle t = qn_triangle_of(solid, i);
        a->weights[i] = t.points[0] != t.points[1] && t.points[1] != t.points[2] && t.points[2] != t.points[0];
    }
    for (int32_t i = 0; i < p->count; i++) {
        if (p->meetings[i].shared != QN_INSIDE)
            continue;
        const qn_triangle first = qn_triangle_of(solid, p->pairs[i].first);
        const qn_triangle second = qn_triangle_of(solid, p->pairs[i].second);
        int32_t *kept = &a->weights[p->pairs[i].first], *copy = &a->weights[p->pairs[i].second];
        if (qn_shared_corners(&second, &first) == QN_INSIDE) {
            *kept += side_between(&second, first.points[0], first.points[1]) >= 0 ? *copy : -*copy;
            *copy = 0;
        }
    }
}

static void pair_sides(const qn_arrangement *a, qn_pair pair, int32_t shared)
{
    const qn_triangle first = qn_triangle_of(a->shaken.solid, pair.first);
    const qn_triangle second = qn_triangle_of(a->shaken.solid, pair.second);
    int32_t own = side_with(shared), other = side_with(qn_shared_corners(&second, &first));
    const int32_t sides[2] = {3 * pair.first + own, 3 * pair.second + other};
    for (int32_t i = 0; i < 2; i++)
        a->twins[sides[i]] =
            a->twins[sides[i]] == ALONE && first.points[own] != second.points[other] ? sides[1 - i] : CROWDED;
}

static qn_status list_seams(qn_context *ctx, qn_arrangement *a, const pairing *p)
{
    int32_t most = 0;
    for (int32_t i = 0; i < p->count; i++)
        most += p->meetings[i].places[0].corners[0] != 0;
    QN_TRY(qn_check_count(ctx, 2.0 * most + 3.0 * a->triangle_count, "crossings"));
    QN_SCRATCH(ctx, a->seams, most);
    QN_SCRATCH(ctx, a->twins, 3 * a->triangle_count);
    qn_parallel_fill(ctx, a->twins, &(int32_t){ALONE}, sizeof(int32_t), 3 * a->triangle_count);
    for (int32_t i = 0; i < p->count; i++) {
        const meeting *m = &p->meetings[i];
        const qn_pair pair = p->pairs[i];
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        if (a->weights[pair.first] == 0 || a->weights[pair.second] == 0)
            continue;
        if (m->places[0].corners[0])
            a->seams[a->seam_count++] = (qn_seam){{pair.first, pair.second}, .places = {m->places[0], m->places[1]}};
        else if (__builtin_popcount(m->shared) == 2)
            pair_sides(a, pair, m->shared);
    }
    return QN_OK;
}

static qn_status find_seams(qn_context *ctx, qn_arrangement *a)
{
    QN_OWNED qn_lists *pairs = NULL;
    QN_OWNED meeting *meetings = NULL;
    QN_TRY(qn_bvh_pairs_threaded(ctx, a->tree, NULL, &pairs));
    QN_NEW(ctx, meetings, pairs->item_count);
    pairing p = {&a->shaken, pairs->items, meetings, pairs->item_count};
    QN_TRY(qn_parallel_for(ctx, p.count, QN_GRAIN / 4, meet_pairs, &p));
    QN_SCRATCH(ctx, a->weights, a->triangle_count);
    weigh_triangles(a, &p);
    return list_seams(ctx, a, &p);
}

/* Those of one triangle ascend by the other. */
static qn_status group_seams(qn_context *ctx, qn_arrangement *a)
{
    QN_SCRATCH_ZEROS(ctx, a->seam_offsets, a->triangle_count + 2);
    QN_SCRATCH(ctx, a->seams_by_triangle, 2 * a->seam_count);
    int32_t *cursors = a->seam_offsets + 1; /* each ends at the next triangle's start */
    for (int32_t i = 0; i < 2 * a->seam_count; i++)
        cursors[a->seams[i / 2].triangles[i % 2]]++;
    qn_prefix_sum(cursors, a->triangle_count);
    for (int32_t i = 0; i < 2 * a->seam_count; i++)
        a->seams_by_triangle[cursors[a->seams[i / 2].triangles[i % 2]]++] = i / 2;
    return QN_OK;
}

/* Stops */

/* An end of a seam, between two points of the solid. */
typedef struct end {
    int32_t points[2];
    qn_wide share; /* of the second */
} end;

static qn_dvec3 place_of(const qn_arrangement *a, const end *e)
{
    const qn_vec3 *positions = a->shaken.solid->positions;
    return qn_dvec3_lerp(qn_dvec3_of(positions[e->points[0]]), qn_dvec3_of(positions[e->points[1]]), e->share.high);
}

static qn_wide share_at_zero(const qn_wide heights[2])
{
    return qn_wide_divide(heights[0], qn_wide_add(heights[0], qn_wide_negate(heights[1])));
}

static qn_status make_room(qn_context *ctx, qn_arrangement *a)
{
    QN_TRY(qn_check_count(ctx, a->stop_count + 3.0 + a->shaken.solid->topology->point_count, "crossings"));
    QN_RESERVE(ctx, a->stops, a->stop_count + 3);
    QN_RESERVE(ctx, a->junctions, a->junction_count + 1);
    QN_RESERVE(ctx, a->junction_positions, a->junction_count + 1);
    return QN_OK;
}

/* `heights` are those of the line's ends over the triangle. */
static void add_stop(qn_arrangement *a, int32_t line, int32_t junction, int32_t triangle, const qn_wide heights[2])
{
    a->stops[a->stop_count++] = (qn_stop){.line = line,
                                          .node = a->shaken.solid->topology->point_count + junction,
                                          .step = heights[0].high > 0 ? a->weights[triangle] : -a->weights[triangle],
                                          .ratio = qn_wide_negate(qn_wide_divide(heights[0], heights[1]))};
}

/* Rounding as the largest coordinates do takes the shake out of round numbers. */
static qn_vec3 settle(const qn_arrangement *a, qn_dvec3 place, const int32_t *triangles, int32_t count)
{
    double step = a->shaken.rounding / 2;
    qn_vec3 p = qn_vec3_of((qn_dvec3){floor(place.x / step + 0.5) * step, floor(place.y / step + 0.5) * step,
                                      floor(place.z / step + 0.5) * step});
    for (int32_t i = 0; i < count; i++)
        p = qn_clamp_to_corners(p, qn_triangle_of(a->shaken.solid, triangles[i]).at);
    return p;
}

static end end_seam(qn_arrangement *a, qn_map *known, int32_t number, int32_t which)
{
    qn_seam *seam = &a->seams[number];
    int32_t side = seam->places[which].corners[0] == QN_INSIDE, corners = seam->places[which].corners[side];
    const qn_triangle own = qn_triangle_of(a->shaken.solid, seam->triangles[side]);
    if (__builtin_popcount((uint32_t)corners) == 1) {
        int32_t point = seam->ends[which] = own.points[__builtin_ctz((uint32_t)corners)];
        return (end){{point, point}, {0, 0}};
    }
    int32_t edge = side_with(corners), from = own.points[edge], to = own.points[(edge + 1) % 3];
    int32_t pierced = seam->triangles[1 - side];
    const qn_shaken_triangle t = qn_shaken_triangle_of(&a->shaken, pierced);
    const qn_wide heights[2] = {qn_shaken_height(&t, a->shaken.points[from]),
                                qn_shaken_height(&t, a->shaken.points[to])};
    const end made = {{from, to}, share_at_zero(heights)};
    const qn_simplex on[2] = {{QN_MIN(from, to), QN_MAX(from, to)}, {pierced, -1}};
    int32_t junction = qn_junction_on(on, known, a->junctions, &a->junction_count);
    a->junction_positions[junction] = settle(a, place_of(a, &made), seam->triangles, 2);
    add_stop(a, 3 * seam->triangles[side] + edge, junction, pierced, heights);
    a->stops[a->stop_count - 1].seam = number;
    seam->ends[which] = a->stops[a->stop_count - 1].node;
    return made;
}

/* Whether a seam's ends are on the two sides of a triangle's plane. */
static bool straddles(const qn_arrangement *a, const end ends[2], int32_t triangle, qn_wide heights[2])
{
    const qn_shaken_triangle t = qn_shaken_triangle_of(&a->shaken, triangle);
    for (int32_t i = 0; i < 2; i++) {
        qn_wide from = qn_shaken_height(&t, a->shaken.points[ends[i].points[0]]);
        qn_wide rise = qn_wide_add(qn_shaken_height(&t, a->shaken.points[ends[i].points[1]]), qn_wide_negate(from));
        heights[i] = qn_wide_add(from, qn_wide_multiply(rise, ends[i].share));
    }
    return heights[0].high * heights[1].high < 0;
}

/* Three triangles that cross each other share a point if each seam passes the third's plane. */
static void try_triple(qn_arrangement *a, const end *ends, const int32_t seams[3], const int32_t thirds[3])
{
    qn_wide heights[3][2];
    for (int32_t i = 0; i < 3; i++)
        if (!straddles(a, ends + 2 * seams[i], thirds[i], heights[i]))
            return;
    const end *along = ends + 2 * seams[0];
    int32_t junction = a->junction_count++;
    qn_dvec3 place = qn_dvec3_lerp(place_of(a, &along[0]), place_of(a, &along[1]), share_at_zero(heights[0]).high);
    for (int32_t i = 0; i < 3; i++)
        add_stop(a, qn_line_of_seam(a, seams[i]), junction, thirds[i], heights[i]);
    a->junctions[junction] = (qn_junction){.on = {{thirds[2], -1}, {thirds[0], -1}}};
    a->junction_positions[junction] = settle(a, place, thirds, 3);
}

static int32_t seam_between(const qn_arrangement *a, int32_t triangle, int32_t other)
{
    for (int32_t low = a->seam_offsets[triangle], high = a->seam_offsets[triangle + 1]; low < high;) {
        int32_t middle = low + (high - low) / 2, seam = a->seams_by_triangle[middle];
        int32_t found = qn_across_seam(&a->seams[seam], triangle);
        if (found == other)
            return seam;
        *(found < other ? &low : &high) = middle + (found < other);
    }
    return -1;
}

/* With higher triangles, so that each three are tried once. */
static qn_status find_triples(qn_context *ctx, qn_arrangement *a, const end *ends, int32_t seam)
{
    const int32_t *both = a->seams[seam].triangles, *offsets = a->seam_offsets;
    int32_t side = offsets[both[1] + 1] - offsets[both[1]] < offsets[both[0] + 1] - offsets[both[0]];
    int32_t quiet = both[side], busy = both[1 - side];
    for (int32_t i = offsets[quiet]; i < offsets[quiet + 1]; i++) {
        int32_t second = a->seams_by_triangle[i], third = qn_across_seam(&a->seams[second], quiet);
        int32_t last = third > both[1] ? seam_between(a, busy, third) : -1;
        if (last >= 0) {
            QN_TRY(make_room(ctx, a));
            try_triple(a, ends, (const int32_t[]){seam, second, last}, (const int32_t[]){third, busy, quiet});
        }
    }
    return qn_check_budget(ctx);
}

/* Where a face was flush with an edge, the shake leaves a strip of no width between that side and a seam. With the ends
 * of the seam as stops of both twins, the two cancel. */
static void stop_if_on_side(qn_arrangement *a, int32_t side, int32_t node)
{
    const qn_edge ends = qn_ends_of_line(a, side);
    qn_vec3 from = qn_arranged_position(a, ends.a);
    qn_dvec3 along = qn_dvec3_between(from, qn_arranged_position(a, ends.b));
    qn_dvec3 out = qn_dvec3_between(from, qn_arranged_position(a, node)), area = qn_dvec3_cross(along, out);
    double whole = qn_dvec3_dot(along, along), part = qn_dvec3_dot(along, out), near = a->shaken.rounding;
    if (a->twins[side] < 0 || part <= 0 || part >= whole || qn_dvec3_dot(area, area) > near * near * whole)
        return;
    const qn_wide ratio = qn_wide_sum(part / (whole - part), part / (whole - part) * node * 0x1p-90); /* never a tie */
    a->stops[a->stop_count++] = (qn_stop){side, node, .ratio = ratio};
    a->stops[a->stop_count++] = (qn_stop){a->twins[side], node, .ratio = qn_wide_divide((qn_wide){1, 0}, ratio)};
}

static qn_status close_strips(qn_context *ctx, qn_arrangement *a, const qn_seam *seam)
{
    for (int32_t i = 0; i < 4; i++) {
        int32_t which = i / 2, own = i % 2, corners = seam->places[which].corners[own];
        for (int32_t side = 0; side < 3; side++) {
            QN_TRY(make_room(ctx, a));
            if (corners == QN_INSIDE || (__builtin_popcount((uint32_t)corners) == 2 && side != side_with(corners)))
                stop_if_on_side(a, 3 * seam->triangles[own] + side, seam->ends[which]);
        }
    }
    return QN_OK;
}

static void clear_map(qn_map *map)
{
    qn_release(map->entries);
}

static qn_status find_stops(qn_context *ctx, qn_arrangement *a)
{
    QN_SCRATCH_SCOPE(ctx);
    __attribute__((cleanup(clear_map))) qn_map known = {0};
    end *ends;
    QN_SCRATCH(ctx, ends, 2 * a->seam_count);
    QN_TRY(qn_map_reserve(ctx, &known, 2 * a->seam_count));
    for (int32_t i = 0; i < 2 * a->seam_count; i++) {
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        QN_TRY(make_room(ctx, a));
        ends[i] = end_seam(a, &known, i / 2, i % 2);
    }
    for (int32_t seam = 0; seam < a->seam_count; seam++) {
        QN_TRY(find_triples(ctx, a, ends, seam));
        QN_TRY(close_strips(ctx, a, &a->seams[seam]));
    }
    return QN_OK;
}

/* Positive doubles sort as their bits do. The last few make way for the stop's number, so near ties are settled after.
 */
static void sort_line(const qn_stop *from, int32_t count, uint64_t *keys, qn_stop *to)
{
    uint64_t mask = 0;
    while (mask + 1 < (uint64_t)count)
        mask = 2 * mask + 1;
    for (int32_t i = 0; i < count; i++) {
        memcpy(&keys[i], &from[i].ratio.high, sizeof *keys);
        keys[i] = (keys[i] & ~mask) | (uint64_t)i;
    }
    qn_sort_keys(keys, keys + count, count);
    for (int32_t i = 0, at; i < count; i++) {
        const qn_stop *stop = &from[keys[i] & mask];
        for (at = i; at > 0 && qn_wide_less(stop->ratio, to[at - 1].ratio); at--)
            to[at] = to[at - 1];
        to[at] = *stop;
    }
}

static qn_status sort_stops(qn_context *ctx, qn_arrangement *a)
{
    int32_t lines = qn_line_of_seam(a, a->seam_count);
    QN_SCRATCH_ZEROS(ctx, a->stop_offsets, lines + 2);
    QN_SCRATCH_SCOPE(ctx);
    qn_stop *by_line;
    uint64_t *keys;
    QN_SCRATCH(ctx, by_line, a->stop_count);
    QN_SCRATCH(ctx, keys, 2 * (size_t)a->stop_count);
    int32_t *cursors = a->stop_offsets + 1; /* each ends at the next line's start */
    for (int32_t i = 0; i < a->stop_count; i++)
        cursors[a->stops[i].line]++;
    qn_prefix_sum(cursors, lines);
    for (int32_t i = 0; i < a->stop_count; i++)
        by_line[cursors[a->stops[i].line]++] = a->stops[i];
    for (int32_t first = 0, last; first < a->stop_count; first = last) {
        last = a->stop_offsets[by_line[first].line + 1];
        sort_line(by_line + first, last - first, keys, a->stops + first);
    }
    return qn_check_budget(ctx);
}

qn_status qn_arrange(qn_context *ctx, const qn_operand *solid, int32_t seed, qn_arrangement *a)
{
    a->triangle_count = solid->tree.hierarchy->item_count;
    QN_TRY(qn_shake(ctx, solid, seed, &a->shaken));
    QN_TRY(make_room(ctx, a));
    QN_TRY(build_tree(ctx, a));
    QN_TRY(find_seams(ctx, a));
    QN_TRY(group_seams(ctx, a));
    QN_TRY(find_stops(ctx, a));
    return sort_stops(ctx, a);
}

void qn_arrangement_clear(qn_arrangement *a)
{
    qn_release(a->tree);
    qn_release(a->stops);
    qn_release(a->junctions);
    qn_release(a->junction_positions);
}
