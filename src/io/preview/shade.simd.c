/* Studio lighting that turns with the camera. Each triangle, segment or dot in a pixel is shaded once. */
#include "io/preview/shade.h"
#include "io/shadable.h"

static const qn_vec3 white = {1, 1, 1}, back_tint = {0.42F, 0.16F, 0.62F}, ink_color = {0.012F, 0.016F, 0.026F};

/* Directions are to the right, up and towards the camera. */
static const qn_vec3 key_direction = {-0.48F, 0.68F, 0.555F}, key_color = {0.70F, 0.665F, 0.61F};
static const qn_vec3 fill_direction = {0.84F, -0.05F, 0.54F}, fill_color = {0.11F, 0.13F, 0.17F};
static const qn_vec3 sky_color = {0.25F, 0.265F, 0.30F}, ground_color = {0.125F, 0.12F, 0.12F};
static const qn_vec3 highlight_direction = {-0.272F, 0.386F, 0.882F};

/* A place on an element. */
typedef struct fragment {
    int32_t prim, part;
    qn_vec3 at;
} fragment;

/* Light that reaches a little past the terminator, as a large lamp's does. */
QN_INLINE float soft_light(qn_vec3 normal, qn_vec3 direction)
{
    float lit = qn_saturate((qn_vec3_dot(normal, direction) + 0.45F) / 1.45F);
    return lit * lit * (1.6F - 0.6F * lit);
}

QN_INLINE qn_vec3 light(qn_vec3 color, qn_vec3 normal)
{
    qn_vec3 sum = qn_vec3_mix(ground_color, sky_color, 0.5F + 0.5F * normal.y);
    sum = qn_vec3_add(sum, qn_vec3_scale(key_color, soft_light(normal, key_direction)));
    sum = qn_vec3_add(sum, qn_vec3_scale(fill_color, soft_light(normal, fill_direction)));
    float gloss = qn_saturate(qn_vec3_dot(normal, highlight_direction));
    for (int32_t i = 0; i < 5; i++)
        gloss *= gloss;
    gloss = 0.004F + 0.04F * gloss;
    return (qn_vec3){color.x * sum.x + gloss, color.y * sum.y + gloss, color.z * sum.z + gloss};
}

QN_INLINE qn_vec3 vector_at(const qn_scene *scene, qn_vectors vectors, int32_t prim, int32_t vertex)
{
    int32_t element = qn_element_at(scene->geo->topology, vectors.domain, prim, vertex);
    return *(const qn_vec3 *)qn_column_at(vectors.values, element);
}

QN_INLINE qn_vec3 blend(const qn_scene *scene, qn_vectors vectors, int32_t prim, const int32_t *vertices,
                        qn_vec3 weights)
{
    qn_vec3 sum = qn_vec3_scale(vector_at(scene, vectors, prim, vertices[0]), weights.x);
    sum = qn_vec3_add(sum, qn_vec3_scale(vector_at(scene, vectors, prim, vertices[1]), weights.y));
    return qn_vec3_add(sum, qn_vec3_scale(vector_at(scene, vectors, prim, vertices[2]), weights.z));
}

QN_INLINE qn_vec3 displayable(qn_vec3 color)
{
    return (qn_vec3){qn_saturate(color.x), qn_saturate(color.y), qn_saturate(color.z)};
}

/* Undoes the perspective of a weight that was measured on screen, but for a common factor. */
QN_INLINE float true_weight(const qn_view *view, float weight, qn_vec3 corner)
{
    return (fabsf(weight) + 1e-12F) * ((float)view->zoom + (float)view->perspective * corner.z);
}

/* In view space. One with no direction faces the camera. */
QN_INLINE qn_vec3 view_normal(const qn_view *view, qn_vec3 normal)
{
    qn_dvec3 n = qn_dvec3_of(normal);
    double squared = qn_dvec3_dot(n, n);
    if (!(squared > 0 && isfinite(squared)))
        return (qn_vec3){0, 0, 1};
    double scale = 1 / sqrt(squared);
    return (qn_vec3){(float)(qn_dvec3_dot(n, view->right) * scale), (float)(qn_dvec3_dot(n, view->up) * scale),
                     (float)(qn_dvec3_dot(n, view->eye) * scale)};
}

QN_INLINE qn_vec3 shade_face(const qn_scene *scene, const qn_surface *surface, fragment spot)
{
    const qn_view *view = &scene->view;
    const int32_t *vertices = qn_triangle_vertices(scene, spot.part);
    qn_screen_triangle corners = qn_triangle_on_screen(scene, spot.part);
    qn_vec3 a = corners.a, b = corners.b, c = corners.c;
    qn_vec3 weights = {true_weight(view, qn_screen_area(spot.at, b, c), a),
                       true_weight(view, qn_screen_area(spot.at, c, a), b),
                       true_weight(view, qn_screen_area(spot.at, a, b), c)};
    weights = qn_vec3_scale(weights, 1 / (weights.x + weights.y + weights.z));

    qn_vec3 normal = view_normal(view, blend(scene, surface->normals, spot.prim, vertices, weights));
    qn_vec3 color =
        surface->colors.values ? displayable(blend(scene, surface->colors, spot.prim, vertices, weights)) : white;
    if (qn_screen_area(a, b, c) < 0) {
        color = qn_vec3_mix(back_tint, color, 0.15F);
        normal = qn_vec3_scale(normal, normal.z < 0 ? -1 : 1);
    }
    /* A plane seen squarely would miss the key light, and look dull. */
    return light(color, view->is_flat ? qn_vec3_mix(normal, key_direction, 0.5F) : normal);
}

