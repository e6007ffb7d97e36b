/* The vocabulary of geometry: domains, typed values, attributes, groups and resources. */
#ifndef QUOIN_ATTRIB_H
#define QUOIN_ATTRIB_H

#include "base.h"

/* A primitive is a list of vertices, and each vertex names a point. */
typedef uint32_t qn_domain;
enum {
    QN_POINT,
    QN_VERTEX,
    QN_PRIM,
    QN_DETAIL, /* the geometry as a whole, which is one element; attributes only */
    QN_EDGE,   /* a pair of points that are neighbours in some primitive; groups only */
};

/* "point", "vertex", "prim", "detail" or "edge". */
QN_API const char *qn_domain_name(qn_domain domain);

/* A storage, a number of 32-bit components and flags. `QN_FLOATS | 6` is a tuple of six floats, and
 * `QN_FLOAT3 | QN_ARRAY` an array of any number of float3. */
typedef uint32_t qn_type;
enum {
    QN_MAX_COMPONENTS = 16,
    QN_COMPONENT_BITS = 0xff,
    QN_FLOATS = 0x100,
    QN_INTS = 0x200,
    QN_TEXT = 0x400,
    QN_SQUARE = 0x1000, /* a matrix, row by row. Vectors are rows, so a translation is in the last row. */
    QN_ARRAY = 0x2000,

    QN_FLOAT = QN_FLOATS | 1,
    QN_FLOAT2 = QN_FLOATS | 2,
    QN_FLOAT3 = QN_FLOATS | 3,
    QN_FLOAT4 = QN_FLOATS | 4,
    QN_MATRIX2 = QN_FLOATS | QN_SQUARE | 4,
    QN_MATRIX3 = QN_FLOATS | QN_SQUARE | 9,
    QN_MATRIX4 = QN_FLOATS | QN_SQUARE | 16,
    QN_INT = QN_INTS | 1,
    QN_INT2 = QN_INTS | 2,
    QN_INT3 = QN_INTS | 3,
    QN_INT4 = QN_INTS | 4,
    QN_STRING = QN_TEXT | 1,
};

/* Such as "float3", "matrix4" or "string[]". */
typedef struct qn_type_name {
    char text[16];
} qn_type_name;
QN_API void qn_type_to_name(qn_type type, qn_type_name *name);

/* A view of one value of any type. It owns nothing. */
typedef struct qn_value {
    qn_type type;     /* 0 for no value */
    int32_t count;    /* an array's items; otherwise unused */
    const void *data; /* packed components, or text; an array of strings has them end to end, each with its zero */
} qn_value;

/* Decides how a float attribute transforms and blends. */
typedef uint32_t qn_meaning;
enum {
    QN_MEANING_BY_NAME, /* P, N, Cd, v, up, accel, tangent, orient, rot and transform have their usual ones */
    QN_MEANING_NONE,
    QN_MEANING_POSITION,   /* float3 */
    QN_MEANING_DIRECTION,  /* float3: not translated */
    QN_MEANING_NORMAL,     /* float3: stays perpendicular and keeps its length */
    QN_MEANING_COLOR,      /* float3 or float4, linear; white by default */
    QN_MEANING_QUATERNION, /* float4 as x, y, z, w: rotated only; the identity by default */
    QN_MEANING_TANGENT,    /* float4: a direction that keeps its length, and a sign that a mirror flips */
    QN_MEANING_TRANSFORM,  /* matrix3 or matrix4: composed; the identity by default */
};

/* Stands for a domain and a name. It is the same in every geometry and context, so look it up once and keep it. */
typedef uint64_t qn_attrib_id;
QN_API qn_attrib_id qn_attrib_id_of(qn_domain domain, const char *name);

enum {
    QN_MAX_ATTRIBS = 4096,
    QN_MAX_GROUPS = 65536,
    QN_MAX_RESOURCES = 4096,
};

/* Every geometry has the point attribute `P`, a float3. */
typedef struct qn_attrib_def {
    const char *name; /* any text but the empty one */
    qn_domain domain;
    qn_type type;
    qn_meaning meaning;
    int32_t padding;
    qn_value initial; /* what new elements get; default: zero or empty, but 1 for `Alpha`, or as the meaning says */
} qn_attrib_def;

typedef struct qn_attrib {
    qn_attrib_def def;
    qn_attrib_id id;
    const void *data; /* one packed value per element; null for strings and arrays, which are read one by one */
} qn_attrib;

/* Two point numbers, the lower first. */
typedef struct qn_edge {
    int32_t a, b;
} qn_edge;

/* A named set of elements. */
typedef struct qn_group {
    const char *name;
    const qn_range *runs; /* ascending, with gaps between them; null in an edge group */
    const qn_edge *edges; /* ascending; null unless it is an edge group */
    qn_domain domain;
    int32_t count; /* of runs or edges */
    int32_t members;
    int32_t padding;
} qn_group;

/* Named bytes that ride along through every operator. Quoin does not look inside. */
typedef struct qn_resource {
    const char *name;
    const void *data;
    int32_t size;
    uint32_t type; /* the host's own tag */
} qn_resource;

#endif
