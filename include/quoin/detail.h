/* Details: geometry that is edited one element at a time, by handle.
 *
 * A detail belongs to the context that made it: errors go there, and it must be destroyed first.
 * Edits change only what they name. In particular, moving a point leaves `N` as it was. */
#ifndef QUOIN_DETAIL_H
#define QUOIN_DETAIL_H

#include "snapshot.h"

typedef struct qn_detail qn_detail;

/* Names a point, vertex or primitive of one detail until it is removed; then calls fail with QN_ERROR_STALE.
 * Zero names nothing. */
typedef uint64_t qn_handle;

QN_API qn_domain qn_handle_domain(qn_handle handle);

/* The element's place in the spans of its domain. A slot is used again after its element is removed. */
QN_API int32_t qn_handle_slot(qn_handle handle);

QN_API qn_status qn_detail_create(qn_context *ctx, qn_detail **detail);

/* Starts a detail from a snapshot, sharing its memory until something is written. Element i gets slot i. */
QN_API qn_status qn_snapshot_thaw(qn_context *ctx, const qn_snapshot *geo, qn_detail **detail);

/* `detail` may be null. */
QN_API void qn_detail_destroy(qn_detail *detail);

/* Compiling */

/* Pairs a detail's handles with the numbers in one of its snapshots. */
typedef struct qn_remap qn_remap;

/* Packs the living elements: points and primitives in slot order, and vertices primitive by primitive. `remap` may be
 * null. If no element was added, removed or rewired since the last compile, the cost follows what was written, and
 * adjacency, triangles and trees are kept.
 *
 * The snapshot shares memory with the detail. Release it before the next edit, or that edit copies a whole column. */
QN_API qn_status qn_detail_compile(qn_detail *detail, qn_snapshot **geo, qn_remap **remap);

/* Zero if there is no such element. */
QN_API qn_handle qn_remap_handle(const qn_remap *remap, qn_domain domain, int32_t index);

/* -1 if the element was not alive at the compile. */
QN_API int32_t qn_remap_index(const qn_remap *remap, qn_handle handle);

/* `remap` may be null. */
QN_API void qn_remap_release(qn_remap *remap);

/* Adding and removing. New elements get each attribute's default and are in no group. Outputs for handles may be
 * null. A call on many elements changes all of them or none. */

QN_API qn_status qn_detail_add_point(qn_detail *detail, const float position[3], qn_handle *point);
QN_API qn_status qn_detail_add_points(qn_detail *detail, const float *positions, int32_t count, qn_handle *points);

typedef uint32_t qn_prim_kind;
enum { QN_FACE, QN_POLYLINE };

QN_API qn_status qn_detail_add_prim(qn_detail *detail, qn_prim_kind kind, const qn_handle *points, int32_t size,
                                    qn_handle *prim);

/* Primitive i takes the next sizes[i] of `points`. */
QN_API qn_status qn_detail_add_prims(qn_detail *detail, qn_prim_kind kind, const qn_handle *points,
                                     const int32_t *sizes, int32_t count, qn_handle *prims);

/* Adds a vertex on each of `points`, in order, before the vertex `before` of `prim`, or at its end if that is zero.
 * If that splits an edge, the parts join its groups. */
QN_API qn_status qn_detail_insert_vertices(qn_detail *detail, qn_handle prim, qn_handle before, const qn_handle *points,
                                           int32_t count, qn_handle *vertices);
QN_API qn_status qn_detail_insert_vertex(qn_detail *detail, qn_handle prim, qn_handle before, qn_handle point,
                                         qn_handle *vertex);

/* Makes a vertex name another point. */
QN_API qn_status qn_detail_rewire(qn_detail *detail, qn_handle vertex, qn_handle point);

/* What happens to a primitive when one of its vertices, or a point that it uses, is removed. */
typedef uint32_t qn_removal;
enum {
    QN_MEND_PRIMS,   /* it closes up; a face left with under three vertices, or a polyline with under two, goes */
    QN_REMOVE_PRIMS, /* it goes */
    QN_FAIL_IF_USED, /* QN_ERROR_IN_USE, unless the same call removes that primitive too */
};

