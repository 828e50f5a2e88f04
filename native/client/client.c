/* A wsbe client in plain C: four tiles, of which the one under the pointer lights up.
 *
 *     cc -o client client.c && ./client /tmp/wsbe
 *
 * docs/protocol.md describes the messages. This file assumes a little-endian machine. */
#define _GNU_SOURCE
#include <err.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { HELLO = 1, CREATE, ATTACH, PRESENT, MOVE, DESTROY, REPLY, GOODBYE };
enum { MOUSE = 9, KEY, FOCUS, RESIZE, CLOSE };
enum { VERSION = 1, WINDOW = 1, MOUSE_OUT = 2, BYTES_PER_PIXEL = 6 };

typedef struct message {
    uint16_t size, type;
    int32_t field[127]; /* the numbers, then the texts */
} message;

static int server, width, height, unanswered;
static uint32_t *pixels; /* the stencil follows them */

/* Sends `count` numbers, then `text` unless it is NULL, with `memory` unless it is -1. */
static void request(int type, const int32_t *numbers, int count, const char *text, int memory)
{
    message m = {.size = 4 + 4 * count + (text ? strlen(text) + 1 : 0), .type = type};
    for (int i = 0; i < count; i++) m.field[i] = numbers[i];
    if (text) strcpy((char *)&m.field[count], text);

    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof memory)] = {0};
    struct msghdr out = {.msg_iov = &(struct iovec){&m, m.size}, .msg_iovlen = 1};
    if (memory >= 0) {
        out.msg_control = control;
        out.msg_controllen = sizeof control;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&out);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(sizeof memory);
        memcpy(CMSG_DATA(rights), &memory, sizeof memory);
    }
    if (sendmsg(server, &out, MSG_NOSIGNAL) != m.size) err(1, "send");
    if (memory >= 0) close(memory);
    unanswered++;
}

static int new_memory(int new_width, int new_height)
{
    if (pixels) munmap(pixels, (size_t)width * height * BYTES_PER_PIXEL);
    width = new_width;
    height = new_height;
    size_t size = (size_t)width * height * BYTES_PER_PIXEL;
    int memory = memfd_create("window", MFD_ALLOW_SEALING);
    if (memory < 0 || ftruncate(memory, size) < 0) err(1, "shared memory");
    pixels = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (pixels == MAP_FAILED) err(1, "mmap");
    return memory;
}

static void draw(int lit)
{
    static const uint32_t colors[] = {0xE5484D, 0x30A46C, 0x3572E8, 0xF5B83D};
    uint16_t *stencil = (uint16_t *)(pixels + width * height);
    for (int at = 0; at < width * height; at++) {
        int tile = (at % width >= width / 2) + 2 * (at / width >= height / 2);
        stencil[at] = tile + 1;
        pixels[at] = tile + 1 == lit ? colors[tile] : colors[tile] >> 1 & 0x7F7F7F;
    }
    request(PRESENT, (int32_t[]){WINDOW, 0, 0, width, height, 1}, 6, NULL, -1);
}

int main(int argc, char **argv)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (argc != 2 || strlen(argv[1]) >= sizeof address.sun_path) errx(2, "usage: client SOCKET");
    strcpy(address.sun_path, argv[1]);
    server = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(server, (struct sockaddr *)&address, sizeof address) < 0) err(2, "%s", argv[1]);

    request(HELLO, (int32_t[]){VERSION}, 1, NULL, -1);
    request(CREATE, (int32_t[]){WINDOW, 560, 120, 240, 160, 1}, 6, "Tiles", new_memory(240, 160));

    message m;
    for (int lit = 0, drawn = -1; recv(server, &m, 4, MSG_WAITALL) == 4;) {
        if (m.size <= 4 || m.size > sizeof m) errx(1, "a message of %d bytes", m.size);
        if (recv(server, m.field, m.size - 4, MSG_WAITALL) != m.size - 4) break;
        const char *reason = (const char *)m.field;
        if ((m.type == REPLY || m.type == GOODBYE) && *reason) errx(1, "%s", reason);
        if (m.type == REPLY) unanswered--;
        if (m.type == MOUSE) lit = m.field[1] == MOUSE_OUT ? 0 : m.field[4];
        if (m.type == RESIZE) {
            request(ATTACH, m.field, 3, NULL, new_memory(m.field[1], m.field[2]));
            drawn = -1;
        }
        if (m.type == CLOSE) request(GOODBYE, NULL, 0, "", -1);
        /* Until a present is answered, the server may be reading the pixels. */
        if (!unanswered && lit != drawn) {
            draw(lit);
            drawn = lit;
        }
    }
    return 0;
}
