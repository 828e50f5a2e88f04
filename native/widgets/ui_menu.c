/* A menu: a popup with a line for each item. A submenu is a popup of its menu, so it closes with
 * that. ui_rules_menus.c says where they go and what the keys do. */
#include "ui_private.h"

enum { GAP = 2, TEXT_MARGIN = 10, DIVIDER_HEIGHT = 5, DIVIDER_OPACITY = 153 };

typedef struct entry {
    wk_widget widget;
    const wk_menu_item *item;
} entry;

typedef struct menu {
    wk_form form;
    wk_scroll_view view; /* used only if the menu is taller than the screen */
    wk_group column;
    struct menu *above;  /* the menu that it is a submenu of */
    entry *first;        /* where Down first stops, if not on the top entry */
    uint16_t lit;        /* the element of the entry whose submenu is shown */
    wk_menu_measures measures;
    entry entries[];
} menu;

static menu *new_menu(wk_desktop *desktop, const wk_menu_item *items, wk_window *parent);

wk_window *wk_popup_of(const wk_window *parent)
{
    wk_window *window = parent->desktop ? parent->desktop->top : NULL;
    while (window && (window->role != WK_POPUP || window->parent != parent))
        window = window->below;
    return window;
}

static wk_window *open_menu(menu *it, wk_rect area)
{
    const wk_menu_shape *shape = it->form.desktop->widget_theme->menu_shapes;
    while (shape->up_to_height < area.height)
        shape++;
    it->form.window.shape = shape->frame;
    return wk_open_form(&it->form, area);
}

/* ---- An entry ---- */

/* Shows an entry's submenu, if it has one, in place of any other. */
static void expand(entry *chosen)
{
    menu *it = (menu *)chosen->widget.form;
    wk_window *window = &it->form.window, *shown = wk_popup_of(window);
    if (shown && shown->anchor == chosen->widget.element)
        return;
    if (shown)
        wk_close(shown);
    const wk_menu_item *items = chosen->item->submenu;
    menu *submenu = items ? new_menu(it->form.desktop, items, window) : NULL;
    if (!submenu)
        return;
    submenu->above = it;
    submenu->form.window.anchor = chosen->widget.element;
    int32_t top = window->area.y + chosen->widget.area.y;
    open_menu(submenu, wk_place_submenu(&submenu->measures, window->area, top));
}

/* Each window that a menu opens lies a little further down than the last. */
static void launch(wk_desktop *desktop, wk_form *launcher, wk_opener *open)
{
    int32_t corner = wk_cascade(launcher ? launcher->launched++ : 0);
    wk_window *window = open(desktop, corner, corner);
    if (!window || window->role != WK_NORMAL)
        return;
    wk_place_window(window, wk_place_launched(window->area, corner, desktop->work_area));
    if (desktop->policy->arrange)
        desktop->policy->arrange(desktop);
}

static void choose(wk_widget *widget)
{
    const wk_menu_item *item = ((entry *)widget)->item;
    if (item->submenu) {
        expand((entry *)widget);
        return;
    }
    menu *top = (menu *)widget->form;
    while (top->above)
        top = top->above;
    wk_form *launcher = wk_form_of(top->form.window.parent);
    wk_close(&top->form.window);
    wk_act(item->action, widget);
    if (item->open)
        launch(top->form.desktop, launcher, item->open);
}

static bool handle_entry(wk_widget *widget, const wk_event *event)
{
    if (event->kind == WK_MOUSE_OVER)
        expand((entry *)widget);
    return wk_handle_press(widget, event, choose);
}

static void paint_entry(wk_widget *widget, const wk_pen *pen)
{
    const wk_rect *area = &widget->area;
    bool is_lit = ((menu *)widget->form)->lit == widget->element;
    wk_claim(pen, *area);
    uint32_t state = wk_widget_state(widget) | (is_lit ? WK_IS_SELECTED : 0);
    uint32_t ink = wk_draw_box(widget, pen, *area, WK_BOX_ITEM, state);
    wk_draw_label(pen, wk_theme_of(widget)->font, wk_inset(area, TEXT_MARGIN, 0), WK_ALIGN_LEFT,
                  widget->text, ink);
    if (!((entry *)widget)->item->submenu)
        return;
    for (int32_t step = 0; step < 4; step++) { /* A small triangle points to the submenu. */
        wk_rect column = {area->x + area->width - TEXT_MARGIN - step,
                          area->y + area->height / 2 - step, 1, 2 * step + 1};
        wk_fill(pen->picture, wk_clip(column, pen->clip), ink);
    }
}

static void paint_divider(wk_widget *widget, const wk_pen *pen)
{
    const wk_rect *area = &widget->area;
    wk_rect line = {area->x + WK_MENU_PADDING, area->y + 2, area->width - 2 * WK_MENU_PADDING, 1};
    uint32_t color = wk_color(wk_theme_of(widget)->colors.text_muted, DIVIDER_OPACITY);
    wk_blend_color(pen->picture, wk_clip(line, pen->clip), color);
}

static const wk_widget_kind entry_kind = {
    .paint = paint_entry, .handle = handle_entry, .focusable = true, .shows_mouse = true};
static const wk_widget_kind divider_kind = {.paint = paint_divider};

/* ---- The column of entries, which has the keys until an arrow gives them to an entry ---- */

static void go_into_submenu(menu *it)
{
    wk_widget *focus = it->form.focus;
    if (!focus || focus->kind != &entry_kind)
        return;
    expand((entry *)focus);
    wk_form *submenu = wk_form_of(it->form.desktop->active);
    if (submenu && submenu != &it->form)
        wk_step_focus(submenu, false);
}

