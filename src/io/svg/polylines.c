/* What can be seen of some polylines. They are parted wherever they cross the edges of some faces that do not overlap,
 * and each piece looks up the face that it lies on. */
#include "base/sort.h"
#include "io/svg/regions.h"
#include "tess/plane.h"

#define ROUNDING 0x1p-21 /* of the coordinates */
#define GRAZING 0.1      /* the slope at which a piece still runs along an edge */

enum { PIECES_PER_CHECK = 1024 };

/* Of an edge of a polyline. It ends where the next starts, and the last point of a run is a piece with no length. */
typedef struct piece {
    qn_point2 start;
    bool is_corner; /* or else it starts at a crossing */
    uint8_t shown;  /* in 255ths */
} piece;

typedef struct cutting {
    qn_context *ctx;
    const qn_svg_drawing *faces, *lines;
    bool is_stencil; /* or else a face hides the polylines that are below its level */
    qn_svg_locator locator;
    qn_found near;      /* has room for all of the locator's pieces */
    qn_lists *meetings; /* of a line's edge and a face's, each by the number of its first point */
    int32_t next_meeting;
    int32_t *face_edges; /* see list_edges() */
    piece *pieces;       /* a block: those of the run in hand */
    int32_t piece_count;
} cutting;

static void release_cutting(cutting *c)
{
    qn_svg_release_locator(&c->locator);
    qn_release(c->meetings);
    qn_release(c->pieces);
}

/* A triangle of no area for the edge that leaves each point. */
static qn_status list_edges(qn_context *ctx, const qn_svg_drawing *drawing, bool are_closed, int32_t **corners,
                            qn_bvh **tree)
{
    QN_TRY(qn_check_count(ctx, 3.0 * drawing->point_count, "vertices"));
    QN_SCRATCH(ctx, *corners, 3 * drawing->point_count);
    qn_vec3 *positions;
    QN_SCRATCH(ctx, positions, drawing->point_count);
    for (int32_t run = 0, i = 0; run < drawing->run_count; run++) {
        for (int32_t first = i, end = drawing->run_ends[run]; i < end; i++) {
            positions[i] = (qn_vec3){drawing->points[i].x, drawing->points[i].y, 0};
            (*corners)[3 * i] = i;
            (*corners)[3 * i + 1] = (*corners)[3 * i + 2] = i + 1 < end ? i + 1 : are_closed ? first : i;
        }
    }
    const qn_triangle_mesh mesh = {(const float *)positions, *corners, drawing->point_count, drawing->point_count,
                                   NULL};
    return qn_bvh_create(ctx, &mesh, tree);
}

static qn_status find_meetings(cutting *c)
{
    QN_OWNED qn_bvh *lines = NULL;
    QN_OWNED qn_bvh *faces = NULL;
    int32_t *line_edges;
    QN_TRY(list_edges(c->ctx, c->lines, false, &line_edges, &lines));
    QN_TRY(list_edges(c->ctx, c->faces, true, &c->face_edges, &faces));
    return qn_bvh_pairs_threaded(c->ctx, lines, faces, &c->meetings);
}

static int32_t shown_at(const cutting *c, const qn_svg_shape *line, qn_xy p)
{
    const qn_box place = qn_svg_box_at(p.x, p.y);
    qn_found near = c->near;
    if (qn_bvh_overlap_box(c->locator.tree, &place, &near) != QN_OK ||
        qn_svg_fills_at(&c->locator, &place, near.items, near.count, near.items) == 0)
        return c->is_stencil ? 0 : UINT8_MAX;
    const qn_svg_shape *face = &c->locator.pieces.shapes[near.items[0]];
    return c->is_stencil ? qn_svg_brightness(face->ink) : face->level > line->level ? 0 : UINT8_MAX;
}

static double rounding_at(qn_xy p)
{
    return ROUNDING * (fabs(p.x) + fabs(p.y));
}

