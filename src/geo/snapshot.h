/* The inside of a snapshot. Whoever makes one may change it until it is handed out. */
#pragma once

#include "base/maths.h"
#include "geo/attrib.h"
#include "geo/topology.h"
#include "quoin/snapshot.h"

/* A block. Code that does not deal in instances starts with qn_snapshot_expanded(). */
struct qn_snapshot {
    qn_topology *topology;
    qn_table attribs; /* `P` comes first */
    qn_table groups;
    qn_table resources;
    qn_instances *instances;
    int32_t instance_count;
    float reach; /* a guess at its largest coordinate, for ops/overflow.h; 0 if none was made */

    /* Each is set once, by the first thread to need it. */
    _Atomic(void *) derived[QN_DERIVED_KIND_COUNT];
    _Atomic(void *) expanded;
};

/* Shares `topology`, and has no attributes yet: the caller puts in `P` first. */
qn_status qn_snapshot_over(qn_context *ctx, const qn_topology *topology, qn_snapshot **geo);

/* A new topology, as qn_topology_create() leaves it, and uninitialised positions. */
qn_status qn_snapshot_alloc(qn_context *ctx, int64_t points, int64_t vertices, int64_t prims, qn_snapshot **geo);

/* Shares every column. */
qn_status qn_snapshot_copy(qn_context *ctx, const qn_snapshot *from, qn_snapshot **geo);

/* Before `P` changes in a snapshot that has been read. The topology keeps the data, for refitting. */
void qn_snapshot_forget_derived(qn_snapshot *geo);

static inline qn_column *qn_position_column(const qn_snapshot *geo)
{
    return geo->attribs.fields[0].values;
}

static inline qn_vec3 *qn_positions(const qn_snapshot *geo)
{
    return qn_position_column(geo)->data;
}

/* The attribute of that name on vertices, or else points, primitives or the detail; or null. */
qn_field *qn_lookup_attrib(const qn_snapshot *geo, const char *name);

/* Sets the error for a name that was not found, with a suggestion. */
qn_status qn_fail_no_attrib(qn_context *ctx, const qn_snapshot *geo, const char *name);

/* From every domain. Not for `P`. */
void qn_remove_attribs_named(qn_snapshot *geo, const char *name);

/* Each of these replaces a field of the same domain and name. */

/* Lends the new attribute, whose values are uninitialised. */
qn_status qn_add_attrib(qn_context *ctx, qn_snapshot *geo, const qn_attrib_def *def, qn_field **attrib);
qn_status qn_put_attrib(qn_context *ctx, qn_snapshot *geo, const qn_field *attrib);

/* Shares `values`, as those of a new attribute of numbers. */
qn_status qn_put_column(qn_context *ctx, qn_snapshot *geo, const qn_attrib_def *def, const qn_column *values);

/* Shares `members`, a column of runs or edges. */
qn_status qn_put_group(qn_context *ctx, qn_snapshot *geo, qn_domain domain, const char *name, const qn_column *members);

/* Shares both snapshots, which must hold no instances of their own. */
qn_status qn_put_instances(qn_context *ctx, qn_snapshot *geo, const qn_instances *instances);

/* Returns 0 if `field` is null. */
int32_t qn_describe_resource(const qn_field *field, qn_resource *resource);

/* Fails with QN_ERROR_GEOMETRY, naming the first point whose position is not finite. */
qn_status qn_require_finite(qn_context *ctx, const qn_snapshot *geo);

/* Makes one kind of derived data, as a block. `stale` is what was last made for this topology, from the version
 * `stale_positions` of `P`, or null. Unless qn_is_shared(stale), it may be updated in place and retained as *data. */
typedef qn_status qn_derive_fn(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions,
                               void **data);

/* Lends derived data for as long as `geo` lives, calling `build` only if no geometry with the same topology and
 * positions has it. `data` is the address of a pointer. Derived data must hold no reference to a column, or every
 * edit would copy that column. */
qn_status qn_derive(qn_context *ctx, const qn_snapshot *geo, qn_derived_kind kind, qn_derive_fn *build, void *data);

/* Fills an empty slot with the reference `block`, or releases that if another thread came first. Returns the winner. */
void *qn_publish(const _Atomic(void *) *slot, void *block);