static bool handle_column(wk_widget *widget, const wk_event *event)
{
    menu *it = (menu *)widget->form;
    if (event->kind != WK_KEY_PRESS)
        return false;
    wk_menu_move move = wk_menu_key(event->keyboard->key, it->above != NULL);
    if (move == WK_MENU_CLOSE)
        wk_close(&it->form.window);
    else if (move == WK_MENU_EXPAND)
        go_into_submenu(it);
    else if (move == WK_MENU_NEXT && it->form.focus == widget && it->first)
        wk_move_focus(&it->form, &it->first->widget, true);
    else if (move != WK_MENU_STAY)
        wk_step_focus(&it->form, move == WK_MENU_PREVIOUS);
    return true;
}

static void paint_column(wk_widget *widget, const wk_pen *pen)
{
    wk_draw_background(widget, pen, WK_BOX_MENU, 0);
}

static const wk_widget_kind column_kind = {
    .paint = paint_column,
    .handle = handle_column,
    .measure = wk_measure_group,
    .arrange = wk_arrange_group,
};

/* ---- The window ---- */

static void redraw_lit_entry(menu *it)
{
    wk_widget *lit = it->lit ? wk_widget_with(&it->form, it->lit) : NULL;
    if (lit)
        wk_redraw(lit);
}

/* An entry is lit for as long as its submenu is open, however that comes to be closed. */
static void prepare(wk_window *window)
{
    menu *it = (menu *)window;
    const wk_window *submenu = wk_popup_of(window);
    uint16_t lit = submenu ? submenu->anchor : 0;
    if (lit != it->lit) {
        redraw_lit_entry(it);
        it->lit = lit;
        redraw_lit_entry(it);
    }
    wk_prepare_form(window);
}

static bool is_divider(const wk_menu_item *item)
{
    const char *text = item->text;
    while (*text == '-')
        text++;
    return !*text;
}

static int32_t height_of(const wk_menu_item *item, const wk_theme *theme)
{
    return is_divider(item) ? DIVIDER_HEIGHT : theme->control_height;
}

static void add_entry(menu *it, entry *line, const wk_menu_item *item)
{
    wk_widget *widget = &line->widget;
    const wk_theme *theme = it->form.desktop->theme;
    wk_add_widget(&it->column.widget, widget, is_divider(item) ? &divider_kind : &entry_kind);
    line->item = item;
    widget->text = item->text;
    widget->disabled = !item->action && !item->submenu && !item->open;
    widget->natural_height = height_of(item, theme);
    if (!is_divider(item))
        widget->natural_width = wk_width_of(theme->font, item->text) + 4 * TEXT_MARGIN;
}

static menu *new_menu(wk_desktop *desktop, const wk_menu_item *items, wk_window *parent)
{
    size_t count = 0;
    int32_t height = 2 * WK_MENU_PADDING;
    for (; items[count].text; count++)
        height += (count ? GAP : 0) + height_of(&items[count], desktop->theme);
    menu *it = wk_new_form(desktop, sizeof(menu) + count * sizeof(entry));
    if (!it)
        return NULL;
    wk_window *window = &it->form.window;
    window->title = "menu";
    window->role = WK_POPUP;
    window->frameless = true;
    window->parent = parent;
    window->background = desktop->theme->colors.panel;
    window->prepare = prepare;

    bool scrolls = height > desktop->height;
    if (scrolls)
        wk_add_scroll_view(&it->form.content, &it->view);
    wk_add_column(scrolls ? &it->view.inside : &it->form.content, &it->column, GAP,
                  WK_MENU_PADDING);
    it->column.widget.kind = &column_kind;
    for (size_t i = 0; i < count; i++)
        add_entry(it, &it->entries[i], &items[i]);
    wk_focus(&it->column.widget);

    wk_measure_group(&it->column.widget);
    it->measures.width = it->column.widget.natural_width;
    it->measures.height = height;
    it->measures.scroll_bar = desktop->widget_theme->scroll_bar;
    it->measures.screen_width = desktop->width;
    it->measures.screen_height = desktop->height;
    return it;
}

wk_window *wk_open_menu(wk_desktop *desktop, int32_t x, int32_t y, const wk_menu_item *items)
{
    menu *it = new_menu(desktop, items, NULL);
    return it ? open_menu(it, wk_place_menu(&it->measures, x, y, y)) : NULL;
}

wk_window *wk_open_menu_at(wk_widget *widget, int32_t x, int32_t y, const wk_menu_item *items)
{
    wk_window *parent = &widget->form->window;
    menu *it = new_menu(widget->form->desktop, items, parent);
    if (!it)
        return NULL;
    int64_t left = parent->area.x + wk_border_of(parent)->left + widget->area.x;
    int64_t top = parent->area.y + wk_border_of(parent)->top + widget->area.y;
    /* A menu that drops down from a widget keeps the same gap if it has to go above it. */
    bool is_drop_down = y >= widget->area.height;
    int32_t above = is_drop_down ? widget->area.height - y : y;
    it->form.window.button = is_drop_down ? widget->element : 0;
    return open_menu(it, wk_place_menu(&it->measures, wk_narrow(left + x), wk_narrow(top + y),
                                       wk_narrow(top + above)));
}

wk_window *wk_open_launcher_menu(wk_form *taskbar, const wk_taskbar_plan *plan)
{
    menu *it = new_menu(taskbar->desktop, plan->items, &taskbar->window);
    if (!it)
        return NULL;
    it->first = plan->first ? &it->entries[plan->first - plan->items] : NULL;
    it->form.window.anchor = WK_ANY_ELEMENT;
    return open_menu(it, wk_place_launcher_menu(&it->measures, taskbar->window.area, plan->edge));
}