/* A piece that runs along an edge shows on one side of it. That also keeps two sets of chords for one curve from
 * chopping each other up. */
static uint8_t shown_between(const cutting *c, const qn_svg_shape *line, qn_point2 from, qn_point2 to)
{
    qn_xy way = qn_xy_sub(qn_xy_of(to), qn_xy_of(from)), middle = qn_xy_add_scaled(qn_xy_of(from), way, 0.5);
    int32_t shown = shown_at(c, line, middle);
    if (shown > 0)
        return (uint8_t)shown;
    qn_xy side = qn_xy_left(qn_xy_unit(way));
    double reach = fmax(fmin(GRAZING * qn_xy_length(way), line->width / 2), rounding_at(middle));
    int32_t left = shown_at(c, line, qn_xy_add_scaled(middle, side, reach));
    int32_t right = shown_at(c, line, qn_xy_add_scaled(middle, side, -reach));
    return (uint8_t)QN_MAX(left, right);
}

static qn_status add_piece(cutting *c, qn_point2 start, bool is_corner)
{
    QN_TRY(qn_check_count(c->ctx, c->piece_count + 1.0, "points"));
    QN_RESERVE(c->ctx, c->pieces, c->piece_count + 1);
    c->pieces[c->piece_count++] = (piece){start, is_corner, 0};
    return QN_OK;
}

/* How far along the line's edge they meet, from 0 to 1. */
static double share_of(const cutting *c, qn_pair meeting)
{
    qn_xy a = qn_xy_of(c->lines->points[meeting.first]), b = qn_xy_of(c->lines->points[meeting.first + 1]);
    qn_xy from = qn_xy_of(c->faces->points[meeting.second]);
    qn_xy edge = qn_xy_sub(qn_xy_of(c->faces->points[c->face_edges[3 * meeting.second + 1]]), from);
    double across = qn_xy_cross(qn_xy_sub(b, a), edge);
    return across == 0 ? 0 : fmin(fmax(qn_xy_cross(qn_xy_sub(from, a), edge) / across, 0), 1);
}

static bool are_apart(qn_xy p, qn_point2 other)
{
    return qn_xy_length(qn_xy_sub(p, qn_xy_of(other))) > rounding_at(p);
}

static qn_status add_crossings(cutting *c, const qn_pair *meetings, int32_t count)
{
    QN_SCRATCH_SCOPE(c->ctx);
    uint64_t *keys;
    QN_SCRATCH(c->ctx, keys, 2 * (size_t)count);
    for (int32_t i = 0; i < count; i++)
        keys[i] = qn_pack_key(qn_float_order((float)share_of(c, meetings[i])), i);
    qn_sort_keys(keys, keys + count, count);
    const qn_point2 *ends = c->lines->points + meetings->first;
    for (int32_t i = 0; i < count; i++) {
        qn_xy p = qn_xy_add_scaled(qn_xy_of(ends[0]), qn_xy_sub(qn_xy_of(ends[1]), qn_xy_of(ends[0])),
                                   share_of(c, meetings[(uint32_t)keys[i]]));
        if (are_apart(p, c->pieces[c->piece_count - 1].start) && are_apart(p, ends[1]))
            QN_TRY(add_piece(c, qn_xy_rounded(p), false));
    }
    return QN_OK;
}

static qn_status find_pieces(cutting *c, const qn_svg_shape *line, int32_t run)
{
    const qn_pair *meetings = c->meetings->items;
    c->piece_count = 0;
    for (int32_t i = qn_svg_run_start(c->lines, run), end = c->lines->run_ends[run]; i < end; i++) {
        int32_t first = c->next_meeting;
        while (c->next_meeting < c->meetings->item_count && meetings[c->next_meeting].first == i)
            c->next_meeting++;
        QN_TRY(add_piece(c, c->lines->points[i], true));
        if (first < c->next_meeting && i + 1 < end)
            QN_TRY(add_crossings(c, meetings + first, c->next_meeting - first));
    }
    for (int32_t i = 0; i + 1 < c->piece_count; i++) {
        if (i % PIECES_PER_CHECK == 0)
            QN_TRY(qn_check_budget(c->ctx));
        c->pieces[i].shown = shown_between(c, line, c->pieces[i].start, c->pieces[i + 1].start);
    }
    return QN_OK;
}