/* Removes points, vertices and primitives, in any mix. A primitive takes its vertices along and leaves its points. */
QN_API qn_status qn_detail_remove(qn_detail *detail, qn_handle element, qn_removal policy);
QN_API qn_status qn_detail_remove_many(qn_detail *detail, const qn_handle *elements, int32_t count, qn_removal policy);

/* Looking around. These do not fail: a stale handle, or one of the wrong domain, gives zero. */

QN_API int32_t qn_detail_is_alive(const qn_detail *detail, qn_handle element);

/* The living elements. */
QN_API int32_t qn_detail_count(const qn_detail *detail, qn_domain domain);

/* Slots, living or not: the length of a span. */
QN_API int32_t qn_detail_slot_count(const qn_detail *detail, qn_domain domain);

/* The living element in a slot. */
QN_API qn_handle qn_detail_at(const qn_detail *detail, qn_domain domain, int32_t slot);

/* The living element in the next slot after that of `previous`, which may have been removed. Start from zero. */
QN_API qn_handle qn_detail_next(const qn_detail *detail, qn_domain domain, qn_handle previous);

QN_API qn_handle qn_detail_vertex_point(const qn_detail *detail, qn_handle vertex);
QN_API qn_handle qn_detail_vertex_prim(const qn_detail *detail, qn_handle vertex);
QN_API qn_prim_kind qn_detail_prim_kind(const qn_detail *detail, qn_handle prim);

/* Lists a primitive's vertices in order, or those that use a point in no set order. Sets *count to how many there
 * are, and writes the first `capacity` of them. */
QN_API qn_status qn_detail_vertices(qn_detail *detail, qn_handle prim_or_point, qn_handle *vertices, int32_t capacity,
                                    int32_t *count);

/* Attributes. For a detail attribute, pass zero as the element. */

/* An attribute that exists with the same type is kept as it is; with another type, the call fails. `id` may be null. */
QN_API qn_status qn_detail_add_attrib(qn_detail *detail, const qn_attrib_def *def, qn_attrib_id *id);
QN_API qn_status qn_detail_remove_attrib(qn_detail *detail, qn_attrib_id id);

/* The value's type must be the attribute's. What `get` lends lasts until the next edit. */
QN_API qn_status qn_detail_set(qn_detail *detail, qn_attrib_id id, qn_handle element, const qn_value *value);
QN_API qn_status qn_detail_get(const qn_detail *detail, qn_attrib_id id, qn_handle element, qn_value *value);

/* Lends packed values, one per slot, until the next edit. Not for strings and arrays. */
QN_API qn_status qn_detail_read_span(const qn_detail *detail, qn_attrib_id id, qn_type type, const void **values);

/* Lends the values of `count` slots from `first`, to be written before the next compile or change of elements. A
 * rebake takes them all as changed, so ask for no more than needed. */
QN_API qn_status qn_detail_write_span(qn_detail *detail, qn_attrib_id id, qn_type type, int32_t first, int32_t count,
                                      void **values);

/* Groups. An edge takes two handles in `elements`, those of its points. Compiling drops pairs that are no edge. */

/* Puts `count` elements in the group, or takes them out. Makes the group if need be, even with none. */
QN_API qn_status qn_detail_set_group(qn_detail *detail, qn_domain domain, const char *name, const qn_handle *elements,
                                     int32_t count, int32_t member);
QN_API int32_t qn_detail_in_group(const qn_detail *detail, qn_domain domain, const char *name,
                                  const qn_handle *element);
QN_API qn_status qn_detail_remove_group(qn_detail *detail, qn_domain domain, const char *name);

/* Resources */

/* Copies the bytes, replacing a resource of that name. */
QN_API qn_status qn_detail_set_resource(qn_detail *detail, const qn_resource *resource);
QN_API int32_t qn_detail_resource(const qn_detail *detail, const char *name, qn_resource *resource);
QN_API qn_status qn_detail_remove_resource(qn_detail *detail, const char *name);

#endif
