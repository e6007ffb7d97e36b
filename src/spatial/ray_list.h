/* Puts the hits of one ray in order, with no memory but the caller's room for them. */
#pragma once

#include "base/common.h"
#include "quoin/spatial.h"

/* What stands in a hit's place until the order is known. */
typedef struct qn_hit_note {
    float distance;
    int32_t prim, item, slot;
} qn_hit_note;

typedef struct qn_hit_list {
    qn_hit *hits;
    int32_t capacity, count, offered;
    int32_t settled; /* this many at the front are ascending and distinct */
    bool overflowed;
} qn_hit_list;

static inline qn_hit_note qn_hit_list_at(const qn_hit_list *list, int32_t index)
{
    qn_hit_note note;
    memcpy(&note, &list->hits[index], sizeof note);
    return note;
}

/* Of notes with one distance and primitive, that with the lowest item stays. */
void qn_hit_list_add(qn_hit_list *list, qn_hit_note note);

/* Sorts the notes and returns their number, or else a larger capacity that will do. */
int32_t qn_hit_list_finish(qn_hit_list *list);
