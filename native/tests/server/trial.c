/* Hostile clients for the server, a hostile server for the client library, and hostile text for the
 * terminal and the console. Memory is refused now and then, and all of it must come back. */
#include <stdlib.h>
#include <string.h>

#include "remote.h"
#include "server.h"
#include "term_ui.h"
#include "trial.h"

#define PICK(array) (array)[below(sizeof(array) / sizeof *(array))]

uint32_t digest;
void note(uint32_t value)
{
    digest = digest * 31 + value;
}

/* ---- Memory of exactly the size asked for, so that the sanitizer sees any overrun ---- */

static int blocks;
static bool stingy;

static void *take(void *context, size_t bytes)
{
    (void)context;
    if (bytes > 1 << 21 || (stingy && one_in(20)))
        return NULL;
    blocks++;
    return malloc(bytes);
}

static void give_back(void *context, void *memory)
{
    (void)context;
    blocks--;
    free(memory);
}

static const wk_allocator allocator = {take, give_back, NULL};
static wk_desktop desktop;
static wk_server server;
static wk_surface framebuffer;

static void start_desktop(void)
{
    stingy = false;
    framebuffer = any_surface(WK_BGR32, 160, 120);
    CHECK(wk_start_desktop(&desktop, &framebuffer, &wk_exported_theme, &wk_us_keymap, &allocator));
    desktop.widget_theme = &wk_exported_widget_theme;
}

static void use_hands(void)
{
    wk_ps2 packet = {.dx = between(-60, 60)};
    packet.dy = between(-60, 60);
    packet.buttons = one_in(2) ? WK_LEFT : 0;
    packet.wheel = one_in(4) ? between(-2, 2) : 0;
    wk_take_packet(&desktop, &packet, 0);
    if (one_in(3))
        wk_take_scancode(&desktop, 0xE0);
    wk_take_scancode(&desktop, (uint8_t)below(256));
}

/* ---- A connection in memory ---- */

typedef struct queue {
    uint8_t bytes[1 << 16];
    size_t size;
} queue;

typedef struct line {
    queue up, down;
    bool open, died, deaf;
} line;

static int32_t put(queue *to, const void *bytes, size_t size)
{
    size = size < sizeof to->bytes - to->size ? size : sizeof to->bytes - to->size;
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    return (int32_t)size;
}

static int32_t pull(queue *from, void *bytes, size_t room)
{
    size_t size = one_in(4) ? 1 + below(40) : room;
    size = size < room ? size : room;
    size = size < from->size ? size : from->size;
    memcpy(bytes, from->bytes, size);
    memmove(from->bytes, from->bytes + size, from->size -= size);
    return (int32_t)size;
}

static int32_t server_read(void *peer, void *bytes, size_t room)
{
    line *it = peer;
    CHECK(it->open);
    return it->died ? -1 : pull(&it->up, bytes, room);
}

static int32_t server_write(void *peer, const void *bytes, size_t size)
{
    line *it = peer;
    CHECK(it->open);
    return it->deaf ? 0 : put(&it->down, bytes, size);
}

static void server_close(void *peer, const char *reason)
{
    note((uint32_t)strlen(reason));
    ((line *)peer)->open = false;
}

static void *map(void *peer, int32_t key, size_t bytes)
{
    return bytes && key != 1 ? take(peer, bytes) : NULL;
}

static void unmap(void *peer, void *memory, size_t bytes)
{
    ((volatile uint8_t *)memory)[bytes - 1] = 0; /* The sanitizer then checks the size. */
    give_back(peer, memory);
}

static const wk_channel channel = {server_read, server_write, server_close, map, unmap};

static void plug_in(line *it)
{
    it->up.size = it->down.size = 0;
    it->died = it->deaf = false;
    it->open = true;
    wk_admit(&server, &channel, it);
}

/* ---- Hostile messages ---- */

static int32_t any_number(void)
{
    static const int32_t edges[] = {-1,      0,        600,       4096,     4097,
                                    1000000, -1000000, INT32_MAX, INT32_MIN};
    return one_in(12) ? PICK(edges) : between(1, 70);
}

