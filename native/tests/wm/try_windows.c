/* Random input and calls for the window manager, whose handlers make more such calls. */
#include "desktop_trial.h"

enum { WINDOWS = 4, BUTTON = 7, STEPS = 156 };

static const wk_theme *const theme = &wk_exported_theme;
static const char *const titles[] = {NULL, "", "Gr\xC3\xB6\xC3\x9F\x65", "\xFF\xC3",
                                     "A title   that   is   too   long   for   any   window"};
static wk_window windows[WINDOWS];
static int32_t scrolled[WINDOWS];

/* Pieces keep what was written to them, and once all are back, the whole heap is free again. */
static void try_heap(void)
{
    enum { PIECES = 6 };
    size_t bytes = below(3000);
    const wk_allocator *heap = wk_heap(any_bytes(bytes), bytes);
    if (!heap)
        return;
    uint8_t *pieces[PIECES] = {0};
    size_t sizes[PIECES] = {0};
    for (int step = 0; step < 40; step++) {
        uint8_t which = (uint8_t)below(PIECES);
        for (size_t i = 0; pieces[which] && i < sizes[which]; i++)
            CHECK(pieces[which][i] == which);
        heap->give_back(heap->context, pieces[which]);
        sizes[which] = one_in(9) ? SIZE_MAX - below(200) : below(900);
        pieces[which] = heap->take(heap->context, sizes[which]);
        for (size_t i = 0; pieces[which] && i < sizes[which]; i++)
            pieces[which][i] = which;
    }
    for (int which = 0; which < PIECES; which++)
        heap->give_back(heap->context, pieces[which]);
    CHECK(bytes < 256 || heap->take(heap->context, bytes - 256));
}

/* ---- Windows that hold a button, above stripes that scroll ---- */

static const wk_rect button = {2, 2, 70, 24}, stripes = {0, 30, 500, 500};

static void paint(wk_window *window, const wk_pen *pen)
{
    for (int32_t y = pen->clip.y; y < pen->clip.y + pen->clip.height; y++) {
        uint32_t color = (uint32_t)(y - scrolled[window - windows]) * 0x01030507u;
        wk_rect row = wk_clip(wk_clip((wk_rect){0, y, 500, 1}, stripes), pen->clip);
        wk_fill(pen->picture, row, WK_SOLID(color));
    }
    wk_draw_button(pen, &theme->button[wk_state_of(window, BUTTON)], theme->font, button, "OK",
                   BUTTON);
}

static wk_rect any_area(void)
{
    if (one_in(5))
        return any_rect(desktop.width, desktop.height);
    wk_rect area;
    area.x = between(-30, desktop.width / 2);
    area.y = between(-10, desktop.height / 2);
    area.width = between(60, 200);
    area.height = between(40, 120);
    return area;
}

