/* Takes clients in, moves their bytes, gives each its turn, and drops those that misbehave.
 * rules.c judges each request, and server_window.c does it. */
#include "server_private.h"

void wk_start_server(wk_server *server, wk_desktop *desktop)
{
    wk_zero(server, sizeof *server);
    server->desktop = desktop;
    server->max_clients = 64;
    /* No one client may take all of the windows, or more memory than four whole screens. */
    wk_ledger *ledger = &server->ledger;
    wk_start_ledger(ledger, desktop->width, desktop->height);
    ledger->windows_a_client = 32;
    ledger->windows_in_all = WK_MAX_WINDOWS - 16;
    int32_t kib_a_screen = desktop->width * desktop->height / 1024 * 6;
    ledger->mib_a_client = wk_max(4 * kib_a_screen / 1024 + 1, 16);
}

/* ---- Bytes out ---- */

/* False if the client can hear no more. */
static bool flush(wk_client *client)
{
    if (!client->unsent)
        return true;
    int32_t sent = client->channel->write(client->peer, client->outbox, client->unsent);
    if (sent > 0) {
        client->unsent -= (size_t)sent;
        wk_move_bytes(client->outbox, client->outbox + sent, client->unsent);
    }
    return sent >= 0;
}

void wk_post(wk_client *client, const wk_message *message)
{
    /* A client that is only busy can do without some moves, as any later event has the place. */
    bool is_move = message->type == WK_MSG_MOUSE && message->mouse.action == WK_ACTION_MOVE;
    if (client->failure || (is_move && client->unsent > WK_OUTBOX / 2))
        return;
    size_t size =
        wk_write_message(message, client->outbox + client->unsent, WK_OUTBOX - client->unsent);
    client->unsent += size;
    if (!size)
        client->failure = "it left more than 64 KiB of messages unread";
}

static void post_text(wk_client *client, wk_message_type type, const char *text)
{
    wk_message message;
    wk_begin_message(&message, type, 0);
    message.texts[0] = text;
    wk_post(client, &message);
}

/* ---- Coming and going ---- */

bool wk_admit(wk_server *server, const wk_channel *channel, void *peer)
{
    bool has_room = server->client_count < server->max_clients;
    wk_client *client = has_room ? wk_take(server->desktop, sizeof *client) : NULL;
    if (!client) {
        uint8_t bytes[64];
        wk_message goodbye;
        wk_begin_message(&goodbye, WK_MSG_GOODBYE, 0);
        goodbye.texts[0] = "the server has no room for another client";
        channel->write(peer, bytes, wk_write_message(&goodbye, bytes, sizeof bytes));
        channel->close(peer, goodbye.texts[0]);
        return false;
    }
    wk_zero(client, offsetof(wk_client, inbox));
    client->server = server;
    client->channel = channel;
    client->peer = peer;
    client->session.ledger = &server->ledger;
    const wk_desktop *desktop = server->desktop;
    wk_note_arrival(&client->session, desktop->press_count, desktop->pressed_key,
                    desktop->pressed_modifiers,
                    desktop->press_count == server->presses ? server->idle_ms : 0);
    client->next = server->clients;
    server->clients = client;
    server->client_count++;
    return true;
}

static void drop(wk_client **link, const char *reason)
{
    wk_client *client = *link;
    post_text(client, WK_MSG_GOODBYE, reason);
    client->failure = reason; /* Nothing more is posted. */
    flush(client);
    while (client->session.leases)
        wk_destroy_client_window(client, client->session.leases);
    client->channel->close(client->peer, reason);
    *link = client->next;
    client->server->client_count--;
    wk_give_back(client->server->desktop, client);
}

void wk_stop_server(wk_server *server)
{
    while (server->clients)
        drop(&server->clients, "");
}

/* ---- A turn ---- */

static void answer(wk_client *client, wk_verdict verdict)
{
    wk_session *session = &client->session;
    if (verdict == WK_REFUSED && session->brings_memory && client->channel->map)
        client->channel->map(client->peer, session->key, 0);
    const char *refusal = verdict == WK_GRANTED ? wk_do_request(client) : session->reason;
    if (session->request.type != WK_MSG_WRITE)
        post_text(client, WK_MSG_REPLY, refusal);
    client->judged += (size_t)session->taken;
    client->has_half_message = false;
}

static const char *reason_for_leaving(const wk_client *client)
{
    return wk_reason_for_leaving(&client->session, client->received - client->judged);
}

/* False if nothing more has come. */
static bool receive(wk_client *client)
{
    client->received -= client->judged;
    wk_move_bytes(client->inbox, client->inbox + client->judged, client->received);
    client->judged = 0;
    int32_t size = client->channel->read(client->peer, client->inbox + client->received,
                                         WK_INBOX - client->received);
    if (size < 0)
        client->failure = reason_for_leaving(client);
    client->received += (size_t)wk_max(size, 0);
    return size > 0;
}

static void time_half_message(wk_client *client, uint32_t now_ms)
{
    if (!client->has_half_message)
        client->half_message_ms = now_ms;
    client->has_half_message = client->received > client->judged;
    if (!client->failure && now_ms - client->half_message_ms >= WK_HALF_MESSAGE_MS)
        client->failure = "it left half a message for 5 seconds";
}

/* Returns true if it has put a request off. */
static bool take_turn(wk_client *client, uint32_t now_ms)
{
    wk_session *session = &client->session;
    wk_begin_turn(session);
    while (!client->failure) {
        wk_verdict verdict = wk_next_request(session, client->inbox + client->judged,
                                             client->received - client->judged);
        if (verdict <= WK_REFUSED) {
            answer(client, verdict);
        } else if (verdict == WK_PUT_OFF) {
            client->has_half_message = false;
            return true;
        } else if (verdict != WK_INCOMPLETE) {
            client->failure = session->reason;
        } else if (!receive(client)) {
            time_half_message(client, now_ms);
            break;
        }
    }
    return false;
}

static void send_or_drop(wk_server *server)
{
    for (wk_client **link = &server->clients; *link;) {
        wk_client *client = *link;
        const char *failure = client->failure;
        if (!failure && !flush(client))
            failure = reason_for_leaving(client);
        client->failure = NULL; /* The Goodbye may still be posted. */
        if (failure)
            drop(link, failure);
        else
            link = &client->next;
    }
}

/* Keys come without a time, so a press is dated by the first call that sees it. */
static void time_presses(wk_server *server, uint32_t now_ms)
{
    if (server->presses != server->desktop->press_count)
        server->press_ms = now_ms;
    server->presses = server->desktop->press_count;
    server->idle_ms = now_ms - server->press_ms;
}

bool wk_serve(wk_server *server, uint32_t now_ms)
{
    time_presses(server, now_ms);
    bool busy = false;
    for (wk_client *client = server->clients; client; client = client->next)
        busy |= take_turn(client, now_ms);
    /* The replies go first, so that clients draw their next frames while this one is painted. */
    send_or_drop(server);
    wk_update(server->desktop);
    int32_t clients = server->client_count;
    send_or_drop(server);
    return busy || server->client_count != clients;
}
