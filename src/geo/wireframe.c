/* Boxes as polylines. Three edges meet at every corner, so a box needs four strokes, and no edge is drawn twice. */
#include "base/parallel.h"
#include "geo/snapshot.h"
#include "quoin/query.h"
#include "spatial/batch.h"

enum { CORNERS = 8, STROKES = 4, STROKE_VERTICES = 4, BOX_VERTICES = STROKES * STROKE_VERTICES };

/* Bit i of a corner's number picks the high end of axis i. */
static const int32_t stroke_corners[BOX_VERTICES] = {0, 1, 5, 7, 1, 3, 7, 6, 3, 2, 6, 4, 2, 0, 4, 5};

typedef struct draw_job {
    const qn_box *boxes;
    qn_snapshot *geo;
} draw_job;

static void draw_chunk(void *user, qn_chunk chunk)
{
    const draw_job *job = user;
    const qn_topology *topology = job->geo->topology;
    qn_vec3 *positions = qn_positions(job->geo);
    for (int32_t i = chunk.begin; i < chunk.end; i++) {
        const float *ends[2] = {job->boxes[i].min, job->boxes[i].max};
        for (int32_t corner = 0; corner < CORNERS; corner++)
            positions[CORNERS * i + corner] =
                (qn_vec3){ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]};
        for (int32_t vertex = 0; vertex < BOX_VERTICES; vertex++)
            topology->vertex_points[BOX_VERTICES * i + vertex] = CORNERS * i + stroke_corners[vertex];
        for (int32_t prim = STROKES * i; prim < STROKES * (i + 1); prim++) {
            topology->offsets[prim] = STROKE_VERTICES * prim;
            topology->open[prim] = 1;
        }
    }
}

static bool adds_up(const qn_lists *lists)
{
    if (lists->query_count < 0 || !lists->offsets || lists->offsets[0] != 0)
        return false;
    for (int32_t list = 0; list < lists->query_count; list++)
        if (lists->offsets[list] > lists->offsets[list + 1])
            return false;
    return lists->offsets[lists->query_count] == lists->item_count && (lists->items || lists->item_count == 0);
}

qn_status qn_snapshot_from_boxes(qn_context *ctx, const qn_lists *boxes, qn_snapshot **geo)
{
    QN_ENTER(ctx);
    if (!adds_up(boxes))
        return qn_fail(ctx, QN_ERROR_ARGUMENT,
                       "the offsets of the lists must climb from 0 to the count of their items");
    QN_TRY(qn_batch_check(ctx, "box", boxes->items, sizeof(qn_box), 6, boxes->item_count));
    int64_t count = boxes->item_count;
    QN_OWNED qn_snapshot *made = NULL;
    qn_field *depths;
    QN_TRY(qn_snapshot_alloc(ctx, CORNERS * count, BOX_VERTICES * count, STROKES * count, &made));
    QN_NEW(ctx, made->topology->open, STROKES * count);
    QN_TRY(qn_add_attrib(ctx, made, &(qn_attrib_def){.name = "depth", .domain = QN_PRIM, .type = QN_INT}, &depths));
    QN_TRY(qn_parallel_for(ctx, boxes->item_count, QN_GRAIN / CORNERS, draw_chunk, &(draw_job){boxes->items, made}));
    for (int32_t depth = 0; depth < boxes->query_count; depth++)
        for (int32_t prim = STROKES * boxes->offsets[depth]; prim < STROKES * boxes->offsets[depth + 1]; prim++)
            ((int32_t *)depths->values->data)[prim] = depth;
    *geo = QN_TAKE(made);
    return QN_OK;
}
