/* How edits find their elements when what lies below them changes, and what is reported when they do not. */
#include "graph/layering.h"

#define assert_points(ctx, layers, wanted) assert_values(result_of(ctx, layers), QN_POINT, "P", "float3: " wanted)
#define POINTS(list) "points(points: {" list "})"

/* The layer's only skipped edit. */
static qn_skipped_edit assert_skipped(qn_layers *layers, qn_layer layer, qn_edit_kind kind, qn_skip_reason reason,
                                      int32_t element)
{
    qn_skipped_edit edit;
    assert_false(qn_layers_skipped(layers, layer, 1, &edit));
    assert_true(qn_layers_skipped(layers, layer, 0, &edit));
    assert_int_equal(edit.kind, kind);
    assert_int_equal(edit.reason, reason);
    assert_int_equal(edit.element, element);
    return edit;
}

static void with_the_same_topology_numbers_hold_and_moves_are_offsets(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    lifted(ctx, layers, 1, 1);
    qn_layers_set_base(layers, cook(ctx, ROW(3, THEN("point", "@P += {1,5,0};"))));
    assert_points(ctx, layers, "1,5,0 2,6,0 3,5,0");
    assert_int_equal(info_at(layers, 0).skipped, 0);
    qn_layers_destroy(layers);
}

static void loose_points_never_go_by_number(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, THREE_POINTS);
    qn_layer layer = lifted(ctx, layers, 0, 1);
    qn_layers_set_base(layers, cook(ctx, POINTS("{2,0,0}, {1,0,0}, {0,0,0}")));
    assert_points(ctx, layers, "2,0,0 1,0,0 0,1,0");
    qn_layers_set_base(layers, cook(ctx, POINTS("{5,0,0}, {6,0,0}, {7,0,0}")));
    assert_points(ctx, layers, "5,0,0 6,0,0 7,0,0");
    assert_skipped(layers, layer, QN_EDIT_MOVE, QN_SKIP_MISSING, 0);
    qn_layers_destroy(layers);
}

static void an_id_that_many_share_lends_no_weight_to_a_number(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, THREE_POINTS THEN("point", "i@id = 4;"));
    lifted(ctx, layers, 0, 1);
    qn_layers_set_base(layers, cook(ctx, THREE_POINTS THEN("point", "i@id = 4; @P.x = 2 - @P.x;")));
    assert_points(ctx, layers, "2,0,0 1,0,0 0,1,0");
    qn_layers_destroy(layers);
}

#define STICK(x) "polygon(points: {{" #x ",0,0}, {" #x ",0,1}}, closed: false)"

static void edits_follow_equal_pieces_that_are_reordered(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, "merge(" STICK(1) "," STICK(2) ")");
    qn_detail *detail = begin(ctx, layers);
    lift(ctx, detail, 1, 5);
    paint(ctx, detail, QN_PRIM, "wet", 0, INT(1));
    paint(ctx, detail, QN_VERTEX, "wear", 0, INT(7));
    commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, "merge(" STICK(2) "," STICK(1) ")"));
    assert_points(ctx, layers, "2,0,0 2,0,1 1,0,0 1,5,1");
    assert_values(result_of(ctx, layers), QN_PRIM, "wet", "int: 0 1");
    assert_values(result_of(ctx, layers), QN_VERTEX, "wear", "int: 0 0 7 0");
    qn_layers_destroy(layers);
}

static void edits_over_a_moving_base_are_joined(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    qn_layer layer = 0;
    for (int32_t frame = 1; frame <= 300; frame++) {
        qn_snapshot *base;
        qn_mesh mesh = {
            (float[]){0, 0, 0, 1, (float)frame, 0, 2, 0, 0}, (int32_t[]){0, 3}, (int32_t[]){0, 1, 2}, NULL, 3, 1};
        assert_ok(ctx, qn_snapshot_create(ctx, &mesh, &base));
        qn_layers_set_base(layers, base);
        qn_snapshot_release(base);
        qn_detail *detail = begin(ctx, layers);
        lift(ctx, detail, 1, 2);
        paint(ctx, detail, QN_PRIM, "wet", 0, INT(frame));
        layer = commit(ctx, layers, layer);
        assert_in_range(info_at(layers, 0).bytes, 1, 5000);
    }
    assert_points(ctx, layers, "0,0,0 1,900,0 2,0,0");
    assert_values(result_of(ctx, layers), QN_PRIM, "wet", "int: 300");
    qn_layers_destroy(layers);
}

