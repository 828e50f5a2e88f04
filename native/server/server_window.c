/* A client's window on the desktop: what each request does to it, and the events that go back.
 *
 * Its latest frame is either the server's copy, which Present fills, or the buffer that the client
 * has swapped in. That frame is inlaid in the window's layer, so it goes to the screen with no
 * further copy. Only where the layer is not opaque is it painted into the window's picture. */
#include "inlay.h"
#include "server_private.h"

static const char no_memory[] = "the server has no memory for it";

typedef struct served {
    wk_window window;
    wk_lease lease;
    wk_desktop *desktop;
    wk_client *client; /* NULL once the client is done with it */
    bool released;     /* whether the desktop is done with it */
    void *memory;      /* the client's buffers, as the lease describes them */
    void *copy;        /* the server's own buffer, while the frame is in that */
    wk_surface frame, stencil, inlay;
    bool was_translucent, focused;
    char title[WK_MAX_MESSAGE];
} served;

static served *served_by(wk_lease *lease)
{
    return (served *)((uintptr_t)lease - offsetof(served, lease));
}

static void tell(const served *it, wk_message_type type, int32_t first, int32_t second)
{
    wk_message message;
    wk_begin_message(&message, type, it->lease.number);
    message.numbers[1] = first;
    message.numbers[2] = second;
    if (it->client)
        wk_post(it->client, &message);
}

/* ---- Showing the frame ---- */

static bool is_translucent(const wk_window *window)
{
    return window->alpha || window->transparency;
}

static void invalidate_all(wk_window *window)
{
    wk_invalidate(window, (wk_rect){0, 0, window->width, window->height});
}

static void inlay_frame(served *it)
{
    wk_window *window = &it->window;
    wk_set_surface(&it->inlay, it->frame.pixels, wk_min(it->frame.width, window->width),
                   wk_min(it->frame.height, window->height), it->frame.pitch, WK_ARGB);
    if (!window->desktop)
        return;
    wk_rect content = wk_content_area(window);
    wk_inlay(window->desktop->screen, window->layer, it->frame.pixels ? &it->inlay : NULL,
             content.x, content.y);
}

static void prepare(wk_window *window)
{
    served *it = window->owner;
    inlay_frame(it);
    if (it->was_translucent != is_translucent(window))
        invalidate_all(window); /* The picture under an inlay is out of date. */
    it->was_translucent = is_translucent(window);
    if (it->client &&
        wk_lease_resized(&it->client->session, &it->lease, window->width, window->height))
        tell(it, WK_MSG_RESIZE, it->lease.told_width, it->lease.told_height);
}

static void paint(wk_window *window, const wk_pen *pen)
{
    const served *it = window->owner;
    wk_copy(pen->picture, pen->clip, &it->frame, 0, 0);
}

static void show(served *it, wk_rect area)
{
    wk_window *window = &it->window;
    if (!window->desktop)
        return;
    if (is_translucent(window)) {
        wk_invalidate(window, area);
        return;
    }
    area = wk_clip(area, (wk_rect){0, 0, window->width, window->height});
    wk_rect content = wk_content_area(window), opaque = wk_opaque_area(window);
    wk_touch(window->desktop->screen, window->layer,
             (wk_rect){content.x + area.x, content.y + area.y, area.width, area.height});
    /* The rows between round corners are not opaque. */
    int32_t top = opaque.y - content.y, bottom = top + opaque.height;
    wk_invalidate(window, wk_clip(area, (wk_rect){0, 0, window->width, top}));
    wk_invalidate(window, wk_clip(area, (wk_rect){0, bottom, window->width, window->height}));
}

/* Has the frame lie in other memory, and frees the copy that it was in. */
static void set_frame(served *it, void *memory, int32_t width, int32_t height, int32_t buffer)
{
    if (width != it->frame.width || height != it->frame.height)
        invalidate_all(&it->window);
    wk_give_back(it->desktop, it->copy);
    it->copy = NULL;
    wk_view_buffer(&it->frame, &it->stencil, memory, width, height, buffer);
    inlay_frame(it);
}

