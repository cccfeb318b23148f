#include "render/tests/layout.h"

#include <criterion/criterion.h>
#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define LONG_NAME                                                                                  \
    "/scratch/project/with/a/very/long/path/that/goes/on/and/on/for/a/while/part-0017.h5"

enum {
    ROWS = 24,
    BINS = 120,
    CELLS = ROWS * BINS
};

static double cells[2][CELLS];
static bool estimated[CELLS];

static void fill_cells(void)
{
    for (size_t i = 0; i < CELLS; i++) {
        cells[0][i] = i % 7 < 3 ? pow(1.2, (double)(i % 113)) : 0;
        cells[1][i] = i % 30 < 6 ? pow(1.3, (double)(i % 71)) : 0;
        estimated[i] = i > CELLS / 2;
    }
}

TestSuite(figures, .init = fill_cells);

static struct render_figure framed(enum render_kind kind)
{
    static const struct render_note notes[] = {
        {"Incomplete: " LONG_NAME " " LONG_NAME " " LONG_NAME, true},
        {"Source: a trace.", false},
        {"A third note, " LONG_NAME, false},
    };
    return (struct render_figure){
        .title = "Job 4103 " LONG_NAME,
        .subtitle = "Under " LONG_NAME " and " LONG_NAME,
        .notes = notes,
        .note_count = 3,
        .kind = kind,
    };
}

