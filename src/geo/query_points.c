/* The cached tree over a snapshot's points. */
#include "quoin/query.h"

#include "geo/snapshot.h"

static qn_status make_tree(qn_context *ctx, const qn_snapshot *geo, void *stale, uint64_t stale_positions, void **data)
{
    (void)stale;
    (void)stale_positions;
    qn_kd_tree *tree;
    QN_TRY(qn_kd_tree_create(ctx, qn_position_column(geo)->data, geo->topology->point_count, &tree));
    *data = tree;
    return QN_OK;
}

qn_status qn_snapshot_kd_tree(qn_context *ctx, const qn_snapshot *geo, const qn_kd_tree **tree)
{
    QN_TRY(qn_snapshot_expanded(ctx, geo, &geo));
    return qn_derive(ctx, geo, QN_DERIVED_KD_TREE, make_tree, tree);
}
