#include "base/predicates.h"

/* A sum of products of floats has its bits between 2^-298 and 2^288, and no two parts share a bit. */
enum { MAX_PARTS = 600 };

/* A number as a sum of doubles, from the smallest to the largest, none of them zero. */
typedef struct expansion {
    int32_t count;
    double parts[MAX_PARTS];
} expansion;

static void add_exactly(expansion *sum, double term)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < sum->count; i++) {
        double part = sum->parts[i], rounded = term + part, taken = rounded - term;
        double lost = (term - (rounded - taken)) + (part - taken);
        if (lost != 0)
            sum->parts[kept++] = lost;
        term = rounded;
    }
    if (term != 0)
        sum->parts[kept++] = term;
    sum->count = kept;
}

/* The product of two floats is exact in a double, so only the sum needs care. */
static int32_t exact_orientation(const qn_point2 *ring, int32_t count)
{
    expansion area;
    area.count = 0;
    for (int32_t i = 0, before = count - 1; i < count; before = i++) {
        add_exactly(&area, (double)ring[before].x * ring[i].y);
        add_exactly(&area, -(double)ring[before].y * ring[i].x);
    }
    if (area.count == 0)
        return 0;
    return area.parts[area.count - 1] > 0 ? 1 : -1;
}

int32_t qn_orient2d_exact(qn_point2 a, qn_point2 b, qn_point2 c)
{
    if (qn_point2_equal(b, c))
        return 0;
    return exact_orientation((qn_point2[]){a, b, c}, 3);
}

int32_t qn_ring_orientation(const qn_point2 *ring, int32_t count)
{
    double estimate = 0, magnitude = 0;
    for (int32_t i = 0, before = count - 1; i < count; before = i++) {
        double left = (double)ring[before].x * ring[i].y, right = (double)ring[before].y * ring[i].x;
        estimate += left - right;
        magnitude += fabs(left) + fabs(right);
    }
    if (fabs(estimate) > 0x1p-52 * count * magnitude)
        return estimate > 0 ? 1 : -1;
    return exact_orientation(ring, count);
}