static void edits_of_one_number_are_not_joined_if_pieces_changed_places(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, "merge(" STICK(1) "," STICK(2) ")");
    paint(ctx, begin(ctx, layers), QN_PRIM, "wet", 0, INT(-1));
    qn_layer layer = commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, "merge(" STICK(2) "," STICK(1) ")"));
    for (int32_t i = 1; i <= 100; i++) {
        paint(ctx, begin(ctx, layers), QN_PRIM, "wet", 0, INT(i));
        commit(ctx, layers, layer);
    }
    assert_in_range(info_at(layers, 0).bytes, 1, 5000);
    assert_values(result_of(ctx, layers), QN_PRIM, "wet", "int: 100 -1");
    qn_layers_destroy(layers);
}

static void a_place_taken_within_the_same_piece_is_ambiguous(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    qn_layer layer = lifted(ctx, layers, 0, 1);
    qn_layers_set_base(layers, cook(ctx, ROW(3, THEN("point", "@P.x = 2 - @P.x;")))); /* turned, or renumbered */
    assert_points(ctx, layers, "2,0,0 1,0,0 0,0,0");
    assert_skipped(layers, layer, QN_EDIT_MOVE, QN_SKIP_AMBIGUOUS, 0);
    qn_layers_destroy(layers);
}

static void otherwise_points_match_by_position_and_the_rest_wait(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    qn_detail *detail = begin(ctx, layers);
    lift(ctx, detail, 0, 1);
    lift(ctx, detail, 2, 2);
    qn_layer layer = commit(ctx, layers, 0);
    lifted(ctx, layers, 0, 4); /* which finds the point by where the base has it */
    qn_layers_set_base(layers, cook(ctx, POINTS("{7,0,0}, {0,0,0}")));
    assert_points(ctx, layers, "7,0,0 0,5,0");
    assert_vector(assert_skipped(layers, layer, QN_EDIT_MOVE, QN_SKIP_MISSING, 2).position, 2, 0, 0);
    assert_true(info_at(layers, 0).skipped == 1 && has_warned(ctx, "layer 'edits'"));
    qn_layers_set_base(layers, cook(ctx, ROW(3, "")));
    assert_points(ctx, layers, "0,5,0 1,0,0 2,2,0");
    assert_int_equal(info_at(layers, 0).skipped, 0);
    qn_layers_destroy(layers);
}

static void ids_come_before_numbers_and_positions(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, THEN("point", "i@id = @ptnum;")));
    qn_layer layer = lifted(ctx, layers, 0, 1);
    qn_layers_set_base(layers, cook(ctx, ROW(3, THEN("point", "i@id = 2 - @ptnum;"))));
    assert_points(ctx, layers, "0,0,0 1,0,0 2,1,0");
    qn_layers_set_base(layers, cook(ctx, ROW(3, THEN("point", "i@id = 5 + @ptnum;"))));
    assert_points(ctx, layers, "0,0,0 1,0,0 2,0,0");
    assert_skipped(layers, layer, QN_EDIT_MOVE, QN_SKIP_MISSING, 0);
    qn_layers_destroy(layers);
}

static void ambiguous_matches_are_reported(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    qn_layer layer = lifted(ctx, layers, 1, 1);
    qn_layers_set_base(layers, cook(ctx, POINTS("{1,0,0}, {1,0,0}")));
    assert_points(ctx, layers, "1,0,0 1,0,0");
    assert_skipped(layers, layer, QN_EDIT_MOVE, QN_SKIP_AMBIGUOUS, 1);

    assert_ok(ctx, qn_layers_remove(layers, layer));
    qn_detail *detail = begin(ctx, layers);
    lift(ctx, detail, 0, 1);
    lift(ctx, detail, 1, 2);
    commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, ROW(3, ""))); /* two points have become one */
    assert_points(ctx, layers, "0,0,0 1,0,0 2,0,0");
    assert_int_equal(info_at(layers, 0).skipped, 2);
    qn_layers_destroy(layers);
}

