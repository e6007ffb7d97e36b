/* A pile of n shapes has about n² crossings, and nearly all are hidden. So each part of a pile is first reduced to what
 * can be seen of it. */
#include "base/random.h"
#include "io/svg/drawing.h"

/* A crowd is where this many of the samples each meet so many others. */
enum { SAMPLES = 16, CROWDED_SAMPLES = 4, CROWD = 16 };

enum { PARTS = 6 };

static qn_box bounds_of(const qn_svg_drawing *drawing, int32_t shape)
{
    return qn_svg_box_of(drawing, qn_svg_points_of(drawing, (qn_range){shape, shape + 1}));
}

static bool is_crowded(const qn_svg_drawing *drawing, qn_range shapes)
{
    int32_t count = shapes.end - shapes.begin, met[SAMPLES] = {0}, crowded = 0;
    if (count <= CROWD)
        return false;
    qn_box samples[SAMPLES];
    for (int32_t k = 0; k < SAMPLES; k++)
        samples[k] = bounds_of(drawing, shapes.begin + (int32_t)(qn_mix64((uint64_t)k + 1) % (uint64_t)count));
    for (int32_t i = shapes.begin; i < shapes.end && crowded < CROWDED_SAMPLES; i++) {
        qn_box b = bounds_of(drawing, i);
        for (int32_t k = 0; k < SAMPLES; k++)
            if (b.min[0] < samples[k].max[0] && b.max[0] > samples[k].min[0] && b.min[1] < samples[k].max[1] &&
                b.max[1] > samples[k].min[1])
                crowded += ++met[k] == CROWD;
    }
    return crowded >= CROWDED_SAMPLES;
}

qn_status qn_svg_add_visible(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *to)
{
    const qn_svg_drawing *drawing = stack->drawing;
    qn_range all = stack->painted;
    if (!is_crowded(drawing, all) && !is_crowded(drawing, stack->stencil))
        return qn_svg_overlay(ctx, stack, to);

    QN_OWNED_DRAWING reduced = {0};
    for (int32_t first = all.begin, step = (all.end - all.begin) / PARTS + 1; first < all.end; first += step)
        QN_TRY(qn_svg_add_visible(ctx, &(qn_svg_stack){drawing, .painted = {first, QN_MIN(first + step, all.end)}},
                                  &reduced));
    int32_t painted = reduced.count;
    QN_TRY(qn_svg_add_visible(ctx, &(qn_svg_stack){drawing, .painted = stack->stencil}, &reduced));
    if (stack->stencil.begin < stack->stencil.end && reduced.count == painted)
        return QN_OK;
    return qn_svg_overlay(ctx, &(qn_svg_stack){&reduced, {0, painted}, {painted, reduced.count}}, to);
}
