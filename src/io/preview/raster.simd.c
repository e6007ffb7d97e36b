/* Triangles by edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988), and lines, dots and
 * edges by their distance from each sample. */
#include "io/preview/raster.h"

/* Depths are in pixels. Fronts win over backs in the same place, and strokes over the faces that they lie on. */
static const float front_lift = 0.02F, stroke_lift = 2.5F;
static const float ink_reach = 0.95F;

/* Pixels of the picture. */
typedef struct area {
    qn_range columns, rows;
} area;

typedef struct span {
    float low, high;
} span;

QN_INLINE qn_range pixels_of(span reach, int32_t tile_start)
{
    int32_t begin = (int32_t)reach.low, end = (int32_t)reach.high + 1;
    return (qn_range){QN_MAX(begin, tile_start), QN_MIN(end, tile_start + QN_TILE)};
}

QN_INLINE span span_of(float a, float b, float margin)
{
    return (span){QN_MIN(a, b) - margin, QN_MAX(a, b) + margin};
}

QN_INLINE span join(span a, span b)
{
    return (span){QN_MIN(a.low, b.low), QN_MAX(a.high, b.high)};
}

QN_INLINE area area_near(const qn_tile *tile, qn_vec3 a, qn_vec3 b, qn_vec3 c, float margin)
{
    return (area){pixels_of(join(span_of(a.x, b.x, margin), (span){c.x, c.x}), tile->left),
                  pixels_of(join(span_of(a.y, b.y, margin), (span){c.y, c.y}), tile->top)};
}

QN_INLINE bool is_empty(area box)
{
    return box.columns.begin >= box.columns.end || box.rows.begin >= box.rows.end;
}

/* The part of a row that is within `margin` of a segment, or a little more. */
QN_INLINE span crossing(qn_vec3 a, qn_vec3 b, int32_t row, float margin)
{
    float top = (float)row - margin, bottom = (float)row + 1 + margin;
    span heights = span_of(a.y, b.y, 0);
    if (heights.high < top || heights.low > bottom)
        return (span){1 << 20, -1};
    if (heights.high - heights.low < 1)
        return span_of(a.x, b.x, margin);
    float slope = (b.x - a.x) / (b.y - a.y);
    return span_of(a.x + slope * (QN_MAX(top, heights.low) - a.y), a.x + slope * (QN_MIN(bottom, heights.high) - a.y),
                   margin);
}

QN_INLINE qn_pixel_samples *pixel_at(qn_tile *tile, int32_t column, int32_t row)
{
    return &tile->pixels[(row - tile->top) * QN_TILE + column - tile->left];
}

QN_INLINE void cover(qn_pixel_samples *pixel, qn_i8 inside, qn_f8 depth, int32_t prim, int32_t part)
{
    qn_i8 wins = inside & qn_f8_less(pixel->depth, depth);
    pixel->depth = qn_f8_select(wins, depth, pixel->depth);
    pixel->prim = (wins & prim) | (~wins & pixel->prim);
    pixel->part = (wins & part) | (~wins & pixel->part);
}

/* `a`, `b` and `c` run counter-clockwise. Two triangles get exactly opposite weights along the edge that they share,
 * so no sample falls between them. */
QN_INLINE void fill_triangle(qn_tile *tile, qn_vec3 a, qn_vec3 b, qn_vec3 c, float lift, int32_t prim, int32_t triangle)
{
    const qn_f8 zero = {0};
    area box = area_near(tile, a, b, c, 0);
    if (is_empty(box))
        return;
    for (int32_t row = box.rows.begin; row < box.rows.end; row++) {
        qn_range columns = box.columns;
        if (columns.end - columns.begin > 6)
            columns = pixels_of(join(crossing(a, b, row, 0), join(crossing(b, c, row, 0), crossing(c, a, row, 0))),
                                tile->left);
        qn_f8 y = QN_SAMPLE_Y + (float)row, ay = a.y - y, by = b.y - y, cy = c.y - y;
        for (int32_t column = columns.begin; column < columns.end; column++) {
            qn_f8 x = QN_SAMPLE_X + (float)column, ax = a.x - x, bx = b.x - x, cx = c.x - x;
            qn_f8 wa = by * cx - bx * cy, wb = cy * ax - cx * ay, wc = ay * bx - ax * by;
            qn_i8 inside = qn_f8_less_equal(zero, qn_f8_min(wa, qn_f8_min(wb, wc)));
            qn_f8 depth = (wa * a.z + wb * b.z + wc * c.z) / (wa + wb + wc) + lift;
            cover(pixel_at(tile, column, row), inside, depth, prim, triangle);
        }
    }
}

