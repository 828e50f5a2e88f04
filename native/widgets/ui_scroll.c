/* What all widgets that scroll share, their bars, and a view that scrolls any widget.
 * ui_rules_scrolling.c has the arithmetic. */
#include "ui_private.h"

static int32_t start_along(const wk_rect *area, int axis)
{
    return axis ? area->y : area->x;
}

static int32_t length_along(const wk_rect *area, int axis)
{
    return axis ? area->height : area->width;
}

static int64_t nearest(const wk_scroller *scroller, int axis, int64_t offset)
{
    return wk_nearest_offset(offset, scroller->extent[axis],
                             length_along(&scroller->viewport, axis));
}

static bool scroll_to(wk_scroller *scroller, int64_t x, int64_t y)
{
    wk_lay_out(scroller->widget.form);
    x = nearest(scroller, 0, x);
    y = nearest(scroller, 1, y);
    if (x == scroller->offset[0] && y == scroller->offset[1])
        return false;
    scroller->offset[0] = x;
    scroller->offset[1] = y;
    scroller->widget.form->unarranged = true;
    wk_redraw_part(&scroller->widget, scroller->viewport);
    return true;
}

bool wk_scroll_to(wk_scroller *scroller, int64_t x, int64_t y)
{
    bool has_moved = scroll_to(scroller, x, y);
    if (scroller->scrolled)
        scroller->scrolled(&scroller->widget, y);
    return has_moved;
}

/* With Shift it scrolls sideways. At its end, it leaves the wheel to what is around it. */
bool wk_handle_wheel(wk_widget *widget, const wk_event *event)
{
    wk_scroller *scroller = (wk_scroller *)widget;
    if (event->kind != WK_WHEEL)
        return false;
    int64_t step = WK_LINES_A_NOTCH * scroller->line_height;
    bool turned = event->keyboard->modifiers & WK_SHIFT;
    return wk_scroll_to(scroller,
                        scroller->offset[0] + step * (turned ? event->wheel : event->hwheel),
                        scroller->offset[1] + step * (turned ? event->hwheel : event->wheel));
}

/* ---- A bar: a thumb that slides along a gutter ---- */

static wk_scroller *scroller_of(const wk_scroll_bar *bar)
{
    return (wk_scroller *)bar->widget.parent;
}

static int axis_of(const wk_scroll_bar *bar)
{
    return bar == &scroller_of(bar)->bars[1];
}

static void scroll_along(const wk_scroll_bar *bar, int64_t to)
{
    wk_scroller *scroller = scroller_of(bar);
    int axis = axis_of(bar);
    wk_scroll_to(scroller, axis ? scroller->offset[0] : to, axis ? to : scroller->offset[1]);
}

static bool handle_thumb(wk_widget *thumb, const wk_event *event)
{
    wk_scroll_bar *bar = (wk_scroll_bar *)thumb->parent;
    int axis = axis_of(bar);
    int32_t pointer = axis ? event->y : event->x;
    if (event->kind == WK_MOUSE_DOWN)
        bar->held_at = pointer - start_along(&thumb->area, axis);
    if (event->kind == WK_MOUSE_MOVE && wk_has_mouse(thumb) &&
        thumb->form->desktop->buttons & WK_LEFT) {
        const wk_rect *gutter = &bar->widget.area;
        int32_t start = pointer - bar->held_at - start_along(gutter, axis);
        int64_t extent = scroller_of(bar)->extent[axis];
        scroll_along(bar, wk_offset_at_thumb(start, extent, length_along(gutter, axis)));
    }
    return event->kind == WK_MOUSE_DOWN || event->kind == WK_MOUSE_MOVE;
}

/* A press beside the thumb scrolls by a page. Clicks are taken, as they are not on the content. */
static bool handle_bar(wk_widget *widget, const wk_event *event)
{
    const wk_scroll_bar *bar = (wk_scroll_bar *)widget;
    int axis = axis_of(bar);
    if (event->kind == WK_MOUSE_DOWN && event->button == WK_LEFT) {
        bool is_before = (axis ? event->y : event->x) < start_along(&bar->thumb.area, axis);
        int32_t page = length_along(&widget->area, axis);
        scroll_along(bar, scroller_of(bar)->offset[axis] + (is_before ? -page : page));
    }
    return event->kind == WK_MOUSE_DOWN || event->kind == WK_CLICK ||
           event->kind == WK_DOUBLE_CLICK;
}

static void arrange_bar(wk_widget *widget)
{
    wk_scroll_bar *bar = (wk_scroll_bar *)widget;
    const wk_scroller *scroller = scroller_of(bar);
    const wk_rect *area = &widget->area;
    int axis = axis_of(bar);
    wk_span span =
        wk_thumb_span(scroller->offset[axis], scroller->extent[axis], length_along(area, axis));
    if (axis)
        wk_place_widget(&bar->thumb,
                        (wk_rect){area->x, area->y + span.start, area->width, span.length});
    else
        wk_place_widget(&bar->thumb,
                        (wk_rect){area->x + span.start, area->y, span.length, area->height});
}

