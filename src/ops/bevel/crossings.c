/* The last check, on the triangles of the result itself. Where they cross, the fans concerned are reshaped or narrowed
 * for another try. It looks only round points that are crowded, or whose fans are odd. */
#include "ops/bevel/bodies.h"
#include "ops/bevel/contacts.h"
#include "ops/bevel/surface.h"

/* What a point of the source has. A fan grows if it may add material. */
enum { HAS_FAN = 1, GROWS = 2 };

/* What is to be done at it. */
enum { RESHAPE = 1, NARROW = 2 };

/* A corner of a triangle with less weight than this, at a crossing, is too far off to be its cause. */
#define LEAST_BLAME 0.25F

typedef struct inquiry {
    qn_bevel *b;
    int32_t *origins;           /* per point of the result, that of the source */
    qn_face_contacts crossings; /* whose points are origins */
    qn_bodies bodies;

    /* Per point of the source */
    uint8_t *is_tangled; /* its faces touched others already */
    uint8_t *fans;
    uint8_t *remedies;
} inquiry;

static void inquiry_clear(inquiry *q)
{
    qn_face_contacts_clear(&q->crossings);
}

static qn_status trace_origins(inquiry *q, const qn_snapshot *geo)
{
    const qn_bevel *b = q->b;
    int32_t count = 0;
    QN_SCRATCH(b->ctx, q->origins, geo->topology->point_count);
    for (int32_t point = 0; point < b->topology->point_count; point++)
        if (b->kept[point])
            q->origins[count++] = point;
    for (const qn_bevel_fan *fan = b->fans; fan < b->fans + b->fan_count; fan++)
        for (int64_t left = qn_fan_point_count(b, fan); left > 0; left--)
            q->origins[count++] = qn_fan_point(b, fan);
    return QN_OK;
}

static qn_status find_crossings(inquiry *q, const qn_snapshot *geo)
{
    const qn_bevel *b = q->b;
    QN_SCRATCH_SCOPE(b->ctx);
    uint8_t *marks;
    QN_TRY(trace_origins(q, geo));
    QN_SCRATCH(b->ctx, marks, geo->topology->point_count);
    for (int32_t i = 0; i < geo->topology->point_count; i++) {
        int32_t point = q->origins[i];
        marks[i] = (b->crowded[point] ? QN_SUSPECT : 0) | (b->is_settled[point] ? 0 : QN_FRESH) |
                   (qn_bevel_is_hub(b, point) ? QN_HUB : 0);
    }
    const qn_contact_query query = {
        .geo = geo, .marks = marks, .ignored = b->crossed, .ignored_count = b->topology->prim_count};
    QN_TRY(qn_find_face_contacts(b->ctx, &query, &q->crossings));
    for (int32_t k = 0; k < q->crossings.count; k++) {
        qn_face_contact *c = &q->crossings.list[k];
        for (int32_t i = 0; i < 6; i++)
            c->points[i / 3][i % 3] = q->origins[c->points[i / 3][i % 3]];
    }
    return QN_OK;
}

static void mark_points(const qn_face_contacts *contacts, uint8_t *marks, uint8_t mark)
{
    for (int32_t k = 0; k < contacts->count; k++)
        for (int32_t i = 0; i < 6; i++)
            marks[contacts->list[k].points[i / 3][i % 3]] = mark;
}

/* No narrowing would part faces that met before. */
static qn_status find_tangles(inquiry *q)
{
    const qn_bevel *b = q->b;
    uint8_t *marks;
    QN_SCRATCH_ZEROS(b->ctx, marks, b->topology->point_count);
    QN_SCRATCH_ZEROS(b->ctx, q->is_tangled, b->topology->point_count);
    mark_points(&q->crossings, marks, QN_SUSPECT | QN_FRESH);
    __attribute__((cleanup(qn_face_contacts_clear))) qn_face_contacts tangles = {0};
    QN_TRY(qn_find_face_contacts(b->ctx, &(qn_contact_query){.geo = b->source, .marks = marks, .wants_touches = true},
                                 &tangles));
    mark_points(&tangles, q->is_tangled, 1);
    return QN_OK;
}

