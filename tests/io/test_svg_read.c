#include "io/svg.h"

#include <stdio.h>

static char text[1 << 16];

static qn_status try_text(qn_context *ctx)
{
    qn_snapshot *geo = NULL;
    qn_status status = qn_read_memory(ctx, "a.svg", text, strlen(text), &geo);
    qn_snapshot_release(geo);
    return status;
}

static void basic_shapes_have_their_areas(void **state)
{
    assert_area("<rect x='1' y='2' width='50%' height='1in'/>", 50 * 96);
    assert_area("<rect width='10' height='6' rx='2'/>", 60 - (4 - PI) * 4);
    assert_area("<rect width='10' height='6' ry='99'/>", PI * 15);
    assert_area("<circle r='1e-4'/>", PI * 1e-8);
    assert_area("<ellipse rx='3000' ry='20'/>", PI * 60000);
    assert_area("<polyline points='0,0 4,0 0,3'/>", 6);
    assert_blank("<circle r='0'/><rect width='-1' height='1'/><line x2='5'/><path d=''/><polygon/>");
    assert_true(warned_of(*state, "draws no shapes"));
}

static void paths_take_every_command(void **state)
{
    assert_area("<path d='m1 1 2 0v2h-2z M10,0H12V1L10 1'/>", 6);
    assert_area("<path d='M0-.5.5.5-5e-1+.5z'/>", 0.5);
    assert_area("<path d='M0 0Q3 6 6 0T12 0'/>", 24);
    assert_area("<path d='M0 0c0 5 4 5 4 0s4-5 4 0'/>", 24);
    assert_area("<path d='M0 0h2v2zv-2h-2'/>", 4);
    assert_area("<path d='M0 0h2a2 2 0 01-2 2z'/>", PI);
    assert_area("<path d='M0 0h2a2 2 0 10-2 2z'/>", 3 * PI);
    assert_area("<path d='M0 0h2a0 2 0 10-2 2z'/>", 2);
    assert_spans("<path d='M0 0A1 1 0 0 1 10 0'/>", 0, -5, 10, 0);
    assert_spans("<path d='M0 0A4 1 90 0 1 0 8'/>", 0, 0, 1, 8);
}

static void fill_rules_make_holes(void **state)
{
    assert_area("<path d='M0 0h4v4H0zM1 1h2v2H1z'/>", 16);
    assert_area("<path d='M0 0h4v4H0zM1 1v2h2V1z'/>", 12);
    assert_area(
        "<path fill-rule='evenodd' d='M100 0A1 1 0 00-100 0 1 1 0 00100 0M70 70A1 1 0 00-70-70 1 1 0 0070 70'/>",
        PI * 200);
    qn_mesh frame =
        mesh_in(read_string(*state, "a.svg", SVG("<path fill-rule='evenodd' d='M0 0h4v4H0zM1 1h2v2H1z'/>")));
    assert_true(frame.prim_count == 1 && frame.point_count == 8 && frame.offsets[1] == 10);
}

static void transforms_compose(void **state)
{
    assert_spans(SQUARE("x='1' y='2'"), 1, 2, 11, 12);
    assert_spans("<g transform='translate(5)'>" SQUARE("transform='scale(2,-1) translate(1 1)'") "</g>", 7, -11, 27,
                 -1);
    assert_spans(SQUARE("transform='rotate(90 10 0)'"), 0, -10, 10, 0);
    assert_spans(SQUARE("transform='skewX(45),matrix(1 0 0 1 0 1)'"), 1, 1, 21, 11);
    assert_spans(SQUARE("style='transform: rotate(.5turn); transform-origin: center'"), 90, 40, 100, 50);
    assert_spans("<svg x='5' width='40' height='20' viewBox='0 0 10 10'>" SQUARE("") "</svg>", 15, 0, 35, 20);
    assert_spans("<svg width='40' height='20' viewBox='0 0 10 10' preserveAspectRatio='xMaxYMin'>" SQUARE("") "</svg>",
                 20, 0, 40, 20);
}

