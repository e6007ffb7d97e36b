/* Thousands of groups and pattern terms, on a strip with one quad for each. */
#include "support/support.h"

#include <stdio.h>

enum { QUADS = 3000, NAME_SIZE = 16 };

static const char *name_of(char letter, int32_t number, char name[NAME_SIZE])
{
    (void)snprintf(name, NAME_SIZE, "%c%d", letter, number);
    return name;
}

/* Quad i is the prim group f<i>, and its edge along the first rim is e<i>. There is no f1. */
static qn_snapshot *strip(qn_context *ctx)
{
    qn_snapshot *geo;
    qn_detail *detail;
    char name[NAME_SIZE];
    assert_ok(ctx, qn_run_grid(ctx, &geo, &(qn_grid_params){.size = {1, 1}, .rows = 1, .columns = QUADS}));
    assert_ok(ctx, qn_snapshot_thaw(ctx, keep(geo), &detail));
    for (int32_t i = 0; i < QUADS; i++) {
        qn_handle prim = qn_detail_at(detail, QN_PRIM, i);
        qn_handle ends[2] = {qn_detail_at(detail, QN_POINT, i), qn_detail_at(detail, QN_POINT, i + 1)};
        assert_ok(ctx, qn_detail_set_group(detail, QN_PRIM, name_of('f', i, name), &prim, 1, 1));
        assert_ok(ctx, qn_detail_set_group(detail, QN_EDGE, name_of('e', i, name), ends, 1, 1));
    }
    assert_ok(ctx, qn_detail_remove_group(detail, QN_PRIM, "f1"));
    assert_ok(ctx, qn_detail_compile(detail, &geo, NULL));
    qn_detail_destroy(detail);
    return geo;
}

static void every_group_survives_merging_and_cutting(void **state)
{
    qn_snapshot *geo = strip(*state);
    const qn_snapshot *other = geo;
    assert_ok(*state, qn_run_merge(*state, &geo, &other, 1));
    assert_ok(*state, qn_run_triangulate(*state, &geo, NULL));
    assert_ok(*state, qn_snapshot_validate(*state, keep(geo)));
    qn_group group;
    char name[NAME_SIZE];
    assert_false(qn_snapshot_group(geo, QN_PRIM, "f1", &group));
    for (int32_t i = 2; i < QUADS; i++) {
        assert_true(qn_snapshot_group(geo, QN_PRIM, name_of('f', i, name), &group));
        assert_true(group.members == 4 && group.runs[0].begin == 2 * i);
        assert_true(qn_snapshot_group(geo, QN_EDGE, name_of('e', i, name), &group));
        assert_true(group.members == 2 && group.edges[0].a == i && group.edges[0].b == i + 1);
    }
}

static void terms_of_other_domains_apply_in_order(void **state)
{
    static char pattern[2 * QUADS * NAME_SIZE];
    static uint8_t selected[2 * (QUADS + 1)];
    char *end = pattern;
    for (int32_t i = 0; i < QUADS; i += 2)
        end += snprintf(end, NAME_SIZE, "f%d ", i);
    for (int32_t i = 0; i < QUADS; i += 4)
        end += snprintf(end, NAME_SIZE, "^e%d ", i);
    memcpy(end, "f0", sizeof "f0");
    assert_ok(*state, qn_snapshot_select(*state, keep(strip(*state)), QN_POINT, pattern, selected));
    for (int32_t i = 0; i < QUADS; i++) {
        assert_int_equal(selected[i], i < 2 || i % 4 >= 2);
        assert_true(selected[QUADS + 1 + i]);
    }
}

static void similar_names_on_different_domains_have_different_ids(void **state)
{
    (void)state;
    char a[NAME_SIZE], b[NAME_SIZE];
    for (int32_t i = 0; i < 100; i++)
        for (qn_domain domain = QN_VERTEX; domain <= QN_EDGE; domain++)
            assert_int_not_equal(qn_attrib_id_of(QN_POINT, name_of('u', 10 + i / 10, a)),
                                 qn_attrib_id_of(domain, name_of('u', 10 + i % 10, b)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_group_survives_merging_and_cutting),
        TEST(terms_of_other_domains_apply_in_order),
        TEST(similar_names_on_different_domains_have_different_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