/* For each sample of a pixel, the nearest place on a segment. */
typedef struct nearest {
    qn_f8 share, distance;
} nearest;

QN_INLINE nearest nearest_on(qn_vec3 a, qn_vec3 b, int32_t column, int32_t row)
{
    float run = b.x - a.x, rise = b.y - a.y, scale = 1 / (run * run + rise * rise + 1e-12F);
    qn_f8 x = QN_SAMPLE_X + ((float)column - a.x), y = QN_SAMPLE_Y + ((float)row - a.y);
    qn_f8 share = qn_f8_min(qn_f8_max((x * run + y * rise) * scale, qn_f8_splat(0)), qn_f8_splat(1));
    x -= share * run;
    y -= share * rise;
    return (nearest){share, qn_f8_sqrt(x * x + y * y)};
}

static void draw_stroke(qn_tile *tile, qn_vec3 a, qn_vec3 b, float radius, int32_t prim, int32_t part)
{
    area box = area_near(tile, a, b, b, radius);
    if (is_empty(box))
        return;
    for (int32_t row = box.rows.begin; row < box.rows.end; row++) {
        qn_range columns = pixels_of(crossing(a, b, row, radius), tile->left);
        for (int32_t column = columns.begin; column < columns.end; column++) {
            nearest at = nearest_on(a, b, column, row);
            qn_f8 depth = a.z + at.share * (b.z - a.z) + (stroke_lift * radius - at.distance);
            cover(pixel_at(tile, column, row), qn_f8_less(at.distance, qn_f8_splat(radius)), depth, prim, part);
        }
    }
}

/* An edge inks only the samples that show its own face, which hides hidden lines with no depth test. In a plane
 * nothing is hidden, so there it inks any face. */
static void ink_edge(const qn_scene *scene, qn_tile *tile, qn_vec3 a, qn_vec3 b, float strength, int32_t prim)
{
    area box = area_near(tile, a, b, b, ink_reach);
    if (is_empty(box))
        return;
    for (int32_t row = box.rows.begin; row < box.rows.end; row++) {
        qn_range columns = pixels_of(crossing(a, b, row, ink_reach), tile->left);
        for (int32_t column = columns.begin; column < columns.end; column++) {
            qn_pixel_samples *pixel = pixel_at(tile, column, row);
            qn_f8 ink = qn_f8_min((ink_reach - nearest_on(a, b, column, row).distance) * 1.4F, qn_f8_splat(1));
            qn_i8 shows = scene->view.is_flat ? qn_f8_less(pixel->depth, qn_f8_splat(1))
                                              : qn_i8_equal(pixel->prim, qn_i8_splat(prim));
            pixel->ink = qn_f8_select(shows, qn_f8_max(pixel->ink, ink * strength), pixel->ink);
        }
    }
}

static qn_range triangles_of(const qn_scene *scene, int32_t prim)
{
    return (qn_range){qn_first_triangle(scene->triangles, scene->geo->topology, prim),
                      qn_first_triangle(scene->triangles, scene->geo->topology, prim + 1)};
}

static float face_area(const qn_scene *scene, int32_t prim)
{
    qn_range triangles = triangles_of(scene, prim);
    float sum = 0;
    for (int32_t triangle = triangles.begin; triangle < triangles.end; triangle++) {
        qn_screen_triangle at = qn_triangle_on_screen(scene, triangle);
        sum += fabsf(qn_screen_area(at.a, at.b, at.c));
    }
    return sum / 2;
}

static void draw_face(const qn_scene *scene, qn_tile *tile, int32_t prim)
{
    float front = front_lift, back = 0;
    if (scene->view.is_flat) { /* the smaller face lies on top, so that the contour of a hole shows */
        back = front_lift / (1 + face_area(scene, prim));
        front = 1.01F * back;
    }
    qn_range triangles = triangles_of(scene, prim);
    for (int32_t triangle = triangles.begin; triangle < triangles.end; triangle++) {
        qn_screen_triangle at = qn_triangle_on_screen(scene, triangle);
        float size = qn_screen_area(at.a, at.b, at.c);
        if (size > 0)
            fill_triangle(tile, at.a, at.b, at.c, front, prim, triangle);
        else if (size < 0)
            fill_triangle(tile, at.a, at.c, at.b, back, prim, triangle);
    }
}

