#include "io/svg.h"

#include <stdio.h>

#define PEN "stroke='red' stroke-width='2' "
#define LINE(attributes) "<line x2='20' " PEN attributes "/>"

/* Only a filled shape's stroke is outlined, and any in a mask. */
#define MASKED(body)                                                                                      \
    "<mask id='m' maskUnits='userSpaceOnUse' x='-99' y='-99' width='200' height='200' mask-type='alpha' " \
    "fill='none'>" body "</mask><rect x='-99' y='-99' width='200' height='200' mask='url(#m)'/>"

#define assert_polylines(body, wanted_count, wanted_length)                    \
    do {                                                                       \
        polylines got = polylines_of(read_string(*state, "a.svg", SVG(body))); \
        assert_int_equal(got.count, wanted_count);                             \
        assert_near(got.length / (wanted_length), 1, 0.001);                   \
    } while (0)

typedef struct polylines {
    int32_t count;
    double length;
} polylines;

static polylines polylines_of(const qn_snapshot *geo)
{
    qn_mesh mesh = mesh_in(geo);
    polylines found = {0};
    for (int32_t prim = 0; mesh.open && prim < mesh.prim_count; prim++) {
        found.count += mesh.open[prim];
        for (int32_t i = mesh.offsets[prim] + 1; mesh.open[prim] && i < mesh.offsets[prim + 1]; i++) {
            const float *a = mesh.positions + 3 * mesh.vertex_points[i - 1],
                        *b = mesh.positions + 3 * mesh.vertex_points[i];
            found.length += hypotf(b[0] - a[0], b[1] - a[1]);
        }
    }
    return found;
}

static void joins_fill_the_corners(void **state)
{
    assert_area(SQUARE(PEN), 144);
    assert_area(SQUARE(PEN "stroke-linejoin='bevel'"), 142);
    assert_area(SQUARE(PEN "stroke-linejoin='round'"), 140 + PI);
    assert_area(SQUARE(PEN "stroke-miterlimit='1.4'"), 142);
    assert_area(SQUARE(PEN "stroke-miterlimit='1' stroke-linejoin='miter-clip'"), 140 + 8 * (sqrt(2) - 1));
    assert_area("<circle r='1' stroke='red' stroke-width='20' stroke-linejoin='bevel'/>", 121 * PI);
    assert_area(MASKED("<circle r='50' stroke='red' stroke-width='.01'/>"), PI);
}

static void caps_end_open_paths_and_make_dots(void **state)
{
    assert_area(MASKED(LINE("")), 40);
    assert_area(MASKED(LINE("stroke-linecap='round'")), 40 + PI);
    assert_area(MASKED(LINE("stroke-linecap='square'")), 44);
    assert_area("<path d='M0 0h10v10H0V0' " PEN "/>", 143);
    assert_spans(MASKED("<path d='M10 0A10 10 0 0 1 0 10' stroke='red' stroke-width='8'/>"), 0, 0, 14, 14);
    assert_area("<path d='M0 0zM5 5h0M9 9' " PEN "stroke-linecap='round'/>", 2 * PI);
    assert_blank("<path d='M0 0z' " PEN "/>");
}

static void strokes_are_painted_in_their_order(void **state)
{
    assert_color("<rect width='1' height='1' fill='blue' " PEN "/>", 1, 0, 0);
    assert_int_equal(mesh_in(read_string(*state, "a.svg", SVG("<rect width='1' height='1' " PEN "/>"))).prim_count, 1);
    const qn_snapshot *geo =
        read_string(*state, "a.svg", SVG("<rect width='1' height='1' fill='blue' paint-order='stroke' " PEN "/>"));
    assert_packed(values_of(geo, QN_PRIM, "Cd", QN_FLOAT3), float, 1, 0, 0, 0, 0, 1);
    geo = read_string(*state, "a.svg", SVG(SQUARE(PEN "stroke-opacity='.5'")));
    assert_packed(values_of(geo, QN_PRIM, "Alpha", QN_FLOAT), float, 1, 0.5F, 1);
    geo = read_string(*state, "a.svg", SVG(SQUARE(PEN "opacity='.5'")));
    assert_packed(values_of(geo, QN_PRIM, "Alpha", QN_FLOAT), float, 0.5F, 0.5F);
    assert_area("<clipPath id='c'>" SQUARE(PEN) "</clipPath><circle r='99' clip-path='url(#c)'/>", 100);
}

