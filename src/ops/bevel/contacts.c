#include "ops/bevel/contacts.h"

#include "base/sort.h"
#include "geo/faces.h"
#include "ops/bevel/tree_frame.h"
#include "spatial/touch.h"

enum { GRAIN = QN_GRAIN / 16 };

#define ROUNDING 0x1p-20 /* of the largest coordinate */

typedef struct search {
    const qn_contact_query *query;
    const qn_vec3 *positions;
    int32_t (*triangles)[3]; /* points; the fresh ones come first */
    int32_t count, fresh_count;
    qn_tree_frame frame;
    const qn_bvh *tree;
    int32_t *found;   /* room for all, per worker */
    uint8_t *are_met; /* per fresh triangle */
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

static qn_status add_contact(qn_context *ctx, qn_face_contacts *contacts, const qn_face_contact *contact)
{
    QN_RESERVE(ctx, contacts->list, contacts->count + 1);
    contacts->list[contacts->count++] = *contact;
    return QN_OK;
}

static qn_face_contact touch_of(const int32_t one[3], const int32_t other[3])
{
    return (qn_face_contact){.points = {{one[0], one[1], one[2]}, {other[0], other[1], other[2]}}};
}

static qn_status mark_hubs(qn_context *ctx, const search *s)
{
    QN_SCRATCH_SCOPE(ctx);
    uint8_t *spokes;
    QN_SCRATCH_ZEROS(ctx, spokes, s->query->geo->topology->point_count);
    for (int32_t i = 0; i < s->count; i++)
        for (const int32_t *point = s->triangles[i]; point < s->triangles[i] + 3; point++)
            if (spokes[*point]++ == QN_MOST_SPOKES)
                s->query->marks[*point] |= QN_HUB;
    return QN_OK;
}

/* What is left of a triangle repeats a corner. */
static qn_status cut_off_hubs(qn_context *ctx, search *s, qn_face_contacts *contacts)
{
    const uint8_t *marks = s->query->marks;
    int32_t count = 0, fresh_count = 0;
    for (int32_t i = 0; i < s->count; i++) {
        const int32_t *points = s->triangles[i];
        int32_t left[3], size = 0;
        for (int32_t k = 0; k < 3; k++)
            if (!(marks[points[k]] & QN_HUB))
                left[size++] = points[k];
        if (size < 3 && s->query->wants_touches)
            QN_TRY(add_contact(ctx, contacts, (qn_face_contact[]){touch_of(points, points)}));
        if (size < 2)
            continue;
        left[2] = left[size - 1];
        memcpy(s->triangles[count++], left, sizeof left);
        fresh_count += i < s->fresh_count;
    }
    s->count = count;
    s->fresh_count = fresh_count;
    return QN_OK;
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

/* A triangle, to be tried against many. */
typedef struct probe {
    const int32_t *points;
    qn_vec3 corners[3];
    qn_dvec3 normal;
    double size, least; /* its largest coordinate, and the rounding of a dot product with `normal` */
} probe;

static void load_corners(const search *s, const int32_t points[3], qn_vec3 corners[3])
{
    for (int32_t i = 0; i < 3; i++)
        corners[i] = s->positions[points[i]];
}

static probe probe_of(const search *s, int32_t triangle)
{
    probe p = {.points = s->triangles[triangle], .size = largest_coordinate(s->positions, s->triangles[triangle])};
    load_corners(s, p.points, p.corners);
    p.normal =
        qn_dvec3_cross(qn_dvec3_between(p.corners[0], p.corners[1]), qn_dvec3_between(p.corners[0], p.corners[2]));
    p.least = ROUNDING * p.size * qn_dvec3_length(p.normal);
    return p;
}

/* Most neighbours keep to one side of a triangle, if it has sides. */
static bool keeps_to_one_side(const probe *p, const qn_vec3 corners[3])
{
    bool is_above = false, is_below = false;
    for (int32_t i = 0; i < 3; i++) {
        double height = qn_dvec3_dot(qn_dvec3_between(p->corners[0], corners[i]), p->normal);
        is_above |= height > p->least;
        is_below |= height < -p->least;
    }
    return p->least > 0 && !(is_above && is_below);
}

static bool find_contact(const search *s, const probe *p, const int32_t other[3], qn_face_contact *contact)
{
    int32_t shared = has_point(p->points, other[0]) + has_point(p->points, other[1]) + has_point(p->points, other[2]);
    qn_vec3 corners[3];
    load_corners(s, other, corners);
    bool may_touch = shared == 0 && s->query->wants_touches;
    if (shared > 1 || (!may_touch && keeps_to_one_side(p, corners)))
        return false;
    *contact = touch_of(p->points, other);
    double margin = ROUNDING * QN_MAX(p->size, largest_coordinate(s->positions, other));
    return pierces(s->positions, 0, margin, contact) || pierces(s->positions, 1, margin, contact) ||
           (may_touch && qn_triangles_touch(p->corners, corners));
}

/* The triangles after this one whose bounds touch its own. */
static qn_found find_later_neighbours(const search *s, const probe *p, int32_t triangle, int32_t worker)
{
    qn_box box = qn_bounds_in_frame(&s->frame, p->corners, 3);
    qn_found found = {s->found + (size_t)worker * (size_t)s->count, s->count, 0};
    if (qn_bvh_overlap_box(s->tree, &box, &found) != QN_OK)
        return (qn_found){0};
    int32_t first = qn_lower_bound(found.items, found.count, triangle + 1);
    return (qn_found){.items = found.items + first, .count = found.count - first};
}

static void test_triangles(void *user, qn_chunk chunk)
{
    const search *s = user;
    for (int32_t triangle = chunk.begin; triangle < chunk.end; triangle++) {
        probe p = probe_of(s, triangle);
        qn_found near = find_later_neighbours(s, &p, triangle, chunk.worker);
        qn_face_contact contact;
        bool is_met = false;
        for (int32_t i = 0; i < near.count && !is_met; i++)
            is_met = find_contact(s, &p, s->triangles[near.items[i]], &contact);
        s->are_met[triangle] = is_met;
    }
}

static qn_status list_contacts(qn_context *ctx, const search *s, int32_t triangle, qn_face_contacts *contacts)
{
    probe p = probe_of(s, triangle);
    qn_found near = find_later_neighbours(s, &p, triangle, 0);
    qn_face_contact contact;
    for (int32_t i = 0; i < near.count; i++)
        if (find_contact(s, &p, s->triangles[near.items[i]], &contact))
            QN_TRY(add_contact(ctx, contacts, &contact));
    return qn_check_budget(ctx);
}

/* Turning would part what only touches. */
static qn_status build_tree(qn_context *ctx, search *s, qn_bvh **tree)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_dvec3 longest = {0};
    for (int32_t i = 0; i < s->count && !s->query->wants_touches; i++)
        for (int32_t k = 0; k < 2; k++)
            qn_keep_longest(&longest, s->positions[s->triangles[i][k]], s->positions[s->triangles[i][k + 1]]);
    s->frame = qn_tree_frame_along(longest);
    qn_box *boxes;
    QN_SCRATCH(ctx, boxes, s->count);
    for (int32_t i = 0; i < s->count; i++) {
        qn_vec3 corners[3];
        load_corners(s, s->triangles[i], corners);
        boxes[i] = qn_bounds_in_frame(&s->frame, corners, 3);
    }
    return qn_bvh_create_boxes(ctx, boxes, s->count, tree);
}

qn_status qn_find_face_contacts(qn_context *ctx, const qn_contact_query *query, qn_face_contacts *contacts)
{
    QN_SCRATCH_SCOPE(ctx);
    search s = {.query = query, .positions = qn_positions(query->geo)};
    QN_TRY(cut_suspect_faces(ctx, &s));
    sort_triangles(&s);
    QN_TRY(mark_hubs(ctx, &s));
    QN_TRY(cut_off_hubs(ctx, &s, contacts));
    if (s.fresh_count == 0)
        return QN_OK;
    QN_OWNED qn_bvh *tree = NULL;
    QN_TRY(build_tree(ctx, &s, &tree));
    s.tree = tree;
    QN_SCRATCH(ctx, s.found, (size_t)s.count * (size_t)qn_worker_count(ctx, s.fresh_count, GRAIN));
    QN_SCRATCH(ctx, s.are_met, s.fresh_count);
    QN_TRY(qn_parallel_for(ctx, s.fresh_count, GRAIN, test_triangles, &s));
    for (int32_t triangle = 0; triangle < s.fresh_count; triangle++)
        if (s.are_met[triangle])
            QN_TRY(list_contacts(ctx, &s, triangle, contacts));
    return QN_OK;
}
