/* The arithmetic of moving, resizing and snapping. Python's desktop calls these functions too.
 *
 * Sums are made in 64 bits, so any rectangle is safe. */
#include "wm_private.h"

enum { SNAP_DISTANCE = 4 };    /* how near an edge of the work area the pointer must come */
enum { REACHABLE_TITLE = 40 }; /* how much of a title bar, its buttons aside, stays on the screen */

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

wk_reach wk_reach_of(wk_rect work_area, int32_t title_height, int32_t buttons_width)
{
    int64_t left = work_area.x;
    int64_t bottom = (int64_t)work_area.y + work_area.height;
    return (wk_reach){
        .max_left = wk_narrow(left + work_area.width - REACHABLE_TITLE),
        .min_right = wk_narrow(left + buttons_width + REACHABLE_TITLE),
        .min_top = work_area.y,
        .max_top = wk_narrow(bottom - (title_height ? title_height : REACHABLE_TITLE)),
    };
}

wk_rect wk_moved(wk_rect start, int32_t dx, int32_t dy, wk_reach reach)
{
    int64_t left = most((int64_t)start.x + dx, (int64_t)reach.min_right - start.width);
    int64_t top = least((int64_t)start.y + dy, reach.max_top);
    return (wk_rect){wk_narrow(least(left, reach.max_left)), wk_narrow(most(top, reach.min_top)),
                     start.width, start.height};
}

wk_rect wk_resized(wk_rect start, int32_t dx, int32_t dy, uint16_t edges, int32_t min_width,
                   int32_t min_height, wk_reach reach)
{
    int64_t left = start.x;
    int64_t top = start.y;
    int64_t right = left + start.width;
    int64_t bottom = top + start.height;
    if (edges & WK_EDGE_LEFT) {
        left = least(least(left + dx, right - min_width), reach.max_left);
        left = most(left, right - WK_MAX_SIZE);
    }
    if (edges & WK_EDGE_RIGHT) {
        right = most(most(right + dx, left + min_width), reach.min_right);
        right = least(right, left + WK_MAX_SIZE);
    }
    if (edges & WK_EDGE_TOP) {
        top = least(least(top + dy, bottom - min_height), reach.max_top);
        top = most(most(top, reach.min_top), bottom - WK_MAX_SIZE);
    }
    if (edges & WK_EDGE_BOTTOM)
        bottom = least(most(bottom + dy, top + min_height), top + WK_MAX_SIZE);
    return (wk_rect){wk_narrow(left), wk_narrow(top), wk_narrow(right - left),
                     wk_narrow(most(bottom - top, 1))};
}

wk_rect wk_torn_off(wk_rect snapped, wk_rect loose, int32_t pointer_x, int32_t buttons_width)
{
    int32_t width = wk_max(snapped.width, 1);
    uint32_t along = (uint32_t)wk_clamp((int64_t)pointer_x - snapped.x, 0, width);
    uint32_t title = (uint32_t)wk_clamp((int64_t)loose.width - buttons_width, 1, INT32_MAX);
    int64_t along_loose = (int64_t)wk_divide((uint64_t)along * title, (uint32_t)width);
    return (wk_rect){wk_narrow(pointer_x - along_loose), snapped.y, loose.width, loose.height};
}

wk_snap wk_snap_at(int32_t x, int32_t y, wk_rect work_area)
{
    if (y < (int64_t)work_area.y + SNAP_DISTANCE)
        return WK_MAXIMIZED;
    if (x < (int64_t)work_area.x + SNAP_DISTANCE)
        return WK_SNAP_LEFT;
    if (x >= (int64_t)work_area.x + work_area.width - SNAP_DISTANCE)
        return WK_SNAP_RIGHT;
    return WK_LOOSE;
}

wk_rect wk_snap_area(wk_snap snap, wk_rect work_area, int32_t min_width)
{
    int32_t width = work_area.width;
    if (snap == WK_SNAP_LEFT)
        width = work_area.width / 2;
    if (snap == WK_SNAP_RIGHT)
        width -= work_area.width / 2;
    width = wk_min(wk_max(width, min_width), work_area.width);
    int64_t x = work_area.x;
    if (snap == WK_SNAP_RIGHT)
        x += (int64_t)work_area.width - width;
    return (wk_rect){wk_narrow(x), work_area.y, width, work_area.height};
}

/* Takes the panel that lies from `start` to `end` out of a span, of which a pixel always stays. */
static void reserve(int32_t *low, int32_t *length, int64_t start, int64_t end)
{
    int64_t high = (int64_t)*low + *length;
    int64_t before = start - *low, after = high - end;
    if (least(before, after) > end - start)
        return;
    if (before < after)
        *low = wk_narrow(least(most(*low, end), high - 1));
    else
        high = most(least(high, start), (int64_t)*low + 1);
    *length = wk_narrow(high - *low);
}

wk_rect wk_beside_panel(wk_rect work_area, wk_rect panel)
{
    int32_t x = work_area.x, y = work_area.y, width = work_area.width, height = work_area.height;
    if (panel.width >= panel.height)
        reserve(&y, &height, panel.y, (int64_t)panel.y + panel.height);
    else
        reserve(&x, &width, panel.x, (int64_t)panel.x + panel.width);
    return (wk_rect){x, y, width, height};
}

wk_rect wk_centered(wk_rect work_area, int32_t width, int32_t height)
{
    int64_t x = (int64_t)work_area.x + work_area.width / 2 - width / 2;
    int64_t y = (int64_t)work_area.y + work_area.height / 2 - height / 2;
    return (wk_rect){wk_narrow(most(x, 0)), wk_narrow(most(y, 0)), width, height};
}
