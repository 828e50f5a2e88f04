/* Putting coverage onto a pen's surfaces. Text and all the shapes end here. */
#include "wk_pen.h"

bool wk_dip(wk_ink *ink, const wk_pen *pen, uint32_t color)
{
    wk_format format = pen->picture->format;
    bool blends = format == WK_ARGB || format == WK_MASK;
    if (!blends && !(wk_holds_color(format) && color >= WK_SOLID(0)))
        return false;
    if (pen->stencil && pen->stencil->format != WK_INDEX)
        return false;

    wk_box bounds = wk_bounds(pen->picture);
    if (pen->stencil)
        bounds = wk_intersect(bounds, wk_bounds(pen->stencil));
    ink->clip = wk_place(pen->clip, 0, 0, bounds);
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

void wk_ink_box(const wk_ink *ink, const wk_box *box, const uint8_t *coverage, ptrdiff_t pitch)
{
    wk_format format = ink->picture->format;
    wk_job job;
    job.to = job.under = wk_rows_at(ink->picture, box->left, box->top);
    job.from = (wk_rows){(uint8_t *)(uintptr_t)coverage, pitch};
    job.width = box->right - box->left;
    job.height = box->bottom - box->top;
    job.value = ink->color;
    if (!coverage && ink->color >= WK_SOLID(0)) {
        wk_fill_rows(job.to, format, job.width, job.height, format == WK_MASK ? 255 : ink->color);
    } else if (format != WK_ARGB) {
        ink_pixels(&job, format);
    } else if (coverage) {
        wk_mix_rows(&job, WK_MIX_MASK, WK_ARGB);
    } else {
        job.from = job.to; /* It is not read, but it is stepped from row to row. */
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

void wk_box_around(wk_box *box, const wk_ink *ink, const wk_point *points, uint32_t count,
                   int32_t margin)
{
    wk_box fine = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (uint32_t i = 0; i < count; i++)
        fine = wk_unite(fine, (wk_box){points[i].x, points[i].y, points[i].x, points[i].y});
    int32_t pixels = (margin + WK_FINE - 1) >> 8;
    box->left = wk_max((fine.left >> 8) - pixels, ink->clip.left);
    box->top = wk_max((fine.top >> 8) - pixels, ink->clip.top);
    box->right = wk_min((fine.right >> 8) + pixels + 1, ink->clip.right);
    box->bottom = wk_min((fine.bottom >> 8) + pixels + 1, ink->clip.bottom);
}