static void use_draws_what_is_defined(void **state)
{
    assert_area("<defs>" SQUARE("id='a'") "</defs><use href='#a'/><use xlink:href='#a' x='20'/>", 200);
    assert_spans(
        "<use href='#s' x='1' width='4' height='4'/><symbol id='s' viewBox='0 0 10 10'>" SQUARE("") "</symbol>", 1, 0,
        5, 4);
    assert_color("<use href='#a' fill='red'/><defs>" SQUARE("id='a'") "</defs>", 1, 0, 0);
    assert_area("<switch><g requiredExtensions='x'/>" SQUARE("") SQUARE("x='20'") "</switch>", 100);
    assert_blank("<g display='none'>" SQUARE("") "</g>" SQUARE("visibility='hidden'") SQUARE("opacity='0'")
                     SQUARE("xmlns='urn:other'"));
    assert_blank("<use href='other.svg#a'/><text>Hi</text>");
    assert_true(warned_of(*state, "'other.svg#a'") && warned_of(*state, "<text>"));
}

static void colours_cascade_and_become_linear(void **state)
{
    assert_false(has_attrib(read_string(*state, "a.svg", SVG(SQUARE("fill='currentColor'"))), QN_PRIM, "Cd"));
    assert_color(SQUARE("fill='#80FF00'"), 0.2158605F, 1, 0);
    assert_color(SQUARE("fill='rgb(100% 0 255 / 50%)'"), 1, 0, 1);
    assert_color(SQUARE("fill='hsl(180, 100%, 50%)'"), 0, 1, 1);
    assert_color("<g color='Yellow' fill='currentColor'>" SQUARE("") "</g>", 1, 1, 0);
    assert_color(SQUARE("class='x a' fill='red'") "<style>.a{fill:#00f} /* c */ rect{fill:red}</style>", 0, 0, 1);
    assert_color("<style>#a{fill:red}</style>" SQUARE("id='a' style='fill:lime'"), 0, 1, 0);
    assert_color("<style>svg > g rect{fill:red!important}</style><g><a>" SQUARE("style='fill:lime'") "</a></g>", 1, 0,
                 0);
    assert_color("<linearGradient id='a'><stop stop-color='white'/><stop stop-color='red'/></linearGradient>"
                 "<radialGradient id='b' href='#a'/>" SQUARE("fill='url(#b)'"),
                 1, 0.2140411F, 0.2140411F);
}

static void later_fills_cover_earlier_ones(void **state)
{
    const qn_snapshot *geo =
        read_string(*state, "a.svg", SVG(SQUARE("id='below' fill='red'") SQUARE("x='5' fill='blue'")));
    assert_near(area_of(geo), 150, 0);
    assert_packed(values_of(geo, QN_PRIM, "Cd", QN_FLOAT3), float, 1, 0, 0, 0, 0, 1);
    assert_string_equal(value_in(geo, QN_PRIM, "name", 0).data, "below");

    geo = read_string(*state, "a.svg", SVG(SQUARE("fill='red'") SQUARE("x='5' fill='blue' opacity='.5'")));
    assert_packed(values_of(geo, QN_PRIM, "Alpha", QN_FLOAT), float, 1, 0.5F, 1);
    assert_vector(value_in(geo, QN_PRIM, "Cd", 2).data, 0.2140411F, 0, 0.2140411F);
    assert_color("<g opacity='.5'>" SQUARE("fill='red'") SQUARE("fill='blue'") "</g>", 0, 0, 1);
}

static void clip_paths_and_masks_cut_fills(void **state)
{
    assert_area("<clipPath id='c'><circle r='4' fill='none'/></clipPath>" SQUARE("clip-path='url(#c)'"), 4 * PI);
    assert_spans("<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.5' height='1'/></clipPath>"
                 "<g transform='scale(2)' clip-path='url(\"#c\")'>" SQUARE("x='10'") "</g>",
                 20, 0, 30, 20);
    assert_area("<mask id='m'>" SQUARE("fill='#fff'") SQUARE("x='3'") "</mask>" SQUARE("mask='url(#m)'"), 30);
    assert_area("<mask id='m' style='mask-type:alpha'>" SQUARE("x='3'") "</mask>" SQUARE("mask='url(#m)'"), 70);
    assert_blank("<clipPath id='c'/>" SQUARE("clip-path='url(#c)'"));
    assert_refused(SVG(SQUARE("clip-path='inset(1px)'")), QN_ERROR_SYNTAX, "not supported");
}

static void masks_end_at_their_regions(void **state)
{
#define WHITE "<rect x='-99' y='-99' width='200' height='200' fill='#fff'/></mask>"
    assert_spans("<mask id='m' x='.2' height='50%'>" WHITE SQUARE("mask='url(#m)'"), 2, 0, 10, 4);
    assert_spans("<mask id='m' maskUnits='userSpaceOnUse' x='3' y='4%' width='2'>" WHITE SQUARE("mask='url(#m)'"), 3, 2,
                 5, 10);
    assert_spans("<mask id='m'>" WHITE SQUARE("mask='url(#m)' stroke='red' stroke-width='8'"), -1, -1, 11, 11);
    assert_blank("<mask id='m' width='0'>" WHITE SQUARE("mask='url(#m)'"));
}

