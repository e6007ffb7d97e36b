/* What the BVH cases share: a bumpy sphere of two million triangles. */
#pragma once

#include "bench.h"

typedef struct scene {
    qn_context *ctx;
    qn_triangle_mesh mesh; /* in the first pose */
    float *poses[2];
    int32_t *vertex_points;
    qn_bvh *bvh; /* null until build_tree() */
} scene;

void open_scene(qn_context *ctx, scene *s);
void build_tree(void *user); /* takes a scene */
void close_scene(scene *s);
