/* Cutting one face into triangles between its own corners. */
#pragma once

#include "tess/ears.h"
#include "tess/projection.h"

typedef enum qn_cut_mode {
    QN_CUT_AUTO, /* a fan if the face is convex, the better diagonal of a quad, and otherwise ears or the sweep */
    QN_CUT_FAN,
    QN_CUT_EARS,
} qn_cut_mode;

/* A quad with the edges a, b, c and d has the size (a.a + c.c)(b.b + d.d), whatever its aspect. A half clearly faces
 * the quad's way if the dot product of their area vectors, each doubled, is above this share of that size. */
#define QN_QUAD_MARGIN 0x1p-17F

/* Enough for any face of up to `count` corners, and a multiple of the block alignment. */
size_t qn_cut_scratch_size(int32_t count);

/* Writes count - 2 triples of corner numbers, wound as the face is. It needs three corners or more. */
void qn_cut_face(const qn_ring *face, qn_cut_mode mode, void *scratch, qn_pace *pace, int32_t *triangles);

/* Whether a face crosses itself, so that no cut between its own corners covers it just once. One that is not finite
 * does not. It takes the same corners and scratch. */
bool qn_face_is_tangled(const qn_ring *face, void *scratch, qn_pace *pace);