static void bounding_boxes_are_those_of_the_paths(void **state)
{
#define LEFT_HALF "<clipPath id='c' clipPathUnits='objectBoundingBox'><rect width='.5' height='1'/></clipPath>"
    assert_area(LEFT_HALF "<g clip-path='url(#c)'>" SQUARE("") SQUARE("fill='none' transform='translate(6)'") "</g>",
                80);
    assert_area(LEFT_HALF "<g clip-path='url(#c)'>" SQUARE("clip-path='url(#c)'") "</g>", 50);
}

static void strokes_become_polylines(void **state)
{
    const qn_snapshot *geo =
        read_string(*state, "a.svg",
                    SVG(SQUARE("") "<g stroke='red' transform='scale(3)'><line x2='5'/>" SQUARE("fill='none'") "</g>"));
    assert_packed(mesh_in(geo).open, uint8_t, 0, 1, 1);
    assert_packed(mesh_in(geo).vertex_points + 4, int32_t, 4, 5, 6, 7, 8, 9, 6);
    assert_packed(values_of(geo, QN_PRIM, "stroke_width", QN_FLOAT), float, 0, 3, 3);
}

static void the_sample_is_its_plate(void **state)
{
    const qn_snapshot *geo = read_test_file(*state, "io/samples/badge.svg");
    assert_near(area_of(geo), 800 - (4 - PI) * 4, 0.5);
    assert_string_equal(value_in(geo, QN_PRIM, "name", 2).data, "R&D");
}

static void extruded_faces_are_closed(void **state)
{
    glob_t found = test_files("io/samples/badge.svg");
    assert_true(
        sprintf(text,
                "read(path: \"\"\"%s\"\"\") | delete(group: \"@stroke_width>0\") | extrude(distance: 2, back: true)",
                found.gl_pathv[0]) > 0);
    globfree(&found);
    const qn_snapshot *solid = cook(*state, text);
    assert_true(is_closed(solid));
    assert_near(volume_of(solid), 2 * (800 - (4 - PI) * 4), 1);
}

enum { SIDE = 32, RECTANGLES = 200 };

/* Each has a name that is its number, from 1. Paints those numbers into `cells`. */
static void write_pile(uint64_t seed, int32_t cells[SIDE * SIDE])
{
    char *to = stpcpy(text, "<svg>");
    for (int32_t i = 1; i <= RECTANGLES; i++) {
        int32_t x = random_below(&seed, 20), y = random_below(&seed, 20);
        int32_t width = 1 + random_below(&seed, 12), height = 1 + random_below(&seed, 12);
        to += sprintf(to, "<rect id='%d' x='%d' y='%d' width='%d' height='%d'/>", i, x, y, width, height);
        for (int32_t k = 0; k < width * height; k++)
            cells[(y + k / width) * SIDE + x + k % width] = i;
    }
    stpcpy(to, "</svg>");
}

static void a_pile_shows_what_painting_it_does(void **state)
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        int32_t cells[SIDE * SIDE] = {0};
        double areas[RECTANGLES + 1] = {0};
        write_pile(seed, cells);
        for (int32_t i = 0; i < SIDE * SIDE; i++)
            areas[cells[i]]++;
        const qn_snapshot *geo = read_string(*state, "a.svg", text);
        qn_mesh mesh = mesh_in(geo);
        for (int32_t prim = 0; prim < mesh.prim_count; prim++) {
            for (int32_t i = mesh.offsets[prim], k = mesh.offsets[prim + 1] - 1; i < mesh.offsets[prim + 1]; k = i++) {
                const float *a = mesh.positions + 3 * mesh.vertex_points[k],
                            *b = mesh.positions + 3 * mesh.vertex_points[i];
                areas[strtol(value_in(geo, QN_PRIM, "name", prim).data, NULL, 10)] -= (a[0] * b[1] - a[1] * b[0]) / 2;
            }
        }
        for (int32_t i = 1; i <= RECTANGLES; i++)
            assert_near(areas[i], 0, 0);
    }
}

static uint64_t read_pile(qn_context *ctx)
{
    qn_snapshot *geo = NULL;
    assert_ok(ctx, qn_read_memory(ctx, "a.svg", text, strlen(text), &geo));
    uint64_t hash = hash_of(ctx, geo);
    qn_snapshot_release(geo);
    return hash;
}

