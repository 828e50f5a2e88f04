/* The arithmetic of scrolling, of a scroll bar, and of a list's rows.
 *
 *     |------------------------ extent ------------------------|
 *     |---- offset ----|------ view ------|
 *
 *     |------ the gutter: view ------|     The thumb is to the gutter as the view is to the extent,
 *     |-- start --|== thumb ==|            but never too short to take hold of. */
#include "ui_rules.h"
#include "wm_private.h"

enum { MIN_THUMB = 24 };

static int64_t hidden_of(int64_t extent, int32_t view)
{
    return extent > view ? extent - view : 0;
}

static int64_t within(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

int64_t wk_nearest_offset(int64_t offset, int64_t extent, int32_t view)
{
    return within(offset, 0, hidden_of(extent, view));
}

int64_t wk_offset_showing(int64_t offset, int32_t view, int64_t start, int64_t end)
{
    if (offset < end - view)
        offset = end - view;
    return offset < start ? offset : start;
}

wk_rect wk_viewport(wk_rect inside, int32_t bar, int32_t height, int64_t across, int64_t down)
{
    int32_t width = down > height ? wk_max(inside.width - bar, 0) : inside.width;
    height = across > width ? wk_max(inside.height - bar, 0) : inside.height;
    return (wk_rect){inside.x, inside.y, width, height};
}

wk_span wk_thumb_span(int64_t offset, int64_t extent, int32_t view)
{
    uint64_t hidden = (uint64_t)hidden_of(extent, view), room = (uint64_t)wk_max(view, 0);
    if (hidden == 0)
        return (wk_span){0, view};
    int32_t length =
        wk_min(wk_max((int32_t)wk_divide(room * room, room + hidden), MIN_THUMB), view);
    uint64_t start = wk_divide((uint64_t)(view - length) * (uint64_t)offset, hidden);
    return (wk_span){(int32_t)start, length};
}

int64_t wk_offset_at_thumb(int32_t start, int64_t extent, int32_t view)
{
    uint64_t travel = (uint64_t)wk_max(view - wk_thumb_span(0, extent, view).length, 1);
    uint64_t product =
        (uint64_t)wk_clamp(start, 0, (int32_t)travel) * (uint64_t)hidden_of(extent, view);
    uint64_t offset = wk_divide(product, travel);
    /* A half goes to the even offset, as it does in Python. */
    uint64_t twice_the_rest = 2 * (product - offset * travel);
    return (int64_t)(offset + (twice_the_rest + (offset & 1) > travel));
}

int64_t wk_row_at(int64_t y, int32_t row_height, int64_t rows)
{
    if (y < 0 || row_height <= 0)
        return -1;
    int64_t row = (int64_t)wk_divide((uint64_t)y, (uint64_t)row_height);
    return row < rows ? row : -1;
}

int64_t wk_row_after_key(uint8_t key, int64_t selected, int64_t rows, int32_t row_height,
                         int32_t view)
{
    int32_t page = wk_max(view / wk_max(row_height, 1), 1);
    if (rows <= 0)
        return -1;
    switch (key) {
    case WK_KEY_UP:
        return within(selected - 1, 0, rows - 1);
    case WK_KEY_DOWN:
        return within(selected + 1, 0, rows - 1);
    case WK_KEY_PAGE_UP:
        return within(selected - page, 0, rows - 1);
    case WK_KEY_PAGE_DOWN:
        return within(selected + page, 0, rows - 1);
    case WK_KEY_HOME:
        return 0;
    case WK_KEY_END:
        return rows - 1;
    default:
        return -1;
    }
}
