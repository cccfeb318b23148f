/* Sizes and colours. The hues are Okabe and Ito's, which stay apart in the common kinds of colour
 * blindness, and every ramp darkens steadily, so it also reads in grey. */
#include "render/canvas.h"

#include <math.h>

static const struct {
    uint32_t faint, full, dark;
} inks[RENDER_INKS] = {
    [RENDER_READ] = {0xbfdff5, 0x0072b2, 0x06386f},
    [RENDER_WRITE] = {0xfdd9a8, 0xd55e00, 0x862900},
    [RENDER_BOTH] = {0xd2d2d2, 0x5a5a5a, 0x1a1a1a},
    [RENDER_META] = {0xf0d5e4, 0xcc79a7, 0x5e2446},
    [RENDER_OTHER] = {0xeceef0, 0xd5d9de, 0x8b929b},
    [RENDER_USAGE] = {0xbfe8d9, 0x009e73, 0x00543c},
};

double theme_em(int width, int height)
{
    return fmax(10, fmin(width / 85.0, height / 53.0));
}

uint32_t ink_colour(enum render_ink ink)
{
    return inks[ink].full;
}

uint32_t colour_mix(uint32_t from, uint32_t to, double share)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double a = (from >> shift) & 0xff, b = (to >> shift) & 0xff;
        mixed |= (uint32_t)lround(a + (b - a) * share) << shift;
    }
    return mixed;
}

uint32_t ink_shade(enum render_ink ink, double level)
{
    const double full_at = 0.72;
    if (level <= full_at)
        return colour_mix(inks[ink].faint, inks[ink].full, level / full_at);
    return colour_mix(inks[ink].full, inks[ink].dark, (level - full_at) / (1 - full_at));
}

struct render_room render_room(int width, int height)
{
    /* What titles, axes, margins and a few notes take from a heatmap, in em. */
    const double beside = 26, above_and_below = 21;
    double em = theme_em(width, height);
    double across = width / em - beside, down = height / em - above_and_below;
    return (struct render_room){
        .bins = (size_t)fmin((width / em - 9) * 5, 1000),
        .columns = (size_t)fmin(across * 4.5, 500),
        .named_rows = (size_t)fmin((down - 3) / 1.15, 100),
        .thin_rows = (size_t)fmin(down * em / 1.5, 512),
        .file_maps = (size_t)fmin(down / 7.5, 8),
        .name_length = (size_t)(width / em * 0.55),
    };
}
