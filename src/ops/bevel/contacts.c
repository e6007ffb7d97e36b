#include "ops/bevel/contacts.h"

#include "base/numbering.h"
#include "geo/faces.h"
#include "ops/bevel/tree_frame.h"
#include "spatial/bvh.h"

enum { BATCH = QN_GRAIN / 2 }; /* triangles, each of which touches a dozen neighbours */

#define ROUNDING 0x1p-20 /* of the largest coordinate */

typedef struct search {
    const qn_contact_query *query;
    const qn_vec3 *positions;
    int32_t (*triangles)[3]; /* points; the fresh ones come first */
    int32_t count, fresh_count;

    /* The batch in hand */
    int32_t first;
    const qn_pair *pairs;
    uint8_t *are_met;
} search;

static uint8_t marks_on(const uint8_t *marks, const int32_t *points, int32_t count)
{
    uint8_t all = 0;
    for (int32_t i = 0; i < count; i++)
        all |= marks[points[i]];
    return all;
}

static qn_status cut_suspect_faces(qn_context *ctx, search *s)
{
    const qn_contact_query *q = s->query;
    const qn_topology *t = q->geo->topology;
    QN_OWNED int32_t *prims = NULL;
    QN_OWNED int32_t *places = NULL;
    QN_NEW(ctx, prims, t->prim_count);
    int32_t count = 0;
    for (int32_t prim = 0; prim < t->prim_count; prim++) {
        qn_range face = qn_prim_vertices(t, prim);
        if (marks_on(q->marks, t->vertex_points + face.begin, face.end - face.begin) & QN_SUSPECT &&
            qn_prim_triangle_count(t, prim) > 0 && !(prim < q->ignored_count && q->ignored[prim]))
            prims[count++] = prim;
    }
    QN_NEW(ctx, places, count + 1);
    for (int32_t i = 0; i < count; i++)
        places[i] = qn_prim_triangle_count(t, prims[i]);
    s->count = (int32_t)qn_prefix_sum(places, count);
    QN_TRY(qn_bvh_check_count(ctx, s->count));
    QN_SCRATCH(ctx, s->triangles, s->count);
    const qn_cutting cutting = {.geo = q->geo, .as_points = true, .corners = s->triangles[0]};
    return qn_cut_listed_faces(ctx, &cutting, (qn_face_list){prims, count}, places);
}

static void sort_triangles(search *s)
{
    int32_t all = s->count;
    s->count = 0;
    for (int32_t i = 0; i < all; i++) {
        int32_t points[3];
        memcpy(points, s->triangles[i], sizeof points);
        uint8_t marks = marks_on(s->query->marks, points, 3);
        if (!(marks & QN_SUSPECT))
            continue;
        int32_t place = marks & QN_FRESH ? s->fresh_count++ : s->count;
        memmove(s->triangles[s->count++], s->triangles[place], sizeof points);
        memcpy(s->triangles[place], points, sizeof points);
    }
}

static bool has_point(const int32_t triangle[3], int32_t point)
{
    return triangle[0] == point || triangle[1] == point || triangle[2] == point;
}

static double largest_coordinate(const qn_vec3 *positions, const int32_t triangle[3])
{
    float most = 0;
    for (int32_t i = 0; i < 3; i++) {
        qn_vec3 p = positions[triangle[i]];
        most = QN_MAX(QN_MAX(most, fabsf(p.x)), QN_MAX(fabsf(p.y), fabsf(p.z)));
    }
    return most;
}

/* Whether a place in the plane of a triangle is further than `margin` inside it. */
static bool weigh(const qn_dvec3 corners[3], qn_dvec3 normal, qn_dvec3 place, double margin, float weights[3])
{
    double size = qn_dvec3_length(normal);
    for (int32_t i = 0; i < 3; i++) {
        qn_dvec3 from = corners[(i + 1) % 3], edge = qn_dvec3_sub(corners[(i + 2) % 3], from);
        double area = qn_dvec3_dot(qn_dvec3_cross(edge, qn_dvec3_sub(place, from)), normal) / size;
        if (!(area > margin * qn_dvec3_length(edge)))
            return false;
        weights[i] = (float)(area / size);
    }
    return true;
}