static void check_all_sizes(const struct render_figure *figure)
{
    static const int sizes[][2] = {{600, 400},  {777, 431},  {1280, 800},
                                   {600, 2400}, {4000, 400}, {4000, 2400}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        cr_assert_gt(draw_checked(figure, RENDER_PNG, sizes[i][0], sizes[i][1])->label_count, 10);
    cr_assert_arr_eq(draw_checked(figure, RENDER_PDF, 900, 600)->data, "%PDF", 4);
    cr_assert_arr_eq(draw_checked(figure, RENDER_SVG, 900, 600)->data, "<?xml", 5);
}

static struct render_panel two_series(const char *title, enum render_unit unit, bool minor)
{
    return (struct render_panel){
        .title = title,
        .unit = unit,
        .series = {{"read", RENDER_READ, cells[0], NULL},
                   {"written", RENDER_WRITE, cells[1], cells[1]}},
        .series_count = 2,
        .minor = minor,
        .phased = true,
    };
}

Test(figures, timeline_fits_every_size)
{
    struct render_panel panels[8];
    for (int i = 0; i < 8; i++)
        panels[i] = two_series(i ? "Panel" : LONG_NAME, i, i > 5);
    panels[2].limit_name = "4 allocated";
    const struct render_span steps[] = {
        {"batch", 0, 9000}, {LONG_NAME, 10, 5000}, {"1", 20, 8000}, {"2", 30, 8500}, {"3", 40, 41}};
    struct render_figure figure = framed(RENDER_TIMELINE);
    figure.timeline = (struct render_timeline){
        {"Time", RENDER_SECONDS, 0, 9000}, BINS, panels, 8, steps, 5, steps + 4, 1, "1 phase"};
    check_all_sizes(&figure);
}

static struct render_figure heatmap(const char *const *names, size_t rows)
{
    struct render_figure figure = framed(RENDER_HEATMAP);
    figure.heatmap = (struct render_heatmap){
        .grid = {rows, BINS, {cells[0], cells[1]}, estimated},
        .x = {"Time", RENDER_SECONDS, 12345.678, 12345.679},
        .y = {"Rank", RENDER_INDEX, 0, 65536},
        .row_names = names,
        .scale_title = "Bytes per 200 ms",
        .row_totals = {cells[0], cells[1]},
        .column_totals = {cells[0], cells[1]},
        .row_total_title = "Total",
        .column_total_title = "All rows",
        .column_unit = RENDER_BYTE_RATE,
    };
    return figure;
}

Test(figures, heatmap_fits_every_size)
{
    const char *names[ROWS];
    for (size_t i = 0; i < ROWS; i++)
        names[i] = &LONG_NAME[i * 3];
    struct render_figure figure = heatmap(names, ROWS);
    figure.heatmap.rest_name = "199,000 other files";
    check_all_sizes(&figure);
    figure.heatmap.row_names = NULL;
    check_all_sizes(&figure);
}

Test(figures, offsets_fit_every_size)
{
    struct render_file_map file = {LONG_NAME, {ROWS, BINS, {cells[0], cells[1]}, NULL}, 0, 7e10};
    struct render_figure figure = framed(RENDER_OFFSETS);
    figure.offsets = (struct render_offsets){
        {"Rank", RENDER_INDEX, 0, BINS}, (struct render_file_map[]){file, file}, 2, "Bytes"};
    check_all_sizes(&figure);
}

Test(figures, sizes_fit_every_size)
{
    static const double edges[] = {100,    1024,   10240,   102400, 0x1p20,
                                   0x4p20, 0xap20, 0x64p20, 0x1p30};
    struct render_panel panels[14];
    for (int i = 0; i < 14; i++)
        panels[i] = two_series("PnetCDF: calls", i % 2 ? RENDER_BYTES : RENDER_COUNT, false);
    struct render_figure figure = framed(RENDER_SIZES);
    figure.sizes = (struct render_sizes){"Access size", 10, edges, panels, 14};
    check_all_sizes(&figure);
}

Test(figures, cost_fits_every_size)
{
    struct render_cost_bar bars[16];
    for (int i = 0; i < 16; i++)
        bars[i] = (struct render_cost_bar){
            i % 2 ? NULL : "MPI-IO", i % 2 ? "mean" : LONG_NAME, i, 30, 2, 900, i == 4};
    struct render_figure figure = framed(RENDER_COST);
    figure.cost = (struct render_cost){bars, 16};
    check_all_sizes(&figure);
}

Test(figures, names_hold_any_bytes)
{
    char every_byte[256], *huge = calloc(70000, 1);
    cr_assert(huge);
    for (int i = 0; i < 256; i++)
        every_byte[i] = (char)(i + 1);
    memset(huge, 0xe9, 69999);
    const char *names[] = {
        "a\xff.dat", "tab\tnl\n", "données", "cut\xe2\x82", "\xef\xbf\xbfz", "\xed\xa0\x80",
        every_byte,  huge,        ""};
    struct render_figure figure = heatmap(names, sizeof names / sizeof *names);
    figure.title = huge;
    figure.subtitle = every_byte;
    for (enum render_format format = RENDER_PNG; format <= RENDER_PDF; format++) {
        const struct drawing *drawing = draw_checked(&figure, format, 1280, 800);
        cr_assert(find_label(drawing, "a\\xff.dat"));
        cr_assert(find_label(drawing, "tab\\x09nl\\x0a"));
        cr_assert(find_label(drawing, "données"));
        cr_assert(find_label(drawing, "cut\\xe2\\x82"));
    }
    free(huge);
}

Test(figures, a_shortened_name_keeps_both_ends)
{
    const char *names[] = {"/first" LONG_NAME ".last"};
    struct render_figure figure = heatmap(names, 1);
    const struct drawn_label *label =
        find_label(draw_checked(&figure, RENDER_PNG, 600, 400), "/first");
    cr_assert(label && strstr(label->text, "…") && strstr(label->text, "0017.h5.last"));
    cr_assert_leq(label->box.width, 600 * 0.3);
}

static unsigned char *pixels_of(const struct render_figure *figure)
{
    const struct drawing *drawing = draw_checked(figure, RENDER_PNG, 600, 400);
    png_image image = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_memory(&image, drawing->data, drawing->size));
    cr_assert(image.width == 600 && image.height == 400);
    image.format = PNG_FORMAT_RGB;
    unsigned char *pixels = malloc((size_t)600 * 400 * 3);
    cr_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return pixels;
}

Test(figures, one_byte_among_many_idle_rows_is_seen)
{
    struct render_figure figure = heatmap(NULL, CELLS / 4);
    figure.heatmap.grid = (struct render_grid){CELLS / 4, 4, {cells[0], cells[1]}, NULL};
    memset(cells, 0, sizeof cells);
    cells[RENDER_READ][0] = 1e12;
    cells[RENDER_READ][1] = 1;
    unsigned char *before = pixels_of(&figure);
    cells[RENDER_READ][2001] = 1;
    unsigned char *after = pixels_of(&figure);
    size_t bluer = 0;
    for (size_t i = 0; i < (size_t)600 * 400 * 3; i += 3)
        bluer += before[i] - after[i] > 30 && after[i + 2] > after[i];
    cr_assert_gt(bluer, 50);
    free(before);
    free(after);
}

static bool refuse(void *context, const void *data, size_t size)
{
    (void)context;
    (void)data;
    (void)size;
    return false;
}

Test(figures, a_failed_write_is_reported)
{
    struct render_figure figure = heatmap(NULL, ROWS);
    for (enum render_format format = RENDER_PNG; format <= RENDER_PDF; format++)
        cr_assert_not_null(
            render(&figure, &(struct render_output){format, 600, 400, refuse, 0, 0}));
}
