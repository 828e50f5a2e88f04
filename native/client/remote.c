/* A client's requests, replies and events. All that the server sends goes into one inbox. A reply
 * is cut out of it, wherever it lies, and the events stay there until they are asked for. */
#include "remote.h"
#include "wm_private.h"

enum { FIRST_INBOX = 4096 };

/* The first reason for a closed connection is the one that is kept. */
static bool fail(wk_connection *connection, const char *reason, bool for_good)
{
    if (connection->closed)
        return false;
    size_t size = 0;
    for (; reason[size] && size < WK_REASON_BYTES - 1; size++)
        connection->reason[size] = reason[size];
    connection->reason[size] = 0;
    connection->closed = for_good;
    return false;
}

/* ---- The inbox ---- */

static bool make_room(wk_connection *it)
{
    size_t size = it->end - it->start;
    uint8_t *inbox = it->inbox;
    if (size >= it->capacity / 2) {
        size_t capacity = it->capacity ? 2 * it->capacity : FIRST_INBOX;
        inbox = it->allocator->take(it->allocator->context, capacity);
        if (!inbox)
            return fail(it, "there is no memory for the events that have come", true);
        it->capacity = capacity;
    }
    if (size)
        wk_move_bytes(inbox, it->inbox + it->start, size);
    if (it->inbox && it->inbox != inbox)
        it->allocator->give_back(it->allocator->context, it->inbox);
    it->inbox = inbox;
    it->start = 0;
    it->end = size;
    return true;
}

/* Reads the message that lies `skipped` bytes into the inbox, and returns its size or 0. */
static size_t peek(wk_connection *it, size_t skipped, wk_message *message, bool wait)
{
    while (!it->closed) {
        size_t at = it->start + skipped;
        int32_t size = wk_read_message(message, it->inbox + at, it->end - at, it->reason);
        it->closed = size < 0;
        if (size > 0 && message->type == WK_MSG_GOODBYE)
            return fail(it, *message->texts[0] ? message->texts[0] : "the server has closed", true);
        if (size > WK_MAX_MESSAGE)
            return fail(it, "the server sent a request", true);
        if (size)
            return it->closed ? 0 : (size_t)size;
        if (it->end == it->capacity && !make_room(it))
            return 0;
        const wk_transport *transport = it->transport;
        size = transport->receive(transport->context, it->inbox + it->end, it->capacity - it->end,
                                  wait);
        if (size < 0)
            return fail(it, "the server has gone", true);
        if (size == 0 && !wait)
            return 0;
        it->end += (size_t)size;
    }
    return 0;
}

static void cut_out(wk_connection *it, size_t skipped, size_t size)
{
    uint8_t *at = it->inbox + it->start + skipped;
    it->end -= size;
    wk_move_bytes(at, at + size, it->end - it->start - skipped);
}

/* ---- Requests ---- */

static bool post(wk_connection *it, const wk_message *message)
{
    size_t size = wk_write_message(message, it->outbox, sizeof it->outbox);
    if (!size)
        return fail(it, "the title is too long", false);
    if (!it->closed && it->transport->send(it->transport->context, it->outbox, size))
        return true;
    wk_message left; /* What is left to read may say why. */
    for (size_t skipped = 0; (size = peek(it, skipped, &left, false));)
        skipped += size;
    return fail(it, "the server has gone", true);
}

/* Sends a request, and waits for its reply. `message` is used up. */
static bool request(wk_connection *it, wk_message *message)
{
    if (!post(it, message))
        return false;
    for (size_t skipped = 0, size; (size = peek(it, skipped, message, true));) {
        if (message->type == WK_MSG_REPLY) {
            const char *refusal = message->texts[0];
            bool done = !*refusal;
            if (!done)
                fail(it, refusal, false);
            cut_out(it, skipped, size);
            return done;
        }
        if (message->type == WK_MSG_MEASURES)
            wk_move_bytes(&it->measures, &message->measures, sizeof it->measures);
        skipped += size;
    }
    return false;
}

static bool ask(wk_remote *window, wk_message_type type, int32_t first, int32_t second,
                const char *text)
{
    wk_message message;
    wk_begin_message(&message, type, window->number);
    message.numbers[1] = first;
    message.numbers[2] = second;
    message.texts[0] = text;
    return window->connection && request(window->connection, &message);
}