/* Whether an edge of one of the triangles passes through the other. */
static bool pierces(const qn_vec3 *positions, int32_t side, double margin, qn_face_contact *contact)
{
    const int32_t *points = contact->points[side], *other = contact->points[!side];
    qn_dvec3 corners[3], ends[3];
    for (int32_t i = 0; i < 3; i++) {
        corners[i] = qn_dvec3_between(positions[other[0]], positions[other[i]]);
        ends[i] = qn_dvec3_between(positions[other[0]], positions[points[i]]);
    }
    qn_dvec3 normal = qn_dvec3_cross(corners[1], corners[2]);
    double least = margin * qn_dvec3_length(normal);
    for (int32_t from = 2, to = 0; to < 3; from = to++) {
        double before = qn_dvec3_dot(ends[from], normal), after = qn_dvec3_dot(ends[to], normal);
        if (!(QN_MIN(before, after) < -least && QN_MAX(before, after) > least))
            continue;
        double share = before / (before - after);
        float weights[3];
        if (weigh(corners, normal, qn_dvec3_lerp(ends[from], ends[to], share), margin, weights)) {
            memcpy(contact->weights[!side], weights, sizeof weights);
            contact->weights[side][from] = (float)(1 - share);
            contact->weights[side][to] = (float)share;
            return true;
        }
    }
    return false;
}

/* The pair is of a triangle of the batch, and any that it touches. */
static bool find_contact(const search *s, qn_pair pair, qn_face_contact *contact)
{
    if (pair.second <= s->first + pair.first)
        return false;
    const int32_t *one = s->triangles[s->first + pair.first], *other = s->triangles[pair.second];
    int32_t shared = has_point(one, other[0]) + has_point(one, other[1]) + has_point(one, other[2]);
    if (shared > 1)
        return false;
    *contact = (qn_face_contact){.points = {{one[0], one[1], one[2]}, {other[0], other[1], other[2]}}};
    double margin = ROUNDING * QN_MAX(largest_coordinate(s->positions, one), largest_coordinate(s->positions, other));
    return pierces(s->positions, 0, margin, contact) || pierces(s->positions, 1, margin, contact) ||
           (shared == 0 && s->query->wants_touches);
}

static void test_pairs(void *user, qn_chunk chunk)
{
    const search *s = user;
    qn_face_contact contact;
    for (int32_t i = chunk.begin; i < chunk.end; i++)
        s->are_met[i] = find_contact(s, s->pairs[i], &contact);
}

/* `all` has corners of its own for each triangle. */
static qn_status search_batch(qn_context *ctx, search *s, qn_triangle_mesh all, const qn_bvh *tree,
                              qn_face_contacts *contacts)
{
    QN_SCRATCH_SCOPE(ctx);
    int32_t count = QN_MIN(s->fresh_count - s->first, BATCH);
    const qn_triangle_mesh batch = {all.positions + 9 * (size_t)s->first, all.vertex_points, 3 * count, count, NULL};
    QN_OWNED qn_bvh *batch_tree = NULL;
    QN_OWNED qn_lists *pairs = NULL;
    if (count < s->count)
        QN_TRY(qn_bvh_create(ctx, &batch, &batch_tree));
    QN_TRY(qn_bvh_pairs_threaded(ctx, batch_tree ? batch_tree : tree, batch_tree ? tree : NULL, &pairs));
    s->pairs = pairs->items;
    QN_SCRATCH(ctx, s->are_met, pairs->item_count);
    QN_TRY(qn_parallel_for(ctx, pairs->item_count, QN_GRAIN / 4, test_pairs, s));
    for (int32_t i = 0; i < pairs->item_count; i++) {
        if (s->are_met[i]) {
            QN_RESERVE(ctx, contacts->list, contacts->count + 1);
            find_contact(s, s->pairs[i], &contacts->list[contacts->count++]);
        }
    }
    return QN_OK;
}

qn_status qn_find_face_contacts(qn_context *ctx, const qn_contact_query *query, qn_face_contacts *contacts)
{
    QN_SCRATCH_SCOPE(ctx);
    search s = {.query = query, .positions = qn_positions(query->geo)};
    QN_TRY(cut_suspect_faces(ctx, &s));
    sort_triangles(&s);
    if (s.fresh_count == 0)
        return QN_OK;
    qn_vec3 *places;
    int32_t *counting;
    QN_SCRATCH(ctx, places, 3 * (size_t)s.count);
    QN_SCRATCH(ctx, counting, 3 * (size_t)s.count);
    qn_count_up(counting, 0, 3 * s.count);
    for (int32_t i = 0; i < 3 * s.count; i++)
        places[i] = s.positions[s.triangles[i / 3][i % 3]];
    if (!query->wants_touches) /* which rounding would part */
        qn_turn_to_longest(places, 3 * s.count, 3);
    const qn_triangle_mesh all = {&places->x, counting, 3 * s.count, s.count, NULL};
    QN_OWNED qn_bvh *tree = NULL;
    QN_TRY(qn_bvh_create(ctx, &all, &tree));
    for (; s.first < s.fresh_count; s.first += BATCH)
        QN_TRY(search_batch(ctx, &s, all, tree, contacts));
    return QN_OK;
}
