/* What can be seen of some fills. Each is reduced to its boundary by its own rule. The boundaries together cut the
 * plane into patches of triangles, and each patch takes its ink from the fills over one place in it. So neighbours meet
 * exactly. */
#include "base/map.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/sort.h"
#include "io/svg/drawing.h"
#include "quoin/bvh.h"
#include "tess/outline.h"
#include "tess/walls.h"

enum { SHAPES_PER_BATCH = 4096, RAYS_PER_BATCH = 1 << 14, SHAPES_PER_CHECK = 64 };

typedef struct overlay {
    qn_context *ctx;
    qn_svg_drawing layers; /* the boundaries of the painted shapes, and then of the stencil's */
    int32_t painted_count;
    qn_svg_shape *looks; /* a block: the name and ink of each painted layer, and then of each blend */
    int32_t look_count;
    qn_map blends; /* to looks, counted from 1 */
} overlay;

static void release_overlay(overlay *o)
{
    qn_svg_release(&o->layers);
    qn_release(o->looks);
    qn_release(o->blends.entries);
}

/* Tessellations that are released together. The array is in scratch. */
typedef struct batch {
    qn_tessellation **made;
    int32_t count;
} batch;

static void release_batch(batch *b)
{
    for (int32_t i = 0; i < b->count; i++)
        qn_tessellation_release(b->made[i]);
}

#define OWNED_BATCH __attribute__((cleanup(release_batch))) batch

static qn_status contours_of(qn_context *ctx, const qn_svg_drawing *drawing, qn_range runs, qn_contours *contours)
{
    int32_t *offsets, start = qn_svg_run_start(drawing, runs.begin);
    QN_SCRATCH(ctx, offsets, runs.end - runs.begin + 1);
    for (int32_t run = runs.begin; run <= runs.end; run++)
        offsets[run - runs.begin] = qn_svg_run_start(drawing, run) - start;
    *contours = (qn_contours){(const float *)(drawing->points + start), offsets, runs.end - runs.begin, 2};
    return QN_OK;
}

/* Those of the shapes that have the rule of `def`. */
static qn_status tessellate_each(qn_context *ctx, const qn_svg_drawing *drawing, qn_range shapes, qn_tess_def def,
                                 batch *b)
{
    qn_contours *contours;
    int32_t count = 0;
    QN_SCRATCH(ctx, contours, shapes.end - shapes.begin);
    for (int32_t i = shapes.begin; i < shapes.end; i++)
        if (drawing->shapes[i].is_even_odd == (def.rule == QN_WINDING_ODD))
            QN_TRY(contours_of(ctx, drawing, drawing->shapes[i].runs, &contours[count++]));
    QN_SCRATCH_ZEROS(ctx, b->made, count);
    b->count = count;
    def.normal[2] = 1;
    return qn_tessellate_many(ctx, contours, count, &def, b->made);
}

/* Corner i is at points[corners[i]]. */
static qn_status add_polygons(qn_context *ctx, qn_svg_drawing *to, qn_svg_shape look, const qn_point2 *points,
                              const int32_t *corners, const int32_t *offsets, int32_t count)
{
    for (int32_t polygon = 0; polygon < count; polygon++) {
        QN_TRY(qn_svg_reserve_points(ctx, to, offsets[polygon + 1] - offsets[polygon]));
        for (int32_t i = offsets[polygon]; i < offsets[polygon + 1]; i++)
            to->points[to->point_count++] = points[corners[i]];
        QN_TRY(qn_svg_end_run(ctx, to));
    }
    look.is_even_odd = false;
    return qn_svg_end_shape(ctx, to, look);
}

