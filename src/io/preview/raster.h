/* Finding what is visible, a tile at a time. A pixel is eight samples, one to a vector lane. */
#pragma once

#include "base/parallel.h"
#include "base/simd.h"
#include "geo/triangles.h"
#include "io/preview/view.h"

enum {
    QN_TILE = 64,  /* pixels along a side */
    QN_BATCH = 64, /* footprints under one summary */
    QN_NOTHING = -1,
    QN_DOT = -2,
};

#define QN_FAR_AWAY (-1e9F)

/* Where in its pixel each sample lies: no two share a row or a column. */
#define QN_SAMPLE_X ((qn_f8){9, 7, 13, 5, 3, 1, 11, 15} / 16)
#define QN_SAMPLE_Y ((qn_f8){5, 11, 9, 3, 13, 7, 15, 1} / 16)

/* A footprint has a bit for each of the 16 columns and 12 rows of tiles that an element may touch. Every tile scans
 * them all, which unlike a list per tile takes the same memory however large the faces are. */
enum { QN_FIRST_ROW_BIT = 16, QN_SHOWS_EDGES = 1 << 30 };

typedef struct qn_footprints {
    uint32_t *elements; /* padded with zeros to whole batches */
    uint32_t *batches;  /* the union of each batch */
    int32_t count;
} qn_footprints;

/* Geometry as one view sees it. */
typedef struct qn_scene {
    const qn_context *ctx;
    const qn_snapshot *geo;
    const qn_triangles *triangles;
    const uint8_t *is_used; /* per point */
    qn_view view;
    int32_t width, height; /* whole tiles */
    float line_radius, dot_radius;

    /* Set by qn_scene_project(). */
    qn_vec3 *points;
    qn_footprints prims, dots;
} qn_scene;

typedef struct qn_pixel_samples {
    qn_f8 depth; /* greater is nearer */
    qn_i8 prim;  /* or QN_NOTHING, or QN_DOT for a loose point */
    qn_i8 part;  /* a face's triangle, the vertex that starts a line's segment, or the loose point */
    qn_f8 ink;   /* how strongly an edge covers the sample */
} qn_pixel_samples;

typedef struct qn_tile {
    qn_pixel_samples pixels[QN_TILE * QN_TILE];
    int32_t left, top;
} qn_tile;

/* Takes scratch. */
qn_status qn_scene_project(qn_context *ctx, qn_scene *scene);

static inline int32_t qn_tile_count(const qn_scene *scene)
{
    return scene->width / QN_TILE * (scene->height / QN_TILE);
}

static inline bool qn_draws_as_line(const qn_scene *scene, int32_t prim)
{
    const qn_topology *topology = scene->geo->topology;
    qn_range vertices = qn_prim_vertices(topology, prim);
    return scene->view.is_needle || qn_prim_is_open(topology, prim) || vertices.end - vertices.begin < 3;
}

static inline qn_vec3 qn_vertex_on_screen(const qn_scene *scene, int32_t vertex)
{
    return scene->points[scene->geo->topology->vertex_points[vertex]];
}

/* The other end of the segment that starts at `vertex`. A polyline ends with one of no length. */
static inline int32_t qn_segment_end(const qn_scene *scene, int32_t prim, int32_t vertex)
{
    int32_t next = qn_next_vertex(scene->geo->topology, prim, vertex);
    return next < 0 ? vertex : next;
}

static inline const int32_t *qn_triangle_vertices(const qn_scene *scene, int32_t triangle)
{
    return (const int32_t *)scene->triangles->corners->data + 3 * (size_t)triangle;
}

typedef struct qn_screen_triangle {
    qn_vec3 a, b, c;
} qn_screen_triangle;

static inline qn_screen_triangle qn_triangle_on_screen(const qn_scene *scene, int32_t triangle)
{
    const int32_t *vertices = qn_triangle_vertices(scene, triangle);
    return (qn_screen_triangle){qn_vertex_on_screen(scene, vertices[0]), qn_vertex_on_screen(scene, vertices[1]),
                                qn_vertex_on_screen(scene, vertices[2])};
}

/* Twice the area on screen; positive for a front face. */
static inline float qn_screen_area(qn_vec3 a, qn_vec3 b, qn_vec3 c)
{
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

/* Clears `tile` and draws the scene's tile of that number in it. */
QN_DECLARE_KERNEL(void, qn_draw_tile, (const qn_scene *scene, int32_t number, qn_tile *tile));

/* Inks the outlines of the faces in a drawn tile. */
QN_DECLARE_KERNEL(void, qn_ink_tile, (const qn_scene *scene, qn_tile *tile));
