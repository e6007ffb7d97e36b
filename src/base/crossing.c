#include "base/crossing.h"

#include "base/expansion.h"

static float coordinate(qn_point2 p, int32_t axis)
{
    return axis == 0 ? p.x : p.y;
}

/* Twice the area of a triangle, and a bound on its error. */
static double rough_area(qn_point2 a, qn_point2 b, double x, double y, double *error)
{
    double left = ((double)b.x - a.x) * (y - a.y), right = ((double)b.y - a.y) * (x - a.x);
    *error = 0x1p-51 * (fabs(left) + fabs(right));
    return left - right;
}

/* The crossing divides ab as the areas that a and b make with cd. */
qn_crossing_point qn_crossing_of(qn_point2 a, qn_point2 b, qn_point2 c, qn_point2 d)
{
    double a_error, b_error;
    double a_area = fabs(rough_area(c, d, a.x, a.y, &a_error)), b_area = fabs(rough_area(c, d, b.x, b.y, &b_error));
    double total = a_area + b_area, fraction = total > 0 ? a_area / total : 0.5;
    double doubt = total > 0 ? 2 * (a_error + b_error) / total : 1;

    qn_crossing_point crossing = {.a = a, .b = b, .c = c, .d = d};
    for (int32_t axis = 0; axis < 2; axis++) {
        double from = coordinate(a, axis), to = coordinate(b, axis), other_from = coordinate(c, axis),
               other_to = coordinate(d, axis);
        double estimate = from + fraction * (to - from),
               error = doubt * fabs(to - from) + 0x1p-49 * (fabs(from) + fabs(to));
        double low = QN_MAX(QN_MIN(from, to), QN_MIN(other_from, other_to));
        double high = QN_MIN(QN_MAX(from, to), QN_MAX(other_from, other_to));
        crossing.low[axis] = QN_MAX(low, estimate - error);
        crossing.high[axis] = QN_MIN(high, estimate + error);
    }
    return crossing;
}

/* Adds `factor` times twice the area of a triangle. */
static void add_area(qn_expansion *sum, qn_point2 a, qn_point2 b, qn_point2 c, double factor)
{
    const qn_point2 ring[4] = {a, b, c, a};
    for (int32_t i = 0; i < 3; i++) {
        qn_expansion_add_product(sum, ring[i].x, ring[i + 1].y, factor);
        qn_expansion_add_product(sum, ring[i].y, ring[i + 1].x, -factor);
    }
}

/* With those areas A and B, which differ in sign, the crossing less t is (A(b - t) - B(a - t)) / (A - B). */
int32_t qn_crossing_compare_exact(const qn_crossing_point *crossing, int32_t axis, double value)
{
    if (crossing->low[axis] == crossing->high[axis])
        return (crossing->low[axis] > value) - (crossing->low[axis] < value);
    const qn_point2 a = crossing->a, b = crossing->b, c = crossing->c, d = crossing->d;
    qn_expansion sum;
    sum.count = 0;
    add_area(&sum, c, d, a, coordinate(b, axis));
    add_area(&sum, c, d, a, -value);
    add_area(&sum, c, d, b, -coordinate(a, axis));
    add_area(&sum, c, d, b, value);
    return qn_expansion_sign(&sum) * qn_orient2d(c, d, a);
}

int32_t qn_orient2d_halfway(qn_point2 a, qn_point2 b, double x, double y)
{
    double error, estimate = rough_area(a, b, x, y, &error);
    if (fabs(estimate) >= error)
        return (estimate > 0) - (estimate < 0);
    const double terms[] = {(double)a.x * b.y, -(double)a.y * b.x, b.x * y, -b.y * x, x * a.y, -y * a.x};
    qn_expansion sum;
    sum.count = 0;
    for (int32_t i = 0; i < QN_COUNT_OF(terms); i++)
        qn_expansion_add(&sum, terms[i]);
    return qn_expansion_sign(&sum);
}