static qn_status add_layers(overlay *o, const qn_svg_drawing *drawing, qn_range shapes)
{
    for (int32_t first = shapes.begin; first < shapes.end; first += SHAPES_PER_BATCH) {
        QN_SCRATCH_SCOPE(o->ctx);
        OWNED_BATCH nonzero = {0};
        OWNED_BATCH odd = {0};
        qn_range some = {first, QN_MIN(first + SHAPES_PER_BATCH, shapes.end)};
        QN_TRY(tessellate_each(o->ctx, drawing, some, (qn_tess_def){QN_WINDING_NONZERO, .output = QN_TESS_BOUNDARY},
                               &nonzero));
        QN_TRY(tessellate_each(o->ctx, drawing, some, (qn_tess_def){QN_WINDING_ODD, .output = QN_TESS_BOUNDARY}, &odd));
        for (int32_t i = some.begin, next_nonzero = 0, next_odd = 0; i < some.end; i++) {
            const qn_tessellation *made =
                drawing->shapes[i].is_even_odd ? odd.made[next_odd++] : nonzero.made[next_nonzero++];
            QN_TRY(add_polygons(o->ctx, &o->layers, drawing->shapes[i], (const qn_point2 *)made->points, made->corners,
                                made->offsets, made->polygon_count));
        }
    }
    return QN_OK;
}

qn_status qn_svg_build_tree(qn_context *ctx, const qn_svg_drawing *drawing, qn_bvh **tree)
{
    QN_SCRATCH_SCOPE(ctx);
    OWNED_BATCH fills = {0};
    const qn_tess_def def = {QN_WINDING_NONZERO, .delaunay = 1}; /* slivers would make a slow tree */
    QN_TRY(tessellate_each(ctx, drawing, (qn_range){0, drawing->count}, def, &fills));

    int64_t point_count = 0, triangle_count = 0;
    for (int32_t i = 0; i < fills.count; i++) {
        point_count += fills.made[i]->point_count;
        triangle_count += fills.made[i]->polygon_count;
    }
    QN_TRY(qn_check_count(ctx, 3.0 * (double)triangle_count, "vertices"));
    qn_vec3 *positions;
    int32_t *corners, *prims, points = 0, triangles = 0;
    QN_SCRATCH(ctx, positions, point_count);
    QN_SCRATCH(ctx, corners, 3 * triangle_count);
    QN_SCRATCH(ctx, prims, triangle_count);
    for (int32_t i = 0; i < fills.count; i++) {
        const qn_tessellation *fill = fills.made[i];
        for (int32_t k = 0; k < 3 * fill->polygon_count; k++)
            corners[3 * triangles + k] = points + fill->corners[k];
        for (int32_t k = 0; k < fill->polygon_count; k++)
            prims[triangles++] = i;
        for (int32_t k = 0; k < fill->point_count; k++)
            positions[points++] = (qn_vec3){fill->points[2 * k], fill->points[2 * k + 1], 0};
    }
    return qn_bvh_create(ctx, &(qn_triangle_mesh){(const float *)positions, corners, points, triangles, prims}, tree);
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

static qn_ray ray_through(const qn_tessellation *cells, int32_t cell)
{
    double x = 0, y = 0;
    for (int32_t k = 3 * cell; k < 3 * cell + 3; k++) {
        x += cells->points[2 * cells->corners[k]];
        y += cells->points[2 * cells->corners[k] + 1];
    }
    return qn_svg_ray_at(x / 3, y / 3);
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
        QN_RESERVE(o->ctx, o->looks, o->look_count + 1);
        o->looks[o->look_count] = (qn_svg_shape){.name = o->looks[*look].name, .ink = ink};
        known->number = ++o->look_count;
    }
    *look = (int32_t)known->number - 1;
    return QN_OK;
}