static void paint_bar(wk_widget *widget, const wk_pen *pen)
{
    wk_claim(pen, widget->area);
    wk_box_kind kind = widget->first ? WK_BOX_GUTTER : WK_BOX_THUMB;
    wk_draw_box(widget, pen, widget->area, kind, wk_widget_state(widget));
}

/* ---- Any widget that scrolls ---- */

void wk_measure_scroller(wk_widget *widget)
{
    widget->natural_width = 64;
    widget->natural_height = 48;
}

void wk_arrange_scroller(wk_scroller *scroller, int32_t margin, int64_t across, int64_t down)
{
    wk_rect inside = wk_inset(&scroller->widget.area, margin, margin);
    int32_t bar = wk_look_of(&scroller->widget)->scroll_bar;
    int32_t height = wk_viewport(inside, bar, inside.height, across, down).height;
    wk_rect view = wk_viewport(inside, bar, height, across, down);
    if (!wk_same_rect(&view, &scroller->viewport) || across != scroller->extent[0] ||
        down != scroller->extent[1])
        wk_redraw(&scroller->widget);
    wk_set_rect(&scroller->viewport, view);
    scroller->extent[0] = across;
    scroller->extent[1] = down;
    for (int axis = 0; axis < 2; axis++)
        scroller->offset[axis] = nearest(scroller, axis, scroller->offset[axis]);

    wk_rect under = {view.x, view.y + view.height, view.width, inside.height - view.height};
    wk_rect beside = {view.x + view.width, view.y, inside.width - view.width, view.height};
    wk_place_widget(&scroller->bars[0].widget, under);
    wk_place_widget(&scroller->bars[1].widget, beside);
}

void wk_add_scroller(wk_widget *parent, wk_scroller *scroller, const wk_widget_kind *kind)
{
    static const wk_widget_kind bar_kind = {
        .paint = paint_bar, .handle = handle_bar, .arrange = arrange_bar};
    static const wk_widget_kind thumb_kind = {
        .paint = paint_bar, .handle = handle_thumb, .shows_mouse = true};
    wk_add_widget(parent, &scroller->widget, kind);
    scroller->widget.stretch = 1;
    scroller->line_height = wk_theme_of(parent)->font->height;
    for (wk_scroll_bar *bar = scroller->bars; bar < scroller->bars + 2; bar++) {
        wk_add_widget(&scroller->widget, &bar->widget, &bar_kind);
        wk_add_widget(&bar->widget, &bar->thumb, &thumb_kind);
    }
}

/* ---- A scroll view. Its `inside` is as large as the viewport, and cuts the content off. ---- */

static void arrange_view(wk_widget *widget)
{
    wk_scroll_view *view = (wk_scroll_view *)widget;
    const wk_widget *content = view->inside.first;
    wk_arrange_scroller(&view->scroller, 0, content ? wk_wanted_width(content) : 0,
                        content ? wk_wanted_height(content) : 0);
    wk_place_widget(&view->inside, view->scroller.viewport);
}

static void arrange_inside(wk_widget *inside)
{
    const wk_scroller *scroller = (wk_scroller *)inside->parent;
    const wk_rect *view = &inside->area;
    wk_rect whole = {view->x - (int32_t)scroller->offset[0], view->y - (int32_t)scroller->offset[1],
                     wk_max((int32_t)scroller->extent[0], view->width),
                     wk_max((int32_t)scroller->extent[1], view->height)};
    if (inside->first)
        wk_place_widget(inside->first, whole);
}

static int64_t offset_showing(const wk_scroller *scroller, int axis, const wk_rect *area)
{
    int64_t offset = scroller->offset[axis];
    int64_t start = offset + start_along(area, axis) - start_along(&scroller->viewport, axis);
    return wk_offset_showing(offset, length_along(&scroller->viewport, axis), start,
                             start + length_along(area, axis));
}

static bool handle_view(wk_widget *widget, const wk_event *event)
{
    wk_scroller *scroller = (wk_scroller *)widget;
    if (event->kind != WK_REVEAL_FOCUS)
        return wk_handle_wheel(widget, event);
    wk_lay_out(widget->form); /* A view within this one may just have scrolled. */
    const wk_rect *area = &widget->form->focus->area;
    wk_scroll_to(scroller, offset_showing(scroller, 0, area), offset_showing(scroller, 1, area));
    return false;
}

static void paint_view(wk_widget *widget, const wk_pen *pen)
{
    wk_claim(pen, widget->area); /* It takes the wheel anywhere within it. */
}

void wk_add_scroll_view(wk_widget *parent, wk_scroll_view *view)
{
    static const wk_widget_kind kind = {
        .paint = paint_view,
        .handle = handle_view,
        .measure = wk_measure_scroller,
        .arrange = arrange_view,
    };
    static const wk_widget_kind inside_kind = {.arrange = arrange_inside};
    wk_add_scroller(parent, &view->scroller, &kind);
    wk_add_widget(&view->scroller.widget, &view->inside, &inside_kind);
}
