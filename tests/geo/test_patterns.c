/* The group pattern language, on a strip of ten unit quads along X. Points 0-10 are one rim and 11-21 the other. */
#include "support/cook.h"
#include "support/support.h"

static const qn_snapshot *strip(qn_context *ctx)
{
    return cook(
        ctx, "grid(size: {10, 1}, rows: 1, columns: 10, center: {5, 0, 0})\n"
             "| group(name: \"wall_n\", pattern: \"0-1\") | group(name: \"wall_s\", pattern: \"8 9\")\n"
             "| group(name: \"2nd floor\", pattern: \"4\") | group(name: \"post\", domain: \"point\", pattern: \"3\")\n"
             "| group(name: \"seam\", domain: \"edge\", pattern: \"p6-17\")\n"
             "| attrib_create(name: \"id\", domain: \"prim\", value: 16777217, group: \"2\")\n"
             "| attrib_create(name: \"id\", domain: \"prim\", value: -3, group: \"5-6\")\n"
             "| attrib_create(name: \"w\", domain: \"prim\", value: 0.1, group: \"7\")\n"
             "| attrib_create(name: \"name\", domain: \"prim\", value: \"front door\", group: \"1\")\n"
             "| attrib_create(name: \"name\", domain: \"prim\", value: \"дверь\", group: \"3\")\n"
             "| attrib_create(name: \"lod\", domain: \"detail\", value: 2) | color(group: \"0\", color: {0, 0.25, 1})");
}

static void check_cases(qn_context *ctx, qn_domain domain, const char *const cases[][2], int32_t count)
{
    const qn_snapshot *geo = strip(ctx);
    for (int32_t i = 0; i < count; i++) {
        char got[64] = {0};
        assert_ok(ctx, qn_snapshot_select(ctx, geo, domain, cases[i][0], (uint8_t *)got));
        for (int32_t k = 0; k < qn_snapshot_count(geo, domain); k++)
            got[k] = got[k] ? '#' : '.';
        if (strcmp(got, cases[i][1]) != 0)
            fail_msg("'%s' selects %s, not %s", cases[i][0], got, cases[i][1]);
    }
}

static void numbers_ranges_and_steps(void **state)
{
    const char *const cases[][2] = {
        {"", "##########"},        {" * ", "##########"},           {"!*", ".........."},       {"7", ".......#.."},
        {"3-5 8", "...###..#."},   {"5-3", "...###...."},           {"1,2, 4", ".##.#....."},   {"0-9:3", "#..#..#..#"},
        {"0-9:2,5", "##...##..."}, {"8-99999999999", "........##"}, {"* ^2-7", "##......##"},   {"^2", ".........."},
        {"!0-7 0", "#.......##"},  {"0-5 ^!4-9", "....##...."},     {"0\r\n\t1", "##........"}, {"2v1", "..#......."},
        {"2e1", "..##......"}};
    check_cases(*state, QN_PRIM, cases, COUNT_OF(cases));
}

static void names_and_wildcards(void **state)
{
    const char *const cases[][2] = {{"wall_n", "##........"},     {"wall*", "##......##"},
                                    {"w?ll_[r-t]", "........##"}, {"{wall* ^wall_n*}", "........##"},
                                    {"!wall* ^5", "..###.##.."},  {"\"2nd floor\"", "....#....."},
                                    {"2nd*", "....#....."},       {"post", "..##......"},
                                    {"seam", ".....##..."},       {"?*", "#######.##"}};
    check_cases(*state, QN_PRIM, cases, COUNT_OF(cases));
}

static void tests_of_attributes(void **state)
{
    const char *const cases[][2] = {
        {"@P.x>7.5", "........##"},
        {"@P.x>=7.5", ".......###"},
        {"@P[0]<1", "#........."},
        {"@P<=1.5", "##........"},
        {"@N.y>0.9", "##########"},
        {"@id=16777217", "..#......."},
        {"@id==16777216", ".........."},
        {"@id!=0", "..#..##..."},
        {"@id=-5--1", ".....##..."},
        {"@id=-3,16777217", "..#..##..."},
        {"@id=\"7 -4--2\"", ".....##..."},
        {"@w=0.1", ".......#.."},
        {"@w>0.1", ".........."},
        {"@name=front*", ".#........"},
        {"@name=\"front door\"", ".#........"},
        {"@name=дв?рь,x", "...#......"},
        {"@name!=\"\"", ".#.#......"},
        {"@Cd.g<0.5", "#........."},
        {"@lod=2", "##########"},
        {"@primnum>7", "........##"},
        {"@elemnum=3", "...#......"},
        {"@ptnum=21", ".........#"},
        {"@intrinsic:measuredarea>0.99 ^@intrinsic:vertexcount=3 ^@intrinsic:closed=0", "##########"}};
    check_cases(*state, QN_PRIM, cases, COUNT_OF(cases));
}