/* Lines and dots have no surface to show their depth, so they dim with distance. */
static qn_vec3 dim(const qn_view *view, qn_vec3 color, float depth)
{
    return qn_vec3_scale(color, 0.45F + 0.55F * qn_saturate(0.75F + depth / (float)view->zoom));
}

static qn_vec3 shade_line(const qn_scene *scene, const qn_surface *surface, fragment spot)
{
    if (!surface->colors.values)
        return dim(&scene->view, white, spot.at.z);
    int32_t end = qn_segment_end(scene, spot.prim, spot.part);
    qn_vec3 start = qn_vertex_on_screen(scene, spot.part);
    qn_vec3 along = qn_vec3_sub(qn_vertex_on_screen(scene, end), start), offset = qn_vec3_sub(spot.at, start);
    along.z = 0;
    float share = qn_saturate(qn_vec3_dot(offset, along) / qn_vec3_dot(along, along));
    qn_vec3 color = qn_vec3_mix(vector_at(scene, surface->colors, spot.prim, spot.part),
                                vector_at(scene, surface->colors, spot.prim, end), share);
    return dim(&scene->view, displayable(color), spot.at.z);
}

static qn_vec3 shade_dot(const qn_scene *scene, const qn_surface *surface, fragment spot)
{
    qn_vectors colors = surface->dot_colors;
    qn_vec3 color = white;
    if (colors.values)
        color = displayable(*(const qn_vec3 *)qn_column_at(colors.values, colors.domain == QN_POINT ? spot.part : 0));
    qn_vec3 offset = qn_vec3_scale(qn_vec3_sub(spot.at, scene->points[spot.part]), 1 / scene->dot_radius);
    qn_vec3 normal = {offset.x, -offset.y, sqrtf(qn_saturate(1 - offset.x * offset.x - offset.y * offset.y))};
    return dim(&scene->view, qn_vec3_scale(light(color, normal), 1.25F), spot.at.z);
}

/* Of the chosen samples: the sums of x, y, depth and ink. */
QN_INLINE qn_f4 sum_samples(const qn_pixel_samples *pixel, qn_i8 chosen)
{
    qn_f8 v[4] = {(qn_f8)(chosen & (qn_i8)QN_SAMPLE_X), (qn_f8)(chosen & (qn_i8)QN_SAMPLE_Y),
                  (qn_f8)(chosen & (qn_i8)pixel->depth), (qn_f8)(chosen & (qn_i8)pixel->ink)};
    qn_f8_transpose_halves(v);
    qn_f8 sum = (v[0] + v[1]) + (v[2] + v[3]);
    return qn_f8_low(sum) + qn_f8_high(sum);
}

QN_INLINE qn_f4 shade_pixel(const qn_scene *scene, const qn_surface *surface, const qn_pixel_samples *pixel,
                            int32_t column, int32_t row, float *depth)
{
    qn_f4 sum = {0};
    float depth_sum = 0;
    uint32_t waiting = qn_i8_bits(~qn_i8_equal(pixel->prim, qn_i8_splat(QN_NOTHING)));
    while (waiting) {
        int32_t lane = __builtin_ctz(waiting);
        fragment spot = {.prim = pixel->prim[lane], .part = pixel->part[lane]};
        qn_i8 alike =
            qn_i8_equal(pixel->prim, qn_i8_splat(spot.prim)) & qn_i8_equal(pixel->part, qn_i8_splat(spot.part));
        float count = (float)__builtin_popcount(qn_i8_bits(alike));
        waiting &= ~qn_i8_bits(alike);

        qn_f4 mean = sum_samples(pixel, alike) / count;
        spot.at = (qn_vec3){(float)column + mean[0], (float)row + mean[1], mean[2]};
        qn_vec3 color = spot.prim == QN_DOT                  ? shade_dot(scene, surface, spot)
                        : qn_draws_as_line(scene, spot.prim) ? shade_line(scene, surface, spot)
                                                             : shade_face(scene, surface, spot);
        color = qn_vec3_mix(color, ink_color, 0.92F * mean[3]);
        sum += (qn_f4){color.x, color.y, color.z, 1} * count;
        depth_sum += mean[2] * count;
    }
    *depth = sum[3] > 0 ? depth_sum / sum[3] : QN_FAR_AWAY;
    return sum / (float)QN_LANES;
}

void QN_KERNEL(qn_shade_tile)(const qn_scene *scene, const qn_surface *surface, const qn_tile *tile,
                              const qn_layer *layer)
{
    const qn_pixel_samples *pixel = tile->pixels;
    for (int32_t row = tile->top; row < tile->top + QN_TILE; row++)
        for (int32_t column = tile->left; column < tile->left + QN_TILE; column++)
            layer->colors[row * QN_PREVIEW_WIDTH + column] =
                shade_pixel(scene, surface, pixel++, column, row, &layer->depths[row * QN_DEPTH_PITCH + column]);
}
