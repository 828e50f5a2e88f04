/* Every number that a client sends is checked here, before a server acts on it. */
#include "rules.h"
#include "wm.h"
#include "wm_libc.h"

enum { FARTHEST = 1000000 }; /* from the screen's corner, for a window */

/* Work is counted in pixels copied, and not in time, so that a script always gives the same frames.
 * In one turn a client gets its share for new memory, and as much again for all else. */
enum {
    SHARE = 8000000,
    WORK_A_REQUEST = 50000,
    WORK_A_WRITE = WK_MAX_WRITE,
    WORK_A_WINDOW = 2000000,
    WORK_A_NEW_PIXEL = 32,
    TITLE_ROWS = 32
};

void wk_start_ledger(wk_ledger *ledger, int32_t screen_width, int32_t screen_height)
{
    ledger->windows_a_client = 256;
    ledger->windows_in_all = 2048;
    ledger->mib_a_client = 256;
    ledger->mib_in_all = 2048;
    /* A present cannot be split, so this bounds the longest turn. */
    int64_t screen = (int64_t)screen_width * screen_height;
    ledger->window_pixels = wk_clamp(screen, 2048 * 2048, WK_MAX_SIDE * WK_MAX_SIDE);
    ledger->windows = 0;
    ledger->bytes = 0;
}

/* ---- What a client holds ---- */

/* A window counts as the largest of its memory, its size on the screen and its latest frame. */
static int64_t bytes_of(const wk_lease *lease, int32_t memory_pixels)
{
    int32_t told = lease->told_width * lease->told_height;
    return 6 *
           (int64_t)wk_max(memory_pixels, wk_max(told, lease->shown_width * lease->shown_height));
}

static int64_t bytes_held(const wk_lease *lease)
{
    return bytes_of(lease, lease->width * lease->height * lease->buffers);
}

static void count_bytes(wk_session *session)
{
    session->ledger->bytes -= session->bytes;
    session->bytes = 0;
    for (const wk_lease *lease = session->leases; lease; lease = lease->next)
        session->bytes += (uint64_t)bytes_held(lease);
    session->ledger->bytes += session->bytes;
}

static wk_lease *find(const wk_session *session, int32_t number)
{
    wk_lease *lease = session->leases;
    while (lease && lease->number != number)
        lease = lease->next;
    return lease;
}

void wk_end_lease(wk_session *session, wk_lease *lease)
{
    wk_lease **link = &session->leases;
    while (*link != lease)
        link = &(*link)->next;
    *link = lease->next;
    session->windows--;
    session->ledger->windows--;
    session->working = wk_clamp((int64_t)session->working + WORK_A_WINDOW, 0, INT32_MAX / 2);
    count_bytes(session);
}

bool wk_lease_resized(const wk_session *session, wk_lease *lease, int32_t width, int32_t height)
{
    width = wk_clamp(width, 1, WK_MAX_SIDE);
    height = wk_clamp(wk_min(height, session->ledger->window_pixels / width), 1, WK_MAX_SIDE);
    bool is_news = width != lease->told_width || height != lease->told_height;
    lease->told_width = width;
    lease->told_height = height;
    return is_news;
}

/* ---- The keys ----
 *
 * A client may take the keys if the user has just started it, or has just been working in it. It
 * loses that right when the user next presses a key or a button and another has the keys. */

void wk_note_arrival(wk_session *session, uint32_t presses, uint8_t key, uint8_t modifiers,
                     uint32_t idle_ms)
{
    /* A click, Enter or a shortcut may have started this program. Any other key is typing. */
    bool may_start = !key || key == WK_KEY_ENTER || key == WK_KEY_PAD_ENTER ||
                     modifiers & (WK_CTRL | WK_ALT | WK_META);
    session->may_take_keys = may_start || idle_ms >= WK_TYPING_MS;
    session->presses = presses;
}

void wk_note_keys(wk_session *session, uint32_t presses, bool another_has_keys)
{
    if (!another_has_keys)
        session->may_take_keys = true;
    else if (presses != session->presses)
        session->may_take_keys = false;
    session->presses = presses;
}

/* ---- Judging a request ---- */

static wk_verdict refuse(wk_session *session, const char *pattern, int32_t first, int32_t second)
{
    wk_explain(session->reason, pattern, first, second, 0);
    return WK_REFUSED;
}

static wk_verdict drop(wk_session *session, const char *pattern, int32_t first, int32_t second)
{
    refuse(session, pattern, first, second);
    return WK_DROPPED;
}

static wk_verdict no_such_window(wk_session *session, int32_t number)
{
    return refuse(session, "this client has no window #", number, 0);
}

static wk_verdict judge_place(wk_session *session, int32_t x, int32_t y)
{
    if (wk_abs(x) > FARTHEST || wk_abs(y) > FARTHEST)
        return refuse(session, "(#, #): must lie within ±1,000,000", x, y);
    return WK_GRANTED;
}