static void faces_and_vertices_match_by_their_corners(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, TWO_FACES);
    qn_detail *detail = begin(ctx, layers);
    paint(ctx, detail, QN_PRIM, "material", 1, TEXT("moss"));
    paint(ctx, detail, QN_VERTEX, "wear", 4, INT(7)); /* at point 3 */
    commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, POINTS("{0,1,0}, {1,1,0}, {1,0,0}, {9,9,9}") THEN(
                                             "detail", "addprim(0, 'poly', 1, 0, 2); addprim(0, 'poly', 0, 1, 2);")));
    assert_values(result_of(ctx, layers), QN_PRIM, "material", "string: moss _"); /* the second is its back */
    assert_values(result_of(ctx, layers), QN_VERTEX, "wear", "int: 7 0 0 0 0 0");
    qn_layers_destroy(layers);
}

static qn_layer with_point(qn_context *ctx, qn_layers *layers)
{
    assert_ok(ctx, qn_detail_add_point(begin(ctx, layers), (float[]){1, 0, 0}, NULL));
    return commit(ctx, layers, 0);
}

static void added_elements_are_known_by_their_layer(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(2, ""));
    qn_layer first = with_point(ctx, layers), second = with_point(ctx, layers), move = lifted(ctx, layers, 2, 1);
    assert_ok(ctx, qn_layers_move(layers, second, 0));
    assert_points(ctx, layers, "0,0,0 1,0,0 1,0,0 1,1,0");
    assert_ok(ctx, qn_layers_set_enabled(layers, first, 0)); /* its twin has its number and its position */
    assert_points(ctx, layers, "0,0,0 1,0,0 1,0,0");
    assert_skipped(layers, move, QN_EDIT_MOVE, QN_SKIP_MISSING, 2);
    qn_layers_destroy(layers);
}

static void an_added_element_is_found_through_an_operator_by_position(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, POINTS("{5,0,0}, {6,0,0}"));
    with_point(ctx, layers);
    lifted(ctx, layers, 2, 1);
    assert_ok(ctx, qn_layers_move(layers, add_wrangle(ctx, layers, "if (@ptnum == 0) removepoint(0, 0);"), 1));
    assert_points(ctx, layers, "6,0,0 1,1,0");
    qn_layers_destroy(layers);
}

static void a_removal_below_shifts_no_edit_above(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, THREE_POINTS);
    qn_detail *detail = begin(ctx, layers);
    assert_ok(ctx, qn_detail_remove(detail, qn_detail_at(detail, QN_POINT, 0), QN_MEND_PRIMS));
    qn_layer removal = commit(ctx, layers, 0);
    lifted(ctx, layers, 0, 1);
    assert_ok(ctx, qn_layers_set_enabled(layers, removal, 0));
    assert_points(ctx, layers, "0,0,0 1,1,0 2,0,0");
    qn_layers_destroy(layers);
}

static void a_point_that_has_come_into_use_stays(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, THREE_POINTS);
    qn_detail *detail = begin(ctx, layers);
    assert_ok(ctx, qn_detail_remove(detail, qn_detail_at(detail, QN_POINT, 1), QN_MEND_PRIMS));
    qn_layer layer = commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, ROW(3, "")));
    assert_prims(result_of(ctx, layers), "[0 1 2]");
    assert_skipped(layers, layer, QN_EDIT_REMOVE, QN_SKIP_CONFLICT, 1);
    qn_layers_destroy(layers);
}

