#include "tess/graph.h"

#include "base/parallel.h"
#include "base/sort.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

size_t qn_sort_points_scratch_size(int32_t count)
{
    return count > QN_FEW_POINTS ? 2 * (size_t)count * sizeof(uint64_t) + sizeof(int32_t[3][DIGITS]) : 0;
}

static void sort_few(qn_simd simd, const qn_point2 *points, int32_t count, qn_plane_graph *graph, int32_t *numbers)
{
    int32_t ranks[QN_FEW_POINTS];
    qn_point2 *sorted = graph->points;
    bool distinct = QN_PICK(simd, qn_rank_points)(points, count, ranks);
    graph->point_count = count;
    if (!distinct) {
        /* Equal points have one rank, and leave the next ones unused. */
        int32_t places[QN_FEW_POINTS + 1] = {0};
        for (int32_t i = 0; i < count; i++)
            places[ranks[i]] = 1;
        graph->point_count = (int32_t)qn_prefix_sum(places, count);
        for (int32_t i = 0; i < count; i++)
            ranks[i] = places[ranks[i]];
    }
    for (int32_t i = count - 1; i >= 0; i--) {
        sorted[ranks[i]] = points[i];
        numbers[i] = ranks[i];
    }
}

static uint64_t key_of(float coordinate, int32_t point)
{
    return qn_pack_key(qn_float_order(coordinate) ^ INT32_MIN, point);
}

/* Three passes over the high half of the keys, which leave them in `spare`. */
static void sort_by_x(uint64_t *keys, uint64_t *spare, int32_t count, int32_t (*starts)[DIGITS])
{
    memset(starts, 0, 3 * sizeof *starts);
    for (int32_t i = 0; i < count; i++) {
#pragma GCC unroll 3
        for (int32_t pass = 0; pass < 3; pass++)
            starts[pass][keys[i] >> (32 + pass * DIGIT_BITS) & (DIGITS - 1)]++;
    }
    for (int32_t pass = 0; pass < 3; pass++) {
        const uint64_t *from = pass == 1 ? spare : keys;
        uint64_t *to = pass == 1 ? keys : spare;
        for (int32_t digit = 0, total = 0; digit < DIGITS; digit++) {
            total += starts[pass][digit];
            starts[pass][digit] = total - starts[pass][digit];
        }
        for (int32_t i = 0; i < count; i++)
            to[starts[pass][from[i] >> (32 + pass * DIGIT_BITS) & (DIGITS - 1)]++] = from[i];
    }
}

void qn_sort_points(qn_simd simd, const qn_point2 *points, int32_t count, void *scratch, qn_plane_graph *graph,
                    int32_t *numbers)
{
    if (count <= QN_FEW_POINTS) {
        sort_few(simd, points, count, graph, numbers);
        return;
    }
    uint64_t *spare = scratch, *keys = spare + count;
    for (int32_t i = 0; i < count; i++)
        spare[i] = key_of(points[i].x, i);
    sort_by_x(spare, keys, count, (void *)(keys + count));

    graph->point_count = 0;
    for (int32_t begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && keys[end] >> 32 == keys[begin] >> 32)
            end++;
        if (end - begin > 1) {
            for (int32_t i = begin; i < end; i++)
                keys[i] = key_of(points[(int32_t)keys[i]].y, (int32_t)keys[i]);
            qn_sort_keys(keys + begin, spare, end - begin);
        }
        for (int32_t i = begin; i < end; i++) {
            if (i == begin || keys[i] >> 32 != keys[i - 1] >> 32)
                graph->points[graph->point_count++] = points[(int32_t)keys[i]];
            numbers[(int32_t)keys[i]] = graph->point_count - 1;
        }
    }
}