static void other_domains_are_converted_to_points(void **state)
{
    const char *const cases[][2] = {
        {"wall_n", "###........###........"},   {"seam", "......#..........#...."},
        {"@w>0", ".......##.........##.."},     {"@P.x<1 ^@P.z<0", "#....................."},
        {"0v2 p1-2", ".##.........#........."}, {"@N.y<1", "......................"}};
    check_cases(*state, QN_POINT, cases, COUNT_OF(cases));
}

static void edges_come_from_faces_points_and_centres(void **state)
{
    assert_int_equal(members_of(cook(*state, "box() | group(name: \"e\", domain: \"edge\")"), QN_EDGE, "e"), 12);
    assert_int_equal(
        members_of(cook(*state, "box() | group(name: \"e\", domain: \"edge\", pattern: \"@P.y=0\")"), QN_EDGE, "e"), 4);
    assert_int_equal(
        members_of(
            cook(*state,
                 "box() | group(name: \"f\", pattern: \"0 2\") | group(name: \"e\", domain: \"edge\", pattern: \"f\")"),
            QN_EDGE, "e"),
        7);
    assert_int_equal(members_of(cook(*state, "box() | group(name: \"p\", domain: \"point\", pattern: \"0-2\") | "
                                             "group(name: \"e\", domain: \"edge\", pattern: \"p\")"),
                                QN_EDGE, "e"),
                     2);
}

static void a_polyline_faces_no_way(void **state)
{
    const qn_snapshot *geo = cook(*state, "merge(box(), polygon(points: {{0,0,0}, {1,0,0}, {1,0,-1}}, closed: false))"
                                          "| group(name: \"up\", pattern: \"@N.y>0.9\")");
    assert_int_equal(members_of(geo, QN_PRIM, "up"), 1);
}

static void mistakes_are_errors_that_name_the_term(void **state)
{
    const char *const cases[][2] = {{"wal_n", "no group 'wal_n'; did you mean 'wall_n'?"},
                                    {"roof*", "no group 'roof*'; known: wall_n"},
                                    {"@nmae=a", "did you mean 'name'"},
                                    {"@P.x > 0", "no spaces"},
                                    {"@id>big", "'big' is not a number"},
                                    {"@P.w>0", "'P' is float3"},
                                    {"@name>a", "only be tested with ="},
                                    {"\"open", "not closed"},
                                    {"0-9:0", "step"},
                                    {"* ^ 3", "nothing right after"}};
    const qn_snapshot *geo = strip(*state);
    uint8_t selected[10];
    for (int32_t i = 0; i < COUNT_OF(cases); i++) {
        qn_status status = qn_snapshot_select(*state, geo, QN_PRIM, cases[i][0], selected);
        assert_int_not_equal(status, QN_OK);
        assert_fails(*state, status, status, cases[i][1]);
    }
}

static void random_text_gives_a_mask_or_an_error(void **state)
{
    static const char *const pieces[] = {"@", "P", "id",          "name", ".", "x", "[",      "]",   "<", "=",
                                         "!", "^", "-",           ":",    ",", " ", "\"",     "{",   "}", "*",
                                         "?", "1", "99999999999", "e",    "v", "p", "wall_n", "\xd0"};
    const qn_snapshot *geo = strip(*state);
    uint64_t seed = 1;
    int32_t accepted = 0;
    for (int32_t round = 0; round < 20000; round++) {
        char pattern[128] = "", *end = pattern;
        for (int32_t count = random_below(&seed, 8); count > 0; count--)
            end = stpcpy(end, pieces[random_below(&seed, COUNT_OF(pieces))]);
        uint8_t selected[40] = {0};
        qn_status status = qn_snapshot_select(*state, geo, (qn_domain)(round % 3), pattern, selected);
        accepted += status == QN_OK;
        assert_true(status == QN_OK || qn_context_error(*state)->status == status);
        assert_true(selected[random_below(&seed, 40)] <= 1);
    }
    assert_in_range(accepted, 1000, 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(numbers_ranges_and_steps),
        TEST(names_and_wildcards),
        TEST(tests_of_attributes),
        TEST(other_domains_are_converted_to_points),
        TEST(edges_come_from_faces_points_and_centres),
        TEST(a_polyline_faces_no_way),
        TEST(mistakes_are_errors_that_name_the_term),
        TEST(random_text_gives_a_mask_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