static void transforms_stretch_the_pen(void **state)
{
    assert_spans(SQUARE(PEN "transform='scale(3 -1)'"), -3, -11, 33, 1);
    assert_spans(SQUARE(PEN "transform='scale(3 1)' vector-effect='non-scaling-stroke'"), -1, -1, 31, 11);
    const char *zoomed =
        "<svg viewBox='-5 -5 20 20' width='80'>" SQUARE(PEN "vector-effect='non-scaling-stroke'") "</svg>";
    assert_near(area_of(read_string(*state, "a.svg", zoomed)), 10.5 * 10.5, 1e-4);
}

static void dashes_follow_their_pattern(void **state)
{
    assert_polylines(LINE("stroke-dasharray='4,1'"), 4, 16);
    assert_polylines(LINE("stroke-dasharray='5 3 2'"), 3, 10);
    assert_polylines(LINE("stroke-dasharray='4 1' stroke-dashoffset='-2'"), 5, 16);
    assert_polylines(LINE("stroke-dasharray='1 9' pathLength='2'"), 1, 10);
    assert_polylines(LINE("stroke-dasharray='0 0'"), 1, 20);
    assert_polylines("<g stroke-dasharray='1'>" LINE("stroke-dasharray='none'") LINE("stroke-dasharray='2 -1'") "</g>",
                     11, 30);
    assert_polylines("<path d='M0 0h5M0 9h5' " PEN "stroke-dasharray='4 9'/>", 2, 8);
    assert_area(LINE("stroke-dasharray='0 6' stroke-linecap='round'"), 4 * PI);
    assert_spans(SQUARE(PEN "fill='none' stroke-dasharray='3 99'"), 0, 0, 3, 0);
    assert_spans("<circle r='10' fill='none' " PEN "pathLength='4' stroke-dasharray='1 3'/>", 0, 0, 10, 10);
    assert_area(MASKED(SQUARE(PEN "stroke-dasharray='5' stroke-dashoffset='2.5'")), 40);
    assert_area(SQUARE(PEN "stroke-dasharray='99'"), 144);
    assert_area(MASKED(SQUARE(PEN "stroke-dasharray='10'")), 40);
    assert_refused(SVG(LINE("stroke-dasharray='1e-9'")), QN_ERROR_LIMIT, "dashes");
}

static void markers_stand_on_vertices(void **state)
{
#define FLAG(attributes) "<marker id='k' " attributes "><rect width='2' height='1'/></marker>"
#define CORNER(attributes) "<path d='M0 0h20v20' fill='none' " attributes "/>"
    assert_area(FLAG("") CORNER("style='marker: url(#k)' stroke-width='2'"), 24);
    assert_area(FLAG("markerUnits='userSpaceOnUse' markerWidth='1'") CORNER("marker-mid='url(#k)' stroke-width='2'"),
                1);
    assert_spans(FLAG("orient='auto' refX='2'") CORNER("marker-end='url(#k)'"), 19, 18, 20, 20);
    assert_spans(FLAG("orient='auto'") CORNER("marker-mid='url(#k)'"), 19.293F, 0, 21.414F, 2.121F);
    assert_spans(FLAG("orient='auto-start-reverse'") CORNER("marker-start='url(#k)'"), -2, -1, 0, 0);
    assert_spans(FLAG("orient='90' viewBox='0 0 6 6' refX='center'") CORNER("marker-start='url(#k)'"), -0.5F, -1.5F, 0,
                 -0.5F);
    assert_blank(FLAG("") "<path d='M0 0a9 9 0 1 1 9 9' fill='none' marker-mid='url(#k)'/>");
    assert_color(FLAG("fill='context-stroke'") LINE("marker-end='url(#k)'"), 1, 0, 0);
    assert_color("<defs fill='blue'>" FLAG("") "</defs>" LINE("fill='lime' marker-end='url(#k)'"), 0, 0, 1);
    assert_area("<g marker-end='url(#k)'><marker id='k'><path d='M0 0h2v1z'/></marker><line x2='9'/></g>", 1);
}

