/* From outlines to polygons, without the points that only a diagonal or a graze had put on a straight edge. */
#include "geo/members.h"
#include "ops/boolean/boolean.h"

#define ROUNDING 0x1p-22 /* of the distance from the origin */

/* A node that two faces pass through, and no others, has the same neighbours in both. So both can skip it. */
enum { PASSED_TWICE = 2, NEEDED = 3 };

typedef struct finishing {
    const qn_boolean *b;
    uint8_t *passes; /* per node */
} finishing;

static bool is_straight(qn_vec3 before, qn_vec3 at, qn_vec3 after)
{
    qn_dvec3 p = qn_dvec3_of(at), back = qn_dvec3_sub(qn_dvec3_of(before), p), on = qn_dvec3_sub(qn_dvec3_of(after), p);
    qn_dvec3 area = qn_dvec3_cross(back, on);
    return qn_dvec3_dot(area, area) <= ROUNDING * ROUNDING * qn_dvec3_dot(p, p) * qn_squared_distance(before, after);
}

static int32_t node_after(const qn_patch *patch, int32_t node)
{
    return patch->edges[qn_first_edge_from(patch->edges, patch->count, node)].b;
}

static qn_status find_needed_nodes(qn_context *ctx, const void *user, qn_touched_face *face, qn_arena *arena)
{
    (void)ctx, (void)arena;
    const finishing *job = user;
    const qn_boolean *b = job->b;
    for (const qn_patch *patch = face->patches; patch; patch = patch->next) {
        for (const qn_edge *edge = patch->edges; edge < patch->edges + patch->count; edge++)
            if (__atomic_load_n(&job->passes[edge->b], __ATOMIC_RELAXED) == PASSED_TWICE &&
                !is_straight(qn_node_position(b, edge->a), qn_node_position(b, edge->b),
                             qn_node_position(b, node_after(patch, edge->b))))
                qn_mark(job->passes, edge->b, NEEDED);
    }
    return QN_OK;
}

/* A point of a solid stays unless it lies on the other, and is no corner of a face that it came with. */
static void count_passes(const finishing *job)
{
    const qn_boolean *b = job->b;
    memset(job->passes, NEEDED, (size_t)b->first_node[2]);
    qn_clear_meeting_nodes(b, job->passes);
    for (int32_t i = 0; i < b->face_count; i++) {
        for (const qn_patch *patch = b->faces[i].patches; patch; patch = patch->next) {
            for (int32_t k = 0; k < patch->count; k++) {
                uint8_t *passes = &job->passes[patch->edges[k].a];
                *passes = patch->footings[k].vertices[1] < 0 ? NEEDED : (uint8_t)QN_MIN(*passes + 1, NEEDED);
            }
        }
    }
}

static qn_status find_spare_nodes(qn_context *ctx, qn_boolean *b, const finishing *job)
{
    count_passes(job);
    return qn_for_touched_faces(ctx, b, find_needed_nodes, job);
}

/* With a new corner on an edge, a bent face would be drawn with other triangles. */
static bool must_come_apart(const finishing *job, const qn_touched_face *face)
{
    const qn_patch *patch = face->patches;
    for (int32_t i = 0; face->is_bent_and_whole && i < patch->count; i++)
        if (patch->footings[i].vertices[1] >= 0 && job->passes[patch->edges[i].a] != PASSED_TWICE)
            return true;
    return false;
}

static qn_status take_apart(qn_context *ctx, const void *user, qn_touched_face *face, qn_arena *arena)
{
    const finishing *job = user;
    return must_come_apart(job, face) ? qn_outline_triangles(ctx, job->b, face, arena) : QN_OK;
}

static qn_status skip_spare_nodes(qn_context *ctx, const uint8_t *passes, qn_patch *patch)
{
    bool any = false;
    for (qn_edge *edge = patch->edges; edge < patch->edges + patch->count; edge++) {
        any |= passes[edge->a] == PASSED_TWICE;
        while (passes[edge->a] != PASSED_TWICE && passes[edge->b] == PASSED_TWICE)
            edge->b = node_after(patch, edge->b);
    }
    for (qn_edge *edge = patch->edges; edge < patch->edges + patch->count; edge++)
        edge->b = passes[edge->a] == PASSED_TWICE ? edge->a : edge->b;
    return any ? qn_cancel_edges(ctx, patch) : QN_OK;
}

/* Whether it goes once round its middle, and always to the left. */
static bool is_star(const qn_point2 *ring, int32_t count)
{
    qn_point2 middle = {0};
    int32_t turns = 0;
    for (int32_t i = 0; i < count; i++)
        middle = (qn_point2){middle.x + ring[i].x / (float)count, middle.y + ring[i].y / (float)count};
    for (int32_t i = 0, before = count - 1; i < count; before = i++) {
        if (!qn_is_left_of(ring[before], ring[i], middle))
            return false;
        turns += ring[before].y <= middle.y && ring[i].y > middle.y;
    }
    return turns == 1;
}

