/* A dialog with a text and a row of buttons, as Python's `wsbe.open_dialog` makes it. */
#include "ui_private.h"

enum { WIDTH = 340, PADDING = 12 }; /* of its content, unless the buttons need more */

typedef struct dialog {
    wk_form form;
    wk_group column, row;
    wk_label message, spacer;
    wk_button buttons[];
} dialog;

/* The height of the text is known only once it has been laid out at its width. */
static wk_rect area_of(dialog *it)
{
    wk_window *window = &it->form.window;
    const wk_border *border = &it->form.desktop->theme->border;
    wk_lay_out(&it->form);
    window->width = wk_max(WIDTH, it->column.widget.natural_width);
    wk_size_changed(&it->form.content);
    wk_lay_out(&it->form);
    int32_t height = it->column.widget.natural_height + PADDING;
    return wk_centered(it->form.desktop->work_area, window->width + border->left + border->right,
                       height + border->top + border->bottom);
}

wk_window *wk_open_dialog(wk_desktop *desktop, const char *title, const char *text,
                          const wk_menu_item *buttons)
{
    size_t count = 0, bytes = wk_length(text) + 1;
    while (buttons[count].text)
        count++;
    dialog *it = wk_new_form(desktop, sizeof(dialog) + count * sizeof(wk_button) + bytes);
    if (!it)
        return NULL;
    it->form.window.title = title;
    it->form.window.role = WK_MODAL;
    it->form.window.fixed_size = true;

    char *copy = (char *)&it->buttons[count];
    wk_move_bytes(copy, text, bytes);
    wk_add_column(&it->form.content, &it->column, desktop->theme->gap, PADDING);
    wk_add_label(&it->column.widget, &it->message, copy);
    it->message.wraps = true;
    wk_add_row(&it->column.widget, &it->row, desktop->theme->gap, 0);
    wk_add_label(&it->row.widget, &it->spacer, "");
    it->message.widget.stretch = it->spacer.widget.stretch = 1;
    for (size_t i = 0; i < count; i++) {
        wk_add_button(&it->row.widget, &it->buttons[i], buttons[i].text, buttons[i].action);
        it->buttons[i].closes = true;
        it->buttons[i].primary = i == count - 1;
    }
    return wk_open_form(&it->form, area_of(it));
}