/* Most are well formed, so that a client lives long enough to do harm. */
static void say(queue *to, wk_message_type type)
{
    static const char *const texts[] = {"", "a", "title \xC3\xA9\n", "\xFF\xF0\x9F", "enter"};
    static uint8_t bytes[WK_MAX_WRITE], data[WK_MAX_WRITE];
    wk_message message;
    wk_begin_message(&message, type, type == WK_MSG_HELLO ? 1 : between(0, one_in(8) ? 2 : 1));
    for (int i = 1; i < 9; i++)
        message.numbers[i] = any_number();
    if (type == WK_MSG_POPUP || type >= WK_MSG_SET_CURSOR)
        message.numbers[1] = type == WK_MSG_MEMORY ? between(1, 2) : between(0, 2);
    if (type == WK_MSG_CREATE)
        message.create.decorated = one_in(2);
    if (type == WK_MSG_WRITE) {
        message.write.offset = one_in(4) ? any_number() : one_in(2) ? between(0, 30000) : 0;
        message.data = data;
        message.data_size = below(one_in(4) ? WK_MAX_WRITE - 12 : 7);
    }
    message.texts[0] = PICK(texts);
    message.texts[1] = PICK(texts);
    size_t size = wk_write_message(&message, bytes, sizeof bytes);
    CHECK(size);
    if (one_in(60))
        bytes[below((uint32_t)size)] ^= (uint8_t)(1 << below(8));
    put(to, bytes, one_in(150) ? below((uint32_t)size) : size);
}

static void misbehave(line *it)
{
    static const wk_message_type requests[] = {
        WK_MSG_CREATE, WK_MSG_CREATE,    WK_MSG_ATTACH,     WK_MSG_PRESENT,   WK_MSG_PRESENT,
        WK_MSG_MOVE,   WK_MSG_DESTROY,   WK_MSG_POPUP,      WK_MSG_MEASURE,   WK_MSG_MEMORY,
        WK_MSG_MEMORY, WK_MSG_SWAP,      WK_MSG_SWAP,       WK_MSG_SET_TITLE, WK_MSG_SET_CURSOR,
        WK_MSG_WRITE,  WK_MSG_SET_ALPHA};
    if (!it->open) {
        plug_in(it);
        say(&it->up, WK_MSG_HELLO);
        say(&it->up, WK_MSG_MEMORY);
        say(&it->up, WK_MSG_CREATE);
    }
    for (int count = between(1, 4); count; count--)
        say(&it->up, one_in(80) ? (wk_message_type)between(1, WK_MSG_TYPES - 1) : PICK(requests));
    it->died = one_in(60);
    it->deaf = one_in(10);
}

static bool heard_a_key(queue *from)
{
    char reason[WK_REASON_BYTES];
    wk_message message;
    bool heard = false;
    int32_t size;
    while ((size = wk_read_message(&message, from->bytes, from->size, reason)) > 0) {
        heard |= message.type == WK_MSG_KEY && message.key.down;
        memmove(from->bytes, from->bytes + size, from->size -= (size_t)size);
    }
    CHECK(size == 0);
    return heard;
}

/* ---- The client library, on a line to the server or to a liar ---- */

static line lines[3];

static bool client_send(void *context, const void *bytes, size_t size)
{
    return put(&((line *)context)->up, bytes, size) == (int32_t)size;
}

static int32_t hear_server(void *context, void *bytes, size_t room, bool wait)
{
    line *it = context;
    while (wait && it->open && !it->down.size)
        wk_serve(&server, 0);
    return it->down.size || it->open ? pull(&it->down, bytes, room) : -1;
}

static int32_t hear_liar(void *context, void *bytes, size_t room, bool wait)
{
    line *it = context;
    it->up.size = 0;
    if (!it->down.size && (wait || one_in(2))) {
        if (one_in(3))
            put(&it->down, "\5\0\7\0", 5); /* a Reply that says "done" */
        else
            say(&it->down, one_in(40) ? (wk_message_type)between(1, WK_MSG_TYPES - 1)
                                      : (wk_message_type)between(WK_MSG_FOCUS, WK_MSG_CLOSE));
    }
    return one_in(500) ? -1 : pull(&it->down, bytes, room);
}

