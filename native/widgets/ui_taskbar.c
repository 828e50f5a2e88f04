/* A panel with a launcher, a button for each normal window, and a clock.
 *
 * Nobody tells it of changes. Before each frame it looks whether the desktop's count of changes has
 * risen, and asks the port for the time. */
#include "ui_private.h"

enum { ROOM_FOR_A_NAME = 84, CLOCK_PADDING = 8 };

typedef struct task {
    wk_widget widget;
    wk_window *window; /* NULL while this task is not in use */
    uint32_t serial;   /* the window's, as another may be opened in the same memory */
    uint32_t shown;    /* a hash of all that its look depends on */
} task;

typedef struct taskbar {
    wk_form form;
    wk_group strip;
    wk_button launcher;
    wk_widget tasks, clock;
    const wk_taskbar_plan *plan;
    uint32_t changes; /* the desktop's count, when the tasks last followed it */
    char time[sizeof "00:00"];
    task slots[WK_MAX_WINDOWS];
} taskbar;

/* ---- A task raises its window, or minimises it if it is the active one ---- */

static const char *name_of(const wk_window *window)
{
    return window->title && *window->title ? window->title : "Window";
}

static void press_task(wk_widget *widget)
{
    wk_window *window = ((task *)widget)->window;
    if (widget->form->desktop->active == window)
        wk_minimize(window);
    else
        wk_raise_window(window);
}

static bool handle_task(wk_widget *widget, const wk_event *event)
{
    return wk_handle_press(widget, event, press_task);
}

static void paint_task(wk_widget *widget, const wk_pen *pen)
{
    const wk_window *window = ((task *)widget)->window;
    const wk_theme *theme = wk_theme_of(widget);
    const char *name = name_of(window);
    uint32_t state = wk_widget_state(widget) | (wk_looks_active(window) ? WK_IS_SELECTED : 0);
    wk_claim(pen, widget->area);
    uint32_t ink = wk_draw_box(widget, pen, widget->area, WK_BOX_TASK, state);
    ink = window->minimized ? theme->colors.text_muted : ink;
    if (widget->area.width >= ROOM_FOR_A_NAME) {
        wk_draw_label(pen, theme->font, wk_inset(&widget->area, 10, 0), WK_ALIGN_LEFT, name, ink);
        return;
    }
    size_t first_word = 0;
    while (name[first_word] && name[first_word] != ' ')
        first_word++;
    const wk_font *small = wk_look_of(widget)->small_font;
    small = small ? small : theme->font;
    wk_draw_line(pen, small, widget->area, WK_ALIGN_CENTER, name, first_word, ink);
}

static const wk_widget_kind task_kind = {
    .paint = paint_task, .handle = handle_task, .focusable = true, .shows_mouse = true};

/* ---- The tasks follow the windows: the oldest first, for as many as there is room ---- */

static bool is_open(const wk_desktop *desktop, const task *it)
{
    const wk_window *window = desktop->top;
    while (window && window->serial != it->serial)
        window = window->below;
    return window != NULL;
}

static int32_t count_children(const wk_widget *parent)
{
    int32_t count = 0;
    for (const wk_widget *child = parent->first; child; child = child->next)
        count++;
    return count;
}

/* The lowest normal window that has no task, or NULL. */
static wk_window *without_task(const taskbar *bar)
{
    wk_window *lowest = NULL;
    for (wk_window *window = bar->form.desktop->top; window; window = window->below) {
        const wk_widget *child = bar->tasks.first;
        while (child && ((const task *)child)->window != window)
            child = child->next;
        if (!child && window->role == WK_NORMAL)
            lowest = window;
    }
    return lowest;
}

static void add_task(taskbar *bar, wk_window *window)
{
    task *it = bar->slots;
    while (it->window)
        it++;
    wk_zero(it, sizeof *it);
    wk_add_widget(&bar->tasks, &it->widget, &task_kind);
    it->window = window;
    it->serial = window->serial;
}

static void redraw_if_changed(task *it)
{
    uint32_t hash = 2 * wk_looks_active(it->window) + it->window->minimized;
    for (const char *name = name_of(it->window); *name; name++)
        hash = hash * 16777619 + (uint8_t)*name;
    if (hash != it->shown)
        wk_redraw(&it->widget);
    it->shown = hash;
}

