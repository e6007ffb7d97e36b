/* A shape can lie outside a frustum without lying outside any one of its planes. So the planes that cut the shape are
 * written in its own parameters, which run from 0 to 1, and Fourier-Motzkin elimination tells whether any are left. */
#include "spatial/touch.h"

/* Six planes and the two ends of a parameter make at most 4 x 4 limits, those and two more ends 9 x 9, and the last
 * parameter has its ends too. */
enum { MOST_LIMITS = 83 };

/* Holds where the first three, times the parameters, and the last sum to zero or more. */
typedef struct limit {
    double terms[4];
} limit;

typedef struct limits {
    int32_t count;
    limit rows[MOST_LIMITS];
} limits;

/* The points origin + t0 * edges[0] + t1 * edges[1] + t2 * edges[2]. */
typedef struct span {
    qn_dvec3 origin, edges[3];
    bool is_triangle; /* then t0 + t1 is at most 1 */
} span;

static qn_dvec3 sizes_of(qn_dvec3 a)
{
    return (qn_dvec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

/* Loosened by more than all later rounding, so that a contact is never lost, and scaled so that nothing overflows. */
static limit limit_of(const span *s, const float plane[4])
{
    qn_dvec3 normal = {plane[0], plane[1], plane[2]};
    limit l = {{[3] = qn_dvec3_dot(normal, s->origin) + plane[3]}};
    double size = qn_dvec3_dot(sizes_of(normal), sizes_of(s->origin)) + fabsf(plane[3]);
    for (int32_t i = 0; i < 3; i++) {
        l.terms[i] = qn_dvec3_dot(normal, s->edges[i]);
        size += qn_dvec3_dot(sizes_of(normal), sizes_of(s->edges[i]));
    }
    double scale = size > 0 ? 1 / size : 0;
    return (limit){{l.terms[0] * scale, l.terms[1] * scale, l.terms[2] * scale, l.terms[3] * scale + 0x1p-46}};
}

/* The most that `sign` times a limit's sum comes to on the shape. */
static double highest(const span *s, const limit *l, double sign)
{
    double a = QN_MAX(sign * l->terms[0], 0), b = QN_MAX(sign * l->terms[1], 0), c = QN_MAX(sign * l->terms[2], 0);
    return sign * l->terms[3] + (s->is_triangle ? QN_MAX(a, b) : a + b + c);
}

static void add_ends(limits *all, int32_t parameter)
{
    limit *ends = all->rows + all->count;
    ends[0] = (limit){{0}};
    ends[1] = (limit){{[3] = 1}};
    ends[0].terms[parameter] = 1;
    ends[1].terms[parameter] = -1;
    all->count += 2;
}

/* What a lower and an upper limit on a parameter together ask of the others. */
static limit combine(const limit *lower, const limit *upper, int32_t parameter)
{
    limit both;
    for (int32_t i = 0; i < 4; i++)
        both.terms[i] = upper->terms[i] * lower->terms[parameter] - lower->terms[i] * upper->terms[parameter];
    return both;
}

static void eliminate(limits *from, int32_t parameter, limits *to)
{
    add_ends(from, parameter);
    to->count = 0;
    for (const limit *a = from->rows; a < from->rows + from->count; a++) {
        if (a->terms[parameter] == 0)
            to->rows[to->count++] = *a;
        for (const limit *b = from->rows; a->terms[parameter] > 0 && b < from->rows + from->count; b++)
            if (b->terms[parameter] < 0)
                to->rows[to->count++] = combine(a, b, parameter);
    }
}

static bool leave_room_for_the_first(const limits *all)
{
    double low = 0, high = 1;
    for (const limit *l = all->rows; l < all->rows + all->count; l++) {
        if (l->terms[0] > 0)
            low = QN_MAX(low, -l->terms[3] / l->terms[0]);
        else if (l->terms[0] < 0)
            high = QN_MIN(high, -l->terms[3] / l->terms[0]);
        else if (l->terms[3] < 0)
            return false;
    }
    return low <= high;
}

static bool span_touches(const span *s, const qn_frustum *frustum)
{
    limits cuts, fewer;
    cuts.count = 0;
    for (int32_t i = 0; i < 6; i++) {
        limit l = limit_of(s, frustum->planes[i]);
        if (highest(s, &l, 1) < 0)
            return false;
        if (highest(s, &l, -1) > 0)
            cuts.rows[cuts.count++] = l;
    }
    if (cuts.count < 2)
        return true;
    eliminate(&cuts, 2, &fewer);
    if (s->is_triangle)
        fewer.rows[fewer.count++] = (limit){{-1, -1, 0, 1 + 0x1p-46}};
    eliminate(&fewer, 1, &cuts);
    return leave_room_for_the_first(&cuts);
}

bool qn_triangle_touches_frustum(const qn_vec3 corners[3], const qn_frustum *frustum)
{
    qn_dvec3 a = qn_dvec3_of(corners[0]), b = qn_dvec3_of(corners[1]), c = qn_dvec3_of(corners[2]);
    return span_touches(&(span){a, {qn_dvec3_sub(b, a), qn_dvec3_sub(c, a)}, true}, frustum);
}

bool qn_box_touches_frustum(const qn_box *box, const qn_frustum *frustum)
{
    qn_dvec3 low = {box->min[0], box->min[1], box->min[2]};
    qn_dvec3 size = qn_dvec3_sub((qn_dvec3){box->max[0], box->max[1], box->max[2]}, low);
    return span_touches(&(span){low, {{.x = size.x}, {.y = size.y}, {.z = size.z}}, false}, frustum);
}
