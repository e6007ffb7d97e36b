#include "io/svg/drawing.h"

void qn_svg_release(qn_svg_drawing *drawing)
{
    qn_release(drawing->shapes);
    qn_release(drawing->run_ends);
    qn_release(drawing->points);
}

qn_box qn_svg_box_of(const qn_svg_drawing *drawing, qn_range points)
{
    qn_point2 low = drawing->points[points.begin], high = low;
    for (const qn_point2 *p = drawing->points + points.begin; p < drawing->points + points.end; p++) {
        low = (qn_point2){QN_MIN(low.x, p->x), QN_MIN(low.y, p->y)};
        high = (qn_point2){QN_MAX(high.x, p->x), QN_MAX(high.y, p->y)};
    }
    return (qn_box){{low.x, low.y, 0}, {high.x, high.y, 0}};
}

qn_status qn_svg_reserve_points(qn_context *ctx, qn_svg_drawing *drawing, int32_t extra)
{
    QN_TRY(qn_check_count(ctx, (double)drawing->point_count + extra, "points"));
    QN_RESERVE(ctx, drawing->points, drawing->point_count + extra);
    return QN_OK;
}

qn_status qn_svg_end_run(qn_context *ctx, qn_svg_drawing *drawing)
{
    int32_t start = qn_svg_run_start(drawing, drawing->run_count);
    if (drawing->point_count - start < 2) {
        drawing->point_count = start;
        return QN_OK;
    }
    QN_RESERVE(ctx, drawing->run_ends, drawing->run_count + 1);
    drawing->run_ends[drawing->run_count++] = drawing->point_count;
    return QN_OK;
}

qn_status qn_svg_end_shape(qn_context *ctx, qn_svg_drawing *drawing, qn_svg_shape shape)
{
    shape.runs = (qn_range){qn_svg_first_run(drawing, drawing->count), drawing->run_count};
    if (shape.runs.begin == shape.runs.end)
        return QN_OK;
    QN_RESERVE(ctx, drawing->shapes, drawing->count + 1);
    drawing->shapes[drawing->count++] = shape;
    return QN_OK;
}

void qn_svg_truncate(qn_svg_drawing *drawing, int32_t count)
{
    drawing->count = count;
    drawing->run_count = qn_svg_first_run(drawing, count);
    drawing->point_count = qn_svg_run_start(drawing, drawing->run_count);
}

qn_status qn_svg_copy_shape(qn_context *ctx, qn_svg_drawing *drawing, const qn_svg_drawing *from, int32_t shape)
{
    qn_range points = qn_svg_points_of(from, (qn_range){shape, shape + 1});
    QN_TRY(qn_svg_reserve_points(ctx, drawing, points.end - points.begin));
    for (int32_t run = from->shapes[shape].runs.begin; run < from->shapes[shape].runs.end; run++) {
        while (points.begin < from->run_ends[run])
            drawing->points[drawing->point_count++] = from->points[points.begin++];
        QN_TRY(qn_svg_end_run(ctx, drawing));
    }
    return qn_svg_end_shape(ctx, drawing, from->shapes[shape]);
}

qn_status qn_svg_replace_tail(qn_context *ctx, qn_svg_drawing *drawing, int32_t first, const qn_svg_drawing *tail)
{
    qn_svg_truncate(drawing, first);
    QN_TRY(qn_svg_reserve_points(ctx, drawing, tail->point_count));
    for (int32_t i = 0; i < tail->count; i++)
        QN_TRY(qn_svg_copy_shape(ctx, drawing, tail, i));
    return QN_OK;
}
