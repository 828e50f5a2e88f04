/* Random input and calls for an exported scene, whose widgets make more such calls when they are
 * worked. */
#include "desktop_trial.h"
#include "scene.h"

enum { STEPS = 260, MOST_WINDOWS = 12 };

static const char *const texts[] = {"", "Gr\xC3\xB6\xC3\x9F\x65", "\xFF\xC3", "\x80\x80 a\n\nb",
                                    "A text   that   is   too   long   for   any   window"};

/* ---- A form with a widget of each kind, all of which make calls ---- */

typedef struct sampler {
    wk_form form;
    wk_group column, row;
    wk_label label;
    wk_field field;
    wk_list list;
    wk_button button;
    wk_checkbox checkbox;
    wk_slider slider;
    wk_picture icon;
} sampler;

static void make_a_call(void);

static void act(wk_widget *widget)
{
    note(widget->element);
    if (nesting < 3) {
        nesting++;
        make_a_call();
        nesting--;
    }
}

static bool hear(wk_widget *widget, const wk_event *event)
{
    CHECK(event->kind <= WK_CLOSE_REQUEST);
    if (one_in(12))
        act(widget);
    return one_in(12);
}

static uint32_t time_of_day(void)
{
    return now / 20;
}

static wk_window *open_sampler(wk_desktop *on, int32_t x, int32_t y)
{
    sampler *it = wk_new_form(on, sizeof *it);
    if (!it)
        return NULL;
    it->form.window.title = "Sampler";
    it->form.window.role = one_in(3) ? (wk_role)below(5) : WK_NORMAL;
    it->form.content.on_event = hear;
    wk_add_column(&it->form.content, &it->column, 2, 2);
    wk_add_field(&it->column.widget, &it->field, texts[below(5)], act);
    wk_add_list(&it->column.widget, &it->list, act);
    wk_set_items(&it->list, texts, 5);
    wk_add_row(&it->column.widget, &it->row, 2, 0);
    wk_add_button(&it->row.widget, &it->button, "OK", act);
    wk_add_checkbox(&it->row.widget, &it->checkbox, "", act);
    wk_add_slider(&it->row.widget, &it->slider, INT32_MIN, INT32_MAX, act);
    wk_add_icon(&it->row.widget, &it->icon, "Icon", &on->theme->cursors[0].picture, act);
    wk_add_label(&it->column.widget, &it->label, texts[4]);
    it->label.wraps = it->button.primary = true;
    wk_focus(&it->field.widget);
    return wk_open_form(&it->form, (wk_rect){x, y, 200, 190});
}

static const wk_menu_item third[] = {{.text = "Act", .action = act}, {0}};
static const wk_menu_item second[] = {{.text = "On", .submenu = third}, {.text = "Off"}, {0}};
static const wk_menu_item items[] = {
    {.text = "On", .submenu = second},
    {.text = "Act", .action = act},
    {.text = "-"},
    {.text = "Open", .open = open_sampler},
    {0},
};

static wk_window *any_window(void)
{
    wk_window *window = desktop.top;
    for (uint32_t steps = below(5); window && window->below && steps; steps--)
        window = window->below;
    return window;
}

static int count_windows(void)
{
    int count = 0;
    for (const wk_window *window = desktop.top; window; window = window->below)
        count++;
    return count;
}