static wk_verdict judge_more_bytes(wk_session *session, int64_t more)
{
    const wk_ledger *ledger = session->ledger;
    count_bytes(session);
    if (more > 0 && session->bytes + (uint64_t)more > (uint64_t)ledger->mib_a_client << 20)
        return refuse(session, "a client may have at most $ MiB of memory", ledger->mib_a_client,
                      0);
    if (more > 0 && ledger->bytes + (uint64_t)more > (uint64_t)ledger->mib_in_all << 20)
        return refuse(session, "all clients may have at most $ MiB of memory", ledger->mib_in_all,
                      0);
    return WK_GRANTED;
}

static wk_verdict judge_new_window(wk_session *session, int32_t pixels)
{
    const wk_ledger *ledger = session->ledger;
    const wk_message *request = &session->request;
    if (judge_place(session, session->area.x, session->area.y) == WK_REFUSED)
        return WK_REFUSED;
    if (session->lease)
        return refuse(session, "this client has a window # already", request->window, 0);
    if (session->windows >= ledger->windows_a_client)
        return refuse(session, "a client may have at most # windows", ledger->windows_a_client, 0);
    if (ledger->windows >= ledger->windows_in_all)
        return refuse(session, "all clients may have at most $ windows", ledger->windows_in_all, 0);
    if (request->type == WK_MSG_POPUP && !(session->lease = find(session, request->popup.owner)))
        return no_such_window(session, request->popup.owner);
    return judge_more_bytes(session, 6 * (int64_t)pixels);
}

/* For Create, Popup and Attach. */
static wk_verdict judge_memory(wk_session *session, int32_t x, int32_t y, int32_t width,
                               int32_t height)
{
    session->allocating += WORK_A_WINDOW;
    session->brings_memory = !session->unshared;
    if (wk_min(width, height) < 1 || wk_max(width, height) > WK_MAX_SIDE)
        return refuse(session, "a window of #x#: each side must be from 1 to 4096", width, height);
    if (width * height > session->ledger->window_pixels) {
        wk_explain(session->reason, "a window of #x#: it may have at most $ pixels", width, height,
                   session->ledger->window_pixels);
        return WK_REFUSED;
    }
    wk_set_rect(&session->area, (wk_rect){x, y, width, height});
    int32_t buffers = 1 + session->double_buffered, pixels = width * height * buffers;
    session->memory_bytes = wk_memory_bytes(width, height, buffers);
    if (session->request.type != WK_MSG_ATTACH)
        return judge_new_window(session, pixels);
    if (!session->lease)
        return no_such_window(session, session->request.window);
    return judge_more_bytes(session, bytes_of(session->lease, pixels) - bytes_held(session->lease));
}

/* For Present and Swap. */
static wk_verdict judge_frame(wk_session *session)
{
    const wk_message *request = &session->request;
    const wk_lease *lease = session->lease;
    bool swaps = request->type == WK_MSG_SWAP;
    if (swaps && lease->buffers < 2)
        return refuse(session, "window # has one buffer, and a Swap needs two", lease->number, 0);
    wk_box whole = {0, 0, lease->width, lease->height};
    wk_rect asked = {request->present.x, request->present.y, request->present.width,
                     request->present.height};
    /* The area of a Swap is how it differs from the one before, so a first one is whole. */
    wk_box box = wk_place(swaps && !lease->swapped ? wk_rect_of(whole) : asked, 0, 0, whole);
    wk_set_rect(&session->area, wk_rect_of(box));
    return wk_empty(box) && !swaps ? WK_NOTHING_TO_DO : WK_GRANTED;
}

/* A Write has no reply. One for a window that was refused is skipped, as it may have been sent
 * before that was known. */
static wk_verdict judge_write(wk_session *session)
{
    const wk_lease *lease = session->lease;
    int32_t offset = session->request.write.offset;
    if (!lease)
        return WK_NOTHING_TO_DO;
    if (lease->shared)
        return drop(session, "it sent Write for window #, whose memory is shared", lease->number,
                    0);
    size_t size = wk_memory_bytes(lease->width, lease->height, lease->buffers);
    if (offset < 0 || (size_t)offset + session->request.data_size > size)
        return drop(session, "it sent Write outside the memory of window #", lease->number, 0);
    return WK_GRANTED;
}

static wk_verdict greet(wk_session *session)
{
    const wk_message *request = &session->request;
    if (request->type != WK_MSG_HELLO)
        return drop(session, "it began with @, not Hello", request->type, 0);
    if (request->version != WK_PROTOCOL)
        return drop(session, "it speaks version #, and the server #", request->version,
                    WK_PROTOCOL);
    session->greeted = true;
    return WK_NOTHING_TO_DO;
}