bool wk_connect(wk_connection *connection, const wk_transport *transport,
                const wk_allocator *allocator)
{
    wk_zero(connection, sizeof *connection);
    connection->transport = transport;
    connection->allocator = allocator;
    wk_message hello, measure;
    wk_begin_message(&hello, WK_MSG_HELLO, WK_PROTOCOL);
    wk_begin_message(&measure, WK_MSG_MEASURE, 0);
    return make_room(connection) && request(connection, &hello) && request(connection, &measure);
}

void wk_disconnect(wk_connection *connection)
{
    wk_message goodbye;
    wk_begin_message(&goodbye, WK_MSG_GOODBYE, 0);
    post(connection, &goodbye);
    fail(connection, "the connection is closed", true);
    while (connection->windows)
        wk_close_remote(connection->windows);
    if (connection->inbox)
        connection->allocator->give_back(connection->allocator->context, connection->inbox);
    connection->inbox = NULL;
}

/* ---- Windows and their memory ---- */

static void free_memory(const wk_connection *it, void *memory, size_t bytes)
{
    if (memory && it->transport->share)
        it->transport->unshare(it->transport->context, memory, bytes);
    else if (memory)
        it->allocator->give_back(it->allocator->context, memory);
}

static size_t bytes_of(const wk_remote *window)
{
    return wk_memory_bytes(window->picture.width, window->picture.height, window->buffers);
}

/* Makes a request that brings new memory. If it is refused, the window keeps what it has. */
static bool request_with_memory(wk_connection *it, wk_remote *window, wk_message *message,
                                int32_t width, int32_t height)
{
    const wk_transport *transport = it->transport;
    if (wk_min(width, height) < 1 || wk_max(width, height) > WK_MAX_SIDE)
        return fail(it, "each side of a window must be from 1 to 4096", false);
    if (!wk_write_message(message, it->outbox, sizeof it->outbox))
        return fail(it, "the title is too long", false); /* The server must not get the memory. */
    wk_message kind;
    wk_begin_message(&kind, WK_MSG_MEMORY, transport->share != NULL);
    int32_t buffers = kind.memory.buffers = transport->share && window->double_buffered ? 2 : 1;
    size_t bytes = wk_memory_bytes(width, height, buffers);
    void *memory = transport->share ? transport->share(transport->context, bytes, &kind.memory.key)
                                    : it->allocator->take(it->allocator->context, bytes);
    if (!memory)
        return fail(it, "there is no memory for the window", false);
    if (!request(it, &kind) || !request(it, message)) {
        free_memory(it, memory, bytes);
        return false;
    }
    free_memory(it, window->memory, bytes_of(window));
    window->memory = memory;
    window->buffers = buffers;
    window->back = 0;
    wk_view_buffer(&window->picture, &window->stencil, memory, width, height, 0);
    if (!transport->share) {
        wk_fill(&window->picture, (wk_rect){0, 0, width, height}, 0);
        wk_fill(&window->stencil, (wk_rect){0, 0, width, height}, 0);
    }
    return true;
}

static bool open_window(wk_connection *it, wk_remote *window, wk_message *message, wk_rect area)
{
    if (window->connection)
        return fail(it, "the window is open already", false);
    window->number = message->window = ++it->last_number;
    if (!request_with_memory(it, window, message, area.width, area.height))
        return false;
    window->connection = it;
    window->next = it->windows;
    it->windows = window;
    return true;
}

bool wk_open_remote(wk_connection *connection, wk_remote *window, wk_rect area, const char *title)
{
    wk_message message;
    wk_begin_message(&message, WK_MSG_CREATE, 0);
    message.create.x = area.x;
    message.create.y = area.y;
    message.create.width = area.width;
    message.create.height = area.height;
    message.create.decorated = !window->frameless;
    message.texts[0] = title ? title : "";
    return open_window(connection, window, &message, area);
}

bool wk_open_remote_popup(wk_remote *owner, wk_remote *window, wk_rect area)
{
    wk_message message;
    wk_begin_message(&message, WK_MSG_POPUP, 0);
    message.popup.owner = owner->number;
    message.popup.x = area.x;
    message.popup.y = area.y;
    message.popup.width = area.width;
    message.popup.height = area.height;
    return owner->connection && open_window(owner->connection, window, &message, area);
}

void wk_close_remote(wk_remote *window)
{
    if (!window->connection)
        return;
    if (!window->connection->closed)
        ask(window, WK_MSG_DESTROY, 0, 0, "");
    wk_remote **link = &window->connection->windows;
    while (*link != window)
        link = &(*link)->next;
    *link = window->next;
    free_memory(window->connection, window->memory, bytes_of(window));
    window->connection = NULL;
    window->memory = NULL;
    window->picture.width = window->stencil.width = 0; /* Drawing on them now does nothing. */
}

