/* Putting coverage onto a pen's surfaces. Text and all the shapes end here. */
#include "wk_pen.h"
#include "wk_vector.h"

bool wk_dip(wk_ink *ink, const wk_pen *pen, uint32_t color)
{
    wk_format format = pen->picture->format;
    bool blends = format == WK_ARGB || format == WK_MASK;
    if (!blends && !(wk_holds_color(format) && color >= WK_SOLID(0)))
        return false;
    if (pen->stencil && pen->stencil->format != WK_INDEX)
        return false;

    wk_box clip = wk_part(pen->picture, &pen->clip);
    if (pen->stencil) {
        clip.right = wk_min(clip.right, pen->stencil->width);
        clip.bottom = wk_min(clip.bottom, pen->stencil->height);
    }
    ink->clip = clip;
    ink->picture = pen->picture;
    ink->stencil = pen->stencil;
    ink->color = color;
    ink->index = pen->index;
    return !wk_empty(ink->clip);
}

/* A mask is blended as a picture's alpha would be. A framebuffer may not be read, so there a pixel
 * gets all of the colour or none. */
static void ink_pixels(const wk_job *job, wk_format format)
{
    for (int32_t y = 0; y < job->height; y++) {
        uint8_t *row = job->to.first + y * job->to.pitch;
        WK_PLAIN_LOOP
        for (int32_t x = 0; x < job->width; x++) {
            uint32_t coverage = job->from.first ? job->from.first[y * job->from.pitch + x] : 255;
            if (format == WK_MASK) {
                uint32_t alpha = ((job->value >> 24) * coverage + 127) / 255;
                row[x] = (uint8_t)(alpha + (row[x] * (255 - alpha) + 127) / 255);
            } else if (coverage >= WK_INSIDE) {
                wk_rows pixel = {row + x * wk_pixel_bytes(format), 0};
                wk_fill_rows(pixel, format, 1, 1, job->value);
            }
        }
    }
}

WK_INLINE void blend_vector(uint8_t *pixels, mask_word coverage, wk_vector color)
{
    if (coverage == (mask_word)-1) {
        WK_AT(wk_vector, pixels) = color;
    } else if (coverage) {
        wk_vector under = WK_AT(wk_vector, pixels);
        WK_AT(wk_vector, pixels) = over_solid(color, mask_factors(coverage), under);
    }
}

/* Blends an opaque colour through rows that are a multiple of 8 pixels long. Beside the edge of a
 * shape most pixels are clear, and this passes over them 8 at a time. */
WK_INLINE void blend_eights(const wk_job *given)
{
    wk_job job;
    wk_take_job(&job, given);
    wk_vector color = wk_splat(job.value);
    for (ptrdiff_t x = 0; x < job.width; x += 8) {
        uint8_t *pixels = job.to.first + 4 * x;
        const uint8_t *coverage = job.from.first + x;
        for (int32_t rows = job.height; rows > 0; rows--) {
            if (WK_AT(uint64_t, coverage)) {
                WK_UNROLL
                for (int32_t i = 0; i < 8; i += WK_LANES)
                    blend_vector(pixels + 4 * i, WK_AT(mask_word, coverage + i), color);
            }
            pixels += job.to.pitch;
            coverage += job.from.pitch;
        }
    }
}

void wk_ink_box(const wk_ink *ink, const wk_box *box, const uint8_t *coverage, ptrdiff_t pitch)
{
    wk_format format = ink->picture->format;
    bool opaque = ink->color >= WK_SOLID(0);
    wk_rows to = wk_rows_at(ink->picture, box->left, box->top);
    wk_job job;
    job.to = to;
    job.under = to;
    job.from = (wk_rows){(uint8_t *)(uintptr_t)coverage, pitch};
    job.width = box->right - box->left;
    job.height = box->bottom - box->top;
    job.value = ink->color;
    if (opaque && !coverage) {
        wk_fill_rows(to, format, job.width, job.height, format == WK_MASK ? 255 : ink->color);
    } else if (format != WK_ARGB) {
        ink_pixels(&job, format);
    } else if (opaque && job.width % 8 == 0) {
        blend_eights(&job);
    } else if (coverage) {
        wk_mix_rows(&job, WK_MIX_MASK, WK_ARGB);
    } else {
        job.from = to; /* It is not read, but it is stepped from row to row. */
        wk_mix_rows(&job, WK_MIX_COLOR, WK_ARGB);
    }

    if (!ink->stencil)
        return;
    job.to = wk_sized_rows_at(ink->stencil, box->left, box->top, 2);
    job.value = ink->index;
    if (coverage)
        wk_stamp_rows(&job);
    else
        wk_fill_rows(job.to, WK_INDEX, job.width, job.height, ink->index);
}