static void copy_stencil(const wk_surface *to, wk_rect area, const wk_surface *from)
{
    wk_box box = wk_part(from, &area);
    for (int32_t y = box.top; y < box.bottom; y++)
        wk_move_bytes(wk_rows_at(to, box.left, y).first, wk_rows_at(from, box.left, y).first,
                      2 * (size_t)(box.right - box.left));
}

/* Has the frame lie in a copy of some size, which keeps what fits. */
static bool own_frame(served *it, int32_t width, int32_t height)
{
    if (it->copy && width == it->frame.width && height == it->frame.height)
        return true;
    void *copy = wk_take(it->desktop, wk_memory_bytes(width, height, 1));
    if (!copy)
        return false;
    wk_surface frame, stencil;
    wk_rect whole = {0, 0, width, height};
    wk_view_buffer(&frame, &stencil, copy, width, height, 0);
    wk_fill(&frame, whole, 0);
    wk_fill(&stencil, whole, 0);
    wk_copy(&frame, whole, &it->frame, 0, 0);
    copy_stencil(&stencil, whole, &it->stencil);
    set_frame(it, copy, width, height, 0);
    it->copy = copy;
    return true;
}

static const char *present(served *it, wk_rect area, bool with_stencil)
{
    const wk_lease *lease = &it->lease;
    if (!own_frame(it, lease->width, lease->height))
        return no_memory;
    wk_surface picture, stencil;
    wk_view_buffer(&picture, &stencil, it->memory, lease->width, lease->height, lease->back);
    wk_copy(&it->frame, area, &picture, 0, 0);
    if (with_stencil)
        copy_stencil(&it->stencil, area, &stencil);
    show(it, area);
    return "";
}

/* ---- Events ---- */

static void pass_mouse(const served *it, const wk_event *event)
{
    static const uint8_t actions[] = {
        [WK_MOUSE_OVER] = WK_ACTION_OVER, [WK_MOUSE_OUT] = WK_ACTION_OUT,
        [WK_MOUSE_MOVE] = WK_ACTION_MOVE, [WK_MOUSE_DOWN] = WK_ACTION_DOWN,
        [WK_MOUSE_UP] = WK_ACTION_UP,     [WK_CLICK] = WK_ACTION_CLICK,
        [WK_WHEEL] = WK_ACTION_WHEEL,     [WK_DOUBLE_CLICK] = WK_ACTION_DOUBLE_CLICK};
    wk_message message;
    wk_begin_message(&message, WK_MSG_MOUSE, it->lease.number);
    message.mouse.action = actions[event->kind];
    message.mouse.x = event->x;
    message.mouse.y = event->y;
    if ((uint32_t)event->x < (uint32_t)wk_min(it->stencil.width, it->window.width) &&
        (uint32_t)event->y < (uint32_t)wk_min(it->stencil.height, it->window.height))
        message.mouse.stencil = WK_AT(uint16_t, wk_rows_at(&it->stencil, event->x, event->y).first);
    message.mouse.buttons = it->desktop->buttons & 31;
    message.mouse.button = event->button;
    message.mouse.notches = event->wheel;
    message.mouse.sideways = event->hwheel;
    wk_post(it->client, &message);
}

static void pass_key(const served *it, const wk_keyboard *keyboard)
{
    char *typed = it->client->server->typed[keyboard->key];
    if (keyboard->down)
        wk_move_bytes(typed, keyboard->text, sizeof keyboard->text);
    wk_message message;
    wk_begin_message(&message, WK_MSG_KEY, it->lease.number);
    message.key.down = keyboard->down;
    message.key.repeat = keyboard->repeat;
    message.key.modifiers = keyboard->modifiers;
    message.texts[0] = wk_key_name(keyboard->key);
    message.texts[1] = typed;
    wk_post(it->client, &message);
}

static bool handle(wk_window *window, const wk_event *event)
{
    served *it = window->owner;
    if (!it->client)
        return false;
    if (event->kind <= WK_WHEEL) {
        pass_mouse(it, event);
    } else if (event->kind == WK_KEY_PRESS || event->kind == WK_KEY_RELEASE) {
        pass_key(it, event->keyboard);
    } else if (event->kind == WK_ACTIVATED || event->kind == WK_DEACTIVATED) {
        it->focused = event->kind == WK_ACTIVATED;
        tell(it, WK_MSG_FOCUS, it->focused, 0);
    } else if (event->kind == WK_CLOSE_REQUEST) {
        tell(it, WK_MSG_CLOSE, 0, 0);
    }
    return true;
}