/* A polyline for each stretch that shows alike. A ring is opened where that changes, and not at its start. */
static qn_status add_stretches(const cutting *c, const qn_svg_shape *line, qn_svg_drawing *to)
{
    const piece *pieces = c->pieces;
    int32_t count = c->piece_count - 1, first = 0;
    if (qn_point2_equal(pieces[0].start, pieces[count].start))
        while (first < count && pieces[first].shown == pieces[count - 1].shown)
            first++;
    for (int32_t done = 0; done < count;) {
        int32_t at = (first + done) % count, shown = pieces[at].shown, size = 1;
        while (done + size < count && pieces[(at + size) % count].shown == shown)
            size++;
        done += size;
        if (shown == 0)
            continue;
        QN_TRY(qn_svg_reserve_points(c->ctx, to, size + 1));
        for (int32_t i = 0; i < size; i++)
            if (i == 0 || pieces[(at + i) % count].is_corner)
                to->points[to->point_count++] = pieces[(at + i) % count].start;
        to->points[to->point_count++] = pieces[(at + size - 1) % count + 1].start;
        qn_svg_shape look = *line;
        look.ink.alpha *= (float)shown / UINT8_MAX;
        QN_TRY(qn_svg_end_run(c->ctx, to));
        QN_TRY(qn_svg_end_shape(c->ctx, to, look));
    }
    return QN_OK;
}

/* `fills` may overlap. */
static qn_status cut(qn_context *ctx, const qn_svg_stack *fills, bool is_stencil, qn_svg_drawing *polylines,
                     int32_t first)
{
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED_DRAWING faces = {0};
    QN_OWNED_DRAWING lines = {0};
    __attribute__((cleanup(release_cutting)))
    cutting c = {.ctx = ctx, .faces = &faces, .lines = &lines, .is_stencil = is_stencil};
    for (int32_t i = first; i < polylines->count; i++)
        QN_TRY(qn_svg_copy_shape(ctx, &lines, polylines, i));
    qn_svg_truncate(polylines, first);
    QN_TRY(qn_svg_add_visible(ctx, fills, &faces));
    QN_TRY(qn_svg_build_locator(ctx, &faces, &c.locator));
    c.near.capacity = c.locator.pieces.run_count;
    QN_SCRATCH(ctx, c.near.items, c.near.capacity);
    QN_TRY(find_meetings(&c));
    for (const qn_svg_shape *line = lines.shapes; line < lines.shapes + lines.count; line++) {
        for (int32_t run = line->runs.begin; run < line->runs.end; run++) {
            QN_TRY(find_pieces(&c, line, run));
            QN_TRY(add_stretches(&c, line, polylines));
        }
    }
    return QN_OK;
}

qn_status qn_svg_cut_polylines(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *polylines, int32_t first)
{
    if (first == polylines->count)
        return QN_OK;
    QN_OWNED_DRAWING covers = {0};
    for (int32_t i = polylines->shapes[first].level; i < stack->painted.end; i++) {
        if (stack->drawing->shapes[i].ink.alpha == 1) {
            QN_TRY(qn_svg_copy_shape(ctx, &covers, stack->drawing, i));
            covers.shapes[covers.count - 1].level = i + 1;
        }
    }
    if (covers.count > 0)
        QN_TRY(cut(ctx, &(qn_svg_stack){&covers, .painted = {0, covers.count}}, false, polylines, first));
    if (stack->stencil.begin == stack->stencil.end || first == polylines->count)
        return QN_OK;
    return cut(ctx, &(qn_svg_stack){stack->drawing, .painted = stack->stencil}, true, polylines, first);
}
