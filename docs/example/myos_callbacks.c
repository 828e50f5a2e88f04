/* The callbacks of myos.py, filled in. Put this file in the place of scene_callbacks.c. */
#include "scene.h"

void on_add_chore(wk_widget *widget)
{
    chores_window *it = (chores_window *)widget->form;
    wk_widget *entry = &it->entry_field.widget;
    if (entry->text[0] && wk_insert_row(&it->chores_list, it->chores_list.count, entry->text)) {
        wk_select_row(&it->chores_list, it->chores_list.count - 1);
        wk_set_text(entry, "");
        wk_set_enabled(&it->remove_button.widget, true);
    }
}

void on_pick_chore(wk_widget *widget)
{
    wk_set_enabled(&((chores_window *)widget->form)->remove_button.widget, true);
}

void on_remove_chore(wk_widget *widget)
{
    wk_list *chores = &((chores_window *)widget->form)->chores_list;
    if (wk_remove_row(chores, chores->selected))
        wk_set_enabled(widget, false);
}

static void show_about(wk_widget *widget)
{
    open_about(widget->form->desktop, 90, 90);
}

void on_show_more(wk_widget *widget)
{
    static const wk_menu_item items[] = {{.text = "About", .action = show_about}, {0}};
    wk_open_menu_at(widget, 0, widget->area.height + 2, items);
}

void on_lock(wk_widget *widget)
{
    settings_window *it = (settings_window *)widget->form;
    wk_set_enabled(&it->drivers_column.widget, !it->lock_the_drivers_checkbox.checked);
}

void on_shut_down(wk_widget *widget)
{
    for (wk_window *window; (window = wk_top_window(widget->form->desktop, WK_NORMAL));)
        wk_close(window);
}

void on_chores(wk_widget *widget)
{
    open_chores(widget->form->desktop, 120, 60);
}

void on_settings(wk_widget *widget)
{
    open_settings(widget->form->desktop, 160, 90);
}

/* A port reads its real-time clock here. */
uint32_t on_time_of_day(void)
{
    return 9 * 3600 + 41 * 60;
}
