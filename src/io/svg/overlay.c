/* What can be seen of some fills. Each is reduced to its boundary by its own rule. The boundaries together cut the
 * plane into patches of triangles, and each patch takes its ink from the fills over one place in it. So neighbours meet
 * exactly. */
#include "base/map.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "io/svg/regions.h"
#include "tess/outline.h"
#include "tess/walls.h"

enum { PROBES_PER_BATCH = 1 << 14, SHAPES_PER_CHECK = 64 };

typedef struct overlay {
    qn_context *ctx;
    qn_svg_drawing layers; /* the boundaries of the painted shapes, and then of the stencil's */
    int32_t painted_count;
    int32_t look_count; /* of names and inks in layers.shapes, where the blends follow the layers */
    qn_map blends;      /* to looks, counted from 1 */
} overlay;

static void release_overlay(overlay *o)
{
    qn_svg_release(&o->layers);
    qn_release(o->blends.entries);
}

/* Grows with the triangle's least height. */
static double thickness_of(const qn_tessellation *cells, int32_t cell)
{
    const qn_point2 *points = (const qn_point2 *)cells->points;
    qn_point2 a = points[cells->corners[3 * cell]], b = points[cells->corners[3 * cell + 1]],
              c = points[cells->corners[3 * cell + 2]];
    double ux = (double)b.x - a.x, uy = (double)b.y - a.y, vx = (double)c.x - a.x, vy = (double)c.y - a.y;
    return (ux * vy - uy * vx) / (fabs(ux) + fabs(uy) + fabs(vx) + fabs(vy));
}

typedef struct patches {
    int32_t *of_cells;
    int32_t *probes; /* per patch, its thickest cell, whose middle is clear of its edges */
    int32_t count;
} patches;

static qn_status find_patches(qn_context *ctx, const qn_tessellation *cells, patches *p)
{
    int32_t *stack;
    QN_SCRATCH(ctx, p->probes, cells->polygon_count);
    QN_SCRATCH(ctx, stack, cells->polygon_count);
    memset(p->of_cells, -1, (size_t)cells->polygon_count * sizeof *p->of_cells);
    for (int32_t seed = 0; seed < cells->polygon_count; seed++) {
        if (p->of_cells[seed] >= 0)
            continue;
        double thickest = -INFINITY;
        p->of_cells[seed] = p->count;
        stack[0] = seed;
        for (int32_t size = 1; size > 0;) {
            int32_t cell = stack[--size];
            double thickness = thickness_of(cells, cell);
            if (thickness > thickest) {
                thickest = thickness;
                p->probes[p->count] = cell;
            }
            for (const int32_t *next = cells->neighbours + 3 * cell; next < cells->neighbours + 3 * cell + 3; next++) {
                if (*next >= 0 && p->of_cells[*next] < 0) {
                    p->of_cells[*next] = p->count;
                    stack[size++] = *next;
                }
            }
        }
        p->count++;
    }
    return QN_OK;
}

static qn_box middle_of(const qn_tessellation *cells, int32_t cell)
{
    double x = 0, y = 0;
    for (int32_t k = 3 * cell; k < 3 * cell + 3; k++) {
        x += cells->points[2 * cells->corners[k]];
        y += cells->points[2 * cells->corners[k] + 1];
    }
    return qn_svg_box_at(x / 3, y / 3);
}

static qn_svg_ink ink_over(qn_svg_ink top, qn_svg_ink below)
{
    float alpha = 1 - (1 - top.alpha) * (1 - below.alpha), share = alpha > top.alpha ? top.alpha / alpha : 1;
    return (qn_svg_ink){qn_vec3_mix(below.color, top.color, share), alpha, top.has_color || below.has_color};
}

/* Replaces *look by the one that `change` makes of it, which has the same name and a new ink. */
static qn_status blend(overlay *o, int32_t *look, int32_t change, qn_svg_ink ink)
{
    QN_TRY(qn_map_reserve(o->ctx, &o->blends, 1));
    qn_map_entry *known = qn_map_put(&o->blends, qn_mix64(qn_pack_key(*look + 1, change)));
    if (known->number == 0) {
        QN_TRY(qn_check_count(o->ctx, o->look_count + 1.0, "blended colours"));
        QN_RESERVE(o->ctx, o->layers.shapes, o->look_count + 1);
        o->layers.shapes[o->look_count] = (qn_svg_shape){.name = o->layers.shapes[*look].name, .ink = ink};
        known->number = ++o->look_count;
    }
    *look = (int32_t)known->number - 1;
    return QN_OK;
}

/* From the layers over a place, the bottom one first. Gives -1 if nothing shows. */
static qn_status find_look(overlay *o, const int32_t *layers, int32_t count, int32_t *look)
{
    qn_svg_ink stencil = {0};
    for (; count > 0 && layers[count - 1] >= o->painted_count; count--)
        stencil = ink_over(stencil, o->layers.shapes[layers[count - 1]].ink);
    int32_t shown = o->painted_count == o->layers.count ? UINT8_MAX : qn_svg_brightness(stencil);

    *look = count > 0 && shown > 0 ? layers[--count] : -1;
    if (*look < 0)
        return QN_OK;
    while (count > 0 && o->layers.shapes[*look].ink.alpha < 1) {
        int32_t below = layers[--count];
        QN_TRY(blend(o, look, below, ink_over(o->layers.shapes[*look].ink, o->layers.shapes[below].ink)));
    }
    qn_svg_ink faded = o->layers.shapes[*look].ink;
    faded.alpha *= (float)shown / UINT8_MAX;
    return shown < UINT8_MAX ? blend(o, look, -shown, faded) : QN_OK;
}

