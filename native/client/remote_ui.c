/* Turns the server's events back into input for a desktop inside the client's window. */
#include "remote_ui.h"
#include "wm_private.h"

enum { OUTSIDE = -1 };     /* where the pointer is while it is not over the window */
enum { LONG_PAUSE = 1000 }; /* ms between any two packets: the server finds the double clicks */

/* The form's window, or NULL once that has closed. */
static wk_window *main_window(const wk_remote_ui *ui)
{
    wk_window *window = ui->desktop.top;
    while (window && window->serial != ui->serial)
        window = window->below;
    return window;
}

/* The desktop's screen has memory for the whole of the server's, and uses a part of that. */
static void resize_screen(wk_screen *screen, const wk_surface *picture, int32_t width,
                          int32_t height)
{
    wk_set_surface(&screen->framebuffer, picture->pixels, width, height, picture->pitch, WK_BGR32);
    wk_layer *ground = screen->layers;
    screen->bounds = (wk_box){0, 0, width, height};
    ground->shown = ground->opaque = ground->input = screen->bounds;
    for (wk_layer *layer = ground->above; layer != ground; layer = layer->above)
        wk_change(screen, layer->number, &layer->look); /* This cuts it to the new bounds. */
    wk_mark_stale(screen, screen->bounds);
    screen->damage_count = 0;
    wk_damage_box(screen, screen->bounds);
}

static void fit_to_window(wk_remote_ui *ui)
{
    const wk_surface *picture = &ui->window.picture;
    wk_desktop *desktop = &ui->desktop;
    desktop->width = wk_min(picture->width, desktop->screen->index.width);
    desktop->height = wk_min(picture->height, desktop->screen->index.height);
    wk_set_rect(&desktop->work_area, (wk_rect){0, 0, desktop->width, desktop->height});
    resize_screen(desktop->screen, picture, desktop->width, desktop->height);
    if (main_window(ui))
        wk_place_window(main_window(ui), (wk_rect){0, 0, picture->width, picture->height});
}

bool wk_start_remote_ui(wk_remote_ui *ui, wk_connection *connection, wk_rect area,
                        const char *title)
{
    if (!wk_open_remote(connection, &ui->window, area, title))
        return false;
    wk_surface largest; /* It is replaced before anything is painted. */
    int32_t width = wk_clamp(connection->measures.screen_width, 1, WK_MAX_SIZE);
    wk_set_surface(&largest, ui->window.picture.pixels, width, connection->measures.screen_height,
                   4 * width, WK_BGR32);
    wk_desktop *desktop = &ui->desktop;
    if (!wk_start_desktop(desktop, &largest, &wk_exported_theme, &wk_us_keymap,
                          connection->allocator)) {
        wk_close_remote(&ui->window);
        wk_explain(connection->reason, "there is no memory for the widgets", 0, 0, 0);
        return false;
    }
    wk_move_bytes(&ui->policy, &wk_floating, sizeof ui->policy);
    ui->policy.ignored = NULL; /* A press that no widget takes must not drag the form. */
    desktop->policy = &ui->policy;
    desktop->widget_theme = &wk_exported_widget_theme;
    desktop->x = desktop->y = OUTSIDE;
    wk_hide(desktop->screen, desktop->cursor_layer); /* The server shows the cursor. */
    ui->cursor = &desktop->theme->cursors[WK_CURSOR_ARROW];
    fit_to_window(ui);
    return true;
}

bool wk_fill_remote_ui(wk_remote_ui *ui, wk_form *form)
{
    const wk_surface *picture = &ui->window.picture;
    form->window.frameless = true;
    wk_window *window = wk_open_form(form, (wk_rect){0, 0, picture->width, picture->height});
    ui->serial = window ? window->serial : 0;
    return window != NULL;
}

void wk_stop_remote_ui(wk_remote_ui *ui)
{
    if (ui->window.connection)
        wk_stop_desktop(&ui->desktop);
    wk_close_remote(&ui->window);
}

/* ---- Input ---- */

static void feed_mouse(wk_remote_ui *ui, const wk_message *event)
{
    wk_desktop *desktop = &ui->desktop;
    int32_t action = event->mouse.action;
    bool has_left = action == WK_ACTION_OUT && !event->mouse.buttons;
    wk_put_pointer(desktop,
                   has_left ? OUTSIDE : wk_clamp(event->mouse.x, -WK_MAX_SIZE, WK_MAX_SIZE),
                   has_left ? OUTSIDE : wk_clamp(event->mouse.y, -WK_MAX_SIZE, WK_MAX_SIZE));
    wk_ps2 packet;
    wk_zero(&packet, sizeof packet);
    /* A press that began elsewhere is none of ours, and a release is missed behind a dialog. */
    packet.buttons = desktop->buttons & (uint8_t)event->mouse.buttons;
    if (action == WK_ACTION_DOWN)
        packet.buttons |= (uint8_t)event->mouse.button;
    packet.wheel = event->mouse.notches;
    packet.hwheel = event->mouse.sideways;
    ui->now_ms += LONG_PAUSE;
    wk_take_packet(desktop, &packet, ui->now_ms);
    if (action == WK_ACTION_DOUBLE_CLICK)
        wk_deliver_click(desktop, WK_DOUBLE_CLICK, (uint8_t)event->mouse.button);
}

static void feed_key(wk_desktop *desktop, const wk_message *event)
{
    wk_keyboard *keyboard = &desktop->keyboard;
    keyboard->key = wk_key_named(event->texts[0]);
    keyboard->down = event->key.down;
    keyboard->repeat = event->key.repeat;
    keyboard->modifiers = (uint8_t)event->key.modifiers;
    keyboard->symbol = wk_length(event->texts[0]) == 1 ? (uint8_t)event->texts[0][0] : 0;
    size_t length = wk_length(event->texts[1]);
    length = keyboard->down && length < sizeof keyboard->text ? length : 0;
    wk_move_bytes(keyboard->text, event->texts[1], length);
    keyboard->text[length] = 0;
    wk_deliver_key(desktop);
}

void wk_feed_remote_ui(wk_remote_ui *ui, const wk_message *event)
{
    wk_window *window = main_window(ui);
    if (event->type == WK_MSG_MOUSE) {
        feed_mouse(ui, event);
    } else if (event->type == WK_MSG_KEY) {
        feed_key(&ui->desktop, event);
    } else if (event->type == WK_MSG_RESIZE) {
        fit_to_window(ui);
    } else if (event->type == WK_MSG_FOCUS) {
        ui->desktop.keyboard.modifiers = 0;
        wk_activate(&ui->desktop, event->set.value ? window : NULL);
    } else if (event->type == WK_MSG_CLOSE && window) {
        wk_request_close(window);
    }
}

/* ---- Frames ---- */

bool wk_update_remote_ui(wk_remote_ui *ui)
{
    wk_desktop *desktop = &ui->desktop;
    if (!main_window(ui))
        return false;
    wk_rect damage[WK_MAX_DAMAGE];
    wk_prepare_frame(desktop);
    int32_t count = wk_list_damage(desktop->screen, damage);
    wk_compose(desktop->screen);
    for (int32_t i = 0; i < count; i++)
        wk_present(&ui->window, damage[i]);
    if (ui->cursor != desktop->cursor)
        wk_set_remote_cursor(&ui->window,
                             (wk_cursor_shape)(desktop->cursor - desktop->theme->cursors));
    ui->cursor = desktop->cursor;
    return !ui->window.connection->closed;
}
