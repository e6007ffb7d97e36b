/* Where the faces of a mesh run into each other, among those at some of its points. */
#pragma once

#include "geo/snapshot.h"

/* Per point. A triangle is looked at if it has a suspect corner, and a pair if one also has a fresh corner. */
enum { QN_SUSPECT = 1, QN_FRESH = 2 };

/* Two triangles, and where an edge of one passes through the other by more than rounding. */
typedef struct qn_face_contact {
    int32_t points[2][3];
    float weights[2][3]; /* all zero if they only touch */
} qn_face_contact;

typedef struct qn_contact_query {
    const qn_snapshot *geo;
    const uint8_t *marks;
    const uint8_t *ignored; /* a mask of the first `ignored_count` primitives */
    int32_t ignored_count;
    bool wants_touches; /* of triangles that share no point */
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