/* ---- Memory ---- */

static void *take_memory(wk_client *client)
{
    const wk_session *session = &client->session;
    if (session->brings_memory) {
        const wk_channel *channel = client->channel;
        return channel->map ? channel->map(client->peer, session->key, session->memory_bytes)
                            : NULL;
    }
    /* What the heap held before is not for this client to show, or to read through its stencil. */
    void *memory = wk_take(client->server->desktop, session->memory_bytes);
    if (memory)
        wk_zero(memory, session->memory_bytes);
    return memory;
}

static const char *why_no_memory(const wk_client *client)
{
    return client->session.brings_memory ? "the server cannot map this memory" : no_memory;
}

static void free_memory(wk_client *client, void *memory, bool shared, size_t bytes)
{
    if (shared)
        client->channel->unmap(client->peer, memory, bytes);
    else
        wk_give_back(client->server->desktop, memory);
}

static void free_leased_memory(served *it)
{
    const wk_lease *lease = &it->lease;
    size_t bytes = wk_memory_bytes(lease->width, lease->height, lease->buffers);
    free_memory(it->client, it->memory, lease->shared, bytes);
}

static const char *attach(served *it)
{
    const wk_session *session = &it->client->session;
    void *memory = take_memory(it->client);
    if (!memory)
        return why_no_memory(it->client);
    /* The screen changes only at the next frame, so one that lies in the old memory is copied. */
    if (it->lease.swapped && !own_frame(it, it->frame.width, it->frame.height)) {
        free_memory(it->client, memory, session->brings_memory, session->memory_bytes);
        return no_memory;
    }
    free_leased_memory(it);
    it->memory = memory;
    return "";
}

/* ---- Opening and closing. A window is freed when its client and the desktop are done. ---- */

static void note_keys(wk_client *client)
{
    const wk_desktop *desktop = client->server->desktop;
    const wk_window *active = desktop->active;
    bool is_own = active && active->handle == handle && ((served *)active->owner)->client == client;
    wk_note_keys(&client->session, desktop->press_count, active && !is_own);
}

static void release(wk_window *window)
{
    served *it = window->owner;
    it->released = true;
    if (it->focused) /* The desktop takes a popup off the screen without a word. */
        tell(it, WK_MSG_FOCUS, false, 0);
    tell(it, WK_MSG_CLOSE, 0, 0);
    if (!it->client)
        wk_give_back(it->desktop, it);
}

void wk_destroy_client_window(wk_client *client, wk_lease *lease)
{
    served *it = served_by(lease);
    note_keys(client);
    it->frame.pixels = NULL;
    it->frame.width = it->stencil.width = 0;
    inlay_frame(it);
    wk_give_back(it->desktop, it->copy);
    free_leased_memory(it);
    wk_end_lease(&client->session, lease);
    it->client = NULL;
    if (it->released)
        wk_give_back(it->desktop, it);
    else
        wk_close(&it->window);
}

static void set_title(served *it, const char *title)
{
    size_t size = 0;
    for (; title[size]; size++)
        it->title[size] = (uint8_t)title[size] < ' ' || title[size] == 0x7F ? ' ' : title[size];
    it->title[size] = 0;
    wk_set_title(&it->window, it->title);
}

