/* A program of widgets: what is typed in a field is added to a console. */
#include "os.h"
#include "remote_ui.h"
#include "term_ui.h"

typedef struct notes {
    wk_form form;
    wk_group column, row;
    wk_console list;
    wk_field field;
    wk_button clear;
} notes;

static void add_note(wk_widget *field)
{
    notes *it = (notes *)field->form;
    wk_write_console(&it->list, field->text, WK_UNTIL_NUL);
    wk_write_console(&it->list, "\n", 1);
    wk_set_text(field, "");
}

static void clear_notes(wk_widget *button)
{
    wk_clear_console(&((notes *)button->form)->list);
}

static bool open_notes(wk_remote_ui *ui)
{
    notes *it = wk_new_form(&ui->desktop, sizeof *it);
    if (!it)
        return false;
    wk_add_column(&it->form.content, &it->column, 8, 8);
    wk_add_console(&it->column.widget, &it->list, 1000, NULL);
    wk_add_row(&it->column.widget, &it->row, 8, 0);
    wk_add_field(&it->row.widget, &it->field, "", NULL);
    it->field.widget.stretch = 1;
    it->field.on_submit = add_note;
    wk_add_button(&it->row.widget, &it->clear, "Clear", clear_notes);
    wk_focus(&it->field.widget);
    return wk_fill_remote_ui(ui, &it->form);
}

void program(wk_connection *connection)
{
    static wk_remote_ui ui;
    if (wk_start_remote_ui(&ui, connection, (wk_rect){400, 420, 320, 200}, "Notes") &&
        open_notes(&ui)) {
        wk_message event;
        while (wk_update_remote_ui(&ui) && wk_next_event(connection, &event, true))
            wk_feed_remote_ui(&ui, &event);
    }
    wk_stop_remote_ui(&ui);
}