static void draw_prim(const qn_scene *scene, qn_tile *tile, int32_t prim)
{
    if (!qn_draws_as_line(scene, prim)) {
        draw_face(scene, tile, prim);
        return;
    }
    qn_range vertices = qn_prim_vertices(scene->geo->topology, prim);
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++)
        draw_stroke(tile, qn_vertex_on_screen(scene, vertex),
                    qn_vertex_on_screen(scene, qn_segment_end(scene, prim, vertex)), scene->line_radius, prim, vertex);
}

static void draw_dot(const qn_scene *scene, qn_tile *tile, int32_t point)
{
    draw_stroke(tile, scene->points[point], scene->points[point], scene->dot_radius, QN_DOT, point);
}

/* Edges fade as their face narrows to a few pixels, or a dense mesh would be all ink. */
static float edge_strength(const qn_scene *scene, int32_t prim)
{
    qn_range vertices = qn_prim_vertices(scene->geo->topology, prim);
    float perimeter = 0;
    for (int32_t vertex = vertices.begin; vertex < vertices.end; vertex++) {
        qn_vec3 side = qn_vec3_sub(qn_vertex_on_screen(scene, qn_segment_end(scene, prim, vertex)),
                                   qn_vertex_on_screen(scene, vertex));
        perimeter += sqrtf(side.x * side.x + side.y * side.y);
    }
    float beyond_tiny = 4 * face_area(scene, prim) / perimeter - 2;
    return beyond_tiny > 0 ? beyond_tiny / (beyond_tiny + 6) : 0;
}

static void ink_face(const qn_scene *scene, qn_tile *tile, int32_t prim)
{
    float strength = edge_strength(scene, prim);
    qn_range vertices = qn_prim_vertices(scene->geo->topology, prim);
    for (int32_t vertex = vertices.begin; vertex < vertices.end && strength > 0; vertex++)
        ink_edge(scene, tile, qn_vertex_on_screen(scene, vertex),
                 qn_vertex_on_screen(scene, qn_segment_end(scene, prim, vertex)), strength, prim);
}

/* Visits, in order, the elements whose footprints touch the tile and have `flags`. */
QN_INLINE void visit(const qn_scene *scene, qn_tile *tile, const qn_footprints *footprints, uint32_t flags,
                     void (*draw)(const qn_scene *scene, qn_tile *tile, int32_t element))
{
    uint32_t wanted = flags | 1U << (tile->left / QN_TILE) | 1U << (tile->top / QN_TILE + QN_FIRST_ROW_BIT);
    qn_i8 wanted_lanes = qn_i8_splat((int32_t)wanted);
    int32_t drawn = 0;
    for (int32_t first = 0; first < footprints->count; first += QN_BATCH) {
        if ((footprints->batches[first / QN_BATCH] & wanted) != wanted)
            continue;
        uint64_t hits = 0;
        for (int32_t i = 0; i < QN_BATCH; i += QN_LANES) {
            qn_i8 bits = qn_i8_load(footprints->elements + first + i) & wanted_lanes;
            hits |= (uint64_t)qn_i8_bits(qn_i8_equal(bits, wanted_lanes)) << i;
        }
        for (; hits; hits &= hits - 1) {
            if (++drawn % 128 == 0 && qn_stop_reason(scene->ctx) != QN_OK)
                return;
            draw(scene, tile, first + __builtin_ctzll(hits));
        }
    }
}

void QN_KERNEL(qn_draw_tile)(const qn_scene *scene, int32_t number, qn_tile *tile)
{
    tile->left = number % (scene->width / QN_TILE) * QN_TILE;
    tile->top = number / (scene->width / QN_TILE) * QN_TILE;
    for (int32_t i = 0; i < QN_TILE * QN_TILE; i++) {
        tile->pixels[i].depth = qn_f8_splat(QN_FAR_AWAY);
        tile->pixels[i].prim = tile->pixels[i].part = qn_i8_splat(QN_NOTHING);
        tile->pixels[i].ink = qn_f8_splat(0);
    }
    visit(scene, tile, &scene->prims, 0, draw_prim);
    visit(scene, tile, &scene->dots, 0, draw_dot);
}

void QN_KERNEL(qn_ink_tile)(const qn_scene *scene, qn_tile *tile)
{
    visit(scene, tile, &scene->prims, QN_SHOWS_EDGES, ink_face);
}