static bool same_text(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

/* A call that is refused its memory changes nothing. */
static void change_a_widget(sampler *it)
{
    wk_widget *widgets[] = {&it->label.widget, &it->field.widget, &it->button.widget,
                            &it->icon.widget, &it->row.widget};
    wk_widget *widget = widgets[below(5)];
    const char *text = texts[below(5)], *before = widget->text;
    int32_t row = between(-1, 7), count = it->list.count;
    switch (below(8)) {
    case 0:
        CHECK(wk_set_text(widget, text) ? same_text(widget->text, text) : widget->text == before);
        break;
    case 1:
        wk_set_enabled(widget, !one_in(3));
        break;
    case 2:
        if (wk_insert_row(&it->list, row, text))
            CHECK(it->list.count == count + 1 && same_text(it->list.items[row], text));
        else
            CHECK(it->list.count == count);
        break;
    case 3:
        CHECK(wk_remove_row(&it->list, row) ? it->list.count == count - 1
                                            : it->list.count == count);
        break;
    case 4:
        wk_select_row(&it->list, row);
        break;
    case 5:
        wk_set_slider_value(&it->slider, any_coordinate(100));
        note((uint32_t)wk_slider_value(&it->slider));
        break;
    case 6:
        wk_open_menu_at(widget, 0, any_coordinate(40), items);
        break;
    default:
        if (one_in(4))
            wk_remove_widget(widget);
    }
}

static void make_a_call(void)
{
    static const wk_taskbar_plan plan = {items, "Go", &items[1], WK_AT_BOTTOM, time_of_day};
    wk_window *window = any_window(), *a_sampler = wk_find_window(&desktop, "Sampler");
    uint32_t choice = below(14);
    int32_t x = between(-20, 100), y = between(0, 60);
    if (window && (choice < 2 || count_windows() > MOST_WINDOWS))
        (one_in(3) ? wk_minimize : wk_close)(window);
    else if (choice == 2 && window)
        wk_raise_window(window);
    else if (choice == 3)
        wk_open_menu(&desktop, x, y, items);
    else if (choice == 4 && one_in(3))
        wk_open_dialog(&desktop, "Dialog", texts[below(5)], &items[1]);
    else if (choice == 5 && one_in(3))
        wk_open_taskbar(&desktop, &plan);
    else if (choice == 6 && one_in(3))
        wk_set_wallpaper(&desktop, &desktop.theme->cursors[x & 1].picture, (wk_fit)below(4));
    else if (choice == 7 || !a_sampler)
        open_sampler(&desktop, x, y);
    else
        change_a_widget((sampler *)a_sampler);
}

/* ---- Input ---- */

static void send_a_packet(void)
{
    wk_ps2 packet = {0};
    const wk_window *window = any_window();
    if (window && one_in(2)) {
        packet.dx = window->area.x + between(0, window->area.width) - desktop.x;
        packet.dy = window->area.y + between(0, window->area.height) - desktop.y;
    } else {
        held ^= one_in(9) ? WK_RIGHT : WK_LEFT;
    }
    packet.buttons = held;
    packet.wheel = one_in(6) ? any_coordinate(3) : 0;
    now += below(200);
    wk_take_packet(&desktop, &packet, now);
}

static void tap_a_key(void)
{
    static const uint8_t keys[] = {
        WK_KEY_TAB,  WK_KEY_ENTER, WK_KEY_ESCAPE, WK_KEY_SPACE,     WK_KEY_UP,     WK_KEY_DOWN,
        WK_KEY_LEFT, WK_KEY_RIGHT, WK_KEY_HOME,   WK_KEY_BACKSPACE, WK_KEY_DELETE, WK_KEY_END,
        0x1E /* A */, 0x2D /* X */, 0x2E /* C */, 0x2F /* V */};
    static const uint8_t modifiers[] = {0x1D /* Ctrl */, 0x2A /* Shift */, 0, 0};
    uint8_t key = keys[below(sizeof keys)], modifier = modifiers[below(sizeof modifiers)];
    for (uint8_t release = 0; release < 2; release++) {
        wk_take_scancode(&desktop, (uint8_t)(modifier | release << 7));
        if (key & 0x80)
            wk_take_scancode(&desktop, 0xE0);
        wk_take_scancode(&desktop, (uint8_t)((key & 0x7F) | release << 7));
    }
}

/* A letter, or a step in a list, writes only the few pixels around it. */
static void check_small_repaints(void)
{
    uint32_t before = refusing;
    refusing = NEVER;
    nesting += 3;
    sampler *it = (sampler *)open_sampler(&desktop, 0, 0);
    wk_activate(&desktop, &it->form.window);
    wk_set_text(&it->field.widget, "Some words");
    wk_select_row(&it->list, 0);
    wk_update(&desktop);
    it->form.content.on_event = NULL;
    wk_take_scancode(&desktop, 0x1E);
    wk_take_scancode(&desktop, 0x9E);
    uint32_t written = wk_update(&desktop);
    CHECK(written > 0 && written < 1000);
    wk_select_row(&it->list, 1);
    CHECK(wk_update(&desktop) <= 2 * (uint32_t)(200 * it->list.scroller.line_height));
    wk_close(&it->form.window);
    nesting -= 3;
    refusing = before;
}

static void begin(void)
{
    desktop.widget_theme = &wk_exported_widget_theme;
    if (desktop.width >= 200 && desktop.height >= 200)
        check_small_repaints();
    open_scene(&desktop);
}

static void step(void)
{
    (one_in(7) ? make_a_call : one_in(2) ? tap_a_key : send_a_packet)();
    CHECK(!desktop.modal || wk_looks_active(desktop.modal) || desktop.active->role == WK_POPUP);
}

void try_widgets(void)
{
    int32_t width = between(20, 90) * 4, height = between(60, 260);
    wk_surface framebuffer = {allocate(4 * (size_t)(width * height), true), width, height,
                              4 * width, WK_ARGB};
    refusing = one_in(2) ? 5 : 60;
    use_desktop(&framebuffer, begin, step, STEPS);
}
