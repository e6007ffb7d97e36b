#include "base/predicates.h"

#include "base/expansion.h"

/* The product of two floats is exact in a double, so only the sum needs care. */
static int32_t exact_orientation(const qn_point2 *ring, int32_t count)
{
    qn_expansion area;
    area.count = 0;
    for (int32_t i = 0, before = count - 1; i < count; before = i++) {
        qn_expansion_add(&area, (double)ring[before].x * ring[i].y);
        qn_expansion_add(&area, -(double)ring[before].y * ring[i].x);
    }
    return qn_expansion_sign(&area);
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

static void add_determinant(qn_expansion *sum, qn_vec3 a, qn_vec3 b, qn_vec3 c)
{
    qn_expansion_add_product(sum, a.x, b.y, c.z);
    qn_expansion_add_product(sum, -a.x, b.z, c.y);
    qn_expansion_add_product(sum, a.y, b.z, c.x);
    qn_expansion_add_product(sum, -a.y, b.x, c.z);
    qn_expansion_add_product(sum, a.z, b.x, c.y);
    qn_expansion_add_product(sum, -a.z, b.y, c.x);
}

int32_t qn_orient3d_exact(qn_vec3 a, qn_vec3 b, qn_vec3 c, qn_vec3 d)
{
    qn_expansion volume;
    volume.count = 0;
    add_determinant(&volume, b, c, d);
    add_determinant(&volume, c, a, d);
    add_determinant(&volume, a, b, d);
    add_determinant(&volume, b, a, c);
    return qn_expansion_sign(&volume);
}
