/* The callbacks of myos.py, filled in. Put this file in the place of scene_callbacks.c. */
#include "scene.h"

/* ---- Chores. A list copies nothing, so each window gets memory for its own. ---- */

enum { MOST_CHORES = 64, CHORE_LENGTH = 40 };

typedef struct chore_store {
    const char *items[MOST_CHORES];
    char texts[MOST_CHORES][4 * CHORE_LENGTH + 1]; /* one that is empty is free */
} chore_store;

/* The first change copies the chores that the window was opened with. */
static chore_store *store_of(chores_window *it)
{
    chore_store *store = it->form.memory;
    if (!store && (store = wk_form_memory(&it->form, sizeof *store))) {
        for (int32_t row = 0; row < it->chores_list.count; row++)
            store->items[row] = it->chores_list.items[row];
    }
    return store;
}

static void copy_characters(char *to, const char *from, int count)
{
    while (*from && ((*from & 0xC0) == 0x80 || count-- > 0))
        *to++ = *from++;
    *to = 0;
}

void on_add_chore(wk_widget *widget)
{
    chores_window *it = (chores_window *)widget->form;
    chore_store *store = store_of(it);
    wk_widget *entry = &it->entry_field.widget;
    int32_t count = it->chores_list.count, free = 0;
    if (!store || !entry->text[0] || count == MOST_CHORES)
        return;
    while (store->texts[free][0])
        free++;
    copy_characters(store->texts[free], entry->text, CHORE_LENGTH);
    store->items[count] = store->texts[free];
    wk_set_items(&it->chores_list, store->items, count + 1);
    wk_select_row(&it->chores_list, count);
    wk_set_text(entry, "");
    wk_set_enabled(&it->remove_button.widget, true);
}

void on_pick_chore(wk_widget *widget)
{
    wk_set_enabled(&((chores_window *)widget->form)->remove_button.widget, true);
}

void on_remove_chore(wk_widget *widget)
{
    chores_window *it = (chores_window *)widget->form;
    chore_store *store = store_of(it);
    wk_list *list = &it->chores_list;
    if (!store || list->selected < 0)
        return;
    for (int i = 0; i < MOST_CHORES; i++) {
        if (store->items[list->selected] == store->texts[i])
            store->texts[i][0] = 0;
    }
    for (int32_t row = list->selected; row < list->count - 1; row++)
        store->items[row] = store->items[row + 1];
    wk_set_items(list, store->items, list->count - 1);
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

/* ---- The rest ---- */

void on_lock(wk_widget *widget)
{
    settings_window *it = (settings_window *)widget->form;
    wk_set_enabled(&it->drivers_column.widget, !it->lock_the_drivers_checkbox.checked);
}

void on_shut_down(wk_widget *widget)
{
    for (wk_window *window = widget->form->desktop->top; window;) {
        wk_window *below = window->below;
        if (window->role == WK_NORMAL)
            wk_close(window);
        window = below;
    }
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
