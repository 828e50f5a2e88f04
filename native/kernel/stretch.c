/* Stretching by nine slices, which fits one small picture of a frame or a button to any size.
 *
 *     +---+--------+---+          +---+----------------+---+
 *     | A |   B    | C |          | A |       B        | C |
 *     +---+--------+---+          +---+----------------+---+
 *     | D | middle | E |    =>    | D |     middle     | E |
 *     +---+--------+---+          |   |                |   |
 *     | F |   G    | H |          +---+----------------+---+
 *     +---+--------+---+          | F |       G        | H |
 *                                 +---+----------------+---+
 *
 * Columns and rows are mapped separately and in the same way: the two ends keep their size, and
 * those between repeat or skip pixels. No colours are mixed, so a stencil stretches just as its
 * picture does. */
#include "wk_private.h"

#define CHUNK 32 /* pixels of a row that are gathered at a time */

/* The mapping of columns, or of rows. Places count from the start of the area or the source. */
typedef struct axis {
    int32_t middle_start, middle_end; /* in the area */
    int32_t source_start, source_end; /* the middle, in the source */
    int32_t growth;                   /* the area's size less the source's */
    uint64_t step;                    /* source pixels to one of the area, times 2^32 */
} axis;

static void map_axis(axis *map, int32_t size, int32_t source_size, int32_t start, int32_t end)
{
    int32_t before = start;
    int32_t after = source_size - end;
    if (size < before + after) {
        /* The ends do not fit, so they share the room and lose their inner parts. */
        before = size * before / (before + after);
        after = size - before;
    }
    map->middle_start = before;
    map->middle_end = size - after;
    map->source_start = start;
    map->source_end = end;
    map->growth = size - source_size;
    uint32_t stretched = (uint32_t)wk_max(size - before - after, 1);
    map->step = wk_divide(((uint64_t)(end - start) << 32) + stretched - 1, stretched);
}

/* The source pixel that lies under the centre of a pixel of the area. */
WK_HOT int32_t source_of(const axis *map, int32_t at)
{
    if (at < map->middle_start)
        return at;
    if (at >= map->middle_end)
        return at - map->growth;
    uint32_t halves = 2 * (uint32_t)(at - map->middle_start) + 1;
    return wk_min(map->source_start + (int32_t)(halves * map->step >> 33), map->source_end - 1);
}

/* How many pixels from `at` on, up to `limit`, come from the same source pixel. */
static int32_t repeats(const axis *map, int32_t at, int32_t limit)
{
    if (at >= map->middle_start && at < map->middle_end && map->source_end - map->source_start == 1)
        return wk_min(map->middle_end - at, limit);
    int32_t count = 1;
    while (count < limit && source_of(map, at + count) == source_of(map, at))
        count++;
    return count;
}

WK_HOT void copy_pixels(uint8_t *to, const uint8_t *from, int32_t bytes)
{
    int32_t at = 0;
    for (; at + 4 <= bytes; at += 4)
        WK_AT(uint32_t, to + at) = WK_AT(uint32_t, from + at);
    for (; at < bytes; at++)
        to[at] = from[at];
}

/* Draws the rows of `box`, all of which show one row of the source. Its first column is column
 * `first` of the area. */
static void draw_rows(const wk_surface *to, wk_box box, const uint8_t *row, const axis *columns,
                      int32_t first, bool blend)
{
    int32_t bytes = wk_pixel_bytes(to->format);
    uint32_t chunk[CHUNK];
    wk_job job;
    job.from.pitch = 0;
    job.height = box.bottom - box.top;
    for (int32_t x = 0; x < box.right - box.left; x += job.width) {
        int32_t remaining = box.right - box.left - x;
        job.to = job.under = wk_rows_at(to, box.left + x, box.top);
        job.width = repeats(columns, first + x, remaining);
        job.from.first = (uint8_t *)chunk; /* A fill does not read this, but steps along it. */
        job.value = 0;
        if (job.width >= CHUNK) {
            /* A long run of one pixel is a fill. */
            copy_pixels((uint8_t *)&job.value, row + source_of(columns, first + x) * bytes, bytes);
            if (blend)
                wk_mix_rows(&job, WK_MIX_COLOR, WK_ARGB);
            else
                wk_fill_rows(job.to, to->format, job.width, job.height, job.value);
            continue;
        }

        if (first + x < columns->middle_start || first + x >= columns->middle_end) {
            /* An end keeps its size, so its pixels lie side by side in the source already. */
            int32_t to_middle = columns->middle_start - first - x;
            job.width = to_middle > 0 ? wk_min(remaining, to_middle) : remaining;
            job.from.first = (uint8_t *)row + source_of(columns, first + x) * bytes;
        } else {
            job.width = wk_min(remaining, CHUNK);
            for (int32_t i = 0; i < job.width; i++) {
                const uint8_t *pixel = row + source_of(columns, first + x + i) * bytes;
                copy_pixels(job.from.first + i * bytes, pixel, bytes);
            }
        }
        if (blend) {
            wk_mix_rows(&job, WK_MIX_OVER, WK_ARGB);
        } else {
            for (int32_t y = 0; y < job.height; y++)
                copy_pixels(job.to.first + y * job.to.pitch, job.from.first, job.width * bytes);
        }
    }
}

static void stretch(const wk_surface *to, const wk_rect *clip, const wk_rect *area,
                    const wk_surface *source, const wk_rect *middle, bool blend)
{
    wk_box whole = wk_bounds(source);
    wk_box centre = wk_part(source, middle);
    wk_box box = wk_intersect(wk_part(to, area), wk_part(to, clip));
    if (source->format != to->format || wk_empty(centre) || wk_empty(box))
        return;
    axis columns, rows;
    map_axis(&columns, area->width, whole.right, centre.left, centre.right);
    map_axis(&rows, area->height, whole.bottom, centre.top, centre.bottom);

    for (wk_box band = box; band.top < box.bottom; band.top = band.bottom) {
        int32_t y = band.top - area->y;
        band.bottom = band.top + repeats(&rows, y, box.bottom - band.top);
        const uint8_t *row = wk_rows_at(source, 0, source_of(&rows, y)).first;
        draw_rows(to, band, row, &columns, box.left - area->x, blend);
    }
}

void wk_stretch(const wk_surface *to, wk_rect clip, wk_rect area, const wk_surface *source,
                wk_rect middle)
{
    if (to->format == WK_ARGB || to->format == WK_INDEX || to->format == WK_MASK)
        stretch(to, &clip, &area, source, &middle, false);
}

void wk_blend_stretched(const wk_surface *to, wk_rect clip, wk_rect area, const wk_surface *picture,
                        wk_rect middle)
{
    if (to->format == WK_ARGB)
        stretch(to, &clip, &area, picture, &middle, true);
}