static bool same_rect(wk_rect a, wk_rect b)
{
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static void make_a_call(void)
{
    uint32_t which = below(WINDOWS);
    wk_window *window = &windows[which];
    wk_rect before = window->area;
    switch (below(12)) {
    case 0:
        wk_close(window);
        break;
    case 1:
        wk_minimize(window);
        break;
    case 2:
        wk_raise_window(window);
        break;
    case 3:
        CHECK(wk_place_window(window, any_area()) || same_rect(window->area, before));
        break;
    case 4:
        CHECK(wk_snap_window(window, (wk_snap)below(4)) || same_rect(window->area, before));
        break;
    case 5:
        wk_set_title(window, titles[below(5)]);
        break;
    case 6:
        wk_invalidate(window, any_rect(100, 100));
        break;
    case 7:
        for (int i = 0; i < 2; i++) { /* The second moves pixels that the first left unpainted. */
            int32_t dy = one_in(8) ? between(-200, 200) : between(-9, 9);
            scrolled[which] += dy;
            wk_scroll_window(window, stripes, dy);
        }
        break;
    case 8:
        window->min_width = any_coordinate(100);
        window->min_height = any_coordinate(100);
        window->cursor = (wk_cursor_shape)below(WK_CURSORS + 1);
        break;
    default:
        if (!window->desktop && !window->closing) {
            window->role = one_in(2) ? WK_NORMAL : (wk_role)below(5);
            window->frameless = one_in(5);
            window->fixed_size = one_in(5);
            window->opens_behind = one_in(5);
            window->parent = one_in(2) ? NULL : desktop.top;
        }
        wk_open(&desktop, window, any_area());
    }
}

static bool handle(wk_window *window, const wk_event *event)
{
    CHECK(window->desktop && (event->element == 0 || event->element == BUTTON));
    note(event->kind << 16 | event->element);
    note((uint32_t)event->x * 1000 + (uint32_t)event->y);
    note((uint8_t)event->keyboard->text[0]);
    if (event->element && event->kind != WK_MOUSE_MOVE)
        wk_invalidate(window, button);
    if (nesting < 3 && one_in(6)) {
        nesting++;
        make_a_call();
        nesting--;
    }
    return one_in(2);
}

/* ---- Input ---- */

/* It mostly aims near the top of a window, where the frame's parts and the button are. */
static void send_a_packet(void)
{
    wk_ps2 packet = {0};
    const wk_rect *area = &windows[below(WINDOWS)].area;
    if (one_in(4)) {
        packet.dx = any_coordinate(200);
        packet.dy = any_coordinate(200);
    } else if (one_in(2)) {
        packet.dx = area->x + between(0, area->width) - desktop.x;
        packet.dy = area->y + between(0, one_in(4) ? area->height : 50) - desktop.y;
    } else {
        held ^= one_in(5) ? (uint8_t)below(256) : WK_LEFT;
        held &= one_in(2) ? WK_LEFT : 255;
    }
    packet.buttons = held;
    packet.wheel = one_in(9) ? any_coordinate(3) : 0;
    packet.flags = one_in(40) ? WK_PS2_RECONNECT : 0;
    now += below(200);
    wk_take_packet(&desktop, &packet, now);
}

static void send_a_scancode(void)
{
    static const uint8_t likely[] = {0x38, 0xB8, 0x0F, 0x0F, 0x0F, 0x8F, 0x2A, 0xAA, 0xE0, 0x28};
    wk_take_scancode(&desktop, one_in(4) ? (uint8_t)below(256) : likely[below(sizeof likely)]);
}

static void begin(void)
{
    for (int i = 0; i < WINDOWS; i++) {
        windows[i] = (wk_window){.title = titles[i], .paint = paint, .handle = handle};
        scrolled[i] = 0;
    }
    for (int i = 0; i < 6; i++)
        make_a_call();
}

static void step(void)
{
    (one_in(8) ? make_a_call : one_in(5) ? send_a_scancode : send_a_packet)();
}

/* Any rectangle is safe to draw in and to do arithmetic on. */
static void try_extremes(void)
{
    wk_surface picture = any_surface(WK_ARGB, 50, 30);
    wk_surface stencil = any_surface(WK_INDEX, 40, 40);
    wk_pen pen = {&picture, any_rect(50, 30), &stencil, 0};
    wk_rect a = any_rect(50, 30);
    wk_rect b = any_rect(50, 30);
    wk_draw_button(&pen, &theme->primary_button[below(WK_STATES)], theme->font, a, titles[4], 1);
    wk_draw_label(&pen, theme->console_font, b, (wk_align)below(3), titles[2], WK_SOLID(0));
    EACH_PIXEL(&stencil, x, y)
        note(get(&stencil, x, y) ^ (y < 30 ? get(&picture, x, y) : 0));

    wk_reach reach = wk_reach_of(a, b.x, b.y);
    note((uint32_t)wk_moved(b, a.x, a.y, reach).x);
    note((uint32_t)wk_resized(b, a.x, a.y, (uint16_t)below(16), a.width, a.height, reach).width);
    note((uint32_t)wk_torn_off(a, b, b.x, b.y).x);
    note((uint32_t)wk_snap_area(wk_snap_at(b.x, b.y, a), a, b.width).x);
}

void try_windows(void)
{
    int32_t width = between(1, 260);
    int32_t height = between(1, 160);
    wk_surface framebuffer = any_surface(any_color_format(), width, height);
    refusing = 6;
    use_desktop(&framebuffer, begin, step, STEPS);
    try_heap();
    try_extremes();
}