static void a_face_is_added_whole_or_not_at_all(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, THREE_POINTS);
    qn_detail *detail = begin(ctx, layers);
    qn_handle points[3];
    for (int32_t i = 0; i < 3; i++)
        points[i] = qn_detail_at(detail, QN_POINT, i);
    assert_ok(ctx, qn_detail_add_prim(detail, QN_FACE, points, 3, NULL));
    qn_layer layer = commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, ROW(2, "")));
    assert_prims(result_of(ctx, layers), "[0 1]");
    assert_skipped(layers, layer, QN_EDIT_ADD, QN_SKIP_MISSING, 0);
    qn_layers_destroy(layers);
}

static qn_layer with_vertex(qn_context *ctx, qn_layers *layers, int32_t point)
{
    qn_detail *d = begin(ctx, layers);
    assert_ok(ctx, qn_detail_insert_vertex(d, qn_detail_at(d, QN_PRIM, 0), 0, qn_detail_at(d, QN_POINT, point), NULL));
    return commit(ctx, layers, 0);
}

static void corners_that_another_layer_changed_are_left_alone(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    qn_layer first = with_vertex(ctx, layers, 0);
    assert_ok(ctx, qn_layers_set_enabled(layers, first, 0));
    qn_layer second = with_vertex(ctx, layers, 1);
    assert_ok(ctx, qn_layers_set_enabled(layers, first, 1));
    assert_prims(result_of(ctx, layers), "[0 1 2 0]");
    assert_skipped(layers, second, QN_EDIT_CORNERS, QN_SKIP_CONFLICT, 0);
    qn_layers_destroy(layers);
}

static void an_attribute_of_another_type_is_left_alone(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(2, ""));
    paint(ctx, begin(ctx, layers), QN_POINT, "wet", 1, FLOAT(1));
    qn_layer layer = commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, ROW(2, THEN("point", "s@wet = 'no';"))));
    assert_values(result_of(ctx, layers), QN_POINT, "wet", "string: no no");
    assert_string_equal(assert_skipped(layers, layer, QN_EDIT_VALUE, QN_SKIP_CONFLICT, 1).name, "wet");
    qn_layers_destroy(layers);
}

static void an_edge_joins_a_group_only_while_it_is_one(void **state)
{
    qn_context *ctx = *state;
    qn_layers *layers = stack_on(ctx, ROW(3, ""));
    qn_detail *d = begin(ctx, layers);
    qn_handle ends[] = {qn_detail_at(d, QN_POINT, 1), qn_detail_at(d, QN_POINT, 2)};
    assert_ok(ctx, qn_detail_set_group(d, QN_EDGE, "seam", ends, 1, 1));
    qn_layer layer = commit(ctx, layers, 0);
    qn_layers_set_base(layers, cook(ctx, ROW(4, "")));
    assert_members(result_of(ctx, layers), QN_EDGE, "seam", "1-2");
    qn_layers_set_base(layers, cook(ctx, THREE_POINTS));
    assert_members(result_of(ctx, layers), QN_EDGE, "seam", "");
    assert_skipped(layers, layer, QN_EDIT_GROUP, QN_SKIP_MISSING, 1);
    qn_layers_destroy(layers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(with_the_same_topology_numbers_hold_and_moves_are_offsets),
        TEST(loose_points_never_go_by_number),
        TEST(an_id_that_many_share_lends_no_weight_to_a_number),
        TEST(edits_follow_equal_pieces_that_are_reordered),
        TEST(edits_over_a_moving_base_are_joined),
        TEST(edits_of_one_number_are_not_joined_if_pieces_changed_places),
        TEST(a_place_taken_within_the_same_piece_is_ambiguous),
        TEST(otherwise_points_match_by_position_and_the_rest_wait),
        TEST(ids_come_before_numbers_and_positions),
        TEST(ambiguous_matches_are_reported),
        TEST(faces_and_vertices_match_by_their_corners),
        TEST(added_elements_are_known_by_their_layer),
        TEST(an_added_element_is_found_through_an_operator_by_position),
        TEST(a_removal_below_shifts_no_edit_above),
        TEST(a_point_that_has_come_into_use_stays),
        TEST(a_face_is_added_whole_or_not_at_all),
        TEST(corners_that_another_layer_changed_are_left_alone),
        TEST(an_attribute_of_another_type_is_left_alone),
        TEST(an_edge_joins_a_group_only_while_it_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