/* From the layers over a place, the bottom one first. Gives -1 if nothing shows. */
static qn_status find_look(overlay *o, const qn_hit *hits, int32_t count, int32_t *look)
{
    qn_svg_ink stencil = {0};
    for (; count > 0 && hits[count - 1].prim >= o->painted_count; count--)
        stencil = ink_over(stencil, o->layers.shapes[hits[count - 1].prim].ink);
    int32_t shown = o->painted_count == o->layers.count ? UINT8_MAX : qn_svg_brightness(stencil);

    *look = count > 0 && shown > 0 ? hits[--count].prim : -1;
    if (*look < 0)
        return QN_OK;
    while (count > 0 && o->looks[*look].ink.alpha < 1) {
        int32_t below = hits[--count].prim;
        QN_TRY(blend(o, look, below, ink_over(o->looks[*look].ink, o->looks[below].ink)));
    }
    qn_svg_ink faded = o->looks[*look].ink;
    faded.alpha *= (float)shown / UINT8_MAX;
    return shown < UINT8_MAX ? blend(o, look, -shown, faded) : QN_OK;
}

/* Per cell. */
static qn_status find_looks(overlay *o, const qn_tessellation *cells, int32_t *looks)
{
    qn_context *ctx = o->ctx;
    QN_SCRATCH_SCOPE(ctx);
    QN_OWNED qn_bvh *tree = NULL;
    patches p = {.of_cells = looks};
    qn_ray *rays;
    int32_t *patch_looks;
    QN_TRY(qn_svg_build_tree(ctx, &o->layers, &tree));
    QN_TRY(find_patches(ctx, cells, &p));
    QN_SCRATCH(ctx, rays, QN_MIN(p.count, RAYS_PER_BATCH));
    QN_SCRATCH(ctx, patch_looks, p.count);
    for (int32_t first = 0; first < p.count; first += RAYS_PER_BATCH) {
        int32_t count = QN_MIN(p.count - first, RAYS_PER_BATCH);
        QN_OWNED qn_lists *hits = NULL;
        for (int32_t i = 0; i < count; i++)
            rays[i] = ray_through(cells, p.probes[first + i]);
        QN_TRY(qn_bvh_raycast_all_many(ctx, tree, rays, count, &hits));
        for (int32_t i = 0; i < count; i++)
            QN_TRY(find_look(o, (const qn_hit *)hits->items + hits->offsets[i], hits->offsets[i + 1] - hits->offsets[i],
                             &patch_looks[first + i]));
    }
    for (int32_t cell = 0; cell < cells->polygon_count; cell++)
        looks[cell] = patch_looks[p.of_cells[cell]];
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
    return add_polygons(ctx, to, look, starts, faces.corners, faces.offsets, faces.count);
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
            QN_TRY(add_faces(o->ctx, cells, edges + firsts[i], firsts[i + 1] - firsts[i], o->looks[i], to));
    }
    return QN_OK;
}

qn_status qn_svg_overlay(qn_context *ctx, const qn_svg_stack *stack, qn_svg_drawing *to)
{
    QN_SCRATCH_SCOPE(ctx);
    __attribute__((cleanup(release_overlay))) overlay o = {.ctx = ctx};
    QN_TRY(add_layers(&o, stack->drawing, stack->painted));
    o.painted_count = o.look_count = o.layers.count;
    QN_TRY(add_layers(&o, stack->drawing, stack->stencil));
    if (o.painted_count == 0 || (stack->stencil.begin < stack->stencil.end && o.layers.count == o.painted_count))
        return QN_OK;
    QN_TRY_ALLOC(o.looks, qn_alloc_copy(ctx, o.layers.shapes, (size_t)o.look_count * sizeof *o.looks));

    const qn_tess_def def = {QN_WINDING_POSITIVE, .neighbours = 1, .normal = {0, 0, 1}};
    QN_OWNED qn_tessellation *cells = NULL;
    qn_contours boundaries;
    int32_t *looks;
    QN_TRY(contours_of(ctx, &o.layers, (qn_range){0, o.layers.run_count}, &boundaries));
    QN_TRY(qn_tessellate_with_walls(ctx, &boundaries, &def, &cells));
    QN_SCRATCH_ZEROS(ctx, looks, cells->polygon_count);
    if (o.layers.count > 1)
        QN_TRY(find_looks(&o, cells, looks));
    return add_regions(&o, cells, looks, to);
}