/* Replaces each of some cells by the look that it has. */
static qn_status probe(overlay *o, const qn_svg_locator *locator, const qn_tessellation *cells, int32_t *probes,
                       int32_t count)
{
    QN_SCRATCH_SCOPE(o->ctx);
    QN_OWNED qn_lists *near = NULL;
    qn_box *places;
    int32_t *layers;
    QN_SCRATCH(o->ctx, places, count);
    for (int32_t i = 0; i < count; i++)
        places[i] = middle_of(cells, probes[i]);
    QN_TRY(qn_bvh_overlap_box_many(o->ctx, locator->tree, places, count, &near));
    QN_SCRATCH(o->ctx, layers, near->item_count);
    for (int32_t i = 0; i < count; i++) {
        const int32_t *pieces = (const int32_t *)near->items + near->offsets[i];
        int32_t depth = qn_svg_fills_at(locator, &places[i], pieces, near->offsets[i + 1] - near->offsets[i], layers);
        QN_TRY(find_look(o, layers, depth, &probes[i]));
    }
    return QN_OK;
}

/* Per cell. */
static qn_status find_looks(overlay *o, const qn_tessellation *cells, int32_t *looks)
{
    QN_SCRATCH_SCOPE(o->ctx);
    __attribute__((cleanup(qn_svg_release_locator))) qn_svg_locator locator = {0};
    patches p = {.of_cells = looks};
    QN_TRY(qn_svg_build_locator(o->ctx, &o->layers, &locator));
    QN_TRY(find_patches(o->ctx, cells, &p));
    for (int32_t first = 0; first < p.count; first += PROBES_PER_BATCH)
        QN_TRY(probe(o, &locator, cells, p.probes + first, QN_MIN(p.count - first, PROBES_PER_BATCH)));
    for (int32_t cell = 0; cell < cells->polygon_count; cell++)
        looks[cell] = p.probes[p.of_cells[cell]];
    return QN_OK;
}

static bool is_on_border(const qn_tessellation *cells, const int32_t *looks, int32_t corner)
{
    int32_t look = looks[corner / 3], neighbour = cells->neighbours[corner];
    return neighbour < 0 && look >= 0 && (neighbour == -1 || looks[qn_across_wall(neighbour)] != look);
}

static qn_status add_faces(qn_context *ctx, const qn_tessellation *cells, qn_edge *border, int32_t count,
                           qn_svg_shape look, qn_svg_drawing *to)
{
    QN_SCRATCH_SCOPE(ctx);
    qn_point2 *starts;
    qn_traced faces;
    qn_sort_pairs_in_place((int32_t *)border, count);
    QN_SCRATCH(ctx, starts, count);
    for (int32_t i = 0; i < count; i++)
        starts[i] = ((const qn_point2 *)cells->points)[border[i].a];
    QN_TRY(qn_trace_outline(ctx, &(qn_outline){border, starts, count}, &faces));
    return qn_svg_add_polygons(ctx, to, look, starts, faces.corners, faces.offsets, faces.count);
}

/* A shape for each look that any cell has. */
static qn_status add_regions(const overlay *o, const qn_tessellation *cells, const int32_t *looks, qn_svg_drawing *to)
{
    int32_t corners = 3 * cells->polygon_count, *firsts;
    qn_edge *edges;
    QN_SCRATCH_ZEROS(o->ctx, firsts, o->look_count + 2);
    for (int32_t corner = 0; corner < corners; corner++)
        if (is_on_border(cells, looks, corner))
            firsts[looks[corner / 3] + 1]++;
    int64_t total = qn_prefix_sum(firsts + 1, o->look_count);
    QN_SCRATCH(o->ctx, edges, total);
    for (int32_t corner = 0; corner < corners; corner++)
        if (is_on_border(cells, looks, corner))
            edges[firsts[looks[corner / 3] + 1]++] =
                (qn_edge){cells->corners[corner], cells->corners[corner % 3 == 2 ? corner - 2 : corner + 1]};
    for (int32_t i = 0; i < o->look_count; i++) {
        if (i % SHAPES_PER_CHECK == 0)
            QN_TRY(qn_check_budget(o->ctx));
        if (firsts[i] < firsts[i + 1])
            QN_TRY(add_faces(o->ctx, cells, edges + firsts[i], firsts[i + 1] - firsts[i], o->layers.shapes[i], to));
    }
    return QN_OK;
}

qn_status qn_svg_overlay(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *to)
{
    QN_SCRATCH_SCOPE(ctx);
    __attribute__((cleanup(release_overlay))) overlay o = {.ctx = ctx};
    QN_TRY(qn_svg_add_boundaries(ctx, stack->drawing, stack->painted, &o.layers));
    o.painted_count = o.layers.count;
    QN_TRY(qn_svg_add_boundaries(ctx, stack->drawing, stack->stencil, &o.layers));
    if (o.painted_count == 0 || (stack->stencil.begin < stack->stencil.end && o.layers.count == o.painted_count))
        return QN_OK;
    o.look_count = o.layers.count;

    const qn_tess_def def = {QN_WINDING_POSITIVE, .neighbours = 1, .normal = {0, 0, 1}};
    QN_OWNED qn_tessellation *cells = NULL;
    qn_contours boundaries;
    int32_t *looks;
    QN_TRY(qn_svg_contours_of(ctx, &o.layers, (qn_range){0, o.layers.run_count}, &boundaries));
    QN_TRY(qn_tessellate_with_walls(ctx, &boundaries, &def, &cells));
    QN_SCRATCH_ZEROS(ctx, looks, cells->polygon_count);
    if (o.layers.count > 1)
        QN_TRY(find_looks(&o, cells, looks));
    return add_regions(&o, cells, looks, to);
}
