/* Encodes an image with libpng at a fast setting: cairo's own writer takes over three times as
 * long. */
#include "render/canvas.h"

#include <png.h>
#include <zlib.h>

static void give_up(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void keep_quiet(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): libpng sets the type */
static void pass_on(png_structp png, png_bytep data, size_t size)
{
    const struct render_output *output = png_get_io_ptr(png);
    if (!output->write(output->context, data, size))
        png_error(png, "write");
}

static void no_flush(png_structp png)
{
    (void)png;
}

static void encode(png_structp png, png_infop info, cairo_surface_t *image)
{
    const unsigned char *row = cairo_image_surface_get_data(image);
    int height = cairo_image_surface_get_height(image);
    png_set_IHDR(png, info, (png_uint_32)cairo_image_surface_get_width(image), (png_uint_32)height,
                 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    /* Most rows of a figure repeat the row above, which leaves runs of zeros. */
    png_set_filter(png, 0, PNG_FILTER_UP);
    png_set_compression_level(png, Z_BEST_SPEED);
    png_write_info(png, info);
    /* Cairo's pixels are native words of 0x00RRGGBB. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    png_set_bgr(png);
#else
    png_set_filler(png, 0, PNG_FILLER_BEFORE);
#endif
    for (int y = 0; y < height; y++, row += cairo_image_surface_get_stride(image))
        png_write_row(png, row);
    png_write_end(png, info);
}

static bool try_encoding(png_structp png, png_infop info, cairo_surface_t *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    encode(png, info, image);
    return true;
}

bool write_png(cairo_surface_t *image, const struct render_output *output)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, give_up, keep_quiet);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool written = false;
    if (info) {
        cairo_surface_flush(image);
        png_set_write_fn(png, (void *)output, pass_on, no_flush);
        written = try_encoding(png, info, image);
    }
    png_destroy_write_struct(&png, &info);
    return written;
}
