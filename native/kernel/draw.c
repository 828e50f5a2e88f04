/* Drawing on surfaces: checks formats, clips, and hands the rows to pixels.c and rows.c. */
#include "wk_private.h"

wk_format wk_format_of(uint32_t bits_per_pixel, uint32_t red_shift, uint32_t green_bits)
{
    /* Loaders call 555 either a 15-bit or a 16-bit mode. */
    if (bits_per_pixel == 15 && green_bits == 5)
        bits_per_pixel = 16;
    for (wk_format format = WK_BGR32; format <= WK_RGB15; format++) {
        const wk_layout *layout = &wk_layouts[format];
        if (8u * layout->bytes == bits_per_pixel && layout->red_shift == red_shift &&
            layout->green_bits == green_bits)
            return format;
    }
    return WK_NO_FORMAT;
}

uint32_t wk_color(uint32_t rgb, uint8_t opacity)
{
    return wk_fade(WK_SOLID(rgb), opacity);
}

wk_rect wk_clip(wk_rect area, wk_rect clip)
{
    wk_box largest = {0, 0, WK_MAX_SIZE, WK_MAX_SIZE};
    return wk_rect_of(wk_place(area, 0, 0, wk_place(clip, 0, 0, largest)));
}

/* Sets up a job on the part of `to` within `clip` that a source at (x, y), if any, covers. */
static bool plan(wk_job *job, const wk_surface *to, wk_rect clip, const wk_surface *source,
                 int32_t x, int32_t y, uint32_t value)
{
    wk_box box = wk_part(to, &clip);
    if (source)
        box = wk_place((wk_rect){0, 0, source->width, source->height}, x, y, box);
    if (wk_empty(box))
        return false;
    job->to = job->under = wk_rows_at(to, box.left, box.top);
    job->from = source ? wk_rows_at(source, box.left - x, box.top - y) : job->to;
    job->width = box.right - box.left;
    job->height = box.bottom - box.top;
    job->value = value;
    return true;
}

static void mix(wk_mix how, const wk_surface *to, wk_rect clip, const wk_surface *source, int32_t x,
                int32_t y, uint32_t value)
{
    wk_job job;
    if (to->format == WK_ARGB && plan(&job, to, clip, source, x, y, value))
        wk_mix_rows(&job, how, WK_ARGB);
}

void wk_fill(const wk_surface *to, wk_rect area, uint32_t value)
{
    wk_job job;
    if (wk_is_format(to->format) && plan(&job, to, area, NULL, 0, 0, value))
        wk_fill_rows(job.to, to->format, job.width, job.height, value);
}

void wk_copy(const wk_surface *to, wk_rect clip, const wk_surface *picture, int32_t x, int32_t y)
{
    wk_job job;
    if (wk_holds_color(to->format) && picture->format == WK_ARGB &&
        plan(&job, to, clip, picture, x, y, 0))
        wk_copy_rows(&job, to->format);
}

void wk_stamp(const wk_surface *to, wk_rect clip, const wk_surface *mask, int32_t x, int32_t y,
              uint16_t index)
{
    wk_job job;
    if (to->format == WK_INDEX && mask->format == WK_MASK &&
        plan(&job, to, clip, mask, x, y, index))
        wk_stamp_rows(&job);
}

void wk_blend(const wk_surface *to, wk_rect clip, const wk_surface *picture, int32_t x, int32_t y)
{
    if (picture->format == WK_ARGB)
        mix(WK_MIX_OVER, to, clip, picture, x, y, 0);
}

void wk_blend_color(const wk_surface *to, wk_rect area, uint32_t color)
{
    mix(WK_MIX_COLOR, to, area, NULL, 0, 0, color);
}

void wk_blend_mask(const wk_surface *to, wk_rect clip, const wk_surface *mask, int32_t x, int32_t y,
                   uint32_t color)
{
    if (mask->format == WK_MASK)
        mix(WK_MIX_MASK, to, clip, mask, x, y, color);
}

void wk_trim(const wk_surface *to, wk_rect clip, const wk_surface *mask, int32_t x, int32_t y)
{
    if (mask->format == WK_MASK)
        mix(WK_MIX_TRIM, to, clip, mask, x, y, 0);
}
