/* The widgets of ui.h in a client's window.
 *
 * The client runs a small desktop of its own, whose screen is its window. One form fills that, and
 * menus and dialogs open over the form, within the window:
 *
 *     wk_start_remote_ui(&ui, connection, (wk_rect){80, 60, 200, 100}, "Hello");
 *     hello *it = wk_new_form(&ui.desktop, sizeof *it);
 *     ...add widgets...
 *     wk_fill_remote_ui(&ui, &it->form);
 *     while (wk_update_remote_ui(&ui) && wk_next_event(connection, &event, true))
 *         wk_feed_remote_ui(&ui, &event);
 */
#ifndef WK_REMOTE_UI_H
#define WK_REMOTE_UI_H

#include "remote.h"
#include "ui.h"

#ifdef __cplusplus
extern "C" {
#endif

/* You own this struct. It starts zeroed, and must not be moved. */
typedef struct wk_remote_ui {
    wk_remote window;
    wk_desktop desktop;

    /* The library's own. */
    wk_policy policy;
    uint32_t serial; /* of the form's window */
    const wk_cursor *cursor;
    uint32_t now_ms;
} wk_remote_ui;

/* Opens a window, as wk_open_remote does, with a desktop in the exported theme. */
bool wk_start_remote_ui(wk_remote_ui *ui, wk_connection *connection, wk_rect area,
                        const char *title);
/* Opens a form so that it fills the window. If it cannot, it frees the form. */
bool wk_fill_remote_ui(wk_remote_ui *ui, wk_form *form);
/* Takes an event of `ui->window`. */
void wk_feed_remote_ui(wk_remote_ui *ui, const wk_message *event);
/* Paints and presents what has changed. False once the form, or the connection, has closed. */
bool wk_update_remote_ui(wk_remote_ui *ui);
void wk_stop_remote_ui(wk_remote_ui *ui);

#ifdef __cplusplus
}
#endif

#endif