static void follow_windows(taskbar *bar)
{
    for (wk_widget *child = bar->tasks.first, *next; child; child = next) {
        next = child->next;
        if (!is_open(bar->form.desktop, (task *)child)) {
            wk_remove_widget(child);
            ((task *)child)->window = NULL;
        }
    }
    int32_t room =
        wk_tasks_that_fit(bar->tasks.area, bar->plan->edge) - count_children(&bar->tasks);
    for (wk_window *window; room-- > 0 && (window = without_task(bar));)
        add_task(bar, window);
    for (wk_widget *child = bar->tasks.first; child; child = child->next)
        redraw_if_changed((task *)child);
}

static void arrange_tasks(wk_widget *tasks)
{
    wk_edge edge = ((taskbar *)tasks->form)->plan->edge;
    int32_t height = wk_theme_of(tasks)->control_height, count = count_children(tasks), place = 0;
    for (wk_widget *child = tasks->first; child; child = child->next)
        wk_place_widget(child, wk_place_task(tasks->area, edge, height, place++, count));
}

/* ---- The clock ---- */

static void follow_time(taskbar *bar)
{
    uint32_t minutes = bar->plan->clock() / 60, hour = minutes / 60 % 24, minute = minutes % 60;
    const char now[] = {(char)('0' + hour / 10),   (char)('0' + hour % 10),   ':',
                        (char)('0' + minute / 10), (char)('0' + minute % 10), 0};
    if (wk_same_text(now, bar->time))
        return;
    wk_move_bytes(bar->time, now, sizeof now);
    wk_redraw(&bar->clock);
}

static void paint_clock(wk_widget *widget, const wk_pen *pen)
{
    const wk_theme *theme = wk_theme_of(widget);
    const char *time = ((taskbar *)widget->form)->time;
    wk_draw_label(pen, theme->font, widget->area, WK_ALIGN_CENTER, time, theme->colors.panel_text);
}

/* ---- The panel ---- */

static void prepare(wk_window *window)
{
    taskbar *bar = (taskbar *)window;
    wk_prepare_form(window); /* The room for the tasks must be known first. */
    if (bar->changes != bar->form.desktop->changes)
        follow_windows(bar);
    bar->changes = bar->form.desktop->changes;
    if (bar->plan->clock)
        follow_time(bar);
    wk_prepare_form(window);
}

static void toggle_menu(wk_widget *launcher)
{
    taskbar *bar = (taskbar *)launcher->form;
    wk_window *menu = wk_popup_of(&bar->form.window);
    if (menu)
        wk_close(menu);
    else
        wk_open_launcher_menu(&bar->form, bar->plan);
}

static void paint_strip(wk_widget *widget, const wk_pen *pen)
{
    wk_draw_background(widget, pen, WK_BOX_PANEL, 0);
}

wk_window *wk_open_taskbar(wk_desktop *desktop, const wk_taskbar_plan *plan)
{
    static const wk_widget_kind strip_kind = {
        .paint = paint_strip, .measure = wk_measure_group, .arrange = wk_arrange_group};
    static const wk_widget_kind tasks_kind = {.arrange = arrange_tasks};
    static const wk_widget_kind clock_kind = {.paint = paint_clock};
    const wk_theme *theme = desktop->theme;
    taskbar *bar = wk_new_form(desktop, sizeof *bar);
    if (!bar)
        return NULL;
    bar->plan = plan;
    wk_window *window = &bar->form.window;
    window->title = "taskbar";
    window->role = WK_PANEL;
    window->frameless = true;
    window->background = theme->colors.panel;
    window->prepare = prepare;

    wk_widget *strip = &bar->strip.widget;
    wk_add_row(&bar->form.content, &bar->strip, theme->gap, WK_MENU_PADDING);
    strip->kind = &strip_kind;
    bar->strip.is_column = plan->edge == WK_AT_LEFT || plan->edge == WK_AT_RIGHT;
    wk_add_button(strip, &bar->launcher, plan->label, toggle_menu);
    bar->launcher.primary = true;
    wk_add_widget(strip, &bar->tasks, &tasks_kind);
    bar->tasks.stretch = 1;
    if (plan->clock) {
        wk_add_widget(strip, &bar->clock, &clock_kind);
        bar->clock.natural_width = wk_width_of(theme->font, "00:00") + 2 * CLOCK_PADDING;
        bar->clock.natural_height = theme->control_height;
    }
    return wk_open_form(&bar->form, wk_place_taskbar(desktop->width, desktop->height, plan->edge,
                                                     theme->control_height));
}
