/* How a triangle of each solid meets one of the other. Signs alone decide it, and nothing is rounded. */
#pragma once

#include "ops/boolean/operand.h"

/* A place where two triangles meet. Each has a bit for the corners that it takes to get there: one is that corner, two
 * are their edge, and three are the inside. The nudge is ignored, so a place has one name however it was found. */
typedef struct qn_place {
    uint8_t corners[2];
} qn_place;

enum { QN_INSIDE = 7 };

static inline qn_place qn_place_at(int32_t side, int32_t own, int32_t other)
{
    qn_place place;
    place.corners[side] = (uint8_t)own;
    place.corners[1 - side] = (uint8_t)other;
    return place;
}

typedef struct qn_stretch {
    qn_place from, to;
} qn_stretch;

/* An edge passes through the other triangle. */
typedef struct qn_piercing {
    uint8_t side, edge; /* from that corner to the next */
    int8_t step;        /* of the other solid's winding number, along the edge */
    qn_place place;
} qn_piercing;

typedef struct qn_contact {
    /* Triangles that cross have two, at the ends of their seam. From the first to the second, the part of the first
     * triangle that is inside the other solid is on the left. */
    qn_piercing piercings[2];
    uint8_t piercing_count;

    /* Triangles of one plane have the outline of their overlap, wound as the first. */
    uint8_t stretch_count;
    qn_stretch stretches[6];
    bool face_alike;
    bool second_is_inside; /* the first solid, after the nudge */
} qn_contact;

qn_contact qn_find_contact(const qn_triangle pair[2]);