static void try_client_library(void)
{
    const wk_transport transport = {client_send, hear_liar, NULL, NULL, lines};
    wk_connection connection;
    wk_remote window = {.has_stencil = true};
    wk_message event;
    lines->down.size = 0;
    stingy = true;
    wk_connect(&connection, &transport, &allocator);
    for (int step = 0; step < 40; step++) {
        wk_open_remote(&connection, &window, any_rect(40, 40), "window");
        wk_fill(&window.picture, any_rect(40, 40), 1);
        wk_swap(&window, any_rect(40, 40));
        wk_next_event(&connection, &event, false);
        if (one_in(10))
            wk_close_remote(&window);
    }
    wk_disconnect(&connection);
}

/* Whatever the others did, the bystander's window shows its pixels, and it alone gets its keys. */
static void check_bystander(wk_connection *connection, wk_remote *window)
{
    wk_message event;
    stingy = false;
    wk_take_packet(&desktop, &(wk_ps2){.dx = 999, .dy = 999}, 0);
    for (int key = 0; key < 256; key++) { /* This lets go of every key. */
        if (key >= 128)
            wk_take_scancode(&desktop, 0xE0);
        wk_take_scancode(&desktop, (uint8_t)(key % 96 | 0x80));
    }
    lines[1].deaf = lines[2].deaf = false;
    while (wk_serve(&server, 0))
        continue;
    heard_a_key(&lines[1].down), heard_a_key(&lines[2].down);
    while (wk_next_event(connection, &event, false))
        continue;
    wk_window *shown = wk_find_window(&desktop, "bystander");
    CHECK(shown && wk_place_window(shown, (wk_rect){0, 0, 30, 20}));
    wk_raise_window(shown);
    wk_take_scancode(&desktop, 0x1E);
    uint32_t color = noise() & 0xFFFFFF;
    wk_serve(&server, 0);
    do
        CHECK(wk_next_event(connection, &event, false) == window);
    while (event.type != WK_MSG_KEY);
    wk_fill(&window->picture, whole(&window->picture), color);
    CHECK(wk_present(window, whole(&window->picture)));
    CHECK(get(&framebuffer, 9, 9) == color);
    CHECK(!heard_a_key(&lines[1].down) && !heard_a_key(&lines[2].down));
}

static void try_server(void)
{
    start_desktop();
    wk_start_server(&server, &desktop);
    const wk_transport transport = {client_send, hear_server, NULL, NULL, lines};
    wk_connection connection;
    wk_remote window = {.frameless = true};
    plug_in(lines);
    CHECK(wk_connect(&connection, &transport, &allocator));
    CHECK(wk_open_remote(&connection, &window, (wk_rect){0, 0, 30, 20}, "bystander"));
    stingy = one_in(2);
    for (uint32_t step = 0; step < 60; step++) {
        misbehave(&lines[between(1, 2)]);
        use_hands();
        if (one_in(20) && desktop.top->title[0] != 'b')
            (one_in(2) ? wk_close : wk_minimize)(desktop.top);
        if (!one_in(3))
            wk_serve(&server, step * 1000);
    }
    check_bystander(&connection, &window);
    lines[1].died = lines[2].died = true;
    wk_serve(&server, 0);
    CHECK(server.client_count == 1 && server.ledger.windows == 1 && !desktop.top->below);
    wk_disconnect(&connection);
    wk_stop_server(&server);
    CHECK(server.ledger.bytes == 0);
    wk_stop_desktop(&desktop);
}

/* ---- Hostile text ---- */

static size_t any_text(char *text, int pieces)
{
    static const char *const parts[] = {
        "\33[", "\33[", "\33[", "\33[?", "\33", ";", ";", ":", "0", "1", "2", "5", "6", "7", "38",
        "47", "1049", "99999999999", "h", "l", "m", "r", "H", "\r", "\n", "\n", "\t", "\b",
        "text and more", "\33[4h", "\33[?1049h", "\33[?1049l", "\33[44m", "\33(0", "\33]", "\a",
        "\xE6\x97\xA5", "\xE6\x97\xA5", "\xCC\xA3", "\xF0\x9F", "\33[P", "\33[2@", "\33[D",
        "\33[3X"};
    char *end = text;
    while (pieces--) {
        if (one_in(5))
            *end++ = (char)(one_in(4) ? between(0, 255) : between('0', '~'));
        else
            end += strlen(strcpy(end, PICK(parts)));
    }
    return (size_t)(end - text);
}