static wk_verdict judge(wk_session *session)
{
    const wk_message *it = &session->request;
    wk_lease *lease = session->lease = find(session, it->window);
    switch (it->type) {
    case WK_MSG_CREATE:
        return judge_memory(session, it->create.x, it->create.y, it->create.width,
                            it->create.height);
    case WK_MSG_POPUP:
        return judge_memory(session, it->popup.x, it->popup.y, it->popup.width, it->popup.height);
    case WK_MSG_ATTACH:
        return judge_memory(session, 0, 0, it->attach.width, it->attach.height);
    case WK_MSG_MEMORY:
        session->unshared = !it->memory.shared;
        session->double_buffered = it->memory.buffers == 2;
        session->key = it->memory.key;
        return WK_NOTHING_TO_DO;
    case WK_MSG_WRITE:
        return judge_write(session);
    case WK_MSG_PRESENT:
    case WK_MSG_SWAP:
        return lease ? judge_frame(session) : no_such_window(session, it->window);
    case WK_MSG_MOVE:
        return lease ? judge_place(session, it->move.x, it->move.y)
                     : no_such_window(session, it->window);
    case WK_MSG_SET_ALPHA:
        if (lease && lease->alpha == !!it->set.value)
            return WK_NOTHING_TO_DO;
        /* fall through */
    case WK_MSG_SET_TITLE:
    case WK_MSG_SET_CURSOR:
    case WK_MSG_DESTROY:
        return lease ? WK_GRANTED : no_such_window(session, it->window);
    case WK_MSG_MEASURE:
        return WK_GRANTED;
    case WK_MSG_GOODBYE:
        return WK_LEFT_CLEANLY;
    default:
        return drop(session, "it sent @ out of turn", it->type, 0);
    }
}

void wk_begin_turn(wk_session *session)
{
    session->allocating = session->working = 0;
}

wk_verdict wk_next_request(wk_session *session, const void *bytes, size_t size)
{
    session->reason[0] = 0;
    session->brings_memory = false;
    session->lease = NULL;
    session->taken = wk_read_message(&session->request, bytes, size, session->reason);
    if (session->taken <= 0)
        return session->taken ? WK_DROPPED : WK_INCOMPLETE;
    wk_message_type type = session->request.type;
    bool allocates = type == WK_MSG_CREATE || type == WK_MSG_POPUP || type == WK_MSG_ATTACH;
    if (session->working >= SHARE || (allocates && session->allocating >= SHARE))
        return WK_PUT_OFF;
    session->working += type == WK_MSG_WRITE ? WORK_A_WRITE : WORK_A_REQUEST;
    return session->greeted ? judge(session) : greet(session);
}

/* ---- Noting what was done ---- */

static void add_allocating(wk_session *session, int32_t pixels)
{
    int64_t work = session->allocating + (int64_t)WORK_A_NEW_PIXEL * pixels;
    session->allocating = wk_clamp(work, 0, INT32_MAX / 2);
}

static void note_memory(wk_session *session, wk_lease *lease)
{
    lease->width = session->area.width;
    lease->height = session->area.height;
    lease->buffers = 1 + session->double_buffered;
    lease->shared = !session->unshared;
    lease->back = 0;
    lease->swapped = false;
    add_allocating(session, lease->width * lease->height);
    count_bytes(session);
}

static void note_window(wk_session *session, wk_lease *lease)
{
    lease->number = session->request.window;
    lease->told_width = session->area.width;
    lease->told_height = session->area.height;
    lease->shown_width = lease->shown_height = 0;
    lease->alpha = false;
    lease->next = session->leases;
    session->leases = lease;
    session->windows++;
    session->ledger->windows++;
    note_memory(session, lease);
}

static void note_frame(wk_session *session, wk_lease *lease, bool swapped)
{
    if (lease->shown_width != lease->width || lease->shown_height != lease->height)
        add_allocating(session, lease->width * lease->height);
    /* After a Swap, a Present has the server copy the whole frame that it was showing. */
    session->working += lease->swapped && !swapped ? lease->width * lease->height : 0;
    session->working += session->area.width * session->area.height;
    lease->shown_width = lease->width;
    lease->shown_height = lease->height;
    lease->swapped = swapped;
    lease->back ^= swapped;
}

void wk_request_done(wk_session *session, wk_lease *fresh)
{
    wk_lease *lease = session->lease;
    switch (session->request.type) {
    case WK_MSG_CREATE:
    case WK_MSG_POPUP:
        note_window(session, fresh);
        break;
    case WK_MSG_ATTACH:
        note_memory(session, lease);
        break;
    case WK_MSG_PRESENT:
    case WK_MSG_SWAP:
        note_frame(session, lease, session->request.type == WK_MSG_SWAP);
        break;
    case WK_MSG_SET_TITLE:
        session->working += lease->told_width * TITLE_ROWS;
        break;
    case WK_MSG_SET_ALPHA:
        lease->alpha = !lease->alpha;
        session->working += lease->told_width * lease->told_height;
        break;
    default:
        break;
    }
}

const char *wk_reason_for_leaving(const wk_session *session, size_t bytes_unread)
{
    if (bytes_unread)
        return "it left in the middle of a message";
    return session->windows ? "it was killed, or left without closing" : "";
}

wk_rect wk_popup_area(const wk_session *session, int32_t x, int32_t y, int32_t screen_width,
                      int32_t screen_height)
{
    const wk_rect *asked = &session->area;
    return (wk_rect){wk_clamp((int64_t)x + asked->x, 0, wk_max(screen_width - asked->width, 0)),
                     wk_clamp((int64_t)y + asked->y, 0, wk_max(screen_height - asked->height, 0)),
                     asked->width, asked->height};
}
