/* Where the faces of a mesh run into each other, among those at some of its points. */
#pragma once

#include "geo/snapshot.h"

/* Per point. A triangle is looked at if it has a suspect corner, and a pair if one also has a fresh corner. Of one with
 * a corner at a hub, only the opposite edge is looked at: the spokes of a wheel would take time by the square of their
 * number. */
enum { QN_SUSPECT = 1, QN_FRESH = 2, QN_HUB = 4 };

/* Where more triangles meet, the search itself marks a hub. */
enum { QN_MOST_SPOKES = 128 };

/* Two triangles, and where an edge of one passes through the other by more than rounding. */
typedef struct qn_face_contact {
    int32_t points[2][3];
    float weights[2][3]; /* all zero if they only touch */
} qn_face_contact;

typedef struct qn_contact_query {
    const qn_snapshot *geo;
    uint8_t *marks;
    const uint8_t *ignored; /* a mask of the first `ignored_count` primitives */
    int32_t ignored_count;
    bool wants_touches; /* of triangles that share no point; one at a hub is then taken to touch itself */
} qn_contact_query;

typedef struct qn_face_contacts {
    qn_face_contact *list; /* a block */
    int32_t count;
} qn_face_contacts;

qn_status qn_find_face_contacts(qn_context *ctx, const qn_contact_query *query, qn_face_contacts *contacts);

static inline void qn_face_contacts_clear(qn_face_contacts *contacts)
{
    qn_release(contacts->list);
}