static qn_status describe_fans(inquiry *q)
{
    const qn_bevel *b = q->b;
    QN_SCRATCH_ZEROS(b->ctx, q->fans, b->topology->point_count);
    for (const qn_bevel_fan *fan = b->fans; fan < b->fans + b->fan_count; fan++)
        q->fans[qn_fan_point(b, fan)] |= HAS_FAN | (fan->strains_faces || qn_fan_has_concave_strip(b, fan) ? GROWS : 0);
    return QN_OK;
}

static bool is_near(const qn_face_contact *c, int32_t side, int32_t point)
{
    float weight = 0;
    for (int32_t i = 0; i < 3; i++)
        weight += c->points[side][i] == point ? c->weights[side][i] : 0;
    return weight >= LEAST_BLAME;
}

static void blame(const inquiry *q, const qn_face_contact *c)
{
    for (int32_t i = 0; i < 6; i++)
        if (q->is_tangled[c->points[i / 3][i % 3]])
            return;
    /* To lay bare another solid that was inside this one is no fault, but to grow into one is. */
    uint8_t cause = qn_are_one_body(&q->bodies, c->points[0][0], c->points[1][0]) ? HAS_FAN : GROWS;
    bool is_blamed = false;
    for (int32_t pass = 0; pass < 2 && !is_blamed; pass++) {
        for (int32_t i = 0; i < 6; i++) {
            int32_t side = i / 3, point = c->points[side][i % 3];
            if (q->fans[point] & cause && (pass > 0 || is_near(c, side, point))) {
                const int32_t *others = c->points[!side];
                q->remedies[point] |= others[0] == point || others[1] == point || others[2] == point ? RESHAPE : NARROW;
                is_blamed = true;
            }
        }
    }
}

/* A fan that crosses itself would do so at any width, so it gets a plainer shape. Returns false if there is none. */
static bool reshape(const qn_bevel *b, qn_bevel_fan *fan)
{
    qn_rail *rails = b->rails + fan->first;
    if (b->segments > 1 && rails->shape < QN_SIDE_STRAIGHT) {
        for (int32_t i = 0; i < fan->count; i++)
            rails[i].shape++;
        qn_judge_patch(b, fan);
        return true;
    }
    if (fan->is_spoked || fan->count < 4 || qn_fan_pivot(b, fan) < 0)
        return false;
    fan->is_spoked = fan->is_one_face = true;
    return true;
}

static void apply_remedies(const inquiry *q, float share)
{
    const qn_bevel *b = q->b;
    memset(b->is_settled, 1, (size_t)b->topology->point_count);
    for (qn_bevel_fan *fan = b->fans; fan < b->fans + b->fan_count; fan++) {
        int32_t point = qn_fan_point(b, fan);
        if (!q->remedies[point])
            continue;
        if (!(q->remedies[point] & RESHAPE && reshape(b, fan)) && b->is_settled[point])
            b->widths[point] *= share;
        b->is_settled[point] = 0;
    }
}

qn_status qn_bevel_part_crossings(qn_bevel *b, const qn_snapshot *geo, float share, bool *has_changed)
{
    QN_SCRATCH_SCOPE(b->ctx);
    size_t points = (size_t)b->topology->point_count;
    __attribute__((cleanup(inquiry_clear))) inquiry q = {.b = b};
    *has_changed = false;
    if (memchr(b->crowded, 1, points))
        QN_TRY(find_crossings(&q, geo));
    if (q.crossings.count == 0)
        return QN_OK;
    QN_TRY(find_tangles(&q));
    QN_TRY(describe_fans(&q));
    QN_TRY(qn_find_bodies(b, &q.bodies));
    QN_SCRATCH_ZEROS(b->ctx, q.remedies, points);
    for (int32_t i = 0; i < q.crossings.count; i++)
        blame(&q, &q.crossings.list[i]);
    apply_remedies(&q, share);
    *has_changed = memchr(b->is_settled, 0, points);
    return QN_OK;
}
