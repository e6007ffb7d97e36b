#include "base/predicates.h"

/* A sum of products of two floats has its bits between 2^-298 and 2^288, and no two parts share a bit. */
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

static int32_t sign_of(const expansion *sum)
{
    if (sum->count == 0)
        return 0;
    return sum->parts[sum->count - 1] > 0 ? 1 : -1;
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
    return sign_of(&area);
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

/* Either half of the product of two floats is short enough to be multiplied by a third without rounding. */
static void add_product(expansion *sum, float a, float b, float c)
{
    double product = (double)a * b, spread = product * (0x1p27 + 1), high = spread - (spread - product);
    if (product == 0 || c == 0)
        return;
    add_exactly(sum, (product - high) * c);
    add_exactly(sum, high * c);
}

static void add_determinant(expansion *sum, qn_vec3 a, qn_vec3 b, qn_vec3 c)
{
    add_product(sum, a.x, b.y, c.z);
    add_product(sum, -a.x, b.z, c.y);
    add_product(sum, a.y, b.z, c.x);
    add_product(sum, -a.y, b.x, c.z);
    add_product(sum, a.z, b.x, c.y);
    add_product(sum, -a.z, b.y, c.x);
}

int32_t qn_orient3d_exact(qn_vec3 a, qn_vec3 b, qn_vec3 c, qn_vec3 d)
{
    expansion volume;
    volume.count = 0;
    add_determinant(&volume, b, c, d);
    add_determinant(&volume, c, a, d);
    add_determinant(&volume, a, b, d);
    add_determinant(&volume, b, a, c);
    return sign_of(&volume);
}