/* Sets what a new window is, and returns the area of its frame. */
static wk_rect describe(served *it, const wk_session *session)
{
    wk_window *window = &it->window;
    const wk_desktop *desktop = it->desktop;
    window->owner = it;
    window->paint = paint;
    window->handle = handle;
    window->prepare = prepare;
    window->release = release;
    window->opens_behind = !session->may_take_keys;
    it->frame.format = WK_ARGB;
    it->lease.number = session->request.window;
    it->lease.told_width = session->area.width;
    it->lease.told_height = session->area.height;
    set_title(it, session->request.texts[0]);
    if (session->request.type == WK_MSG_POPUP) {
        wk_window *parent = window->parent = &served_by(session->lease)->window;
        window->role = WK_POPUP;
        window->frameless = true;
        return wk_popup_area(session, parent->area.x + wk_border_of(parent)->left,
                             parent->area.y + wk_border_of(parent)->top, desktop->width,
                             desktop->height);
    }
    window->frameless = !session->request.create.decorated;
    const wk_border *border = &desktop->theme->border;
    int32_t across = window->frameless ? 0 : border->left + border->right;
    int32_t down = window->frameless ? 0 : border->top + border->bottom;
    const wk_rect *area = &session->area;
    return (wk_rect){area->x, area->y, area->width + across, area->height + down};
}

static const char *open_window(wk_client *client)
{
    wk_session *session = &client->session;
    note_keys(client);
    void *memory = take_memory(client);
    if (!memory)
        return why_no_memory(client);
    const wk_window *owner = session->lease ? &served_by(session->lease)->window : NULL;
    bool owner_is_away = owner && (!owner->desktop || owner->minimized);
    served *it = owner_is_away ? NULL : wk_take(client->server->desktop, sizeof *it);
    if (it) {
        wk_zero(it, sizeof *it);
        it->desktop = client->server->desktop;
        it->client = client;
        it->memory = memory;
        if (wk_open(it->desktop, &it->window, describe(it, session))) {
            wk_request_done(session, &it->lease);
            if (owner && !session->may_take_keys) /* A popup would lie over the user's window. */
                wk_close(&it->window);
            return "";
        }
    }
    wk_give_back(client->server->desktop, it);
    free_memory(client, memory, session->brings_memory, session->memory_bytes);
    if (!owner_is_away)
        return no_memory;
    wk_explain(session->reason, "window # is not on the screen, so it has no popups",
               session->lease->number, 0, 0);
    return session->reason;
}

/* ---- Requests ---- */

static void post_measures(wk_client *client)
{
    const wk_desktop *desktop = client->server->desktop;
    wk_message message;
    wk_begin_message(&message, WK_MSG_MEASURES, desktop->theme->border.left);
    message.measures.top = desktop->theme->border.top;
    message.measures.right = desktop->theme->border.right;
    message.measures.bottom = desktop->theme->border.bottom;
    message.measures.screen_width = desktop->width;
    message.measures.screen_height = desktop->height;
    wk_post(client, &message);
}

static const char *change(served *it, const wk_session *session)
{
    const wk_message *request = &session->request;
    wk_window *window = &it->window;
    switch (request->type) {
    case WK_MSG_ATTACH:
        return attach(it);
    case WK_MSG_PRESENT:
        return present(it, session->area, request->present.stencil);
    case WK_MSG_SWAP:
        set_frame(it, it->memory, it->lease.width, it->lease.height, it->lease.back);
        show(it, session->area);
        break;
    case WK_MSG_WRITE:
        wk_move_bytes((uint8_t *)it->memory + request->write.offset, request->data,
                      request->data_size);
        break;
    case WK_MSG_MOVE:
        wk_place_window(window, (wk_rect){request->move.x, request->move.y, window->area.width,
                                          window->area.height});
        break;
    case WK_MSG_SET_TITLE:
        set_title(it, request->texts[0]);
        break;
    case WK_MSG_SET_CURSOR:
        window->cursor = (wk_cursor_shape)request->set.value;
        break;
    case WK_MSG_SET_ALPHA:
        window->alpha = request->set.value;
        wk_set_transparency(window, window->transparency); /* This describes the layer anew. */
        invalidate_all(window);
        break;
    default:
        break;
    }
    return "";
}

const char *wk_do_request(wk_client *client)
{
    wk_session *session = &client->session;
    switch (session->request.type) {
    case WK_MSG_CREATE:
    case WK_MSG_POPUP:
        return open_window(client);
    case WK_MSG_MEASURE:
        post_measures(client);
        return "";
    case WK_MSG_DESTROY:
        wk_destroy_client_window(client, session->lease);
        return "";
    default:
        break;
    }
    const char *refusal = change(served_by(session->lease), session);
    if (!*refusal)
        wk_request_done(session, NULL);
    return refusal;
}
