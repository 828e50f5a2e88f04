/* Rows and columns. Along the line that its children make, we speak of length; across it, of
 * thickness. */
#include "ui_private.h"

static int32_t wanted_length(const wk_group *group, const wk_widget *child)
{
    return group->is_column ? wk_wanted_height(child) : wk_wanted_width(child);
}

void wk_measure_group(wk_widget *widget)
{
    const wk_group *group = (wk_group *)widget;
    int32_t length = 0, thickness = 0;
    for (const wk_widget *child = widget->first; child; child = child->next) {
        length += wanted_length(group, child) + (child->next ? group->gap : 0);
        int32_t wanted = group->is_column ? wk_wanted_width(child) : wk_wanted_height(child);
        thickness = wk_max(thickness, wanted);
    }
    widget->natural_width = (group->is_column ? thickness : length) + 2 * group->padding;
    widget->natural_height = (group->is_column ? length : thickness) + 2 * group->padding;
}

/* Leaves each child's length in its `share`. */
static void find_lengths(const wk_group *group, int32_t room)
{
    wk_share *sharing = NULL;
    for (wk_widget *child = group->widget.first; child; child = child->next) {
        child->share.length = wanted_length(group, child);
        child->share.weight = child->stretch;
        room -= child->next ? group->gap : 0;
        if (child->stretch) {
            child->share.next = sharing;
            sharing = &child->share;
        } else {
            room -= child->share.length;
        }
    }
    wk_share_room(sharing, room);
}

void wk_arrange_group(wk_widget *widget)
{
    const wk_group *group = (wk_group *)widget;
    wk_rect place = wk_inset(&widget->area, group->padding, group->padding);
    int32_t *start = group->is_column ? &place.y : &place.x;
    int32_t *length = group->is_column ? &place.height : &place.width;
    find_lengths(group, *length);
    for (wk_widget *child = widget->first; child; child = child->next) {
        *length = child->share.length;
        wk_place_widget(child, place);
        *start += *length + group->gap;
    }
}

static const wk_widget_kind group_kind = {.measure = wk_measure_group, .arrange = wk_arrange_group};

void wk_add_row(wk_widget *parent, wk_group *row, int32_t gap, int32_t padding)
{
    wk_add_widget(parent, &row->widget, &group_kind);
    row->gap = gap;
    row->padding = padding;
}

void wk_add_column(wk_widget *parent, wk_group *column, int32_t gap, int32_t padding)
{
    wk_add_row(parent, column, gap, padding);
    column->is_column = true;
}
