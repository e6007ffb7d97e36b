/* What the parts of the OBJ reader share. The text is cut into pieces at line ends. A survey counts what each piece
 * holds, so that a second pass can parse every piece straight into its place. */
#pragma once

#include "base/isa.h"
#include "base/parallel.h"
#include "geo/snapshot.h"
#include "io/obj/syntax.h"

typedef struct qn_obj_counts {
    int64_t lists[QN_OBJ_LISTS];
    int64_t vertices, prims, polylines, labels;
    int64_t colored;      /* points with a colour on their line */
    int64_t painted;      /* colours in polypaint comments */
    int64_t widest_point; /* the most numbers in a `v` */
} qn_obj_counts;

/* How many numbers a `v` has. */
enum { QN_OBJ_XYZ = 3, QN_OBJ_XYZW = 4, QN_OBJ_XYZRGB = 6, QN_OBJ_XYZRGBA = 7 };

typedef enum qn_obj_fault {
    QN_OBJ_NO_FAULT,
    QN_OBJ_BAD_KEYWORD,
    QN_OBJ_BAD_NUMBER,
    QN_OBJ_BAD_NUMBER_COUNT,
    QN_OBJ_BAD_CORNER,
    QN_OBJ_BAD_INDEX,
} qn_obj_fault;

enum { QN_OBJ_MAX_UNSUPPORTED = 8 };

typedef struct qn_obj_piece {
    const char *begin, *end;
    qn_obj_counts counts; /* its own after the survey; then those of all the pieces before it */

    const char *zero_byte;
    const char *fault_at;
    qn_obj_fault fault;
    qn_obj_keyword faulty_list;
    bool names_absent_list[QN_OBJ_LISTS], has_non_finite[QN_OBJ_LISTS];

    const char *unsupported[QN_OBJ_MAX_UNSUPPORTED]; /* the first use of each such keyword */
    int32_t unsupported_count;
} qn_obj_piece;

typedef struct qn_obj_label {
    const char *names;
    int32_t first_prim;
    qn_obj_keyword keyword;
} qn_obj_label;

typedef struct qn_obj_reader {
    qn_context *ctx;
    const char *name, *text, *end;
    qn_obj_piece *pieces;
    int32_t piece_count;
    qn_obj_counts total;

    qn_snapshot *geo;
    float *lists[QN_OBJ_LISTS];
    int32_t *corners[QN_OBJ_LISTS]; /* per vertex, a place in that list or -1; null for an empty `vt` or `vn` list */
    qn_vec3 *colors;                /* null if no point has one */
    float *alphas;                  /* likewise */
    qn_vec3 *paint;                 /* null unless polypaint gives the colours */
    qn_obj_label *labels;
} qn_obj_reader;

/* Both take the reader, and one piece per chunk. */
QN_DECLARE_KERNEL(void, qn_obj_survey, (void *reader, qn_chunk chunk));
QN_DECLARE_KERNEL(void, qn_obj_parse, (void *reader, qn_chunk chunk));

/* Gives the current error a place in the text, and returns its status. */
qn_status qn_obj_place_error(const qn_obj_reader *reader, const char *at);

/* After parsing: fails with the first fault in the file, or else warns of what was skipped. */
qn_status qn_obj_report(const qn_obj_reader *reader);

/* Turns the labels into groups and the attributes `name`, `material` and `smoothing_group`. */
qn_status qn_obj_apply_labels(const qn_obj_reader *reader);

/* After that: reads the material libraries. */
qn_status qn_obj_apply_materials(const qn_obj_reader *reader);

/* Interns the words from `at` to `end` as one name. Blanks between them stay, and a continuation is one space. */
qn_status qn_obj_intern_name(qn_context *ctx, qn_blobs **names, const char *at, const char *end, int32_t *number);