/* Whether a boundary holds more than rounding could have put between its edges. */
static bool has_width(const qn_tessellation *boundary)
{
    const qn_point2 *places = (const qn_point2 *)boundary->points;
    double area = 0, doubt = 0;
    for (const int32_t *loop = boundary->offsets; loop < boundary->offsets + boundary->polygon_count; loop++) {
        for (int32_t i = loop[0], before = loop[1] - 1; i < loop[1]; before = i++) {
            qn_point2 from = places[boundary->corners[before]], to = places[boundary->corners[i]];
            double left = from.x * ((double)to.y - from.y), right = from.y * ((double)to.x - from.x);
            area += left - right;
            doubt += fabs(left) + fabs(right);
        }
    }
    return area > QN_SOLID_THIN * doubt;
}

static qn_status find_overlap(qn_context *ctx, const qn_point2 *starts, const qn_traced *polygons, bool *overlaps)
{
    qn_point2 *places;
    int32_t count = polygons->offsets[polygons->count];
    QN_SCRATCH(ctx, places, count);
    for (int32_t i = 0; i < count; i++)
        places[i] = starts[polygons->corners[i]];
    if (count == 0 || (polygons->count == 1 && is_star(places, count)))
        return QN_OK;
    const qn_contours loops = {(const float *)places, polygons->offsets, polygons->count, 2};
    static const qn_winding_rule rules[] = {QN_WINDING_NEGATIVE, QN_WINDING_ABS_GEQ_TWO};
    for (int32_t i = 0; i < QN_COUNT_OF(rules) && !*overlaps; i++) {
        const qn_tess_def def = {.rule = rules[i], .output = QN_TESS_BOUNDARY, .normal = {0, 0, 1}};
        QN_OWNED qn_tessellation *wrong = NULL;
        QN_TRY(qn_tessellate(ctx, &loops, &def, &wrong));
        *overlaps = has_width(wrong);
    }
    return QN_OK;
}

static qn_status trace_patch(qn_context *ctx, const qn_boolean *b, qn_touched_face *face, qn_patch *patch,
                             qn_arena *arena)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_point2 *starts;
    QN_SCRATCH(ctx, starts, patch->count);
    for (int32_t i = 0; i < patch->count; i++) {
        qn_vec3 p = qn_node_position(b, patch->edges[i].a);
        const float xyz[3] = {p.x, p.y, p.z};
        starts[i] = (qn_point2){xyz[patch->view.x], xyz[patch->view.y]};
    }
    qn_traced traced;
    QN_TRY(qn_trace_outline(ctx, &(qn_outline){patch->edges, starts, patch->count}, &traced));
    size_t offsets = (size_t)traced.count + 1, corners = (size_t)traced.offsets[traced.count];
    QN_TRY_ALLOC(patch->polygons.offsets, qn_arena_alloc(ctx, arena, offsets + corners, sizeof(int32_t)));
    patch->polygons.corners = patch->polygons.offsets + offsets;
    patch->polygons.count = traced.count;
    memcpy(patch->polygons.offsets, traced.offsets, offsets * sizeof(int32_t));
    memcpy(patch->polygons.corners, traced.corners, corners * sizeof(int32_t));
    return b->may_be_tangled[1 - face->side] ? find_overlap(ctx, starts, &traced, &face->overlaps_itself) : QN_OK;
}

static qn_status finish_face(qn_context *ctx, const void *user, qn_touched_face *face, qn_arena *arena)
{
    const finishing *job = user;
    for (qn_patch *patch = face->patches; patch; patch = patch->next) {
        QN_TRY(skip_spare_nodes(ctx, job->passes, patch));
        QN_TRY(trace_patch(ctx, job->b, face, patch, arena));
    }
    return QN_OK;
}

qn_status qn_finish_patches(qn_context *ctx, qn_boolean *b)
{
    QN_SCRATCH_SCOPE(ctx);
    finishing job = {.b = b};
    QN_SCRATCH(ctx, job.passes, qn_node_count(b));
    QN_TRY(find_spare_nodes(ctx, b, &job));
    bool any = false;
    for (int32_t i = 0; i < b->face_count && !any; i++)
        any = must_come_apart(&job, &b->faces[i]);
    if (any) {
        QN_TRY(qn_for_touched_faces(ctx, b, take_apart, &job));
        QN_TRY(find_spare_nodes(ctx, b, &job));
    }
    return qn_for_touched_faces(ctx, b, finish_face, &job);
}