static void polylines_are_cut(void **state)
{
#define BAR(attributes) "<rect x='5' y='-5' width='10' height='10' " attributes "/>"
    assert_polylines(LINE("") BAR(""), 2, 10);
    assert_polylines(BAR("") LINE(""), 1, 20);
    assert_polylines(LINE("") BAR("opacity='.9'"), 1, 20);
    assert_polylines("<g opacity='.5'>" LINE("") BAR("") "</g>", 2, 10);
    assert_polylines("<g opacity='.5'>" BAR("") BAR("") LINE("") "</g>", 1, 20);
    assert_polylines("<svg y='-1' width='8'><line y1='1' x2='20' y2='1' " PEN "/></svg>", 1, 8);
    assert_polylines("<clipPath id='c'>" BAR("") "</clipPath>" LINE("clip-path='url(#c)'"), 1, 10);
    assert_polylines(SQUARE(PEN "fill='none'") "<rect x='8' y='4' width='4' height='2'/>", 1, 38);
    const qn_snapshot *geo =
        read_string(*state, "a.svg",
                    SVG("<mask id='m' maskUnits='userSpaceOnUse'><rect y='-1' width='9' height='2' fill='#fff'/>" BAR(
                        "fill='#333'") "</mask>" LINE("mask='url(#m)'")));
    assert_near(polylines_of(geo).length, 15, 0);
    assert_packed(values_of(geo, QN_PRIM, "Alpha", QN_FLOAT), float, 1, 0.2F);
}

static void a_polyline_along_an_edge_stays_whole(void **state)
{
#define DISC(attributes) "<circle cx='.1' r='10' " attributes "/>"
    assert_polylines(DISC(PEN "fill='none'") DISC(""), 1, 20 * PI);
    assert_polylines("<clipPath id='c'>" DISC("") "</clipPath>" DISC(PEN "fill='none' clip-path='url(#c)'"), 1,
                     20 * PI);
    assert_polylines(LINE("") SQUARE(""), 1, 20);
    assert_polylines(LINE("") SQUARE("") SQUARE("y='-10'"), 1, 10);
}

/* Lines run through the middles of the cells of a grid, among rectangles that fill whole cells. */
static void lines_in_a_pile_show_what_painting_them_does(void **state)
{
    enum { SIDE = 32 };
    static char text[1 << 14];
    for (uint64_t seed = 1, next = 1; seed <= 10; next = ++seed) {
        int32_t lines[SIDE][SIDE] = {0}, wanted = 0;
        char *to = stpcpy(text, "<svg>");
        for (int32_t i = 0; i < 100; i++) {
            int32_t x = random_below(&next, 20), y = random_below(&next, 20);
            int32_t width = 1 + random_below(&next, 12), height = 1 + random_below(&next, 12);
            bool is_line = random_below(&next, 2);
            to += is_line ? sprintf(to, "<path d='M%d %d.5h%d' stroke='red' stroke-width='.5'/>", x, y, width)
                          : sprintf(to, "<rect x='%d' y='%d' width='%d' height='%d'/>", x, y, width, height);
            for (int32_t k = 0; k < width * (is_line ? 1 : height); k++) {
                int32_t *cell = &lines[y + k / width][x + k % width];
                wanted += is_line ? 1 : -*cell;
                *cell = is_line ? *cell + 1 : 0;
            }
        }
        stpcpy(to, "</svg>");
        assert_near(polylines_of(read_string(*state, "a.svg", text)).length, wanted, 1e-4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(joins_fill_the_corners),
        TEST(caps_end_open_paths_and_make_dots),
        TEST(strokes_are_painted_in_their_order),
        TEST(transforms_stretch_the_pen),
        TEST(dashes_follow_their_pattern),
        TEST(markers_stand_on_vertices),
        TEST(polylines_are_cut),
        TEST(a_polyline_along_an_edge_stays_whole),
        TEST(lines_in_a_pile_show_what_painting_them_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