static void threads_change_nothing(void **state)
{
    (void)state;
    write_pile(1, (int32_t[SIDE * SIDE]){0});
    assert_same_bits(read_pile);
}

static void faults_are_named_with_their_place(void **state)
{
    assert_refused("<svg>\r\n<path d='M0 0L1 x'/></svg>", QN_ERROR_SYNTAX, "a.svg:2:17");
    assert_refused("<svg><g></svg>", QN_ERROR_SYNTAX, "expected </g>");
    assert_refused("<svg><g>", QN_ERROR_SYNTAX, "ends before </g>");
    assert_refused("<html/>", QN_ERROR_SYNTAX, "not an SVG file");
    assert_refused("\x1f\x8b", QN_ERROR_SYNTAX, "gzip");
    assert_refused(SVG(SQUARE("x='1,5'")), QN_ERROR_SYNTAX, "a length");
    assert_refused(SVG(SQUARE("transform='spin(1)'")), QN_ERROR_SYNTAX, "spin");
    assert_refused(SVG(SQUARE("transform='scale(1e30)'")), QN_ERROR_GEOMETRY, "finite");
}

static void references_have_limits(void **state)
{
    assert_refused(SVG("<g id='a'><use href='#a'/></g>"), QN_ERROR_LIMIT, "refers to itself");
    assert_refused(SVG("<mask id='a'>" SQUARE("mask='url(#a)'") "</mask>" SQUARE("mask='url(#a)'")), QN_ERROR_LIMIT,
                   "refers to itself");
    assert_refused("<!DOCTYPE svg [<!ENTITY a '&a;'>]><svg id='&a;'/>", QN_ERROR_LIMIT, "nested");

    char *to = stpcpy(text, "<svg>" SQUARE("id='0'"));
    for (int32_t i = 0; i < 60; i++)
        to += sprintf(to, "<g id='%d'><use href='#%d'/><use href='#%d'/></g>", i + 1, i, i);
    stpcpy(to, "</svg>");
    assert_fails(*state, try_text(*state), QN_ERROR_LIMIT, "times the file's size");

    to = stpcpy(text, "<!DOCTYPE svg [<!ENTITY e0 'ha'>");
    for (int32_t i = 0; i < 6; i++) {
        to += sprintf(to, "<!ENTITY e%d '", i + 1);
        for (int32_t k = 0; k < 100; k++)
            to += sprintf(to, "&e%d;", i);
        to = stpcpy(to, "'>");
    }
    stpcpy(to, "]><svg id='&e6;'/>");
    assert_fails(*state, try_text(*state), QN_ERROR_LIMIT, "entities");
}

static void pages_and_symbols_cut_what_lies_beyond_them(void **state)
{
#define PAGE(attributes) "<svg xmlns='http://www.w3.org/2000/svg' " attributes ">" SQUARE("") "</svg>"
    assert_near(area_of(read_string(*state, "a.svg", PAGE("viewBox='7 -1 50 5'"))), 3 * 4, 1e-5);
    assert_near(area_of(read_string(*state, "a.svg", PAGE("width='2' height='3'"))), 2 * 3, 1e-5);
    assert_near(area_of(read_string(*state, "a.svg", PAGE("width='1%' height='1%'"))), 100, 1e-5);
    assert_area("<symbol id='s' viewBox='0 0 5 5'>" SQUARE(
                    "") "</symbol><use href='#s' width='20' height='20' transform='rotate(30)'/>",
                400);
    assert_area("<svg x='1' width='4' height='4' style='overflow:visible'>" SQUARE("") "</svg>", 100);
    assert_blank("<svg width='4' height='4'>" SQUARE("x='5'") "</svg>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(basic_shapes_have_their_areas),  TEST(paths_take_every_command),
        TEST(fill_rules_make_holes),          TEST(transforms_compose),
        TEST(use_draws_what_is_defined),      TEST(colours_cascade_and_become_linear),
        TEST(later_fills_cover_earlier_ones), TEST(clip_paths_and_masks_cut_fills),
        TEST(masks_end_at_their_regions),     TEST(bounding_boxes_are_those_of_the_paths),
        TEST(strokes_become_polylines),       TEST(the_sample_is_its_plate),
        TEST(extruded_faces_are_closed),      TEST(a_pile_shows_what_painting_it_does),
        TEST(threads_change_nothing),         TEST(faults_are_named_with_their_place),
        TEST(references_have_limits),         TEST(pages_and_symbols_cut_what_lies_beyond_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
