/* Where menus, a taskbar and its tasks go, and what keys do in a menu. */
#include "ui_rules.h"
#include "wm_private.h"

enum { MIN_MENU_WIDTH = 180 };
enum { TASK_GAP = 4, SHORTEST_TASK = 12, WIDEST_TASK = 144 };
enum { CASCADE = 28 }; /* how far each launched window lies from the one before */

/* ---- Menus ---- */

static int32_t width_of(const wk_menu_measures *menu)
{
    int64_t bar = menu->height > menu->screen_height ? menu->scroll_bar : 0;
    return wk_min(wk_clamp(menu->width + bar, MIN_MENU_WIDTH, INT32_MAX), menu->screen_width);
}

static int32_t height_of(const wk_menu_measures *menu)
{
    return wk_min(menu->height, menu->screen_height);
}

static wk_rect on_screen(const wk_menu_measures *menu, int64_t x, int64_t y)
{
    int32_t width = width_of(menu), height = height_of(menu);
    return (wk_rect){wk_clamp(x, 0, menu->screen_width - width),
                     wk_clamp(y, 0, menu->screen_height - height), width, height};
}

wk_rect wk_place_menu(const wk_menu_measures *menu, int32_t x, int32_t below, int32_t above)
{
    int32_t height = height_of(menu);
    bool goes_up = below > menu->screen_height - height && above >= height;
    return on_screen(menu, x, goes_up ? above - height : below);
}

wk_rect wk_place_submenu(const wk_menu_measures *menu, wk_rect beside, int32_t entry_top)
{
    int64_t right = (int64_t)beside.x + beside.width, width = width_of(menu);
    int64_t x = right + width <= menu->screen_width ? right : beside.x - width;
    return on_screen(menu, x, (int64_t)entry_top - WK_MENU_PADDING);
}

wk_rect wk_place_launcher_menu(const wk_menu_measures *menu, wk_rect taskbar, wk_edge edge)
{
    int64_t x = WK_MENU_PADDING, y = WK_MENU_PADDING;
    if (edge == WK_AT_BOTTOM)
        y = taskbar.y - y - height_of(menu);
    else if (edge == WK_AT_TOP)
        y += (int64_t)taskbar.y + taskbar.height;
    else if (edge == WK_AT_LEFT)
        x += (int64_t)taskbar.x + taskbar.width;
    else
        x = taskbar.x - x - width_of(menu);
    return on_screen(menu, x, y);
}

wk_menu_move wk_menu_key(uint8_t key, bool is_submenu)
{
    switch (key) {
    case WK_KEY_ESCAPE:
        return WK_MENU_CLOSE;
    case WK_KEY_LEFT:
        return is_submenu ? WK_MENU_CLOSE : WK_MENU_STAY;
    case WK_KEY_RIGHT:
        return WK_MENU_EXPAND;
    case WK_KEY_UP:
        return WK_MENU_PREVIOUS;
    case WK_KEY_DOWN:
        return WK_MENU_NEXT;
    default:
        return WK_MENU_STAY;
    }
}

/* ---- The taskbar ---- */

wk_rect wk_place_taskbar(int32_t screen_width, int32_t screen_height, wk_edge edge,
                         int32_t control_height)
{
    int32_t height = control_height + 2 * WK_MENU_PADDING;
    int32_t width = WIDEST_TASK + 2 * WK_MENU_PADDING;
    switch (edge) {
    case WK_AT_TOP:
        return (wk_rect){0, 0, screen_width, height};
    case WK_AT_LEFT:
        return (wk_rect){0, 0, width, screen_height};
    case WK_AT_RIGHT:
        return (wk_rect){wk_max(screen_width - width, 1), 0, width, screen_height};
    default:
        return (wk_rect){0, wk_max(screen_height - height, 1), screen_width, height};
    }
}

static bool is_upright(wk_edge edge)
{
    return edge == WK_AT_LEFT || edge == WK_AT_RIGHT;
}

int32_t wk_tasks_that_fit(wk_rect area, wk_edge edge)
{
    return ((is_upright(edge) ? area.height : area.width) + TASK_GAP) / (SHORTEST_TASK + TASK_GAP);
}

wk_rect wk_place_task(wk_rect area, wk_edge edge, int32_t control_height, int32_t position,
                      int32_t count)
{
    bool upright = is_upright(edge);
    int32_t share = ((upright ? area.height : area.width) + TASK_GAP) / wk_max(count, 1);
    int32_t step = wk_min(share, (upright ? control_height : WIDEST_TASK) + TASK_GAP);
    if (upright)
        return (wk_rect){area.x, area.y + position * step, area.width, step - TASK_GAP};
    return (wk_rect){area.x + position * step, area.y, step - TASK_GAP, area.height};
}

int32_t wk_cascade(uint32_t launched)
{
    return CASCADE * (int32_t)(2 + launched % 8);
}

wk_rect wk_place_launched(wk_rect window, int32_t corner, wk_rect work_area)
{
    int32_t x = wk_min(corner, work_area.x + work_area.width - window.width);
    int32_t y = wk_min(corner, work_area.y + work_area.height - window.height);
    return (wk_rect){wk_max(x, work_area.x), wk_max(y, work_area.y), window.width, window.height};
}
