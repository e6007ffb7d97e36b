#include "ops/boolean/shaken.h"

#include "base/predicates.h"
#include "base/random.h"

/* In units. */
#define REACH (QN_BEYOND_SHAKEN / 2)
#define OUTWARDS 0x1p23
#define AT_RANDOM 0x1p20
#define ROUNDING 0x1p27

static qn_status sum_normals(qn_context *ctx, const qn_operand *solid, qn_dvec3 *sums)
{
    for (int32_t i = 0; i < solid->tree.hierarchy->item_count; i++) {
        if (i % QN_GRAIN == 0)
            QN_TRY(qn_check_budget(ctx));
        const qn_triangle t = qn_triangle_of(solid, i);
        qn_dvec3 normal = qn_dvec3_of(qn_dvec3_unit(qn_triangle_normal(&t)));
        for (int32_t corner = 0; corner < 3; corner++)
            sums[t.points[corner]] = qn_dvec3_add(sums[t.points[corner]], normal);
    }
    return QN_OK;
}

static double shake(double coordinate, uint64_t *random)
{
    return floor(coordinate + (int32_t)(qn_next_random(random) >> 32) * (AT_RANDOM / 0x1p31));
}

qn_status qn_shake(qn_context *ctx, const qn_operand *solid, int32_t seed, qn_shaken *shaken)
{
    int exponent;
    frexp(qn_largest_coordinate(&solid->tree.bounds), &exponent);
    double unit = ldexp(1 / REACH, exponent);
    *shaken = (qn_shaken){.solid = solid, .unit = unit, .rounding = ROUNDING * unit};
    QN_SCRATCH_ZEROS(ctx, shaken->points, solid->topology->point_count);
    QN_TRY(sum_normals(ctx, solid, shaken->points));
    uint64_t random = qn_random_key(seed, 0);
    for (int32_t point = 0; point < solid->topology->point_count; point++) {
        qn_dvec3 *p = &shaken->points[point], outwards = qn_dvec3_of(qn_dvec3_unit(*p));
        *p = qn_dvec3_add_scaled(qn_dvec3_scale(qn_dvec3_of(solid->positions[point]), 1 / unit), outwards, OUTWARDS);
        p->x = shake(p->x, &random);
        p->y = shake(p->y, &random);
        p->z = shake(p->z, &random);
    }
    return QN_OK;
}

/* (a b - c d) e */
static qn_wide minor_times(double a, double b, double c, double d, double e)
{
    return qn_wide_multiply(qn_wide_add(qn_wide_product(a, b), qn_wide_product(-c, d)), (qn_wide){e, 0});
}

static qn_wide determinant(qn_dvec3 u, qn_dvec3 v, qn_dvec3 w)
{
    qn_wide sum = qn_wide_add(minor_times(u.y, v.z, u.z, v.y, w.x), minor_times(u.z, v.x, u.x, v.z, w.y));
    return qn_wide_add(sum, minor_times(u.x, v.y, u.y, v.x, w.z));
}

static bool are_equal(qn_dvec3 a, qn_dvec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

qn_wide qn_shaken_height(const qn_shaken_triangle *t, qn_dvec3 p)
{
    if (are_equal(p, t->at[1]) || are_equal(p, t->at[2]))
        return (qn_wide){0};
    return determinant(qn_dvec3_sub(t->at[1], t->at[0]), qn_dvec3_sub(t->at[2], t->at[0]), qn_dvec3_sub(p, t->at[0]));
}

QN_INLINE int32_t side_of(qn_dvec3 a, qn_dvec3 b, qn_dvec3 c, qn_dvec3 d)
{
    qn_dvec3 u = qn_dvec3_sub(b, a), v = qn_dvec3_sub(c, a), w = qn_dvec3_sub(d, a);
    double volume = qn_dvec3_dot(qn_dvec3_cross(u, v), w);
    if (fabs(volume) < 0x1p-49 * qn_determinant_magnitude(u, v, w))
        volume = qn_shaken_height(&(qn_shaken_triangle){{a, b, c}}, d).high;
    return (volume > 0) - (volume < 0);
}

bool qn_shaken_straddles(const qn_shaken_triangle *t, int32_t shared, const qn_shaken_triangle *other)
{
    int32_t sides = 0;
    for (int32_t i = 0; i < 3; i++)
        sides |= shared >> i & 1 ? 0 : 1 << (side_of(other->at[0], other->at[1], other->at[2], t->at[i]) > 0);
    return sides == 3;
}

int32_t qn_shaken_passage(const qn_shaken_triangle *t, qn_dvec3 from, qn_dvec3 to)
{
    int32_t start = side_of(t->at[0], t->at[1], t->at[2], from);
    if (start == 0 || side_of(t->at[0], t->at[1], t->at[2], to) != -start)
        return 0;
    for (int32_t i = 0; i < 3; i++)
        if (side_of(from, to, t->at[i], t->at[(i + 1) % 3]) != -start)
            return 0;
    return start;
}