bool wk_move_remote(wk_remote *window, int32_t x, int32_t y)
{
    return ask(window, WK_MSG_MOVE, x, y, "");
}

bool wk_set_remote_title(wk_remote *window, const char *title)
{
    return ask(window, WK_MSG_SET_TITLE, 0, 0, title ? title : "");
}

bool wk_set_remote_cursor(wk_remote *window, wk_cursor_shape shape)
{
    return ask(window, WK_MSG_SET_CURSOR, (int32_t)shape, 0, "");
}

bool wk_set_remote_alpha(wk_remote *window, bool alpha)
{
    return ask(window, WK_MSG_SET_ALPHA, alpha, 0, "");
}

/* ---- Frames ---- */

/* Sends an area of the picture or the stencil inside messages. */
static bool write_area(wk_remote *window, const wk_surface *surface, wk_rect area)
{
    enum { MOST = WK_MAX_WRITE - 12 }; /* less the header and two numbers */
    int32_t size = area.width * wk_pixel_bytes(surface->format), rows = area.height;
    if (size == surface->pitch) { /* Whole rows follow one another, so they go as one. */
        size *= rows;
        rows = 1;
    }
    wk_message message;
    wk_begin_message(&message, WK_MSG_WRITE, window->number);
    for (int32_t y = 0; y < rows; y++) {
        for (int32_t sent = 0; sent < size; sent += MOST) {
            message.data = wk_rows_at(surface, area.x, area.y + y).first + sent;
            message.data_size = (size_t)wk_min(size - sent, MOST);
            message.write.offset = (int32_t)(message.data - (uint8_t *)window->memory);
            if (!post(window->connection, &message))
                return false;
        }
    }
    return true;
}

static bool show(wk_remote *window, wk_message_type type, wk_rect area)
{
    wk_connection *connection = window->connection;
    if (!connection)
        return false;
    wk_rect part = wk_clip(area, (wk_rect){0, 0, window->picture.width, window->picture.height});
    if (!connection->transport->share &&
        (!write_area(window, &window->picture, part) ||
         (window->has_stencil && !write_area(window, &window->stencil, part))))
        return false;
    wk_message message;
    wk_begin_message(&message, type, window->number);
    message.present.x = part.x;
    message.present.y = part.y;
    message.present.width = part.width;
    message.present.height = part.height;
    message.present.stencil = window->has_stencil;
    return request(connection, &message);
}

bool wk_present(wk_remote *window, wk_rect area)
{
    return show(window, WK_MSG_PRESENT, area);
}

bool wk_swap(wk_remote *window, wk_rect area)
{
    if (window->buffers < 2)
        return wk_present(window, area);
    if (!show(window, WK_MSG_SWAP, area))
        return false;
    window->back ^= 1;
    wk_view_buffer(&window->picture, &window->stencil, window->memory, window->picture.width,
                   window->picture.height, window->back);
    return true;
}

/* ---- Events ---- */

/* A drag of an edge sends many sizes, and only the last is worth new memory. */
static bool later_size_waits(wk_connection *it, int32_t number)
{
    wk_message later;
    for (size_t skipped = 0, size; (size = peek(it, skipped, &later, false)); skipped += size) {
        if (later.type == WK_MSG_RESIZE && later.window == number)
            return true;
    }
    return false;
}

static bool follow_resize(wk_remote *window, int32_t width, int32_t height)
{
    wk_message attach;
    wk_begin_message(&attach, WK_MSG_ATTACH, window->number);
    attach.attach.width = width;
    attach.attach.height = height;
    return !later_size_waits(window->connection, window->number) &&
           request_with_memory(window->connection, window, &attach, width, height);
}

wk_remote *wk_next_event(wk_connection *it, wk_message *event, bool wait)
{
    for (size_t size; (size = peek(it, 0, event, wait));) {
        /* The inbox may move while the caller handles the event, so its texts need a copy. */
        wk_move_bytes(it->event, it->inbox + it->start, size);
        it->start += size;
        wk_read_message(event, it->event, size, it->reason);
        wk_remote *window = it->windows;
        while (window && window->number != event->window)
            window = window->next;
        if (!window || event->type < WK_MSG_MOUSE || event->type > WK_MSG_CLOSE)
            continue;
        if (event->type != WK_MSG_RESIZE ||
            follow_resize(window, event->resize.width, event->resize.height))
            return window;
    }
    return NULL;
}
