/* Whether two shapes have a point in common. These tests decide an overlap, and know nothing of trees.
 * A triangle is three corners, and may have shrunk to a segment or a point. A box is solid, and not empty. */
#pragma once

#include "base/maths.h"
#include "quoin/bvh.h"

/* These are exact. */
bool qn_triangle_touches_box(const qn_vec3 corners[3], const qn_box *box);
bool qn_triangles_touch(const qn_vec3 a[3], const qn_vec3 b[3]);

/* These compare squared distances in doubles. */
bool qn_triangle_touches_sphere(const qn_vec3 corners[3], const qn_sphere *sphere);
bool qn_box_touches_sphere(const qn_box *box, const qn_sphere *sphere);

/* These miss no contact, and may take a gap of 2^-40 of the coordinates for one. */
bool qn_triangle_touches_frustum(const qn_vec3 corners[3], const qn_frustum *frustum);
bool qn_box_touches_frustum(const qn_box *box, const qn_frustum *frustum);