static void check_cells(const wk_term *term)
{
    CHECK(term->caret.x >= 0 && term->caret.x <= term->columns);
    CHECK(term->caret.y >= 0 && term->caret.y < term->rows);
    for (int32_t y = wk_term_first_row(term); y < term->rows; y++) {
        for (int32_t x = -1; x < term->columns; x++) { /* No wide character is ever cut in two. */
            bool is_wide = wk_cells_of(wk_term_cell(term, x, y)->code) == 2;
            CHECK(is_wide == !wk_term_cell(term, x + 1, y)->code);
        }
    }
}

static int inputs;

static void count_input(wk_widget *widget)
{
    (void)widget;
    inputs++;
}

static void try_text_widgets(void)
{
    start_desktop();
    struct {
        wk_form form;
        wk_group row;
        wk_terminal terminal;
        wk_console console;
    } *it = wk_new_form(&desktop, sizeof *it);
    it->form.on_close_request = count_input;
    wk_add_row(&it->form.content, &it->row, 0, 0);
    wk_add_terminal(&it->row.widget, &it->terminal, 2, 1, between(0, 5), count_input);
    wk_add_console(&it->row.widget, &it->console, between(1, 20), count_input);
    wk_window *window = wk_open_form(&it->form, (wk_rect){0, 0, 160, 120});
    stingy = one_in(2);
    for (int step = 0; step < 60; step++) {
        char text[20 * 16];
        size_t size = any_text(text, between(1, 20));
        inputs = 0;
        if (step == 50) /* Writing to it then must not touch the memory that it had. */
            wk_remove_widget(&it->console.scroller.widget);
        wk_write_terminal(&it->terminal, text, size);
        wk_write_console(&it->console, text, size);
        check_cells(&it->terminal.term);
        if (one_in(4))
            wk_update(&desktop);
        CHECK(inputs == 0);
        use_hands();
        if (one_in(6))
            wk_place_window(window, (wk_rect){0, 0, between(90, 300), between(40, 130)});
    }
    wk_stop_desktop(&desktop);
}

/* A screen that gets only the areas of wk_term_update equals one that is drawn from nothing. */
static void try_updates(void)
{
    const wk_term_look look = {wk_exported_theme.console_font, 0xFFFFFF, 0x102030, true};
    int32_t columns = between(2, 30), rows = between(1, 6);
    size_t bytes = wk_term_bytes(columns, rows, 3);
    wk_term term;
    CHECK(wk_term_init(&term, any_bytes(bytes), bytes, columns, rows, 3));
    int32_t height = wk_term_height(look.font, rows) - (one_in(4) ? 9 : 0);
    wk_surface picture = any_surface(WK_ARGB, wk_term_width(look.font, columns), height);
    wk_fill(&picture, whole(&picture), WK_SOLID(look.paper));
    wk_surface screen = copy_of(&picture), expected = copy_of(&picture);
    for (int step = 0; step < 40; step++) {
        char text[4 * 16];
        wk_term_write(&term, text, any_text(text, between(1, 4)));
        wk_term_write(&term, "\r\n", below(3));
        if (one_in(9))
            wk_term_scroll(&term, between(-3, 2));
        wk_rect area;
        if (one_in(5) && wk_term_update(&term, &look, &picture, &area)) {
            wk_copy(&screen, area, &picture, 0, 0);
            continue; /* More output comes in the middle of an update. */
        }
        while (wk_term_update(&term, &look, &picture, &area))
            wk_copy(&screen, area, &picture, 0, 0);
        wk_term_draw(&term, &look, &(wk_pen){&expected, whole(&expected), NULL, 0}, 0, 0);
        CHECK(same(&screen, &expected));
    }
}

static void run(void)
{
    static void (*const trials[])(void) = {try_server,       try_server,  try_text_widgets,
                                           try_text_widgets, try_updates, try_client_library};
    PICK(trials)();
    CHECK(blocks == 0);
    free_all();
}

void run_seed(uint32_t seed)
{
    start_choosing(seed, NULL, 0);
    run();
}

void run_script(const uint8_t *script, size_t size)
{
    start_choosing(0, script, size);
    run();
}
